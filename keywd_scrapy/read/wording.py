"""Lines that give themselves away by their wording."""

from collections.abc import Iterable

from keywd_scrapy.read.datelines import is_dateline
from keywd_scrapy.read.patterns import Phrases, Wording

_MAX_NOTICE_LENGTH = 300
"""Longer lines are paragraphs that may merely talk about such things."""
_LONGEST_READ_MORE = 24
_OPENS_COMMENTS = Wording("<<comments>>", 0)
_SIGNPOST = Wording(r"\W*+(?:<<comments>>|<<signpost>>)", 0)
_READ_MORE = Wording(r"<<read_more>>\W*$", 0)
_NOTICES = Phrases("notice", "paywall")
_PAYWALL = Phrases("paywall")


def opens_comments(text: str) -> bool:
    """Whether a heading announces readers' comments."""
    return bool(_OPENS_COMMENTS.match(text.lower()))


def is_signpost(text: str) -> bool:
    """Whether a line announces something other than the article: "Read more", "3 comments"."""
    return len(text) < 160 and bool(_SIGNPOST.match(text.lower()))


def ends_in_read_more(text: str) -> bool:
    """Whether a line's last words are those that lead from a teaser to its article."""
    return bool(_READ_MORE.search(text[-_LONGEST_READ_MORE:].lower()))


def stock_phrases(lines: Iterable[str]) -> set[str]:
    """The lines that are a signpost, a credit, a date line, or the publisher's offer or request."""
    short = [line for line in lines if len(line) <= _MAX_NOTICE_LENGTH]
    return _NOTICES.holding(short).union(x for x in short if is_signpost(x) or is_dateline(x))


def has_paywall_notice(lines: Iterable[str]) -> bool:
    """Whether a line says that the rest is for subscribers."""
    return bool(_PAYWALL.holding(line for line in lines if len(line) <= _MAX_NOTICE_LENGTH))
