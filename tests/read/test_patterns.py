import re

import pytest

from keywd_scrapy.lang.folders import in_every_language
from keywd_scrapy.read import patterns
from keywd_scrapy.read.patterns import Phrases, Wording, listed

NAMES = sorted({name for data in in_every_language("reading").values() for name in data})


@pytest.mark.parametrize("name", NAMES)
def test_every_list_compiles_and_captures_nothing(name):
    assert Wording(f"<<{name}>>").pattern.groups == 0


def test_a_list_that_no_language_has_matches_nothing():
    assert not Wording("a<<none>>").search("a")


def test_every_phrase_has_a_cue():
    assert all(patterns._cue(each) for name in ("notice", "paywall") for each in listed(name))


def test_the_cues_lose_no_match():
    lines = ["Foto: dpa", "(Symbolfotos: a)", "Folge uns", "We use cookies", "Réservé aux abonnés"]
    lines += ["Ein Foto vom Fest", "Jetzt gleich spenden", "Subscriber-only"]
    plain = {
        x
        for x in lines
        if any(re.search(p, x.lower()) for p in listed("notice") + listed("paywall"))
    }
    assert (
        Phrases("notice", "paywall").holding(lines) == plain == set(lines) - {"Ein Foto vom Fest"}
    )
