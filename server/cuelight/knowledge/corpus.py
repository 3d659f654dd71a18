"""A source's passages, ready to search. Only files that have changed are read again."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path

from attrs import field, frozen

from cuelight import __version__
from cuelight.knowledge.listing import Stamp, suffix_of
from cuelight.knowledge.passages import Extract, sentences
from cuelight.knowledge.progress import Run
from cuelight.knowledge.readers.content import Block
from cuelight.knowledge.readers.formats import PLAIN, read_document
from cuelight.knowledge.readers.process import ReaderProcess
from cuelight.matching.encoder import Collection
from cuelight.matching.language import is_english
from cuelight.matching.lexical import LexicalIndex
from cuelight.matching.models import ENGLISH, MULTILINGUAL, PASSAGES, cache_folder
from cuelight.matching.worker.cache import VectorCache

MAX_PASSAGES = 50_000
# The larger model finds more, but takes some seconds even for this much text.
LARGER_MODEL_CHARACTERS = 50_000
# How much plain text is read in this process: about what takes as long as starting a second one, or, when
# there is time for that, little enough not to compete with the editor's diagnostics.
_BYTES_IN_HASTE = 200_000
_BYTES_AT_LEISURE = 20_000

_CACHE_FILE = "passages-2.sqlite"
_LANGUAGE_SAMPLE = 50
_SHORTEST_SENTENCE = 20
_FIELD_NAME = re.compile(r"(?:^|(?<=; ))[^:;]{1,30}: ")


@frozen
class Entry:
    path: str
    title: str
    date: float
    block: Block
    is_mail: bool

    @property
    def searched_text(self) -> str:
        """A passage often leaves its subject to the title and the headings."""
        return f"{', '.join(filter(None, (self.title, self.block.heading)))}: {self.block.text}"

    @property
    def sentences(self) -> list[str]:
        """The answer is often one sentence, which the rest would blur. A record's is its values."""
        if self.block.is_record:
            return [_FIELD_NAME.sub("", self.block.text).replace("; ", ": ")]
        heading = f"{self.block.heading}: " if self.block.heading else ""
        found = [text for text in sentences(self.block.text) if len(text) >= _SHORTEST_SENTENCE]
        # A mail's subject says what its body often takes for granted.
        subject = [self.title] if self.is_mail else []
        return [*(heading + text for text in found or [self.block.text]), *subject]


@frozen(eq=False)
class Corpus:
    stamps: dict[str, Stamp] = field(factory=dict)
    """Of the files that were read."""
    extracts: dict[str, Extract] = field(factory=dict)
    entries: tuple[Entry, ...] = ()
    lexical: LexicalIndex = field(factory=lambda: LexicalIndex(()))

    @cached_property
    def failures(self) -> dict[str, str]:
        return {path: extract.failure for path, extract in self.extracts.items() if extract.failure}

    @cached_property
    def owners(self) -> list[int]:
        """For each text of a collection, the position of its passage. The passages come first."""
        return [*range(len(self.entries)), *(position for position, _ in self._sentences)]

    @cached_property
    def multilingual(self) -> Collection:
        passages = (entry.searched_text for entry in self.entries)
        return Collection(MULTILINGUAL, [*passages, *(sentence for _, sentence in self._sentences)])

    @cached_property
    def collection(self) -> Collection:
        """For a question in English."""
        sample = self.entries[:: len(self.entries) // _LANGUAGE_SAMPLE + 1]
        if sum(not is_english(entry.block.text) for entry in sample) > len(sample) / 4:
            return self.multilingual
        texts = self.multilingual.texts
        return Collection(ENGLISH if sum(map(len, texts)) <= LARGER_MODEL_CHARACTERS else PASSAGES, texts)

    @cached_property
    def _sentences(self) -> list[tuple[int, str]]:
        return [(position, text) for position, entry in enumerate(self.entries) for text in entry.sentences]


def read_corpus(
    files: dict[str, Stamp], earlier: Corpus, private: Mapping[str, str], run: Run, *, quickly: bool = False
) -> Corpus:
    """With `quickly`, the files that would need the second process are left for later."""
    if files == earlier.stamps:
        return earlier
    extracts = {path: earlier.extracts[path] for path in files if earlier.stamps.get(path) == files[path]}
    changed = [path for path in files if path not in extracts]
    budget = _BYTES_IN_HASTE if quickly else _BYTES_AT_LEISURE
    masking = repr(sorted(private.items())).encode()
    with (
        closing(VectorCache(cache_folder() / _CACHE_FILE)) as cache,
        closing(ReaderProcess(private)) as process,
    ):
        for done, path in enumerate(changed):
            report = partial(run.advance, "Reading documents", done, len(changed))
            report()
            try:
                data = Path(path).read_bytes()
            except OSError as error:
                extracts[path] = Extract(failure=f"cannot be read: {error.strerror}")
                continue
            suffix, digest = suffix_of(path), hashlib.sha256(masking + data).hexdigest()
            reader = f"{__version__}{suffix}"
            if cached := cache.read(reader, [digest]):
                extracts[path] = Extract.from_bytes(cached[digest])
                continue
            if suffix in PLAIN and len(data) <= budget:
                budget -= len(data)
                extracts[path] = read_document(suffix, data, private)
            elif quickly:
                continue
            else:
                extracts[path] = process.read(suffix, data, report)
            if not extracts[path].may_pass:
                cache.write(reader, {digest: extracts[path].to_bytes()})
    stamps = {path: stamp for path, stamp in files.items() if path in extracts}
    if stamps == earlier.stamps:
        return earlier
    return _assembled(stamps, extracts)


def _assembled(stamps: dict[str, Stamp], extracts: dict[str, Extract]) -> Corpus:
    entries: list[Entry] = []
    for path in stamps:
        extract = extracts[path]
        if len(entries) + len(extract.passages) > MAX_PASSAGES:
            extracts[path] = Extract(
                failure=f"would take the source past its limit of {MAX_PASSAGES:,} passages"
            )
            continue
        title = extract.title or Path(path).stem.replace("_", " ").replace("-", " ")
        entries += [
            Entry(path, title, extract.date, block, bool(extract.sender)) for block in extract.passages
        ]
    # People ask for a document by its file's name, too.
    names = {path: Path(path).stem for path in stamps if extracts[path].title}
    lexical = LexicalIndex([f"{entry.searched_text} {names.get(entry.path, '')}" for entry in entries])
    return Corpus(stamps, extracts, tuple(entries), lexical)
