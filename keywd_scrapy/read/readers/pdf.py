"""The reader for PDF. The file is opened by `pdf_worker`, in a process of its own."""

import json
import os
import re
import subprocess
import sys
import unicodedata
from contextlib import suppress
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import Any
from urllib.parse import unquote

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.authors import stated_names
from keywd_scrapy.read.datelines import stamps_in
from keywd_scrapy.read.page import Block, Heading, Page, UnreadablePage
from keywd_scrapy.read.patterns import Wording
from keywd_scrapy.read.readers.pdf_layout import Paragraph
from keywd_scrapy.read.readers.robots_tag import header_directives
from keywd_scrapy.read.values import (
    MAX_DESCRIPTION_LENGTH,
    MAX_TITLE_LENGTH,
    listed_date,
    plain_text,
)

MAX_BYTES = 50 * 2**20
MAX_SECONDS = 25

_WORKER = [sys.executable, "-P", "-m", "keywd_scrapy.read.readers.pdf_worker"]
_HEADING_SIZE = 1.15
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_LOOSE_UMLAUT = re.compile("¨ ?([aouAOU])")  # as old TeX fonts draw it
_NO_TITLE = Wording(
    r"microsoft \w+ - .*|.*\.(?:docx?|odt|rtf|pdf|indd|qx[dp]|pptx?|xlsx?|tex|dvi|txt|html?)"
    r"|\S*_\S*|about:blank|\(?<<untitled>>?[\W\d]*"
)


def read_links(page: Page) -> None:
    """Have the file parsed, and set `noindex`. A PDF gives no links. Raises `UnreadablePage`."""
    if len(page.body) > MAX_BYTES:
        raise UnreadablePage(f"PDF too large: more than {MAX_BYTES >> 20} MiB")
    if b"%PDF-" not in page.body[:1024]:
        raise UnreadablePage("broken PDF")
    answer = _ask_worker(page.body)
    if "reason" in answer:
        raise UnreadablePage(answer["reason"])
    page.tree, page.noindex = answer, "noindex" in header_directives(page.robots_tag)


def read_content(page: Page) -> None:
    """Set the title, blocks, headings and metadata of a file that `read_links` has parsed."""
    info = page.tree["info"]
    found = (Paragraph(_respelled(text), *rest) for text, *rest in page.tree["paragraphs"])
    paragraphs = [paragraph for paragraph in found if paragraph.text]
    headings = [p for p in paragraphs if p.size > _HEADING_SIZE and len(p.text) <= MAX_TITLE_LENGTH]
    page.title = _title(info["Title"], headings, paragraphs, page.url)
    page.headings = tuple(Heading(1 + (h.text != page.title), h.text) for h in headings[:200])
    texts = [p.text for p in paragraphs if p.page or p.text != page.title]
    page.blocks = tuple(map(Block, texts or [p.text for p in paragraphs]))
    page.modified = listed_date(info["ModDate"])
    page.published = _published(listed_date(info["CreationDate"]), texts[:5])
    page.authors = stated_names([info["Author"]])
    subject = plain_text(info["Subject"], MAX_DESCRIPTION_LENGTH)
    page.description = None if _NO_TITLE.fullmatch(subject) else subject
    page.media_type, page.has_template = "application/pdf", False


def _title(stated: str, headings: list[Paragraph], paragraphs: list[Paragraph], url: str) -> str:
    """The stated one, the largest on the first page, a short first line or the file's name."""
    first_page = sorted((h for h in headings if not h.page), key=lambda h: -round(h.size, 1))
    opening = [p for p in paragraphs[:1] if len(p.text) <= 150 and not p.text.endswith((".", "。"))]
    titles = (plain_text(stated, MAX_TITLE_LENGTH), *(p.text for p in first_page + opening))
    name = PurePosixPath(unquote(url.partition("?")[0])).stem
    return next((t for t in titles if not _NO_TITLE.fullmatch(t)), clean(name)[:MAX_TITLE_LENGTH])


def _published(created: str | None, opening: list[str]) -> str | None:
    """When the file was made, unless a date line tells that its text is older."""
    lines = (text for text in opening if len(text) < 100)
    printed = next((stamp.date for line in lines for stamp in stamps_in(line)), None)
    return printed if printed and (not created or printed[:10] < created[:10]) else created


def _respelled(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return clean(_LOOSE_UMLAUT.sub("\\1\u0308", text))


def _ask_worker(data: bytes) -> dict[str, Any]:
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    with TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        with subprocess.Popen(
            [*_WORKER, str(MAX_SECONDS + 1)],
            stdin=file,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            start_new_session=True,  # Ctrl-C would make a sound file look like a broken one.
        ) as worker:
            try:
                output = _output(worker)
            finally:
                worker.kill()
    if worker.returncode:
        raise UnreadablePage("broken PDF: it crashed the parser")
    answer: dict[str, Any] = json.loads(output)
    return answer


def _output(worker: "subprocess.Popen[bytes]") -> bytes:
    # Seconds are counted one by one, so that a time in which keywd was suspended counts as one.
    for _ in range(MAX_SECONDS):
        with suppress(subprocess.TimeoutExpired):
            return worker.communicate(timeout=1)[0]
    raise UnreadablePage(f"PDF took over {MAX_SECONDS} s to read")
