import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.lang.names import NAME_TYPES, Name, merged_names, renamed


def rows(*names, kind="person"):
    table = merged_names({(name, kind): 1 for name in names}, "de")
    return [table[name, kind][0] for name in names]


@pytest.mark.parametrize(
    "names",
    [
        ("Angela Merkel", "Merkel", "Merkels", "Angela Merkels"),
        ("Angela Merkel", "Merkels"),
        ("Ursula von der Leyen", "von der Leyen", "Leyen"),
        ("Olaf Scholz", "Scholz'"),
    ],
)
def test_forms_of_one_person_are_one_row(names):
    assert set(rows(*names)) == {names[0]}


@pytest.mark.parametrize(
    "names",
    [
        ("Bill Clinton", "Hillary Clinton", "Clinton"),
        ("Andrea", "Andreas"),
        ("Angela Merkel", "Angela"),
    ],
)
def test_names_stay_apart_where_there_is_doubt(names):
    assert rows(*names) == list(names)


def test_a_surname_in_s_is_no_genitive():
    assert rows("Julia Roberts", "Roberts", "Robert") == ["Julia Roberts"] * 2 + ["Robert"]


def test_only_a_person_has_a_surname():
    assert rows("New York", "York", "Yorks", kind="place") == ["New York", "York", "York"]


def test_the_usual_case_and_type_win():
    pages = {("NATO", "organisation"): 3, ("Nato", "organisation"): 1, ("NATO", "place"): 1}
    assert set(merged_names(pages, "de").values()) == {("NATO", "organisation")}
    both = {("Paris", "place"): 3, ("Paris", "person"): 2}
    assert set(merged_names(both, "de").values()) == set(both)


def test_a_stop_word_of_another_language_may_be_a_name():
    assert rows("WHO", kind="organisation") == ["WHO"]


_SPELLINGS = ["Merkel", "MERKEL", "Merkels", "Angela Merkel", "Max Merkel", "Angela Merkels"]
_IDENTITIES = st.tuples(st.sampled_from(_SPELLINGS), st.sampled_from(NAME_TYPES))


@given(st.dictionaries(_IDENTITIES, st.integers(1, 4)))
def test_merging_keeps_every_mention_whatever_the_order(pages):
    table = merged_names(pages, "de")
    assert table == merged_names(dict(reversed(pages.items())), "de")
    names = renamed([Name(*identity, count) for identity, count in pages.items()], table)
    assert sum(name.count for name in names) == sum(pages.values())
