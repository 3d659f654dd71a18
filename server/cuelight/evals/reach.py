"""How many prompts reach each function, and how many were meant to and went elsewhere."""

from collections import Counter

from attrs import frozen

from cuelight.evals.results import SuiteRun
from cuelight.rules.routing.suite import functions_named


@frozen
class Reach:
    reached: int = 0
    lost: int = 0

    def __str__(self) -> str:
        text = {0: "No prompt reaches", 1: "1 prompt reaches"}.get(
            self.reached, f"{self.reached:,} prompts reach"
        )
        return f"{text} this, {self.lost:,} lost" if self.lost else f"{text} this"


def reach_of(run: SuiteRun) -> dict[tuple[str, str], Reach]:
    """By each function's key."""
    reached = Counter(key for step in run.steps for key in step.outcome.route)
    missed = Counter(
        d.name for s in run.steps for d in s.differences if d.kind == "not_selected" and not d.call
    )
    lost: Counter[tuple[str, str]] = Counter()
    for name, count in missed.items():
        lost.update({function.key: count for function in functions_named(run.agent, name)})
    return {
        function.key: Reach(reached[function.key], lost[function.key]) for function in run.agent.functions
    }
