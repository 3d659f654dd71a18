"""Applies the safe fixes until none is left."""

from collections.abc import Iterable
from pathlib import Path
from typing import Final

from cuelight.project.workspace import Workspace
from cuelight.rules.engine import check_project
from cuelight.rules.finding import Finding, Fix
from cuelight.syntax.source import Edit, apply_edits

MAX_ROUNDS: Final = 20


def fix_workspace(workspace: Workspace, *, store: bool = False) -> tuple[dict[Path, str], int]:
    """The new text of each changed file, and the number of fixes. It sets buffers, and writes nothing."""
    changed: dict[Path, str] = {}
    count = 0
    for _ in range(MAX_ROUNDS):
        findings = [
            finding for project in workspace.projects() for finding in check_project(project, store=store)
        ]
        fixes = compatible_safe_fixes(findings)
        if not fixes:
            break
        count += len(fixes)
        for path, text in fixed_texts(fixes).items():
            changed[path] = text
            workspace.set_buffer(path, text)
    return changed, count


def compatible_safe_fixes(findings: Iterable[Finding]) -> list[Fix]:
    """At most one for each finding, and none that touches another. The rest wait for the next round."""
    chosen: list[Fix] = []
    touched: dict[Path, set[int]] = {}
    for finding in findings:
        fix = next((fix for fix in finding.fixes if fix.safe), None)
        reach = [(e.span.path, range(e.span.start, e.span.end + 1)) for e in fix.edits] if fix else []
        if fix and all(touched.setdefault(path, set()).isdisjoint(offsets) for path, offsets in reach):
            chosen.append(fix)
            for path, offsets in reach:
                touched[path].update(offsets)
    return chosen


def fixed_texts(fixes: Iterable[Fix]) -> dict[Path, str]:
    by_path: dict[Path, list[Edit]] = {}
    for edit in (edit for fix in fixes for edit in fix.edits):
        by_path.setdefault(edit.span.path, []).append(edit)
    return {path: apply_edits(edits[0].span.source.text, edits) for path, edits in by_path.items()}
