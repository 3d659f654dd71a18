"""How a plugin's functions, its `run_for_functions` entries and its operations or tools fit together."""

from collections.abc import Iterator
from itertools import islice

from cuelight.project.model import Action, Function, Runtime, RuntimeKind
from cuelight.project.openapi import Operation
from cuelight.rules.finding import Finding, Fix, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import actions, plugin_actions, plugin_root
from cuelight.rules.wording import key_of, lacks, quoted, respell_value, unknown_name, written_text
from cuelight.syntax.edits import append_item
from cuelight.syntax.spelling import closest
from cuelight.syntax.tree import Node

# Comparing spellings takes time in proportion to both lists, and a wrong file makes every name unknown.
_MOST_SUGGESTED_FOR = 20


@rule("unknown-operation", Severity.ERROR, actions)
def unknown_operation(action: Action) -> Iterator[Finding]:
    """A function names no operation, so nothing can run it.

    Under an OpenApi runtime, a function's name must equal an `operationId`, as must the `id` of an API-based
    message extension's command. Packaging does not compare them. The fix renames the function and its entry
    in `run_for_functions`.
    """
    return _unbacked(action, RuntimeKind.OPENAPI)


@rule("unknown-tool", Severity.ERROR, plugin_actions)
def unknown_tool(action: Action) -> Iterator[Finding]:
    """A function is not among the tools that its MCP runtime pins, so nothing can run it.

    The fix renames the function and its entry in `run_for_functions`.
    """
    return _unbacked(action, RuntimeKind.MCP)


@rule("function-without-runtime", Severity.ERROR, plugin_actions)
def function_without_runtime(action: Action) -> Iterator[Finding]:
    """No runtime claims a function, so it can be selected but never run.

    A runtime claims the functions in its `run_for_functions`, where `*` is a wildcard, or without that
    property all that it describes. The fix adds the function to the runtime that has its operation.
    """
    root = plugin_root(action)
    if not root["runtimes"].items:
        if action.functions and (root["runtimes"].is_array or lacks(root, "runtimes")):
            place = key_of(root["runtimes"] or root["functions"])
            yield Finding(place, "This plugin has functions but no runtime, so none of them can run.")
        return
    if any(_is_unlisted_mcp(runtime) or _has_broken_list(runtime) for runtime in action.runtimes):
        return  # The list has its own finding.
    if action.functions and all(runtime.node["run_for_functions"].value == [] for runtime in action.runtimes):
        place = key_of(action.runtimes[0].node["run_for_functions"] if action.runtimes else root["runtimes"])
        yield Finding(place, "No function is listed here, so none can run.")
        return
    misspelt = {meant for _, _, meant in _strays(action)}
    for function in action.functions:
        if function.runtime or function.name in misspelt or _expected_runtime(action, function):
            continue
        lists = [
            r.node["run_for_functions"]
            for r in action.runtimes
            if r.described is None or function.name in r.offered
        ]
        yield Finding(
            function.name_node.span,
            f'No runtime has {quoted(function.name)} in its "run_for_functions", so it cannot run.',
            related=tuple(Related(key_of(listing), "It could be listed here.") for listing in lists),
            fixes=tuple(
                Fix('Add it to "run_for_functions"', (append_item(listing, function.name),))
                for listing in lists[:1]
            ),
        )


@rule("unknown-function", Severity.ERROR, plugin_actions)
def unknown_function(action: Action) -> Iterator[Finding]:
    """An entry of `run_for_functions` names no function.

    The fix corrects a misspelt entry. Where the entry names an operation or a tool that `functions` leaves
    out, the fix writes the function from it.
    """
    misnamed = {function.name for function in action.functions if _expected_runtime(action, function)}
    unclaimed = [function for function in action.functions if not function.runtime]
    for runtime, entry, meant in _strays(action):
        if meant in misnamed:
            continue  # The entry is right, and the function has the finding.
        message = f'{quoted(entry.text)} is not in this plugin\'s "functions".'
        if entry.text in runtime.offered:
            yield Finding(entry.span, message, fixes=_function_from(action, runtime, entry.text))
            continue
        if not plugin_root(action)["functions"].items and runtime.described is not None:
            message, choices = f"{quoted(entry.text)} is not in {_origin(runtime)}.", list(runtime.offered)
        else:
            choices = [meant] if meant else [function.name for function in unclaimed]
        yield unknown_name(entry.span, message, entry.text, choices, respell_value(entry))


@rule("function-claimed-twice", Severity.ERROR, plugin_actions)
def function_claimed_twice(action: Action) -> Iterator[Finding]:
    """Two runtimes claim one function, which makes the plugin invalid.

    A wildcard claims every function that it fits, and a runtime with no `run_for_functions` claims all that
    it describes. Give each runtime a list of its own functions.
    """
    reported: set[Node] = set()
    for function in action.functions if len(action.runtimes) > 1 else ():
        claims = [
            _claim(runtime, function.name)
            for runtime in action.runtimes
            if runtime.claims(function.name)
            and (runtime.node["run_for_functions"] or runtime.described is not None)
        ]
        for claim in set(claims[1:]) - reported:
            reported.add(claim)
            message = f"{quoted(function.name)} is claimed by an earlier runtime too."
            yield Finding(claim.head, message, related=(Related(claims[0].head, "The earlier claim."),))


def _unbacked(action: Action, kind: RuntimeKind) -> Iterator[Finding]:
    names = {function.name for function in action.functions}
    unbacked = [(f, r) for f in action.functions if (r := _expected_runtime(action, f)) and r.kind is kind]
    for function, runtime in unbacked:
        free = [name for name in runtime.offered if name not in names]
        entries = [e for e in runtime.node["run_for_functions"] if e.text == function.name]
        what = "an operationId" if kind is RuntimeKind.OPENAPI else "a tool"
        message = f"{quoted(function.name)} is not {what} in {_origin(runtime)}."
        places = [runtime.offered[name].node for name in closest(function.name, free)[:1]]
        related = [
            Related((node["operationId"] or node["name"]).span, "The nearest name.") for node in places
        ]
        respell = respell_value(function.name_node, *entries)
        yield unknown_name(function.name_node.span, message, function.name, free, respell, related=related)


def _expected_runtime(action: Action, function: Function) -> Runtime | None:
    """The runtime that ought to describe this function, when it is certain that none does."""
    if function.operation or function.tool or function.name_node.unresolved:
        return None
    candidates = [function.runtime] if function.runtime else action.runtimes
    if not candidates or any(r.described is None or function.name in r.offered for r in candidates):
        return None
    if any(runtime.api and not runtime.api.all_operations for runtime in candidates):
        return None  # A description with no operations has its own finding.
    return candidates[0]


def _strays(action: Action) -> Iterator[tuple[Runtime, Node, str]]:
    """Each entry that names no function, with the unclaimed function that it resembles, if any."""
    declared = plugin_root(action)["functions"]
    if any(not function["name"].text for function in declared) or (declared and not declared.is_array):
        return
    names = {function.name for function in action.functions}
    unclaimed = [function.name for function in action.functions if not function.runtime]
    strays = (
        (runtime, entry)
        for runtime in action.runtimes
        if declared.items or runtime.described is not None
        for entry in runtime.node["run_for_functions"]
        if entry.text and not entry.unresolved and "*" not in entry.text and entry.text not in names
    )
    for runtime, entry in islice(strays, _MOST_SUGGESTED_FOR):
        yield runtime, entry, next(iter(closest(entry.text, unclaimed)), "")
    yield from ((runtime, entry, "") for runtime, entry in strays)


def _is_unlisted_mcp(runtime: Runtime) -> bool:
    return runtime.kind is RuntimeKind.MCP and not runtime.node["run_for_functions"].items


def _has_broken_list(runtime: Runtime) -> bool:
    listing = runtime.node["run_for_functions"]
    return bool(listing) and (not listing.is_array or any(entry.unresolved for entry in listing))


def _claim(runtime: Runtime, name: str) -> Node:
    listing = runtime.node["run_for_functions"]
    return next((entry for entry in listing if entry.text == name), listing or runtime.node["type"])


def _origin(runtime: Runtime) -> str:
    described = (
        runtime.api.document.root if runtime.api else next((t.node for t in runtime.offered.values()), None)
    )
    if described is not None and described.source is not runtime.node.source:
        return described.source.path.name
    return '"api_description"' if runtime.api else "the pinned tools"


def _function_from(action: Action, runtime: Runtime, name: str) -> tuple[Fix, ...]:
    backing = runtime.offered[name]
    description = backing.description_node if isinstance(backing, Operation) else backing.node["description"]
    function = {"name": name, "description": written_text(description)}
    edit = append_item(plugin_root(action)["functions"], function)
    return (Fix(f"Add the function {quoted(name)}", (edit,)),)
