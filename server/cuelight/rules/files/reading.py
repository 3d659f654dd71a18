"""What the readers recorded."""

from collections.abc import Iterator

from cuelight.project.model import Project
from cuelight.project.references import Obstacle
from cuelight.rules.finding import Finding, Fix, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import documents, projects
from cuelight.rules.wording import quoted
from cuelight.syntax.source import Source, Span
from cuelight.syntax.tree import Document, Problem


@rule("syntax-error", Severity.ERROR, documents)
def syntax_error(document: Document) -> Iterator[Finding]:
    """A file is not valid JSON, YAML or TOML.

    Slips with one clear mend, such as a trailing comma, have a fix and leave the other rules running. After
    any other, findings that rest on that file wait until it can be read. `check --fix` mends punctuation,
    but does not delete comments or guess where a bracket belongs.
    """
    for problem in document.problems:
        edit = problem.fix
        is_comment = problem.span.text.startswith(("//", "/*"))
        title = "Remove the comment" if is_comment else "Mend the syntax"
        fixes = (Fix(title, (edit,), safe=leaves_no_doubt(problem) and not is_comment),) if edit else ()
        if not problem.is_limit:
            yield Finding(problem.span, problem.message, fixes=fixes)


def leaves_no_doubt(problem: Problem) -> bool:
    """Whether the reader could mend it with no guess at the file's structure."""
    edit = problem.fix
    return edit is not None and edit.text not in (edit.span.text + "}", edit.span.text + "]")


@rule("limit-exceeded", Severity.ERROR, documents)
def limit_exceeded(document: Document) -> Iterator[Finding]:
    """A file is past Cuelight's limit on nesting, values or YAML aliases, so it is unchecked.

    The file may be valid. This is an error so that a build never passes on a file that nobody read.
    """
    return (Finding(problem.span, problem.message) for problem in document.problems if problem.is_limit)


@rule("duplicate-key", Severity.WARNING, documents)
def duplicate_key(document: Document) -> Iterator[Finding]:
    """An object has the same key twice.

    JSON readers keep the last value and drop the first without a word; YAML readers may refuse the file.
    Merge the two, or remove one.
    """
    for duplicate in document.duplicates:
        message = f"{quoted(duplicate.name)} is also on line {duplicate.first.line}, and that value is lost."
        yield Finding(
            duplicate.again, message, related=(Related(duplicate.first, "The value that is lost."),)
        )


@rule("unreadable-file", Severity.ERROR, projects)
def unreadable_file(project: Project) -> Iterator[Finding]:
    """A file exists but cannot be used.

    It is not UTF-8, is a folder, is too large, or may not be read; or `$[file()]` names something other than
    a `.txt` or `.md` file. The message says which.
    """
    for reference in project.references:
        if reference.obstacle is Obstacle.UNREADABLE:
            yield Finding(reference.span, reference.detail)
    for path, detail in project.environment.unreadable.items():
        yield Finding(Span(Source(path, ""), 0, 0), detail)
