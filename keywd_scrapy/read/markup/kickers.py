"""A heading's text without its kicker: the few words that stand above a headline."""

import re

from turbohtml import Element, Node, Text

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.markup.outline import HEADINGS, Outline
from keywd_scrapy.read.markup.widgets import is_permalink
from keywd_scrapy.read.values import MAX_TITLE_LENGTH, key_of

_KICKER = re.compile(
    r"kicker|dachzeile|spitzmarke|eyebrow|sur-?titre|rubri[kq]|ressort|category|label|badge"
    r"|(?:over|top|roof|pre|super|sup|sub)[-_]?(?:line|title|head)|title-?header",
    re.IGNORECASE,
)
_GLUED = re.compile(r"[a-zß-ÿ\d:.?!][A-ZÀ-Þ„»\"“]")
_MAX_PARTS = 12


def without_kicker(page: Outline, number: int, titles: list[str]) -> str:
    """The headline in the heading that holds a line. `titles` are those that the page states."""
    line, keys = page.lines[number], set(map(key_of, titles))
    box = line.box
    while box.tag not in HEADINGS and box.parent:
        box = box.parent
    whole = " ".join(each.text for each in page.lines[box.start : box.end])
    parts = _parts(box.element)
    if not 1 < len(parts) <= _MAX_PARTS:
        return whole if key_of(whole) in keys and len(whole) <= MAX_TITLE_LENGTH else line.text
    for candidate in (_unmarked(parts), _after_seam(parts), *_stated_ends(parts, keys, whole)):
        if (
            key_of(candidate)
            and key_of(candidate) != key_of(whole)
            and key_of(candidate) in key_of(whole)
        ):
            return candidate[:MAX_TITLE_LENGTH].rstrip()
    return whole if key_of(whole) in keys and len(whole) <= MAX_TITLE_LENGTH else line.text


def _parts(heading: Element) -> list[Node]:
    """The children with text, of the heading or of what wraps all of its text."""
    parts: list[Node] = [heading]
    while len(parts) == 1 and isinstance(parts[0], Element):
        shown = (node for node in parts[0] if type(node) is Text or _is_shown(node))
        parts = [node for node in shown if node.text]
        if len(worded := [node for node in parts if node.text.strip()]) == 1:
            parts = worded
    return parts


def _is_shown(node: Node) -> bool:
    if not isinstance(node, Element) or node.tag in ("style", "script", "svg", "button"):
        return False
    return not (node.tag == "a" and is_permalink(node))


def _unmarked(parts: list[Node]) -> str:
    """What is left without the parts that are small, or whose class names them a kicker."""
    kept = [part for part in parts if not (isinstance(part, Element) and _is_kicker(part))]
    return _text(kept) if len(kept) < len(parts) else ""


def _is_kicker(part: Element) -> bool:
    return part.tag == "small" or bool(_KICKER.search(part.attr("class") or ""))


def _after_seam(parts: list[Node]) -> str:
    """What follows a shorter opening that only a style sheet sets apart from it."""
    first, *rest = parts = parts[not parts[0].text.strip() :]
    if (
        not rest
        or len(first.text.strip()) < 3
        or not _GLUED.match(first.text[-1] + rest[0].text[0])
    ):
        return ""
    return _text(rest) if len(_text(rest)) > len(clean(first.text)) and " " in _text(rest) else ""


def _stated_ends(parts: list[Node], keys: set[str], whole: str) -> list[str]:
    """The last or first parts, where they are a stated title and the whole is none."""
    if key_of(whole) in keys:
        return []
    ends = (_text(end) for n in range(1, len(parts)) for end in (parts[n:], parts[:-n]))
    return [end for end in ends if key_of(end) in keys and 3 * len(end) > len(whole)]


def _text(parts: list[Node]) -> str:
    return clean("".join(part.text for part in parts)).strip(" :–—|·-")
