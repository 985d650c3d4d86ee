"""How many of the terms that were cut from a page `gaps` names, beside tf-idf of its neighbours.

The second half is cut from random pages, which then stand in no comparison. A term counts if the
second half has it and the first does not.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from keywd_scrapy import Corpus, Document, gaps
from keywd_scrapy.corpus.matcher import find
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.keyphrases.analysis import analyse_all
from keywd_scrapy.lang.tokens import tokenize
from keywd_scrapy.questions.likeness import likeness_of, term_counts
from tests.support.command import keywd

TERMS, NEIGHBOURS, LEAST_WORDS = 15, 10, 200


def by_tfidf(corpus: Corpus, draft: Document) -> list[str]:
    """The terms that the draft lacks, by their summed tf-idf on the ten nearest pages."""
    tokens = tokenize(draft.title, draft.text, draft.lang)
    own = analyse_all([tokens])[0].counts
    ranked = (corpus.urls[n] for n in (-likeness_of(corpus).cosines(term_counts(tokens))).argsort())
    scores, forms = Counter[str](), {}
    for url in [url for url in ranked if url != draft.url][:NEIGHBOURS]:
        counts = (page := corpus[url]).analysis.counts
        for key, form, idf in zip(counts, page.terms, corpus.idfs(counts), strict=False):
            scores[key] += counts[key] * idf * (key not in own)
            forms.setdefault(key, form)
    return [forms[key] for key, _ in scores.most_common(TERMS)]


def were_cut(terms: list[str], page: Document, halves: tuple[str, str]) -> list[bool]:
    """Whether each term stands in the second half alone."""
    matches = find(Positions.of([tokenize("", h, page.lang) for h in halves]), terms, typed=False)
    return [matches.pages(number) == [1] for number in range(len(terms))]


def trials(corpus: Corpus, pages: int, seed: int) -> Iterator[tuple[str, dict[str, dict]]]:
    """For each page, its title and each method's terms, with whether they were cut."""
    long = [p for p in corpus if p.lang == corpus.lang and len(p.text.split()) >= LEAST_WORDS]
    for page in random.Random(seed).sample(long, min(pages, len(long))):
        middle = page.text.index(" ", len(page.text) // 2)
        halves = page.text[:middle], page.text[middle:]
        draft = replace(page, text=halves[0])
        found = {
            "gaps": [gap.term for gap in gaps(corpus, draft, limit=TERMS).terms],
            "tf-idf": by_tfidf(corpus, draft),
        }
        cut = {name: were_cut(terms, page, halves) for name, terms in found.items()}
        yield page.title, {name: dict(zip(found[name], cut[name], strict=True)) for name in found}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "inputs", type=Path, nargs="+", help="a manual's folder, a file of articles"
    )
    parser.add_argument("--pages", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=0, help="print so many answers; * was cut")
    arguments = parser.parse_args()
    for path in arguments.inputs:
        with TemporaryDirectory() as folder:
            keywd("ingest", path, "--no-report", "--corpus", folder)
            with Corpus.open(folder) as corpus:
                found = list(trials(corpus, arguments.pages, arguments.seed))
        for title, terms in found[: arguments.show]:
            print(f"{title}\n  {', '.join(t + '*' * cut for t, cut in terms['gaps'].items())}")
        for name in found[0][1]:
            mean = sum(sum(terms[name].values()) for _, terms in found) / len(found)
            print(f"{path.name}, {len(found)} pages, {name}: {mean:.2f} of {TERMS}")


if __name__ == "__main__":
    main()
