"""A mention of one file in another, and whether packaging could follow it."""

from enum import StrEnum
from pathlib import Path

from attrs import frozen

from cuelight.syntax.source import Source, Span


class Role(StrEnum):
    MANIFEST = "app manifest"
    AGENT = "agent manifest"
    PLUGIN = "plugin manifest"
    OPENAPI = "OpenAPI description"
    MCP_TOOLS = "MCP tools file"
    CARD = "Adaptive Card"
    RENDERING_TEMPLATE = "response rendering template"
    LANGUAGE = "language file"
    TEXT = "included text"
    ICON = "icon"
    EMBEDDED = "embedded file"
    WORKER = "worker agent manifest"
    CONFIG = "Cuelight configuration"
    EVALS = "routing tests"


class Obstacle(StrEnum):
    MISSING = "missing"
    WRONG_CASE = "wrong case"
    """The file is still read, from `Reference.path`, which has the letter case on disk."""
    OUTSIDE = "outside"
    REMOTE = "remote"
    UNRESOLVED = "unresolved"
    """The path holds a variable that has no value."""
    UNREADABLE = "unreadable"


@frozen(eq=False)
class Reference:
    role: Role
    span: Span
    """The path as written: a JSON string with its quotes, or the name inside `$[file('…')]`."""
    written: str
    base: Path
    """The folder that `written` is relative to."""
    path: Path
    obstacle: Obstacle | None = None
    detail: str = ""
    """For UNREADABLE, a sentence that names the cause."""
    source: Source | None = None
    """The target's text, when it is text and was read."""
