"""The editor makes these findings, once the model is ready. `cuelight check` loads no model."""

from cuelight.rules.finding import Severity
from cuelight.rules.registry import declare

declare(
    "confusable-functions",
    Severity.HINT,
    "routing",
    """Two functions are described so alike that a prompt for one may reach the other.

    Say in each description what sets the function apart: what it needs, what it returns, and whether it reads
    or changes something. The likeness is measured by the local embedding model, which is not Copilot's.
    """,
)

declare(
    "unreached-starter",
    Severity.HINT,
    "routing",
    """A conversation starter reaches none of the agent's functions in the simulation.

    That is fine for a starter that the instructions or a capability should answer. Otherwise use the words of
    the starter in the function's description, or the reverse. The match is made by the local embedding
    model, which is not Copilot's.
    """,
)
