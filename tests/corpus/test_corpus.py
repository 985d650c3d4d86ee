import math
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keywd_scrapy import Corpus, KeywdError
from keywd_scrapy.corpus.writer import write_corpus
from tests.support.command import exported, keywd
from tests.support.corpora import add_page, html_page, make_corpus, prose

SITE = "http://a.example/"
SMALL = {
    SITE + "1": html_page("Zoo", "Das Haus und die Häuser stehen in dem Garten bei den Häusern."),
    SITE + "2": html_page("Äpfel", "In dem Garten liegt ein Apfel, und in den Gärten ein Hund."),
    SITE + "3": html_page("„adler“", "Der Hund ist mit dem Hund aus dem Garten in die Stadt."),
    SITE + "4": html_page("Bach", "Der Bach ist nicht in der Stadt, sondern bei der Mühle."),
}


@pytest.fixture
def folder(tmp_path):
    return make_corpus(tmp_path, SMALL | {SITE + "1/copy": SMALL[SITE + "1"]})


def test_documents_are_sorted_as_a_german_reader_expects_and_hold_no_duplicate(folder):
    with Corpus.open(str(folder)) as corpus:
        assert [document.title for document in corpus] == ["„adler“", "Äpfel", "Bach", "Zoo"]
        assert corpus[SITE + "1/copy"] == corpus[SITE + "1"] == corpus[-1]
        assert corpus[-1].duplicates == (SITE + "1/copy",)
        assert "Zoo" in str(corpus[-1])
        assert corpus[0] in corpus
        assert corpus[SITE + "1#oben"] == corpus[-1]
        assert SITE + "5" not in corpus


def test_tf_and_df_equal_a_count_by_eye(folder):
    with Corpus.open(folder) as corpus:
        zoo = corpus[SITE + "1"]
        assert (corpus.tf("Haus", zoo), zoo.tf("HÄUSERN"), zoo.tf("Hund")) == (3, 3, 0)
        assert zoo.terms["Haus"] == 3
        words = ["Häuser", "Garten", "Hunde", "Stadt", "Katze", "und"]
        assert [corpus.df(word) for word in words] == [1, 3, 2, 2, 0, 0]


def test_exported_scores_equal_the_formula(folder):
    keywords = exported(folder)[1]["keywords"]
    scores = {name: {k["term"]: k["score"] for k in found} for name, found in keywords.items()}
    assert [scores["tf"][term] for term in ("Garten", "Apfel", "Hund")] == [2, 1, 1]
    assert [scores["tfidf"][term] for term in ("Garten", "Apfel", "Hund")] == pytest.approx(
        [2 * math.log(4 / 3), math.log(4 / 1), math.log(4 / 2)]
    )


def test_the_api_does_not_start_scrapy(folder):
    program = (
        "import sys, keywd_scrapy;"
        f"print(len(keywd_scrapy.Corpus.open({str(folder)!r})), 'scrapy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "4 False\n"


def test_opening_a_folder_without_a_corpus_makes_nothing(tmp_path):
    with pytest.raises(KeywdError, match="no corpus in"):
        Corpus.open(tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_reader_sees_the_last_finished_run_and_then_an_interrupted_one(folder):
    with write_corpus(folder) as writer:
        add_page(writer, SITE + "5", html_page("Neu", prose(5)))
        with Corpus.open(folder) as during:
            assert len(during) == 4
    with Corpus.open(folder) as after:
        assert len(after) == 5


BANNER = "Dieses Handbuch wird von einem Verein gepflegt, der sich über jede Spende sehr freut."
MANUAL = {
    f"{SITE}{n}": html_page(f"Kapitel {n}", prose(n % 8), BANNER, links=[n // 2, 9 - n])
    for n in range(10)
}


def summary(folder):
    with Corpus.open(folder) as corpus:
        return [(d, d.terms, [corpus.df(term) for term in d.terms]) for d in corpus]


def test_the_template_of_a_site_leaves_both_text_and_index(tmp_path):
    with Corpus.open(make_corpus(tmp_path, MANUAL)) as corpus:
        assert sorted(document.text for document in corpus) == sorted(map(prose, range(8)))
        assert corpus.df("Spende") == 0


@settings(max_examples=8)
@given(st.permutations(list(MANUAL)), st.integers(0, len(MANUAL)))
def test_the_corpus_depends_on_its_pages_alone(urls, pause):
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        for part in (urls[:pause], urls[pause:]):
            make_corpus(Path(one), {url: MANUAL[url] for url in part})
        assert summary(one) == summary(make_corpus(Path(other), MANUAL))


def test_a_question_during_the_first_run_is_told_to_wait(tmp_path):
    with write_corpus(tmp_path) as writer:
        add_page(writer, "http://a.test/", html_page("Eins", prose(1)))
        for question in (["about"], ["search", "eins"]):
            assert "has not ended" in keywd(*question, "--corpus", tmp_path, expect=1).stderr
    make_corpus(tmp_path / "empty", {})
    assert keywd("about", "--corpus", tmp_path / "empty", expect=1).stderr.endswith("no pages\n")
