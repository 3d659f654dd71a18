"""Chooses between capabilities, the selected function, both and neither."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from attrs import frozen

from cuelight.knowledge.index import Index
from cuelight.knowledge.intents import Reading, by_wording, with_meaning
from cuelight.knowledge.listing import has_documents
from cuelight.knowledge.passages import sentences
from cuelight.knowledge.retrieval import subject_words
from cuelight.knowledge.scopes import declared_scopes, describe_scope
from cuelight.matching.encoder import Collection, Encoder, Wait
from cuelight.matching.language import is_english
from cuelight.matching.lexical import terms
from cuelight.matching.messages import ModelUnavailable
from cuelight.matching.models import ENGLISH, MULTILINGUAL, Model
from cuelight.matching.result import Confidence, Match
from cuelight.orchestrator.records import CapabilityChoice
from cuelight.project.model import Agent, Capability, Project

# Set on the tuning part of benchmarks/knowledge/choices.jsonl.
_ALSO_ASKED = 0.15
"""How far behind the best reading one with a cue may be, and still be a second request."""
_CLEAR_LEAD = 0.05
_ON_TOPIC = 0.3
_HOLDS_ANSWER = 0.7
"""The share of the prompt's subject that one passage must have."""
_HOLDS_NOTHING = 0.25

_ORGANISATION = ("OneDriveAndSharePoint", "EmbeddedKnowledge", "GraphConnectors", "Dataverse")
_PERSONAL = ("Email", "TeamsMessages", "Meetings", "People")
_NEEDS_NO_SOURCE = ("talk", "writing")
_SECOND_REQUEST = re.compile(r"\b(and|then|also|plus)\b|[;?.] +\w", re.IGNORECASE)
_MENTIONS = {
    "WebSearch": r"web ?search|\bthe web\b|internet|https?://",
    "OneDriveAndSharePoint": r"sharepoint|onedrive|\bdocuments\b",
    "EmbeddedKnowledge": r"embedded|\bdocuments\b",
    "GraphConnectors": r"connector|knowledge base",
    "Dataverse": r"dataverse|dynamics|\bcrm\b",
    "Email": r"\be-?mails?\b|mailbox|inbox",
    "TeamsMessages": r"teams (message|chat|channel)",
    "Meetings": r"\bmeetings\b|transcript",
    "People": r"people (capability|knowledge|search)|directory|org chart",
}
_MOST_MENTIONS = 4


@frozen
class Verdict:
    capabilities: Sequence[Capability]
    reason: str
    is_explicit: bool = False
    """The prompt names the capability's work, rather than merely suiting it."""


@frozen
class Chooser:
    """Weighs one prompt. Each kind of evidence is gathered only if the decision comes to need it."""

    project: Project
    agent: Agent
    match: Match
    encoder: Encoder
    index: Index
    wait: Wait

    def choose(self) -> CapabilityChoice:
        verdict = self._asked_for() or self._held() or self._suited()
        reason = verdict.reason
        if not any(reading.likeness for reading in self._readings) and not self._is_plainly_a_call:
            reason += " This was judged by words alone, without the model."
        return CapabilityChoice(tuple(verdict.capabilities), self._keeps_function(verdict), reason)

    def _asked_for(self) -> Verdict | None:
        """Mail, a chart, documents: what the prompt asks for by name, or in words very like that."""
        best = self._readings[0]
        asked = [
            r
            for r in self._readings
            if r.cue and r.intent.capabilities and r.score > best.score - _ALSO_ASKED
        ]
        if (
            best.intent.capabilities
            and not best.cue
            and best.likeness
            and self._lead(best) >= self._needed_lead
        ):
            asked.insert(0, best)
        served = [reading for reading in asked if self._declared(reading.intent.capabilities)]
        if not served:
            if best.cue and best in asked and best.intent.name not in ("files", "web", "records", "people"):
                lacking = best.intent.capabilities[0]
                return self._held() or Verdict(
                    (), f"{_asks(best)}, but the agent does not declare {lacking}."
                )
            return None
        if not _SECOND_REQUEST.search(self.match.prompt):
            # "Chart the figures in Ana's mail" is still two jobs; "the deck that Ana mailed" is one.
            served = [
                served[0],
                *(r for r in served[1:] if "computing" in (r.intent.name, served[0].intent.name)),
            ]
        chosen = [
            c for reading in served for c in self._narrowed(self._declared(reading.intent.capabilities))
        ]
        if not served[0].cue and served[0].intent.name not in ("computing", "image"):
            # Without a cue it is a guess, and a source with the answer at hand must not lose to a guess.
            chosen += self._holders or [
                c
                for c in self._declared(_ORGANISATION)
                if self._has_documents(c) and self._lead(best) < _CLEAR_LEAD
            ]
        reason = " ".join(f"{_asks(reading)}." for reading in served)
        return Verdict(list(dict.fromkeys(chosen)), reason, bool(served[0].cue))

    def _held(self) -> Verdict | None:
        best = self._readings[0]
        if (
            self._is_plainly_a_call
            or (best.intent.name in _NEEDS_NO_SOURCE and best.cue)
            or not self._holders
        ):
            return None
        if self.match.selected and best.intent.name == "task":
            return None
        words = ", ".join(self._coverage[self._holders[0]][1][:6])
        rivals = self._narrowed([*self._holders, *filter(self._has_documents, self._declared(_ORGANISATION))])
        return Verdict(rivals, f"A passage in {self._holders[0].name} has the prompt's words ({words}).")

    def _suited(self) -> Verdict:
        """The sources that could know the answer to a question that names none."""
        best, selected = self._readings[0], self.match.selected
        kind = best.intent.name if best.score else "lookup"
        organisation, web = self._declared(_ORGANISATION), self._declared(["WebSearch"])
        if selected:
            if kind == "company" and not self._is_plainly_a_call and self._lead(best) >= _CLEAR_LEAD:
                return Verdict(self._narrowed(organisation), f"{_asks(best)}.")
            return Verdict((), f"The prompt is for {selected.name}, and asks for no capability.")
        at_hand = list(filter(self._has_documents, [*organisation, *web]))
        focused = [c for c in (*organisation, *web) if c in at_hand or self._is_focused(c)]
        if kind in _NEEDS_NO_SOURCE:
            sources = at_hand if not best.cue and self._lead(best) < _CLEAR_LEAD else []
        elif kind in ("trivia", "advice"):
            sources = [c for c in focused if c in at_hand or self._topic(c) >= _ON_TOPIC]
            if kind == "trivia":
                sources = sources or [c for c in web if not declared_scopes(c)]
        elif kind == "company":
            sources = organisation or [c for c in web if c in focused] or self._declared(_PERSONAL)[:1]
        elif kind == "task" and self.agent.functions:
            sources = at_hand
        else:
            sources = [*organisation, *(c for c in web if c in focused or not organisation)]
        sources = sources or [
            c for c in self._declared(_PERSONAL) if kind == "lookup" and self._has_documents(c)
        ]
        asks = _asks(best) if best.score else "The prompt asks for no function"
        if not sources:
            return Verdict((), f"{asks}, which needs none of the agent's capabilities.")
        sources = self._narrowed(sources)
        return Verdict(sources, f"{asks}, and {' or '.join(c.name for c in sources)} may hold the answer.")

    def _keeps_function(self, verdict: Verdict) -> bool:
        function = self.match.selected
        if not function or not verdict.capabilities or self.match.confidence is Confidence.CONFIDENT:
            return True
        return bool(_SECOND_REQUEST.search(self.match.prompt)) or not verdict.is_explicit

    def _narrowed(self, sources: Sequence[Capability]) -> list[Capability]:
        """Of sources that would all do, those that the contents, the scopes or the instructions point to."""
        sources = list(dict.fromkeys(sources))
        if len(sources) < 2:
            return sources
        if any(source in self._holders for source in sources):
            return [c for c in sources if self._coverage.get(c, (0.0,))[0] >= _HOLDS_NOTHING]
        named = [
            c
            for c in sources
            if re.search(_MENTIONS[c.name].replace(r"|\bdocuments\b", ""), self.match.prompt, re.I)
        ]
        if named:
            return named
        if self.match.selected or any(map(self._has_documents, sources)):
            return sources
        best = max(map(self._guidance, sources))
        return [c for c in sources if best < 2 * _ON_TOPIC or self._guidance(c) > best - _ALSO_ASKED]

    def _declared(self, names: Sequence[str]) -> list[Capability]:
        by_name = {c.name: c for c in reversed(self.agent.capabilities)}
        return [by_name[name] for name in names if name in by_name]

    def _has_documents(self, capability: Capability) -> bool:
        return has_documents(self.project, capability)

    def _is_focused(self, capability: Capability) -> bool:
        """Whether the author chose the source's contents, which are then about the agent's own subject."""
        return bool(declared_scopes(capability))

    def _lead(self, reading: Reading) -> float:
        rivals = (r for r in self._readings if r is not reading and r.intent.name not in ("files", "company"))
        return reading.score - next(rivals).score

    @property
    def _needed_lead(self) -> float:
        return _CLEAR_LEAD if self.match.selected else 0.0

    def _topic(self, capability: Capability) -> float:
        return max(self._likeness(_subject_texts(self.agent)), self._guidance(capability))

    def _guidance(self, capability: Capability) -> float:
        """How like the prompt is to the capability's scope, and to what the instructions say of it."""
        mentions = [
            s.strip()[:300]
            for s in sentences(self.agent.instructions)
            if re.search(_MENTIONS[capability.name], s, re.IGNORECASE)
        ]
        return self._likeness((*describe_scope(capability)[:_MOST_MENTIONS], *mentions[:_MOST_MENTIONS]))

    def _likeness(self, texts: tuple[str, ...]) -> float:
        if self.match.model:
            try:
                return max(
                    self.encoder.compare(_collection(self._model, texts), self.match.prompt, self.wait),
                    default=0.0,
                )
            except ModelUnavailable:
                pass
        own = set(terms(self.match.prompt))
        return len(own.intersection(terms(" ".join(texts)))) / max(1, len(own))

    @cached_property
    def _model(self) -> Model:
        """The one that matching used, so that the prompt's vector is at hand."""
        return (
            MULTILINGUAL
            if self.match.model == self.encoder.source(MULTILINGUAL).label
            and not is_english(self.match.prompt)
            else ENGLISH
        )

    @cached_property
    def _wording(self) -> list[Reading]:
        """A cue that the selected function's own text shares is the function's, as "mail" is sendMail's."""
        function = self.match.selected
        own = set(terms(f"{function.name} {function.description}")) if function else set()
        return [
            Reading(reading.intent, 0.0, "") if own.intersection(terms(reading.cue)[-1:]) else reading
            for reading in by_wording(self.match.prompt)
        ]

    @cached_property
    def _is_plainly_a_call(self) -> bool:
        is_sure = self.match.selected is not None and self.match.confidence is Confidence.CONFIDENT
        return is_sure and not any(r.cue and self._declared(r.intent.capabilities) for r in self._wording)

    @cached_property
    def _readings(self) -> list[Reading]:
        """Best first. An intent that no declared capability serves counts only when it is asked for outright."""
        readings = self._wording
        if self.match.model and not self._is_plainly_a_call:
            try:
                readings = with_meaning(readings, self.match.prompt, self.encoder, self._model, self.wait)
            except ModelUnavailable:
                pass
        possible = [
            r for r in readings if r.cue or not r.intent.capabilities or self._declared(r.intent.capabilities)
        ]
        return sorted(possible, key=lambda reading: -reading.score)

    @cached_property
    def _coverage(self) -> dict[Capability, tuple[float, tuple[str, ...]]]:
        """For each source at hand, the most of the prompt's subject that one passage has, and those words."""
        found = {}
        for capability in filter(self._has_documents, self.agent.capabilities):
            subject = " ".join(subject_words(capability.name, self.match.prompt))
            hits = self.index.glance(self.project, capability).lexical.search(subject, 5)
            found[capability] = max(((hit.coverage, hit.words) for hit in hits), default=(0.0, ()))
        return found

    @cached_property
    def _holders(self) -> list[Capability]:
        fewest = 2 if self.match.selected else 1
        holders = [
            c
            for c, (share, words) in self._coverage.items()
            if share >= _HOLDS_ANSWER and len(words) >= fewest
        ]
        return sorted(holders, key=lambda capability: -self._coverage[capability][0])


def _asks(reading: Reading) -> str:
    if reading.cue:
        return f'The prompt asks for {reading.intent.wants} ("{reading.cue}")'
    return f"The prompt reads like a request for {reading.intent.wants}"


def _subject_texts(agent: Agent) -> tuple[str, ...]:
    texts = (f"{agent.name}. {agent.description}", agent.instructions, *(s.text for s in agent.starters[:12]))
    return tuple(text[:300] for text in texts if text.strip())


@lru_cache(maxsize=64)
def _collection(model: Model, texts: tuple[str, ...]) -> Collection:
    return Collection(model, texts)
