"""`cuelight.toml`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Final

from cuelight.project.model import Project
from cuelight.project.stand_ins import USUAL_FOLDERS, path_within
from cuelight.rules.configuration.mock_limits import LARGEST_MOCK_BYTES, LONGEST_DELAY_MS
from cuelight.rules.finding import Finding, Severity
from cuelight.rules.registry import all_rules, rule
from cuelight.rules.schema.explanations import explain
from cuelight.rules.subjects import functions, knows_every_function, projects, select
from cuelight.rules.wording import key_of, quoted, respell_key, unknown_name
from cuelight.spec.validator import violations
from cuelight.syntax.tree import Document, Node, Schema


def _table(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _table_of(values: Schema) -> Schema:
    return {"type": "object", "additionalProperties": values}


_LEVEL: Final = {"enum": ["off", *map(str, reversed(Severity))]}
_PATH: Final = {"type": "string", "minLength": 1}
_MOCK: Final = _table(
    status={"type": "integer", "minimum": 100, "maximum": 599},
    delay_ms={"type": "number", "minimum": 0, "maximum": LONGEST_DELAY_MS},
    headers=_table_of({"type": "string"}),
    body={},
    file=_PATH,
)
_STAND_IN: Final = _table(folder=_PATH, scopes=_table_of(_PATH)) | {"minProperties": 1}


def configurations(project: Project) -> list[Document]:
    return [project.config] if project.config and project.config.root else []


@rule("invalid-configuration", Severity.WARNING, configurations)
def invalid_configuration(config: Document) -> Iterator[Finding]:
    """`cuelight.toml` has a table, key, rule name or value that Cuelight does not know, so it has no effect.

    Its tables are `[rules]`, `[mocks.FUNCTION]` and `[knowledge.CAPABILITY]`. The fix corrects a misspelling.
    """
    schema = _table(
        rules=_table(**dict.fromkeys(all_rules(), _LEVEL)),
        mocks=_table_of(_MOCK),
        knowledge=_table(**dict.fromkeys(USUAL_FOLDERS, _STAND_IN)),
    )
    yield from explain(config.root, violations(schema, config.root.plain()))
    for mock in select(config.root, "mocks.*"):
        if mock["body"] and mock["file"]:
            yield Finding(key_of(mock["body"]), 'A mock takes "body" or "file", not both.')


@rule("unused-configuration", Severity.WARNING, projects)
def unused_configuration(project: Project) -> Iterator[Finding]:
    """`cuelight.toml` mocks a function, or stands in for a capability, that the agent does not have."""
    for config in configurations(project):
        names = {function.name: None for function in functions(project)}
        for name, mock in config.root["mocks"].members.items() if knows_every_function(project) else ():
            if name not in names:
                message = f"The agent has no function {quoted(name)} to mock."
                yield unknown_name(key_of(mock), message, name, names, respell_key(mock))
        agent = project.agent
        if not agent or (agent.document and agent.document.problems):
            return
        for name, table in config.root["knowledge"].members.items():
            if name in USUAL_FOLDERS and all(name != capability.name for capability in agent.capabilities):
                yield Finding(key_of(table), f"The agent does not declare {name}, so this is never searched.")


@rule("configured-path", Severity.WARNING, projects)
def configured_path(project: Project) -> Iterator[Finding]:
    """A mock's file or a knowledge folder in `cuelight.toml` is missing, or lies outside the project.

    Paths are relative to the folder of `cuelight.toml`. Nothing outside that folder is ever read, also not
    through a symbolic link. A mock's file may have 5 MB.
    """
    for config in configurations(project):
        files = select(config.root, "mocks.*.file")
        folders = select(config.root, "knowledge.*.folder") + select(config.root, "knowledge.*.scopes.*")
        for node in (*files, *folders):
            if node.text and (obstacle := _obstacle(project.root, node, is_file=node in files)):
                yield Finding(node.span, f"{quoted(node.text)} {obstacle}.")


def _obstacle(root: Path, node: Node, *, is_file: bool) -> str:
    try:
        if (path := path_within(root, node.text)) is None:
            return "is outside the project, so it is not read"
        if not (path.is_file() if is_file else path.is_dir()):
            return f"is not a {'file' if is_file else 'folder'}" if path.exists() else "does not exist"
        return "is larger than 5 MB" if is_file and path.stat().st_size > LARGEST_MOCK_BYTES else ""
    except (OSError, ValueError):
        return "is not a path that can be read"
