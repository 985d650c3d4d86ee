"""Every command, the API, the server and the report give one count for one phrase."""

import csv
import io
import json
import random
from urllib.parse import parse_qsl, urlsplit

import pytest
from turbohtml import parse

from keywd_scrapy import Corpus, about, collocates, compare, freq, kwic, series
from keywd_scrapy.cli import main
from tests.support.articles import write_articles
from tests.support.reports import report, script, table
from tests.support.searching import serving

# What a text may have, with the things that it counts for.
SPELLINGS = {
    **dict.fromkeys(["Haus", "Häuser", "Hauses"], ("Haus",)),
    **dict.fromkeys(["CDU", "CDU/CSU"], ("CDU",)),
    **dict.fromkeys(["MP3", "MP3-Player"], ("MP3",)),
    **dict.fromkeys(["Brücke", "Brücken", "alte. Brücke", "alte\nBrücke"], ("Brücke",)),
    **dict.fromkeys(["alte Brücke", "alten Brücken"], ("Brücke", "alte Brücke")),
    "Frankfurt am Main": ("Frankfurt am Main",),
    **dict.fromkeys(["Rathaus", "CDU-Chef", "MP4", "Frankfurt", "Hafen", "Regen"], ()),
}
THINGS = sorted({thing for things in SPELLINGS.values() for thing in things})
FILLERS = ["sieht die", "und der", "steht bei", "kommt ohne", "sagt, dass"]


class Site:
    """Random pages, and where each thing was put."""

    def __init__(self, seed):
        self.rng, self.records = random.Random(seed), []
        self.in_text, self.in_title = ({thing: [] for thing in THINGS} for _ in range(2))
        for number in range(24):
            url, own = f"https://a.test/{number:03}", self.rng.sample(list(SPELLINGS), 4)
            sentences = [self._sentence(own, url) for _ in range(self.rng.randint(2, 5))]
            title = self.rng.choice([one for one in SPELLINGS if "\n" not in one])
            for thing in SPELLINGS[title]:
                self.in_title[thing].append(url)
            record = {"url": url, "title": title, "text": " ".join(sentences)}
            self.records.append(record | {"published": f"{2020 + number % 3}-05-05"})

    def pages(self, thing):
        return {*self.in_text[thing], *self.in_title[thing]}

    def _sentence(self, spellings, url):
        chosen = self.rng.choices(spellings, k=2)
        for thing in (thing for spelling in chosen for thing in SPELLINGS[spelling]):
            self.in_text[thing].append(url)
        return f"Die {chosen[0]} {self.rng.choice(FILLERS)} {chosen[1]}."


@pytest.fixture(scope="module", params=[1, 2])
def site(request, tmp_path_factory):
    site = Site(request.param)
    site.folder = write_articles(tmp_path_factory.mktemp("site"), site.records)
    report(site.folder)
    with Corpus.open(site.folder) as site.corpus, serving("--corpus", site.folder) as site.server:
        yield site


@pytest.fixture
def command(site, capsys):
    def run(*arguments):
        assert main([*arguments, "--json", "--corpus", str(site.folder)]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def looked_up(folder):
    """The report's look-up: for each spelling, how many texts have it, and how many other pages."""
    lines = (line.split("\t") for line in script(folder, "words").split("\n"))
    return {word: [*map(len, pages.split(" ")), 0][:2] for *words, pages in lines for word in words}


@pytest.mark.parametrize("thing", THINGS)
def test_the_pages_that_have_a_phrase(site, command, thing):
    corpus, api, quoted = site.corpus, site.server.json, f'"{thing}"' if " " in thing else thing
    assert set(corpus.select(quoted).urls) == site.pages(thing)
    courses = [
        [vars(point) for point in series(corpus, thing).series[thing]],
        command("trends", thing)["series"][thing],
        api("/api/trends", term=thing)["series"][thing],
    ]
    counts = [
        *(sum(point["pages"] for point in course) for course in courses),
        kwic(corpus, thing, any_form=True, titles=True).pages,
        command("kwic", thing, "--any-form", "--titles")["pages"],
        api("/api/kwic", q=thing, any_form=1, titles=1)["pages"],
        command("about", "--where", quoted)["pages"],
        api("/api/about", where=quoted)["pages"],
        command("compare", quoted)["a"]["pages"],
    ]
    assert set(counts) == {len(site.pages(thing))}


@pytest.mark.parametrize("thing", THINGS)
def test_the_occurrences_of_a_phrase(site, command, thing):
    corpus, api, places = site.corpus, site.server.json, site.in_text[thing]
    found = kwic(corpus, thing, any_form=True, by="year")
    assert sorted(row.url for row in found.rows) == places
    counts = [
        sum(group.matches for group in found.groups),
        command("kwic", thing, "--any-form")["total"],
        api("/api/kwic", q=thing, any_form=1)["total"],
        collocates(corpus, thing, any_form=True).matches,
        command("collocates", thing, "--any-form")["matches"],
        api("/api/collocates", q=thing, any_form=1)["matches"],
    ]
    assert set(counts) == {len(places)}
    if " " not in thing:
        assert sum(document.tf(thing) for document in corpus) == len(places)
        assert corpus.df(thing) == len(set(places))
        texts, titles = looked_up(site.folder)[thing]
        assert (texts, texts + titles) == (len(set(places)), len(site.pages(thing)))


def test_every_listed_term_has_the_count_of_its_concordance(site, command):
    def found(term, **options):
        return kwic(site.corpus, term, **{"any_form": True} | options)

    rows = command("compare", "2020", "--limit", "0")["terms"]
    assert "CDU" in {row["term"] for row in rows} and len(rows) > 4
    for row in rows:
        assert row["a"] + row["b"] == found(row["term"], titles=True).pages, row
    for keyword in about(site.corpus, 0).keywords:
        assert keyword.pages == found(keyword.term).pages, keyword
    index = looked_up(site.folder)
    for term, _, pages, total in map(dict.values, table(site.folder, "keywords")):
        assert (int(pages), int(total)) == (found(term).pages, found(term).total), term
        assert sum(index[term]) == found(term, titles=True).pages, term
    for unit, n in [("forms", 1), ("forms", 2), ("lemmas", 1), ("lemmas", 2)]:
        listed = freq(site.corpus, n, unit=unit, limit=25).rows
        sides = compare(site.corpus.select("date:2020"), unit=unit, n=n, limit=0).terms
        sums = {row.term: (row.a + row.b, row.pages_a + row.pages_b) for row in sides}
        for row in listed:
            lines = found(row.term, any_form=False, unit=unit)
            assert (row.count, row.pages) == (lines.total, lines.pages) == sums[row.term], row


@pytest.mark.parametrize(
    ("address", "field", "column"),
    [
        ("/compare?a=2020&b=2021&where=Die", "pages", None),
        ("/compare?a=Haus&unit=lemmas&n=2", "total", None),
        ("/compare?a=2020&unit=forms&where_to=2021", "total", None),
        ("/collocates?q=die&left=1&right=3&where=date:2020", "total", 1),
        ("/collocates?q=Brücke&unit=lemmas", "total", 1),
        ("/freq?n=2&where=Haus&limit=10", "total", 1),
        ("/kwic?q=Haus&any_form=1&by=year&where=date:2020 date:2021", "total", 1),
        ("/about?where=date:2020", "pages", 2),
    ],
)
def test_a_link_leads_to_the_lines_that_were_counted(site, address, field, column):
    """A comparison's term leads to the lines of both sides, and a count to those of its own."""

    def get(path, query, prefix=""):
        return site.server.get(prefix + path, **dict(parse_qsl(query))).text

    rows = parse(get(*urlsplit(address)[2:4])).select(".counts tbody tr")
    checked = 0
    for cells in (row.select("td") for row in rows[:4] + rows[-2:] * (field == "total")):
        counts = [int(cell.text) for cell in (cells[1:3] if column is None else [cells[column]])]
        for cell, count in zip(cells, [sum(counts), *counts], strict=False):
            for link in cell.select("a[href^='/kwic']"):
                checked += 1
                answer = get(*urlsplit(link.attrs["href"])[2:4], prefix="/api")
                assert json.loads(answer)[field] == count, link.attrs["href"]
    assert checked >= 2


@pytest.mark.parametrize("seed", range(3))
def test_a_download_has_as_many_rows_as_its_page_counts(site, seed):
    rng = random.Random(seed)
    where = rng.choice(["", "Haus OR CDU", "NOT date:2021"])
    questions = {
        "kwic": {"q": rng.choice(["*", "die|der *"]), "sort": "left"},
        "freq": {"n": rng.randint(1, 4), "by_document": rng.choice(["", "on"])},
        "collocates": {"q": "die", "min": 1},
        "compare": {"a": "2020", "unit": rng.choice(["forms", "lemmas"]), "n": 2},
    }
    for name, asked in questions.items():
        asked |= {"where": where, "limit": 3}
        total = site.server.json(f"/api/{name}", **asked)["total"]
        links = parse(site.server.get(f"/{name}", **asked).text).select(".made a")
        for link, delimiter in zip(links, ",;", strict=True):
            file = io.StringIO(site.server.get(link.attrs["href"]).text)
            assert len(list(csv.reader(file, delimiter=delimiter))) - 1 == total > 3
