"""Weighs the evidence: which function fits best, and whether the prompt wants one at all."""

from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

from attrs import frozen

from cuelight.matching.features import Features, function_features, prompt_features
from cuelight.matching.heads import Head, softmax, weigh
from cuelight.matching.messages import Alignment
from cuelight.matching.profile import FunctionProfile, Profile
from cuelight.matching.reading import Reading

# They compare a function with its rivals, so in the gate they would stand for the number of functions.
_RELATIVE = ("description.distinctive_words", "search.", "count.")
# With no model and no shared word, nothing points to a function, and nothing rules one out either.
_UNSUPPORTED = 0.3


@frozen
class Scores:
    """Sequences are in the order of the agent's functions."""

    order: Sequence[int]
    """Best first, and the available before the rest."""
    logits: Sequence[float]
    shares: Sequence[float]
    """The chance of being the right one, if any is."""
    relevance: float
    causes: Sequence[Mapping[str, float]]
    """Each logit, split by cause."""
    doubts: Mapping[str, float]
    """How far each cause puts the gate's logit from that of a usual prompt that needs a function."""
    intents: Mapping[str, float]
    similarities: Sequence[float]
    """The cosine of the prompt with the nearest view. Empty without a model."""
    word_spans: Sequence[tuple[int, int]]
    word_scores: Sequence[Sequence[float]]


def score(
    head: Head,
    profile: Profile,
    reading: Reading,
    alignment: Alignment | None,
    intents: Mapping[str, float],
    available: Sequence[bool],
) -> Scores:
    rows = function_features(profile, reading, alignment, intents)
    causes = [_by_cause(head.rank, row) for row in rows]
    logits = [sum(each.values()) for each in causes]
    order = sorted(range(len(rows)), key=lambda position: (not available[position], -logits[position]))
    shares = softmax([logit if ok else -1e9 for logit, ok in zip(logits, available, strict=True)])
    of_prompt = prompt_features(profile, reading, alignment, intents)
    gate = gate_features(of_prompt, rows[order[0]], profile.functions[order[0]])
    relevance = softmax([head.gate_bias + weigh(head.gate, gate), 0])[0]
    if not available[order[0]] or not any(map(str.isalnum, reading.text)):
        relevance = 0.0
    elif not alignment and not reading.is_small_talk and profile.rarity.keys().isdisjoint(reading.terms):
        relevance = _UNSUPPORTED
    return Scores(
        order=order,
        logits=logits,
        shares=shares,
        relevance=relevance,
        causes=causes,
        doubts=_by_cause(head.gate, {name: gate.get(name, 0) - usual for name, usual in head.usual.items()}),
        intents=intents,
        similarities=[row["description.best"] for row in rows] if alignment else [],
        word_spans=alignment.word_spans if alignment else [],
        word_scores=[array("f", scores) for scores in alignment.word_scores] if alignment else [],
    )


def gate_features(of_prompt: Features, of_best: Features, best: FunctionProfile) -> Features:
    absolute = (name for name in of_best if not name.startswith(_RELATIVE) and not name.endswith(".long"))
    features = of_prompt | {name: of_best[name] for name in absolute}
    # A search or a new note may be about anything. Other functions leave foreign words unaccounted for.
    if not best.takes_free_text:
        features["topic.unaccounted_words"] = of_prompt.get("topic.unrelated_words", 0.0)
    return features


def _by_cause(weights: Mapping[str, float], features: Features) -> dict[str, float]:
    causes: defaultdict[str, float] = defaultdict(float)
    for name, value in features.items():
        if value and name in weights:
            causes[_cause(name)] += weights[name] * value
    return dict(causes)


@cache
def _cause(feature: str) -> str:
    """`takes.id.needed` comes under `takes.id`, and `name.cosine` under `name`."""
    parts = feature.split(".")
    return ".".join(parts[: 2 if parts[0] in ("takes", "lacks") else 1])
