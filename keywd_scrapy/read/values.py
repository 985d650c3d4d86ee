"""The text values of a page's metadata: their lengths, and what may be stuck in them."""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import unescape

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.dates import is_placeholder, parse_date
from keywd_scrapy.read.patterns import Wording

MAX_TITLE_LENGTH = 300
MAX_DESCRIPTION_LENGTH = 1000
MAX_TAGS = 50
MAX_TAG_LENGTH = 80

_LETTERS = re.compile(r"[^\W_]+")
_NO_SECTION = Wording(r"<<home>>|<<no_section>>|de|en|fr|zh|\d*")
_APART = "\u241e"
_TAG_SEPARATOR = re.compile(r"[，、；]|,(?!(?<=\d,)\d)|(?<!&amp);")
_CODE = re.compile(r"<(script|style)\b.*?(?:</\1>|$)|<!--.*?(?:-->|$)", re.IGNORECASE | re.DOTALL)
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|sup|sub|code|font)\b[^<>]*>", re.IGNORECASE)
# A bare `<word>` is a tag only if it is a common one, since titles also speak of `<dialog>`.
_OTHER_TAG = re.compile(
    r"<(?:p|div|br|li|ul|ol|h\d|td|tr|img|figure|hr)\b[^<>]*>|</[a-z][\w:-]*>"
    r"|<[a-z][\w:-]*\s[^<>]*=[^<>]*(?:>|$)|<([a-z][\w:-]*)>(?=.*</\1>)",
    re.IGNORECASE | re.DOTALL,
)


def plain_text(value: str, limit: int) -> str:
    """One clean line of at most `limit` characters, without the tags and entities of HTML."""
    value = value[: 10 * limit]
    if "<" in value:
        value = _INLINE_TAG.sub("", _CODE.sub(" ", value))
        value = _OTHER_TAG.sub(" ", value)
    if "&" in value and ";" in value:
        value = unescape(value)
    return clean(value)[:limit].rstrip()


def clean_all(texts: list[str], limit: int) -> list[str]:
    """`clean` for many short texts at once, each cut to `limit` characters."""
    joined = clean(_APART.join(texts))
    if len(cleaned := joined.split(_APART)) != len(texts):
        cleaned = list(map(clean, texts))
    return [t if len(t) <= limit else t[:limit].rstrip() for t in map(str.strip, cleaned)]


def tag_names(values: Iterable[str]) -> list[str]:
    """Clean tags, each once and in order. A value that stands alone may be a list with commas."""
    written = list(values)
    if len(written) == 1:
        written = _TAG_SEPARATOR.split(written[0], 4 * MAX_TAGS)
    tags: dict[str, str] = {}
    for value in written[: 4 * MAX_TAGS]:
        if 0 < len(tag := plain_text(value, MAX_TAG_LENGTH + 1).lstrip("# ")) <= MAX_TAG_LENGTH:
            tags.setdefault(tag.casefold(), tag)
    return list(tags.values())[:MAX_TAGS]


def is_section(name: str) -> bool:
    """Whether a category's name says anything, as "Start" and "Allgemein" don't."""
    return not _NO_SECTION.fullmatch(key_of(name))


def listed_date(value: str) -> str | None:
    """The date in a field of a feed, a sitemap or a PDF, in ISO 8601. None for a placeholder."""
    date = parse_date(value) if value else None
    return None if date and is_placeholder(date) else date


@lru_cache(maxsize=64)
def key_of(value: str) -> str:
    """A value's letters and digits in lower case, by which two spellings of it agree."""
    return "".join(_LETTERS.findall(value)).casefold()
