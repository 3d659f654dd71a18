"""Writes tests into `evals/evals.json` strictly by Microsoft's schema, and touches nothing else."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Final

from attrs import frozen

from cuelight.evals.errors import SuiteError, first_mistake
from cuelight.evals.expectations import Expectation
from cuelight.evals.results import Step
from cuelight.project.files import Files, Unreadable, is_within, write_atomically
from cuelight.project.loader import EVALS_FILE
from cuelight.project.model import Project
from cuelight.rules.routing.suite import items_of, tests_in
from cuelight.syntax.edits import add_member, append_item, replace_value
from cuelight.syntax.json_reader import read_json
from cuelight.syntax.source import Edit, Source, Span, apply_edits
from cuelight.syntax.tree import Json, Node

SCHEMA_VERSION: Final = "1.2.0"


@frozen
class Saving:
    edit: Edit
    replaces: bool
    """The file had a test of the same prompts, and that now has the new expectation."""

    @property
    def source(self) -> Source:
        """The file once the edit is made."""
        before = self.edit.span.source
        return Source(before.path, apply_edits(before.text, [self.edit]))


def suite_path(project: Project) -> Path:
    path = project.root / EVALS_FILE
    if not is_within(path, project.root):
        raise SuiteError(f"{EVALS_FILE.as_posix()} leads outside the project, so it is not written.")
    return path


def read_suite(project: Project, files: Files) -> Source:
    """The file as it is this moment, which a snapshot may lag behind. Empty when there is none."""
    path = suite_path(project)
    try:
        return Source(path, "" if files.stamp(path) is None else files.text(path))
    except Unreadable as error:
        raise SuiteError(f"Nothing was saved. {error}") from error


def add_test(source: Source, steps: Sequence[Step]) -> Saving:
    """Only the last step may expect something."""
    if not source.text.strip():
        return Saving(Edit(Span(source, 0, len(source.text)), new_suite([steps])), replaces=False)
    document = read_json(source)
    if mistake := first_mistake(document):
        raise SuiteError(
            f"Nothing was saved, because {source.path.name} has a mistake on line {mistake.span.line}. "
            f"{mistake.message}"
        )
    if document.root.is_object and not document.root.members:
        return Saving(replace_value(document.root, _suite([steps])), replaces=False)
    prompts, expected = [step.prompt for step in steps], steps[-1].expected
    for test in tests_in(document):
        if expected and [turn.prompt for turn in test.turns] == prompts:
            last = test.turns[-1]
            return Saving(_expecting(last.node, last.expectation, expected), replaces=True)
    items = items_of(document)
    if items.is_array:
        return Saving(append_item(items, _item(steps)), replaces=False)
    if document.root["schemaVersion"] and not items:
        return Saving(add_member(document.root, "items", [_item(steps)]), replaces=False)
    raise SuiteError(f'Nothing was saved, because {source.path.name} has no array of "items".')


def new_suite(tests: Sequence[Sequence[Step]]) -> str:
    return json.dumps(_suite(tests), indent=2, ensure_ascii=False) + "\n"


def write(source: Source) -> None:
    try:
        write_atomically(source.path, source.text)
    except OSError as error:
        raise SuiteError(f"{source.path.name} could not be written: {error.strerror}.") from error
    except UnicodeEncodeError as error:
        raise SuiteError("Nothing was saved, because a prompt holds half of a surrogate pair.") from error


def _suite(tests: Sequence[Sequence[Step]]) -> Json:
    return {"schemaVersion": SCHEMA_VERSION, "items": [_item(steps) for steps in tests]}


def _item(steps: Sequence[Step]) -> Json:
    turns: list[dict[str, Json]] = [{"prompt": step.prompt} for step in steps]
    for turn, step in zip(turns, steps, strict=True):
        if step.expected:
            turn["extensions"] = {"cuelight": step.expected.written()}
    return turns[0] if len(turns) == 1 else {"turns": turns}


def _expecting(turn: Node, current: Node, expected: Expectation) -> Edit:
    written, extensions = expected.written(), turn["extensions"]
    if current:
        return replace_value(current, written)
    if extensions.is_object:
        return add_member(extensions, "cuelight", written)
    if extensions:
        raise SuiteError(
            f'Nothing was saved, because "extensions" on line {extensions.span.line} is no object.'
        )
    return add_member(turn, "extensions", {"cuelight": written})
