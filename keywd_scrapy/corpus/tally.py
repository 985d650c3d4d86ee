"""The phrase candidates of a sample of texts, added up. Topics and the profile choose from them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, count, islice
from math import log
from typing import NamedTuple, Self

from keywd_scrapy.corpus.document import main_language
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.keyphrases.analysis import Analysis
from keywd_scrapy.keyphrases.shortlist import unpack
from keywd_scrapy.lang.frequencies import general_share
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.tokens import Segments, segment

SAMPLE = 1000
CANDIDATES_PER_TEXT = 25
TOPIC_KEYWORDS = 10
MAX_SAMPLED_TOKENS = 2000

_BREAK_OR_DIGIT = re.compile(r"[\n\d]")
_CONTEXT = 3  # tokens on either side
_ENOUGH_KEYNESS = 2.5  # a label wants a word that is no everyday one, not the rarest
_WHOLE_NAME = 0.6  # from this share of a word's texts on, a phrase takes the word's place

_Context = tuple[tuple[str, ...], tuple[str, ...]]


class Sampled(NamedTuple):
    """What is read of a text in the sample."""

    analysis: Analysis
    segments: Segments

    @classmethod
    def of(cls, analysis: Analysis, segments: Segments) -> Self:
        """A text with its first `MAX_SAMPLED_TOKENS` tokens."""
        return cls(analysis, segments[: 2 * MAX_SAMPLED_TOKENS + 1])


class TalliedKeyword(NamedTuple):
    """A keyword of some texts: its words' keys, its printed form, and its usual language."""

    key: str
    term: str
    lang: str
    texts: int
    """How many have it among their best candidates."""


class Usage(NamedTuple):
    """How some texts use a spelling."""

    variety: float
    """1 for a word of running text, and near 0 for furniture, whose neighbours never change."""
    keyness: float
    """The logarithm of how much more often it stands here than in general language. Above 0."""


class Tally:
    """What each candidate weighs in some texts: a text's best one 1, and its n-th 1/√n."""

    def __init__(self, analyses: Iterable[Analysis] = ()) -> None:
        self.size = 0
        self.weights: defaultdict[str, float] = defaultdict(float)
        self._uses: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for analysis in analyses:
            self.add(analysis)

    def add(self, analysis: Analysis) -> None:
        """Count one more text."""
        self.size += 1
        best = islice(unpack(analysis.candidates), CANDIDATES_PER_TEXT)
        for rank, (_, spelling, keys) in enumerate(best, 1):
            if len(keys) > 1 and language(analysis.lang).capitalises_nouns:
                # A German adjective's key hangs on its capital, and its spelling is the nominative.
                keys = [*spelling.casefold().split(" ")[:-1], keys[-1]]
            key = " ".join(keys)
            self.weights[key] += rank**-0.5
            self._uses[key].append((spelling, analysis.lang))

    def best(self, scores: Mapping[str, float], limit: int) -> list[TalliedKeyword]:
        """The candidates that score highest. Those of a single text come last."""
        ranked = sorted(scores, key=lambda key: (len(self._uses[key]) < 2, -scores[key], key))
        return [self._candidate(key) for key in ranked[:limit]]

    def _candidate(self, key: str) -> TalliedKeyword:
        spellings, langs = map(Counter, zip(*self._uses[key], strict=True))
        lang = main_language(langs)
        term = max(spellings, key=lambda form: (spellings[form], -len(form), form))
        return TalliedKeyword(key, term, lang, langs.total())


def sample_of(digests: Iterable[str]) -> list[str]:
    """The texts that speak for all. Digests are as good as random, and need no seed."""
    return sorted(set(digests))[:SAMPLE]


def read_sample(store: Store, digests: Iterable[str], version: str) -> list[Sampled]:
    """The stored analysis and tokens of some texts."""
    texts = store.texts
    return [
        Sampled.of(texts.analysis(text, version), texts.tokens(text, version).text)
        for text in digests
    ]


def usage_of(candidates: Sequence[TalliedKeyword], sample: Sequence[Sampled]) -> dict[str, Usage]:
    """The usage of each candidate's printed form, by that form. A repeated context counts once."""
    words = sum(len(text.segments) // 2 for text in sample) or 1
    contexts, usages = _contexts(candidates, sample), {}
    for _, term, lang, texts in candidates:
        distinct = min((len(set(side)) for side in zip(*contexts[term], strict=True)), default=0)
        variety = ((distinct + 1) / (len(contexts[term]) + 1)) ** 2
        keyness = log(1 + max(distinct, texts) / words / general_share(term, lang))
        usages[term] = Usage(variety, keyness)
    return usages


def without_repeats(
    ranked: Sequence[TalliedKeyword],
) -> Iterator[tuple[TalliedKeyword, TalliedKeyword]]:
    """Each candidate that repeats no better one, with the one to print in its place.

    That is itself, or the phrase in which it mostly stands: "Angela Merkel" for "Merkel".
    """
    words = {candidate: frozenset(candidate.key.split(" ")) for candidate in ranked}
    having: defaultdict[str, list[TalliedKeyword]] = defaultdict(list)
    for candidate in ranked:
        for word in words[candidate]:
            having[word].append(candidate)
    taken: set[TalliedKeyword] = set()
    for candidate in ranked:
        own = words[candidate]
        related = dict.fromkeys(other for word in sorted(own) for other in having[word])
        if not any(own <= words[other] or own > words[other] for other in taken & related.keys()):
            longer = (other for other in related if words[other] > own and other.texts > 1)
            whole = next((c for c in longer if c.texts >= _WHOLE_NAME * candidate.texts), candidate)
            taken.update((candidate, whole))
            yield candidate, whole


def distinctive_keywords(
    sample: Sequence[Sampled], topics: Iterable[int | None]
) -> dict[int, list[str]]:
    """The keywords that set each topic apart, best first, given the topic of each text."""
    groups: defaultdict[int, Tally] = defaultdict(Tally)
    for text, topic in zip(sample, topics, strict=True):
        if topic:
            groups[topic].add(text.analysis)
    totals: Counter[str] = Counter()
    for tally in groups.values():
        totals.update(tally.weights)
    size = sum(tally.size for tally in groups.values())
    scores = {name: _distinctiveness(tally, totals, size) for name, tally in groups.items()}
    shortlists = {name: groups[name].best(scores[name], 6 * TOPIC_KEYWORDS) for name in groups}
    usages = usage_of([candidate for found in shortlists.values() for candidate in found], sample)
    return {name: _printable(shortlists[name], scores[name], usages) for name in sorted(groups)}


def _printable(
    candidates: list[TalliedKeyword], scores: Mapping[str, float], usages: Mapping[str, Usage]
) -> list[str]:
    """The candidates' terms, with furniture and everyday words moved back, and without repeats."""

    def rank(candidate: TalliedKeyword) -> tuple[bool, float]:
        variety, keyness = usages[candidate.term]
        breadth = log(1 + candidate.texts) * min(keyness, _ENOUGH_KEYNESS)
        return candidate.texts < 2, -scores[candidate.key] * variety * breadth

    terms = dict.fromkeys(c.term for _, c in without_repeats(sorted(candidates, key=rank)))
    return list(terms)[:TOPIC_KEYWORDS]


def _distinctiveness(tally: Tally, totals: Mapping[str, float], size: int) -> dict[str, float]:
    """A candidate's weight here, times the logarithm of how much less it has elsewhere."""
    others = size - tally.size + 1
    return {
        key: weight * log(1 + weight / tally.size * others / (totals[key] - weight + 1))
        for key, weight in tally.weights.items()
    }


def _contexts(
    candidates: Iterable[TalliedKeyword], sample: Iterable[Sampled]
) -> dict[str, list[_Context]]:
    """The context of each use of each candidate's printed form."""
    contexts: dict[str, list[_Context]] = {}
    lengths: defaultdict[str, set[int]] = defaultdict(set)
    for candidate in candidates:
        contexts[candidate.term] = []
        if parts := segment(candidate.term, candidate.lang)[1:-1]:
            lengths[parts[0]].add(len(parts))
    for _, segments in sample:
        for start in compress(count(1, 2), map(lengths.__contains__, segments[1::2])):
            for stop in (start + length for length in lengths[segments[start]]):
                found = contexts.get("".join(segments[start:stop]))
                if found is not None and stop < len(segments):
                    found.append(_context(segments, start, stop))
    return contexts


def _context(segments: Segments, start: int, stop: int) -> _Context:
    """The tokens before and after. All uses before a number have one context: "Figure 3"."""
    after = _neighbours(segments[stop : stop + 2 * _CONTEXT])
    if after[:1] == ("0",):
        return (), ()
    return _neighbours(segments[max(0, start - 2 * _CONTEXT) : start][::-1]), after


def _neighbours(outward: Segments) -> tuple[str, ...]:
    """The tokens of gap, token, gap, token, up to the paragraph's end. Any number is "0"."""
    if not _BREAK_OR_DIGIT.search("".join(outward)):
        return tuple(outward[1::2])
    tokens = []
    for gap, token in zip(outward[::2], outward[1::2], strict=False):
        if "\n" in gap:
            break
        tokens.append("0" if token[0].isdigit() else token)
    return tuple(tokens)
