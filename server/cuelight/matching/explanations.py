"""Puts the scorer's numbers into words. The cause named is always the one that weighed most."""

from collections.abc import Iterable

from attrs import frozen

from cuelight.matching.cues import Kind
from cuelight.matching.effects import Effect
from cuelight.matching.lexical import words
from cuelight.matching.profile import FunctionProfile, Profile
from cuelight.matching.reading import Reading
from cuelight.matching.result import Confidence, Explanation, Match
from cuelight.matching.scoring import Scores
from cuelight.project.model import Function
from cuelight.syntax.source import Span

_DOES = {
    Effect.READ: "reads",
    Effect.CREATE: "creates",
    Effect.UPDATE: "updates",
    Effect.DELETE: "deletes",
    Effect.ACT: "performs an action",
}
_ASKS = {
    "list": "look something up",
    "get": "look something up",
    "create": "create something",
    "update": "change something",
    "delete": "remove something",
    "act": "have something done",
}
_A_VALUE = {
    Kind.URL: "a URL",
    Kind.EMAIL: "an e-mail address",
    Kind.TEXT: "quoted text",
    Kind.DATE: "a date",
    Kind.NUMBER: "an amount",
    Kind.ID: "an id",
    Kind.NAME: "a name",
}
# The least cosine between two words for one to count as speaking of the other.
_COUNTING_WORD = 0.35
_MOST_WORDS = 5


@frozen
class Explainer:
    profile: Profile
    reading: Reading
    scores: Scores

    def __call__(self, match: Match, function: Function) -> Explanation:
        order = self.scores.order
        place = next(n for n, ranked in enumerate(match.ranking) if ranked.function.key == function.key)
        rival_place = 0 if place else 1 if order[1:] else None
        own, rival = match.ranking[place], None if rival_place is None else match.ranking[rival_place]
        position = order[place]
        if not own.available:
            reason, span = self._unavailable(function)
        elif match.selected is None:
            reason, span = self._no_function(match, position)
        elif place:
            reason, span = self._against(position, order[0])
            reason = f"{match.selected.name} fits better. {reason}"
        else:
            reason, span = self._selected(match), function.description_node.head
        margin = own.score - (rival.score if rival else 0)
        return Explanation(reason, self._words(position), rival.function if rival else None, margin, span)

    def _selected(self, match: Match) -> str:
        best, *others = self.scores.order
        lead = self._lead(best, others[0]) if others else self.scores.causes[best]
        reason = self._for(best, max(lead, key=lead.__getitem__, default="description"))
        if match.confidence is not Confidence.CLOSE_CALL:
            return reason
        if others and self.scores.shares[others[0]] > 1 - self.scores.relevance:
            return f"{reason} It is a close call: {match.ranking[1].function.name} fits almost as well."
        return f"{reason} It is a close call: the prompt may need no function."

    def _for(self, position: int, cause: str) -> str:
        function = self.profile.functions[position]
        match cause.split("."):
            case ["name"]:
                return "Its name is near to the prompt."
            case ["parameters"]:
                return "Its parameters fit the prompt."
            case ["effect"] if function.effect:
                return f"It {_DOES[function.effect]}, and {self._request()}."
            case ["count"]:
                return "It returns as many records as the prompt asks for, one or a list."
            case ["takes", kind] if function.takes[Kind(kind)]:
                return f"The prompt has {self._value(Kind(kind))}, and it takes one."
            case ["takes", kind]:
                return f"Its rival has no use for {self._value(Kind(kind))}."
            case ["lacks", kind]:
                return f"Its rival needs {_A_VALUE[Kind(kind)]} that the prompt does not give."
            case ["search"]:
                return "It can search for words of the prompt that no function mentions."
            case ["personal"]:
                return "It fits whose records the prompt asks about, the user's or those of others."
            case ["effect"]:
                return f"Its rival does something else, when {self._request()}."
        if not self.scores.similarities:
            return "Its description shares words with the prompt."
        return f"Its description is near to the prompt (similarity {self.scores.similarities[position]:.2f})."

    def _against(self, position: int, winner: int) -> tuple[str, Span]:
        deficit = self._lead(winner, position)
        own, other = self.profile.functions[position], self.profile.functions[winner]
        function, rival = own.function, other.function.name
        cause = max(deficit, key=deficit.__getitem__, default="")
        if deficit.get(cause, 0) < 1e-6:
            return (
                "Nothing tells the two apart, so the first in the file wins.",
                function.description_node.head,
            )
        if found := self._own_fault(own, cause):
            return found
        match cause.split("."):
            case ["name"]:
                return f"The name {rival} is nearer to the prompt than this one's.", function.name_node.head
            case ["parameters"]:
                return f"The parameters of {rival} fit the prompt better.", _parameters_place(function)
            case ["takes", kind]:
                reason = (
                    f"The prompt has {self._value(Kind(kind))}, which the parameters of {rival} fit better."
                )
                return reason, _parameters_place(function)
            case ["search"]:
                reason = f"No function mentions {self._strange_words()}, and {rival} can search for that."
            case ["personal"]:
                reason = f"The prompt is about the user, and {rival} says that it is too."
            case ["effect"]:
                reason = f"No verb in its name says what it does, and {self._request()}."
                return reason, function.name_node.head
            case _:
                reason = self._weaker_description(position, winner)
        return reason, function.description_node.head

    def _own_fault(self, own: FunctionProfile, cause: str) -> tuple[str, Span] | None:
        function = own.function
        match cause.split("."):
            case ["effect"] if own.effect:
                return f"This function {_DOES[own.effect]}, but {self._request()}.", function.name_node.head
            case ["count"]:
                wanted, given = ("one record", "a list") if own.reads_many else ("a list", "one record")
                return (
                    f"The prompt seems to ask for {wanted}, and the name suggests {given}.",
                    function.name_node.head,
                )
            case ["lacks", kind] if Kind(kind) in own.needs:
                name = own.needs[Kind(kind)][-1]
                reason = f'It requires "{name}", and the prompt does not give {_A_VALUE[Kind(kind)]} for it.'
                return reason, function.parameter_nodes.get(name, function.name_node).head
            case ["personal"] if own.personal:
                return (
                    "It is about the user's own records, and the prompt is not.",
                    function.description_node.head,
                )
        return None

    def _weaker_description(self, position: int, winner: int) -> str:
        if not self.profile.functions[position].function.description.strip():
            return "This function has no description."
        rival = self.profile.functions[winner].function.name
        own_words = self._word_weights(position)
        theirs = [
            word
            for word, weight in self._word_weights(winner).items()
            if weight > own_words.get(word, 0) + 0.1
        ]
        reason = "Its description is further from the prompt"
        if (near := self.scores.similarities) and near[position] < near[winner] - 0.005:
            reason += f" (similarity {near[position]:.2f} against {near[winner]:.2f})"
        return f"{reason}: {rival} says more about {_quoted(theirs)}." if theirs else f"{reason}."

    def _no_function(self, match: Match, position: int) -> tuple[str, Span]:
        own, doubts = self.profile.functions[position], dict(self.scores.doubts)
        place = own.function.description_node.head
        if match.general:
            return "The prompt reads as small talk or a general request, which needs no function.", place
        # These three all say that the subject is not covered, so together they are one cause.
        doubts["topic"] = sum(doubts.pop(cause, 0) for cause in ("topic", "name", "description"))
        cause = min(doubts, key=doubts.__getitem__)
        if position == self.scores.order[0] and (found := self._own_fault(own, cause)):
            return f"No function fits well enough. {found[0]}", found[1]
        reason = "No function fits well enough."
        if not own.function.description.strip():
            reason += " This one has no description."
        elif cause == "general":
            reason += " The prompt is worded like a general request."
        elif self.scores.similarities:
            reason += (
                f" Its description's similarity to the prompt is {self.scores.similarities[position]:.2f}."
            )
        if strange := self._strange_words():
            reason += f" No function mentions {strange}."
        return reason, place

    def _unavailable(self, function: Function) -> tuple[str, Span]:
        action = next(each.action for each in self.profile.actions if each.action.id == function.action_id)
        reason = (
            "The agent has more than five actions, so their descriptions decide which are offered, "
            f"and that of {action.name} did not match the prompt."
        )
        return reason, action.description_node.head

    def _lead(self, position: int, other: int) -> dict[str, float]:
        own, theirs = self.scores.causes[position], self.scores.causes[other]
        return {cause: own.get(cause, 0) - theirs.get(cause, 0) for cause in (*own, *theirs)}

    def _request(self) -> str:
        if intents := self.scores.intents:
            reads = intents["list"] + intents["get"]
            changes = {effect.value: intents[effect] for effect in Effect if effect is not Effect.READ}
            wanted = "list" if reads >= sum(changes.values()) else max(changes, key=changes.__getitem__)
        else:
            verb = self.reading.verb
            wanted = "list" if verb in (None, Effect.READ) or self.reading.is_question else str(verb)
        return f"the prompt reads as a request to {_ASKS[wanted]}"

    def _value(self, kind: Kind) -> str:
        start, end = next((start, end) for found, start, end in self.reading.values if found is kind)
        return f"{_A_VALUE[kind]} ({self.reading.text[start:end][:60]})"

    def _strange_words(self) -> str:
        known, rarity = self.reading.known, self.profile.rarity
        strange = [word for word in self.reading.words if word not in known or known[word][0] not in rarity]
        return _quoted(strange, "or")

    def _words(self, position: int) -> tuple[str, ...]:
        return tuple(self._word_weights(position))[:_MOST_WORDS]

    def _word_weights(self, position: int) -> dict[str, float]:
        """The prompt's words that the function's texts share or come near to, the weightiest first."""
        weights: dict[str, float] = {}
        near = self.scores.word_scores[position] if self.scores.word_scores else ()
        for (start, end), cosine in zip(self.scores.word_spans, near, strict=True):
            for word in words(self.reading.text[start:end]):
                if cosine >= _COUNTING_WORD and not word.isdigit():
                    weights[word] = cosine
        for word, (term, trust) in self.reading.known.items():
            if term in self.profile.functions[position].all_terms:
                weights[word] = weights.get(word, _COUNTING_WORD) + trust * self.profile.rarity[term]
        return dict(sorted(weights.items(), key=lambda pair: -pair[1]))


def _parameters_place(function: Function) -> Span:
    return next(iter(function.parameter_nodes.values()), function.description_node).head


def _quoted(items: Iterable[str], joiner: str = "and") -> str:
    *most, last = [f'"{item}"' for item in items][:3] or [""]
    return f"{', '.join(most)} {joiner} {last}" if most else last
