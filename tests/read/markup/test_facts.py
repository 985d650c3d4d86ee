import orjson
import pytest

from keywd_scrapy.read.facts import Facts
from keywd_scrapy.read.markup import facts as targets
from tests.support.corpora import parse_html

URL = "https://a.test/dir/page"


def facts(html):
    return parse_html(html, URL).facts


def test_images_come_from_src_srcset_and_lazy_attributes():
    html = """<img src="a.png"><img src="a.png"><img src=""><img src="data:image/gif;base64,AA"
        data-src="/b.png"><picture><source srcset="c,1.webp 1x,d.webp 2x"></picture>
        <img srcset="e.png, f.png 9w"><video><source src="film.mp4"></video>"""
    paths = ["dir/a.png", "b.png", "dir/c,1.webp", "dir/d.webp", "dir/e.png", "dir/f.png"]
    assert set(facts(html).images) == {f"https://a.test/{path}" for path in paths}


def test_the_base_counts_for_images_and_fragments():
    found = facts('<base href="/other/"><img src="a.png" alt="Bild"><a href="#x">dort</a>')
    assert found.images == {"https://a.test/other/a.png": "Bild"}
    assert found.fragments == {"https://a.test/other/#x": "dort"}


def test_links_within_the_page_have_no_url():
    found = facts('<a href="#a">A</a><a href="page#b">B</a><a href="next#c"><img alt="C"></a>')
    assert found.fragments == {"#a": "A", "#b": "B", "https://a.test/dir/next#c": "C"}


@pytest.mark.parametrize(
    "attributes",
    [f'href="#{f}"' for f in ("", "top", "!/route", "/route", "page=2", ":~:text=Wort")]
    + ['href="#menu" onclick="go()"', 'href="mailto:a@a.test#x"'],
)
def test_fragments_that_need_no_id_are_left_out(attributes):
    assert facts(f"<a {attributes}>x</a>").fragments == {}


def test_the_head_is_read_word_for_word():
    found = facts(
        """<html lang="de-AT"><title> Hafen | Blatt </title><meta name="Description" content="Kurz">
        <h1></h1><h1><img alt="Logo"></h1><p id="p"><a name="n"></a><input name="q">"""
    )
    assert found[:6] == ("Hafen | Blatt", "Logo", "Kurz", "de-AT", False, ["n", "p"])
    assert Facts.from_json(orjson.loads(orjson.dumps(list(found)))) == found
    assert facts("<svg><title>Symbol</title></svg>")[:4] == ("", "", "", "")
    assert facts('<meta http-equiv="refresh" content="0; URL=/neu">').forwards


def test_what_differs_with_each_response_is_left_out():
    html = """<div id="form-{0}"><a href="#form-{0}">x</a></div><script id="s{1}"></script>
        <img width="1" height="1" src="/count?r={1}">"""
    assert facts(html.format("65a1f0c3e9b27", 1)) == facts(html.format("1735689600", 2))


def test_targets_are_bounded(monkeypatch):
    monkeypatch.setattr(targets, "MAX_TARGETS", 3)
    found = facts("".join(f'<a id="i{n}" href="#f{n}"><img src="{n}.png"></a>' for n in range(4)))
    assert (found.ids, len(found.fragments), len(found.images)) == (None, 3, 3)


def test_what_a_page_loads_and_lacks():
    found = facts(
        """<link rel="stylesheet" href="/a.css"><script src="/a.js"></script>
        <script type="application/ld+json">{"a": 1,}</script><audio><source src="/a.mp3"></audio>
        <img src="/a.png"><img src="/b.png" alt=""><img src="/c.png" role="presentation">"""
    )
    kinds = {"a.js": "script", "a.css": "stylesheet", "a.mp3": "audio"}
    assert found.resources == [(f"https://a.test/{name}", kind) for name, kind in kinds.items()]
    assert (found.without_alt, len(found.json_errors)) == (["https://a.test/a.png"], 1)


def test_facts_of_an_older_store_load():
    old = ["Titel", "", "", "de", False, None, {}, {}]
    assert Facts.from_json(old)[:8] == tuple(old)
    assert not any(Facts.from_json(old)[8:])
