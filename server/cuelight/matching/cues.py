"""Typed values in a prompt, and the parameters that could take them.

This is evidence for ranking only. Filling arguments is the reasoners' job.
"""

from collections.abc import Iterator
from enum import StrEnum

import regex

from cuelight.matching.language import is_german
from cuelight.matching.lexical import words
from cuelight.syntax.tree import Schema


class Kind(StrEnum):
    URL = "url"
    EMAIL = "email"
    TEXT = "text"
    DATE = "date"
    NUMBER = "number"
    ID = "id"
    NAME = "name"


_MONTH = r"""(?:jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|april|apr|may|june?|july?|aug(?:ust)?|sept?(?:ember)?
    |o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?|märz|mai|juni|juli|enero|febrero|marzo|abril|mayo|junio
    |julio|agosto|(?:sept|nov|dic)iembre|octubre|janvier|février|mars|avril|juin|juillet|août
    |(?:septem|octo|novem|décem)bre)"""
_DAY = r"""today|tonight|tomorrow|yesterday|(?:mon|tues|wednes|thurs|fri|satur|sun)day
    |(?:this|next|last)\ (?:week|weekend|month|quarter|year)
    |hoy|mañana|ayer|lunes|martes|miércoles|jueves|viernes|sábado|domingo
    |aujourd.hui|demain|hier|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche
    |heute|morgen|gestern|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch"""
_UNIT = r"""%|percent|k|h|hrs?|hours?|mins?|minutes?|days?|weeks?|nights?|months?|years?|people|kg|km|miles?
    |dollars?|euros?|pounds?|horas?|heures?|stunden?|días|jours|tage|minutos|minuten"""
# In order of precedence: what one takes, the later ones do not see.
_VALUES = {
    Kind.URL: r"\b(?:https?://|www\.)\S+",
    Kind.EMAIL: r"(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+",
    Kind.TEXT: r"""\"[^\"]+\"|“[^”]+”|„[^“”]+[“”]|«[^»]+»|(?<!\w)'[^']+'(?!\w)""",
    Kind.DATE: rf"""(?i:\b(?:\d{{4}}-\d\d-\d\d|\d\d?/\d\d?(?:/\d+)?|\d\d?:\d\d|\d\d?\ ?[ap]m
        |\d\d?(?:st|nd|rd|th)|\d\d?\.?\ (?:de\ )?{_MONTH}
        |{_MONTH}\ \d\d?(?:st|nd|rd|th)?(?:,?\ \d{{4}})?|{_DAY}
        |(?<=\b(?:from|since|around|year|in)\ )(?:19|20)\d\d|(?<=\bat\ )(?:1[0-2]|\d)|noon)\b)""",
    Kind.NUMBER: rf"""[$€£]\ ?\d[\d,.]*|\b\d+(?:[.,]\d+)+|\b\d+\ ?(?i:{_UNIT})(?!\w)
        |\b(?i:two|three|four|five|six|seven|eight|nine|ten|twelve|twenty)\b""",
    Kind.ID: r"(?<![\w-])(?=[\w-]*\d)[\w-]+",
    Kind.NAME: r"(?<=[\w,]\ )\p{Lu}\p{Ll}+\w*(?:\ \p{Lu}\p{Ll}+\w*)*",
}
_VALUE = regex.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _VALUES.items()), regex.VERBOSE)

_FORMATS = {"uri": Kind.URL, "url": Kind.URL, "email": Kind.EMAIL, "date": Kind.DATE, "date-time": Kind.DATE}
_NAME_WORDS = {
    Kind.URL: "url uri link",
    Kind.EMAIL: "email emails mail",
    Kind.ID: "id ids identifier sku reference guid uuid",
    Kind.DATE: "date datetime time when since due start end",
    Kind.TEXT: "title subject description body text content message comment note summary",
    Kind.NAME: """name user author owner assignee assigned by creator person customer employee member manager
        recipient contact company account city location address""",
}
_PAGING = frozenset(["page", "limit", "offset", "top", "skip", "count", "max", "version"])
_DEEPEST = 3


def values_in(prompt: str) -> Iterator[tuple[Kind, int, int]]:
    capitals_mark_names = not is_german(prompt)
    for found in _VALUE.finditer(prompt):
        if (kind := Kind(found.lastgroup or "")) is not Kind.NAME or capitals_mark_names or " " in found[0]:
            yield kind, found.start(), found.end()


def parameter_kind(name: str, schema: Schema) -> Kind | None:
    parts = words(name)
    if not parts or "enum" in schema or schema.get("type") == "boolean" or _PAGING.intersection(parts):
        return None
    if kind := _FORMATS.get(schema.get("format", "")):
        return kind
    if parts[-1] in _NAME_WORDS[Kind.ID].split() or parts[-1] == "number":
        return Kind.ID
    if schema.get("type") in ("integer", "number"):
        return Kind.NUMBER
    return next((kind for kind, known in _NAME_WORDS.items() if set(parts) & set(known.split())), None)


def properties(schema: Schema | None, depth: int = 0) -> Iterator[tuple[str, Schema]]:
    """Named properties, nested ones too."""
    if schema and depth <= _DEEPEST:
        members: dict[str, Schema] = schema.get("properties", {})
        yield from members.items()
        for member in (*members.values(), schema.get("items")):
            yield from properties(member, depth + 1)
