"""The default reasoner: offline and deterministic. Matching selects; this adds the conversation."""

from collections.abc import Callable, Sequence
from datetime import date

from attrs import frozen

from cuelight.matching.result import Confidence, Match
from cuelight.orchestrator.interfaces import Reply, TurnContext
from cuelight.orchestrator.records import Call, CallResult, CapabilityChoice, CapabilityUse
from cuelight.reasoners import follow_ups, references, replies, splitting
from cuelight.reasoners.arguments import fill_arguments


@frozen
class _Request:
    text: str
    match: Match
    choice: CapabilityChoice


@frozen
class BuiltinReasoner:
    today: Callable[[], date] = date.today

    @property
    def label(self) -> str:
        return "Built-in reasoner"

    async def respond(self, turn: TurnContext) -> Reply:
        today = self.today()
        last = turn.history[-1] if turn.history else None
        waiting = [result.call for result in last.results if result.call.missing] if last else []
        if waiting and follow_ups.withdraws(turn.prompt):
            return Reply(f"All right, I won't call {waiting[0].function.name}.")
        calls = follow_ups.answered(waiting, turn, today) or follow_ups.varied(turn, today)
        if calls:
            return replies.compose([await turn.call(call) for call in calls], [])
        if last and last.uses and (text := follow_ups.varied_search(last.uses[0].search_text, turn)):
            reason = "It follows up the last search."
            return replies.compose([], [await turn.use(use.capability, text, reason) for use in last.uses])
        return await _carry_out(turn, today)


async def _carry_out(turn: TurnContext, today: date) -> Reply:
    earlier = [result for exchange in turn.history for result in exchange.results]
    results: list[CallResult] = []
    uses: list[CapabilityUse] = []
    for request in await _requests(turn, earlier, today):
        function = request.match.selected
        if function and request.choice.keeps_function:
            for call in splitting.calls_for(function, request.text, today):
                resolved = references.resolved(call, request.text, [*earlier, *results], today)
                if not _repeats(resolved, results):
                    results.append(await turn.call(resolved))
        for capability in request.choice.capabilities:
            uses.append(await turn.use(capability, request.text, request.choice.reason))
    return replies.compose(results, uses) if results or uses else replies.nothing_chosen(turn.agent)


def _repeats(call: Call, results: Sequence[CallResult]) -> bool:
    return any(r.call.function is call.function and r.call.arguments == call.arguments for r in results)


async def _requests(turn: TurnContext, earlier: Sequence[CallResult], today: date) -> list[_Request]:
    """The prompt as one request, unless each of its parts clearly asks for something of its own."""
    parts = splitting.parts_of(turn.prompt)
    if len(parts) > 1:
        requests: list[_Request] = []
        for part in parts:
            request = await _request(turn, part, earlier)
            function = request.match.selected
            if _stands_alone(request, today):
                requests.append(request)
            if function and requests and requests[-1] is request:
                # A later part may say "it" of what this one names.
                earlier = [*earlier, CallResult(fill_arguments(function, part, today=today), "ok", True)]
        if _are_separate(requests, turn.match, today):
            return requests
    return [await _request(turn, turn.prompt, [r for exchange in turn.history for r in exchange.results])]


async def _request(turn: TurnContext, text: str, earlier: Sequence[CallResult]) -> _Request:
    in_full = references.put_in_full(text, earlier)
    match = turn.match if in_full == turn.prompt else await turn.match_part(in_full)
    if in_full != text and match.selected and not references.takes_reference(match.selected):
        match = turn.match if text == turn.prompt else await turn.match_part(text)
    return _Request(text, match, await turn.choose_capabilities(match))


def _stands_alone(request: _Request, today: date) -> bool:
    function = request.match.selected
    if function is None or not request.choice.keeps_function:
        return bool(request.choice.capabilities)
    sure = request.match.confidence is not Confidence.CLOSE_CALL
    return splitting.is_anchored(function, request.match.prompt, today, sure)


def _are_separate(requests: Sequence[_Request], whole: Match, today: date) -> bool:
    if len(requests) < 2:
        return False
    functions = [request.match.selected for request in requests if request.choice.keeps_function]
    if whole.selected is None:
        return all(request.match.confidence is Confidence.CONFIDENT for request in requests)
    if len(functions) == len(requests) and set(functions) == {whole.selected}:
        calls = [fill_arguments(whole.selected, request.text, today=today) for request in requests]
        return splitting.disagree(calls)
    return whole.selected in functions or whole.confidence is not Confidence.CONFIDENT
