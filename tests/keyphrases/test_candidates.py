import pytest

from keywd_scrapy.keyphrases.shortlist import unpack
from tests.support.keywords import document


def candidates(text, lang, title=""):
    return {term for _, term, _ in unpack(document(text, title, lang).analysis.candidates)}


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("de", "Das sagt die tiefe Geothermie.", {"tiefe Geothermie", "Geothermie"}),
        ("de", "Es geht um COVID-19, um S&P und um TCP/IP.", {"COVID-19", "S&P", "TCP/IP"}),
        ("de", "Er wohnt in St. Gallen.", {"St. Gallen"}),
        ("de", "Sie baut im Hoch- und Tiefbau.", {"Tiefbau"}),
        ("de", "Zusätzlich hilft das Amt.", {"Amt"}),
        ("de", "Es geht mit dpkg, und nur mit dpkg.", {"dpkg"}),
        ("de", "nur kleine wörter", {"kleine", "wörter"}),
        ("en", "The kernel is in /usr/src, see A.4 or www.example.org.", {"kernel"}),
        ("en", "It has daemons cooperating.", {"daemons", "cooperating", "daemons cooperating"}),
        ("en", "The kernel.\nEr ist nicht mit dem Rechner verbunden.", {"kernel", "Rechner"}),
        ("fr", "Ils appliquent l'état d’urgence.", {"état", "urgence", "état d’urgence"}),
        ("fr", "Le président veut revenir.", {"président"}),
        ("zh", "海洋浮标的速度", {"海洋", "浮标", "海洋浮标", "速度"}),
        ("es", "Juan Diego ganó la copa", {"Juan Diego", "copa"}),
        ("es", "Las mujeres compraron lugares", {"mujeres", "lugares"}),
        ("de", "Es sprach Uschi Glas.", {"Uschi Glas"}),
        ("de", "Sie kauft eine Wii U.", {"Wii U", "Wii"}),
        ("de", "Es gilt „Freiheit statt Angst“.", {"Freiheit statt Angst", "Freiheit", "Angst"}),
    ],
)
def test_candidates(lang, text, expected):
    assert candidates(text, lang) == expected


def test_no_phrase_crosses_a_break_or_repeats_a_word():
    assert candidates("Haus, Hof\nGarten Garten", "de", "Dach") == {"Dach", "Haus", "Hof", "Garten"}


@pytest.mark.parametrize("title", ["Orgel | Erlenfurter Bote", "Erlenfurter Bote – Orgel"])
def test_a_sites_name_in_the_title_is_no_candidate(title):
    assert candidates("Die Orgel klingt.", "de", title) == {"Orgel"}
