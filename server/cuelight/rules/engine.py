"""Runs the rules over a project."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, Final, NamedTuple
from weakref import WeakKeyDictionary

from attrs import evolve

from cuelight.project.model import Project
from cuelight.rules.files.reading import leaves_no_doubt
from cuelight.rules.finding import Finding, Related, Severity, milder
from cuelight.rules.registry import Rule, all_rules
from cuelight.syntax.source import Source, Span


class _Group(NamedTuple):
    """Rules that share their subjects."""

    each: Callable[[Project], Iterable[Any]]
    for_store: bool


MOST_FINDINGS: Final = 25
"""Of one rule on one subject. It also bounds the time that goes into comparing spellings."""

_ALWAYS_SHOWN: Final = ("syntax-error", "limit-exceeded", "rule-failed")

_remembered: WeakKeyDictionary[object, dict[_Group, list[Finding]]] = WeakKeyDictionary()


def check_project(project: Project, *, store: bool = False) -> list[Finding]:
    """Every finding, in the order of files and lines. `store` adds the rules of store submission."""
    found: list[Finding] = []
    for group, rules in _groups().items():
        if store or not group.for_store:
            found += _run(project, group, rules)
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
def _groups() -> dict[_Group, list[Rule]]:
    groups: dict[_Group, list[Rule]] = {}
    for rule in all_rules().values():
        if rule.each:
            groups.setdefault(_Group(rule.each, rule.family == "store"), []).append(rule)
    return groups


def _run(project: Project, group: _Group, rules: list[Rule]) -> Iterator[Finding]:
    try:
        subjects = list(group.each(project))
    except Exception as error:
        yield from (finding for rule in rules for finding in _failure(project, rule, error))
        return
    for subject in subjects:
        # Rules about a whole project may also look at the disk.
        known = {} if subject is project else _remembered.setdefault(subject, {})
        if group in known:
            yield from known[group]
            continue
        found: list[Finding] = []
        failures: list[Finding] = []
        for rule in rules:
            try:
                found += _findings_of(rule, subject)
            except Exception as error:
                failures += _failure(project, rule, error)
        if not failures:
            known[group] = found
        yield from found + failures


def _findings_of(rule: Rule, subject: object) -> list[Finding]:
    made = rule.check(subject) if rule.check else ()
    rest = (evolve(f, rule=rule.name, severity=milder(f.severity, rule.severity)) for f in made)
    found = list(islice(rest, MOST_FINDINGS))
    if following := next(rest, None):
        found[-1] = evolve(found[-1], message=f"{found[-1].message} (More like it follow.)")
        # Milder findings must not hide an error, or the check would pass.
        if all(finding.severity is not rule.severity for finding in found):
            found += islice((f for f in chain([following], rest) if f.severity is rule.severity), 1)
    return found


def _failure(project: Project, rule: Rule, error: Exception) -> list[Finding]:
    import traceback

    # The exception's own text is left out, because it may quote a private value.
    frame = traceback.extract_tb(error.__traceback__)[-1]
    cause = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
    message = (
        f'The rule "{rule.name}" failed ({cause}), so its findings are missing. The fault is Cuelight\'s.'
    )
    entry = next((d.source for d in project.documents if d.path == project.entry), Source(project.entry, ""))
    failure = Finding(Span(entry, 0, min(1, len(entry.text))), message, "rule-failed", Severity.WARNING)
    return [] if _overrides(project).get(rule.name) == "off" else [failure]


def _outside_guesswork(project: Project, findings: list[Finding]) -> list[Finding]:
    """Drops what rests on a tree that the reader had to guess at."""
    guessed = {d.path for d in project.documents if not all(map(leaves_no_doubt, d.problems))}
    if not guessed:
        return findings
    return [
        finding
        for finding in findings
        if finding.rule in _ALWAYS_SHOWN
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
