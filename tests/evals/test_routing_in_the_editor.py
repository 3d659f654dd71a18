"""One server, over real pipes, serves all of these. Each has a project of its own."""

import json
import re
from html import unescape
from urllib.parse import unquote

import pytest

from cuelight.knowledge.local import LocalKnowledge
from cuelight.lsp.preview_client import to_wire
from cuelight.preview.conversation import Conversation
from cuelight.project.workspace import load_project
from support.editor import Editor, Refused, edited
from support.projects import AGENT, PLUGIN, write_project
from support.suites import ABOUT_TRAINS, ABOUT_WEATHER, EVALS, FORECAST, TRAINS, VAGUE, item, suite, travel

PROJECTS = {
    "breaks": travel(),
    "lenses": travel(TRAINS, FORECAST),
    "up": {},
    "other": {},
    "new": {},
    "down": {},
    "unsaved": {EVALS: suite(item("Hi"))},
}


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    root = tmp_path_factory.mktemp("50% done")
    for name, files in PROJECTS.items():
        write_project(root / name, files)
    with Editor(root, timeout=240) as editor:
        yield editor


def ask(editor, method, name, **params):
    return editor.request(f"cuelight/tests/{method}", {"uri": editor.uri(name), **params})


def run_all(editor, name):
    ids = [test["id"] for test in ask(editor, "list", name)["tests"]]
    return ask(editor, "run", name, ids=ids)["outcomes"]


async def turns_of(matcher, root, *prompts):
    conversation, project = Conversation(matcher, LocalKnowledge(matcher)), load_project(root)
    return [to_wire(await conversation.ask(project, prompt)) for prompt in prompts]


def saved_items(editor, name):
    return json.loads((editor.root / name / EVALS).read_text())["items"]


def test_an_unsaved_edit_breaks_a_test_and_the_fix_takes_it_back(editor):
    assert [outcome["status"] for outcome in run_all(editor, "breaks")] == ["passed", "passed"]
    editor.notifications.clear()
    editor.replace(f"breaks/{PLUGIN}", FORECAST, VAGUE)
    editor.notified("cuelight/tests/changed", lambda params: params["uri"].endswith("breaks"))
    failed, passed = run_all(editor, "breaks")
    assert (failed["status"], failed["fixable"], passed["status"]) == ("failed", True, "passed")
    assert failed["failures"][0]["expected"] == "alpha"
    assert failed["failures"][1]["place"]["file"].endswith("plugin.json")

    fix = ask(editor, "fix", "breaks", test_id=failed["id"])["fixes"][0]
    assert fix["before"] == editor.texts[f"breaks/{PLUGIN}"]
    assert fix["after"] == (editor.root / "breaks" / PLUGIN).read_text()
    assert "as it was last saved" in fix["detail"]
    assert ask(editor, "fix", "breaks", prompt=ABOUT_TRAINS, functions=["plants/beta"])["fixes"] == []


def test_lenses_count_prompts_and_the_map_links_to_the_text(editor):
    def titles(name):
        found = editor.request(
            "textDocument/codeLens", {"textDocument": {"uri": editor.uri(f"lenses/{name}")}}
        )
        return [lens["command"]["title"] for lens in found]

    page = ask(editor, "map", "lenses")["html"]
    assert titles(PLUGIN) == ["1 prompt reaches this, 1 lost"] * 2
    assert titles(AGENT) == ["Try"]
    assert titles(EVALS) == ["Fails. What would fix this?"] * 2
    link = re.search(r'href="command:cuelight.reveal\?([^"]*)"[^>]*>alpha<', page)
    [place] = json.loads(unquote(unquote(unescape(link[1]))))
    assert place["file"] == str(editor.root / "lenses" / PLUGIN)
    assert TRAINS in (editor.root / "lenses" / PLUGIN).read_text().splitlines()[place["line"] - 1]
    assert ABOUT_WEATHER in page


async def test_thumbs_up_keeps_only_the_earlier_turns_that_matter(editor, matcher):
    turns = await turns_of(
        matcher, editor.root / "up", "List the plants", "Water plant 7", "Water it again", "List all plants"
    )
    assert "after 1 earlier turn" in ask(editor, "save", "up", turns=turns[:3])["message"]
    ask(editor, "save", "up", turns=turns)
    assert ask(editor, "save", "up", turns=turns)["message"].startswith("Updated")
    assert saved_items(editor, "up") == [
        {
            "turns": [
                item("Water plant 7"),
                item("Water it again", functions=["waterPlant"], arguments={"plantId": 7}),
            ]
        },
        item("List all plants", functions=["listPlants"]),
    ]
    assert [outcome["status"] for outcome in run_all(editor, "up")] == ["passed", "passed"]


async def test_thumbs_up_says_when_the_built_in_reasoner_would_not_agree(editor, matcher):
    [turn] = await turns_of(matcher, editor.root / "other", "List the plants")
    assert "It fails" not in ask(editor, "save", "other", turns=[turn])["message"]
    turn["selected"][0]["function"] = "waterPlant"
    assert "It fails with the built-in reasoner" in ask(editor, "save", "other", turns=[turn])["message"]


def test_tests_are_drafted_from_the_starters_once(editor):
    assert ask(editor, "draft", "new")["message"].startswith("Drafted 1 test")
    assert [test["name"] for test in ask(editor, "list", "new")["tests"]] == [
        "List the plants in the greenhouse"
    ]
    with pytest.raises(Refused, match="exists already"):
        ask(editor, "draft", "new")


async def test_thumbs_down_saves_what_should_have_happened(editor, matcher):
    turns = await turns_of(matcher, editor.root / "down", "Water plant 7")
    options = ask(editor, "corrections", "down", prompt="Water plant 7", turn=turns[0])["options"]
    assert [option["label"] for option in options] == [
        "Other arguments for waterPlant",
        "Call listPlants",
        "Call nothing",
    ]
    with pytest.raises(Refused, match="not JSON"):
        ask(editor, "save", "down", turns=turns, correction=options[1] | {"arguments": "{"})
    saved = ask(
        editor, "save", "down", turns=turns, correction=options[1] | {"arguments": '{"species": "fern"}'}
    )
    assert saved_items(editor, "down") == [
        item("Water plant 7", functions=["listPlants"], arguments={"species": "fern"})
    ]
    assert [(outcome["id"], outcome["status"]) for outcome in run_all(editor, "down")] == [
        (saved["failing_id"], "failed")
    ]


async def test_a_suite_with_unsaved_edits_is_changed_in_the_editor_only(editor, matcher):
    name, edits = f"unsaved/{EVALS}", []
    editor.answers["workspace/applyEdit"] = lambda params: edits.append(params["edit"]) or {"applied": True}
    editor.replace(name, "Hi", "Hello 🌱")
    turns = await turns_of(matcher, editor.root / "unsaved", "List the plants")
    ask(editor, "save", "unsaved", turns=turns, unsaved=[editor.uri(name)])
    text = edited(editor.texts[name], edits[0]["documentChanges"][0]["edits"])
    assert json.loads(text)["items"] == [item("Hello 🌱"), item("List the plants", functions=["listPlants"])]
    assert saved_items(editor, "unsaved") == [item("Hi")]
