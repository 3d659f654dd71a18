"""Turns a new description into an edit of the file that holds the old one."""

from cuelight.evals.fixes.candidates import Rewording
from cuelight.project.model import Action, Project
from cuelight.syntax.edits import add_member, replace_text
from cuelight.syntax.placeholders import KEY
from cuelight.syntax.source import Edit, Span
from cuelight.syntax.tree import Node


def edit_for(project: Project, rewording: Rewording) -> Edit | None:
    """None when the edit would lose a placeholder, or the description has no place to be written."""
    subject, text = rewording.subject, rewording.text
    if isinstance(subject, Action):
        holder, key = subject.plugin.root if subject.plugin else None, "description_for_model"
    else:
        is_command = bool(subject.declaration["id"])
        holder, key = subject.declaration, "semanticDescription" if is_command else "description"
    # What is written for the model overrides a text that people see, or that other clients of the API share.
    if holder and holder.is_object and not holder[key]:
        return None if "${{" in text or subject.description_node.expansion else add_member(holder, key, text)
    node = holder[key] if holder and holder.is_object else subject.description_node
    return _rewritten(project, node, text) if node else None


def _rewritten(project: Project, node: Node, text: str) -> Edit | None:
    expansion = node.expansion
    if expansion is None:
        return replace_text(node, text)
    if key := KEY.fullmatch(expansion.written):
        language = project.default_language
        localized = language.root["localizationKeys"][key[1]] if language else None
        return _rewritten(project, localized, text) if localized else None
    old = node.text.rstrip()
    added = text.removeprefix(old) if text.startswith(old) else None
    if (
        len(expansion.includes) == 1
        and expansion.written.startswith("$[")
        and expansion.written.endswith("]")
    ):
        file = expansion.includes[0]
        end = len(file.text.rstrip())
        if added:
            return Edit(Span(file, end, end), added)
        return (
            None
            if "${{" in file.text
            else Edit(Span(file, 0, end), text.rstrip().replace("\n", file.newline))
        )
    return replace_text(node, expansion.written + added) if added else None
