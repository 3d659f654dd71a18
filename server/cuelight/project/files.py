"""The disk with the editor's unsaved buffers laid over it."""

import codecs
import os
import stat
from collections.abc import Hashable
from pathlib import Path
from typing import Final

MAX_FILE_BYTES: Final = 20 * 1024 * 1024


class Unreadable(Exception):
    """A file exists but gives no text. The message names the cause."""


class Files:
    def __init__(self) -> None:
        self.buffers: dict[Path, str] = {}

    def stamp(self, path: Path) -> Hashable:
        """Something that changes whenever the file or folder does. None when there is none."""
        if path in self.buffers:
            return self.buffers[path]
        try:
            status = path.stat()
        except (OSError, ValueError):
            return None
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino

    def text(self, path: Path) -> str:
        too_large = f"{path.name} is larger than {MAX_FILE_BYTES >> 20} MB, which is past Cuelight's limit."
        if (buffer := self.buffers.get(path)) is not None:
            if len(buffer) > MAX_FILE_BYTES:
                raise Unreadable(too_large)
            return buffer.removeprefix("\ufeff")
        try:
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable(f"{path.name} is not a file.")
            if status.st_size > MAX_FILE_BYTES:
                raise Unreadable(too_large)
            return path.read_bytes().decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise Unreadable(f"{path.name} is not UTF-8 text (see line {line}). Save it as UTF-8.") from error
        except OSError as error:
            raise Unreadable(f"{path.name} cannot be read: {error.strerror}.") from error

    def names_in(self, folder: Path) -> list[str]:
        try:
            on_disk = [entry.name for entry in os.scandir(folder)]
        except (OSError, ValueError):
            on_disk = []
        return sorted({*on_disk, *(path.name for path in list(self.buffers) if path.parent == folder)})


def absolute(path: Path | str) -> Path:
    """Without `..`, but with symbolic links kept, so that it stays the path that the editor knows."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def is_within(path: Path, folder: Path) -> bool:
    """Whether the path is in the folder once symbolic links are followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def write_atomically(path: Path, text: str) -> None:
    """Replace the file whole or not at all, keeping its byte order mark and its permissions."""
    path = Path(os.path.realpath(path))
    marked = path.exists() and path.read_bytes().startswith(codecs.BOM_UTF8)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            file.write(text.encode("utf-8-sig" if marked else "utf-8"))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
