"""A page's title."""

from keywd_scrapy.text.markup.outline import Outline


def find_title(stated: str, page: Outline) -> tuple[str, int | None]:
    for index, line in enumerate(page.lines):
        if line.box.tag == "h1" and (
            not stated or 2 * len(line.text) > len(stated) and line.text in stated
        ):
            return line.text, index
    return stated, None
