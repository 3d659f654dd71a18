"""The projects under some folders, kept current as files and buffers change."""

import os
from collections.abc import Iterable
from pathlib import Path
from threading import RLock

from cuelight.project.discovery import Entry, entries_in, find_entries, is_entry_like, is_skipped
from cuelight.project.files import Files, absolute
from cuelight.project.loader import read_project
from cuelight.project.model import Project
from cuelight.project.reading import Reading
from cuelight.project.references import Role
from cuelight.project.toolkit import DEFAULT_ENVIRONMENT, ENVIRONMENT_NAME, PROJECT_FILE


class ProjectError(Exception):
    """There is no project to work on. The message is a plain sentence for the user."""


class Workspace:
    """Safe to share between threads. A snapshot is rebuilt when something that it was read from differs."""

    def __init__(self, folders: Iterable[Path], environment: str | None = None) -> None:
        self.folders = [absolute(folder) for folder in folders]
        self.files = Files()
        self._default_environment = environment
        self._environments: dict[Path, str] = {}
        self._entries: list[Entry] | None = None
        self._loaded: dict[Entry, tuple[Project, Reading]] = {}
        self._lock = RLock()

    def projects(self) -> list[Project]:
        with self._lock:
            return [self._snapshot(entry) for entry in self._discovered()]

    def entry_files(self) -> list[Path]:
        with self._lock:
            return [entry.path for entry in self._discovered()]

    def projects_using(self, path: Path) -> list[Project]:
        """Those that read the file, or that looked for it in vain."""
        with self._lock:
            nearby = (entry for entry in self._discovered() if str(path).startswith(str(entry.root)))
            snapshots = [(self._snapshot(entry), self._loaded[entry][1]) for entry in nearby]
            return [project for project, reading in snapshots if path in reading.stamps]

    def project_for(self, path: Path) -> Project | None:
        """The project that a file or folder belongs to, or else the only one under a folder."""
        path = absolute(path)
        with self._lock:
            candidates = self.projects_using(path)
            if not candidates:
                around = [entry for entry in self._discovered() if path.is_relative_to(entry.root)]
                below = [entry for entry in self._discovered() if entry.root.is_relative_to(path)]
                candidates = [self._snapshot(entry) for entry in around or (below if len(below) == 1 else [])]
            return max(candidates, key=lambda p: (len(p.root.parts), p.agent is not None), default=None)

    def set_buffer(self, path: Path, text: str | None) -> None:
        """Lay unsaved text over a file, or with None go back to the disk."""
        with self._lock:
            if text is None:
                self.files.buffers.pop(path, None)
            else:
                self.files.buffers[path] = text
            if self._entries is not None and self._may_start_project(path):
                self._entries = None

    def files_changed(self, paths: Iterable[Path]) -> bool:
        """Take note of changes on disk. False when none of them can matter to any project."""
        with self._lock:
            matters = False
            for path in paths:
                readings = [reading for _, reading in self._loaded.values()]
                read_by = [reading for reading in readings if path in reading.stamps]
                for reading in read_by:
                    # A timestamp can be too coarse to tell two quick writes apart.
                    reading.stamps[path] = object()
                holds_entry = any(entry.path.is_relative_to(path) for entry in self._entries or ())
                is_news = not read_by or not os.path.lexists(path)
                if holds_entry or (is_news and self._is_searched(path) and _may_hold_entry(path)):
                    self._entries = None
                matters |= (
                    self._entries is None or bool(read_by) or any(path.parent in r.stamps for r in readings)
                )
            return matters

    def set_folders(self, folders: Iterable[Path]) -> None:
        with self._lock:
            self.folders, self._entries = [absolute(folder) for folder in folders], None

    def set_environment(self, project: Project, name: str) -> None:
        require_environment(name, [project])
        with self._lock:
            self._environments[project.root] = name

    def _is_searched(self, path: Path) -> bool:
        ways = (path.relative_to(folder).parts for folder in self.folders if path.is_relative_to(folder))
        return any(not any(map(is_skipped, way[:-1])) for way in ways)

    def _may_start_project(self, path: Path) -> bool:
        if any(path in reading.stamps for _, reading in self._loaded.values()):
            return False
        if any(_covers(project, path) for project, _ in self._loaded.values()):
            return False
        if not any(path.is_relative_to(folder) for folder in self.folders):
            return any(entry not in self._loaded for entry in entries_around(self.files, path))
        return path.suffix == ".json" and self._is_searched(path) and is_entry_like(self.files, path)

    def _discovered(self) -> list[Entry]:
        if self._entries is None:
            found = [entry for folder in self.folders for entry in find_entries(self.files, folder)]
            for path in list(self.files.buffers):
                if not any(path.is_relative_to(folder) for folder in self.folders):
                    found += entries_around(self.files, path)
            self._entries = self._independent(list(dict.fromkeys(found)))
            self._loaded = {entry: self._loaded[entry] for entry in self._entries if entry in self._loaded}
        return self._entries

    def _independent(self, found: list[Entry]) -> list[Entry]:
        """Without the agent and plugin files that belong to another entry, or lie spare in its package."""
        kept = [entry for entry in found if entry.role is Role.MANIFEST]
        for entry in sorted(
            (e for e in found if e.role is not Role.MANIFEST), key=lambda e: e.role is Role.PLUGIN
        ):
            hosts = [self._snapshot(host) for host in kept if entry.path.is_relative_to(host.root)]
            if not any(_covers(host, entry.path) for host in hosts):
                kept.append(entry)
        return sorted(kept, key=lambda entry: entry.path)

    def _snapshot(self, entry: Entry) -> Project:
        project, earlier = self._loaded.get(entry, (None, None))
        wanted = self._environments.get(entry.root, self._default_environment)
        if project and earlier and earlier.is_current() and wanted in (None, project.environment.name):
            return project
        reading = Reading(self.files, entry.root, earlier)
        project = read_project(entry, reading, wanted)
        reading.finish()
        self._loaded[entry] = project, reading
        return project


def _may_hold_entry(path: Path) -> bool:
    is_folder = not is_skipped(path.name) and os.path.isdir(path)  # noqa: PTH112 - this one never raises
    return is_folder or path.suffix == ".json" or bool(PROJECT_FILE.fullmatch(path.name))


def _covers(project: Project, path: Path) -> bool:
    if not str(path).startswith(str(project.root)):
        return False
    names_agent = any(reference.role in (Role.AGENT, Role.PLUGIN) for reference in project.references)
    in_package = project.manifest is not None and names_agent and path.is_relative_to(project.package)
    return in_package or any(document.path == path for document in project.documents)


def entries_around(files: Files, path: Path) -> list[Entry]:
    """The entries of the project that a file outside the searched folders may belong to."""
    if is_skipped(path.parent.name):
        return []
    folders = [
        f for parent in path.parents[:3] for f in (parent, parent / "appPackage", parent / "appManifest")
    ]
    found = (entry for folder in folders for entry in entries_in(files, folder))
    return [entry for entry in found if path.is_relative_to(entry.root)]


def require_environment(name: str | None, projects: list[Project]) -> None:
    known = sorted(
        {DEFAULT_ENVIRONMENT, "local", *(n for project in projects for n in project.environment.names)}
    )
    if name is not None and name not in known:
        raise ProjectError(f'There is no environment "{name}". The choices are {", ".join(known)}.')


def open_workspace(path: Path | str, environment: str | None = None) -> Workspace:
    """For the command line: the projects under a folder, or the one that a file belongs to."""
    target = absolute(path)
    try:
        target.stat()
    except FileNotFoundError:
        raise ProjectError(f"{path} does not exist.") from None
    except (OSError, ValueError) as error:
        raise ProjectError(f"{path} cannot be opened: {getattr(error, 'strerror', error)}.") from None
    if environment is not None and not ENVIRONMENT_NAME.fullmatch(environment):
        raise ProjectError(f'"{environment}" is not the name of an environment.')
    homes = [target] if target.is_dir() else [entry.root for entry in entries_around(Files(), target)[:1]]
    workspace = Workspace(homes, environment)
    if not workspace.projects():
        raise ProjectError(
            f"Found no declarative agent, plugin or message extension in {path}. "
            "A TypeSpec project must be compiled first."
        )
    require_environment(environment, workspace.projects())
    return workspace


def load_project(path: Path | str, environment: str | None = None) -> Project:
    """The one project that a folder or file stands for."""
    workspace = open_workspace(path, environment)
    projects = workspace.projects()
    previewable = [project for project in projects if project.agent]
    project = workspace.project_for(Path(path)) or (previewable[0] if len(previewable) == 1 else None)
    if project is None:
        listed = ", ".join(project.root.name for project in projects[:5])
        raise ProjectError(f"{path} holds {len(projects)} projects ({listed}). Name one of them.")
    return project
