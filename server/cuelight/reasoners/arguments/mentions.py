"""Finds the stretches of a prompt that could be values, and says what kind each is."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from enum import Enum, auto
from itertools import groupby

from attrs import evolve, field, frozen
from rapidfuzz import process
from rapidfuzz.distance import OSA

from cuelight.matching.lexical import stem
from cuelight.reasoners.arguments import english
from cuelight.reasoners.arguments.moments import CALENDAR, find_moments
from cuelight.reasoners.arguments.options import Option
from cuelight.reasoners.arguments.slots import Form, Slot
from cuelight.reasoners.arguments.translation import fold
from cuelight.reasoners.arguments.words import Prompt, Word
from cuelight.syntax.tree import Json


class Kind(Enum):
    QUOTED = auto()
    URL = auto()
    EMAIL = auto()
    CODE = auto()
    COMPOUND = auto()
    """Words joined by hyphens, which may be a slug such as "web-app"."""
    POSTCODE = auto()
    NUMBER = auto()
    YEAR = auto()
    ARTICLE = auto()
    """The "an" of "an espresso", which counts as one."""
    DAY = auto()
    CLOCK = auto()
    NAME = auto()
    ADDRESS = auto()
    """A name with a house number before it or a region after it."""
    PHRASE = auto()
    WORD = auto()
    OPTION = auto()
    PASSAGE = auto()


@frozen(eq=False)
class Mention:
    kind: Kind
    start: int
    stop: int
    value: Json = field(repr=True)
    doubt: float = 0.0
    """Taken off every score, when the words may well be something else."""
    option: Option | None = None

    @property
    def indexes(self) -> range:
        return range(self.start, self.stop)


_NAME_JOINERS = english.word_set("of the de del la van von der du le da di bin al &")
_BEFORE_A_NOUN = english.ARTICLES | english.PREPOSITIONS | {":", "and", "is"}
_PARTICIPLE = re.compile(r"\w*ge\w{3,}(?:t|en)|\w{3,}(?:iert|[ai]d[oa]s?|ando|iendo|ée?s?)")
_GERMAN_NOUN = re.compile(r"\w{3,}(?:ung|heit|keit|schaft|tion|tät)(?:en)?")
_POSTCODE = re.compile(r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{5}(?:-\d{4})?", re.I)


def respelt(prompt: Prompt, form: Form) -> Prompt:
    """Draw each misspelt word, cognate or compound to the word of the function's that it stands for."""
    known = set(form.vocabulary)
    foreign = prompt.language != "en"

    def drawn(word: Word) -> Word:
        proper = word.text[0].isupper() and prompt.language != "de"
        if word.role != "content" or word.stem in known or len(word.gloss) < 5 or proper:
            return word
        slips = max(1, len(word.stem) // 3) if foreign else 1
        near = process.extract(word.stem, form.vocabulary, scorer=OSA.distance, score_cutoff=slips)
        alike = [
            other
            for other, *_ in near
            if len(other) > 4 and other[0].replace("k", "c") == word.stem[0].replace("k", "c")
        ]
        alike = alike or [other for other in form.vocabulary if _share_a_root(word.stem, other, foreign)]
        return evolve(word, stem=alike[0]) if alike else word

    return evolve(prompt, words=tuple(map(drawn, prompt.words)))


def _share_a_root(said: str, known: str, foreign: bool) -> bool:
    """As do "supplied" and "supplier", or "Projektname" and "projekt"."""
    short, long = sorted((said, known), key=len)
    return (
        len(short) > 4
        and long.startswith(short)
        and (len(long) - len(short) <= 2 or (foreign and long == said))
    )


def find_mentions(prompt: Prompt, form: Form, today: date) -> list[Mention]:
    moments = [
        Mention(Kind.DAY if moment.day else Kind.CLOCK, moment.start, moment.stop, moment)
        for moment in find_moments(prompt, today)
    ]
    # Of "tomorrow, 2026-10-01", the written date is the surer.
    spelt = [
        moment.start
        for moment in moments
        if moment.kind is Kind.DAY and prompt.words[moment.start].role == "literal"
    ]
    moments = [
        evolve(m, doubt=0.7)
        if any(0 <= at - m.stop <= 2 for at in spelt)
        and prompt.gloss(m.stop) not in ("to", "until", "and", "-")
        else m
        for m in moments
    ]
    timed = {index for moment in moments for index in moment.indexes}
    others = [*_literals(prompt), *_names(prompt, form, timed), *_phrases(prompt, form, timed)]
    found = moments + [mention for mention in others if timed.isdisjoint(mention.indexes)]
    return [Mention(Kind.QUOTED, *quote) for quote in prompt.quotes] + outside_quotes(found, prompt)


def outside_quotes(mentions: Sequence[Mention], prompt: Prompt) -> list[Mention]:
    """A quotation is one value, so nothing is taken from inside it. It may be a number or a date, though."""
    quoted = {index: (start, stop) for start, stop, _ in prompt.quotes for index in range(start, stop)}
    return [
        mention
        for mention in mentions
        if quoted.keys().isdisjoint(mention.indexes)
        or (
            quoted.get(mention.start) == (mention.start, mention.stop)
            and mention.kind not in (Kind.NAME, Kind.PHRASE, Kind.WORD)
        )
    ]


def option_mentions(prompt: Prompt, slot: Slot) -> list[Mention]:
    """Where the prompt says one of the slot's known values, in English or in its own language."""
    if not slot.options:
        return []
    spoken = [(index, word) for index, word in enumerate(prompt.words) if word.gloss not in (",", "-")]
    readings = [[word.stem for _, word in spoken]]
    if prompt.language != "en":
        readings.append([stem(fold(word.text)) for _, word in spoken])
    found = []
    for said in readings:
        for position, first in enumerate(said):
            for option in slot.options.get(first, ()):
                after = position + len(option.spelling)
                start, word = spoken[position]
                bare = after == position + 1 and word.role == "grammar" and word.text != option.value
                if tuple(said[position:after]) == option.spelling and not bare:
                    stop = spoken[after - 1][0] + 1
                    found.append(Mention(Kind.OPTION, start, stop, option.value, option=option))
    return outside_quotes(found, prompt)


def _literals(prompt: Prompt) -> Iterator[Mention]:
    for index, word in enumerate(prompt.words):
        stop = index + 1
        if word.number is not None:
            yield Mention(Kind.NUMBER, index, stop, word.number, doubt=1.0 * word.ordinal)
            if re.fullmatch(r"(?:19|20)\d\d", word.text):
                yield Mention(Kind.YEAR, index, stop, word.number)
        elif word.role == "literal":
            is_url = word.gloss.startswith(("http://", "https://", "www."))
            yield Mention(
                Kind.URL if is_url else Kind.EMAIL if "@" in word.text else Kind.CODE, index, stop, word.text
            )
        elif word.gloss in ("a", "an"):
            yield Mention(Kind.ARTICLE, index, stop, 1)
        elif prompt.hyphenated(stop) and not prompt.hyphenated(index):
            while prompt.hyphenated(stop):
                stop += 1
            if all(part.role != "grammar" for part in prompt.words[index:stop]):
                yield _spanning(Kind.COMPOUND, prompt, index, stop)
        for stop in range(index + 1, min(index + 2, len(prompt.words)) + 1):
            if word.role in ("literal", "number") and _POSTCODE.fullmatch(prompt.slice(index, stop)):
                yield Mention(
                    Kind.POSTCODE, index, stop, prompt.slice(index, stop), 0.6 * (word.role == "number")
                )


def _is_proper(prompt: Prompt, index: int, form: Form) -> bool:
    word = prompt.words[index]
    if (
        word.gloss in english.CURRENCIES
        or word.role in ("mark", "number")
        or word.text.islower()
        or not any(map(str.isupper, word.text))
    ):
        return False
    if (
        word.gloss in CALENDAR - {"april", "may", "june"}
        or word.gloss == "i"
        or word.gloss.startswith("http")
        or "@" in word.text
    ):
        return False
    if prompt.opens_sentence(index):
        return word.role in ("content", "literal") and word.stem not in form.subject | form.described
    if prompt.language == "de":
        # German capitalises every noun, so those that are known, or follow an article, are not names.
        common = word.gloss != fold(word.text) or word.role == "everyday" or word.stem in form.described
        return not common
    return True


def _names(prompt: Prompt, form: Form, timed: set[int]) -> Iterator[Mention]:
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
        if all(word.role == "grammar" for word in words[first:last]):
            continue
        opens = prompt.opens_sentence(first) and len(words) > 3
        verb_like = opens and (last - first == 1 or prompt.language != "en") and not _is_subject(prompt, last)
        doubt = 0.7 * verb_like
        if (
            prompt.language == "de"
            and last - first == 1
            and (_follows_determiner(prompt, first) or _GERMAN_NOUN.fullmatch(words[first].text))
        ):
            doubt += 1.0
        if all(word.stem in form.described for word in words[first:last]):
            doubt += 0.6  # More likely the name of the service itself.
        elif len(runs) == 1 and not prompt.quotes:
            doubt -= 0.25  # The one name in a prompt is probably there as a value.
        yield _spanning(Kind.NAME, prompt, first, last, doubt)
        if opens and last - first > 1:
            yield _spanning(Kind.NAME, prompt, first + 1, last, 0.1)
        for index in range(first + 1, last - 1):
            if words[index].text in _NAME_JOINERS:
                # In its own language, "von" or "de" more often stands between two names.
                apart = -0.1 if prompt.language != "en" and words[index].gloss == "of" else 0.15
                yield _spanning(Kind.NAME, prompt, first, index, apart)
                yield _spanning(Kind.NAME, prompt, index + 1, last, apart)
        if last < len(words) and words[last].text.isdecimal() and last not in timed:
            is_model = not form.takes_numbers and all(
                w.role in ("grammar", "mark") for w in words[last + 1 : last + 2]
            )
            yield _spanning(Kind.NAME, prompt, first, last + 1, doubt + (-0.1 if is_model else 0.3))
        first = start - 1 if start and words[start - 1].text.isdecimal() and stop - start > 1 else start
        # The house number follows the street in much of Europe: "Calle Mayor 14, Toledo".
        stop += prompt.language != "en" and prompt.gloss(stop).isdecimal() and stop not in timed
        if following and following[0] == stop + 1 and prompt.gloss(stop) == ",":
            yield _spanning(Kind.ADDRESS, prompt, first, following[1], doubt)
        elif first < start:
            yield _spanning(Kind.ADDRESS, prompt, first, stop, doubt)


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


def _phrases(prompt: Prompt, form: Form, timed: set[int]) -> Iterator[Mention]:
    """Runs of words that are neither grammar, nor the stuff of any request, nor the function's own."""
    words = prompt.words
    telling = [
        word.role == "content"
        and index not in timed
        and word.stem not in form.subject
        and not _is_proper(prompt, index, form)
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
        _spanning(Kind.PHRASE, prompt, *run, _phrase_doubt(prompt, form, *run)) for run in _runs(telling)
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
        if word.role in ("content", "everyday"):
            yield Mention(Kind.WORD, index, index + 1, word.text, 0.5 * (word.stem in form.subject))


def _phrase_doubt(prompt: Prompt, form: Form, start: int, stop: int) -> float:
    """How much the words look like a verb, or like the function's own topic."""
    before, last = prompt.gloss(start - 1), prompt.gloss(stop - 1)
    verb_like = before in ("i", "im", "we", "you", "please", "not", "can", "who", "how") or prompt.gloss(
        stop
    ) in (
        "me",
        "it",
        "the",
        "my",
    )
    verb_like |= prompt.opens_sentence(start) and len(prompt.words) > 3 and not last.endswith("s")
    verb_like |= stop - start == 1 and len(last) > 5 and last.endswith(("ed", "ly"))
    verb_like |= stop - start == 1 and last.endswith("ing") and before not in english.PREPOSITIONS
    # Few verbs of the other languages are known, so there only a noun's company shows a word to be one.
    verb_like |= (
        prompt.language != "en"
        and start > 0
        and prompt.words[start - 1].role in ("mark", "grammar")
        and before not in _BEFORE_A_NOUN
    )
    verb_like |= prompt.language != "en" and bool(_PARTICIPLE.fullmatch(prompt.words[stop - 1].text))
    described = all(word.stem in form.described for word in prompt.words[start:stop])
    return 0.6 * verb_like + 0.4 * described


def _runs(marked: Sequence[bool]) -> Iterator[tuple[int, int]]:
    position = 0
    for is_marked, group in groupby(marked):
        length = len(list(group))
        if is_marked:
            yield position, position + length
        position += length


def _spanning(kind: Kind, prompt: Prompt, start: int, stop: int, doubt: float = 0.0) -> Mention:
    return Mention(kind, start, stop, prompt.slice(start, stop), doubt)
