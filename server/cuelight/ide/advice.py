"""Sends starters and test prompts through matching, and draws hints from the result."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

from cuelight.ide.insight import Insight, PromptKind, Route
from cuelight.matching.matcher import Matcher
from cuelight.matching.messages import ModelUnavailable
from cuelight.orchestrator.interfaces import Knowledge
from cuelight.project.model import ActionKind, Agent, Project
from cuelight.reasoners.arguments import fill_arguments
from cuelight.rules.engine import apply_overrides
from cuelight.rules.finding import Finding, Related, Severity
from cuelight.rules.routing.suite import routing_tests


def gather_insight(
    project: Project,
    matcher: Matcher,
    knowledge: Knowledge,
    last_prompt: str | None,
    outdated: Callable[[], bool],
) -> Insight | None:
    """Blocks. Gives None as soon as `outdated` says that the snapshot has been replaced."""
    agent = project.agent
    if agent is None:
        return Insight({}, ())
    prompts: dict[str, PromptKind] = {last_prompt: "last prompt"} if last_prompt else {}
    prompts |= {starter.text: "starter" for starter in agent.starters if starter.text not in prompts}
    # Later turns of a test depend on the conversation, which matching alone does not see.
    openers = (turn.prompt for test in routing_tests(project) for turn in test.turns[:1])
    prompts |= {prompt: "test" for prompt in openers if prompt and prompt not in prompts}
    has_model = matcher.encoder.state == "ready"
    routes = {}
    for prompt, kind in prompts.items():
        if outdated():
            return None
        match = matcher.match(agent, prompt, wait=has_model)
        choice = knowledge.choose(project, match)
        call = fill_arguments(match.selected, prompt) if match.selected and choice.keeps_function else None
        routes[prompt] = Route(
            kind, match, call, tuple(capability.name for capability in choice.capabilities)
        )
    hints: list[Finding] = []
    # Lexical scores alone would raise hints that the model then takes back.
    if has_model:
        with suppress(ModelUnavailable):
            hints += [*_unreached_starters(agent, routes), *_confusable_functions(agent, matcher)]
    return Insight(routes, tuple(apply_overrides(project, hints)))


def _unreached_starters(agent: Agent, routes: Mapping[str, Route]) -> Iterator[Finding]:
    # With no functions a starter is meant for the model itself, and with unknown tools nothing can be said.
    unknown_tools = any(runtime.discovers_tools for action in agent.actions for runtime in action.runtimes)
    if unknown_tools or not any(a.functions for a in agent.actions if a.kind is not ActionKind.WORKER_AGENT):
        return
    for starter in agent.starters:
        route = routes[starter.text]
        if (
            route.match.model
            and not route.call
            and not route.capabilities
            and not starter.node["text"].unresolved
        ):
            nearest = route.match.ranking[0].function
            message = (
                f'In the simulation, this starter reaches nothing. The nearest function is "{nearest.name}".'
            )
            related = Related(nearest.description_node.span, f'The text that "{nearest.name}" is matched on.')
            yield Finding(starter.node["text"].span, message, "unreached-starter", Severity.HINT, (related,))


def _confusable_functions(agent: Agent, matcher: Matcher) -> Iterator[Finding]:
    for pair in matcher.confusable(agent):
        message = f'"{pair.second.name}" is easy to confuse with "{pair.first.name}". {pair.reason}'
        related = Related(
            pair.first.description_node.span, f'The text that "{pair.first.name}" is matched on.'
        )
        yield Finding(
            pair.second.description_node.span, message, "confusable-functions", Severity.HINT, (related,)
        )
