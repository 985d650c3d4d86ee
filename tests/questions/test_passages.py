import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.questions.changes.passages import passages_between
from keywd_scrapy.questions.changes.shifts import log_likelihood

LINES = st.lists(
    st.sampled_from(["ein Haus", "ein Baum", "ein altes Haus", "欧洲银行"]), min_size=1
)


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


def test_a_figure_in_a_cell_comes_with_its_label():
    old, new = (text(["Tee", f"{n},50 €", "Wein", f"{n + 3} Euro"]) for n in (2, 3))
    assert [(p.old, p.new) for p in passages_between(old, new)] == [
        ("Tee 2,50 €", "Tee 3,50 €"),
        ("Wein 5 Euro", "Wein 6 Euro"),
    ]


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
def test_passages_account_for_the_whole_difference_in_length(old, new):
    passages = passages_between(text(old), text(new))
    assert bool(passages) == (" ".join(old) != " ".join(new))
    growth = sum(len(passage.added) - len(passage.removed) for passage in passages)
    assert growth == len(" ".join(new)) - len(" ".join(old))


def test_log_likelihood_equals_a_worked_example():
    # Expected counts are 40/3 and 80/3: 2 * (30 ln 2.25 + 10 ln 0.375)
    assert log_likelihood(30, 10, (1000, 2000)) == pytest.approx(29.0392, abs=1e-4)
