"""What must hold of every fault and of every fix."""

from typing import NamedTuple

from cuelight.project.workspace import Workspace
from cuelight.rules.engine import check_project
from cuelight.rules.fixing import fix_workspace, fixed_texts
from support.projects import write_project


class Fault(NamedTuple):
    """One mistake, which must give one finding: of this rule, on this token, with these words in it."""

    rule: str
    files: dict
    token: str
    words: str = ""
    fixed: str | None = None
    """Text that the first fix leaves in the project. None when the finding has no fix to assert."""
    severity: str | None = None


def findings_in(workspace, store=False):
    return [finding for project in workspace.projects() for finding in check_project(project, store=store)]


def check(root, files=None, store=False):
    return findings_in(Workspace([write_project(root, files)]), store)


def serious(findings):
    return [finding for finding in findings if finding.severity in ("error", "warning")]


def assert_caught(root, fault):
    store = fault.rule.startswith("store-")
    everything = check(root, fault.files, store)
    own = [finding for finding in everything if finding.rule == fault.rule]
    assert [(finding.span.text, fault.words in finding.message) for finding in own] == [
        (fault.token, True)
    ], everything
    assert [f for f in serious(everything) if f not in own and not f.rule.startswith("store-")] == []
    assert own[0].severity == (fault.severity or own[0].severity)
    if fault.fixed is not None:
        assert any(fault.fixed in text for text in fixed_texts(own[0].fixes[:1]).values())
    assert_fixes_are_sound(root, own[0], store)


def assert_fixes_are_sound(root, finding, store):
    """Each fix leaves files that parse and removes its finding, and the safe ones come to an end."""
    for fix in finding.fixes:
        workspace = Workspace([root])
        for path, text in fixed_texts([fix]).items():
            workspace.set_buffer(path, text)
            uses_crlf = "\r\n" in fix.edits[0].span.source.text
            assert text.count("\r\n") == (text.count("\n") if uses_crlf else 0)
        left = findings_in(workspace, store)
        assert not [f for f in left if f.rule in ("syntax-error", "rule-failed")], fix
        assert (finding.rule, finding.message) not in [(f.rule, f.message) for f in left], fix
        assert not fix.safe or not [f for f in serious(left) if not f.rule.startswith("store-")], fix
    workspace = Workspace([root])
    fix_workspace(workspace, store=store)
    assert not [fix for f in findings_in(workspace, store) for fix in f.fixes if fix.safe]
