"""Reads one project, from its entry file, into a snapshot."""

from collections.abc import Iterator
from pathlib import Path

from cuelight.project.actions import plugin_action, worker_action
from cuelight.project.chain import Chain
from cuelight.project.discovery import AGENT_HOLDERS, Entry
from cuelight.project.extensions import message_extension_action
from cuelight.project.model import Action, Agent, Capability, Project, Starter
from cuelight.project.reading import Reading
from cuelight.project.references import Role
from cuelight.project.toolkit import read_environment
from cuelight.syntax.tree import Document, Node

CONFIG_FILE = Path("cuelight.toml")
EVALS_FILE = Path("evals/evals.json")


def read_project(entry: Entry, reading: Reading, environment_name: str | None) -> Project:
    chain = Chain(reading, entry.package, read_environment(reading, environment_name))
    document = chain.open(entry.path, entry.role)
    agent = None
    if document and entry.role is Role.MANIFEST:
        agent = _app(chain, document)
    elif document and entry.role is Role.AGENT:
        agent = _declarative_agent(chain, document, document.root["id"].text or entry.path.stem)
    elif document:
        action_id = document.root["namespace"].text or entry.path.stem
        agent = _stand_in([plugin_action(chain, action_id, document.root, document)])
    chain.open(entry.root / CONFIG_FILE, Role.CONFIG)
    chain.open(entry.root / EVALS_FILE, Role.EVALS)
    return Project(
        root=entry.root,
        package=entry.package,
        entry=entry.path,
        environment=chain.environment,
        manifest=document if entry.role is Role.MANIFEST else None,
        agent=agent,
        documents=chain.documents,
        references=tuple(chain.references.values()),
        default_language=chain.default_language,
    )


def _app(chain: Chain, manifest: Document) -> Agent | None:
    app, package = manifest.root, chain.package
    for icon in app["icons"].members.values():
        chain.follow(icon, Role.ICON, package)
    languages = app["localizationInfo"]
    chain.default_language = chain.follow(languages["defaultLanguageFile"], Role.LANGUAGE, package)
    for language in languages["additionalLanguages"]:
        chain.follow(language["file"], Role.LANGUAGE, package)

    extensions = [
        message_extension_action(chain, manifest, node) for node in app["composeExtensions"].items[:1]
    ]
    holders = [app[key] for key in AGENT_HOLDERS]
    declared = [
        n for holder in holders for key in ("declarativeAgents", "declarativeCopilots") for n in holder[key]
    ]
    if declared:
        document = chain.follow(declared[0]["file"], Role.AGENT)
        readable = document and document.root.is_object
        return _declarative_agent(chain, document, declared[0]["id"].text) if document and readable else None
    plugins = [_action(chain, node) for holder in holders for node in holder["plugins"]]
    return _stand_in([*plugins, *extensions]) if plugins or extensions else None


def _declarative_agent(chain: Chain, document: Document, agent_id: str) -> Agent:
    root = document.root
    capabilities = tuple(
        Capability(node["name"].text, node) for node in root["capabilities"] if node["name"].text
    )
    for capability in capabilities:
        if capability.name == "EmbeddedKnowledge":
            for file in capability.node["files"]:
                chain.follow(file["file"], Role.EMBEDDED, chain.package)
    actions: list[Action] = []
    for node in root["actions"]:
        if node.is_object:
            actions.append(_action(chain, node, taken={action.id for action in actions}))
    for worker in filter(None, (worker_action(chain, node) for node in root["worker_agents"])):
        if all(worker.id != action.id for action in actions):
            actions.append(worker)
    names = {capability.name for capability in capabilities}
    return Agent(
        id=agent_id,
        name=root["name"].text or document.path.stem,
        description=root["description"].text,
        instructions=root["instructions"].text,
        document=document,
        disclaimer=root["disclaimer"]["text"].text,
        starters=(*_starters(root["conversation_starters"], names), *_action_starters(actions)),
        capabilities=capabilities,
        actions=tuple(actions),
    )


def _action(chain: Chain, node: Node, taken: set[str] | None = None) -> Action:
    # A repeated id has its own finding. Here it only must not merge two actions.
    action_id = written = node["id"].text or "action"
    for number in range(2, len(taken or ()) + 2):
        if taken and action_id in taken:
            action_id = f"{written} ({number})"
    return plugin_action(chain, action_id, node, chain.follow(node["file"], Role.PLUGIN))


def _stand_in(actions: list[Action]) -> Agent:
    first = actions[0]
    starters = tuple(_action_starters(actions))
    return Agent(first.id, first.name, first.description, "", None, starters=starters, actions=tuple(actions))


def _starters(listed: Node, capabilities: set[str]) -> Iterator[Starter]:
    for node in listed:
        if text := node["text"].text:
            hidden = any(need["id"].text not in capabilities for need in node["depends_on"])
            yield Starter(node["title"].text, text, node, hidden)


def _action_starters(actions: list[Action]) -> Iterator[Starter]:
    for action in actions:
        if action.plugin:
            yield from _starters(action.plugin.root["capabilities"]["conversation_starters"], set())
        for command in action.node["commands"]:
            yield from _starters(command["samplePrompts"], set())
