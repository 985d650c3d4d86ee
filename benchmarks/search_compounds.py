"""Whether the hits for a German compound hold it, by plain counting.

A compound is a capitalised word of CORPUS that joins two others of at least three letters. The 100
on most pages are searched alone and in pairs. A page holds a word if its title or text, a
duplicate's, or a link to it has the word's letters in a row: without case, umlauts and hyphens,
and without the ending -e, -en, -er, -es, -n or -s.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.search.answer import MAX_PAGE
from keywd_scrapy.search.engine import Engine
from keywd_scrapy.search.labels import labels_of
from keywd_scrapy.search.local.store import open_index

COMPOUNDS = 100
PLAIN = str.maketrans("äöü", "aou", "-")


def plain(text: str) -> str:
    return text.casefold().translate(PLAIN)


def commonest_compounds(texts: list[str]) -> list[str]:
    pages = Counter(word for text in texts for word in {*re.findall(r"\b[A-ZÄÖÜ]\w+", text)})
    inside = Counter(word for text in texts for word in re.findall(r"(?<=[a-z] )[A-ZÄÖÜ]\w+", text))
    nouns = {word for word, uses in inside.items() if uses > 2 and len(word) > 2}

    def is_compound(word: str) -> bool:
        cuts = (cut for cut in range(3, len(word)) if word[cut:].title() in nouns)
        joints = ("", "s", "es", "n", "en")
        return any(word[:cut].removesuffix(joint) in nouns for cut in cuts for joint in joints)

    ranked = sorted(filter(is_compound, nouns), key=lambda word: (-pages[word], word))
    return ranked[:COMPOUNDS]


def hits(engine: Engine, query: str) -> set[str]:
    found = set()
    for page in range(1, MAX_PAGE + 1):
        if not (urls := engine.urls(query, "date", page)):
            break
        found.update(urls)
    return found


def measure(folder: Path) -> None:
    engine = Engine(open_index(folder))
    with Corpus.open(folder) as corpus:
        texts, labels = (
            {page.url: f"{page.title}\n{page.text}" for page in corpus},
            labels_of(corpus),
        )
        original = {url: page.url for page in corpus for url in (page.url, *page.duplicates)}
    words = commonest_compounds([*texts.values()])
    letters = {
        url: plain("\n".join([texts[url], own.text, *own.copies.values(), *own.anchors]))
        for url, own in labels.items()
    }
    stems = {word: re.sub("(?:e[nrs]?|[ns])$", "", plain(word)) for word in words}
    holding = {word: {url for url in letters if stems[word] in letters[url]} for word in words}
    pairs = [*zip(words[::2], words[1::2], strict=False)]
    for name, queries in (("alone", [(word,) for word in words]), ("in pairs", pairs)):
        wrong, missed, total, wanted = Counter(), Counter(), 0, 0
        for query in queries:
            text = " ".join(query)
            found = {original[url] for url in hits(engine, text)}
            right = set().union(*map(holding.get, query))
            wrong[text], missed[text] = len(found - right), len(right - found)
            total, wanted = total + len(found), wanted + len(right)
        precision, recall = 1 - wrong.total() / total, 1 - missed.total() / wanted
        print(f"{folder.name}, {name}: {precision:.1%} of {total:,} hits hold the word;", end=" ")
        print(f"{recall:.1%} of the pages that hold it are hits")
        print(f"  most wrong: {(+wrong).most_common(5)}\n  most missed: {(+missed).most_common(5)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", metavar="CORPUS")
    for folder in parser.parse_args().corpora:
        measure(folder)


if __name__ == "__main__":
    main()
