"""Reads numbers, whether in digits or in words."""

import re
from collections.abc import Iterator

from attrs import define, evolve
from text_to_num import find_numbers  # type: ignore[import-untyped]

from cuelight.matching.language import word_set
from cuelight.reasoners.arguments.prompt import Word

_SCALES = word_set("hundred thousand million billion mil millones mille millions tausend millionen")
_AMOUNTS = {
    ("half", "a"): 0.5,
    ("a", "quarter", "of", "a"): 0.25,
    ("half", "a", "dozen"): 6,
    ("a", "couple", "of"): 2,
}
_AND_A_HALF = ("and", "a", "half")


def with_numbers_joined(words: list[Word], text: str, language: str) -> list[Word]:
    """Makes one word of each number that is written out."""
    joined = _with_spelt_numbers(words, text, language)
    return list(_with_amounts(joined, text)) if language == "en" else joined


def number_in(digits: str, language: str) -> float | None:
    group, point = (",", ".") if language == "en" else (".", ",")
    if re.fullmatch(rf"-?[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+(?:[{point}]\d+)?", digits):
        digits = digits.replace(group, "")
    try:
        return int(digits) if digits.lstrip("-").isdecimal() else float(digits.replace(",", "."))
    except ValueError:
        return None


@define
class _NumberToken:
    """A word as text2num wants it."""

    word: Word

    def text(self) -> str:
        return self.word.text.lower()

    def nt_separated(self, previous: object) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


def _with_spelt_numbers(words: list[Word], text: str, language: str) -> list[Word]:
    joined: list[Word] = []
    position = 0
    for found in find_numbers([_NumberToken(word) for word in words], language, 0):
        first, last = words[found.start], words[found.end - 1]
        if found.end - found.start == 1 and _only_looks_like_a_number(words, found.start):
            continue
        value = int(found.value) if found.value.is_integer() else found.value
        gloss = f"{value}th" if found.is_ordinal else str(value)
        spelt = evolve(first, text=text[first.start : last.end], end=last.end, gloss=gloss, stem=gloss)
        scaled = words[found.start - 1] if found.start > position and first.gloss in _SCALES else None
        if scaled and scaled.number is not None and found.end - found.start == 1:
            # text2num leaves digits alone, so "2.5 million" comes as two numbers.
            first, value = scaled, round(scaled.number * value)
            spelt = evolve(
                first, text=text[first.start : last.end], end=last.end, gloss=str(value), stem=str(value)
            )
        joined += words[position : found.start - (first is scaled)]
        joined.append(evolve(spelt, role="number", number=value, ordinal=found.is_ordinal))
        position = found.end
    return joined + words[position:]


def _with_amounts(words: list[Word], text: str) -> Iterator[Word]:
    """Make one number of "half an", "a dozen" and "two and a half", which text2num leaves in pieces."""
    index = 0
    while index < len(words):
        word = words[index]
        length, value = _amount(words[index : index + 5])
        if value is not None:
            end, gloss = words[index + length - 1].end, f"{value:g}"
            word = Word(text[word.start : end], word.start, end, gloss, gloss, "number", value)
        yield word
        index += length


def _amount(words: list[Word]) -> tuple[int, float | None]:
    """How many of the first words make an amount, and its value."""
    glosses = tuple("a" if word.gloss == "an" else word.gloss for word in words)
    for length in (4, 3, 2):
        if glosses[:length] in _AMOUNTS:
            return len(glosses[:length]), _AMOUNTS[glosses[:length]]
    count = 1 if glosses[0] == "a" else words[0].number
    if count is None or words[0].ordinal:
        return 1, None
    if glosses[1:2] == ("dozen",):
        return 2, count * 12
    if glosses[1:4] == _AND_A_HALF:
        return 4, count + 0.5
    return 1, count + 0.5 if glosses[2:5] == _AND_A_HALF else None  # "An hour and a half".


def _only_looks_like_a_number(words: list[Word], index: int) -> bool:
    """As do the articles of "un billet" and the pronoun of "the blue one"."""
    word = words[index]
    if index and word.text.istitle() and any(w.text.istitle() for w in words[index + 1 : index + 2]):
        return words[index - 1].role != "mark"  # "Fourth Coffee" is a name.
    if word.gloss == "one":
        following = words[index + 1].role if index + 1 < len(words) else "mark"
        labelled = index > 0 and words[index - 1].gloss in ("for", "number", "just", "only", "is", "to")
        pointing = index > 0 and words[index - 1].gloss in ("that", "this", "the", "which", "no")
        return pointing or (not labelled and following not in ("content", "everyday"))
    return word.gloss in ("a", "first", "second", "o", "oh", "ones") or word.role == "number"
