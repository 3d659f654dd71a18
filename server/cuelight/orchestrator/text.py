"""A turn as plain text, for the terminal and the Debug Console."""

import json
from collections.abc import Iterable, Iterator

from cuelight.orchestrator import card
from cuelight.orchestrator.wording import NO_ACTIONS, as_text, counted, shortened
from cuelight.syntax.printable import printable
from cuelight.syntax.tree import Json

_BAR_WIDTH = 10
_RANKED_SHOWN = 5
_PASSAGES_SHOWN = 3
_BODY_LINES = 16
_LINE_LENGTH = 200


def turn_text(turn: card.Turn, *, with_card: bool = True) -> str:
    """The reply, and then the card or the line that says why there is none."""
    blocks = [turn.reply, _block(_citations(turn))]
    if with_card and turn.has_card:
        sections = (_header, _capabilities, _actions, _executions, _troubleshooting)
        blocks += [_block(section(turn)) for section in sections]
    elif with_card:
        nearest = ", ".join(f"{entry.function} {entry.score:.2f}" for entry in turn.ranking[:3])
        blocks.append(_block([f"{turn.headline} Nearest: {nearest}." if nearest else turn.headline]))
        blocks.append(_block(advice_lines(a for a in turn.troubleshooting if a.severity != "info")))
    return printable("\n\n".join(filter(None, blocks)))


def why_text(why: card.Why) -> str:
    lines = [f"{why.function} ({why.score:.2f}): {why.reason}"]
    if why.words:
        lines.append(f"  Words that count for it: {', '.join(why.words)}")
    if why.place:
        lines.append(f"  {why.place.file}:{why.place.line}")
    return printable(_block(lines))


def confirmation_text(question: card.Confirmation) -> str:
    lines = [
        question.title,
        *(f"  {line}" for line in question.body.splitlines()),
        f"  To: {question.destination}",
    ]
    if question.data:
        lines.append(f"  Data: {as_text(question.data)}")
    return printable(_block([*lines, *(f"  {note}" for note in question.notes)]))


def advice_lines(entries: Iterable[card.Advice]) -> Iterator[str]:
    for advice in entries:
        yield f"  {advice.severity} [{advice.code}] {advice.message}"
        if advice.file:
            yield f"    {advice.file}:{advice.line}:{advice.column}"


def pretty(body: Json) -> str:
    return body if isinstance(body, str) else json.dumps(body, indent=2, ensure_ascii=False)


def _block(lines: Iterable[str]) -> str:
    """A line break inside a name or a message must not be able to start a line of the card."""
    return "\n".join(line.replace("\n", " ").replace("\r", "").rstrip() for line in lines)


def _citations(turn: card.Turn) -> Iterator[str]:
    for number, source in enumerate(turn.citations, 1):
        yield f"[{number}] {source.title}  {source.url or source.file or ''}"
    if turn.adaptive_cards:
        yield f"({counted(len(turn.adaptive_cards), 'Adaptive Card')}, drawn in the editor's chat)"


def _header(turn: card.Turn) -> Iterator[str]:
    metadata = turn.metadata
    yield f"DEBUG CARD  {turn.headline}"
    yield "  " + ", ".join(f"{count.label.lower()}: {count.value}" for count in turn.summary).capitalize()
    rows = {
        "Agent": metadata.agent_name,
        "Agent ID": metadata.agent_id + (" (local, not provisioned)" if metadata.is_local else ""),
        "Agent version": metadata.agent_version,
        "Conversation ID": metadata.conversation_id,
        "Request ID": metadata.request_id,
        "Knowledge": metadata.knowledge_summary,
        "Choice": turn.choice.description,
        "Confidence": turn.choice.confidence_text,
    }
    yield from (f"  {label:<16} {value}" for label, value in rows.items() if value)


def _capabilities(turn: card.Turn) -> Iterator[str]:
    if turn.capabilities:
        yield "CAPABILITIES"
    for entry in turn.capabilities:
        yield f"  {entry.name}: {entry.status_text}"
        yield from (f"    Scope: {scope}" for scope in entry.scope)
        rows = {"Why": entry.reason, "Search text": entry.search_text}
        yield from (f"    {label}: {value}" for label, value in rows.items() if value)
        for result in entry.results[:_PASSAGES_SHOWN]:
            yield f"    {result.source} {result.location}".rstrip() + f": {shortened(result.text, 100)}"
        yield from (f"    Log: {line}" for line in entry.log)


def _actions(turn: card.Turn) -> Iterator[str]:
    yield "ACTIONS"
    if not turn.actions:
        yield f"  {NO_ACTIONS}"
    width = max((len(entry.function) for entry in turn.matched), default=0)
    for action in turn.actions:
        yield f"  {action.name} ({action.full_id}{f', version {action.version}' if action.version else ''})"
        for entry in action.matched:
            state = "selected" if entry.selected else "matched "
            yield f"    {state}  {entry.function:<{width}}  {_bar(entry.score)}  {entry.tier_text}"
        if action.empty_state:
            yield f"    {action.empty_state}"
    if not turn.matched and turn.ranking:
        yield "  Ranking"
        yield from (f"    {_bar(entry.score)}  {entry.function}" for entry in turn.ranking[:_RANKED_SHOWN])


def _bar(score: float | None) -> str:
    return "" if score is None else f"{'█' * round(score * _BAR_WIDTH):·<{_BAR_WIDTH}} {score:.2f}"


def _executions(turn: card.Turn) -> Iterator[str]:
    if turn.executions:
        yield "EXECUTION"
    unpaired = list(turn.selected)
    for run in turn.executions:
        timing = f", {run.latency_ms} ms" if run.latency_ms is not None and run.request else ""
        yield f"  {run.function}: {run.status_text}{timing}. {run.origin}."
        if selected := next(
            (s for s in unpaired if (s.function, s.action) == (run.function, run.action)), None
        ):
            unpaired.remove(selected)
            for name, value in selected.arguments.items():
                origin = selected.origins.get(name)
                shown = shortened(json.dumps(value, ensure_ascii=False), _LINE_LENGTH)
                yield f"    {name} = {shown}{f'  ({origin})' if origin else ''}"
            yield from (f"    {name} is missing" for name in selected.missing)
        if run.started and run.request:
            yield f"    From {run.started} to {run.ended}"
        if run.request:
            yield f"    > {run.request.method} {run.request.url}"
            yield from _message("    > ", run.request.headers, run.request.body)
        if run.response:
            yield f"    < {run.response.status}"
            yield from _message("    < ", run.response.headers, run.response.body)


def _message(prefix: str, headers: dict[str, str], body: Json) -> Iterator[str]:
    yield from (f"{prefix}{name}: {shortened(value, _LINE_LENGTH)}" for name, value in headers.items())
    lines = [] if body is None else pretty(body).splitlines()
    yield from (prefix + shortened(line, _LINE_LENGTH) for line in lines[:_BODY_LINES])
    if len(lines) > _BODY_LINES:
        yield f"{prefix}… {counted(len(lines) - _BODY_LINES, 'more line')}"


def _troubleshooting(turn: card.Turn) -> Iterator[str]:
    if turn.troubleshooting:
        yield "TROUBLESHOOTING"
    yield from advice_lines(turn.troubleshooting)
