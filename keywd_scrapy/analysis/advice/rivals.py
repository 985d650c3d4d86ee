"""Pages that compete: their titles promise the same, and their texts say much the same."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations, takewhile
from math import log
from typing import NamedTuple

from keywd_scrapy.analysis.advice.subjects import (
    SMALL_SITE,
    Subject,
    Subjects,
    Word,
    rarity,
    spelled,
)

MIN_WORDS = 40
SAME_TITLE_SIMILARITY = 0.7
"""A title such as "Options" may head anything, so there the texts must show more."""
MIN_MIRRORED = 3
"""Two folders that share so many paths are editions: for two products, versions or regions."""
MAX_GROUP = 4
"""More titles around one term are a series: add, delete, show, apply and edit a layer mask."""


class Rivalry(NamedTuple):
    """Pages on one subject, the highest PageRank first. `similarity` is their lowest cosine."""

    term: str
    urls: tuple[str, ...]
    similarity: float


def rivalries(subjects: Subjects) -> list[Rivalry]:
    """The groups in which each page competes with every other, the most alike first."""
    editions = _Editions(subjects.corpus.urls)
    cosines = {
        (one.page, other.page): cosine
        for one, other in _candidates(subjects)
        if (cosine := _rivalry(subjects, one, other)) and not editions.part(one.url, other.url)
    }
    by_page = {subject.page: subject for subject in subjects.titled}
    ranks = subjects.corpus.column("pagerank")
    found = []
    for pages in _cliques(cosines):
        group = sorted((by_page[page] for page in pages), key=lambda s: (-ranks[s.url], s.url))
        lowest = min(cosines[pair] for pair in combinations(sorted(pages), 2))
        found.append(Rivalry(_shared(group), tuple(s.url for s in group), round(lowest, 3)))
    return sorted(found, key=lambda rivalry: (-rivalry.similarity, rivalry.urls))


def _candidates(subjects: Subjects) -> Iterator[tuple[Subject, Subject]]:
    """Pairs whose titles have the same words, or the same lead, in the corpus's order."""
    namesakes, by_lead = defaultdict(list), defaultdict(list)
    for subject in subjects.titled:
        if not subjects.is_front[subject.page] and subjects.size(subject.page) >= MIN_WORDS:
            namesakes[subject.scope, _wording(subject)].append(subject)
            by_lead[subject.scope, subject.lead.key].append(subject)
    for group in namesakes.values():
        yield from combinations(group, 2) if len(group) <= MAX_GROUP else ()
    for group in by_lead.values():
        if len(group) <= MAX_GROUP:
            yield from (p for p in combinations(group, 2) if _wording(p[0]) != _wording(p[1]))


def _rivalry(subjects: Subjects, one: Subject, other: Subject) -> float:
    """The cosine of two pages if they compete, and else 0."""
    sides = (one, other), (other, one)
    if _signs(subjects, one) != _signs(subjects, other):
        return 0
    if _wording(one) == _wording(other):
        least = SAME_TITLE_SIMILARITY
    elif any(_has_own_angle(subjects, *side) for side in sides):
        return 0
    else:
        # The larger the site, the more alike two of its pages may be by chance.
        least = min(max(0.2, 0.12 * log(subjects.sizes[one.scope] / 5)), SAME_TITLE_SIMILARITY)
    if (cosine := subjects.similarity(one.page, other.page)) < least:
        return 0
    shared = (word for word in one.words if word.key in _wording(other))
    is_meant = any(_has_own_topic(subjects, *side) or _refers_to(subjects, *side) for side in sides)
    return 0 if is_meant or rarity(shared, one.scope[1]) < 2 else cosine


def _has_own_topic(subjects: Subjects, page: Subject, rival: Subject) -> bool:
    """Whether a text dwells on a term about as much as on its title's, and the rival does not."""
    if subjects.sizes[page.scope] <= 2 * SMALL_SITE:
        return False  # On a small site, any word that a text repeats looks like that.
    main = subjects.main_terms(page)
    return any(
        tf >= 3 * max(1, subjects.tf(rival.page, key))
        for key, tf in main.items()
        if key != page.lead.key
    )


def _has_own_angle(subjects: Subjects, page: Subject, rival: Subject) -> bool:
    """Whether a page is mainly about something else, or its title names what sets it apart."""
    lead, theirs = page.lead, {word.key for word in rival.words}
    if lead.tf < 2 or not subjects.is_borne_out(page):
        return True
    if ";" in subjects.titles[page.page]:
        return True  # It gathers several subjects.
    shares_a_phrase = sum(word.key in theirs for word in page.terms) > 1

    def sets_apart(word: Word) -> bool:
        if not word.form.isalpha():
            return True  # a year, a version or a part
        is_passing = 3 * word.tf <= lead.tf and (word.is_stop or (shares_a_phrase and word.tf == 1))
        return not is_passing and word.tf > (1 + word.is_stop) * subjects.tf(rival.page, word.key)

    return any(sets_apart(word) for word in page.words if word.key not in theirs)


def _refers_to(subjects: Subjects, page: Subject, rival: Subject) -> bool:
    """Whether the text, and not just a menu, links to the rival: then the author meant both."""
    anchors = [link.anchor for link in subjects.links_to(page.page, rival.page) if link.anchor]
    return bool(anchors) and any(map(subjects.text(page.page).__contains__, anchors))


class _Editions:
    """The folders of a site that mirror one another."""

    def __init__(self, urls: list[str]) -> None:
        self._urls = sorted(urls)
        self._paths = cache(self._paths_under)

    def part(self, url: str, other: str) -> bool:
        """Whether two pages stand in different editions."""
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(url, other, strict=False))
        fork = url.rfind("/", 0, len(list(shared))) + 1
        folders = [each[: each.find("/", fork) + 1] for each in (url, other)]
        if not all(folders):
            return False
        return len(self._paths(folders[0]) & self._paths(folders[1]) - {""}) >= MIN_MIRRORED

    def _paths_under(self, folder: str) -> set[str]:
        start, stop = (bisect_left(self._urls, folder + end) for end in ("", "\U0010ffff"))
        return {url.removeprefix(folder) for url in self._urls[start:stop]}


def _cliques(cosines: dict[tuple[int, int], float]) -> list[list[int]]:
    """Each page joins one group at most, that of its closest rival."""
    group_of: dict[int, list[int]] = {}
    groups = []
    for pair in sorted(cosines, key=lambda pair: (-cosines[pair], pair)):
        free = [page for page in pair if page not in group_of]
        if len(free) == 2:
            groups.append(free)
            group_of |= dict.fromkeys(pair, free)
        elif free:
            page, group = free[0], group_of[sum(pair) - free[0]]
            if all((min(page, other), max(page, other)) in cosines for other in group):
                group.append(page)
                group_of[page] = group
    return groups


def _wording(subject: Subject) -> tuple[int, ...]:
    return tuple(word.key for word in subject.words)


def _signs(subjects: Subjects, subject: Subject) -> str:
    """What a title has beside words and punctuation, as `Operator +` has."""
    return "".join(sign for sign in subjects.titles[subject.page] if sign in "+*/\\^<>=%#$@")


def _shared(group: list[Subject]) -> str:
    """The words around the first title's lead that every title has."""
    keys = set.intersection(*({word.key for word in subject.words} for subject in group))
    words = group[0].words
    start = stop = words.index(group[0].lead)
    while start and words[start - 1].key in keys:
        start -= 1
    while stop < len(words) and words[stop].key in keys:
        stop += 1
    terms = [at for at in range(start, stop) if not words[at].is_stop]
    return spelled(words if stop - start == len(words) else words[terms[0] : terms[-1] + 1])
