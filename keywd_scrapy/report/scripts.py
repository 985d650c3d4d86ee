"""The data that the report's pages load. It stands in scripts, since file:// allows no fetch().

Whatever changes with the rest of the corpus (df, scores, PageRank, neighbours, links) is kept out
of a document's page and stands here, so that one more page leaves the others' files as they are.
`templates/report.js` reads these formats.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count, pairwise, starmap

import numpy as np
import orjson

from keywd_scrapy.corpus.arrays import Mask, Numbers
from keywd_scrapy.corpus.matcher import Matches
from keywd_scrapy.keyphrases.arrays import starts_of_runs
from keywd_scrapy.questions.mentions import spellings_of
from keywd_scrapy.report import paths
from keywd_scrapy.report.content import Content
from keywd_scrapy.report.status import Status

ROWS_PER_SCRIPT = 500
INCOMING_LINKS = 30
OUTGOING_LINKS = 500
MAX_KEYWORDS_LENGTH = 400

_KEYS_AT_ONCE = 10_000
_FIRST_CODE, _SURROGATES = 0x23, range(0xD800, 0xE000)


def of_content(content: Content) -> Iterator[tuple[str, bytes]]:
    """Each script's file name and text."""
    yield _script("words", _words(content))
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


def _words(content: Content) -> str:
    """A line for each word and each keyword: its spellings, and its pages. Tabs part them.

    A page is a character, which gives its distance from the page before it. After a space follow
    the fronts that have it, and the pages that have it in their title alone. A stop word has none.
    """
    mentions, size = content.mentions, len(content.entries)
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    spellings, parts = defaultdict[int, set[str]](set), list[Numbers]()
    for names, found, first_page in mentions.concordance():
        own = np.fromiter(map(numbers.__getitem__, names), np.int64)
        for phrase, spelled in chain.from_iterable(spellings_of(one).items() for one in found):
            spellings[own.item(phrase)] |= spelled
        parts += _cells(own, found, first_page, mentions.is_counted)
    for (term, _), key in mentions.number_of.items():
        spellings[numbers[mentions.keys[key]]].add(term)
    lists = _spelled_pages(np.concatenate([np.zeros(0, np.int64), *parts]), 2 * len(numbers), size)
    lines = (
        "\t".join([*sorted(spellings[key]), f"{lists[2 * key]} {lists[2 * key + 1]}".rstrip(" ")])
        for _, key in sorted(numbers.items())
        if lists[2 * key] or lists[2 * key + 1]
    )
    return "\n".join([*lines, *(f"{word}\t" for word in mentions.stop_words())])


def _cells(
    keys: Numbers, found: list[Matches], first_page: int, is_counted: Mask
) -> Iterator[Numbers]:
    """Each page with its list, of which a key has two. `keys` has the number of each phrase."""
    size = len(is_counted)
    for start in range(0, len(keys), _KEYS_AT_ONCE):
        some = [
            one.where(slice(*np.searchsorted(one.phrase, [start, start + _KEYS_AT_ONCE])))
            for one in found
        ]
        codes = [
            2 * (keys[one.phrase] * size + one.page + first_page) + one.in_title for one in some
        ]
        cells = np.sort(np.concatenate(codes))
        cells = cells[starts_of_runs(cells >> 1)]
        own, pages = np.divmod(cells >> 1, size)
        yield (2 * own + (cells & 1 | ~is_counted[pages])) * size + pages


def _spelled_pages(cells: Numbers, lists: int, size: int) -> list[str]:
    """So many lists of pages. A cell is its list times `size`, plus its page."""
    cells.sort()
    bounds = np.searchsorted(cells, np.arange(lists + 1) * size)
    codes, firsts = np.diff(cells, prepend=0).astype("<u4"), bounds[:-1][np.diff(bounds) > 0]
    codes[firsts] = cells[firsts] % size
    codes += _FIRST_CODE
    codes[codes >= _SURROGATES.start] += len(_SURROGATES)
    text = codes.tobytes().decode("utf-32-le")
    return [text[start:stop] for start, stop in pairwise(bounds.tolist())]


def _script(name: str, value: object) -> tuple[str, bytes]:
    data = orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
    return f"{name}.js", b'reportData["%s"]=%s\n' % (name.encode(), data)
