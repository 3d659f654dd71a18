"""The engine makes this finding."""

from cuelight.rules.finding import Severity
from cuelight.rules.registry import declare

declare(
    "rule-failed",
    Severity.WARNING,
    "files",
    """A rule raised an exception, so its findings are missing.

    This is a fault in Cuelight and says nothing about your project. The other rules still run. The message
    names the rule and the line that failed; turning that rule off in `cuelight.toml` removes the warning.
    """,
)
