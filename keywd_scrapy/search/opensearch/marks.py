"""The note in an index's `_meta` by which keywd knows it for its own."""

from http import HTTPStatus

from keywd_scrapy.search.backend import Facts
from keywd_scrapy.search.opensearch.layout import FORMAT, Json
from keywd_scrapy.search.opensearch.server import Server
from keywd_scrapy.text.analysis import analyser_fingerprint


def mark(index: str, facts: Facts | None = None) -> Json:
    """The part of an index's mappings that marks it."""
    # As pairs, since OpenSearch keeps no order among an object's keys.
    figures = facts and [[*facts.languages.items()], [*facts.sites.items()], facts.words]
    note = {"index": index, "format": FORMAT, "analyser": analyser_fingerprint(), "facts": figures}
    return {"_meta": {"keywd": note}}


def marks(server: Server, *names: str) -> dict[str, Json]:
    """The indices behind names, aliases or patterns, each with its note: empty if not keywd's."""
    found = server.call("GET", f"{','.join(names)}/_mapping?ignore_unavailable=true")
    if not all(isinstance(value, dict) and "mappings" in value for value in found.values()):
        raise server.refusal(HTTPStatus.OK, None)
    return {index: _note(index, description) for index, description in found.items()}


def facts_of(note: Json) -> Facts:
    """The figures in the note of a served index of pages."""
    languages, sites, words = note["facts"]
    return Facts(dict(languages), dict(sites), words)


def _note(index: str, description: object) -> Json:
    match description:
        # A clone or a restored snapshot has the note, but another name.
        case {"mappings": {"_meta": {"keywd": {"index": name} as note}}} if name == index:
            return dict(note)
    return {}
