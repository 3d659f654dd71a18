"""Scores a mention as the value of a slot: by its kind, the words around it and its preposition."""

import re
from collections.abc import Iterator, Sequence

from attrs import frozen

from cuelight.reasoners.arguments import english
from cuelight.reasoners.arguments.english import word_set
from cuelight.reasoners.arguments.mentions import Kind, Mention
from cuelight.reasoners.arguments.moments import CALENDAR
from cuelight.reasoners.arguments.slots import Form, Holds, Slot
from cuelight.reasoners.arguments.words import Prompt

ENOUGH = 1.0
"""The score from which a mention is taken as a value."""

# How likely a mention of each kind is to be a slot's value, before anything around it is read.
_AFFINITY: dict[Holds, dict[Kind, float]] = {
    Holds.ID: {Kind.CODE: 1.3, Kind.COMPOUND: 0.1, Kind.NUMBER: 1.0, Kind.QUOTED: 0.4, Kind.EMAIL: 0.6, Kind.NAME: -0.5, Kind.WORD: -0.7},
    Holds.NUMBER: {Kind.NUMBER: 0.65, Kind.ARTICLE: -0.5},
    Holds.LIMIT: {Kind.NUMBER: 0.3},
    Holds.YEAR: {Kind.YEAR: 1.5},
    Holds.DATE: {Kind.DAY: 1.3},
    Holds.TIME: {Kind.CLOCK: 1.3},
    Holds.DATETIME: {Kind.DAY: 1.2, Kind.CLOCK: 1.3},
    Holds.EMAIL: {Kind.EMAIL: 1.6},
    Holds.URL: {Kind.URL: 1.8, Kind.CODE: -0.1, Kind.QUOTED: -0.1},
    Holds.PERSON: {Kind.NAME: 0.9, Kind.QUOTED: 0.7, Kind.EMAIL: 1.5, Kind.CODE: 0.1, Kind.COMPOUND: 0.0, Kind.PHRASE: 0.0, Kind.WORD: -0.6},
    Holds.PLACE: {Kind.NAME: 0.7, Kind.ADDRESS: 1.1, Kind.POSTCODE: 1.3, Kind.NUMBER: -0.3, Kind.QUOTED: 0.6, Kind.PHRASE: 0.0, Kind.WORD: -0.6},
    Holds.NAME: {Kind.QUOTED: 1.0, Kind.NAME: 0.85, Kind.CODE: 0.85, Kind.COMPOUND: 0.5, Kind.PHRASE: 0.35, Kind.WORD: -0.5},
    Holds.LABEL: {Kind.QUOTED: 0.6, Kind.NAME: 0.55, Kind.CODE: 0.5, Kind.COMPOUND: 0.5, Kind.URL: 0.3, Kind.PHRASE: 0.2, Kind.NUMBER: -0.4, Kind.WORD: -0.4},
    Holds.QUERY: {Kind.QUOTED: 1.3},
    Holds.TEXT: {Kind.QUOTED: 1.2},
    Holds.EXPRESSION: {Kind.QUOTED: -0.2, Kind.CODE: -0.2},
}  # fmt: skip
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
_BEFORE_A_VALUE = word_set("the a an my than") | english.CURRENCIES
_MEASURES = word_set("day week month year hour minut min peopl person item result %") | english.CURRENCIES
_COUNTERS = word_set("quantity qty count")
_CLOSED_SETS = word_set("status state priority severity sort order direction format unit units mode")
_TRAILING_BOUND = re.compile(
    r"(?:\w+ )?(?:at |or )?(?:(?P<least>least|minimum|(?<=or )(?:more|above|higher))|most|max|(?<=or )(?:less|fewer))\b"
)
_GOODS = word_set("item items product dish food")
_STAMPS = word_set("created modified updated")


@frozen
class Context:
    """Where a mention stands in its prompt."""

    before: Sequence[tuple[str, float]]
    """The stems before it, each with how closely it is tied to it."""
    after: Sequence[tuple[str, float]]
    lead: str
    """The word that leads into it, articles aside."""
    linked: bool
    """A word such as "is" or a colon ties it to the label before it."""
    counts: bool
    """A noun follows it."""
    article: str
    """The one before it, if any."""
    spelt: bool
    """It starts with a letter, as a number in words does."""
    is_order: bool
    """It opens the prompt, and a definite object follows."""
    is_all: bool
    """It opens a prompt of a few words."""


def context_of(prompt: Prompt, mention: Mention, form: Form) -> Context:
    words = prompt.words
    before, linked = _before(prompt, mention, form)
    numbered = any(word.role in ("number", "literal") for word in words[1:3])

    return Context(
        before,
        list(_after(prompt, mention, form)),
        _lead(prompt, mention),
        linked,
        counts=any(word.role == "content" for word in words[mention.stop : mention.stop + 1]),
        article=prompt.gloss(mention.start - 1)
        if prompt.gloss(mention.start - 1) in english.ARTICLES
        else "",
        spelt=words[mention.start].text[0].isalpha(),
        is_order=mention.start == 0 and (numbered or prompt.gloss(1) in english.ARTICLES),
        is_all=mention.start == 0 and len(words) <= 3,
    )


def _lead(prompt: Prompt, mention: Mention) -> str:
    index = mention.start - 1
    while prompt.gloss(index) in _BEFORE_A_VALUE:
        index -= 1
    bound = [prompt.gloss(after) for after in range(mention.stop, mention.stop + 3)]
    if mention.kind is Kind.NUMBER and (trailing := _TRAILING_BOUND.match(" ".join(bound))):
        return "least" if trailing["least"] else "most"
    lead, earlier = prompt.gloss(index), prompt.gloss(index - 1)
    if earlier in ("less", "more", "before", "after", "near") and lead in ("of", "as", "to", "that"):
        return earlier
    if mention.kind is Kind.DAY and mention.value.day != mention.value.last_day and lead in ("of", "from"):
        return "in"  # "From last month" takes in all of it.
    if prompt.language == "en":
        return lead
    # "De" and "von" mean "from" as well as "of", and "à" means "at" unless it ends a range.
    ends_range = any(word.role in ("number", "literal") for word in prompt.words[max(index - 2, 0) : index])
    if (
        lead == "to"
        and mention.kind is Kind.CLOCK
        and (not ends_range or prompt.gloss(index - 1) in CALENDAR)
    ):
        return "at"
    partitive = mention.kind is Kind.PHRASE and prompt.words[index].text.lower() in ("des", "du")
    return "from" if lead == "of" and not partitive else "" if partitive else lead


def _before(prompt: Prompt, mention: Mention, form: Form) -> tuple[list[tuple[str, float]], bool]:
    before: list[tuple[str, float]] = []
    tie, reached_label, linked = 1.0, False, False
    for index in range(mention.start - 1, max(-1, mention.start - 8), -1):
        word = prompt.words[index]
        if word.gloss in english.SENTENCE_ENDS:
            break
        if word.role in ("number", "literal"):
            tie, reached_label = 0.2, True
        elif not reached_label and (word.gloss in english.LINKERS or word.gloss in english.CURRENCIES):
            linked |= word.gloss in (":", "=", "is", "as", "be", "to", "called", "named", "titled")
            before.append((word.stem, tie))
        elif word.role in ("grammar", "mark"):
            before.append((word.stem, 0.0 if reached_label else tie))
            tie, reached_label = min(tie, 0.25 if reached_label or word.gloss in (",", "and") else 0.55), True
        else:
            # The "bedrooms" of "3 bedrooms" already labels the number before it.
            spoken_for = index > 0 and prompt.words[index - 1].role == "number" and word.gloss.endswith("s")
            # A function's own noun says what is wanted, and labels only what stands right beside it.
            if tie > 0.8 or word.stem not in form.title:
                before.append((word.stem, tie * (0.4 if spoken_for and not linked else 1)))
            tie, reached_label = tie * 0.85, True
    return before, linked


def _after(prompt: Prompt, mention: Mention, form: Form) -> Iterator[tuple[str, float]]:
    tie = 1.0
    for word in prompt.words[mention.stop : mention.stop + 4]:
        if word.gloss in english.SENTENCE_ENDS or word.gloss == "," or word.role in ("number", "literal"):
            return
        if word.role == "grammar" and word.gloss not in english.CURRENCIES:
            linking = word.gloss in ("as", "or", "more", "'s", "is") or (
                tie < 1 and word.gloss in english.ARTICLES
            )
            tie *= 0.9 if linking else 0.35
        else:
            # A verb points at its object, which comes after it.
            verb = word.role == "everyday" and word.stem not in form.subject and word.stem not in _MEASURES
            if tie > 0.7 or word.stem not in form.title:
                yield word.stem, tie * (0.4 if verb else 1)
            tie *= 0.6 if mention.kind is Kind.NUMBER else 0.8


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
    total = (affinity(slot, mention) or 0.0) - mention.doubt
    total += 1.1 * label - 0.9 * max(0.0, rival - label - 0.2) + 0.45 * (context.linked and label > 0.6)
    total += 0.45 * slot.needed + 0.4 * (len(form.slots) == 1) + 0.2 * (slot is form.slots[0])
    total += _led_into(slot, context, form)
    if mention.kind is Kind.ARTICLE:
        total += 1.1 * (slot.row_of is not None and context.counts and not _COUNTERS.isdisjoint(slot.names))
    elif mention.kind is Kind.NUMBER:
        total += _as_number(slot, context, label, form)
    elif mention.option:
        total += _as_option(slot, mention, context)
    else:
        total += _as_words(slot, mention, context, label, form)
    if label < 0.5 and not _STAMPS.isdisjoint(slot.names) and form.creates:
        total -= 1.0  # The server sets these.
    return total


def _led_into(slot: Slot, context: Context, form: Form) -> float:
    weight = _LEADS.get(slot.holds, {}).get(context.lead, 0.0)
    weight = max(weight, 0.0) if len(form.slots) == 1 else weight
    if end := end_of(slot):
        bound_for = context.lead == "for" and slot.holds is Holds.PLACE
        return weight + 0.5 * end * (
            (bound_for or context.lead in _UPPER_LEADS) - (context.lead in _LOWER_LEADS)
        )
    return weight + 0.4 * (context.lead == slot.names[-1])


def _as_number(slot: Slot, context: Context, label: float, form: Form) -> float:
    """A number that counts the function's results is a limit, and one that counts anything is no id."""
    if label > 0.6:
        return 0.0
    if slot.holds is Holds.LIMIT:
        counted = form.subject | form.described | {"result", "last", "first", "latest", "recent", "best"}
        return 0.8 * any(word in counted for word, _ in context.after[:2])
    if slot.options:
        return -0.5  # Its numbers are codes, which people say by name.
    if slot.holds is Holds.ID and (context.spelt or context.lead in _LEADS[Holds.LIMIT]):
        return -1.5
    if context.after and context.after[0][0] in _MEASURES and context.after[0][1] == 1:
        return -1.5
    return -0.6 * (context.counts and _COUNTERS.isdisjoint(slot.names))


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
