"""Give a to-do list for a site, and its findings: broken links, redirects, titles, copies."""

import argparse
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from textwrap import fill
from typing import TYPE_CHECKING

from keywd_scrapy.cli import tables
from keywd_scrapy.cli.tables import Column
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.terminal import counted, printable, readable

if TYPE_CHECKING:
    from keywd_scrapy.corpus.corpus import Corpus
    from keywd_scrapy.questions.audit import Audit, Finding, Task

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
    view = parser.add_mutually_exclusive_group()
    view.add_argument("--tasks", action="store_true", help="the to-do list alone")
    view.add_argument("--pages", action="store_true", help="a row for each URL instead")
    limits = f"{_FINDINGS_OF_A_CHECK} of each check, {_PAGE_ROWS} pages, or all as JSON or CSV"
    tables.add_table_options(parser, limits)


def run(arguments: argparse.Namespace) -> None:
    """Print the findings or the pages. Raises `KeywdError` if `--fail-on` applies."""
    from keywd_scrapy.questions.audit import audit

    with tables.open_selection(arguments) as corpus:
        found = audit(corpus) if arguments.fail_on or not arguments.pages else None
        if arguments.pages:
            _print_pages(arguments, corpus)
        elif found and arguments.tasks:
            _print_tasks(arguments, found)
        elif found:
            _print_findings(arguments, found)
    failed = Counter(
        f.check for f in (found.findings if found else ()) if f.check in arguments.fail_on
    )
    if failed:
        counts = ", ".join(f"{count:,} × {check}" for check, count in failed.items())
        raise KeywdError(f"the audit has failed: {counts}")


def _checks(text: str) -> list[str]:
    """A severity stands for its checks and for all graver ones."""
    from difflib import get_close_matches

    from keywd_scrapy.questions.audit import CHECKS, Severity

    groups = {check: [check] for check in CHECKS} | {"all": list(CHECKS)}
    for place, severity in enumerate(Severity, 1):
        groups[severity] = [check for check in CHECKS if CHECKS[check] in list(Severity)[:place]]
    names = text.lower().replace("_", "-").replace(",", " ").replace(";", " ").split()
    for name in names or [text]:
        if name not in groups:
            near = get_close_matches(name, groups, 1)
            hint = f"did you mean {near[0]}?" if near else f"there are {', '.join(CHECKS)}"
            raise argparse.ArgumentTypeError(f"{name!r} is no check; {hint}")
    return [check for name in names for check in groups[name]]


def _print_pages(arguments: argparse.Namespace, corpus: "Corpus") -> None:
    from keywd_scrapy.questions.audit import PageRow, page_rows

    rows = page_rows(corpus)
    shown = rows[: tables.limit_of(arguments, _PAGE_ROWS, 0) or None]
    if arguments.json:
        records = [row._asdict() for row in shown]
        tables.print_json({"pages": records, "total": len(rows), "made_with": corpus.made_with()})
    elif arguments.csv:
        tables.print_csv(PageRow._fields, (row._asdict() for row in shown), arguments.csv)
    else:
        shown = [row._replace(url=readable(row.url)) for row in shown]
        tables.print_table(list(_PAGE_COLUMNS.values()), tables.cells(shown, _PAGE_COLUMNS))
    tables.note_limit(len(shown), len(rows), "URL")


def _print_tasks(arguments: argparse.Namespace, found: "Audit") -> None:
    from keywd_scrapy.questions.audit.tasks import COLUMNS

    shown = found.tasks[: arguments.limit or None]
    if arguments.json:
        records = [task.record() for task in shown]
        tables.print_json({"tasks": records, "made_with": found.made_with})
    elif arguments.csv:
        tables.print_csv(COLUMNS, (task.record() for task in shown), arguments.csv)
    else:
        _print_list(shown)
        for line in ["Nothing to do."] * (not shown) + list(_caveats(found)):
            tables.print_line(line)
    tables.note_limit(len(shown), len(found.tasks), "task")


def _print_list(tasks: "list[Task]") -> None:
    width = max(_NARROWEST, min(tables.terminal_width() or _WIDEST, _WIDEST))
    print("To do\n\n" * bool(tasks), end="")
    for number, task in enumerate(tasks, 1):
        print(f"{number}. {task.title}")
        like = f"; addresses like {', '.join(task.patterns)}" * bool(task.patterns)
        share = f"{task.share:.0%}" if task.share >= 0.01 else "under 1%"
        extent = f"{counted(task.pages, 'page')}, {share} of the PageRank{like}"
        print(f"   {printable(readable(extent))}")
        for text in (task.action, f"Why: {task.why}"):
            print(fill(text, width, initial_indent="   ", subsequent_indent="   "))
        for example in task.examples:
            print(*(printable(readable(line)) for line in _example(example)), sep="\n")
        print()


def _example(finding: "Finding") -> Iterator[str]:
    yield f"   - {finding.url}" + f"  ({finding.reason})" * bool(finding.reason)
    yield from (f"     → {url}" for url in finding.related[-1:])
    if finding.check in ("lost-text", "wrong-language"):
        yield f"     {finding.detail}"
    elif finding.quote and finding.check != "broken-fragment":
        yield f'     "{finding.quote}"'
    if finding.pages[1:]:
        yield f"     also {finding.pages[1]}{_more(len(finding.pages) - 2)}"
    for url, anchor in () if finding.pages else finding.sources[:1]:
        link = f'"{anchor}" ' * bool(anchor)
        yield f"     {link}on {url}{_more(len(finding.sources) - 1)}"


def _more(count: int) -> str:
    return f" and {count:,} more" if count else ""


def _print_findings(arguments: argparse.Namespace, found: "Audit") -> None:
    from keywd_scrapy.questions.audit.findings import COLUMNS

    shown, total = found.findings[: arguments.limit or None], len(found.findings)
    counts = Counter(finding.check for finding in found.findings)
    if arguments.json:
        records = [finding.record() for finding in shown]
        sums = {"total": total, "counts": counts, "unchecked": found.unchecked}
        sums |= {"untagged": found.untagged, "tasks": [task.record() for task in found.tasks]}
        tables.print_json({"findings": records, **sums, "made_with": found.made_with})
    elif arguments.csv:
        tables.print_csv(
            COLUMNS, (row for finding in shown for row in finding.rows()), arguments.csv
        )
    else:
        most = _FINDINGS_OF_A_CHECK if arguments.limit is None else None
        groups = [list(some)[:most] for _, some in groupby(shown, lambda finding: finding.check)]
        _print_list(found.tasks)
        print("Findings\n\n" * bool(found.tasks), end="")
        for group in groups:
            print(f"{group[0].check} ({group[0].severity}): {counts[group[0].check]:,}")
            lines = (line for finding in group for line in _lines(finding))
            print(*map(printable, map(readable, lines)), "", sep="\n")
        for line in [_summary(found), *_caveats(found)]:
            tables.print_line(line)
        shown = [finding for group in groups for finding in group]
    tables.note_limit(len(shown), total, "finding")


def _lines(finding: "Finding") -> Iterator[str]:
    """Addresses are never cut or wrapped, so that they can be opened."""
    yield f"  {finding.url}{'  [new]' * finding.new}"
    yield f"    {finding.detail}"
    if finding.pages and finding.check != "soft-404":
        return
    sources = finding.sources
    for url, anchor in sources[:_SOURCES_SHOWN]:
        yield f"    from {url}" + (f'  "{anchor}"' if anchor else "")
    if len(sources) > _SOURCES_SHOWN:
        yield f"    and from {counted(len(sources) - _SOURCES_SHOWN, 'more page')}"


def _summary(found: "Audit") -> str:
    counts = Counter(finding.severity for finding in found.findings)
    told = ", ".join(counted(count, severity) for severity, count in counts.items())
    if told and found.compared:
        told += f"; {sum(finding.new for finding in found.findings):,} new since the last crawl"
    return f"{told or 'No findings'}."


def _caveats(found: "Audit") -> Iterator[str]:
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
