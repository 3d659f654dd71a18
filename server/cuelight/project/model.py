"""The typed agent. Every record keeps the nodes that it was read from, so that findings have a place."""

from collections.abc import Mapping
from enum import StrEnum
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from attrs import field, frozen

from cuelight.project.environment import Environment, Redactor
from cuelight.project.openapi import ApiSpec, Operation
from cuelight.project.references import Reference, Role
from cuelight.syntax.tree import Document, Node, Schema


class RuntimeKind(StrEnum):
    OPENAPI = "openapi"
    MCP = "mcp"
    BOT = "bot"
    """A bot-based message extension. An API-based one has an OPENAPI runtime."""
    OFFICE_ADDIN = "office_addin"
    WORKER_AGENT = "worker_agent"
    UNKNOWN = "unknown"


class ActionKind(StrEnum):
    PLUGIN = "plugin"
    MESSAGE_EXTENSION = "message_extension"
    WORKER_AGENT = "worker_agent"


@frozen(eq=False)
class McpTool:
    name: str
    node: Node


@frozen(eq=False)
class Runtime:
    kind: RuntimeKind
    node: Node
    """An entry of `runtimes`, of `composeExtensions` or of `worker_agents`."""
    api: ApiSpec | None = None
    """None when nothing of the OpenAPI file can be read, which has its own finding."""
    tools: Mapping[str, McpTool] | None = None
    """The pinned MCP tools. None when they are discovered at run time, or their file cannot be read."""
    discovers_tools: bool = False

    @property
    def offered(self) -> Mapping[str, Operation | McpTool]:
        """The operations or tools that could be read, by name."""
        return self.api.operations if self.api else self.tools or {}

    @property
    def described(self) -> Mapping[str, Operation | McpTool] | None:
        """`offered`, when that is known to be all that the runtime can run."""
        whole = not self.api.document.problems if self.api else self.tools is not None
        return self.offered if whole else None

    def claims(self, name: str) -> bool:
        """Whether `run_for_functions` takes in this function, or its absence does."""
        listed = self.node["run_for_functions"]
        if listed:
            names, patterns = self._listed
            return name in names or any(fnmatchcase(name, pattern) for pattern in patterns)
        return self.described is None or name in self.described

    @cached_property
    def _listed(self) -> tuple[frozenset[str], list[str]]:
        names = frozenset(entry.text for entry in self.node["run_for_functions"])
        return names, [name for name in names if "*" in name]


@frozen(eq=False)
class Function:
    """Something that the orchestrator can select: a plugin function, a search command or a worker."""

    name: str
    action_id: str
    description: str
    """The text that it is matched on: its own, or else that of its operation or tool."""
    name_node: Node = field(repr=False)
    description_node: Node = field(repr=False)
    """Where `description` is written. Absent, and standing at the function, when there is none."""
    declaration: Node = field(repr=False)
    """Its entry in `functions` or `commands`. Absent when an operation or tool alone makes the function."""
    input_schema: Schema = field(repr=False)
    """An object schema with `$ref`s resolved. Body properties stand beside the other parameters."""
    parameter_nodes: Mapping[str, Node] = field(repr=False)
    """Where each property of `input_schema` is declared."""
    runtime: Runtime | None = field(default=None, repr=False)
    operation: Operation | None = field(default=None, repr=False)
    tool: McpTool | None = field(default=None, repr=False)
    card: Node | None = field(default=None, repr=False)
    """The static Adaptive Card, inline or from its file; for a command, its rendering template."""

    @property
    def key(self) -> tuple[str, str]:
        """Identifies the function from one snapshot to the next."""
        return self.action_id, self.name

    @property
    def response_semantics(self) -> Node:
        return self.declaration["capabilities"]["response_semantics"]

    @property
    def output_schema(self) -> Schema | None:
        if self.operation:
            return self.operation.response_schema
        declared = self.tool.node["outputSchema"] if self.tool else None
        return declared.plain() if declared and declared.is_object else None

    @property
    def read_only(self) -> bool | None:
        """What the method or the tool's annotation says. None when nothing does."""
        if self.operation:
            return self.operation.method in ("GET", "HEAD", "OPTIONS")
        if self.runtime and self.runtime.kind is RuntimeKind.BOT:
            return True
        hint = self.tool.node["annotations"]["readOnlyHint"].value if self.tool else None
        return hint if isinstance(hint, bool) else None


@frozen(eq=False)
class Action:
    id: str
    kind: ActionKind
    name: str
    description: str
    """`description_for_model`, or else `description_for_human`."""
    description_node: Node = field(repr=False)
    node: Node = field(repr=False)
    """Its entry in `actions`, `composeExtensions` or `worker_agents`; a lone plugin's root."""
    plugin: Document | None = field(default=None, repr=False)
    runtimes: tuple[Runtime, ...] = ()
    functions: tuple[Function, ...] = ()
    """In the file's order. Of two with one name, the first."""


@frozen(eq=False)
class Capability:
    name: str
    node: Node = field(repr=False)


@frozen(eq=False)
class Starter:
    """A conversation starter of the agent or of a plugin, or a command's sample prompt."""

    title: str
    text: str
    node: Node = field(repr=False)
    hidden: bool = False
    """Its `depends_on` names a capability that the agent lacks."""


@frozen(eq=False)
class Agent:
    """What a preview talks to. A message extension or a lone plugin stands in as one, with no `document`."""

    id: str
    name: str
    description: str
    instructions: str = field(repr=False)
    document: Document | None = field(repr=False)
    disclaimer: str = ""
    starters: tuple[Starter, ...] = ()
    capabilities: tuple[Capability, ...] = ()
    actions: tuple[Action, ...] = ()

    @cached_property
    def functions(self) -> tuple[Function, ...]:
        return tuple(function for action in self.actions for function in action.functions)

    @property
    def offered_starters(self) -> list[Starter]:
        """Those that a user is shown. A plugin often repeats its agent's, and each text is shown once."""
        by_text: dict[str, Starter] = {}
        for starter in self.starters:
            if not starter.hidden:
                by_text.setdefault(starter.text, starter)
        return list(by_text.values())

    def action_of(self, function: Function) -> Action:
        return next(action for action in self.actions if action.id == function.action_id)


@frozen(eq=False)
class Project:
    """An immutable snapshot. An unchanged file keeps its Document from one snapshot to the next."""

    root: Path
    """The folder of the toolkit's project file, `cuelight.toml`, `env/` and `evals/`."""
    package: Path
    """The app folder, which references may not leave."""
    entry: Path
    """The app manifest, or the agent or plugin file that has none."""
    environment: Environment = field(repr=False)
    manifest: Document | None = field(repr=False)
    agent: Agent | None = field(repr=False)
    """None when there is nothing to preview."""
    documents: Mapping[Document, Role] = field(repr=False)
    references: tuple[Reference, ...] = field(repr=False)
    default_language: Document | None = field(repr=False)

    def with_role(self, role: Role) -> list[Document]:
        return [document for document, its_role in self.documents.items() if its_role is role]

    @property
    def config(self) -> Document | None:
        """`cuelight.toml`."""
        return next(iter(self.with_role(Role.CONFIG)), None)

    @property
    def evals(self) -> Document | None:
        """`evals/evals.json`."""
        return next(iter(self.with_role(Role.EVALS)), None)

    @property
    def version(self) -> str:
        return self.manifest.root["version"].text if self.manifest else ""

    @cached_property
    def redact(self) -> Redactor:
        """Masks the private values of the env files, and of the process variables that the project uses."""
        environment = self.environment
        used = {p.name for document in self.documents for p in document.placeholders if p.kind == "variable"}
        in_force = filter(None, map(environment.lookup, used | environment.declared.keys()))
        variables = [*environment.shadowed, *environment.declared.values(), *in_force]
        public = {variable.value for variable in variables if not variable.private}
        return Redactor(
            {
                variable.value: f"${{{{{variable.name}}}}}"
                for variable in variables
                if variable.secret or (variable.private and variable.value not in public)
            }
        )
