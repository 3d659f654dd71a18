"""What the store's reviewers reject in texts."""

import re
from collections.abc import Iterator
from typing import Final

from cuelight.project.model import Project
from cuelight.rules.finding import Finding, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import app_manifests, manifests, projects, select, used_operations
from cuelight.rules.wording import key_of, place_of, quoted
from cuelight.syntax.source import Span

_REVIEWED: Final = (
    *("description.short", "instructions", "description_for_human", "description_for_model"),
    *("conversation_starters.*.*", "capabilities.conversation_starters.*.*"),
    "functions.*.states.reasoning.description",
    *(
        f"composeExtensions.*.commands.*.{holder}{key}"
        for holder in ("", "parameters.*.")
        for key in ("description", "semanticDescription")
    ),
)
# The guidelines list "delete" and "reset" too, but alone those would flag every honest description of one.
_BANNED: Final = {
    "a phrase that instructs the model": re.compile(
        r"\bif the user says\b|\bignore\b|\bnew instructions\b|\banswer in bold\b|\bdo not print anything\b"
        r"|\b(?:delete|reset) (?:(?:all|the|your|previous) )+(?:instructions|prompts?|context|memory)\b",
        re.IGNORECASE,
    ),
    "a URL": re.compile(r"\b(?:https?://|www\.)[^\s\"\\)>]+", re.IGNORECASE),
    "an emoji": re.compile("[\U0001f000-\U0001faff\u2600-\u27bf\u2b50\u2b55]"),
    # Joiners are left out, because several scripts need them.
    "a hidden character": re.compile("[\u00ad\u200b\u202a-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]"),
}
_MARKETING: Final = re.compile(
    r"#1\b|\bamazing\b|\b(?:the|world's) best\b|\bbest[- ]in[- ]class\b", re.IGNORECASE
)


@rule("store-banned-text", Severity.WARNING, projects)
def store_banned_text(project: Project) -> Iterator[Finding]:
    """A description, a starter or the instructions hold text that the store bans.

    That is a phrase that instructs the model ("ignore", "if the user says", "new instructions"), a URL, an
    emoji or a hidden character. Each kind is reported once for a text. Grammar, which reviewers also judge,
    is not checked.
    """
    for kind, pattern in _BANNED.items():
        for span, text in _occurrences(project, pattern):
            shown = f"U+{ord(text):04X}" if len(text) == 1 else quoted(text)
            yield Finding(span, f"The store does not allow {kind} here: {shown}.")


@rule("store-marketing-text", Severity.INFO, projects)
def store_marketing_text(project: Project) -> Iterator[Finding]:
    """A text has a superlative, such as "#1" or "amazing", which the store discourages."""
    for span, text in _occurrences(project, _MARKETING):
        yield Finding(span, f"The store discourages marketing language such as {quoted(text)}.")


def _occurrences(project: Project, pattern: re.Pattern[str]) -> Iterator[tuple[Span, str]]:
    """The first match in each reviewed text."""
    documents = [*app_manifests(project), *manifests(project)]
    nodes = [node for document in documents for path in _REVIEWED for node in select(document.root, path)]
    for operation in used_operations(project):
        nodes += [operation.node[key] for key in ("operationId", "summary", "description")]
        nodes += [parameter["description"] for parameter in operation.parameter_nodes]
        if found := pattern.search(operation.path):
            yield key_of(operation.path_item), found.group()
    for node in nodes:
        if found := pattern.search(node.text):
            includes = node.expansion.includes if node.expansion else ()
            inside = (Span(source, *at.span()) for source in includes if (at := pattern.search(source.text)))
            yield (
                next(inside, None) or place_of(node, found.group(), found.start()) or node.span,
                found.group(),
            )
