"""The bars of a turn's timeline."""

from collections.abc import Iterator

from cuelight.orchestrator import card, wording
from cuelight.orchestrator.events import Asked, Executed, Interval, Matched, Searched, Trace
from cuelight.orchestrator.records import Trouble


def timeline(trace: Trace) -> Iterator[card.Step]:
    def measured(interval: Interval) -> tuple[float, float]:
        return round(interval.start, 1), round(interval.end - interval.start, 1)

    reached = 0.0
    for event in trace.events:
        if isinstance(event, Trouble):
            continue
        # The time between two events is the reasoner's.
        if event.interval.start - reached >= 1:
            yield card.Step("reason", "Reason", *measured(Interval(reached, event.interval.start)))
        reached = event.interval.end
        times = measured(event.interval)
        match event:
            case Matched():
                yield card.Step("match", "Match", *times)
            case Asked():
                yield card.Step("confirm", f"Confirm {event.function.name}", *times)
            case Executed():
                tone = wording.TONES[event.outcome.result.status]
                yield card.Step("execute", event.call.function.name, *times, tone)
            case Searched():
                yield card.Step("search", event.use.capability.name, *times, wording.TONES[event.use.status])
    yield card.Step("reason", "Reply", *measured(Interval(reached, max(reached, trace.duration_ms))))
