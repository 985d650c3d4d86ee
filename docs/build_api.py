"""Builds the API reference from the docstrings, into build/api."""

from pathlib import Path

import pdoc

import keywd_scrapy

for name in keywd_scrapy.__all__:
    getattr(keywd_scrapy, name)  # the package imports its names on first use
pdoc.pdoc("keywd_scrapy", output_directory=Path("build/api"))
