"""Names that must be unique."""

from collections.abc import Iterator

from attrs import evolve

from cuelight.project.model import Action, Project
from cuelight.project.openapi import ApiSpec
from cuelight.rules.finding import Finding, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import (
    agent_manifests,
    apis,
    plugin_actions,
    plugin_manifests,
    plugin_root,
    projects,
    select,
)
from cuelight.rules.wording import repeated
from cuelight.syntax.tree import Document


@rule("duplicate-action", Severity.ERROR, agent_manifests)
def duplicate_action(agent: Document) -> Iterator[Finding]:
    """Two actions have the same id, or name the same plugin file.

    Ids must be unique. The same file twice is a warning: each of its functions would compete with itself.
    """
    yield from repeated(select(agent.root, "actions.*.id"), "An earlier action has the id {} too.")
    for finding in repeated(select(agent.root, "actions.*.file"), "An earlier action names {} too."):
        yield evolve(finding, severity=Severity.WARNING)


@rule("duplicate-function", Severity.ERROR, plugin_actions)
def duplicate_function(action: Action) -> Iterator[Finding]:
    """Two functions of one plugin have the same name.

    An entry that stands twice in one `run_for_functions` is a warning.
    """
    root = plugin_root(action)
    yield from repeated(select(root, "functions.*.name"), "An earlier function is named {} too.")
    for listing in select(root, "runtimes.*.run_for_functions"):
        yield from (evolve(f, severity=Severity.WARNING) for f in repeated(listing, "{} is listed twice."))


@rule("duplicate-operation-id", Severity.ERROR, apis)
def duplicate_operation_id(api: ApiSpec) -> Iterator[Finding]:
    """Two operations have the same `operationId`, so a function of that name could run either.

    OpenAPI requires the ids to be unique across the whole description.
    """
    ids = (operation.node["operationId"] for operation in api.all_operations)
    return repeated(ids, "An earlier operation has the operationId {} too.")


@rule("duplicate-namespace", Severity.WARNING, projects)
def duplicate_namespace(project: Project) -> Iterator[Finding]:
    """Two plugins of one agent have the same `namespace`.

    The namespace is what keeps their function names apart.
    """
    namespaces = (plugin.root["namespace"] for plugin in plugin_manifests(project))
    return repeated(namespaces, "Another plugin of this agent has the namespace {} too.")
