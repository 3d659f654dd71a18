"""Hovers on keys and placeholders. Those on functions and starters come from `reach`."""

import json

from attrs import frozen

from cuelight.ide.cursor import Cursor
from cuelight.ide.insight import Insight
from cuelight.ide.key_notes import KEY_NOTES
from cuelight.ide.markdown import code, plain
from cuelight.ide.mentions import function_at
from cuelight.ide.reach import describe_function, describe_prompt
from cuelight.project.environment import Environment
from cuelight.project.model import Project
from cuelight.project.references import Role
from cuelight.rules.schema.checked import schema_of
from cuelight.spec.limits import PLUGIN_TEXT_LENGTHS
from cuelight.spec.validator import schema_at
from cuelight.syntax.source import Span
from cuelight.syntax.tree import Node, Placeholder, Schema


@frozen
class Hover:
    span: Span
    markdown: str


def hover(cursor: Cursor, insight: Insight | None) -> Hover | None:
    """Never waits for the model: scores come from `insight`, which is worked out in the background."""
    found = _find(cursor, insight)
    return Hover(found[0], "\n\n".join(filter(None, found[1]))) if found and any(found[1]) else None


def _find(cursor: Cursor, insight: Insight | None) -> tuple[Span, list[str]] | None:
    project, node = cursor.project, cursor.string
    placeholder = cursor.placeholder
    if placeholder and placeholder.kind != "key":
        return placeholder.span, _placeholder(cursor, placeholder)
    if mention := function_at(cursor):
        return mention.span, describe_function(mention.function, insight)
    if cursor.on_key and cursor.node and cursor.node.key_span:
        return cursor.node.key_span, _key(cursor, cursor.node)
    if node is None:
        return None
    parts = _placeholder(cursor, placeholder) if placeholder else []
    if project.agent:
        for function in project.agent.functions:
            if node is function.description_node:
                parts += describe_function(function, insight)
        starter = next((starter for starter in project.agent.starters if starter.node in cursor.nodes), None)
        if starter or (cursor.role is Role.EVALS and cursor.keys[-1:] == ("prompt",)):
            parts += describe_prompt(starter.text if starter else node.text, insight)
    return node.span, parts


def _key(cursor: Cursor, node: Node) -> list[str]:
    whole = schema_of(cursor.project, cursor.document) if cursor.document else None
    if whole is None or cursor.role is None:
        return []
    instance = cursor.nodes[0].plain()
    schema = schema_at(whole, instance, cursor.keys)
    meaning = KEY_NOTES.get(cursor.role, {}).get(cursor.shape) or plain(schema.get("description", ""), 600)
    if not schema and not meaning:
        return []
    is_required = cursor.keys[-1] in schema_at(whole, instance, cursor.keys[:-1]).get("required", ())
    kind = schema.get("type", "")
    facts = [" or ".join(kind) if isinstance(kind, list) else kind, "required" if is_required else "optional"]
    soft = PLUGIN_TEXT_LENGTHS.get(cursor.shape) if cursor.role is Role.PLUGIN else None
    title = " · ".join([f"**{plain(str(cursor.keys[-1]))}**", *filter(None, facts)])
    return [title, meaning, "\n".join(f"- {limit}" for limit in _limits(schema, node, soft))]


def _limits(schema: Schema, node: Node, soft_length: int | None) -> list[str]:
    limits = []
    length = "" if node.unresolved else f" It has {len(node.revealed):,}."
    if soft_length:
        limits.append(f"Copilot may ignore what comes after {soft_length:,} characters.{length}")
    elif "maxLength" in schema:
        limits.append(f"At most {schema['maxLength']:,} characters, once placeholders are filled.{length}")
    if "maxItems" in schema:
        limits.append(
            f"From {schema.get('minItems', 0)} to {schema['maxItems']} items. It has {len(node.items)}."
        )
    if "maximum" in schema:
        limits.append(f"From {schema.get('minimum', 0)} to {schema['maximum']}.")
    if choices := schema.get("enum") or ([schema["const"]] if "const" in schema else []):
        limits.append(f"Takes {', '.join(code(str(choice)) for choice in choices)}.")
    elif "pattern" in schema and len(schema["pattern"]) < 40:
        limits.append(f"Must match {code(schema['pattern'])}.")
    if "default" in schema:
        limits.append(f"By default {code(json.dumps(schema['default']))}.")
    return limits


def _placeholder(cursor: Cursor, placeholder: Placeholder) -> list[str]:
    if placeholder.kind == "variable":
        return _variable(cursor.project.environment, placeholder.name)
    if placeholder.kind == "key":
        return _language_key(cursor.project, placeholder.name)
    reference = next((r for r in cursor.project.references if r.span == placeholder.name_span), None)
    if not reference or not reference.source:
        return []
    whole = f" The whole value has {len(cursor.string.revealed):,} characters." if cursor.string else ""
    return [f"Includes {code(reference.written)}.{whole}", f"> {plain(reference.source.text, 300)}"]


def _variable(environment: Environment, name: str) -> list[str]:
    variable = environment.lookup(name)
    title, where = f"**{plain(name)}**", f"in the environment {code(environment.name)}"
    if variable is None:
        writer = environment.provisioned.get(name)
        later = f"Provisioning writes it ({code(writer.path.name)}, line {writer.line})." if writer else ""
        return [f"{title} has no value {where}.", later]
    if variable.span:
        origin = f"From {code(variable.span.path.name)}, line {variable.span.line}"
    else:
        origin = "From the process environment" if variable.origin == "process" else "Set by the toolkit"
    shown = "`••••••` (private, so not shown)" if variable.private else code(variable.value)
    return [f"{title} = {shown}", f"{origin}, {where}."]


def _language_key(project: Project, name: str) -> list[str]:
    texts = {d.path.name: d.root["localizationKeys"][name] for d in project.with_role(Role.LANGUAGE)}
    lines = [
        f"- {code(file)}: {plain(node.text, 160) if node else '*missing*'}" for file, node in texts.items()
    ]
    return [f"**{plain(name)}** is a language key.", "\n".join(lines[:12])]
