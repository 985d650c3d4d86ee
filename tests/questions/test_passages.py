import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.questions.changes import passages

LINES = st.lists(
    st.sampled_from(["ein Haus", "ein Baum", "ein altes Haus", "欧洲银行"]), min_size=1
)


def passages_between(old, new):
    return passages.passages_between(old, new, "de")


def text(lines):
    return ["Titel", *lines]


def test_a_passage_is_cut_to_the_words_that_differ():
    old, new = (text(["Eins.", f"Der Rat tagt am {day} im Saal."]) for day in ("Montag", "Freitag"))
    assert passages_between(old, new) == [("Der Rat tagt am ", "Montag ", "Freitag ", "im Saal. ")]


def test_edits_that_lie_apart_are_passages_of_their_own():
    lines = "Der Rat tagt am {} im Saal des Rathauses.\nDanach gibt es für alle Gäste {} im Foyer."
    old, new = (text([lines.format(*words)]) for words in (("Montag", "Tee"), ("Freitag", "Wein")))
    edits = [(passage.removed, passage.added) for passage in passages_between(old, new)]
    assert edits == [("Montag ", "Freitag "), ("Tee ", "Wein ")]


def test_a_cell_comes_with_its_own_rows_label():
    old = ["Mo. bis Fr. | 9 Uhr | offen", "Tee | 2,50 € | heiß", "Wein | 5 Euro | rot"]
    new = ["Mo. bis Fr. | 9 Uhr | zu", "Saft | 5 Euro | rot", "Wein | 6 Euro | weiß"]
    assert [(p.old, p.new) for p in passages_between(old, new)] == list(zip(old, new, strict=True))
    assert passages_between(old, [old[0], old[1], *new[1:]])[1][1:3] == (
        "5 Euro | rot ",
        "6 Euro | weiß ",
    )


@pytest.mark.parametrize(
    "ages",
    [
        ("vor 5 Stunden", "vor einem Tag"),
        ("3 minutes ago", "2 hours ago"),
        ("il y a 1 heure", "il y a 12 jours"),
        ("5小时前", "2天前"),
    ],
)
def test_an_age_that_ticks_on_is_no_edit(ages):
    assert not passages_between(*([f"Der Chor sucht Tenöre. {age}"] for age in ages))


def test_a_deadline_is_no_age():
    assert passages_between(["Bitte innerhalb von 5 Tagen."], ["Bitte innerhalb von 3 Tagen."])


def test_an_edit_stays_apart_from_one_in_the_next_sentence():
    old = ["Wir öffnen am Montag um neun.", "Der Saal ist zu.", "Tee kostet 2 Euro."]
    new = ["Wir öffnen am Freitag um neun.", "Tee kostet 3 Euro."]
    assert [(p.old, p.new) for p in passages_between(old, new)] == [
        (old[0], new[0]),
        (old[1], ""),
        (old[2], new[1]),
    ]


@pytest.mark.parametrize(
    ("old", "new", "sentences"),
    [
        ("Eins ist da. Zwei geht.", "Eins ist da. Zwei bleibt.", ("Zwei geht.", "Zwei bleibt.")),
        ("Eins ist da. Drei auch.", "Eins ist da. Zwei nicht. Drei auch.", ("", "Zwei nicht.")),
        (
            "Er kommt heute. Gut.",
            "Er kommt nicht heute. Gut.",
            ("Er kommt heute.", "Er kommt nicht heute."),
        ),
        ("今天下雨。我们回家。", "今天下雪。我们回家。", ("今天下雨。", "今天下雪。")),
    ],
)
def test_a_passage_knows_its_sentence(old, new, sentences):
    assert [(p.old, p.new) for p in passages_between([old], [new])] == [sentences]


@given(LINES, LINES)
def test_passages_account_for_the_whole_difference_but_the_order(old, new):
    found = passages_between(text(old), text(new))
    assert bool(found) == (sorted(old) != sorted(new))
    growth = sum(len(passage.added) - len(passage.removed) for passage in found)
    assert growth == len(" ".join(new)) - len(" ".join(old))
