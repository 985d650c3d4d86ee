"""A former name, which `cluster/duplicates.py` still imports."""

from keywd_scrapy.corpus.duplicates import precedence

__all__ = ["precedence"]
