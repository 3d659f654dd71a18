"""The tool-calling loop: a language model chooses, reads the results and writes the reply."""

import json
import re
from collections import Counter
from collections.abc import Callable, Mapping
from datetime import date, datetime
from typing import Final

from attrs import astuple, define, field, frozen

from cuelight.orchestrator.interfaces import Reply, TurnContext
from cuelight.orchestrator.json_values import well_formed
from cuelight.orchestrator.records import Call, Citation, Trouble
from cuelight.orchestrator.wording import as_text, shortened
from cuelight.project.model import Capability, Function
from cuelight.reasoners import briefing
from cuelight.reasoners.arguments.filling import completed
from cuelight.reasoners.replies import MOCK_NOTE
from cuelight.reasoners.toolbox import InvalidArguments, OfferedTool, checked_arguments, offers_for
from cuelight.reasoners.transport import FailureKind, Message, Tool, ToolCall, Transport, TransportError
from cuelight.syntax.tree import Json

MAX_ROUNDS: Final = 8
MAX_CALLS: Final = 20
MAX_ATTEMPTS: Final = 3
"""How often a model may send the very same call before it is taken to be stuck."""

_PROSE = ("description", "title", "example", "default")
_ADVICE: dict[FailureKind, str] = {
    "unreachable": "Check the endpoint, and that its server is running.",
    "timed_out": "Try again, or choose a faster model.",
    "unauthorized": "Check the key, or the permission to use this model.",
    "not_found": "Check the model's name and the endpoint's path.",
    "rate_limited": "Try again later, or use the built-in reasoner.",
    "refused": "Reword the prompt or the agent's instructions.",
    "failed": "Check that the model supports tool calls.",
}


@frozen
class LanguageModelReasoner:
    transport: Transport

    @property
    def label(self) -> str:
        return self.transport.label

    async def respond(self, turn: TurnContext) -> Reply:
        loop = _Loop(turn, offers_for(turn.agent, turn.match))
        try:
            text = await loop.run(self.transport)
        except TransportError as error:
            text = loop.give_up(f"model_{error.kind}", f"{error} {_ADVICE[error.kind]}")
        return Reply(f"{text}\n\n{MOCK_NOTE}" if loop.mocked else text, tuple(loop.citations))


@define
class _Loop:
    turn: TurnContext
    offers: Mapping[str, OfferedTool]
    citations: list[Citation] = field(factory=list)
    attempts: Counter[tuple[str, str]] = field(factory=Counter)
    answers: dict[tuple[str, str], str] = field(factory=dict)
    ran: list[str] = field(factory=list)
    mocked: bool = False

    async def run(self, transport: Transport) -> str:
        messages = [
            briefing.system_message(self.turn.agent, self.offers, datetime.now().astimezone()),
            *briefing.replay(self.turn.history, self.offers),
            Message("user", self.turn.prompt),
        ]
        tools = [self._safe_tool(offer.tool) for offer in self.offers.values()]
        for _ in range(MAX_ROUNDS):
            completion = await transport.complete(tuple(map(self._safe_message, messages)), tools)
            if completion.cut_short:
                self.turn.report(
                    Trouble("model_cut_short", "The model reached its output limit in mid-answer.")
                )
            if not completion.tool_calls:
                return completion.text.strip() or self.give_up(
                    "model_silent", "The model sent an empty answer."
                )
            messages.append(Message("assistant", completion.text, completion.tool_calls))
            for call in completion.tool_calls:
                key = _identity(call)
                self.attempts[key] += 1
                if self.attempts[key] >= MAX_ATTEMPTS:
                    return self._stuck(
                        f"It sent the same call to {shortened(call.name, 64)} {MAX_ATTEMPTS} times."
                    )
                if self.attempts.total() > MAX_CALLS:
                    return self._stuck(f"It made more than {MAX_CALLS} calls.")
                if key not in self.answers:
                    self.answers[key] = await self._answer(call)
                messages.append(Message("tool", self.answers[key], tool_call_id=call.id))
        return self._stuck(f"It was still calling tools after {MAX_ROUNDS} rounds.")

    def _safe(self, text: str) -> str:
        """A private value may also stand in a project's file as it is, where no variable marks it."""
        return self.turn.redact(well_formed(text))

    def _safe_message(self, message: Message) -> Message:
        calls = tuple(ToolCall(*map(well_formed, astuple(call))) for call in message.tool_calls)
        return Message(message.role, self._safe(message.text), calls, well_formed(message.tool_call_id))

    def _safe_tool(self, tool: Tool) -> Tool:
        return Tool(tool.name, self._safe(tool.description), _described(tool.parameters, self._safe))

    def give_up(self, code: str, message: str) -> str:
        self.turn.report(Trouble(code, message, severity="error"))
        before = f" Before that, I called {', '.join(dict.fromkeys(self.ran))}." if self.ran else ""
        return f"I could not finish. {message}{before}"

    def _stuck(self, how: str) -> str:
        advice = "Say in the instructions when to stop and answer, and check what the calls return."
        return self.give_up("model_loop", f"The model was stopped in a loop. {how} {advice}")

    async def _answer(self, call: ToolCall) -> str:
        """Run one tool call. A mistake goes back to the model, which may then mend it."""
        offer = self.offers.get(call.name)
        if offer is None:
            message = f'The model called "{shortened(call.name, 64)}", which this agent does not offer.'
            self.turn.report(
                Trouble(
                    "model_unknown_tool", f"{message} Check that the instructions name only its functions."
                )
            )
            return briefing.as_json(
                {"error": f"There is no such tool. The tools are: {', '.join(self.offers)}."}
            )
        target = offer.target
        try:
            arguments = checked_arguments(
                call.arguments, target.input_schema if isinstance(target, Function) else offer.tool.parameters
            )
        except InvalidArguments as error:
            place = target.description_node.head if isinstance(target, Function) else None
            message = f"The model's call to {target.name} was not run: {error}."
            self.turn.report(Trouble("model_invalid_arguments", message, place))
            return briefing.as_json({"error": f"The call was not run: {error}."})
        if isinstance(target, Capability):
            query = arguments.get("query") or self.turn.prompt
            return briefing.use_text(
                await self.turn.use(target, query, "The model chose it."), self.citations
            )
        origins = {name: self._origin(value) for name, value in arguments.items()}
        result = await self.turn.call(completed(Call(target, arguments, origins=origins), date.today()))
        if result.status not in ("missing_arguments", "declined", "not_simulated"):
            self.ran.append(target.name)
        if result.status == "ok" and target.read_only is not True:
            # What was read before may have changed. A write is never run twice.
            reads = {
                name
                for name, o in self.offers.items()
                if isinstance(o.target, Function) and o.target.read_only
            }
            self.answers = {key: answer for key, answer in self.answers.items() if key[0] not in reads}
            self.attempts = Counter({key: 1 if key[0] in reads else n for key, n in self.attempts.items()})
        self.mocked |= result.mocked and result.status == "ok"
        return briefing.result_text(result, self.citations)

    def _origin(self, value: Json) -> str:
        """Where the value can be found, which shows the author when a model has made one up."""
        history = self.turn.history
        places = {
            "the prompt": self.turn.prompt,
            "a result": " ".join(
                [*self.answers.values(), *(as_text(r.body) for e in history for r in e.results)]
            ),
            "an earlier prompt": " ".join(exchange.prompt for exchange in history),
            "the instructions": self.turn.agent.instructions,
        }
        written = re.compile(rf"(?<!\w){re.escape(as_text(value))}(?!\w)", re.IGNORECASE)
        where = next((name for name, text in places.items() if value != "" and written.search(text)), None)
        return f"by the model, as in {where}" if where else "by the model, in its own words"


def _described(schema: Json, change: Callable[[str], str]) -> Json:
    """With its prose changed. Names and types stay, since the model's calls are checked against them."""
    if isinstance(schema, list):
        return [_described(item, change) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: change(value) if key in _PROSE and isinstance(value, str) else _described(value, change)
        for key, value in schema.items()
    }


def _identity(call: ToolCall) -> tuple[str, str]:
    try:
        return call.name, json.dumps(json.loads(call.arguments), sort_keys=True)
    except (ValueError, RecursionError):
        return call.name, call.arguments
