"""`[[keys]]`, and the language files that give them their texts."""

import re
from collections.abc import Container, Iterable, Iterator
from typing import Final

from attrs import evolve

from cuelight.project.model import Project
from cuelight.project.references import Role
from cuelight.rules.finding import Finding, Fix, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import manifests, projects, select
from cuelight.rules.wording import (
    is_slip,
    key_of,
    lacks,
    listed,
    quoted,
    respell_at,
    respell_key,
    unknown_name,
    written_text,
)
from cuelight.syntax.edits import add_member
from cuelight.syntax.placeholders import KEY
from cuelight.syntax.source import Edit
from cuelight.syntax.tree import Document, Node, Placeholder

_LOCALIZABLE: Final = (
    *(
        "name",
        "description",
        "disclaimer.text",
        "conversation_starters.*.title",
        "conversation_starters.*.text",
    ),
    *("name_for_human", "description_for_human", "description_for_model"),
    *("logo_url", "legal_info_url", "privacy_policy_url"),
    *("capabilities.conversation_starters.*.title", "capabilities.conversation_starters.*.text"),
    *("functions.*.capabilities.confirmation.title", "functions.*.capabilities.confirmation.body"),
)
_ALMOST_KEY: Final = re.compile(r"\[\[[^\[\]\r\n]{1,100}\]\]")


def localized(manifest: Document) -> Iterator[tuple[str, str, Node]]:
    """Each rightly placed key: its name, the path of its value, and that value."""
    if any(placeholder.kind == "key" for placeholder in manifest.placeholders):
        for path in _LOCALIZABLE:
            for node in select(manifest.root, path):
                if node.expansion and (key := KEY.fullmatch(node.expansion.written)):
                    yield key[1], path, node


@rule("misplaced-language-key", Severity.ERROR, manifests)
def misplaced_language_key(manifest: Document) -> Iterator[Finding]:
    """A `[[key]]` is mixed with other text, is badly named, or stands in a value that cannot be localized.

    A key is a whole value, and its name has letters, digits and underscores. Names, descriptions, starters,
    confirmations and a plugin's URLs can be localized; `instructions` and function descriptions cannot.
    """
    if "[[" not in manifest.source.text:
        return
    allowed = {node for path in _LOCALIZABLE for node in select(manifest.root, path)}
    for node in manifest.root.walk():
        written = written_text(node)
        if KEY.fullmatch(written):
            if node not in allowed:
                name = node.key_span.text if node.key_span else "This value"
                yield Finding(node.span, f"{name} cannot be localized here, so {written} is not replaced.")
        elif node in allowed and (found := _ALMOST_KEY.search(written)):
            if KEY.fullmatch(found.group()):
                yield Finding(
                    node.span,
                    f"{found.group()} must be the whole value. Move the other text to the language files.",
                )
            else:
                yield Finding(
                    node.span,
                    f"{quoted(found.group())} is no key: a name has only letters, digits and underscores.",
                )


@rule("no-default-language-file", Severity.ERROR, projects)
def no_default_language_file(project: Project) -> Iterator[Finding]:
    """An agent uses `[[keys]]`, and the app manifest names no file for the default language.

    Set `localizationInfo.defaultLanguageFile`. A localized agent needs one for its default language too.
    """
    uses = list(_uses(project).values())
    if not project.manifest or not uses or project.manifest.root["localizationInfo"]["defaultLanguageFile"]:
        return
    info, first = project.manifest.root["localizationInfo"], uses[0][0]
    if info:
        message = f'The agent uses {first.span.text}, so this needs a "defaultLanguageFile".'
        yield Finding(key_of(info), message, related=(Related(first.span, "The first key."),))
    else:
        message = (
            f"{first.span.text} has no text: "
            'the app manifest has no "localizationInfo" with a "defaultLanguageFile".'
        )
        yield Finding(
            first.span, message, related=(Related(project.manifest.root.head, "The app manifest."),)
        )


@rule("missing-language-key", Severity.ERROR, projects)
def missing_language_key(project: Project) -> Iterator[Finding]:
    """A language file lacks a key that the agent or a plugin uses.

    Every language file needs every key, without brackets, under `localizationKeys`. The fixes correct a
    misspelt or bracketed name, or add the key, with the default language's text if there is one.
    """
    uses = _uses(project)
    languages = [document for document in project.with_role(Role.LANGUAGE) if document.root.is_object]
    if not uses or not project.default_language:
        return
    with_keys = [language for language in languages if language.root["localizationKeys"].is_object]
    for language in languages:
        if not language.root["localizationKeys"] and lacks(language.root, "localizationKeys"):
            fix = Fix(
                'Add "localizationKeys"',
                (add_member(language.root, "localizationKeys", _drafts(project, uses)),),
            )
            message = f'This file has no "localizationKeys", and the agent uses {listed(uses)}.'
            yield Finding(
                language.root.head, message, related=_used_at(next(iter(uses.values()))), fixes=(fix,)
            )
    for name, places in uses.items():
        lacking = [
            language for language in with_keys if name not in language.root["localizationKeys"].members
        ]
        if (
            lacking
            and len(lacking) == len(with_keys)
            and not any(_bracketed(language, name) for language in lacking)
        ):
            yield _undefined(project, name, places, lacking, uses)
        else:
            yield from (_untranslated(project, name, places, language, uses) for language in lacking)


def _uses(project: Project) -> dict[str, list[Placeholder]]:
    uses: dict[str, list[Placeholder]] = {}
    for manifest in manifests(project):
        rightly_placed = {node.start + 1 for _, _, node in localized(manifest)}
        for use in manifest.placeholders:
            if use.kind == "key" and use.span.start in rightly_placed:
                uses.setdefault(use.name, []).append(use)
    return uses


def _undefined(
    project: Project, name: str, places: list[Placeholder], languages: list[Document], used: Container[str]
) -> Finding:
    """No file has the key, so the use is the likelier mistake."""
    tables = [language.root["localizationKeys"] for language in languages]
    spare = [key for key in tables[0].members if key not in used]
    message = (
        f"{quoted(name)} is not a key in {listed((language.path.name for language in languages), 'or')}."
    )
    related = [Related(key_of(table), "It is missing here.") for table in tables]
    respell = respell_at(*(place.name_span for place in places))
    found = unknown_name(places[0].span, message, name, spare, respell, related=related)
    addition = Fix(
        f"Add {quoted(name)} to the language files",
        tuple(_addition(project, table, name) for table in tables),
    )
    return evolve(found, fixes=(*found.fixes, addition))


def _untranslated(
    project: Project, name: str, places: list[Placeholder], language: Document, used: Container[str]
) -> Finding:
    table = language.root["localizationKeys"]
    for key, node in table.members.items():
        if key not in used and is_slip(key.strip("[]"), name):
            fix = Fix(f"Change to {quoted(name)}", tuple(respell_key(node)(name)), safe=True)
            how = ", without brackets" if key.startswith("[") else ""
            message = f"The agent uses the key {quoted(name)}{how}, and this is {quoted(key)}."
            return Finding(key_of(node), message, related=_used_at(places), fixes=(fix,))
    fix = Fix(f"Add {quoted(name)}", (_addition(project, table, name),))
    return Finding(
        key_of(table),
        f"This language has no text for {quoted(name)}.",
        related=_used_at(places),
        fixes=(fix,),
    )


def _bracketed(language: Document, name: str) -> bool:
    return f"[[{name}]]" in language.root["localizationKeys"].members


def _drafts(project: Project, names: Iterable[str]) -> dict[str, str]:
    """The default language's texts, to be translated."""
    known = project.default_language.root["localizationKeys"].members if project.default_language else {}
    return {name: written_text(known[name]) if name in known else "" for name in names}


def _addition(project: Project, table: Node, name: str) -> Edit:
    return add_member(table, name, _drafts(project, [name])[name])


def _used_at(places: list[Placeholder]) -> tuple[Related, ...]:
    return (Related(places[0].span, "The key is used here."),)
