"""Made-up texts that have nothing in common unless a test makes them so."""

import random
from itertools import product

_WORDS = ["".join(parts) for parts in product("bdfgklmprt", "aeiou", "bdfgklmprt", "aiou", "kpl")]


def prose(seed, words=200):
    """Clauses of five words. Each text has its own few frequent words, as a real one has."""
    rng = random.Random(seed)
    topic = rng.sample(_WORDS, 10)
    chosen = [rng.choice(topic if rng.random() < 0.4 else _WORDS) for _ in range(words)]
    return ", ".join(" ".join(chosen[at : at + 5]) for at in range(0, words, 5)) + "."


def reworded(text, every=50, start=7):
    """The text with every so-manieth word replaced."""
    words = text.split(" ")
    return " ".join("anders" if n % every == start else word for n, word in enumerate(words))
