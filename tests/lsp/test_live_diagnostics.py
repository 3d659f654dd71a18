import shutil
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest

from support.editor import Editor, Refused, edited, underlined
from support.projects import (
    AGENT,
    API,
    API_TEXT,
    ENV,
    INSTRUCTIONS,
    PLUGIN,
    agent,
    write_files,
    write_project,
)


@pytest.fixture
def editor(tmp_path, without_model):
    with Editor(write_project(tmp_path / "Gewächs haus"), env=without_model) as editor:
        yield editor


def test_an_unsaved_mistake_is_underlined_and_its_fix_clears_it(editor):
    editor.open(AGENT)
    assert editor.diagnostics(AGENT) == []

    editor.replace(AGENT, "conversation_starters", "conversationStarters")
    [found] = editor.diagnostics(AGENT)
    assert underlined(editor.texts[AGENT], found["range"]) == '"conversationStarters"'
    page = Path(url2pathname(urlparse(found["codeDescription"]["href"]).path))
    assert page.read_text(encoding="utf-8").startswith(f"# {found['code']}")

    params = {
        "textDocument": {"uri": editor.uri(AGENT)},
        "range": found["range"],
        "context": {"diagnostics": []},
    }
    fix = editor.request("textDocument/codeAction", params)[0]
    mended = edited(editor.texts[AGENT], fix["edit"]["changes"][editor.uri(AGENT)])
    editor.edit(AGENT, 0, len(editor.texts[AGENT]), mended)
    assert editor.diagnostics(AGENT) == []


def test_an_edit_in_one_file_is_reported_in_the_file_that_it_breaks(editor):
    editor.replace(API, "operationId: waterPlant", "operationId: waterPlants")
    [found] = editor.diagnostics(PLUGIN, bool)
    assert '"waterPlants"' in found["message"]

    editor.close_file(API)
    editor.diagnostics(PLUGIN, lambda found: not found)


def test_positions_hold_after_emoji_and_line_separators(editor):
    editor.replace(AGENT, "Looks after", "🌱\u2028Looks after")
    editor.replace(AGENT, '"plugin.json"', '"🌵", "fiel": "plugin.json"')
    shown = {underlined(editor.texts[AGENT], found["range"]) for found in editor.diagnostics(AGENT)}
    assert '"fiel"' in shown


def test_renames_and_deletions_on_disk_are_followed(editor):
    editor.open(PLUGIN)
    editor.diagnostics(PLUGIN)
    (editor.root / API).rename(editor.root / "appPackage/moved.yaml")
    editor.changed_on_disk(API, "appPackage/moved.yaml")
    [found] = editor.diagnostics(PLUGIN, bool)
    assert "api.yaml" in found["message"]

    write_files(editor.root, {API: API_TEXT})
    editor.changed_on_disk(API)
    editor.diagnostics(PLUGIN, lambda found: not found)


def test_a_project_that_appears_is_checked_and_one_that_goes_is_cleared(editor):
    write_project(editor.root / "second", {AGENT: agent(name=5)})
    editor.changed_on_disk("second")
    editor.diagnostics(f"second/{AGENT}", bool)
    assert len(editor.request("cuelight/projects", {})) == 2

    shutil.rmtree(editor.root / "second")
    editor.changed_on_disk("second")
    editor.diagnostics(f"second/{AGENT}", lambda found: not found)


def test_switching_the_environment_changes_the_findings(editor):
    write_files(editor.root, {"env/.env.test": "API_URL=http://api.greenhouse.example\n"})
    editor.changed_on_disk("env/.env.test")
    editor.request("cuelight/setEnvironment", {"uri": editor.uri(ENV), "name": "test"})
    editor.diagnostics(API, bool)
    project = editor.request("cuelight/project", {"uri": editor.uri(AGENT)})
    assert (project["environment"], project["environments"]) == ("test", ["dev", "test"])
    with pytest.raises(Refused, match="no environment"):
        editor.request("cuelight/setEnvironment", {"uri": editor.uri(ENV), "name": "../x"})


def test_store_rules_follow_the_setting(editor):
    editor.open(AGENT)
    assert editor.diagnostics(AGENT) == []
    editor.notify("workspace/didChangeConfiguration", {"settings": {"store": True}})
    assert editor.diagnostics(AGENT, bool)[0]["code"].startswith("store")


def test_the_instructions_are_counted_as_they_are_typed(editor):
    editor.replace(INSTRUCTIONS, "Help people to look after their plants.\n", "One\r\ntwo")
    assert editor.request("cuelight/instructions", {"uri": editor.uri(INSTRUCTIONS)}) == {
        "count": 7,
        "limit": 8000,
    }
    assert editor.request("cuelight/instructions", {"uri": editor.uri(PLUGIN)}) is None


def test_a_file_is_published_under_the_editors_own_spelling_of_its_uri(editor):
    # VS Code escapes characters that Python leaves alone, such as the colon after a drive letter.
    uri = editor.uri(AGENT).replace("agent.json", "%61gent.json")
    document = {"uri": uri, "languageId": "json", "version": 4, "text": "{"}
    editor.notify("textDocument/didOpen", {"textDocument": document})
    assert editor.until(lambda: editor._published.get(uri))["version"] == 4


def test_a_file_opened_outside_the_workspace_is_checked_with_its_project(editor, tmp_path):
    write_project(tmp_path / "elsewhere", {AGENT: agent(name=5)})
    editor.root = tmp_path / "elsewhere"
    editor.open(AGENT)
    editor.diagnostics(AGENT, bool)


def test_the_server_ends_when_the_editor_goes(editor):
    editor.notified("cuelight/status", lambda status: status["model"] in ("failed", "absent"))
    editor.process.stdin.close()
    assert editor.process.wait(30) == 0
