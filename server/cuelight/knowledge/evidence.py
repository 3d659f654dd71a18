"""What is known about one prompt and the agent's capabilities. Each part is gathered only when asked for."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache

from attrs import evolve, frozen

from cuelight.knowledge.index import Index
from cuelight.knowledge.intents import Fit, by_wording, with_meaning
from cuelight.knowledge.listing import has_documents
from cuelight.knowledge.passages import sentences
from cuelight.knowledge.retrieval import subject_words
from cuelight.knowledge.scopes import describe_scope
from cuelight.matching.encoder import Collection, Encoder, Wait
from cuelight.matching.language import is_english
from cuelight.matching.lexical import LexicalHit, terms
from cuelight.matching.messages import ModelUnavailable
from cuelight.matching.models import ENGLISH, MULTILINGUAL, Model
from cuelight.matching.result import Confidence, Match
from cuelight.project.model import Agent, Capability, Project

# How prompts and instructions name each source.
_NAMES = {
    "WebSearch": r"web ?search|\bthe web\b|internet|https?://",
    "OneDriveAndSharePoint": r"sharepoint|onedrive",
    "EmbeddedKnowledge": r"embedded",
    "GraphConnectors": r"connector|knowledge base",
    "Dataverse": r"dataverse|dynamics|\bcrm\b",
    "Email": r"\be-?mails?\b|mailbox|inbox",
    "TeamsMessages": r"teams (message|chat|channel)",
    "Meetings": r"\bmeetings\b|transcript",
    "People": r"people (capability|knowledge|search)|directory|org chart",
}
_PRODUCT = re.compile("sharepoint|onedrive|dataverse", re.IGNORECASE)
_MOST_TEXTS = 6
_LONGEST_TEXT = 300


@frozen
class Evidence:
    project: Project
    agent: Agent
    match: Match
    encoder: Encoder
    index: Index
    wait: Wait

    def declared(self, names: Iterable[str]) -> list[Capability]:
        by_name = {capability.name: capability for capability in reversed(self.agent.capabilities)}
        return [by_name[name] for name in names if name in by_name]

    def has_documents(self, capability: Capability) -> bool:
        return has_documents(self.project, capability)

    def is_named(self, capability: Capability) -> bool:
        return _names(capability, self.match.prompt)

    @cached_property
    def is_plainly_a_call(self) -> bool:
        """Matching is sure of a function, and no word asks for a capability."""
        is_sure = self.match.selected is not None and self.match.confidence is Confidence.CONFIDENT
        return is_sure and not any(
            fit.cue and self.declared(fit.intent.capabilities) for fit in self._wording
        )

    @cached_property
    def fits(self) -> list[Fit]:
        """Best first. An intent that the agent cannot serve counts only when it is asked for outright."""
        fits = self._wording
        if self.match.model:
            with suppress(ModelUnavailable):
                fits = with_meaning(fits, self.match.prompt, self.encoder, self._model, self.wait)
        possible = (
            f for f in fits if f.cue or not f.intent.capabilities or self.declared(f.intent.capabilities)
        )
        return sorted(possible, key=lambda fit: -fit.score)

    @property
    def has_meaning(self) -> bool:
        return any(fit.likeness for fit in self.fits)

    @cached_property
    def contents(self) -> dict[Capability, LexicalHit]:
        """For each source at hand, the passage that has most of the prompt's subject.

        Words alone decide, so that the answer neither waits for the passages' vectors nor changes with them.
        """
        found = {}
        for capability in filter(self.has_documents, self.agent.capabilities):
            subject = " ".join(subject_words(capability.name, self.match.prompt))
            if hits := self.index.glance(self.project, capability).lexical.search(subject, 5):
                found[capability] = max(hits, key=lambda hit: hit.coverage)
        return found

    def guidance(self, capability: Capability) -> float:
        """How like the prompt is to the capability's scope, and to what the instructions say of it."""
        mentions = [text for text in sentences(self.agent.instructions) if _names(capability, text)]
        return self._likeness([*describe_scope(capability)[:_MOST_TEXTS], *mentions[:_MOST_TEXTS]])

    @cached_property
    def on_topic(self) -> float:
        """How like the prompt is to what the agent says that it is for."""
        agent = self.agent
        starters = [starter.text for starter in agent.starters[:_MOST_TEXTS]]
        return self._likeness([f"{agent.name}. {agent.description}", agent.instructions, *starters])

    def _likeness(self, texts: list[str]) -> float:
        cut = tuple(text[:_LONGEST_TEXT] for text in texts if text.strip())
        if self.has_meaning:
            with suppress(ModelUnavailable):
                cosines = self.encoder.compare(_collection(self._model, cut), self.match.prompt, self.wait)
                return max(cosines, default=0.0)
        own = set(terms(self.match.prompt))
        return len(own.intersection(terms(" ".join(cut)))) / max(1, len(own))

    @cached_property
    def _model(self) -> Model:
        """The one that matching used, so that the prompt's vector is at hand."""
        is_multilingual = self.match.model == self.encoder.source(MULTILINGUAL).label
        return MULTILINGUAL if is_multilingual and not is_english(self.match.prompt) else ENGLISH

    @cached_property
    def _wording(self) -> list[Fit]:
        """A cue that the selected function's own text shares is the function's, as "mail" is sendMail's."""
        function = self.match.selected
        fits = by_wording(self.match.prompt)
        if function is None:
            return fits
        own = set(terms(f"{function.name} {function.description}"))
        # "Our" says that the answer is the organisation's, which a function's is too.
        return [evolve(f, cue="") if f.intent.name == "company" or own & _head_of(f.cue) else f for f in fits]


def _head_of(cue: str) -> set[str]:
    """The term that the cue is about: a product's name, or else its last word."""
    product = _PRODUCT.search(cue)
    return set(terms(product.group() if product else cue)[-1:])


def _names(capability: Capability, text: str) -> bool:
    return bool(re.search(_NAMES[capability.name], text, re.IGNORECASE))


@lru_cache(maxsize=64)
def _collection(model: Model, texts: tuple[str, ...]) -> Collection:
    return Collection(model, texts)
