"""Words that simulated cards and cards from real logs share."""

import json
from collections.abc import Sequence
from http import HTTPStatus

from cuelight.orchestrator.card import CapabilityEntry, Count, Execution, Tone
from cuelight.orchestrator.records import ExecutionStatus
from cuelight.syntax.tree import Json

# Copilot's own words, capitals included (debugging-agents-vscode).
NO_ACTIONS = "No actions enabled"
NO_MATCH = "No Matched functions"
NO_SELECTION = "No functions selected for execution"
NO_EXECUTION = "No Function execution details"

TONES: dict[str, Tone] = {
    "ok": "good",
    "failed": "bad",
    "timed_out": "bad",
    "throttled": "bad",
    "declined": "neutral",
    "missing_arguments": "warning",
    "not_simulated": "neutral",
    "not_used": "neutral",
}

_PHRASES = {status.value: status.phrase for status in HTTPStatus}
_WORST_FIRST: tuple[Tone, ...] = ("bad", "warning", "good")


def as_text(value: Json) -> str:
    """A value as it is written in a URL, a form or a sentence."""
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def singular(word: str) -> str:
    if word.endswith("ies"):
        return f"{word[:-3]}y"
    if word.endswith(("shes", "ches", "sses", "xes")):
        return word[:-2]
    return word if word.endswith(("ss", "us", "is")) else word.removesuffix("s")


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def status_line(status: int) -> str:
    return f"{status} {_PHRASES.get(status, '')}".strip()


def execution_status(status: int) -> ExecutionStatus:
    return "ok" if 200 <= status < 300 else "throttled" if status == 429 else "failed"


def empty_state(*, actions: int, matched: int, selected: int, executed: int) -> str:
    """The first step that had nothing to show."""
    if executed:
        return ""
    return NO_EXECUTION if selected else NO_SELECTION if matched else NO_MATCH if actions else NO_ACTIONS


def summary_counts(
    *, capabilities: int, actions: int, matched: int, selected: int, executions: Sequence[Execution]
) -> tuple[Count, ...]:
    """The six counts that the Agents Toolkit prints."""
    succeeded = sum(execution.tone == "good" for execution in executions)
    failed = sum(execution.tone == "bad" for execution in executions)
    return (
        Count("Enabled capabilities", capabilities),
        Count("Enabled actions", actions),
        Count("Matched functions", matched),
        Count("Selected functions", selected),
        Count("Successful executions", succeeded, "good" if succeeded else "neutral"),
        Count("Failed executions", failed, "bad" if failed else "neutral"),
    )


def knowledge_summary(capabilities: Sequence[CapabilityEntry]) -> str:
    if not capabilities:
        return "No knowledge sources configured"
    used = [entry.name for entry in capabilities if entry.status in ("ok", "failed")]
    chosen = [entry.name for entry in capabilities if entry.status == "not_simulated"]
    parts = [f"{counted(len(capabilities), 'knowledge source')} configured"]
    parts.append(f"{len(used)} used ({', '.join(used)})" if used else "none used")
    if chosen:
        parts.append(f"{len(chosen)} chosen but not simulated ({', '.join(chosen)})")
    return ", ".join(parts)


def what_ran(executions: Sequence[Execution], capabilities: Sequence[CapabilityEntry]) -> tuple[str, Tone]:
    """A headline and its tone. The headline is empty when nothing ran."""
    used = [entry for entry in capabilities if entry.status != "not_used"]
    parts = [
        f"{run.function}: {run.status_text}{' (mocked)' if run.mocked and run.response else ''}"
        for run in executions
    ]
    parts += [f"{entry.name}: {entry.status_text}" for entry in used]
    tones = {run.tone for run in executions} | {entry.tone for entry in used}
    return "; ".join(parts), next((tone for tone in _WORST_FIRST if tone in tones), "neutral")
