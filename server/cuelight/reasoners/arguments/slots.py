"""Reads a function's schema as a flat list of slots: what each holds, and the words that point to it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache

from attrs import evolve, field, frozen

from cuelight.matching import lexical
from cuelight.matching.language import word_set
from cuelight.matching.lexical import stem
from cuelight.orchestrator.json_values import type_of
from cuelight.project.model import Function
from cuelight.reasoners.arguments import english
from cuelight.reasoners.arguments.holds import Holds, holds_of
from cuelight.reasoners.arguments.options import Option, options_of
from cuelight.reasoners.arguments.words import stems
from cuelight.syntax.tree import Schema

Path = tuple[str, ...]


_CREATING = word_set(
    """create add new post send submit log report write save insert raise reply comment open file schedule
    draft request"""
)
_READING = word_set("get list search find show read fetch lookup play stream")
_EXAMPLES = re.compile(r"(?i)(?:such as|e\.g\.|for example|\blike\b|:)[^.]*|\([^()]*\)|\"[^\"]*\"")
_VAGUE = frozenset(map(stem, word_set("name id type value number num code is has include use flag max min")))


@frozen(eq=False)
class Slot:
    path: Path
    schema: Schema = field(repr=False)
    description: str = field(repr=False)
    names: tuple[str, ...]
    holds: Holds
    required: bool
    """It and all that enclose it are required."""
    many: bool
    """An array of plain values, each of which `schema` describes."""
    row_of: Path | None
    """The array of objects that it is a field of."""
    options: Mapping[str, list[Option]] = field(repr=False)
    """By their first stem."""
    cues: Mapping[str, float] = field(factory=dict, repr=False)
    """How strongly each stem points to this slot, up to 1."""

    @property
    def needed(self) -> bool:
        """Only the user can give it."""
        return self.required and "default" not in self.schema

    @cached_property
    def is_closed(self) -> bool:
        """Its description lists all the values that it takes."""
        return bool(
            self.options
            and re.search(r"(?i)can be|one of|(?:possible|valid|eligible|allowed) values", self.description)
        )

    @cached_property
    def unit_seconds(self) -> int | None:
        """For a length of time, the unit that its name gives. "Min" there is more often a minimum."""
        units = (english.seconds_in(stem(name)) for name in self.names if name != "min")
        return next(filter(None, units), None) if self.holds is Holds.NUMBER else None

    @cached_property
    def type(self) -> str:
        return type_of(self.schema)


@frozen(eq=False)
class Form:
    """A function as something to fill in."""

    slots: tuple[Slot, ...]
    title: frozenset[str]
    """The stems of the function's name."""
    subject: frozenset[str]
    """Those, and the stems of its parameters' names. They label values and are none."""
    described: frozenset[str]
    """The stems of the function's description."""
    service: frozenset[str]
    """The stems of the API's title, by which a prompt says where to look and not what for."""
    vocabulary: tuple[str, ...]
    """The stems to which a misspelt or foreign word may be drawn."""
    creates: bool
    """It makes something new, so a prompt may give that thing's text with no label."""

    @cached_property
    def takes_numbers(self) -> bool:
        return any(slot.holds in (Holds.ID, Holds.NUMBER, Holds.YEAR) for slot in self.slots)


def settled(schema: Schema) -> Schema:
    """The schema with its alternatives reduced to the first that is not null, or to one enum."""
    branches = [b for b in schema.get("anyOf") or schema.get("oneOf") or () if b.get("type") != "null"]
    if branches and all("const" in branch for branch in branches):
        return {"enum": [branch["const"] for branch in branches]} | schema
    return settled(branches[0]) | {k: v for k, v in schema.items() if k[-2:] != "Of"} if branches else schema


@lru_cache(maxsize=512)
def form_of(function: Function) -> Form:
    slots = list(_slots(settled(function.input_schema), (), True, None))
    title = stems(function.name)
    if any(slot.holds is Holds.DATE for slot in slots):
        # Beside a date, a plain `time` is the time of day.
        slots = [evolve(s, holds=Holds.TIME) if s.names[-1] == "time" and _is_plain(s) else s for s in slots]
    creates = not function.read_only and not _CREATING.isdisjoint(lexical.words(function.name))
    if function.read_only or (not creates and not _READING.isdisjoint(lexical.words(function.name))):
        # A title that is looked up is a name, and not a text to be written.
        slots = [
            evolve(s, holds=Holds.NAME)
            if s.names[-1] in ("title", "subject") and s.holds is Holds.TEXT
            else s
            for s in slots
        ]
    slots = _with_cues(slots, title)
    subject = {*title, *(stem(name) for slot in slots for name in slot.names)}
    subject |= {_participle(word) for word in subject}
    subject.add(stem(function.name.lower()))  # A developer may name the function outright.
    initials = "".join(word[0] for word in title[1:])
    if len(initials) > 1:
        subject |= {initials, f"{initials}s"}  # "PR" for `get_pull_request`.
    known = {*subject, *stems(function.description), *(word for slot in slots for word in slot.cues)}
    known |= {word for slot in slots if len(slot.options) < 100 for word in slot.options}
    # The examples in a description are values, and not its topic.
    described = frozenset(stems(_EXAMPLES.sub("", function.description)))
    api = function.runtime.api if function.runtime else None
    service = frozenset(stems(api.document.root["info"]["title"].text) if api else ())
    vocabulary = tuple(sorted(known))
    return Form(tuple(slots), frozenset(title), frozenset(subject), described, service, vocabulary, creates)


def _is_plain(slot: Slot) -> bool:
    return (
        slot.type == "string"
        and "format" not in slot.schema
        and not re.search("(?i)yyyy|ISO", slot.description)
        and "date" not in slot.names
    )


def _slots(parent: Schema, path: Path, required: bool, row_of: Path | None) -> Iterator[Slot]:
    for name, written in parent.get("properties", {}).items():
        schema = settled(written)
        here, needed = (*path, name), required and name in parent.get("required", ())
        many = type_of(schema) == "array"
        value = settled(schema.get("items", {})) if many else schema
        if schema.get("readOnly") is True:
            continue
        if "properties" not in value:
            yield _slot(here, value, schema, needed, many, row_of)
        elif not many:
            yield from _slots(value, here, needed, row_of)
        elif row_of is None:
            yield from _slots(value, here, True, here)


def _slot(path: Path, value: Schema, outer: Schema, required: bool, many: bool, row_of: Path | None) -> Slot:
    description = str(outer.get("description") or value.get("description") or outer.get("title") or "")
    own = lexical.words(path[-1]) or [path[-1]]
    names = (*(lexical.words(path[-2]) if len(path) > 1 else ()), *own)
    if "enum" in outer and "enum" not in value:
        value = value | {"enum": outer["enum"]}
    holds = holds_of(value, own, names, description)
    options: dict[str, list[Option]] = {}
    if holds not in (
        Holds.FLAG,
        Holds.DATE,
        Holds.DATETIME,
        Holds.TIME,
        Holds.EXPRESSION,
        Holds.TEXT,
        Holds.QUERY,
    ):
        for option in options_of(value, own, description, type_of(value) in ("integer", "number")):
            if option.spelling:
                options.setdefault(option.spelling[0], []).append(option)
    return Slot(path, value, description, names, holds, required, many, row_of, options)


def _with_cues(slots: list[Slot], title: list[str]) -> list[Slot]:
    """A word counts for less the more slots it describes."""
    named = [{stem(name) for name in slot.names if name not in english.GRAMMAR} for slot in slots]
    described = [set(stems(_without_examples(slot.description))[:14]) for slot in slots]
    naming = Counter(word for words in named for word in words)
    describing = Counter(word for words in described for word in words)
    weighted = []
    for slot, names, words in zip(slots, named, described, strict=True):
        cues = {word: (0.25 if word in naming else 0.7) / describing[word] ** 0.5 for word in words}
        if slot.holds is Holds.ID:
            # "Module" in the description of `student_id` does not make "module 4" a student.
            cues = {word: weight for word, weight in cues.items() if word not in title}
        if names <= _VAGUE:
            # A bare `id` or `name` is that of the thing in the function's name.
            cues |= dict.fromkeys((word for word in title[1:] if word not in naming), 0.8)
        for kinds, related in _RELATED:
            if not kinds.isdisjoint(names):
                cues |= dict.fromkeys(related - naming.keys(), 0.8)
        for word in names:
            cues[word] = (0.7 if word in _VAGUE and names - _VAGUE else 1.0) / naming[word] ** 0.35
            cues[_participle(word)] = cues[word]
        if len(slot.names) > 1:
            cues[stem(re.sub(r"^\W+", "", slot.path[-1].lower()))] = 1.2
        weighted.append(evolve(slot, cues=cues))
    return weighted


def _participle(word: str) -> str:
    """The stemmer keeps "certified" apart from "certification", and so with each noun of that kind."""
    return f"{word}i" if word.endswith("if") else word


def _without_examples(description: str) -> str:
    return re.split(
        r"(?i)such as|e\.g\.|for example|in the format|can be|\. |['\"`(]", description, maxsplit=1
    )[0]


_RELATED = [
    ({stem(kind) for kind in kinds.split()}, {stem(word) for word in words.split()})
    for kinds, words in english.RELATED.items()
]
