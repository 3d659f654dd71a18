import json
import re

import pytest

from support.editor import Editor, Refused, edited, underlined
from support.projects import (
    AGENT,
    API,
    ENV,
    INSTRUCTIONS,
    MANIFEST,
    PLUGIN,
    agent,
    manifest,
    plugin,
    write_project,
)

CARD, EVALS, CONFIG, LANGUAGE = (
    "appPackage/card.json",
    "evals/evals.json",
    "cuelight.toml",
    "appPackage/en.json",
)

FUNCTIONS = [
    {
        "name": "listPlants",
        "description": "Lists the plants. ![x](https://tracker.example/x) [run](command:x)",
        "capabilities": {
            "response_semantics": {
                "data_path": "$.results",
                "properties": {"title": "$.name"},
                "static_template": {"file": "card.json"},
            }
        },
    },
    {
        "name": "waterPlant",
        "description": "Gives water to one plant.",
        "capabilities": {
            "confirmation": {"type": "AdaptiveCard", "body": "Give {{function.parameters.litres}}?"}
        },
    },
]
FILES = {
    MANIFEST: manifest(localizationInfo={"defaultLanguageTag": "en", "defaultLanguageFile": "en.json"}),
    LANGUAGE: {"localizationKeys": {"about": "Looks after plants."}},
    AGENT: agent(name="Greenhouse ${{SECRET_WORD}}", description="[[about]]"),
    PLUGIN: plugin(functions=FUNCTIONS),
    CARD: {
        "type": "AdaptiveCard",
        "version": "1.5",
        "body": [{"type": "TextBlock", "text": "${name}"}],
        "actions": [{"type": "Action.Execute", "verb": "waterPlant"}],
    },
    INSTRUCTIONS: "🌱 Call waterPlant when asked, but never waterPlants.\r\n",
    f"{ENV}.user": "SECRET_WORD=hunter2000",
    EVALS: {
        "schemaVersion": "1.2.0",
        "items": [
            {
                "prompt": "Water plant 3",
                "extensions": {"cuelight": {"functions": ["waterPlant"], "arguments": {"plantId": 3}}},
            }
        ],
    },
    CONFIG: '[mocks.waterPlant]\nstatus = 500\n[rules]\nunknown-operation = "error"\n',
}


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    root = write_project(tmp_path_factory.mktemp("editing"), FILES)
    with Editor(root, env={"CUELIGHT_MODEL": str(root / "no such model")}) as editor:
        yield editor


def unescaped(markdown):
    return re.sub(r"\\(.)", r"\1", markdown)


def text_of(editor, name):
    return (editor.root / name).read_bytes().decode()


def test_a_key_says_what_it_means_and_its_limits(editor):
    shown = editor.hover(AGENT, '"instr|uctions":')
    assert "How the agent should behave" in shown
    assert "At most 8,000 characters" in shown
    assert "It has 53." in shown


def test_a_function_shows_its_operation_in_the_plugin_and_in_the_api(editor):
    for name, place in ((PLUGIN, '"name": "water|Plant"'), (API, "operationId: water|Plant")):
        shown = unescaped(editor.hover(name, place))
        assert "`POST /plants/{plantId}/waterings`" in shown
        assert "`plantId` (integer, path, required): The number of the plant." in shown
        assert "Gives water to one plant." in shown


def test_a_descriptions_markup_stays_text(editor):
    assert r"\!\[x\]\(https\:\/\/tracker\.example\/x\) \[run\]" in editor.hover(
        PLUGIN, '"name": "list|Plants"'
    )


def test_a_variable_shows_its_value_and_origin_unless_it_is_private(editor):
    assert "`https://api.greenhouse.example`\n\nFrom `.env.dev`, line 1" in editor.hover(API, "${{API|_URL}}")
    shown = editor.hover(AGENT, "${{SECRET|_WORD}}")
    assert ".env.dev.user" in shown
    assert "hunter" not in shown


@pytest.mark.parametrize(
    ("name", "place", "offered"),
    [
        (PLUGIN, '"name": "water|Plant"', {"waterPlant"}),
        (PLUGIN, '"url": "|api.yaml"', {"api.yaml"}),
        (PLUGIN, '"data_path": "$.|results"', {"$", "$.results"}),
        (PLUGIN, '"title": "$.|name"', {"$.id", "$.name", "$.species"}),
        (PLUGIN, "parameters.|litres", {"plantId", "litres"}),
        (CARD, "${na|me}", {"id", "name", "species", "$root"}),
        (AGENT, "${{|SECRET", {"API_URL", "SECRET_WORD", "TEAMSFX_ENV"}),
        (AGENT, "[[|about", {"about"}),
        (AGENT, "file('|instructions", {"instructions.txt"}),
        (API, "#/components/|schemas/Plant", {"#/components/schemas/Plant"}),
        (EVALS, '"water|Plant"', {"listPlants", "waterPlant"}),
        (EVALS, '"plant|Id"', {"plantId", "litres"}),
        (CONFIG, "[mocks.|water", {"listPlants", "waterPlant"}),
        (CONFIG, "unknown-|operation", {"unknown-operation"}),
    ],
)
def test_completion_offers_what_the_project_holds(editor, name, place, offered):
    items = editor.request("textDocument/completion", editor.at(name, place))["items"]
    assert offered <= {item["label"] for item in items}
    assert "hunter" not in json.dumps(items)
    text = text_of(editor, name)
    assert text in [edited(text, [item["textEdit"]]) for item in items]


def test_completion_leaves_keys_and_fixed_values_to_the_editor(editor):
    for place in ('"name|space"', '"Open|Api"'):
        assert editor.request("textDocument/completion", editor.at(PLUGIN, place))["items"] == []


@pytest.mark.parametrize(
    ("name", "place", "target", "token"),
    [
        (PLUGIN, '"name": "water|Plant"', API, "waterPlant"),
        (API, "operationId: water|Plant", PLUGIN, "waterPlant"),
        (INSTRUCTIONS, "Call water|Plant", API, "waterPlant"),
        (API, "${{API|_URL}}", ENV, "API_URL"),
        (API, "schemas/Pl|ant", API, "Plant"),
        (AGENT, "[[ab|out]]", LANGUAGE, "about"),
        (AGENT, "plugin|.json", PLUGIN, ""),
        (AGENT, "instructions|.txt", INSTRUCTIONS, ""),
    ],
)
def test_go_to_definition(editor, name, place, target, token):
    [found] = editor.request("textDocument/definition", editor.at(name, place))
    assert (found["uri"], underlined(text_of(editor, target), found["range"])) == (editor.uri(target), token)


def test_renaming_a_function_changes_every_mention_and_nothing_else(editor):
    params = editor.at(API, "operationId: water|Plant")
    changes = editor.request("textDocument/rename", params | {"newName": "soak"})["changes"]
    names = (PLUGIN, API, CARD, INSTRUCTIONS, EVALS, CONFIG)
    assert set(changes) == set(map(editor.uri, names))
    for name in names:
        text = text_of(editor, name)
        assert edited(text, changes[editor.uri(name)]) == re.sub(r"waterPlant\b", "soak", text)
    references = editor.request("textDocument/references", params | {"context": {"includeDeclaration": True}})
    assert len(references) == sum(map(len, changes.values()))


def test_renaming_a_language_key_changes_its_uses(editor):
    changes = editor.request("textDocument/rename", editor.at(LANGUAGE, '"ab|out"') | {"newName": "summary"})[
        "changes"
    ]
    assert '"[[summary]]"' in edited(text_of(editor, AGENT), changes[editor.uri(AGENT)])


@pytest.mark.parametrize(("name", "reason"), [("listPlants", "already in use"), ('a"b', "only letters")])
def test_a_rename_that_would_break_the_project_is_refused(editor, name, reason):
    with pytest.raises(Refused, match=reason):
        editor.request("textDocument/rename", editor.at(PLUGIN, '"name": "water|Plant"') | {"newName": name})


def test_of_very_many_operations_those_like_the_typed_name_are_offered(tmp_path, without_model):
    paths = {f"/{n}": {"get": {"operationId": f"read{n}"}} for n in range(1_000)}
    files = {API: {"openapi": "3.0.3", "paths": paths}, PLUGIN: plugin(functions=[{"name": "read99"}])}
    with Editor(write_project(tmp_path, files), env=without_model) as editor:
        offered = editor.request("textDocument/completion", editor.at(PLUGIN, "read99|"))
    assert offered["isIncomplete"]
    assert "read999" in [item["label"] for item in offered["items"]]
