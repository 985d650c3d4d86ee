"""Links to add: a sentence names what another page is about, and its page does not link there."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import log
from typing import NamedTuple

import numpy as np

from keywd_scrapy.questions.advice.names import (
    JOINS,
    MAX_NAME_WORDS,
    Keys,
    Sentence,
    TitleName,
    unambiguous_names,
)
from keywd_scrapy.questions.advice.subjects import SMALL_SITE, Scope, Subjects, spelled

MIN_WORDS, MIN_WORDS_ON_SMALL_SITE = 80, 40
"""A shorter page says little more than the sentence that would link to it."""
COMMON_SHARE, COMMON_FLOOR = 0.1, 8
"""A name that more of a site's pages mention is its daily vocabulary. So is, as a rule, a
single word on more pages than the floor."""
SENTENCE_WORDS = range(6, 60)
LINKS_PER_PAGE = 3
"""So many links are suggested from one page, and so many to one."""

_ENDS_SENTENCE = re.compile(r"[^\w\n]*?[.!?。！？][\"'“”»«)]*")
_BEFORE_SENTENCE = re.compile(r".*[\s。！？]", re.DOTALL)
_CODE = re.compile(r"[={}\\]")


class MissingLink(NamedTuple):
    """`source` names the subject of `target` `tf` times. `match` is where the link belongs."""

    source: str
    target: str
    term: str
    tf: int
    before: str
    match: str
    after: str

    @property
    def sentence(self) -> str:
        """The sentence that is to hold the link."""
        return self.before + self.match + self.after


def missing_links(subjects: Subjects) -> list[MissingLink]:
    """The links worth adding, the surest first."""
    names, numbers = unambiguous_names(subjects), subjects.positions.vocabulary.key_numbers
    spellings = [name.spellings(numbers) for name in names]
    places = _places(subjects, set().union(*spellings))
    scored: list[tuple[float, MissingLink]] = []
    for name, rows in zip(names, spellings, strict=True):
        own = sorted(at for row in rows for at in places[name.subject.scope, row])
        mentions = _mentions(subjects, name, own)
        is_rare = len(mentions) <= max(
            COMMON_FLOOR, COMMON_SHARE * subjects.sizes[name.subject.scope]
        )
        least = MIN_WORDS_ON_SMALL_SITE if subjects.is_on_small_site(name.subject) else MIN_WORDS
        is_stub = subjects.size(name.subject.page) < least
        if len(mentions) > 1 and not is_stub and is_rare and _is_its_subject(name, mentions):
            scored += _links_to(subjects, name, mentions)
    scored.sort(key=lambda pair: (-pair[0], -len(pair[1].match), pair[1]))
    return list(_best(link for _, link in scored))


def _places(subjects: Subjects, wanted: set[Keys]) -> defaultdict[tuple[Scope, Keys], list[int]]:
    """Where each row of keys begins in each scope. All are taken a word further at once."""
    positions, keys = subjects.positions, subjects.positions.keys
    size = len(positions.vocabulary.key_numbers)
    found: defaultdict[tuple[Scope, Keys], list[int]] = defaultdict(list)
    at = np.flatnonzero(subjects.in_text)
    state = np.zeros(len(at), np.int64)
    begun: dict[Keys, int] = {(): 0}
    for length in range(1, MAX_NAME_WORDS + 1):
        rows = {row[:length] for row in wanted if len(row) >= length}
        steps = sorted((begun[row[:-1]] * size + row[-1], row) for row in rows)
        codes, taken = np.array([*(code for code, _ in steps), -1]), state * size + keys[at]
        state = np.searchsorted(codes[:-1], taken)
        at, state = at[codes[state] == taken], state[codes[state] == taken]
        begun = {row: number for number, (_, row) in enumerate(steps)}
        ends = np.array([row in wanted for row in begun], bool)[state]
        for place, number in zip(at[ends].tolist(), state[ends].tolist(), strict=True):
            scope = subjects.scopes[positions.documents.item(place)]
            found[scope, steps[number][1]].append(place - length + 1)
        goes_on = positions.vocabulary.where(positions.gaps[at + 1], JOINS, whole=True)
        at, state = at[goes_on] + 1, state[goes_on]
    return found


def _mentions(subjects: Subjects, name: TitleName, places: list[int]) -> dict[int, list[int]]:
    """The places on each page. The name's own page is always among them."""
    mentions: dict[int, list[int]] = {name.subject.page: []}
    for place in places:
        mentions.setdefault(subjects.positions.documents.item(place), []).append(place)
    return mentions


def _is_its_subject(name: TitleName, mentions: dict[int, list[int]]) -> bool:
    """Whether no page says more about the name than the one that has it in its title."""
    own, is_word = len(mentions[name.subject.page]), len(name.words) == 1
    least = 3 if is_word else 0 if name.is_whole else 2
    most = max(len(places) for page, places in mentions.items() if page != name.subject.page)
    return own >= least and max(own, name.subject.lead.tf) >= most


def _links_to(
    subjects: Subjects, name: TitleName, mentions: dict[int, list[int]]
) -> Iterator[tuple[float, MissingLink]]:
    """Each link with its score. A sentence that pages share is a stock phrase."""
    target, term, urls = name.subject, spelled(name.words), subjects.corpus.urls
    sources = [page for page in mentions if _could_link(subjects, page, target.page, term)]
    # Where the name is a line of its own, it heads a section or an option of that page.
    namesakes = {p for p in sources if any(_is_line(subjects, at, name) for at in mentions[p])}
    if len(namesakes) > 1 and len(name.words) == 1:
        return
    found = []
    for page in sources:
        if page not in namesakes and (best := _best_mention(subjects, name, page, mentions)):
            link = MissingLink(urls[page], target.url, term, len(mentions[page]), *best[1])
            found.append((best[0], link))
    uses = Counter(link.sentence for _, link in found)
    yield from ((score, link) for score, link in found if uses[link.sentence] == 1)


def _best_mention(
    subjects: Subjects, name: TitleName, page: int, mentions: dict[int, list[int]]
) -> tuple[float, Sentence] | None:
    """The score is the cosine of the pages apart from the name, and 1 more if it is cited."""
    target = name.subject
    found = filter(None, (_sentence(subjects, place, name) for place in mentions[page]))
    sentences = [s for s in found if not (s.is_aside or "".join(s) in subjects.text(target.page))]
    cosine = subjects.similarity(page, target.page, without=name.keys) if sentences else 0
    doubt = log(subjects.sizes[target.scope] / SMALL_SITE)
    is_related = cosine >= 0.025 * doubt
    if (is_related or len(name.words) > 1) and (
        cited := next(filter(name.is_cited_in, sentences), None)
    ):
        return 1 + cosine, cited
    least_uses, is_widespread = 3 + 3 * doubt, len(mentions) > COMMON_FLOOR
    meant = (s for s in sentences if is_related and name.is_meant_in(s, least_uses, is_widespread))
    return next(((cosine, sentence) for sentence in meant), None)


def _is_line(subjects: Subjects, place: int, name: TitleName) -> bool:
    positions, end = subjects.positions, place + len(name.words)
    labels = positions.vocabulary.forms[positions.gaps[end]].startswith(":")
    return not positions.in_paragraph[place] and (labels or not positions.in_paragraph[end])


def _could_link(subjects: Subjects, page: int, target: int, term: str) -> bool:
    """Plain texts cannot, a front's links change by the hour, and the name may be linked."""
    if page == target or subjects.is_front[page] or subjects.in_two_editions(page, target):
        return False
    links = subjects.links(page)
    is_linked = any(term.casefold() in link.anchor.casefold() for link in links)
    return bool(links or subjects.is_html[page]) and not (
        is_linked or subjects.links_to(page, target)
    )


def _sentence(subjects: Subjects, place: int, name: TitleName) -> Sentence | None:
    """What stands before, at and after a mention. None for a heading, a label or code."""
    positions, forms = subjects.positions, subjects.positions.vocabulary.forms
    start, end = place, place + len(name.words)
    stop, goes_on = end, positions.in_sentence
    while goes_on[start] and place - start < SENTENCE_WORDS.stop:
        start -= 1
    while goes_on[stop] and stop - end < SENTENCE_WORDS.stop:
        stop += 1
    closing = _ENDS_SENTENCE.match(forms[positions.gaps[stop]])
    if not closing or stop - start not in SENTENCE_WORDS:
        return None
    pairs = zip(positions.gaps[start:stop], positions.tokens[start:stop], strict=True)
    parts = [forms[number] for pair in pairs for number in pair]
    parts[0] = _BEFORE_SENTENCE.sub("", parts[0])
    if _CODE.search("".join(parts)):
        return None
    first, last = 2 * (place - start) + 1, 2 * (end - start)
    return Sentence(*map("".join, (parts[:first], parts[first:last], [*parts[last:], closing[0]])))


def _best(links: Iterable[MissingLink]) -> Iterator[MissingLink]:
    """The first link between two pages, and the first few from and to each."""
    pairs, sources, targets = set(), Counter[str](), Counter[str]()
    for link in links:
        has_room = max(sources[link.source], targets[link.target]) < LINKS_PER_PAGE
        if has_room and link[:2] not in pairs:
            pairs.add(link[:2])
            sources[link.source] += 1
            targets[link.target] += 1
            yield link
