"""What a rule reports."""

from enum import StrEnum

from attrs import frozen

from cuelight.syntax.source import Edit, Span


class Severity(StrEnum):
    ERROR = "error"
    """Packaging, the service or the call will fail."""
    WARNING = "warning"
    """Something will probably not work, or Microsoft's sources disagree on whether it does."""
    INFO = "info"
    HINT = "hint"


@frozen
class Related:
    span: Span
    message: str


@frozen
class Fix:
    title: str
    edits: tuple[Edit, ...]
    safe: bool = False
    """There is no doubt of what the author meant, so `check --fix` applies it."""


@frozen
class Finding:
    """A rule leaves out its name, and the severity unless it is a lower one than its own."""

    span: Span
    message: str
    rule: str = ""
    severity: Severity = Severity.ERROR
    related: tuple[Related, ...] = ()
    fixes: tuple[Fix, ...] = ()


def milder(first: Severity, second: Severity) -> Severity:
    return max(first, second, key=list(Severity).index)
