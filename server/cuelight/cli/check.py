"""`cuelight check`: static findings for every project at or under each path."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from cuelight.cli.check_formats import FORMATS, Report, shown_path
from cuelight.cli.errors import CommandError
from cuelight.project.files import write_atomically
from cuelight.project.model import Project
from cuelight.project.workspace import Workspace, open_workspace
from cuelight.rules.engine import check_project
from cuelight.rules.finding import Severity
from cuelight.rules.fixing import fix_workspace
from cuelight.rules.pages import rule_page
from cuelight.rules.registry import all_rules
from cuelight.syntax.printable import printable
from cuelight.syntax.spelling import closest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", default=["."], metavar="PATH", help="a folder, or a file of a project"
    )
    parser.add_argument("--env", metavar="NAME", help="the environment whose variables are used")
    parser.add_argument("--format", choices=FORMATS, default="text")
    parser.add_argument("--store", action="store_true", help="add the rules of store submission")
    parser.add_argument("--fix", action="store_true", help="apply the safe fixes, then report what is left")
    parser.add_argument("--explain", metavar="RULE", help="print a rule's page instead of checking")


def run(args: argparse.Namespace) -> int:
    if args.explain is not None:
        print(_page(args.explain), end="")
        return 0
    workspaces = [open_workspace(path, args.env) for path in args.paths]
    projects: dict[Path, Project] = {}
    for workspace in workspaces:
        if args.fix:
            _fix(workspace, args.store)
        projects |= {project.entry: project for project in workspace.projects()}
    reports = list(_reports(projects.values(), args.store))
    print(FORMATS[args.format](reports), end="")
    return int(any(finding.severity is Severity.ERROR for report in reports for finding in report.findings))


def _reports(projects: Iterable[Project], store: bool) -> Iterator[Report]:
    """Projects that share a file, such as an env file, share its findings."""
    seen: set[tuple[Path, int, str]] = set()
    for project in projects:
        found = {(f.span.path, f.span.start, f.message): f for f in check_project(project, store=store)}
        yield Report(project, [finding for key, finding in found.items() if key not in seen])
        seen.update(found)


def _fix(workspace: Workspace, store: bool) -> None:
    texts, count = fix_workspace(workspace, store=store)
    for path, text in texts.items():
        try:
            write_atomically(path, text)
        except OSError as error:
            raise CommandError(f"{shown_path(path)} could not be written: {error.strerror}.") from error
    if texts:
        names = printable(", ".join(map(shown_path, texts)))
        print(f"Applied {count} {'fix' if count == 1 else 'fixes'} to {names}.", file=sys.stderr)


def _page(name: str) -> str:
    if name not in all_rules():
        advice = "".join(f' Did you mean "{near}"?' for near in closest(name, all_rules())[:1])
        raise CommandError(f'There is no rule "{name}".{advice}')
    return rule_page(name)
