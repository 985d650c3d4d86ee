"""`tags.npz`, which keeps what was learned for as long as the corpus and the lists stay."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.read.page import digest_of
from keywd_scrapy.tagging.history import History
from keywd_scrapy.tagging.learning import learn
from keywd_scrapy.tagging.likeness import Likeness
from keywd_scrapy.tagging.tagger import Subjects, Tagger, Trust, Weights, feature_weights
from keywd_scrapy.tagging.tagset import Tag, TagSet, own_list

TAGS = "tags.npz"
TAGGER_VERSION = 1
"""Raised whenever new code learns another model from the same corpus."""

_PARTS: dict[str, Any] = {
    "likeness": Likeness,
    "history": History,
    "subjects": Subjects,
    "weights": Weights,
}


def tagger_of(corpus: Corpus) -> Tagger:
    """The model of a whole corpus's tags. It is learned if the stored one is stale or damaged."""
    path = corpus.store.folder / TAGS
    rules = repr((TAGGER_VERSION, feature_weights()))
    key = digest_of(rules, corpus.store.get("revision") or "", own_list())
    with suppress(Exception):  # numpy and zipfile raise many kinds for a damaged file
        return _read(path, key)
    tagger = learn(corpus)
    with suppress(OSError):  # a folder that is read-only costs time, and nothing else
        _write(path, key, tagger)
    return tagger


def _read(path: Path, key: str) -> Tagger:
    with path.open("rb") as file, np.load(file) as stored:
        head = orjson.loads(stored["head"].tobytes())
        if head["key"] != key:
            raise ValueError("stale")
        parts = {
            part: kind(**{name: stored[f"{part}.{name}"][()] for name in kind.__annotations__})
            for part, kind in _PARTS.items()
        }
        tags = TagSet(list(map(Tag._make, head["tags"])), head["lang"])
        return Tagger(tags, trust=Trust(*head["trust"]), neighbours=stored["neighbours"], **parts)


def _write(path: Path, key: str, tagger: Tagger) -> None:
    """Readers hold no lock, so each writes a file of its own and then moves it."""
    head = {"key": key, "lang": tagger.tags.lang, "tags": tagger.tags.tags, "trust": tagger.trust}
    arrays = {
        f"{part}.{name}": getattr(getattr(tagger, part), name)
        for part, kind in _PARTS.items()
        for name in kind.__annotations__
    }
    arrays |= {"head": np.frombuffer(orjson.dumps(head, default=list), np.uint8)}
    draft = path.with_name(f".{os.getpid()}-{id(tagger)}.{path.name}")
    try:
        np.savez(draft, neighbours=tagger.neighbours, **arrays)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
