"""Tells what kind of value a parameter holds, from its type, format, name and description."""

import re
from enum import Enum, auto

from cuelight.matching import lexical
from cuelight.matching.language import word_set
from cuelight.orchestrator.json_values import type_of
from cuelight.syntax.tree import Schema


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
    teacher candidate requester approver reviewer patient guest borrower speaker creator payer visitor
    organizer reporter doctor nurse mechanic
    inspector driver engineer by who"""
)
_PLACES = word_set(
    """location city address place region area destination origin country town district postcode zip postal
    where"""
)
_BY_LAST_WORD = {
    Holds.ID: word_set("id ids uuid guid identifier key sku isbn ref reference code number no"),
    Holds.EMAIL: word_set("email mail emails upn cc bcc"),
    Holds.URL: word_set("url uri link href website endpoint urls"),
    Holds.EXPRESSION: word_set("filter select expand include orderby fields cursor token jql sql soql kql"),
    Holds.QUERY: word_set("q query search keyword keywords term terms question topic prompt phrase"),
    Holds.TEXT: word_set(
        """title subject description text content body message comment comments note notes summary reason
        details instructions feedback answer justification problem complaint"""
    ),
    Holds.PERSON: _PEOPLE,
    Holds.PLACE: _PLACES,
    Holds.NAME: word_set(
        """company organization organisation account client supplier vendor merchant brand store project
        product item team restaurant hotel venue school course app application service"""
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
    """hours days minutes amount price cost quantity count rating age stock total budget duration size
    level"""
)
_LIMITS = re.compile(r"limit|top|take|(?:max|num|number of) (?:results|items|records)|per page|page size")
_QUERY_LANGUAGE = re.compile(r"(?i:query language|encoded query)|\b(?:SOQL|SQL|JQL|OData|GraphQL)\b")


def holds_of(schema: Schema, own: list[str], names: tuple[str, ...], description: str) -> Holds:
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
    if own == ["time"] and not description:
        return Holds.TIME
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
    if not {"search", "query", "queries"}.isdisjoint(names) and own[-1] in _BY_LAST_WORD[Holds.TEXT] | {
        "string",
        "key",
        "for",
    }:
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
