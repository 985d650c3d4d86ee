"""Persons, organisations and places: `tagging` finds them in a text, `merging` joins spellings."""

from keywd_scrapy.lang.names.merging import NAME_TYPES, Name, merged_names, renamed
from keywd_scrapy.lang.names.models import HOW_TO_GET_NAMES, stated_models, usable_models
from keywd_scrapy.lang.names.tagging import TAGGING_VERSION, find_names

__all__ = [
    "HOW_TO_GET_NAMES",
    "NAME_TYPES",
    "TAGGING_VERSION",
    "Name",
    "find_names",
    "merged_names",
    "renamed",
    "stated_models",
    "usable_models",
]
