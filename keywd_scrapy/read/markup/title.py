"""A page's headline, without its kicker, its section and the name of its site."""

import re
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from keywd_scrapy.read.markup.kickers import without_kicker
from keywd_scrapy.read.markup.outline import Box, Line, Outline
from keywd_scrapy.read.markup.roles import ASIDE
from keywd_scrapy.read.markup.statements import Statements
from keywd_scrapy.read.markup.tree import Tree
from keywd_scrapy.read.page import TitleCut
from keywd_scrapy.read.urls import site_of
from keywd_scrapy.read.values import MAX_TITLE_LENGTH, key_of, plain_text
from keywd_scrapy.read.wording import opens_comments

_SEPARATOR = re.compile(r"( (?:[–—·•»«›/-]|::) | ?[|｜│] ?|(?<=[一-鿿])(?:_|--?)(?=[一-鿿]))")
_ENDS = (
    re.compile(r"(?P<end>.+?): (?P<rest>\W*\w.*)"),
    re.compile(rf"(?P<end>.+?){_SEPARATOR.pattern}(?P<rest>\W*\w.*)"),
    re.compile(rf"(?P<rest>\W*\w.*){_SEPARATOR.pattern}(?P<end>.+)"),
    re.compile(r"(?P<rest>\W*\w.*) \((?P<end>[^()]+)\)"),
)
_WORD = re.compile(r"[一-鿿]|\w{3,5}")
_MASTHEAD = """a[href="/"], [rel~=home], .logo, #logo, .brand, .site-title, .site-name,
    body > header > :not(h1), body > header > h1 > a"""


class Title(NamedTuple):
    """A title, and the number of the line that shows it, if one does."""

    text: str
    line: int | None
    cuts: tuple[TitleCut, ...]


def find_title(tree: Tree, page: Outline, stated: Statements, url: str) -> Title:
    """The heading which agrees best with `<title>`, `og:title` or the headline in JSON-LD.

    If none agrees, a stated title stands, unless there is none or it only names the site.
    """
    written = next(stated.data("headline"), ""), next(stated.meta("og:title"), "")
    full = [plain_text(title, MAX_TITLE_LENGTH) for title in written]
    full.append(stated.title[:MAX_TITLE_LENGTH].rstrip())
    names = _site_names(tree, stated, url)
    headline, shared, own = ("" if key_of(t) in names else _without_site(t, names) for t in full)
    titles = [title for title in (headline, shared, own) if title]
    if page.headings and titles and all(_is_id(title, url) for title in titles):
        titles, names = [], set()
    number = _best_heading(page, titles, names)
    if number is None:
        title = _common_part(titles) if titles else full[2]
    else:
        title = without_kicker(page, number, titles)
    title = _of_news(title, headline, shared, own) if stated.is_news else title
    return Title(title, number, _cuts(page, title, own, is_shown=number is not None))


def _cuts(page: Outline, title: str, own: str, *, is_shown: bool) -> tuple[TitleCut, ...]:
    """What the title would be if an end of `<title>` were the site's name.

    A heading that is such an end gives way only to another heading. One that is the rest stays,
    and speaks for the end on other pages.
    """
    found = (end.fullmatch(own if is_shown else title) for end in _ENDS)
    cuts = [TitleCut(match["end"].strip(), match["rest"].strip()) for match in found if match]
    if not (is_shown and cuts):
        return tuple(cuts)
    headings = {key_of(page.lines[box.start].text) for box in page.headings[:20]}
    own_key = key_of(title)
    return (
        *(cut for cut in cuts if key_of(cut.end) == own_key and key_of(cut.rest) in headings),
        *(cut._replace(rest=title) for cut in cuts if key_of(cut.rest) == own_key),
    )


def _of_news(shown: str, headline: str, shared: str, own: str) -> str:
    """Papers word a title in several ways. One stated twice wins, and else the fuller one."""
    if headline and key_of(headline) == key_of(shared):
        return headline
    if key_of(shown) in key_of(shared) or key_of(shared) == key_of(own):
        return shown
    if headline and key_of(headline) == key_of(own) and key_of(shown) not in key_of(own):
        return headline
    return max(shown, shared, key=len)


def _best_heading(page: Outline, titles: list[str], site_names: set[str]) -> int | None:
    keys = list(set(map(key_of, titles)))
    has_few_h1 = sum(box.tag == "h1" for box in page.headings) <= 3  # or they head its sections
    scores = {}
    for box in page.headings:
        if box.end - box.start <= 4:
            for number in range(box.start, box.end):
                line = page.lines[number]
                is_site = line.leads_home and key_of(line.text) not in keys
                if is_site or len(line.text) > MAX_TITLE_LENGTH:
                    continue
                if titles:
                    scores[number] = _agreement(line, box, keys)
                    if not scores[number] and has_few_h1:
                        scores[number] = _likeness(line, box, titles)
                elif key_of(line.text) not in site_names:
                    scores[number] = _prominence(line, box)
    ranked = sorted((-score, number) for number, score in scores.items() if score > 0)
    lines = (page.lines[number] for _, number in ranked)
    # A heading above the comments often quotes the title.
    own = (x for x in lines if key_of(x.text) in keys or not opens_comments(x.text))
    return next((line.number for line in own), None)


def _is_id(title: str, url: str) -> bool:
    """Whether a title is no more than the name that the page has in its address."""
    is_word = title.islower() and " " not in title
    return is_word and (":" in title or "_" in title or unquote(url).endswith(title))


def _agreement(line: Line, heading: Box, titles: list[str]) -> float:
    """Above 1 for a heading that holds a title, or stands in one."""
    key = key_of(line.text)
    share = max(_overlap(key, title) for title in titles)
    if not share:
        return 0
    opens = any(title.startswith(key) for title in titles)
    ends = not opens and any(title.endswith(key) for title in titles)
    first_rank = heading.tag == "h1" and line.linked < 0.5
    if share < 0.3 and not (opens and first_rank):
        return 0
    if ends and _in_masthead(line, heading):
        return 0  # The site's name.
    bonus = 0.5 * (first_rank and (not ends or share > 0.6)) + 0.1 * opens
    if heading.tag != "h1" and share < 0.5:
        return share
    return 1 + share + bonus - 0.3 * line.linked - 0.2 * _is_covered(heading)


def _likeness(line: Line, heading: Box, titles: list[str]) -> float:
    """Up to 1 for an `h1` that says a title in other words."""
    if heading.tag != "h1" or line.linked > 0.5 or _in_masthead(line, heading):
        return 0
    words = set(_WORD.findall(line.text.lower()))
    stated = set(_WORD.findall(" ".join(titles).lower()))
    share = len(words & stated) / len(words) if len(words) > 2 else 0
    is_ending = any(key_of(title).endswith(key_of(line.text)) for title in titles)
    return 0.5 + share / 2 if share >= 0.25 and not is_ending else 0


def _prominence(line: Line, heading: Box) -> float:
    if line.linked > 0.5 or _is_covered(heading):
        return 0
    return {"h1": 2, "h2": 1}.get(heading.tag, 0)


def _overlap(heading: str, title: str) -> float:
    """The share of the longer one that the shorter makes up, if it stands in it."""
    shorter, longer = (heading, title) if len(heading) < len(title) else (title, heading)
    return len(shorter) / len(longer) if shorter and shorter in longer else 0


def _in_masthead(line: Line, heading: Box) -> bool:
    parent = heading.parent
    in_header = parent is not None and parent.tag == "header" and parent.is_top_level
    return in_header or (heading.tag == "h1" and line.linked > 0.5)


def _is_covered(heading: Box) -> bool:
    return heading.parent is not None and heading.parent.role >= ASIDE


def _common_part(titles: list[str]) -> str:
    """The last of the stated titles, or one that it holds with a section or a site around it."""
    last = key_of(titles[-1])
    return next(
        (t for t in titles if _overlap(key_of(t), last) > 0.3 and len(t) < len(titles[-1])),
        titles[-1],
    )


def _site_names(tree: Tree, stated: Statements, url: str) -> set[str]:
    """The keys of what the site may call itself."""
    host = site_of(url)
    elements = tree.root.iter_elements(("a", "div", "h1", "p", "span"))
    top = islice(elements, 0 if stated.site_names else 60)
    shown = (tag.text.strip()[:MAX_TITLE_LENGTH] for tag in top if tag.matches(_MASTHEAD))
    names = (host, host.rpartition(".")[0], *shown)
    return {*stated.site_names, *map(key_of, names)} - {""}


def _without_site(title: str, names: set[str]) -> str:
    """A title without the site's name at either end, and without the sections before that name."""
    own, bracket, name = title.rpartition(" [")
    parts = _SEPARATOR.split(title := own if bracket and key_of(name) in names else title)
    if len(parts) == 1:
        return title
    if key_of(parts[0]) in names and 2 * len(parts[0]) < len(title):
        parts = parts[2:]
    site = next((n for n in range(2, len(parts), 2) if _is_site(parts[n], names)), None)
    separator = parts[site - 1] if site else " | "
    parts = parts[: site - 1] if site else parts
    outer = separator, "_", "--"  # No Chinese headline holds these.
    while len(parts) > 1 and parts[-2] in outer and _is_section(parts[-1], "".join(parts[:-2])):
        parts = parts[:-2]
    return "".join(parts) or title


def _is_site(part: str, names: set[str]) -> bool:
    key = key_of(part)
    is_domain = bool(re.fullmatch(r"[\w.-]{3,}\.(?:de|at|ch|fr|com|org|net|cn|uk|eu)", part))
    is_longer = len(part.split()) <= 3 and any(_overlap(key, n) > 0.5 for n in names if len(n) > 4)
    return key in names or is_domain or is_longer


def _is_section(part: str, headline: str) -> bool:
    is_short = len(part.split()) <= 2 and not any(map(str.isdigit, part))
    is_sentence = len(headline.split()) >= 4 or (len(headline) > 8 and max(headline) >= "一")
    return is_short and is_sentence and 2 * len(part) < len(headline)
