"""The routing tests in `evals/evals.json`, read leniently: keys that are not ours are never looked at."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Final
from weakref import WeakKeyDictionary

from attrs import field, frozen

from cuelight.project.model import Agent, Function, Project
from cuelight.syntax.spelling import closest
from cuelight.syntax.tree import Document, Node, Problem

EXPECTATION_KEYS: Final = ("functions", "arguments", "capabilities")
MAX_TURNS: Final = 20  # eval-document.schema.json


@frozen(eq=False)
class SuiteTurn:
    node: Node = field(repr=False)
    expectation: Node = field(repr=False)
    """Its `extensions.cuelight`. The last turn of a thread may take the thread's."""

    @property
    def prompt(self) -> str:
        return self.node["prompt"].text

    @property
    def expects(self) -> bool:
        return any(self.expectation[key] for key in EXPECTATION_KEYS)


@frozen(eq=False)
class RoutingTest:
    """One entry of `items`: a prompt, or a thread of them."""

    id: str
    """Stays the same while other tests are added, moved or changed."""
    name: str
    node: Node = field(repr=False)
    turns: tuple[SuiteTurn, ...] = field(repr=False)

    @property
    def expects(self) -> bool:
        return any(turn.expects for turn in self.turns)

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        """What keeps the test from running as it was meant."""
        if not self.turns:
            return (Problem(self.node["turns"].head, '"turns" must be an array of at least one turn.'),)
        found = [problem for turn in self.turns for problem in _turn_problems(turn)]
        own = self.node["extensions"]["cuelight"]
        if own and own is not self.turns[-1].expectation:
            found.append(
                Problem(own.head, "The last turn has an expectation of its own. Keep one of the two.")
            )
        return tuple(found)


_read: WeakKeyDictionary[Document, tuple[RoutingTest, ...]] = WeakKeyDictionary()
_names: WeakKeyDictionary[Agent, dict[str, list[Function]]] = WeakKeyDictionary()


def routing_tests(project: Project) -> tuple[RoutingTest, ...]:
    document = project.evals
    if document is None:
        return ()
    if document not in _read:
        _read[document] = tuple(tests_in(document))
    return _read[document]


def items_of(document: Document) -> Node:
    """The array of tests. Files from before `schemaVersion` are that array alone."""
    return document.root if document.root.is_array else document.root["items"]


def tests_in(document: Document) -> Iterator[RoutingTest]:
    seen: Counter[str] = Counter()
    for number, item in enumerate(items_of(document), 1):
        nodes = item["turns"].items if item["turns"] else [item]
        turns = [SuiteTurn(node, node["extensions"]["cuelight"]) for node in nodes]
        if turns and not turns[-1].expectation:
            turns[-1] = SuiteTurn(nodes[-1], item["extensions"]["cuelight"])
        prompts = " → ".join(turn.prompt for turn in turns if turn.prompt)
        seen[prompts] += 1
        name = " ".join((item["name"].text or prompts).split()) or f"Item {number}"
        yield RoutingTest(f"{seen[prompts]}:{prompts}", name, item, tuple(turns))


def functions_named(agent: Agent, name: str) -> list[Function]:
    return functions_by_name(agent).get(name, [])


def functions_by_name(agent: Agent) -> dict[str, list[Function]]:
    """A test writes `name`, or `action/name` where two actions share the name."""
    if agent not in _names:
        names: dict[str, list[Function]] = {}
        for function in agent.functions:
            for name in (function.name, f"{function.action_id}/{function.name}"):
                names.setdefault(name, []).append(function)
        _names[agent] = names
    return _names[agent]


def _turn_problems(turn: SuiteTurn) -> Iterator[Problem]:
    if not turn.prompt.strip():
        yield Problem(turn.node["prompt"].head, 'A test needs a "prompt" with some text.')
    expectation = turn.expectation
    if expectation and not expectation.is_object:
        yield Problem(expectation.head, '"cuelight" must be an object, such as {"functions": ["name"]}.')
    for key, member in expectation.members.items():
        if key not in EXPECTATION_KEYS:
            meant = closest(key, EXPECTATION_KEYS)
            advice = (
                f'Did you mean "{meant[0]}"?' if meant else f"The choices are {', '.join(EXPECTATION_KEYS)}."
            )
            yield Problem(member.key_span or member.head, f'"{key}" is not an expectation. {advice}')
    for key in ("functions", "capabilities"):
        names = expectation[key]
        if names and not (names.is_array and all(name.text for name in names)):
            yield Problem(names.head, f'"{key}" must be an array of names.')
    functions, arguments = expectation["functions"], expectation["arguments"]
    one_each = len(arguments.items) == len(functions.items) and all(each.is_object for each in arguments)
    if arguments and not (arguments.is_object or (arguments.is_array and functions and one_each)):
        message = '"arguments" must be an object, or an array with one object for each of "functions".'
        yield Problem(arguments.head, message)
    elif arguments.members and functions.is_array and not functions.items:
        yield Problem(arguments.head, '"arguments" cannot be met when "functions" expects no call.')
