"""The data that each part of an Adaptive Card is bound to, and the properties that its expressions read."""

import re
from collections.abc import Iterator
from typing import Final

from attrs import frozen

from cuelight.project.model import Function
from cuelight.rules.responses.shapes import DeadEnd, Step, each_item, either, follow, result_schema
from cuelight.syntax.tree import Node, Schema

_STRING: Final = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|`[^`]*+`"""
_OPENING: Final = re.compile(r"(?<!\\)\$\{(?!\{)")
_BRACES: Final = re.compile(rf"{_STRING}|[{{}}]")
_NAME: Final = r"[$@\#]?[^\W\d]\w*+"
_PART: Final = re.compile(rf"\.?({_NAME})|\[\s*'([^'\\]*)'\s*\]|\[\s*[0-9]+\s*\]")
_TOKEN: Final = re.compile(
    rf"""{_STRING}|\.\s*{_NAME}|[0-9]\w*
    |(?P<path>{_NAME}(?:\.{_NAME}|\[\s*(?:'[^'\\]*'|[0-9]+)\s*\])*+)(?P<after>\s*\()?""",
    re.VERBOSE,
)
# These name a variable of their own, which is no property of the data.
_ITERATION: Final = re.compile(r"=>|\b(?:foreach|select|where|any|all)\s*\(")
_CONSTANTS: Final = ("true", "false", "null", "undefined")


@frozen
class Scope:
    data: Schema
    root: Schema

    def follow(self, steps: list[Step]) -> Schema | DeadEnd:
        first = steps[0].name or ""
        if len(steps) > 1 and steps[-1].name == "length":
            steps = steps[:-1]  # The JavaScript library reads it from any string or array.
        if first in ("$root", "$data"):
            return follow(self.root if first == "$root" else self.data, steps[1:])
        return {} if first.startswith(("$", "@", "#")) else follow(self.data, steps)


@frozen
class Expression:
    start: int
    """Where its text starts in the string."""
    text: str
    closed: bool = True


def bound_strings(function: Function) -> Iterator[tuple[Node, Scope]]:
    """Every string in the function's card, with the data in force there."""
    if function.card:
        result = result_schema(function)
        # Microsoft's pages do not say whether `$root` is the result or the whole response.
        yield from _strings(function.card, Scope(result, either([result, function.output_schema or {}])))


def scope_at(function: Function, node: Node) -> Scope | None:
    """The data in force in one string of the function's card."""
    return next((scope for string, scope in bound_strings(function) if string is node), None)


def expressions(text: str) -> Iterator[Expression]:
    """Each `${...}`."""
    offset = 0
    while opening := _OPENING.search(text, offset):
        depth = 1
        for token in _BRACES.finditer(text, opening.end()):
            depth += {"{": 1, "}": -1}.get(token.group(), 0)
            if not depth:
                yield Expression(opening.end(), text[opening.end() : token.start()])
                offset = token.end()
                break
        else:
            yield Expression(opening.end(), text[opening.end() :], closed=False)
            return


def paths_read(expression: Expression) -> Iterator[list[Step]]:
    """The property paths in an expression, with their places in the string."""
    if (
        not expression.closed
        or "{" in re.sub(_STRING, "", expression.text)
        or _ITERATION.search(expression.text)
    ):
        return
    for token in _TOKEN.finditer(expression.text):
        if token["path"] and not token["after"] and token["path"] not in _CONSTANTS:
            start = expression.start + token.start()
            yield [
                Step(part[part.lastindex], start + part.start(part.lastindex))
                if part.lastindex
                else Step(None)
                for part in _PART.finditer(token["path"])
            ]


def _strings(node: Node, scope: Scope) -> Iterator[tuple[Node, Scope]]:
    if node.text:
        yield node, scope
        return
    data = node.members.get("$data")
    if data is not None:
        yield from _strings(data, scope) if data.text else ()
        scope = Scope(each_item(_value_of(data, scope)), scope.root)
    for _, child in node.children():
        if child is not data:
            yield from _strings(child, scope)


def _value_of(data: Node, scope: Scope) -> Schema:
    """The schema of a `$data` that is one plain path. Of anything else, nothing is known."""
    inner = data.text.removeprefix("${").removesuffix("}").strip()
    token = _TOKEN.fullmatch(inner) if data.text.startswith("${") else None
    paths = list(paths_read(Expression(0, inner))) if token else []
    reached = scope.follow(paths[0]) if paths else {}
    return {} if isinstance(reached, DeadEnd) else reached


def is_balanced(expression: Expression) -> bool:
    code = re.sub(_STRING, "text", expression.text)
    is_paired = code.count("(") == code.count(")") and code.count("[") == code.count("]")
    return bool(code.strip()) and is_paired and "'" not in code and '"' not in code
