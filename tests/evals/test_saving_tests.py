import json
import os
from pathlib import Path

import pytest

from cuelight.evals import saving
from cuelight.evals.drafting import draft_suite, observed
from cuelight.evals.errors import SuiteError
from cuelight.evals.expectations import Expectation, Outcome
from cuelight.evals.results import Step
from cuelight.orchestrator.card import SelectedFunction
from cuelight.project.files import Files
from cuelight.project.workspace import load_project
from cuelight.syntax.source import Source
from support.projects import AGENT, agent
from support.suites import EVALS, item, suite

NEW = [Step("Gieß die Rosen 🌹", expected=Expectation(("waterPlant",), {"plantId": 7}))]
NEW_ITEM = item("Gieß die Rosen 🌹", functions=["waterPlant"], arguments={"plantId": 7})


def added(text, steps=NEW):
    return saving.add_test(Source(Path("evals.json"), text), steps).source.text


def save(project):
    saving.write(saving.add_test(saving.read_suite(project, Files()), NEW).source)


def test_a_new_file_has_only_keys_that_the_schema_allows():
    assert json.loads(added("")) == {"schemaVersion": "1.2.0", "items": [NEW_ITEM]}
    assert json.loads(added("", [Step("Hello"), *NEW]))["items"] == [
        {"turns": [{"prompt": "Hello"}, NEW_ITEM]}
    ]


def test_saving_only_inserts_and_keeps_the_mark_the_line_ends_and_the_tabs(project_with):
    head = '\ufeff{\r\n\t"metadata": {"name":   "\\u00e9", "n": 1.50},\r\n\t"items": [\r\n\t\t{"prompt":"Hi"}'
    tail = "\r\n\t]\r\n}"
    project = project_with({EVALS: head + tail})
    save(project)
    text = (project.root / EVALS).read_bytes().decode()
    assert text.startswith(head + ',\r\n\t\t{\r\n\t\t\t"prompt": "Gieß')
    assert text.endswith(tail)
    assert "\n" not in text.replace("\r\n", "")
    assert json.loads(text[1:])["items"][1] == NEW_ITEM


@pytest.mark.parametrize("extensions", [None, {"other": 1}, {"other": 1, "cuelight": {"functions": []}}])
def test_saving_a_prompt_again_changes_only_its_expectation(extensions):
    old = {"prompt": NEW[0].prompt, "expected_response": "Done."} | (
        {"extensions": extensions} if extensions else {}
    )
    [new] = json.loads(added(json.dumps(suite(old), indent=4)))["items"]
    assert new == old | {"extensions": (extensions or {}) | NEW_ITEM["extensions"]}


@pytest.mark.parametrize("text", ['{"items": [{"prompt": "Hi"', '{"items": 3}', "7", "{}".encode("utf-16")])
def test_a_file_that_cannot_take_a_test_is_left_alone(project_with, text):
    project = project_with({EVALS: text})
    before = (project.root / EVALS).read_bytes()
    with pytest.raises(SuiteError, match="Nothing was saved"):
        save(project)
    assert (project.root / EVALS).read_bytes() == before


def test_a_full_disk_leaves_the_old_file_whole(project_with, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    project = project_with({EVALS: suite(item("Hi"))})
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SuiteError, match="No space left"):
        save(project)
    assert [json.loads(file.read_text()) for file in (project.root / "evals").iterdir()] == [
        suite(item("Hi"))
    ]


@pytest.mark.usefixtures("symlinks")
def test_a_link_cannot_send_the_file_out_of_the_project(project_with, tmp_path_factory):
    project, outside = project_with(), tmp_path_factory.mktemp("outside")
    (project.root / "evals").symlink_to(outside, target_is_directory=True)
    with pytest.raises(SuiteError, match="outside the project"):
        save(project)
    assert list(outside.iterdir()) == []


def test_a_date_that_depends_on_today_is_not_expected(project_with):
    arguments = {"plantId": 7, "from": "2031-05-02", "until": "2040-01-01"}
    outcome = Outcome((SelectedFunction("waterPlant", "plants", arguments, (), {}),), ())
    expected = observed(project_with().agent, outcome, ["Water plant 7 from tomorrow until 1 January 2040"])
    assert expected.arguments == {"plantId": 7, "until": "2040-01-01"}


async def test_drafts_come_from_the_starters_pass_and_never_overwrite(runner, project_with):
    project = project_with({AGENT: agent(conversation_starters=[{"text": "Water plant 7"}])})
    await draft_suite(runner, project)
    written = (project.root / EVALS).read_text()
    assert json.loads(written) == suite(
        item("Water plant 7", functions=["waterPlant"], arguments={"plantId": 7})
    )
    assert (await runner.run(load_project(project.root))).summary == "1 passed, 0 failed, 0 skipped"
    with pytest.raises(SuiteError, match="exists already"):
        await draft_suite(runner, project)
    assert (project.root / EVALS).read_text() == written


async def test_a_starter_that_reaches_nothing_is_not_expected_to(runner, project_with):
    project = project_with({AGENT: agent(actions=None, conversation_starters=[{"text": "Hello"}])})
    assert "1 starter reached nothing" in await draft_suite(runner, project)
    assert json.loads((project.root / EVALS).read_text()) == suite(item("Hello"))


def test_an_empty_object_becomes_a_whole_suite():
    assert json.loads(added("{}")) == json.loads(added(""))


@pytest.mark.parametrize("text", ['{"items": [], "items": [{"prompt": "Hi"}]}', '{"prompts": ["Hi"]}'])
def test_a_file_that_would_not_run_afterwards_is_not_added_to(text):
    with pytest.raises(SuiteError, match="Nothing was saved"):
        added(text)
