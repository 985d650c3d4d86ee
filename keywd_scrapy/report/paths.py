"""The names of the report's files.

Names are made up, so that no URL or keyword reaches the file system, and are the same in every run.
"""

import re

from keywd_scrapy.corpus.folder import REPORT
from keywd_scrapy.read.page import digest_of

_ID_LENGTH = 16

PASSING_NAME = re.compile(
    rf"[dgkl]-[0-9a-f]{{{_ID_LENGTH}}}\.(?:html|dot)|(?:pages-\d+|figures-[0-9a-f]|rows)\.js"
    r"|(?:changes|digest|sites|tags(?:-[a-z]+)?)\.(?:html|csv)"
)
"""The files that one run writes and the next may not, those of release 1.0 among them."""


def document_path(url: str) -> str:
    """The page about a document, relative to the corpus folder."""
    return f"{REPORT}/{document_name(file_id(url))}"


def document_name(page_id: str) -> str:
    """The page about the document whose URL has this `file_id`."""
    return f"d-{page_id}.html"


def keyword_name(key: str) -> str:
    """The page about a leading keyword."""
    return f"k-{file_id(key)}.html"


def group_name(*identity: str) -> str:
    """The page about a site, a section, a topic or a name."""
    return f"g-{file_id(*identity)}.html"


def list_name(number: int) -> str:
    """One page of the list of all documents."""
    return f"l-{file_id(str(number))}.html"


def file_id(*parts: str) -> str:
    """Hexadecimal digits that stand for some strings."""
    return digest_of(*parts)[:_ID_LENGTH]
