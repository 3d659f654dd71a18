"""Finds where projects start. Files are recognised by what they hold, not by their names."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from attrs import frozen

from cuelight.project.files import Files, Unreadable
from cuelight.project.reading import Reading
from cuelight.project.references import Role
from cuelight.project.toolkit import PROJECT_FILE, packaging_paths
from cuelight.syntax.json_reader import read_json
from cuelight.syntax.source import Source

AGENT_HOLDERS = ("copilotAgents", "copilotExtensions")
GENERATED_FOLDER = ".generated"

_SKIPPED_FOLDERS = frozenset(
    {"node_modules", "build", "dist", "bin", "obj", "venv", "site-packages", "__pycache__"}
)
_PACKAGE_FOLDERS = ("apppackage", "appmanifest")
_LARGEST_ENTRY_BYTES = 4 * 1024 * 1024
_SIGNS = re.compile(r'"(?:manifestVersion|copilotAgents|name_for_human|instructions)"|/json-schemas/')


@frozen
class Entry:
    path: Path
    role: Role
    package: Path
    root: Path


def is_skipped(folder_name: str) -> bool:
    return folder_name in _SKIPPED_FOLDERS or (
        folder_name.startswith(".") and folder_name != GENERATED_FOLDER
    )


def find_entries(files: Files, top: Path) -> Iterator[Entry]:
    """App manifests, and agent and plugin files, at or under a folder. Links to folders are not followed."""
    outputs: set[Path] = set()
    for folder_name, subfolders, names in os.walk(top):
        folder = Path(folder_name)
        named: list[Path] = []
        if any(PROJECT_FILE.fullmatch(name) for name in names):
            reading = Reading(files, folder)
            named = packaging_paths(reading, "manifestPath")
            outputs |= {out for out in packaging_paths(reading, "outputFolder") if not _holds_any(out, named)}
        subfolders[:] = sorted(n for n in subfolders if not is_skipped(n) and folder / n not in outputs)
        yield from entries_in(files, folder)


def entries_in(files: Files, folder: Path) -> Iterator[Entry]:
    """A folder's app manifest, or else its agent and plugin files, or both when the manifest names none."""
    paths = [folder / name for name in files.names_in(folder) if name.lower().endswith(".json")]
    # Most folders are settled by their manifest.json, with no need to open the other files.
    paths.sort(key=lambda path: path.name != "manifest.json")
    package = folder.parent if folder.name == GENERATED_FOLDER else folder
    generated = folder / GENERATED_FOLDER / "manifest.json"
    if not paths or files.stamp(generated) is not None:
        return
    manifests: list[Path] = []
    others: list[tuple[Path, Role]] = []
    for path in paths:
        role, names_agent = _recognise(files, path)
        if role is Role.MANIFEST and names_agent:
            root = _root_of(files, package)
            named = (
                [p for p in packaging_paths(Reading(files, root), "manifestPath") if p in paths]
                if len(paths) > 1
                else []
            )
            yield Entry(named[0] if named else path, role, package, root)
            return
        if role is Role.MANIFEST:
            manifests.append(path)
        elif role:
            others.append((path, role))
    if others:
        root = _root_of(files, package)
        yield from (Entry(path, Role.MANIFEST, package, root) for path in manifests[:1])
        yield from (Entry(path, role, package, root) for path, role in others)


def is_entry_like(files: Files, path: Path) -> bool:
    role, names_agent = _recognise(files, path)
    return names_agent or role in (Role.AGENT, Role.PLUGIN)


def _holds_any(folder: Path, paths: list[Path]) -> bool:
    return any(path.is_relative_to(folder) for path in paths)


def _recognise(files: Files, path: Path) -> tuple[Role | None, bool]:
    """What kind of manifest a file is, and for an app manifest whether Copilot has a part in it."""
    in_package = path.name == "manifest.json" and path.parent.name.lower() in _PACKAGE_FOLDERS
    try:
        if path not in files.buffers and path.stat().st_size > _LARGEST_ENTRY_BYTES and not in_package:
            return None, False
        text = files.text(path)
    except (Unreadable, OSError):
        return (Role.MANIFEST, True) if in_package else (None, False)
    if not in_package and not _SIGNS.search(text):
        return None, False
    document = read_json(Source(path, text))
    root, schema = document.root, document.root["$schema"].text
    if (
        in_package
        or root["manifestVersion"]
        or root["copilotAgents"]
        or schema.endswith("MicrosoftTeams.schema.json")
    ):
        copilot = any(key.lower().startswith("copilot") for key in root.members)
        return Role.MANIFEST, bool(copilot or root["composeExtensions"].items or document.problems)
    if "/copilot/plugin/" in schema or (root["name_for_human"] and (root["runtimes"] or root["functions"])):
        return Role.PLUGIN, False
    like_an_agent = (
        root["version"].text.startswith("v1.") or root["conversation_starters"] or root["actions"][0]["file"]
    )
    named_an_agent = (
        path.name.lower().startswith("declarative") or path.parent.name.lower() in _PACKAGE_FOLDERS
    )
    if "/copilot/declarative-" in schema or (root["instructions"].text and (like_an_agent or named_an_agent)):
        return Role.AGENT, False
    return None, False


def _root_of(files: Files, package: Path) -> Path:
    """The nearest folder whose toolkit file covers the package, or else the one that looks like its home."""
    for height, folder in enumerate([package, *package.parents[:3]]):
        if any(PROJECT_FILE.fullmatch(name) for name in files.names_in(folder)) and (
            height < 2 or _holds_any(package, packaging_paths(Reading(files, folder), "manifestPath"))
        ):
            return folder
    return package.parent if package.name.lower() in _PACKAGE_FOLDERS else package
