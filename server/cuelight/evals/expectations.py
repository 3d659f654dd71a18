"""What a test expects of a turn, and how a turn differs from that."""

import json
from collections.abc import Iterator, Sequence
from typing import Literal

from attrs import frozen

from cuelight.orchestrator.card import SelectedFunction, Turn
from cuelight.syntax.tree import Json

Arguments = dict[str, Json]


@frozen
class Expectation:
    """What is None is not compared."""

    functions: tuple[str, ...] | None = None
    arguments: Arguments | list[Arguments] | None = None
    """One object for the whole turn, or one for each of `functions`."""
    capabilities: tuple[str, ...] | None = None

    @classmethod
    def read(cls, written: dict[str, Json]) -> "Expectation":
        def names(key: str) -> tuple[str, ...] | None:
            return tuple(written[key]) if key in written else None

        return cls(names("functions"), written.get("arguments"), names("capabilities"))

    def written(self) -> dict[str, Json]:
        members = {
            "functions": self.functions,
            "arguments": self.arguments,
            "capabilities": self.capabilities,
        }
        return {k: list(v) if isinstance(v, tuple) else v for k, v in members.items() if v is not None}


@frozen
class Outcome:
    """The part of a turn that tests can speak of."""

    calls: tuple[SelectedFunction, ...]
    capabilities: tuple[str, ...]

    @classmethod
    def of(cls, turn: Turn) -> "Outcome":
        return cls(turn.selected, tuple(c.name for c in turn.capabilities if c.status != "not_used"))

    @property
    def route(self) -> frozenset[tuple[str, str]]:
        """The keys of the functions called, and each capability under no action."""
        called = {(call.action, call.function) for call in self.calls}
        return frozenset(called | {("", name) for name in self.capabilities})


@frozen
class Difference:
    kind: Literal["not_selected", "unexpected", "argument", "capability_unused", "capability_unexpected"]
    name: str
    """Of the function, the argument or the capability."""
    call: SelectedFunction | None = None
    wanted: Json = None

    @property
    def misrouted(self) -> bool:
        """Whether it is about the choice of function, which is what a description can mend."""
        return self.kind in ("not_selected", "unexpected")


def differences(expected: Expectation, actual: Outcome) -> list[Difference]:
    """The order of calls never counts. Arguments are compared only once the right functions are called."""
    found = list(_function_differences(expected.functions, actual.calls))
    if not found and isinstance(expected.arguments, dict):
        found += _turn_argument_differences(expected.arguments, actual.calls)
    elif not found and isinstance(expected.arguments, list):
        found += _call_argument_differences(expected.functions or (), expected.arguments, actual.calls)
    wanted = expected.capabilities
    found += [Difference("capability_unused", n) for n in wanted or () if n not in actual.capabilities]
    if wanted == ():
        found += [Difference("capability_unexpected", name) for name in actual.capabilities]
    return found


def is_named(call: SelectedFunction, name: str) -> bool:
    return name in (call.function, f"{call.action}/{call.function}")


def agrees(wanted: Json, given: Json) -> bool:
    """JSON equality, but an object may have further members, and null stands for no value."""
    if isinstance(wanted, dict):
        return isinstance(given, dict) and all(agrees(value, given.get(key)) for key, value in wanted.items())
    if isinstance(wanted, list):
        return isinstance(given, list) and len(wanted) == len(given) and all(map(agrees, wanted, given))
    return isinstance(wanted, bool) == isinstance(given, bool) and bool(wanted == given)


def describe_expected(expected: Expectation) -> str:
    names, arguments = expected.functions, expected.arguments
    if isinstance(arguments, list):
        parts = list(map(_call, names or (), arguments))
    elif names and len(names) == 1:
        parts = [_call(names[0], arguments or {})]
    else:
        parts = ["no function"] if names == () else list(names or ())
        parts += [_call("arguments ", arguments)] if arguments else []
    parts += ["no capability"] if expected.capabilities == () else expected.capabilities or ()
    return ", ".join(parts) or "anything"


def describe_actual(actual: Outcome) -> str:
    calls = [_call(call.function, call.arguments) for call in actual.calls]
    return ", ".join([*(calls or ["no function"]), *actual.capabilities])


def as_json(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)


def _call(name: str, arguments: Arguments) -> str:
    listed = ", ".join(f"{key}: {as_json(value)}" for key, value in arguments.items())
    return f"{name}({listed})" if listed else name


def _function_differences(
    names: tuple[str, ...] | None, calls: Sequence[SelectedFunction]
) -> Iterator[Difference]:
    if names is None:
        return
    for name in dict.fromkeys(names):
        made = [call for call in calls if is_named(call, name)]
        if len(made) < names.count(name):
            yield Difference("not_selected", name, next(iter(made), None), names.count(name))
    for call in {(call.action, call.function): call for call in calls}.values():
        if not any(is_named(call, name) for name in names):
            yield Difference("unexpected", call.function, call)


def _turn_argument_differences(wanted: Arguments, calls: Sequence[SelectedFunction]) -> Iterator[Difference]:
    for key, value in wanted.items():
        holders = [call for call in calls if key in call.arguments or key in call.missing] or calls
        if not any(agrees(value, call.arguments.get(key)) for call in holders):
            yield Difference("argument", key, next(iter(holders), None), value)


def _call_argument_differences(
    names: Sequence[str], each_wanted: Sequence[Arguments], calls: Sequence[SelectedFunction]
) -> Iterator[Difference]:
    """Gives each expectation a call of its own, moving an earlier one on when that lets both be met."""
    expected = list(zip(names, each_wanted, strict=True))
    owners: dict[int, int] = {}

    def seat(entry: int, tried: set[int]) -> bool:
        name, wanted = expected[entry]
        for index, call in enumerate(calls):
            if index not in tried and is_named(call, name) and agrees(wanted, call.arguments):
                tried.add(index)
                if index not in owners or seat(owners[index], tried):
                    owners[index] = entry
                    return True
        return False

    for name, wanted in [expected[entry] for entry in range(len(expected)) if not seat(entry, set())]:
        spare = [call for index, call in enumerate(calls) if index not in owners and is_named(call, name)]
        nearest = min((list(_turn_argument_differences(wanted, [c])) for c in spare), key=len, default=[])
        yield from nearest or [Difference("not_selected", name, wanted=names.count(name))]
