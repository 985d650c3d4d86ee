"""The to-do list: one task for each cause of findings, or for each pattern of addresses."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from heapq import nlargest
from typing import Any

from keywd_scrapy.questions.audit.findings import TRIFLE, WORDING, Finding, Severity
from keywd_scrapy.questions.audit.patterns import continues_list, pattern_of

EXAMPLES = 3
MIN_OF_A_PATTERN = 3
"""So many dead or redirected addresses of one pattern are likely to have one cause."""
MAX_PATTERNS = 3

_ANY_CAUSE = "task"
_SPLIT_BY_PATTERN = {("broken-link", ""), ("linked-redirect", ""), ("broken-image", "")}
_OF_TAGS = {"missing-h1", "missing-description", "duplicate-title", "duplicate-description"}
COLUMNS = ("title", "action", "why", "check", "severity", "pages", "share", "patterns", "examples")
"""Those of `Task.record`."""


@dataclass(frozen=True, slots=True)
class Task:
    """What to do about some findings of one check, and why."""

    title: str
    action: str
    why: str
    pages: int
    """How many pages have the fault, or hold a link that has it."""
    share: float
    """Their share of the corpus's PageRank."""
    patterns: tuple[str, ...]
    """What the addresses look like, such as `/tag/*`, if a few patterns cover them."""
    examples: tuple[Finding, ...]
    findings: tuple[Finding, ...] = field(repr=False)

    @property
    def check(self) -> str:
        """That of its findings."""
        return self.findings[0].check

    @property
    def severity(self) -> Severity:
        """That of its check."""
        return self.findings[0].severity

    def record(self) -> dict[str, Any]:
        """The task as JSON and CSV have it."""
        values = {name: getattr(self, name) for name in COLUMNS}
        return values | {"examples": [example.url for example in self.examples]}


def tasks_for(findings: Iterable[Finding], ranks: Mapping[str, float]) -> list[Task]:
    """The tasks by their share of these PageRanks, and else in the order of their findings."""
    groups: defaultdict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        wording = WORDING[finding.check]
        cause = finding.cause if finding.cause in wording else _ANY_CAUSE
        if cause in wording and not _is_trifle(finding):
            groups[finding.check, cause].append(finding)
    tasks = [
        _task(WORDING[check][cause], part, ranks)
        for (check, cause), group in groups.items()
        for part in _by_pattern(group)
    ]
    return sorted(tasks, key=lambda task: -round(task.share, 3))


def _is_trifle(finding: Finding) -> bool:
    """The later pages of a list are found through its first, and need no tags of their own."""
    if finding.check not in _OF_TAGS:
        return finding.cause == TRIFLE
    first_pages = sum(not continues_list(url) for url in finding.pages)
    return first_pages < (2 if finding.check.startswith("duplicate") else 1)


def _by_pattern(findings: list[Finding]) -> Iterable[list[Finding]]:
    if (findings[0].check, findings[0].cause) not in _SPLIT_BY_PATTERN:
        return [findings]
    patterns = [pattern_of(finding.url) for finding in findings]
    common = Counter(patterns).most_common(MAX_PATTERNS)
    apart = {pattern for pattern, size in common if size >= MIN_OF_A_PATTERN} - {"/*"}
    parts = defaultdict(list)
    for finding, pattern in zip(findings, patterns, strict=True):
        parts[pattern if pattern in apart else ""].append(finding)
    return parts.values()


def _task(wording: dict[str, str], findings: list[Finding], ranks: Mapping[str, float]) -> Task:
    touched = sorted({url for finding in findings for url in finding.touched})
    addresses = [url for finding in findings for url in finding.pages or [finding.url]]
    return Task(
        **wording,
        pages=len(touched),
        share=round(sum(ranks.get(url, 0.0) for url in touched), 6),
        patterns=_patterns(addresses),
        examples=_examples(findings, ranks),
        findings=tuple(findings),
    )


def _patterns(urls: list[str]) -> tuple[str, ...]:
    found: Counter[str] = Counter()
    for url in urls:
        found[pattern_of(url)] += 1
        if len(found) > MAX_PATTERNS or "/*" in found or "/" in found:
            return ()
    return tuple(p for p, _ in found.most_common()) if len(urls) > 2 * len(found) else ()


def _examples(findings: list[Finding], ranks: Mapping[str, float]) -> tuple[Finding, ...]:
    """The gravest findings, and then the weightiest."""

    def weight(finding: Finding) -> tuple[int, float]:
        return finding.excess, sum(round(ranks.get(url, 0.0), 12) for url in finding.touched)

    return tuple(nlargest(EXAMPLES, findings, key=weight))
