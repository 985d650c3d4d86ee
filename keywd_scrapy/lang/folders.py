"""A language is a folder in `data/`, named by its ISO 639-1 code, with a TOML file a subject."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

DATA = Path(__file__).with_name("data")


@cache
def language_data(lang: str, subject: str) -> Mapping[str, Any]:
    """What `data/LANG/SUBJECT.toml` holds. Empty if the language has no such file."""
    path = DATA / lang / f"{subject}.toml"
    if not (lang.isalpha() and path.is_file()):
        return {}
    return tomllib.loads(path.read_text(encoding="utf-8"))


@cache
def in_every_language(subject: str) -> Mapping[str, Mapping[str, Any]]:
    """`language_data` by language, for what is read before a page's language is known."""
    languages = sorted(path.parent.name for path in DATA.glob(f"*/{subject}.toml"))
    return {lang: language_data(lang, subject) for lang in languages}


def word_list(lang: str, subject: str, name: str) -> list[str]:
    """The words of an entry, between which stands white space. Empty if it is missing."""
    words: list[str] = language_data(lang, subject).get(name, "").split()
    return words


SUPPORTED = tuple(sorted(path.parent.name for path in DATA.glob("*/language.toml")))
"""The languages that have a folder with a `language.toml`, and a stop list of their own."""
