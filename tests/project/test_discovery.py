import pytest

from cuelight.project.references import Obstacle, Role
from cuelight.project.workspace import ProjectError, Workspace, load_project
from support.projects import (
    AGENT,
    API,
    API_TEXT,
    INSTRUCTIONS,
    MANIFEST,
    PLUGIN,
    agent,
    as_json,
    manifest,
    plugin,
    write_files,
    write_project,
)

FUNCTIONS = ["listPlants", "waterPlant"]


def function_names(project):
    return [function.name for function in project.agent.functions]


def reference(project, role):
    return next(found for found in project.references if found.role is role)


def test_several_projects_are_found_and_other_files_are_left_alone(tmp_path):
    write_project(
        tmp_path / "one",
        {"appPackage/build/manifest.dev.json": manifest(), "appPackage/spare.json": plugin()},
    )
    write_project(tmp_path / "deep/er/two")
    write_project(tmp_path / "node_modules/sample")
    write_files(
        tmp_path,
        {
            "web/manifest.json": {"manifest_version": 3, "name": "A web extension"},
            "tab/appPackage/manifest.json": manifest(copilotAgents=None),
            "recipes/soup.json": {"name": "Soup", "instructions": "Stir."},
        },
    )
    assert [project.root.name for project in Workspace([tmp_path]).projects()] == ["two", "one"]


def test_the_toolkit_file_names_the_manifest_and_the_output_folder(tmp_path):
    steps = """\
provision:
  - uses: teamsApp/zipAppPackage
    with: {manifestPath: ./appPackage/teams.json, outputFolder: ./packed}
"""
    files = {"m365agents.yml": steps, "appPackage/teams.json": manifest(), "packed/copy.json": agent()}
    [project] = Workspace([write_project(tmp_path, files)]).projects()
    assert project.entry.name == "teams.json"


@pytest.mark.parametrize("absent", [[MANIFEST], [MANIFEST, AGENT]])
def test_an_agent_or_plugin_with_no_app_manifest_is_a_project(tmp_path, absent):
    [project] = Workspace([write_project(tmp_path, dict.fromkeys(absent))]).projects()
    assert (project.manifest, function_names(project)) == (None, FUNCTIONS)


def test_the_retired_key_still_leads_to_the_agent(tmp_path):
    retired = manifest(
        copilotAgents=None, copilotExtensions={"declarativeCopilots": [{"id": "a", "file": "agent.json"}]}
    )
    assert function_names(load_project(write_project(tmp_path, {MANIFEST: retired}))) == FUNCTIONS


def test_typespecs_output_takes_the_place_of_its_source_manifest(tmp_path):
    files = {MANIFEST: manifest(copilotAgents=None), AGENT: None, PLUGIN: None, API: None}
    output = {
        "manifest.json": manifest(),
        "agent.json": agent(instructions="Help."),
        "plugin.json": plugin(),
        "api.yaml": API_TEXT,
    }
    write_project(
        tmp_path, files | {f"appPackage/.generated/{name}": content for name, content in output.items()}
    )
    [project] = Workspace([tmp_path]).projects()
    assert (project.root, function_names(project)) == (tmp_path, FUNCTIONS)
    assert not any(found.obstacle for found in project.references)


@pytest.mark.parametrize("target", ["", "appPackage", PLUGIN, INSTRUCTIONS, API])
def test_any_of_a_projects_paths_stands_for_it(tmp_path, target):
    assert load_project(write_project(tmp_path) / target).root == tmp_path


def test_a_folder_of_several_projects_or_of_none_is_refused(tmp_path):
    with pytest.raises(ProjectError, match="Found no"):
        load_project(tmp_path)
    write_project(tmp_path / "a"), write_project(tmp_path / "b")
    with pytest.raises(ProjectError, match=r"2 projects \(a, b\)"):
        load_project(tmp_path)


def test_a_path_that_the_system_refuses_is_explained(tmp_path):
    with pytest.raises(ProjectError):
        load_project(tmp_path / ("x" * 300))


def test_a_broken_file_costs_only_what_depends_on_it(tmp_path):
    project = load_project(
        write_project(tmp_path, {API: "é".encode("utf-16"), AGENT: as_json(agent()).replace(",", "", 1)})
    )
    assert function_names(project) == FUNCTIONS
    assert "not UTF-8" in reference(project, Role.OPENAPI).detail


@pytest.mark.parametrize("name", [PLUGIN, API])
def test_a_code_fence_around_a_file_is_named(tmp_path, name):
    project = load_project(write_project(tmp_path, {name: "```\n{}\n```\n"}))
    [problem] = [problem for document in project.documents for problem in document.problems]
    assert "code fence" in problem.message


def test_a_name_in_the_wrong_case_is_read_and_recorded(tmp_path):
    project = load_project(
        write_project(tmp_path, {AGENT: agent(actions=[{"id": "a", "file": "Plugin.JSON"}])})
    )
    assert (reference(project, Role.PLUGIN).obstacle, function_names(project)) == (
        Obstacle.WRONG_CASE,
        FUNCTIONS,
    )


@pytest.mark.parametrize("written", ["../../outside.json", "link.json"])
@pytest.mark.usefixtures("symlinks")
def test_a_file_outside_the_project_is_never_read(tmp_path, written):
    write_files(tmp_path, {"outside.json": plugin()})
    root = write_project(tmp_path / "project", {AGENT: agent(actions=[{"id": "a", "file": written}])})
    (root / "appPackage/link.json").symlink_to(tmp_path / "outside.json")
    found = reference(load_project(root), Role.PLUGIN)
    assert (found.obstacle, found.source) == (Obstacle.OUTSIDE, None)


@pytest.mark.usefixtures("symlinks")
def test_symbolic_links_that_loop_end_in_a_missing_file(tmp_path):
    write_project(tmp_path, {API: None})
    (tmp_path / API).symlink_to(tmp_path / API)
    (tmp_path / "appPackage/again").symlink_to(tmp_path)
    [project] = Workspace([tmp_path]).projects()
    assert reference(project, Role.OPENAPI).obstacle is Obstacle.MISSING


def test_an_edit_rereads_only_its_own_file(tmp_path):
    workspace = Workspace([write_project(tmp_path)])
    [before] = workspace.projects()
    assert workspace.projects() == [before]
    workspace.set_buffer(tmp_path / PLUGIN, as_json(plugin(name_for_human="Glasshouse")))
    [after] = workspace.projects()
    assert after.agent.actions[0].name == "Glasshouse"
    assert after.agent.actions[0].runtimes[0].api is before.agent.actions[0].runtimes[0].api
    assert after.manifest is before.manifest
