"""The reader for the documents of Word (.docx) and LibreOffice (.odt), which are zips of XML."""

import io
import re
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import BadZipFile, ZipFile

from keywd_scrapy.read.page import Page, UnreadablePage
from keywd_scrapy.read.readers.plain import read_plain

MAX_XML_BYTES = 64 * 2**20

_PART = re.compile(r"(word/(document\d?|footnotes|endnotes)|content)\.xml")
_PARAGRAPHS = ("p", "h")
_SIGNS = {"tab": " ", "s": " ", "br": "\n", "cr": "\n", "line-break": "\n", "noBreakHyphen": "-"}
_UNSEEN = {
    *("del", "moveFrom", "tracked-changes"),  # what has been struck out
    *("annotation", "note-citation", "binary-data"),
    *("Fallback", "pPr", "title", "desc"),  # a text box's copy, tab stops, an image's labels
}


def read_office(page: Page, name: str) -> Page:
    """Set a page's text: paragraphs, cells and notes. Raises `UnreadablePage`."""
    try:
        with ZipFile(io.BytesIO(page.body)) as package:
            names = sorted(set(filter(_PART.fullmatch, package.namelist())))
            parts = [_parsed(package, part) for part in names]
    except (BadZipFile, ParseError, zlib.error, EOFError, RuntimeError):
        parts = []
    if not parts:
        raise UnreadablePage("not a document of Word or LibreOffice, or one with a password")
    read_plain(page, "\n".join(line for part in parts for line in _paragraphs(part)), name)
    page.media_type = page.content_type
    return page


def _parsed(package: ZipFile, part: str) -> Element:
    if package.getinfo(part).file_size > MAX_XML_BYTES:
        raise UnreadablePage(f"larger than {MAX_XML_BYTES >> 20} MiB when unpacked")
    return fromstring(package.read(part))


def _paragraphs(element: Element) -> Iterator[str]:
    """A paragraph within another, as of a note or a text box, follows that one."""
    for child in element:
        if _name(child) in _PARAGRAPHS:
            yield "".join(_pieces(child))
        if _name(child) not in _UNSEEN:
            yield from _paragraphs(child)


def _pieces(element: Element) -> Iterator[str]:
    """In OpenDocument, text stands between the elements. Word has it in `t` alone."""
    is_open = "opendocument" in element.tag
    yield (element.text or "") if is_open or _name(element) == "t" else ""
    for child in element:
        if (name := _name(child)) in _SIGNS:
            yield _SIGNS[name]
        elif name not in _UNSEEN and name not in _PARAGRAPHS and not _is_hidden(child):
            yield from _pieces(child)
        yield (child.tail or "") if is_open else ""


def _is_hidden(run: Element) -> bool:
    """Whether Word shows it only with the formatting marks, like a template's instructions."""
    mark = run.find("{*}rPr/{*}vanish")
    return mark is not None and {"0", "false", "off"}.isdisjoint(mark.attrib.values())


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
