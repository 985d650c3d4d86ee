"""WDF*IDF: what a page lacks or overdoes, held against the pages on its subject."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.document import Document
from keywd_scrapy.corpus.matcher import find
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.corpus.query import QuestionError
from keywd_scrapy.extractors.texts import Text
from keywd_scrapy.keyphrases.shortlist import unpack
from keywd_scrapy.lang.aliases import aliases
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.lang.folders import language_data
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.matching import keyword_key, overlap
from keywd_scrapy.lang.tokens import Tokens, tokenize
from keywd_scrapy.questions import options, view
from keywd_scrapy.questions.cells import Table, table_of
from keywd_scrapy.questions.likeness import Likeness, likeness_of, term_counts
from keywd_scrapy.questions.model import Limit, question
from keywd_scrapy.questions.quoting import best_sentence
from keywd_scrapy.questions.view import Block, Column, Cut, Line, Link, Listing, count_column
from keywd_scrapy.read.page import Kind

NEAREST, MOST_SELECTED = 20, 100
"""How many pages are compared at most: of a whole corpus, and of a selection."""
LEAST_LIKENESS, LEAST_OF_BEST = 0.025, 1 / 3
"""Pages that nobody has selected need this cosine, and this part of the third best one."""
ON_SUBJECT = 0.07
"""The best page needs this cosine. Texts on unrelated subjects seldom reach it by chance."""
KEYWORDS = 40
"""So many of each page's best phrases are counted."""
IDF_POWER = 0.75
SELDOM, OFTEN, LEAST_USES = 1 / 3, 1.5, 4
"""Of the usual count and of the highest, both at the page's length. Below `LEAST_USES`, neither
a usual count nor the page's own says much."""
FIRST_MISSING = 15
"""A limit goes to these first, and then to each verdict in turn."""

Verdict = Literal["missing", "seldom", "often"]
_HEADINGS: dict[Verdict, str] = {"missing": "Missing", "seldom": "Too seldom", "often": "Too often"}
_PAGE = options.FreeText(
    "Page",
    "the address of a page of the corpus; in a command also a file with a draft, or -",
    argument="URL|FILE",
    example="the address of a page",
)


@dataclass(frozen=True)
class Gap:
    """A term that the page has `count` times, and that `pages` of the compared pages have."""

    term: str
    verdict: Verdict
    count: int
    pages: int
    usual: float
    """The median count on those pages, if each were as long as this one."""
    most: float
    """The highest."""
    score: float
    """The share of the compared pages that have it, weighed by their likeness and its rarity."""
    example: str
    """A sentence of the page at `url` that has the term."""
    form: str
    """How that sentence spells it."""
    url: str


@dataclass(frozen=True)
class Gaps:
    """What `gaps` returns. `terms` has the missing ones first, and each verdict by score."""

    words: int
    pages: list[str]
    """The URL of each compared page, the most alike first."""
    titles: list[str]
    likeness: list[float]
    """Their cosines with the page."""
    total: int
    """The number of terms before the limit."""
    terms: list[Gap]
    made_with: dict[str, Any]

    def table(self) -> Table:
        """@private"""
        return table_of(Gap, self.terms)

    def cut(self) -> Cut:
        """@private"""
        return Cut(len(self.terms), self.total, "term")

    def view(self, corpus: Corpus, limit: int) -> Iterator[Block]:
        """@private"""
        if not self.pages:
            yield Line("No other page is on this subject.")
            return
        compared = view.pages(len(self.pages))
        yield Line("{words}, held against {pages}.", words=view.words(self.words), pages=compared)
        links = {"term": lambda row: Link("kwic", {"q": row["term"], "any_form": True})}
        for verdict, heading in _HEADINGS.items():
            rows = [vars(gap) for gap in self.terms if gap.verdict == verdict]
            empty = "It lacks no term that they share." * (verdict == "missing")
            yield Listing(_columns(verdict), rows, heading, empty, links, "bands")
        nearest = zip(self.titles, self.likeness, self.pages, strict=True)
        rows = [dict(zip(_COMPARED, row, strict=True)) for row in nearest][:5]
        yield Listing(
            _COMPARED, rows, links={"title": lambda row: Link("text", {"url": row["url"]})}
        )
        yield self.cut()


_COMPARED = {
    "title": Column("Most alike"),
    "likeness": Column("Likeness", "number", ".0%"),
    "url": Column("URL", "right", optional=True),
}


def _columns(verdict: Verdict) -> dict[str, Column]:
    columns = {"term": Column("Term"), "pages": count_column("Pages")}
    if verdict != "missing":
        columns["count"] = count_column("Here")
        columns["usual"] = Column("Usual", "number", ".1f")
        columns["most"] = Column("At most", "number", ".1f")
    return columns | {"example": Column("In use")}


@question("gaps", rows=25, data_rows=25, page_rows=25)
def gaps(corpus: Corpus, page: Annotated[str | Document | Text, _PAGE], limit: Limit = 25) -> Gaps:
    """The terms that the pages on a subject have, and that one page lacks or uses otherwise.

    `page` is a URL of this corpus, a `Document` of any corpus, or a draft's text. It is held
    against the articles most like it, or against those of a selection. Raises `KeywdError` for an
    unknown URL and for a text without words.
    """
    tokens, url = _tokens_of(corpus, page)
    likeness = likeness_of(corpus.whole)
    nearest = _nearest(corpus, likeness, tokens, url)
    found = _Comparison(corpus, tokens, nearest, likeness) if nearest else None
    terms, total = found.gaps(limit) if found else ([], 0)
    titles = [corpus.rows()[url]["title"] for url in nearest]
    cosines = [round(cosine, 3) for cosine in nearest.values()]
    words, made_with = len(tokens.text) // 2, corpus.made_with() | {"page": url or None}
    return Gaps(words, list(nearest), titles, cosines, total, terms, made_with)


def _tokens_of(corpus: Corpus, page: str | Document | Text) -> tuple[Tokens, str]:
    """The page's tokens, and its URL if it has one."""
    if isinstance(page, str) and (url := _address(corpus.whole, page)):
        return corpus.whole.tokens(url), url
    if isinstance(page, str) and page.isascii() and len(page.split()) == 1:
        raise QuestionError("the corpus has no page at {part}", part=page)
    draft = Text("", "\n".join(map(clean, page.splitlines()))) if isinstance(page, str) else page
    tokens = tokenize(draft.title, draft.text, draft.lang)
    if len(tokens.text) < 2:
        raise QuestionError("the draft has no words")
    return tokens, page.url if isinstance(page, Document) else ""


def _address(corpus: Corpus, typed: str) -> str:
    """The URL of the page that is meant, also without its scheme or with another last slash."""
    ends = typed, typed.removesuffix("/"), typed + "/"
    spellings = (scheme + end for scheme in ("", "https://", "http://") for end in ends)
    return next((corpus[url].url for url in spellings if url in corpus), "")


def _nearest(corpus: Corpus, likeness: Likeness, tokens: Tokens, own: str) -> dict[str, float]:
    """The pages to compare with, and their cosines. A front only repeats what articles say."""
    whole, is_selection = corpus.whole, corpus is not corpus.whole
    cosines = dict(zip(whole.urls, likeness.cosines(term_counts(tokens)).tolist(), strict=True))
    rows = {url: row for url, row in corpus.rows().items() if url != own and cosines[url] < 0.999}
    fit = [u for u, row in rows.items() if row["kind"] != Kind.FRONT and row["lang"] == tokens.lang]
    best = sorted(fit or rows if is_selection else fit, key=cosines.__getitem__, reverse=True)
    if is_selection:
        return {url: cosines[url] for url in best[:MOST_SELECTED]}
    if not best or cosines[best[0]] < ON_SUBJECT:
        return {}
    least = max([LEAST_LIKENESS, *(LEAST_OF_BEST * cosines[url] for url in best[2:3])])
    return {url: cosines[url] for url in best[:NEAREST] if cosines[url] >= least}


class _Comparison:
    """The counts of the compared pages' keywords in each of them, and last in the page itself."""

    def __init__(
        self, corpus: Corpus, tokens: Tokens, nearest: dict[str, float], likeness: Likeness
    ) -> None:
        self._urls, self._lang = list(nearest), tokens.lang
        texts = [*map(corpus.tokens, nearest), tokens]
        positions = Positions.of(texts, titles=True)
        keywords = _keywords([corpus[url] for url in nearest])
        self._terms = list(keywords)
        spellings = [aliases().spellings(term, tokens.lang) for term in keywords]
        self._matches = find(positions, spellings, typed=False)
        phrases, pages, counts = self._matches.postings
        table = np.zeros((len(keywords), len(texts)), np.int64)
        table[phrases, pages] = counts
        self._own, self._theirs = table[:, -1], table[:, :-1]
        self._scaled = self._theirs * (positions.sizes[-1] / positions.sizes[:-1].clip(1))
        df = np.array([min(map(likeness.df, keys)) for keys in keywords.values()])
        idf = np.log((len(corpus.whole) + 2) / df.clip(1))
        self._scores = self._shares(np.array(list(nearest.values()))) * idf**IDF_POWER

    def gaps(self, limit: int) -> tuple[list[Gap], int]:
        """The best few, and how many there are."""
        found: dict[Verdict, list[int]] = {verdict: [] for verdict in _HEADINGS}
        for row in np.argsort(-self._scores.round(9), kind="stable").tolist():
            if (verdict := self._verdict(row)) and self._is_new(row, found[verdict][:50]):
                found[verdict].append(row)
        turns = {
            row: place - FIRST_MISSING * (verdict == "missing")
            for verdict, rows in found.items()
            for place, row in enumerate(rows)
        }
        kept = set(sorted(turns, key=turns.__getitem__)[: limit or None])
        gaps = [
            self._gap(row, verdict) for verdict in found for row in found[verdict] if row in kept
        ]
        return gaps, len(turns)

    def _shares(self, cosines: NDArray[np.float64]) -> NDArray[np.float64]:
        """A page weighs by the square of its cosine, and somewhat more if it repeats the term."""
        weights = (cosines + 0.02) ** 2
        uses = (self._theirs > 0) * (1 + 0.3 * np.log(self._theirs.clip(1)))
        return np.asarray(uses @ weights / weights.sum())

    def _verdict(self, row: int) -> Verdict | None:
        own, scaled = self._own[row], self._scaled[row][self._theirs[row] > 0]
        if len(scaled) < (1 if len(self._urls) < 3 else 2):
            return None
        if not own:
            return "missing"
        usual, is_common = np.median(scaled), 3 * len(scaled) >= len(self._urls)
        if is_common and usual >= LEAST_USES and own <= SELDOM * usual:
            return "seldom"
        return "often" if own >= max(LEAST_USES + 1, OFTEN * scaled.max()) else None

    def _is_new(self, row: int, better: Sequence[int]) -> bool:
        """Whether it is neither a part of a better term nor holds one."""
        key, *others = (keyword_key(self._terms[n], self._lang) for n in (row, *better))
        return not any(overlap(key, other) for other in others)

    def _gap(self, row: int, verdict: Verdict) -> Gap:
        scaled, matches = self._scaled[row][self._theirs[row] > 0], self._matches.of(row)
        page, sentence = best_sentence(matches.where(matches.page < len(self._urls)))
        usual, most = (round(float(count), 1) for count in (np.median(scaled), scaled.max()))
        counts = self._own.item(row), len(scaled), usual, most
        score = round(self._scores.item(row), 3)
        example = "".join(sentence), sentence.match, self._urls[page]
        return Gap(self._terms[row], verdict, *counts, score, *example)


def _keywords(documents: Sequence[Document]) -> dict[str, list[str]]:
    """The best phrases of each page, spelled as the first has them, with their terms' keys."""
    found: dict[str, tuple[str, list[str]]] = {}
    for document in documents:
        for _, spelling, keys in islice(unpack(document.analysis.candidates), KEYWORDS):
            if not _is_scrap(spelling, document.lang):
                term = aliases().shown(spelling, document.lang)
                found.setdefault(keyword_key(term, document.lang), (term, keys))
    return dict(found.values())


def _is_scrap(phrase: str, lang: str) -> bool:
    """Whether it ends in a stop word of a language that such pages mix in, as "Click on" does."""
    first, _, last = phrase.rpartition(" ")
    mixed_in = language_data(lang, "language").get("dictionaries", ())
    return bool(first) and last.islower() and any(language(o).is_stop_word(last) for o in mixed_in)
