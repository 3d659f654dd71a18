"""What the store asks of an app as a whole."""

import re
from collections.abc import Iterator
from typing import Final

from cuelight.project.model import Action, Project
from cuelight.rules.finding import Finding, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import (
    agent_manifests,
    app_manifests,
    capabilities_named,
    extension_actions,
    is_known_text,
    manifests,
    projects,
    select,
)
from cuelight.rules.wording import key_of, quoted, repeated
from cuelight.spec import limits
from cuelight.syntax.tree import Document

_MENTIONS: Final = {
    "WebSearch": r"web|internet|online|bing|sites?\b",
    "GraphicArt": r"image|picture|graphic|illustrat|draw|\bart\b",
    "CodeInterpreter": r"code|python|chart|plot|calculat|analy[sz]",
}


@rule("store-names-differ", Severity.WARNING, projects)
def store_names_differ(project: Project) -> Iterator[Finding]:
    """The agent's `name` or a plugin's `name_for_human` is not the app's `name.short`.

    The store requires all of them to be identical.
    """
    for short in (name for app in app_manifests(project) for name in select(app.root, "name.short")):
        for manifest in manifests(project):
            name = manifest.root["name_for_human"] or manifest.root["name"]
            if is_known_text(name) and is_known_text(short) and name.revealed != short.revealed:
                message = f"The store requires this name to be the app's, {quoted(short.text)}."
                yield Finding(name.span, message, related=(Related(short.span, "The app's name."),))


@rule("store-description", Severity.WARNING, app_manifests)
def store_description(app: Document) -> Iterator[Finding]:
    """The app's full description does not say that it works in Microsoft 365 Copilot."""
    for text in filter(is_known_text, select(app.root, "description.full")):
        if "copilot" not in text.revealed.lower():
            yield Finding(
                text.span, "The store requires this to say that the app works in Microsoft 365 Copilot."
            )


@rule("store-starters", Severity.WARNING, agent_manifests)
def store_starters(agent: Document) -> Iterator[Finding]:
    """An agent has fewer than the three conversation starters that the store requires."""
    starters = agent.root["conversation_starters"]
    if len(starters.items) < limits.STORE_STARTERS:
        message = (
            f"The store requires {limits.STORE_STARTERS} conversation starters, "
            f"and this agent has {len(starters.items)}."
        )
        yield Finding(key_of(starters or agent.root["name"]), message)


@rule("store-sample-prompts", Severity.WARNING, extension_actions)
def store_sample_prompts(action: Action) -> Iterator[Finding]:
    """A search command has fewer than three sample prompts, or shares one with another command."""
    for function in action.functions:
        if (count := len(function.declaration["samplePrompts"].items)) < limits.STORE_SAMPLE_PROMPTS:
            message = (
                f"The store requires {limits.STORE_SAMPLE_PROMPTS} sample prompts for a command, "
                f"and this has {count}."
            )
            yield Finding(function.name_node.span, message)
    prompts = select(action.node, "commands.*.samplePrompts.*.text")
    yield from repeated(prompts, "The store does not allow the sample prompt {} twice.", fold_case=True)


@rule("store-no-action", Severity.WARNING, agent_manifests)
def store_no_action(agent: Document) -> Iterator[Finding]:
    """An agent has no action. The store requires at least one that calls an API."""
    if not agent.root["actions"].items:
        yield Finding(
            key_of(agent.root["name"]), "The store requires an agent to have an action that calls an API."
        )


@rule("store-unexplained-capability", Severity.WARNING, agent_manifests)
def store_unexplained_capability(agent: Document) -> Iterator[Finding]:
    """The instructions do not seem to say when to use web search, image generation or the code interpreter.

    The store requires that of each one that the agent declares. The check looks for English words.
    """
    instructions = agent.root["instructions"]
    for name, words in _MENTIONS.items() if is_known_text(instructions) else ():
        for capability in capabilities_named(agent, name):
            if not re.search(words, instructions.revealed, re.IGNORECASE):
                yield Finding(
                    capability["name"].span, f"The store requires the instructions to say when to use {name}."
                )


@rule("store-fixed-connector", Severity.WARNING, agent_manifests)
def store_fixed_connector(agent: Document) -> Iterator[Finding]:
    """An agent names a connector by its id. Ids belong to one tenant, so the store does not allow them."""
    for capability in capabilities_named(agent, "GraphConnectors"):
        for connection in select(capability, "connections.*.connection_id"):
            yield Finding(
                connection.head,
                "The store does not allow a fixed connection id, which exists in one tenant only.",
            )
