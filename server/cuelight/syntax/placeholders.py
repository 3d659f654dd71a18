"""Finds `${{VAR}}`, `$[file()]` and `[[key]]`, and expands them as the toolkit does."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress

from attrs import evolve, frozen

from cuelight.syntax.source import Source, Span
from cuelight.syntax.tree import (
    MAX_EXPANDED_CHARACTERS,
    TOO_LONG_EXPANDED,
    Document,
    Expansion,
    Json,
    Node,
    PastLimit,
    Placeholder,
)

VARIABLE = re.compile(r"\$\{\{ *([A-Za-z_][A-Za-z0-9_]*) *\}\}")
KEY = re.compile(r"\[\[([A-Za-z_][A-Za-z0-9_]*)\]\]")
CALL = re.compile(
    r"\$\[ *+(?P<function>[A-Za-z]++) *+\( *+(?P<argument>[^\]\r\n]{0,300}?) {0,20}+\) {0,20}+\]"
)

_NESTED = re.compile(r"file *\( *(.*?) *\)")
_CALL_OR_VARIABLE = re.compile(f"{CALL.pattern}|{VARIABLE.pattern}")
_REPLACEMENT_PATTERN = re.compile(r"\$[$&]")


@frozen
class Value:
    text: str
    private: bool = False


@frozen
class FileCall:
    span: Span
    argument: Span
    """The innermost argument: a path without its quotes, or a whole `${{VAR}}`."""
    variable: str = ""
    hops: int = 1
    """More than one when the call is nested, so that a file's content is the next path."""
    problem: str = ""


def file_calls(source: Source) -> Iterator[FileCall]:
    for call in CALL.finditer(source.text):
        whole, (start, end), hops = Span(source, *call.span()), call.span("argument"), 1
        while nested := _NESTED.fullmatch(source.text, start, end):
            (start, end), hops = nested.span(1), hops + 1
        argument = Span(source, start, end)
        if call["function"] != "file":
            problem = (
                f'The toolkit has no function "{call["function"]}". The only one is "file", in lower case.'
            )
            yield FileCall(whole, Span(source, *call.span("function")), problem=problem)
        elif variable := VARIABLE.fullmatch(argument.text):
            yield FileCall(whole, argument, variable[1], hops)
        elif len(argument.text) >= 2 and argument.text[0] == argument.text[-1] == "'":
            yield FileCall(whole, Span(source, start + 1, end - 1), hops=hops)
        else:
            problem = (
                "The argument of file() must be a path in single quotes, a ${{VARIABLE}} or another file()."
            )
            yield FileCall(whole, argument, problem=problem)


def expand(
    document: Document,
    values: Mapping[str, Value],
    includes: Mapping[FileCall, Source | None],
    localized: Mapping[str, Node] | None,
) -> Document:
    """Fill a newly read document's placeholders, in place. `localized` is None where keys do not apply."""
    if _expanded_length(document.source, values, includes) > MAX_EXPANDED_CHARACTERS:
        return PastLimit(TOO_LONG_EXPANDED).document(Span(document.source, 0, 1))
    placeholders = [
        Placeholder("file", call.argument.text, call.span, call.argument, included is not None, call.problem)
        for call, included in includes.items()
    ]
    for source in dict.fromkeys([document.source, *filter(None, includes.values())]):
        placeholders += [
            Placeholder("variable", v[1], Span(source, *v.span()), Span(source, *v.span(1)), v[1] in values)
            for v in VARIABLE.finditer(source.text)
        ]
    # The toolkit reads a call from the raw text, and a node holds it with JSON's escapes decoded.
    by_text = {call.span.text.replace("\\\\", "\\").replace('\\"', '"'): s for call, s in includes.items()}
    for node in document.templated:
        if localized is not None and (key := KEY.fullmatch(node.text)):
            placeholders.append(_localize(node, key[1], localized))
        else:
            _fill(node, values, by_text)
    return evolve(document, placeholders=tuple(placeholders))


def _expanded_length(
    source: Source, values: Mapping[str, Value], includes: Mapping[FileCall, Source | None]
) -> int:
    """Roughly, and without building the text."""
    uses = Counter([source, *filter(None, includes.values())])
    return sum(
        count
        * (
            len(used.text)
            + sum(len(values[name].text) for name in VARIABLE.findall(used.text) if name in values)
        )
        for used, count in uses.items()
    )


def _localize(node: Node, name: str, localized: Mapping[str, Node]) -> Placeholder:
    entry = localized.get(name)
    known = entry is not None and isinstance(entry.value, str)
    if entry and known:
        node.expansion = Expansion(node.text, entry.revealed, entry.unresolved)
        node.value = entry.text
    else:
        node.expansion = Expansion(node.text, node.text, unresolved=True)
    inside = Span(node.source, node.start + 1, node.end - 1)
    return Placeholder("key", name, inside, Span(node.source, inside.start + 2, inside.end - 2), known)


def _fill(node: Node, values: Mapping[str, Value], includes: Mapping[str, Source | None]) -> None:
    written = node.text
    used: dict[Source, None] = {}
    unresolved = False

    def variable(found: re.Match[str], reveal: bool) -> str:
        nonlocal unresolved
        name = found[found.lastindex or 0]
        value = values.get(name)
        unresolved |= value is None
        return value.text if value and (reveal or not value.private) else f"${{{{{name}}}}}"

    def placeholder(found: re.Match[str], reveal: bool) -> str:
        nonlocal unresolved
        call = found.group()
        if not found["function"]:
            return variable(found, reveal)
        if call not in includes:
            return VARIABLE.sub(lambda inner: variable(inner, reveal), call)
        if not (source := includes[call]):
            unresolved = True
            return call
        used[source] = None
        content = VARIABLE.sub(lambda inner: variable(inner, reveal), source.text).replace("\r\n", "\n")
        # The toolkit inserts with JavaScript's replace(), and skips an empty file.
        return _REPLACEMENT_PATTERN.sub(lambda sign: "$" if sign[0] == "$$" else call, content) or call

    shown: Json = _CALL_OR_VARIABLE.sub(lambda found: placeholder(found, False), written)
    revealed: Json = _CALL_OR_VARIABLE.sub(lambda found: placeholder(found, True), written)
    if VARIABLE.fullmatch(node.span.text):
        shown, revealed = _unquoted(shown), _unquoted(revealed)
    if _CALL_OR_VARIABLE.search(written):
        node.value, node.expansion = shown, Expansion(written, revealed, unresolved, tuple(used))


def _unquoted(text: str) -> Json:
    """Substitution is textual, so a variable outside quotes can give a number or a boolean."""
    with suppress(ValueError):
        if not text.lstrip().startswith(("[", "{")):
            return json.loads(text)
    return text
