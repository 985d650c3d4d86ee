"""Which groups of a robots.txt are meant for us, after RFC 9309.

Scrapy's parser takes `User-agent: key` for us and `keywd/1.0` for another, and lets a `Crawl-delay`
end a group. So it is given our rules alone.
"""

import re
from urllib.parse import urljoin

MAX_BYTES = 1_000_000

_AGENT = re.compile(r"user[- ]?agent\s*:?\s*(\*(?![\w-])|\*?[\w-]*)", re.IGNORECASE)
_RULE = re.compile(r"allow|di[as]+l", re.IGNORECASE)  # "Disallow" is often misspelt
_SITEMAP = re.compile(r"site-?map", re.IGNORECASE)


def robots_url(url: str) -> str:
    """Where the robots.txt for a URL is."""
    return urljoin(url, "/robots.txt")


def sitemaps_in(body: bytes) -> list[str]:
    """The sitemaps that a robots.txt names, as it spells them."""
    values = (line.partition(":")[2].split() for line in _lines(body) if _SITEMAP.match(line))
    return [words[0] for words in values if words]


def rules_for(agent: str, body: bytes) -> bytes:
    """A robots.txt with one group, for `*`, that has the agent's rules. Sitemaps stay."""
    lines = _lines(body)
    groups = _groups([line for line in lines if not _SITEMAP.match(line)])
    name = _name_in(f"User-agent: {agent}")
    own = _lines_for(name, groups) or _lines_for("*", groups)
    return "\n".join([*filter(_SITEMAP.match, lines), "User-agent: *", *own]).encode()


def _lines(body: bytes) -> list[str]:
    text = body[:MAX_BYTES].decode("utf-8-sig", errors="ignore")
    return [line.strip() for line in text.splitlines()]


def _groups(lines: list[str]) -> list[list[str]]:
    """Only an agent that follows a rule begins a new group."""
    groups: list[list[str]] = []
    has_rule = True
    for line in lines:
        if has_rule and _AGENT.match(line):
            groups.append([])
            has_rule = False
        if groups:
            groups[-1].append(line)
            has_rule |= bool(_RULE.match(line))
    return groups


def _lines_for(name: str | None, groups: list[list[str]]) -> list[str]:
    """Empty only if no group names the agent. The `Crawl-delay` next after its name comes last."""
    found = []
    for group in groups:
        names = list(map(_name_in, group))
        if name in names:
            at = names.index(name)
            found += ["", *(line for line in group[:at] + group[:at:-1] if not _AGENT.match(line))]
    return found


def _name_in(line: str) -> str | None:
    match = _AGENT.match(line)
    return (match[1].lower().lstrip("*") or match[1]) if match else None
