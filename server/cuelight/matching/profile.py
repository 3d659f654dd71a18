"""All that can be worked out about an agent before a prompt arrives."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import regex
from attrs import frozen

from cuelight.matching.cues import Kind, parameter_kind, properties
from cuelight.matching.effects import Effect, declared_effect, verb_effect
from cuelight.matching.encoder import Collection
from cuelight.matching.language import is_english
from cuelight.matching.lexical import Vocabulary, content_words, rarity_of, stem, terms, words
from cuelight.matching.models import Model
from cuelight.matching.views import Instructions, Views, choices, sentences, spoken, views_of
from cuelight.project.model import Action, Agent, Function

_PERSONAL = regex.compile(r"(?i)\b(?:logged.in|signed.in|current user|the user's|by me)\b")
_SEARCHING = frozenset(["search", "find", "query", "q", "keyword", "keywords"])
_MANY = _SEARCHING | {"list", "all"}


@frozen
class FunctionProfile:
    """`name` to `notes` are positions in the agent's texts."""

    function: Function
    name: int
    whole: int
    opening: int
    details: Sequence[int]
    parameters: Sequence[int]
    notes: Sequence[int]
    name_terms: frozenset[str]
    noun_terms: frozenset[str]
    description_terms: frozenset[str]
    parameter_terms: frozenset[str]
    note_terms: frozenset[str]
    all_terms: frozenset[str]
    choices: tuple[frozenset[str], ...]
    takes: Counter[Kind]
    needs: Mapping[Kind, Sequence[str]]
    """The required parameters of each kind."""
    effect: Effect | None
    reads_many: bool
    searches: bool
    personal: bool
    """It is about the user's own things."""

    @property
    def takes_free_text(self) -> bool:
        return self.searches or bool(self.takes[Kind.TEXT])


@frozen
class ActionProfile:
    action: Action
    name: int
    description: int
    name_terms: frozenset[str]
    description_terms: frozenset[str]


class Profile:
    """Holds no reference to the Agent, so that a weak dictionary can cache it."""

    def __init__(self, agent: Agent) -> None:
        self._positions: dict[str, int] = {}
        self._words: set[str] = set()
        self._collections: dict[Model, Collection] = {}
        instructions = Instructions(agent.instructions)
        names = frozenset(function.name for function in agent.functions)
        self.functions = [
            self._function(function, views_of(function, list(instructions.about(function.name, names))))
            for function in agent.functions
        ]
        self.actions = [self._action(action) for action in agent.actions if action.functions]
        # Starters are left out: one would vouch for itself, though it may need no function.
        self.purpose = [
            *self._place(sentences(agent.description)[:3]),
            *(a.description for a in self.actions),
        ]
        self._terms([agent.name, agent.description])  # So that a typo in one of these words is forgiven too.
        self.texts = tuple(self._positions)
        self.vocabulary = Vocabulary(self._words)
        self.is_english = is_english(
            " ".join(function.description[:200] for function in agent.functions[:20])
        )
        having = Counter(term for function in self.functions for term in function.all_terms)
        count = len(self.functions)
        self.rarity = {term: rarity_of(n, count) / rarity_of(1, count) for term, n in having.items()}
        """1 for a term that one function has, and near 0 for one that all of many have."""

    def collection(self, model: Model) -> Collection:
        """It has a group for each function, and a last one for what the agent says of itself."""
        if model not in self._collections:
            groups = [(f.name, f.whole, *f.parameters, *f.notes) for f in self.functions]
            self._collections[model] = Collection(model, self.texts, (*groups, tuple(self.purpose)))
        return self._collections[model]

    def _place(self, texts: Iterable[str]) -> list[int]:
        return [self._positions.setdefault(text, len(self._positions)) for text in texts]

    def _terms(self, texts: Iterable[str]) -> frozenset[str]:
        found = {word for text in texts for word in content_words(text[:4000]) if not word.isdigit()}
        self._words |= found
        return frozenset(map(stem, found))

    def _action(self, action: Action) -> ActionProfile:
        text = " ".join(sentences(action.description))[:600] or action.description[:600]
        name, description = self._place([spoken(action.name), text])
        return ActionProfile(action, name, description, self._terms([action.name]), self._terms([text]))

    def _function(self, function: Function, views: Views) -> FunctionProfile:
        schema, name_words = function.input_schema, views.name.split()
        parameters = list(islice(properties(schema), 100))
        needs: dict[Kind, list[str]] = {}
        for key in schema["required"]:
            if kind := parameter_kind(key, schema["properties"][key]):
                needs.setdefault(kind, []).append(key)
        name_terms = self._terms([views.name])
        description_terms = self._terms([function.description])
        parameter_terms = self._terms(
            f"{key} {each.get('description', '')[:300]}" for key, each in parameters
        )
        note_terms = self._terms(views.notes)
        listed = [choice for _, each in parameters for choice in choices(each)]
        name, whole, opening = self._place([views.name, views.whole, views.opening])
        return FunctionProfile(
            function=function,
            name=name,
            whole=whole,
            opening=opening,
            details=self._place(views.details),
            parameters=self._place(views.parameters),
            notes=self._place(views.notes),
            name_terms=name_terms,
            noun_terms=frozenset(terms(" ".join(word for word in name_words if not verb_effect(word)))),
            description_terms=description_terms,
            parameter_terms=parameter_terms,
            note_terms=note_terms,
            all_terms=name_terms | description_terms | parameter_terms | note_terms | self._terms(listed),
            choices=tuple(filter(None, (self._terms([choice]) for choice in listed))),
            takes=Counter(filter(None, (parameter_kind(key, each) for key, each in parameters))),
            needs=needs,
            effect=declared_effect(function),
            reads_many=_reads_many(name_words),
            searches=not _SEARCHING.isdisjoint([*name_words, *words(" ".join(schema["properties"]))]),
            personal=bool(
                {"my", "me", "your", "own"}.intersection(name_words) or _PERSONAL.search(views.opening)
            ),
        )


def _reads_many(name_words: Sequence[str]) -> bool:
    subject = name_words[: name_words.index("by")] if "by" in name_words else name_words
    if "id" in name_words or "details" in subject:
        return False
    return any(word in _MANY or (word.endswith("s") and not word.endswith(("ss", "us"))) for word in subject)
