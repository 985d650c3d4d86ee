"""What an audit needs of a page's tags: its images, fragments and ids, and what its head states."""

import re
from itertools import islice

from turbohtml import Element

from keywd_scrapy.text.clean import clean
from keywd_scrapy.text.tags import Tags
from keywd_scrapy.text.urls import file_url, normalise

MAX_TARGETS = 10_000
"""So many images and links to fragments of one page are kept. With more ids, none is."""
MAX_LENGTH = 500
"""Of a title, a description, an anchor and an id."""

# Browsers know `top` and text fragments; the others are routes and parameters for a script.
_NO_ID = re.compile(r"top$|[!/?]|.*=", re.IGNORECASE | re.DOTALL)
# Ids that differ with each response would make an unchanged page look new. They are not checked.
_GENERATED = re.compile(r"(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{10}|\d{9}|^:")
_CONTROL = "[onclick], [role=button], [role=tab], [data-toggle], [data-bs-toggle], [aria-controls]"
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:,+(?:\s|$)|[^,]*)")


def read_tags(root: Element, url: str) -> Tags:
    """The tags of a parsed page."""
    base, title = _base(root, url), root.select_one("title:not(svg *)")
    refresh = _content(root, 'meta[http-equiv="refresh" i]:not(noscript *)')
    lang = _short(root.attr("lang") or root.attr("xml:lang"))
    return Tags(
        title=_short(title.text) if title else "",
        h1=next(filter(None, map(_label, root.iter_elements("h1"))), ""),
        description=_content(root, 'meta[name="description" i]'),
        lang=lang or _content(root, 'meta[http-equiv="content-language" i]'),
        forwards="url" in refresh.lower() or root.select_one("frameset") is not None,
        ids=_ids(root),
        fragments=_fragments(root, url, base),
        images=_images(root, base),
    )


def image_urls(root: Element, url: str) -> list[str]:
    """The normalised URL of each image that a page shows, once and in order."""
    return list(_images(root, _base(root, url)))


def _images(root: Element, base: str) -> dict[str, str]:
    written: dict[str, str] = {}
    for tag in root.select('img:not([width="1"][height="1"]), picture > source'):
        others = _CANDIDATE.findall(tag.attr("srcset") or "")
        for reference in (tag.attr("src"), tag.attr("data-src"), *others):
            if reference and not reference.isspace():
                written.setdefault(reference, tag.attr("alt") or "")
    found = ((_resolve(reference, base), alt) for reference, alt in written.items())
    return {url: _short(alt) for url, alt in islice(found, MAX_TARGETS) if url}


def _fragments(root: Element, url: str, base: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for tag in root.select('a[href*="#"], area[href*="#"]')[:MAX_TARGETS]:
        reference, _, fragment = (tag.attr("href") or "").strip().partition("#")
        fragment = fragment.partition(":~:")[0]
        if not 0 < len(fragment) <= MAX_LENGTH or _NO_ID.match(fragment) :
            continue
        if _GENERATED.search(fragment) or tag.matches(_CONTROL):
            continue
        if target := _resolve(reference, base) if reference else base:
            address = f"{'' if target == url else target}#{fragment}"
            found[address] = found.get(address) or _label(tag)
    return found


def _ids(root: Element) -> list[str] | None:
    names = {tag.attr("id") for tag in root.select("[id]:not(script, style, link, meta)")}
    names.update(tag.attr("name") for tag in root.select("a[name]"))
    ids = sorted(name for name in names if name and len(name) <= MAX_LENGTH)
    ids = [name for name in ids if not _GENERATED.search(name)]
    return ids if len(ids) <= MAX_TARGETS else None


def _base(root: Element, url: str) -> str:
    tag = root.select_one("base[href]")
    return (tag and _resolve(tag.attr("href") or "", url)) or url


def _resolve(reference: str, base: str) -> str | None:
    local = base.startswith("file:")
    return normalise(reference, base) or (file_url(reference, base) if local else None)


def _label(tag: Element) -> str:
    """An element's text, or else that of its image."""
    if text := _short(tag.text):
        return text
    image = tag.select_one("img[alt]")
    return _short(image.attr("alt")) if image else ""


def _content(root: Element, selector: str) -> str:
    return next(filter(None, (_short(tag.attr("content")) for tag in root.select(selector))), "")


def _short(text: str | None) -> str:
    return clean(text.lstrip()[: 4 * MAX_LENGTH])[:MAX_LENGTH].rstrip() if text else ""
