"""Every place where a function's name is written, across a project's files."""

import re
from collections.abc import Iterator

from attrs import frozen

from cuelight.ide.cursor import Cursor, inside_quotes
from cuelight.project.model import Action, Function, Project
from cuelight.rules.routing.suite import routing_tests
from cuelight.syntax.source import Span
from cuelight.syntax.tree import Node

_ESCAPE_BEFORE = r"(?<=\\[nrt])"


@frozen
class Mention:
    function: Function
    span: Span


def function_at(cursor: Cursor) -> Mention | None:
    """The function whose name is under the cursor."""
    agent, text = cursor.project.agent, cursor.source.text
    for function in agent.functions if agent else ():
        reach = len(function.name)
        if function.name in text[max(cursor.offset - reach, 0) : cursor.offset + reach]:
            for span in mentions(cursor.project, function):
                if cursor.is_in(span):
                    return Mention(function, span)
    return None


def definition(function: Function) -> Span:
    """Where the function is carried out: its operation or tool, or else its declaration."""
    if function.operation:
        return inside_quotes(function.operation.node["operationId"].span)
    return inside_quotes((function.tool.node["name"] if function.tool else function.name_node).span)


def mentions(project: Project, function: Function) -> list[Span]:
    assert project.agent
    action = project.agent.action_of(function)
    spans = [definition(function), *map(inside_quotes, _declared(action, function))]
    qualified = map(inside_quotes, _in_project_files(project, f"{action.id}/{function.name}"))
    spans += [Span(span.source, span.end - len(function.name), span.end) for span in qualified]
    if action.plugin:
        spans += _in_prose(_plugin_prose(action.plugin.root), function.name)
    # Elsewhere a name stands alone, so it cannot be told from another action's function of the same name.
    if sum(other.name == function.name for other in project.agent.functions) == 1:
        spans += map(inside_quotes, _in_project_files(project, function.name))
        if document := project.agent.document:
            spans += _in_prose([document.root["instructions"]], function.name)
    return [span for span in dict.fromkeys(spans) if span.text == function.name]


def _declared(action: Action, function: Function) -> Iterator[Span]:
    yield function.name_node.span
    for runtime in action.runtimes:
        yield from (entry.span for entry in runtime.node["run_for_functions"] if entry.text == function.name)
    for card in {sibling.card for sibling in action.functions if sibling.card}:
        if function.name in card.span.text:
            yield from (node["verb"].span for node in card.walk() if "verb" in node.members)


def _in_project_files(project: Project, name: str) -> Iterator[Span]:
    if project.config and (key := project.config.root["mocks"][name].key_span):
        yield key
    for test in routing_tests(project):
        for turn in test.turns:
            yield from (node.span for node in turn.expectation["functions"] if node.text == name)


def _plugin_prose(plugin: Node) -> list[Node]:
    prose = [plugin["description_for_model"]]
    for function in plugin["functions"]:
        prose += [function["description"], *function["states"].walk()]
    return prose


def _in_prose(nodes: list[Node], name: str) -> Iterator[Span]:
    escaped = re.escape(name)
    if name.isalpha() and name[1:].islower():
        # A name such as "search" is also an ordinary word, so it counts only where it is marked as a name.
        pattern = rf"""(?<=[`'"]){escaped}(?=\\?[`'"])|\b{escaped}(?=\(| (?:function|action|tool)\b)"""
    else:
        pattern = rf"(?:(?<![\w-])|{_ESCAPE_BEFORE}){escaped}(?![\w-])"
    for node in nodes:
        if name in node.text:
            included = node.expansion.includes if node.expansion else ()
            for region in (inside_quotes(node.span), *(Span(s, 0, len(s.text)) for s in included)):
                for found in re.finditer(pattern, region.text):
                    yield Span(region.source, region.start + found.start(), region.start + found.end())
