"""The worker's methods. A model is loaded only when a vector is not in the cache."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any

from cuelight.matching.download import fetch, first_line, local_folder
from cuelight.matching.messages import (
    Alignment,
    Loaded,
    LoadFailed,
    Loading,
    ModelNotReady,
    ModelUnavailable,
    NotDownloaded,
    UnknownCollection,
)
from cuelight.matching.models import Source, cache_folder
from cuelight.matching.worker.cache import VectorCache
from cuelight.matching.worker.encoding import FORMAT, Encoding, encode, load_model, unpack
from cuelight.matching.worker.held import Held

_HELD_BYTES = 256 * 2**20
_MOST_HELD = 64
_BATCH = 32


class Service:
    """`patience` is how many characters a caller will wait to have encoded; None is any, and a load too."""

    def __init__(self, send: Callable[[object], None]) -> None:
        self._send = send
        self._cache = VectorCache(cache_folder() / "vectors.sqlite")
        self._models: dict[str, Any] = {}
        self._held: OrderedDict[tuple[str, bytes], Held] = OrderedDict()

    def download(self, source: Source) -> None:
        try:
            fetch(source)
        except Exception as error:
            raise ModelUnavailable(f"{source.label} could not be downloaded: {first_line(error)}") from None

    def load(self, source: Source) -> None:
        if source.name in self._models:
            return
        folder = local_folder(source)
        if folder is None:
            raise NotDownloaded(
                f"{source.label} is not downloaded. Run: python -m cuelight.matching.download"
            )
        if not (folder / "config.json").exists():
            raise ModelUnavailable(f"CUELIGHT_MODEL names {folder}, which holds no model.")
        self._send(Loading(source.name))
        try:
            model = load_model(folder)
        except Exception as error:
            raise LoadFailed(f"{source.label} could not be loaded: {first_line(error)}") from None
        self._models[source.name] = model
        self._send(Loaded(source.name))

    def uncached(self, source: Source, texts: Sequence[str], by_word: bool) -> list[str]:
        cached = self._cached(source, texts, by_word)
        return [text for text in texts if text not in cached]

    def encode(self, source: Source, texts: Sequence[str], by_word: bool) -> None:
        self._encodings(source, texts, by_word, None)

    def vectors(self, source: Source, texts: Sequence[str], patience: int | None) -> list[list[float]]:
        return [encoding.sentence.tolist() for encoding in self._encodings(source, texts, False, patience)]

    def hold(
        self,
        source: Source,
        key: bytes,
        texts: Sequence[str],
        groups: Sequence[Sequence[int]],
        patience: int | None,
    ) -> None:
        self._held[source.name, key] = Held(self._encodings(source, texts, bool(groups), patience), groups)
        while len(self._held) > 1 and (
            len(self._held) > _MOST_HELD or sum(held.size for held in self._held.values()) > _HELD_BYTES
        ):
            self._held.popitem(last=False)

    def compare(self, source: Source, key: bytes, query: str, patience: int | None) -> list[float]:
        held = self._collection(source, key)
        return list(held.cosines(*self._encodings(source, [query], False, patience)).tolist())

    def search(
        self, source: Source, key: bytes, query: str, limit: int, patience: int | None
    ) -> list[tuple[int, float]]:
        return self._collection(source, key).nearest(
            self._encodings(source, [query], False, patience)[0], limit
        )

    def align(self, source: Source, key: bytes, query: str, patience: int | None) -> Alignment:
        return self._collection(source, key).align(*self._encodings(source, [query], True, patience))

    def near_pairs(
        self, source: Source, key: bytes, least: float, _: int | None
    ) -> list[tuple[int, int, float]]:
        return self._collection(source, key).near_pairs(least)

    def _collection(self, source: Source, key: bytes) -> Held:
        if (source.name, key) not in self._held:
            raise UnknownCollection
        self._held.move_to_end((source.name, key))
        return self._held[source.name, key]

    def _cached(self, source: Source, texts: Sequence[str], by_word: bool) -> dict[str, bytes]:
        found = {} if by_word else self._cache.read(_shelf(source, False), texts)
        return found | self._cache.read(_shelf(source, True), [text for text in texts if text not in found])

    def _encodings(
        self, source: Source, texts: Sequence[str], by_word: bool, patience: int | None
    ) -> list[Encoding]:
        found = self._cached(source, texts, by_word)
        missing = sorted((text for text in dict.fromkeys(texts) if text not in found), key=len)
        if missing and patience is not None:
            if not self._models:  # Only the first load is slow: it imports torch.
                raise ModelNotReady("The model is starting.")
            if len(missing) > 1 and sum(map(len, missing)) > patience:
                raise ModelNotReady("The model is still reading the agent's texts.")
        for start in range(0, len(missing), _BATCH):
            self.load(source)
            batch = missing[start : start + _BATCH]
            fresh = dict(zip(batch, encode(self._models[source.name], batch, by_word), strict=True))
            self._cache.write(_shelf(source, by_word), fresh)
            found |= fresh
        # Fresh vectors take the same way as stored ones, so that the cache never changes an answer.
        return [unpack(found[text]) for text in texts]


def _shelf(source: Source, by_word: bool) -> str:
    return f"{source.name} {FORMAT} {by_word}"
