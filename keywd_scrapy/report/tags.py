"""The report's page on a site's own tags, and its tables."""

from collections.abc import Iterator
from typing import NamedTuple

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.questions.profile import site_keywords, synonyms_of
from keywd_scrapy.rendering import Renderer
from keywd_scrapy.report.content import Content
from keywd_scrapy.report.downloads import Table, files
from keywd_scrapy.tagging.care import TagCare, TagUse

SUBJECTS = 100
"""So many of the site's keywords are checked for a tag."""


class TagRow(NamedTuple):
    """A tag, the days of its oldest and newest dated article, and its articles in each period."""

    use: TagUse
    first: str
    last: str
    course: list[int]


def has_tags(corpus: Corpus) -> bool:
    """Whether the report has a page on tags."""
    return any(row["tags"] and row["kind"] != "front" for row in corpus.rows().values())


def tag_files(content: Content, renderer: Renderer) -> Iterator[tuple[str, str]]:
    """Each file's name and text. The page's lists are cut short, and the tables are not."""
    corpus = content.corpus
    care, synonyms = TagCare(corpus), synonyms_of(corpus)
    rows = [_row(use, content) for use in care.uses.values()]
    same = care.same_tags(synonyms)
    missing = care.missing_tags(same)
    subjects = care.subjects(site_keywords(corpus, SUBJECTS), synonyms)
    lists = {"rows": rows, "same": same, "missing": missing, "subjects": subjects}
    yield "tags.html", renderer.render("tags.html", content=content, care=care, **lists)
    titles = corpus.column("title")
    tables: dict[str, Table] = {
        "tags": (
            ("tag", "articles", "other_spellings", "first", "last", *content.periods),
            ((u.tag, len(u.urls), u.spellings, a, z, *course) for u, a, z, course in rows),
        ),
        "tags-same": (
            ("tag", "articles", "other_tag", "other_articles", "why"),
            ((a.tag, len(a.urls), b.tag, len(b.urls), why) for a, b, why in same),
        ),
        "tags-missing": (
            ("url", "title", "tag", "neighbours"),
            ((url, titles[url], tag, neighbours) for url, tag, neighbours in missing),
        ),
        "tags-subjects": (("subject", "pages"), ((k.term, k.pages) for k in subjects)),
    }
    yield from files(tables)


def _row(use: TagUse, content: Content) -> TagRow:
    pages = [content.numbers[url] for url in use.urls]
    days = [day[:10] for page in pages if (day := content.entries[page].published)] or [""]
    return TagRow(use, days[0], days[-1], content.by_period(pages))
