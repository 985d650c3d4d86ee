import random
from collections import defaultdict

import pytest

from keywd_scrapy.corpus import annotations, settle, tally, topics
from keywd_scrapy.corpus.annotations import StoredAnnotations
from keywd_scrapy.corpus.index import TermMatrix
from keywd_scrapy.corpus.store.texts import Texts
from keywd_scrapy.questions.about import about
from tests.support.corpora import prose
from tests.support.topics import SUBJECTS, add_texts, article, articles, corpus_of


def subjects_by_topic(corpus):
    found = defaultdict(set)
    for document in corpus:
        found[document.topic].add(document.url.split("/")[3])
    return dict(found)


@pytest.mark.parametrize(("count", "each"), [(2, 12), (3, 20), (4, 5), (4, 15)])
def test_each_subject_is_one_topic_that_its_words_label(tmp_path, count, each):
    with corpus_of(tmp_path, articles(list(SUBJECTS)[:count], each)) as corpus:
        found, answer = subjects_by_topic(corpus), about(corpus)
    assert sorted(found) == list(range(1, count + 1))
    for topic in answer.topics:
        (subject,) = found[topic.id]
        assert topic.pages == len(topic.urls) == each
        assert topic.label == ", ".join(topic.keywords[:3])
        assert topic.keywords[0] == SUBJECTS[subject].split()[0]
        assert set(topic.keywords[:5]) <= set(SUBJECTS[subject].split())


def test_the_order_of_arrival_and_the_number_of_runs_do_not_matter(tmp_path, monkeypatch):
    monkeypatch.setattr(tally, "SAMPLE", 30)
    texts = articles(each=10)
    shuffled = random.Random(1).sample(list(texts.items()), len(texts))
    for start, stop in [(0, 10), (10, 36), (36, 37), (37, 38), (38, 39)]:
        add_texts(tmp_path / "parts", dict(shuffled[start:stop]))
    with (
        corpus_of(tmp_path / "whole", texts) as whole,
        corpus_of(tmp_path / "parts", dict(shuffled[39:])) as parts,
    ):
        assert len(about(whole).topics) == 4
        assert about(whole).topics == about(parts).topics


def test_a_page_outside_the_sample_gets_its_topic_with_no_text_read_again(tmp_path, monkeypatch):
    monkeypatch.setattr(tally, "SAMPLE", 24)
    texts = articles()
    with corpus_of(tmp_path / "all", texts) as corpus:
        last, _ = max(corpus.column("text_digest").items(), key=lambda item: item[1])
        topic = corpus[last].topic
    add_texts(tmp_path / "most", {url: text for url, text in texts.items() if url != last})
    monkeypatch.setattr(Texts, "analysis", None)
    monkeypatch.setattr(annotations, "fit_model", None)
    with corpus_of(tmp_path / "most", {last: texts[last]}) as corpus:
        assert topic and corpus[last].topic == topic


def test_a_run_that_changes_nothing_derives_nothing(tmp_path, monkeypatch):
    add_texts(tmp_path, articles())
    monkeypatch.setattr(settle, "annotate", None)
    with corpus_of(tmp_path, articles()) as corpus:
        assert len(about(corpus).topics) == 4


def test_a_large_corpus_stores_the_keywords_that_a_small_one_makes_when_asked(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(tally, "SAMPLE", 24)
    with corpus_of(tmp_path, articles()) as corpus:
        with monkeypatch.context() as patch:
            patch.setattr(Texts, "analysis", None)
            stored = about(corpus, 0)
        corpus.annotations = StoredAnnotations(corpus.store)
        corpus.annotations._keywords = {}
        assert about(corpus, 0) == stored


def test_the_model_assigns_alone_as_in_a_batch_and_once_stored(tmp_path):
    with corpus_of(tmp_path, articles()) as corpus:
        counts = [document.analysis.counts for document in corpus]
    model, assigned = topics.fit_model(TermMatrix.of(counts))
    restored = topics.TopicModel.unpacked(model.packed())
    alone = [next(restored.assign(TermMatrix.of([own]))) for own in [*counts, {}]]
    assert alone == [*assigned, (None, 0)]


def test_only_a_texts_most_frequent_terms_count(monkeypatch):
    monkeypatch.setattr(topics, "_MAX_TERMS", 2)
    texts = [{"wald": 1, "wiese": 1, "waldweg": 3}, {"waldwiese": 2, "waldweg": 1}]
    affixes = topics.Affixes(TermMatrix.of(texts))
    assert {(row, affixes.names[at]): n for row, at, n in zip(*affixes.counts(), strict=True)} == {
        (0, "<wald"): 1,
        (0, "wald>"): 1,
        (0, "<waldw"): 3,
        (0, "aldweg>"): 3,
        (1, "<waldw"): 3,
        (1, "dwiese>"): 2,
        (1, "aldweg>"): 1,
    }


def test_a_page_on_something_else_has_no_topic(tmp_path):
    stray = {"http://example.org/stray/0": ("Etwas anderes", prose(1))}
    with corpus_of(tmp_path, articles() | stray) as corpus:
        assert subjects_by_topic(corpus)[None] == {"stray"}


@pytest.mark.parametrize("size", [1, topics.MIN_TEXTS - 1])
def test_a_small_corpus_has_no_topics(tmp_path, size):
    with corpus_of(tmp_path, dict(list(articles(each=5).items())[:size])) as corpus:
        answer = about(corpus)
        assert (answer.topics, answer.too_small) == ((), True)
        assert answer.keywords and {document.topic for document in corpus} == {None}


def test_pages_that_share_no_word_have_no_topics(tmp_path):
    words = [f"{a}{b}{a}{b}{a}{b}x".title() for a in "bcdfg" for b in "aeiou"]
    texts = {f"http://example.org/{word}": (word, f"Das ist ein {word}.") for word in words}
    with corpus_of(tmp_path, texts) as corpus:
        assert (about(corpus).topics, about(corpus).too_small) == ((), False)


def test_there_are_at_most_twelve_topics(tmp_path, monkeypatch):
    for n in range(16):
        monkeypatch.setitem(SUBJECTS, f"s{n}", " ".join(prose(n).replace(",", "").split()[1::13]))
    with corpus_of(tmp_path, articles([f"s{n}" for n in range(16)], 11, sentences=5)) as corpus:
        assert 8 <= len(about(corpus).topics) <= topics.MAX_TOPICS


def test_a_topic_is_selected_by_its_id_or_a_word_of_its_label(tmp_path):
    with corpus_of(tmp_path, articles()) as corpus:
        (topic,) = (topic for topic in about(corpus).topics if "Rakete" in topic.label)
        for value in (topic.id, "rakete", "Raketen", f'"{topic.label}"'):
            assert set(corpus.select(f"topic:{value}").urls) == set(topic.urls)
        assert not corpus.select("topic:99") and not corpus.select("topic:Oper")
        assert about(corpus.select(f"topic:{topic.id}")).topics == (topic,)


def test_furniture_labels_no_topic(tmp_path):
    texts = articles()
    for n in range(8):
        title, text = article("space", n)
        captions = "".join(f"\nAbbildung {n}.{figure}" for figure in range(8))
        texts[f"http://example.org/space/{n}"] = title, f"Abbildung 1\n{text}{captions}"
    with corpus_of(tmp_path, texts) as corpus:
        assert not any("Abbildung" in topic.keywords[:5] for topic in about(corpus).topics)
