import re

import pytest

from keywd_scrapy import Corpus
from keywd_scrapy.cli import main
from keywd_scrapy.corpus.visit import Outcome
from keywd_scrapy.corpus.writer import write_corpus
from keywd_scrapy.questions.changes.compare import compare_crawls
from tests.support.corpora import html_page, prose
from tests.support.history import UNLINKED, address, moved, path_of, record_crawl

WELCOME = "Willkommen beim Boten, der Sie seit {} Jahren an jedem Morgen begleitet."


@pytest.fixture
def changes(tmp_path):
    def between(before, after):
        record_crawl(tmp_path, before)
        with Corpus.open(record_crawl(tmp_path, after)) as corpus:
            return compare_crawls(corpus)

    return between


@pytest.fixture
def printed(tmp_path, capsys):
    def run(*options):
        assert main(["changes", "--corpus", str(tmp_path), *options]) == 0
        return capsys.readouterr().out

    return run


def paths(pages):
    return [path_of(page.url) for page in pages]


def article(name, *more):
    return html_page(f"Neues aus Ort {name}", prose(name), *more)


def teaser(name, layout="<article><h2>{}</h2><p>{}</p></article>", word=None):
    word = word or prose(name).split()[1]
    link = f'<a href="/{name}">{word} bewegt heute den ganzen Ort {name}</a>'
    return layout.format(link, f"Was {word} für die Leute im Ort {name} bedeutet, lesen Sie hier.")


def front(teasers, above="", below=""):
    body = (
        f"<main><h1>Der Bote</h1><p>{above}</p><div>{''.join(teasers)}</div><p>{below}</p></main>"
    )
    return f"<title>Der Bote</title>{body}"


def test_copies_that_change_alike_are_listed_once_under_the_shortest_url(changes):
    before = dict.fromkeys(["/aaa", "/z", "/bb"], html_page("Hafen", prose(1)))
    before |= {"/other": html_page("Oper", prose(2))}
    after = dict.fromkeys(before, html_page("Hafen", prose(3)))
    assert paths(changes(before, after).changed) == ["/other", "/z"]


def test_a_new_title_counts_although_a_copy_keeps_the_old_one(changes):
    before = dict.fromkeys(["/a", "/bb"], html_page("Hafen", prose(1)))
    after = before | {"/bb": html_page("Werft", prose(1))}
    assert paths(changes(before, after).changed) == ["/bb"]


LAYOUTS = [
    "<article><h2>{}</h2><p>{}</p></article>",
    "<div><span>Lokales</span><h3>{}</h3><p>{}</p><p>Von der Redaktion</p></div>",
    "<p>{}</p>",
]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("place", ["above", "below"])
def test_a_front_has_changed_by_its_own_sentence_and_not_by_its_teasers(changes, layout, place):
    def version(names, years):
        return {"/": front([teaser(n, layout) for n in names], **{place: WELCOME.format(years)})}

    (page,) = changes(version("abcdef", 30), version("xyabcd", 31)).changed
    assert [(p.old, p.new) for p in page.passages] == [(WELCOME.format(30), WELCOME.format(31))]
    assert changes(version("xyabcd", 31), version("pqrxya", 31)).changed == []


def test_the_years_counts_and_short_links_of_an_archive_are_no_change(changes):
    def archive(year, names):
        links = "".join(f'<p>{year}<p><a href="/{n}">Neues aus {n}</a>' for n in names)
        entry = '<p><a href="/x">Der Hafen wächst nun schon im dritten Jahr in Folge</a>'
        return {"/": f"<title>Archiv</title><h1>Archiv</h1><p>{len(names)} Beiträge{links}{entry}"}

    assert changes(archive(2023, "ab"), archive(2024, "bcd")).changed == []


def test_whole_posts_that_move_on_to_the_next_page_of_a_list_are_no_change(changes):
    def text(n):
        return "".join(f"<p>{prose(f'{n}.{part}', 4)}</p>" for part in range(3 + n))

    def site(names, years):
        posts = {f"/{n}": f"<title>Neues aus dem Ort {n}</title>{text(n)}" for n in range(6)}
        shown = (f'<div><p><a href="/{n}">Neues aus dem Ort {n}</a>{text(n)}</div>' for n in names)
        return posts | {"/": f"<h1>Der Bote</h1><p>{WELCOME.format(years)}</p>{''.join(shown)}"}

    [page] = changes(site((0, 1, 2), 30), site((3, 4, 1), 31)).changed
    assert [p.new for p in page.passages] == [WELCOME.format(31)]


def test_a_title_that_only_loses_a_frequent_end_has_not_changed(changes):
    def page(n, *more):
        return f"<title>Thema: Ort {n}</title><p>{prose(n)}" + "".join(f"<p>{x}" for x in more)

    before = {f"/{n}": page(n) for n in range(4)}
    [found] = changes(before, before | {"/0": page(0, "Das ist neu."), "/4": page(4)}).changed
    assert [passage.new for passage in found.passages] == ["Das ist neu."]


def test_a_new_word_rises_from_nothing_though_teasers_have_it_too(changes):
    fronts = {"/": "abcd", "/ort": "cdef"}
    site = {f"/{name}": article(name) for name in "abcdef"}
    before = site | {path: front(map(teaser, names)) for path, names in fronts.items()}
    new = teaser("z", word="Zeppelin")
    after = site | {path: front([new, *map(teaser, names)]) for path, names in fronts.items()}
    after |= {"/y": zeppelin("y"), "/z": zeppelin("z")}
    found = changes(before, after)
    assert (paths(found.new), found.changed) == (["/y", "/z"], [])
    assert [(s.term, len(s.pages)) for s in found.rising] == [("Zeppelin", 2)]


def test_a_front_that_flips_its_kind_shows_the_one_sentence(changes, tmp_path):
    short = WELCOME.format(30)
    long = f"{short[:-1]}{', und das bei Sonne wie bei Regen und bei Schnee' * 5}."
    before, after = ({"/": front(map(teaser, "abcdefghij"), text)} for text in (short, long))
    for old, new, kind in ((before, after, "article"), (after, before, "front")):
        found = changes(old, new)
        with Corpus.open(tmp_path) as corpus:
            assert corpus[0].kind == kind
        (passage,) = found.changed[0].passages
        assert {passage.old, passage.new} == {short, long}
        assert all(shift.term in long for shift in found.falling + found.rising)


@pytest.mark.parametrize("title", ["Filiale {}", "Unsere Filiale"])
def test_a_near_copy_changes_under_its_own_title(changes, title):
    def branch(town, hour):
        return html_page(title.format(town), prose(1), f"In {town} öffnen wir um {hour} Uhr.")

    before = {"/bath": branch("Bath", 9), "/leeds": branch("Leeds", 9)}
    (page,) = changes(before, before | {"/leeds": branch("Leeds", 8)}).changed
    assert page[:2] == (address("/leeds"), title.format("Leeds"))
    assert [passage.new for passage in page.passages] == ["In Leeds öffnen wir um 8 Uhr."]


@pytest.mark.parametrize("copy", ["/print/7", "/news/long-story?ansicht=1"])
@pytest.mark.parametrize("fate", [404, UNLINKED, article("a")], ids=["gone", "unlinked", "stays"])
def test_a_deleted_article_is_gone_whatever_becomes_of_its_print_copy(changes, copy, fate):
    before = {"/": article("home"), "/news/long-story": article("a"), copy: article("a")}
    found = changes(before, before | {"/news/long-story": 404, copy: fate})
    assert (paths(found.gone), found.unlinked, found.new) == (["/news/long-story"], [], [])


def test_a_deleted_copy_is_no_change(changes):
    before = {"/story": article("a"), "/print/story": article("a")}
    assert changes(before, before | {"/print/story": 404}).gone == []


def test_every_changed_price_is_told(changes, printed):
    def prices(base):
        return {"/": article("a", *(f"Ware {n} kostet {base + n} Euro." for n in range(15)))}

    assert len(changes(prices(100), prices(200)).changed[0].passages) == 15
    for options in ([], ["--csv"]):
        assert all(f"Ware {n} kostet {200 + n} Euro." in printed(*options) for n in range(15))
    assert "and 13 more passages" in printed("--limit", "2")


def test_one_sentence_on_five_of_twelve_pages_is_told_once(changes, printed):
    def version(price):
        note = f"Der Versand kostet bei uns {price} Euro."
        return {
            f"/{n}": article(n, *[note] * (n < 5), f"Heute ist Tag {price}.") for n in range(12)
        }

    found = changes(version(4), version(6))
    ((passage, pages),) = found.shared
    assert (passage.new, pages) == ("Der Versand kostet bei uns 6 Euro.", found.changed)
    assert (paths(pages), found.changed_alone) == (["/0", "/1", "/2", "/3", "/4"], [])
    assert printed().count(passage.new) == 1
    assert "One change to 5 pages" in printed()
    assert printed("--csv").count(passage.new) == 5


def test_a_page_that_still_answers_is_no_longer_linked_and_never_gone(changes, printed):
    before = {"/": article("home"), "/a": article("a")}
    found = changes(before, before | {"/a": UNLINKED})
    url = address("/a")
    assert (found.state_of(url), found.title_of(url)) == ("unlinked", "Neues aus Ort a")
    assert "No longer linked (1)" in printed()
    assert "gone" not in printed().lower() + printed("--csv")


def zeppelin(name):
    story = f"Der Zeppelin landet in Ort {name}, und aus dem Zeppelin steigt ein Luftschiffer."
    return html_page(f"Zeppelin über Ort {name}", story, prose(name, 3))


def test_terms_rise_and_fall_as_in_trends_and_a_story_is_one_row(changes):
    before = {f"/{n}": article(n) for n in range(12)}
    after = before | {f"/z{n}": zeppelin(f"z{n}") for n in range(2)}
    after["/print/z0"] = after["/z0"].replace("</article>", "<p>Hier gedruckt.</p></article>")
    after["/3"] = article(3, "Eine Fähre kommt. " * 9)
    found = changes(before, after)
    (shift,) = found.rising
    assert (shift.term, shift.before, shift.after, found.falling) == ("Zeppelin", 0, 4, [])
    assert "Luftschiffer" in shift.related
    del after["/print/z0"]
    (shift,) = changes(after, after | {"/z0": 404, "/z1": 404}).falling
    assert (shift.term, shift.before, shift.after) == ("Zeppelin", 4, 0)


@pytest.mark.parametrize(
    ("deleted", "counts"),
    [("/z0 /z1 /print/z0 /print/z1", [(4, 0)]), ("/z0 /z1", []), ("/print/z0 /print/z1", [])],
)
def test_near_copies_are_one_page_when_they_leave(changes, deleted, counts):
    before = {f"/{n}": article(n) for n in range(12)}
    for name in ("z0", "z1"):
        before[f"/{name}"] = page = zeppelin(name)
        before[f"/print/{name}"] = page.replace("</article>", "<p>Hier gedruckt.</p></article>")
    found = changes(before, before | dict.fromkeys(deleted.split(), 404))
    assert [(shift.before, shift.after) for shift in found.falling] == counts


def test_no_term_falls_because_its_teaser_has_left_the_front(changes):
    articles = {f"/{n}": article(n) for n in range(8)}
    fronts = [{"/": front(map(teaser, names))} for names in (range(6), range(2, 8))]
    assert changes(articles | fronts[0], articles | fronts[1]).falling == []


def test_pages_that_could_not_be_checked_are_counted(changes, printed, tmp_path):
    site = {f"/{n}": article(n) for n in range(12)}
    changes(site, site)
    assert "Nothing has changed." in printed()
    with write_corpus(tmp_path) as writer:
        for visit in list(writer.store.visits)[1:]:
            writer.add(visit._replace(outcome=Outcome.FAILED, status=503))
    assert printed().splitlines()[1:] == [
        "11 pages could not be checked.",
        "No change was found.",
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<p>Mo–Fr 9–17 Uhr</p>", "<p>Mo–Fr 9–15 Uhr</p>"),
        ("<p>Telefon: 0123 4567</p>", "<p>Telefon: 0123 9999</p>"),
        ("<h2>Unser Sommerfest</h2>", "<h2>Unser Herbstfest</h2>"),
        (
            '<p><a href="/rat">Der Stadtrat</a> tagt am Montag um acht Uhr im großen Saal.</p>',
            '<p><a href="/rat">Der Stadtrat</a> tagt am Freitag um acht Uhr im großen Saal.</p>',
        ),
    ],
)
@pytest.mark.parametrize("place", ["above", "below"])
def test_each_edit_of_a_home_page_is_told_beside_a_new_teaser(changes, old, new, place):
    def version(names, own):
        return {"/": front(map(teaser, names), **{place: f"{own}<p>{WELCOME.format(30)}"})}

    (page,) = changes(version("abcd", old), version("abcdx", new)).changed
    assert [(p.old, p.new) for p in page.passages] == [
        tuple(re.sub("<.*?>", "", line) for line in (old, new))
    ]


def test_a_page_has_moved_by_its_redirect_or_by_its_text(changes):
    def site(one, other):
        index = article("home", f'Lesen Sie auch <a href="{one}">unseren Bericht</a> von dort.')
        return {"/": index, one: article("a"), other: article("b")}

    before = site("/2024/a", "/2024/b") | {"/c": article("c")}
    after = site("/a", "/b") | {"/2024/a": moved("/a"), "/2024/b": 404, "/c": moved("/")}
    found = changes(before, after)
    moves = [(path_of(p.move.source), path_of(p.url), p.move.status) for p in found.moved]
    assert moves == [("/2024/a", "/a", 301), ("/2024/b", "/b", None)]
    assert (found.new, found.changed, found.unlinked, paths(found.gone)) == ([], [], [], ["/c"])


def test_a_page_is_new_once_it_answers_and_is_gone_for_its_true_reason(changes):
    shy = html_page("Ort", prose("b"), head='<meta name="robots" content="noindex">')
    before = {"/a": 503, "/b": article("b"), "/c": article("c"), "/print/c": article("c")}
    found = changes(before, {"/a": article("a"), "/b": shy, "/c": UNLINKED, "/print/c": 404})
    gone = {path_of(page.url): page.reason for page in found.gone}
    assert (paths(found.new), gone) == (["/a"], {"/b": "marked noindex", "/print/c": "HTTP 404"})


def test_a_greeting_a_site_name_an_age_and_an_order_are_no_change(changes):
    def site(name, greeting, age, order):
        items = "".join(f"<li>Die Stelle Nummer {n} ist noch zu haben.</li>" for n in order)
        pages = {f"/{n}": (greeting, prose(n)) for n in range(8)}
        pages["/0"] += (f"Der Chor sucht noch zwei Tenöre. <span>{age}</span><ul>{items}</ul>",)
        return {path: html_page(f"Ort {path} im {name}", *pages[path]) for path in pages}

    before = site("Boten", "Wir wünschen allen ein frohes Fest.", "vor 5 Stunden", "1234")
    after = site("Kurier", "Kommen Sie gut in das neue Jahr.", "vor 2 Tagen", "3412")
    assert changes(before, after).changed == []


def test_a_links_target_and_a_cell_are_changes(changes):
    def version(year, price):
        rows = [("Ware", "Klein", "Groß"), ("Tee", "2 €", "3 €"), ("Wein", "4 €", price)]
        table = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
        link = f'Es gilt die <a href="/{year}.pdf">aktuelle Ordnung</a>, die der Rat beschloss.'
        return {"/": article("a", link, f"<table>{table}</table>")}

    cell, link = changes(version(2025, "6 €"), version(2026, "7 €")).changed[0].passages
    assert (cell.old, cell.new) == ("Wein | 4 € | 6 €", "Wein | 4 € | 7 €")
    assert (link.removed, link.added) == (address("/2025.pdf"), address("/2026.pdf"))


def test_a_common_verb_names_no_story(changes):
    before = {f"/{n}": article(n) for n in range(4)}
    after = before | {f"/{n}": article(n, f"Er spricht vorerst {n} Mal darüber.") for n in range(3)}
    assert changes(before, after).rising == []
