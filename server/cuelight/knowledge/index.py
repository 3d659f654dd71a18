"""Keeps each source's corpus and vectors up to date, in the caller's thread or in the background."""

import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from weakref import WeakSet

from attrs import define, field

from cuelight.knowledge.corpus import Corpus, read_corpus
from cuelight.knowledge.intents import examples
from cuelight.knowledge.listing import Listing, has_documents, list_documents
from cuelight.knowledge.progress import Cancelled, Progress, Run
from cuelight.knowledge.scopes import describe_scope
from cuelight.knowledge.stand_ins import stand_ins
from cuelight.matching.encoder import Collection, Encoder
from cuelight.matching.messages import ModelUnavailable
from cuelight.matching.models import ENGLISH
from cuelight.project.model import Capability, Project

# A source of this size is read in the time that a turn takes.
_GLANCE_FILES = 100
_GLANCE_BYTES = 2 * 2**20
_POLL_SECONDS = 0.01


@define
class _Shelf:
    private: Mapping[str, str] = field(repr=False)
    """The values that are masked in its corpus."""
    corpus: Corpus = field(factory=Corpus)
    reading: threading.Lock = field(factory=threading.Lock)
    is_large: bool = False


@define
class _Job:
    run: Run
    next_project: Project | None
    """The snapshot for the next pass. Any number of requests during one pass make one more."""
    ended: threading.Event = field(factory=threading.Event)


class Index:
    def __init__(
        self, encoder: Encoder, on_progress: Callable[[Progress], None] | None, *, waits: bool
    ) -> None:
        self.waits = waits
        """Whether a turn reads and encodes what it needs, so that it goes the same way with a cold cache."""
        self._encoder = encoder
        self._on_progress = on_progress
        self._shelves: dict[tuple[Path, str], _Shelf] = {}
        self._encoded: WeakSet[Collection] = WeakSet()
        self._wanted: WeakSet[Collection] = WeakSet()
        self._jobs: dict[Path, _Job] = {}
        self._runs: WeakSet[Run] = WeakSet()
        self._started: dict[Path, object] = {}
        self._cancelled: set[Path] = set()
        self._lock = threading.Lock()

    def new_run(self, root: Path) -> Run:
        run = Run(root, self._on_progress)
        with self._lock:
            self._runs.add(run)
        return run

    def corpus(self, project: Project, capability: Capability) -> Corpus:
        """As it was last read."""
        return self._shelf(project, capability).corpus

    def glance(self, project: Project, capability: Capability) -> Corpus:
        """What is known of a source without a long wait: all of a small one, and a large one as last read."""
        shelf = self._shelf(project, capability)
        if not shelf.is_large and shelf.reading.acquire(blocking=False):
            try:
                listing = list_documents(project, capability, _GLANCE_FILES)
                shelf.is_large = _is_large(listing)
                if not shelf.is_large:
                    shelf.corpus = read_corpus(
                        listing.files, shelf.corpus, shelf.private, Run(project.root), quickly=not self.waits
                    )
            finally:
                shelf.reading.release()
        return shelf.corpus

    def read(self, project: Project, capability: Capability, listing: Listing, run: Run) -> Corpus:
        shelf = self._shelf(project, capability)
        with shelf.reading:
            shelf.is_large = _is_large(listing)
            shelf.corpus = read_corpus(listing.files, shelf.corpus, shelf.private, run)
            return shelf.corpus

    def is_encoded(self, collection: Collection) -> bool:
        return collection in self._encoded or not collection.texts

    def encode(self, collection: Collection, run: Run, message: str = "Indexing passages") -> None:
        """Raises ModelUnavailable or Cancelled."""
        if not self.is_encoded(collection):
            run.advance(message, 0, len(collection.texts))
            self._encoder.index(collection, partial(run.advance, message))
            self._encoded.add(collection)

    def update(self, project: Project, run: Run) -> None:
        """Reads every source first, so that all can be searched by their words as soon as possible."""
        declared = project.agent.capabilities if project.agent else ()
        corpora = [
            self.read(project, capability, list_documents(project, capability), run)
            for capability in declared
            if has_documents(project, capability)
        ]
        if declared:
            with suppress(ModelUnavailable):  # The choice then says that it went by words.
                self.encode(examples(ENGLISH), run, "Preparing to choose capabilities")
        for corpus in corpora:
            for collection in (corpus.collection, corpus.multilingual):
                if collection is corpus.collection or collection in self._wanted:
                    with suppress(ModelUnavailable):  # A search names the cause.
                        self.encode(collection, run)

    def start(self, project: Project) -> None:
        """Does nothing while the declared sources are as they were: a search notices changed files."""
        declared = project.agent.capabilities if project.agent else ()
        sources = [(c.name, describe_scope(c), stand_ins(project, c)) for c in declared]
        if sources != self._started.get(project.root, []) and project.root not in self._cancelled:
            self._started[project.root] = sources
            self._job(project)

    def want(self, collection: Collection) -> None:
        """Has the background pass encode a collection that it would not by itself."""
        self._wanted.add(collection)

    def await_background(
        self, project: Project, is_ready: Callable[[], bool], seconds: float
    ) -> Progress | None:
        """Resumes the background pass and gives it some time. Returns its progress if that was too little."""
        if is_ready():
            return None
        self._cancelled.discard(project.root)
        job, deadline = self._job(project), time.monotonic() + seconds
        while not job.ended.wait(_POLL_SECONDS) and not is_ready():
            if time.monotonic() > deadline:
                return job.run.latest
        return job.run.latest if job.run.cancelled.is_set() and not is_ready() else None

    def cancel(self, root: Path | None) -> None:
        """For one project, or for all."""
        with self._lock:
            for run in self._runs:
                if root in (None, run.latest.root):
                    run.cancelled.set()
            self._cancelled.update([root] if root else self._jobs)
            self._started.clear()

    def _shelf(self, project: Project, capability: Capability) -> _Shelf:
        key, private = (project.root, capability.name), project.redact.labels
        with self._lock:
            if key not in self._shelves or self._shelves[key].private != private:
                self._shelves[key] = _Shelf(private)
            return self._shelves[key]

    def _job(self, project: Project) -> _Job:
        run = self.new_run(project.root)
        with self._lock:
            job = self._jobs.get(project.root)
            if job and not job.run.cancelled.is_set():
                job.next_project = project
                return job
            previous, job = job, _Job(run, project)
            self._jobs[project.root] = job
        threading.Thread(target=self._work, args=(job, previous), name="indexing", daemon=True).start()
        return job

    def _work(self, job: _Job, previous: _Job | None) -> None:
        if previous:
            previous.ended.wait()  # Its last report must come before this one's first.
        try:
            with suppress(Cancelled):
                while project := self._take_next(job):
                    self.update(project, job.run)
        finally:
            job.next_project = None
            self._take_next(job)
            job.run.finish()
            job.ended.set()

    def _take_next(self, job: _Job) -> Project | None:
        """With nothing left to take, the job is retired, so that no request can be left in it."""
        with self._lock:
            project, job.next_project = job.next_project, None
            if project is None and self._jobs.get(job.run.latest.root) is job:
                del self._jobs[job.run.latest.root]
            return project


def _is_large(listing: Listing) -> bool:
    sizes = [size for size, *_ in listing.files.values()]
    return listing.is_cut_short or len(sizes) > _GLANCE_FILES or sum(sizes) > _GLANCE_BYTES
