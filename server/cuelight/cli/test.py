"""`cuelight test`: runs a project's routing tests."""

import argparse
import asyncio
import sys
from contextlib import closing
from pathlib import Path

from cuelight.cli.ask_options import add_reasoner_arguments, chosen_transport
from cuelight.cli.ask_session import note
from cuelight.cli.errors import CommandError
from cuelight.evals.drafting import draft_suite
from cuelight.evals.errors import SuiteError
from cuelight.evals.reports import FORMATS
from cuelight.evals.results import SuiteRun
from cuelight.evals.routing_map import is_map_or_empty, routing_map
from cuelight.evals.runner import Runner, require_readable_suite, steps_of
from cuelight.knowledge.local import LocalKnowledge
from cuelight.matching.encoder import Encoder
from cuelight.matching.matcher import Matcher
from cuelight.matching.messages import ModelStatus
from cuelight.orchestrator.presentation import Paths
from cuelight.project.files import write_atomically
from cuelight.project.loader import EVALS_FILE
from cuelight.project.model import Project
from cuelight.project.workspace import load_project
from cuelight.rules.routing.suite import routing_tests
from cuelight.syntax.printable import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", nargs="?", default=".", metavar="PATH", help="a project's folder, or a file of it"
    )
    parser.add_argument("--env", metavar="NAME", help="the environment whose variables are used")
    parser.add_argument("--format", choices=FORMATS, default="text")
    parser.add_argument(
        "--report", type=Path, metavar="FILE", help="also write the routing map, as one HTML page"
    )
    parser.add_argument(
        "--suggest", action="store_true", help="look for descriptions that would mend failures"
    )
    parser.add_argument(
        "--init", action="store_true", help="draft tests from the starters instead; never overwrites"
    )
    add_reasoner_arguments(parser)


def run(args: argparse.Namespace) -> int:
    project, transport = load_project(args.path, args.env), chosen_transport(args)
    # The loop closes last, because it waits for threads that may be waiting for the model.
    with asyncio.Runner() as loop, Encoder() as encoder:
        encoder.add_listener(_tell_of_model)
        matcher = Matcher(encoder)
        with closing(LocalKnowledge(matcher)) as knowledge:
            runner = Runner(matcher, knowledge, transport)
            try:
                return loop.run(_init(runner, project) if args.init else _test(runner, project, args))
            except SuiteError as error:
                raise CommandError(str(error)) from error


def _tell_of_model(status: ModelStatus) -> None:
    if status.state == "starting":
        note(status.reason or f"Loading {status.model}…")


async def _init(runner: Runner, project: Project) -> int:
    print(printable(await draft_suite(runner, project)))
    return 0


async def _test(runner: Runner, project: Project, args: argparse.Namespace) -> int:
    require_readable_suite(project)
    if project.evals is None:
        raise CommandError(f"{project.root.name} has no {EVALS_FILE.as_posix()}. Draft one with --init.")
    if not routing_tests(project):
        raise CommandError(f'{EVALS_FILE.as_posix()} has no tests. They belong in an array named "items".')
    if args.report and _holds_other_work(args.report):
        raise CommandError(f"{args.report} exists and is not a routing map, so it is not written over.")
    paths = Paths(Path.cwd())
    result = await runner.run(project, survey=args.report is not None)
    print(printable(FORMATS[args.format](result, paths)), end="", flush=True)
    if args.report:
        _write_map(runner, result, args.report)
    if args.suggest:
        await _suggest(runner, result, paths, beside_text=args.format == "text")
    return int(result.count("failed") > 0)


def _holds_other_work(path: Path) -> bool:
    try:
        return path.exists() and not (path.is_file() and is_map_or_empty(path.read_bytes()))
    except OSError as error:
        raise CommandError(f"{path} could not be read: {error.strerror}.") from error


def _write_map(runner: Runner, result: SuiteRun, path: Path) -> None:
    try:
        write_atomically(path, routing_map(result, runner.matcher.confusable(result.agent)))
    except OSError as error:
        raise CommandError(f"{path} could not be written: {error.strerror}.") from error


async def _suggest(runner: Runner, result: SuiteRun, paths: Paths, *, beside_text: bool) -> None:
    # It brings in the rules, which a plain run does without.
    from cuelight.evals.fixes.search import FixSearch

    search = FixSearch(runner, result.project, runner.transport)
    for failed in (each for each in result.results if each.failures):
        verdict = await search.find(steps_of(result.project, failed.test))
        blocks = [f"\nWhat would fix: {failed.name}\n{verdict.message}"]
        blocks += [f"{f.title}. {f.detail}\n{f.diff(paths.show(f.edit.span.path))}" for f in verdict.fixes]
        print(printable("\n\n".join(blocks)), file=sys.stdout if beside_text else sys.stderr)
