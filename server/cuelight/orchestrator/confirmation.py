"""When Copilot asks before a call, and what it says (plugin-confirmation-prompts)."""

import re
from collections.abc import Awaitable, Callable
from enum import Enum
from typing import TypeAlias

from attrs import define, field

from cuelight.orchestrator.card import Answer, Button, Confirmation
from cuelight.orchestrator.events import Plan
from cuelight.orchestrator.wording import as_text
from cuelight.project.model import Action, Function

Confirm: TypeAlias = Callable[[Confirmation], Awaitable[Answer]]

CANCEL = Button("cancel", "Cancel")

_PARAMETER = re.compile(r"\{\{\s*function\.parameters\.([^{}\s]+)\s*\}\}")


class Asks(Enum):
    """When Copilot asks about a function, as the sentence that says so."""

    AT_FIRST_USE = "Copilot asks before it first uses an action. After that, calls that only read do not ask."
    UNTIL_WAIVED = "Copilot asks until you choose Always allow, because this tool may change something."
    EVERY_TIME = "Copilot asks every time, because this call may change something."


_BUTTONS = {
    Asks.AT_FIRST_USE: (Button("always", "Always allow"), CANCEL),
    Asks.UNTIL_WAIVED: (Button("always", "Always allow"), Button("allow", "Allow once"), CANCEL),
    Asks.EVERY_TIME: (Button("allow", "Confirm"), CANCEL),
}


def when_asked(function: Function) -> Asks:
    harmless = function.declaration["capabilities"]["confirmation"]["isNonConsequential"].value
    if function.operation:
        consequential = function.operation.node["x-openai-isConsequential"].value
        if not isinstance(consequential, bool):
            consequential = function.operation.method != "GET" or harmless is False
        return Asks.EVERY_TIME if consequential else Asks.AT_FIRST_USE
    if function.read_only:
        return Asks.AT_FIRST_USE
    return Asks.UNTIL_WAIVED if harmless is True else Asks.EVERY_TIME


def variable_notes(variables: tuple[str, ...]) -> list[str]:
    return [f"It carries the value of ${{{{{name}}}}}, which is masked here." for name in variables]


@define
class Approvals:
    """What the user has allowed. Consent is for one destination and what it carries, mocked or live."""

    confirm: Confirm | None = None
    """With nobody to ask, a live call is declined."""
    ask_for_mocks: bool = False
    hint: str = ""
    """Follows the news that a call was declined."""
    _granted: set[tuple[object, ...]] = field(factory=set, init=False)

    def due(self, plan: Plan) -> bool:
        if not plan.request or not plan.sendable or (plan.mocked and not self.ask_for_mocks):
            return False
        function = plan.call.function
        asks = when_asked(function)
        waiver = (*_consent(plan), function.name) if asks is Asks.UNTIL_WAIVED else _consent(plan)
        return asks is Asks.EVERY_TIME or waiver not in self._granted

    async def ask(self, plan: Plan, action: Action) -> bool:
        answer = await self.confirm(_question(plan, action)) if self.confirm else "cancel"
        if answer == "always":
            self._granted.add((*_consent(plan), plan.call.function.name))
        if answer != "cancel":
            self._granted.add(_consent(plan))
        return answer != "cancel"


def _consent(plan: Plan) -> tuple[object, ...]:
    return plan.call.function.action_id, plan.mocked, plan.origin, plan.variables


def _question(plan: Plan, action: Action) -> Confirmation:
    assert plan.request
    function, arguments = plan.call.function, plan.call.arguments
    declared = function.declaration["capabilities"]["confirmation"]
    body = _PARAMETER.sub(lambda found: as_text(arguments.get(found[1])), declared["body"].text)
    asks = when_asked(function)
    notes = [asks.value]
    if plan.mocked:
        notes.append("This call is mocked: nothing leaves the machine.")
    elif plan.credential:
        notes.append(f"It carries your key or token, if you have given one, in {plan.credential}.")
    return Confirmation(
        function=function.name,
        action=action.id,
        title=declared["title"].text or f"Allow {action.name or action.id} to run {function.name}?",
        body=body or function.description,
        destination=f"{plan.request.method} {plan.request.url}",
        data=dict(arguments),
        notes=(*notes, *variable_notes(plan.variables)),
        mocked=plan.mocked,
        buttons=_BUTTONS[asks],
    )
