"""Which files a capability may search, and why it may not search the others."""

import os
import stat
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

from attrs import define, field

from cuelight.knowledge.readers.formats import READERS
from cuelight.knowledge.scopes import Address, Scope, address_of, declared_scopes, unapplied_filters
from cuelight.knowledge.stand_ins import StandIn, stand_ins
from cuelight.project.files import MAX_FILE_BYTES, is_within
from cuelight.project.model import Capability, Project
from cuelight.project.references import Obstacle, Role

MAX_FILES = 10_000

Stamp: TypeAlias = tuple[int, int, int]
"""A file's size, and the times of its last write and last change."""

_OLD_FORMATS = (".doc", ".ppt", ".xls")


@define
class Listing:
    """Paths are strings, because making a Path of each would cost more than the search itself."""

    files: dict[str, Stamp] = field(factory=dict)
    left_out: defaultdict[str, list[str]] = field(factory=lambda: defaultdict(list))
    """Files outside the scope, under the reason."""
    unreadable: dict[str, str] = field(factory=dict)
    notes: list[str] = field(factory=list)
    failures: list[str] = field(factory=list)
    is_cut_short: bool = False

    def add(self, path: str) -> None:
        suffix = suffix_of(path)
        try:
            status = os.stat(path)  # noqa: PTH116
        except OSError as error:
            self.unreadable[path] = f"cannot be read: {error.strerror}"
            return
        if not stat.S_ISREG(status.st_mode):
            self.unreadable[path] = "is not a file"
        elif suffix in _OLD_FORMATS:
            self.unreadable[path] = f"is in Office's old binary format; save it as {suffix}x"
        elif suffix not in READERS:
            self.unreadable[path] = "is of a kind that Cuelight does not read"
        elif status.st_size > MAX_FILE_BYTES:
            self.unreadable[path] = f"is larger than {MAX_FILE_BYTES >> 20} MB, which is past the limit"
        else:
            self.files[path] = status.st_size, status.st_mtime_ns, status.st_ctime_ns


def suffix_of(path: str) -> str:
    return path[path.rfind(".") :].lower()


def has_documents(project: Project, capability: Capability) -> bool:
    """Whether anything local is meant to answer for the capability."""
    if capability.name == "EmbeddedKnowledge":
        return bool(capability.node["files"].items)
    return bool(stand_ins(project, capability))


def list_documents(project: Project, capability: Capability, limit: int = MAX_FILES) -> Listing:
    """Looks at no more than `limit` files."""
    if capability.name == "EmbeddedKnowledge":
        return _embedded_files(project)
    listing, scopes, mapped = Listing(), declared_scopes(capability), stand_ins(project, capability)
    listing.notes += _notes(capability, scopes, mapped)
    folders = {os.path.realpath(stand_in.folder) for stand_in in mapped if stand_in.folder}
    placed = {stand_in.folder for stand_in in mapped if stand_in.place is not None}
    verdicts: dict[str, str] = {}
    for stand_in in mapped:
        if stand_in.folder is None:
            listing.failures.append(f'The stand-in "{stand_in.written}" is not a folder within the project.')
        elif not os.path.isdir(stand_in.folder):  # noqa: PTH112 (Path.is_dir raises on an overlong name)
            listing.failures.append(f'The stand-in folder "{stand_in.written}" does not exist.')
        elif stand_in.place is not None or stand_in.folder not in placed:
            place = address_of(stand_in.place or "")
            for path, within in _files_under(stand_in.folder, project.root, set(folders), listing):
                if len(verdicts) >= limit:
                    listing.is_cut_short = True
                    break
                if verdicts.get(path) != "":  # One folder may stand for two places, of which one is declared.
                    verdicts[path] = _why_left_out(stand_in, (*place, *within), scopes)
    for path, reason in verdicts.items():
        if reason:
            listing.left_out[reason].append(path)
        else:
            listing.add(path)
    if listing.is_cut_short:
        listing.notes.append(f"Only the first {limit:,} files are searched, which is Cuelight's limit.")
    return listing


def _embedded_files(project: Project) -> Listing:
    listing = Listing()
    for reference in project.references:
        if reference.role is not Role.EMBEDDED:
            continue
        if reference.obstacle in (None, Obstacle.WRONG_CASE):
            listing.add(str(reference.path))
        else:
            cause = {
                Obstacle.MISSING: "does not exist",
                Obstacle.UNRESOLVED: "has a variable with no value in its path",
            }.get(reference.obstacle, "is not in the app folder")
            listing.failures.append(f'The embedded file "{reference.written}" {cause}.')
    return listing


def _notes(capability: Capability, scopes: list[Scope], mapped: list[StandIn]) -> Iterator[str]:
    places = [address_of(stand_in.place) for stand_in in mapped if stand_in.place is not None]
    for stand_in in mapped:
        whole = "all of the declared scope" if scopes else "the whole source"
        yield f"{stand_in.written} stands in for {whole if stand_in.place is None else stand_in.place}."
    if len(places) == len(mapped):
        for scope in scopes:
            if not any(map(scope.overlaps, places)):
                yield f"Nothing stands in for this part of the scope: {scope.description}"
    for key in unapplied_filters(capability):
        yield f"{key} is not applied, because local files lack what it needs."


def _why_left_out(stand_in: StandIn, address: Address, scopes: list[Scope]) -> str:
    if stand_in.place is None:
        # The folder is every declared connection at once, so only their item filters narrow it.
        admitted = any(scope.items is None or scope.items.passes(address) for scope in scopes)
        return "" if admitted or not scopes else "the connection's item filters do not include it"
    if not scopes or any(scope.admits(address) for scope in scopes):
        return ""
    if any(scope.contains(address) for scope in scopes):
        return "the connection's item filters do not include it"
    if any(scope.overlaps(address_of(stand_in.place)) for scope in scopes):
        return f"the declared scope covers only another part of {stand_in.place}"
    return f"{stand_in.place} is outside the declared scope"


def _files_under(top: Path, root: Path, seen: set[str], listing: Listing) -> Iterator[tuple[str, Address]]:
    """Each file with its path below `top`. Folders in `seen`, such as other stand-ins, are not entered."""
    pending: list[tuple[str, Address]] = [(str(top), ())]
    for folder, address in pending:
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            listing.unreadable[folder] = f"cannot be read: {error.strerror}"
            continue
        for entry in entries:
            if entry.name.startswith((".", "~$")) or entry.name == "node_modules":
                continue
            within = (*address, entry.name.casefold())
            if entry.is_file(follow_symlinks=False):
                yield entry.path, within
            elif not is_within(Path(entry.path), root):
                listing.left_out["it leads outside the project"].append(entry.path)
            elif not os.path.isdir(entry):  # noqa: PTH112
                yield entry.path, within
            elif (real := os.path.realpath(entry)) not in seen:
                seen.add(real)
                pending.append((entry.path, within))
