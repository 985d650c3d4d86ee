"""Where Graphviz puts a graph's nodes and edges. `templates/parts.html` draws them as SVG.

Graphviz is given boxes without labels. So it needs no fonts, the drawing is the same on every
machine, and one layout serves all graphs of a shape: laying out each would double a report's time.
"""

from functools import lru_cache
from typing import NamedTuple

import pydot
from pygraphviz import AGraph

from keywd_scrapy.corpus.dot import Graph

BOX_WIDTH = 232
BOX_HEIGHT = 38
_POINTS_PER_INCH = 72


class Layout(NamedTuple):
    """A drawing's size, the centre of each node, and all edges as one SVG path."""

    width: int
    height: int
    centres: list[tuple[int, int]]
    edges: str
    box: tuple[int, int] = (BOX_WIDTH, BOX_HEIGHT)


def lay_out(graph: Graph) -> Layout:
    """The layout from left to right, with siblings from top to bottom."""
    return _layout(len(graph.nodes), tuple(graph.edges))


@lru_cache(maxsize=256)
def _layout(size: int, edges: tuple[tuple[int, int], ...]) -> Layout:
    plain = AGraph(string=_boxes(size, edges)).draw(format="plain", prog="dot").decode()
    rows = [line.split() for line in plain.splitlines()]
    width, height = _point(rows[0][2:4])
    centres = [_point(row[2:4]) for row in rows if row[0] == "node"]
    centres = [(x, height - y) for x, y in centres]  # Graphviz's y axis points up
    path = "".join(_curve(centres[tail], centres[head]) for tail, head in edges)
    return Layout(width, height, centres, path)


def _boxes(size: int, edges: tuple[tuple[int, int], ...]) -> str:
    dot = pydot.Dot(rankdir="LR", nodesep=0.08, ranksep=0.5, splines="none", ordering="out")
    width, height = BOX_WIDTH / _POINTS_PER_INCH, BOX_HEIGHT / _POINTS_PER_INCH
    dot.set_node_defaults(label='""', shape="box", width=width, height=height)
    for node in range(size):
        dot.add_node(pydot.Node(str(node)))
    for tail, head in edges:
        dot.add_edge(pydot.Edge(str(tail), str(head)))
    return dot.to_string()


def _point(inches: list[str]) -> tuple[int, int]:
    x, y = (round(float(value) * _POINTS_PER_INCH) for value in inches)
    return x, y


def _curve(tail: tuple[int, int], head: tuple[int, int]) -> str:
    """From one box's right side to the next one's left. In a tree, no box is in the way."""
    start, end = tail[0] + BOX_WIDTH // 2, head[0] - BOX_WIDTH // 2
    middle = (start + end) // 2
    return f"M{start} {tail[1]}C{middle} {tail[1]} {middle} {head[1]} {end} {head[1]}"
