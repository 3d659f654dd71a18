"""One pass over a project's files. It notes what it looked at, and reuses the last pass's work."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

from cuelight.project.files import Files, Unreadable, is_within
from cuelight.syntax.json_reader import read_json
from cuelight.syntax.source import Source, Span
from cuelight.syntax.tree import Document, Problem, refused

T = TypeVar("T")


class Reading:
    def __init__(self, files: Files, root: Path, earlier: "Reading | None" = None) -> None:
        self.files = files
        self.root = root
        self.stamps: dict[Path, Hashable] = {}
        """Every file and folder that the result depends on, absent ones too."""
        self._work: dict[Hashable, Any] = {}
        self._earlier_work = earlier._work if earlier else {}
        self._earlier_stamps = earlier.stamps if earlier else {}

    def finish(self) -> None:
        """Let go of the work that this pass did not use, so that memory levels off."""
        self._earlier_work, self._earlier_stamps = {}, {}

    def is_current(self) -> bool:
        return all(self.files.stamp(path) == stamp for path, stamp in self.stamps.items())

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The result for a key that names all of its inputs."""
        if key not in self._work:
            self._work[key] = self._earlier_work[key] if key in self._earlier_work else compute()
        result: T = self._work[key]
        return result

    def exists(self, path: Path) -> bool:
        if path not in self.stamps:
            self.stamps[path] = self.files.stamp(path)
        return self.stamps[path] is not None

    def names_in(self, folder: Path) -> list[str]:
        self.exists(folder)
        key = ("names", folder)
        if key not in self._work:
            self._work[key] = self.files.names_in(folder)
        names: list[str] = self._work[key]
        return names

    def is_within(self, path: Path, folder: Path) -> bool:
        """Remembered by the stamp, which changes when a link on the way leads to another file."""
        self.exists(path)
        return self.once(("within", path, folder, self.stamps[path]), lambda: is_within(path, folder))

    def source(self, path: Path) -> Source | None:
        """The file's text, or None when there is no such file. Raises Unreadable."""
        if not self.exists(path):
            return None
        key = ("source", path)
        if key not in self._work:
            source: Source | None = self._earlier_work.get(key)
            if source is None or self._earlier_stamps.get(path) != self.stamps[path]:
                if not self.is_within(path, self.root):
                    raise Unreadable(f"{path.name} leads outside the project, so it is not read.")
                text = self.files.text(path)
                if source is None or source.text != text:
                    source = Source(path, text)
            self._work[key] = source
        found: Source = self._work[key]
        return found

    def optional_document(self, path: Path) -> Document | None:
        """An unexpanded file that is none of ours to report on."""
        try:
            source = self.source(path)
        except Unreadable:
            return None
        return (
            self.once(("plain", source), lambda: parse(source, is_json=path.suffix == ".json"))
            if source
            else None
        )


def parse(source: Source, *, is_json: bool) -> Document:
    if source.text.startswith("```"):
        message = "This is a Markdown code fence. Remove it, and the one that closes it."
        return refused(Problem(Span(source, 0, 3), message))
    if is_json:
        return read_json(source)
    # Importing a parser takes longer than reading a small project, so each waits until it is needed.
    if source.path.suffix == ".toml":
        from cuelight.syntax.toml_reader import read_toml

        return read_toml(source)
    from cuelight.syntax.yaml_reader import read_yaml

    return read_yaml(source)
