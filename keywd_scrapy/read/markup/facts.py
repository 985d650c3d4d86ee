"""What an audit needs of a page's tags: what it loads, its fragments and ids, and its head."""

import re
from collections.abc import Iterator
from operator import methodcaller

from turbohtml import Element

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.facts import Facts
from keywd_scrapy.read.markup.links import Links
from keywd_scrapy.read.markup.statements import Statements
from keywd_scrapy.read.markup.tree import Tree
from keywd_scrapy.read.values import clean_all

MAX_TARGETS = 10_000
"""So many images, other files and links to fragments are kept. With more ids, none is."""
MAX_LENGTH = 500
"""Of a title, a description, an anchor and an id."""

# Browsers know `top` and text fragments; the others are routes and parameters for a script.
_NO_ID = re.compile(r"top$|[!/?]|.*=", re.IGNORECASE | re.DOTALL)
# Ids that differ with each response would make an unchanged page look new. They are not checked.
_GENERATED = re.compile(r"(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{10}|\d{9}")
_LONG_NUMBER = re.compile(r"[\da-f][\da-f]{8}")  # In this form it is the quickest to look for.
_CONTROL = "[onclick], [role=button], [role=tab], [data-toggle], [data-bs-toggle], [aria-controls]"
_DECORATION = '[role=presentation], [role=none], [aria-hidden=true], [aria-label], [width="0"]'
_ID, _NAME = methodcaller("attr", "id"), methodcaller("attr", "name")
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:,+(?:\s|$)|[^,]*)")


def read_facts(tree: Tree, stated: Statements, links: Links) -> Facts:
    """The tags of a parsed page."""
    lang = _short(tree.root.attr("lang") or tree.root.attr("xml:lang"))
    images, without_alt = _images(tree, links)
    return Facts(
        title=_short(stated.title),
        h1=next(filter(None, map(_label, tree.tags["h1"])), ""),
        description=next(filter(None, map(_short, stated.meta("description"))), ""),
        lang=lang or _short(next(stated.meta("http-equiv:content-language"), "")),
        forwards=any(target for _, target in links.refreshes()) or bool(tree.tags["frameset"]),
        ids=_ids(tree),
        fragments=_fragments(links),
        images=images,
        without_alt=without_alt,
        resources=_resources(tree, stated, links),
        alternates=links.alternates(),
        json_errors=stated.json_errors,
    )


def _images(tree: Tree, links: Links) -> tuple[dict[str, str], list[str]]:
    written: dict[str, str] = {}
    undescribed = []
    for tag in tree.all("source", "img")[:MAX_TARGETS]:
        own, alt = (tag.attr("data-src"), tag.attr("src")), tag.attr("alt")
        if tag.tag == "source":
            own = None, None
        elif tag.attr("width") == "1" == tag.attr("height"):
            continue
        elif alt is None and not tag.matches(_DECORATION):
            undescribed.append(own[0] or own[1])
        others = _CANDIDATE.findall(srcset) if (srcset := tag.attr("srcset")) else ()
        for reference in (own[1], own[0], *others):
            if reference and not reference.isspace() and len(written) < MAX_TARGETS:
                written.setdefault(reference, alt or "")
    urls = links.resolve_all(written)
    texts = clean_all([written[reference] for reference in urls], MAX_LENGTH)
    without_alt = dict.fromkeys(urls[each] for each in undescribed if each in urls)
    return dict(zip(urls.values(), texts, strict=True)), list(without_alt)


def _resources(tree: Tree, stated: Statements, links: Links) -> list[tuple[str, str]]:
    written = [(tag.attr("src"), "script") for tag in tree.tags["script"]]
    written += [(tag.attr("href"), "stylesheet") for tag in stated.links("stylesheet")]
    written += _media(tree)
    kinds = {each: kind for each, kind in written[:MAX_TARGETS] if each}
    urls = links.resolve_all(kinds)
    return list({urls[each]: kind for each, kind in kinds.items() if each in urls}.items())


def _media(tree: Tree) -> Iterator[tuple[str | None, str]]:
    for player in tree.all("audio", "video"):
        for tag in (player, *player.select(":scope > source, :scope > track")):
            yield tag.attr("src"), player.tag


def _fragments(links: Links) -> dict[str, str]:
    found: dict[str, str] = {}
    for href, tag in [pair for pair in links.written if "#" in pair[0]][:MAX_TARGETS]:
        reference, _, fragment = href.strip().partition("#")
        fragment = fragment.partition(":~:")[0]
        if not 0 < len(fragment) <= MAX_LENGTH or _NO_ID.match(fragment):
            continue
        if _is_generated(fragment) or tag.matches(_CONTROL):
            continue
        target = links.resolve(reference) if reference else links.base
        if target and (target == links.itself or not reference or links.target(tag)):
            address = f"{'' if target == links.itself else target}#{fragment}"
            found[address] = found.get(address) or _label(tag)
    return found


def _ids(tree: Tree) -> list[str] | None:
    names = set(map(_ID, tree.root.select("[id]:not(script, style, link, meta)")))
    ids = sorted(filter(None, names.union(map(_NAME, tree.tags["a"]))))
    joined = " " + " ".join(ids)
    if " :" in joined or _LONG_NUMBER.search(joined) or max(map(len, ids), default=0) > MAX_LENGTH:
        ids = [name for name in ids if len(name) <= MAX_LENGTH and not _is_generated(name)]
    return ids if len(ids) <= MAX_TARGETS else None


def _is_generated(name: str) -> bool:
    return name[0] == ":" or bool(_LONG_NUMBER.search(name) and _GENERATED.search(name))


def _label(tag: Element) -> str:
    """An element's text, or else that of its image."""
    if text := _short(tag.text):
        return text
    image = tag.select_one("img[alt]")
    return _short(image.attr("alt")) if image else ""


def _short(text: str | None) -> str:
    return clean(text.lstrip()[: 4 * MAX_LENGTH])[:MAX_LENGTH].rstrip() if text else ""
