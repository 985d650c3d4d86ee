"""Every count that the report shows is the one that the API gives."""

import re
from collections import Counter

import pytest

from keywd_scrapy import Corpus, settings
from keywd_scrapy.corpus.matcher import find
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.lang.matching import keyword_key
from keywd_scrapy.questions.about import about
from keywd_scrapy.questions.audit import audit
from keywd_scrapy.questions.compare import compare
from keywd_scrapy.questions.similar import similar_pages
from keywd_scrapy.questions.trends import series, trends
from keywd_scrapy.report.paths import document_path, file_id
from tests.support.reports import linked, rows, script, select, table, texts


def numbers(*strings):
    return [int(digits) for text in strings for digits in re.findall(r"\d+", text)]


class Expected:
    """The API's figures."""

    def __init__(self, corpus):
        extractors = Extractors(settings.KEYWD_EXTRACTORS, 10)
        self.corpus, self.documents = corpus, list(corpus)
        self.keywords = {d.url: extractors.keywords(d, corpus) for d in self.documents}
        self.about, self.audit = about(corpus, 30), audit(corpus)
        self.targets = {
            d.url: {corpus.resolve(link.url) or link.url for link in d.links} - {d.url}
            for d in self.documents
        }
        self.incoming = Counter(url for urls in self.targets.values() for url in urls)

    def tf(self, terms, fronts=True):
        """For each term, by URL, for the texts that have it or one of its other names."""
        terms, corpus = list(terms), self.corpus if fronts else self.corpus.articles
        also = {keyword.term: keyword.also for keyword in self.about.keywords}
        found = find(corpus.positions(), [[t, *also.get(t, ())] for t in terms], typed=False)
        return {t: Counter(corpus.urls[p] for p in found.of(n).page) for n, t in enumerate(terms)}

    def keyword_of(self, term):
        key, lists = keyword_key(term, "de"), map(self.keywords.get, self.corpus.articles.urls)
        return sum(key in {keyword_key(k.term, "de") for k in own["phrases"]} for own in lists)


@pytest.mark.parametrize("name", ["demo", "news"])
def test_every_count_is_that_of_the_api(name, request):
    folder = request.getfixturevalue(name)
    with Corpus.open(folder) as corpus:
        expected = Expected(corpus)
        for check in (overview, groups, keywords, documents, time_lines, findings):
            check(folder, expected)


def overview(folder, api):
    page, corpus, found = folder / "index.html", api.corpus, api.audit
    assert numbers(*texts(page, ".figures dd")) == [
        len(corpus),
        len(found.tasks),
        sum(finding.severity == "error" for finding in found.findings),
        sum(finding.severity == "warning" for finding in found.findings),
        len(found.rivalries) + len(found.missing_links),
        sum(len(document.duplicates) for document in corpus),
        len(corpus.store.visits.omitted()),
    ]
    assert rows(page, "#keywords") == [
        [k.term, "", str(k.pages), str(api.keyword_of(k.term))] for k in api.about.keywords[:20]
    ]
    assert rows(page, "#topics") == [[t.label, "", str(t.pages)] for t in api.about.topics] != []
    assert set(texts(page, "#names li")) == {f"{n.name} {n.pages}" for n in api.about.names}
    authors = Counter(author for document in corpus for author in document.authors)
    assert {name: int(count) for name, _, count in rows(page, "#authors")} == authors
    assert [row[2] for row in rows(page, "#languages")] == [str(len(corpus))]
    assert sum(numbers(*texts(page, "#skipped .number"))) == len(table(folder, "skipped"))
    by_file = {document_path(url): api.incoming[url] for url in corpus.urls}
    for part, column in (("#strongest", 1), (".pages", 3)):
        files = [link.attrs["href"] for link in select(page, f"{part} td a")]
        assert [int(row[column]) for row in rows(page, part)] == [by_file[file] for file in files]


def groups(folder, api):
    def check(file, urls):
        members = [f"report/{link.attrs['href']}" for link in select(file, "#members a")]
        assert set(members) >= set(map(document_path, urls))
        assert numbers(*texts(file, ".figures dd")) == [len(members)] == [len(urls)]

    page = folder / "index.html"
    for topic in api.about.topics:
        check(linked(page, "#topics a")[topic.label], api.corpus.select(f"topic:{topic.id}").urls)
    for name in api.about.names:
        check(linked(page, "#names a")[name.name], name.urls)
    for kind in ("site", "section"):
        for value, file in linked(page, f"#{kind}s h3 a").items():
            check(file, api.corpus.select(f"{kind}:{value}").urls)


def keywords(folder, api):
    page, listed = folder / "report/keywords.html", table(folder, "keywords")
    shown, files = {row[0]: row[1:] for row in rows(page, "")}, linked(page, "td a")
    assert len(listed) == len(shown) == numbers(*texts(page, "h2"))[0] >= 50
    on_pages = api.tf(shown, fronts=False)
    for term, *counts in map(dict.values, listed):
        tf = on_pages[term]
        expected = [api.keyword_of(term), len(tf), sum(tf.values())]
        assert numbers(*counts) == numbers(*shown[term]) == expected, term
        assert numbers(*texts(files[term], ".figures dd")) == expected
        assert sum(int(count) for _, count in rows(files[term], "#forms")) == expected[2]
    lines = [line.split("\t") for line in script(folder, "words").split("\n")]
    looked_up = {word: len(pages.split(" ")[0]) for word, *_, pages in lines if pages}
    assert looked_up == {word: len(tf) for word, tf in api.tf(looked_up, fronts=False).items()}


def documents(folder, api):
    listed, similar = table(folder, "document-keywords"), similar_pages(api.corpus)
    counts = api.tf({row["keyword"] for row in listed})
    for row in (row for row in listed if row["extractor"] != "phrases"):
        word, document = row["keyword"], api.corpus[row["url"]]
        assert numbers(row["tf"], row["df"]) == [document.tf(word), api.corpus.df(word)], word
    for url, lists in api.keywords.items():
        terms = [keyword.term for found in lists.values() for keyword in found]
        tf, df = [counts[t].get(url, 0) for t in terms], [len(counts[t]) for t in terms]
        own = [(r["keyword"], int(r["tf"]), int(r["df"])) for r in listed if r["url"] == url]
        assert own == list(zip(terms, tf, df, strict=True))
        assert [int(row[1]) for row in rows(folder / document_path(url), ".extractors")] == tf
        figures = script(folder, f"figures-{file_id(url)[0]}")["pages"][file_id(url)]
        _, shown_df, scores, _, near, incoming, _, outgoing, _ = figures
        assert (shown_df, outgoing) == (df, len(api.targets[url]))
        assert scores == [round(k.score, 2) for found in lists.values() for k in found]
        assert len(incoming) == min(30, api.incoming[url])
        assert [percent for _, percent in near] == [round(100 * c) for _, c in similar[url]]


def time_lines(folder, api):
    for period, page in linked(folder / "report/trends.html", ".periods a").items():
        found = trends(api.corpus, at=period, limit=10)
        assert numbers(*texts(page, "#baseline")) == [found.pages, found.baseline_pages]
        assert texts(page, "#rising b") == [story.term for story in found.rising]
        assert texts(page, "#falling b") == [story.term for story in found.falling]
        counts = [n for story in found.rising for n in (len(story.pages), story.other)]
        assert numbers(*texts(page, "#rising summary small")) == counts
    page = folder / "report/trends.html"
    assert texts(page, "#rising b") == [s.term for s in trends(api.corpus, limit=10).rising] != []
    terms, charts = texts(page, "#keywords td a"), select(page, "#keywords svg")
    expected = series(api.corpus, terms).series
    for term, chart in zip(terms, charts, strict=True):
        assert numbers(chart.attrs["aria-label"]) == [p.pages for p in expected[term]], term
    everything, *topics = (numbers(c.attrs["aria-label"]) for c in select(page, "#topics svg"))
    assert everything == [point.of for point in expected[terms[0]]]
    dated = [sum(bool(api.corpus[u].published) for u in topic.urls) for topic in api.about.topics]
    assert list(map(sum, topics)) == dated
    assert [int(row[-1]) for row in rows(page, "#names")] == [n.pages for n in api.about.names]


def findings(folder, api):
    page, found = folder / "report/audit.html", api.audit
    severities = Counter(finding.severity for finding in found.findings)
    counts = [severities[s] for s in ("error", "warning", "notice")]
    assert numbers(*texts(page, "dd")) == [len(found.tasks), *counts]
    shown = zip(texts(page, "summary code"), numbers(*texts(page, "summary small")), strict=True)
    assert dict(shown) == Counter(finding.check for finding in found.findings)
    assert [row["url"] for row in table(folder, "audit")] == [
        row["url"] for finding in found.findings for row in finding.rows()
    ]
    sentences = [link.sentence for link in found.missing_links]
    assert texts(folder / "report/advice.html", "#links blockquote") == sentences
    assert [row["sentence"] for row in table(folder, "missing-links")] == sentences


def test_sites_are_compared_as_the_api_compares_them(news, demo):
    with Corpus.open(news) as corpus:
        found = compare(corpus.select("site:a.test"), corpus.select("site:b.test"))
    page = news / "report/sites.html"
    assert texts(page, "h2") == ["a.test against b.test"]
    expected = {row.term: [row.a, row.b] for row in found.only_a + found.only_b + found.shared}
    shown = {term: [numbers(a)[0], numbers(b)[0]] for term, a, b in rows(page, "")}
    assert shown.items() <= expected.items() and shown["Oper"][0] == 0 < shown["Oper"][1]
    assert [row["keyword"] for row in table(news, "sites")] == [row.term for row in found.terms]
    assert not (demo / "report/sites.html").exists()
