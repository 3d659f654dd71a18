"""Turns an answer, or the lack of one, into what the turn records."""

import json
from collections.abc import Callable

from attrs import evolve

from cuelight.orchestrator import limits
from cuelight.orchestrator.card import Response
from cuelight.orchestrator.events import BoundCard, Outcome, Plan
from cuelight.orchestrator.json_values import map_text, parse_body
from cuelight.orchestrator.records import CallResult, Trouble
from cuelight.orchestrator.wording import as_text, execution_status, shortened, status_line
from cuelight.project.model import Function
from cuelight.runtimes import conformance, diagnosis
from cuelight.runtimes.adaptive_cards import cards_for
from cuelight.runtimes.answers import Answered
from cuelight.runtimes.results import Results, citations, read_results, within_limits
from cuelight.syntax.source import Span
from cuelight.syntax.tree import Json

_MOCK_FOLLOWS_API = "The mock follows the declared response, so correct either that or data_path."


def redacted(answer: Answered, redact: Callable[[str], str]) -> Answered:
    """Done before anything reads the answer, so that cutting a text short cannot expose half a secret."""
    return evolve(answer, headers=masked(answer.headers, redact), body=masked(answer.body, redact))


def masked(value: Json, redact: Callable[[str], str]) -> Json:
    def mask(text: str) -> str:
        # JSON inside a string, as MCP sends it, may spell a secret with escapes.
        if "\\" in text and isinstance(inner := parse_body(text), dict | list):
            changed = map_text(inner, mask)
            return text if changed == inner else as_text(changed)
        return redact(text)

    whole = json.dumps(value)
    return value if "\\" not in whole and redact(whole) == whole else map_text(value, mask)


def shown_body(body: Json) -> Json:
    text = as_text(body)
    return body if len(text) <= limits.MAX_SHOWN_CHARACTERS else shortened(text, limits.MAX_SHOWN_CHARACTERS)


def outcome_of(plan: Plan, answer: Answered, status_place: Span | None) -> Outcome:
    """`answer` is already redacted. When the call failed, the first trouble is the cause."""
    call, function, body = plan.call, plan.call.function, answer.body
    response = Response(answer.status, answer.headers, shown_body(body))
    status, status_text = execution_status(answer.status), status_line(answer.status)
    cards: list[BoundCard] = []
    if status != "ok":
        cause = diagnosis.status_trouble(function.name, answer.status, answer.headers, body, status_place)
        failure = f"The server answered {status_text}."
        failure += " Try again later." if status == "throttled" else ""
        result, troubles = (
            CallResult(call, status, plan.mocked, within_limits(body), failure=failure),
            [cause],
        )
    elif refusal := diagnosis.refusal(function, body):
        status_text, troubles = f"{status_text}, with an error", [refusal]
        result = CallResult(call, "failed", plan.mocked, within_limits(body), failure=refusal.message)
    else:
        results = read_results(function, body)
        cards, troubles = _cards_and_troubles(function, answer, results)
        items = results.items[: limits.RESPONSE_ITEMS]
        result = CallResult(
            call, "ok", plan.mocked, within_limits(results.payload), items, citations(function, items)
        )
    noted = (*troubles, *answer.troubles)
    return Outcome(result, status_text, answer.origin, plan.request, response, 0, noted, tuple(cards))


def _cards_and_troubles(
    function: Function, answer: Answered, results: Results
) -> tuple[list[BoundCard], list[Trouble]]:
    departures = (
        [] if answer.generated else [*conformance.schema_troubles(function, answer.status, answer.body)]
    )
    if departures and conformance.lacks_json(function, answer.body):
        return [], departures
    cards, troubles = cards_for(function, answer.body, results)
    troubles += diagnosis.result_troubles(function.name, function, results)
    if not answer.generated:
        troubles += diagnosis.size_troubles(function.name, function, results)
    elif not results.found:
        troubles[-1] = evolve(troubles[-1], message=f"{troubles[-1].message} {_MOCK_FOLLOWS_API}")
    return cards, troubles + departures


def slowness(plan: Plan, latency_ms: float) -> tuple[Trouble, ...]:
    function = plan.call.function
    is_command = bool(function.runtime and function.runtime.node["commands"])
    limit = limits.MESSAGE_EXTENSION_SECONDS if is_command else limits.CALL_SECONDS
    if latency_ms <= limit * 1000:
        return ()
    expected = "A message extension should answer Copilot within" if is_command else "Copilot gives up after"
    message = f"{function.name} took {latency_ms / 1000:.1f} s. {expected} {limit} s."
    return (Trouble("slow_response", message, diagnosis.operation_place(function)),)
