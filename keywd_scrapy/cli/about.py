"""`keywd about`: the declared question, with the setting that finds names."""

import argparse
from pathlib import Path

from keywd_scrapy import settings
from keywd_scrapy.cli.arguments import add_settings
from keywd_scrapy.cli.tables import note

_HINT_GIVEN = ".names-hint"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd about`."""
    from keywd_scrapy.cli import question

    question.add_arguments(parser)
    add_settings(parser)


def run(arguments: argparse.Namespace) -> None:
    """Print the answer, and say once how to get names."""
    from keywd_scrapy.cli import question
    from keywd_scrapy.lang.names import HOW_TO_GET_NAMES
    from keywd_scrapy.questions.about import About

    adopt_name_models(arguments)
    answer = question.run(arguments)
    assert isinstance(answer, About)
    if not (answer.names or answer.has_name_models) and _is_first_hint(arguments.corpus):
        note(HOW_TO_GET_NAMES)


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


def _is_first_hint(folder: Path) -> bool:
    """An empty file remembers the hint. A folder that can't take it gets none."""
    try:
        (folder / _HINT_GIVEN).touch(exist_ok=False)
    except OSError:
        return False
    return True
