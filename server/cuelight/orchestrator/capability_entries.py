"""What a card says of each capability."""

from collections.abc import Iterator

from cuelight.orchestrator import card, wording
from cuelight.orchestrator.events import Searched, Trace
from cuelight.orchestrator.presentation import Presentation
from cuelight.orchestrator.records import CapabilityUse, Offer


def capability_entries(trace: Trace, presentation: Presentation) -> Iterator[card.CapabilityEntry]:
    """An entry for each capability; one that was searched twice has two."""
    paths, uses = presentation.paths, [event.use for event in trace.of(Searched)]
    for capability in trace.agent.capabilities:
        own = [use for use in uses if use.capability is capability]
        for use in own or [CapabilityUse(capability, "not_used")]:
            lacks_stand_in = use.status == "not_simulated" and presentation.can_stand_in(capability)
            yield card.CapabilityEntry(
                name=capability.name,
                status=use.status,
                status_text=_use_text(use),
                tone=wording.TONES[use.status],
                scope=tuple(presentation.describe_scope(capability)),
                reason=use.reason,
                search_text=use.search_text,
                results=tuple(
                    card.CapabilityResult(
                        paths.show(p.source), p.text, p.title, p.location, p.line, round(p.score, 4)
                    )
                    for p in use.results
                ),
                latency_ms=use.latency_ms if use.status in ("ok", "failed") else None,
                log=use.log,
                place=paths.place(capability.node["name"].head),
                offer=Offer("stand_in", "Set up a local stand-in", capability.name)
                if lacks_stand_in
                else None,
            )


def _use_text(use: CapabilityUse) -> str:
    if use.status == "ok":
        return f"Success, {wording.counted(len(use.results), 'result')} in {use.latency_ms} ms"
    return {"not_used": "Not used", "failed": "Failed", "not_simulated": "Chosen, but not simulated"}[
        use.status
    ]
