"""Where every word, and any number of phrases, stand in a corpus's stored tokens.

The rule is that of `text.matching.Finder`. Here it is applied once to each distinct form, and
numpy does the rest, so that no text is read.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.positions import Mask, Numbers, Positions
from keywd_scrapy.lang.aliases import aliases
from keywd_scrapy.lang.matching import (
    Span,
    beginnings,
    gap_key,
    head_key,
    keyword_key,
    modifier_key,
    readings,
)
from keywd_scrapy.lang.words import word_spans

# A match is one integer, so that one sort orders them all: key, position, further tokens.
_KEY_SHIFT, _POSITION_SHIFT = 38, 6
_POSITION_MASK, _MAX_FURTHER_TOKENS = 2**32 - 1, 2**_POSITION_SHIFT - 1


class Postings(NamedTuple):
    """How often each key stands on each page that has it, by key and then by page."""

    keys: Numbers
    pages: Numbers
    counts: Numbers


class Mentions:
    """Pages are numbered in corpus order, and keys in the order of `keys`.

    Titles count only in `titled` and `is_titled`. A keyword that the user's aliases make of
    others counts their mentions too.
    """

    def __init__(self, corpus: Corpus, keywords: Iterable[tuple[str, str]]) -> None:
        """`keywords` are pairs of a spelling and its language."""
        self.positions = positions = corpus.positions(titles=True)
        self._forms = positions.vocabulary.forms
        self._lengths = np.fromiter(map(len, self._forms), np.int32)
        languages = {lang: _Language(positions, lang) for lang in sorted(set(positions.langs))}
        wanted = {
            (term, lang): (lang in languages and languages[lang].heads.get(term))
            or keyword_key(term, lang)
            for term, lang in keywords
        }
        merged = _merged_by_aliases(languages)
        phrases = set(wanted.values()).union(*merged)
        self.keys = sorted(phrases.union(*(each.word_keys() for each in languages.values())))
        self._numbers = numbers = dict(zip(self.keys, count()))
        self.number_of = {keyword: numbers[key] for keyword, key in wanted.items()}
        """The number of each given keyword's key."""
        self._languages = list(languages.values())
        begun = {beginning for key in phrases for beginning in beginnings(key)}
        found = [part for each in self._languages for part in each.matches(numbers, begun, phrases)]
        matches = np.concatenate([np.zeros(0, np.int64), *found])
        for key, others in _sources(merged, numbers).items():
            matches = _with_others(matches, key, others)
        at = _position(matches)
        is_title = at < positions.text_starts[positions.documents[at]]
        self._matches, self._in_titles = np.sort(matches[~is_title]), np.sort(matches[is_title])
        self.postings = self._postings()
        keys, _, counts = self.postings
        self.df: Numbers = np.bincount(keys, minlength=len(numbers))
        self.totals: Numbers = np.bincount(keys, counts, len(numbers)).astype(np.int64)
        self._starts = np.cumsum(self.df) - self.df

    def pages(self, key: int) -> dict[int, int]:
        """The tf on each page that mentions a key."""
        own = slice(self._starts[key], self._starts[key] + self.df[key])
        _, pages, counts = self.postings
        return dict(zip(pages[own].tolist(), counts[own].tolist(), strict=True))

    def titled(self, key: int) -> set[int]:
        """The pages that have a key in their title."""
        return set(self.positions.documents[_position(_of(key, self._in_titles))].tolist())

    def is_titled(self, keys: Numbers, pages: Numbers) -> Mask:
        """Whether each key stands in the title of the page beside it."""
        documents = self.positions.documents[_position(self._in_titles)]
        return np.isin(keys << 32 | pages, self._in_titles >> _KEY_SHIFT << 32 | documents)

    def tf(self, keys: Numbers, pages: Numbers) -> Numbers:
        """How often each key stands on the page beside it."""
        size, known = len(self.positions.langs), self.postings
        cells = np.append(known.keys * size + known.pages, len(self.keys) * size)
        wanted = keys * size + pages
        places = np.searchsorted(cells, wanted)
        return np.where(cells[places] == wanted, np.append(known.counts, 0)[places], 0)

    def places(self, key: int) -> Numbers:
        """The position of each mention's first token."""
        return np.asarray(_position(_of(key, self._matches)))

    def forms(self, key: int) -> Counter[str]:
        """How often each spelling of a key stands in the texts."""
        matches, positions = _of(key, self._matches), self.positions
        is_phrase = (matches & _MAX_FURTHER_TOKENS) > 0
        forms: Counter[str] = Counter()
        for match in matches[is_phrase].tolist():
            at = _position(match)
            rest = positions.spelled(at + 1, at + 1 + (match & _MAX_FURTHER_TOKENS))
            forms[self._forms[positions.tokens[at]] + rest] += 1
        alone = np.unique(_position(matches[~is_phrase]))
        _, first, counts = np.unique(positions.tokens[alone], True, return_counts=True)
        for at, uses in zip(alone[first].tolist(), counts.tolist(), strict=True):
            for start, end in self._inside(key, at):
                forms[self._forms[positions.tokens[at]][start:end]] += uses
        return forms

    def words(self) -> dict[int, list[str]]:
        """The spellings of each key that is a single word of some text, and no stop word."""
        spellings: defaultdict[int, list[str]] = defaultdict(list)
        for language in self._languages:
            for key, spelling in language.words():
                spellings[self._numbers[key]].append(spelling)
        return spellings

    def spans(self, page: int, keys: Iterable[int]) -> dict[int, list[Span]]:
        """Where each key stands in a page's text, in characters."""
        positions, wanted = self.positions, np.fromiter(keys, np.int64)
        first, stop = positions.text_starts.item(page), positions.starts.item(page + 1)
        lengths = self._lengths[positions.tokens[first:stop]]
        ends = np.cumsum(lengths + self._lengths[positions.gaps[first:stop]])
        bounds = np.searchsorted(self._matches, [_match(wanted, at) for at in (first, stop)])
        found: dict[int, list[Span]] = {}
        for key, low, high in zip(wanted.tolist(), *bounds.tolist(), strict=True):
            found[key] = spans = []
            for match in dict.fromkeys(self._matches[low:high].tolist()):
                at, further = _position(match), match & _MAX_FURTHER_TOKENS
                start = ends.item(at - first) - lengths.item(at - first)
                if further:
                    spans.append((start, ends.item(at - first + further)))
                else:
                    spans += [(start + a, start + b) for a, b in self._inside(key, at)]
        return found

    def _inside(self, key: int, at: int) -> list[Span]:
        """Where a key stands in the token at a position, as "MP3" does in "MP3-Player"."""
        token = self._forms[self.positions.tokens.item(at)]
        if token.isalpha() or len(word_spans(token)) == 1:
            return [(0, len(token))]
        lang = self.positions.langs[self.positions.documents.item(at)]
        spans = [(a, b) for word, a, b in readings(token, lang) if word == self.keys[key]]
        return spans or [(0, len(token))]

    def _postings(self) -> Postings:
        size = len(self.positions.langs) or 1
        cells = (self._matches >> _KEY_SHIFT) * size
        cells += self.positions.documents[_position(self._matches)]
        firsts = np.flatnonzero(np.diff(cells, prepend=-1))
        keys, pages = np.divmod(cells[firsts], size)
        return Postings(keys, pages, np.diff(firsts, append=len(cells)))


class _Language:
    """The tokens of the texts in one language, with the keys of their distinct forms."""

    def __init__(self, positions: Positions, lang: str) -> None:
        self._positions, self._lang = positions, lang
        vocabulary = positions.vocabulary
        is_own = np.array([other == lang for other in positions.langs])[positions.documents]
        self._places = np.flatnonzero(is_own & positions.is_word)
        self._tokens = positions.tokens[self._places]
        self._used = vocabulary.used(self._tokens)
        stored = vocabulary.keys(lang)[self._used].tolist()
        keys, forms = list(vocabulary.key_numbers), vocabulary.forms
        self.heads = {
            forms[form]: head_key(forms[form], lang, keys[key])
            for form, key in zip(self._used.tolist(), stored, strict=True)
        }
        """The key of each form, in the order of their numbers."""
        self._inner = {
            number: [(key, form[start:end]) for key, start, end in readings(form, lang)[1:]]
            for number, form in zip(self._used.tolist(), self.heads, strict=True)
            if not form.isalpha() and len(word_spans(form)) > 1
        }

    def words(self) -> Iterator[tuple[str, str]]:
        """The key and spelling of each word that is no stop word."""
        yield from ((key, form) for form, key in self.heads.items() if key >= " ")
        for words in self._inner.values():
            yield from words

    def word_keys(self) -> set[str]:
        """The keys of `words`."""
        return {key for key, _ in self.words()}

    def matches(
        self, numbers: dict[str, int], begun: set[str], phrases: set[str]
    ) -> Iterator[Numbers]:
        """Matches of the numbered keys. `begun` are the beginnings of the `phrases`."""
        keys = self._by_form([numbers.get(key, -1) for key in self.heads.values()])[self._tokens]
        yield _match(keys[keys >= 0], self._places[keys >= 0])
        yield self._inner_matches(numbers)
        yield from self._phrase_matches(numbers, begun, phrases)

    def _by_form(self, values: list[int]) -> Numbers:
        table = np.full(len(self._positions.vocabulary.forms), -1, np.int64)
        table[self._used] = values
        return table

    def _inner_matches(self, numbers: dict[str, int]) -> Numbers:
        has_words = np.zeros(len(self._positions.vocabulary.forms), bool)
        has_words[[form for form, words in self._inner.items() if words]] = True
        here = has_words[self._tokens]
        tokens = zip(self._places[here].tolist(), self._tokens[here].tolist(), strict=True)
        found = [(numbers[key], at) for at, form in tokens for key, _ in self._inner[form]]
        return _match(*np.array(found, np.int64).reshape(-1, 2).T)

    def _phrase_matches(
        self, numbers: dict[str, int], begun: set[str], phrases: set[str]
    ) -> Iterator[Numbers]:
        """Every begun phrase is taken one token further, until none is left."""
        positions, forms = self._positions, self._positions.vocabulary.forms
        modifiers = {form: modifier_key(form, self._lang) for form in self.heads}
        states = dict(zip(begun, count()))
        texts = list(states)
        state = self._by_form([states.get(key, -1) for key in modifiers.values()])[self._tokens]
        at, state = self._places[state >= 0], state[state >= 0]
        for further in range(1, _MAX_FURTHER_TOKENS + 1):
            goes_on = positions.is_word[at + further]
            at, state = at[goes_on], state[goes_on]
            # First the gap, which ends most phrases, then the token.
            before, gaps, step = _distinct(state, positions.gaps[at + further])
            gapped = [texts[s] + gap_key(forms[gap]) for s, gap in zip(before, gaps, strict=True)]
            before, tokens, step = _distinct(step, positions.tokens[at + further])
            pairs = [(gapped[s], forms[token]) for s, token in zip(before, tokens, strict=True)]
            ended = (text + self.heads[form] for text, form in pairs)
            keys = np.array([numbers[k] if k in phrases else -1 for k in ended], np.int64)[step]
            yield _match(keys[keys >= 0], at[keys >= 0]) + further
            state = np.array([states.get(t + modifiers[f], -1) for t, f in pairs], np.int64)[step]
            at, state = at[state >= 0], state[state >= 0]
            if not len(at):
                return


def _merged_by_aliases(langs: Iterable[str]) -> set[tuple[str, str]]:
    """The key of each spelling to show, with that of one that it stands for."""
    own = aliases()
    return {
        (keyword_key(own.shown(entry, lang), lang), keyword_key(entry, lang))
        for lang in langs
        for entry in own.entries
    }


def _sources(merged: set[tuple[str, str]], numbers: dict[str, int]) -> dict[int, list[int]]:
    sources: defaultdict[int, list[int]] = defaultdict(list)
    for shown, other in sorted(merged):
        sources[numbers[shown]].append(numbers[other])
    return sources


def _with_others(matches: Numbers, key: int, others: list[int]) -> Numbers:
    """The matches, with those of other keys as a key's own. "Angela Merkel" counts once."""
    keys = matches >> _KEY_SHIFT
    found = matches[np.isin(keys, [key, *others])]
    first, further = _position(found), found & _MAX_FURTHER_TOKENS
    order = np.lexsort((-further, first))
    first, further = first[order], further[order]
    is_new = np.diff(np.maximum.accumulate(first + further), prepend=-1) > 0
    return np.append(matches[keys != key], _match(np.array(key), first[is_new]) + further[is_new])


def _distinct(left: Numbers, right: Numbers) -> tuple[list[int], list[int], Numbers]:
    """The two sides of each distinct pair, and which of them each given pair is."""
    pairs, which = np.unique((left.astype(np.int64) << 32) | right, return_inverse=True)
    return (pairs >> 32).tolist(), (pairs & _POSITION_MASK).tolist(), which


def _match(keys: Numbers, positions: Numbers | int) -> Numbers:
    return (keys << _KEY_SHIFT) | (np.asarray(positions, np.int64) << _POSITION_SHIFT)


def _of(key: int, matches: Numbers) -> Numbers:
    low, high = np.searchsorted(matches, [key << _KEY_SHIFT, (key + 1) << _KEY_SHIFT])
    return matches[low:high]


def _position(match: Any) -> Any:
    return (match >> _POSITION_SHIFT) & _POSITION_MASK
