"""How a card is written for whoever will show it."""

from collections.abc import Callable, Iterable
from pathlib import Path

from attrs import evolve, frozen

from cuelight.orchestrator import card
from cuelight.orchestrator.records import Trouble
from cuelight.project.model import Capability
from cuelight.syntax.source import Span

_GRAVEST_FIRST = ("error", "warning", "info")


@frozen
class Paths:
    """Writes a path so that it opens from `folder`, or in full when there is none."""

    folder: Path | None = None

    def show(self, path: Path) -> str:
        full, prefix = str(path), str(self.folder / "_")[:-1] if self.folder else ""
        return full.removeprefix(prefix)

    def place(self, span: Span | None) -> card.Place | None:
        if span is None:
            return None
        line, column = span.source.position(span.start)
        return card.Place(self.show(span.path), line + 1, column + 1)

    def advice(self, troubles: Iterable[Trouble]) -> tuple[card.Advice, ...]:
        """Each once, the gravest first."""
        entries = []
        for trouble in sorted(dict.fromkeys(troubles), key=lambda t: _GRAVEST_FIRST.index(t.severity)):
            advice = card.Advice(trouble.code, trouble.message, trouble.severity, offer=trouble.offer)
            if place := self.place(trouble.place):
                advice = evolve(advice, file=place.file, line=place.line, column=place.column)
            entries.append(advice)
        return tuple(entries)


@frozen
class Presentation:
    """What a card needs from the layers above this one."""

    paths: Paths
    describe_scope: Callable[[Capability], Iterable[str]]
    can_stand_in: Callable[[Capability], bool]
    loads_images: bool
