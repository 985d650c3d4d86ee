"""Each expected value is worked out in its comment, or by a formula of another shape."""

from math import log

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keywd_scrapy.questions.measures import g2, log_dice, log_ratio, mutual_information


def test_g2_of_a_worked_example():
    # 30 of 100 against 10 of 100 expects 20, 80, 20, 80:
    # 2 × (30 ln 1.5 + 70 ln 0.875 + 10 ln 0.5 + 90 ln 1.125) = 2 × 6.4858
    assert g2(30, 10, 100, 100) == pytest.approx(12.9715, abs=1e-4)
    # 5 of 5 against 0 of 5: 2 × (5 ln 2 + 5 ln 2)
    assert g2(5, 0, 5, 5) == pytest.approx(13.8629, abs=1e-4)
    assert g2([10, 0], [20, 0], 100, 200).tolist() == pytest.approx([0, 0])


@settings(max_examples=100, derandomize=True, deadline=None)
@given(*[st.integers(0, 10_000)] * 4)
def test_g2_is_dunnings_difference_of_entropies(a, b, not_a, not_b):
    def h(*counts):
        return sum(count * log(count) for count in counts if count)

    rows, columns = h(a + b, not_a + not_b), h(a + not_a, b + not_b)
    expected = 2 * (h(a, b, not_a, not_b) - rows - columns + h(a + b + not_a + not_b))
    assert g2(a, b, a + not_a, b + not_b) == pytest.approx(expected, abs=1e-6)


def test_log_ratio_of_worked_examples():
    # 40/1000 is four times 20/2000; and 0 counts as 0.5, an eighth of 4.
    assert log_ratio(40, 20, 1000, 2000) == pytest.approx(2)
    assert log_ratio([0, 4], [4, 0], 1000, 1000).tolist() == pytest.approx([-3, 3])


def test_log_dice_and_mi_of_worked_examples():
    # 2 × 10 / (30 + 50) = 1/4; and 10 × 4800 / (30 × 50) = 32
    assert log_dice(10, 30, 50) == pytest.approx(12)
    assert log_dice(7, 7, 7) == pytest.approx(14)
    assert mutual_information(10, 30, 50, 4800) == pytest.approx(5)
