"""The labelled turns that the heads learn from, with the evidence that the product would have."""

import random
from collections.abc import Iterator, Sequence
from functools import cache

from attrs import frozen
from corpus import AgentSpec, Prompt, read_agents, read_general
from projects import load_agent

from cuelight.matching.encoder import Encoder
from cuelight.matching.features import blend
from cuelight.matching.messages import Alignment
from cuelight.matching.models import Model
from cuelight.matching.profile import Profile

FOLDS = 5
_GENERAL_PER_AGENT = 4
_STRAYS_PER_AGENT = 8


@frozen
class Example:
    profile: Profile
    prompt: Prompt
    expected: str | None
    fold: int
    """An agent and all its prompts are in one fold, so that cross-validation tests on unseen agents."""

    @property
    def answer(self) -> int:
        return [each.function.name for each in self.profile.functions].index(self.expected)


@cache
def agents() -> list[tuple[AgentSpec, Profile]]:
    return [(spec, Profile(load_agent(spec))) for spec in read_agents()]


def examples(languages: Sequence[str]) -> Iterator[Example]:
    """Each agent's own prompts, plus general ones and other agents' as prompts that need no function."""
    chance = random.Random(0)
    general = read_general()
    for number, (spec, profile) in enumerate(agents()):
        fold = number % FOLDS
        own = [prompt for prompt in spec.prompts if prompt.language in languages]
        yield from (Example(profile, prompt, prompt.function, fold) for prompt in own)
        unwanted = chance.sample(
            [p for p in general[fold::FOLDS] if p.language in languages], _GENERAL_PER_AGENT
        )
        # A wide catalogue, or one that searches the web, may well have an answer to any prompt.
        if len(spec.functions) < 20 and all(function.name != "web_search" for function in spec.functions):
            others = [p for other, _ in agents()[fold::FOLDS] if other is not spec for p in other.prompts]
            # A short prompt, such as "close 412", may fit many agents.
            strays = [p for p in others if p.function and p.language in languages and p.text.count(" ") > 3]
            unwanted += chance.sample(strays, _STRAYS_PER_AGENT)
        yield from (Example(profile, prompt, None, fold) for prompt in unwanted)


def align(encoder: Encoder, models: Sequence[Model], turns: Sequence[Example]) -> list[Alignment | None]:
    texts = [*(turn.prompt.text for turn in turns), *(text for _, each in agents() for text in each.texts)]
    for model in models:
        encoder.encode(model, texts, by_word=True)
    return [
        blend([encoder.align(turn.profile.collection(m), turn.prompt.text) for m in models]) for turn in turns
    ]
