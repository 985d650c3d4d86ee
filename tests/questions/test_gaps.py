import json

import pytest

from keywd_scrapy import Corpus, KeywdError, gaps, kwic
from tests.support.articles import write_articles
from tests.support.command import keywd
from tests.support.corpora import prose

PUMP = "Die Wärmepumpe heizt den Altbau. "
SHARED = (
    "Eine niedrige Vorlauftemperatur spart im Winter viel Strom. Die Vorlauftemperatur zählt. "
    + "Die Förderung hilft dabei. " * 6
)
DRAFT = PUMP * 2 + "Die Förderung läuft. " + "Das Schnäppchen lockt. " * 12 + prose("draft", 1)
OWN = "https://a.test/own"


def records():
    pumps = [
        {
            "title": f"Wärmepumpe {n}",
            "text": f"{PUMP * 2}{SHARED}Ein Schnäppchen ist das nicht. {prose(n, 1)}",
        }
        for n in range(4)
    ]
    race = "Die Regatta endet im Hafen. Der Kapitän lobt die Regatta. "
    others = [{"title": f"Regatta {n}", "text": race, "section": "Sport"} for n in range(8)]
    return [*pumps, *others, {"url": OWN, "title": "Unsere Wärmepumpe", "text": DRAFT}]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_articles(tmp_path_factory.mktemp("gaps"), records())


@pytest.fixture
def corpus(folder):
    with Corpus.open(folder) as opened:
        yield opened


def test_a_page_is_held_against_those_on_its_subject(corpus):
    found = gaps(corpus, OWN)
    assert sorted(found.titles) == [f"Wärmepumpe {n}" for n in range(4)]
    rows = {gap.term: (gap.verdict, gap.count, gap.pages) for gap in found.terms}
    assert rows["Förderung"] == ("seldom", 1, 4)
    assert rows["Schnäppchen"] == ("often", 12, 4)
    assert "Vorlauftemperatur" in found.terms[0].term
    assert not {"Wärmepumpe", "Altbau", "Regatta", "Eine", "im"} & rows.keys()


def test_each_count_and_sentence_is_that_of_the_texts(corpus):
    found = gaps(corpus, OWN, limit=0)
    for gap in found.terms:
        urls = [line.url for line in kwic(corpus, gap.term, any_form=True).rows]
        assert (urls.count(OWN), len(set(urls) & set(found.pages))) == (gap.count, gap.pages)
        assert gap.form in gap.example and gap.example in corpus[gap.url].text
    assert len(gaps(corpus, OWN, limit=1).terms) == 1 < found.total


def test_a_selection_is_compared_whatever_its_subject(corpus):
    found = gaps(corpus.select("section:Sport"), OWN)
    assert len(found.pages) == 8
    assert "Regatta" in [gap.term for gap in found.terms]


def test_a_text_on_no_subject_of_the_corpus_and_bad_input(corpus):
    assert gaps(corpus, "Quasare senden Radiowellen aus.").terms == []
    with pytest.raises(KeywdError, match="no page at"):
        gaps(corpus, "https://a.test/typo")
    with pytest.raises(KeywdError, match="no words"):
        gaps(corpus, "… !")


def test_a_few_words_in_common_are_no_common_subject(corpus):
    cake = f"Der Kuchen gelingt auch im Altbau, im Winter und mit wenig Strom. {prose('cake', 6)}"
    assert gaps(corpus, cake).pages == []


@pytest.mark.parametrize("typed", ["a.test/own", "https://a.test/own/", "a.test/own?utm_source=x"])
def test_an_address_as_people_type_it(corpus, typed):
    assert gaps(corpus, typed) == gaps(corpus, OWN)


def test_a_draft_and_a_page_of_another_corpus(folder, tmp_path):
    def terms(*arguments):
        found = json.loads(keywd("gaps", *arguments, "--json", cwd=tmp_path).stdout)
        return [(row["term"], row["count"]) for row in found["terms"]]

    (tmp_path / "mein entwurf.txt").write_text(DRAFT, encoding="utf-8-sig")
    write_articles(tmp_path / "mine", [{"url": "https://b.test/", "text": DRAFT}])
    expected = terms("mein entwurf.txt", "--against", folder)
    assert ("Förderung", 1) in expected
    assert terms("https://b.test/", "--corpus", "mine", "--against", folder) == expected
    assert "neither" in keywd("gaps", "kein entwurf.txt", "--corpus", folder, expect=1).stderr


def test_no_term_is_a_scrap_of_an_untranslated_sentence(tmp_path):
    left = "Click on the Brush. Clicking the Brush helps. Click on it. Example for the Brush. "
    pages = [page | {"text": f"{left}\n{page['text']} {prose(9, 8)}"} for page in records()[:4]]
    with Corpus.open(write_articles(tmp_path, pages)) as corpus:
        terms = [gap.term for gap in gaps(corpus.select("Altbau"), DRAFT, limit=0).terms]
    assert terms and not [term for term in terms if term.endswith((" on", " the", " for"))]
