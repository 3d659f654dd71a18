"""What travels, pickled, between the server and the model's worker."""

from typing import Literal

from attrs import frozen

State = Literal["idle", "starting", "ready", "failed", "absent"]
"""`absent`: the model or sentence-transformers is not on this machine."""


@frozen
class ModelStatus:
    state: State
    model: str
    reason: str | None = None
    """Why it failed, or what a slow start is doing."""

    @property
    def unavailable(self) -> bool:
        return self.state in ("failed", "absent")


class ModelUnavailable(Exception):
    """The model cannot answer. The message is one sentence for the user."""


class ModelNotReady(ModelUnavailable):
    """It could answer, but not as soon as the caller needs."""


class LoadFailed(ModelUnavailable):
    pass


class ModelAbsent(ModelUnavailable):
    pass


class NotDownloaded(ModelAbsent):
    pass


class UnknownCollection(Exception):
    """The worker is new, or has dropped the collection to make room."""


@frozen
class Alignment:
    """How a query compares with a collection, as a whole and word by word."""

    cosines: list[float]
    """For each text."""
    coverage: list[float]
    """For each text: how near its words come, on average, to a word of the query."""
    word_spans: list[tuple[int, int]]
    """The query's content words."""
    word_scores: list[list[float]]
    """For each group of texts and each of those words: the cosine of the nearest word in the group."""
    manner: list[float]
    """The query in the model's middle layers, which keep what it asks for. The last keeps the topic."""


@frozen
class Loading:
    """The worker will be deaf for some seconds."""

    model: str


@frozen
class Loaded:
    model: str


@frozen
class Answer:
    value: object = None
    error: Exception | None = None
