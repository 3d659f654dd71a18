"""Puts a schema's violations into words. A finding's `rule` names the kind of violation."""

import re
from collections.abc import Iterator
from functools import reduce
from operator import getitem
from typing import Final

from attrs import evolve

from cuelight.rules.finding import Finding, Fix, Related, Severity
from cuelight.rules.wording import (
    key_of,
    listed,
    opening_of,
    quoted,
    respell_key,
    respell_value,
    unknown_name,
)
from cuelight.spec.repairs import NOT_A_KEY, WHOLE_KEY_OR_NONE
from cuelight.spec.validator import Steps, Violation
from cuelight.syntax.edits import remove_child
from cuelight.syntax.placeholders import CALL, KEY, VARIABLE
from cuelight.syntax.source import Edit, Span
from cuelight.syntax.spelling import closest
from cuelight.syntax.tree import Node

MOST_EXPLAINED: Final = 200
"""Of one file's violations. More appear as those are mended."""

_ABOUT_KEYS: Final = ("required", "anyOf", "oneOf")
_TYPES: Final = {
    "string": "a string",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "a boolean",
    "array": "an array",
    "object": "an object",
    "null": "null",
}
_FORMATS: Final = {
    "uri": "an absolute URL",
    "email": "an e-mail address",
    "uuid": "a GUID",
    "semver": "a version such as 1.0.0",
    "domain": "a domain such as example.com or *.example.com, with no https://",
    "title-id": "a title id: a letter, an underscore and a GUID",
}
_PATTERNS: Final = {
    NOT_A_KEY: 'text that neither starts with "[[" nor ends with "]]"',
    WHOLE_KEY_OR_NONE: 'either one [[key]] alone, or text without "[[" and "]]"',
    "^#[0-9a-fA-F]{6}$": "a colour such as #1E6446",
    "^[0-9a-fA-F]{8}-([0-9a-fA-F]{4}-){3}[0-9a-fA-F]{12}$": "a GUID",
    "^[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{12}$": "a GUID",
    "^[A-Za-z0-9-]+$": "made of letters, digits and hyphens",
    "^[A-Za-z0-9_]+$": "made of letters, digits and underscores",
    "^[A-Za-z0-9_-]+$": "made of letters, digits, underscores and hyphens",
    "^[A-Za-z0-9]{1,8}(-[A-Za-z0-9]{1,8}){0,2}$": "a language tag such as en-us",
    "^[Hh][Tt][Tt][Pp][Ss]://": "a URL that starts with https://",
    "^[Hh][Tt][Tt][Pp][Ss]?://": "a URL that starts with https:// or http://",
    r"^(?![nN][uU][lL]{2}$)\s*\S.*": 'text that is neither blank nor "null"',
    r"^([0-9]|[1-9]+[0-9]*)\.([0-9]|[1-9]+[0-9]*)\.([0-9]|[1-9]+[0-9]*)$": "a version such as 1.0.0",
    r"^[0-9]+\.[0-9]+\.[0-9]+$": "a version such as 1.2.0",
}

# Names that Microsoft's pages list and its schemas reject.
_DISPUTED: Final = {
    "DataExport": "Microsoft's reference lists it, but no schema accepts it.",
    "disengaging": "Microsoft's reference lists it, but no schema accepts it.",
    **dict.fromkeys(
        ("testId", "category", "notes"),
        "Microsoft's pages list it, but the schema rejects it. Put it under extensions.",
    ),
}
_NEEDLESS: Final = {
    "localization": "Plugins lost it in v2.2. Use [[keys]] and language files.",
    "enable_dynamic_discovery": "Tools are discovered whenever none are pinned.",
    "plugins": "A plugin runs only as an action of a declarative agent.",
}


def node_at(root: Node, path: Steps) -> Node:
    return reduce(getitem, path, root)


def place_for(root: Node, violation: Violation) -> Span:
    node = node_at(root, violation.path)
    return key_of(node) if violation.keyword in ("additionalProperties", "dependencies") else node.head


def label(path: Steps) -> str:
    if not path:
        return "The file"
    if path[-1] in ("short", "full"):
        return quoted(".".join(map(str, path)))
    return (
        quoted(path[-1])
        if isinstance(path[-1], str)
        else f"An item of {label(path[:-1]).replace('The', 'the')}"
    )


def is_certain(root: Node, violation: Violation) -> bool:
    """Whether the violation stands whatever the placeholders with no value turn out to be."""
    node = node_at(root, violation.path)
    if not node.unresolved or violation.keyword in ("additionalProperties", "dependencies"):
        return True
    if violation.keyword == "maxLength":
        return bool(_least_length(node) > violation.demand)
    return violation.keyword == "type" and node.span.text.startswith('"')


def explain(root: Node, violations: list[Violation]) -> Iterator[Finding]:
    """One finding for each value, and none for a missing property that is there under a wrong name."""
    violations = violations[:MOST_EXPLAINED]
    required = {v.path: v.demand for v in violations if v.keyword in _ABOUT_KEYS}
    intended = {
        v.path: closest(str(v.path[-1]), _unused(root, v))[:1]
        or closest(str(v.path[-1]), required.get(v.path[:-1], ()), cutoff=0.6)[:1]
        for v in violations
        if v.keyword == "additionalProperties"
    }
    meant = {(*path[:-1], name) for path, names in intended.items() for name in names}
    explained: set[tuple[Steps, bool]] = set()
    for violation in sorted(violations, key=lambda violation: violation.keyword != "type"):
        path, node = violation.path, node_at(root, violation.path)
        about_keys = violation.keyword in _ABOUT_KEYS
        if (path, about_keys) in explained:
            continue
        explained.add((path, about_keys))
        if violation.keyword == "additionalProperties":
            yield evolve(_unknown_property(root, violation), rule="unknown-property")
        elif violation.keyword == "required":
            if missing := [name for name in violation.demand if (*path, name) not in meant]:
                message = (
                    f"{label(path)} lacks {listed(missing)}, which {'are' if missing[1:] else 'is'} required."
                )
                yield Finding(opening_of(node), message, "missing-property")
        elif about_keys:
            if not any((*path, name) in meant for name in violation.demand):
                yield _one_of(node, violation)
        else:
            yield _wrong_value(root, node, violation)


def _unused(root: Node, violation: Violation) -> list[str]:
    holder = node_at(root, violation.path[:-1])
    return [name for name in violation.schema.get("properties", ()) if name not in holder.members]


def _unknown_property(root: Node, violation: Violation) -> Finding:
    name, holder = str(violation.path[-1]), node_at(root, violation.path[:-1])
    member, message = holder[name], f"{quoted(name)} is not a known property here."
    is_json = root.source.path.suffix != ".toml"
    removal = (Fix(f"Remove {quoted(name)}", (remove_child(holder, member),)),) if is_json else ()
    if note := _DISPUTED.get(name):
        return Finding(key_of(member), f"{message} {note}", severity=Severity.WARNING, fixes=removal)
    properties = violation.schema.get("properties", {})
    homes = [key for key, schema in properties.items() if name in schema.get("properties", ())]
    if note := f"It belongs inside {quoted(homes[0])}." if len(homes) == 1 else _NEEDLESS.get(name):
        return Finding(key_of(member), f"{message} {note}", fixes=removal)
    found = unknown_name(key_of(member), message, name, _unused(root, violation), respell_key(member))
    return evolve(found, fixes=found.fixes + removal)


def _one_of(node: Node, violation: Violation) -> Finding:
    present = [name for name in node.members if name in violation.demand]
    if not present:
        message = f"{label(violation.path)} needs either {listed(violation.demand, 'or')}."
        return Finding(opening_of(node), message, "missing-property")
    message = f"{label(violation.path)} may hold only one of {listed(present)}."
    other = Related(key_of(node[present[0]]), "The other one.")
    return Finding(key_of(node[present[-1]]), message, "conflicting-properties", related=(other,))


def _wrong_value(root: Node, node: Node, violation: Violation) -> Finding:
    name, demand, span = label(violation.path), violation.demand, place_for(root, violation)
    shown = f", but it is {quoted(node.text)}" if node.expansion else ""
    match violation.keyword:
        case "type":
            return _wrong_type(node, name, [demand] if isinstance(demand, str) else demand)
        case "enum":
            return evolve(_wrong_choice(node, violation), rule="invalid-value")
        case "maxLength":
            return _too_long(node, name, demand)
        case "minItems" | "maxItems":
            bound = "at least" if violation.keyword == "minItems" else "at most"
            advice = "" if node.items else " Add one, or leave the property out."
            count = f"{len(node.items)} item{'' if len(node.items) == 1 else 's'}"
            return Finding(
                span, f"{name} has {count}, but takes {bound} {demand}.{advice}", "wrong-item-count"
            )
        case "uniqueItems":
            array = node_at(root, violation.path[:-1])
            fix = Fix("Remove the repeat", (remove_child(array, node),), safe=True)
            first = Related(array[demand].head, "The first one.")
            # On the name, where there is one, so that a rule about that name can take its place.
            span = (node["name"] or node["languageTag"] or node).head
            return Finding(span, f"{name} is there twice.", "invalid-value", related=(first,), fixes=(fix,))
        case "dependencies":
            return Finding(span, f"{name} needs {listed(demand)} beside it.", "missing-property")
        case "maxProperties":
            message = f'{name} either names a "file" or holds the content itself, never both.'
            return Finding(key_of(node["file"]), message, "conflicting-properties")
        case "format":
            return Finding(
                span, f"{name} should be {_FORMATS[demand]}{shown}.", "invalid-value", Severity.WARNING
            )
        case "pattern":
            wanted = f"be {_PATTERNS[demand]}" if demand in _PATTERNS else f"match the pattern {demand}"
        case "minimum" | "maximum":
            wanted = f"be at {'least' if violation.keyword == 'minimum' else 'most'} {demand}"
        case "minLength" | "minProperties":
            wanted, shown = ("not be empty" if demand == 1 else f"have a length of at least {demand}"), ""
        case _:
            wanted = f'meet the schema\'s "{violation.keyword}" condition'
    return Finding(span, f"{name} must {wanted}{shown}.", "invalid-value")


def _wrong_type(node: Node, name: str, types: list[str]) -> Finding:
    kinds = {str: "a string", dict: "an object", list: "an array", int: "a number", float: "a number"}
    actual = kinds.get(type(node.value), "null" if node.value is None else "a boolean")
    wanted = [_TYPES[kind] for kind in types if kind != "integer" or "number" not in types]
    choices = f"{', '.join(wanted[:-1])} or {wanted[-1]}" if wanted[1:] else wanted[0]
    message = f"{name} must be {choices}" + (
        "." if actual == "a number" and "integer" in types else f", not {actual}."
    )
    literal = (
        r"true|false"
        if "boolean" in types
        else r"-?(0|[1-9][0-9]*)"
        if {"integer", "number"} & {*types}
        else None
    )
    fixes = []
    if literal and not node.expansion and re.fullmatch(literal, node.text):
        fixes.append(Fix("Remove the quotes", (Edit(node.span, node.text),), safe=True))
    return Finding(node.head, message, "wrong-type", fixes=tuple(fixes))


def _wrong_choice(node: Node, violation: Violation) -> Finding:
    choices = [str(choice) for choice in violation.demand]
    if not isinstance(node.value, str):
        return Finding(node.head, f"{label(violation.path)} must be {listed(choices, 'or')}.")
    key = next((step for step in reversed(violation.path) if isinstance(step, str)), "")
    message = f"{quoted(node.text)} is not a valid value of {quoted(key)}."
    if note := _DISPUTED.get(node.text):
        return Finding(node.span, f"{message} {note}", severity=Severity.WARNING)
    return unknown_name(node.span, message, node.text, choices, respell_value(node))


def _too_long(node: Node, name: str, limit: int) -> Finding:
    length = f"{'at least ' if node.unresolved else ''}{_least_length(node):,} characters"
    expansion = node.expansion
    includes = expansion.includes if expansion else ()
    how = f" with {includes[0].path.name}" if includes else " once expanded" if expansion else ""
    related = tuple(
        Related(Span(source, 0, len(source.line_text(0))), "The included text.") for source in includes
    )
    return Finding(
        node.span, f"{name} has {length}{how}, and the limit is {limit:,}.", "text-too-long", related=related
    )


def _least_length(node: Node) -> int:
    text = node.revealed
    if node.unresolved:
        text = "" if KEY.fullmatch(text) else VARIABLE.sub("", CALL.sub("", text))
    return len(text)
