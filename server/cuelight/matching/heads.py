"""The trained weights. `training/train.py` makes the files in weights/ from model-labelled prompts."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from operator import mul

from attrs import frozen

from cuelight.matching.models import ENGLISH, MULTILINGUAL, PASSAGES, Model

INTENTS = ("list", "get", "create", "update", "delete", "act", "general")

# The models whose evidence each head weighs. The first one's manner vector feeds the probe.
MODELS_OF_HEAD: Mapping[str, tuple[Model, ...]] = {
    "english": (ENGLISH, PASSAGES),
    "multilingual": (MULTILINGUAL,),
    "other_model": (ENGLISH,),
    "lexical": (),
}


@frozen
class Head:
    probe: Sequence[Sequence[float]]
    """Linear readings of the manner vector, bias first: each intent, then explicitness. May be empty."""
    rank: Mapping[str, float]
    gate: Mapping[str, float]
    gate_bias: float
    """Set so that a function is selected from a relevance of one half."""
    usual: Mapping[str, float]
    """The mean of each gate feature over prompts that need a function."""


@cache
def load_head(name: str) -> Head:
    return Head(**json.loads(files(__package__).joinpath("weights", f"{name}.json").read_bytes()))


def intents_of(probe: Sequence[Sequence[float]], manner: Sequence[float]) -> dict[str, float]:
    """The chance of each intent, and `explicitness`: the similarity that the right function should have.

    "Hand 5 to Ana" is like no description, even the right one. "Book a flight to Lima" should find its like.
    """
    if not probe:
        return {}
    inputs = (1.0, *manner)
    *logits, explicitness = (sum(map(mul, row, inputs)) for row in probe)
    return dict(zip(INTENTS, softmax(logits), strict=True), explicitness=explicitness)


def weigh(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    return sum([weights[name] * value for name, value in features.items() if name in weights])


def softmax(logits: Sequence[float]) -> list[float]:
    highest = max(logits)
    odds = [math.exp(logit - highest) for logit in logits]
    total = sum(odds)
    return [each / total for each in odds]
