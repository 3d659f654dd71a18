"""Finds what a misspelt name was meant to be."""

from collections.abc import Iterable
from difflib import get_close_matches


def closest(word: str, choices: Iterable[str], *, cutoff: float = 0.7) -> list[str]:
    """Up to three choices, the likeliest first. Letter case and separators count for nothing."""
    by_letters = {_letters(choice): choice for choice in choices if choice != word}
    return [by_letters[near] for near in get_close_matches(_letters(word)[:200], by_letters, 3, cutoff)]


def _letters(name: str) -> str:
    return name.casefold().replace("_", "").replace("-", "")
