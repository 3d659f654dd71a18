"""The preview as the editor drives it, over real pipes."""

import json

import pytest

from support.editor import Editor, Refused
from support.previews import api, http_server, mcp_plugin, mcp_server, reply, trickle
from support.projects import AGENT, ENV, PLUGIN, agent, write_files, write_project

LISTING = "List plants"


class Preview:
    def __init__(self, editor, **options):
        self.editor = editor
        self.state = editor.request("cuelight/preview/start", {"uri": editor.uri(AGENT), "options": options})

    def begin(self, name, **params):
        return self.editor.begin(
            f"cuelight/preview/{name}", {"preview_id": self.state["preview_id"], **params}
        )

    def send(self, name, **params):
        return self.editor.finish(self.begin(name, **params))

    def turn(self, name="prompt", **params):
        self.send(name, **params)
        return [params for method, params in self.editor.notifications if method == "cuelight/preview/turn"][
            -1
        ]


@pytest.fixture
def start(tmp_path, without_model):
    editors = []

    def start(files=None, *, trusted=True, answers=None, **options):
        answers = {"confirm": lambda params: {"answer": "always"}} | (answers or {})
        named = {f"cuelight/preview/{name}": answer for name, answer in answers.items()}
        editors.append(
            Editor(
                write_project(tmp_path, files), options={"trusted": trusted}, answers=named, env=without_model
            )
        )
        return Preview(editors[-1], **options)

    yield start
    for editor in editors:
        editor.close()


def test_a_preview_from_start_to_stop(start):
    asked = []
    preview = start(answers={"confirm": lambda params: asked.append(params) or {"answer": "always"}})
    assert preview.state["status"] == "Connected to a local simulation of Greenhouse. Calls are mocked."
    assert preview.state["starters"] == [{"title": "Plants", "text": "List the plants in the greenhouse"}]

    message = preview.turn(prompt=LISTING)
    turn = message["turn"]
    assert (message["show_card"], "DEBUG CARD" in message["text"], asked[0]["confirmation"]["mocked"]) == (
        True,
        True,
        True,
    )
    why = preview.send(
        "why",
        request_id=turn["metadata"]["request_id"],
        prompt=LISTING,
        action="plants",
        function="waterPlant",
    )
    assert why["rival"] == "listPlants"
    log = preview.send("diagnosticLog", turn=turn, kind="execution", index=0)
    assert log["filename"].startswith("cuelight-listPlants-")
    assert "GET https://api.greenhouse.example/v1/plants" in log["text"]
    assert preview.send("feedbackReport", turn=turn)["text"].startswith("#extensibility")

    rerun = preview.turn("rerun", action="plants", function="listPlants", arguments='{"species": "ivy"}')[
        "turn"
    ]
    assert (rerun["executions"][0]["request"]["url"].endswith("?species=ivy"), len(asked)) == (True, 1)
    with pytest.raises(Refused, match="must be a JSON object"):
        preview.send("rerun", action="plants", function="listPlants", arguments="{")
    pressed = preview.turn("cardAction", action="plants", verb="waterPlant", data={"plantId": "4"})["turn"]
    assert (pressed["selected"][0]["arguments"], len(asked)) == ({"plantId": 4}, 2)

    assert not preview.turn(prompt="-developer off")["show_card"]
    assert "DEBUG CARD" not in preview.turn(prompt=LISTING)["text"]
    assert preview.send("newConversation")["conversation_id"] != preview.state["conversation_id"]
    preview.send("stop")
    with pytest.raises(Refused, match="has stopped"):
        preview.send("prompt", prompt=LISTING)
    assert [method for method, _ in preview.editor.notifications if method == "window/showMessage"] == []


def test_a_64_bit_id_survives_the_editor(start):
    preview = start()
    arguments = {"plantId": "9007199254740993"}
    turn = preview.turn("rerun", action="plants", function="waterPlant", arguments=json.dumps(arguments))[
        "turn"
    ]
    assert turn["selected"][0]["arguments"] == arguments
    turn = preview.turn("cardAction", action="plants", verb="waterPlant", data={"plantId": 2**53 + 1})["turn"]
    assert turn["selected"][0]["arguments"] == arguments


def test_unsaved_edits_and_options_count_from_the_next_prompt(start):
    preview = start({"env/.env.test": "API_URL=https://test.greenhouse.example"})
    before = preview.turn(prompt="Catalogue the orchids")["turn"]["ranking"]
    preview.editor.replace(PLUGIN, "Gives water to one plant.", "Catalogue the orchids.")
    after = preview.turn(prompt="Catalogue the orchids")["turn"]["ranking"]
    assert (after[0]["function"], after[0]["score"] > before[0]["score"]) == ("waterPlant", True)
    preview.editor.replace(AGENT, '"name": "Greenhouse"', '"name": "Hothouse"')
    preview.editor.notified("cuelight/preview/state", lambda state: state["agent_name"] == "Hothouse")

    assert preview.send("setOptions", options={"environment": "test"})["options"]["environment"] == "test"
    assert "test.greenhouse" in preview.turn(prompt=LISTING)["turn"]["executions"][0]["request"]["url"]
    with pytest.raises(Refused, match="http or https"):
        preview.send("setOptions", options={"server": "nonsense"})
    preview.send("setOptions", options={"throttle": True})
    assert not preview.turn(prompt=LISTING)["turn"]["has_card"]


def test_not_connected_says_why_and_a_retry_connects(start, tmp_path):
    preview = start({AGENT: None, PLUGIN: None})
    [notice] = preview.state["notices"]
    assert (preview.state["connected"], notice["offer"]["kind"]) == (False, "retry")
    assert notice["file"].endswith("manifest.json")
    write_project(tmp_path)
    assert preview.send("retry")["connected"]


def test_an_untrusted_workspace_sends_nothing(start):
    with http_server(reply({})) as server:
        preview = start(trusted=False, live=True, server=server.url)
        assert preview.turn(prompt=LISTING)["turn"]["executions"][0]["mocked"]
        with pytest.raises(Refused, match="not trusted"):
            preview.send("connectMcp", target="plants")
    assert (preview.state["options"]["live"], bool(preview.state["live_blocked"]), server.requests) == (
        False,
        True,
        [],
    )


def test_a_credential_is_kept_for_one_destination_and_never_comes_back(start):
    keys = []
    answers = {"credential": lambda params: keys.append(params["key"]) or {"value": "planted"}}
    with http_server(reply({"seen": "planted"})) as first, http_server(reply({})) as second:
        preview = start(api(auth="ApiKeyPluginVault"), answers=answers, live=True, server=first.url)
        preview.send("setCredential", target="plants")
        preview.turn("rerun", action="plants", function="run", arguments="{}")
        preview.send("setOptions", options={"live": True, "server": second.url})
        preview.turn("rerun", action="plants", function="run", arguments="{}")
    assert first.requests[0].headers["Authorization"] == "Bearer planted"
    assert keys[0] == keys[1] != keys[2]
    assert "planted" not in json.dumps(preview.editor.notifications)


def test_stopping_cancels_the_call_in_flight(start):
    with http_server(trickle) as server:
        preview = start(live=True, server=server.url, timeout_seconds=300)
        waiting = preview.begin("prompt", prompt=LISTING)
        assert server.reached.wait(60)
        preview.send("stop")
        with pytest.raises(Refused, match="cancel"):
            preview.editor.finish(waiting)
        assert server.hung_up.wait(30)


def test_connecting_to_an_mcp_server_lists_its_tools(start):
    def count_seeds():
        """Counts the seeds."""

    with mcp_server([count_seeds]) as url:
        preview = start(mcp_plugin(url="${{TOOLS}}/mcp") | {ENV: f"TOOLS={url}"})
        [notice] = preview.state["notices"]
        assert preview.send("connectMcp", target=notice["offer"]["target"])["notices"] == []
    assert preview.turn(prompt="Count seeds")["turn"]["ranking"][0]["function"] == "count_seeds"


def test_the_editors_language_model_calls_a_function_and_writes_the_reply(start):
    seen = []

    def model(params):
        seen.append(params)
        if params["messages"][-1]["role"] == "tool":
            return {"text": "Three ferns."}
        if params["messages"][-1]["text"] == "Again":
            return {"error": "Quota used up.", "error_code": "Blocked"}
        return {"tool_calls": [{"id": "1", "name": "listPlants", "arguments": {"species": "fern"}}]}

    preview = start(answers={"languageModel": model}, reasoner={"kind": "editor", "model": "tiny"})
    turn = preview.turn(prompt="Any ferns?")["turn"]
    assert turn["reply"].startswith("Three ferns.")
    assert (turn["selected"][0]["arguments"], "tiny" in turn["choice"]["reasoner"]) == (
        {"species": "fern"},
        True,
    )
    assert [message["role"] for message in seen[-1]["messages"]] == ["user", "user", "assistant", "tool"]
    failed = preview.turn(prompt="Again")["turn"]
    assert (failed["has_card"], "Quota used up." in failed["troubleshooting"][0]["message"]) == (True, True)


def test_a_stand_in_is_set_up_and_a_log_is_opened(start, tmp_path):
    preview = start({AGENT: agent(capabilities=[{"name": "Email"}])})
    write_files(tmp_path, {"cuelight.toml": "# Mine\n"})
    place = preview.send("setUpStandIn", target="Email")["place"]
    assert place["file"] == str(tmp_path / "cuelight.toml")
    assert (tmp_path / "cuelight.toml").read_text().startswith("# Mine\n")
    [card] = preview.send("openLog", text='{"name": "Email", "status": 1}')["cards"]
    assert card["turn"]["headline"] == "Email: Success"
    with pytest.raises(Refused, match="cannot be shown as a card"):
        preview.send("openLog", text="hello")


def test_an_endpoint_gets_its_key_from_the_editor(start):
    message = {"role": "assistant", "content": "Hello there."}
    with http_server(
        reply({"choices": [{"index": 0, "finish_reason": "stop", "message": message}]})
    ) as model:
        reasoner = {"kind": "endpoint", "endpoint": f"{model.url}?api-version=2026-01-01", "model": "tiny"}
        preview = start(answers={"credential": lambda params: {"value": "planted"}}, reasoner=reasoner)
        assert preview.turn(prompt="Hello")["turn"]["reply"] == "Hello there."
    assert (model.requests[0].headers["api-key"], model.requests[0].path.endswith("2026-01-01")) == (
        "planted",
        True,
    )
