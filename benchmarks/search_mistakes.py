"""What nDCG misses on a German site: hits by chance, and pages that a typo never reaches.

The nouns are those on most pages of CORPUS. A short noun's hit is right if one of the words that
it matched is that noun or a true compound of it. `--words FILE` writes these words for a judge, and
`--wrong FILE` reads the verdict: lines of `Noun: word word …`, with the words that are neither.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.query import parse
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.lemmas import is_common_noun
from keywd_scrapy.search.analyser import Analyser
from keywd_scrapy.search.engine import Engine
from keywd_scrapy.search.local.store import open_index
from keywd_scrapy.search.plan import Planner
from keywd_scrapy.search.snippets import Marker

SHORT_NOUNS, SHORT = 50, 4
TYPOS, SHORTEST_MISTYPED = 200, 5
LETTERS = "abcdefghijklmnopqrstuvwxyzäöü"


def common_nouns(folder: Path) -> list[str]:
    """The nouns that stand in their base form on the German pages, those on most pages first."""
    pages, german = Counter(), language("de")
    with Corpus.open(folder) as corpus:
        for url, lang in corpus.column("lang").items():
            pages.update(set(corpus.tokens(url).text[1::2]) if lang == "de" else ())
    words = sorted(filter(str.istitle, pages), key=lambda word: (-pages[word], word))
    bases = (word for word in words if word.isalpha() and german.read(word)[2] == word)
    return [
        word
        for word in bases
        if not german.is_stop_word(word.lower()) and is_common_noun(word, word)
    ]


def matches(engine: Engine, word: str) -> dict[str, set[str]]:
    """For each hit of a word, the tokens that make it one."""
    analyser = Analyser(engine.backend)
    query = analyser.analyse(parse(word))
    plan = Planner(engine.backend, analyser).plan(query, "date")
    marker, found = Marker(query), {}
    for page, _ in engine.backend.find(plan, 0, engine.backend.facts.pages).hits:
        tokens = page.text.tokens
        found[page.url] = {*page.text.forms.at(tokens[marker.terms_of(page.forms)[tokens] > 0])}
    return found


def typos(nouns: list[str], seed: int) -> Iterator[tuple[str, str]]:
    """Each noun with a letter dropped, added, changed or swapped, anywhere in it."""
    rng = random.Random(seed)
    for noun in nouns:
        word = typo = noun.lower()
        while typo == word:
            at, letter = rng.randrange(len(word)), rng.choice(LETTERS)
            head, this, tail = word[:at], word[at], word[at + 1 :]
            ends = (tail, letter + this + tail, letter + tail, tail[:1] + this + tail[1:])
            typo = head + rng.choice(ends)
        yield noun, typo.capitalize()


def is_mended(engine: Engine, noun: str, typo: str) -> bool:
    """Whether a form of the noun is offered, or most of its pages are found all the same."""
    german = language("de")
    if german.key(engine.search(typo).did_you_mean or "-") == german.key(noun):
        return True
    meant, found = matches(engine, noun).keys(), matches(engine, typo).keys()
    return 2 * len(meant & found) > max(len(meant), len(found))


def write_words(path: Path, hits: dict[str, dict[str, set[str]]]) -> None:
    lines = []
    for noun, own in hits.items():
        pages = Counter(word for words in own.values() for word in sorted(words))
        listed = ", ".join(f"{word} {count}" for word, count in pages.most_common())
        lines.append(f"## {noun} ({len(own)} hits)\n{listed}\n")
    path.write_text("\n".join(lines), encoding="utf-8")


def print_precision(path: Path, hits: dict[str, dict[str, set[str]]]) -> None:
    lines = (line.partition(":") for line in path.read_text(encoding="utf-8").splitlines())
    wrong = {noun: set(words.split()) for noun, _, words in lines}
    right = {n: [bool(w - wrong.get(n, set())) for w in own.values()] for n, own in hits.items()}
    shares = {noun: sum(own) / len(own) for noun, own in right.items()}
    total, worst = sum(map(len, right.values())), min(shares, key=shares.get)
    print(
        f"{len(hits)} short nouns: {sum(map(sum, right.values())) / total:.1%} of {total:,} hits"
        f" are right; mean of the nouns {sum(shares.values()) / len(shares):.1%};"
        f" worst {worst}, {shares[worst]:.0%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, metavar="CORPUS")
    parser.add_argument("--words", type=Path, metavar="FILE")
    parser.add_argument("--wrong", type=Path, metavar="FILE")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    engine, nouns = Engine(open_index(arguments.corpus)), common_nouns(arguments.corpus)
    short = [noun for noun in nouns if len(noun) <= SHORT][:SHORT_NOUNS]
    hits = {noun: matches(engine, noun) for noun in short}
    if arguments.words:
        write_words(arguments.words, hits)
    if arguments.wrong:
        print_precision(arguments.wrong, hits)
    longer = [noun for noun in nouns if len(noun) >= SHORTEST_MISTYPED][:TYPOS]
    lost = [pair for pair in typos(longer, arguments.seed) if not is_mended(engine, *pair)]
    print(
        f"{len(longer)} typos: {1 - len(lost) / len(longer):.1%} reach the pages or offer the word"
    )
    for noun, typo in lost:
        print(f"  {typo} for {noun}: offers {engine.search(typo).did_you_mean}")


if __name__ == "__main__":
    main()
