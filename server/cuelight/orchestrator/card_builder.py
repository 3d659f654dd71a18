"""Computes the debug card from a turn's events."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from attrs import evolve

from cuelight.matching.result import Confidence, Tier
from cuelight.orchestrator import card, wording
from cuelight.orchestrator.capability_entries import capability_entries
from cuelight.orchestrator.curl import curl_command
from cuelight.orchestrator.events import Executed, Trace
from cuelight.orchestrator.limits import SLOTS
from cuelight.orchestrator.presentation import Paths, Presentation
from cuelight.orchestrator.records import Trouble
from cuelight.orchestrator.timeline import timeline
from cuelight.orchestrator.troubleshooting import selection_troubles, unreadable_files
from cuelight.project.model import Action, Function, Project

_TIERS = {
    Tier.NAME: "by its name",
    Tier.DESCRIPTION: "by its description",
    Tier.ACTION_NAME: "by its action's name",
    Tier.ACTION_MEANING: "by the meaning of its action's name",
    Tier.REASONER: "by the reasoner, outside the slots",
    "direct": "called directly",
}
_CONFIDENCE = {
    Confidence.CONFIDENT: "Confident",
    Confidence.LIKELY: "Likely",
    Confidence.CLOSE_CALL: "Close call",
}
_NOTHING_NEEDED = "this turn needed no knowledge, capability or action"


def build_card(trace: Trace, presentation: Presentation) -> card.Turn:
    paths, executed, match = presentation.paths, trace.of(Executed), trace.match
    matched = _matched(trace, paths)
    executions = tuple(_execution(trace, event) for event in executed)
    capabilities = tuple(capability_entries(trace, presentation))
    troubles = [*trace.of(Trouble), *(trouble for event in executed for trouble in event.outcome.troubles)]
    state = _empty_state(trace.agent.actions, matched, executions) if match or executed else ""
    headline, tone = wording.what_ran(executions, capabilities)
    failure = next((trouble for trouble in trace.of(Trouble) if trouble.severity == "error"), None)
    has_card = bool(headline or failure) or (match is not None and not match.general)
    if failure:
        headline, tone = headline or wording.shortened(failure.message, 120), "bad"
    elif not has_card:
        headline = f"No card: {trace.skipped_because or _NOTHING_NEEDED}."
    elif not headline:
        headline, tone = state, "warning" if trace.agent.actions else "neutral"
    if executed or not failure:
        troubles += [t if has_card else evolve(t, severity="info") for t in selection_troubles(trace)]
    return card.Turn(
        prompt=trace.prompt,
        reply=trace.reply,
        has_card=has_card,
        metadata=_metadata(trace, capabilities),
        choice=_choice(trace),
        headline=headline,
        tone=tone,
        summary=wording.summary_counts(
            capabilities=len(trace.agent.capabilities),
            actions=len(trace.agent.actions),
            matched=len(matched),
            selected=len(executed),
            executions=executions,
        ),
        ranking=_ranking(trace, matched),
        matched=matched,
        selected=tuple(_selected(event, paths) for event in executed),
        executions=executions,
        actions=tuple(_action(trace, action, matched, executions, paths) for action in trace.agent.actions),
        empty_state=state,
        capabilities=capabilities,
        troubleshooting=paths.advice([*troubles, *unreadable_files(trace.project)]),
        citations=tuple(
            card.Source(c.title, c.subtitle, c.url, paths.show(c.file) if c.file else None)
            for c in trace.citations
        ),
        adaptive_cards=tuple(_adaptive_cards(trace, presentation)),
        timeline=tuple(timeline(trace)),
        started=_timestamp(trace.started),
        duration_ms=round(trace.duration_ms, 1),
    )


def _title_id(project: Project) -> str | None:
    variable = project.environment.lookup("M365_TITLE_ID")
    return ("${{M365_TITLE_ID}}" if variable.private else variable.value) if variable else None


def _metadata(trace: Trace, capabilities: tuple[card.CapabilityEntry, ...]) -> card.Metadata:
    title_id = _title_id(trace.project)
    return card.Metadata(
        agent_name=trace.agent.name,
        agent_id=f"{title_id or 'local'}.{trace.agent.id}",
        agent_version=trace.project.version,
        conversation_id=trace.conversation_id,
        request_id=trace.request_id,
        is_local=title_id is None,
        environment=trace.project.environment.name,
        knowledge_summary=wording.knowledge_summary(capabilities),
    )


def _choice(trace: Trace) -> card.Choice:
    match, executed = trace.match, trace.of(Executed)
    if match is None:
        return card.Choice(trace.reasoner, description=f"Simulated. Reasoner: {trace.reasoner}. No matching.")
    matching = match.model or "lexical only"
    description = f"Simulated. Reasoner: {trace.reasoner}. Matching: {matching}. {match.notice}".strip()
    deciding = trace.deciding_match(executed[0].call.function) if executed else None
    if deciding is None:
        return card.Choice(trace.reasoner, match.model, description=description)
    confidence = deciding.confidence
    return card.Choice(trace.reasoner, match.model, confidence.value, _CONFIDENCE[confidence], description)


def _matched(trace: Trace, paths: Paths) -> tuple[card.MatchedFunction, ...]:
    """The slots. A function that was selected from outside them takes the last one that was not."""
    match = trace.match
    selected = dict.fromkeys(event.call.function for event in trace.of(Executed))
    slots: dict[Function, tuple[str, float | None]] = {
        entry.function: (entry.tier or Tier.REASONER, entry.score)
        for entry in (match.matched if match else ())
    }
    for function in selected:
        if function in slots:
            continue
        spare = [other for other in slots if other not in selected]
        if len(slots) >= SLOTS and spare:
            del slots[spare[-1]]
        source = trace.deciding_match(function) or match
        entry = next((e for e in source.ranking if e.function is function), None) if source else None
        slots[function] = (entry.tier or Tier.REASONER, entry.score) if entry else ("direct", None)
    return tuple(
        card.MatchedFunction(
            function.name,
            function.action_id,
            str(tier),
            _TIERS[tier],
            None if score is None else round(score, 4),
            function in selected,
            paths.place(function.description_node.head),
        )
        for function, (tier, score) in slots.items()
    )


def _ranking(trace: Trace, matched: tuple[card.MatchedFunction, ...]) -> tuple[card.RankedFunction, ...]:
    match = trace.match
    slots = {(entry.function, entry.action): entry.selected for entry in matched}
    ranking = []
    for entry in match.ranking if match else ():
        key = entry.function.name, entry.function.action_id
        ranking.append(card.RankedFunction(*key, round(entry.score, 4), key in slots, slots.get(key, False)))
    return tuple(ranking)


def _selected(event: Executed, paths: Paths) -> card.SelectedFunction:
    call, function = event.call, event.call.function
    place = paths.place(function.name_node.head)
    return card.SelectedFunction(
        function.name, function.action_id, dict(call.arguments), call.missing, dict(call.origins), place
    )


def _execution(trace: Trace, event: Executed) -> card.Execution:
    outcome, result = event.outcome, event.outcome.result
    started = trace.started + timedelta(milliseconds=event.interval.start)
    return card.Execution(
        function=event.call.function.name,
        action=event.call.function.action_id,
        status=result.status,
        status_text=outcome.status_text,
        tone=wording.TONES[result.status],
        mocked=result.mocked,
        origin=outcome.origin,
        started=_timestamp(started),
        ended=_timestamp(started + timedelta(milliseconds=outcome.latency_ms)),
        latency_ms=round(outcome.latency_ms),
        request=outcome.request,
        response=outcome.response,
        error=result.failure,
        curl=curl_command(outcome.request) if outcome.request else "",
    )


def _empty_state(
    actions: tuple[Action, ...], matched: Iterable[card.MatchedFunction], executions: Iterable[card.Execution]
) -> str:
    ids = {action.id for action in actions}
    own = [execution for execution in executions if execution.action in ids]
    return wording.empty_state(
        actions=len(actions),
        matched=sum(entry.action in ids for entry in matched),
        selected=len(own),
        executed=sum(execution.status != "missing_arguments" for execution in own),
    )


def _action(
    trace: Trace,
    action: Action,
    matched: tuple[card.MatchedFunction, ...],
    executions: tuple[card.Execution, ...],
    paths: Paths,
) -> card.ActionEntry:
    return card.ActionEntry(
        id=action.id,
        name=action.name or action.id,
        full_id=f"{_title_id(trace.project) or 'local'}.{action.id}",
        version=trace.project.version,
        matched=tuple(entry for entry in matched if entry.action == action.id),
        empty_state=_empty_state((action,), matched, executions),
        place=paths.place(action.node.head),
    )


def _adaptive_cards(trace: Trace, presentation: Presentation) -> Iterator[card.AdaptiveCard]:
    manifest = trace.project.manifest
    hosts: tuple[str, ...] = ()
    note = "Remote images are not loaded until live calls are on."
    if presentation.loads_images:
        hosts = tuple(domain.text.lower() for domain in manifest.root["validDomains"]) if manifest else ()
        note = "Copilot does not show this image: its host is not in the app manifest's validDomains."
    for event in trace.of(Executed):
        function = event.call.function
        for bound in event.outcome.cards:
            place = presentation.paths.place(bound.place)
            yield card.AdaptiveCard(
                function.name, function.action_id, bound.template, bound.data, hosts, note, place
            )


def _timestamp(moment: datetime) -> str:
    """As Copilot's card writes it: 2025-02-26 14:07:16.0608 +00:00."""
    return f"{moment.isoformat(' ', 'microseconds')[:24]} +00:00"
