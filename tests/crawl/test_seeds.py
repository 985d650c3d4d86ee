import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.crawl.seeds import DEMO, parse_seeds

SEEDS = {
    "demo": DEMO,
    "zeitung.example": "https://zeitung.example/",
    "www.blatt.example/index": "https://www.blatt.example/index",
    "HTTP://Blatt.example/#oben": "http://blatt.example/",
    "localhost:8000": "http://localhost:8000/",
    "127.0.0.1/de/": "http://127.0.0.1/de/",
    "köln.example/rat": "https://xn--kln-sna.example/rat",
    "https://a.example/politik/0,1518,7,00.html": "https://a.example/politik/0,1518,7,00.html",
    "b.example/rat,titel.html": "https://b.example/rat,titel.html",
    "c.example/rat;art6,12": "https://c.example/rat;art6,12",
    '"https://d.example/x?a=1,2"': "https://d.example/x?a=1,2",
}


@given(
    st.lists(st.sampled_from(list(SEEDS)), unique=True),
    st.sampled_from([",", ";", " ", ", ", " ;\n\t", ",,"]),
    st.booleans(),
)
def test_any_separator_gives_the_same_seeds(written, separator, trailing):
    text = separator.join(written) + separator * trailing
    assert parse_seeds(text) == tuple(SEEDS[seed] for seed in written)


@pytest.mark.parametrize("seed", ["zeitung", "file:///tmp/a", "http://", "./site", "me@a.example"])
def test_what_is_no_web_address_is_refused(seed):
    with pytest.raises(ValueError, match="not an http or https address"):
        parse_seeds(seed)


def test_a_password_in_a_seed_is_refused_with_the_remedy_and_not_repeated():
    with pytest.raises(ValueError, match="Authorization: Basic") as refusal:
        parse_seeds("http://eva:geheim@a.example/")
    assert "geheim" not in str(refusal.value)


def test_subscriptions_saved_as_xml_are_told_from_a_feeds_address(tmp_path):
    (path := tmp_path / "abos.xml").write_text('<outline xmlUrl="https://a.example/rss"/>')
    seeds = parse_seeds(f"{path} b.example/feed.xml")
    assert seeds == ("https://a.example/rss", "https://b.example/feed.xml")
