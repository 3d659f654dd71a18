"""Accuracy and calibration of matches against their labels."""

from collections.abc import Iterable, Sequence

from examples import WANTED_SHARE, Example

from cuelight.matching.result import Confidence, Match

Outcomes = Sequence[tuple[Example, Match]]

CONFIDENT_PRECISION = 0.95


def is_right(example: Example, match: Match) -> bool:
    return (match.selected.name if match.selected else None) == example.expected


def confident_from(outcomes: Outcomes) -> float:
    """The lowest chance from which turns, mixed as in real use, are right often enough to be confident."""
    wanted = sum(bool(example.expected) for example, _ in outcomes)
    weights = {True: WANTED_SHARE / wanted, False: (1 - WANTED_SHARE) / (len(outcomes) - wanted)}
    turns = [
        (
            match.ranking[0].score if match.selected else 1 - match.relevance,
            is_right(e, match),
            bool(e.expected),
        )
        for e, match in outcomes
    ]
    threshold, right, seen = 1.0, 0.0, 0.0
    for chance, correct, is_wanted in sorted(turns, reverse=True):
        seen += weights[is_wanted]
        right += weights[is_wanted] * correct
        if right >= CONFIDENT_PRECISION * seen:
            threshold = chance
    return round(threshold, 3)


def print_report(name: str, outcomes: Outcomes) -> None:
    print(name)
    for label, english in (("English", True), ("es, fr, de", False)):
        some = [(e, match) for e, match in outcomes if (e.prompt.language == "en") == english]
        wanted = [(e, match) for e, match in some if e.expected]
        if wanted:
            matched = (any(r.function.name == e.expected for r in match.matched[:5]) for e, match in wanted)
            print(
                f"  {label:11} matched {_share(matched)}",
                f"first {_share(match.ranking[0].function.name == e.expected for e, match in wanted)}",
                f"selected {_share(is_right(*each) for each in wanted)}",
                f"none {_share(is_right(e, match) for e, match in some if not e.expected)}",
                sep="  ",
            )
    for level in Confidence:
        earned = _share(match.confidence is level for _, match in outcomes)
        right = _share(is_right(e, match) for e, match in outcomes if match.confidence is level)
        print(f"  {level:11} turns {earned}  right {right}")


def _share(marks: Iterable[bool]) -> str:
    marks = list(marks)
    return f"{100 * sum(marks) / max(1, len(marks)):.1f}% of {len(marks)}"
