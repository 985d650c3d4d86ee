"""Pages that compete: their titles promise the same, and their texts say much the same."""

import re
from collections import defaultdict
from itertools import combinations, takewhile
from math import log
from typing import NamedTuple

from keywd_scrapy.questions.advice.subjects import (
    Subject,
    Subjects,
    TitleWord,
    rarity,
    spelled,
)

MIN_WORDS = 40
MIN_SIMILARITY, MIN_SIMILARITY_ON_LARGE_SITE = 0.08, 0.4
"""The least cosine grows with the site, from the one to the other."""
SAME_TITLE_SIMILARITY = 0.7
"""A title such as "Options" may head anything, so there the texts must show more."""
MAX_GROUP = 4
"""More titles around one term are a series: add, delete, show, apply and edit a layer mask."""

_ENDS_PART = re.compile(r" [-–—] |[:：]")


class Rivalry(NamedTuple):
    """Pages on one subject, the highest PageRank first. `similarity` is their lowest cosine."""

    term: str
    urls: tuple[str, ...]
    similarity: float


def rivalries(subjects: Subjects) -> list[Rivalry]:
    """The groups in which each page competes with every other, the most alike first."""
    cosines = {
        (one.page, other.page): cosine
        for one, other in _candidates(subjects)
        if (cosine := _rivalry(subjects, one, other))
        and not subjects.in_two_editions(one.page, other.page)
    }
    by_page = {subject.page: subject for subject in subjects.titled}
    ranks = subjects.corpus.column("pagerank")
    found = []
    for pages in _cliques(cosines):
        group = sorted((by_page[page] for page in pages), key=lambda s: (-ranks[s.url], s.url))
        lowest = min(cosines[pair] for pair in combinations(sorted(pages), 2))
        found.append(Rivalry(_shared(group), tuple(s.url for s in group), round(lowest, 3)))
    return sorted(found, key=lambda rivalry: (-rivalry.similarity, rivalry.urls))


def _candidates(subjects: Subjects) -> set[tuple[Subject, Subject]]:
    """Pairs whose titles have the same words, or share a weighty one, in the corpus's order."""
    groups = defaultdict(list)
    for subject in subjects.titled:
        if not subjects.is_front[subject.page] and subjects.size(subject.page) >= MIN_WORDS:
            least = subject.lead.weight * (0.5 if subjects.is_on_small_site(subject) else 1)
            weighty = {(word.key,) for word in subject.terms if word.weight >= least}
            for keys in {_wording(subject), *weighty}:
                groups[subject.scope, keys].append(subject)
    small = (group for group in groups.values() if len(group) <= MAX_GROUP)
    return {pair for group in small for pair in combinations(group, 2)}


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
        by_size = 0.2 * log(subjects.sizes[one.scope] / 35)
        least = min(max(MIN_SIMILARITY, by_size), MIN_SIMILARITY_ON_LARGE_SITE)
    if (cosine := subjects.similarity(one.page, other.page)) < least:
        return 0
    if any(_refers_to(subjects, *side) for side in sides):
        return 0
    return cosine if subjects.is_on_small_site(one) or _is_sure(subjects, one, other) else 0


def _is_sure(subjects: Subjects, one: Subject, other: Subject) -> bool:
    """What a large site asks on top. Links to the next and the previous page go both ways."""
    sides = (one, other), (other, one)
    shared = (word for word in one.words if word.key in _wording(other))
    is_one_way = len({bool(subjects.links_to(a.page, b.page)) for a, b in sides}) > 1
    is_apart = any(_has_own_topic(subjects, *side) or _is_filed_apart(*side) for side in sides)
    return rarity(shared, one.scope[1]) >= 2 and not (is_one_way or is_apart)


def _is_filed_apart(page: Subject, rival: Subject) -> bool:
    """Whether a title begins with what it is a part of, as "Mail wizard: add an address" does."""
    first_part = list(takewhile(lambda word: not _ENDS_PART.search(word.gap), page.words))
    return 0 < len(first_part) < len(page.words) and all(
        word.key not in _wording(rival) for word in first_part
    )


def _has_own_topic(subjects: Subjects, page: Subject, rival: Subject) -> bool:
    """Whether a text dwells on a term about as much as on its title's, and the rival does not."""
    main = subjects.main_terms(page)
    return any(
        tf >= 3 * max(1, subjects.tf(rival.page, key))
        for key, tf in main.items()
        if key != page.lead.key
    )


def _has_own_angle(subjects: Subjects, page: Subject, rival: Subject) -> bool:
    """Whether a page is mainly about something else, or its title names what sets it apart."""
    lead, theirs = page.lead, {word.key for word in rival.words}
    if lead.tf < 2 or lead.key not in theirs or not subjects.is_borne_out(page):
        return True
    if ";" in subjects.titles[page.page]:
        return True  # It gathers several subjects.
    shares_a_phrase = sum(word.key in theirs for word in page.terms) > 1
    is_lenient = subjects.is_on_small_site(page)

    def sets_apart(word: TitleWord) -> bool:
        if not word.form.isalpha():
            return True  # a year, a version or a part
        # In a title, a word in lower case is mostly the task: add, delete, show.
        is_aside = word.tf == 1 and (shares_a_phrase or (is_lenient and word.form.istitle()))
        if 3 * word.tf <= lead.tf and (word.is_stop or is_aside):
            return False
        return word.tf > (1 + (word.is_stop or is_lenient)) * subjects.tf(rival.page, word.key)

    return any(sets_apart(word) for word in page.words if word.key not in theirs)


def _refers_to(subjects: Subjects, page: Subject, rival: Subject) -> bool:
    """Whether the text, and not just a menu, links to the rival: then the author meant both."""
    anchors = [link.anchor for link in subjects.links_to(page.page, rival.page) if link.anchor]
    return bool(anchors) and any(map(subjects.text(page.page).__contains__, anchors))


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
