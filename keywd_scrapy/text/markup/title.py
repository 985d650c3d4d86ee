"""A page's headline, without the name of its site."""

import re
from itertools import islice

from turbohtml import Element

from keywd_scrapy.text.clean import clean
from keywd_scrapy.text.markup.outline import HEADINGS, Line, Outline
from keywd_scrapy.text.markup.roles import Role
from keywd_scrapy.text.markup.wording import opens_comments
from keywd_scrapy.text.urls import site_of

MAX_TITLE_LENGTH = 300

_SEPARATOR = re.compile(r"( (?:[–—·•»«›/-]|::) | ?[|｜] ?)")
_NO_LETTERS = re.compile(r"[\W_]+")
_MASTHEAD = """a[href="/"], [rel~=home], .logo, #logo, .brand, .site-title, .site-name,
    body > header > :not(h1), body > header > h1 > a"""


def find_title(root: Element, page: Outline, url: str) -> tuple[str, int | None]:
    """The title, and the number of the line that shows it, if one does.

    That is the heading which agrees best with `<title>` or `og:title`. If none agrees, the stated
    title stands, unless there is none or it only names the site.
    """
    tag = root.select_one("title:not(svg *)")
    stated = [_short(tag.text) if tag else "", _property(root, "og:title")]
    names = _site_names(root, url)
    titles = [_without_site(title, names) for title in stated if title and _key(title) not in names]
    keys = [_key(title) for title in titles]
    scores = {
        number: _agreement(line, keys) if titles else _prominence(line, names)
        for number, line in enumerate(page.lines)
        if line.box.tag in HEADINGS and len(line.text) <= MAX_TITLE_LENGTH
        if not opens_comments(line.text)  # That heading often quotes the title.
    }
    best = max(scores, key=scores.__getitem__, default=None)
    if best is not None and scores[best] > 0:
        return page.lines[best].text, best
    return titles[0] if titles else stated[0], None


def _agreement(heading: Line, titles: list[str]) -> float:
    key = _key(heading.text)
    share = max(_overlap(key, title) for title in titles)
    opens = any(title.startswith(key) for title in titles)
    ends = not opens and any(title.endswith(key) for title in titles)
    first_rank = heading.box.tag == "h1" and heading.linked < 0.5
    if not share or (share < 0.3 and not (opens and first_rank)):
        return 0
    if ends and _in_masthead(heading):
        return 0  # The site's name.
    bonus = 0.5 * (first_rank and not ends) + 0.1 * opens
    return 1 + share + bonus - 0.3 * heading.linked - 0.2 * _is_covered(heading)


def _prominence(heading: Line, site_names: set[str]) -> float:
    if heading.linked > 0.5 or _is_covered(heading) or _key(heading.text) in site_names:
        return 0
    return {"h1": 2, "h2": 1}.get(heading.box.tag, 0)


def _overlap(heading: str, title: str) -> float:
    """The share of the longer one that the shorter makes up, if it stands in it."""
    shorter, longer = sorted((heading, title), key=len)
    return len(shorter) / len(longer) if shorter and shorter in longer else 0


def _in_masthead(heading: Line) -> bool:
    parent = heading.box.parent
    in_header = parent is not None and parent.tag == "header" and parent.is_top_level
    return in_header or (heading.box.tag == "h1" and heading.linked > 0.5)


def _is_covered(line: Line) -> bool:
    parent = line.box.parent
    return parent is not None and parent.role >= Role.ASIDE


def _site_names(root: Element, url: str) -> set[str]:
    """The keys of what the site may call itself."""
    host = site_of(url)
    top = islice(root.iter_elements(("a", "div", "h1", "p", "span")), 60)
    shown = (tag.text for tag in top if tag.matches(_MASTHEAD))
    names = (_property(root, "og:site_name"), host, host.rpartition(".")[0], *map(_short, shown))
    return set(map(_key, names)) - {""}


def _without_site(title: str, names: set[str]) -> str:
    parts = _SEPARATOR.split(title)
    if len(parts) > 1 and _key(parts[-1]) in names:
        return "".join(parts[:-2]) or title
    if _key(parts[0]) in names and 2 * len(parts[0]) < len(title):
        return "".join(parts[2:]) or title
    return title


def _property(root: Element, name: str) -> str:
    tag = root.select_one(f'meta[property="{name}"]')
    return _short(tag.attr("content") or "") if tag else ""


def _short(text: str) -> str:
    return clean(text)[:MAX_TITLE_LENGTH].rstrip()


def _key(text: str) -> str:
    return _NO_LETTERS.sub("", text).casefold()
