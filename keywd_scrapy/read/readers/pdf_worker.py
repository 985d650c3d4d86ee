"""The program that opens a PDF, so that a crash or hang of PDFium costs that file alone.

It reads the file on standard input, and writes JSON: `{"reason"}`, or `{"info", "paragraphs"}`.
"""

import json
import math
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from keywd_scrapy.read.readers.pdf_layout import Run, Sheet, paragraphs
from keywd_scrapy.read.readers.xmp import xmp_info
from keywd_scrapy.read.superscripts import superscript

MAX_PAGES = 1000
MAX_CHARACTERS = 5_000_000
MAX_MEMORY = 2 * 2**30

_HYPHENS = {"\x02": "-", "\ufffe": "-", "\xad": "-", "\u2010": "-"}
_ACCENTS = dict(
    zip(
        "´`ˆ¨˜¸ˇ˚˘˙˝˛",
        "\u0301\u0300\u0302\u0308\u0303\u0327\u030c\u030a\u0306\u0307\u030b\u0328",
        strict=True,
    )
)


class _Glyph(NamedTuple):
    text: str
    space: str
    """What stands before it."""
    left: float
    right: float
    y: float
    height: float
    number: int


class _Refused(Exception):
    """The message is the reason."""


def extract(data: bytes) -> dict[str, Any]:
    """What the program writes for a file."""
    try:
        document = pypdfium2.PdfDocument(data)
        info = {key: _info(document, key) for key in pypdfium2.PdfDocument.METADATA_KEYS}
        info |= {key: value for key, value in xmp_info(data).items() if _is_unset(info[key], value)}
        return {"info": info, "paragraphs": paragraphs(list(_sheets(document)))}
    except _Refused as error:
        return {"reason": str(error)}
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        return {"reason": "encrypted PDF" if locked else "broken PDF"}


def _is_unset(own: str, in_xmp: str) -> bool:
    return bool(in_xmp) and (not own or own.startswith("D:1970"))


def _info(document: Any, key: str) -> str:
    try:
        return str(document.get_metadata_value(key))
    except UnicodeError:
        return ""


def _sheets(document: Any) -> Iterator[Sheet]:
    if len(document) > MAX_PAGES:
        raise _Refused(f"PDF too large: more than {MAX_PAGES:,} pages")
    characters = scans = 0
    for page in document:
        text = page.get_textpage()
        count = text.count_chars()
        characters += count
        if characters > MAX_CHARACTERS:
            raise _Refused(f"PDF too large: more than {MAX_CHARACTERS:,} characters")
        scans += count < 50 and _is_picture(page)  # A scanner may stamp a few words on it.
        yield _sheet(page, text.raw, count)
        page.close()
    if not characters or scans == len(document):
        raise _Refused("scanned PDF without text")


def _is_picture(page: Any) -> bool:
    images = page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE])
    areas = ((r - x) * (t - y) for x, y, r, t in (image.get_bounds() for image in images))
    return bool(sum(areas) > page.get_width() * page.get_height() / 2)


def _sheet(page: Any, text: Any, count: int) -> Sheet:
    """A page, turned so that most of its text is upright. Stamps at another angle are left out."""
    sample = range(0, count, count // 25 + 1)
    angles = Counter(_degrees(text, n) for n in sample if not pdfium.FPDFText_IsGenerated(text, n))
    angle = max(angles, key=angles.__getitem__, default=0)
    turns = round(angle / 90) % 4
    left, bottom, right, top = page.get_bbox()
    _, top, _, bottom = _upright(left, bottom, right, top, turns)
    runs = [run for run in _runs(text, count, turns) if _is_at(text, run.number, angle)]
    return Sheet(runs, top, bottom)


def _runs(text: Any, count: int, turns: int) -> Iterator[Run]:
    """Characters that follow each other closely on one line."""
    run: Run | None = None
    raised = ""
    for glyph in _with_accents(_glyphs(text, count, turns)):
        goes_on = run and run.goes_on_at(glyph.left, glyph.y)
        if run and goes_on and _is_raised(text, glyph, run):
            run.text += "" if raised else glyph.space
            raised, run.right = raised + glyph.text, max(run.right, glyph.right)
            continue
        if run and raised:
            run.text, raised = run.text + superscript(run.text, raised), ""
        if run and goes_on:
            run.text += glyph.space + glyph.text
            run.right = max(run.right, glyph.right)
        else:
            yield from filter(None, [run])
            size = _font_size(text, glyph.number) or glyph.height
            run = Run(glyph.text, glyph.left, glyph.right, glyph.y, size, glyph.number)
    if run:
        run.text += superscript(run.text, raised)
        yield run


def _is_raised(text: Any, glyph: _Glyph, run: Run) -> bool:
    return run.y - glyph.y > 0.15 * run.size and _font_size(text, glyph.number) < 0.85 * run.size


def _glyphs(text: Any, count: int, turns: int) -> Iterator[_Glyph]:
    box, space = pdfium.FS_RECTF(), ""
    for number in range(count):
        character = chr(min(pdfium.FPDFText_GetUnicode(text, number), sys.maxunicode))
        if character.isspace():
            space = " "
            continue
        pdfium.FPDFText_GetLooseCharBox(text, number, box)
        left, top, right, bottom = _upright(box.left, box.bottom, box.right, box.top, turns)
        character = _HYPHENS.get(character, character)
        yield _Glyph(character, space, left, right, (top + bottom) / 2, bottom - top, number)
        space = ""


def _with_accents(glyphs: Iterator[_Glyph]) -> Iterator[_Glyph]:
    """TeX's old fonts draw an accent by itself, over the letter that comes before or after it."""
    last = next(glyphs, None)
    for glyph in glyphs if last else ():
        assert last
        accent, letter = (last, glyph) if last.text in _ACCENTS else (glyph, last)
        is_over = accent.text in _ACCENTS and letter.left < (accent.left + accent.right) / 2
        if is_over and (accent.left + accent.right) / 2 < letter.right and letter.text.isalpha():
            composed = letter.text.replace("ı", "i") + _ACCENTS[accent.text]
            last = letter._replace(text=composed, space=last.space)
        else:
            yield last
            # PDFium takes the step from an accent to the next letter for a space.
            goes_on = len(last.text) > 1 and abs(glyph.left - last.right) < 0.1 * glyph.height
            last = glyph._replace(space="") if goes_on else glyph
    yield from filter(None, [last])


def _font_size(text: Any, number: int) -> float:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(text, number, matrix)
    return abs(float(pdfium.FPDFText_GetFontSize(text, number))) * math.hypot(matrix.c, matrix.d)


def _degrees(text: Any, number: int) -> int:
    """The direction of a character's baseline, against the clock."""
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(text, number, matrix)
    return round(math.degrees(math.atan2(matrix.b, matrix.a))) % 360


def _is_at(text: Any, number: int, angle: int) -> bool:
    return abs((_degrees(text, number) - angle + 180) % 360 - 180) < 10


def _upright(
    left: float, bottom: float, right: float, top: float, turns: int
) -> tuple[float, float, float, float]:
    """Left, top, right and bottom after quarter turns with the clock, with y growing downwards."""
    for _ in range(turns):
        left, bottom, right, top = bottom, -right, top, -left
    return left, -top, right, -bottom


def _limit_resources(seconds: int) -> None:
    """Where the system can, it ends this process even if its parent is gone."""
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_CPU: seconds, resource.RLIMIT_AS: MAX_MEMORY}
        for kind, limit in (limits | {resource.RLIMIT_CORE: 0}).items():
            with suppress(ValueError, OSError):
                resource.setrlimit(kind, (limit, limit))


if __name__ == "__main__":
    _limit_resources(int(sys.argv[1]))
    json.dump(extract(sys.stdin.buffer.read()), sys.stdout)
