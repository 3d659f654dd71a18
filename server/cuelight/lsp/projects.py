"""Requests about whole projects, for the status bar and the preview's pickers."""

from typing import Any

from cuelight.ide.cursor import sources
from cuelight.ide.instructions import instructions_length
from cuelight.lsp.diagnostics import Publisher
from cuelight.lsp.protocol import Refusal
from cuelight.lsp.server import CuelightServer, path_of
from cuelight.project.model import Project
from cuelight.project.workspace import ProjectError
from cuelight.spec.limits import INSTRUCTIONS_LENGTH


def register(server: CuelightServer, publisher: Publisher) -> None:
    def summary(project: Project) -> dict[str, Any]:
        environment = project.environment
        return {
            "root": server.uri(project.root),
            "name": project.agent.name if project.agent else project.root.name,
            "environment": environment.name,
            "environments": list(dict.fromkeys([*environment.names, environment.name])),
            "files": [server.uri(path) for path in sources(project)],
        }

    @server.feature("cuelight/project")
    async def project_of(params: dict[str, Any]) -> dict[str, Any] | None:
        project = await server.project_for(params["uri"])
        return summary(project) if project else None

    @server.feature("cuelight/projects")
    async def all_projects(_: dict[str, Any]) -> list[dict[str, Any]]:
        return [
            summary(project) for project in await server.analyse(server.projects.projects) if project.agent
        ]

    @server.feature("cuelight/setEnvironment")
    async def set_environment(params: dict[str, Any]) -> None:
        if project := await server.project_for(params["uri"]):
            try:
                await server.analyse(lambda: server.projects.set_environment(project, params["name"]))
            except ProjectError as error:
                raise Refusal(str(error)) from error
            publisher.check_everything()

    @server.feature("cuelight/instructions")
    async def instructions(params: dict[str, Any]) -> dict[str, int] | None:
        project, path = await server.project_for(params["uri"]), path_of(params["uri"])
        count = instructions_length(project, path) if project and path else None
        return None if count is None else {"count": count, "limit": INSTRUCTIONS_LENGTH}
