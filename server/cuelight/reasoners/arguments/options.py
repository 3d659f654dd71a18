"""The values that a parameter is known to take: its enum, those its description names, customary ones."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal

from attrs import field, frozen

from cuelight.matching import lexical
from cuelight.matching.language import word_set
from cuelight.matching.lexical import stem
from cuelight.reasoners.arguments import english, locales
from cuelight.reasoners.arguments.translation import fold
from cuelight.reasoners.arguments.words import stems
from cuelight.syntax.tree import Json, Schema

Source = Literal["enum", "code", "description", "custom", "part"]

_QUOTED = re.compile(r"""(?<!\w)['"`]([^'"`\n]{1,60})['"`](?!\w)""")
_LISTED = re.compile(
    r"(?:can be|one of|either|such as|e\.g\.|for example|values(?: are| include)?|options(?: are)?|\blike)"
    r"[:, ]+([^.;()'\"`\n]+)",
    re.IGNORECASE,
)
_CODED = re.compile(
    r"""(?<![\w.'-])['"]?(\d{1,4})['"]? ?(?:\(|=|: |- |for |is |means |represents )\s?['"]?([^\d,;.()'"]+)"""
)
_UNSPECIFIC = word_set("any all none dontcare default other true false null")


@frozen
class Option:
    value: Json = field(hash=False)
    spelling: tuple[str, ...]
    """The stems that say it in a prompt."""
    source: Source


def spell(text: str) -> tuple[str, ...]:
    whole = fold(text)
    return (whole,) if whole.endswith(("#", "+")) else tuple(map(stem, lexical.words(text)))


def options_of(schema: Schema, names: Sequence[str], description: str, numeric: bool) -> Iterator[Option]:
    if numeric:
        for code, label in _CODED.findall(description):
            yield Option(int(code), spell(re.sub(r"\s+(?:and|or)\s*$", "", label)), "code")
    elif "enum" in schema:
        yield from _enumerated(schema["enum"], names, description)
    else:
        examples = schema.get("examples")
        described = [*_described(description), schema.get("example")]
        for value in [*described, *(examples if isinstance(examples, list) else [])]:
            if isinstance(value, str) and stems(value) and fold(value) not in _UNSPECIFIC:
                yield Option(value, spell(value), "description")
                if re.fullmatch(r"[^,]+, [A-Z]{2}", value):
                    yield Option(value, spell(value[:-4]), "description")
        for kinds, values in english.CUSTOMARY.items():
            if names[-1] in kinds.split():
                yield from (Option(value, spell(value), "custom") for value in values.split(","))
    register = _register(names)
    if register and not numeric:
        yield from _coded_names(register, schema.get("enum"), description)


def _described(description: str) -> list[str]:
    values: list[str] = _QUOTED.findall(description)
    for listing in _LISTED.findall(description):
        parts = re.split(r",? or |,? and |, ?| ?\| ?", listing.strip())
        values += parts if len(parts) > 1 or len(listing.split()) < 6 else listing.split()
    return values


def _enumerated(values: list[Json], names: Sequence[str], description: str) -> Iterator[Option]:
    texts = [value for value in values if isinstance(value, str) and fold(value) not in _UNSPECIFIC]
    spellings = [spell(text) for text in texts]
    owners: dict[str, int] = {}
    for spelling in spellings:
        for part in set(spelling):
            owners[part] = owners.get(part, 0) + 1
    for text, spelling in zip(texts, spellings, strict=True):
        yield Option(text, spelling, "enum")
        yield Option(text, (stem("".join(lexical.words(text))),), "enum")
        for meanings, others in english.PARAPHRASES.items():
            if fold(text) in meanings.split():
                yield from (Option(text, spell(other), "part") for other in others.split(","))
        if len(spelling) > 1:
            telling = [word for word in lexical.words(text) if word not in english.GRAMMAR | english.EVERYDAY]
            parts = [stem(word) for word in telling if word not in names and len(word) > 2]
            yield from (Option(text, (part,), "part") for part in parts if owners[part] == 1)
    if "none" in values:
        yield from (Option("none", (negation, stem(names[0])), "enum") for negation in ("no", "without"))


def _register(names: Sequence[str]) -> locales.Register | None:
    registers: dict[str, locales.Register] = {
        "country": "territories",
        "language": "languages",
        "lang": "languages",
        "locale": "languages",
        "currency": "currencies",
    }
    return next((registers[name] for name in names if name in registers), None)


@cache
def _spelt_codes(register: locales.Register) -> list[tuple[tuple[str, ...], str]]:
    languages = ("en",) if register == "currencies" else ("en", "es", "fr", "de")
    named = [locales.named_codes(register, language) for language in languages]
    return [(spell(name), code) for codes in named for name, code in codes.items()]


def _coded_names(
    register: locales.Register, allowed: list[Json] | None, description: str
) -> Iterator[Option]:
    """Where a parameter wants "DE", the prompt says "Germany"."""
    listed = {str(value).lower(): value for value in allowed or ()}
    if listed or re.search(r"\bISO\b|\bcode\b|letter|['\"][a-zA-Z]{2,3}['\"]", description):
        for spelling, code in _spelt_codes(register):
            if not listed or code.lower() in listed:
                yield Option(listed.get(code.lower(), code), spelling, "code")
