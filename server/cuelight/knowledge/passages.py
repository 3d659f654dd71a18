"""Cuts a document into passages that are short enough to match well and long enough to answer."""

import json
import re
import textwrap
import unicodedata
from collections.abc import Iterator

from attrs import astuple, evolve, frozen

from cuelight.knowledge.readers.content import Block, Content, UnreadableDocument

MAX_PASSAGE_CHARACTERS = 600
MAX_PASSAGES = 10_000
_STANDS_ALONE = 60
_LONGEST_LABEL = 150
_SENTENCE_END = re.compile(r"(?<=[.!?]) |(?<=[。！？])|\n")


@frozen
class Extract:
    """All that is kept of one document. It is cached by the file's bytes and the values masked in it."""

    title: str = ""
    passages: tuple[Block, ...] = ()
    date: float = 0
    sender: str = ""
    failure: str = ""
    """Completes a sentence that begins with the file's name."""
    may_pass: bool = False
    """The failure says more about this machine than about the file."""

    def to_bytes(self) -> bytes:
        return json.dumps(astuple(self)).encode()

    @staticmethod
    def from_bytes(data: bytes) -> "Extract":
        title, passages, *rest = json.loads(data)
        return Extract(title, tuple(Block(*passage) for passage in passages), *rest)


def extract_of(content: Content) -> Extract:
    passages: list[Block] = []
    for block in content.blocks:
        for text in _pieces(unicodedata.normalize("NFC", block.text)):
            piece = evolve(block, text=text, heading=block.heading[:_LONGEST_LABEL])
            if passages and _belong_together(passages[-1], piece):
                passages[-1] = evolve(passages[-1], text=f"{passages[-1].text}\n{text}")
            else:
                passages.append(piece)
    if not passages:
        raise UnreadableDocument("holds no text (text in a picture or a scan is not read)")
    if len(passages) > MAX_PASSAGES:
        raise UnreadableDocument(f"has more than {MAX_PASSAGES:,} passages or rows, which is past the limit")
    return Extract(content.title[:_LONGEST_LABEL], tuple(passages), content.date, content.sender)


def sentences(text: str) -> list[str]:
    return list(filter(None, _SENTENCE_END.split(text)))


def _belong_together(first: Block, second: Block) -> bool:
    return (
        (first.heading, first.location) == (second.heading, second.location)
        and not (first.is_record or second.is_record)
        and (_is_fragment(first.text) or _is_fragment(second.text))
        and len(first.text) + len(second.text) < MAX_PASSAGE_CHARACTERS
    )


def _is_fragment(text: str) -> bool:
    """A list item or a lead-in, which means little alone."""
    return len(text) < _STANDS_ALONE or text[-1] not in '.!?。！？"”)'


def _pieces(text: str) -> Iterator[str]:
    """Whole sentences where they fit, in pieces of about the same length."""
    if len(text) <= MAX_PASSAGE_CHARACTERS:
        yield text
        return
    fair_share = len(text) / (len(text) // MAX_PASSAGE_CHARACTERS + 1)
    piece = ""
    for sentence in sentences(text):
        for part in _wrapped(sentence):
            if piece and (len(piece) >= fair_share or len(piece) + len(part) >= MAX_PASSAGE_CHARACTERS):
                yield piece
                piece = ""
            piece += part if not piece or piece[-1] in "。！？" else f" {part}"
    if piece:
        yield piece


def _wrapped(sentence: str) -> Iterator[str]:
    # textwrap takes quadratic time on a long run without spaces, so it gets a slice at a time.
    for start in range(0, len(sentence), 20_000):
        yield from textwrap.wrap(
            sentence[start : start + 20_000], MAX_PASSAGE_CHARACTERS, break_on_hyphens=False
        )
