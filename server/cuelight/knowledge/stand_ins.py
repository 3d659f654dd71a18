"""The folders that cuelight.toml puts in the place of a knowledge source."""

import re
from pathlib import Path

from attrs import frozen

from cuelight.knowledge.scopes import address_of, declared_scopes
from cuelight.project.files import Files, Unreadable, is_within, write_atomically
from cuelight.project.loader import CONFIG_FILE
from cuelight.project.model import Capability, Project
from cuelight.project.stand_ins import USUAL_FOLDERS, path_within
from cuelight.syntax.source import Source
from cuelight.syntax.toml_reader import read_toml
from cuelight.syntax.tree import Document, Node


class CannotSetUp(Exception):
    """The message is one sentence for the user."""


@frozen
class StandIn:
    written: str
    folder: Path | None
    """None when it is not a path within the project."""
    place: str | None
    """The site, connection or the like that it stands for. None for all that the capability may see."""


def can_stand_in(capability: Capability) -> bool:
    return capability.name in USUAL_FOLDERS


def stand_ins(project: Project, capability: Capability) -> list[StandIn]:
    if not project.config or not can_stand_in(capability):
        return []
    table = _table(project.config, capability)
    entries = [(None, table["folder"]), *table["scopes"].members.items()]
    return [
        StandIn(node.text, path_within(project.root, node.text), place) for place, node in entries if node
    ]


def set_up_stand_in(project: Project, capability: Capability) -> tuple[Path, Path, int]:
    """Makes and maps a folder for each declared scope. Returns the first, cuelight.toml, and the line."""
    if not can_stand_in(capability):
        raise CannotSetUp(f"No folder can stand in for {capability.name}.")
    file = project.root / CONFIG_FILE
    config = _saved_config(project, file)
    if not _table(config, capability):
        if project.config and _table(project.config, capability):
            raise CannotSetUp(f"Save {file.name} first.")
        config = read_toml(Source(file, _with_table(config, capability)))
    table = _table(config, capability)
    written = [node.text for node in (table["folder"], *table["scopes"].members.values()) if node.text]
    folders = [folder for name in written if (folder := path_within(project.root, name))]
    if not folders:
        raise CannotSetUp(f"[knowledge.{capability.name}] in {file.name} must name a folder in the project.")
    try:
        for folder in folders:
            folder.mkdir(parents=True, exist_ok=True)
        write_atomically(file, config.source.text)
    except OSError as error:
        raise CannotSetUp(f"The stand-in could not be set up: {error.strerror}.") from error
    return folders[0], file, table.span.line


def _table(config: Document, capability: Capability) -> Node:
    return config.root["knowledge"][capability.name]


def _saved_config(project: Project, file: Path) -> Document:
    if not is_within(file, project.root):
        raise CannotSetUp(f"{file.name} leads outside the project, so it is not changed.")
    try:
        config = read_toml(Source(file, Files().text(file) if file.exists() else ""))
    except Unreadable as error:
        raise CannotSetUp(str(error)) from error
    if config.problems:
        raise CannotSetUp(f"Mend line {config.problems[0].span.line} of {file.name} first.")
    return config


def _with_table(config: Document, capability: Capability) -> str:
    import tomlkit

    base = f"knowledge/{USUAL_FOLDERS[capability.name]}"
    folders: dict[str, str] = {}
    for scope in declared_scopes(capability):
        last = "".join(address_of(scope.name)[-1:])
        folder = f"{base}/{'-'.join(re.findall(r'[a-z0-9]+', last))[:40] or 'scope'}"
        folders.setdefault(
            scope.name, f"{folder}-{len(folders) + 1}" if folder in folders.values() else folder
        )
    table = {"scopes": folders} if folders else {"folder": base}
    addition = tomlkit.dumps({"knowledge": {capability.name: table}}).replace("\n", config.source.newline)
    before = config.source.text.rstrip("\r\n")
    text = before + config.source.newline * 2 + addition if before else addition
    if read_toml(Source(config.path, text)).problems:
        raise CannotSetUp(f"Write `knowledge` in {config.path.name} as [knowledge.NAME] tables first.")
    return text
