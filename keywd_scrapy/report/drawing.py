"""The geometry of the report's SVG: the corpus's graph, and bar charts.

The graph is a forest of boxes of one size, so it needs neither fonts nor a layout engine: leaves
stand one below the other, and a parent beside the middle of its children.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from keywd_scrapy.corpus.dot import Graph

BOX_WIDTH, BOX_HEIGHT = 232, 38
COLUMN_WIDTH, ROW_HEIGHT = 268, 44

Point = tuple[int, int]


class Layout(NamedTuple):
    """A drawing's size, the top left corner of each node, and all edges as one SVG path."""

    width: int
    height: int
    corners: list[Point]
    edges: str
    box: Point = (BOX_WIDTH, BOX_HEIGHT)


def lay_out(graph: Graph) -> Layout:
    """The layout of a forest from left to right, with siblings from top to bottom."""
    children: defaultdict[int, list[int]] = defaultdict(list)
    for parent, child in graph.edges:
        children[parent].append(child)
    corners: dict[int, Point] = {}
    rows = count(0, ROW_HEIGHT)

    def place(node: int, x: int) -> int:
        below = [place(child, x + COLUMN_WIDTH) for child in children[node]]
        corners[node] = x, (below[0] + below[-1]) // 2 if below else next(rows)
        return corners[node][1]

    for root in sorted(set(range(len(graph.nodes))) - {child for _, child in graph.edges}):
        place(root, 0)
    right, bottom = map(max, zip((0, 0), *corners.values(), strict=True))
    path = "".join(_curve(corners[tail], corners[head]) for tail, head in graph.edges)
    return Layout(
        right + BOX_WIDTH, bottom + BOX_HEIGHT, [corners[n] for n in sorted(corners)], path
    )


def bars(counts: Sequence[int]) -> str:
    """An SVG path with an upright line for each count, one unit apart."""
    return "".join([f"M{x} 0v-{count}" for x, count in enumerate(counts) if count])


def _curve(tail: Point, head: Point) -> str:
    """From one box's right side to the next one's left."""
    start, end = tail[0] + BOX_WIDTH, head[0]
    middle, first, last = (start + end) // 2, tail[1] + BOX_HEIGHT // 2, head[1] + BOX_HEIGHT // 2
    return f"M{start} {first}C{middle} {first} {middle} {last} {end} {last}"
