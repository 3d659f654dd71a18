"""Finds free text: what a search is about, or the title or message that is to be written."""

from collections.abc import Set

from attrs import frozen

from cuelight.matching.language import word_set
from cuelight.reasoners.arguments import english
from cuelight.reasoners.arguments.english import SENTENCE_ENDS, TEXT_MARKERS
from cuelight.reasoners.arguments.holds import Holds
from cuelight.reasoners.arguments.mentions import Kind, Mention
from cuelight.reasoners.arguments.prompt import Prompt
from cuelight.reasoners.arguments.slots import Form, Slot

_TOPIC_MARKERS = word_set(
    "about regarding concerning mention mentions mentioning containing matching related"
)

_WEAK_MARKERS = word_set("that to about for , -")
_LINKS = word_set(": = is should be to as")
_COURTESIES = word_set("please pls plz thanks")
_LEADING_IN = english.ARTICLES | english.PREPOSITIONS | _LINKS | {"and", "it", "_"}
_INDEFINITE = word_set("a an any some")


@frozen
class Remainder:
    """A prompt in which other values have already taken some words."""

    prompt: Prompt
    form: Form
    taken: Set[int]

    def labelled(self, slot: Slot) -> Mention | None:
        """The words after "the title is", up to the next value or label."""
        prompt = self.prompt
        for index, word in enumerate(prompt.words):
            if slot.cues.get(word.stem, 0) < 0.75 or index in self.taken or word.stem in self.form.title:
                continue
            start = index + 1
            while prompt.gloss(start) in _LINKS | {"of", "number", "it"} or start in self.taken:
                start += 1
            linked = prompt.gloss(start - 1) in _LINKS and start - 1 > index
            listed = start == index + 1 and (
                prompt.gloss(index - 1) in ("with", ",", "and") or prompt.gloss(index - 2) == "with"
            )
            if linked or listed or word.gloss in TEXT_MARKERS:
                return self._passage(start, self._end_of_clause(start))
        return None

    def unlabelled(self, slot: Slot) -> Mention | None:
        """What is left once the words of asking and the other values are set aside."""
        first = self._first_telling(0)
        if slot.holds is Holds.QUERY:
            return self._topic(slot, self._first_noun() if first is None else first)
        # Beside required values, an optional note is only taken when something introduces it.
        aside = not slot.needed and any(other.needed for other in self.form.slots)
        introduced = any(word.gloss in TEXT_MARKERS | {"that", "about"} for word in self.prompt.words)
        return self._text(first) if introduced or not aside else None

    def _text(self, first: int | None) -> Mention | None:
        prompt, end = self.prompt, len(self.prompt.words)
        ordered = any(english.opens_request(prompt.gloss(i), prompt.gloss(i + 1)) for i in range(2))
        if ordered and first is not None and self._is_kind_of_thing(first, _WEAK_MARKERS):
            first = self._first_telling(first + 1)
        marker = next(
            (i for i in range(end) if prompt.gloss(i) in TEXT_MARKERS and i not in self.taken), None
        )
        if marker is None and prompt.language != "en":
            marker = next((index for index in range(1, end) if prompt.gloss(index) == "that"), None)
        if marker is None and first is not None:
            marker = next((index for index in range(first) if self._introduces_text(index)), None)
        if marker is not None:
            return self._passage(marker + 1, end)
        if first is None:
            return None
        if first == 0 and self.taken and end > 2 and min(self.taken) <= 2:
            return self._text(self._first_telling(1))  # An unknown verb: "bounce 95".
        if not ordered and first < min(self.taken, default=end):
            return self._passage(0, end)
        # The verb of "add buy milk" belongs to the text.
        words = prompt.words
        verbs = (
            i
            for i in range(1, first)
            if words[i].role == "everyday" and self._is_free(i) and words[i].gloss not in english.QUALITIES
        )
        start = next(
            (
                i
                for i in verbs
                if first - i <= 2
                and self.taken.isdisjoint(range(i, first))
                and prompt.gloss(i - 1) not in english.ARTICLES | {"i"}
            ),
            first,
        )
        return self._passage(start, end)

    def _introduces_text(self, index: int) -> bool:
        """As "to" does in "remind me to call", but not in "I want to add" or "add to the list"."""
        prompt = self.prompt
        if prompt.gloss(index) not in _WEAK_MARKERS or index + 1 in self.taken:
            return False
        following = prompt.words[index + 1 : index + 3]
        names_function = prompt.gloss(index) != "that" and any(w.stem in self.form.subject for w in following)
        return not names_function and prompt.gloss(index - 1) not in (
            "want",
            "like",
            "need",
            "hi",
            "hello",
            "hey",
        )

    def _topic(self, slot: Slot, first: int | None) -> Mention | None:
        words = self.prompt.words
        # French "sur" is glossed "on", but in a search it means "about".
        marker = next(
            (i for i, word in enumerate(words) if word.gloss in _TOPIC_MARKERS or word.text == "sur"), None
        )
        after_marker = range(marker + 1, len(words)) if marker is not None else ()
        start = next(
            (i for i in after_marker if words[i].role not in ("grammar", "mark") and i not in self.taken),
            None,
        )
        if start is None:
            if first is not None and self._is_kind_of_thing(first, {"for", "on", "with", "that", "to", "of"}):
                first = self._first_telling(first + 1) or first
            searches = any(
                word.gloss in ("search", "find", "look", "for", "on", "with") for word in words[:first]
            )
            searches |= (
                first is not None
                and first > 0
                and words[first].text[0].isupper()
                and slot is self.form.slots[0]
            )
            if first is None or not (slot.required or searches or self.form.title & {"search", "find"}):
                return None
            start = self._with_qualifiers(first)
        stop = self._end_of_clause(start)
        while stop - 1 > start and self._trails_topic(stop - 1):
            stop -= 1
        return self._passage(start, stop)

    def _with_qualifiers(self, first: int) -> int:
        """An everyday word belongs to the name that it starts: "for new hire checklists"."""
        start = first
        while (
            start > 0
            and self.prompt.words[start - 1].role in ("everyday", "content")
            and self._is_free(start - 1)
        ):
            start -= 1
        return start if self.prompt.gloss(start - 1) in english.PREPOSITIONS - {"to", "up"} else first

    def _trails_topic(self, index: int) -> bool:
        """As do "examples" and "in the catalogue"."""
        word = self.prompt.words[index]
        placed = any(self.prompt.gloss(index - back) in ("in", "on", "from") for back in (1, 2))
        generic = word.gloss.removesuffix("s") in ("example", "info", "detail", "result", "stuff")
        return (
            word.role == "grammar"
            or word.stem in self.form.subject
            or generic
            or (self.prompt.language == "de" and word.role == "everyday" and word.text.islower())
            or (placed and word.stem in self.form.described)
        )

    def _is_kind_of_thing(self, index: int, followers: Set[str]) -> bool:
        """As "library" is in "a library for parsing": it says what is wanted, and the text comes after."""
        prompt = self.prompt
        counted = not _INDEFINITE.isdisjoint(map(prompt.gloss, (index - 1, index - 2))) or prompt.gloss(
            index
        ).endswith("s")
        common = prompt.words[index].text.islower() or prompt.language == "de" or index == 0
        return counted and common and prompt.gloss(index + 1) in followers

    def _is_free(self, index: int) -> bool:
        return index not in self.taken and self.prompt.words[index].stem not in self.form.subject

    def _first_noun(self) -> int | None:
        """When all the words are the description's own, the object of a search is still its topic."""
        nouns = (i for i, word in enumerate(self.prompt.words) if word.role == "content" and self._is_free(i))
        return next((i for i in nouns if self.prompt.gloss(i - 1) not in english.ARTICLES), None)

    def _first_telling(self, start: int) -> int | None:
        return next(filter(self._is_telling, range(start, len(self.prompt.words))), None)

    def _is_telling(self, index: int) -> bool:
        prompt, word = self.prompt, self.prompt.words[index]
        if not self._is_free(index) or word.role in ("grammar", "mark", "number"):
            return False
        if word.text[0].isupper() and not prompt.opens_sentence(index) and prompt.language != "de":
            return True
        if word.stem in self.form.described:
            # "Samples" only says what is wanted, but "adaptive cards" may start with a described word too.
            following = prompt.words[index + 1 : index + 2]
            return word.role == "content" and any(
                w.role == "content" and self._is_free(index + 1) for w in following
            )
        return word.role != "everyday"

    def _end_of_clause(self, start: int) -> int:
        prompt = self.prompt
        for index in range(start, len(prompt.words)):
            if index in self.taken or prompt.gloss(index) in SENTENCE_ENDS or prompt.gloss(index) == "then":
                return index
            if prompt.gloss(index) in (",", "and", "with"):
                following = [
                    w for w in prompt.words[index + 1 : index + 3] if w.gloss not in english.ARTICLES
                ]
                if following and following[0].stem in self.form.subject:
                    return index
        return len(prompt.words)

    def _passage(self, start: int, stop: int) -> Mention | None:
        """These words, without the values, labels and courtesies that trail them."""
        words = self.prompt.words
        cut = stop in self.taken
        while stop > start:
            last = words[stop - 1]
            names_place = last.stem in self.form.title and any(
                self.prompt.gloss(stop - back) in ("to", "on", "in") for back in (2, 3, 4)
            )
            cut |= stop - 1 in self.taken or names_place
            leads_in = last.gloss in _LEADING_IN or not self._is_free(stop - 1) or last.gloss == "due"
            ends = last.role == "mark" and last.gloss not in (")", "]", "%")
            if not (ends or last.gloss in _COURTESIES or (cut and leads_in)):
                return Mention(Kind.PASSAGE, start, stop, self.prompt.slice(start, stop))
            stop -= 1
        return None
