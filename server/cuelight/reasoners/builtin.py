"""The default reasoner: offline and deterministic. Matching selects; this adds the conversation."""

from collections.abc import Callable, Sequence
from datetime import date

from attrs import frozen

from cuelight.matching.result import Confidence, Match
from cuelight.orchestrator.interfaces import Reply, TurnContext
from cuelight.orchestrator.records import Call, CallResult, CapabilityChoice, CapabilityUse
from cuelight.project.model import Function
from cuelight.reasoners import follow_ups, references, replies, splitting
from cuelight.reasoners.arguments import fill_arguments


@frozen
class _Request:
    text: str
    match: Match
    choice: CapabilityChoice

    @property
    def function(self) -> Function | None:
        return self.match.selected if self.choice.keeps_function else None


@frozen
class BuiltinReasoner:
    today: Callable[[], date] = date.today

    @property
    def label(self) -> str:
        return "built-in"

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
        if request.function:
            for call in splitting.calls_for(request.function, request.text, today):
                resolved = references.resolved(call, request.text, [*earlier, *results], today)
                if not _repeats(resolved, results):
                    results.append(await turn.call(resolved))
        for capability in request.choice.capabilities:
            uses.append(await turn.use(capability, request.text, request.choice.reason))
    return replies.compose(results, uses) if results or uses else replies.nothing_chosen(turn.agent)


def _repeats(call: Call, results: Sequence[CallResult]) -> bool:
    return any(r.call.function is call.function and r.call.arguments == call.arguments for r in results)


async def _requests(turn: TurnContext, earlier: Sequence[CallResult], today: date) -> list[_Request]:
    """The prompt as one request, unless several of its parts clearly ask for something of their own."""
    parts = splitting.parts_of(turn.prompt)
    requests: list[_Request] = []
    named = list(earlier)
    joined = len(parts) > 1 and splitting.are_joined(turn.prompt, parts)
    for part in parts if len(parts) > 1 else ():
        request = await _request(turn, part, named)
        if _stands_alone(request, requests, turn.match, joined, today):
            requests.append(request)
            if request.function:
                # A later part may say "it" of what this one names.
                named.append(CallResult(fill_arguments(request.function, part, today=today), "ok", True))
    keeps_best = turn.match.selected in [request.match.selected for request in requests]
    if len(requests) > 1 and (joined or keeps_best or turn.match.confidence is not Confidence.CONFIDENT):
        return requests
    return [await _request(turn, turn.prompt, earlier)]


async def _request(turn: TurnContext, text: str, earlier: Sequence[CallResult]) -> _Request:
    in_full = references.put_in_full(text, earlier)
    match = turn.match if in_full == turn.prompt else await turn.match_part(in_full)
    if in_full != text and match.selected and not references.takes_reference(match.selected):
        match = turn.match if text == turn.prompt else await turn.match_part(text)
    return _Request(text, match, await turn.choose_capabilities(match))


def _stands_alone(
    request: _Request, before: Sequence[_Request], whole: Match, joined: bool, today: date
) -> bool:
    function = request.function
    if function is None:
        return bool(request.choice.capabilities)
    if same := next((other for other in before if other.function is function), None):
        return splitting.is_another_call(function, same.text, request.text, today)
    if function is whole.selected:
        return True
    sure = request.match.confidence is Confidence.CONFIDENT
    # Two subjects in one prompt can blur it so much that the whole selects nothing.
    if (sure and joined) or ((sure or joined) and whole.selected is None):
        return True
    if joined and splitting.is_whole_search(function, request.text, today):
        return True
    return splitting.is_anchored(function, request.match.prompt, None if joined else whole.selected)
