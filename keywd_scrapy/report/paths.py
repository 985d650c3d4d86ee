"""Where the report's pages are, relative to the corpus folder.

Names are made up, so that no URL or keyword reaches the file system, and are the same in every run.
"""

import re

from keywd_scrapy.corpus.folder import REPORT
from keywd_scrapy.text.page import digest_of

_NAME_LENGTH = 16

PASSING_NAME = re.compile(rf"[dkl]-[0-9a-f]{{{_NAME_LENGTH}}}\.(?:html|dot)|changes\.(?:html|csv)")
"""The files that one run writes and the next may not."""


def document_path(url: str, suffix: str = "html") -> str:
    """The page about a document."""
    return f"{REPORT}/d-{_name(url)}.{suffix}"


def keyword_path(key: str) -> str:
    """The page about a leading keyword."""
    return f"{REPORT}/{keyword_id(key)}.html"


def keyword_id(key: str) -> str:
    """The fragment that marks a keyword on a document's page."""
    return f"k-{_name(key)}"


def list_path(number: int) -> str:
    """One page of the list of all documents."""
    return f"{REPORT}/l-{_name(str(number))}.html"


def _name(text: str) -> str:
    return digest_of(text)[:_NAME_LENGTH]
