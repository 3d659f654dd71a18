"""A message extension's search commands, which Copilot treats as functions."""

from collections.abc import Iterator

from cuelight.project.model import Action, Function, RuntimeKind
from cuelight.rules.finding import Finding, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import extension_actions, select
from cuelight.rules.wording import key_of, lacks, opening_of, quoted, repeated


@rule("duplicate-command", Severity.ERROR, extension_actions)
def duplicate_command(action: Action) -> Iterator[Finding]:
    """Two commands have the same id, or two parameters of one command the same name."""
    yield from repeated(select(action.node, "commands.*.id"), "An earlier command has the id {} too.")
    for command in action.node["commands"]:
        yield from repeated(select(command, "parameters.*.name"), "An earlier parameter is named {} too.")


@rule("command-without-description", Severity.WARNING, extension_actions)
def command_without_description(action: Action) -> Iterator[Finding]:
    """A search command, or one of its parameters, has neither `semanticDescription` nor `description`.

    Copilot then has only a title by which to choose the command or fill the parameter.
    """
    for function in _run_by_copilot(action):
        named = [
            (function.declaration, "id"),
            *((node, "name") for node in function.parameter_nodes.values()),
        ]
        for node, key in named:
            if not (node["semanticDescription"].text + node["description"].text).strip():
                yield Finding(
                    node[key].span, f"{quoted(node[key].text)} has no description for Copilot to go by."
                )


@rule("no-semantic-description", Severity.HINT, extension_actions)
def no_semantic_description(action: Action) -> Iterator[Finding]:
    """A search command has no `semanticDescription`.

    Copilot then matches on `description`, which users see too and which takes only 128 characters. The
    semantic one is hidden and takes 5,000. It needs app manifest 1.17.
    """
    for function in _run_by_copilot(action):
        command = function.declaration
        if command["description"].text.strip() and not command["semanticDescription"].text.strip():
            message = (
                f"{quoted(function.name)} is matched on its short description. "
                'A "semanticDescription" can say more.'
            )
            yield Finding(function.name_node.span, message)


@rule("no-sample-prompts", Severity.HINT, extension_actions)
def no_sample_prompts(action: Action) -> Iterator[Finding]:
    """No command of a message extension has `samplePrompts`, which show users what to ask Copilot."""
    if _run_by_copilot(action) and not select(action.node, "commands.*.samplePrompts"):
        yield Finding(
            key_of(action.node["commands"]), 'No command has "samplePrompts" to show users what to ask.'
        )


@rule("incomplete-extension", Severity.ERROR, extension_actions)
def incomplete_extension(action: Action) -> Iterator[Finding]:
    """A message extension lacks something that its kind needs and the schema leaves optional.

    A bot-based one needs a `botId`. An API-based one needs an `apiSpecificationFile`, and a rendering
    template for each command. A `choiceset` parameter needs `choices`.
    """
    node = action.node
    is_api_based = node["composeExtensionType"].text == "apiBased"
    needed = "apiSpecificationFile" if is_api_based else "botId"
    if lacks(node, needed) and node["composeExtensionType"].text in ("", "botBased", "apiBased"):
        message = f'{"An API" if is_api_based else "A bot"}-based message extension needs "{needed}".'
        yield Finding(opening_of(node), message)
    for function in action.functions if is_api_based else ():
        if lacks(function.declaration, "apiResponseRenderingTemplateFile"):
            message = (
                f'{quoted(function.name)} needs an "apiResponseRenderingTemplateFile" to show its results.'
            )
            yield Finding(function.name_node.span, message)
    for parameter in select(node, "commands.*.parameters.*"):
        if parameter["inputType"].text == "choiceset" and lacks(parameter, "choices"):
            yield Finding(parameter["inputType"].span, 'A choice set needs "choices".')


def _run_by_copilot(action: Action) -> tuple[Function, ...]:
    return action.functions if action.runtimes[0].kind is RuntimeKind.BOT else ()
