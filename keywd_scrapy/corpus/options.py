"""The choices that a corpus remembers from the run that last wrote it."""

from collections.abc import Mapping
from typing import NamedTuple

from keywd_scrapy.read.selectors import Selectors

DEDUPE_RULES = ("minhash", "fingerprint", "signature", "exact", "none")
MAX_KEYWORDS = 50


class Options(NamedTuple):
    """How many keywords a document gets, what its text is, and what counts as a duplicate."""

    keywords: int = 10
    dedupe: str = "minhash"
    dedupe_threshold: float | None = None
    """The similarity from which `minhash` folds two pages. None is that rule's default."""
    name_models: Mapping[str, str] | None = None
    """The spaCy model, or its folder, that finds the names of each language."""
    main_selector: str = ""
    drop_selector: str = ""

    @property
    def selectors(self) -> Selectors:
        """The user's choice of the main text."""
        return Selectors(self.main_selector, self.drop_selector)
