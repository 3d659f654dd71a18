"""Finds free text: what a search is about, or the title or message that is to be written."""

from collections.abc import Set

from cuelight.reasoners.arguments import english
from cuelight.reasoners.arguments.english import word_set
from cuelight.reasoners.arguments.mentions import Kind, Mention
from cuelight.reasoners.arguments.slots import Form, Holds, Slot
from cuelight.reasoners.arguments.words import Prompt

_TOPIC_MARKERS = word_set(
    "about regarding concerning mention mentions mentioning containing matching related"
)
_TEXT_MARKERS = word_set(": saying says because titled entitled called named")
_WEAK_TEXT_MARKERS = word_set("that to about for , -")
_SENTENCE_ENDS = word_set(". ? ! ;") | {"\n"}
_COURTESIES = word_set("please pls plz thanks")


def labelled_passage(prompt: Prompt, slot: Slot, form: Form, taken: Set[int]) -> Mention | None:
    """The words after "the title is", up to the next value or label."""
    for index, word in enumerate(prompt.words):
        if slot.cues.get(word.stem, 0) < 0.75 or index in taken:
            continue
        start = index + 1
        while prompt.gloss(start) in (":", "=", "is", "should", "be", "to", "as", "of") or start in taken:
            start += 1
        linked = prompt.gloss(start - 1) in (":", "=", "is", "be", "to", "as") and start - 1 > index
        if (
            linked
            or word.gloss in _TEXT_MARKERS
            or (start == index + 1 and prompt.gloss(index - 1) in ("with", ","))
        ):
            return _until_next_value(prompt, start, form, taken, whole=False)
    return None


def unlabelled_passage(prompt: Prompt, slot: Slot, form: Form, taken: Set[int]) -> Mention | None:
    """What is left of the prompt once the words of asking and the other values are set aside."""
    first = next(
        (index for index in range(len(prompt.words)) if _is_telling(prompt, index, form, taken)), None
    )
    if slot.holds is Holds.QUERY:
        return None if first is None else _topic(prompt, slot, form, taken, first)
    opening = range(len(prompt.words) if first is None else first)
    marked = [index for index in range(len(prompt.words)) if prompt.gloss(index) in _TEXT_MARKERS]
    if first is not None:
        marked += [index for index in opening if _introduces_text(prompt, index, form, taken)]
    if marked:
        return _until_next_value(prompt, marked[0] + 1, form, taken, whole=True)
    if first is None:
        return None
    ordered = prompt.words[0].role == "everyday" or prompt.gloss(0) in _COURTESIES
    return _until_next_value(
        prompt, first if ordered or first > min(taken, default=first) else 0, form, taken, True
    )


def _introduces_text(prompt: Prompt, index: int, form: Form, taken: Set[int]) -> bool:
    """As "to" does in "remind me to call", but not in "I want to add" or "add to the list"."""
    if prompt.gloss(index) not in _WEAK_TEXT_MARKERS or index + 1 in taken:
        return False
    following = prompt.words[index + 1 : index + 3]
    names_function = prompt.gloss(index) != "that" and any(word.stem in form.subject for word in following)
    return not names_function and prompt.gloss(index - 1) not in (
        "want",
        "like",
        "need",
        "hi",
        "hello",
        "hey",
    )


def _topic(prompt: Prompt, slot: Slot, form: Form, taken: Set[int], first: int) -> Mention | None:
    words = prompt.words
    marker = next((index for index, word in enumerate(words) if word.gloss in _TOPIC_MARKERS), None)
    if marker is not None:
        after = range(marker + 1, len(words))
        first = next((i for i in after if words[i].role != "grammar" and i not in taken), first)
    else:
        # An everyday word belongs to the name that it starts: "new hire checklist".
        while first > 1 and words[first - 1].role == "everyday" and words[first - 2].role == "grammar":
            if (
                prompt.gloss(first - 2) not in english.PREPOSITIONS - {"to"}
                or words[first - 1].stem in form.subject
            ):
                break
            first -= 1
        searches = any(
            word.gloss in ("search", "find", "look", "for", "on", "with") for word in words[:first]
        )
        if not (slot.required or searches or len(form.slots) == 1):
            return None
    found = _until_next_value(prompt, first, form, taken, whole=False)
    if found is None:
        return None
    stop = found.stop
    while stop - 1 > first and (
        words[stop - 1].role == "grammar"
        or words[stop - 1].stem in form.subject
        or words[stop - 1].gloss in ("examples", "info")
    ):
        stop -= 1
    return Mention(Kind.PASSAGE, first, stop, prompt.slice(first, stop))


def _is_telling(prompt: Prompt, index: int, form: Form, taken: Set[int]) -> bool:
    word = prompt.words[index]
    if index in taken or word.stem in form.subject or word.role in ("grammar", "mark", "number"):
        return False
    if word.text[0].isupper() and not prompt.opens_sentence(index) and prompt.language != "de":
        return True
    if word.stem in form.described:
        # "Samples" only says what is wanted, but "adaptive cards" starts with a word of the description too.
        following = prompt.words[index + 1 : index + 2]
        return word.role == "content" and any(
            w.role == "content" and w.stem not in form.subject for w in following
        )
    return word.role != "everyday"


def _until_next_value(prompt: Prompt, start: int, form: Form, taken: Set[int], whole: bool) -> Mention | None:
    """`whole` lets the text run over several sentences."""
    words = prompt.words
    stop = start
    while stop < len(words) and stop not in taken and (whole or not _ends_passage(prompt, stop, form)):
        stop += 1
    cut = stop in taken
    while stop > start and (
        (words[stop - 1].role == "mark" and words[stop - 1].gloss not in (")", "]", "%"))
        or words[stop - 1].gloss in _COURTESIES
        or (
            cut
            and (
                words[stop - 1].role == "grammar"
                or words[stop - 1].stem in form.subject
                or words[stop - 1].gloss == "due"
            )
        )
    ):
        stop -= 1
    return Mention(Kind.PASSAGE, start, stop, prompt.slice(start, stop)) if stop > start else None


def _ends_passage(prompt: Prompt, index: int, form: Form) -> bool:
    if prompt.gloss(index) in (",", "and", "with"):
        following = [
            word for word in prompt.words[index + 1 : index + 3] if word.gloss not in english.ARTICLES
        ]
        return bool(following) and (following[0].stem in form.subject or following[0].gloss in _COURTESIES)
    return prompt.gloss(index) in _SENTENCE_ENDS
