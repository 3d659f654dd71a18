"""What every reader produces, and the shapes that several formats share."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from attrs import frozen

MAX_CHARACTERS = 2_000_000


class UnreadableDocument(Exception):
    """The message completes a sentence that begins with the file's name."""


@frozen
class Block:
    text: str
    heading: str = ""
    location: str = ""
    """Such as "page 3"."""
    line: int | None = None
    is_record: bool = False
    """A row or an object, which is never joined to its neighbours."""


@frozen
class Content:
    title: str
    blocks: list[Block]
    date: float = 0
    """Seconds since 1970, where the format has a date."""
    sender: str = ""
    """Of a mail: the name and the address."""


class Outline:
    """Collects a document's blocks, each under the headings that are open at that point."""

    def __init__(self) -> None:
        self.title = ""
        self._blocks: list[Block] = []
        self._headings: dict[int, str] = {}
        self._characters = 0

    def heading(self, level: int, text: str) -> None:
        text = " ".join(text.split())
        self._headings = {outer: kept for outer, kept in self._headings.items() if outer < level}
        if level <= 1 and not self._blocks and self.title in ("", text):
            self.title = text
        elif text:
            self._headings[level] = text

    def add(self, text: str, location: str = "", line: int | None = None, *, is_record: bool = False) -> None:
        self._characters += len(text)
        if self._characters > MAX_CHARACTERS:
            raise UnreadableDocument(
                f"holds more than {MAX_CHARACTERS:,} characters, which is past the limit"
            )
        if text := " ".join(text.split()):
            heading = " > ".join(list(self._headings.values())[-2:])
            self._blocks.append(Block(text, heading, location, line, is_record))

    def add_table(self, rows: Iterable[Sequence[str]], location: str = "", *, marks_header: bool) -> None:
        """Two columns whose first row is not marked as a header are names and their values."""
        table = list(rows)
        if marks_header or any(len(row) > 2 for row in table):
            texts = [text for _, text in labelled_rows(enumerate(table))]
        else:
            texts = [
                ": ".join(filter(None, (cell.strip().removesuffix(":") for cell in row))) for row in table
            ]
        for text in texts:
            self.add(text, location, is_record=True)

    def content(self, date: float = 0, sender: str = "") -> Content:
        # A document of headings alone still says something.
        blocks = self._blocks or [Block(text) for text in [" ".join(self._headings.values())] if text]
        return Content(self.title, blocks, date, sender)


def labelled_rows(rows: Iterable[tuple[int, Sequence[str]]]) -> Iterator[tuple[int, str]]:
    """Each row as "Column: value; Column: value", so that it makes sense alone."""
    stripped = ((number, [cell.strip() for cell in row]) for number, row in rows)
    filled = ((number, row) for number, row in stripped if any(row))
    top = list(islice(filled, 10))
    widths = [sum(map(bool, row)) for _, row in top]
    # A title may stand above the header, which is the first row to span most of the table.
    header_at = next((at for at, width in enumerate(widths[:-1]) if width > max(widths) / 2), len(top))
    for number, row in top[:header_at]:
        yield number, " ".join(filter(None, row))
    for number, row in chain(top[header_at + 1 :], filled):
        cells = zip_longest(top[min(header_at, len(top) - 1)][1], row, fillvalue="")
        yield number, "; ".join(f"{name}: {value}" if name else value for name, value in cells if value)
