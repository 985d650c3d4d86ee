"""Say what the corpus is about: its keywords, topics and names."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from keywd_scrapy import settings
from keywd_scrapy.cli.arguments import add_settings
from keywd_scrapy.cli.tables import (
    Column,
    add_table_options,
    limit_of,
    note,
    open_selection,
    print_csv,
    print_json,
    print_line,
    print_table,
)
from keywd_scrapy.terminal import counted

if TYPE_CHECKING:
    from keywd_scrapy.questions.about import About

_HINT_GIVEN = ".names-hint"
_CSV_COLUMNS = ("list", "term", "pages", "score", "id", "type", "keywords")
_PAGES = Column("Pages", "number", ",")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd about`."""
    add_table_options(parser, limit="20 of each list")
    add_settings(parser)


def run(arguments: argparse.Namespace) -> None:
    """Print the answer, and say on standard error why a list is empty."""
    from keywd_scrapy.questions.about import about

    adopt_name_models(arguments)
    with open_selection(arguments) as corpus:
        answer = about(corpus, limit_of(arguments, table=20))
        has_topics = bool(corpus.annotations.topic_of)
    if arguments.json:
        print_json(answer.as_json())
    elif arguments.csv:
        print_csv(_CSV_COLUMNS, _rows(answer))
    else:
        _print_tables(answer)
    for line in _gaps(answer, has_topics, arguments.corpus):
        note(line)


def adopt_name_models(arguments: argparse.Namespace) -> None:
    """Tag the corpus with the models of `KEYWD_NAME_MODELS`, if that names others than it has."""
    from keywd_scrapy.corpus.store import Store
    from keywd_scrapy.corpus.writer import write_corpus
    from keywd_scrapy.lang.names import stated_models, usable_models

    setting = dict(arguments.settings).get("KEYWD_NAME_MODELS", settings.KEYWD_NAME_MODELS)
    if not setting:
        return
    store = Store.for_reading(arguments.corpus)
    remembered = store.get("options", {}).get("name_models") or {}
    store.close()
    if stated_models(setting) != remembered and (models := usable_models(setting)) is not None:
        with write_corpus(arguments.corpus, name_models=models) as writer:
            writer.finish()


def _print_tables(answer: "About") -> None:
    selection = answer.made_with["selection"]
    print_line(counted(answer.pages, "page") + (f" with {selection}" if selection else ""))
    if answer.keywords:
        print()
        columns = [Column("Keyword"), Column("Score", "number", ".2f"), _PAGES]
        print_table(columns, ((k.term, k.score, k.pages) for k in answer.keywords))
    if answer.topics:
        print()
        columns = [Column("Topic", "number"), _PAGES, Column("Keywords")]
        print_table(columns, ((t.id, t.pages, ", ".join(t.keywords[:6])) for t in answer.topics))
    if answer.names:
        print()
        columns = [Column("Name"), Column("Type"), _PAGES]
        print_table(columns, ((n.name, n.type, n.pages) for n in answer.names))


def _rows(answer: "About") -> Iterator[dict[str, Any]]:
    """The three lists in one table, where a label and a name stand under `term`."""
    lists, empty = answer.as_json(), dict.fromkeys(_CSV_COLUMNS, "")
    for name, term in (("keywords", "term"), ("topics", "label"), ("names", "name")):
        yield from (empty | row | {"list": name, "term": row[term]} for row in lists[name])


def _gaps(answer: "About", has_topics: bool, folder: Path) -> Iterator[str]:
    from keywd_scrapy.corpus.topics import MIN_TEXTS
    from keywd_scrapy.lang.names import HOW_TO_GET_NAMES

    if answer.too_small:
        yield f"No topics: the corpus is too small. They need {MIN_TEXTS} pages."
    elif not has_topics:
        yield "No topics: the pages do not fall into groups."
    elif not answer.topics:
        yield "No topics: these pages fit none of the corpus's."
    if not (answer.names or answer.has_name_models) and _is_first_hint(folder):
        yield HOW_TO_GET_NAMES


def _is_first_hint(folder: Path) -> bool:
    """An empty file remembers the hint. A folder that can't take it gets none."""
    try:
        (folder / _HINT_GIVEN).touch(exist_ok=False)
    except OSError:
        return False
    return True
