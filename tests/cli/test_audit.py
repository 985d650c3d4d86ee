import csv
import json

import pytest

from keywd_scrapy.questions.audit import CHECKS
from tests.support.audited import about, sound_page, with_home
from tests.support.command import keywd
from tests.support.corpora import prose
from tests.support.crawling import crawl
from tests.support.server import Reply, redirect, serve

ENGLISH = "This is the page that you have been looking for, and it has all about our work. " * 4
# These need an earlier crawl or a whole blog, and have tests of their own.
ELSEWHERE = {"missing-redirect", "redirect-to-front", "temporary-redirect", "lost-text"}
ELSEWHERE |= {"lost-page", "indexed-listing"}
IMAGE = Reply(b"GIF89a", headers={"Content-Type": "image/gif"})


def sitemap(site, paths):
    urls = "".join(f"<url><loc>{site.url(path)}</loc></url>" for path in paths)
    xml = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>'
    return {"/sitemap.xml": Reply(xml, headers={"Content-Type": "application/xml"})}


def sound_pages():
    return {
        "/a": sound_page("a", '<img src="/logo.gif" alt="Logo">', links=["/b#start", "#start"]),
        "/b": sound_page("b", head='<link rel="canonical" href="/b">', links=["/a#top"]),
        "/en": sound_page("en", lang="en-GB", text=ENGLISH),
    }


def faulty_pages():
    same = '<meta name="description" content="Immer dieselbe">'
    links = ["/moved", "/b#nowhere", "/old", "/older", "/round"]
    return {
        "/links": sound_page("links", '<img src="/lost.gif" alt="Plan">', links=links),
        "/player": sound_page("player", '<audio src="/lost.mp3"></audio>'),
        "/uk": sound_page("uk", head='<link rel="alternate" hreflang="en-UK" href="/uk">'),
        "/data": sound_page("data", head='<script type="application/ld+json">{"a": 1,}</script>'),
        "/long": sound_page("long", title="Sehr " * 15 + "lang"),
        "/picture": sound_page("picture", '<img src="/logo.gif">'),
        "/der_neue_plan": sound_page(
            "slug", head="<title>der_neue_plan</title>", without=["title"]
        ),
        "/untitled": sound_page("untitled", without=["title"]),
        "/twin-1": sound_page("twin-1", title="Aktuelles"),
        "/twin-2": sound_page("twin-2", title="Aktuelles"),
        "/undescribed": sound_page("undescribed", without=["description"]),
        "/same-1": sound_page("same-1", head=same, without=["description"]),
        "/same-2": sound_page("same-2", head=same, without=["description"]),
        "/headless": sound_page("headless", without=["h1"]),
        "/hidden": sound_page("hidden", head='<meta name="robots" content="noindex">'),
        "/deferring": sound_page("deferring", head='<link rel="canonical" href="/unknown">'),
        "/soft": sound_page("soft", title="Seite nicht gefunden", text="Das tut uns leid."),
        "/english": sound_page(
            "english",
            text=ENGLISH.replace("work", "town")
            + "We are here when you would like to talk with our people about their plans. " * 3,
        ),
        "/thin": sound_page("thin", text="Hier steht bald mehr über die Sache."),
        "/story": sound_page("story"),
        "/story-copy": sound_page("story"),
        "/pump-1": about("Wärmepumpe im Altbau", "pump-1", "Wärmepumpe im Altbau: Ratgeber"),
        "/pump-2": about("Wärmepumpe im Altbau", "pump-2", "Tipps zur Wärmepumpe im Altbau"),
        "/solar": about("Balkonkraftwerk", "solar", "Balkonkraftwerk anmelden"),
        "/tenants": sound_page("tenants", "Auch Mieter dürfen ein Balkonkraftwerk betreiben."),
    }


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    corpus = tmp_path_factory.mktemp("faulty")
    redirects = {"/moved": "/nowhere", "/old": "/a", "/older": "/elder", "/elder": "/b"}
    redirects |= {"/round": "/about", "/about": "/round"}
    with serve(with_home(sound_pages() | faulty_pages())) as site:
        site.pages |= {path: redirect(target, 301) for path, target in redirects.items()}
        site.pages |= {"/lonely": sound_page("lonely"), "/logo.gif": IMAGE}
        site.pages |= sitemap(site, ["/", "/a", "/lonely", "/deleted"])
        crawl(corpus, site.url(), "--sitemaps", "--check-links")
    return corpus, site


def audited(corpus, *options, expect=0):
    return keywd("audit", "--corpus", corpus, *options, expect=expect)


def findings(faulty, *options):
    corpus, site = faulty
    return json.loads(audited(corpus, "--json", *options).stdout.replace(site.url(""), ""))


def test_each_planted_fault_is_one_finding(faulty):
    found = findings(faulty)["findings"]
    assert [finding["check"] for finding in found] == [c for c in CHECKS if c not in ELSEWHERE]
    assert {f["check"]: (f["url"], f["from"]) for f in found} == {
        "broken-link": ("/moved", ["/links"]),
        "broken-fragment": ("/b#nowhere", ["/links"]),
        "linked-redirect": ("/old", ["/links"]),
        "redirect-chain": ("/older", ["/links"]),
        "redirect-loop": ("/round", ["/links"]),
        "missing-title": ("/untitled", ["/"]),
        "duplicate-title": ("/twin-1", ["/"]),
        "missing-description": ("/undescribed", ["/"]),
        "duplicate-description": ("/same-1", ["/"]),
        "missing-h1": ("/headless", ["/"]),
        "noindex": ("/hidden", ["/"]),
        "broken-canonical": ("/unknown", ["/deferring"]),
        "orphan": ("/lonely", []),
        "bad-sitemap-entry": ("/deleted", ["/sitemap.xml"]),
        "soft-404": ("/soft", ["/"]),
        "broken-image": ("/lost.gif", ["/links"]),
        "wrong-language": ("/english", ["/"]),
        "broken-resource": ("/lost.mp3", ["/player"]),
        "bad-hreflang": ("/uk", []),
        "invalid-structured-data": ("/data", ["/"]),
        "long-title": ("/long", ["/"]),
        "missing-alt": ("/picture", ["/"]),
        "address-as-title": ("/der_neue_plan", ["/"]),
        "thin-page": ("/thin", ["/"]),
        "duplicate-content": ("/story-copy", ["/"]),
        "competing-pages": ("/pump-1", ["/"]),
        "missing-link": ("/solar", ["/tenants"]),
    }
    assert found[0] | {"pages": None} == {
        "check": "broken-link",
        "severity": "error",
        "url": "/moved",
        "detail": "Redirects to /nowhere: HTTP 404.",
        "new": False,
        "from": ["/links"],
        "anchors": ["Zu /moved"],
        "pages": None,
    }


def test_the_audit_opens_with_its_tasks(faulty):
    tasks, said = findings(faulty)["tasks"], audited(faulty[0]).stdout
    to_do, _, _ = said.partition("\n\nFindings\n\nbroken-link")
    assert to_do != said and to_do.startswith(f"To do\n\n1. {tasks[0]['title']}\n")
    assert all(task["title"] in to_do for task in tasks)


def test_a_sound_site_has_no_findings_and_says_what_went_unchecked(tmp_path):
    with serve(with_home(sound_pages()) | {"/logo.gif": IMAGE}) as site:
        site.pages |= sitemap(site, ["/", *sound_pages()])
        crawl(tmp_path, site.url(), "--sitemaps")
        said = audited(tmp_path, "--fail-on", "all").stdout
        assert said.startswith("No findings.\nNot checked: 1 link or file. `keywd crawl --refr")
        crawl(tmp_path, site.url(), "--sitemaps", "--check-links")
    assert audited(tmp_path, "--fail-on", "all").stdout == "No findings.\n"


def test_fail_on_names_what_has_failed_whatever_the_limit(faulty):
    done = audited(faulty[0], "--fail-on", " Thin-Page, orphan,", "--json", "--limit=1", expect=1)
    assert len(json.loads(done.stdout)["findings"]) == 1
    assert "1 × orphan, 1 × thin-page" in done.stderr
    assert "soft-404" in audited(faulty[0], "--fail-on=error", "--pages", expect=1).stderr
    assert "did you mean broken-link?" in audited(faulty[0], "--fail-on=broken", expect=2).stderr


def test_a_selection_has_the_findings_of_its_pages_and_their_links(faulty):
    found = findings(faulty, "--where", prose("links").split()[1], "--fail-on", "orphan")
    assert [f["from"] for f in found["findings"]] == [["/links"]] * 6
    assert found["made_with"]["selection"] == prose("links").split()[1]


def test_the_csv_has_anchors_sentences_and_each_page_of_a_group(faulty):
    corpus, site = faulty
    rows = list(csv.DictReader(audited(corpus, "--csv").stdout.splitlines()))
    by_check = {row["check"]: row for row in rows}
    assert by_check["broken-image"]["anchor"] == "Plan"
    assert "Auch Mieter dürfen ein Balkonkraftwerk betreiben." in by_check["missing-link"]["detail"]
    assert by_check["duplicate-title"]["url"] == site.url("/twin-2")


def test_pages_gives_a_row_for_each_url(faulty):
    rows = {row.pop("url"): row for row in findings(faulty, "--pages")["pages"]}
    title = f"Neues aus {prose('b').split()[1]}"
    assert rows["/b"] == {
        "status": 200,
        "title": title,
        "h1": title,
        "description": "Alles über die Seite b",
        "canonical": "/b",
        "depth": 1,
        "words": 70,
        "incoming": 3,
        "redirect": None,
        "reason": "",
    }
    assert [rows["/moved"][name] for name in ("status", "redirect")] == [301, "/nowhere"]
    assert [rows["/nowhere"][name] for name in ("status", "title", "words")] == [404, None, None]
    assert (rows["/untitled"]["title"], rows["/hidden"]["words"]) == ("", 70)
    assert "Incoming" in audited(faulty[0], "--pages").stdout


def test_a_sitemap_entry_that_is_not_canonical_is_told_what_is(tmp_path):
    page = sound_page("a", head='<link rel="canonical" href="/a/index.html">')
    with serve(with_home({"/a/": page, "/a/index.html": page})) as site:
        site.pages |= sitemap(site, ["/a/"])
        crawl(tmp_path, site.url(), "--sitemaps")
    [entry] = [f for f in findings((tmp_path, site))["findings"] if "sitemap" in f["check"]]
    assert entry["detail"] == "Names another page as canonical. That is /a/index.html."
