"""The texts that a function is matched on. Each is a short view of it, since one long text blurs."""

from collections.abc import Iterator, Sequence
from itertools import islice

import regex
from attrs import frozen

from cuelight.matching.cues import properties
from cuelight.matching.lexical import words
from cuelight.project.model import Function
from cuelight.syntax.tree import Schema

_SENTENCE_END = regex.compile(r"(?<=[.!?])\s+(?=[\p{Lu}\"])|[\r\n]+")
_MARKUP = regex.compile(r"[*#`>]+|\$\{\{[^{}]*\}\}")
_IDENTIFIER = regex.compile(r"[\w-]+")
# Copilot may ignore what lies past 4,000 characters of a string, and refuses instructions past 8,000.
_LONGEST_TEXT = 8000
_LONGEST_VIEW = 400


@frozen
class Views:
    name: str
    whole: str
    opening: str
    details: tuple[str, ...]
    """Later sentences of the description, one each."""
    parameters: tuple[str, ...]
    notes: tuple[str, ...]
    """What its response fields, its states, its operation and the agent's instructions say."""


class Instructions:
    """Finds what an agent's instructions say where they name a function."""

    def __init__(self, text: str) -> None:
        self._sentences = sentences(text)
        self._mentions: dict[str, list[int]] = {}
        for position, sentence in enumerate(self._sentences):
            for identifier in set(_IDENTIFIER.findall(sentence)):
                self._mentions.setdefault(identifier, []).append(position)

    def about(self, name: str, all_names: frozenset[str]) -> Iterator[str]:
        if spoken(name) == name:
            return  # A plain word is seldom meant as the function.
        for position in self._mentions.get(name, [])[:4]:
            # The step before a call, or its heading, tends to say when it is made.
            passage = self._sentences[max(0, position - 1) : position + 1]
            for sentence in passage:
                if all_names.intersection(_IDENTIFIER.findall(sentence)) <= {name}:
                    yield sentence.replace(name, spoken(name))


def views_of(function: Function, mentions: Sequence[str]) -> Views:
    name, own = spoken(function.name), sentences(function.description)
    parameters = [_parameter(*each) for each in islice(properties(function.input_schema), 12)]
    fields = list(dict.fromkeys(spoken(key) for key, _ in islice(properties(function.output_schema), 60)))
    states = [s for node in function.declaration["states"]["reasoning"].walk() for s in sentences(node.text)]
    backing = function.operation or function.tool
    texts = [backing.node[key].text for key in ("summary", "description")] if backing else []
    elsewhere = [sentence for text in texts for sentence in sentences(text) if sentence not in own]
    notes = [*_listing(name, ", ", fields[:20]), *elsewhere[:3], *states[:5], *mentions[:6]]
    return Views(
        name,
        f"{name}: {' '.join(function.description[:_LONGEST_VIEW].split())}",
        own[0] if own else name,
        tuple(own[1:7]),
        _listing(name, "; ", parameters),
        tuple(dict.fromkeys(notes)),
    )


def spoken(identifier: str) -> str:
    """`getOrder_v2` as "get order v"."""
    return " ".join(word for word in words(identifier[:200]) if not word.isdigit())


def sentences(text: str) -> list[str]:
    pieces = (
        _MARKUP.sub(" ", piece).strip(" -\t").split() for piece in _SENTENCE_END.split(text[:_LONGEST_TEXT])
    )
    return [
        " ".join(piece)[:_LONGEST_VIEW] for piece in pieces if piece and (piece[1:] or not piece[0].isascii())
    ]


def choices(schema: Schema) -> list[str]:
    listed = schema.get("enum") or schema.get("items", {}).get("enum") or []
    return [choice for choice in listed[:50] if isinstance(choice, str)]


def _parameter(name: str, schema: Schema) -> str:
    about = [f"({sentence[:70]})" for sentence in sentences(schema.get("description", "")[:300])[:1]]
    return " ".join(filter(None, [spoken(name), *about, ", ".join(choices(schema)[:6])]))


def _listing(name: str, separator: str, items: Sequence[str]) -> tuple[str, ...]:
    return (f"{name}: {separator.join(items)}"[:_LONGEST_VIEW],) if items else ()
