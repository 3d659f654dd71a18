"""Findings as text, JSON, SARIF and GitHub's annotations."""

import json
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Final, NamedTuple
from unicodedata import combining, east_asian_width
from urllib.parse import quote

from cuelight import __version__
from cuelight.project.model import Project
from cuelight.rules.finding import Finding, Severity
from cuelight.rules.pages import rule_page, summary
from cuelight.syntax.printable import printable
from cuelight.syntax.source import Span
from cuelight.syntax.tree import Json

_CONTEXT: Final = 60
_COLOURS: Final = {
    Severity.ERROR: "1;31",
    Severity.WARNING: "1;33",
    Severity.INFO: "1;34",
    Severity.HINT: "2",
}


class Report(NamedTuple):
    project: Project
    findings: list[Finding]


def shown_path(path: Path) -> str:
    """Relative to the working folder, if it is under it."""
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


def as_text(reports: list[Report]) -> str:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.name != "nt"
    blocks = ["\n".join(_block(project, f, coloured)) for project, findings in reports for f in findings]
    findings = _all(reports)
    counts = Counter(finding.severity for finding in findings)
    totals = [_counted(counts[s], "notice" if s is Severity.INFO else s) for s in Severity if counts[s]]
    closing = f"{', '.join(totals) or 'No findings'} in {_counted(len(reports), 'project')}."
    if fixable := sum(any(fix.safe for fix in finding.fixes) for finding in findings):
        closing += f" --fix mends {fixable}."
    if findings:
        closing += " --explain RULE says more about a rule."
    return "\n\n".join([*blocks, closing]) + "\n"


def as_json(reports: list[Report]) -> str:
    rows = [
        {
            **_place(finding.span),
            "severity": finding.severity,
            "rule": finding.rule,
            "message": finding.message,
            "related": [{**_place(place.span), "message": place.message} for place in finding.related],
            "fixes": [{"title": fix.title, "safe": fix.safe} for fix in finding.fixes],
        }
        for finding in _all(reports)
    ]
    return json.dumps(rows, indent=2) + "\n"


def as_sarif(reports: list[Report]) -> str:
    findings = _all(reports)
    rules = [
        {"id": name, "shortDescription": {"text": summary(name)}, "help": {"text": page, "markdown": page}}
        for name in sorted({finding.rule for finding in findings})
        for page in [rule_page(name)]
    ]
    results = [
        {
            "ruleId": finding.rule,
            "level": _level(finding, "note"),
            "message": {"text": finding.message},
            "locations": [_sarif_location(finding.span)],
            "relatedLocations": [
                {"id": number, **_sarif_location(place.span), "message": {"text": place.message}}
                for number, place in enumerate(finding.related)
            ],
        }
        for finding in findings
    ]
    driver = {"name": "Cuelight", "version": __version__, "rules": rules}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def as_github(reports: list[Report]) -> str:
    lines = []
    for finding in _all(reports):
        place = _place(finding.span)
        names = {
            "file": "file",
            "line": "line",
            "endLine": "end_line",
            "col": "column",
            "endColumn": "end_column",
        }
        values = {name: str(place[key]) for name, key in names.items()} | {"title": finding.rule}
        properties = ",".join(f"{name}={_escaped(value, ':,')}" for name, value in values.items())
        lines.append(f"::{_level(finding, 'notice')} {properties}::{_escaped(finding.message)}\n")
    return "".join(lines)


FORMATS: Final[dict[str, Callable[[list[Report]], str]]] = {
    "text": as_text,
    "json": as_json,
    "sarif": as_sarif,
    "github": as_github,
}


def _all(reports: list[Report]) -> list[Finding]:
    return [finding for report in reports for finding in report.findings]


def _place(span: Span) -> dict[str, Json]:
    (line, column), (end_line, end_column) = span.source.position(span.start), span.source.position(span.end)
    numbers = {"line": line, "column": column, "end_line": end_line, "end_column": end_column}
    return {"file": shown_path(span.path)} | {name: number + 1 for name, number in numbers.items()}


def _level(finding: Finding, mild: str) -> str:
    return finding.severity if finding.severity in (Severity.ERROR, Severity.WARNING) else mild


def _sarif_location(span: Span) -> dict[str, Json]:
    place = _place(span)
    names = {"startLine": "line", "startColumn": "column", "endLine": "end_line", "endColumn": "end_column"}
    uri = span.path.as_uri() if Path(place["file"]).is_absolute() else quote(place["file"], errors="replace")
    region = {name: place[key] for name, key in names.items()}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _escaped(text: str, also: str = "") -> str:
    special = "%\r\n" + also
    return printable("".join(f"%{ord(sign):02X}" if sign in special else sign for sign in text))


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _block(project: Project, finding: Finding, coloured: bool) -> Iterator[str]:
    def paint(text: str) -> str:
        return f"\x1b[{_COLOURS[finding.severity]}m{text}\x1b[0m" if coloured else text

    message = printable(finding.message)
    yield f"{_address(finding.span)}: {paint(finding.severity)}: {message} [{finding.rule}]"
    before, token, after = _excerpt(project, finding.span)
    if (before + token + after).strip():
        number = f"{finding.span.line:>5}"
        yield f"{number} | {before}{token}{after}"
        yield f"{' ' * len(number)} | {' ' * _width(before)}{paint('^' * max(_width(token), 1))}"
    for place in finding.related:
        yield f"      {_address(place.span)}: {printable(place.message)}"


def _address(span: Span) -> str:
    place = _place(span)
    return printable(f"{place['file']}:{place['line']}:{place['column']}")


def _excerpt(project: Project, span: Span) -> tuple[str, str, str]:
    """The first line of a span in three parts, with private values masked and long stretches cut."""
    number, column = span.source.position(span.start)
    line, end = span.source.line_text(number), column + span.end - span.start
    # What surrounds a name in an env file is its value, however short.
    parts = [line[:column], line[column:end], "" if span.path.name.startswith(".env") else line[end:]]
    masked = [project.redact(part) for part in parts]
    if "".join(masked) != (whole := project.redact("".join(parts))):
        masked = ["", whole, ""]
    before, token, after = (printable(part.replace("\t", "    ")) for part in masked)
    return (
        before if len(before) <= _CONTEXT else "…" + before[-_CONTEXT:],
        token if len(token) <= 2 * _CONTEXT else token[: 2 * _CONTEXT] + "…",
        after if len(after) <= _CONTEXT else after[:_CONTEXT] + "…",
    )


def _width(text: str) -> int:
    return sum(0 if combining(sign) else 2 if east_asian_width(sign) in "WF" else 1 for sign in text)
