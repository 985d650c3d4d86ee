"""Text that is placed on pages, to paragraphs in reading order and without running heads."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from statistics import median, median_low
from typing import NamedTuple

from keywd_scrapy.read.patterns import Wording

_MARGIN = 0.15
"""The share of a page's height, at its top and at its bottom, in which running heads stand."""
_MIN_COLUMN_CHARACTERS = 15
_MAX_NESTING = 4
_DIGITS = re.compile(r"\d+")
_PAGE_NUMBER = Wording(
    r"\W*(?:<<page>>|<<page_sign>>)? ?(?:\d{1,4}|[ivx]{1,5}) ?(?:(?![a-z])<<page_sign>>)?"
    r"(?: ?(?:/|<<page_of>>) ?\d+)?\W*"
)
_BULLET = re.compile(r"[•▪■●◦‣\uf0a7\uf0b7]|(?:[*–-]|\(?\d\d?\)|[a-z]\)) ")
_SENTENCE_END = re.compile(r"[.!?:。！？：][\"'“”«»)]?$")
_CONJUNCTION = Wording(r"<<after_cut>>\b", 0)
_HYPHENATED = re.compile(r"(?<!\w)\w+-\w+")
_HAN = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")


@dataclass(slots=True)
class Run:
    """Characters on one line with no wide gap between them. Lengths are in points."""

    text: str
    left: float
    right: float
    y: float
    """Its middle, counted downwards."""
    size: float
    number: int
    """Its place in the order in which the page was drawn."""

    def goes_on_at(self, left: float, y: float) -> bool:
        """Whether a character at this place belongs to the run."""
        gap = left - self.right
        return abs(y - self.y) < 0.6 * self.size and -2 * self.size < gap < 0.9 * self.size


class Sheet(NamedTuple):
    """A page's runs, and the `y` of its edges."""

    runs: list[Run]
    top: float
    bottom: float


class Paragraph(NamedTuple):
    """A paragraph, its font size as a multiple of the body text's, and its first page, from 0."""

    text: str
    size: float
    page: int


class _Line(NamedTuple):
    run: Run
    page: int
    room: float
    """How much of its column is left free at its end."""


_Row = list[Run]


def paragraphs(sheets: list[Sheet]) -> list[Paragraph]:
    """A document's paragraphs. One that goes on in the next column or on the next page is whole."""
    sizes: Counter[float] = Counter()
    for run in chain.from_iterable(sheet.runs for sheet in sheets):
        sizes[round(run.size, 1)] += len(run.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0) or 1
    lines = [
        line
        for number, rows in enumerate(_without_running_heads(sheets, body_size))
        for column in _columns(rows)
        for line in _lines(column, number)
    ]
    compounds = {word for line in lines for word in _HYPHENATED.findall(line.run.text.lower())}
    return [
        Paragraph(_joined(group, compounds), group[0].run.size / body_size, group[0].page)
        for group in _grouped(lines)
    ]


def _rows(runs: Iterable[Run]) -> list[_Row]:
    """Runs at the same height, from top to bottom and from left to right."""
    rows: list[_Row] = []
    for run in sorted(runs, key=lambda run: run.y):
        if rows and run.y - rows[-1][0].y < 0.5 * max(run.size, rows[-1][0].size):
            rows[-1].append(run)
        else:
            rows.append([run])
    return [sorted(row, key=lambda run: run.left) for row in rows]


def _text(row: _Row) -> str:
    rest = ((" " if b.left - a.right > 0.1 * b.size else "") + b.text for a, b in pairwise(row))
    return row[0].text + "".join(rest)


def _without_running_heads(sheets: list[Sheet], body_size: float) -> Iterator[list[_Row]]:
    """Each page's rows, but for page numbers and what recurs at one place in the margins."""
    pages = [_rows(sheet.runs) for sheet in sheets]
    margins = [
        {n: _place_and_wording(rows[n], body_size) for n in _marginal(rows, sheet)}
        for rows, sheet in zip(pages, sheets, strict=True)
    ]
    counts = Counter(key for margin in margins for key in margin.values())
    taken: Counter[tuple[int, int]] = Counter()
    for (place, _), count in counts.items():
        taken[place] += count if count > 1 else 0
    for rows, margin in zip(pages, margins, strict=True):
        # Where most pages have a running head, so has the one page of a short chapter.
        heads = {
            n
            for n, key in margin.items()
            if counts[key] > 1 or taken[key[0]] > max(3, len(pages) / 2)
            or _PAGE_NUMBER.fullmatch(_text(rows[n]))
        }  # fmt: skip
        yield [row for n, row in enumerate(rows) if n not in heads] or rows * (len(rows) > 1)


def _place_and_wording(row: _Row, body_size: float) -> tuple[tuple[int, int], str]:
    """Numbers don't count, unless the row is as large as a chapter's heading."""
    size = row[0].size
    words = _text(row) if size > 1.15 * body_size else _DIGITS.sub("", _text(row))
    return (round(row[0].y / 4), round(size)), " ".join(sorted(words.split()))


def _marginal(rows: list[_Row], sheet: Sheet) -> Iterator[int]:
    """The numbers of up to three rows at either edge that a gap sets off from the rest."""
    reach = _MARGIN * (sheet.bottom - sheet.top)
    numbers = range(len(rows))
    for edge, inwards in ((sheet.top, numbers[:4]), (sheet.bottom, numbers[::-1][:4])):
        for count, (outer, inner) in enumerate(pairwise(inwards), 1):
            run = rows[outer][0]
            if abs(run.y - edge) > reach:
                break
            if abs(rows[inner][0].y - run.y) > 1.7 * run.size:
                yield from inwards[:count]


def _columns(rows: list[_Row], nesting: int = 0) -> Iterator[list[_Row]]:
    """A page's parts in reading order. A table is one part, and so is read row by row."""
    plain: list[_Row] = []
    for band in _bands(rows) if nesting < _MAX_NESTING else [rows]:
        sides = _sides(band) if nesting < _MAX_NESTING else []
        if len(sides) < 2:
            plain += band
            continue
        yield plain
        plain = []
        for side in sides:
            yield from _columns(_rows(side), nesting + 1)
    yield plain


def _bands(rows: list[_Row]) -> Iterator[list[_Row]]:
    """Stretches of rows that a gutter runs through, and the rows between them."""
    done = start = 0
    while start < len(rows):
        end, spans = start + 1, _spans(rows[start])
        while end < len(rows) and len(wider := _spans(rows[end], spans)) > 1:
            end, spans = end + 1, wider
        if len(spans) > 1:
            # One column may begin higher than the other, and a heading may follow both.
            while (
                start > done and _is_close(rows, start) and len(_spans(rows[start - 1], spans)) > 1
            ):
                start -= 1
            if end - start > 2 and len(rows[end - 1]) == 1 and not _is_close(rows, end - 1):
                end -= 1
            yield from ([row] for row in rows[done:start])
            yield rows[start:end]
            done = end
        start = end
    yield from ([row] for row in rows[done:])


def _is_close(rows: list[_Row], number: int) -> bool:
    """Whether a row follows the one above it with no more than a blank line between them."""
    return rows[number][0].y - rows[number - 1][0].y < 2.6 * rows[number][0].size


def _spans(
    runs: Iterable[Run], known: Iterable[tuple[float, float]] = ()
) -> list[tuple[float, float]]:
    """The stretches from left to right that text covers, with gutters between them."""
    spans: list[tuple[float, float]] = []
    for left, right in sorted(chain(known, ((run.left, run.right) for run in runs))):
        if spans and left - spans[-1][1] < 6:
            spans[-1] = spans[-1][0], max(spans[-1][1], right)
        else:
            spans.append((left, right))
    return spans


def _sides(band: list[_Row]) -> list[list[Run]]:
    """The runs of each column of a band. Cells of a table stay together."""
    runs = sorted(chain.from_iterable(band), key=lambda run: run.left)
    edges = iter(right for _, right in _spans(runs))
    parts: defaultdict[float, list[Run]] = defaultdict(list)
    edge = next(edges)
    for run in runs:
        edge = next(edges, edge) if run.left > edge else edge
        parts[edge].append(run)
    first, *others = parts.values()
    sides = [list(first)]
    for left, right in pairwise([first, *others]):
        if _are_columns(left, right):
            sides.append([])
        sides[-1] += right
    return sides


def _are_columns(left: list[Run], right: list[Run]) -> bool:
    """Columns are drawn one after the other, or hold lines of prose. A table's cells do neither."""
    if len(left) > 1 and max(run.number for run in left) < min(run.number for run in right):
        return True
    lengths = (median(len(run.text) for run in side) for side in (left, right))
    return min(len(left), len(right)) > 1 and min(lengths) >= _MIN_COLUMN_CHARACTERS


def _lines(column: list[_Row], page: int) -> Iterator[_Line]:
    edge = max((row[-1].right for row in column), default=0)
    for row in column:
        longest = max(row, key=lambda run: len(run.text))
        run = replace(longest, text=_text(row), left=row[0].left, right=row[-1].right)
        is_cells = any(b.left - a.right > 2.5 * b.size for a, b in pairwise(row))
        yield _Line(run, page, float("inf") if is_cells else edge - run.right)


def _grouped(lines: list[_Line]) -> Iterator[list[_Line]]:
    steps = ((b.run.y - a.run.y) / (a.run.size or 1) for a, b in pairwise(lines))
    leading = median_low([step for step in steps if 0.8 < step < 2.5] or [1.2])
    group = lines[:1]
    for line, following in pairwise(lines):
        if not _goes_on(line, following, leading):
            yield group
            group = []
        group.append(following)
    if group:
        yield group


def _goes_on(line: _Line, following: _Line, leading: float) -> bool:
    """Whether two lines are of one paragraph. `leading` is the usual step, in font sizes."""
    a, b = line.run, following.run
    if abs(a.size - b.size) > 0.08 * a.size or _BULLET.match(b.text):
        return False
    if a.text.endswith("-") and b.text[0].islower():
        return True
    is_below = line.page == following.page and b.y > a.y
    if is_below and b.y - a.y > 1.25 * leading * a.size:
        return False
    word = 1 if _HAN.match(b.text) else len(b.text.partition(" ")[0]) + 1
    spare = line.room - word * (b.right - b.left) / len(b.text)
    if _SENTENCE_END.search(a.text):
        return is_below and spare < a.size and b.left - a.left < 0.7 * a.size
    return spare < a.right - a.left or (b.text[0].islower() and spare < float("inf"))


def _joined(lines: list[_Line], compounds: set[str]) -> str:
    """`compounds` are the words that the document writes with a hyphen within a line."""
    parts = [lines[0].run.text]
    for line in lines[1:]:
        last, text = parts[-1], line.run.text
        if last.endswith("-") and last[-2:-1].isalnum():
            word = last.rpartition(" ")[2] + text.partition(" ")[0].rstrip(".,;:!?)")
            if _CONJUNCTION.match(text):
                parts.append(" ")
            elif _is_one_word(last[-3:-1], text[:2]) and word.lower() not in compounds:
                parts[-1] = last[:-1]
        elif not (_HAN.match(last[-1]) and _HAN.match(text)):
            parts.append(" ")
        parts.append(text)
    return "".join(parts)


def _is_one_word(end: str, start: str) -> bool:
    """Whether a hyphen between these letters only breaks a word, unlike that of "EU-weit"."""
    return end[-1].islower() and start[0].islower()
