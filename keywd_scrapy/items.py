"""The item that the spider yields: keywd's one record of a page."""

from keywd_scrapy.read.page import Page

__all__ = ["Page"]
