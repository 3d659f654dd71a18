"""One use of a capability: its results, and the log that says how they came about."""

import os
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from attrs import frozen

from cuelight.knowledge import retrieval
from cuelight.knowledge.corpus import Corpus
from cuelight.knowledge.index import Index
from cuelight.knowledge.listing import Listing, has_documents, list_documents
from cuelight.knowledge.progress import Cancelled, Run
from cuelight.knowledge.retrieval import Hit
from cuelight.knowledge.stand_ins import can_stand_in
from cuelight.matching.encoder import Collection, Encoder, Wait
from cuelight.matching.language import is_english
from cuelight.matching.messages import ModelUnavailable
from cuelight.orchestrator.records import CapabilityStatus, Passage
from cuelight.orchestrator.wording import counted
from cuelight.project.model import Capability, Project

# How long a search in the editor gives the background pass, once to read and once to encode.
PATIENCE_SECONDS = 5.0
_NAMED_IN_LOG = 20

_NEVER_SIMULATED = {
    "CodeInterpreter": "Copilot would write and run code here. Cuelight runs no code.",
    "GraphicArt": "Copilot would make an image here. Cuelight makes none.",
    "ScenarioModels": "Copilot would use a task-specific model here. Cuelight has no access to it.",
    "EmailActions": "Copilot would act on the mailbox here. Cuelight sends and changes no mail.",
    "MeetingActions": "Copilot would act on the calendar here. Cuelight changes no meeting.",
    "EmbeddedKnowledge": "EmbeddedKnowledge lists no file, so there is nothing local to search.",
}


@frozen
class Outcome:
    status: CapabilityStatus
    log: list[str]
    """The last line is the verdict."""
    results: tuple[Passage, ...] = ()


@frozen
class Searcher:
    encoder: Encoder
    index: Index

    def search(self, project: Project, capability: Capability, text: str) -> Outcome:
        if not has_documents(project, capability):
            return Outcome("not_simulated", [_why_not_simulated(capability)])
        listing = list_documents(project, capability)
        run = self.index.new_run(project.root)
        try:
            corpus = self._read(project, capability, listing, run)
            return self._search(project, capability, listing, corpus, text, run)
        except Cancelled:
            return Outcome("failed", ["Indexing was cancelled."])
        finally:
            run.finish()

    def _search(
        self, project: Project, capability: Capability, listing: Listing, corpus: Corpus, text: str, run: Run
    ) -> Outcome:
        unreadable = listing.unreadable | {p: why for p, why in corpus.failures.items() if p in listing.files}
        log = [*listing.notes, *_left_out(project, listing, unreadable), *listing.failures]
        # A corpus that is being read again may hold files that have since changed or left the scope.
        current = {path for path, stamp in listing.files.items() if corpus.stamps.get(path) == stamp}
        unread, searched = len(listing.files) - len(current), len(current - unreadable.keys())
        if unread:
            log.append(f"Not searched, because indexing has not reached them: {counted(unread, 'document')}.")
        if not searched:
            if unread or listing.failures:
                return Outcome("failed", log)
            if unreadable:
                return Outcome("failed", [*log, "None of the files could be read."])
            return Outcome("ok", [*log, "Success, with no result: there is no document within the scope."])
        if sender := retrieval.named_sender(capability.name, text):
            current &= retrieval.sent_by(corpus, sender)
            log.append(f"Kept to what {sender} sent: {counted(len(current), 'document')}.")
        if retrieval.asks_for_everything(capability.name, text):
            log.append("The search text names no subject, so the documents are listed.")
            hits = retrieval.newest(corpus, current)
        else:
            nearest = self._nearest(project, corpus, text, run, log)
            ranked = retrieval.rank(corpus, retrieval.subject_words(capability.name, text), nearest)
            hits = _relevant(
                project, [hit for hit in ranked if hit.entry.path in current], bool(nearest), log
            )
        log.append(f"Success: {counted(len(hits), 'result')} from {counted(searched, 'document')}.")
        return Outcome("ok", log, tuple(_passage(project, hit) for hit in hits))

    def _read(self, project: Project, capability: Capability, listing: Listing, run: Run) -> Corpus:
        if self.index.waits:
            return self.index.read(project, capability, listing, run)
        self.index.await_background(
            project, lambda: self.index.corpus(project, capability).stamps == listing.files, PATIENCE_SECONDS
        )
        return self.index.corpus(project, capability)

    def _nearest(
        self, project: Project, corpus: Corpus, text: str, run: Run, log: list[str]
    ) -> list[tuple[int, float]]:
        """Empty without the model."""
        collection = corpus.collection if is_english(text) else corpus.multilingual
        try:
            self._encode(project, collection, run)
            wait = Wait.FULLY if self.index.is_encoded(collection) else Wait.BRIEFLY
            nearest = self.encoder.search(collection, text, retrieval.CANDIDATES, wait)
        except ModelUnavailable as error:
            log.append(f"Ranked by words alone, without the model. {error}")
            return []
        model = self.encoder.source(collection.model).label
        log.append(f"Ranked {counted(len(corpus.entries), 'passage')} by words and by meaning ({model}).")
        return nearest

    def _encode(self, project: Project, collection: Collection, run: Run) -> None:
        if self.index.waits:
            self.index.encode(collection, run)
            return
        self.index.want(collection)
        is_ready = partial(self.index.is_encoded, collection)
        if pending := self.index.await_background(project, is_ready, PATIENCE_SECONDS):
            raise ModelUnavailable(f"Indexing is not finished ({pending.done:,} of {pending.total:,}).")


def _relevant(project: Project, ranked: list[Hit], with_meaning: bool, log: list[str]) -> list[Hit]:
    needed = retrieval.threshold(with_meaning=with_meaning)
    hits = retrieval.relevant(ranked, needed)
    if ranked and not hits:
        log.append(
            f"Nothing is relevant. The nearest passage, in {_shown(project, ranked[0].entry.path)}, "
            f"scores {ranked[0].score:.2f} and would need {needed:.2f}."
        )
    return hits


def _why_not_simulated(capability: Capability) -> str:
    if can_stand_in(capability):
        return (
            f"Nothing local stands in for {capability.name}, so it was not searched. "
            f"Map a folder to it under [knowledge.{capability.name}] in cuelight.toml."
        )
    return _NEVER_SIMULATED.get(capability.name, f"Cuelight does not know the capability {capability.name}.")


def _left_out(project: Project, listing: Listing, unreadable: Mapping[str, str]) -> Iterator[str]:
    # Counted by cause, so that a folder of pictures cannot hide the one encrypted file.
    by_cause: dict[str, list[str]] = {}
    for path, cause in unreadable.items():
        by_cause.setdefault(f"it {cause}", []).append(path)
    for verb, groups in (("Left out", listing.left_out), ("Skipped", by_cause)):
        for reason, paths in groups.items():
            yield from (f"{verb} {_shown(project, path)}: {reason}." for path in paths[:_NAMED_IN_LOG])
            if len(paths) > _NAMED_IN_LOG:
                yield f"{verb} {len(paths) - _NAMED_IN_LOG:,} more for the same reason."


def _passage(project: Project, hit: Hit) -> Passage:
    entry, block = hit.entry, hit.entry.block
    location = ", ".join(filter(None, (block.heading, block.location)))
    title = project.redact(entry.title)  # It may be the file's name, which no reader has masked.
    return Passage(Path(entry.path), block.text, round(hit.score, 3), title, location, block.line)


def _shown(project: Project, path: str) -> str:
    return path.removeprefix(f"{project.root}{os.sep}").replace(os.sep, "/")
