"""Former names, which `cluster/duplicates.py` still imports."""

from keywd_scrapy.corpus.duplicates.pointers import BUCKET_HEAD
from keywd_scrapy.corpus.duplicates.pointers import MATCH_STEPS as MAX_STEPS

__all__ = ["BUCKET_HEAD", "MAX_STEPS"]
