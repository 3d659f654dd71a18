"""Places that name a capability, which the agent must then declare."""

import re
from collections.abc import Iterator

from cuelight.rules.finding import Finding, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import agent_manifests, is_known_text, select
from cuelight.rules.wording import place_of, quoted, respell_at, respell_value, unknown_name
from cuelight.syntax.tree import Document

_OVERRIDE = re.compile(r"""\$\.capabilities\[ *\? *\(? *@\.name *== *(['"])(?P<name>[^'"]*)\1 *\)? *\]""")


@rule("hidden-starter", Severity.WARNING, agent_manifests)
def hidden_starter(agent: Document) -> Iterator[Finding]:
    """A starter depends on a capability that the agent does not declare, so it is never shown."""
    declared = _declared(agent)
    for need in filter(is_known_text, select(agent.root, "conversation_starters.*.depends_on.*.id")):
        if need.text not in declared:
            message = f"The agent has no capability {quoted(need.text)}, so this starter is never shown."
            yield unknown_name(need.span, message, need.text, declared, respell_value(need))


@rule("user-override-path", Severity.ERROR, agent_manifests)
def user_override_path(agent: Document) -> Iterator[Finding]:
    """The `path` of a user override does not select one of the agent's capabilities by name.

    The form is `$.capabilities[?(@.name == 'Email')]`. A single connector cannot be selected.
    """
    declared = _declared(agent)
    for path in filter(is_known_text, select(agent.root, "user_overrides.*.path")):
        selection = _OVERRIDE.fullmatch(path.text)
        if not selection:
            example = f"$.capabilities[?(@.name == '{next(iter(declared), 'Email')}')]"
            yield Finding(path.span, f"An override selects a whole capability by name, as in {example}.")
        elif (name := selection["name"]) not in declared:
            place = place_of(path, name, selection.start("name"))
            message = f"The agent has no capability {quoted(name)} to override."
            yield unknown_name(place or path.span, message, name, declared, respell_at(place))


def _declared(agent: Document) -> list[str]:
    return list(dict.fromkeys(name.text for name in select(agent.root, "capabilities.*.name") if name.text))
