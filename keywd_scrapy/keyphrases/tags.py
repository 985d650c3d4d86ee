"""How well a German phrase serves as a tag, beyond how much its page is about it.

The fitted weights cannot tell, since publishers' tags hold words that say little alone. These are
set by hand, after 600 keywords that were model-labelled as fit to print or not.
"""

from keywd_scrapy.keyphrases.passage import Passage
from keywd_scrapy.lang.lexicon import zipf

_NAME, _VAGUE, _EVERYDAY, _IN_PASSING, _SOURCE = 0.2, -1.5, -1.6, -1.0, -1.5
_EVERYDAY_FROM = 3.4  # a Zipf value: 2.5 uses in a million words
_DWELT_ON = 4  # uses, where one in the title counts twice
_LEAD = 60  # tokens
_BEFORE_SOURCE = frozenset({"laut", "Laut", "gegenüber", "berichtet", "berichtete", "meldete"})
_AFTER_SOURCE = frozenset({"zufolge", "berichtet", "berichtete", "meldet", "meldete"})


def tag_bonus(passage: Passage, starts: list[int], length: int) -> float:
    """What to add to a phrase's score. It is negative for most."""
    start = starts[0]
    if length > 1 and passage.grammar.is_given_name(passage.word(start)):
        return _NAME
    if len(starts) < _DWELT_ON and _is_source(passage, start, length):
        return _SOURCE
    return _word_bonus(passage, starts) if length == 1 else 0.0


def _word_bonus(passage: Passage, starts: list[int]) -> float:
    start, grammar = starts[0], passage.grammar
    word, unit = passage.word(start), passage.units[start]
    first, hyphen, _ = unit.key.partition("-")
    head = unit.key.rpartition("-")[2]
    masculine = (head[:-2], f"{head[:-2]}e") if head.endswith("in") else ()
    if not grammar.vague.isdisjoint((head, *masculine)) or head.endswith(grammar.vague_heads):
        return _VAGUE
    uses = len(starts) + (start < passage.title_length)
    if hyphen:  # made up on the spot of what the page is about: "Merkel-Obama-Meme"
        is_coined = len(first) > 2 and passage.names.counts[first] > uses
        return _IN_PASSING if is_coined and uses < _DWELT_ON else 0.0
    if not unit.lemma:
        return _NAME if uses > 1 and not word.islower() else 0.0
    if uses >= _DWELT_ON or not grammar.is_common(word):
        return 0.0
    excess = min(1.0, max(0.0, zipf(unit.lemma, "de") - _EVERYDAY_FROM))
    bonus = _EVERYDAY * excess * (_DWELT_ON - uses) / (_DWELT_ON - 1)
    return bonus + _IN_PASSING * (uses == 1 and start > _LEAD)


def _is_source(passage: Passage, start: int, length: int) -> bool:
    """Whether a phrase is whom the report cites: "laut N24", "dem Spiegel zufolge"."""
    parts, end = passage.parts, 2 * (start + length)
    if not _AFTER_SOURCE.isdisjoint(parts[end + 1 : end + 2]):
        return True
    before = parts[max(0, 2 * start - 5) : 2 * start]
    return not _BEFORE_SOURCE.isdisjoint(before) or before[-4::2] == ["sagte", "dem"]
