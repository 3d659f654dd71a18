"""Pairs each mention with the slots that could take it, and gathers the members of a list."""

from collections.abc import Iterator, Sequence, Set

from attrs import frozen

from cuelight.reasoners.arguments import english, evidence
from cuelight.reasoners.arguments.context import context_of
from cuelight.reasoners.arguments.holds import Holds
from cuelight.reasoners.arguments.mentions import Kind, Mention
from cuelight.reasoners.arguments.prompt import Prompt
from cuelight.reasoners.arguments.slots import Form, Path, Slot
from cuelight.reasoners.arguments.spotting import option_mentions
from cuelight.reasoners.arguments.values import day_of
from cuelight.reasoners.arguments.words import stems

FREE_TEXT = (Holds.QUERY, Holds.TEXT)
UNMARKED = (Kind.PHRASE, Kind.WORD, Kind.COMPOUND, Kind.NAME)
"""The kinds of mention that nothing in their spelling marks as a value."""
SEPARATORS = (",", "and", "or", ";")


@frozen
class Pair:
    slot: Slot
    mention: Mention
    score: float


def scored_pairs(prompt: Prompt, form: Form, mentions: list[Mention], expected: Set[Path]) -> list[Pair]:
    """Best first. `expected` are the slots that the user was asked for, which need less evidence."""
    setting = _Setting.of(prompt, form, mentions)
    candidates: list[tuple[Mention, Sequence[Slot]]] = [(mention, form.slots) for mention in mentions]
    candidates += [(mention, [slot]) for slot in form.slots for mention in option_mentions(prompt, slot)]
    pairs = []
    for mention, slots in candidates:
        takers = [slot for slot in slots if evidence.affinity(slot, mention) is not None]
        if not takers:
            continue
        context = context_of(prompt, mention, form)
        labels = {slot: evidence.labelling(slot, mention, context) for slot in takers}
        rival = max(labels.values())
        if mention.kind in UNMARKED and not context.linked and _names_service(prompt, mention, form):
            labels = {
                s: it for s, it in labels.items() if s.needed or (s.holds is Holds.LABEL and it >= 0.75)
            }
        for slot, label in labels.items():
            score = evidence.score(slot, mention, context, label, rival, form)
            score += 0.7 * (slot.path in expected) - setting.against(slot, mention, label)
            if score >= evidence.ENOUGH or slot.many:
                pairs.append(Pair(slot, mention, score))
    return sorted(pairs, key=lambda pair: (-pair.score, pair.mention.start))


def _names_service(prompt: Prompt, mention: Mention, form: Form) -> bool:
    """As "Contoso" does in "list my Contoso orders", to an API with that title."""
    return form.service.issuperset(stems(prompt.slice(mention.start, mention.stop)) or [""])


@frozen
class _Setting:
    """What the rest of the prompt and the other slots say against a pair."""

    timed_days: Set[Mention | None]
    names: dict[int, Mention]
    text_start: int
    needs_text: bool
    splits_addresses: bool

    @staticmethod
    def of(prompt: Prompt, form: Form, mentions: list[Mention]) -> "_Setting":
        days = [mention for mention in mentions if mention.kind is Kind.DAY]
        names = [mention for mention in mentions if mention.kind is Kind.NAME]
        writes = any(slot.holds is Holds.TEXT for slot in form.slots)
        markers = [index for index, word in enumerate(prompt.words) if word.gloss in (":", "saying", "that")]
        places = [slot for slot in form.slots if slot.holds is Holds.PLACE or "state" in slot.names]
        return _Setting(
            timed_days={day_of(mention, days) for mention in mentions if mention.kind is Kind.CLOCK},
            names={index: name for name in names for index in name.indexes},
            text_start=markers[0] if markers and writes else len(prompt.words),
            needs_text=any(slot.required and slot.holds in FREE_TEXT for slot in form.slots),
            splits_addresses=sum(not evidence.end_of(slot) for slot in places) > 1,
        )

    def against(self, slot: Slot, mention: Mention, label: float) -> float:
        if slot.holds is Holds.DATETIME and mention in self.timed_days:
            return 10.0  # Its time of day stands for it.
        if mention.kind in UNMARKED and label < 0.75:
            # A text takes what is left over, so another slot needs more reason to take a part of it.
            return 0.45 * (self.needs_text and not slot.required) + 0.9 * (mention.start > self.text_start)
        if mention.option and (name := self.names.get(mention.start)):
            # The "High" of "Leeds High School" is no priority.
            return 0.6 * (name.start < mention.start or name.stop > mention.stop + 1)
        return 0.5 * (mention.kind is Kind.ADDRESS and self.splits_addresses)


def listed_with(first: Pair, others: Sequence[Pair], prompt: Prompt) -> list[Pair]:
    """The pair and its fellows in "red, green and blue", in order. `others` are its slot's, best first."""
    starting: dict[int, list[Pair]] = {}
    ending: dict[int, list[Pair]] = {}
    for pair in others:
        starting.setdefault(pair.mention.start, []).append(pair)
        ending.setdefault(pair.mention.stop - 1, []).append(pair)

    def onwards(step: int, by_edge: dict[int, list[Pair]]) -> Iterator[Pair]:
        last = first.mention
        while True:
            edge = index = last.stop if step > 0 else last.start - 1
            while prompt.gloss(index) in (*SEPARATORS, "the", "#"):
                index += step
            alike = (pair for pair in by_edge.get(index, ()) if _continues_list(pair.mention, last, step))
            if index == edge or (fellow := next(alike, None)) is None:
                return
            last = fellow.mention
            yield fellow

    members = [first, *onwards(1, starting), *onwards(-1, ending)]
    used = {index for pair in members for index in pair.mention.indexes}
    for pair in others:
        if pair.mention.option and pair.score >= evidence.ENOUGH and used.isdisjoint(pair.mention.indexes):
            members.append(pair)
            used.update(pair.mention.indexes)
    return sorted(members, key=lambda pair: pair.mention.start)


def _continues_list(mention: Mention, last: Mention, step: int) -> bool:
    if step < 0:
        return mention.kind is last.kind
    if mention.kind is Kind.WORD:
        # An everyday word may end a list, unless it is a verb that starts the next clause.
        return last.kind in UNMARKED and not english.opens_request(mention.value.lower(), "")
    return mention.kind is last.kind or Kind.NUMBER not in (mention.kind, last.kind)
