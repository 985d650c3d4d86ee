"""Which URLs a crawl may ask for."""

from urllib.parse import unquote

from keywd_scrapy.spiders.plan import Plan
from keywd_scrapy.text.urls import site_of


class Scope:
    """The seeds' sites and those that the seeds redirect to, less what the patterns rule out."""

    def __init__(self, plan: Plan) -> None:
        self.sites = set(map(site_of, plan.seeds))
        self._include, self._exclude = plan.config.include, plan.config.exclude

    def widen(self, url: str) -> None:
        """Take in the site that a seed has led to."""
        self.sites.add(site_of(url))

    def covers(self, url: str) -> bool:
        """Whether the URL is on one of the sites."""
        return site_of(url) in self.sites

    def excludes(self, url: str) -> bool:
        """Whether `include` or `exclude` rules the URL out. `/köln/` matches `/k%C3%B6ln/`."""
        spellings = {url, unquote(url)}
        included, excluded = (
            any(pattern.search(spelling) for pattern in patterns for spelling in spellings)
            for patterns in (self._include, self._exclude)
        )
        return excluded or (bool(self._include) and not included)
