"""The audit's to-do list, and the findings that would be false on a real site's software."""

import pickle

import pytest

from keywd_scrapy.questions.audit.hreflang import is_language_code
from keywd_scrapy.questions.audit.patterns import pattern_of, period_of
from keywd_scrapy.terminal import readable
from tests.support.audited import sound_page, with_home
from tests.support.history import UNLINKED, address, moved, path_of

NOINDEX = '<meta name="robots" content="noindex">'


def told(findings):
    return [(finding.check, path_of(finding.url)) for finding in findings]


def test_each_cause_or_pattern_is_one_task_and_what_touches_most_comes_first(audited):
    pages = {f"/{n}": sound_page(n, links=["/legal"]) for n in range(6)}
    gone = [f"/shop/{n}" for n in range(4)]
    pages["/a"] = sound_page("a", links=[*gone, "https://b.test/"])
    pages["/b"] = sound_page("b", links=["/typo", gone[0]])
    dead = dict.fromkeys(["/legal", "/typo", *gone], 404)
    tasks = audited(with_home(pages) | dead, {"https://b.test/": 410}).tasks
    assert [(t.pages, t.patterns, [path_of(e.url) for e in t.examples]) for t in tasks] == [
        (6, (), ["/legal"]),
        (2, ("/shop/*",), gone[:3]),
        (1, (), ["/typo"]),
        (1, (), ["https://b.test/"]),
    ]
    assert tasks[0].share == pytest.approx(3 * tasks[1].share, abs=1e-4)
    assert len({task.title for task in tasks}) == 3
    assert pickle.loads(pickle.dumps(tasks)) == tasks


def test_a_fault_of_many_pages_is_one_example(audited):
    pages = {f"/{n}": sound_page(n, title="Der Bote") for n in range(4)}
    [task] = audited(with_home(pages)).tasks
    assert [len(example.pages) for example in task.examples] == [4]


def test_date_archives_are_one_task_and_no_article_is_called_their_copy(audited):
    pages = {"/lauf/2023/": sound_page("race-1"), "/lauf/2024/": sound_page("race-2")}
    for day in "2024-03-01", "2024-03-02", "2024-04-07":
        archive = f"/{day.replace('-', '/')}/"
        head = f'<meta property="article:published_time" content="{day}">'
        pages[f"{archive}post/"] = sound_page(day, head=head)
        pages[archive] = sound_page(day, title=f"Archiv {day}", links=[f"{archive}post/"])
    [task] = (found := audited(with_home(pages))).tasks
    assert (task.check, task.pages, task.patterns) == ("indexed-listing", 3, ("/YYYY/MM/DD/",))
    assert told(found.findings) == [("indexed-listing", "/2024/03/01/")]


def test_a_copy_is_to_be_folded_and_not_to_be_linked(audited):
    found = audited(with_home({"/a/": sound_page("a")}) | {"/a/index.html": sound_page("a")})
    assert told(found.findings) == [("duplicate-content", "/a/index.html")]


def test_no_page_is_an_orphan_while_pages_of_its_site_are_unread(audited):
    def orphans(*links):
        found = audited(with_home({"/a": sound_page("a", links=links)}) | {"/b": sound_page("b")})
        return told(found.findings)

    assert orphans("/page/3") == []
    assert orphans("/plan.zip", "https://b.test/") == [("orphan", "/b")]
    assert audited(with_home({}) | {"/b": UNLINKED._replace(status=404)}).findings == []


def test_the_views_of_a_wiki_are_not_blamed(audited):
    menu = ["/special/changes", "/special/random", "/imprint"]
    pages = {"/special/changes": sound_page("changes", head=NOINDEX)}
    pages["/imprint"] = sound_page("imprint", text="Der Verein steht im Register der Stadt.")
    for n in range(6):
        views = [f"/wiki?title={n}&action=history", f"/special/links/{n}"]
        pages[f"/wiki?title={n}"] = sound_page(n, links=[*menu, *views])
        pages[views[0]] = sound_page(f"history-{n}", head=NOINDEX)
        pages[views[1]] = sound_page(f"links-{n}", head=NOINDEX, text="Keine Seite.") if n else 404
    pages["/wiki?title=hidden"] = sound_page("hidden", head=NOINDEX)
    found = audited(with_home(pages) | {"/special/random": moved("/wiki?title=1", 302)})
    assert told(found.findings) == [
        ("broken-link", "/special/links/0"),
        ("noindex", "/wiki?title=hidden"),
    ]
    assert [task.check for task in found.tasks] == ["noindex"]


def test_language_versions_need_a_code_a_page_and_a_link_back(audited):
    def version(name, **others):
        link = '<link rel="alternate" hreflang="{}" href="{}">'
        head = "".join(link.format(code.replace("_", "-"), to) for code, to in others.items())
        return sound_page(name, head=head)

    pages = {
        "/a": version("a", de="/a", de_AT="/a-at", x_default="/choose"),
        "/a-at": version("a-at", de="/a", de_AT="/a-at"),
        "/b": version("b", de_CH="/b-ch", en_UK="/gone"),
        "/b-ch": version("b-ch"),
    }
    found = audited(with_home(pages), {"/gone": 404, "/choose": moved("/a", 302)})
    assert [(path_of(f.url), f.quote or f.reason) for f in found.findings] == [
        ("/b", "en-UK"),
        ("/b-ch", "has no hreflang link back"),
        ("/gone", "HTTP 404"),
    ]
    assert len(found.tasks) == 3


def test_language_codes():
    assert all(map(is_language_code, ["de", "en-gb", "zh-Hant-TW", "es-419", "X-Default"]))
    assert not any(map(is_language_code, ["", "en-UK", "en_GB", "at", "de-EU", "deutsch"]))


@pytest.mark.parametrize(
    ("path", "pattern", "period"),
    [
        ("/2005/11/page/2/", "/YYYY/MM/", "2005-11"),
        ("/blog/2005-11-22.html", "/blog/YYYY/MM/DD.html", "2005-11-22"),
        ("/?m=200511&paged=2", "/?m=*", "2005-11"),
        ("/2005/11/22/wahl/", "/YYYY/MM/DD/*", None),
        ("/forum/17/wahl", "/forum/*/*", None),
        ("/wahl-2005/", "/*", None),
    ],
)
def test_an_address_has_a_pattern_and_maybe_a_period(path, pattern, period):
    assert (pattern_of(address(path)), period_of(address(path))) == (pattern, period)


def test_addresses_are_shown_with_their_letters_and_with_nothing_that_deceives():
    assert readable("/K%C3%B6ln%20a%2Fb/%E2%80%AE/%F6") == "/Köln%20a%2Fb/%E2%80%AE/%F6"
