"""A site's bad day costs no page, and hides no change."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.support.command import keywd, timeless
from tests.support.crawling import changes, crawl, documents, page, pages_of
from tests.support.server import Reply, redirect, serve

ARTICLES = [f"/a{number}" for number in range(20)]
NOINDEX = '<meta name="robots" content="noindex">'
SHELL = '<title>Einen Moment</title><div id="app"></div><script src="/check.js"></script>'
NOTICE = page("Wartung")


def everywhere(reply):
    return lambda pages: dict.fromkeys(pages, reply)


def but_the_front(reply):
    return lambda pages: dict.fromkeys(pages, reply) | {"/": pages["/"]}


OUTAGES = {
    "a notice on the front": lambda pages: pages | {"/": NOTICE},
    "a notice everywhere": everywhere(NOTICE),
    "a notice that names each path": lambda pages: {
        p: NOTICE.replace("</p>", f" {p}</p>") for p in pages
    },
    "a challenge with an id below the front": lambda pages: (
        {
            p: f"<title>Moment</title><p>Wir prüfen Ihren Browser.<p>ID {page(p * 2)[-99:]}"
            for p in pages
        }
        | {"/": pages["/"]}
    ),
    "a shell on the front": lambda pages: pages | {"/": SHELL},
    "a shell everywhere": everywhere(SHELL),
    "plain text": everywhere(Reply("Error establishing", headers={"Content-Type": "text/plain"})),
    "plain text below": but_the_front(Reply("Error", headers={"Content-Type": "text/plain"})),
    "to an installer": lambda pages: everywhere(redirect("/install"))(pages) | {"/install": NOTICE},
    "to the front": but_the_front(redirect("/", 301)),
    "404 below the front": but_the_front(Reply("", 404)),
    "Disallow": lambda pages: pages | {"/robots.txt": "User-agent: *\nDisallow: /a"},
    "nofollow": lambda pages: (
        pages | {"/": Reply(pages["/"], headers={"X-Robots-Tag": "nofollow"})}
    ),
    "noindex": lambda pages: {
        p: h.replace("</title>", "</title>" + NOINDEX) for p, h in pages.items()
    },
    "503 and 404": lambda pages: {"/": Reply("", 503)},
}


def paper(articles=ARTICLES):
    return pages_of({"/": articles, **{article: [] for article in articles}})


def refresh(folder, *more, expect=0):
    command = "crawl", "--refresh", "--corpus", folder, "-sDOWNLOAD_DELAY=0", "-sRETRY_TIMES=0"
    return keywd(*command, *more, expect=expect).stderr.splitlines()[-1]


@pytest.fixture(scope="module")
def first_crawl(tmp_path_factory):
    with serve(paper(), etags=True) as site:
        crawl(folder := tmp_path_factory.mktemp("first"), site.url())
        yield site, folder


@pytest.fixture
def site(first_crawl):
    first_crawl[0].pages = paper()
    return first_crawl[0]


@pytest.fixture
def folder(first_crawl, tmp_path):
    return shutil.copytree(first_crawl[1], tmp_path / "corpus")


def test_every_page_stays_through_every_outage_and_the_real_change_is_told_afterwards(site, folder):
    for name, outage in OUTAGES.items():
        site.pages = outage(paper())
        assert refresh(folder, expect=1).startswith("keywd: "), name
        assert documents(folder, site) == paper().keys(), name
    site.pages = paper() | {"/a3": page("another text")}
    refresh(folder)
    assert changes(folder) == {"changed": [site.url("/a3")]}


def test_the_line_says_what_was_seen_and_the_option_overrides_it(site, folder):
    with serve({"/": NOTICE}) as hoster:
        site.pages = everywhere(redirect(hoster.url()))(paper())
        line = refresh(folder, expect=1)
        assert "from 21 documents to 1 (21 × redirects" in line and "--accept-losses" in line
        assert documents(folder, site) == paper().keys()
        refresh(folder, "--accept-losses")
    assert documents(folder) == {hoster.url()}


def test_the_line_says_where_a_notice_on_the_front_can_be_read(site, folder):
    site.pages["/"] = NOTICE
    assert "answered with a notice; `keywd history URL` shows it" in refresh(folder, expect=1)
    assert "held back" in keywd("history", site.url(), "--corpus", folder).stdout


@pytest.mark.parametrize(("left", "exit_code"), [(10, 0), (9, 1)])
def test_a_loss_begins_under_half(site, folder, left, exit_code):
    site.pages = paper(ARTICLES[:left])
    refresh(folder, expect=exit_code)
    assert len(documents(folder)) == (21 if exit_code else left + 1)


def test_a_loss_takes_five_documents(tmp_path):
    with serve(paper(ARTICLES[:4])) as site:
        crawl(tmp_path, site.url())
        site.pages = paper([])
        refresh(tmp_path)
    assert documents(tmp_path, site) == {"/"}


def test_a_newspapers_turnover_is_no_loss(site, folder):
    site.pages = paper([f"/b{number}" for number in range(20)])
    refresh(folder)
    assert documents(folder, site) == site.pages.keys()


def test_of_two_sites_only_the_broken_one_stays_as_it_was(site, folder):
    with serve({"/": page("other")}) as other:
        crawl(folder, site.url(), other.url())
        site.pages, other.pages = {}, {"/": page("edited")}
        assert f"127.0.0.1:{site.port} would shrink" in refresh(folder, expect=1)
    assert len(documents(folder)) == 22
    assert changes(folder) == {"changed": [other.url()], "unchecked": 21}


def test_pages_that_could_not_be_checked_are_counted(site, folder):
    site.pages = but_the_front(Reply("", 503))(paper())
    refresh(folder)
    assert changes(folder) == {"unchecked": 20}
    said = keywd("changes", "--corpus", folder).stdout
    assert "20 pages could not be checked" in said and "Nothing has changed." not in said
    site.pages = paper()
    crawl(folder, site.url(), depth=0)
    refresh(folder)
    assert changes(folder) == {"unchecked": 20}


articles = st.sampled_from(ARTICLES[:8])
steps = st.one_of(
    st.tuples(st.sampled_from(["edit", "remove", "unlink"]), articles),
    st.tuples(st.just("add"), st.sampled_from(ARTICLES[8:])),
    st.tuples(st.just("outage"), st.sampled_from(list(OUTAGES))),
    st.tuples(st.just("outage"), st.sampled_from(list(OUTAGES))),
    st.tuples(st.just("refresh"), st.none()),
)


@settings(max_examples=3, phases=[Phase.generate])
@given(st.lists(steps, min_size=4, max_size=6))
def test_a_corpus_ends_equal_to_one_that_never_saw_the_outages(history):
    texts, linked = {path: path for path in ARTICLES[:14]}, set(ARTICLES[:14])

    def healthy():
        return {"/": page("/", *sorted(linked))} | {path: page(t) for path, t in texts.items()}

    with TemporaryDirectory() as root, serve(healthy(), etags=True) as site:
        crawl(lucky := Path(root, "lucky"), site.url())
        shutil.copytree(lucky, unlucky := Path(root, "unlucky"))
        for number, (step, value) in enumerate([*history, ("refresh", None)]):
            if step in ("edit", "add"):
                texts[value] = f"{value}, version {number}"
                linked.add(value)
            elif step == "remove":
                texts.pop(value, None)
            linked -= {value} if step == "unlink" else set()
            site.pages = OUTAGES[value](healthy()) if step == "outage" else healthy()
            for folder in {"outage": [unlucky], "refresh": [unlucky, lucky]}.get(step, ()):
                refresh(folder, expect=int(step == "outage"))
        assert timeless(unlucky) == timeless(lucky)
        assert changes(unlucky) == changes(lucky)
