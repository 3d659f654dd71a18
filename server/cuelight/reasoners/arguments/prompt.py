"""A prompt as the argument filler sees it: a row of words, each with an English gloss."""

from functools import cached_property
from typing import Literal

from attrs import frozen

from cuelight.reasoners.arguments import english

Role = Literal["mark", "grammar", "everyday", "content", "number", "literal"]


@frozen
class Word:
    text: str
    start: int
    end: int
    gloss: str
    """In English where it is known, in lower case and without accents."""
    stem: str
    role: Role
    number: float | None = None
    ordinal: bool = False


@frozen
class Prompt:
    text: str
    language: str
    words: tuple[Word, ...]
    quotes: tuple[tuple[int, int, str], ...]
    """The first word of each quotation, the word after its last, and its text."""

    @cached_property
    def line(self) -> str:
        """The glosses, with a space between each two."""
        return " ".join(word.gloss for word in self.words)

    @cached_property
    def quoted(self) -> frozenset[int]:
        return frozenset(index for start, stop, _ in self.quotes for index in range(start, stop))

    def gloss(self, index: int) -> str:
        return self.words[index].gloss if 0 <= index < len(self.words) else ""

    def slice(self, start: int, stop: int) -> str:
        return self.text[self.words[start].start : self.words[stop - 1].end]

    def hyphenated(self, index: int) -> bool:
        """Whether a hyphen joins this word to the one before."""
        words = self.words
        return 0 < index < len(words) and self.text[words[index - 1].end : words[index].start] == "-"

    def opens_sentence(self, index: int) -> bool:
        return index == 0 or self.gloss(index - 1) in english.SENTENCE_ENDS
