from hashlib import sha256
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.arrays import interned
from keywd_scrapy.corpus.duplicates import SKETCH_VERSION
from keywd_scrapy.corpus.duplicates.candidates import BUCKET_HEAD, candidate_pairs
from keywd_scrapy.corpus.duplicates.pointers import match_pointers
from keywd_scrapy.corpus.duplicates.rules import (
    Fingerprint,
    MinHash,
    Signature,
    Text,
    common_subsequence,
)
from keywd_scrapy.corpus.duplicates.sketches import OpeningWords, Sketch
from keywd_scrapy.corpus.duplicates.words import words_between, words_in
from keywd_scrapy.lang.tokens import segment
from tests.support.corpora import prose


def sketch_of(text, detail=b""):
    return Sketch.of(text, words_of(text), detail)


def words_of(text):
    return words_in(segment(text, "de")[1::2])


@given(st.lists(st.text("aB1-.’文ß É", max_size=12), min_size=1, max_size=5))
def test_many_texts_get_the_words_that_each_gets_alone(texts):
    tokens = [segment(text, "de")[1::2] for text in texts]
    forms, numbers = interned([*chain.from_iterable(tokens), ""])
    found = words_between(forms, numbers, np.cumsum([0, *map(len, tokens)]))
    assert list(map(list, found)) == [list(words_of(text)) for text in texts]


def test_a_subject_survives_packing_and_is_bounded():
    subject = OpeningWords.of(segment("Wort " * 99, "de"), words_of(prose(1, 99)))
    assert OpeningWords.unpack(subject.pack()) == subject
    assert len(subject.pack()) == 882


def test_stored_sketches_stay_valid():
    packed = sketch_of(" ".join(f"Wört{n}，文" for n in range(300)), b"detail").pack()
    assert Sketch.unpack(packed).pack() == packed
    assert (SKETCH_VERSION, sha256(packed).hexdigest()[:12]) == (8, "04f67c517b9c")


@pytest.mark.parametrize("share", [0.2, 0.5, 0.8, 1])
def test_resemblance_estimates_jaccard(share):
    words = prose(1, 214).split()
    part = sketch_of(" ".join(words[: int(share * len(words))]))
    assert part.resemblance(sketch_of(" ".join(words))) == pytest.approx(share, abs=0.08)


def test_case_and_punctuation_do_not_count():
    text = prose(1)
    assert sketch_of(text).resemblance(sketch_of(text.upper().replace(",", "“ –"))) == 1


TERMS = st.sets(st.sampled_from("abcdefghijklmnop"), min_size=10, max_size=10)


@given(TERMS, TERMS)
def test_fingerprints_fold_from_seven_shared_terms_and_the_index_misses_none(ours, theirs):
    rule = Fingerprint()
    one, other = (
        Sketch(
            b"",
            b"",
            rule.detail(Text([""], "", None, dict.fromkeys(terms, 2) | {"z": 1})),
        )
        for terms in (ours, theirs)
    )
    found = bool(set.intersection(*map(set, rule.keys([one, other])))) and rule.alike(one, other)
    assert found == (len(ours & theirs) > 6)


def test_the_signature_is_the_text_around_each_comma():
    assert (
        Signature().detail(Text([""], "Ja, sagte er. 今天下雨，我们回家", None, {})).decode()
        == "Jasag天下雨我们回"
    )


@given(st.text("abc", max_size=20), st.text("abcd", max_size=20))
def test_common_subsequence_agrees_with_the_textbook(one, other):
    row = [0] * (len(other) + 1)
    for ours in one:
        above, row = row, [0]
        for n, theirs in enumerate(other):
            row.append(above[n] + 1 if ours == theirs else max(row[n], above[n + 1]))
    assert common_subsequence(one, other) == row[-1]


def test_one_huge_bucket_takes_linear_work():
    class OneBucket:
        checks = threshold = 0

        def keys(self, sketches):
            return np.ones((len(sketches), 1), int)

        def alike(self, one, other):
            self.checks += 1
            return False

    rule = OneBucket()
    assert match_pointers({Sketch(n.to_bytes(2), b"", b""): 1 for n in range(2000)}, rule) == {}
    assert 2000 < rule.checks <= 2000 * BUCKET_HEAD


@given(st.lists(st.tuples(st.integers(0, 90), st.integers(0, 400)), max_size=BUCKET_HEAD))
def test_no_pair_that_shares_a_bucket_and_resembles_enough_is_left_out(spans):
    words, rule = prose(1, 40).split(), MinHash(0.7)
    texts = [sketch_of(" ".join(words[start:stop])) for start, stop in spans]
    keys = [set(row) - {0} for row in rule.keys(texts).tolist()]
    sharing = [(a, b) for a in range(len(texts)) for b in range(a) if keys[a] & keys[b]]
    found = list(candidate_pairs(texts, rule))
    assert found == [pair for pair in sharing if pair in found]
    assert {(a, b) for a, b in sharing if texts[a].resemblance(texts[b]) >= 0.7} <= set(found)
