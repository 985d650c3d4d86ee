"""A digest as text, Markdown, HTML, Atom and JSON."""

import re
import textwrap
from collections.abc import Callable, Iterator
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5

import orjson

from keywd_scrapy.questions.digest.outline import Item, Outline, Quote
from keywd_scrapy.questions.digest.stories import Entry
from keywd_scrapy.rendering import is_web
from keywd_scrapy.terminal import printable

_WIDTH = 78
_MARKUP = re.compile(r"[\\`*_\[\]<>&~|#$]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_NO_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_text(outline: Outline) -> str:
    """Lines for a terminal or a plain mail. An address is never broken."""
    lines = [outline.title, outline.summary]
    lines += [""] * bool(outline.notices)
    lines += [line for notice in outline.notices.values() for line in _wrapped(notice, "! ")]
    for section in outline.sections:
        lines += ["", "", section.heading, "=" * len(section.heading)]
        lines += [line for item in section.items for line in _text_item(item, outline)]
        lines += ["", section.more] * bool(section.more)
    if outline.rising:
        heading = outline.renderer.say("Rising")
        lines += ["", "", heading, "=" * len(heading), "", *_wrapped(outline.rising, "")]
    return "".join(f"{printable(line)}\n" for line in lines)


def as_markdown(outline: Outline) -> str:
    """CommonMark, in which the pages' words stay words."""
    blocks = [f"# {_escaped(outline.title)}", _escaped(outline.summary)]
    blocks += [f"> **!** {_escaped(notice)}" for notice in outline.notices.values()]
    for section in outline.sections:
        blocks.append(f"## {_escaped(section.heading)}")
        blocks += ["\n".join(_markdown_item(item, outline)) for item in section.items]
        blocks += [section.more] * bool(section.more)
    if outline.rising:
        blocks += [f"## {outline.renderer.say('Rising')}", _escaped(outline.rising)]
    return "\n\n".join(blocks) + "\n"


def as_html(outline: Outline) -> str:
    """One file that loads nothing, styled so that mail programs keep its look."""
    return outline.renderer.render("digest-mail.html", outline=outline) + "\n"


def as_atom(outline: Outline) -> str:
    """A feed with an entry for each item and notice. An entry keeps its id when it grows."""

    def urn(key: str) -> str:
        return uuid5(NAMESPACE_URL, _NO_XML.sub(" ", f"keywd digest {key}")).urn

    found = outline.digest
    times = [item.updated for section in outline.sections for item in section.items]
    updated = max([found.refreshed or found.since, *times])
    feed = outline.renderer.render("digest.atom", outline=outline, urn=urn, updated=updated)
    return _NO_XML.sub(" ", feed) + "\n"


def as_json(outline: Outline) -> str:
    """One object, with everything."""
    return orjson.dumps(outline.digest.as_json(), default=lambda row: row._asdict()).decode() + "\n"


FORMATS: dict[str, Callable[[Outline], str]] = {
    "text": as_text,
    "markdown": as_markdown,
    "html": as_html,
    "atom": as_atom,
    "json": as_json,
}


def _text_item(item: Item, outline: Outline) -> Iterator[str]:
    yield ""
    yield from _wrapped(item.article.title, "* ")
    yield from _wrapped(item.facts)
    yield f"  {item.article.url}"
    for before, marked, after, removed in item.quotes:
        if removed is None:
            yield from _wrapped(before + marked + after, "  > ")
        else:
            yield from _wrapped(before + removed + after, "  - ")
            yield from _wrapped(before + marked + after, "  + ")
    yield from _wrapped(f"[{', '.join(item.keywords)}]" if item.keywords else "")
    for article in item.further:
        yield from _wrapped(_named(article, outline), "  · ")
        yield f"    {article.url}"
    yield from _wrapped(item.more)


def _named(article: Entry, outline: Outline) -> str:
    return ": ".join(filter(None, [outline.source_of(article), article.title]))


def _wrapped(text: str, start: str = "  ") -> list[str]:
    if 0 < len(text) <= _WIDTH - len(start):
        return [start + text]  # most lines, at a fiftieth of the cost
    lines = textwrap.wrap(text, _WIDTH - len(start), break_long_words=False, break_on_hyphens=False)
    return [(" " * len(start) if at else start) + line for at, line in enumerate(lines)]


def _markdown_item(item: Item, outline: Outline) -> Iterator[str]:
    link, facts = _link(item.article), _escaped(item.facts)
    yield f"- {link} · {facts}" if item.is_brief else f"- **{link}** · {facts}"
    yield from (f"\n  > {_markdown_quote(one)}" for one in item.quotes)
    if item.keywords:
        yield f"\n  *{_escaped(', '.join(item.keywords))}*"
    for article in item.further:
        yield f"  - {_link(article)} · {_escaped(outline.source_of(article))}"
    if item.more:
        yield f"  - {item.more}"


def _markdown_quote(sentence: Quote) -> str:
    def within(signs: str, words: str) -> str:
        core = _escaped(words.strip())
        return core and f"{signs}{core}{signs}{' ' * (words != words.rstrip())}"

    removed = within("~~", sentence.removed or "")
    gap = " " * bool(removed and sentence.marked and removed.endswith("~"))
    middle = f"{removed}{gap}{within('**', sentence.marked)}"
    return f"{_escaped(sentence.before)}{middle}{_escaped(sentence.after)}"


def _link(article: Entry) -> str:
    title = _escaped(article.title)
    return f"[{title}]({quote(article.url, '/:?=&%#+,;@~')})" if is_web(article.url) else title


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))
