import pytest

from keywd_scrapy.lang.forms import best_form


@pytest.mark.parametrize(
    ("counts", "shown"),
    [
        ({"Ländern": 5, "Länder": 1}, "Länder"),
        ({"Häusern": 5, "Haus": 1}, "Haus"),
        ({"Gärten": 1, "Garten": 1}, "Garten"),
        ({"Regierung": 5, "regieren": 1}, "Regierung"),
        ({"Spieler": 5, "Spiele": 1}, "Spieler"),
        ({"München": 54, "Münch": 1}, "München"),
        ({"Farben": 90, "Farbe": 40, "Farb": 2}, "Farbe"),
        ({"Grüner Strom": 3, "Grüne Strom": 1}, "Grüner Strom"),
        ({"Storm": 1, "storm": 1}, "storm"),
        ({"Europäischen Zentralbank": 3, "Europäische Zentralbank": 1}, "Europäische Zentralbank"),
    ],
)
def test_the_form_shown(counts, shown):
    assert best_form(counts) == shown
    assert best_form(dict(reversed(counts.items()))) == shown
