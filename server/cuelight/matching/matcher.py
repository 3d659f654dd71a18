"""Ranks an agent's functions for a prompt, and selects one or none."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from weakref import WeakKeyDictionary

from attrs import Factory, define

from cuelight.matching.confusion import LEAST_COSINE, confusable_pairs
from cuelight.matching.decision import decide
from cuelight.matching.encoder import Collection, Encoder, Wait
from cuelight.matching.features import blend
from cuelight.matching.heads import MODELS_OF_HEAD, load_head
from cuelight.matching.language import is_english
from cuelight.matching.messages import ModelNotReady, ModelUnavailable
from cuelight.matching.models import ENGLISH, MODELS, MULTILINGUAL, Model
from cuelight.matching.profile import Profile
from cuelight.matching.result import ConfusablePair, Match
from cuelight.project.model import Agent

# For each agent, in ranked functions: about 25 MB.
_REMEMBERED = 25_000


@define
class _Memory:
    profile: Profile
    matches: OrderedDict[str, Match] = Factory(OrderedDict)


class Matcher:
    """Safe to call from any thread. What it keeps about an agent goes when the snapshot does."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self._memories: WeakKeyDictionary[Agent, _Memory] = WeakKeyDictionary()
        self._lock = threading.Lock()
        self._indexing: set[tuple[Model, bytes]] = set()

    def match(self, agent: Agent, prompt: str, *, wait: bool) -> Match:
        """Without `wait`, it is lexical while the model loads or reads the agent for the first time."""
        if (known := self.known(agent, prompt)) and not known.notice:
            return known
        memory, notice = self._memory(agent), ""
        profile = memory.profile
        for head in self._heads(profile, prompt):
            collections = [profile.collection(model) for model in MODELS_OF_HEAD[head]]
            try:
                alignments = [
                    self.encoder.align(c, prompt, Wait.FULLY if wait else Wait.BRIEFLY) for c in collections
                ]
                break
            except ModelUnavailable as error:
                notice = notice or str(error)
                if isinstance(error, ModelNotReady):
                    self._index_later(collections)
        label = self.encoder.source(collections[0].model).label if collections else None
        if label and notice:
            notice = f"{notice.rstrip('.')}. The English model stood in, and is poor at other languages."
        match = decide(load_head(head), profile, prompt, blend(alignments), label, notice)
        with self._lock:
            memory.matches[prompt] = match
            if len(memory.matches) > _REMEMBERED / (len(profile.functions) + 20):
                memory.matches.popitem(last=False)
        return match

    def known(self, agent: Agent, prompt: str) -> Match | None:
        """The last match for this snapshot and prompt. Never waits for the model."""
        with self._lock:
            memory = self._memories.get(agent)
            return memory.matches.get(prompt) if memory else None

    def prepare(self, turns: Iterable[tuple[Agent, str]]) -> None:
        """Encodes in batches all that these turns need. Raises ModelUnavailable."""
        needed: defaultdict[tuple[Profile, Model], list[str]] = defaultdict(list)
        for agent, prompt in turns:
            profile = self._memory(agent).profile
            for model in MODELS_OF_HEAD[self._heads(profile, prompt)[0]]:
                needed[profile, model].append(prompt)
        texts: defaultdict[Model, list[str]] = defaultdict(list)
        for (profile, model), prompts in needed.items():
            texts[model] += [*profile.texts, *prompts]
        for model in sorted(texts, key=MODELS.index):  # So that a failure of the last spoils the least.
            self.encoder.encode(model, texts[model], by_word=True)

    def confusable(self, agent: Agent) -> list[ConfusablePair]:
        """Waits for the model. Without it, finds only the functions that share a description."""
        profile = self._memory(agent).profile
        texts = [function.description[:400] or function.name for function in agent.functions]
        first_with: dict[str, int] = {}
        near = [(first_with[t], n, 1.0) for n, t in enumerate(texts) if first_with.setdefault(t, n) != n]
        if len(texts) > 1:
            wholes = [profile.texts[function.whole] for function in profile.functions]
            collection = Collection(ENGLISH if profile.is_english else MULTILINGUAL, wholes)
            with suppress(ModelUnavailable):
                for model in MODELS_OF_HEAD[self._heads(profile, "")[0]]:
                    self.encoder.index(profile.collection(model))  # In small batches, and turns need it too.
                near += self.encoder.near_pairs(collection, LEAST_COSINE)
        return confusable_pairs(profile, near)

    def _memory(self, agent: Agent) -> _Memory:
        with self._lock:
            memory = self._memories.get(agent)
        if memory is None:
            memory = _Memory(Profile(agent))  # Outside the lock, which hovers take.
            with self._lock:
                memory = self._memories.setdefault(agent, memory)
        return memory

    def _heads(self, profile: Profile, prompt: str) -> list[str]:
        """The heads to try, best first. A probe suits only the model that it was trained on."""

        def has(model: Model) -> bool:
            return self.encoder.source(model).name == model.name

        heads = ["english" if has(ENGLISH) else "other_model", "lexical"]
        if has(MULTILINGUAL) and not (profile.is_english and is_english(prompt[:1000])):
            heads.insert(0, "multilingual")
        return heads

    def _index_later(self, collections: Sequence[Collection]) -> None:
        def index() -> None:
            with suppress(ModelUnavailable):  # The next match reports it.
                for collection in fresh:
                    self.encoder.index(collection)
            with self._lock:
                self._indexing -= {(each.model, each.key) for each in fresh}

        with self._lock:
            fresh = [each for each in collections if (each.model, each.key) not in self._indexing]
            self._indexing |= {(each.model, each.key) for each in fresh}
        threading.Thread(target=index, daemon=True).start()
