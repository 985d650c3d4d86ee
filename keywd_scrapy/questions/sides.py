"""The two sides of a comparison, from selections as a user types them."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

from keywd_scrapy.corpus.corpus import Corpus, SelectedCorpus
from keywd_scrapy.corpus.dates import read_period
from keywd_scrapy.corpus.query import QuestionError
from keywd_scrapy.questions.model import Incomplete, selected
from keywd_scrapy.questions.options import Folder, Pages

IS_SECTION = '{word} selects pages with that word; section:"{word}" is the section.'
_A = Pages(
    "Pages A",
    "a selection, such as site:example.org or 2024 (default with --against: all pages)",
    argument="A",
    example="such as 2024, site:example.org or section:Sport",
)
_B = Pages(
    "Pages B",
    "another selection (default: the rest, or all pages of --against)",
    argument="B",
    example="the rest",
)


def sides(
    corpus: Corpus,
    a: Annotated[Sequence[str], _A] = (),
    b: Annotated[Sequence[str], _B] = (),
    against: Annotated[Path | None, Folder("", "take B from this corpus")] = None,
) -> Iterator[tuple[Corpus, Corpus | None]]:
    """A and B, both narrowed as the corpus is. A side that is just a date means its pages."""
    if not (a or against):
        raise Incomplete("name a selection, or another corpus with --against")
    with ExitStack() as stack:
        other = corpus
        if against:
            other = stack.enter_context(Corpus.open_lazily(against))
            other = selected(other, [corpus.selection.query])
        _refuse_bare_sections(corpus, [*a, *b])
        one = selected(corpus, map(_dated, a))
        if b or against:
            yield one, selected(other, map(_dated, b))
        else:
            yield one, rest(one, corpus) if corpus.selection.query else None


def rest(selection: Corpus, among: Corpus | None = None) -> Corpus:
    """The pages that a selection leaves of its corpus, or of a larger selection.

    Raises `KeywdError` if there are none.
    """
    among = selection.whole if among is None else among
    if len(selection) == len(among):
        raise QuestionError("A has every page, which leaves none to compare it with; name a B")
    query = f"{among.selection.query} NOT ({selection.selection.query})".strip()
    left = set(among.urls).difference(selection.urls)
    return SelectedCorpus(among, left, among.selection._replace(query=query))


def section_named(corpus: Corpus, query: str) -> bool:
    """Whether a selection is a bare word that is also the name of a section."""
    sections = {name.casefold() for name in corpus.column("section").values() if name}
    return query.strip().casefold() in sections


def _refuse_bare_sections(corpus: Corpus, queries: Sequence[str]) -> None:
    for query in queries:
        if section_named(corpus, query) and not len(corpus.select(query)):
            raise QuestionError(IS_SECTION, word=query.strip())


def _dated(query: str) -> str:
    """Numbers such as 1312 are years only from 1900 to 2099, and `3D` is no date."""
    with suppress(ValueError):
        if (period := read_period(query)[0]).startswith(("19", "20")) and query.strip()[
            -1
        ].isdigit():
            return f"date:{period}"
    return query
