"""Scores a mention as the value of a slot: by its kind, the words around it and its preposition."""

from collections.abc import Sequence

from attrs import frozen

from cuelight.reasoners.arguments import english
from cuelight.reasoners.arguments.english import word_set
from cuelight.reasoners.arguments.mentions import Kind, Mention
from cuelight.reasoners.arguments.slots import Form, Holds, Slot
from cuelight.reasoners.arguments.words import Prompt

ENOUGH = 1.0
"""The score from which a mention is taken as a value."""

# How likely a mention of each kind is to be a slot's value, before anything around it is read.
_AFFINITY: dict[Holds, dict[Kind, float]] = {
    Holds.ID: {Kind.CODE: 1.3, Kind.NUMBER: 0.85, Kind.QUOTED: 0.4, Kind.EMAIL: 0.6, Kind.NAME: -0.5, Kind.WORD: -0.7},
    Holds.NUMBER: {Kind.NUMBER: 0.55, Kind.ARTICLE: -0.5},
    Holds.LIMIT: {Kind.NUMBER: 0.3},
    Holds.YEAR: {Kind.YEAR: 1.5, Kind.DAY: 0.9},
    Holds.DATE: {Kind.DAY: 1.3},
    Holds.TIME: {Kind.CLOCK: 1.3},
    Holds.DATETIME: {Kind.DAY: 1.2, Kind.CLOCK: 1.3},
    Holds.EMAIL: {Kind.EMAIL: 1.6},
    Holds.URL: {Kind.URL: 1.8, Kind.CODE: -0.1, Kind.QUOTED: -0.1},
    Holds.PERSON: {Kind.NAME: 0.9, Kind.QUOTED: 0.7, Kind.EMAIL: 1.1, Kind.CODE: 0.1, Kind.PHRASE: 0.0, Kind.WORD: -0.6},
    Holds.PLACE: {Kind.NAME: 0.7, Kind.ADDRESS: 1.1, Kind.POSTCODE: 1.3, Kind.QUOTED: 0.6, Kind.PHRASE: 0.0, Kind.WORD: -0.6},
    Holds.NAME: {Kind.QUOTED: 1.0, Kind.NAME: 0.85, Kind.CODE: 0.5, Kind.PHRASE: 0.35, Kind.WORD: -0.5},
    Holds.LABEL: {Kind.QUOTED: 0.6, Kind.NAME: 0.45, Kind.CODE: 0.35, Kind.URL: 0.3, Kind.PHRASE: 0.15, Kind.NUMBER: -0.2, Kind.WORD: -0.4},
    Holds.QUERY: {Kind.QUOTED: 1.3},
    Holds.TEXT: {Kind.QUOTED: 1.2},
    Holds.EXPRESSION: {Kind.QUOTED: -0.2, Kind.CODE: -0.2},
}  # fmt: skip
_OPTION_AFFINITY = {"enum": 1.7, "code": 1.5, "description": 1.45, "custom": 1.2, "part": 1.1}

_LEADS = {
    Holds.PERSON: dict.fromkeys(["by", "to", "for", "with", "from", "of", "is", "does", "did", "has"], 0.25)
    | dict.fromkeys(["in", "on", "at", "near", "about"], -0.5),
    Holds.PLACE: dict.fromkeys(["in", "near", "around", "at", "to", "from"], 0.5) | {"for": 0.2, "by": -0.5},
    Holds.NAME: dict.fromkeys(["on", "at", "about", "for", "to", "of", "is"], 0.15),
    Holds.LABEL: dict.fromkeys(["with", "in", "for"], 0.1),
    Holds.LIMIT: dict.fromkeys(["top", "first", "last", "latest", "only", "newest"], 0.9),
    Holds.NUMBER: {"for": 0.15},
}

# The two ends of a range or a journey: how parameters are named for each, and how prompts lead into each.
_LOWER_NAMES = word_set(
    "min minimum from start begin origin source since after departure pickup lower old in"
)
_UPPER_NAMES = word_set(
    "max maximum to end destination target until before return arrival dropoff upper new out due"
)
_LOWER_LEADS = word_set("from since after between least over above more starting leaving departing")
_UPPER_LEADS = word_set("to until till through before by under below most less and - into ending returning")
_STAMPS = word_set("created modified updated")


@frozen
class Context:
    """The words around a mention, each with how closely it is tied to it."""

    before: Sequence[tuple[str, float]]
    after: Sequence[tuple[str, float]]
    lead: str
    """The word that leads into it, articles aside."""
    linked: bool
    """A word such as "is" or a colon ties it to the label before it."""


def context_of(prompt: Prompt, mention: Mention) -> Context:
    words = prompt.words
    index = mention.start - 1
    while prompt.gloss(index) in ("the", "a", "an", "than", "dollar", "euro", "pound", "my"):
        index -= 1
    before: list[tuple[str, float]] = []
    tie, reached_label, linked = 1.0, False, False
    for word in reversed(words[max(0, mention.start - 7) : mention.start]):
        if word.gloss in (".", "?", "!", ";", "\n") or word.role in ("number", "literal"):
            break
        links = word.gloss in english.LINKERS or word.gloss in ("dollar", "euro", "pound")
        if links and not reached_label:
            linked |= word.gloss in (":", "=", "is", "as", "be", "to", "called", "named", "titled")
        elif word.role in ("grammar", "mark"):
            before.append((word.stem, 0.0 if reached_label else tie))
            tie = 0.25 if reached_label or word.gloss in (",", "and") else 0.55
            reached_label = True
            continue
        else:
            reached_label = True
        before.append((word.stem, tie))
        tie *= 0.85 if reached_label else 1
    after: list[tuple[str, float]] = []
    tie = 1.0
    for word in words[mention.stop : mention.stop + 4]:
        if word.gloss in (".", "?", "!", ";", "\n", ",") or word.role in ("number", "literal"):
            break
        if word.role == "grammar" and word.gloss not in ("dollar", "euro", "pound"):
            tie *= 0.9 if word.gloss in ("as", "the", "or", "more", "a", "an", "'s") else 0.35
        else:
            after.append((word.stem, tie))
            tie *= 0.8
    return Context(before, after, prompt.gloss(index), linked)


def labelling(slot: Slot, mention: Mention, context: Context) -> float:
    """How strongly the words around a mention name this slot."""
    # An amount stands before its unit ("6 hours"), and an id after its noun ("ticket 6").
    counts = slot.holds in (Holds.NUMBER, Holds.LIMIT)
    forward = 1.1 if counts else 0.4 if slot.holds is Holds.ID else 0.85
    backward = 0.0 if mention.kind is Kind.ARTICLE else 1.0
    found: dict[str, float] = {}
    for around, weight in ((context.before, backward), (context.after, forward)):
        for word, tie in around:
            if word in slot.cues:
                found[word] = max(found.get(word, 0.0), slot.cues[word] * tie * weight)
    strongest = max(found.values(), default=0.0)
    return strongest + 0.3 * (sum(found.values()) - strongest)


def affinity(slot: Slot, mention: Mention) -> float | None:
    if mention.option:
        return _OPTION_AFFINITY[mention.option.source] + 0.1 * (mention.stop - mention.start - 1)
    return _AFFINITY.get(slot.holds, {}).get(mention.kind)


def end_of(slot: Slot) -> int:
    """-1 for the start of a range or a journey, 1 for its end, 0 for neither."""
    for name in slot.names:
        if name in _LOWER_NAMES or name in _UPPER_NAMES:
            return (
                0 if slot.holds is Holds.PERSON and len(slot.names) > 1 else 1 if name in _UPPER_NAMES else -1
            )
    return 0


def score(slot: Slot, mention: Mention, context: Context, label: float, rival: float, form: Form) -> float:
    """`label` is how strongly the surroundings name this slot, and `rival` any slot at all."""
    total = (
        (affinity(slot, mention) or 0.0) - mention.doubt + 1.1 * label - 0.7 * max(0.0, rival - label - 0.2)
    )
    total += 0.45 * slot.required + 0.35 * (len(form.slots) == 1)
    total += _LEADS.get(slot.holds, {}).get(context.lead, 0.0)
    if context.linked and label > 0.6:
        total += 0.45
    if end := end_of(slot):
        total += 0.5 * end * ((context.lead in _UPPER_LEADS) - (context.lead in _LOWER_LEADS))
    elif context.lead == slot.names[-1]:
        total += 0.4
    if label < 0.5 and not _STAMPS.isdisjoint(slot.names) and form.creates:
        total -= 1.0
    if mention.kind is Kind.NUMBER:
        total += _counting(slot, context, label, form)
    if mention.option and not context.lead and mention.stop == 1 and context.after:
        total -= 0.9  # "Open ticket 5" starts with a verb, and gives no status.
    if mention.option and context.lead in english.NEGATIONS and "exclud" not in slot.cues:
        total -= 2.0
    return total


def _counting(slot: Slot, context: Context, label: float, form: Form) -> float:
    """A number that counts the function's results is a limit, and one that counts anything is no id."""
    noun, tie = context.after[0] if context.after else ("", 0.0)
    if tie < 1 or label > 0.6:
        return 0.0
    if slot.holds is Holds.LIMIT:
        return 0.8 * any(word in form.subject | form.described for word, _ in context.after[:2])
    return -0.45 * (slot.holds is Holds.ID or noun not in slot.cues) * (slot.row_of is None)
