"""What one run is to do: the command line over the properties file over `settings.py`."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from scrapy.settings import SETTINGS_PRIORITIES, Settings, default_settings

from keywd_scrapy import resources
from keywd_scrapy import settings as shipped
from keywd_scrapy.config import MAX_DEPTH, Config, parse_value, read_config, unknown
from keywd_scrapy.errors import UsageError
from keywd_scrapy.spiders.seeds import DEMO

ARGUMENTS = ("config", "seeds", "depth", "corpus", "refresh")
COMMAND_LINE = "command line"

_PATTERN_KEYS = ("include", "exclude")
_SWITCH = dict.fromkeys(("1", "true", "yes"), True) | dict.fromkeys(("0", "false", "no", ""), False)


@dataclass(frozen=True)
class Plan:
    """A run's seeds, limits and folder."""

    config: Config
    seeds: tuple[str, ...]
    depth: int
    depth_source: str
    folder: Path
    refresh: bool
    names_no_site: bool
    """Whether the seed is merely the shipped file's `demo`."""

    @classmethod
    def of(cls, arguments: Mapping[str, object], settings: Settings) -> Self:
        """Read and check the spider arguments, the file and the settings. Raises `UsageError`."""
        given = {name: str(value) for name, value in arguments.items()}
        for name in given.keys() - ARGUMENTS:
            raise UsageError(unknown("spider argument", name, ARGUMENTS))
        _check_settings(settings)
        path = resources.user_path(given.get("config") or resources.locate(resources.PROPERTIES))
        config = read_config(path)
        seeds = parse_value("seeds", given["seeds"]) if "seeds" in given else config.seeds
        if not seeds:
            raise UsageError(f"there are no seeds; name a URL, or set `seeds` in {path}")
        return cls(
            config,
            seeds,
            *_depth(given.get("depth"), config, path, settings),
            folder=resources.user_path(given.get("corpus") or "output"),
            refresh=_switch(given.get("refresh", "")),
            names_no_site=seeds == (DEMO,) and not given.keys() & {"seeds", "config"},
        )

    @property
    def repeats(self) -> bool:
        """Whether this is a refresh that names no site, and so means the corpus's last run."""
        return self.refresh and self.names_no_site

    def remembered(self) -> dict[str, Any]:
        """What `continuing` needs of this run, as JSON."""
        patterns = {key: [p.pattern for p in getattr(self.config, key)] for key in _PATTERN_KEYS}
        limits = {"depth": self.depth, "max_pages": self.config.max_pages}
        return {"seeds": self.seeds, **limits, **patterns}

    def continuing(self, last: Mapping[str, Any] | None) -> Self:
        """If this run `repeats`: with the last one's seeds, and the limits that it leaves open."""
        if not (last and self.repeats):
            return self
        limits: dict[str, Any] = {
            key: tuple(map(re.compile, last[key])) if key in _PATTERN_KEYS else last[key]
            for key in ("max_pages", *_PATTERN_KEYS)
            if key in last and getattr(self.config, key) == getattr(Config(), key)
        }
        plan = replace(self, seeds=tuple(last["seeds"]), config=self.config._replace(**limits))
        if self.depth_source == COMMAND_LINE:
            return plan
        return replace(plan, depth=last["depth"], depth_source="the last crawl")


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
    return settings.getint("DEPTH_LIMIT") or MAX_DEPTH, source


def _switch(text: str) -> bool:
    if text.lower() not in _SWITCH:
        raise UsageError(f"refresh: {text!r} is neither 1 nor 0")
    return _SWITCH[text.lower()]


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
