"""The two sides of a comparison, from selections as a user types them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated

from keywd_scrapy.corpus.corpus import Corpus, SelectedCorpus
from keywd_scrapy.corpus.dates import read_period
from keywd_scrapy.corpus.query import QuestionError
from keywd_scrapy.questions.model import Incomplete, selected
from keywd_scrapy.questions.options import OtherCorpus, PageQuery

IS_SECTION = '{word} selects pages with that word; section:"{word}" is the section.'
_A = PageQuery(
    "Pages A",
    "a selection, such as site:example.org or 2024 (default with --against: all pages)",
    argument="A",
    example="such as 2024, site:example.org or section:Sport",
)
_B = PageQuery(
    "Pages B",
    "another selection (default: the rest, or all pages of --against)",
    argument="B",
    example="the rest",
)


def sides(
    corpus: Corpus,
    a: Annotated[Sequence[str], _A] = (),
    b: Annotated[Sequence[str], _B] = (),
    against: Annotated[Corpus | None, OtherCorpus("", "take B from this corpus")] = None,
) -> tuple[Corpus, Corpus | None]:
    """A and B, both narrowed as the corpus is. A side that is just a date means its pages."""
    if not a and against is None:
        raise Incomplete("name a selection, or another corpus with --against")
    other = corpus if against is None else selected(against, [corpus.selection.query])
    for query in (*a, *b):
        if section_named(corpus, query) and not len(corpus.select(query)):
            raise QuestionError(IS_SECTION, word=query.strip())
    one = selected(corpus, map(_dated, a))
    if b or against is not None:
        return one, selected(other, map(_dated, b))
    return one, rest(one, corpus) if corpus.selection.query else None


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


def _dated(query: str) -> str:
    """Numbers such as 1312 are years only from 1900 to 2099, and `3D` is no date."""
    with suppress(ValueError):
        period, first, _ = read_period(query)
        if 1900 <= first.year < 2100 and query.strip()[-1].isdigit():
            return f"date:{period}"
    return query
