"""Reports of small corpora, and their files read back."""

import csv
import json

from turbohtml import parse

from keywd_scrapy import Corpus, settings
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.report.site import write_report


def report(folder, language="en", extractors=settings.KEYWD_EXTRACTORS):
    """Write a corpus's report, and return the overview's path."""
    with Corpus.open(folder) as corpus:
        return write_report(corpus, Extractors(extractors, 10), language)


def select(path, selector):
    """The elements of an HTML file that a CSS selector matches."""
    return parse(path.read_text(encoding="utf-8")).select(selector)


def texts(path, selector):
    return [" ".join(element.text.split()) for element in select(path, selector)]


def table(folder, name):
    """The rows of one of the report's CSV files, as dictionaries."""
    with (folder / "report" / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=";"))


def rows(path, selector):
    """The texts of each row's cells."""
    cells = (row.select("td") for row in select(path, f"{selector} tbody tr"))
    return [[" ".join(cell.text.split()) for cell in row] for row in cells]


def linked(path, selector):
    """The file that each link leads to, by its text."""
    return {link.text: path.parent / link.attrs["href"] for link in select(path, selector)}


def script(folder, name):
    """The data in one of the report's scripts."""
    return json.loads((folder / f"report/{name}.js").read_bytes().partition(b"=")[2])


def files(folder):
    """The bytes of each of the report's files, by name."""
    return {p.name: p.read_bytes() for p in [folder / "index.html", *(folder / "report").iterdir()]}


def dead_links(folder):
    """The links between the report's pages that lead to no file, or to no place in it."""
    pages = [folder / "index.html", *(folder / "report").glob("*.html")]
    trees = {page.resolve(): parse(page.read_text(encoding="utf-8")) for page in pages}
    ids = {page: {e.attrs["id"] for e in tree.select("[id]")} for page, tree in trees.items()}
    dead = []
    for page, tree in trees.items():
        for element in tree.select("a[href], link[rel=stylesheet], script[src]"):
            link = element.attrs.get("href") or element.attrs["src"]
            name, _, fragment = link.partition("#")
            target = (page.parent / name).resolve() if name else page
            found = fragment in ids.get(target, ()) if fragment else target.is_file()
            if not (found or link.startswith(("http://", "https://"))):
                dead.append((page.name, link))
    return dead
