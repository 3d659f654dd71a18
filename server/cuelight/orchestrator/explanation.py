"""Answers "why not this one?" about a finished turn."""

from cuelight.matching.result import Match
from cuelight.orchestrator.card import Why
from cuelight.orchestrator.events import Executed, Searched, Trace
from cuelight.orchestrator.presentation import Paths
from cuelight.project.model import Function


def why(function: Function, match: Match, trace: Trace | None, paths: Paths) -> Why:
    """From the scorer's numbers, and from the turn where its reasoner went another way."""
    preface = ""
    if trace:
        called = [event.call.function for event in trace.of(Executed)]
        match = (trace.deciding_match(function) if function in called else None) or match
        if function in called and match.selected is not function:
            preface = "The reasoner called it, though matching alone would not have. "
        elif function not in called and match.selected is function:
            others = [f.name for f in called] + [event.use.capability.name for event in trace.of(Searched)]
            instead = f"used {', '.join(dict.fromkeys(others))}" if others else "answered with no call"
            preface = f"Matching put it first, but the reasoner {instead}. "
    explanation = match.explain(function)
    return Why(
        function=function.name,
        action=function.action_id,
        reason=preface + explanation.reason,
        score=round(next(entry.score for entry in match.ranking if entry.function is function), 4),
        words=explanation.words,
        rival=explanation.rival.name if explanation.rival else None,
        margin=round(explanation.margin, 4),
        place=paths.place(explanation.place or function.description_node.head),
    )
