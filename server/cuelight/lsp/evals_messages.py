"""The routing tests' messages between editor and server. A `uri` is any file or folder of a project."""

from typing import Literal

from attrs import frozen

from cuelight.lsp.preview_messages import Method, ReasonerSettings
from cuelight.orchestrator.card import Place, Turn

_BUILT_IN = ReasonerSettings()


@frozen
class SuiteParams:
    uri: str


@frozen
class TestEntry:
    id: str
    name: str
    line: int
    end_line: int
    note: str
    """Shown beside the name."""


@frozen
class TestListing:
    file: str
    tests: tuple[TestEntry, ...]
    problem: str
    """Why the file cannot be run."""


@frozen
class RunTestsParams:
    uri: str
    ids: tuple[str, ...]
    reasoner: ReasonerSettings = _BUILT_IN


@frozen
class TestFailure:
    message: str
    place: Place | None
    expected: str | None = None
    actual: str | None = None


@frozen
class TestOutcome:
    id: str
    status: Literal["passed", "failed", "skipped"]
    milliseconds: float
    failures: tuple[TestFailure, ...]
    fixable: bool
    """Whether to offer "What would fix this?"."""


@frozen
class TestReport:
    outcomes: tuple[TestOutcome, ...]
    text: str


@frozen
class RoutingMap:
    title: str
    html: str


@frozen
class CorrectionOption:
    label: str
    description: str
    functions: tuple[str, ...]
    capabilities: tuple[str, ...] | None
    arguments: str | None
    """A JSON object for the user to correct. None when there is nothing to fill in."""


@frozen
class CorrectionsParams:
    uri: str
    prompt: str
    turn: Turn | None = None


@frozen
class Corrections:
    options: tuple[CorrectionOption, ...]


@frozen
class TypedArguments:
    text: str


@frozen
class ArgumentsCheck:
    problem: str


@frozen
class SaveTestParams:
    uri: str
    turns: tuple[Turn, ...]
    """The conversation, ending with the turn to save."""
    unsaved: tuple[str, ...] = ()
    """The files with unsaved edits. Such a file is changed in the editor, and not on disk."""
    correction: CorrectionOption | None = None
    """What should have happened. None when the turn was right."""


@frozen
class SavedTests:
    message: str
    place: Place
    failing_id: str | None = None
    """The saved test, if it records a wrong route."""


@frozen
class FixParams:
    """Names either a test, or a prompt and the functions that it should reach."""

    uri: str
    test_id: str | None = None
    prompt: str = ""
    functions: tuple[str, ...] = ()
    writer: ReasonerSettings = _BUILT_IN
    reasoner: ReasonerSettings = _BUILT_IN
    """The one that the suite is replayed with."""


@frozen
class OfferedFix:
    title: str
    description: str
    detail: str
    file: str
    before: str
    after: str
    """With `before`, the whole file."""
    range: tuple[int, int, int, int]
    """What `text` replaces, as the protocol's line and character of its start and of its end."""
    text: str


@frozen
class OfferedFixes:
    message: str
    fixes: tuple[OfferedFix, ...]


@frozen
class FixProgress:
    message: str


LIST = Method("cuelight/tests/list", "request", "client", SuiteParams, TestListing)
RUN = Method("cuelight/tests/run", "request", "client", RunTestsParams, TestReport)
MAP = Method("cuelight/tests/map", "request", "client", SuiteParams, RoutingMap)
DRAFT = Method("cuelight/tests/draft", "request", "client", SuiteParams, SavedTests)
CORRECTIONS = Method("cuelight/tests/corrections", "request", "client", CorrectionsParams, Corrections)
CHECK_ARGUMENTS = Method("cuelight/tests/checkArguments", "request", "client", TypedArguments, ArgumentsCheck)
SAVE = Method("cuelight/tests/save", "request", "client", SaveTestParams, SavedTests)
FIX = Method("cuelight/tests/fix", "request", "client", FixParams, OfferedFixes)

# Sent with the project's root when typing pauses after an edit that may change a result.
CHANGED = Method("cuelight/tests/changed", "notification", "server", SuiteParams)
FIX_PROGRESS = Method("cuelight/tests/fixProgress", "notification", "server", FixProgress)

METHODS = (LIST, RUN, MAP, DRAFT, CORRECTIONS, CHECK_ARGUMENTS, SAVE, FIX, CHANGED, FIX_PROGRESS)
