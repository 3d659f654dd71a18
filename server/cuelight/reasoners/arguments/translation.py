"""Looks a Spanish, French or German word up in the glossary."""

import unicodedata
from functools import cache, lru_cache

import Stemmer

from cuelight.reasoners.arguments import glossary, locales

_MEANINGFUL = (glossary.REQUEST_ROWS, glossary.PARAMETER_ROWS, glossary.VALUE_ROWS, glossary.TIME_ROWS)


def fold(text: str) -> str:
    """In lower case and without accents."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return "".join(character for character in decomposed if not unicodedata.combining(character))


@lru_cache(maxsize=20_000)
def translate(word: str, language: str, *, inflected: bool) -> str | None:
    """With `inflected`, any form of a listed word is found too."""
    if language == "en":
        return None
    glosses = _glosses(language)
    found = glosses.get(word) or (glosses.get(word.removesuffix("s")) if len(word) > 3 else None)
    if found or not inflected:
        return found
    return _by_stem(language).get(Stemmer.Stemmer(language).stemWord(word))


@cache
def _glosses(language: str) -> dict[str, str]:
    glosses = {fold(name): meaning for name, meaning in locales.calendar_names(language).items()}
    for rows in (*_MEANINGFUL, glossary.GRAMMAR_ROWS):
        glosses |= glossary.read_rows(rows, language)
    return glosses


@cache
def _by_stem(language: str) -> dict[str, str]:
    stemmer = Stemmer.Stemmer(language)
    entries = (entry for rows in _MEANINGFUL for entry in glossary.read_rows(rows, language).items())
    return {root: gloss for word, gloss in entries if len(root := stemmer.stemWord(word)) > 2}
