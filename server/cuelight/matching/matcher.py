"""Ranks an agent's functions for a prompt, and selects one or none."""

from collections.abc import Iterable

from cuelight.matching.encoder import Collection, Encoder, Wait
from cuelight.matching.lexical import LexicalIndex, words
from cuelight.matching.messages import ModelUnavailable
from cuelight.matching.models import ENGLISH
from cuelight.matching.result import Confidence, ConfusablePair, Explanation, Match, Ranked, Tier
from cuelight.project.model import Agent, Function


class Matcher:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder

    def match(self, agent: Agent, prompt: str, *, wait: bool) -> Match:
        texts = _texts(agent)
        scores = [0.0] * len(texts)
        for hit in LexicalIndex(texts).search(prompt, len(texts)):
            scores[hit.position] = 0.5 * hit.coverage
        model, notice = None, ""
        try:
            cosines = self.encoder.compare(
                Collection(ENGLISH, texts), prompt, Wait.FULLY if wait else Wait.BRIEFLY
            )
            scores = [
                max(0.0, 0.8 * cosine + 0.4 * score) for cosine, score in zip(cosines, scores, strict=True)
            ]
            model = self.encoder.status().model
        except ModelUnavailable as error:
            notice = str(error)
        order = sorted(zip(scores, agent.functions, strict=True), key=lambda pair: -pair[0])
        ranking = tuple(
            Ranked(function, score, Tier.DESCRIPTION if place < 5 and score > 0.12 else None, True)
            for place, (score, function) in enumerate(order)
        )
        matched = tuple(ranked for ranked in ranking if ranked.tier)
        selected = matched[0].function if matched else None
        return Match(prompt, ranking, matched, selected, Confidence.LIKELY, model, notice, _explain)

    def prepare(self, turns: Iterable[tuple[Agent, str]]) -> None:
        self.encoder.encode(ENGLISH, [text for agent, prompt in turns for text in (*_texts(agent), prompt)])

    def known(self, agent: Agent, prompt: str) -> Match | None:
        return None

    def confusable(self, agent: Agent) -> list[ConfusablePair]:
        return []


def _texts(agent: Agent) -> list[str]:
    return [f"{' '.join(words(function.name))}. {function.description}" for function in agent.functions]


def _explain(match: Match, function: Function) -> Explanation:
    own = next(ranked for ranked in match.ranking if ranked.function is function)
    rival = next((ranked for ranked in match.ranking if ranked is not own), None)
    margin = own.score - (rival.score if rival else 0)
    reason = f"It scores {own.score:.2f}."
    return Explanation(reason, (), rival and rival.function, margin, function.description_node.span)
