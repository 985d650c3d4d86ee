"""What the commands on a corpus share: its selection, its settings and its report."""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from keywd_scrapy import settings
from keywd_scrapy.cli.arguments import setting
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.writer import write_corpus
from keywd_scrapy.crawl.config import read_config
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.lang.names import stated_models, usable_models
from keywd_scrapy.questions import model
from keywd_scrapy.terminal import counted, say


@contextmanager
def open_selection(arguments: argparse.Namespace) -> Iterator[Corpus]:
    """The pages of `--corpus` that `--where` selects. Raises `KeywdError` if there are none."""
    with Corpus.open_lazily(arguments.corpus) as corpus:
        yield selected(corpus, arguments.where)


def selected(corpus: Corpus, queries: Iterable[str]) -> Corpus:
    """What all queries select, with a notice of undated pages. Raises `KeywdError` if nothing."""
    corpus = model.selected(corpus, queries)
    if undated := corpus.selection.undated:
        say(f"The date filter left out {counted(undated, 'undated page')}.")
    return corpus


def extractors_for(arguments: argparse.Namespace, options: Options) -> Extractors:
    """The extractors that the settings name."""
    paths = setting(arguments, "KEYWD_EXTRACTORS").split(",")
    return Extractors(paths, arguments.keywords or read_config().keywords or options.keywords)


def adopt_name_models(arguments: argparse.Namespace) -> None:
    """Tag the corpus with the models of `KEYWD_NAME_MODELS`, if that names others than it has."""
    if not (
        stated := dict(arguments.settings).get("KEYWD_NAME_MODELS", settings.KEYWD_NAME_MODELS)
    ):
        return
    with closing(Store.for_reading(arguments.corpus)) as store:
        remembered = store.get("options", {}).get("name_models") or {}
    if stated_models(stated) != remembered and (models := usable_models(stated)) is not None:
        with write_corpus(arguments.corpus, name_models=models) as writer:
            writer.finish()


def report_on(corpus: Corpus, arguments: argparse.Namespace, out: Path | None = None) -> None:
    """Write the report and say where it is."""
    from keywd_scrapy.report.site import write_report  # slow to import

    language = setting(arguments, "KEYWD_REPORT_LANGUAGE")
    path = write_report(corpus, extractors_for(arguments, corpus.options), language, out)
    say(f"Report: {path.absolute()}")


def corpus_size(corpus: Corpus) -> str:
    """The line that says what a corpus holds."""
    duplicates = corpus.store.documents.count() - len(corpus)
    return f"Documents in the corpus: {len(corpus):,}; duplicates of them: {duplicates:,}"
