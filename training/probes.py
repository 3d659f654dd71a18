"""Trains the linear readings of a prompt's manner vector."""

from collections.abc import Sequence

from corpus import Prompt, read_general, read_intents
from examples import FOLDS, Example, agents
from fitting import fit_classes, fit_line

from cuelight.matching.encoder import Collection, Encoder
from cuelight.matching.features import function_features
from cuelight.matching.heads import INTENTS
from cuelight.matching.messages import Alignment
from cuelight.matching.models import Model
from cuelight.matching.reading import read

ALL = -1
Probe = list[list[float]]


def fit_probes(
    encoder: Encoder, model: Model, languages: Sequence[str], aligned: Sequence[tuple[Example, Alignment]]
) -> dict[int, Probe]:
    """A probe for each fold that leaves it out, and one that has seen ALL."""
    intents = _intents(encoder, model, languages)
    similarities = [(e.fold, found.manner, _similarity(e, found)) for e, found in aligned if e.expected]

    def without(fold: int, rows: Sequence[tuple[int, list[float], float]]) -> list[Sequence]:
        return list(zip(*(row[1:] for row in rows if row[0] != fold), strict=True))

    return {
        fold: fit_classes(*without(fold, intents)) + fit_line(*without(fold, similarities))
        for fold in range(ALL, FOLDS)
    }


def _intents(encoder: Encoder, model: Model, languages: Sequence[str]) -> list[tuple[int, list[float], int]]:
    folded: list[tuple[int, Prompt]] = [
        *((n % FOLDS, p) for n, (spec, _) in enumerate(agents()) for p in spec.prompts if p.function),
        *((n % FOLDS, prompt) for n, prompt in enumerate(read_general())),
        *((FOLDS, prompt) for prompt in read_intents()),
    ]
    folded = [(fold, prompt) for fold, prompt in folded if prompt.language in languages]
    encoder.encode(model, [prompt.text for _, prompt in folded], by_word=True)
    anything = Collection(model, [folded[0][1].text], ((0,),))
    return [(fold, encoder.align(anything, p.text).manner, INTENTS.index(p.intent)) for fold, p in folded]


def _similarity(example: Example, alignment: Alignment) -> float:
    rows = function_features(example.profile, read(example.prompt.text, example.profile), alignment, {})
    return rows[example.answer]["description.best"]
