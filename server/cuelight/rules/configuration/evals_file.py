"""`evals/evals.json`, which Microsoft's evaluations tool reads too."""

from collections.abc import Iterator
from typing import Final

from cuelight.project.model import Function, Project
from cuelight.project.references import Role
from cuelight.rules.finding import Finding, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.routing.suite import (
    EXPECTATION_KEYS,
    MAX_TURNS,
    functions_by_name,
    routing_tests,
    tests_in,
)
from cuelight.rules.schema.explanations import explain
from cuelight.rules.subjects import knows_every_function, projects
from cuelight.rules.wording import key_of, listed, quoted, respell_key, respell_value, unknown_name
from cuelight.spec.validator import violations
from cuelight.syntax.tree import Document, Node, Schema

_OURS: Final = ("cuelight", *EXPECTATION_KEYS)


def _closed(names: str, **described: Schema) -> Schema:
    properties: Schema = {name: {} for name in names.split()} | {"extensions": {"type": "object"}} | described
    ours: Schema = {f"^({'|'.join(_OURS)})$": {}}
    return {"properties": properties, "patternProperties": ours, "additionalProperties": False}


# The keys of eval-document.schema.json 1.7.0. Ours pass here only because they get a message of their own.
_TURN: Final = _closed(
    "prompt expected_response context evaluators tags response citations scores diagnostics status error",
    evaluators_mode={"enum": ["extend", "replace"]},
)
_THREAD: Final = _closed(
    "name description conversation_id summary tags", turns={"maxItems": MAX_TURNS, "items": _TURN}
)
_SUITE: Final = {
    "required": ["schemaVersion", "items"],
    "properties": {
        "schemaVersion": {"type": "string", "pattern": r"^[0-9]+\.[0-9]+\.[0-9]+$"},
        "items": {
            "type": "array",
            "minItems": 1,
            "items": {"if": {"required": ["turns"]}, "then": _THREAD, "else": _TURN},
        },
    },
}


def suites(project: Project) -> list[Document]:
    return [document for document in project.with_role(Role.EVALS) if document.root]


@rule("invalid-test", Severity.ERROR, suites)
def invalid_test(suite: Document) -> Iterator[Finding]:
    """A routing test cannot run as it was meant: it has no prompt, or its expectation is malformed.

    An expectation stands in `extensions.cuelight`, and has `functions`, `arguments` or `capabilities`.
    Anywhere else it would be skipped.
    """
    for test in tests_in(suite):
        yield from (Finding(problem.span, problem.message) for problem in test.problems)
        holders = dict.fromkeys([test.node, *(turn.node for turn in test.turns)])
        strays = [holder[key] for holder in holders for key in _OURS]
        strays += [holder["extensions"][key] for holder in holders for key in EXPECTATION_KEYS]
        for stray in [node for node in strays if node][:1]:
            yield Finding(
                key_of(stray),
                'This is never checked here. Expectations go in "extensions": {"cuelight": {...}}.',
            )


@rule("evals-schema", Severity.WARNING, suites, general=True)
def evals_schema(suite: Document) -> Iterator[Finding]:
    """The test file has something that Microsoft's evaluations tool rejects, though Cuelight can run it.

    The file needs a `schemaVersion` and at least one item. Items take no keys of your own, not even
    `testId`, `category`, `notes` and `name`, which Microsoft's pages show; put those under `extensions`. A
    thread has up to 20 turns and no `prompt`.
    """
    if not suite.root.is_object:
        yield Finding(suite.root.head, 'The file should be an object with "schemaVersion" and "items".')
        return
    yield from explain(suite.root, violations(_SUITE, suite.root.plain()))


@rule("unknown-expectation", Severity.ERROR, projects)
def unknown_expectation(project: Project) -> Iterator[Finding]:
    """A routing test expects a function, an argument or a capability that the agent lacks, so it cannot pass.

    The fix corrects a misspelt name. Functions are not checked while some are unknown, as when an MCP server
    announces its tools at run time.
    """
    agent = project.agent
    if not agent or not project.evals or (agent.document and agent.document.problems):
        return
    declared = [capability.name for capability in agent.capabilities]
    by_name = functions_by_name(agent) if knows_every_function(project) else None
    for expectation in (turn.expectation for test in routing_tests(project) for turn in test.turns):
        for node in expectation["capabilities"]:
            if node.text and node.text not in declared:
                message = f"The agent has no capability {quoted(node.text)}."
                yield unknown_name(node.span, message, node.text, declared, respell_value(node))
        if by_name is None:
            continue
        strays = [node for node in expectation["functions"] if node.text and node.text not in by_name]
        for node in strays:
            choices = {function.name: None for function in agent.functions}
            message = f"The agent has no function {quoted(node.text)}."
            yield unknown_name(node.span, message, node.text, choices, respell_value(node))
        if not strays:
            yield from _unknown_arguments(expectation, by_name)


def _unknown_arguments(expectation: Node, by_name: dict[str, list[Function]]) -> Iterator[Finding]:
    names, arguments = [node.text for node in expectation["functions"]], expectation["arguments"]
    pairs = (
        zip(([name] for name in names), arguments, strict=False)
        if arguments.is_array
        else [(names, arguments)]
    )
    for expected, values in pairs:
        functions = [function for name in expected for function in by_name.get(name, ())]
        parameters = {name: None for function in functions for name in function.parameter_nodes}
        for name, node in values.members.items() if functions else ():
            if name not in parameters:
                message = f"{quoted(name)} is not a parameter of {listed(expected, 'or')}."
                related = [Related(functions[0].name_node.span, "The function.")]
                yield unknown_name(
                    key_of(node), message, name, parameters, respell_key(node), related=related
                )
