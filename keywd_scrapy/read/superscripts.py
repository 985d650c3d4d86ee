"""Raised text, written so that it does not fuse with what precedes it."""

import re

_BASE = re.compile(r"(?:\d|(?<![^\W\d])[^\W\d]{1,2}|[\d+ (]\w\))$")
_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_NUMBER = re.compile(r"[-+−–]?[0-9]+[-+−–]?|[-+−–]")
_NOTE_MARK = re.compile(r"\[[^][]{1,20}\]|\(?\w{1,3}\)|[*†‡]+|\d+(?:[,–-] ?\d+)+")
_EXPONENT = re.compile(r"(?![aeo]$)[a-z](?:[-+−][\da-z]+)?|[-−]\S+|\d[\d./]*[a-z]?")


def superscript(before: str, raised: str) -> str:
    """How it is written after a text: 10⁶, m², 2^n, 1er. A footnote's mark after a word is not."""
    has_base = bool(_BASE.search(before[-5:]))
    if _NUMBER.fullmatch(raised):
        # After a space, it numbers a sentence or is an isotope's.
        return raised.translate(_RAISED) if has_base or not before[-1:].strip() else ""
    if _NOTE_MARK.fullmatch(raised):
        return ""
    return f"^{raised}" if has_base and _EXPONENT.fullmatch(raised) else raised
