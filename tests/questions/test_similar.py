import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.questions.similar import Counts, Vectors, similar_pages
from tests.support.corpora import html_page, make_corpus


def vectors_of(documents):
    terms = {term: n for n, term in enumerate(sorted({t for d in documents for t in d}))}
    cells = [(n, terms[t], count) for n, d in enumerate(documents) for t, count in d.items()]
    return Vectors(Counts(len(documents), *np.array(cells, np.int64).reshape(-1, 3).T))


def cosines_by_the_book(documents, number):
    df = Counter(term for document in documents for term in document)
    vectors = [{t: n * math.log(len(documents) / df[t]) for t, n in d.items()} for d in documents]
    own = vectors[number]
    return {
        other: dot / math.hypot(*own.values()) / math.hypot(*vector.values())
        for other, vector in enumerate(vectors)
        if other != number and (dot := sum(w * vector.get(t, 0) for t, w in own.items()))
    }


@given(st.lists(st.dictionaries(st.sampled_from("abcdefgh"), st.integers(1, 9)), max_size=12))
def test_a_small_corpus_gets_every_neighbour_with_its_exact_cosine(documents):
    vectors = vectors_of(documents)
    for number in range(len(documents)):
        found = vectors.nearest(number, 20)
        assert dict(found) == pytest.approx(cosines_by_the_book(documents, number))
        assert found == sorted(found, key=lambda pair: (-pair[1], pair[0]))


def test_a_twin_is_found_among_many_pages_that_share_a_word():
    documents = [{"common": 5, f"pair{number // 2}": 1} for number in range(1000)] + [{"odd": 1}]
    assert vectors_of(documents).nearest(998, 1) == [(999, pytest.approx(1))]


def test_pages_are_named_by_url(tmp_path):
    texts = {
        "https://a.test/apfel": "Die Apfelernte im Obstgarten beginnt, sagen die Bauern.",
        "https://a.test/birne": "Im Obstgarten reifen Birnen, und die Bauern warten.",
        "https://a.test/bahn": "Die Eisenbahn fährt heute pünktlich nach Hamburg.",
    }
    make_corpus(tmp_path, {url: html_page("", text) for url, text in texts.items()}, dedupe="none")
    with Corpus.open(tmp_path) as corpus:
        similar = similar_pages(corpus)
    assert [url for url, _ in similar["https://a.test/apfel"]] == ["https://a.test/birne"]
    assert similar["https://a.test/bahn"] == []
