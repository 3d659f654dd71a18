"""Copilot's documented rules: which functions are available, and how its five slots fill.

Microsoft's pages on the orchestrator and on plugins give the order of the tiers and the two fives, but
no model or threshold. The thresholds here are ours.
"""

from collections.abc import Callable, Sequence

from cuelight.matching.lexical import terms
from cuelight.matching.messages import Alignment
from cuelight.matching.profile import ActionProfile, Profile
from cuelight.matching.reading import Reading
from cuelight.matching.result import Tier
from cuelight.matching.scoring import Scores
from cuelight.project.model import ActionKind

SLOTS = 5
ALWAYS_AVAILABLE_ACTIONS = 5

# An action's description matches when its cosine is this near to the best one's.
_ACTION_MARGIN = 0.12
# Matching is looser than selecting: a slot needs only a faint chance of being wanted.
_LEAST_RELEVANCE = 0.02
_LEAST_RELEVANCE_IF_GENERAL = 0.25
_LEAST_SHARE = 0.0005
_FAINT_COSINE = 0.15
_PLAIN_COSINE = 0.3
_ACTION_NAME_COSINE = 0.35


def available_functions(profile: Profile, reading: Reading, alignment: Alignment | None) -> list[bool]:
    """With more than five actions, their descriptions alone decide. Worker agents are no actions."""
    actions = [each for each in profile.actions if each.action.kind is not ActionKind.WORKER_AGENT]
    left_out: set[str] = set()
    if len(actions) > ALWAYS_AVAILABLE_ACTIONS:
        if alignment:
            fits = {each.action.id: alignment.cosines[each.description] for each in actions}
        else:
            fits = {each.action.id: len(each.description_terms & reading.terms.keys()) for each in actions}
        least = max(1e-6, max(fits.values()) - _ACTION_MARGIN)
        best = sorted(fits, key=lambda action_id: -fits[action_id])[:ALWAYS_AVAILABLE_ACTIONS]
        left_out = fits.keys() - {action_id for action_id in best if fits[action_id] >= least}
    return [each.function.action_id not in left_out for each in profile.functions]


def fill_slots(
    profile: Profile,
    reading: Reading,
    alignment: Alignment | None,
    scores: Scores,
    available: Sequence[bool],
) -> dict[int, Tier]:
    """The position of each matched function and its tier, in the order of the slots."""
    said = {*terms(reading.text), *reading.terms}
    is_general = scores.intents.get("general", 0) >= 0.5
    may_want_one = scores.relevance >= (_LEAST_RELEVANCE_IF_GENERAL if is_general else _LEAST_RELEVANCE)

    def by_description(position: int) -> bool:
        if not alignment:
            return not profile.functions[position].all_terms.isdisjoint(reading.terms)
        similarity = scores.similarities[position]
        in_the_running = scores.shares[position] >= _LEAST_SHARE or similarity >= _FAINT_COSINE
        return similarity >= _PLAIN_COSINE or (may_want_one and in_the_running)

    def by_action(matches: Callable[[ActionProfile], bool]) -> Callable[[int], bool]:
        ids = {each.action.id for each in profile.actions if matches(each)}
        return lambda position: profile.functions[position].function.action_id in ids

    tiers: dict[Tier, Callable[[int], bool]] = {
        Tier.NAME: lambda position: _is_said(profile.functions[position].name_terms, said),
        Tier.DESCRIPTION: by_description,
        Tier.ACTION_NAME: by_action(lambda action: _is_said(action.name_terms, said)),
        Tier.ACTION_MEANING: by_action(
            lambda action: alignment is not None and alignment.cosines[action.name] >= _ACTION_NAME_COSINE
        ),
    }
    slots: dict[int, Tier] = {}
    for tier, matches in tiers.items():
        for position in scores.order:
            if len(slots) == SLOTS:
                return slots
            if available[position] and matches(position):
                slots.setdefault(position, tier)
    return slots


def _is_said(name: frozenset[str], said: set[str]) -> bool:
    """Every word of the name must be there. Any one word would fill the slots with bystanders."""
    return bool(name) and name <= said
