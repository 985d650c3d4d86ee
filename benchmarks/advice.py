"""Seeded random rows of each kind of advice, as Markdown with the context that judging them takes.

Each argument is a corpus folder.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

from keywd_scrapy import Corpus
from keywd_scrapy.questions.advice import advise

OPENING = 450


def page(corpus: Corpus, role: str, url: str) -> str:
    """A page's title, address, length and first words."""
    document = corpus[url]
    opening, words = " ".join(document.text.split())[:OPENING], len(document.text.split())
    path = "/".join(url.split("/")[-4:])
    return f"- {role}: **{document.title}** (`{path}`, {words:,} words): {opening} …"


def sample(corpus: Corpus, rows: int, seed: int) -> Iterator[str]:
    """The paragraphs for one corpus."""
    rivalries, links = advise(corpus)
    chance = random.Random(seed)
    yield f"### Competing pages: {min(rows, len(rivalries))} of {len(rivalries)} rows"
    for number, rivalry in enumerate(chance.sample(rivalries, min(rows, len(rivalries))), 1):
        yield f'#### C{number}. On "{rivalry.term}": merge them, or set them apart'
        yield "\n".join(page(corpus, "Page", url) for url in rivalry.urls)
    yield f"### Missing links: {min(rows, len(links))} of {len(links)} rows"
    for number, link in enumerate(chance.sample(links, min(rows, len(links))), 1):
        yield f"#### L{number}. Link the words in brackets"
        yield f"> {link.before}[{link.match}]{link.after}"
        yield f"{page(corpus, 'From', link.source)}\n{page(corpus, 'To', link.target)}"


def main() -> None:
    """Print a section for each corpus."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--rows", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for folder in arguments.corpora:
        with Corpus.open(folder) as corpus:
            heading = f"## {folder.name}: {len(corpus):,} pages"
            print(heading, *sample(corpus, arguments.rows, arguments.seed), "", sep="\n\n")


if __name__ == "__main__":
    main()
