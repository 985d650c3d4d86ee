"""The extractors that a run uses."""

import sys
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from math import isfinite
from pathlib import Path
from pkgutil import resolve_name
from typing import Self

from keywd_scrapy import settings
from keywd_scrapy.corpus.document import Document, Statistics
from keywd_scrapy.errors import KeywdError, UsageError
from keywd_scrapy.extractors.protocol import Extractor, Keyword
from keywd_scrapy.lang.aliases import aliases


class Extractors:
    """Extractors made from their classes' import paths, each asked for `count` keywords."""

    def __init__(self, paths: Iterable[str], count: int) -> None:
        self.count = count
        self._by_name: dict[str, Extractor] = {}
        sys.path.append(str(Path.cwd()))  # a user's own extractor may stand in the working folder
        for extractor in map(_load, filter(None, paths)):
            if self._by_name.setdefault(extractor.name, extractor) is not extractor:
                raise UsageError(f"KEYWD_EXTRACTORS has two extractors named {extractor.name!r}")
        if not self._by_name:
            raise UsageError("KEYWD_EXTRACTORS names no extractor")

    @property
    def names(self) -> list[str]:
        """The extractors' names, in the order of the setting."""
        return list(self._by_name)

    @property
    def need_texts(self) -> bool:
        """Whether one may read more of a document than its `analysis`. keywd's own do not."""
        return not all(map(_is_own, self._by_name.values()))

    @property
    def asked(self) -> int:
        """How many keywords to ask for, since the user's aliases shorten a list."""
        return self.count * (2 if aliases() else 1)

    def __getitem__(self, name: str) -> Extractor:
        return self._by_name[name]

    def under_aliases(self, keywords: list[Keyword], lang: str) -> list[Keyword]:
        """The first `count` of the `asked` keywords, merged by the user's aliases."""
        if not (own := aliases()):
            return keywords
        return [Keyword(*merged) for merged in own.merged(keywords, lang)][: self.count]

    def only(self, name: str) -> Self:
        """These extractors without all but one. Raises `UsageError` if none has the name."""
        if name not in self._by_name:
            raise UsageError(f"there is no extractor {name!r}, only {', '.join(self._by_name)}")
        self._by_name = {name: self._by_name[name]}
        return self

    def keywords(self, document: Document, corpus: Statistics) -> dict[str, list[Keyword]]:
        """Each extractor's keywords for a document, by the extractor's name."""
        return {name: self._run(name, document, corpus) for name in self._by_name}

    def _run(self, name: str, document: Document, corpus: Statistics) -> list[Keyword]:
        asked = self.asked
        try:
            found = self._by_name[name].extract(document, corpus, asked)
            keywords = list(islice(found, asked))
            if not _is_own(self._by_name[name]):
                keywords = [_checked(*keyword) for keyword in keywords]
        except Exception as error:  # it may be anybody's code
            raise KeywdError(f"the extractor {name} failed on {document.url}: {error!r}") from error
        return self.under_aliases(keywords, document.lang)


@lru_cache(maxsize=8)
def usual_extractors(count: int) -> Extractors:
    """Those that `settings.py` names."""
    return Extractors(settings.KEYWD_EXTRACTORS, count)


def _is_own(extractor: Extractor) -> bool:
    return type(extractor).__module__.rpartition(".")[0] == __package__


def _checked(term: str, score: float) -> Keyword:
    if not (isinstance(term, str) and isfinite(score)):
        raise TypeError(f"a keyword is a string and a finite number, not {(term, score)!r:.100}")
    return Keyword(term, score if type(score) is int else float(score))  # numpy's are no JSON


def _load(path: str) -> Extractor:
    try:
        extractor: Extractor = resolve_name(path.strip())()
    except Exception as error:  # importing runs anybody's code
        raise UsageError(f"cannot load the extractor {path}: {error}") from error
    if not (isinstance(getattr(extractor, "name", None), str) and hasattr(extractor, "extract")):
        raise UsageError(f"{path} is no extractor: it needs a `name` and an `extract` method")
    return extractor
