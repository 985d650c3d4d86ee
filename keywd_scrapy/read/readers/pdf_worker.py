"""The program that opens a PDF, so that a crash or hang of PDFium costs that file alone.

It reads the file on standard input, and writes JSON: `{"reason"}`, or `{"info", "paragraphs"}`.
"""

import json
import math
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from keywd_scrapy.read.readers.pdf_layout import Run, Sheet, paragraphs

MAX_PAGES = 1000
MAX_CHARACTERS = 5_000_000
MAX_MEMORY = 2 * 2**30

_HYPHENS = {"\x02": "-", "\ufffe": "-", "\xad": "-", "\u2010": "-"}


class _Refused(Exception):
    """The message is the reason."""


def extract(data: bytes) -> dict[str, Any]:
    """What the program writes for a file."""
    try:
        document = pypdfium2.PdfDocument(data)
        info = {key: _info(document, key) for key in pypdfium2.PdfDocument.METADATA_KEYS}
        return {"info": info, "paragraphs": paragraphs(list(_sheets(document)))}
    except _Refused as error:
        return {"reason": str(error)}
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        return {"reason": "encrypted PDF" if locked else "broken PDF"}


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
    box, space = pdfium.FS_RECTF(), ""
    run: Run | None = None
    for number in range(count):
        character = chr(min(pdfium.FPDFText_GetUnicode(text, number), sys.maxunicode))
        if character.isspace():
            space = " "
            continue
        pdfium.FPDFText_GetLooseCharBox(text, number, box)
        left, top, right, bottom = _upright(box.left, box.bottom, box.right, box.top, turns)
        character = _HYPHENS.get(character, character)
        if run and run.goes_on_at(left, (top + bottom) / 2):
            run.text += space + character
            run.right = max(run.right, right)
        else:
            if run:
                yield run
            size = _font_size(text, number) or bottom - top
            run = Run(character, left, right, (top + bottom) / 2, size, number)
        space = ""
    if run:
        yield run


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
