import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.keyphrases.model import model_for
from keywd_scrapy.keyphrases.words import Glossary, Letters, hashes_of

WORDS = st.lists(st.text("abcä字", min_size=1, max_size=7), min_size=1, unique=True)


@given(WORDS, WORDS)
def test_a_word_is_found_whole_or_by_its_longest_end_of_four_letters_or_more(known, asked):
    hashes, order = np.unique(hashes_of(known), return_index=True)
    listed = [known[at] for at in order] + [""]
    rows, is_whole = Glossary(hashes, np.zeros(0)).find(Letters(asked))
    for word, row, whole in zip(asked, rows, is_whole, strict=True):
        ends = [word] + [word[at:] for at in range(len(word) - 3)]
        assert listed[row] == next((end for end in ends if end in known), "")
        assert whole == (word in known)


def test_a_subject_has_a_higher_prior_than_an_everyday_noun_even_in_a_new_compound():
    glossary = model_for("de").glossary
    rows, _ = glossary.find(Letters(["malaria", "xylomalaria", "vormittag"]))
    subject, compound, everyday = glossary.values[rows, 1]
    assert subject == compound > everyday
