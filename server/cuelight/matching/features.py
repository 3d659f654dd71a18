"""The evidence for and against each function, as named numbers.

A name starts with the cause that explanations put it down to. Evidence against is negative, so every
trained weight is at least zero and no explanation can run against common sense.
"""

import math
from collections.abc import Mapping, Sequence

from cuelight.matching.cues import Kind
from cuelight.matching.effects import Effect
from cuelight.matching.language import is_english, word_set
from cuelight.matching.messages import Alignment
from cuelight.matching.profile import FunctionProfile, Profile
from cuelight.matching.reading import Reading

Features = dict[str, float]

# Cosines between words: below the first they are unrelated, and above the second they mean the same.
_UNRELATED, _RELATED = 0.2, 0.4
_SECOND_MODEL = 1 / 3
_TERSE = math.log1p(4)
_WHEN_LONG = {
    f"description.{name}": f"description.{name}.long"
    for name in word_set("whole opening covered prompt_words nearest_word distinctive_words words any_words")
}


def blend(alignments: Sequence[Alignment]) -> Alignment | None:
    """Two models err in different places, so their average is better than either."""
    if len(alignments) < 2:
        return alignments[0] if alignments else None
    first, second = alignments

    def mix(ones: Sequence[float], others: Sequence[float]) -> list[float]:
        return [a + _SECOND_MODEL * (b - a) for a, b in zip(ones, others, strict=False)]

    return Alignment(
        mix(first.cosines, second.cosines),
        mix(first.coverage, second.coverage),
        first.word_spans[: len(second.word_spans)],  # One model may stop reading a long prompt sooner.
        list(map(mix, first.word_scores, second.word_scores)),
        first.manner,
    )


def function_features(
    profile: Profile, reading: Reading, alignment: Alignment | None, intents: Mapping[str, float]
) -> list[Features]:
    """`intents` is empty when the model has no probe."""
    fits = _intent_fits(intents) if intents else {}
    rows = [
        _shared_words(function, reading, profile.rarity)
        | _values(function, reading)
        | _effect(function, reading)
        | fits.get((function.effect, function.reads_many), {})
        for function in profile.functions
    ]
    if alignment:
        topical = _topical(alignment, reading)
        usual = [max(_UNRELATED, _mean(scores[:-1])) for scores in zip(*alignment.word_scores, strict=True)]
        for row, function, scores in zip(rows, profile.functions, alignment.word_scores, strict=False):
            row |= _meaning(function, alignment, scores, topical, usual)
    # The more a prompt says about its subject, the more the subject counts against its wording.
    if (fullness := min(1.0, math.log1p(len(reading.words)) - _TERSE)) > 0:
        for row in rows:
            row |= {long: fullness * row[name] for name, long in _WHEN_LONG.items() if name in row}
    return rows


def prompt_features(
    profile: Profile, reading: Reading, alignment: Alignment | None, intents: Mapping[str, float]
) -> Features:
    """Whether the prompt is for this agent at all. Its number of functions is deliberately left out."""
    strange = [word for word in reading.topic_words if word not in reading.known]
    features = {
        "topic.known_words": 1 - len(strange) / len(reading.topic_words) if reading.topic_words else 0.0,
        "topic.strange_words": -math.log1p(len(strange)),
        "topic.length": -math.log1p(len(reading.words)),
        "general.small_talk": -float(reading.is_small_talk),
        "general.has_value": float(bool(reading.values)),
        "general.has_verb": float(reading.verb is not None),
        # Cosines run lower across languages than within one.
        "topic.other_language": float(is_english(reading.text[:1000]) != profile.is_english),
    }
    if alignment and intents:
        features["general.chance"] = -intents["general"]
        features["topic.explicitness"] = -intents["explicitness"]
        features["topic.shortfall"] = -max(0.0, intents["explicitness"] - max(alignment.cosines))
    if alignment:
        cosines = alignment.cosines
        nearest = [max(scores) for scores in zip(*alignment.word_scores, strict=True)]
        unrelated = sum(max(0, 1 - nearest[position] / _RELATED) for position in _topical(alignment, reading))
        features |= {
            "topic.anywhere": max(cosines),
            "topic.purpose": max(cosines[position] for position in profile.purpose),
            "topic.prompt_words": _mean(nearest),
            "topic.unrelated_words": -math.log1p(unrelated),
        }
    return features


def _meaning(
    function: FunctionProfile,
    alignment: Alignment,
    scores: Sequence[float],
    topical: Sequence[int],
    usual: Sequence[float],
) -> Features:
    cosines = alignment.cosines
    whole, opening = cosines[function.whole], cosines[function.opening]
    elsewhere = [cosines[position] for position in (*function.details, *function.notes)]
    parameters = cosines[function.parameters[0]] if function.parameters else cosines[function.name]
    distinctive = sum(score - floor for score, floor in zip(scores, usual, strict=True) if score > floor)
    return {
        "name.cosine": cosines[function.name],
        "name.covered": alignment.coverage[function.name],
        "description.whole": whole,
        "description.opening": opening,
        "description.best": max(whole, opening, parameters, *elsewhere),
        "description.covered": alignment.coverage[function.whole],
        "description.prompt_words": _mean(scores),
        "description.topic_words": _mean([scores[position] for position in topical] or scores),
        "description.nearest_word": max(scores, default=0.0),
        "description.distinctive_words": distinctive / math.sqrt(len(scores) or 1),
        "parameters.cosine": parameters,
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
        features["takes.id.several"] = float(ids > 1 and needed > 1)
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
