"""The data that the report's pages load. It stands in scripts, since file:// allows no fetch().

Whatever changes with the rest of the corpus (df, scores, PageRank, neighbours, links) is kept out
of a document's page and stands here, so that one more page leaves the others' files as they are.
`templates/report.js` reads these formats.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import starmap

import numpy as np
import orjson

from keywd_scrapy.arrays import Numbers
from keywd_scrapy.report import paths
from keywd_scrapy.report.content import Content
from keywd_scrapy.report.status import Status
from keywd_scrapy.report.word_index import word_index

ROWS_PER_SCRIPT = 500
INCOMING_LINKS = 30
OUTGOING_LINKS = 500
MAX_KEYWORDS_LENGTH = 400


def of_content(content: Content) -> Iterator[tuple[str, bytes]]:
    """Each script's file name and text."""
    yield _script("words", word_index(content.mentions))
    yield from starmap(_script, _pages(content))
    yield from starmap(_script, _figures(content))


def of_status(status: Status) -> tuple[str, bytes]:
    """The script with each keyword's occurrences after each crawl, by the id of its page."""
    counts = {paths.file_id(key): list(map(tuple, past)) for key, past in status.by_crawl.items()}
    return _script("crawls", counts)


def _pages(content: Content) -> Iterator[tuple[str, object]]:
    """A row for each page, by number. The addresses outside the corpus follow, as strings."""
    places = np.argsort(content.by_title).tolist()
    incoming = content.links.incoming.tolist()
    rows: list[object] = [
        [
            *(entry.id, entry.label, entry.url),
            " · ".join(content.terms(page))[:MAX_KEYWORDS_LENGTH],
            *(entry.lang, "" if entry.kind == "article" else entry.kind),
            (entry.published or "")[:10],
            " ".join([*entry.authors, entry.section or ""]),
            *(places[page], incoming[page], float(f"{content.pageranks[page]:.4g}")),
        ]
        for page, entry in enumerate(content.entries)
    ]
    rows += content.links.urls[len(rows) :]
    for at in range(0, len(rows), ROWS_PER_SCRIPT):
        yield f"pages-{at // ROWS_PER_SCRIPT}", rows[at : at + ROWS_PER_SCRIPT]


def _figures(content: Content) -> Iterator[tuple[str, object]]:
    """What a document's page lacks, in one script for each first digit of an id."""
    keywords, size = content.keywords, len(content.entries)
    df, keys = keywords.df.tolist(), keywords.keys.tolist()
    scores = _rounded(keywords.scores)
    incoming, outgoing = _link_lists(content)
    groups: defaultdict[int, list[int]] = defaultdict(list)
    for number, group in enumerate(content.groups):
        for page in group.pages:
            groups[page].append(number)
    places = {key: place for place, key in enumerate(content.leading)}
    shards: defaultdict[str, dict[str, object]] = defaultdict(dict)
    for page, entry in enumerate(content.entries):
        rows = keywords.rows(page)
        shards[entry.id[0]][entry.id] = [
            *(page, df[rows], scores[rows]),
            [[row, places[key]] for row, key in enumerate(keys[rows]) if key in places],
            [[other, round(100 * cosine)] for other, cosine in content.similar[page]],
            *(incoming[page][:INCOMING_LINKS], outgoing[page][:OUTGOING_LINKS]),
            *(len(outgoing[page]), groups[page]),
        ]
    shared = {
        "size": size,
        "keywords": [paths.keyword_name(keyword.key) for keyword in content.leading.values()],
        "groups": [[group.kind, group.name, group.file] for group in content.groups],
    }
    return ((f"figures-{digit}", shared | {"pages": pages}) for digit, pages in shards.items())


def _rounded(scores: list[float]) -> list[float]:
    """To two decimals, and a whole number without any."""
    rounded = {
        score: round(float(score), 2) if score % 1 or abs(score) > 2**53 else int(score)
        for score in set(scores)
    }
    return list(map(rounded.__getitem__, scores))


def _link_lists(content: Content) -> tuple[list[Numbers], list[Numbers]]:
    """Each page's sources, the strongest first, and its targets, navigation last."""
    links, size = content.links, len(content.entries)
    strength = np.argsort(np.argsort(-np.round(content.pageranks, 12), kind="stable"))
    by_target = np.argsort(links.targets * size + strength[links.sources])
    is_navigation = links.incoming[links.targets] > size / 2
    by_source = np.argsort(2 * links.sources + is_navigation, kind="stable")
    return (
        np.split(links.sources[by_target], np.cumsum(links.incoming[:size])),
        np.split(links.targets[by_source], np.cumsum(links.outgoing)),
    )


def _script(name: str, value: object) -> tuple[str, bytes]:
    data = orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
    return f"{name}.js", b'reportData["%s"]=%s\n' % (name.encode(), data)
