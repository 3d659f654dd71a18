"""Runs the calls of one turn on their runtimes, mocked or live, each under a deadline."""

import asyncio
import time
from collections.abc import Mapping
from typing import Protocol

from attrs import evolve, frozen

from cuelight.orchestrator.credentials import MASK
from cuelight.orchestrator.events import Outcome, Plan
from cuelight.orchestrator.json_values import finite, map_text
from cuelight.orchestrator.records import Call, CallResult, Trouble
from cuelight.orchestrator.wording import as_text, shortened
from cuelight.project.model import Function, Project, RuntimeKind
from cuelight.runtimes import diagnosis, pins
from cuelight.runtimes.addresses import VARIABLE, Address, address_of, masked_variables
from cuelight.runtimes.answers import NoAnswer
from cuelight.runtimes.mocks import mock_answer
from cuelight.runtimes.outcomes import outcome_of, redacted, slowness
from cuelight.runtimes.requests import Sender, build_request
from cuelight.runtimes.security import Scheme, scheme_of
from cuelight.runtimes.sending import send_call, timed_out
from cuelight.syntax.source import Span
from cuelight.syntax.tree import Json

_NOT_SIMULATED = {
    RuntimeKind.OFFICE_ADDIN: "runs inside an Office add-in",
    RuntimeKind.WORKER_AGENT: "is another agent, which runs in the tenant",
}
_ADDRESS_FAULTS = ("invalid_host", "unreachable_host", "tls_failure", "broken_response", "mcp_error")


class Secrets(Protocol):
    def redact(self, text: str) -> str: ...

    def reveal(self, call: Call) -> Mapping[str, Json]:
        """The arguments, with the masked values that may be sent put back."""

    async def credential(self, action_id: str, address: Address, scheme: Scheme | None) -> str | None:
        """What to send to an address. From then on `redact` masks it, and the parts of a private address."""


@frozen
class Runner:
    """Implements Executor."""

    project: Project
    sender: Sender
    secrets: Secrets
    live: bool = False
    server: str = ""
    mock_delays: bool = True

    def plan(self, call: Call) -> Plan:
        function = call.function
        if call.missing or not _can_run(function):
            return Plan(call, mocked=not self.live)
        address, scheme = self._target(function)
        request = build_request(function, call.arguments, address.shown, self.sender)
        if scheme and scheme.declared:
            request = scheme.apply(request, MASK)
        revealed = self.secrets.reveal(call)
        masked = [value for name, value in call.arguments.items() if revealed[name] != value]
        variables = masked_variables(self.project, as_text([address.shown, masked]))
        credential = scheme.where if scheme and scheme.declared else ""
        sendable = not (self.live and address.problem)
        return Plan(call, not self.live, request, address.origin, variables, credential, sendable)

    async def run(self, plan: Plan, limit_seconds: float) -> Outcome:
        if plan.request is None:
            return _not_run(plan)
        outcome = await (self._send(plan, limit_seconds) if self.live else self._mock(plan, limit_seconds))
        late = slowness(plan, outcome.latency_ms) if outcome.response else ()
        faults = diagnosis.request_troubles(plan.call.function, plan.request)
        return evolve(outcome, troubles=(*outcome.troubles, *faults, *late))

    def _target(self, function: Function) -> tuple[Address, Scheme | None]:
        assert function.runtime
        address = address_of(self.project, function.runtime, function.operation, self.server)
        return address, scheme_of(function.runtime, function.operation)

    async def _mock(self, plan: Plan, limit_seconds: float) -> Outcome:
        began, skipped, function = time.perf_counter(), 0.0, plan.call.function
        pin = pins.pin_of(self.project, function)
        try:
            if pin and (delay := pins.delay_seconds(pin)):
                if self.mock_delays:
                    await asyncio.sleep(min(delay, limit_seconds))
                else:
                    skipped = min(delay, limit_seconds)
                if delay >= limit_seconds:
                    raise timed_out(function.name, limit_seconds)
            answer = pins.pinned_answer(self.project, pin, plan.call) if pin else mock_answer(plan.call)
            answer = redacted(evolve(answer, body=finite(answer.body)), self.secrets.redact)
            outcome = outcome_of(plan, answer, pin["status"].head if pin else None)
        except NoAnswer as error:
            outcome = self._failed(plan, error, pin.head if pin else None)
        address, troubles = self._target(function)[0], outcome.troubles
        # A variable with no value is normal before provisioning. Any other fault would stop Copilot too.
        if address.problem and not VARIABLE.search(address.real):
            message = f"{address.problem} The mock answered, but Copilot could not make this call."
            troubles += (Trouble("invalid_host", message, address.place),)
        return evolve(outcome, troubles=troubles, latency_ms=(time.perf_counter() - began + skipped) * 1000)

    async def _send(self, plan: Plan, limit_seconds: float) -> Outcome:
        call, function, runtime = plan.call, plan.call.function, plan.call.function.runtime
        assert runtime
        address, scheme = self._target(function)
        if address.problem:
            return self._failed(plan, address.refusal(), address.place)
        credential = await self.secrets.credential(function.action_id, address, scheme)
        shown = build_request(function, call.arguments, address.shown, self.sender)
        real = build_request(function, self.secrets.reveal(call), address.real, self.sender)
        if scheme and credential:
            shown, real = scheme.apply(shown, MASK), scheme.apply(real, credential)
        plan, announced = evolve(plan, request=shown), list[list[Json]]()
        sent = await send_call(function, real, address.origin, limit_seconds, announced.append)
        answer, operation = sent.answer, diagnosis.operation_place(function)
        if isinstance(answer, NoAnswer):
            place = address.place if answer.code in _ADDRESS_FAULTS else operation
            outcome = self._failed(plan, answer, place)
        else:
            place = address.place if 300 <= answer.status < 400 else operation
            # A response of megabytes takes long enough to read that it would hold up the editor.
            outcome = await asyncio.to_thread(
                lambda: outcome_of(plan, redacted(answer, self.secrets.redact), place)
            )
        troubles = list(outcome.troubles)
        if outcome.response and outcome.response.status in (401, 403):
            troubles[0] = diagnosis.credential_trouble(
                troubles[0], function.action_id, runtime, scheme, bool(credential)
            )
        for tools in announced:
            troubles += diagnosis.tool_drift(runtime, map_text(tools, self.secrets.redact))
        return evolve(outcome, troubles=tuple(troubles), latency_ms=sent.latency_ms)

    def _failed(self, plan: Plan, error: NoAnswer, place: Span | None) -> Outcome:
        message = shortened(self.secrets.redact(str(error)), 600)
        first_sentence = message.partition(". ")[0].rstrip(".") + "."
        result = CallResult(plan.call, error.status, plan.mocked, failure=first_sentence)
        origin = pins.ORIGIN if plan.mocked else "Live call" if plan.sendable else "Not sent"
        cause = Trouble(error.code, message, place, "error")
        return Outcome(result, error.label, origin, plan.request, troubles=(cause,))


def _can_run(function: Function) -> bool:
    kind = function.runtime.kind if function.runtime else None
    return function.operation is not None or kind in (RuntimeKind.MCP, RuntimeKind.BOT)


def _not_run(plan: Plan) -> Outcome:
    function, runtime = plan.call.function, plan.call.function.runtime
    if runtime and runtime.kind in _NOT_SIMULATED:
        message = f"{function.name} {_NOT_SIMULATED[runtime.kind]}, so it was selected but is not simulated."
        result = CallResult(plan.call, "not_simulated", mocked=False, failure=message)
        note = Trouble("not_simulated", message, function.name_node.head, "info")
        return Outcome(result, "Not simulated", "Not run", troubles=(note,))
    if runtime is None:
        cause = "no runtime lists it under run_for_functions"
    elif runtime.kind is RuntimeKind.UNKNOWN:
        cause = "its runtime has a type that Copilot does not know"
    elif runtime.api is None:
        cause = "its OpenAPI description could not be read"
    else:
        cause = f"no operation in {runtime.api.document.path.name} has that operationId"
    message = f"{function.name} cannot run, because {cause}."
    result = CallResult(plan.call, "failed", plan.mocked, failure=message)
    return Outcome(
        result,
        "Cannot run",
        "Not run",
        troubles=(Trouble("no_operation", message, function.name_node.head, "error"),),
    )
