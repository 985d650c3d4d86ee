"""Tags for drafts and for a corpus's untagged articles, each with its reasons."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, overload

import numpy as np

from keywd_scrapy.arrays import Numbers
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.options import MAX_KEYWORDS
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.errors import UsageError
from keywd_scrapy.extractors.protocol import Keyword
from keywd_scrapy.extractors.texts import Text, batches, texts_of
from keywd_scrapy.keyphrases.analysis import analyse_all
from keywd_scrapy.keyphrases.shortlist import chance
from keywd_scrapy.lang.aliases import aliases
from keywd_scrapy.lang.tokens import tokenize
from keywd_scrapy.tagging.history import ALIKE
from keywd_scrapy.tagging.learning import articles_of, learn, stored_texts, tagger_of
from keywd_scrapy.tagging.tagger import LIKELY, Evidence, TagCandidate, Trust, likely
from keywd_scrapy.tagging.tagset import own_list
from keywd_scrapy.tagging.texts import TextEvidence, Values

RELATED, REASONS = 5, 3

_SAME_TEXT = 0.99  # a cosine


class Related(NamedTuple):
    """An article of the site, and its cosine with a text."""

    url: str
    title: str
    score: float


@dataclass(frozen=True, slots=True)
class Proposal:
    """A tag for a text. `score` is the chance that the site would give it."""

    tag: str
    score: float
    new: bool
    """Whether the site has not used it yet."""
    words: tuple[str, ...] = field(default=(), repr=False)
    """How the text names it."""
    similar: tuple[Related, ...] = field(default=(), repr=False)
    """The articles with this tag that are most like the text."""

    def as_json(self) -> dict[str, object]:
        """What `keywd tags --format jsonl` prints of it."""
        reasons = {"words": list(self.words), "similar": [article.url for article in self.similar]}
        return {"tag": self.tag, "score": self.score, "new": self.new} | reasons


class DraftAdvice(NamedTuple):
    """All that is proposed for one text."""

    tags: list[Proposal]
    keywords: list[Keyword]
    related: list[Related]
    """The articles to link to, the closest first."""


class Adviser:
    """Proposes a corpus's tags. Once it is made, drafts need nothing more from the store."""

    def __init__(self, corpus: Corpus | None) -> None:
        """Without a corpus, it knows only the user's list."""
        self._tagger = tagger_of(corpus.whole) if corpus else learn(None)
        self._urls = articles_of(corpus.whole) if corpus else []
        self._rows = corpus.whole.rows() if corpus else {}

    @property
    def trust(self) -> Trust:
        """How the proposals would have done on the newest tagged articles."""
        return self._tagger.trust

    @property
    def knows_tags(self) -> bool:
        """Whether the site has tags, or the user a list. If not, keywords are proposed."""
        return len(self._tagger.tags) > 0

    def for_drafts(
        self, drafts: Iterable[Text], limit: int | None = None, outside_list: bool = False
    ) -> Iterator[DraftAdvice]:
        """Advice for each text, in order. Without a `limit`, only likely tags are proposed."""
        for batch in filter(None, batches(drafts)):
            tokens = [tokenize(*draft) for draft in batch]
            candidates = [analysis.candidates for analysis in analyse_all(tokens)]
            texts = TextEvidence(Positions.of(tokens, titles=True), candidates, self._tagger.tags)
            for number in range(len(batch)):
                yield self._advice(texts, number, None, limit, outside_list)

    def for_untagged(
        self, selection: Corpus, limit: int | None = None, outside_list: bool = False
    ) -> Iterator[tuple[str, DraftAdvice]]:
        """The URL of each selected article that has no tags, newest first, with its advice."""
        rows = selection.rows()
        places = [n for n, url in enumerate(self._urls) if url in rows and not rows[url]["tags"]]
        urls = [self._urls[place] for place in reversed(places)]
        texts = TextEvidence(*stored_texts(selection, urls), self._tagger.tags)
        for number, place in enumerate(reversed(places)):
            yield urls[number], self._advice(texts, number, place, limit, outside_list)

    def _advice(
        self,
        texts: TextEvidence,
        text: int,
        place: int | None,
        limit: int | None,
        outside_list: bool,
    ) -> DraftAdvice:
        cosines = self._tagger.likeness.cosines(texts.terms(text))
        evidence, lang = self._tagger.evidence(texts, text, place, cosines), self._tagger.tags.lang
        best = ((term, chance(odds)) for term, odds in texts.keywords(text))
        keywords = [Keyword(*keyword) for keyword in aliases().merged(best, lang)]
        others = np.where(evidence.cosines < _SAME_TEXT, evidence.cosines, 0)
        related = self._closest(others, np.arange(len(others)), RELATED)
        if not self.knows_tags:
            tags = [Proposal(*one, True, (one.term,)) for one in keywords[: limit or len(LIKELY)]]
            return DraftAdvice(tags, keywords, related)
        has_evidence = evidence.cosines.any() or evidence.naming.count.any() or keywords
        choices = self._tagger.choices(evidence, outside_list) if has_evidence else []
        chosen = choices[:limit] if limit else likely(choices)
        return DraftAdvice(
            [self._proposal(c, evidence, texts, text) for c in chosen], keywords, related
        )

    def _proposal(
        self, choice: TagCandidate, evidence: Evidence, texts: TextEvidence, text: int
    ) -> Proposal:
        score, history = max(0.001, round(choice.chance, 3)), self._tagger.history
        if choice.number is None:
            shown = aliases().shown(choice.name, self._tagger.tags.lang)
            return Proposal(shown, score, True, (choice.name,))
        having = history.articles[history.owners[history.tags == choice.number]]
        similar = self._closest(evidence.cosines, having, REASONS)
        words = texts.spellings(text, choice.number)[:REASONS]
        return Proposal(choice.name, score, choice.is_new, tuple(words), tuple(similar))

    def _closest(self, cosines: Values, among: Numbers, count: int) -> list[Related]:
        among = among[cosines[among] >= ALIKE]
        best = among[np.argsort(-cosines[among], kind="stable")[:count]].tolist()
        urls = map(self._urls.__getitem__, best)
        return [
            Related(url, self._rows[url]["title"], round(cosines.item(place), 3))
            for url, place in zip(urls, best, strict=True)
        ]


@overload
def tags(
    corpus: Corpus, *, limit: int | None = None, outside_list: bool = False
) -> dict[str, list[Proposal]]: ...
@overload
def tags(  # type: ignore[overload-overlap]
    corpus: Corpus,
    text: str,
    title: str = "",
    *,
    limit: int | None = None,
    outside_list: bool = False,
) -> list[Proposal]: ...
@overload
def tags(
    corpus: Corpus,
    text: Iterable[str | None],
    title: str | Iterable[str | None] = "",
    *,
    limit: int | None = None,
    outside_list: bool = False,
) -> list[list[Proposal]]: ...
def tags(
    corpus: Corpus,
    text: str | Iterable[str | None] | None = None,
    title: str | Iterable[str | None] = "",
    *,
    limit: int | None = None,
    outside_list: bool = False,
) -> list[Proposal] | list[list[Proposal]] | dict[str, list[Proposal]]:
    """The site's own tags for a draft, the likeliest first, and the few new ones it calls for.

    Given several texts, it returns a list for each. Given none, it answers by URL for the untagged
    articles of a corpus or a selection. Only likely tags are proposed, unless a `limit` asks for so
    many. With a `res/tags.txt`, only its tags are, unless `outside_list` is set. With neither tags
    nor a list, they are the best keywords.
    """
    if limit is not None and not 1 <= limit <= MAX_KEYWORDS:
        raise UsageError(f"a limit is from 1 to {MAX_KEYWORDS}, not {limit}")
    adviser = _adviser_of(corpus.whole, own_list())
    if text is None:
        return {url: one.tags for url, one in adviser.for_untagged(corpus, limit, outside_list)}
    drafts = texts_of([text] if isinstance(text, str) else text, title)
    found = [advice.tags for advice in adviser.for_drafts(drafts, limit, outside_list)]
    return found[0] if isinstance(text, str) else found


@lru_cache(maxsize=1)
def _adviser_of(corpus: Corpus, listed: str) -> Adviser:
    return Adviser(corpus)
