"""Accuracy and calibration of matches against their labels."""

from collections.abc import Iterable, Sequence

from examples import Example

from cuelight.matching.result import Confidence, Match

Outcomes = Sequence[tuple[Example, Match]]


def is_right(example: Example, match: Match) -> bool:
    return (match.selected.name if match.selected else None) == example.expected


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
