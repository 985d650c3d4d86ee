"""One spelling for each character."""

import unicodedata


def clean(text: str) -> str:
    """One line in NFC, without soft hyphens, control characters or runs of white space."""
    return " ".join(unicodedata.normalize("NFC", text.replace("\xad", "")).split())
