"""Chooses between capabilities, the selected function, both and neither.

Three questions are asked in turn. Does the prompt ask for a capability's work? Does a local source have
the prompt's words? Is it the kind of question that one of the sources could answer?
"""

import re
from collections.abc import Sequence

from attrs import frozen

from cuelight.knowledge.evidence import Evidence
from cuelight.knowledge.intents import Fit, intents
from cuelight.knowledge.scopes import declared_scopes
from cuelight.matching.result import Confidence
from cuelight.orchestrator.records import CapabilityChoice
from cuelight.project.model import Capability

# Set on the tuning part of benchmarks/knowledge/choices.jsonl.
_NEAR_BEST = 0.15
_CLEAR_LEAD = 0.05
_FITS_WELL = 0.22
_FITS_BETTER_THAN_FUNCTION = 0.26
_DECISIVE_LEAD = 0.2
_BARELY_RELEVANT = 0.67
_NEAR_TOPIC = 0.18
_ON_TOPIC = 0.27
_WELL_ON_TOPIC = 0.45
# Shares of the prompt's subject that a source's best passage has.
_HOLDS_ANSWER = 0.7
_HOLDS_NOTHING = 0.25

_ORGANISATION = ("OneDriveAndSharePoint", "EmbeddedKnowledge", "GraphConnectors", "Dataverse")
_PERSONAL = ("Email", "TeamsMessages", "Meetings", "People")
# Another source may well have these answers, so an agent that lacks the capability can still help.
_ANSWERED_ELSEWHERE = ("files", "web", "records", "people")
_NEEDS_NO_SOURCE = ("talk", "writing")
_QUESTION = re.compile(r"[?？]|^\W*(wh\w+|how|is|are|can|may|do|does|should|explain|tell)\b", re.IGNORECASE)
_GENERAL = (*_NEEDS_NO_SOURCE, "trivia", "advice")
_SECOND_REQUEST = re.compile(r"\b(and|then|also|plus)\b|[;?.] +\w", re.IGNORECASE)


@frozen
class _Verdict:
    capabilities: Sequence[Capability]
    reason: str
    replaces_function: bool = False


def choose(evidence: Evidence) -> CapabilityChoice:
    if evidence.is_plainly_a_call and not _holders(evidence):
        return CapabilityChoice((), True, "The prompt is for a function, and asks for no capability.")
    verdict = _asked_for(evidence) or _held(evidence) or _not_declared(evidence) or _suited(evidence)
    reason = verdict.reason
    if not evidence.has_meaning:
        reason += " This was judged by words alone, without the model."
    return CapabilityChoice(tuple(dict.fromkeys(verdict.capabilities)), not verdict.replaces_function, reason)


def _asked_for(evidence: Evidence) -> _Verdict | None:
    """Mail, a chart, documents: what the prompt asks for by name, or in words very like that."""
    best, match = evidence.fits[0], evidence.match
    asked = [fit for fit in evidence.fits if fit.cue and fit.score > best.score - _NEAR_BEST]
    if not best.cue and best.score >= _FITS_WELL and (not match.selected or _outweighs_function(evidence)):
        asked.insert(0, best)
    served = [fit for fit in asked if evidence.declared(fit.intent.capabilities)]
    if not served:
        return None
    first, has_two_requests = served[0], bool(_SECOND_REQUEST.search(match.prompt))
    if not has_two_requests:
        # "The deck that Ana mailed" is one job, but "chart the figures in Ana's mail" is still two.
        served = [
            fit for fit in served if fit is first or "computing" in (fit.intent.name, first.intent.name)
        ]
    chosen = [c for fit in served for c in _narrowed(evidence, evidence.declared(fit.intent.capabilities))]
    if not first.cue:
        # It is a guess, and a source with the answer at hand must not lose to a guess.
        is_sure = first.intent.name in ("computing", "image") and _lead(evidence) >= _CLEAR_LEAD
        chosen += _holders(evidence) or ([] if is_sure else _at_hand(evidence, _ORGANISATION))
    feeds_it = first.intent.name == "computing" and _is_about_function(evidence)
    is_plain = first.cue or _lead(evidence) >= _DECISIVE_LEAD or match.relevance < _BARELY_RELEVANT
    replaces = bool(is_plain) and not (has_two_requests or feeds_it) and _outweighs_function(evidence)
    return _Verdict(chosen, " ".join(f"{_asks(fit)}." for fit in served), replaces)


def _held(evidence: Evidence) -> _Verdict | None:
    best = evidence.fits[0]
    if best.cue and best.intent.name in _NEEDS_NO_SOURCE:
        return None
    holders = _holders(evidence)
    if not holders:
        return None
    words = ", ".join(evidence.contents[holders[0]].words[:6])
    sources = _narrowed(evidence, [*holders, *_at_hand(evidence, _ORGANISATION)])
    reason = f"A passage in {holders[0].name} has the prompt's words ({words})."
    return _Verdict(sources, reason, _outweighs_function(evidence))


def _not_declared(evidence: Evidence) -> _Verdict | None:
    best = evidence.fits[0]
    if not best.cue or not best.intent.capabilities or best.intent.name in _ANSWERED_ELSEWHERE:
        return None
    # To an agent that documents a mail client, a question about mail is not a request for the user's own.
    if not evidence.match.selected and _about_its_subject(evidence, _ON_TOPIC):
        return None
    return _Verdict((), f"{_asks(best)}, but the agent does not declare {best.intent.capabilities[0]}.")


def _suited(evidence: Evidence) -> _Verdict:
    """The sources that could know the answer to a question that names none."""
    best, function = evidence.fits[0], evidence.match.selected
    kind = best.intent.name if function else _kind_of(evidence)
    asks = _asks(best) if kind == best.intent.name else f"The prompt seems to ask for {intents()[kind].wants}"
    if function and not (kind == "company" and _outweighs_function(evidence)):
        return _Verdict((), f"The prompt is for {function.name}, and asks for no capability.")
    if sources := _narrowed(evidence, _sources_for(evidence, kind)):
        return _Verdict(sources, f"{asks}, and {' or '.join(c.name for c in sources)} may hold the answer.")
    return _Verdict((), f"{asks}, which needs none of the agent's capabilities.")


def _kind_of(evidence: Evidence) -> str:
    """The best intent, unless it is a weak guess that matching or the agent's own subject contradicts."""
    kind = evidence.fits[0].intent.name
    if kind == "trivia" and not evidence.match.general and evidence.on_topic >= _NEAR_TOPIC:
        return "lookup"
    if _is_sure(evidence) or (evidence.has_meaning and evidence.match.general == (kind in _GENERAL)):
        return kind
    return "advice" if evidence.match.general else "lookup"


def _sources_for(evidence: Evidence, kind: str) -> list[Capability]:
    """Sources at hand are searched readily: a search that finds nothing costs less than a missed answer."""
    organisation, web = evidence.declared(_ORGANISATION), evidence.declared(["WebSearch"])
    at_hand = _at_hand(evidence, [*_ORGANISATION, "WebSearch"])
    own_sites = [source for source in web if source in at_hand or declared_scopes(source)]
    is_sure = _is_sure(evidence)
    if kind in _NEEDS_NO_SOURCE:
        return [] if is_sure else at_hand or _about_its_subject(evidence, _WELL_ON_TOPIC)
    if kind == "trivia":
        whole_web = [source for source in web if not declared_scopes(source)]
        is_near = not is_sure or evidence.on_topic >= _NEAR_TOPIC
        return [*(at_hand if is_near else ()), *_about_its_subject(evidence, _NEAR_TOPIC)] or whole_web
    if kind == "advice":
        return [*at_hand, *_about_its_subject(evidence, _ON_TOPIC)]
    if kind == "task" and evidence.agent.functions:
        return at_hand
    if kind == "company":
        return [*organisation, *at_hand] or own_sites or evidence.declared(_PERSONAL)
    return [*organisation, *own_sites] or web or _at_hand(evidence, _PERSONAL)


def _narrowed(evidence: Evidence, candidates: Sequence[Capability]) -> list[Capability]:
    """Of sources that would all do, those that the prompt, contents, scopes or instructions favour."""
    sources = list(dict.fromkeys(candidates))
    if len(sources) < 2:
        return sources
    holders = [source for source in _holders(evidence) if source in sources]
    if named := list(filter(evidence.is_named, sources)):
        return list(dict.fromkeys([*named, *holders]))
    if holders:
        return [c for c in sources if (hit := evidence.contents.get(c)) and hit.coverage >= _HOLDS_NOTHING]
    if evidence.match.selected or any(map(evidence.has_documents, sources)):
        return sources
    guidance = {source: evidence.guidance(source) for source in sources}
    best = max(guidance.values())
    return [source for source in sources if best < _WELL_ON_TOPIC or guidance[source] > best - _NEAR_BEST]


def _holders(evidence: Evidence) -> list[Capability]:
    """The sources with a passage that has nearly all of the prompt's subject, best first."""
    if evidence.match.selected and not _QUESTION.search(evidence.match.prompt):
        return []  # A command is for the function, whatever the documents say of its subject.
    fewest_words = 2 if evidence.match.selected else 1
    ranked = sorted(evidence.contents.items(), key=lambda pair: -pair[1].coverage)
    return [c for c, hit in ranked if hit.coverage >= _HOLDS_ANSWER and len(hit.words) >= fewest_words]


def _at_hand(evidence: Evidence, names: Sequence[str]) -> list[Capability]:
    return list(filter(evidence.has_documents, evidence.declared(names)))


def _about_its_subject(evidence: Evidence, least: float) -> list[Capability]:
    """The sources whose contents the author picked, if the prompt is about what they were picked for."""
    picked = filter(declared_scopes, evidence.declared([*_ORGANISATION, "WebSearch"]))
    return [source for source in picked if max(evidence.on_topic, evidence.guidance(source)) >= least]


def _lead(evidence: Evidence) -> float:
    """Of the best intent, over the next that would lead to other sources."""
    best, *others = evidence.fits
    alike = {"files", "company"}
    return best.score - next(fit.score for fit in others if {fit.intent.name, best.intent.name} != alike)


def _is_sure(evidence: Evidence) -> bool:
    best = evidence.fits[0]
    return bool(best.cue) or (best.score >= _FITS_WELL and _lead(evidence) >= _CLEAR_LEAD)


def _outweighs_function(evidence: Evidence) -> bool:
    best, match = evidence.fits[0], evidence.match
    if not match.selected or not (best.intent.capabilities or best.intent.name == "company"):
        return False
    if match.confidence is Confidence.CONFIDENT:
        return best.likeness >= _FITS_BETTER_THAN_FUNCTION and _lead(evidence) >= _DECISIVE_LEAD
    return best.score >= _FITS_BETTER_THAN_FUNCTION and _lead(evidence) >= _CLEAR_LEAD


def _is_about_function(evidence: Evidence) -> bool:
    function = evidence.match.selected
    return bool(function and function.read_only is not False and evidence.match.explain(function).words)


def _asks(fit: Fit) -> str:
    if fit.cue:
        return f'The prompt asks for {fit.intent.wants} ("{fit.cue.strip()}")'
    return f"The prompt reads like a request for {fit.intent.wants}"
