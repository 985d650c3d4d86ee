"""Former names, which `cluster/duplicates.py` still imports."""

from keywd_scrapy.corpus.duplicates.pointers import CANONICAL_STEPS as MAX_STEPS
from keywd_scrapy.corpus.duplicates.pointers import is_believed, is_related

__all__ = ["MAX_STEPS", "is_believed", "is_related"]
