"""The setting `KEYWD_NAME_MODELS`, and the spaCy models that it names."""

import json
import logging
import re
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from keywd_scrapy.errors import UsageError, install_command
from keywd_scrapy.resources import user_path

if TYPE_CHECKING:
    from spacy.language import Language

logger = logging.getLogger(__name__)

_EXAMPLE = '{"de": "de_core_news_md"}'
HOW_TO_GET_NAMES = (
    f"For names: {install_command('names')}, python -m spacy download de_core_news_md,"
    f" then add -s 'KEYWD_NAME_MODELS={_EXAMPLE}'"
)

ENTITY_TYPES = {
    "PER": "person",
    "PERSON": "person",
    "ORG": "organisation",
    "LOC": "place",
    "GPE": "place",
    "FAC": "place",
}
"""The type of name for each of the models' labels."""

_UNUSED_COMPONENTS = ("parser", "senter", "lemmatizer")
_LANGUAGE = re.compile(r"([a-z]{2,3})(?:[-_]\w+)?")


def stated_models(setting: object) -> dict[str, str]:
    """The model for each language, from a mapping or from JSON. Raises `UsageError`."""
    return dict(sorted(map(_entry, _as_mapping(setting).items())))


def usable_models(setting: object) -> dict[str, str] | None:
    """`stated_models`, once each has been loaded.

    None means that a corpus keeps the models that it has: the setting is as it ships, or spaCy
    is missing, which is logged. `{}` as JSON turns names off. Raises `UsageError` if the setting
    is malformed or a model cannot be loaded.
    """
    if not setting:
        return None
    models = stated_models(setting)
    if models and not find_spec("spacy"):
        logger.warning(
            "KEYWD_NAME_MODELS is set, but spaCy is missing: %s", install_command("names")
        )
        return None
    for model in models.values():
        load_model(model)
    return models


@cache
def load_model(model: str) -> "Language":
    """A spaCy pipeline without the steps that names do not need. Raises `UsageError`."""
    if not find_spec("spacy"):
        raise UsageError(f"names need spaCy: {install_command('names')}")
    import spacy

    try:
        pipeline = spacy.load(model, exclude=_UNUSED_COMPONENTS)
    except Exception as error:  # loading runs the model's own code
        is_missing = model.isidentifier() and not find_spec(model)
        cause = f"run `python -m spacy download {model}`" if is_missing else _first_line(error)
        raise UsageError(f"cannot load the name model {model}: {cause}") from error
    labels = {label for labels in pipeline.pipe_labels.values() for label in labels}
    if labels.isdisjoint(ENTITY_TYPES):
        raise UsageError(f"the model {model} recognises no persons, places or organisations")
    return pipeline


def _as_mapping(setting: object) -> Mapping[object, object]:
    try:
        value = json.loads(setting) if isinstance(setting, str) else setting
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, Mapping):
        raise UsageError(f"KEYWD_NAME_MODELS must look like {_EXAMPLE}, not {setting!r:.60}")
    return value


def _entry(item: tuple[object, object]) -> tuple[str, str]:
    """A language's code and its model. A folder is made absolute, since the corpus keeps it."""
    lang, model = (str(value).strip() for value in item)
    code = _LANGUAGE.fullmatch(lang.lower())
    if not (code and item[1] and model):
        raise UsageError(f"KEYWD_NAME_MODELS must look like {_EXAMPLE}, not have {item!r:.60}")
    folder = user_path(model)
    return code[1], str(folder.resolve()) if folder.is_dir() else model


def _first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0]
