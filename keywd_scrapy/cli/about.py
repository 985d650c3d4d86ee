"""`keywd about`: the declared question, with the setting that finds names."""

import argparse
from pathlib import Path

from keywd_scrapy.cli import question
from keywd_scrapy.cli.arguments import add_settings
from keywd_scrapy.cli.corpora import adopt_name_models
from keywd_scrapy.cli.tables import note
from keywd_scrapy.lang.names import HOW_TO_GET_NAMES
from keywd_scrapy.questions.about import About

_HINT_GIVEN = ".names-hint"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd about`."""
    question.add_arguments(parser)
    add_settings(parser)


def run(arguments: argparse.Namespace) -> None:
    """Print the answer, and say once how to get names."""
    adopt_name_models(arguments)
    answer = question.run(arguments)
    assert isinstance(answer, About)
    if not (answer.names or answer.has_name_models) and _is_first_hint(arguments.corpus):
        note(HOW_TO_GET_NAMES)


def _is_first_hint(folder: Path) -> bool:
    """An empty file remembers the hint. A folder that can't take it gets none."""
    try:
        (folder / _HINT_GIVEN).touch(exist_ok=False)
    except OSError:
        return False
    return True
