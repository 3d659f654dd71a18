"""What `cuelight.toml` may put in the place of a service, for the rules and the preview alike."""

from pathlib import Path
from typing import Final

from cuelight.project.files import absolute, is_within

USUAL_FOLDERS: Final = {
    "OneDriveAndSharePoint": "sharepoint",
    "GraphConnectors": "connectors",
    "WebSearch": "web",
    "Email": "mail",
    "TeamsMessages": "teams",
    "Meetings": "meetings",
    "People": "people",
    "Dataverse": "dataverse",
}
"""The capabilities that a folder can stand in for, each with the name that a new folder gets."""


def path_within(root: Path, written: str) -> Path | None:
    """None when it is not a path within the project."""
    if not written.strip() or "\0" in written:
        return None
    path = absolute(root / written.replace("\\", "/"))
    # The text is checked first: on Windows, merely looking at \\host\share would contact that host.
    return path if path.is_relative_to(root) and is_within(path, root) else None
