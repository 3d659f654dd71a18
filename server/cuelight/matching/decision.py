"""From the evidence about one prompt to its Match."""

from collections.abc import Sequence

from cuelight.matching.explanations import Explainer
from cuelight.matching.heads import Head, intents_of
from cuelight.matching.messages import Alignment
from cuelight.matching.profile import Profile
from cuelight.matching.reading import read
from cuelight.matching.result import Confidence, Match, Ranked, Tier
from cuelight.matching.scoring import score
from cuelight.matching.slots import available_functions, fill_slots

# A call is close when the runner-up, be it a function or none, has at least half the winner's chance.
_CLOSE_RATIO = 0.5
# Turns from this chance upwards are right about 19 times in 20: see docs/matching.md.
_CONFIDENT_CHANCE = 0.85


def decide(
    head: Head, profile: Profile, prompt: str, alignment: Alignment | None, model: str | None, notice: str
) -> Match:
    reading = read(prompt, profile)
    intents = intents_of(head.probe, alignment.manner) if alignment else {}
    general = intents["general"] >= 0.5 if intents else reading.is_small_talk
    if not profile.functions:
        return Match(prompt, (), (), None, Confidence.CONFIDENT, model, notice, 0.0, general)
    available = available_functions(profile, reading, alignment)
    scores = score(head, profile, reading, alignment, intents, available)
    slots = fill_slots(profile, reading, alignment, scores, available)
    best = scores.order[0]
    selected = profile.functions[best].function if scores.relevance >= 0.5 else None
    if selected:
        slots.setdefault(best, Tier.REASONER)
    ranked = [
        Ranked(each.function, scores.relevance * share, slots.get(position), available[position])
        for position, (each, share) in enumerate(zip(profile.functions, scores.shares, strict=True))
    ]
    return Match(
        prompt=prompt,
        ranking=tuple(ranked[position] for position in scores.order),
        matched=tuple(ranked[position] for position in slots),
        selected=selected,
        confidence=_confidence(scores.relevance, scores.shares),
        model=model,
        notice=notice,
        relevance=scores.relevance,
        general=general and not selected,
        explainer=Explainer(profile, reading, scores),
    )


def _confidence(relevance: float, shares: Sequence[float]) -> Confidence:
    second, first = sorted([0.0, *shares])[-2:]
    if relevance >= 0.5:
        chance, runner_up = relevance * first, max(relevance * second, 1 - relevance)
    else:
        chance, runner_up = 1 - relevance, relevance * first
    if runner_up >= _CLOSE_RATIO * chance:
        return Confidence.CLOSE_CALL
    return Confidence.CONFIDENT if chance >= _CONFIDENT_CHANCE else Confidence.LIKELY
