"""What an audit needs of a page's tags: its images, fragments and ids, and what its head states."""

import re
from itertools import islice

from turbohtml import Element

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.facts import Facts
from keywd_scrapy.read.markup.links import BASE_TAG, REFRESH_TAG
from keywd_scrapy.read.markup.tree import Selection
from keywd_scrapy.read.urls import file_url, normalise

MAX_TARGETS = 10_000
"""So many images and links to fragments of one page are kept. With more ids, none is."""
MAX_LENGTH = 500
"""Of a title, a description, an anchor and an id."""

# Browsers know `top` and text fragments; the others are routes and parameters for a script.
_NO_ID = re.compile(r"top$|[!/?]|.*=", re.IGNORECASE | re.DOTALL)
# Ids that differ with each response would make an unchanged page look new. They are not checked.
_GENERATED = re.compile(r"(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{10}|\d{9}")
_LONG_NUMBER = re.compile(r"[\da-f][\da-f]{8}")  # In this form it is the quickest to look for.
_CONTROL = "[onclick], [role=button], [role=tab], [data-toggle], [data-bs-toggle], [aria-controls]"
_TITLE = "title:not(svg *)"
_DESCRIPTION = 'meta[name="description" i]'
_LANGUAGE = 'meta[http-equiv="content-language" i]'
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:,+(?:\s|$)|[^,]*)")


def read_facts(root: Element, url: str) -> Facts:
    """The tags of a parsed page."""
    head = Selection(root, BASE_TAG, REFRESH_TAG, _TITLE, _DESCRIPTION, _LANGUAGE, "frameset")
    base, title = _base(head, url), head.first(_TITLE)
    lang = _short(root.attr("lang") or root.attr("xml:lang"))
    return Facts(
        title=_short(title.text) if title else "",
        h1=next(filter(None, map(_label, root.iter_elements("h1"))), ""),
        description=_content(head, _DESCRIPTION),
        lang=lang or _content(head, _LANGUAGE),
        forwards="url" in _content(head, REFRESH_TAG).lower() or head.first("frameset") is not None,
        ids=_ids(root),
        fragments=_fragments(root, url, base),
        images=_images(root, base),
    )


def _images(root: Element, base: str) -> dict[str, str]:
    written: dict[str, str] = {}
    for tag in root.select('img:not([width="1"][height="1"]), picture > source'):
        others = _CANDIDATE.findall(srcset) if (srcset := tag.attr("srcset")) else ()
        for reference in (tag.attr("src"), tag.attr("data-src"), *others):
            if reference and not reference.isspace():
                written.setdefault(reference, tag.attr("alt") or "")
    kept = islice(written.items(), MAX_TARGETS)
    return {url: _short(alt) for reference, alt in kept if (url := _resolve(reference, base))}


def _fragments(root: Element, url: str, base: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for tag in root.select('a[href*="#"], area[href*="#"]')[:MAX_TARGETS]:
        reference, _, fragment = (tag.attr("href") or "").strip().partition("#")
        fragment = fragment.partition(":~:")[0]
        if not 0 < len(fragment) <= MAX_LENGTH or _NO_ID.match(fragment):
            continue
        if _is_generated(fragment) or tag.matches(_CONTROL):
            continue
        if target := _resolve(reference, base) if reference else base:
            address = f"{'' if target == url else target}#{fragment}"
            found[address] = found.get(address) or _label(tag)
    return found


def _ids(root: Element) -> list[str] | None:
    names = {tag.attr("id") for tag in root.select("[id]:not(script, style, link, meta)")}
    names.update(tag.attr("name") for tag in root.select("a[name]"))
    ids = sorted(name for name in names if name and len(name) <= MAX_LENGTH)
    ids = [name for name in ids if not _is_generated(name)]
    return ids if len(ids) <= MAX_TARGETS else None


def _is_generated(name: str) -> bool:
    return name[0] == ":" or bool(_LONG_NUMBER.search(name) and _GENERATED.search(name))


def _base(head: Selection, url: str) -> str:
    tag = head.first(BASE_TAG)
    return (tag and _resolve(tag.attr("href") or "", url)) or url


def _resolve(reference: str, base: str) -> str | None:
    url = normalise(reference, base)
    return url or (file_url(reference, base) if base.startswith("file:") else None)


def _label(tag: Element) -> str:
    """An element's text, or else that of its image."""
    if text := _short(tag.text):
        return text
    image = tag.select_one("img[alt]")
    return _short(image.attr("alt")) if image else ""


def _content(head: Selection, selector: str) -> str:
    return next(filter(None, (_short(tag.attr("content")) for tag in head.all(selector))), "")


def _short(text: str | None) -> str:
    return clean(text.lstrip()[: 4 * MAX_LENGTH])[:MAX_LENGTH].rstrip() if text else ""
