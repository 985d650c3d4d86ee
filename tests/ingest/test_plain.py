import textwrap
from pathlib import PurePosixPath

import pytest
from keywd_scrapy.ingest.plain import parse_file

PARAGRAPH = ", und ".join(["die Europäische Zentralbank senkt ihren Leitzins"] * 8) + "."


def read(text, name="a.txt"):
    page = parse_file(text.encode(), PurePosixPath(name))
    return page.title, [block.text for block in page.blocks]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("width", [66, 80, 100, 1000])
def test_wrapped_lines_are_one_paragraph(width, line_end):
    lines = ["Zinsen", *textwrap.wrap(PARAGRAPH, width), "- ein Punkt", "- noch einer"]
    expected = ["Zinsen", PARAGRAPH, "- ein Punkt", "- noch einer"]
    assert read(line_end.join(lines)) == ("Zinsen", expected)


def test_markdown_loses_its_front_matter_and_marks():
    text = '---\ntitle: "Zinsen"\ndraft: no\n---\n## Die **Bank**\nSiehe [hier](https://a.test/).'
    assert read(text, "a.MD") == ("Zinsen", ["Die Bank", "Siehe hier."])
