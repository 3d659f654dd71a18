"""Trains the matcher's heads, prints how they do on unseen agents, and writes their weights.

Run `python training/train.py` after changing a feature, a view or the prompts.
"""

import json
import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from attrs import asdict, frozen
from examples import FOLDS, Example, align, examples
from fitting import fit_choice
from probes import ALL, Probe, fit_probes

from cuelight.matching import heads
from cuelight.matching.decision import decide
from cuelight.matching.encoder import Encoder
from cuelight.matching.features import Features, function_features, prompt_features
from cuelight.matching.heads import MODELS_OF_HEAD, Head, intents_of, weigh
from cuelight.matching.messages import Alignment
from cuelight.matching.models import PASSAGES
from cuelight.matching.reading import read
from cuelight.matching.result import Match
from cuelight.matching.scoring import gate_features
from report import print_report

WEIGHTS = Path(heads.__file__).parent / "weights"
RANK_PENALTY = 150
GATE_PENALTY = 10
# The share of prompts that is assumed to need a function.
WANTED_SHARE = 0.8


@frozen
class Turn:
    example: Example
    rows: list[Features]
    of_prompt: Features

    def gate(self, rank: dict[str, float]) -> Features:
        best = max(range(len(self.rows)), key=lambda position: weigh(rank, self.rows[position]))
        return gate_features(self.of_prompt, self.rows[best], self.example.profile.functions[best])


def train(encoder: Encoder, name: str) -> tuple[Head, list[tuple[Example, Match]]]:
    """The head, and each example's match by a head that never saw its agent."""
    # A small model stands in for whichever one a user may bring.
    models = (PASSAGES,) if name == "other_model" else MODELS_OF_HEAD[name]
    languages = ("en", "es", "fr", "de") if name == "multilingual" else ("en",)
    chosen = list(examples(languages))
    aligned = list(zip(chosen, align(encoder, models, chosen), strict=True))
    has_probe = name in ("english", "multilingual")
    probes = fit_probes(encoder, models[0], languages, aligned) if has_probe else defaultdict(list)
    # The weights must learn how far to trust the probe on prompts that it has not seen.
    turns = [turn_of(each, found, probes[each.fold]) for each, found in aligned]
    unseen = [fit_head([t for t in turns if t.example.fold != fold], probes[fold]) for fold in range(FOLDS)]
    outcomes = [
        (each, decide(unseen[each.fold], each.profile, each.prompt.text, found, None, ""))
        for each, found in aligned
    ]
    return fit_head(turns, probes[ALL]), outcomes


def turn_of(example: Example, alignment: Alignment | None, probe: Probe) -> Turn:
    intents = intents_of(probe, alignment.manner) if alignment else {}
    evidence = (example.profile, read(example.prompt.text, example.profile), alignment, intents)
    return Turn(example, function_features(*evidence), prompt_features(*evidence))


def fit_head(turns: Sequence[Turn], probe: Probe) -> Head:
    rank = fit_rank(
        [(turn.rows, turn.example.answer) for turn in turns if turn.example.expected and turn.rows[1:]]
    )
    gates = [(turn.gate(rank), turn.example.expected) for turn in turns]
    choices = [([{}, features | {"bias": 1.0}], int(bool(expected))) for features, expected in gates]
    gate = fit_choice(choices, GATE_PENALTY, free=["bias"])
    # This moves the gate from the examples' share of wanted prompts to the assumed one.
    bias = gate.pop("bias", 0.0) + _logit(WANTED_SHARE) - _logit(fmean(bool(name) for _, name in gates))
    wanted = [features for features, expected in gates if expected]
    usual = {name: round(fmean(features.get(name, 0) for features in wanted), 3) for name in gate}
    return Head(probe, rank, gate, round(bias, 3), usual)


def fit_rank(choices: Sequence[tuple[Sequence[Features], int]]) -> dict[str, float]:
    """A strong penalty spreads the weight over related features. One scale then undoes its timidity."""
    rank = fit_choice(choices, RANK_PENALTY)
    logits = [([{"logit": weigh(rank, row)} for row in rows], answer) for rows, answer in choices]
    scale = fit_choice(logits, penalty=0)["logit"]
    return {name: round(weight * scale, 3) for name, weight in rank.items()}


def write(name: str, head: Head) -> None:
    """A line for each weight, so that diffs can be read, except in the probe."""
    fields = asdict(head)
    rows = ",".join(f"\n  {json.dumps(row, separators=(',', ':'))}" for row in fields.pop("probe"))
    text = json.dumps(fields, indent=1).removesuffix("\n}") + f',\n "probe": [{rows}]\n}}\n'
    (WEIGHTS / f"{name}.json").write_text(text, encoding="utf-8", newline="\n")


def _logit(chance: float) -> float:
    return math.log(chance / (1 - chance))


def main() -> None:
    with Encoder() as encoder:
        for name in MODELS_OF_HEAD:
            head, outcomes = train(encoder, name)
            write(name, head)
            print_report(name, outcomes)


if __name__ == "__main__":
    main()
