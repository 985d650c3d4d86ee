"""Ways to go on with a half-typed query. Each of them has hits."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import accumulate

from keywd_scrapy.corpus.query import QUOTES, Query, Text
from keywd_scrapy.lang.tokens import segment
from keywd_scrapy.search.analyser import Analyser
from keywd_scrapy.search.backend import AllOf, AnyOf, Backend, Condition, SearchPlan
from keywd_scrapy.search.plan import Planner
from keywd_scrapy.search.terms import plain, unaccented
from keywd_scrapy.search.texts import SectionKind
from keywd_scrapy.search.vocabulary import completion_key

SUGGESTIONS = 8

_CANDIDATES = 24
_PAGES_READ = 20
_LONGEST_SEQUEL = 60
_CLOSING = {"„": "“", "“": "”", "«": "»", "»": "«", "‹": "›", "›": "‹", "「": "」", "『": "』"}
_QUOTE = re.compile(f"[{QUOTES}]")
_LAST_WORD = re.compile(r"(?:\w[\w-]*)?$")
_CONTEXT = re.compile(r"(?<![\w:./'’-])(?:\w[\w-]*(?: |['’])){1,3}$")


class Suggester:
    """Completes a query with words that stand on the pages that pass its filters."""

    def __init__(
        self, backend: Backend, analyser: Analyser, planner: Planner, query: Query
    ) -> None:
        self._backend, self._analyser, self._planner = backend, analyser, planner
        self._filters = planner.filters(query)
        langs = query.values("lang")
        self._lang = langs.pop() if len(langs) == 1 else None

    def suggest(self, text: str) -> list[str]:
        """Whole queries that begin with a clean text, or with another spelling of its end."""
        head, last = _cut(_LAST_WORD, text)
        if re.search(r"\w:\S*$", text) or not (last or head.endswith(" ")):
            return []
        start, context = _cut(_CONTEXT, head)
        found = [*dict.fromkeys(start + ending for ending in self._endings(context, last))]
        if len(quotes := _QUOTE.findall(text)) % 2:
            closing = _CLOSING.get(quotes[-1], quotes[-1])
            found = [query + closing for query in self._with_hits(found, self._quoted)]
        return found[:SUGGESTIONS]

    def _endings(self, context: str, last: str) -> list[str]:
        """What may stand for `last` and the up to three words before it."""
        if not context:
            words = self._completions(last) if len(last) > 1 or not last.isascii() else []
            return self._with_hits(words, self._quoted) + self._with_hits(words, self._phrase)
        found = self._keywords(context, last)
        is_unfinished = last and not self._analyser.is_stop_word(last)
        if not is_unfinished:
            found += self._sequels(f"{context}{last} " if last else context)
        texts = [context + word for word in self._completions(last)] if last else []
        found += self._as_written(self._with_hits(texts, self._phrase))
        if not found and is_unfinished:
            found = self._with_hits(texts, self._all_words)
            found = found or self._with_hits(texts, lambda text: self._phrase(text[len(context) :]))
        return found

    def _keywords(self, context: str, last: str) -> list[str]:
        """The keywords that begin with the end of the text."""
        starts = [word.start() for word in re.finditer(r"\S+", context)]
        return [
            context[:start] + keyword
            for start in starts
            for keyword in self._with_hits(self._completions(context[start:] + last), self._phrase)
        ]

    def _sequels(self, context: str) -> list[str]:
        """The words with what follows them on the pages, up to a word that is no stop word."""
        pattern = re.compile(rf"(?i)\b{_pattern(context)}(?=(\w[\w '’-]{{0,{_LONGEST_SEQUEL}}}))")
        sequels = Counter(map(self._to_first_word, pattern.findall(self._read([context]))))
        usual = sorted(filter(None, sequels), key=lambda sequel: (-sequels[sequel], sequel))
        return [context + sequel for sequel in usual]

    def _as_written(self, phrases: list[str]) -> list[str]:
        """Of phrases that pages have in some inflection, those that they have as they are."""
        text = self._read(phrases) if phrases else ""
        written = [one for one in phrases if re.search(rf"(?i){_pattern(one)}\b", text)]
        return written or phrases

    def _read(self, phrases: list[str]) -> str:
        """The titles and texts of some pages that have any of the phrases."""
        plan = SearchPlan(AllOf((AnyOf(tuple(map(self._phrase, phrases))), self._filters)))
        hits = self._backend.find(plan, 0, _PAGES_READ).hits
        kinds = (SectionKind.TITLE, SectionKind.TEXT)
        return "\n".join(record.text.section(kind) for record, _ in hits for kind in kinds)

    def _to_first_word(self, text: str) -> str:
        segments = segment(text, "und")[:6]
        ends = zip(segments[1::2], [*accumulate(segments)][1::2], strict=True)
        return next((words for token, words in ends if not self._analyser.is_stop_word(token)), "")

    def _completions(self, typed: str) -> list[str]:
        prefix = plain(typed)
        words = self._backend.completions(completion_key(prefix), self._lang, 3 * _CANDIDATES)
        return [
            word.text
            for word in words
            if word.plain.startswith(prefix) or unaccented(word.text).startswith(typed.casefold())
        ][:_CANDIDATES]

    def _with_hits(self, texts: list[str], condition: Callable[[str], Condition]) -> list[str]:
        """Those that some page has: most pages first."""
        counts = self._backend.count([AllOf((self._filters, condition(text))) for text in texts])
        pages = dict(zip(texts, counts, strict=True))
        return sorted(filter(pages.get, texts), key=lambda text: -pages[text])

    def _phrase(self, text: str) -> Condition:
        return self._planner.holding(Text(text))

    def _quoted(self, query: str) -> Condition:
        """For the text after the last quote, or all of it, as if it stood in quotes."""
        return self._planner.holding(Text(_QUOTE.split(query)[-1], quoted=True))

    def _all_words(self, text: str) -> Condition:
        tokens: Iterable[str] = self._analyser.tokens(text)
        words = (self._analyser.word(t) for t in tokens if not self._analyser.is_stop_word(t))
        return AllOf(tuple(map(self._planner.having, words)))


def _pattern(text: str) -> str:
    """Matches a text with either apostrophe, since keyboards and pages differ in it."""
    return re.sub("['’]", "['’]", re.escape(text))


def _cut(end: re.Pattern[str], text: str) -> tuple[str, str]:
    """A text without its end, and that end."""
    at = found.start() if (found := end.search(text)) else len(text)
    return text[:at], text[at:]
