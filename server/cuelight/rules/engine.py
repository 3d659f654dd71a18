"""Runs the rules over a project."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, Final
from weakref import WeakKeyDictionary

from attrs import evolve

from cuelight.project.model import Project
from cuelight.rules.finding import Finding, Related, Severity, milder
from cuelight.rules.registry import Rule, all_rules
from cuelight.syntax.source import Source, Span

_Subjects = Callable[[Project], Iterable[Any]]

_ABOUT_READING: Final = ("syntax-error", "limit-exceeded")

_remembered: WeakKeyDictionary[object, dict[tuple[_Subjects, bool], list[Finding]]] = WeakKeyDictionary()


def check_project(project: Project, *, store: bool = False) -> list[Finding]:
    """Every finding, in the order of files and lines. `store` adds the rules of store submission."""
    found: list[Finding] = []
    for (each, for_store), rules in _groups().items():
        if store or not for_store:
            found += _run(project, each, for_store, rules)
    found = _one_per_cause(_outside_guesswork(project, found))
    return sorted(apply_overrides(project, found), key=lambda f: (f.span.path, f.span.start, f.rule))


def apply_overrides(project: Project, findings: Iterable[Finding]) -> list[Finding]:
    """The findings as `cuelight.toml` wants them, with private values masked."""
    chosen = _overrides(project)
    return [
        evolve(
            finding,
            message=project.redact(finding.message),
            severity=Severity(chosen.get(finding.rule, finding.severity)),
            related=tuple(Related(place.span, project.redact(place.message)) for place in finding.related),
            fixes=tuple(fix for fix in finding.fixes if project.redact(fix.title) == fix.title),
        )
        for finding in findings
        if chosen.get(finding.rule) != "off"
    ]


def _overrides(project: Project) -> dict[str, str]:
    table = project.config.root["rules"].members if project.config else {}
    return {name: node.text for name, node in table.items() if node.text in ("off", *Severity)}


@cache
def _groups() -> dict[tuple[_Subjects, bool], list[Rule]]:
    groups: dict[tuple[_Subjects, bool], list[Rule]] = {}
    for rule in all_rules().values():
        if rule.each:
            groups.setdefault((rule.each, rule.family == "store"), []).append(rule)
    return groups


def _run(project: Project, each: _Subjects, for_store: bool, rules: list[Rule]) -> Iterator[Finding]:
    for subject in each(project):
        known = _remembered.setdefault(subject, {})
        if (each, for_store) in known:
            yield from known[each, for_store]
            continue
        found: list[Finding] = []
        failures: list[Finding] = []
        for rule in rules:
            try:
                found += _findings_of(rule, subject)
            except Exception as error:
                if _overrides(project).get(rule.name) != "off":
                    failures.append(_failure(project, rule, error))
        if not failures:
            known[each, for_store] = found
        yield from found + failures


def _findings_of(rule: Rule, subject: object) -> list[Finding]:
    found = rule.check(subject) if rule.check else ()
    return [evolve(f, rule=rule.name, severity=milder(f.severity, rule.severity)) for f in found]


def _failure(project: Project, rule: Rule, error: Exception) -> Finding:
    import traceback

    # The exception's own text is left out, because it may quote a private value.
    frame = traceback.extract_tb(error.__traceback__)[-1]
    entry = next((d.source for d in project.documents if d.path == project.entry), Source(project.entry, ""))
    return Finding(
        Span(entry, 0, min(1, len(entry.text))),
        f'The rule "{rule.name}" failed ({type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}), '
        "so its findings are missing. This is a fault in Cuelight; the other rules ran.",
        "rule-failed",
        Severity.WARNING,
    )


def _outside_guesswork(project: Project, findings: list[Finding]) -> list[Finding]:
    """Drops what rests on a tree that the reader had to guess at. A slip that it can mend leaves no doubt."""
    guessed = {d.path for d in project.documents if any(problem.fix is None for problem in d.problems)}
    if not guessed:
        return findings
    return [
        finding
        for finding in findings
        if finding.rule in (*_ABOUT_READING, "rule-failed")
        or guessed.isdisjoint([finding.span.path, *(place.span.path for place in finding.related)])
    ]


def _one_per_cause(findings: list[Finding]) -> list[Finding]:
    """Several functions may share a schema or a card, and two rules may see one mistake."""
    rules = all_rules()
    serious = (Severity.ERROR, Severity.WARNING)
    explained = {_place(f) for f in findings if f.severity in serious and not rules[f.rule].general}
    kept: dict[object, Finding] = {}
    for finding in findings:
        if not (rules[finding.rule].general and _place(finding) in explained):
            kept.setdefault((_place(finding), finding.rule, finding.message), finding)
    return list(kept.values())


def _place(finding: Finding) -> tuple[Path, int, int]:
    return finding.span.path, finding.span.start, finding.span.end
