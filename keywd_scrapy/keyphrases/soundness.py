"""Whether what looks like a noun phrase is fit to print, and is no fragment or chance pairing."""

from keywd_scrapy.keyphrases.citation import is_genitive
from keywd_scrapy.keyphrases.passage import Keys, Passage

MAX_PHRASES = 64


def sound_phrases(passage: Passage) -> dict[Keys, list[int]]:
    """The units at which each phrase begins that is worth weighing.

    A long page has more than `MAX_PHRASES`: frequent and early ones go first.
    """
    found = passage.phrases()
    promise = [
        len(starts) * len(starts) * (1 if len(keys) == 1 else 4) / (starts[0] + 30)
        for keys, starts in found.items()
    ]
    rows, sound = list(found), {}
    for at in sorted(range(len(rows)), key=promise.__getitem__, reverse=True):
        starts = found[keys := rows[at]]
        if _is_word(passage, starts) if len(keys) == 1 else _is_phrase(passage, keys, starts):
            sound[keys] = starts
            if len(sound) == MAX_PHRASES:
                break
    return sound


def _is_word(passage: Passage, starts: list[int]) -> bool:
    """Not the word of a date or a measure, an abbreviation, or an adjective: "Genfer"."""
    grammar, at = passage.grammar, starts[0]
    word, unit = passage.parts[2 * at + 1], passage.units[at]
    if unit.key in grammar.measures or word in grammar.clubs:
        return False
    if word[0].isdigit() and passage.classes[2 * at - 1 : 2 * at + 1] in ("N ", "X "):
        return False  # Windows 10-Geräte
    if len(word) == 2 and word.istitle() and passage.parts[2 * at + 2] == ". ":
        return False
    if grammar.name != "de" or word[-1] not in "enrs" or word.islower():
        return True
    if unit.lemma.islower() and passage.is_adjective(at):
        return False
    before_noun = sum([passage.classes[2 * at + 2 : 2 * at + 4] in (" N", " a") for at in starts])
    return 2 * before_noun <= len(starts) or not grammar.is_attribute(word)


def _is_phrase(passage: Passage, keys: Keys, starts: list[int]) -> bool:
    grammar, start, length = passage.grammar, starts[0], len(keys)
    classes = passage.word_classes(start, length)
    if len(set(keys)) < length or (len(starts) == 1 and grammar.doubtful.fullmatch(classes)):
        return False
    if classes[-1] == "9":  # "Formel 1", but not "Abschnitt 8.1"
        return keys[-1].isdecimal() and keys[-2] not in grammar.vague
    return grammar.name != "de" or all(
        _goes_on(passage, at, len(starts)) for at in range(start, start + length - 1)
    )


def _goes_on(passage: Passage, at: int, uses: int) -> bool:
    """Whether a German word and the next are one phrase. Any two nouns may stand side by side."""
    grammar, word, span = passage.grammar, passage.word(at), passage.names.span_of.get(at)
    word_class, following = passage.classes[2 * at + 1], passage.classes[2 * at + 3]
    if (span and span[1] > at + 1) or word_class == "O":
        return True
    is_role = word in grammar.titles or grammar.is_given_name(passage.word(at + 1))
    if is_role or passage.keys[at] in grammar.measures:
        return False
    if word_class == "a" or grammar.is_attribute(word):
        return _is_telling_adjective(passage, at, uses)
    if uses == 1 or following == "O":
        return uses > 1
    if grammar.is_common(word) and following == "N" and not passage.units[at + 1].lemma:
        return False  # what it is, and what it is called: "Innenminister Alfano"
    is_inflected = passage.units[at].lemma.lower() not in ("", word.rpartition("-")[2].lower())
    return not (is_inflected or is_genitive(passage, at) or is_genitive(passage, at + 1))


def _is_telling_adjective(passage: Passage, at: int, uses: int) -> bool:
    """Not a vague one, and not a verb: "Gericht verurteilte Terroristen"."""
    grammar, word = passage.grammar, passage.word(at)
    if passage.keys[at] in grammar.vague and passage.word_classes(at, 1) != "N":
        return False
    if uses == 1 and word.endswith(("te", "ten")) and passage.classes[2 * at - 1] in "NXS":
        return False
    return grammar.is_attribute(word) or not passage.units[at].lemma
