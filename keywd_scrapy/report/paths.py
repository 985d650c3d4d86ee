"""Where the report's pages are, relative to the corpus folder."""

from keywd_scrapy.corpus.folder import REPORT
from keywd_scrapy.corpus.records import digest_of

_NAME_LENGTH = 16


def document_path(url: str) -> str:
    """The page about a document. Its name is made up, and the same in every run."""
    return f"{REPORT}/d-{digest_of(url)[:_NAME_LENGTH]}.html"
