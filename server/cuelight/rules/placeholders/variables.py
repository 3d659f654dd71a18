"""Variables that have no value, or one that does harm."""

import json
from collections.abc import Iterator

from cuelight.project.environment import Environment
from cuelight.project.model import Project
from cuelight.project.references import Role
from cuelight.rules.finding import Finding, Fix, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import documents, projects
from cuelight.rules.wording import is_slip, listed, respell_at
from cuelight.syntax.source import Edit, Source, Span
from cuelight.syntax.tree import Document, Placeholder

_MOST_RELATED = 10
_ALWAYS_SET = ("TEAMSFX_ENV", "APP_NAME_SUFFIX")


@rule("misspelt-variable", Severity.ERROR, projects)
def misspelt_variable(project: Project) -> Iterator[Finding]:
    """A variable that nothing defines is a letter away from one that is defined, so packaging will stop.

    The fix corrects every use, such as `${{APP_NAME_SUFIX}}` to `${{APP_NAME_SUFFIX}}`.
    """
    for name, uses in _unfilled(project).items():
        if meant := _meant(project.environment, name):
            edits = respell_at(*(use.name_span for use in uses))(meant[0])
            fix = Fix(f"Change to {meant[0]}", tuple(edits), safe=len(meant) == 1)
            message = f"Nothing defines {name}. Did you mean {meant[0]}?"
            yield Finding(uses[0].span, message, related=_other_uses(uses), fixes=(fix,))


@rule("undefined-variable", Severity.WARNING, projects)
def undefined_variable(project: Project) -> Iterator[Finding]:
    """A variable has no value, and nothing in the project will give it one.

    Packaging stops at a variable that is missing or empty, unless the process environment supplies it. One
    that a lifecycle step, a script or a tunnel task writes is fine. Where the project deploys an ARM or
    Bicep template, the variable may be one of its outputs, so this is only a notice. Each variable is
    reported once. The fix adds it to the env file, for you to fill in.
    """
    environment = project.environment
    unfilled = {name: uses for name, uses in _unfilled(project).items() if not _meant(environment, name)}
    if environment.unreadable:
        return
    if len(unfilled) > 1 and not environment.source and not environment.declared:
        yield _no_env_file(environment, [uses[0] for uses in unfilled.values()])
        return
    for name, uses in unfilled.items():
        declared, related = environment.declared.get(name), _other_uses(uses)
        fixes: tuple[Fix, ...] = ()
        if declared and declared.span:
            if all(project.manifest and _is_in(use, project.manifest.root["id"].span) for use in uses):
                continue  # The toolkit makes up an app id.
            message = f"{name} is empty in {declared.span.path.name}, and no lifecycle step writes it."
            related = (Related(declared.span, "Give it a value here."), *related)
        else:
            message = f"{name} is not in {environment.file.name}, and no lifecycle step writes it."
            fixes = _addition(environment, [name])
            if other := environment.elsewhere.get(name):
                related = (Related(other, f"{other.path.name} has it."), *related)
        severity = Severity.WARNING
        if environment.deploys_arm:
            message, severity = f"{message} That is fine if the ARM template outputs it.", Severity.INFO
        yield Finding(uses[0].span, message, severity=severity, related=related, fixes=fixes)


@rule("variable-breaks-json", Severity.ERROR, projects)
def variable_breaks_json(project: Project) -> Iterator[Finding]:
    """A variable's value holds a quote, a backslash or a line break that corrupts the JSON around it.

    The toolkit pastes values in without escaping them. Escape the character in the env file as JSON would,
    or move the text to a file and include that with `$[file()]`, which does escape it.
    """
    for document, role in project.documents.items():
        if role is Role.OPENAPI and document.path.suffix != ".json":
            continue
        for use in document.placeholders:
            is_pasted = use.kind == "variable" and use.resolved and use.span.source is document.source
            variable = project.environment.lookup(use.name) if is_pasted else None
            if not variable or _fits_in_string(variable.value):
                continue
            if any(
                node.start < use.span.start < node.end and "$[" not in node.span.text
                for node in document.templated
            ):
                related = (Related(variable.span, "The value."),) if variable.span else ()
                message = (
                    f"The value of {use.name} has a quote, backslash or line break, "
                    "which the toolkit does not escape."
                )
                yield Finding(use.span, message, related=related)


@rule("shadowed-variable", Severity.INFO, projects)
def shadowed_variable(project: Project) -> Iterator[Finding]:
    """An entry of an env file has no effect, because another entry gives the variable a different value.

    `.env.<name>.user` only fills the gaps of `.env.<name>`; it does not override it. Within one file, the
    last entry wins.
    """
    environment = project.environment
    used = {use.name for document in project.documents for use in document.placeholders}
    for variable in environment.shadowed:
        winner = environment.declared[variable.name]
        if (
            variable.name in used
            and variable.value not in ("", winner.value)
            and variable.span
            and winner.span
        ):
            message = (
                f"This value of {variable.name} is not used: "
                f"line {winner.span.line} of {winner.span.path.name} wins."
            )
            yield Finding(variable.span, message, related=(Related(winner.span, "The entry that wins."),))


@rule("secret-in-package", Severity.INFO, documents)
def secret_in_package(document: Document) -> Iterator[Finding]:
    """A `SECRET_` variable is used in a file that is packaged, so its value is in the zip as plain text.

    Register a key or an OAuth client instead, and give the runtime its `reference_id`.
    """
    for use in document.placeholders:
        if use.kind == "variable" and use.name.startswith("SECRET_"):
            yield Finding(use.span, f"Whoever gets the app package can read the value of {use.name}.")


def _unfilled(project: Project) -> dict[str, list[Placeholder]]:
    uses: dict[str, dict[Span, Placeholder]] = {}
    for document in project.documents:
        for use in document.placeholders:
            if (
                use.kind == "variable"
                and not use.resolved
                and use.name not in project.environment.provisioned
            ):
                uses.setdefault(use.name, {})[use.span] = use
    return {name: list(places.values()) for name, places in uses.items()}


def _meant(environment: Environment, name: str) -> list[str]:
    if name in environment.declared or name in environment.elsewhere:
        return []
    known = dict.fromkeys([*environment.declared, *environment.provisioned, *_ALWAYS_SET])
    return [other for other in known if is_slip(name, other)]


def _other_uses(uses: list[Placeholder]) -> tuple[Related, ...]:
    return tuple(Related(use.span, "Also used here.") for use in uses[1 : _MOST_RELATED + 1])


def _is_in(use: Placeholder, span: Span) -> bool:
    return use.span.source is span.source and span.holds(use.span.start)


def _no_env_file(environment: Environment, uses: list[Placeholder]) -> Finding:
    names = [use.name for use in uses]
    message = f"There is no {environment.file.name}, so {listed(names)} have no value."
    other = next((environment.elsewhere[name] for name in names if name in environment.elsewhere), None)
    if other:
        message += f" {other.path.name} can serve as a start."
    return Finding(
        uses[0].span,
        message,
        severity=Severity.INFO if environment.deploys_arm else Severity.WARNING,
        related=tuple(Related(use.span, f"{use.name} is used here.") for use in uses[1 : _MOST_RELATED + 1]),
        fixes=_addition(environment, names),
    )


def _addition(environment: Environment, names: list[str]) -> tuple[Fix, ...]:
    # A secret belongs in the .user file, which is not committed.
    names = [name for name in names if not name.startswith("SECRET_")]
    source = environment.source or Source(environment.file, "")
    gap = source.newline if source.text and not source.text.endswith(("\n", "\r")) else ""
    end = Span(source, len(source.text), len(source.text))
    edit = Edit(end, gap + "".join(f"{name}={source.newline}" for name in names))
    title = f"Add {names[0] if len(names) == 1 else 'the variables'} to {source.path.name}"
    return (Fix(title, (edit,)),) if names else ()


def _fits_in_string(value: str) -> bool:
    try:
        json.loads(f'"{value}"')
    except ValueError:
        return False
    return True
