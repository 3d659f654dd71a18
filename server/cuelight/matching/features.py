"""The evidence for and against each function, as named numbers.

A name starts with the cause that explanations put it down to. Evidence against is negative, so every
trained weight is at least zero and no explanation can run against common sense.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import regex
from attrs import frozen

from cuelight.matching.cues import Kind, values_in
from cuelight.matching.effects import Effect, verb_effect
from cuelight.matching.lexical import content_words, words
from cuelight.matching.messages import Alignment
from cuelight.matching.profile import FunctionProfile, Profile

Features = dict[str, float]

_LONGEST_PROMPT = 4000
_FIRST_PERSON = frozenset(
    [
        "i",
        "my",
        "me",
        "mine",
        "myself",
        "mi",
        "mis",
        "mon",
        "ma",
        "mes",
        "je",
        "ich",
        "mein",
        "meine",
        "meinen",
        "meinem",
        "meiner",
    ]
)
_PLEASANTRIES = frozenset(
    [
        "hello",
        "hi",
        "hey",
        "good",
        "morning",
        "afternoon",
        "evening",
        "night",
        "thanks",
        "thank",
        "cheers",
        "ok",
        "okay",
        "great",
        "bye",
        "goodbye",
        "help",
        "tell",
        "joke",
    ]
)
_QUESTION = regex.compile(
    r"(?is)\W*(?!(?:can|could|would|will) you)"
    r"(?:(?:what|who|which|where|when|how|why|is|are|any|anything|did|does|do|has|have)s?\b|.*\?\s*$)"
)
# Cosines between words: below the first they are unrelated, and above the second they mean the same.
_UNRELATED, _RELATED = 0.2, 0.4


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
        verb=next(filter(None, map(verb_effect, content[:2])), None),
        is_question=bool(_QUESTION.match(text)),
        is_personal=not _FIRST_PERSON.isdisjoint(words(text)),
        is_small_talk=_PLEASANTRIES.issuperset(content),
    )


def function_features(
    profile: Profile, reading: Reading, alignments: Sequence[Alignment], intents: Mapping[str, float]
) -> list[Features]:
    """`intents` is empty when the model has no probe, and `alignments` when there is no model."""
    fits = _intent_fits(intents) if intents else {}
    rows = [
        _shared_words(function, reading, profile.rarity)
        | _values(function, reading)
        | _effect(function, reading)
        | fits.get((function.effect, function.reads_many), {})
        for function in profile.functions
    ]
    for number, alignment in enumerate(alignments, 1):
        topical = _topical(alignment, reading)
        usual = [max(_UNRELATED, _mean(scores[:-1])) for scores in zip(*alignment.word_scores, strict=True)]
        for row, function, scores in zip(rows, profile.functions, alignment.word_scores, strict=False):
            row |= _meaning(function, alignment, scores, topical, usual, number)
    return rows


def prompt_features(
    profile: Profile, reading: Reading, alignments: Sequence[Alignment], intents: Mapping[str, float]
) -> Features:
    """Whether the prompt is for this agent at all. The number of functions is deliberately no part of it."""
    strange = [word for word in reading.topic_words if word not in reading.known]
    features = {
        "topic.known_words": 1 - len(strange) / len(reading.topic_words) if reading.topic_words else 0.0,
        "topic.strange_words": -math.log1p(len(strange)),
        "topic.length": -math.log1p(len(reading.words)),
        "general.small_talk": -float(reading.is_small_talk),
        "general.has_value": float(bool(reading.values)),
        "general.has_verb": float(reading.verb is not None),
    }
    if intents:
        chance = min(max(intents["general"], 1e-3), 1 - 1e-3)
        features["general.probe"] = math.log((1 - chance) / chance)
        features["general.chance"] = -chance
    for number, alignment in enumerate(alignments, 1):
        cosines = alignment.cosines
        nearest = [max(scores) for scores in zip(*alignment.word_scores, strict=True)]
        topical = [nearest[position] for position in _topical(alignment, reading)]
        features |= {
            f"topic.anywhere.{number}": max(cosines),
            f"topic.purpose.{number}": max(cosines[position] for position in profile.purpose),
            f"topic.prompt_words.{number}": _mean(nearest),
            f"topic.unrelated_words.{number}": -math.log1p(sum(max(0, 1 - s / _RELATED) for s in topical)),
        }
    return features


def _meaning(
    function: FunctionProfile,
    alignment: Alignment,
    scores: Sequence[float],
    topical: Sequence[int],
    usual: Sequence[float],
    number: int,
) -> Features:
    cosines = alignment.cosines
    whole = cosines[function.whole]
    elsewhere = [cosines[position] for position in (*function.details, *function.notes)]
    parameters = cosines[function.parameters[0]] if function.parameters else cosines[function.name]
    distinctive = sum(score - floor for score, floor in zip(scores, usual, strict=True) if score > floor)
    return {
        f"name.cosine.{number}": cosines[function.name],
        f"name.covered.{number}": alignment.coverage[function.name],
        f"description.whole.{number}": whole,
        f"description.opening.{number}": cosines[function.opening],
        f"description.best.{number}": max(whole, cosines[function.opening], parameters, *elsewhere),
        f"description.covered.{number}": alignment.coverage[function.whole],
        f"description.prompt_words.{number}": _mean(scores),
        f"description.topic_words.{number}": _mean([scores[position] for position in topical] or scores),
        f"description.nearest_word.{number}": max(scores, default=0.0),
        f"description.distinctive_words.{number}": distinctive / math.sqrt(len(scores) or 1),
        f"parameters.cosine.{number}": parameters,
    }


def _shared_words(function: FunctionProfile, reading: Reading, rarity: Mapping[str, float]) -> Features:
    shared = {
        term: trust * rarity[term] for term, trust in reading.terms.items() if term in function.all_terms
    }
    if not shared:
        return {}

    def within(terms: frozenset[str]) -> float:
        return sum(weight for term, weight in shared.items() if term in terms)

    return {
        "name.words": within(function.name_terms) / (math.fsum(rarity[t] for t in function.name_terms) or 1),
        "name.nouns": len(function.noun_terms & shared.keys()) / (len(function.noun_terms) or 1),
        "description.words": math.log1p(within(function.description_terms)),
        "description.notes": math.log1p(within(function.note_terms)),
        "description.any_words": math.log1p(sum(shared.values())),
        "description.share": len(shared) / len(reading.words),
        "parameters.words": math.log1p(within(function.parameter_terms)),
        "parameters.choice": float(any(choice <= shared.keys() for choice in function.choices)),
    }


def _values(function: FunctionProfile, reading: Reading) -> Features:
    given, takes = reading.kinds, function.takes
    features = {f"takes.{kind}": 1.0 for kind in given if takes[kind]}
    for kind in function.needs:
        # A bare number reads as an id, but may as well be an amount.
        if not given[kind] and not (kind is Kind.NUMBER and given[Kind.ID]):
            features[f"lacks.{kind}"] = -1.0
    if ids := given[Kind.ID]:
        needed = len(function.needs.get(Kind.ID, ()))
        features["takes.id.needed"] = float(needed > 0)
        features["takes.id.several"] = float(ids > 1 and takes[Kind.ID] > 1)
        features["lacks.id.another"] = -float(ids < needed)
        features["takes.id.unused"] = -float(not takes[Kind.ID] and not takes[Kind.NUMBER])
    if function.searches and reading.words:
        features["search.strange_words"] = 1 - len(reading.known) / len(reading.words)
    if function.personal:
        features["personal.yes" if reading.is_personal else "personal.no"] = (
            1.0 if reading.is_personal else -1.0
        )
    return features


def _effect(function: FunctionProfile, reading: Reading) -> Features:
    """A function that does not say what it does is neither helped nor harmed."""
    if function.effect is None:
        return {}
    reads = function.effect is Effect.READ
    return {
        "effect.verb": float(reading.verb is function.effect),
        "effect.question": -float(reading.is_question and not reads),
        "effect.other_verb": -float(reading.verb is not None and (reading.verb is Effect.READ) != reads),
    }


def _intent_fits(intents: Mapping[str, float]) -> dict[tuple[Effect | None, bool], Features]:
    """How well each kind of function fits, from 0 for the best fit downwards."""
    changes = {effect: intents[effect] for effect in Effect if effect is not Effect.READ}
    reading, changing = intents["list"] + intents["get"], sum(changes.values())
    best = max(reading, changing)

    def fit(chance: float, best: float) -> float:
        return math.log(0.02 + 0.98 * chance / (best + 1e-9))

    fits: dict[tuple[Effect | None, bool], Features] = {}
    for many in (True, False):
        count = fit(intents["list" if many else "get"], max(intents["list"], intents["get"]))
        fits[Effect.READ, many] = {"effect.reads": fit(reading, best), "count.fit": count * reading}
        for effect, chance in changes.items():
            kind = fit(chance, max(changes.values())) * changing
            fits[effect, many] = {"effect.changes": fit(changing, best), "effect.kind": kind}
    return fits


def _topical(alignment: Alignment, reading: Reading) -> list[int]:
    """The positions of the aligned words that are no part of a value."""
    return [
        position
        for position, (start, end) in enumerate(alignment.word_spans)
        if not any(start < stop and end > begin for _, begin, stop in reading.values)
    ]


def _mean(numbers: Sequence[float]) -> float:
    return sum(numbers) / len(numbers) if numbers else 0.0
