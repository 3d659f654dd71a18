"""Resolves "it", "the second one" and "the drill" to a value of an earlier call or result."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from datetime import date
from itertools import pairwise, takewhile

from attrs import frozen

from cuelight.matching import lexical
from cuelight.matching.lexical import stem
from cuelight.orchestrator.records import Call, CallResult
from cuelight.orchestrator.wording import singular
from cuelight.project.model import Function
from cuelight.reasoners.arguments import english
from cuelight.reasoners.arguments.filling import completed, place
from cuelight.reasoners.arguments.holds import Holds
from cuelight.reasoners.arguments.prompt import Prompt
from cuelight.reasoners.arguments.slots import Slot, form_of
from cuelight.reasoners.arguments.values import fits
from cuelight.reasoners.arguments.words import read_prompt, stems
from cuelight.syntax.tree import Json

_IDENTIFYING = (Holds.ID, Holds.NAME, Holds.PERSON, Holds.URL)
_PLACES = {"first": 0, "top": 0, "second": 1, "last": -1}
_REMEMBERED_CALLS = 3
_AFTER_OBJECT = english.PREPOSITIONS | {"please", "now", "again", "too", "back", "and"}
_NOT_THINGS = (
    english.EVERYDAY - {"order", "report", "note", "file"} | english.GRAMMAR | {"id", "details", "api"}
)


@frozen
class _Fact:
    key: str
    value: str | int
    function: Function
    origin: str


def takes_reference(function: Function) -> bool:
    return any(slot.holds in _IDENTIFYING for slot in form_of(function).slots)


def put_in_full(text: str, earlier: Sequence[CallResult]) -> str:
    """Turn "close it" into "close ticket 88", for matching to work on."""
    prompt = read_prompt(text)
    pointer = _pointer(prompt)
    if pointer is None or not earlier:
        return text
    latest = earlier[-1]
    noun = _noun(latest.call.function)
    ids = (fact.value for fact in _facts(prompt, latest) if lexical.words(fact.key)[-1:] == ["id"])
    start, stop = pointer
    named = f"{noun} {next(ids, '')}".strip()
    before, after = text[: prompt.words[start].start].rstrip("- "), text[prompt.words[stop - 1].end :]
    return f"{before} {named}{after}".lstrip() if noun else text


def resolved(call: Call, text: str, earlier: Sequence[CallResult], today: date) -> Call:
    """The call with the things that the prompt points at, or that it needs and the conversation is about."""
    if not earlier:
        return call
    prompt, form = read_prompt(text), form_of(call.function)
    points = _pointer(prompt) is not None
    # "A ticket" and "the printer ticket" are not the ticket of the last call.
    before_noun = [word for word, noun in pairwise(prompt.words) if noun.stem == stem(_noun(call.function))]
    indefinite = any(word.gloss in ("a", "an", "another", "other") for word in before_noun)
    if any(word.role == "content" and word.stem not in form.subject for word in before_noun):
        earlier = [result for result in earlier if _named_item(prompt, result)]
    arguments, origins = deepcopy(dict(call.arguments)), dict(call.origins)
    for slot in form.slots:
        needed = ".".join(slot.path) in call.missing and slot.holds is Holds.ID and not indefinite
        pointed = points and slot.holds in _IDENTIFYING and slot.path[0] not in arguments
        if (
            slot.row_of is None
            and (needed or pointed)
            and (found := _value_for(slot, call.function, prompt, earlier))
        ):
            place(arguments, slot, [found[0]] if slot.many else found[0])
            origins[slot.path[0]] = found[1]
            points = False
    return completed(Call(call.function, arguments, origins=origins), today)


def _value_for(
    slot: Slot, function: Function, prompt: Prompt, earlier: Sequence[CallResult]
) -> tuple[Json, str] | None:
    wanted, things = _identity(slot.path[-1], function)
    if len(slot.names) == 1:
        things |= {
            stem(noun) for noun in _nouns(function)
        }  # The `id` of `submitMessageApproval` is a message's.
    for result in reversed(earlier[-_REMEMBERED_CALLS:]):
        for fact in _facts(prompt, result):
            kind, its_things = _identity(fact.key, fact.function)
            digits = slot.type != "string" and str(fact.value).isdecimal()
            value = int(fact.value) if digits else str(fact.value)
            if kind == wanted and things & its_things and fits(slot, value):
                return value, fact.origin
        if len(result.items) > 1 and stem(_noun(result.call.function)) in things:
            return None  # The latest talk was of several, so an older one would be a guess.
    return None


def _identity(key: str, function: Function) -> tuple[str, frozenset[str]]:
    """What a key holds and of what: `ticketId`, and the `id` of `getTicket`, are both a ticket's id."""
    *things, kind = stems(key) or [key]
    if kind not in ("id", "name", "titl"):
        return kind, frozenset(things or [kind])
    return "id" if kind == "id" else "name", frozenset(things or [stem(_noun(function))])


def _noun(function: Function) -> str:
    """What the function is about: the "ticket" of `getTicketsByStatus`."""
    return singular(next(reversed(_nouns(function)), ""))


def _nouns(function: Function) -> list[str]:
    words = lexical.words(function.name)
    words = words[:2] + list(takewhile(lambda word: word not in english.PREPOSITIONS, words[2:]))
    return [word for word in words if word not in _NOT_THINGS] or words[1:][-1:]


def _facts(prompt: Prompt, result: CallResult) -> Iterator[_Fact]:
    """What was sent comes first, since a mock may answer with another id than it was asked for."""
    function = result.call.function
    item = _item_meant(prompt, result)
    source = f"from the {'mocked ' * result.mocked}result of {function.name}"
    sources = [(result.call.arguments, f"from the earlier call to {function.name}"), (item, source)]
    for fields, origin in sources if len(result.items) < 2 else reversed(sources):
        for key, value in fields.items() if isinstance(fields, dict) else ():
            if isinstance(value, str | int) and not isinstance(value, bool):
                yield _Fact(key, value, function, origin)


def _item_meant(prompt: Prompt, result: CallResult) -> Json:
    items = result.items
    if len(items) < 2:
        return items[0] if items else None
    for index in range(len(prompt.words)):
        if (position := _position(prompt, index)) is not None:
            return items[position] if position < len(items) else None
    return _named_item(prompt, result)


def _named_item(prompt: Prompt, result: CallResult) -> Json:
    items = result.items
    said = {word.stem for word in prompt.words if word.role == "content"} - form_of(
        result.call.function
    ).title
    overlaps = [
        len(said & {*stems(f"{item.get('name', '')} {item.get('title', '')}")})
        if isinstance(item, dict)
        else 0
        for item in items
    ]
    best = max(overlaps, default=0)
    return items[overlaps.index(best)] if best and overlaps.count(best) == 1 else None


def _position(prompt: Prompt, index: int) -> int | None:
    word = prompt.words[index]
    if prompt.gloss(index - 1) != "the" or prompt.gloss(index + 1) in ("day", "week", "month", "year", "of"):
        return None
    return max(int(word.number or 1), 1) - 1 if word.ordinal else _PLACES.get(word.gloss)


def _pointer(prompt: Prompt) -> tuple[int, int] | None:
    """The words that stand for an earlier thing. The "it" of "is it raining" stands for nothing."""
    words = prompt.words
    for index, word in enumerate(words):
        if index in prompt.quoted or word.gloss == ":":
            break
        following = words[index + 1] if index + 1 < len(words) else None
        ends_phrase = (
            following is None or following.role in ("mark", "number") or following.gloss in _AFTER_OBJECT
        )
        if word.gloss in ("that", "this") and following and following.gloss == "one":
            return index, index + 2
        if word.gloss in ("its", "his", "their") or (
            word.gloss in ("it", "him", "her") and word.text != "IT"
        ):
            return (index, index + 1) if ends_phrase or prompt.gloss(index - 1) != "is" else None
        if word.gloss in ("that", "this", "them") and ends_phrase:
            return index, index + 1
        attached = index > 0 and (prompt.hyphenated(index) or words[index - 1].end == word.start)
        if word.gloss == "the" and attached and words[index - 1].role != "grammar":
            return index, index + 1  # "Ferme-le", "ciérralo".
        if _position(prompt, index) is not None and (ends_phrase or prompt.gloss(index + 1) == "one"):
            return index - 1, index + 1 + (prompt.gloss(index + 1) == "one")
    return None
