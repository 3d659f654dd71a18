"""How much of the instructions' limit is used."""

from pathlib import Path

from cuelight.project.model import Project


def instructions_length(project: Project, path: Path) -> int | None:
    """The length as packaged, if the file holds the agent's instructions or a part of them."""
    document = project.agent.document if project.agent else None
    if document is None:
        return None
    node = document.root["instructions"]
    holders = [document.source, *(node.expansion.includes if node.expansion else ())]
    return len(node.revealed) if any(source.path == path for source in holders) else None
