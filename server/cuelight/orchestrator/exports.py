"""What leaves a card: its JSON, a diagnostic log, and a report for Microsoft."""

import re
from collections.abc import Iterator
from functools import cache

import attrs

from cuelight import __version__
from cuelight.orchestrator.card import CapabilityEntry, Execution, Turn
from cuelight.orchestrator.credentials import mask_credentials
from cuelight.orchestrator.text import advice_lines, pretty
from cuelight.syntax.printable import printable
from cuelight.syntax.tree import Json

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")


def plain(value: object) -> Json:
    """A record as JSON values. Unlike `attrs.asdict`, it does not copy the response bodies inside."""
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    kind: type = type(value)
    names = _field_names(kind)
    return {name: plain(getattr(value, name)) for name in names} if names else value


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in attrs.fields(kind)) if attrs.has(kind) else ()


def export_name(turn: Turn, subject: str) -> str:
    moment = re.sub(r"\D", "", turn.started)[:14]
    parts = [
        "cuelight",
        re.sub(r"[^\w-]+", "-", subject)[:60],
        f"{moment[:8]}T{moment[8:]}" if moment else "",
    ]
    return f"{'-'.join(filter(None, parts))}.txt"


def execution_log(turn: Turn, execution: Execution) -> str:
    rows = {
        "Action": execution.action,
        "Function": execution.function,
        "Status": execution.status_text,
        "Source": execution.origin,
        "InvokeStart": execution.started,
        "InvokeEnd": execution.ended,
        "Latency": _milliseconds(execution.latency_ms),
        "Error": execution.error,
    }
    sections = [_rows(_identity(turn)), _rows(rows)]
    if request := execution.request:
        sections.append(_http(f"REQUEST\n{request.method} {request.url}", request.headers, request.body))
    if response := execution.response:
        sections.append(_http(f"RESPONSE\n{response.status}", response.headers, response.body))
    if turn.troubleshooting:
        sections.append("\n".join(["TROUBLESHOOTING", *advice_lines(turn.troubleshooting)]))
    return _document(sections)


def capability_log(turn: Turn, entry: CapabilityEntry) -> str:
    rows = {
        "Capability": entry.name,
        "Scope": "; ".join(entry.scope),
        "Status": entry.status_text,
        "Why": entry.reason,
        "Search text": entry.search_text,
        "Latency": _milliseconds(entry.latency_ms),
    }
    results = [
        f"RESULT {number}: {result.source} {result.location}\n{result.text}"
        for number, result in enumerate(entry.results, 1)
    ]
    return _document([_rows(_identity(turn)), _rows(rows), "\n".join(["LOG", *entry.log]), *results])


def feedback_report(turn: Turn, comment: str) -> str:
    """Holds no reply, header, body, argument value, address or local path: any of them may be private."""
    sections = [
        "#extensibility",
        f"What went wrong: {comment.strip() or '(say what you expected, and what happened instead)'}",
        _rows(_identity(turn)),
        "\n".join(_reported_steps(turn)),
        "Replies, headers, bodies, argument values and addresses are left out. Read this before you send it.",
    ]
    return _EMAIL.sub("<e-mail address>", mask_credentials(_document(sections)))


def _reported_steps(turn: Turn) -> Iterator[str]:
    yield ", ".join(f"{count.label}: {count.value}" for count in turn.summary)
    yield from (f"Action: {action.full_id}, version {action.version}" for action in turn.actions)
    yield from (f"Capability: {entry.name}: {entry.status_text}" for entry in turn.capabilities)
    yield f"Matched: {', '.join(entry.function for entry in turn.matched) or 'none'}"
    for entry in turn.selected:
        lacking = f", lacking {', '.join(entry.missing)}" if entry.missing else ""
        yield f"Selected: {entry.function}({', '.join(entry.arguments)}){lacking}"
    yield from (f"Execution: {run.function}: {run.status_text}. {run.origin}." for run in turn.executions)
    if turn.troubleshooting:
        yield f"Troubleshooting: {', '.join(dict.fromkeys(advice.code for advice in turn.troubleshooting))}"


def _identity(turn: Turn) -> dict[str, str]:
    source = "local simulation, not from Copilot" if turn.simulated else "reading of a Copilot log"
    return {
        "From": f"Cuelight {__version__}'s {source}",
        "Agent ID": turn.metadata.agent_id,
        "Agent version": turn.metadata.agent_version,
        "Conversation ID": turn.metadata.conversation_id,
        "Request ID": turn.metadata.request_id,
        "Choice": turn.choice.description,
        "Prompt": turn.prompt,
    }


def _milliseconds(latency: int | None) -> str:
    return "" if latency is None else f"{latency} ms"


def _rows(rows: dict[str, str]) -> str:
    return "\n".join(f"{label}: {value}" for label, value in rows.items() if value)


def _http(start: str, headers: dict[str, str], body: Json) -> str:
    head = "\n".join([start, *(f"{name}: {value}" for name, value in headers.items())])
    return head if body is None else f"{head}\n\n{pretty(body)}"


def _document(sections: list[str]) -> str:
    return printable("\n\n".join(sections)) + "\n"
