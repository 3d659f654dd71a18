"""Prompts that only make sense after the last turn: an answer to a question, or "and for Contoso?"."""

import re
from collections.abc import Sequence
from datetime import date

from attrs import evolve

from cuelight.matching.result import Confidence
from cuelight.orchestrator.interfaces import TurnContext
from cuelight.orchestrator.records import Call
from cuelight.reasoners import references
from cuelight.reasoners.arguments.assignment import Filled
from cuelight.reasoners.arguments.english import PREPOSITIONS
from cuelight.reasoners.arguments.filling import completed, read_values, with_values
from cuelight.reasoners.arguments.flags import ANSWERS, flag_value
from cuelight.reasoners.arguments.holds import Holds
from cuelight.reasoners.arguments.mentions import Kind, Mention
from cuelight.reasoners.arguments.prompt import Prompt
from cuelight.reasoners.arguments.slots import Slot, form_of
from cuelight.reasoners.arguments.translation import fold
from cuelight.reasoners.arguments.values import fits
from cuelight.reasoners.arguments.words import read_prompt
from cuelight.reasoners.splitting import is_request, says_only

_WITHDRAWAL = re.compile(
    r"\W*(?:(?:no|ok|oh|actually)\W+)?(?:never ?mind|cancel(?: that| it)?|forget (?:it|that)|stop|no thanks"
    r"|olvidalo|dejalo|cancelar?|laisse tomber|annuler?|vergiss es|abbrechen|egal)\W*"
)
_CONTINUATION = re.compile(
    r"(?:(?:ok|okay|thanks|not|no|actually|,) )*"
    r"(?:and|what about|how about|(?:the )?same|now|only|just|also|instead|make (?:it|that)|try"
    r"|what is with|for|in|with|by|from|on)\b"
)
_CLEAR_CONTINUATION = re.compile(
    r"(?:\w+ (?:, )?)?(?:(?:what|how) about|(?:and|same|now) (?:for|in|with|by|from|on)) "
    r"|and [^,.]*\?$|.* instead\b"
)
_PASSAGES = (Holds.TEXT, Holds.QUERY, Holds.EXPRESSION)
_NAMING = (Holds.PERSON, Holds.PLACE, Holds.NAME, Holds.LABEL)


def withdraws(prompt: str) -> bool:
    return bool(_WITHDRAWAL.fullmatch(fold(prompt)))


def answered(waiting: Sequence[Call], turn: TurnContext, today: date) -> list[Call]:
    """The calls that waited for a value, the first with the answer. Empty when the prompt is none."""
    calls = [call for earlier in waiting if (call := _carried_over(earlier, turn))]
    if not calls or not (call := completed(calls[0], today)).missing:
        return []
    function, prompt = call.function, read_prompt(turn.prompt)
    asked = [slot for slot in form_of(function).slots if ".".join(slot.path) in call.missing]
    values = read_values(function, turn.prompt, today, expected=call.missing)
    other = turn.match.selected not in (None, function)
    wants_text = bool(asked) and asked[0].holds in _PASSAGES
    moves_on = other and turn.match.confidence is Confidence.CONFIDENT and not wants_text
    only_values = bool(values) and says_only(turn.prompt, values, function)
    # A title may well read like an order: "Call the dentist".
    could_answer = not other and "?" not in turn.prompt and (wants_text or (turn.match.selected and values))
    if (moves_on or is_request(prompt)) and not only_values and not could_answer:
        return []
    values = [
        entry
        for entry in values
        if (entry.slot in asked and entry.score) or (entry.score > 2 and entry.slot.holds not in _PASSAGES)
    ]
    if (
        asked
        and not any(entry.slot in asked for entry in values)
        and (whole := _whole_answer(prompt, asked[0]))
    ):
        values = [whole]
    if values:
        return [completed(with_values(call, values, turn.prompt), today), *calls[1:]]
    earlier = [result for exchange in turn.history for result in exchange.results]
    pointed = references.resolved(call, turn.prompt, earlier, today)
    attempted = (
        len(prompt.words) <= 3 and not other and any(w.role not in ("grammar", "mark") for w in prompt.words)
    )
    return [pointed, *calls[1:]] if pointed.missing != call.missing or attempted else []


def _whole_answer(prompt: Prompt, slot: Slot) -> Filled | None:
    """The answer as it was typed, when nothing in it stands out as the value."""
    words = [index for index, word in enumerate(prompt.words) if word.role not in ("grammar", "mark")]
    value: object = prompt.text.strip()
    if slot.holds is Holds.FLAG and prompt.gloss(0) in ANSWERS:
        value = flag_value(slot, ANSWERS[prompt.gloss(0)])
    elif not words:
        return None
    elif slot.holds not in _PASSAGES:
        if len(words) > (5 if slot.holds in _NAMING else slot.holds is Holds.ID):
            return None
        value = prompt.slice(words[0], words[-1] + 1)
    if slot.holds is not Holds.FLAG and not fits(slot, value):
        return None
    return Filled(
        slot, [value] if slot.many else value, (Mention(Kind.PASSAGE, 0, len(prompt.words), value),), 0
    )


def varied(turn: TurnContext, today: date) -> list[Call]:
    """The last call again, with the values that the prompt changes."""
    results = turn.history[-1].results if turn.history else ()
    call = _carried_over(results[-1].call, turn) if results else None
    if call is None:
        return []
    if re.fullmatch(r"(?:(?:try|do it|do that|once) )?(?:again|retry)\W*", turn.prompt.strip().lower()):
        return [completed(call, today)]
    if not _continues(read_prompt(turn.prompt)):
        return []
    function = call.function
    writes = function.read_only is False or form_of(function).creates
    if writes and re.search("(?:what|how) about", read_prompt(turn.prompt).line):
        return []  # A question is no reason to change something else in the same way.
    given = [".".join(slot.path) for slot in form_of(function).slots if slot.path[0] in call.arguments]
    values = read_values(function, turn.prompt, today, expected=given)
    if not values or not says_only(turn.prompt, values, function) or _names_another_function(turn, call):
        return []
    # Plain words need a clear lead, or "just wonderful" would repeat a call.
    plain = any(entry.mentions[0].kind in (Kind.PHRASE, Kind.WORD, Kind.PASSAGE) for entry in values)
    if plain and not _CLEAR_CONTINUATION.match(read_prompt(turn.prompt).line):
        return []
    return [completed(with_values(call, values, turn.prompt), today)]


def varied_search(search_text: str, turn: TurnContext) -> str:
    """The last search with the prompt's subject, or nothing when the prompt is a request of its own."""
    prompt = read_prompt(turn.prompt)
    telling = [index for index, word in enumerate(prompt.words) if word.role not in ("grammar", "mark")]
    if not _continues(prompt) or not 0 < len(telling) <= 3 or is_request(prompt, telling[0]):
        return ""
    if turn.match.selected and _names(turn.match.selected.name, prompt):
        return ""
    subject = prompt.slice(telling[0], telling[-1] + 1)
    names = list(re.finditer(r"(?<=\w )[A-Z]\w+(?: [A-Z]\w+)*", search_text))
    if len(names) == 1 and subject[0].isupper():
        return search_text[: names[0].start()] + subject + search_text[names[0].end() :]
    # "And for contractors?" narrows the last search, and "and sick leave?" replaces it.
    lead = prompt.words[telling[0] - 1]
    narrows = lead.gloss in PREPOSITIONS - {"about"}
    return f"{search_text.rstrip('?.! ')} {lead.text} {subject}" if narrows else subject


def _continues(prompt: Prompt) -> bool:
    return bool(_CONTINUATION.match(prompt.line)) or bool(
        re.search(r"\b(?:instead|too|also)\W*$", prompt.line)
    )


def _names_another_function(turn: TurnContext, call: Call) -> bool:
    """As "and the projects?" does after a list of consultants."""
    other, prompt = turn.match.selected, read_prompt(turn.prompt)
    said = {word.stem for word in prompt.words if word.role == "content"}
    form = form_of(call.function)
    return bool(other and other is not call.function and said & form_of(other).title - form.subject)


def _names(function_name: str, prompt: Prompt) -> bool:
    return any(word.role == "content" and word.stem in function_name.lower() for word in prompt.words)


def _carried_over(call: Call, turn: TurnContext) -> Call | None:
    """An earlier call, on the function as it is now: the author may have edited it since."""
    function = next((f for f in turn.agent.functions if f.key == call.function.key), None)
    if function is None:
        return None
    declared, was = (f.input_schema.get("properties", {}) for f in (function, call.function))
    arguments = {
        name: value
        for name, value in call.arguments.items()
        if name in declared and declared[name].get("type") == was.get(name, {}).get("type")
    }
    origins = {
        name: origin.replace("in the prompt", "in an earlier prompt") for name, origin in call.origins.items()
    }
    return evolve(call, function=function, arguments=arguments, origins=origins)
