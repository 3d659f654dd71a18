"""Usage: fuzz.py json|yaml|toml|project [libFuzzer options]. Needs `pip install atheris`; not run in CI."""

import json
import sys
import tempfile
from pathlib import Path

import atheris

sys.path.append(str(Path(__file__).parents[1] / "tests"))

with atheris.instrument_imports(include=["cuelight"]):
    from cuelight.project.workspace import Workspace
    from cuelight.rules.engine import check_project
    from cuelight.syntax.json_reader import read_json
    from cuelight.syntax.source import Source
    from cuelight.syntax.toml_reader import read_toml
    from cuelight.syntax.yaml_reader import read_yaml
    from support import projects

READERS = {"json": read_json, "yaml": read_yaml, "toml": read_toml}
EDITED = (
    projects.MANIFEST,
    projects.AGENT,
    projects.PLUGIN,
    projects.API,
    projects.INSTRUCTIONS,
    projects.ENV,
)


def read(kind: str, data: bytes) -> None:
    text = data.decode(errors="replace")
    document = READERS[kind](Source(Path(f"file.{kind}"), text))
    assert all(0 <= node.start <= node.end <= len(text) for node in document.root.walk())
    if kind == "json" and not document.problems and "${{" not in text:
        assert document.root.plain() == json.loads(text)


def check(workspace: Workspace, data: bytes) -> None:
    """Splices the input into one file of a valid project."""
    choices = atheris.FuzzedDataProvider(data)
    path = workspace.folders[0] / choices.PickValueInList(list(EDITED))
    text = path.read_text(encoding="utf-8")
    start = choices.ConsumeIntInRange(0, len(text))
    end = start + choices.ConsumeIntInRange(0, 60)
    workspace.set_buffer(path, text[:start] + choices.ConsumeBytes(200).decode(errors="replace") + text[end:])
    for project in workspace.projects():
        failures = [
            found.message for found in check_project(project, store=True) if found.rule == "rule-failed"
        ]
        assert not failures, failures
    workspace.set_buffer(path, None)


if __name__ == "__main__":
    target = sys.argv.pop(1)
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace([projects.write_project(Path(folder))])
        atheris.Setup(
            sys.argv, lambda data: check(workspace, data) if target == "project" else read(target, data)
        )
        atheris.Fuzz()
