"""Reads misspelt and foreign words as the words of the function that they resemble."""

from attrs import evolve
from rapidfuzz import process
from rapidfuzz.distance import OSA

from cuelight.reasoners.arguments.prompt import Prompt, Word
from cuelight.reasoners.arguments.slots import Form


def respelt(prompt: Prompt, form: Form) -> Prompt:
    """Draw each misspelt word, cognate or compound to the word of the function's that it stands for."""
    known = set(form.vocabulary)
    foreign = prompt.language != "en"

    def drawn(word: Word) -> Word:
        proper = word.text[0].isupper() and prompt.language != "de"
        if word.role != "content" or word.stem in known or len(word.gloss) < 5 or proper:
            return word
        slips = max(1, len(word.stem) // 3) if foreign else 1
        near = process.extract(word.stem, form.vocabulary, scorer=OSA.distance, score_cutoff=slips)
        alike = [
            other
            for other, *_ in near
            if len(other) > 4 and other[0].replace("k", "c") == word.stem[0].replace("k", "c")
        ]
        alike = alike or [other for other in form.vocabulary if _share_a_root(word.stem, other, foreign)]
        return evolve(word, stem=alike[0]) if alike else word

    return evolve(prompt, words=tuple(map(drawn, prompt.words)))


def _share_a_root(said: str, known: str, foreign: bool) -> bool:
    """As do "supplied" and "supplier", or "Projektname" and "projekt"."""
    short, long = sorted((said, known), key=len)
    return (
        len(short) > 4
        and long.startswith(short)
        and (len(long) - len(short) <= 2 or (foreign and long == said))
    )
