"""Word classes corrected by what stands around a unit, and by its other uses on the page."""

import re
from collections import Counter
from collections.abc import Container
from functools import lru_cache
from itertools import compress, count, repeat
from operator import not_

from keywd_scrapy.keyphrases.grammar import Grammar, Unit
from keywd_scrapy.lang.lemmas import german

_SENTENCE_END = re.compile(r"[.!?:\n。！？|„“«•]")
_CODE_BEFORE = ("/", "\\", "%", "=", "$", "<", "{", "_", "--", " .", "*.")
_CODE_AFTER = ("/", "\\", "=", "_", "[")
_DASHES = (" – ", " - ", " — ")
_CUT_OFF = ("- ", "-,", "-/")
_GAP_CLASSES = {" ": " ", "": " ", "'": " ", "’": " ", ", ": ",", ". ": ".", ".\n": ".", "\n": "."}
_TITLE_SEPARATOR = re.compile(r"\s[-–—·•»›]\s|\||::")
_CAPITAL_AT_START = re.compile(r"\.N")
_IS_CAPITAL = bytes(code == ord("N") for code in range(256))
_INITIAL = re.compile(r"[NI] [SFDPM](?=\.[NIV])")
_BEFORE_CAPITAL = re.compile("[^NXI9 .,](?= [NX])")
_BEFORE_ARTICLE = re.compile("N(?<=N N)(?= [DF] N)")
_FOREIGN_ARTICLE = re.compile("F(?<=N O F)(?= N)")
_LETTER = re.compile(r"[A-Z]\. ")
_OPENER = re.compile("(?!Sie$|Ihr|Ihnen|D[ie][ci]|Du$|Dir|Eu[ce])[A-Z][a-z]+")  # no polite pronoun
_INSTITUTIONS = ("amt", "agentur", "institut", "ministerium", "zentrum", "anstalt", "gerichtshof")
_BODIES = ("Akademie", "Bund", "Gewerkschaft", "Verband", "Zentralrat")
_LOWER_CASE = "nsaegv"
_MASKED = str.maketrans(dict.fromkeys(_LOWER_CASE, "S"))


def classify(
    grammar: Grammar,
    parts: list[str],
    units: list[Unit],
    keys: list[str],
    title_length: int,
    spellings: Container[str],
) -> str:
    """`Passage.classes`. Whatever may be in no phrase becomes an S."""
    classes = ["."] * len(parts)
    classes[1::2] = [unit.word_class for unit in units]
    _classify_gaps(classes, parts)
    masked = _stop_phrases(grammar, keys) + _site_names(parts, units, keys, title_length)
    for indexes in masked:
        classes[2 * indexes.start + 1 : 2 * indexes.stop : 2] = "S" * len(indexes)
    _doubt_capitals(classes, grammar, parts, keys, spellings)
    _complete_names(classes, grammar, parts)
    _admit_stop_words(classes, grammar, parts)
    _find_nouns(classes, grammar, parts)
    return _without_foreign_sentences("".join(classes)).replace("F", "S")


def _classify_gaps(classes: list[str], parts: list[str]) -> None:
    """Also masks pieces of code ("/usr/bin") and of compounds ("Hoch- und Tiefbau")."""
    classes[2:-1:2] = usual = list(map(_GAP_CLASSES.get, parts[2:-1:2], repeat("")))
    for at in compress(count(2, 2), map(not_, usual)):
        gap = parts[at]
        classes[at], cuts_off, follows_code, precedes_code = _read_gap(gap)
        if cuts_off or (follows_code and parts[at - 1].islower()):
            classes[at - 1] = "S"
        if gap in _DASHES:
            _mask_dateline(classes, parts, at - 1)
        if gap == ":" and parts[at - 1].isdecimal():  # the rest of "4:1-Erfolg"
            classes[at + 1] = "S"
        if precedes_code and parts[at + 1].islower():
            classes[at + 1] = "S"


@lru_cache(maxsize=1000)
def _read_gap(gap: str) -> tuple[str, bool, bool, bool]:
    """Its class, and whether it cuts off a compound, may follow code, and may precede code."""
    signs = gap.startswith(_CUT_OFF), gap.startswith(_CODE_AFTER), gap.endswith(_CODE_BEFORE)
    return "." if _SENTENCE_END.search(gap) else ",", *signs


def _mask_dateline(classes: list[str], parts: list[str], last: int) -> None:
    """Where a report was filed, before a dash: "Wien/Berlin – ". It is seldom its subject."""
    first = last
    while first > 2 and last - first < 6 and parts[first - 1] == "/":
        first -= 2
    if (
        first > 1
        and parts[first - 1].endswith((". ", "\n"))
        and set(classes[first : last + 1 : 2]) == {"N"}
    ):
        classes[first : last + 1 : 2] = "S" * ((last - first) // 2 + 1)


def _stop_phrases(grammar: Grammar, keys: list[str]) -> list[range]:
    phrases = grammar.stop_phrases
    return [
        range(start, start + len(phrase))
        for start in compress(count(), map(phrases.__contains__, keys))
        for phrase in phrases[keys[start]]
        if keys[start : start + len(phrase)] == phrase
    ]


def _site_names(
    parts: list[str], units: list[Unit], keys: list[str], title_length: int
) -> list[range]:
    """The pieces of a title like "Subject | Site" that the text does not take up.

    A name that stands in every title but in no text has no df to give it away.
    """
    cuts = [i for i in range(1, title_length) if _TITLE_SEPARATOR.search(parts[2 * i])]
    if not cuts:
        return []
    in_text = set(keys[:title_length]).intersection(keys[title_length:])
    pieces = list(map(range, [0, *cuts], [*cuts, title_length]))
    unused = [
        piece
        for piece in pieces
        if sum(1 if keys[i] in in_text else -1 for i in piece if units[i].terms) <= 0
    ]
    return unused[1:] if unused == pieces else unused


def _doubt_capitals(
    classes: list[str],
    grammar: Grammar,
    parts: list[str],
    keys: list[str],
    spellings: Container[str],
) -> None:
    """A capital at a sentence's start says nothing; the word's other uses may."""
    in_order = "".join(classes)
    inside = in_order.replace(".N", "..")[1::2]
    capitals = set(compress(keys, inside.encode().translate(_IS_CAPITAL)))
    for match in _CAPITAL_AT_START.finditer(in_order):
        at = match.end() - 1
        if keys[at // 2] not in capitals:
            classes[at] = _class_at_start(grammar, parts[at], spellings)


def _class_at_start(grammar: Grammar, word: str, spellings: Container[str]) -> str:
    lower, lemma = word.lower(), grammar.unit(word).lemma
    if grammar.name == "de" and lower in grammar.language.stop_list.entries:
        return "S"  # "Laut" is a noun only inside a sentence
    if grammar.name != "de" or not lemma:
        word_class = grammar.open_class(lower)
        return word_class if word_class == "V" or lower in spellings else "I"
    if lower not in spellings and (lemma[0].isupper() or not german(lower)):
        return "I"
    return "a" if grammar.is_adjective(lower) else "V"


def _complete_names(classes: list[str], grammar: Grammar, parts: list[str]) -> None:
    """Initials and particles: George W. Bush, Alexander Van der Bellen, Fernando de la Rúa."""
    in_order = "".join(classes)
    for match in _INITIAL.finditer(in_order):
        at = match.start() + 2
        if grammar.is_given_name(parts[at - 2]) and _LETTER.fullmatch(parts[at] + parts[at + 1]):
            classes[at : at + 3] = "X N"
    for match in _BEFORE_ARTICLE.finditer(in_order):
        if parts[match.start()] in ("Van", "Von", "De"):
            classes[match.start()] = "O"
    for match in _FOREIGN_ARTICLE.finditer(in_order):
        if parts[match.start() - 2 : match.start() + 1 : 2] == ["de", "la"]:
            classes[match.start()] = "D"


def _admit_stop_words(classes: list[str], grammar: Grammar, parts: list[str]) -> None:
    """Those that are part of a name: Den Haag, Lula da Silva."""
    in_order = "".join(classes)
    before_capitals = [match.start() for match in _BEFORE_CAPITAL.finditer(in_order)]
    openers = set()
    for at in before_capitals:
        word = parts[at]
        if word in grammar.particles:
            if in_order[at - 2 : at] in ("N ", "I ") and _joins(
                grammar, parts[at - 2 : at + 5 : 2]
            ):
                classes[at] = "O"
        elif word.istitle() and parts[at - 1] == " " and parts[at - 2].islower():
            openers.add((word, parts[at + 2]))
    for at in before_capitals if openers and grammar.name != "en" else ():
        if (parts[at], parts[at + 2]) in openers and _OPENER.fullmatch(parts[at]):
            classes[at] = "N"


def _joins(grammar: Grammar, words: list[str]) -> bool:
    """Whether the second of these words makes one name of its neighbours."""
    left, particle, right, *following = words
    if particle == "für":  # Bundesagentur für Arbeit
        return left.lower().endswith(_INSTITUTIONS) and following != ["und"]
    if particle == "der":  # Gewerkschaft der Polizei
        return left in _BODIES and following != ["und"]
    if particle == "ohne":
        return right == "Grenzen"
    if particle == "am" and grammar.unit(left).key not in grammar.places:
        return False
    return not grammar.is_common(right) and grammar.unit(right).key not in grammar.vague


def _find_nouns(classes: list[str], grammar: Grammar, parts: list[str]) -> None:
    """A word that only looks like a verb or an adjective: "le président", "mit dpkg"."""
    uses = Counter(parts[match.end() - 1] for match in grammar.noun.finditer("".join(classes)))
    if nouns := {word for word, times in uses.items() if times >= grammar.noun_uses}:
        for at in compress(count(1, 2), map(nouns.__contains__, parts[1::2])):
            if classes[at] in _LOWER_CASE:
                classes[at] = "n"


def _without_foreign_sentences(classes: str) -> str:
    """The page's grammar would make nonsense of them. Only their names count."""
    sentences = classes.split(".")
    for at, sentence in enumerate(sentences):
        if "F" in sentence and sentence.count("F") > sum(map(sentence.count, "DPCMBOS")):
            sentences[at] = sentence.translate(_MASKED)
    return ".".join(sentences)
