"""The report's pages on what has changed, and on what to mend."""

import shutil

from keywd_scrapy.report.paths import document_path
from tests.support.audited import about, sound_page, with_home
from tests.support.command import keywd
from tests.support.corpora import html_page, prose
from tests.support.history import UNLINKED, address, moved, record_crawl
from tests.support.reports import dead_links, files, linked, report, select, table, texts
from tests.support.server import Reply, serve

HARBOUR = "Der Hafen wächst, sagte der Minister am Montag in der Stadt."


def changes_after(folder, *crawls):
    for crawl in crawls:
        record_crawl(folder, crawl)
    report(folder)
    assert dead_links(folder) == []
    return folder / "report/changes.html"


def site(names="abcd", **more):
    pages = {name: html_page(name, prose(name, 5), *more.get(name, ())) for name in names}
    return {f"/{name}": html for name, html in pages.items()}


def on_the_harbour(name):
    return html_page(f"Hafen in {name}", f"Ein Hafen wird in {name} gebaut.", prose(name, 1))


def test_changes_lead_to_their_pages_and_three_crawls_give_a_trend(tmp_path):
    page = changes_after(tmp_path, site())
    assert "no earlier crawl" in texts(page, "main p")[0]
    changes_after(tmp_path, site(a=[HARBOUR]))
    assert not select(page, ".trend")
    last = site("ab", a=[HARBOUR, "Hafen um Hafen. " * 4]) | {
        f"/{n}": on_the_harbour(n) for n in "ef"
    }
    changes_after(tmp_path, last | {"/b": 404, "/c": UNLINKED, "/d": moved("/a")})
    assert texts(page, "dd") == ["2", "1", "0", "2", "1"]
    assert texts(page, "#gone .badge") == ["HTTP 404", f"redirects to: {address('/a')}"]
    assert texts(page, "ins") == [("Hafen um Hafen. " * 4).strip()]
    assert texts(page, "summary")[0] == "Hafen"
    assert texts(page, "details li")[0] == "a +8"
    assert select(page, ".trend")[0].attrs["aria-label"] == "0 → 1 → 11"
    rows = {row["url"]: (row["change"], row["reason"]) for row in table(tmp_path, "changes")}
    assert (rows[address("/b")], rows[address("/c")]) == (("gone", "HTTP 404"), ("unlinked", ""))


def test_a_refresh_that_finds_no_change_works_out_only_the_status(tmp_path, monkeypatch):
    changes_after(tmp_path, site())
    before = files(tmp_path)
    with monkeypatch.context() as patch:
        patch.delattr("keywd_scrapy.report.site.Content")
        changes_after(tmp_path, site(), site() | {"/lost": 404})
    after = files(tmp_path)
    assert {name for name in after if after[name] != before.get(name)} == {
        *("index.html", "changes.html", "changes.csv", "made-from.json", "crawls.js"),
        *("skipped.html", "skipped.csv"),
    }
    shutil.rmtree(tmp_path / "report")
    assert files(report(tmp_path).parent) == after


def test_pages_that_could_not_be_checked_are_counted(tmp_path):
    pages = with_home({f"/{name}": sound_page(name) for name in "abc"})
    with serve(pages) as server:
        quick = ["-s", "DOWNLOAD_DELAY=0", "-s", "RETRY_TIMES=0", "-s", "KEYWD_REPORT_LANGUAGE=en"]
        keywd("crawl", server.url(), "--corpus", tmp_path, *quick)
        server.pages |= dict.fromkeys(["/a", "/b"], Reply("", 503))
        keywd("crawl", "--refresh", "--corpus", tmp_path, *quick)
    for page in (tmp_path / "index.html", tmp_path / "report/changes.html"):
        [text] = texts(page, "main")
        assert "2 pages could not be checked" in text
        assert "Nothing has changed." not in text


def test_every_changed_passage_can_be_opened_and_is_in_the_csv(tmp_path):
    def prices(euros):
        return [f"{prose(n, 1)} Das kostet {euros + n} Euro. {prose(-n, 1)}" for n in range(1, 16)]

    page = changes_after(tmp_path, site(a=prices(100)), site(a=prices(200)))
    expected = [str(200 + n) for n in range(1, 16)]
    assert (texts(page, "ins"), texts(page, ".rest ins")) == (expected, expected[10:])
    assert [row["added"].strip() for row in table(tmp_path, "changes")] == expected


def test_one_edit_on_five_pages_is_told_once(tmp_path):
    def shop(days):
        return site("abcdefghijkl", **dict.fromkeys("abcde", (f"Wir liefern in {days} Tagen.",)))

    page = changes_after(tmp_path, shop("drei"), shop("fünf"))
    assert (texts(page, "#changed b"), texts(page, "ins")) == (["A change to 5 pages"], ["fünf"])
    assert texts(page, "#changed .entries a") == list("abcde")


def test_a_near_copy_changes_under_its_own_title(tmp_path):
    def towns(hour):
        return {
            "/bath": html_page("Filiale", prose(1, 30), "Bath öffnet um 9 Uhr."),
            "/leeds": html_page("Filiale!", prose(1, 30), f"Leeds: ab {hour} Uhr."),
        }

    page = changes_after(tmp_path, towns(8), towns(7))
    assert [row["url"] for row in table(tmp_path, "duplicates")] == [address("/leeds")]
    [link] = select(page, "#changed .entries a")
    assert (link.text, link.attrs["href"], texts(page, "ins")) == (
        "Filiale!",
        address("/leeds"),
        ["7"],
    )


def test_an_unlinked_page_is_never_called_gone(tmp_path):
    before = site("cdefg") | {f"/{name}": on_the_harbour(name) for name in "ab"}
    page = changes_after(tmp_path, before, before | {"/a": UNLINKED, "/b": UNLINKED})
    assert set(texts(page, ".badge")) == {"no longer linked"}


def test_findings_are_ordered_by_severity_and_new_ones_marked(tmp_path):
    pages = {"/a": sound_page("a", links=["/old"]), "/b": sound_page("b", without=["h1"])}
    record_crawl(tmp_path, with_home(pages) | {"/old": 404})
    pages["/c"] = sound_page("c", links=["/moved"], without=["description"])
    dead = {"/old": 404, "/moved": moved("/nowhere"), "/nowhere": 404}
    report(record_crawl(tmp_path, with_home(pages) | dead))
    page = tmp_path / "report/audit.html"
    assert texts(page, "h2") == ["To do", "Errors", "Warnings", "Notices"]
    assert texts(page, "dd") == ["3", "2", "1", "1", "2"]
    assert texts(page, "#broken-link li") == [
        f"new {address('/moved')} → {address('/nowhere')} HTTP 404"
        f" from {title(pages['/c'])}: Zu /moved",
        f"{address('/old')} HTTP 404 from {title(pages['/a'])}: Zu /old",
    ]
    assert not select(page, "#missing-h1 .new")
    assert linked(page, ".source a")[title(pages["/a"])] == tmp_path / document_path(address("/a"))


def title(html):
    return html.partition("<title>")[2].partition("<")[0]


def test_a_sound_site_has_no_findings(tmp_path):
    report(record_crawl(tmp_path, with_home({"/a": sound_page("a")})))
    assert texts(tmp_path / "report/audit.html", "main > p:not(.eyebrow)") == [
        "The audit has found nothing to fix."
    ]


def test_a_link_to_add_comes_with_its_sentence(tmp_path):
    sentence = "Mehr dazu regelt die Wärmeplanung im Herbst."
    pages = {f"/{name}": sound_page(name) for name in "bcdef"}
    pages["/plan"] = about("Wärmeplanung", "plan")
    pages["/a"] = sound_page("a", f"Der Rat tagt. {sentence}")
    report(record_crawl(tmp_path, with_home(pages)))
    page = tmp_path / "report/advice.html"
    assert (texts(page, "blockquote"), texts(page, "mark")) == (
        [sentence],
        ["Wärmeplanung"],
    )
    [row] = table(tmp_path, "missing-links")
    assert (row["from"], row["to"], row["sentence"]) == (address("/a"), address("/plan"), sentence)


def test_the_audit_says_whose_tags_it_could_not_check(tmp_path):
    (tmp_path / "a.html").write_text(sound_page("a", without=["h1"]), encoding="utf-8")
    keywd("ingest", "--fast", tmp_path / "a.html", "--corpus", tmp_path / "out")
    notices = texts(tmp_path / "out/report/audit.html", ".notice")
    assert "1 Seite ist ohne ihre Tags gespeichert; geprüft wurden nur ihre Links." in notices


def test_a_page_that_was_edited_shows_its_earlier_text(tmp_path):
    for hour in 8, 7:
        pages = {"/a": sound_page("a", f"Geöffnet ab {hour} Uhr."), "/b": sound_page("b")}
        report(record_crawl(tmp_path, with_home(pages)))
    page = tmp_path / document_path(address("/a"))
    assert texts(page, "#versions .badge") == ["shown here"]
    assert texts(page, "#versions p")[-1].endswith("8 Uhr.")
    assert not select(tmp_path / document_path(address("/b")), "#versions")
