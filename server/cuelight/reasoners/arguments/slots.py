"""Reads a function's schema as a flat list of slots: what each holds, and the words that point to it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import cached_property, lru_cache

from attrs import evolve, field, frozen

from cuelight.matching import lexical
from cuelight.matching.lexical import stem
from cuelight.project.model import Function
from cuelight.reasoners.arguments import english
from cuelight.reasoners.arguments.english import word_set
from cuelight.reasoners.arguments.options import Option, options_of
from cuelight.reasoners.arguments.words import stems
from cuelight.syntax.tree import Schema

Path = tuple[str, ...]


class Holds(Enum):
    CHOICE = auto()
    FLAG = auto()
    ID = auto()
    NUMBER = auto()
    LIMIT = auto()
    YEAR = auto()
    DATE = auto()
    TIME = auto()
    DATETIME = auto()
    EMAIL = auto()
    URL = auto()
    PERSON = auto()
    PLACE = auto()
    NAME = auto()
    LABEL = auto()
    QUERY = auto()
    TEXT = auto()
    EXPRESSION = auto()
    """Written in a query language, or otherwise meant for a program."""


_PEOPLE = word_set(
    """person user username author owner assignee assigned consultant employee customer contact recipient
    receiver sender caller manager member attendee artist actor cast starring director technician student
    teacher candidate requester approver reviewer patient guest borrower speaker creator payer
    visitor organizer reporter by who"""
)
_PLACES = word_set(
    "location city address place region area destination origin country town district postcode zip postal where"
)
_BY_LAST_WORD = {
    Holds.ID: word_set("id ids uuid guid identifier key sku isbn ref reference code number no"),
    Holds.EMAIL: word_set("email mail emails upn cc bcc"),
    Holds.URL: word_set("url uri link href website endpoint urls"),
    Holds.EXPRESSION: word_set("filter select expand include orderby fields cursor token jql sql soql kql"),
    Holds.QUERY: word_set("q query search keyword keywords term terms question topic prompt phrase"),
    Holds.TEXT: word_set(
        """title subject description text content body message comment comments note notes summary reason
        details instructions feedback answer justification"""
    ),
    Holds.PERSON: _PEOPLE,
    Holds.PLACE: _PLACES,
    Holds.NAME: word_set(
        """company organization organisation account client supplier vendor merchant brand store project product
        item team restaurant hotel venue school course app application service"""
    ),
}
_FORMATS = {
    "date": Holds.DATE,
    "date-time": Holds.DATETIME,
    "time": Holds.TIME,
    "email": Holds.EMAIL,
    "uri": Holds.URL,
    "url": Holds.URL,
    "uuid": Holds.ID,
    "binary": Holds.EXPRESSION,
    "byte": Holds.EXPRESSION,
}
_QUANTITIES = word_set(
    "hours days minutes amount price cost quantity count rating age stock total budget duration size level"
)
_LIMITS = re.compile(r"limit|top|take|(?:max|num|number of) (?:results|items|records)|per page|page size")
_QUERY_LANGUAGE = re.compile(r"(?i:query language|encoded query)|\b(?:SOQL|SQL|JQL|OData|GraphQL)\b")
_CREATING = word_set(
    "create add new post send submit log report write save insert raise reply comment open file schedule draft request"
)
_CHANGING = word_set("update edit change modify set rename patch put")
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
    vocabulary: tuple[str, ...]
    """The stems to which a misspelt or foreign word may be drawn."""
    creates: bool
    """It makes something new, so a prompt may give that thing's text with no label."""

    @cached_property
    def takes_numbers(self) -> bool:
        return any(slot.holds in (Holds.ID, Holds.NUMBER, Holds.YEAR) for slot in self.slots)


def type_of(schema: Schema) -> str:
    declared = schema.get("type")
    types = [name for name in (declared if isinstance(declared, list) else [declared]) if name != "null"]
    implied = "object" if "properties" in schema else "array" if "items" in schema else "string"
    return str(types[0]) if types and types[0] else implied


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
    if not creates and _CHANGING.isdisjoint(lexical.words(function.name)):
        # A title that is looked up is a name, and not a text to be written.
        slots = [
            evolve(s, holds=Holds.NAME)
            if s.names[-1] in ("title", "subject") and s.holds is Holds.TEXT
            else s
            for s in slots
        ]
    slots = _with_cues(slots, title)
    subject = {*title, *(stem(name) for slot in slots for name in slot.names)}
    initials = "".join(word[0] for word in title[1:])
    if len(initials) > 1:
        subject |= {initials, f"{initials}s"}  # "PR" for `get_pull_request`.
    known = {*subject, *stems(function.description), *(word for slot in slots for word in slot.cues)}
    known |= {word for slot in slots if len(slot.options) < 100 for word in slot.options}
    described = frozenset(stems(function.description))
    return Form(tuple(slots), frozenset(title), frozenset(subject), described, tuple(sorted(known)), creates)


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
    holds = _holds(value, own, names, description)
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


def _holds(schema: Schema, own: list[str], names: tuple[str, ...], description: str) -> Holds:
    kind, last = type_of(schema), own[-1]
    listed = {str(value).lower() for value in schema.get("enum", ())}
    if kind == "boolean" or {"true", "false"} <= listed:
        return Holds.FLAG
    if kind in ("object", "array"):
        return Holds.EXPRESSION
    if last == "year":
        return Holds.YEAR
    counts = own[0] in ("number", "numberof", "num", "no") and len(own) > 1
    if kind in ("integer", "number") or counts or sum(value.isdecimal() for value in listed) > 1:
        if re.search("unix|epoch", description, re.IGNORECASE):
            return Holds.DATETIME
        if _LIMITS.fullmatch(" ".join(own[-3:])) or last in ("limit", "top") or own == ["count"]:
            return Holds.LIMIT
        return Holds.ID if last in _BY_LAST_WORD[Holds.ID] else Holds.NUMBER
    if listed:
        return Holds.CHOICE
    return (
        _FORMATS.get(schema.get("format", "")) or _moment(own, description) or _text(own, names, description)
    )


def _moment(own: list[str], description: str) -> Holds | None:
    dated = re.search(r"yyyy|\d{4}-\d\d-\d\d", description, re.IGNORECASE)
    timed = re.search(r"hh:mm|\d\d:\d\d|date and time", description, re.IGNORECASE)
    if "zone" in own or "format" in own:
        return None
    if "datetime" in own or "timestamp" in own or {"date", "time"} <= set(own):
        return Holds.DATETIME
    if dated or "date" in own or own[-1] in ("day", "deadline", "due", "birthday", "since", "until"):
        return Holds.DATETIME if timed else Holds.DATE
    if own[-1] == "time" or own in (["start"], ["end"]):
        return (
            Holds.TIME
            if timed and not re.search(r"(?i)date and time|\bISO\b", description)
            else Holds.DATETIME
        )
    return None


def _text(own: list[str], names: tuple[str, ...], description: str) -> Holds:
    if _QUERY_LANGUAGE.search(description):
        return Holds.EXPRESSION
    if "email" in names and own[-1] == "address":
        return Holds.EMAIL
    telling = [word for word in names if word not in ("name", "names", "to", "from", "full", "first", "last")]
    last = telling[-1] if telling else ""
    if own[-2:] in (["zip", "code"], ["postal", "code"], ["post", "code"]):
        return Holds.PLACE
    if own[0] in ("search", "query") and own[-1] in _BY_LAST_WORD[Holds.TEXT] | {"string", "key", "for"}:
        return Holds.QUERY
    for holds, words in _BY_LAST_WORD.items():
        if own[-1] in words or (holds in (Holds.PERSON, Holds.PLACE) and {last, last[:-1]} & words):
            return holds
    opening = set(lexical.words(description)[:5])
    if (
        not _QUANTITIES.isdisjoint(own)
        and "name" not in opening
        and own[-1] not in ("range", "size", "level", "name", "type", "status", "unit")
    ):
        return Holds.NUMBER

    for holds in (Holds.EMAIL, Holds.URL, Holds.PLACE):
        if opening & _BY_LAST_WORD[holds] - {"where", "mail", "address"} and not telling[1:]:
            return holds
    if own[-1] in ("name", "names"):
        return Holds.PERSON if not telling and (own[1:] or opening & _PEOPLE - {"by"}) else Holds.NAME
    return Holds.NAME if "name" in opening else Holds.LABEL


def _with_cues(slots: list[Slot], title: list[str]) -> list[Slot]:
    """A word counts for less the more slots it describes."""
    named = [{stem(name) for name in slot.names if name not in english.GRAMMAR} for slot in slots]
    described = [set(stems(_without_examples(slot.description))[:14]) for slot in slots]
    naming = Counter(word for words in named for word in words)
    describing = Counter(word for words in described for word in words)
    weighted = []
    for slot, names, words in zip(slots, named, described, strict=True):
        cues = {word: (0.25 if word in naming else 0.7) / describing[word] ** 0.5 for word in words}
        if names <= _VAGUE:
            # A bare `id` or `name` is that of the thing in the function's name.
            cues |= dict.fromkeys((word for word in title[1:] if word not in naming), 0.8)
        for kinds, related in _RELATED:
            if not kinds.isdisjoint(names):
                cues |= dict.fromkeys(related - naming.keys(), 0.8)
        for word in names:
            cues[word] = (0.7 if word in _VAGUE and names - _VAGUE else 1.0) / naming[word] ** 0.35
        if len(slot.names) > 1:
            cues[stem(re.sub(r"^\W+", "", slot.path[-1].lower()))] = 1.2
        weighted.append(evolve(slot, cues=cues))
    return weighted


def _without_examples(description: str) -> str:
    return re.split(
        r"(?i)such as|e\.g\.|for example|in the format|can be|\. |['\"`(]", description, maxsplit=1
    )[0]


_RELATED = [
    ({stem(kind) for kind in kinds.split()}, {stem(word) for word in words.split()})
    for kinds, words in english.RELATED.items()
]
