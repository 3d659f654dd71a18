"""What the Agents Toolkit's own files say: where things are, and which variables exist."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from cuelight.project.environment import Environment, Origin, Variable
from cuelight.project.files import Unreadable, absolute, is_within
from cuelight.project.reading import Reading
from cuelight.syntax.env_reader import read_env
from cuelight.syntax.source import Source, Span
from cuelight.syntax.tree import Document, Node

DEFAULT_ENVIRONMENT = "dev"
PROJECT_FILE = re.compile(r"(m365agents|teamsapp)(\.[\w-]+)?\.yml")
ENVIRONMENT_NAME = re.compile(r"[\w-]+")

_ENV_FILE = re.compile(r"\.env\.([\w-]+)(\.user)?(\.sample|\.example|\.template)?")
_SCRIPT_OUTPUT = re.compile(r"::set-(?:teamsfx-env|output) +(\w+)=")


def project_files(reading: Reading) -> list[Document]:
    """The main one first. `teamsapp*.yml` counts only where there is no `m365agents*.yml`."""
    found = [name for name in map(PROJECT_FILE.fullmatch, reading.names_in(reading.root)) if name]
    current = [name for name in found if name[1] == "m365agents"] or found
    ordered = sorted(current, key=lambda name: name[2] or "")
    return list(filter(None, (reading.optional_document(reading.root / name[0]) for name in ordered)))


def steps(documents: list[Document]) -> Iterator[Node]:
    return (step for document in documents for stage in document.root.members.values() for step in stage)


def packaging_paths(reading: Reading, key: str) -> list[Path]:
    """The `manifestPath` or `outputFolder` of each packaging step."""
    packaging = (s for s in steps(project_files(reading)) if s["uses"].text == "teamsApp/zipAppPackage")
    written = (step["with"][key].text.replace("\\", "/") for step in packaging)
    return [absolute(reading.root / path) for path in written if path]


def read_environment(reading: Reading, wanted: str | None) -> Environment:
    documents = project_files(reading)
    folder = _env_folder(reading.root, documents)
    files = [found for found in map(_ENV_FILE.fullmatch, reading.names_in(folder)) if found]
    names = tuple(dict.fromkeys(f[1] for f in files if not f[3] and f[1] not in ("sample", "example")))
    name = wanted or next(n for n in (DEFAULT_ENVIRONMENT, "local", *names) if n in names or not names)
    unreadable: dict[Path, str] = {}

    def source_of(file_name: str) -> Source | None:
        try:
            return reading.source(folder / file_name)
        except Unreadable as error:
            unreadable[folder / file_name] = str(error)
            return None

    shared, user = source_of(f".env.{name}"), source_of(f".env.{name}.user")
    hindrances = unreadable | {
        broken.path: f"Line {problem.span.line}: {problem.message}"
        for broken in documents
        for problem in broken.problems[:1]
    }
    entries = [*_variables(user, "user file"), *_variables(shared, "file")]
    # Within a file the last entry wins. The user's file only fills the gaps of the shared one.
    from_user, from_shared = ({v.name: v for v in entries if v.origin == o} for o in ("user file", "file"))
    declared = from_shared | from_user | {n: v for n, v in from_shared.items() if v.value}
    others = (source_of(f[0]) for f in files if f[1] != name or f[3])
    return Environment(
        name=name,
        names=names,
        file=folder / f".env.{name}",
        source=shared,
        declared=declared,
        shadowed=tuple(variable for variable in entries if declared[variable.name] is not variable),
        provisioned=dict(
            _provisioned(documents, reading.optional_document(reading.root / ".vscode/tasks.json"))
        ),
        elsewhere={span.text: span for source in others if source for span, _ in read_env(source)},
        deploys_arm=any(step["uses"].text == "arm/deploy" for step in steps(documents)),
        process=os.environ,
        unreadable=hindrances,
    )


def _env_folder(root: Path, documents: list[Document]) -> Path:
    written = documents[0].root["environmentFolderPath"].text if documents else ""
    folder = absolute(root / (written.replace("\\", "/") or "env"))
    return folder if written.isprintable() and is_within(folder, root) else root / "env"


def _variables(source: Source | None, origin: Origin) -> list[Variable]:
    return [Variable(span.text, value, origin, span) for span, value in read_env(source)] if source else []


def _provisioned(documents: list[Document], tasks: Document | None) -> Iterator[tuple[str, Span]]:
    ports = (port for task in (tasks.root["tasks"] if tasks else ()) for port in task["args"]["ports"])
    # The main project file comes last, so that it is the one named where several write a variable.
    for writer in (*ports, *steps(documents[::-1])):
        for variable in writer["writeToEnvironmentFile"].members.values():
            yield variable.text, variable.span
        script = writer["with"]["run"]
        for name in _SCRIPT_OUTPUT.findall(script.text):
            yield name, script.span
        if re.search(r"\.env\.", writer["with"]["target"].text):
            for name, value in writer["with"]["envs"].members.items():
                yield name, value.key_span or value.span
