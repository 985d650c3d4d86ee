"""What only the whole site shows: archives, formulas, and tags that are the site's."""

import json

import pytest

from keywd_scrapy import Corpus
from keywd_scrapy.cli import main
from keywd_scrapy.read.page import Kind
from keywd_scrapy.read.template import Footprint, SiteTemplate
from tests.support.corpora import make_corpus, parse_html, prose

SITE = "https://bote.test"


def headline(n):
    return f"Neues aus dem Ort Nummer {n}"


def paragraphs(n):
    return [prose(f"{n}.{part}", 4) for part in range(6)]


def html(title, body, head=""):
    masthead = '<header><h1><a href="/">Der Bote</a></h1></header>'
    return f"<title>{title}</title>{head}<body>{masthead}<main><h1>{title}</h1>{body}</main>"


def post(n, end="", head=""):
    return html(headline(n), "".join(f"<p>{text}</p>" for text in paragraphs(n)) + end, head)


def teaser(n, texts):
    body = "".join(f"<p>{text}</p>" for text in texts)
    return f'<article><h2><a href="/{n}">{headline(n)}</a></h2><div>{body}</div></article>'


def settled(pages):
    read = {path: parse_html(markup, SITE + path) for path, markup in pages.items()}
    template = SiteTemplate.of(map(Footprint.of, read.values()))
    return {path: template.settle(page) for path, page in read.items()}


POSTS = {f"/{n}": post(n) for n in range(8)}


@pytest.mark.parametrize(
    "body",
    [
        teaser(0, [paragraphs(0)[0][:200] + " …"]),
        teaser(0, paragraphs(0)),
        teaser(0, paragraphs(0)[:2]),
        "".join(teaser(n, paragraphs(n)) for n in range(3)),
    ],
    ids=["an excerpt", "a whole post", "a post's opening", "whole posts"],
)
def test_a_page_of_other_pages_text_is_a_front(body):
    kinds = {
        path: page.kind for path, page in settled(POSTS | {"/a": html("Archiv", body)}).items()
    }
    assert kinds == dict.fromkeys(POSTS, Kind.ARTICLE) | {"/a": Kind.FRONT}


@pytest.mark.parametrize(
    "body",
    [
        teaser(0, paragraphs("own")),
        teaser(0, paragraphs(0)[:1]) + "".join(f"<p>{text}</p>" for text in paragraphs("own")),
        teaser(99, paragraphs(99)),
    ],
    ids=["its own words on another page", "one teaser above its text", "no such page"],
)
def test_a_page_with_a_text_of_its_own_is_none(body):
    assert settled(POSTS | {"/a": html("Lesetipp", body)})["/a"].kind is Kind.ARTICLE


@pytest.mark.parametrize("is_whole", [False, True])
@pytest.mark.parametrize(
    "layout",
    [
        '<article><header><h2>{}</h2></header><div>{}</div><a href="/0"></a></article>',
        '<div><h2>{}</h2>{}<p><a href="/0">Weiterlesen …</a></p></div>',
        '<article><h2>{}</h2>{}<footer><a href="/0">5. März 2024</a></footer></article>',
        '<div><div><a href="/0">{}</a></div><div>{}</div></div>',
    ],
)
def test_a_teaser_may_link_in_any_way(layout, is_whole):
    text = "".join(f"<p>{each}</p>" for each in paragraphs(0)[: 6 if is_whole else 1])
    pages = settled(POSTS | {"/a": html("Archiv", layout.format(headline(0), text))})
    assert (pages["/a"].kind, pages["/0"].kind) == (Kind.FRONT, Kind.ARTICLE)


def test_posts_without_a_heading_are_told_from_their_archives():
    top = f'<title>Der Bote: {{}}</title><h1><a href="{SITE}/">Der Bote</a></h1>'
    titles = [f"Der Plan für {2030 + n}" for n in range(8)]
    texts = ["<p>" + "<p>".join(paragraphs(n)) for n in range(8)]
    pages = {f"/{n}": f"{top.format(t)}<div><div>{t}</div>{texts[n]}" for n, t in enumerate(titles)}
    pages["/a"] = top.format("Mai") + f'<p>Mai<p>2024<div><a href="/0">{titles[0]}</a>{texts[0]}'
    *posts, archive = settled(pages).values()
    assert [(page.title, page.text, page.kind) for page in posts] == [
        (title, "\n".join(paragraphs(n)), Kind.ARTICLE) for n, title in enumerate(titles)
    ]
    assert archive.kind is Kind.FRONT


def test_a_home_page_with_a_whole_post_makes_no_front_of_that_post():
    pages = settled(POSTS | {"/": html("Der Bote", teaser(0, paragraphs(0)))})
    assert (pages["/"].kind, pages["/0"].kind) == (Kind.FRONT, Kind.ARTICLE)


def test_a_front_stands_for_no_article_and_has_no_topic(tmp_path):
    pages = {f"/beitrag/{n}": post(n) for n in range(30)}
    pages["/a"] = html("Archiv", teaser(0, paragraphs(0)).replace("/0", "/beitrag/0"))
    make_corpus(tmp_path, {SITE + path: markup for path, markup in pages.items()})
    with Corpus.open(tmp_path) as corpus:
        documents = {document.url.removeprefix(SITE): document for document in corpus}
        assert documents.keys() == pages.keys()
        assert (documents["/a"].kind, documents["/a"].topic) == (Kind.FRONT, None)
        assert documents["/beitrag/0"].topic is not None


@pytest.mark.parametrize(
    ("line", "stays"),
    [
        ("Über dieses Thema berichtete {source} am {n}. März 2024 um 10:00 Uhr.", False),
        ("Fragen dazu beantwortet gern {person} aus der Redaktion.", False),
        ("Der Eintritt kostet an der Kasse {n} Euro.", True),
        ("Eine Anmeldung ist möglich bis {n}. März 2024.", True),
    ],
)
def test_a_line_that_differs_only_in_a_name_or_date_is_template(tmp_path, line, stays):
    sources = ["die tagesschau", "BR24", "MDR Aktuell", "der Deutschlandfunk"]
    lines = [
        line.format(n=n + 1, source=sources[n % 4], person=f"Eva R{'o' * (n + 1)}th")
        for n in range(8)
    ]
    rows = ({"id": str(n), "text": f"{prose(n)}\n{end}"} for n, end in enumerate(lines))
    (path := tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert main(["ingest", str(path), "--corpus", str(tmp_path / "out"), "--no-report"]) == 0
    with Corpus.open(tmp_path / "out") as corpus:
        texts = [document.text for document in corpus]
    assert texts == [prose(n) + f"\n{lines[n]}" * stays for n in range(8)]


def test_keywords_that_every_page_has_are_no_tags():
    head = '<meta name="keywords" content="{}">'
    pages = {f"/{n}": post(n, head=head.format("Bote, Zeitung, Tal, News")) for n in range(8)}
    pages["/8"] = post(8, head=head.format("Hafen, Schleuse, Bau, Kosten"))
    tags = [page.tags for page in settled(pages).values()]
    assert tags == [[]] * 8 + [["Hafen", "Schleuse", "Bau", "Kosten"]]


@pytest.mark.parametrize(
    "head",
    [
        "<title>Handbuch der Stadt: {}</title>",
        "<title>Erlenfurt – Handbuch der Stadt: {}</title>",
        "<title>{} (Handbuch der Stadt, Ausgabe 3)</title>",
        "<title>{0} | Handbuch der ganzen Stadt Erlenfurt und ihrer Ortsteile, Ausgabe 3</title>"
        "<h1>Handbuch der ganzen Stadt Erlenfurt und ihrer Ortsteile, Ausgabe 3</h1><h2>{0}</h2>",
    ],
)
def test_what_many_titles_begin_or_end_with_is_the_sites_name(head, tmp_path):
    titles = {f"{SITE}/{n}": f"Amt {n}" for n in range(6)}
    pages = {url: head.format(title) + f"<p>{prose(url, 9)}" for url, title in titles.items()}
    pages[f"{SITE}/x"], titles[f"{SITE}/x"] = (
        f"<title>Wahl: Ein Patt</title><p>{prose(0)}",
        "Wahl: Ein Patt",
    )
    make_corpus(tmp_path, pages)
    with Corpus.open(tmp_path) as corpus:
        assert {page.url: page.title for page in corpus} == titles


def test_a_heading_that_many_pages_show_stays_their_title():
    pages = {
        f"/{n}": f"<title>Polizei: Einsatz {n}</title><h1>Polizei: Einsatz {n}</h1><p>{prose(n)}"
        for n in range(6)
    }
    assert all(page.title.startswith("Polizei: ") for page in settled(pages).values())


def test_a_page_whose_title_is_linked_above_its_text_is_no_front():
    own = f"<p>{prose('x', 4)}</p>" + teaser(1, paragraphs(1))
    assert settled({"/1": html(headline(1), own)})["/1"].kind is Kind.ARTICLE


def test_a_stock_line_under_a_link_that_all_pages_have_is_no_quote():
    tool = '<h2><a href="/alles">Alles auf einer Seite lesen</a></h2>'
    stock = "Stand der Dinge: geprüft und für gut befunden"
    pages = {f"/{n}": html(headline(n), f"{tool}<p>{prose(n, 9)}<p>{stock}") for n in range(8)}
    assert {page.kind for page in settled(pages).values()} == {Kind.ARTICLE}
