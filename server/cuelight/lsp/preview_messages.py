"""The preview's messages between the editor and the server. Keys go over the wire as they are spelt here.

A request that cannot be served fails with a message that is fit to show.
"""

from typing import Literal

from attrs import frozen

from cuelight.orchestrator.card import Advice, Answer, Confirmation, Place, Turn, Why
from cuelight.syntax.tree import Json

ReasonerKind = Literal["builtin", "editor", "endpoint"]


@frozen
class ReasonerSettings:
    """From the user's own settings, never from a workspace's."""

    kind: ReasonerKind = "builtin"
    model: str = ""
    """The id of one of the editor's language models, or the endpoint's name for its model."""
    endpoint: str = ""


@frozen
class PreviewOptions:
    environment: str | None = None
    live: bool = False
    server: str = ""
    """Replaces the scheme, host and port of each action's server."""
    throttle: bool = False
    """Simulates Copilot's capacity throttling."""
    confirm_mocked: bool = True
    timeout_seconds: float = 10
    reasoner: ReasonerSettings = ReasonerSettings()
    locale: str = "en-US"


@frozen
class StarterEntry:
    title: str
    text: str


@frozen
class PreviewState:
    preview_id: str
    root: str
    """The project's folder, as a URI."""
    connected: bool
    status: str
    """The Debug panel's first line."""
    agent_name: str
    description: str
    disclaimer: str
    starters: tuple[StarterEntry, ...]
    conversation_id: str
    developer_mode: bool
    options: PreviewOptions
    """As they are in force: `live` is false in an untrusted workspace, and `environment` is filled in."""
    environments: tuple[str, ...]
    live_blocked: str
    """Why live calls cannot be turned on, when they cannot."""
    notices: tuple[Advice, ...]
    """What to know before the first prompt, such as why it is not connected or that tools are unknown."""
    max_prompt_length: int


@frozen
class StartParams:
    uri: str
    """Any file or folder of the project."""
    options: PreviewOptions = PreviewOptions()


@frozen
class PreviewParams:
    preview_id: str


@frozen
class OptionsParams:
    preview_id: str
    options: PreviewOptions


@frozen
class PromptParams:
    preview_id: str
    prompt: str
    """`-developer on` and `-developer off` are prompts too."""


@frozen
class RerunParams:
    preview_id: str
    action: str
    function: str
    arguments: str
    """A JSON object, as the user typed it."""


@frozen
class CardActionParams:
    """A press of an Adaptive Card's `Action.Execute`."""

    preview_id: str
    action: str
    """The action whose card it is."""
    verb: str
    data: Json = None
    """The button's data merged with the card's inputs."""


@frozen
class TurnMessage:
    preview_id: str
    """Empty for a card read from a real log."""
    turn: Turn
    show_card: bool
    """Whether the Debug panel gets an entry: the card, or its headline when `turn.has_card` is false."""
    text: str
    """The reply and the card, for the Debug Console."""


@frozen
class WhyParams:
    preview_id: str
    request_id: str
    prompt: str
    action: str
    function: str


@frozen
class TargetParams:
    preview_id: str
    target: str
    """The `target` of an offer."""


@frozen
class StandIn:
    message: str
    place: Place
    """Where `cuelight.toml` now names the folder."""


@frozen
class OpenLogParams:
    text: str
    name: str = ""
    uri: str | None = None
    """A file of the project that the log is about, so that troubleshooting can link to it."""


@frozen
class OpenedLog:
    cards: tuple[TurnMessage, ...]


@frozen
class LogParams:
    turn: Turn
    kind: Literal["execution", "capability"]
    index: int
    """In `turn.executions` or `turn.capabilities`."""


@frozen
class ReportParams:
    turn: Turn
    comment: str = ""


@frozen
class Draft:
    filename: str
    text: str


@frozen
class ConfirmParams:
    preview_id: str
    confirmation: Confirmation


@frozen
class ConfirmResult:
    answer: Answer


@frozen
class CredentialParams:
    preview_id: str
    key: str
    """Names the entry in secret storage. It holds the destination, so a changed host gets nothing."""
    prompt: str
    """What to ask when nothing is stored. Empty when the user must not be asked."""
    replace: bool = False
    """Ask even though a value is stored."""


@frozen
class CredentialResult:
    value: str | None = None


@frozen
class ModelToolCall:
    id: str
    name: str
    arguments: Json


@frozen
class ModelMessage:
    role: Literal["user", "assistant", "tool"]
    text: str
    tool_calls: tuple[ModelToolCall, ...] = ()
    tool_call_id: str = ""


@frozen
class ModelTool:
    name: str
    description: str
    input_schema: Json


@frozen
class LanguageModelParams:
    model: str
    messages: tuple[ModelMessage, ...]
    tools: tuple[ModelTool, ...]


@frozen
class LanguageModelResult:
    text: str = ""
    tool_calls: tuple[ModelToolCall, ...] = ()
    error: str = ""
    error_code: str = ""
    """The `code` of the editor's LanguageModelError: NoPermissions, Blocked, NotFound or Unknown."""


@frozen
class Method:
    name: str
    kind: Literal["request", "notification"]
    sender: Literal["client", "server"]
    params: type
    result: type | None = None


START = Method("cuelight/preview/start", "request", "client", StartParams, PreviewState)
RETRY = Method("cuelight/preview/retry", "request", "client", PreviewParams, PreviewState)
STOP = Method("cuelight/preview/stop", "request", "client", PreviewParams)
CANCEL = Method("cuelight/preview/cancel", "request", "client", PreviewParams)
SET_OPTIONS = Method("cuelight/preview/setOptions", "request", "client", OptionsParams, PreviewState)
NEW_CONVERSATION = Method(
    "cuelight/preview/newConversation", "request", "client", PreviewParams, PreviewState
)
CONNECT_MCP = Method("cuelight/preview/connectMcp", "request", "client", TargetParams, PreviewState)
SET_CREDENTIAL = Method("cuelight/preview/setCredential", "request", "client", TargetParams)
SET_UP_STAND_IN = Method("cuelight/preview/setUpStandIn", "request", "client", TargetParams, StandIn)
WHY = Method("cuelight/preview/why", "request", "client", WhyParams, Why)

# Each of these three answers with nothing once its turn has been sent as a TURN notification.
PROMPT = Method("cuelight/preview/prompt", "request", "client", PromptParams)
RERUN = Method("cuelight/preview/rerun", "request", "client", RerunParams)
CARD_ACTION = Method("cuelight/preview/cardAction", "request", "client", CardActionParams)

# These three need no running preview.
OPEN_LOG = Method("cuelight/preview/openLog", "request", "client", OpenLogParams, OpenedLog)
DIAGNOSTIC_LOG = Method("cuelight/preview/diagnosticLog", "request", "client", LogParams, Draft)
FEEDBACK_REPORT = Method("cuelight/preview/feedbackReport", "request", "client", ReportParams, Draft)

TURN = Method("cuelight/preview/turn", "notification", "server", TurnMessage)
STATE = Method("cuelight/preview/state", "notification", "server", PreviewState)
CONFIRM = Method("cuelight/preview/confirm", "request", "server", ConfirmParams, ConfirmResult)
CREDENTIAL = Method("cuelight/preview/credential", "request", "server", CredentialParams, CredentialResult)
LANGUAGE_MODEL = Method(
    "cuelight/preview/languageModel", "request", "server", LanguageModelParams, LanguageModelResult
)

METHODS = tuple(value for value in list(globals().values()) if isinstance(value, Method))
