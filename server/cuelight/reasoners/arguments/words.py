"""Splits a prompt into words, each with its meaning in English."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

import regex

from cuelight.matching import lexical
from cuelight.matching.lexical import stem
from cuelight.reasoners.arguments import english, glossary
from cuelight.reasoners.arguments.numerals import number_in, with_numbers_joined
from cuelight.reasoners.arguments.prompt import Prompt, Role, Word
from cuelight.reasoners.arguments.translation import fold, translate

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
_SYMBOLS = {"$": "dollar", "€": "euro", "£": "pound", "&": "and", "–": "-"}


def stems(text: str) -> list[str]:
    """The stems of the words that mean something."""
    return [stem(word) for word in lexical.words(text) if word not in english.GRAMMAR]


@lru_cache(maxsize=64)
def read_prompt(text: str) -> Prompt:
    tokens = [(start, end, kind, fold(text[start:end])) for start, end, kind in _tokens(text)]
    language = _language([folded for *_, folded in tokens], text)
    words = [_word(text[start:end], start, folded, kind, language) for start, end, kind, folded in tokens]
    words = with_numbers_joined(words, text, language)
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
    if _NUMBER.fullmatch(folded) and (number := number_in(folded, language)) is not None:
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
