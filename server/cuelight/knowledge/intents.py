"""What kind of thing a prompt asks for: mail, a chart, a company's own knowledge, small talk and so on."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from statistics import fmean

from attrs import frozen

from cuelight.matching.encoder import Collection, Encoder, Wait
from cuelight.matching.models import Model

_NEAREST = 2
_CUE_BONUS = 0.2
_QUOTATION = re.compile(r'"[^"]*"|“[^”]*”')


@frozen(eq=False)
class Intent:
    name: str
    wants: str
    """Completes "The prompt asks for"."""
    capabilities: tuple[str, ...]
    """Those that serve it and nothing else."""
    cue: re.Pattern[str] | None
    examples: tuple[str, ...]


@frozen
class Fit:
    """How well one intent fits a prompt."""

    intent: Intent
    likeness: float
    cue: str
    """The prompt's words that ask for it outright."""

    @property
    def score(self) -> float:
        return self.likeness + _CUE_BONUS * bool(self.cue)


@cache
def intents() -> dict[str, Intent]:
    tables = tomllib.loads((files(__package__) / "intents.toml").read_text(encoding="utf-8"))
    return {
        name: Intent(
            name,
            table["wants"],
            tuple(table.get("capabilities", ())),
            re.compile(re.sub(r"\n\s*", "", table["cue"]), re.IGNORECASE) if "cue" in table else None,
            tuple(table["examples"]),
        )
        for name, table in tables.items()
    }


@cache
def examples(model: Model) -> Collection:
    return Collection(model, [example for intent in intents().values() for example in intent.examples])


def by_wording(prompt: str) -> list[Fit]:
    # What is asked for comes first. The rest of a long prompt, like a quotation, is material to work on.
    request = " ".join(_QUOTATION.sub('""', prompt[:300]).replace("’", "'").split())
    return [
        Fit(intent, 0.0, found.group() if intent.cue and (found := intent.cue.search(request)) else "")
        for intent in intents().values()
    ]


def with_meaning(fits: list[Fit], prompt: str, encoder: Encoder, model: Model, wait: Wait) -> list[Fit]:
    """Raises ModelUnavailable."""
    cosines = iter(encoder.compare(examples(model), prompt, wait))
    scored = []
    for fit in fits:
        own = sorted((next(cosines) for _ in fit.intent.examples), reverse=True)
        # The nearest examples may share only a subject with the prompt; the mean of all shares its kind.
        scored.append(Fit(fit.intent, (fmean(own[:_NEAREST]) + fmean(own)) / 2, fit.cue))
    return scored
