"""What comes back from a server or a mock, before secrets are removed."""

from attrs import frozen

from cuelight.orchestrator.records import ExecutionStatus, Trouble
from cuelight.syntax.tree import Json

JSON_HEADERS = {"Content-Type": "application/json"}


@frozen
class Answered:
    status: int
    headers: dict[str, str]
    body: Json
    """Parsed where it is JSON; otherwise the text, or None when there is none."""
    origin: str = "Live call"
    generated: bool = False
    """We made the body up, so its form and size say nothing of the real server's."""
    troubles: tuple[Trouble, ...] = ()


class NoAnswer(Exception):
    """A call ended without a response."""

    def __init__(self, code: str, label: str, message: str, status: ExecutionStatus = "failed") -> None:
        super().__init__(message)
        self.code = code
        self.label = label
        self.status: ExecutionStatus = status
