"""Makes tests of what happened: of turns in the preview, and of the starters."""

import json
import re
from collections.abc import Sequence

from attrs import frozen

from cuelight.evals.errors import SuiteError
from cuelight.evals.expectations import Arguments, Expectation, Outcome, as_json
from cuelight.evals.results import Step, StepResult
from cuelight.evals.runner import Runner, agent_of
from cuelight.evals.saving import new_suite, suite_path, write
from cuelight.orchestrator.card import Turn
from cuelight.orchestrator.wording import counted
from cuelight.project.loader import EVALS_FILE
from cuelight.project.model import Agent, Project
from cuelight.reasoners.arguments import fill_arguments
from cuelight.rules.routing.suite import MAX_TURNS, functions_named
from cuelight.syntax.source import Source
from cuelight.syntax.tree import Json

_DATE = re.compile(r"(\d{4})-\d\d-\d\d")
_CONTEXT_LENGTHS = (0, 1, 2, 4, 8)


@frozen
class Option:
    """One answer to "What should have happened?"."""

    label: str
    description: str
    functions: tuple[str, ...]
    capabilities: tuple[str, ...] | None = None
    arguments: str | None = None
    """A JSON object for the user to correct. None when there is nothing to fill in."""


def observed(agent: Agent, outcome: Outcome, prompts: Sequence[str]) -> Expectation:
    """The expectation that a turn like this one meets, today and on any other day."""
    names = tuple(written_name(agent, call.action, call.function) for call in outcome.calls)
    each = [_lasting(call.arguments, " ".join(prompts)) for call in outcome.calls]
    arguments = None if not any(each) else each[0] if len(each) == 1 else each
    return Expectation(names, arguments, outcome.capabilities or None)


def written_name(agent: Agent, action_id: str, name: str) -> str:
    return f"{action_id}/{name}" if len(functions_named(agent, name)) > 1 else name


def options_for(agent: Agent, prompt: str, turn: Turn | None) -> list[Option]:
    """Functions from the likeliest down, capabilities, then nothing. Without a turn, functions alone."""
    places = {
        (entry.action, entry.function): place for place, entry in enumerate(turn.ranking if turn else ())
    }
    called = {(call.action, call.function): call.arguments for call in (turn.selected if turn else ())}
    options = []
    for function in sorted(agent.functions, key=lambda function: places.get(function.key, len(places))):
        name, draft = written_name(agent, *function.key), None
        if turn and function.input_schema["properties"]:
            filled = called.get(function.key) or dict(fill_arguments(function, prompt).arguments)
            draft = as_json(_lasting(filled, prompt))
        verb = "Call" if function.key not in called else "Other arguments for" if draft else "Call only"
        options.append(Option(f"{verb} {name}", function.description, (name,), arguments=draft))
    if turn is None:
        return options
    options += [Option(f"Use {c.name}", "And call no function.", (), (c.name,)) for c in agent.capabilities]
    unused = () if agent.capabilities else None
    return [*options, Option("Call nothing", "The agent should answer by itself.", (), unused)]


def typed_arguments(text: str) -> Arguments:
    try:
        arguments = json.loads(text.strip() or "{}")
        json.dumps(arguments, allow_nan=False)
    except (ValueError, RecursionError) as error:
        raise SuiteError(f"The arguments are not JSON: {error}.") from error
    if not isinstance(arguments, dict):
        raise SuiteError('The arguments must be a JSON object, such as {"id": 12}.')
    return arguments


async def needed_prompts(runner: Runner, project: Project, turns: Sequence[Turn]) -> list[str]:
    """The last turn's prompt, after as few earlier ones as make it go the same way again."""
    prompts = [project.redact(turn.prompt) for turn in turns[-MAX_TURNS:]]
    for earlier in (length for length in _CONTEXT_LENGTHS if length + 1 < len(prompts)):
        some = prompts[-earlier - 1 :]
        try:
            again = (await runner.play(project, [Step(prompt) for prompt in some]))[-1]
        except SuiteError:
            break  # Without the model there is no telling, and more context is never wrong.
        if _same(again.outcome, Outcome.of(turns[-1])):
            return some
    return prompts


async def fails_at_once(runner: Runner, project: Project, steps: Sequence[Step]) -> bool:
    """A turn of a language model, or with live data, may not be one that the runner repeats."""
    try:
        return any(played.differences for played in await runner.play(project, steps, explained=False))
    except SuiteError:
        return False


async def draft_suite(runner: Runner, project: Project) -> str:
    """Writes a new suite from the starters, and says what is in it."""
    agent, path, name = agent_of(project), suite_path(project), EVALS_FILE.as_posix()
    exists = SuiteError(f"{name} exists already, and is left as it is.")
    if project.evals or path.exists():
        raise exists
    starters = (await runner.run(project, (), survey=True)).starters
    if not starters:
        raise SuiteError(f"{agent.name} has no conversation starter to draft a test from.")
    tests = [[_drafted(agent, played)] for played in starters]
    if path.exists():  # Loading the model takes long enough for someone to have made it.
        raise exists
    write(Source(path, new_suite(tests)))
    undecided = sum(steps[0].expected is None for steps in tests)
    message = f"Drafted {counted(len(tests), 'test')} in {name}, from where the starters go now. Review them."
    if undecided:
        message += (
            f" {counted(undecided, 'starter')} reached nothing, and will be skipped until you add to it."
        )
    return message


def _drafted(agent: Agent, played: StepResult) -> Step:
    """A starter that reaches nothing may be a fault, so it is not made into the expected result."""
    prompt, outcome = played.step.prompt, played.outcome
    return Step(prompt, expected=observed(agent, outcome, [prompt]) if outcome.route else None)


def _same(first: Outcome, second: Outcome) -> bool:
    arguments = [[call.arguments for call in outcome.calls] for outcome in (first, second)]
    return first.route == second.route and arguments[0] == arguments[1]


def _lasting(arguments: Arguments, said: str) -> Arguments:
    """Without dates that were worked out from today's, such as "tomorrow", which would soon fail the test."""

    def lasts(value: Json) -> bool:
        return all(year in said for year in _DATE.findall(as_json(value)))

    kept = {key: _lasting(v, said) if isinstance(v, dict) else v for key, v in arguments.items()}
    return {key: value for key, value in kept.items() if lasts(value)}
