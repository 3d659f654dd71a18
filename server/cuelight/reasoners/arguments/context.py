"""Reads what stands around a mention: its labels, its preposition and its article."""

import re
from collections.abc import Iterator, Sequence

from attrs import frozen

from cuelight.matching.language import word_set
from cuelight.reasoners.arguments import english
from cuelight.reasoners.arguments.mentions import Kind, Mention
from cuelight.reasoners.arguments.moments import CALENDAR
from cuelight.reasoners.arguments.prompt import Prompt, Word
from cuelight.reasoners.arguments.slots import Form

_BEFORE_A_VALUE = word_set("the a an my than") | english.CURRENCIES
_FARTHEST_LEAD = 6
MEASURES = word_set("day week month year hour minut min peopl person item result %") | english.CURRENCIES
_TRAILING_BOUND = re.compile(
    r"(?:\w+ )?(?:at |or )?"
    r"(?:(?P<least>least|minimum|(?<=or )(?:more|above|higher))|most|max|(?<=or )(?:less|fewer))\b"
)


@frozen
class Context:
    """Where a mention stands in its prompt."""

    before: Sequence[tuple[str, float]]
    """The stems before it, each with how closely it is tied to it."""
    after: Sequence[tuple[str, float]]
    lead: str
    """The word that leads into it, articles aside."""
    linked: bool
    """A word such as "is" or a colon ties it to the label before it."""
    before_noun: bool
    counts: bool
    """A plural follows it."""
    qualifies: bool
    """The function's own noun follows it, as in "Thai restaurants"."""
    after_noun: bool
    is_followed_by_to: bool
    article: str
    """The one before it, if any."""
    spelt: bool
    """It starts with a letter, as a number in words does."""
    is_order: bool
    """It opens the prompt, and a definite object follows."""
    is_all: bool
    """It opens a prompt of a few words."""


def context_of(prompt: Prompt, mention: Mention, form: Form) -> Context:
    words, previous = prompt.words, prompt.gloss(mention.start - 1)
    following = words[mention.stop : mention.stop + 1]
    before, linked = _before(prompt, mention, form)
    numbered = any(word.role in ("number", "literal") for word in words[1:3])
    return Context(
        before,
        list(_after(prompt, mention, form)),
        _lead(prompt, mention),
        linked,
        before_noun=any(word.role == "content" for word in following),
        counts=any(word.role != "grammar" and _is_plural(word, prompt.language) for word in following),
        qualifies=any(word.stem in form.title and word.role == "content" for word in following),
        after_noun=mention.start > 1 and words[mention.start - 1].role == "content",
        is_followed_by_to=prompt.gloss(mention.stop) == "to",
        article=previous if previous in english.ARTICLES else "",
        spelt=words[mention.start].text[0].isalpha(),
        is_order=mention.start == 0 and (numbered or prompt.gloss(1) in english.ARTICLES),
        is_all=mention.start == 0 and len(words) <= 3,
    )


def _is_plural(word: Word, language: str) -> bool:
    if language == "de":
        return word.text[0].isupper()
    return word.text.islower() and word.text.endswith("s") and not word.text.endswith(("ss", "us"))


def _lead(prompt: Prompt, mention: Mention) -> str:
    index = mention.start - 1
    while prompt.gloss(index) in _BEFORE_A_VALUE and mention.start - index < _FARTHEST_LEAD:
        index -= 1
    bound = [prompt.gloss(after) for after in range(mention.stop, mention.stop + 3)]
    if mention.kind is Kind.NUMBER and (trailing := _TRAILING_BOUND.match(" ".join(bound))):
        return "least" if trailing["least"] else "most"
    lead, earlier = prompt.gloss(index), prompt.gloss(index - 1)
    if earlier in ("less", "more", "before", "after", "near") and lead in ("of", "as", "to", "that"):
        return earlier
    if mention.kind is Kind.DAY and mention.value.day != mention.value.last_day and lead in ("of", "from"):
        return "in"  # "From last month" takes in all of it.
    if prompt.language == "en":
        return lead
    # "De" and "von" mean "from" as well as "of", and "à" means "at" unless it ends a range.
    ends_range = any(word.role in ("number", "literal") for word in prompt.words[max(index - 2, 0) : index])
    if (
        lead == "to"
        and mention.kind is Kind.CLOCK
        and (not ends_range or prompt.gloss(index - 1) in CALENDAR)
    ):
        return "at"
    partitive = mention.kind is Kind.PHRASE and prompt.words[index].text.lower() in ("des", "du")
    return "from" if lead == "of" and not partitive else "" if partitive else lead


def _before(prompt: Prompt, mention: Mention, form: Form) -> tuple[list[tuple[str, float]], bool]:
    before: list[tuple[str, float]] = []
    tie, reached_label, linked = 1.0, False, False
    for index in range(mention.start - 1, max(-1, mention.start - 8), -1):
        word = prompt.words[index]
        if word.gloss in english.SENTENCE_ENDS:
            break
        if word.role in ("number", "literal"):
            tie, reached_label = 0.2, True
        elif not reached_label and (word.gloss in english.LINKERS or word.gloss in english.CURRENCIES):
            linked |= word.gloss in (":", "=", "is", "as", "be", "to", "called", "named", "titled")
            before.append((word.stem, tie))
        elif word.role in ("grammar", "mark"):
            before.append((word.stem, 0.0 if reached_label else tie))
            tie, reached_label = min(tie, 0.25 if reached_label or word.gloss in (",", "and") else 0.55), True
        else:
            # The "bedrooms" of "3 bedrooms" already labels the number before it.
            spoken_for = index > 0 and prompt.words[index - 1].role == "number" and word.gloss.endswith("s")
            # A function's own noun says what is wanted, and labels only what stands right beside it.
            if (tie > 0.8 and prompt.gloss(index + 1) != "are") or word.stem not in form.title:
                before.append((word.stem, tie * (0.4 if spoken_for and not linked else 1)))
            tie, reached_label = tie * 0.85, True
    return before, linked


def _after(prompt: Prompt, mention: Mention, form: Form) -> Iterator[tuple[str, float]]:
    tie = 1.0
    for word in prompt.words[mention.stop : mention.stop + 4]:
        if word.gloss in english.SENTENCE_ENDS or word.gloss == "," or word.role in ("number", "literal"):
            return
        if word.role == "grammar" and word.gloss not in english.CURRENCIES:
            linking = word.gloss in ("as", "or", "more", "'s", "is") or (
                tie < 1 and word.gloss in english.ARTICLES
            )
            tie *= 0.9 if linking else 0.35
        else:
            # A verb points at its object, which comes after it.
            verb = word.role == "everyday" and word.stem not in form.subject and word.stem not in MEASURES
            if tie > 0.7 or word.stem not in form.title:
                yield word.stem, tie * (0.4 if verb else 1)
            tie *= 0.6 if mention.kind is Kind.NUMBER else 0.8
