"""Hovers and hints that rest on the real model."""

import pytest

from support.editor import Editor
from support.projects import AGENT, API, PLUGIN, agent, write_project

STARTERS = [
    "List the plants in the greenhouse",
    "Give plant 7 two litres of water",
    "Write a limerick about Paris",
]


@pytest.fixture(scope="module")
def editor(tmp_path_factory, encoder):
    encoder.load()  # The editor's server downloads nothing itself.
    files = {AGENT: agent(conversation_starters=[{"text": text} for text in STARTERS])}
    with Editor(write_project(tmp_path_factory.mktemp("explained"), files)) as editor:
        editor.open(AGENT)
        editor.diagnostics(
            AGENT, lambda found: any(f["code"] == "unreached-starter" for f in found), severity=4
        )
        yield editor


def test_a_function_lists_the_prompts_that_reach_it_with_the_evidence(editor):
    shown = editor.hover(API, "operationId: water|Plant")
    assert "Reached by 1 of 3 known prompts" in shown
    assert "Starter “Give plant 7 two litres of water”" in shown
    assert all(part in shown for part in ("through tier", "`water`", "ahead of `listPlants`", "Simulated"))


def test_a_starter_shows_what_it_reaches_with_arguments(editor):
    shown = editor.hover(AGENT, "Give pl|ant 7")
    assert all(part in shown for part in ("**Reaches** `waterPlant`", "`plantId` = `7`", "`litres` = `2`"))


def test_a_starter_that_reaches_nothing_is_only_a_hint(editor):
    [hint] = [
        found for found in editor.diagnostics(AGENT, severity=4) if found["code"] == "unreached-starter"
    ]
    assert (
        hint["severity"],
        "limerick" in editor.texts[AGENT].split("\n")[hint["range"]["start"]["line"]],
    ) == (4, True)
    assert "Reaches no function" in editor.hover(AGENT, "a lime|rick")


def test_two_functions_described_alike_get_a_hint(editor):
    editor.replace(
        PLUGIN,
        '"functions": [',
        '"functions": [{"name": "showPlants", "description": "Lists the greenhouse plants by species."},',
    )
    editor.diagnostics(
        PLUGIN, lambda found: any(f["code"] == "confusable-functions" for f in found), severity=4
    )
