"""Reads a yes or a no for a boolean parameter."""

from cuelight.matching.language import word_set
from cuelight.matching.lexical import stem
from cuelight.reasoners.arguments import english
from cuelight.reasoners.arguments.mentions import Kind, Mention
from cuelight.reasoners.arguments.prompt import Prompt
from cuelight.reasoners.arguments.slots import Form, Slot
from cuelight.syntax.tree import Json

ANSWERS = dict.fromkeys(word_set("true yes on enabled"), True) | dict.fromkeys(
    word_set("false no not off disabled"), False
)
_UNTELLING = word_set(
    "include exclude enable enabled allow allowed accept accepts show use flag option options"
)
_CLAUSE_ENDS = word_set(". , ; ? ! but")


def flag_mention(prompt: Prompt, slot: Slot, form: Form) -> Mention | None:
    """Naming what a flag is about sets it, and a negation in the same clause clears it."""
    shared = {stem(name) for other in form.slots if other is not slot for name in other.names}
    own = [stem(name) for name in slot.names if name not in english.GRAMMAR and name not in _UNTELLING]
    telling = [word for word in own if word not in shared and word not in form.title]
    spelt = stem(slot.path[-1].lower())

    hits = [
        index
        for index, word in enumerate(prompt.words)
        if (word.stem == spelt and len(slot.names) > 1)
        or (word.stem in telling and index not in prompt.quoted)
    ]
    # One everyday word of a longer name, such as the "work" of `accepts_weekend_work`, is no evidence.
    if not hits or (len(telling) > 1 and len(hits) == 1 and prompt.words[hits[0]].role == "everyday"):
        return None
    start = stop = hits[0]
    while stop < len(prompt.words) and (stop == start or prompt.words[stop].stem in own):
        stop += 1
    answer = stop
    while prompt.gloss(answer) in (":", "=", "is", "to", "set", "should", "be", "as"):
        answer += 1
    if prompt.gloss(answer) in ANSWERS and (
        prompt.gloss(answer) != "on" or prompt.gloss(answer + 1) in ("", ".", ",")
    ):
        return Mention(Kind.OPTION, start, answer + 1, flag_value(slot, ANSWERS[prompt.gloss(answer)]))
    negated = _negated(prompt, start) or prompt.gloss(stop) == "free"
    inverted = not english.NEGATIONS.isdisjoint(slot.names)
    return Mention(Kind.OPTION, start, stop, flag_value(slot, negated == inverted))


def flag_value(slot: Slot, truth: bool) -> Json:
    """Some schemas spell a boolean as an enum of texts."""
    spelt = (value for value in slot.schema.get("enum", ()) if str(value).lower() == str(truth).lower())
    return next(spelt, truth)


def _negated(prompt: Prompt, start: int) -> bool:
    for index in range(start - 1, max(-1, start - 12), -1):
        if prompt.gloss(index) in _CLAUSE_ENDS or prompt.gloss(index) == "with":
            return False
        if prompt.gloss(index) in english.NEGATIONS or prompt.gloss(index) == "off":
            return True
    return False
