"""Text that looks like a placeholder and that the toolkit will not fill."""

import re
from collections.abc import Iterator
from typing import Final

from cuelight.project.model import Project
from cuelight.project.references import Role
from cuelight.rules.finding import Finding, Fix, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import agent_manifests, app_manifests, documents, plugin_manifests, projects
from cuelight.rules.wording import quoted
from cuelight.syntax.placeholders import CALL, VARIABLE
from cuelight.syntax.source import Edit, Source, Span
from cuelight.syntax.tree import Document

_ALMOST_VARIABLE: Final = re.compile(r"\$\{\{[^{}\r\n\"]{0,100}\}{0,2}")
_OTHER_SYNTAX: Final = re.compile(r"\$\{ *([A-Z][A-Z0-9_]+) *\}\}?|(?<!\$)\{\{ *([A-Z][A-Z0-9_]+) *\}\}")
_OTHER_CALL: Final = re.compile(r"\"(\$?[\[{(]{0,2} *(file\('[^'\"\r\n]{1,200}'\)) *[\]})]{0,2})\"")
_ALMOST_CALL: Final = re.compile(r"\$\[ *file\b[^\"\r\n]{0,200}")


@rule("malformed-placeholder", Severity.WARNING, documents)
def malformed_placeholder(document: Document) -> Iterator[Finding]:
    """Something that starts like a placeholder is not one, so it is packaged as it stands.

    A variable is `${{NAME}}`, with a name of letters, digits and underscores. An included file is
    `$[file('name.txt')]`. The toolkit leaves anything else, such as `${{API-URL}}`, in place without a word.
    """
    texts = [node.span for node in document.templated]
    includes = {source for node in document.templated if node.expansion for source in node.expansion.includes}
    for text in (*texts, *(Span(source, 0, len(source.text)) for source in includes)):
        for found in _ALMOST_VARIABLE.finditer(text.source.text, text.start, text.end):
            if not VARIABLE.fullmatch(found.group()):
                form = "A variable is written ${{NAME}}, with a name of letters, digits and underscores."
                yield Finding(
                    Span(text.source, *found.span()), f"{quoted(found.group())} stays as it is. {form}"
                )
    for text in texts:
        for found in _ALMOST_CALL.finditer(text.source.text, text.start, text.end):
            if not CALL.match(text.source.text, found.start()):
                message = "This stays as it is. A file is included with $[file('name.txt')]."
                yield Finding(Span(text.source, *found.span()), message)


@rule("placeholder-syntax", Severity.WARNING, projects)
def placeholder_syntax(project: Project) -> Iterator[Finding]:
    """A placeholder is written in another tool's syntax, which the toolkit does not fill.

    The fix turns `${NAME}` and `{{NAME}}` into `${{NAME}}`, where that is one of the project's variables,
    and `${file('name.txt')}` or `[file('name.txt')]` into `$[file('name.txt')]`.
    """
    environment = project.environment
    for document in (*app_manifests(project), *agent_manifests(project), *plugin_manifests(project)):
        for found in _OTHER_CALL.finditer(document.source.text):
            span, right = Span(document.source, *found.span(1)), f"$[{found[2]}]"
            if not span.text.startswith(("$[", "${{")):
                fix = Fix(f"Change to {right}", (Edit(span, right),))
                yield Finding(span, f"This stays as it is. A file is included with {right}.", fixes=(fix,))
        for found in _OTHER_SYNTAX.finditer(document.source.text):
            name, span = found[1] or found[2], Span(document.source, *found.span())
            if name in environment.declared or name in environment.provisioned:
                right = f"${{{{{name}}}}}"
                fix = Fix(f"Change to {right}", (Edit(span, right),))
                yield Finding(
                    span, f"{span.text} stays as it is. The variable is written {right}.", fixes=(fix,)
                )


@rule("unexpanded-placeholder", Severity.WARNING, projects)
def unexpanded_placeholder(project: Project) -> Iterator[Finding]:
    """A placeholder stands in a file where the toolkit does not fill it.

    MCP tools files and response rendering templates are packaged as they are. OpenAPI descriptions and
    included text get their variables, but no `$[file()]`. An env file cannot use one variable in another.
    """
    for document, role in project.documents.items():
        if role in (Role.MCP_TOOLS, Role.RENDERING_TEMPLATE, Role.OPENAPI):
            patterns = (CALL,) if role is Role.OPENAPI else (CALL, VARIABLE)
            for node in document.templated:
                yield from _unfilled(document.source, role, patterns, node.start, node.end)
        for use in document.placeholders:
            variable = project.environment.lookup(use.name) if use.kind == "variable" else None
            if variable and VARIABLE.search(variable.value):
                related = (Related(variable.span, "The value."),) if variable.span else ()
                message = f"{use.name} has a placeholder in its value, and env files do not fill those."
                yield Finding(use.span, message, related=related)
    for source in {reference.source for reference in project.references if reference.role is Role.TEXT}:
        if source:
            yield from _unfilled(source, Role.TEXT, (CALL,), 0, len(source.text))


def _unfilled(
    source: Source, role: Role, patterns: tuple[re.Pattern[str], ...], start: int, end: int
) -> Iterator[Finding]:
    for pattern in patterns:
        for found in pattern.finditer(source.text, start, end):
            message = (
                f"The toolkit does not fill {quoted(found.group())} in the {role}, so it stays as it is."
            )
            yield Finding(Span(source, *found.span()), message)
