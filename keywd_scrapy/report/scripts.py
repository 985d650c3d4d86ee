"""The data that the report's pages load. It stands in scripts, since file:// allows no fetch().

Whatever changes with the rest of the corpus (df, scores, PageRank, neighbours, links) is kept out
of a document's page and stands here, so that one more page leaves the others' files as they are.
`templates/report.js` reads these formats.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, starmap

import numpy as np
import orjson

from keywd_scrapy.corpus.positions import Numbers
from keywd_scrapy.report import paths
from keywd_scrapy.report.content import Content
from keywd_scrapy.report.status import Status

ROWS_PER_SCRIPT = 500
SIMILAR_PAGES = 5
INCOMING_LINKS = 30
OUTGOING_LINKS = 500
MAX_KEYWORDS_LENGTH = 400

_FIRST_CODE, _SURROGATES = 0x23, range(0xD800, 0xE000)


def of_content(content: Content) -> Iterator[tuple[str, bytes]]:
    """Each script's file name and text."""
    return starmap(_script, [*_pages(content), *_figures(content), ("words", _words(content))])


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
        similar = content.vectors.nearest(page, SIMILAR_PAGES)
        shards[entry.id[0]][entry.id] = [
            *(page, df[rows], scores[rows]),
            [[row, places[key]] for row, key in enumerate(keys[rows]) if key in places],
            [[other, round(100 * cosine)] for other, cosine in similar],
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


def _words(content: Content) -> str:
    """A line for each word and each keyword: its spellings, and its pages. Tabs part them.

    A page is a character, which gives its distance from the page before it. After a space follow
    the fronts that have it, and the pages that have it in their title alone. A stop word has none.
    """
    mentions, size = content.mentions, len(content.entries)
    spellings = mentions.spellings()
    for (term, _), key in mentions.number_of.items():
        spellings[key].add(term)
    keys, pages, _ = mentions.postings
    titled, on_pages, _ = mentions.in_titles.postings
    alone = mentions.tf(titled, on_pages) == 0
    cells = (2 * keys + ~mentions.is_counted[pages]) * size + pages
    others = (2 * titled[alone].astype(np.int64) + 1) * size + on_pages[alone]
    lists = _spelled_pages(
        *np.divmod(np.sort(np.append(cells, others)), size), 2 * len(mentions.keys)
    )
    lines = (
        "\t".join([*sorted(spellings[key]), f"{own} {more}".rstrip(" ")])
        for key, (own, more) in enumerate(zip(lists[::2], lists[1::2], strict=True))
        if own or more
    )
    return "\n".join([*lines, *(f"{word}\t" for word in mentions.stop_words())])


def _spelled_pages(lists: Numbers, pages: Numbers, count: int) -> list[str]:
    """So many lists of pages, from the list that each page is in."""
    codes = np.where(np.diff(lists, prepend=-1), pages, np.diff(pages, prepend=0)) + _FIRST_CODE
    codes[codes >= _SURROGATES.start] += len(_SURROGATES)
    text = codes.astype("<u4").tobytes().decode("utf-32-le")
    bounds = np.searchsorted(lists, np.arange(count + 1)).tolist()
    return [text[start:stop] for start, stop in pairwise(bounds)]


def _script(name: str, value: object) -> tuple[str, bytes]:
    data = orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
    return f"{name}.js", b'reportData["%s"]=%s\n' % (name.encode(), data)
