"""`keywd tags`."""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import tee
from pathlib import Path

from keywd_scrapy.cli import tables
from keywd_scrapy.cli.arguments import add_corpus, add_where, whole_number
from keywd_scrapy.cli.corpora import open_selection
from keywd_scrapy.cli.records import RecordTerms, add_record_options, print_answers, records_of
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.folder import STORE
from keywd_scrapy.corpus.options import MAX_KEYWORDS
from keywd_scrapy.errors import UsageError
from keywd_scrapy.extractors.texts import Text
from keywd_scrapy.ingest.records import Record
from keywd_scrapy.read.page import Page
from keywd_scrapy.tagging.proposals import Adviser, DraftAdvice, Proposal
from keywd_scrapy.terminal import counted

Advised = tuple[Record, DraftAdvice]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd tags`."""
    paths = "drafts in any file that `keywd keywords` reads (default: the untagged articles)"
    parser.add_argument("paths", nargs="*", metavar="FILE", help=paths)
    parser.add_argument(
        "--limit",
        type=whole_number(1, MAX_KEYWORDS),
        metavar="N",
        help="the N best tags for each text (default: only the likely ones)",
    )
    parser.add_argument("--why", action="store_true", help="print each tag's chance and reasons")
    parser.add_argument("--new", action="store_true", help="also tags that res/tags.txt lacks")
    add_where(parser)
    add_record_options(parser)
    add_corpus(parser)


def run(arguments: argparse.Namespace) -> None:
    """Print a line for each text, and then how far to trust them."""
    if arguments.paths and any(map(str.strip, arguments.where)):
        raise UsageError("--where selects among the untagged articles; leave out the files")
    records = records_of(arguments) if arguments.paths else None
    is_unbuilt = arguments.corpus == Path("output") and not (arguments.corpus / STORE).exists()
    with nullcontext() if records and is_unbuilt else open_selection(arguments) as corpus:
        adviser = Adviser(corpus)
        if records:
            _print(_of_drafts(records, adviser, arguments), arguments)
            records.finish()
        elif corpus:
            _print(_of_untagged(corpus, adviser, arguments), arguments)
    if line := _trust(adviser, has_corpus=corpus is not None):
        tables.note(line)


def _of_drafts(
    records: Iterable[Record], adviser: Adviser, arguments: argparse.Namespace
) -> Iterator[Advised]:
    ahead, behind = tee(records)
    drafts = (Text(page.heading, page.text, page.stated_lang) for _, page, _ in ahead)
    advice = adviser.for_drafts(drafts, arguments.limit, arguments.new)
    return ((record, one) for one, record in zip(advice, behind, strict=True))


def _of_untagged(
    corpus: Corpus, adviser: Adviser, arguments: argparse.Namespace
) -> Iterator[Advised]:
    url = None
    for url, advice in adviser.for_untagged(corpus, arguments.limit, arguments.new):
        yield Record(url, Page(url, title=corpus.rows()[url]["title"])), advice
    if url is None:
        tables.note("No article is without tags. For a draft: keywd tags FILE")


def _print(advised: Iterable[Advised], arguments: argparse.Namespace) -> None:
    advised = advised if arguments.limit else _noting_empty(advised)
    if arguments.why and arguments.format == "text":
        for record, advice in advised:
            lines = [record.id] * (record.id != "-") + list(map(_explained, advice.tags))
            tables.print_lines(lines)
    else:
        answers = (_answer(*one, marks=arguments.format == "text") for one in advised)
        print_answers(answers, arguments.format, "tags")


def _noting_empty(advised: Iterable[Advised]) -> Iterator[Advised]:
    empty = 0
    for record, advice in advised:
        empty += not advice.tags
        yield record, advice
    if empty:
        tables.note(f"No tag is likely for {counted(empty, 'text')}; --limit N gives the N best.")


def _answer(record: Record, advice: DraftAdvice, marks: bool) -> RecordTerms:
    terms = [_marked(one) if marks else one.tag for one in advice.tags]
    return record, terms, {"tags": [one.as_json() for one in advice.tags]}


def _marked(proposal: Proposal) -> str:
    return proposal.tag + " (new)" * proposal.new


def _explained(proposal: Proposal) -> str:
    words = ", ".join(f"“{word}”" for word in proposal.words)
    similar = ", ".join(f"“{article.title or article.url}”" for article in proposal.similar[:2])
    reasons = [words and f"the text says {words}", similar and f"as on {similar}"]
    why = "; ".join(filter(None, reasons)) or "the site often gives it"
    return f"  {proposal.score:4.0%}  {_marked(proposal)}: {why}"


def _trust(adviser: Adviser, has_corpus: bool) -> str:
    articles, tags, proposed, found = adviser.trust
    if not adviser.knows_tags:
        lack = "The corpus has no tags" if has_corpus else "There is no corpus in output"
        return f"{lack} and res/tags.txt lists none, so these are the best keywords."
    if not tags:
        return "Too few articles have tags to tell how far to trust these."
    return (
        f"Tried on the site's {articles:,} newest tagged articles, it found {found:,} of their "
        f"{counted(tags, 'tag')} ({found / tags:.0%}), with {counted(proposed, 'proposal')}."
    )
