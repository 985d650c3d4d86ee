from collections import Counter
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.corpus.index import TermIndex

TEXTS = st.lists(st.sampled_from(["", "alt bau", "bau", "bau chor dach", "dach ähre"]), max_size=4)


def analysis_of(text):
    return SimpleNamespace(counts=Counter(text.split()), symbols={})


@given(st.lists(TEXTS, min_size=1, max_size=5))
def test_df_follows_the_texts_and_no_word_of_one_that_has_left_is_stored(tmp_path_factory, states):
    path = tmp_path_factory.mktemp("index") / "corpus.pickle"
    for texts in states:
        index = TermIndex.load(path, "v")
        index.count(texts, analysis_of)
        index.save(path)
    stored = TermIndex.load(path, "v").terms
    assert stored.df() == Counter(" ".join(texts).split())
    assert stored.df(texts[:1]) == Counter(" ".join(texts[:1]).split())
    assert (b"chor" in path.read_bytes()) == ("chor" in stored.df())
