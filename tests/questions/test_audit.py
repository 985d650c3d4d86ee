import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy import Corpus
from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.store.links import NO_LINKS
from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.questions.audit import audit
from keywd_scrapy.questions.audit.not_found import says_not_found
from keywd_scrapy.questions.audit.site import Site, Verdict
from keywd_scrapy.questions.audit.texts import Extent
from keywd_scrapy.read.facts import Facts
from tests.support.audited import about, sound_page, with_home
from tests.support.command import keywd
from tests.support.history import UNLINKED, address, moved, path_of


def told(findings):
    return [(finding.check, path_of(finding.url)) for finding in findings]


def failed(reason):
    return Visit("", Outcome.FAILED, reason)


def test_a_fault_of_the_template_is_one_finding(audited):
    options = {"links": ["/legal", "#content"], "without": ["description"]}
    pages = {f"/{n}": sound_page(n, '<img src="/logo" alt="">', **options) for n in range(6)}
    found = audited(with_home(pages) | {"/legal": 404}, {"/logo": 404}).findings
    assert told(found) == [
        ("broken-link", "/legal"),
        ("broken-image", "/logo"),
        ("broken-fragment", "/0#content"),
        ("missing-description", "/0"),
    ]
    assert [len(finding.pages or finding.sources) for finding in found] == [6] * 4
    assert [len(finding.rows()) for finding in found] == [6] * 4


def test_another_site_that_turns_robots_away_is_not_checked_and_not_broken(audited):
    broken = {"gone": 410, "error": 500, "unknown": failed(reasons.no_robots(reasons.UNKNOWN_HOST))}
    unchecked = {"403": 403, "429": 429, "999": 999, "slow": failed(reasons.TIMEOUT)}
    unchecked["private"] = Visit("", Outcome.SKIPPED, reasons.PRIVATE)
    sound = {"fine": 200, "moved": moved("https://b.test/fine")}
    checks = {f"https://b.test/{name}": a for name, a in (broken | unchecked | sound).items()}
    found = audited(with_home({"/403": 403}, *checks, "https://b.test/never-asked"), checks)
    expected = ["/403", *(f"https://b.test/{name}" for name in sorted(broken))]
    assert told(found.findings) == [("broken-link", url) for url in expected]
    assert found.unchecked == len(unchecked) + 1


def test_fragments_are_looked_up_behind_redirects_and_percent_signs(audited):
    links = ["/old#gr%C3%BCn", "/old#grün", "/old#rot", "/file.zip#part"]
    pages = {"/a": sound_page("a", '<a name="grün">Grün</a>'), "/b": sound_page("b", links=links)}
    found = audited(with_home(pages) | {"/old": moved("/a")}).findings
    assert told(found) == [("broken-fragment", "/old#rot"), ("linked-redirect", "/old")]


def test_canonical_links_must_name_a_page_to_index_with_that_text(audited):
    def naming(target, name):
        return sound_page(name, head=f'<link rel="canonical" href="{target}">')

    pages = {"/a": sound_page("a"), "/copy": naming("/a", "a"), "/b": naming("/old", "b")}
    pages |= {"/c": naming("/", "c"), "/d": naming("/", "d")}
    pages["/e"] = sound_page("e", text="Willkommen bei uns.")
    head = '<link rel="canonical" href="/e">'
    pages["/e-too"] = sound_page("e2", "Start", text="Willkommen bei uns.", head=head)
    found = audited(with_home(pages) | {"/old": moved("/a")}).findings
    found = [finding for finding in found if finding.check != "thin-page"]
    assert [(path_of(f.url), f.check, f.reason, len(f.sources)) for f in found] == [
        ("/", "broken-canonical", "has another text", 2),
        ("/old", "broken-canonical", "redirects", 1),
    ]


def test_only_what_the_last_crawl_did_not_have_is_new(audited):
    def site(later):
        pictures = '<img src="/always.png" alt=""><img src="/now.png" alt="">'
        target = sound_page("target", "" if later else '<a id="part"></a>')
        mention = "Auch Mieter dürfen ein Balkonkraftwerk {}."
        pages = {
            "/links": sound_page("links", pictures, links=["/always", "/now", "/target#part"]),
            "/target": target,
            "/thin": sound_page("thin", text=f"Noch immer steht hier wenig, Teil {later}."),
            "/thinned": sound_page("thinned", text="Nun steht hier nicht mehr viel." * later),
            "/story": sound_page("story"),
            "/story-copy": sound_page("story", f"Stand {later}"),
            "/story-too": sound_page("links" if later else "other", title="Auch das"),
            "/solar": about("Balkonkraftwerk", "solar"),
            "/said": sound_page("said", mention.format("betreiben"), f"Stand {later}"),
            "/says": sound_page("says", mention.format("kaufen") * later),
        }
        pages = with_home(pages, *["/left"] * (not later)) | {"/always": 404}
        pages |= (
            {"/now": 404, "/left": UNLINKED}
            if later
            else {p: sound_page(p) for p in ("/now", "/left")}
        )
        return pages, {"/always.png": 404, "/now.png": 404 if later else 200}

    first = audited(*site(0))
    assert not first.compared
    assert not any(finding.new for finding in first.findings)
    found = audited(*site(1)).findings
    assert told(f for f in found if not f.new) == told(first.findings)
    assert told(f for f in found if f.new) == [
        ("broken-link", "/now"),
        ("broken-image", "/now.png"),
        ("lost-text", "/thinned"),
        ("broken-fragment", "/target#part"),
        ("duplicate-content", "/story-too"),
        ("orphan", "/left"),
        ("missing-link", "/solar"),
        ("thin-page", "/thinned"),
    ]
    assert not any(finding.new for finding in audited(*site(1)).findings)


def test_plain_texts_have_no_tags_to_lack(tmp_path):
    (tmp_path / "texts.jsonl").write_text(
        '{"id": "a", "text": "Kurz."}\n{"id": "b", "text": "Knapp."}'
    )
    keywd("ingest", tmp_path / "texts.jsonl", "--no-report", "--corpus", tmp_path / "corpus")
    with Corpus.open(tmp_path / "corpus") as corpus:
        assert audit(corpus).findings == []


@pytest.mark.parametrize(
    ("title", "text", "words", "expected"),
    [
        ("Fehler 404: Seite nicht gefunden", "", 300, True),
        ("Page not found | Bote", "", 20, True),
        ("Hoppla", "Die gewünschte Seite konnte leider nicht gefunden werden.", 20, True),
        ("Oups", "La page que vous cherchez n'existe pas.", 20, True),
        ("抱歉", "您访问的页面不存在", 20, True),
        ("Fehler 404 beheben", "Der Server meldet: Seite nicht gefunden.", 300, False),
        ("Vermisster Hund nicht gefunden", "Die Suche geht weiter.", 20, False),
        ("Hilfe", "Wenn eine Seite nicht gefunden wird, schreiben Sie uns.", 20, False),
        ("Peugeot 404", "Ein Auto.", 20, False),
    ],
)
def test_a_soft_404_says_so_and_little_else(title, text, words, expected):
    class OneText:
        extent = staticmethod(lambda url: Extent(words, "de"))

    OneText.text = staticmethod(lambda url: text)
    assert says_not_found("", Facts(title, "", "", "", False, [], {}, {}), OneText) == expected


class NoPages:
    class pages:
        heads = staticmethod(list)

    class documents:
        link_graph = staticmethod(lambda: NO_LINKS)
        kinds = dict


PATHS = st.sampled_from(["/a", "/b", "/c", "/d", "/e"])


@given(st.dictionaries(PATHS, PATHS), PATHS)
def test_a_route_loops_exactly_if_redirects_never_end(redirects, start):
    visits = [moved(target)._replace(url=address(path)) for path, target in redirects.items()]
    route, end = Site(NoPages, visits, []).route(address(start)), start
    for _ in redirects:
        end = redirects.get(end, end)
    assert (route.verdict is Verdict.LOOP) == (end in redirects)
    assert end in redirects or route.end == address(end)
