"""Finds where one prompt makes several requests."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from cuelight.orchestrator.records import Call
from cuelight.project.model import Function
from cuelight.reasoners.arguments import fill_arguments
from cuelight.reasoners.arguments.assignment import Filled
from cuelight.reasoners.arguments.english import ARTICLES, opens_request
from cuelight.reasoners.arguments.filling import completed, read_values, with_values
from cuelight.reasoners.arguments.mentions import Kind
from cuelight.reasoners.arguments.slots import form_of
from cuelight.reasoners.arguments.words import Prompt, read_prompt

MAX_REQUESTS = 4
MAX_LISTED = 10

_JOINTS = frozenset(["and", "then", "also", "plus", ";", ".", "?", "!", "\n"])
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
        if joined and fresh and word.gloss not in _JOINTS and is_request(prompt, index):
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


def is_anchored(function: Function, text: str, today: date, sure: bool) -> bool:
    """Whether a part names the function or gives it a value, as "and give me the gist" does not."""
    form = form_of(function)
    said = {word.stem for word in read_prompt(text).words if word.role in ("content", "everyday")}
    nouns = {word.stem for word in read_prompt(text).words if word.role == "content"}
    names_it = bool(nouns & form.title) or len(said & (form.title | form.described)) > 1
    gives_value = any(map(_is_definite, read_values(function, text, today)))
    return names_it or (sure and (gives_value or bool(nouns & form.described)))


def disagree(calls: Sequence[Call]) -> bool:
    """Whether each call gives another value to a parameter of the one before, and so cannot be part of it."""
    return all(
        any(
            after.arguments.get(name, value) != value
            and "prompt" in before.origins[name]
            and "prompt" in after.origins[name]
            for name, value in before.arguments.items()
        )
        and len(after.missing) <= len(before.missing)
        for before, after in pairwise(calls)
    )


def calls_for(function: Function, text: str, today: date) -> list[Call]:
    """One call, or one for each set of values in "3 hours on Contoso and 2 on Adatum"."""
    all_values = read_values(function, text, today)
    whole = completed(with_values(Call(function, {}), all_values, text), today)
    first, *others = _listed(text)
    runs_on = any(entry.mentions[0].kind is Kind.PASSAGE or entry.slot.row_of for entry in all_values)
    if not others or runs_on:
        return [whole]
    calls = [fill_arguments(function, first, today=today)]
    if calls[0].arguments.keys() != whole.arguments.keys():
        return [whole]
    for other in others:
        values = read_values(function, other, today, expected=list(whole.arguments))
        varies = all(
            entry.slot.path[0] in whole.arguments and _is_definite(entry) and not entry.slot.many
            for entry in values
        )
        if not (values and varies and says_only(other, values, function)):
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
