"""Runs the calls of one turn on their runtimes, mocked or live, each under a deadline."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from importlib import import_module
from typing import Protocol

from attrs import evolve, frozen

from cuelight.orchestrator.card import Request
from cuelight.orchestrator.events import Outcome, Plan
from cuelight.orchestrator.limits import CALL_SECONDS
from cuelight.orchestrator.records import Call, CallResult, Trouble
from cuelight.orchestrator.wording import as_text, shortened
from cuelight.project.model import Function, Project, Runtime, RuntimeKind
from cuelight.runtimes import diagnosis, pins
from cuelight.runtimes.addresses import VARIABLE, Address, address_of, masked_variables
from cuelight.runtimes.answers import Answered, NoAnswer, map_text
from cuelight.runtimes.mocks import mock_answer
from cuelight.runtimes.outcomes import outcome_of, redacted, slowness
from cuelight.runtimes.requests import Sender, build_request
from cuelight.runtimes.security import MASK, Scheme, scheme_of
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
        """What to send to an address. From then on `redact` masks it, and a private address's host."""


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
        return evolve(outcome, troubles=outcome.troubles + late) if late else outcome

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
            outcome = outcome_of(
                plan, redacted(answer, self.secrets.redact), pin["status"].head if pin else None
            )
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
            return self._failed(plan, invalid_address(address), address.place)
        credential = await self.secrets.credential(function.action_id, address, scheme)
        shown = build_request(function, call.arguments, address.shown, self.sender)
        real = build_request(function, self.secrets.reveal(call), address.real, self.sender)
        if scheme and credential:
            shown, real = scheme.apply(shown, MASK), scheme.apply(real, credential)
        plan, announced = evolve(plan, request=shown), list[list[Json]]()
        await load_client(runtime)
        began = time.perf_counter()
        try:
            sending = _transmit(function, real, address.origin, announced.append)
            answer = await within(limit_seconds, function.name, sending)
            latency_ms = (time.perf_counter() - began) * 1000
            place = address.place if 300 <= answer.status < 400 else diagnosis.operation_place(function)
            # A response of megabytes takes long enough to read that it would hold up the editor.
            outcome = await asyncio.to_thread(
                lambda: outcome_of(plan, redacted(answer, self.secrets.redact), place)
            )
        except NoAnswer as error:
            latency_ms = (time.perf_counter() - began) * 1000
            place = address.place if error.code in _ADDRESS_FAULTS else diagnosis.operation_place(function)
            outcome = self._failed(plan, error, place)
        troubles = list(outcome.troubles)
        if outcome.response and outcome.response.status in (401, 403):
            troubles[0] = diagnosis.credential_trouble(
                troubles[0], function.action_id, runtime, scheme, bool(credential)
            )
        for tools in announced:
            troubles += diagnosis.tool_drift(runtime, map_text(tools, self.secrets.redact))
        return evolve(outcome, troubles=tuple(troubles), latency_ms=latency_ms)

    def _failed(self, plan: Plan, error: NoAnswer, place: Span | None) -> Outcome:
        message = shortened(self.secrets.redact(str(error)), 600)
        first_sentence = message.partition(". ")[0].rstrip(".") + "."
        result = CallResult(plan.call, error.status, plan.mocked, failure=first_sentence)
        origin = pins.ORIGIN if plan.mocked else "Live call" if plan.sendable else "Not sent"
        cause = Trouble(error.code, message, place, "error")
        return Outcome(result, error.label, origin, plan.request, troubles=(cause,))


def invalid_address(address: Address) -> NoAnswer:
    message = f"{address.problem} Correct it, or name a server to use instead (--server on the command line)."
    return NoAnswer("invalid_host", "Invalid address", message)


def timed_out(name: str, seconds: float) -> NoAnswer:
    limit = f"{round(seconds, 1):g} s"
    message = (
        f"{name} did not finish answering within {limit}. Copilot gives a call {CALL_SECONDS} s in all, "
        "however steadily the bytes arrive. Return less, or answer at once and do the work afterwards."
    )
    return NoAnswer("timed_out", f"Timed out after {limit}", message, "timed_out")


async def within(seconds: float, name: str, answering: Awaitable[Answered]) -> Answered:
    try:
        async with asyncio.timeout(seconds):
            return await answering
    except TimeoutError:
        raise timed_out(name, seconds) from None


async def load_client(runtime: Runtime) -> None:
    """Imports the network code off the event loop, and before the call's clock starts."""

    def load() -> None:
        import_module("cuelight.runtimes.http").tls_context()
        if runtime.kind is RuntimeKind.MCP:
            import_module("cuelight.runtimes.mcp_client")

    await asyncio.to_thread(load)


async def _transmit(
    function: Function, request: Request, origin: str, on_tools: Callable[[list[Json]], None]
) -> Answered:
    if function.runtime and function.runtime.kind is RuntimeKind.MCP:
        from cuelight.runtimes.mcp_client import call_tool

        return await call_tool(request, origin, on_tools if function.runtime.tools else None)
    from cuelight.runtimes.http import send

    parameters = function.operation.parameters if function.operation else ()
    files = [
        p.name for p in parameters if p.schema.get("format") == "binary" or p.schema.get("type") == "file"
    ]
    return await send(request, origin, files)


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
