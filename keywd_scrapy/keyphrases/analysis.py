"""A text's terms and phrase candidates, found in one pass."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from keywd_scrapy.keyphrases.grammar import grammar
from keywd_scrapy.keyphrases.shortlist import Candidate, pack
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.lang.folders import DATA
from keywd_scrapy.lang.lexicon import edition
from keywd_scrapy.lang.stopwords import stop_lists
from keywd_scrapy.lang.tokens import Tokens

if TYPE_CHECKING:
    from keywd_scrapy.keyphrases.batch import Batch

_T = TypeVar("_T")

ANALYSIS_VERSION = 24
"""Raised whenever new code gives the same text other `Tokens` or another `Analysis`."""


class Analysis(NamedTuple):
    """What the index keeps of one text. The fields are built-in types, and small."""

    lang: str
    counts: dict[str, int]
    """How often each term stands in the text, by key, in order of first use. No stop words."""
    forms: str
    """The form to show for each key of `counts`, in the same order, a form a line."""
    candidates: str
    """The best phrase candidates, packed."""
    symbols: dict[str, int]
    """Like `counts`, for what is neither a term nor a stop word: "MP3", "C++", "COVID-19"."""


def analyse_all(texts: Sequence[Tokens]) -> list[Analysis]:
    """Each text's analysis, which does not depend on the others. Many at once are faster."""
    return _by_language(texts, analyses_of)


def analyse(tokens: Tokens) -> Analysis:
    """Count a text's terms, and find its phrase candidates."""
    return analyse_all([tokens])[0]


def candidates_of(texts: Sequence[Tokens]) -> list[Iterator[Candidate]]:
    """What `Analysis.candidates` would hold for each text, without the cost of the rest."""
    from keywd_scrapy.keyphrases.scoring import shortlists

    return _by_language(texts, shortlists)


def word_key(word: str, lang: str) -> str:
    """The key under which `counts` or `symbols` have a word, given in any case or inflection."""
    return grammar(lang).unit(clean(word)).key


def word_keys(word: str, lang: str) -> tuple[str, str]:
    """`word_key`, and the key of the noun that may have been meant: "spiele" for "Spiele"."""
    key = word_key(word, lang)
    is_lemma = key == word.casefold()
    return key, word_key(word.capitalize(), lang) if word.islower() and not is_lemma else key


def analyser_fingerprint() -> str:
    """Changes whenever `analyse` would give other results: new code, weights or stop lists."""
    digest = blake2b(f"{ANALYSIS_VERSION} {edition()}".encode(), digest_size=8)
    digest.update(_digest_of_rules())
    lists = {name: text for name, text in stop_lists().items() if name.startswith("stopwords")}
    for name, text in lists.items():
        digest.update(f"{name}\0{text}\0".encode())
    return digest.hexdigest()


@cache
def _digest_of_rules() -> bytes:
    files = ("grammar.toml", "sentences.toml", "keyphrases.npz")
    paths = sorted(path for name in files for path in DATA.glob(f"*/{name}"))
    return blake2b(b"".join([path.read_bytes() for path in paths])).digest()


def batches_of(texts: Sequence[Tokens]) -> Iterator[tuple[list[int], "Batch"]]:
    """A batch for each language, after the places of its texts."""
    from keywd_scrapy.keyphrases.batch import Batch  # a command that only reads needs no numpy

    places = defaultdict(list)
    for place, text in enumerate(texts):
        places[text.lang].append(place)
    return ((own, Batch([texts[place] for place in own])) for own in places.values())


def analyses_of(batch: "Batch", headed: "Batch | None" = None) -> Iterator[Analysis]:
    """The analysis of each text in a batch. `headed` has them with other titles for the phrases."""
    from keywd_scrapy.keyphrases.scoring import shortlists
    from keywd_scrapy.keyphrases.terms import count_terms

    found = zip(count_terms(batch), shortlists(headed or batch), strict=True)
    for (counts, forms, symbols), best in found:
        yield Analysis(batch.lang, counts, forms, pack(best), symbols)


def _by_language(texts: Sequence[Tokens], work: Callable[["Batch"], Iterable[_T]]) -> list[_T]:
    results: dict[int, _T] = {}
    for places, batch in batches_of(texts):
        results.update(zip(places, work(batch), strict=True))
    return [results[place] for place in range(len(texts))]
