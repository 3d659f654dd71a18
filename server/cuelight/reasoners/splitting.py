"""Finds where one prompt makes several requests."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from cuelight.orchestrator.records import Call
from cuelight.project.model import Function
from cuelight.reasoners.arguments.assignment import Filled
from cuelight.reasoners.arguments.english import ARTICLES, opens_request
from cuelight.reasoners.arguments.filling import completed, read_values, with_values
from cuelight.reasoners.arguments.mentions import Kind
from cuelight.reasoners.arguments.prompt import Prompt
from cuelight.reasoners.arguments.slots import form_of
from cuelight.reasoners.arguments.words import read_prompt

MAX_REQUESTS = 4
MAX_LISTED = 10

_JOINTS = frozenset(["and", "then", "also", "plus", ";", ".", "?", "!", "\n"])
_REFINING = frozenset(["include", "keep", "sort", "filter", "ensure", "use"])
_VAGUE_VERBS = frozenset(["get", "find", "make", "set", "give"])
_SEARCHING = frozenset(["find", "search", "look"])
_FILLERS = _JOINTS | {",", "please", "now", "first", "finally", "afterwards", "hi", "hello", "hey"}


def is_request(prompt: Prompt, start: int = 0) -> bool:
    """Whether an order or a question starts at this word."""
    while prompt.gloss(start) in _FILLERS:
        start += 1
    if prompt.language != "en" and prompt.gloss(start) in ("_", "that"):
        return prompt.text.rstrip().endswith("?")
    if prompt.language != "en" and prompt.gloss(start) in ("open", "closed", "cancelled"):
        return prompt.gloss(start + 1) in ARTICLES  # The verb shares its gloss with the status.
    return opens_request(prompt.gloss(start), prompt.gloss(start + 1))


def parts_of(text: str) -> list[str]:
    """Each order or question, with the statements that go with it."""
    prompt = read_prompt(text)
    words, quoted = prompt.words, prompt.quoted
    starts: list[int] = []
    for index, word in enumerate(words):
        if word.gloss in (":", "saying"):
            break  # What follows is a text to pass on, whatever it says.
        joined = index == 0 or (prompt.gloss(index - 1) in _JOINTS and index - 1 not in quoted)
        fresh = not starts or any(w.gloss not in _FILLERS for w in words[starts[-1] : index - 1])
        # A further "I want…" more often adds to a request than makes another.
        adds = (
            bool(starts)
            and word.gloss in ("i", "me", "we")
            and "also" not in map(prompt.gloss, range(index - 2, index + 3))
        )
        adds |= bool(starts) and _refines(prompt, index)
        if joined and fresh and not adds and word.gloss not in _JOINTS and is_request(prompt, index):
            starts.append(index)
    if not 1 < len(starts) <= MAX_REQUESTS:
        return [text]
    parts = []
    for start, stop in pairwise([0, *starts[1:], len(words)]):
        end = len(text) if stop == len(words) else words[stop].start
        while stop < len(words) and stop - 1 > start and prompt.gloss(stop - 1) in _FILLERS - {"?", "now"}:
            stop -= 1
            end = words[stop].start
        parts.append(text[words[start].start if start else 0 : end].strip())
    return parts


def _refines(prompt: Prompt, index: int) -> bool:
    """As do "and include the closed ones" and "and has a terrace"."""
    word = prompt.gloss(index)
    is_predicate = (
        word in ("is", "are", "has", "have", "was", "were", "can") and prompt.gloss(index - 1) == "and"
    )
    return (word in _REFINING and prompt.language == "en") or (
        is_predicate and prompt.gloss(index + 1) not in ("there", "you", "i", "we", "any")
    )


def are_joined(text: str, parts: Sequence[str]) -> bool:
    """Whether "and", "then" or "also" links the parts, which says more than a full stop does."""
    between = text
    for part in parts:
        between = between.replace(part, " ", 1)
    return (
        sum(word.gloss in ("and", "then", "also", "plus") for word in read_prompt(between).words)
        >= len(parts) - 1
    )


def is_anchored(function: Function, text: str, beside: Function | None = None) -> bool:
    """Whether a part speaks of this function, in words that `beside` lacks. "Give me the gist" does not."""
    form = form_of(function)
    shared = form_of(beside).subject | form_of(beside).described if beside else frozenset()
    words = [word for word in read_prompt(text).words if word.stem not in shared]
    said = {word.stem for word in words if word.role in ("content", "everyday")}
    nouns = {word.stem for word in words if word.role == "content"}
    return bool(said & form.title - _VAGUE_VERBS or nouns & (form.subject | form.described))


def is_whole_search(function: Function, text: str, today: date) -> bool:
    """Whether a part asks a search for something, as "find a ladder" does in words that no function has."""
    verb = read_prompt(text).gloss(0)
    needed = {slot for slot in form_of(function).slots if slot.needed}
    filled = {entry.slot for entry in read_values(function, text, today)}
    searches = verb in _SEARCHING and not _SEARCHING.isdisjoint(form_of(function).title)
    return searches and bool(filled) and needed <= filled


def is_another_call(function: Function, first: str, second: str, today: date) -> bool:
    """Whether the second text only gives other values to what the first has filled."""
    before, after = read_values(function, first, today), read_values(function, second, today)
    return _varies(before, after) and len(after) >= len(before)


def _varies(before: Sequence[Filled], after: Sequence[Filled]) -> bool:
    kinds = {entry.slot: entry.mentions[0].kind for entry in before if not entry.slot.many}
    alike = all(kinds.get(entry.slot) is entry.mentions[0].kind and _is_definite(entry) for entry in after)
    return bool(after) and alike


def calls_for(function: Function, text: str, today: date) -> list[Call]:
    """One call, or one for each set of values in "3 hours on Contoso and 2 on Adatum"."""
    all_values = read_values(function, text, today)
    whole = completed(with_values(Call(function, {}), all_values, text), today)
    first, *others = _listed(text)
    runs_on = any(
        entry.mentions[0].kind is Kind.PASSAGE or entry.slot.row_of or len(entry.mentions) > 1
        for entry in all_values
    )
    if not others or runs_on:
        return [whole]
    before = read_values(function, first, today)
    if {entry.slot for entry in before} != {entry.slot for entry in all_values}:
        return [whole]
    calls = [completed(with_values(Call(function, {}), before, first), today)]
    for other in others:
        values = read_values(function, other, today, expected=[".".join(entry.slot.path) for entry in before])
        if not (_varies(before, values) and says_only(other, values, function)):
            return [whole]
        calls.append(completed(with_values(calls[-1], values, other), today))
    return calls


def _listed(text: str) -> list[str]:
    """The members of "A, B and C", where the first keeps all that comes before it."""
    prompt = read_prompt(text)
    free = [word for index, word in enumerate(prompt.words) if index not in prompt.quoted]
    ands = [word for word in free if word.gloss == "and"]
    if len(ands) != 1 or any(word.gloss == "between" for word in free):
        return [text]
    # Only a comma between numbers or codes parts a list: "Portland, OR" is one value.
    commas = [
        comma
        for before, comma, after in zip(free, free[1:], free[2:], strict=False)
        if comma.gloss == ","
        and comma.start < ands[0].start
        and before.role == after.role in ("number", "literal")
    ]
    joints = [*commas, *ands]
    if len(joints) >= MAX_LISTED:
        return [text]
    starts, ends = [0, *(joint.end for joint in joints)], [*(joint.start for joint in joints), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def says_only(text: str, values: Sequence[Filled], function: Function) -> bool:
    """Whether the text holds nothing but these values, their labels and grammar."""
    form = form_of(function)
    used = {index for entry in values for mention in entry.mentions for index in mention.indexes}
    labels = {word for entry in values for word, weight in entry.slot.cues.items() if weight >= 0.5}
    return all(
        index in used
        or word.role in ("grammar", "mark")
        or word.gloss in ("make", "try", "get", "number")
        or word.stem in labels
        or word.stem in form.subject
        for index, word in enumerate(read_prompt(text).words)
    )


def _is_definite(entry: Filled) -> bool:
    return entry.mentions[0].kind not in (Kind.PASSAGE, Kind.PHRASE, Kind.WORD)
