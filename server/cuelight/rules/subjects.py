"""What rules look at. An unchanged file keeps its subjects, and with them its findings."""

from collections.abc import Iterator

from cuelight.project.model import Action, ActionKind, Function, Project, Runtime, RuntimeKind
from cuelight.project.openapi import ApiSpec, Operation
from cuelight.project.references import Role
from cuelight.syntax.tree import Document, Node


def projects(project: Project) -> list[Project]:
    return [project]


def documents(project: Project) -> list[Document]:
    return list(project.documents)


def app_manifests(project: Project) -> list[Document]:
    return project.with_role(Role.MANIFEST)


def agent_manifests(project: Project) -> list[Document]:
    return project.with_role(Role.AGENT) + project.with_role(Role.WORKER)


def plugin_manifests(project: Project) -> list[Document]:
    return project.with_role(Role.PLUGIN)


def manifests(project: Project) -> list[Document]:
    """Those of agents and plugins."""
    return agent_manifests(project) + plugin_manifests(project)


def actions(project: Project) -> tuple[Action, ...]:
    return project.agent.actions if project.agent else ()


def plugin_actions(project: Project) -> list[Action]:
    return [action for action in actions(project) if action.plugin]


def extension_actions(project: Project) -> list[Action]:
    return [action for action in actions(project) if action.kind is ActionKind.MESSAGE_EXTENSION]


def functions(project: Project) -> tuple[Function, ...]:
    return project.agent.functions if project.agent else ()


def plugin_functions(project: Project) -> list[Function]:
    return [function for action in plugin_actions(project) for function in action.functions]


def runtimes(project: Project) -> list[Runtime]:
    return [runtime for action in actions(project) for runtime in action.runtimes]


def mcp_runtimes(project: Project) -> list[Runtime]:
    return [runtime for runtime in runtimes(project) if runtime.kind is RuntimeKind.MCP]


def apis(project: Project) -> list[ApiSpec]:
    return list(dict.fromkeys(runtime.api for runtime in runtimes(project) if runtime.api))


def used_operations(project: Project) -> list[Operation]:
    return list(dict.fromkeys(function.operation for function in functions(project) if function.operation))


def knows_every_function(project: Project) -> bool:
    """False when a file that declares them is unreadable, a name is in doubt, or a server announces them."""
    agent = project.agent
    if not agent or (agent.document and agent.document.problems):
        return False
    for action in (action for action in agent.actions if action.kind is ActionKind.PLUGIN):
        if not action.plugin or action.plugin.problems:
            return False
        if any(
            not f.runtime or (f.runtime.described is not None and f.name not in f.runtime.offered)
            for f in action.functions
        ):
            return False
        declares = bool(action.plugin.root["functions"].items)
        if any(r.discovers_tools or (r.described is None and not declares) for r in action.runtimes):
            return False
    return True


def plugin_root(action: Action) -> Node:
    """The plugin manifest's tree; absent for an action that has none."""
    return action.plugin.root if action.plugin else action.node[""]


def capabilities_named(agent: Document, name: str) -> Iterator[Node]:
    return (node for node in agent.root["capabilities"] if node["name"].text == name)


def select(node: Node, path: str) -> list[Node]:
    """The nodes that are present at a dotted path, in which `*` stands for every item or member."""
    found = [node]
    for step in path.split("."):
        if step == "*":
            found = [child for parent in found for _, child in parent.children()]
        else:
            found = [parent.members[step] for parent in found if step in parent.members]
    return found


def is_known_text(node: Node) -> bool:
    """Whether this is a string in its final form. A wrong type or an empty variable has its own finding."""
    return isinstance(node.value, str) and not node.unresolved
