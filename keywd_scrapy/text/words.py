"""Where words begin and end.

A word is what the index counts. A unit is what a reader takes for one name and a phrase never
cuts: "COVID-19", "Moody's" and "Node.js" are one unit each, but hold the words "COVID" and "19",
"Moody", and "Node" and "js".
"""

import re
import unicodedata

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HAN_RUN = re.compile(f"[{HAN}]+")

# `\w` leaves out combining marks, such as the vowel signs of Hindi and Thai.
_MARKS = "".join(
    c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c).startswith("M")
)
_KANA = "[ぁ-ゖ]++|[ァ-ヺー]++"
_NOT_A_LETTER = rf"\W_²³¹¼-¾⁰-⁹ぁ-ゖァ-ヺー{HAN}"
_LETTER = rf"[^\d{_NOT_A_LETTER}]"
_SIGN = f"[^{_NOT_A_LETTER}]"
_LETTERS = f"{_LETTER}++(?:[{_MARKS}]++{_LETTER}*+)*+"
_SIGNS = f"{_SIGN}++(?:[{_MARKS}]++{_SIGN}*+)*+"
_HYPHEN = "[-‐‑]"
_ELIDED = "(?i:[cdjlmnst]|(?:jus|lors|puis|quoi|quel)?qu)(?=['’])"
_ENDING = r"['’](?i:s|t|d|m|re|ve|ll|hui)\b"
_SYMBOL = r"[A-Z](?:\+\+|#)|[A-Z\d]{1,3}&[A-Z\d]{1,3}\b|(?:[A-Za-z]\.){2,}+(?!\w)"
_PLAIN = r"[a-zA-Zà-öø-ÿÄÖÜß]++(?=[ \n]|[.,] )"  # a short cut for nine words in ten
_UNSPACED = f"[{HAN}]++|{_KANA}"

_WORD = re.compile(
    rf"({_PLAIN}|{_SYMBOL}"
    rf"|{_LETTERS}(?!\d)(?:{_HYPHEN}{_LETTERS}(?!\d))*+(?:{_ENDING})?"
    rf"|\d++(?:[.,]\d++)++|{_SIGNS}|{_UNSPACED})"
)
_PART = rf"(?:{_SYMBOL}|{_SIGNS})"
_UNIT = re.compile(
    rf"({_PLAIN}|{_ELIDED}|{_PART}(?:(?:{_HYPHEN}|[_'’*]|\.(?=[a-z\d])|(?<=\d),(?=\d)){_PART})*+|{_UNSPACED})"
)
_LETTER_RUN = re.compile(f"(?:{_LETTERS}|{_UNSPACED})(?:(?:{_HYPHEN}|'){_LETTERS})*+")


def split_words(text: str, *, chinese: bool = True) -> list[str]:
    """The text cut into gap, word, gap, …, gap. `chinese` segments runs of Han characters."""
    return _split(_WORD, text, chinese)


def split_units(text: str, *, chinese: bool = True) -> list[str]:
    """The text cut into gap, unit, gap, …, gap."""
    return _split(_UNIT, text, chinese)


def is_letter_run(word: str) -> bool:
    """Whether a word is letters alone, with or without hyphens."""
    return word.isalpha() or _LETTER_RUN.fullmatch(word) is not None


def fold(word: str) -> str:
    """A word in lower case, with one kind of hyphen and apostrophe."""
    word = word.lower()
    if word.isalpha():
        return word
    return word.replace("’", "'").replace("‐", "-").replace("‑", "-").replace("i\u0307", "i")


def chinese_class(word: str) -> str:
    """A Chinese word's part of speech in jieba's dictionary, such as `n`, `nr` or `vn`."""
    import rjieba

    return rjieba.tag(word)[-1][1]


def _split(pattern: re.Pattern[str], text: str, chinese: bool) -> list[str]:
    parts = pattern.split(text)
    if not (chinese and HAN_RUN.search(text)):
        return parts
    import rjieba  # loads its dictionary, which most corpora never need

    segmented = parts[:1]
    for run, gap in zip(parts[1::2], parts[2::2], strict=True):
        for word in rjieba.cut(run) if HAN_RUN.match(run) else (run,):
            segmented += word, ""
        segmented[-1] = gap
    return segmented
