"""The worker's methods. A model is loaded only when a vector is not in the cache."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cuelight.matching.download import fetch, first_line, local_folder
from cuelight.matching.messages import (
    Loaded,
    Loading,
    ModelNotReady,
    ModelUnavailable,
    NotDownloaded,
    UnknownCollection,
)
from cuelight.matching.models import Source, cache_folder
from cuelight.matching.worker.cache import VectorCache

Matrix = NDArray[np.float32]

_HELD_BYTES = 256 * 2**20
_SAVE_EVERY = 256


class Service:
    """`patience` is how many characters a caller will wait to have encoded; None is any, and a load too."""

    def __init__(self, send: Callable[[object], None]) -> None:
        self._send = send
        self._cache = VectorCache(cache_folder() / "vectors-1.sqlite")
        self._models: dict[str, Any] = {}
        self._held: OrderedDict[tuple[str, bytes], Matrix] = OrderedDict()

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
            from sentence_transformers import SentenceTransformer

            model = SentenceTransformer(str(folder), device="cpu", local_files_only=True)
            model.encode("The first call is slow.", show_progress_bar=False)
        except Exception as error:
            raise ModelUnavailable(f"{source.label} could not be loaded: {first_line(error)}") from None
        self._models[source.name] = model
        self._send(Loaded(source.name))

    def uncached(self, source: Source, texts: Sequence[str]) -> list[str]:
        cached = self._cache.read(source.name, texts)
        return [text for text in dict.fromkeys(texts) if text not in cached]

    def encode(self, source: Source, texts: Sequence[str], patience: int | None) -> None:
        self._vectors(source, texts, patience)

    def vectors(self, source: Source, texts: Sequence[str], patience: int | None) -> list[list[float]]:
        return list(self._vectors(source, texts, patience).tolist())

    def hold(self, source: Source, key: bytes, texts: Sequence[str], patience: int | None) -> None:
        self._held[source.name, key] = self._vectors(source, texts, patience)
        while len(self._held) > 1 and (
            len(self._held) > 64 or sum(matrix.nbytes for matrix in self._held.values()) > _HELD_BYTES
        ):
            self._held.popitem(last=False)

    def compare(self, source: Source, key: bytes, query: str, patience: int | None) -> list[float]:
        return list(self._cosines(source, key, query, patience).tolist())

    def search(
        self, source: Source, key: bytes, query: str, limit: int, patience: int | None
    ) -> list[tuple[int, float]]:
        cosines = self._cosines(source, key, query, patience)
        return [(int(row), float(cosines[row])) for row in np.argsort(-cosines, kind="stable")[:limit]]

    def _cosines(self, source: Source, key: bytes, query: str, patience: int | None) -> Matrix:
        if (source.name, key) not in self._held:
            raise UnknownCollection
        self._held.move_to_end((source.name, key))
        cosines: Matrix = self._held[source.name, key] @ self._vectors(source, [query], patience)[0]
        return cosines

    def _vectors(self, source: Source, texts: Sequence[str], patience: int | None) -> Matrix:
        found = self._cache.read(source.name, texts)
        missing = sorted((text for text in dict.fromkeys(texts) if text not in found), key=len)
        if missing and patience is not None:
            if source.name not in self._models:
                raise ModelNotReady("The model is starting.")
            if sum(map(len, missing)) > patience:
                raise ModelNotReady("The model is still reading the texts.")
        for start in range(0, len(missing), _SAVE_EVERY):
            some = missing[start : start + _SAVE_EVERY]
            fresh = dict(zip(some, self._encode(source, some), strict=True))
            self._cache.write(source.name, fresh)
            found |= fresh
        # Fresh vectors are rounded like stored ones, so that the cache never changes an answer.
        return np.array([np.frombuffer(found[text], np.float16) for text in texts], np.float32)

    def _encode(self, source: Source, texts: Sequence[str]) -> list[bytes]:
        self.load(source)
        # Half a surrogate pair is valid in JSON, and the tokenizer refuses it.
        clean = [text.encode(errors="replace").decode() for text in texts]
        vectors = self._models[source.name].encode(clean, normalize_embeddings=True, show_progress_bar=False)
        return [vector.astype(np.float16).tobytes() for vector in vectors]
