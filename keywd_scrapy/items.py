"""The item that the spider yields: keywd's one record of a page."""

from keywd_scrapy.text.page import Page

PageItem = Page
