"""`KEYWD_HEADERS`: the user's own cookie and other headers, and which site gets which."""

import re
from dataclasses import dataclass
from typing import Self

from keywd_scrapy.errors import UsageError
from keywd_scrapy.read.urls import site_of

EVERY_SEED = "*"
_SITE = r"\*|(?=\S*[.:])(?:https?://)?[\w.-]+(?::\d+)?/?"
_LINE = re.compile(rf"(?:({_SITE}) +)?([A-Za-z0-9_-]+)\s*:\s*([^\x00-\x1f]*)")


@dataclass(frozen=True)
class OwnHeaders:
    """Each line's site, name and value. The site is empty if the line names none."""

    lines: tuple[tuple[str, str, str], ...]

    @classmethod
    def parse(cls, setting: str) -> Self:
        """Raises `UsageError`, which repeats no secret."""
        matches = [_LINE.fullmatch(line.strip()) for line in setting.splitlines() if line.strip()]
        if not all(matches):
            raise UsageError("KEYWD_HEADERS: each line must look like `Cookie: NAME=VALUE`")
        return cls(tuple((_site(m[1] or ""), m[2].title(), m[3]) for m in matches if m))

    def check(self, seeds: tuple[str, ...]) -> None:
        """Raises `UsageError` if one site's secret could go to another."""
        sites = set(map(site_of, seeds))
        for site, name, _ in self.lines:
            if not site and len(sites) > 1 and not name.startswith("Accept"):
                raise UsageError(
                    f"KEYWD_HEADERS: the crawl has {len(sites)} sites, so say which one gets the"
                    f" header, as in `{site_of(seeds[0])} {name}: …`, or write `*` for all"
                )

    def by_origin(self, seeds: tuple[str, ...]) -> dict[tuple[str, str], dict[str, str]]:
        """The headers for each scheme and site. Only a site with such a seed gets them by http."""
        plain = {site_of(seed) for seed in seeds if seed.startswith("http:")}
        found: dict[tuple[str, str], dict[str, str]] = {}
        for named, name, value in self.lines:
            for site in map(site_of, seeds) if named in ("", EVERY_SEED) else [named]:
                for scheme in ("https", "http") if site in plain else ("https",):
                    found.setdefault((scheme, site), {})[name] = value
        return found


def _site(named: str) -> str:
    if named in ("", EVERY_SEED):
        return named
    if site := site_of(named if "://" in named else f"https://{named}"):
        return site
    raise UsageError("KEYWD_HEADERS: a line must begin with a site or with the header's name")


def origin_of(url: str) -> tuple[str, str]:
    """The URL's scheme and site."""
    return url.partition(":")[0], site_of(url)
