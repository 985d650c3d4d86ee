"""Questions to a corpus: a corpus in, data out.

Those in `QUESTIONS` are declared by `model.question`, which gives each its command, its routes and
its form. This module imports none of them, so that `keywd --help` answers at once.
"""

from typing import NamedTuple


class Listed(NamedTuple):
    """The module that declares a question, its page's title, and what it does."""

    module: str
    title: str
    summary: str


QUESTIONS = {
    "about": Listed(
        "about", "Overview", "Say what the pages are about: keywords, topics and names."
    ),
    "trends": Listed(
        "trends",
        "Trends",
        "Show what rose and fell in a period, or the course of some terms over time.",
    ),
    "compare": Listed(
        "compare", "Compare", "Show which terms set one group of pages apart from another."
    ),
    "kwic": Listed(
        "concordance",
        "Concordance",
        "Show each place where some words stand, with the text around them.",
    ),
    "collocates": Listed(
        "collocation", "Collocates", "Show the words that tend to stand near a word."
    ),
    "freq": Listed(
        "frequency", "Word list", "Count the words in the texts, or rows of up to four of them."
    ),
    "gaps": Listed(
        "gaps", "Gaps", "Show which terms a page or draft lacks, against the pages on its subject."
    ),
    "redirects": Listed(
        "redirects", "Redirects", "Show where each page has gone in a relaunch, as a redirect map."
    ),
}
