"""One spelling for each character."""

import re
import unicodedata

# The joiners U+200C and U+200D go too: in our languages they only steer ligatures and split words.
_INVISIBLE = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]"  # a terminal's escape sequence, with its arguments
    r"|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f"  # controls other than white space
    r"\xad\u034f\u180e\u200b-\u200d\u2060-\u2064\ufeff"  # soft hyphen, zero width
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f"  # writing direction
    r"\ud800-\udfff\ufffe\uffff]"  # no characters at all
)
# Putting a run of accents in order takes quadratic time, so an endless word is composed in pieces.
_PIECE_LENGTH = 500
_PIECE = re.compile(rf"\S{{1,{_PIECE_LENGTH}}}")


def clean(text: str) -> str:
    """One line in NFC, without invisible or control characters or runs of white space."""
    text = text.strip()
    if "\n" in text or "  " in text or not text.isprintable() or "\u034f" in text:
        text = " ".join(text.split())
        if not text.isprintable() or "\u034f" in text:
            text = " ".join(_INVISIBLE.sub("", text).split())
    if text.isascii():
        return text
    if len(text) < _PIECE_LENGTH or unicodedata.is_normalized("NFC", text):
        return unicodedata.normalize("NFC", text)
    return _PIECE.sub(lambda piece: unicodedata.normalize("NFC", piece[0]), text)
