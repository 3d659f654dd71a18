"""`$[file()]` and its traps."""

import re
from collections.abc import Iterator

from cuelight.project.model import Project
from cuelight.project.references import Role
from cuelight.rules.finding import Finding, Fix, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import documents, projects
from cuelight.syntax.source import Edit, Span
from cuelight.syntax.tree import Document

_PATH_WITHOUT_SINGLE_QUOTES = re.compile(r'(?:\\")?([\w ./-]+\.(?:txt|md))(?:\\")?', re.IGNORECASE)
_DOLLARS = re.compile(r"\$\$+|\$[&`']")


@rule("invalid-file-call", Severity.ERROR, documents)
def invalid_file_call(document: Document) -> Iterator[Finding]:
    """A `$[...]` call has a form that the toolkit rejects, which stops packaging.

    The only function is `file`, in lower case. Its argument is a path in single quotes, an unquoted
    `${{VARIABLE}}`, or another `file(...)`. The fix corrects the letter case or the quotes.
    """
    for call in document.placeholders:
        if call.problem:
            path = _PATH_WITHOUT_SINGLE_QUOTES.fullmatch(call.name)
            mended = "file" if call.name.lower() == "file" else f"'{path[1]}'" if path else ""
            fixes = (
                (Fix(f"Change to {mended}", (Edit(call.name_span, mended),), safe=True),) if mended else ()
            )
            yield Finding(call.span, call.problem, fixes=fixes)


@rule("empty-included-file", Severity.ERROR, projects)
def empty_included_file(project: Project) -> Iterator[Finding]:
    """`$[file()]` names an empty file.

    The toolkit then leaves the call itself in the package, so an agent's instructions would be the words
    `$[file('instruction.txt')]`.
    """
    for reference in project.references:
        if reference.role is Role.TEXT and reference.source and not reference.source.text:
            message = f"{reference.path.name} is empty, so the toolkit packages this call instead of a text."
            yield Finding(
                reference.span, message, related=(Related(Span(reference.source, 0, 0), "The file."),)
            )


@rule("dollar-in-included-file", Severity.WARNING, projects)
def dollar_in_included_file(project: Project) -> Iterator[Finding]:
    """An included file holds a `$` sequence that the toolkit changes.

    It inserts the text with JavaScript's `replace`, so `$$` becomes `$`, `$&` becomes the call itself, and a
    `$` before an apostrophe or a backtick becomes a copy of part of the manifest. Reword the text, or put a
    space after the `$`.
    """
    for reference in project.references:
        if reference.role is Role.TEXT and (source := reference.source):
            call = Related(reference.span, "The file is included here.")
            for found in _DOLLARS.finditer(source.text):
                if source.text.startswith("{{", found.end()) and found.group() == "$$":
                    continue  # A price such as $${{LIMIT}}: the variable is filled first.
                results = {"$": "half as many dollar signs", "&": "the $[file()] call itself"}
                result = results.get(found.group()[-1], "a copy of part of the manifest")
                message = f"When it includes this file, the toolkit turns {found.group()[:8]} into {result}."
                yield Finding(Span(source, *found.span()), message, related=(call,))
