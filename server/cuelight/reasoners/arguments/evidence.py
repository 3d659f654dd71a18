"""Scores a mention as the value of a slot: by its kind, the words around it and its preposition."""

from cuelight.matching.language import word_set
from cuelight.matching.lexical import stem
from cuelight.reasoners.arguments import english
from cuelight.reasoners.arguments.context import MEASURES, Context
from cuelight.reasoners.arguments.holds import Holds
from cuelight.reasoners.arguments.mentions import Kind, Mention
from cuelight.reasoners.arguments.slots import Form, Slot

ENOUGH = 1.0
"""The score from which a mention is taken as a value."""


def _weights(**by_kind: float) -> dict[Kind, float]:
    return {Kind[kind.upper()]: weight for kind, weight in by_kind.items()}


# How likely a mention of each kind is to be a slot's value, before anything around it is read.
_AFFINITY = {
    Holds.ID: _weights(code=1.3, compound=0.1, number=1.0, quoted=0.4, email=0.6, name=-0.5, word=-0.7),
    Holds.NUMBER: _weights(number=0.65, article=-0.5),
    Holds.LIMIT: _weights(number=0.3),
    Holds.YEAR: _weights(year=1.5),
    Holds.DATE: _weights(day=1.3),
    Holds.TIME: _weights(clock=1.3),
    Holds.DATETIME: _weights(day=1.2, clock=1.3),
    Holds.EMAIL: _weights(email=1.6),
    Holds.URL: _weights(url=1.8, code=-0.1, quoted=-0.1),
    Holds.PERSON: _weights(name=0.9, quoted=0.7, email=1.5, code=0.1, compound=0.0, phrase=0.0, word=-0.6),
    Holds.PLACE: _weights(
        name=0.7, address=1.1, postcode=1.3, number=-0.3, quoted=0.6, phrase=0.0, word=-0.6
    ),
    Holds.NAME: _weights(quoted=1.0, name=0.85, code=0.85, compound=0.5, phrase=0.35, word=-0.5),
    Holds.LABEL: _weights(
        quoted=0.6, name=0.55, code=0.5, compound=0.5, url=0.3, phrase=0.2, number=-0.4, word=-0.4
    ),
    Holds.QUERY: _weights(quoted=1.3),
    Holds.TEXT: _weights(quoted=1.2),
    Holds.EXPRESSION: _weights(quoted=-0.2, code=-0.2),
}
_OPTION_AFFINITY = {"enum": 1.7, "code": 1.5, "description": 1.45, "custom": 1.2, "part": 1.1}

_LEADS = {
    Holds.PERSON: dict.fromkeys(["by", "to", "for", "with", "from", "of", "is", "does", "did", "has"], 0.25)
    | dict.fromkeys(["in", "on", "at", "near", "about"], -0.5),
    Holds.PLACE: dict.fromkeys(["in", "near", "around", "at", "to", "from"], 0.5) | {"for": 0.2, "by": -0.5},
    Holds.NAME: dict.fromkeys(["on", "at", "about", "for", "to", "of", "is", "with", "from"], 0.15)
    | {"in": -0.1},
    Holds.LABEL: dict.fromkeys(["with", "for", "on", "of"], 0.15) | {"in": 0.35},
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
_COUNTERS = word_set("quantity qty count")
_CLOSED_SETS = word_set("status state priority severity sort order direction format unit units mode")
_GOODS = word_set("item items product dish food")
_STAMPS = word_set("created modified updated")


def labelling(slot: Slot, mention: Mention, context: Context) -> float:
    """How strongly the words around a mention name this slot."""
    # An amount stands before its unit ("6 hours"), and an id after its noun ("ticket 6").
    counts = slot.holds in (Holds.NUMBER, Holds.LIMIT)
    forward = 1.1 if counts else 0.4 if slot.holds is Holds.ID else 0.95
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
    if slot.holds is Holds.YEAR and mention.kind is Kind.DAY:
        return 1.4 if (mention.value.last_day - mention.value.day).days > 360 else 0.2
    if slot.holds is Holds.CHOICE and mention.kind is Kind.DAY:
        return 1.2 if "monday" in slot.options and mention.value.day == mention.value.last_day else None
    return _AFFINITY.get(slot.holds, {}).get(mention.kind)


def end_of(slot: Slot) -> int:
    """-1 for the start of a range or a journey, 1 for its end, 0 for neither."""
    if slot.holds is Holds.PERSON and len(slot.names) > 1:
        return 0  # As in `assignedTo`.
    ends = ((name in _UPPER_NAMES) - (name in _LOWER_NAMES) for name in slot.names)
    return next(filter(None, ends), 0)


def score(slot: Slot, mention: Mention, context: Context, label: float, rival: float, form: Form) -> float:
    """`label` is how strongly the surroundings name this slot, and `rival` any slot at all."""
    total = (affinity(slot, mention) or 0.0) - mention.doubt
    total += 1.1 * label - 0.9 * max(0.0, rival - label - 0.2) + 0.45 * (context.linked and label > 0.6)
    total += 0.45 * slot.needed + 0.4 * (len(form.slots) == 1) + 0.2 * (slot is form.slots[0])
    total += _led_into(slot, context, form)
    if mention.kind is Kind.ARTICLE and _is_length_of_time(slot, context):
        total += 1.3
    elif mention.kind is Kind.ARTICLE:
        total += 1.1 * (
            slot.row_of is not None and context.before_noun and not _COUNTERS.isdisjoint(slot.names)
        )
    elif mention.kind is Kind.NUMBER:
        total += _as_number(slot, context, label, form)
    elif mention.option:
        total += _as_option(slot, mention, context)
    else:
        total += _as_words(slot, mention, context, label, form)
    if label < 0.5 and not _STAMPS.isdisjoint(slot.names) and form.creates:
        total -= 1.0  # The server sets these.
    return total


def _is_length_of_time(slot: Slot, context: Context) -> bool:
    """As "for a week" is, to a slot that counts days."""
    leads = context.lead in ("for", "last", "past") or context.is_all
    return bool(slot.unit_seconds) and leads and _counts_time(context)


def _counts_time(context: Context) -> bool:
    return any(english.seconds_in(word) and tie == 1 for word, tie in context.after[:1])


def _led_into(slot: Slot, context: Context, form: Form) -> float:
    weight = _LEADS.get(slot.holds, {}).get(context.lead, 0.0)
    weight = max(weight, 0.0) if len(form.slots) == 1 else weight
    if end := end_of(slot):
        if not context.lead and context.is_followed_by_to:
            return 0.5 * -end  # "Madrid to Oslo".
        bound_for = context.lead == "for" and slot.holds is Holds.PLACE
        return weight + 0.5 * end * (
            (bound_for or context.lead in _UPPER_LEADS) - (context.lead in _LOWER_LEADS)
        )
    return weight + 0.4 * (context.lead == slot.names[-1])


def _as_number(slot: Slot, context: Context, label: float, form: Form) -> float:
    """A number that counts the function's results is a limit, and one that counts anything is no id."""
    if slot.holds is Holds.LIMIT and _counts_time(context) and context.after[0][0] not in slot.cues:
        return -1.5
    if label > 0.6:
        return 0.0
    if _is_length_of_time(slot, context):
        return 0.4
    if slot.holds is Holds.LIMIT:
        counted = form.subject | form.described | {"result", "last", "first", "latest", "recent", "best"}
        return 0.8 * any(word in counted for word, _ in context.after[:2])
    if slot.options:
        return -0.5  # Its numbers are codes, which people say by name.
    if slot.holds is Holds.ID and (context.spelt or context.lead in _LEADS[Holds.LIMIT]):
        return -1.5
    # A plain number that must be given takes any unit. One that names its unit takes no other.
    unit = context.after[0][0] if context.after and context.after[0][1] == 1 else ""
    has_unit = not MEASURES.isdisjoint(map(stem, slot.names))
    takes_any = slot.holds is Holds.NUMBER and slot.needed and not has_unit
    if unit in MEASURES and not (takes_any and unit in english.CURRENCIES | {"%"}):
        return -1.5
    counts = context.counts or (context.before_noun and slot.holds is not Holds.ID)
    if counts and not takes_any and _COUNTERS.isdisjoint(slot.names):
        return -0.8
    return _among_ids(slot, context, form) if slot.holds is Holds.ID else 0.0


def _among_ids(slot: Slot, context: Context, form: Form) -> float:
    """In "homework 46 in 310", the first is the function's own object and the second is what holds it."""
    if sum(other.holds is Holds.ID for other in form.slots) < 2:
        return 0.0
    holds_it = slot is form.slots[0] and slot.names != ("id",)
    if context.after_noun and not slot.needed:
        return -0.4  # The noun would have named this slot.
    contained = context.lead in ("in", "of", "from", "for", "to")
    return 0.3 if contained and holds_it else -0.3 if context.after_noun and holds_it else 0.0


def _as_option(slot: Slot, mention: Mention, context: Context) -> float:
    if context.lead in english.NEGATIONS:
        return 0.0 if "exclud" in slot.cues else -2.0
    # "Open ticket 5" starts with a verb, and gives no status.
    return -1.5 * (context.is_order and mention.value in ("open", "Open", "draft", "Draft"))


def _as_words(slot: Slot, mention: Mention, context: Context, label: float, form: Form) -> float:
    if label >= 0.75:
        return 0.0
    if (
        mention.kind is Kind.WORD
        or slot.is_closed
        or (slot.holds is Holds.LABEL and not _CLOSED_SETS.isdisjoint(slot.names))
    ):
        return -0.7
    if mention.kind is Kind.QUOTED:
        prose = " " in mention.value and not mention.value.istitle()
        return -0.5 * (prose and slot.holds in (Holds.PERSON, Holds.LABEL, Holds.ID, Holds.PLACE))
    if slot.holds is Holds.LABEL and context.qualifies:
        return 0.3
    placed = context.lead in english.PREPOSITIONS - {"up", "off", "out"}
    if mention.kind is Kind.PHRASE and slot.holds is Holds.PERSON:
        return 0.3 * (mention.stop - mention.start == 2) - 0.4 * bool(context.article)
    if mention.kind is Kind.PHRASE and slot.holds is Holds.PLACE:
        return 0.0 if placed or context.is_all else -0.6
    if slot.holds is Holds.LABEL and len(form.slots) > 1 and not placed and label < 0.3:
        # Being required is no reason to believe that some stray word is the value.
        return -0.9 * (slot.needed and mention.kind in (Kind.PHRASE, Kind.NAME, Kind.COMPOUND))
    if (
        mention.kind is Kind.PHRASE
        and slot.row_of is None
        and context.article in ("a", "an")
        and form.creates
        and _GOODS.isdisjoint(slot.names)
    ):
        return -0.6  # "A guest" has no name yet.
    return 0.3 * (slot.row_of is not None and mention.kind is Kind.PHRASE)
