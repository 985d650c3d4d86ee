"""What titles, texts and links together suggest to an editor: competing pages and links to add.

Both rest on what a page's title names and its text bears out, and both would rather say nothing
than something doubtful.
"""

from typing import NamedTuple

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.questions.advice.links import MissingLink, missing_links
from keywd_scrapy.questions.advice.rivals import Rivalry, rivalries
from keywd_scrapy.questions.advice.subjects import Subjects

__all__ = ["Advice", "MissingLink", "Rivalry", "advise"]


class Advice(NamedTuple):
    """Competing pages and links to add. Each list has the best advice first."""

    rivalries: list[Rivalry]
    missing_links: list[MissingLink]


def advise(corpus: Corpus) -> Advice:
    """The advice for each site of a corpus."""
    if len(corpus) < 2:
        return Advice([], [])
    subjects = Subjects(corpus)
    return Advice(rivalries(subjects), missing_links(subjects))
