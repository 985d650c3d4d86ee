"""Which capitalised words on a page belong together as one name, so that no keyword cuts it.

German capitalises every noun, so there "Sarkozy Kandidatur" and "Kanzlerin Merkel" have to be told
from "Nicolas Sarkozy". The evidence is the dictionary, a list of given names, and the page itself.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable

from keywd_scrapy.keyphrases.grammar import Grammar

MAX_NAME_LENGTH = 6

Span = tuple[int, int]
"""The first unit of a name, and the one after its last."""

_PAIR = re.compile("[NXI](?=( O(?: D)?)? [NX]| 9(?! [NXa]|\\.N))")
_HEADING = 40
_SHORT_NOUN = 5
_LONGEST_SURNAME = 11


class Names:
    """The names of several words among a passage's units. See `Passage` for the arguments."""

    def __init__(
        self,
        grammar: Grammar,
        parts: list[str],
        classes: str,
        keys: tuple[str, ...],
        spellings: Container[str],
    ) -> None:
        self._grammar, self._parts, self._classes, self._keys = grammar, parts, classes, keys
        self._spellings = spellings
        self.counts = Counter(keys)
        """How often each key stands in the passage."""
        self.spans: list[Span] = []
        """The names, in order."""
        self.span_of: dict[int, Span] = {}
        """The name that each unit is part of."""
        pairs: dict[tuple[str, ...], list[int]] = {}
        for match in _PAIR.finditer(classes):
            left = match.start() // 2
            right = left + 1 + len(match[1] or "") // 2
            pairs.setdefault(keys[left : right + 1], []).append(left)
        bound = [
            (left, left + len(pair) - 1)
            for pair, lefts in pairs.items()
            if self._belong_together(lefts, len(pair) - 1)
            for left in lefts
        ]
        self._join(sorted(bound))

    def whole(self, starts: list[int], length: int) -> Span | None:
        """The name that a phrase stands for, if it is only a piece of one."""
        span_of, last = self.span_of, length - 1
        if length == 1 and span_of.keys().isdisjoint(starts):
            return None
        cut = [
            span
            for start in starts
            if (span := span_of.get(start) or span_of.get(start + last))
            and (span[0] < start or span_of.get(start + last, span)[1] > start + length)
        ]
        if not cut:
            return None
        uses = [self._keys[start:end] for start, end in cut]
        name = uses[0] if uses.count(uses[0]) == len(uses) else _commonest(uses)
        span = cut[uses.index(name)]
        if length == 1 and self._is_whole_itself(starts[0], span):
            return span if uses.count(name) == len(starts) > 2 else None
        if len(cut) < len(starts):
            return span if self._is_short_for(starts, length, span, len(cut)) else None
        return None if span[0] in starts and self._is_brand(starts[0], uses, length) else span

    def _is_brand(self, at: int, names: Iterable[tuple[str, ...]], length: int) -> bool:
        """Whether a phrase opens different names, as "Microsoft" does."""
        word, sequels = self._word(at), {keys[length] for keys in names if keys[length:]}
        return len(sequels) > 1 and len(word) > 3 and not self._grammar.is_given_name(word)

    def _is_whole_itself(self, at: int, span: Span) -> bool:
        """A place, an acronym or a long noun is a keyword even if the page has it in a name."""
        grammar, word = self._grammar, self._word(at)
        if grammar.is_given_name(self._word(span[0])):
            return False
        if "O" in self._classes[2 * span[0] : 2 * span[1]]:
            return self._keys[at] in grammar.places
        is_noun = len(word) > _SHORT_NOUN and grammar.is_common(word)
        return is_noun or (word.isupper() and len(word) > 2) or self._keys[at] in grammar.places

    def _is_short_for(self, starts: list[int], length: int, span: Span, inside: int) -> bool:
        """Whether a phrase that also stands alone means the name: "Kohl" after "Helmut Kohl"."""
        grammar, (first, end), word = self._grammar, span, self._word(starts[0])
        is_introduced = any(start in self.span_of for start in starts[:2])
        if first in starts:
            if length > 1 or grammar.is_given_name(word):
                return 2 * inside > len(starts)
            goes_on = self._classes[2 * first + 3] in "O9"  # "Tour" after "Tour de France"
            return goes_on and is_introduced and word.istitle()
        if end - length not in starts:
            return False
        if grammar.is_given_name(self._word(first)):
            return True
        is_proper = word.istitle() and not grammar.is_common(word)
        return is_introduced and is_proper and self.counts[self._keys[first]] == inside

    def _belong_together(self, lefts: list[int], distance: int) -> bool:
        grammar = self._grammar
        for at in lefts:  # the first use inside a clause, or else the last
            if self._classes[2 * at] == " ":
                break
        left, right = self._word(at), self._word(at + distance)
        if left in grammar.titles or self._keys[at] in grammar.measures or self._is_genitive(at):
            return False
        if self._classes[2 * at + 3] == "9":  # Formel 1
            is_counted = self._keys[at] in grammar.vague or self._keys[at] in grammar.places
            return len(lefts) > 1 and len(right) < 4 and right.isdecimal() and not is_counted
        if distance > 1:
            return self._is_joined_by_particle(at, distance, len(lefts))
        if left in grammar.clubs:
            return True
        if grammar.is_given_name(left):
            return len(right) <= _LONGEST_SURNAME or not grammar.is_common(right)
        is_label = left.isupper() and len(left) > _SHORT_NOUN and right.istitle()
        if is_label or (grammar.is_given_name(right) and grammar.is_common(left)):
            return False
        if len(lefts) == 1 and (grammar.is_given_name(right) or self._is_heading(at)):
            return False
        if grammar.name == "de":
            return self._is_german_name(at, len(lefts))
        return self._classes[2 * at] != "." or len(lefts) > 1 or not grammar.unit(left).lemma

    def _is_joined_by_particle(self, at: int, distance: int, uses: int) -> bool:
        """Tour de France and Ursula von der Leyen, but not "Verbot von Waffen"."""
        grammar, right = self._grammar, self._word(at + distance)
        if grammar.is_given_name(self._word(at)):
            return True
        if self._word(at + 1) not in grammar.prepositions:
            return True
        return uses > 1 and grammar.name != "de" and not grammar.is_given_name(right)

    def _is_german_name(self, at: int, uses: int) -> bool:
        grammar, left, right = self._grammar, self._word(at), self._word(at + 1)
        is_inside = self._classes[2 * at] == " "
        if grammar.is_adjective(left):
            return is_inside and grammar.is_common(right) and not grammar.is_given_name(right)
        is_noun = grammar.is_common(left) or self._keys[at] in grammar.vague
        if is_noun and (self._is_genitive(at + 1) or self._keys[at] in grammar.vague) and uses == 1:
            return False  # im Norden Malis
        alone = [self.counts[self._keys[at + n]] - uses for n in (0, 1)]
        if uses == 1 and (all(alone) or self._keys[at] in grammar.places):
            return False
        if not grammar.is_common(left):
            is_plain = len(right) <= _SHORT_NOUN + 3 and grammar.unit(right).lemma == right
            is_foreign = is_plain and not alone[0] and left.istitle() and left[-1] != "s"
            return uses > 1 or is_foreign or not grammar.is_common(right)  # Tea Party
        if grammar.unit(left).lemma != left or len(left) > _SHORT_NOUN:
            return uses > 1 and not any(alone) and grammar.is_common(right)
        follows_article = self._classes[2 * at - 1 : 2 * at + 1] in ("D ", "a ", "9 ")
        return uses > 1 or not (follows_article or grammar.is_common(right))

    def _is_genitive(self, at: int) -> bool:
        word = self._word(at)
        if word[-1] != "s" or self._grammar.is_given_name(word):
            return False
        terms = self._grammar.unit(word).terms
        is_declined = bool(terms) and terms[-1][1][-1] != "s"
        if word.endswith(("'s", "’s")):
            return self._grammar.name != "de"
        return is_declined or word[:-1] in self._spellings

    def _is_heading(self, at: int) -> bool:
        """Whether a unit's whole line is in capitals and stop words, which then say nothing."""
        if self._grammar.name == "de":
            return False
        before = self._classes[max(0, 2 * at - _HEADING) : 2 * at + 1].rpartition(".")[2]
        return (before + self._classes[2 * at + 1 : 2 * at + _HEADING].partition(".")[0]).isupper()

    def _join(self, pairs: list[tuple[int, int]]) -> None:
        spans: list[list[int]] = []
        for left, right in pairs:
            if spans and spans[-1][1] == left + 1:
                spans[-1][1] = right + 1
            else:
                spans.append([left, right + 1])
        for start, end in spans:
            if end - start <= MAX_NAME_LENGTH:
                self.spans.append((start, end))
                self.span_of.update(dict.fromkeys(range(start, end), (start, end)))

    def _word(self, at: int) -> str:
        return self._parts[2 * at + 1]


def _commonest(names: list[tuple[str, ...]]) -> tuple[str, ...]:
    counts = Counter(names)
    return max(counts, key=lambda keys: (counts[keys], len(keys)))
