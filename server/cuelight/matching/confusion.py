"""Finds functions that no prompt could easily tell apart."""

from collections.abc import Iterable

from cuelight.matching.cues import Kind
from cuelight.matching.profile import FunctionProfile, Profile
from cuelight.matching.result import ConfusablePair

# Pairs from the first cosine are looked at. Below the second, they must share most of their words too.
LEAST_COSINE, _SAME_COSINE = 0.65, 0.8


def confusable_pairs(profile: Profile, near: Iterable[tuple[int, int, float]]) -> list[ConfusablePair]:
    """Each function is paired with its nearest earlier rival only, so that hints stay few."""
    pairs: dict[int, ConfusablePair] = {}
    for earlier, later, cosine in sorted(near, key=lambda pair: -pair[2]):
        first, second = profile.functions[earlier], profile.functions[later]
        if later in pairs:
            continue
        if first.description_terms and _text(first) == _text(second):
            reason = "They have the same description."
        elif _shape(first) == _shape(second) and (cosine >= _SAME_COSINE or _share_words(first, second)):
            reason = (
                f"Their descriptions mean nearly the same (similarity {cosine:.2f}), "
                "and neither what they do nor the values that they require tells them apart."
            )
        else:
            continue
        pairs[later] = ConfusablePair(first.function, second.function, min(cosine, 1.0), reason)
    return [pairs[position] for position in sorted(pairs)]


def _text(function: FunctionProfile) -> list[str]:
    return function.function.description.casefold().split()


def _share_words(first: FunctionProfile, second: FunctionProfile) -> bool:
    """Apart from the verbs in their names, as in "list orders" and "get orders"."""
    ones, others = (each.description_terms - each.name_terms | each.noun_terms for each in (first, second))
    return len(ones & others) >= 0.8 * len(ones | others)


def _shape(function: FunctionProfile) -> tuple[object, ...]:
    """What the scorer has to go on besides meaning."""
    needs = {kind: len(names) for kind, names in function.needs.items() if kind is not Kind.TEXT}
    return function.effect, function.reads_many, function.personal, needs
