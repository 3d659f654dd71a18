"""Finds names and plain phrases, the values that nothing but their company gives away."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import evolve

from cuelight.matching.language import word_set
from cuelight.reasoners.arguments import english
from cuelight.reasoners.arguments.mentions import Kind, Mention, spanning
from cuelight.reasoners.arguments.moments import CALENDAR
from cuelight.reasoners.arguments.prompt import Prompt, Word
from cuelight.reasoners.arguments.slots import Form
from cuelight.reasoners.arguments.translation import fold

_NAME_JOINERS = word_set("of the de del la van von der du le da di bin al &")
_BEFORE_A_NOUN = english.ARTICLES | english.PREPOSITIONS | {":", "and", "is"}
_BEFORE_A_VERB = word_set("i im we you please not can who how")
_BEFORE_AN_INFINITIVE = word_set("want like need how")
_CONNECTIVES = {("based", "on"), ("based", "in"), ("located", "in"), ("related", "to"), ("according", "to")}
_WHEREABOUTS = word_set("area neighbourhood neighborhood vicinity town region")
_LAYOUTS = word_set("table list chart graph")
_NEVER_NAMES = english.CURRENCIES | CALENDAR - {"april", "may", "june"} | {"i"}
_PARTICIPLE = re.compile(r"\w{0,6}ge\w{3,20}(?:t|en)|\w{3,}(?:iert|[ai]d[oa]s?|ando|iendo|ée?s?)")
_GERMAN_NOUN = re.compile(r"\w{3,}(?:ung|heit|keit|schaft|tion|tät)(?:en)?")


def _is_proper(prompt: Prompt, index: int, form: Form) -> bool:
    word = prompt.words[index]
    capitalised = word.role != "number" and word.text != word.text.lower()
    if not capitalised or word.gloss in _NEVER_NAMES or "@" in word.text or "://" in word.text:
        return False
    if prompt.opens_sentence(index):
        return word.role in ("content", "literal") and word.stem not in form.subject | form.described
    if prompt.language == "de":
        # German capitalises every noun, so those that are known are not names.
        return word.gloss == fold(word.text) and word.role != "everyday" and word.stem not in form.described
    return True


def find_names(prompt: Prompt, form: Form, timed: set[int]) -> Iterator[Mention]:
    """Runs of capitalised words, without the labels at their ends: "Project Apollo" is "Apollo"."""
    words = prompt.words
    proper = [index not in timed and _is_proper(prompt, index, form) for index in range(len(words))]
    inside = list(proper)
    for index in range(1, len(words)):
        joins = words[index].text in _NAME_JOINERS and any(proper[index + 1 : index + 2])
        if inside[index - 1] and (joins or prompt.hyphenated(index)):
            inside[index] = True
    runs = list(_runs(inside))
    for (start, stop), following in zip(runs, [*runs[1:], None], strict=False):
        first, last = start, stop
        while first < last and _is_label(words[first], form):
            first += 1
        while first < last and _is_label(words[last - 1], form):
            last -= 1
        if any(word.role != "grammar" for word in words[first:last]):
            doubt = _name_doubt(prompt, form, first, last, sole=len(runs) == 1 and not prompt.quotes)
            yield from _readings(prompt, form, first, last, doubt)
            yield from _addresses(prompt, start, stop, following, doubt)


def _name_doubt(prompt: Prompt, form: Form, start: int, stop: int, sole: bool) -> float:
    words, single = prompt.words[start:stop], stop - start == 1
    opens = prompt.opens_sentence(start) and len(prompt.words) > 3
    verb_like = (
        opens
        and not words[0].text.isupper()
        and (single or prompt.language != "en")
        and not _is_subject(prompt, stop)
    )
    noun_like = _follows_determiner(prompt, start) or bool(_GERMAN_NOUN.fullmatch(words[0].text))
    doubt = 0.7 * verb_like + 1.0 * (prompt.language == "de" and single and noun_like)
    if all(word.stem in form.described for word in words):
        return doubt + 0.6  # More likely the name of the service itself.
    # The one name in a prompt is probably there as a value.
    return doubt - 0.25 * sole


def _readings(prompt: Prompt, form: Form, start: int, stop: int, doubt: float) -> Iterator[Mention]:
    """The name, and the other places where it might start or end."""
    words = prompt.words
    yield spanning(Kind.NAME, prompt, start, stop, doubt)
    if prompt.opens_sentence(start) and len(words) > 3 and stop - start > 1:
        yield spanning(Kind.NAME, prompt, start + 1, stop, 0.1)
    for index in range(start + 1, min(stop - 1, start + 8)):
        if words[index].text in _NAME_JOINERS:
            # In its own language, "von" or "de" more often stands between two names.
            apart = -0.1 if prompt.language != "en" and words[index].gloss == "of" else 0.15
            yield spanning(Kind.NAME, prompt, start, index, apart)
            yield spanning(Kind.NAME, prompt, index + 1, stop, apart)
    if stop < len(words) and words[stop].text.isdecimal():
        counts = any(word.role not in ("grammar", "mark") for word in words[stop + 1 : stop + 2])
        yield spanning(
            Kind.NAME, prompt, start, stop + 1, doubt + (0.3 if counts or form.takes_numbers else -0.1)
        )


def _addresses(
    prompt: Prompt, start: int, stop: int, following: tuple[int, int] | None, doubt: float
) -> Iterator[Mention]:
    numbered = start > 0 and prompt.words[start - 1].text.isdecimal() and stop - start > 1
    # The house number follows the street in much of Europe: "Calle Mayor 14, Toledo".
    stop += prompt.language != "en" and prompt.gloss(stop).isdecimal()
    if following and following[0] == stop + 1 and prompt.gloss(stop) == ",":
        yield spanning(Kind.ADDRESS, prompt, start - numbered, following[1], doubt)
    elif numbered:
        yield spanning(Kind.ADDRESS, prompt, start - 1, stop, doubt)


def _is_subject(prompt: Prompt, after: int) -> bool:
    """Whether a verb follows the opening word, which then is no order itself: "Kenji takes it"."""
    if after >= len(prompt.words):
        return False
    word = prompt.words[after]
    inflected = word.role == "everyday" and (prompt.language != "en" or word.gloss.endswith(("s", "ed")))
    return inflected or word.gloss in ("'s", "_", "is", "was", "has", "should", "will", "can")


def _follows_determiner(prompt: Prompt, index: int) -> bool:
    """In "die nächsten Züge" the capital only marks a noun."""
    before = prompt.words[index - 1] if index else None
    return before is not None and (
        before.gloss in english.ARTICLES | english.QUALITIES or before.role == "number"
    )


def _is_label(word: Word, form: Form) -> bool:
    return word.stem in form.subject or word.text in _NAME_JOINERS or word.gloss == "id"


def find_phrases(prompt: Prompt, form: Form, timed: set[int]) -> Iterator[Mention]:
    """Runs of words that are neither grammar, nor the stuff of any request, nor the function's own."""
    words = prompt.words
    telling = [
        word.role == "content"
        and index not in timed
        and word.stem not in form.subject
        and not _is_proper(prompt, index, form)
        and not _is_no_value(prompt, index)
        for index, word in enumerate(words)
    ]
    for index in range(1, len(words)):
        if prompt.hyphenated(index) and prompt.language == "en":
            telling[index - 1] = telling[index] = telling[index - 1] or telling[index]
    for index in range(len(words) - 2, 0, -1):
        # An everyday word between an article and a noun qualifies it: "the front door".
        qualifies = words[index].role == "everyday" and prompt.gloss(index - 1) in ("the", "my", "our")
        telling[index] |= qualifies and telling[index + 1] and words[index].gloss not in english.QUALITIES
    phrases = [
        spanning(Kind.PHRASE, prompt, *run, _phrase_doubt(prompt, form, *run)) for run in _runs(telling)
    ]
    likely = [phrase for phrase in phrases if phrase.doubt < 0.3]
    named = any(
        index not in timed and (word.role == "literal" or (index and _is_proper(prompt, index, form)))
        for index, word in enumerate(words)
    )
    # The one thing that a prompt names is probably there as a value.
    sole = likely[0] if len(likely) == 1 and not named and not prompt.quotes else None
    yield from (evolve(phrase, doubt=phrase.doubt - 0.45) if phrase is sole else phrase for phrase in phrases)
    for index, word in enumerate(words):
        is_own = word.stem in form.subject
        if word.role in ("content", "everyday") and not is_own and not _is_no_value(prompt, index):
            verb = english.opens_request(word.gloss, "") or word.gloss == "default"
            yield Mention(Kind.WORD, index, index + 1, word.text, 0.6 * verb)


def _is_no_value(prompt: Prompt, index: int) -> bool:
    """As in "based on", "in my area" and "as a table", which says how to lay out the answer."""
    word, before = prompt.gloss(index), prompt.gloss(index - 1)
    ends_phrase = not any(each.role == "content" for each in prompt.words[index + 1 : index + 2])
    return (
        (word, prompt.gloss(index + 1)) in _CONNECTIVES
        or (word in _WHEREABOUTS and before in ("my", "our", "this", "the") and ends_phrase)
        or (word in _LAYOUTS and before == "a" and prompt.gloss(index - 2) in ("in", "as") and ends_phrase)
    )


def _phrase_doubt(prompt: Prompt, form: Form, start: int, stop: int) -> float:
    """How much the words look like a verb, or like the function's own topic."""
    before, last, single = prompt.gloss(start - 1), prompt.gloss(stop - 1), stop - start == 1
    verb_like = before in _BEFORE_A_VERB or prompt.gloss(stop) in ("me", "it", "the", "my")
    verb_like |= before == "to" and prompt.gloss(start - 2) in _BEFORE_AN_INFINITIVE
    verb_like |= prompt.opens_sentence(start) and len(prompt.words) > 3 and not last.endswith("s")
    verb_like |= single and len(last) > 5 and last.endswith(("ed", "ly"))
    verb_like |= single and last.endswith("ing") and before not in english.PREPOSITIONS
    if prompt.language != "en":
        # Few verbs of the other languages are known, so only its company shows a word to be a noun.
        after_grammar = start > 0 and prompt.words[start - 1].role in ("mark", "grammar")
        verb_like |= after_grammar and before not in _BEFORE_A_NOUN
        verb_like |= bool(_PARTICIPLE.fullmatch(prompt.words[stop - 1].text))
    described = all(word.stem in form.described for word in prompt.words[start:stop])
    return 0.6 * verb_like + 0.4 * described


def _runs(marked: Sequence[bool]) -> Iterator[tuple[int, int]]:
    position = 0
    for is_marked, group in groupby(marked):
        length = len(list(group))
        if is_marked:
            yield position, position + length
        position += length
