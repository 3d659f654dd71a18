"""Go to definition, find references and rename."""

import re
from pathlib import Path

from cuelight.ide.cursor import Cursor, inside_quotes
from cuelight.ide.mentions import definition, function_at, mentions
from cuelight.project.model import Project
from cuelight.project.references import Obstacle, Role
from cuelight.project.schemas import ref_target
from cuelight.syntax.source import Edit, Source, Span

_FUNCTION_NAME = re.compile(r"[A-Za-z0-9_]+")
_KEY_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class CannotRename(Exception):
    """The message says why, to the user."""


def definitions(cursor: Cursor) -> list[Span]:
    project, placeholder = cursor.project, cursor.placeholder
    if placeholder and placeholder.kind == "variable":
        return _variable_definitions(project, placeholder.name)[:1]
    if placeholder and placeholder.kind == "key":
        return _key_definitions(project, placeholder.name)
    if reference := cursor.reference:
        reachable = reference.source or reference.obstacle in (None, Obstacle.WRONG_CASE)
        return [_top_of(reference.path)] if reachable else []
    if cursor.document and cursor.string and cursor.keys[-1:] == ("$ref",):
        target = ref_target(cursor.document.root, cursor.string.text)
        return [target.head] if target else []
    if mention := function_at(cursor):
        # From the operation or tool, the useful jump is back to the plugin.
        declared, carried_out = inside_quotes(mention.function.name_node.span), definition(mention.function)
        return [declared if mention.span == carried_out else carried_out]
    return []


def references(cursor: Cursor) -> list[Span]:
    project = cursor.project
    if name := _variable_at(cursor):
        return [*_variable_definitions(project, name), *_uses(project, "variable", name)]
    if key := _key_at(cursor):
        return [*_key_definitions(project, key.text), *_uses(project, "key", key.text)]
    mention = function_at(cursor)
    return mentions(project, mention.function) if mention else []


def renamable(cursor: Cursor) -> Span | None:
    mention = function_at(cursor)
    return mention.span if mention else _key_at(cursor)


def rename(cursor: Cursor, name: str) -> list[Edit]:
    project = cursor.project
    if (mention := function_at(cursor)) and project.agent:
        action = project.agent.action_of(mention.function)
        taken = {f.name for f in action.functions}.union(*(runtime.offered for runtime in action.runtimes))
        # An MCP server names its own tools, often with hyphens, which only plugin version 2.4 allows.
        if not _FUNCTION_NAME.fullmatch(name.replace("-", "_") if mention.function.tool else name):
            raise CannotRename("A function's name takes only letters, digits and underscores.")
        old = mention.function.name
    elif key := _key_at(cursor):
        taken = {
            k
            for language in project.with_role(Role.LANGUAGE)
            for k in language.root["localizationKeys"].members
        }
        if not _KEY_NAME.fullmatch(name):
            raise CannotRename(
                "A language key takes only letters, digits and underscores, and no digit first."
            )
        old = key.text
    else:
        raise CannotRename("Only functions and language keys can be renamed.")
    if name != old and name in taken:
        raise CannotRename(f'"{name}" is already in use.')
    if broken := next((document for document in project.documents if document.problems), None):
        raise CannotRename(f"{broken.path.name} has a syntax error, so a use of the name could be missed.")
    return [Edit(span, name) for span in references(cursor)]


def _top_of(path: Path) -> Span:
    return Span(Source(path, ""), 0, 0)


def _variable_at(cursor: Cursor) -> str | None:
    if (placeholder := cursor.placeholder) and placeholder.kind == "variable":
        return placeholder.name
    declared = cursor.project.environment.declared.values()
    return next(
        (variable.name for variable in declared if variable.span and cursor.is_in(variable.span)), None
    )


def _variable_definitions(project: Project, name: str) -> list[Span]:
    environment = project.environment
    declared = environment.declared[name].span if name in environment.declared else None
    return list(filter(None, (declared, environment.provisioned.get(name), environment.elsewhere.get(name))))


def _key_at(cursor: Cursor) -> Span | None:
    if (placeholder := cursor.placeholder) and placeholder.kind == "key":
        return placeholder.name_span
    in_table = cursor.role is Role.LANGUAGE and len(cursor.keys) == 2 and cursor.keys[0] == "localizationKeys"
    key = cursor.node.key_span if cursor.node and in_table and cursor.on_key else None
    return inside_quotes(key) if key else None


def _key_definitions(project: Project, name: str) -> list[Span]:
    keys = (language.root["localizationKeys"][name].key_span for language in project.with_role(Role.LANGUAGE))
    return [inside_quotes(key) for key in keys if key]


def _uses(project: Project, kind: str, name: str) -> list[Span]:
    everywhere = (placeholder for document in project.documents for placeholder in document.placeholders)
    return list(dict.fromkeys(p.name_span for p in everywhere if p.kind == kind and p.name == name))
