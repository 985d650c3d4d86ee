"""What an editor may want to mend in a site's tags."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.lang.synonyms import Synonyms
from keywd_scrapy.questions.likeness import hashed
from keywd_scrapy.questions.profile import SiteKeyword
from keywd_scrapy.tagging.learning import CLOSEST, articles_of, tagger_of
from keywd_scrapy.tagging.tagset import plain

COMPARED_TAGS = 3000
"""So many of the most used tags are compared by their letters."""

Why = Literal["spelling", "name", "likeness"]

_COGNATE = 60  # rapidfuzz's ratio: "offene" and "open" have 60
_ENDING, _SHORTEST_STEM = 2, 5  # letters
_AKIN = 0.5
_MOST_NEIGHBOURS = 2 * CLOSEST // 3
_FEWEST_PAGES = 3
_EVERYWHERE, _IN_PASSING = 1 / 3, 1 / 6


class TagUse(NamedTuple):
    """A tag and its articles, oldest first."""

    tag: str
    spellings: list[str]
    """The others that the articles have."""
    urls: list[str]


class SameTags(NamedTuple):
    """Two tags that seem to mean the same, the more used one first."""

    one: TagUse
    other: TagUse
    why: Why
    """They differ in `spelling` alone, or are two `name`s of a thing. Or they have a `likeness` in
    their words and in their articles."""


class MissingTag(NamedTuple):
    """An article that lacks a tag, and those of its neighbours that have it."""

    url: str
    tag: str
    neighbours: list[str]


class TagCare:
    """The tags of a corpus or a selection."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._tagger = corpus, tagger_of(corpus.whole)
        self.trust, self._tags = self._tagger.trust, self._tagger.tags
        history, urls = self._tagger.history, articles_of(corpus.whole)
        self._urls = [urls[place] for place in history.articles.tolist()]
        self._given = [set(history.tags_of(n).tolist()) for n in range(len(self._urls))]
        first = len(self._urls) - len(self._tagger.neighbours)
        rows = enumerate(self._tagger.neighbours.tolist(), first)
        self._neighbours = {n: sorted(other for other in row if other >= 0) for n, row in rows}
        self._having: defaultdict[int, list[int]] = defaultdict(list)
        for article, url in enumerate(self._urls):
            for tag in self._given[article] if url in corpus.rows() else ():
                self._having[tag].append(article)
        order = sorted(self._having, key=lambda tag: (-len(self._having[tag]), tag))
        self.uses = {tag: self._use(tag) for tag in order}
        """By a tag's number, the most used first."""
        self.untagged = sum(url in corpus.rows() for url in set(urls).difference(self._urls))

    def same_tags(self, synonyms: Synonyms) -> list[SameTags]:
        """The pairs that seem to mean the same, those with the most articles first."""
        rank, found = {tag: n for n, tag in enumerate(self.uses)}, dict[tuple[int, ...], Why]()
        for pair, why in self._pairs(synonyms):
            found.setdefault(tuple(sorted(pair, key=rank.__getitem__)), why)
        pairs = sorted(found, key=lambda pair: (rank[pair[1]], rank[pair[0]]))
        return [
            SameTags(self.uses[one], self.uses[other], found[one, other]) for one, other in pairs
        ]

    def missing_tags(self, same: Iterable[SameTags]) -> list[MissingTag]:
        """The tags that most of an article's closest ones have, newest article first.

        An article that has one of the `same` tags does not lack the other.
        """
        twins = {frozenset(self._tags.numbers([pair.one.tag, pair.other.tag])) for pair in same}
        found = []
        for article, neighbours in reversed(self._neighbours.items()):
            counts = Counter(tag for other in neighbours for tag in sorted(self._given[other]))
            own, url = self._given[article], self._urls[article]
            for tag, count in counts.most_common() if url in self._corpus.rows() else ():
                is_lacking = not any(tag == x or frozenset([tag, x]) in twins for x in own)
                if count >= _MOST_NEIGHBOURS and is_lacking:
                    urls = [self._urls[n] for n in neighbours if tag in self._given[n]]
                    found.append(MissingTag(url, self._tags.tags[tag].name, urls))
        return found

    def subjects(self, keywords: Iterable[SiteKeyword], synonyms: Synonyms) -> list[SiteKeyword]:
        """Those of the site's keywords that are no tag, nor a part or another name of one."""
        tags, lang = self._tags, self._tags.lang
        rows = {synonyms.row(tag.name, lang) for tag in tags.tags}
        words = {word for own in tags.words(lang) for word in own}
        return [
            keyword
            for keyword in keywords
            if self._is_subject(keyword)
            and tags.number(keyword.term) is None
            and synonyms.row(keyword.term, lang) not in rows
            and tags.key(keyword.term) not in words
        ]

    def _is_subject(self, keyword: SiteKeyword) -> bool:
        """Not the site's own name, which is everywhere, nor a word that is named in passing."""
        about = sum(self._tagger.subjects.counts(hashed([plain(keyword.term)])[0], 0))
        is_everywhere = keyword.pages > _EVERYWHERE * (len(self._urls) + self.untagged)
        return not is_everywhere and about >= max(_FEWEST_PAGES, _IN_PASSING * keyword.pages)

    def _use(self, tag: int) -> TagUse:
        name, urls = self._tags.tags[tag].name, [self._urls[n] for n in self._having[tag]]
        written = {one for url in urls for one in self._corpus.rows()[url]["tags"]} - {name}
        return TagUse(name, sorted(x for x in written if self._tags.numbers([x]) == [tag]), urls)

    def _pairs(self, synonyms: Synonyms) -> Iterator[tuple[tuple[int, int], Why]]:
        names, lang = {tag: use.tag for tag, use in self.uses.items()}, self._tags.lang
        for keys in (
            {tag: plain(name).replace(" ", "") for tag, name in names.items()},
            {tag: self._tags.key(name) for tag, name in names.items()},
        ):
            yield from ((pair, "spelling") for pair in _with_one_key(keys))
        things = {tag: synonyms.row(name, lang) for tag, name in names.items()}
        yield from ((pair, "name") for pair in _with_one_key(things))
        for pair in _with_one_key({tag: _initials(name) for tag, name in names.items()}):
            if sum(" " in plain(names[tag]) for tag in pair) == 1 and self._are_akin(*pair):
                yield pair, "name"
        yield from ((pair, "likeness") for pair in _cognates(names) if self._are_akin(*pair))

    def _are_akin(self, one: int, other: int) -> bool:
        """Whether most articles with the rarer tag, or their neighbours, have the other."""
        rare, usual = sorted((one, other), key=lambda tag: (len(self._having[tag]), tag))
        near = ([n, *self._neighbours.get(n, ())] for n in self._having[rare])
        having = sum(any(usual in self._given[n] for n in articles) for articles in near)
        return having >= _AKIN * len(self._having[rare])


def _with_one_key(keys: dict[int, str]) -> Iterator[tuple[int, int]]:
    groups = defaultdict(list)
    for tag, key in keys.items():
        if key:
            groups[key].append(tag)
    return (pair for group in groups.values() for pair in combinations(group[:20], 2))


def _initials(name: str) -> str:
    """Those of three words or more, or else the one word."""
    words = plain(name).split()
    return words[0] if len(words) == 1 else "".join(w[0] for w in words) * (len(words) > 2)


def _cognates(names: dict[int, str]) -> Iterator[tuple[int, int]]:
    """Tags that are alike word for word: "Open Data" and "Offene Daten", but not "Open Aid"."""
    tags = list(names)[:COMPARED_TAGS]
    spelled = [plain(names[tag]) for tag in tags]
    alike = process.cdist(
        spelled, spelled, scorer=fuzz.ratio, score_cutoff=_COGNATE, dtype=np.uint8
    )
    for one, other in np.argwhere(np.triu(alike, 1)).tolist():
        words, others = spelled[one].split(), spelled[other].split()
        are_alike = _are_cognates if len(words) > 1 else _differ_at_the_end
        if len(words) == len(others) and all(map(are_alike, words, others)):
            yield tags[one], tags[other]


def _are_cognates(one: str, other: str) -> bool:
    is_close = one[0] == other[0] and abs(len(one) - len(other)) <= _ENDING
    return one == other or (
        is_close and (one + other).isalpha() and fuzz.ratio(one, other) >= _COGNATE
    )


def _differ_at_the_end(one: str, other: str) -> bool:
    """A word alone needs more: "Transparenz" and "Transparency", but not "Wikipedia"."""
    stem = max(_SHORTEST_STEM, len(one) - _ENDING, len(other) - _ENDING)
    return one[:stem] == other[:stem] and (one + other).isalpha()
