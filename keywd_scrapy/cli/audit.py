"""`keywd audit`."""

import argparse
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import chain, groupby
from operator import itemgetter
from textwrap import wrap

from keywd_scrapy.cli import tables
from keywd_scrapy.cli.arguments import words_in
from keywd_scrapy.cli.corpora import open_selection
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.questions.audit import (
    CHECKS,
    Audit,
    Finding,
    PageRow,
    Severity,
    Task,
    audit,
    page_rows,
)
from keywd_scrapy.questions.audit.findings import COLUMNS
from keywd_scrapy.questions.view import Column
from keywd_scrapy.terminal import counted, readable

_FINDINGS_OF_A_CHECK, _PAGE_ROWS = 10, 50
_SOURCES_SHOWN = 3
_NARROWEST, _WIDEST = 20, 100  # columns of a task's text
_PAGE_COLUMNS = {
    "url": Column("URL", "right"),
    "status": Column("Status", "number"),
    "depth": Column("Depth", "number"),
    "words": Column("Words", "number", ","),
    "incoming": Column("Incoming", "number", ","),
    "title": Column("Title"),
    "redirect": Column("Redirect", "right", optional=True),
    "h1": Column("H1", optional=True),
    "description": Column("Description", optional=True),
    "canonical": Column("Canonical", "right", optional=True),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd audit`."""
    parser.add_argument(
        "--fail-on",
        type=_checks,
        action="extend",
        default=[],
        metavar="CHECK,…",
        help="exit with 1 if one of these checks finds something; also error, warning, notice, all",
    )
    parser.add_argument("--pages", action="store_true", help="a row for each URL instead")
    limits = f"{_FINDINGS_OF_A_CHECK} of each check, {_PAGE_ROWS} pages, or all as JSON or CSV"
    tables.add_table_options(parser, limits)


def run(arguments: argparse.Namespace) -> None:
    """Print the findings or the pages. Raises `KeywdError` if `--fail-on` applies."""
    with open_selection(arguments) as corpus:
        if arguments.pages:
            _print_pages(arguments, corpus)
            findings = audit(corpus).findings if arguments.fail_on else []
        else:
            _print_audit(arguments, found := audit(corpus))
            findings = found.findings
    if failed := Counter(one.check for one in findings if one.check in arguments.fail_on):
        counts = ", ".join(f"{count:,} × {check}" for check, count in failed.items())
        raise KeywdError(f"the audit has failed: {counts}")


def _checks(text: str) -> list[str]:
    """A severity stands for its checks and for all graver ones."""
    groups = {check: [check] for check in CHECKS} | {"all": list(CHECKS)}
    for place, severity in enumerate(Severity, 1):
        groups[severity] = [check for check in CHECKS if CHECKS[check] in list(Severity)[:place]]
    names = words_in(text.replace("_", "-"))
    for name in names or [text]:
        if name not in groups:
            near = get_close_matches(name, groups, 1)
            hint = f"did you mean {near[0]}?" if near else f"there are {', '.join(CHECKS)}"
            raise argparse.ArgumentTypeError(f"{name!r} is no check; {hint}")
    return [check for name in names for check in groups[name]]


def _print_pages(arguments: argparse.Namespace, corpus: Corpus) -> None:
    rows = page_rows(corpus)
    shown = [row._asdict() for row in rows[: tables.limit_of(arguments, _PAGE_ROWS)]]
    if arguments.json:
        tables.print_json({"pages": shown, "total": len(rows), "made_with": corpus.made_with()})
    elif arguments.csv:
        tables.print_csv((PageRow._fields, shown), arguments.csv)
    else:
        spelled = (row | {"url": readable(row["url"])} for row in shown)
        tables.print_table(list(_PAGE_COLUMNS.values()), map(itemgetter(*_PAGE_COLUMNS), spelled))
    tables.note_limit(len(shown), len(rows), "URL")


def _print_audit(arguments: argparse.Namespace, found: Audit) -> None:
    shown, total = found.findings[: arguments.limit or None], len(found.findings)
    counts = Counter(finding.check for finding in found.findings)
    if arguments.json:
        records = [finding.record() for finding in shown]
        sums = {"total": total, "counts": counts, "unchecked": found.unchecked}
        sums |= {"untagged": found.untagged, "tasks": [task.record() for task in found.tasks]}
        tables.print_json({"findings": records, **sums, "made_with": found.made_with})
    elif arguments.csv:
        tables.print_csv((COLUMNS, (row for one in shown for row in one.rows())), arguments.csv)
    else:
        most = _FINDINGS_OF_A_CHECK if arguments.limit is None else None
        groups = [list(some)[:most] for _, some in groupby(shown, lambda finding: finding.check)]
        tables.print_lines(map(readable, chain(_to_do(found.tasks), _listed(groups, counts))))
        for line in [_summary(found), *_caveats(found)]:
            tables.print_line(line)
        shown = [finding for group in groups for finding in group]
    tables.note_limit(len(shown), total, "finding")


def _to_do(tasks: list[Task]) -> Iterator[str]:
    width = max(_NARROWEST, min(tables.terminal_width() or _WIDEST, _WIDEST))
    yield from ("To do", "") if tasks else ()
    for number, task in enumerate(tasks, 1):
        like = f"; addresses like {', '.join(task.patterns)}" * bool(task.patterns)
        share = f"{task.share:.0%}" if task.share >= 0.01 else "under 1%"
        yield f"{number}. {task.title}"
        yield f"   {counted(task.pages, 'page')}, {share} of the PageRank{like}"
        for text in (task.action, f"Why: {task.why}"):
            yield from wrap(text, width, initial_indent="   ", subsequent_indent="   ")
        yield from (f"   {line}" for example in task.examples for line in _lines(example, 1))
        yield ""
    yield from ("Findings", "") if tasks else ()


def _listed(groups: list[list[Finding]], counts: Counter[str]) -> Iterator[str]:
    for group in groups:
        yield f"{group[0].check} ({group[0].severity}): {counts[group[0].check]:,}"
        yield from (line for finding in group for line in _lines(finding, _SOURCES_SHOWN))
        yield ""


def _lines(finding: Finding, most_sources: int) -> Iterator[str]:
    """Who links to a page matters only where the link is at fault."""
    yield f"  {finding.url}{'  [new]' * finding.new}"
    yield f"    {finding.detail}"
    if not finding.pages or finding.check == "soft-404":
        for url, anchor in finding.sources[:most_sources]:
            yield f"    from {url}" + (f'  "{anchor}"' if anchor else "")
        if (more := len(finding.sources) - most_sources) > 0:
            yield f"    and from {counted(more, 'more page')}"


def _summary(found: Audit) -> str:
    counts = Counter(finding.severity for finding in found.findings)
    told = ", ".join(counted(count, severity) for severity, count in counts.items())
    if told and found.compared:
        told += f"; {sum(finding.new for finding in found.findings):,} new since the last crawl"
    return f"{told or 'No findings'}."


def _caveats(found: Audit) -> Iterator[str]:
    if found.unchecked:
        links = counted(found.unchecked, "link") + (" or file" + "s" * (found.unchecked > 1))
        remedy = "`keywd crawl --refresh --check-links` asks for them."
        if found.links_checked:
            remedy = "Their sites turn robots away, or they are private or excluded."
        yield f"Not checked: {links}. {remedy}"
    if found.untagged:
        yield (
            f"Not checked: the tags of {counted(found.untagged, 'page')}, ingested with --fast, "
            "from JSON Lines or by keywd 1.0.0."
        )
