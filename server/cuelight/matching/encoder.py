"""The sentence models, as the rest of the server sees them. Safe to call from any thread."""

import hashlib
import importlib.util
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from enum import Enum
from functools import cached_property
from typing import Any, Self, cast

from attrs import field, frozen

from cuelight.matching.messages import (
    Alignment,
    Loaded,
    LoadFailed,
    Loading,
    ModelAbsent,
    ModelNotReady,
    ModelStatus,
    ModelUnavailable,
    NotDownloaded,
    State,
    UnknownCollection,
)
from cuelight.matching.models import ENGLISH, Model, Source, source_of
from cuelight.matching.process import WorkerDied, WorkerProcess
from cuelight.matching.turnstile import Turnstile

# In characters. A batch is the longest that a turn can be kept waiting.
_SMALL_BATCH = 600
_LARGE_BATCH = 4000
_KEEPS_STOPPING = "The model's process keeps stopping. The machine may be short of memory."


class Wait(Enum):
    """How long a caller will wait, as a number of characters to encode."""

    BRIEFLY = 6000
    """For a prompt or an edited description, but not for a model to load."""
    FULLY = None


@frozen(eq=False)
class Collection:
    """Texts whose vectors the worker keeps at hand. Make one, and use it for many queries."""

    model: Model
    texts: tuple[str, ...] = field(converter=tuple[str, ...])
    groups: tuple[Sequence[int], ...] = ()
    """Positions of texts whose words are compared with a query's words together."""

    @property
    def by_word(self) -> bool:
        return bool(self.groups)

    @cached_property
    def key(self) -> bytes:
        return hashlib.sha256(repr((self.texts, self.groups)).encode()).digest()


class Encoder:
    """Starts its worker on first use, and again after it dies.

    Methods raise ModelUnavailable when the model cannot be had, and its subclass ModelNotReady when the
    answer would take longer than `wait` allows.
    """

    def __init__(self, *, download: bool = True) -> None:
        """The editor passes `download=False`, so that it can ask before it fetches a gigabyte."""
        self._may_download = download
        self._listeners: list[Callable[[ModelStatus], None]] = []
        self._sources: dict[Model, Source] = {}
        self._statuses: dict[str, ModelStatus] = {}
        self._worker: WorkerProcess | None = None
        self._downloader: WorkerProcess | None = None
        self._downloading = threading.Lock()
        self._turnstile = Turnstile()
        self._starting_or_closing = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def worker_pid(self) -> int | None:
        return self._worker.pid if self._worker else None

    @property
    def state(self) -> State:
        return self.status().state

    def add_listener(self, listener: Callable[[ModelStatus], None]) -> None:
        """Called, on any thread, when the status of the main model changes."""
        self._listeners.append(listener)

    def source(self, model: Model) -> Source:
        if model not in self._sources:
            self._sources[model] = source_of(model)
        return self._sources[model]

    def status(self, model: Model = ENGLISH) -> ModelStatus:
        source = self.source(model)
        return self._statuses.get(source.name) or ModelStatus("idle", source.label)

    def start(self, model: Model = ENGLISH) -> None:
        """Loads the model in the background. After a failure, this tries again."""
        if self.status(model).state not in ("starting", "ready") and not self._closed:
            self._report(self.source(model), ModelStatus("starting", self.source(model).label))
            threading.Thread(target=self._load_quietly, args=(model,), daemon=True).start()

    def load(self, model: Model = ENGLISH) -> None:
        self._call(model, Wait.FULLY, "load")

    def encode(self, model: Model, texts: Sequence[str], *, by_word: bool = False) -> None:
        """Fills the cache in large batches, which is quickest."""
        for _ in self._fill(model, texts, by_word, _LARGE_BATCH):
            pass

    def index(
        self,
        collection: Collection,
        on_progress: Callable[[int, int], None] = lambda done, total: None,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> bool:
        """Encodes what is not cached, in small batches that give way to other calls. False if cancelled."""
        if cancelled():
            return False
        for done, total in self._fill(collection.model, collection.texts, collection.by_word, _SMALL_BATCH):
            on_progress(done, total)
            if cancelled():
                return False
        self._hold(collection, Wait.FULLY, urgent=False)
        return True

    def align(self, collection: Collection, query: str, wait: Wait = Wait.FULLY) -> Alignment:
        """For a collection with groups."""
        return cast(Alignment, self._ask(collection, wait, "align", query))

    def near_pairs(self, collection: Collection, least: float) -> list[tuple[int, int, float]]:
        """The positions of the texts whose cosine with each other is at least so high."""
        return cast(list[tuple[int, int, float]], self._ask(collection, Wait.FULLY, "near_pairs", least))

    def compare(self, collection: Collection, query: str, wait: Wait = Wait.FULLY) -> list[float]:
        """The cosine of the query with each text."""
        return cast(list[float], self._ask(collection, wait, "compare", query) if collection.texts else [])

    def search(
        self, collection: Collection, query: str, limit: int, wait: Wait = Wait.FULLY
    ) -> list[tuple[int, float]]:
        """The positions and cosines of the nearest texts, best first."""
        nearest = self._ask(collection, wait, "search", query, limit) if collection.texts else []
        return cast(list[tuple[int, float]], nearest)

    def vectors(self, model: Model, texts: Sequence[str], wait: Wait = Wait.FULLY) -> list[list[float]]:
        return cast(list[list[float]], self._call(model, wait, "vectors", list(texts), wait.value))

    def close(self) -> None:
        with self._starting_or_closing:
            self._closed = True
            processes = (self._worker, self._downloader)
        for process in filter(None, processes):
            process.stop()

    def _ask(self, collection: Collection, wait: Wait, method: str, *arguments: object) -> Any:
        for _ in range(3):
            try:
                return self._call(collection.model, wait, method, collection.key, *arguments, wait.value)
            except UnknownCollection:
                if wait is Wait.FULLY:
                    self.encode(collection.model, collection.texts, by_word=collection.by_word)
                self._hold(collection, wait, urgent=True)
        raise ModelUnavailable(_KEEPS_STOPPING)

    def _hold(self, collection: Collection, wait: Wait, *, urgent: bool) -> None:
        contents = (collection.key, collection.texts, collection.groups)
        self._call(collection.model, wait, "hold", *contents, wait.value, urgent=urgent)

    def _fill(
        self, model: Model, texts: Sequence[str], by_word: bool, size: int
    ) -> Iterator[tuple[int, int]]:
        texts = list(dict.fromkeys(texts))
        missing: list[str] = []
        for start in range(0, len(texts), 1000):
            missing += self._call(
                model, Wait.FULLY, "uncached", texts[start : start + 1000], by_word, urgent=False
            )
        done = 0
        for batch in _batches(missing, size):
            self._call(model, Wait.FULLY, "encode", batch, by_word, urgent=False)
            done += len(batch)
            yield done, len(missing)

    def _call(self, model: Model, wait: Wait, method: str, *arguments: object, urgent: bool = True) -> Any:
        source = self.source(model)
        try:
            try:
                return self._send(source, wait, urgent, method, arguments)
            except NotDownloaded:
                if not self._may_download:
                    raise
                if wait is not Wait.FULLY:
                    raise ModelNotReady(f"{source.label} is being downloaded.") from None
                self._download(model)
                return self._send(source, wait, urgent, method, arguments)
        except ModelNotReady:
            if (status := self.status(model)).unavailable:
                raise ModelUnavailable(status.reason) from None
            self.start(model)
            raise
        except ModelUnavailable as error:
            state: State = "absent" if isinstance(error, ModelAbsent) else "failed"
            self._report(source, ModelStatus(state, source.label, str(error)))
            raise

    def _send(
        self, source: Source, wait: Wait, urgent: bool, method: str, arguments: Sequence[object]
    ) -> Any:
        def on_event(event: Loading | Loaded) -> None:
            # The first load imports torch, which takes seconds. Later ones are worth waiting for.
            self._turnstile.set_slow(isinstance(event, Loading) and not self._has_loaded())
            state: State = "starting" if isinstance(event, Loading) else "ready"
            self._report(source, ModelStatus(state, source.label))

        with self._turnstile.enter(urgent=urgent, patient=wait is Wait.FULLY):
            for _ in range(2):
                worker = self._running_worker()
                try:
                    return worker.call(method, source, *arguments, on_event=on_event)
                except WorkerDied:
                    self._forget(worker)
                except LoadFailed:
                    if not self._has_loaded():
                        self._forget(worker)  # A half-imported library would spoil the next attempt.
                    raise
                except KeyboardInterrupt:
                    self._forget(worker)  # Its answer would go to the next caller.
                    raise
        raise ModelUnavailable(_KEEPS_STOPPING)

    def _running_worker(self) -> WorkerProcess:
        with self._starting_or_closing:
            if self._closed:
                raise ModelUnavailable("The model has been shut down.")
            if self._worker is None:
                importlib.invalidate_caches()  # The editor installs it while the server runs.
                if not importlib.util.find_spec("sentence_transformers"):
                    raise ModelAbsent("sentence-transformers is not installed.")
                self._worker = WorkerProcess()
            return self._worker

    def _has_loaded(self) -> bool:
        return any(status.state == "ready" for status in self._statuses.values())

    def _forget(self, worker: WorkerProcess) -> None:
        worker.stop()
        self._worker = None
        self._statuses = {name: status for name, status in self._statuses.items() if status.state != "ready"}

    def _download(self, model: Model) -> None:
        """A second process downloads, so that the worker stays offline and free to answer."""
        source = self.source(model)
        with self._downloading:
            # Otherwise each prompt of a batch would wait for the network to fail again.
            if (status := self.status(model)).state == "failed" or self._closed:
                raise ModelUnavailable(status.reason or "The model has been shut down.")
            self._report(source, ModelStatus("starting", source.label, f"Downloading {source.label}."))
            self._downloader = WorkerProcess(online=True)
            try:
                self._downloader.call("download", source, on_event=lambda event: None)
            except WorkerDied:
                raise ModelUnavailable(f"The download of {source.label} was stopped.") from None
            finally:
                self._downloader.stop()

    def _load_quietly(self, model: Model) -> None:
        with suppress(ModelUnavailable):  # The status has the reason.
            self.load(model)
            self._report(self.source(model), ModelStatus("ready", self.source(model).label))

    def _report(self, source: Source, status: ModelStatus) -> None:
        if self._statuses.get(source.name) != status:
            self._statuses = {**self._statuses, source.name: status}
            if source == self.source(ENGLISH) and not self._closed:
                for listener in self._listeners:
                    listener(status)


def _batches(texts: Sequence[str], characters: int) -> Iterator[list[str]]:
    batch: list[str] = []
    for text in sorted(texts, key=len):
        if batch and len(text) * (len(batch) + 1) > characters:
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch
