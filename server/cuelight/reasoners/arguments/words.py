"""Splits a prompt into words, each with its meaning in English."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import Literal

import regex
from attrs import define, evolve, frozen
from text_to_num import find_numbers  # type: ignore[import-untyped]

from cuelight.matching import lexical
from cuelight.matching.lexical import stem
from cuelight.reasoners.arguments import english, glossary
from cuelight.reasoners.arguments.translation import fold, translate

Role = Literal["mark", "grammar", "everyday", "content", "number", "literal"]

# The regex package counts combining marks as letters, so decomposed accents and Indic scripts stay whole.
_TOKEN = regex.compile(
    r"""(?P<literal>https?://[^\s<>"“”«»]*[^\s<>"“”«»'’.,;:!?)\]]
        | (?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+
        | \$\{\{\w+\}\} | (?<!\S)@\w[\w./-]*\w | (?<!\S)\.[A-Za-z]{2,5}\b
        | (?<!\S)(?:~?/|[A-Za-z]:\\)\w[\w./\\-]*\w)
    | (?P<abbreviation>(?:[A-Z]\.){2,} | (?:Mrs?|Ms|Dr|Prof|St|Mt)\.(?=\ [A-Z]))
    | (?P<elision>(?i:jusqu|quelqu|qu|[cdjlmnst])['’](?=[^\W\d]))
    | (?P<possessive>(?<=\w)['’]s\b)
    | (?P<word>(?:(?<![^\s(=:])-(?=\d))?\w+(?:(?:[-./]|(?<=\d)[,:+](?=\d)|['’](?!s\b))\w+)*(?:\+\+|\#(?!\w))?)
    | (?P<mark>[.,;:!?=\#$€£%&()\[\]\n—–]|-)""",
    re.VERBOSE,
)
_QUOTE = re.compile(
    r"""["“„]([^"“”„]+)["”“] | «([^«»]+)» | `([^`]+)`
    | (?<![\w'’])['‘]((?:[^'‘’]|(?<=\w)['’](?=\w))+)['’](?!\w)""",
    re.VERBOSE,
)
_HYPHENATED = re.compile(r"(?:[^\W\d_]+|\d+(?:\.\d+)?(?=-[a-z]{3}))(?:-[^\W\d_]+)+")
_ENCLITIC = re.compile(r"(\w{0,12}[áéíóú]\w{1,8}[ae])(l[oa]s?)")  # Spanish: "ciérralo".
_MEASURE = re.compile(r"(\d+(?:[.,]\d+)?)(h|hrs?|mins?|kg|km|cm|mm|ml|[gm]b|x|am|pm)", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d{1,18}(?:[.,]\d{1,18}){0,5}")
_ORDINAL = re.compile(r"(\d{1,4})(?:st|nd|rd|th|er|o)")
_GERMAN_VERB = re.compile(r"[a-zäöüß]{3,}(?:en|ern|eln|t)")
_SCALES = english.word_set("hundred thousand million billion mil millones mille millions tausend millionen")
_AMOUNTS = {
    ("half", "a"): 0.5,
    ("a", "quarter", "of", "a"): 0.25,
    ("half", "a", "dozen"): 6,
    ("a", "couple", "of"): 2,
}
_AND_A_HALF = ("and", "a", "half")
_SYMBOLS = {"$": "dollar", "€": "euro", "£": "pound", "&": "and", "–": "-"}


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


def stems(text: str) -> list[str]:
    """The stems of the words that mean something."""
    return [stem(word) for word in lexical.words(text) if word not in english.GRAMMAR]


@lru_cache(maxsize=64)
def read_prompt(text: str) -> Prompt:
    tokens = [(start, end, kind, fold(text[start:end])) for start, end, kind in _tokens(text)]
    language = _language([folded for *_, folded in tokens], text)
    words = [_word(text[start:end], start, folded, kind, language) for start, end, kind, folded in tokens]
    words = _with_spelt_numbers(words, text, language)
    words = list(_with_amounts(words, text)) if language == "en" else words
    return Prompt(text, language, tuple(words), tuple(_quotes(text, words)))


def _tokens(text: str) -> Iterator[tuple[int, int, str]]:
    for found in _TOKEN.finditer(text):
        start, kind = found.start(), found.lastgroup or ""
        if kind == "word" and _HYPHENATED.fullmatch(found[0]):
            for part in found[0].split("-"):
                yield start, start + len(part), kind
                start += len(part) + 1
        elif (pronoun := _ENCLITIC.fullmatch(found[0])) and translate(fold(pronoun[1]), "es", inflected=True):
            yield start, start + pronoun.end(1), kind
            yield start + pronoun.end(1), found.end(), kind
        elif measure := _MEASURE.fullmatch(found[0]):
            yield start, start + measure.end(1), kind
            yield start + measure.end(1), found.end(), kind
        else:
            yield start, found.end(), kind


def _language(words: Sequence[str], text: str) -> str:
    """The language that knows the most of these words. English wins a tie."""
    votes = {"en": float(sum(_role(word) != "content" for word in words if word.isalpha()))}
    for language, letters in zip(glossary.LANGUAGES, ("¿¡ñáíóú", "àèêçùœ", "äöüß"), strict=True):
        known = sum(translate(word, language, inflected=False) is not None for word in words)
        votes[language] = known + 0.5 * any(letter in text for letter in letters)
    return max(votes, key=votes.__getitem__)


@cache
def _everyday_stems() -> frozenset[str]:
    return frozenset(map(stem, english.EVERYDAY))


def _role(gloss: str) -> Role:
    if gloss in english.GRAMMAR:
        return "grammar"
    inflected = gloss.endswith(("s", "ed", "ing")) and stem(gloss) in _everyday_stems()
    return "everyday" if inflected or gloss in english.EVERYDAY else "content"


def _word(text: str, start: int, folded: str, kind: str, language: str) -> Word:
    def word(gloss: str, role: Role, number: float | None = None, ordinal: bool = False) -> Word:
        return Word(text, start, start + len(text), gloss, stem(gloss), role, number, ordinal)

    if kind == "mark":
        return word(_SYMBOLS.get(text, text), "grammar" if text in _SYMBOLS else "mark")
    if _NUMBER.fullmatch(folded) and (number := _number(folded, language)) is not None:
        return word(folded, "number", number)
    if thousands := re.fullmatch(r"(\d{1,6}(?:\.\d)?)k", folded):
        return word(folded, "number", round(float(thousands[1]) * 1000))
    if ordinal := _ORDINAL.fullmatch(folded):
        return word(f"{ordinal[1]}th", "number", int(ordinal[1]), ordinal=True)
    if kind == "literal" or re.search(r"[\d_/]|\w\w\.\w", folded):
        return word(folded, "literal")
    # A capital marks a name, which must not be taken for a form of some verb: "Marco" is not "marcar".
    gloss = translate(folded, language, inflected=language == "de" or text.islower() or start < 2) or folded
    if language == "de" and gloss == folded and _GERMAN_VERB.fullmatch(text):
        return word(gloss, "everyday")
    if re.fullmatch(r"\w+n't|(?:do|does|did|ca|wo|is|are)nt|cannot", gloss):
        gloss = "not"
    gloss = re.sub(r"'(?:m|d|ll|ve|re)$", "", gloss)
    if gloss.removesuffix("s") in english.CURRENCIES:
        return word(gloss.removesuffix("s"), "grammar")
    return word(gloss, "grammar" if kind == "elision" else _role(gloss))


def _number(digits: str, language: str) -> float | None:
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
    """Make one word of each number that is written out."""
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


def _quotes(text: str, words: list[Word]) -> Iterator[tuple[int, int, str]]:
    index = 0
    for found in _QUOTE.finditer(text):
        while index < len(words) and words[index].start < found.start():
            index += 1
        first = index
        while index < len(words) and words[index].start < found.end():
            index += 1
        if index > first:
            yield first, index, found[found.lastindex or 0].strip()
