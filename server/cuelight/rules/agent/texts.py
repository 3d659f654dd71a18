"""Texts of the agent manifest."""

from collections.abc import Iterator

from cuelight.rules.finding import Finding, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import agent_manifests, is_known_text, manifests, select
from cuelight.rules.wording import quoted, repeated
from cuelight.spec import limits
from cuelight.syntax.tree import Document

_STARTERS = ("conversation_starters.*", "capabilities.conversation_starters.*")
_NEVER_BLANK = (
    *("name", "description", "instructions", "disclaimer.text", "name_for_human", "description_for_human"),
    "actions.*.id",
    *(f"{starters}.{key}" for starters in _STARTERS for key in ("title", "text")),
)


@rule("blank-text", Severity.ERROR, manifests)
def blank_text(manifest: Document) -> Iterator[Finding]:
    """A name, id, description, starter, disclaimer or the instructions hold nothing but white space.

    The schemas accept that, but Microsoft's reference requires at least one other character.
    """
    for path in _NEVER_BLANK:
        for node in select(manifest.root, path):
            if is_known_text(node) and not node.revealed.strip():
                how = " once expanded" if node.expansion else ""
                yield Finding(
                    node.span, f"{quoted(path.rpartition('.')[2])} is blank{how}, and it must hold some text."
                )


@rule("duplicate-starter", Severity.WARNING, manifests)
def duplicate_starter(manifest: Document) -> Iterator[Finding]:
    """Two conversation starters have the same title.

    Microsoft's reference requires the titles to be unique, though the schema does not check it.
    """
    for starters in _STARTERS:
        yield from repeated(
            select(manifest.root, f"{starters}.title"), "An earlier starter has the title {} too."
        )


@rule("long-agent-text", Severity.WARNING, agent_manifests, general=True)
def long_agent_text(agent: Document) -> Iterator[Finding]:
    """A string in the agent manifest is over 4,000 characters.

    That is the limit that Microsoft's reference sets for every string that has none of its own.
    """
    limited = [agent.root[key] for key in ("name", "description", "instructions")] + select(
        agent.root, "disclaimer.text"
    )
    for node in agent.root.walk():
        if len(node.revealed) > limits.AGENT_TEXT_LENGTH and node not in limited:
            message = (
                f"This text has {len(node.revealed):,} characters, "
                f"and the limit is {limits.AGENT_TEXT_LENGTH:,}."
            )
            yield Finding(node.span, message)
