"""The app's two icons."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from cuelight.project.model import Project
from cuelight.project.references import Role
from cuelight.rules.finding import Finding, Severity
from cuelight.rules.package.contents import packaged_files
from cuelight.rules.package.png import Png, read_png
from cuelight.rules.registry import rule
from cuelight.rules.subjects import projects
from cuelight.rules.wording import quoted
from cuelight.spec import limits
from cuelight.syntax.tree import Node


@rule("icon-size", Severity.ERROR, projects)
def icon_size(project: Project) -> Iterator[Finding]:
    """An icon is not a PNG of the right size: 192 by 192 pixels for `color`, 32 by 32 for `outline`."""
    for key, node, image in _icons(project):
        side = limits.ICON_PIXELS[key]
        wanted = f"The {key} icon must be a PNG of {side} by {side} pixels"
        if image is None:
            yield Finding(node.span, f"{wanted}, and {quoted(node.text)} is not a PNG.")
        elif (image.width, image.height) != (side, side):
            yield Finding(node.span, f"{wanted}, and {quoted(node.text)} is {image.width} by {image.height}.")


@rule("opaque-outline-icon", Severity.ERROR, projects, general=True)
def opaque_outline_icon(project: Project) -> Iterator[Finding]:
    """The outline icon has no transparent pixel. It must be a shape on a transparent background."""
    for key, node, image in _icons(project):
        if key == "outline" and image and image.is_opaque:
            yield Finding(
                node.span,
                f"The outline icon needs a transparent background, and {quoted(node.text)} has none.",
            )


def _icons(project: Project) -> Iterator[tuple[str, Node, Png | None]]:
    icons = project.manifest.root["icons"].members if project.manifest else {}
    for reference, status in packaged_files(project, Role.ICON):
        for key in limits.ICON_PIXELS:
            if key in icons and icons[key].span == reference.span:
                yield key, icons[key], _read(reference.path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=256)
def _read(path: Path, modified: int, size: int) -> Png | None:
    """The time and size only make a changed file a new entry of the cache."""
    if not path.is_file():
        return None
    try:
        with path.open("rb") as file:
            return read_png(file.read(min(size, limits.PACKAGE_BYTES)))
    except OSError:
        return None
