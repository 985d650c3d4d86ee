"""Where words begin and end.

A text is cut into tokens, and a token into words. A token is what a reader takes for one name, and
a phrase never cuts it. A word is what the index counts. Most tokens are one word, but "COVID-19"
holds "COVID" and "19", and "Node.js" holds "Node" and "js".
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import accumulate, pairwise

from keywd_scrapy.lang.folders import in_every_language


def _any_of(name: str) -> str:
    folders = in_every_language("words").values()
    return "|".join(word for data in folders for word in data.get(name, "").split())


HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufad9\U00020000-\U000323af"
FIRST_HAN = HAN[0]
HAN_RUN = re.compile(f"[{HAN}]+")

# `\w` leaves out combining marks, such as the vowel signs of Hindi and Thai.
_MARK = "[{}]".format(
    "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")
)
_NO_SIGN = r"\W_²³¹¼-¾⁰-⁹"
_KANA = "ぁ-ゖ", "ァ-ヺー"
_HYPHEN = "[-‐‑]"
_ADDRESS = r"(?:(?:https?|ftp)://|www\.)[!-~]*[A-Za-z\d/]|[\w.+-]{1,64}+@[A-Za-z\d.-]+\.[a-z]+"
# Groups are atomic and never possessive, which Python before 3.11.5 matches wrongly.
_SYMBOL = r"[A-Z](?:\+\+|#)|[A-Z\d]{1,3}&[A-Z\d]{1,3}\b|(?>(?:[A-Za-z]\.){2,})(?!\w)"

# French inclusive forms: agriculteur·rice·s, étudiant.e.s, élu-e-s, auteur(trice).
_FEMININE = f"(?:{_any_of('feminine')})"
_INCLUSIVE = (
    rf"[·‧⋅•]{_FEMININE}(?:[·‧⋅•]?s)?\b|(?:\.{_FEMININE}\.|-{_FEMININE}-)s\b"
    rf"|\.(?:e|t?rices?|euses?)\b|(?<=[a-zé]{{3}})\({_FEMININE}\)(?:s\b|(?!\w))"
)

_PLAIN = r"[a-zA-ZÄÖÜß-öø-ÿ]++(?=[ \n]|, |\.\n|(?<=\w{3})\. )"  # only a short cut, for most words
_ELIDED = f"(?=[a-zA-Z]++['’](?!s\\b))(?i:{_any_of('elided')})(?=['’])"
_PIECE = f"(?:{_SYMBOL}|(?>(?:[^{_NO_SIGN}{''.join(_KANA)}{HAN}]++{_MARK}*+)+))"
_GLUE = rf"(?:{_HYPHEN}|[_'’]|[*:](?=in)|(?<=[A-Z]{{2}})/(?=[A-Z])|\.(?=[a-z\d])|(?<=\d),(?=\d))"
_GLUED = rf"(?:St\. )?{_PIECE}(?>(?:{_GLUE}{_PIECE})*)(?:{_INCLUSIVE})?"
_UNSPACED = "|".join(f"[{script}]++" for script in (HAN, *_KANA))
_TOKEN = rf"(?=\w)({_PLAIN}|(?a:{_ADDRESS})|{_ELIDED}|{_GLUED}|{_UNSPACED})"

_LETTERS = rf"(?>(?:[^\d{_NO_SIGN}]++{_MARK}*+)+)(?!\d)"
_ENDING = r"['’](?i:s|t|d|m|re|ve|ll|hui)\b|[*:_]in(?:nen)?\b|" + _INCLUSIVE
_HYPHENATED = rf"{_LETTERS}(?>(?:{_HYPHEN}{_LETTERS})*)(?:{_ENDING})?"
_NUMBER = r"\d++(?>(?:[.,]\d++)+)"
_WORD = rf"(?a:{_ADDRESS})|{_SYMBOL}|{_HYPHENATED}|{_NUMBER}|[^{_NO_SIGN}]++"
_INCLUSIVE_ENDING = f"(?=[-·‧⋅•.(])(?<=[a-zé]{{3}})(?:{_INCLUSIVE})$"
_GENDER_SIGN = re.compile(r"[*:_](?=in(?:nen)?$)")

_HAN_LEAD_BYTES = b"\xe3\xe4\xe5\xe6\xe7\xe8\xe9\xef\xf0"

_compiled = cache(re.compile)  # on first use: it takes 30 ms, and many commands cut no text


def split_tokens(text: str, *, chinese: bool = True) -> list[str]:
    """The text cut into gap, token, gap, …, gap. `chinese` segments runs of Han characters."""
    parts = _compiled(_TOKEN).split(text)
    if not chinese or not has_han(text):
        return parts
    segmented = parts[:1]
    for run, gap in zip(parts[1::2], parts[2::2], strict=True):
        for word in _chinese_words(run) if HAN_RUN.match(run) else (run,):
            segmented += word, ""
        segmented[-1] = gap
    return segmented


def has_han(text: str) -> bool:
    """Whether a long text has a Han character. Its UTF-8 rules that out faster than a pattern."""
    data = text.encode(errors="replace")
    return any(map(data.__contains__, _HAN_LEAD_BYTES)) and HAN_RUN.search(text) is not None


def word_spans(token: str) -> list[tuple[int, int]]:
    """Where a token's words begin and end. A web or mail address is one word."""
    if token.isalpha():
        return [(0, len(token))]
    return [match.span() for match in _compiled(_WORD).finditer(token)]


def is_letter_run(word: str) -> bool:
    """Whether a word is letters alone, with or without hyphens."""
    return _compiled(_HYPHENATED).fullmatch(word) is not None


def fold(word: str) -> str:
    """A word in lower case, with one kind of hyphen, no possessive and no sign of gender."""
    word = word.lower()
    if word.isalpha():
        return word
    word = word.replace("’", "'").replace("‐", "-").replace("‑", "-").replace("i\u0307", "i")
    word = without_inclusive_ending(word.removesuffix("'s"))
    return _GENDER_SIGN.sub("", word) if "in" in word else word


def without_inclusive_ending(word: str) -> str:
    """A French inclusive form as its first word, in the same number: élu·e·s is élus."""
    if word.isalpha() or word[-1:] not in "es)":
        return word
    if not (ending := _compiled(_INCLUSIVE_ENDING).search(word)):
        return word
    base = word[: ending.start()]
    return f"{base}s" if word[-1] == "s" and base[-1] not in "sx" else base


def simplified(text: str) -> str:
    """A text with its traditional Chinese characters simplified. Its length stays."""
    if text.isascii() or not HAN_RUN.search(text):
        return text
    converted = _simplifier()(text)
    return converted if len(converted) == len(text) else text


def chinese_class(word: str) -> str:
    """A Chinese word's part of speech in jieba's dictionary, such as `n`, `nr` or `vn`."""
    import rjieba

    return rjieba.tag(simplified(word))[-1][1]


def _chinese_words(run: str) -> list[str]:
    """jieba's dictionary is in simplified characters, so their cuts are made in the run."""
    import rjieba  # loads its dictionary, which most corpora never need

    plain = simplified(run)
    words = rjieba.cut(plain)
    if plain == run:
        return words
    return [run[start:end] for start, end in pairwise(accumulate(map(len, words), initial=0))]


@cache
def _simplifier() -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC("t2s").convert
    return convert
