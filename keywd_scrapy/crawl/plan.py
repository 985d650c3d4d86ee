"""What one run is to do: the command line over the properties file over `settings.py`."""

import math
import re
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from scrapy.settings import SETTINGS_PRIORITIES, Settings, default_settings

from keywd_scrapy import resources
from keywd_scrapy import settings as shipped
from keywd_scrapy.crawl.config import (
    MAX_DEPTH,
    SELECTORS,
    SWITCHES,
    WHOLE_SITE,
    Config,
    parse_value,
    read_config,
    unknown,
    yes_or_no,
)
from keywd_scrapy.crawl.headers import OwnHeaders
from keywd_scrapy.crawl.seeds import DEMO
from keywd_scrapy.errors import UsageError
from keywd_scrapy.read.readers import listings
from keywd_scrapy.read.urls import site_of

CARRIED = ("max_pages", "include", "exclude", *SWITCHES)
"""The keys of `Config` that may be arguments too. A corpus keeps them until others are named."""
ARGUMENTS = (
    "config",
    "seeds",
    "depth",
    "corpus",
    "refresh",
    "accept_losses",
    "add",
    *CARRIED,
    *SELECTORS,
)
COMMAND_LINE, DEFAULT = "command line", "default"
SITE_PAGES, DEPTH_PAGES = 1_000, 100_000
"""The default of `max_pages` for a whole site, and where a depth is named."""

# With another value for one of these, a skipped page may be had, and a stored one may differ.
_DECISIVE = (
    "KEYWD_HEADERS",
    "USER_AGENT",
    "ROBOTSTXT_OBEY",
    "DOWNLOAD_MAXSIZE",
    "REDIRECT_MAX_TIMES",
)
_SHIPPED_MAXSIZE = 20_000_000
_OWN_VERSION = re.compile(r"^keywd/[\d.]+")  # an upgrade is no reason to fetch every page whole


@dataclass(frozen=True)
class Plan:
    """A run's seeds, limits and folder."""

    config: Config
    seeds: tuple[str, ...]
    named_depth: int
    """`WHOLE_SITE` if there is none."""
    depth_source: str
    folder: Path
    refresh: bool
    accept_losses: bool
    adds: bool
    """Whether the seeds join those of the last run."""
    max_size: tuple[int, int]
    """The bytes that a page may have, and those of a listing or a PDF file."""
    file: str
    """The properties file."""
    sources: dict[str, str]
    """For each key of `CARRIED` that is set, the file that has set it, or `COMMAND_LINE`."""
    headers: OwnHeaders
    requests_per_site: int
    max_redirects: int
    feeds_all: bool
    """Whether a feed is written anew, and so needs the stored pages too."""
    decisive_settings: tuple[str, ...]
    names_no_site: bool
    """Whether the seed is merely the shipped file's `demo`."""

    @classmethod
    def of(cls, arguments: Mapping[str, object], settings: Settings) -> Self:
        """Read and check the spider arguments, the file and the settings. Raises `UsageError`."""
        given = {name.replace("-", "_"): str(value) for name, value in arguments.items()}
        for name in given.keys() - ARGUMENTS:
            raise UsageError(unknown("spider argument", name, ARGUMENTS))
        _check_settings(settings)
        path = resources.user_path(given.get("config") or resources.locate(resources.PROPERTIES))
        config = read_config(path)
        seeds = parse_value("seeds", given["seeds"]) if "seeds" in given else config.seeds
        if not seeds:
            raise UsageError(f"there are no seeds; name a URL, or set `seeds` in {path}")
        flags = {
            key: parse_value(key, given[key]) for key in (*CARRIED, *SELECTORS) if key in given
        }
        file = str(path.absolute())
        sources = {key: file for key in CARRIED if getattr(config, key) != getattr(Config(), key)}
        return cls(
            config._replace(**flags),
            seeds,
            *_depth(given.get("depth"), config, path, settings),
            folder=resources.user_path(given.get("corpus") or "output"),
            refresh=_switch("refresh", given),
            accept_losses=_switch("accept_losses", given),
            adds=_switch("add", given),
            max_size=_max_size(settings),
            file=file,
            sources=sources | dict.fromkeys(flags, COMMAND_LINE),
            headers=OwnHeaders.parse(settings["KEYWD_HEADERS"]),
            requests_per_site=settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"),
            max_redirects=settings.getint("REDIRECT_MAX_TIMES"),
            feeds_all=any(feed.get("overwrite") for feed in settings.getdict("FEEDS").values()),
            decisive_settings=tuple(
                _OWN_VERSION.sub("keywd/1.0", str(settings[name])) for name in _DECISIVE
            ),
            names_no_site=seeds == (DEMO,) and not given.keys() & {"seeds", "config"},
        )

    @property
    def reads_whole_site(self) -> bool:
        """Whether no depth is named, so that pages go by their kind and not by their depth."""
        return self.named_depth == WHOLE_SITE and not self.config.follow

    @property
    def depth(self) -> int:
        """How many links are followed from a seed."""
        if self.named_depth == WHOLE_SITE:
            return MAX_DEPTH if self.reads_whole_site else 1
        return self.named_depth

    @property
    def max_pages(self) -> int:
        """For each site."""
        return self.config.max_pages or (SITE_PAGES if self.reads_whole_site else DEPTH_PAGES)

    @property
    def reads_sitemaps(self) -> bool:
        """Whether those of the seeds' sites are looked for."""
        return self.reads_whole_site if self.config.sitemaps is None else self.config.sitemaps

    @property
    def keeps(self) -> bool:
        """Whether any page stays when no link leads to it any more."""
        return bool(self.config.follow if self.config.keep is None else self.config.keep)

    @property
    def repeats(self) -> bool:
        """Whether this is a refresh that names no site, and so means the corpus's last run."""
        return self.refresh and self.names_no_site

    @property
    def checksum(self) -> int:
        """Changes with all that can make a server's answer, or what is read of it, differ."""
        values = [*self.decisive_settings, *["render"] * bool(self.config.render)]
        return zlib.crc32(ascii(values).encode())

    def remembered(self) -> dict[str, Any]:
        """What `continuing` needs of this run, as JSON."""
        carried = {key: _as_json(getattr(self.config, key)) for key in CARRIED}
        return {
            "seeds": list(self.seeds),
            "depth": self.named_depth,
            "sources": self.sources,
            **carried,
        }

    def continuing(self, last: Mapping[str, Any] | None) -> Self:
        """This run with what it leaves open taken from the last one. Raises `UsageError`.

        A key that has been deleted from the very file that had set it is back at its default.
        """
        if self.repeats and not last:
            raise UsageError(
                f"{self.folder} holds no crawl to refresh; check --corpus, or name the site's URL"
            )
        plan = replace(self, seeds=tuple(last["seeds"])) if last and self.repeats else self
        if last and self._joins(last):
            plan = replace(plan, seeds=tuple(dict.fromkeys([*last["seeds"], *plan.seeds])))
        if not last or set(map(site_of, plan.seeds)).isdisjoint(map(site_of, last["seeds"])):
            return plan
        sources = last.get("sources", {})
        open_keys = [k for k in CARRIED if k not in self.sources and sources.get(k) != self.file]
        config = self.config._replace(**{k: _from_json(last[k]) for k in open_keys if k in last})
        sources = {key: sources[key] for key in open_keys if key in sources} | self.sources
        plan = replace(plan, config=config, sources=sources)
        if self.depth_source == COMMAND_LINE or not (self.repeats or self.depth_source == DEFAULT):
            return plan
        return replace(plan, named_depth=last["depth"], depth_source="the last crawl")

    def _joins(self, last: Mapping[str, Any]) -> bool:
        """Whether the seeds are additions. So they are among followed ones, if all are new."""
        if self.names_no_site or last["seeds"] == [DEMO]:
            return False
        is_followed = last.get("follow") or last.get("feeds_only")
        return self.adds or bool(is_followed and set(self.seeds).isdisjoint(last["seeds"]))


def source_of(name: str, settings: Settings) -> str:
    """Where a setting's value came from."""
    given = settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"]
    return COMMAND_LINE if given else "settings.py"


def _depth(given: str | None, config: Config, path: Path, settings: Settings) -> tuple[int, str]:
    if given is not None:
        return parse_value("depth", given), COMMAND_LINE
    source = source_of("DEPTH_LIMIT", settings)
    if config.depth is not None and source != COMMAND_LINE:
        return config.depth, path.name
    if (limit := settings.getint("DEPTH_LIMIT")) or source == COMMAND_LINE:
        return limit or MAX_DEPTH, source
    return WHOLE_SITE, DEFAULT


def _max_size(settings: Settings) -> tuple[int, int]:
    """A limit that the user has set holds for every response."""
    size = settings.getint("DOWNLOAD_MAXSIZE")
    return size, listings.MAX_BYTES if size == _SHIPPED_MAXSIZE else size


def _switch(name: str, given: Mapping[str, str]) -> bool:
    try:
        return yes_or_no(given.get(name, "").strip())
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from None


def _as_json(value: object) -> object:
    return [pattern.pattern for pattern in value] if isinstance(value, tuple) else value


def _from_json(value: object) -> Any:
    return tuple(map(re.compile, value)) if isinstance(value, list) else value


def _check_settings(settings: Settings) -> None:
    """Scrapy would meet a wrong value only midway, and answer with a traceback."""
    known = vars(default_settings) | vars(shipped)
    for name in map(str, settings):
        if re.match("keywd_", name, re.IGNORECASE) and name not in known:
            raise UsageError(unknown("setting", name, [n for n in known if n.startswith("KEYWD_")]))
        if isinstance(known.get(name), int | float) and (
            wanted := _misfit(name, known[name], settings)
        ):
            raise UsageError(f"{name}: {settings[name]!r} is not {wanted}")


def _misfit(name: str, usual: float, settings: Settings) -> str:
    """What a setting's value should be, if it is not."""
    in_seconds = isinstance(usual, float) or "DELAY" in name or "TIMEOUT" in name
    read = settings.getfloat if in_seconds else settings.getint
    with suppress(ValueError):
        least = -math.inf if "PRIORITY" in name else 0
        if least <= (settings.getbool if isinstance(usual, bool) else read)(name) < math.inf:
            return ""
    if isinstance(usual, bool):
        return "True or False"
    return "a number such as 0 or 1.5" if in_seconds else "a whole number from 0 up"
