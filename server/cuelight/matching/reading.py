"""What can be told from a prompt's words alone."""

from collections import Counter
from collections.abc import Mapping, Sequence

import regex
from attrs import frozen

from cuelight.matching.cues import Kind, values_in
from cuelight.matching.effects import Effect, command_effect
from cuelight.matching.language import word_set
from cuelight.matching.lexical import content_words, words
from cuelight.matching.profile import Profile

_LONGEST_PROMPT = 4000
_FIRST_PERSON = word_set("i my me mine myself mi mis mon ma mes je ich mein meine meinen meinem meiner")
_PLEASANTRIES = word_set(
    """hello hi hey good morning afternoon evening night thanks thank cheers ok okay great bye goodbye help
    tell joke"""
)
_QUESTION = regex.compile(
    r"(?is)(?!.*\b(?:can|could|would|will) you\b)\W*+"
    r"(?:(?:what|who|which|where|when|how|why|is|are|any|anything|did|does|do|has|have)s?\b|.*\?\s*$)"
)


@frozen
class Reading:
    """A prompt as one agent's vocabulary sees it."""

    text: str
    words: Sequence[str]
    topic_words: Sequence[str]
    """Content words that are no part of a name, a number or another value."""
    known: Mapping[str, tuple[str, float]]
    """For each content word that the agent uses too: its term, and the trust in it."""
    terms: Mapping[str, float]
    values: Sequence[tuple[Kind, int, int]]
    kinds: Counter[Kind]
    verb: Effect | None
    is_question: bool
    is_personal: bool
    is_small_talk: bool
    """A guess from its words, for when no model can tell."""


def read(prompt: str, profile: Profile) -> Reading:
    text = prompt[:_LONGEST_PROMPT]
    values = list(values_in(text))
    content = [word for word in dict.fromkeys(content_words(text)) if not word.isdigit()]
    in_values = {word for _, start, end in values for word in words(text[start:end])}
    known = {word: found for word in content if (found := profile.vocabulary.term_for(word))}
    return Reading(
        text=text,
        words=content,
        topic_words=[word for word in content if word not in in_values],
        known=known,
        terms=dict(sorted(known.values())),
        values=values,
        kinds=Counter(kind for kind, _, _ in values),
        verb=next(filter(None, map(command_effect, content[:2])), None),
        is_question=bool(_QUESTION.match(text)),
        is_personal=not _FIRST_PERSON.isdisjoint(words(text)),
        is_small_talk=_PLEASANTRIES.issuperset(content),
    )
