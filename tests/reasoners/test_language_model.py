"""The tool-calling loop and the OpenAI transport, against a scripted server on loopback."""

import json
import socket

import pytest

from cuelight.project.workspace import load_project
from cuelight.reasoners.language_model import MAX_ROUNDS, LanguageModelReasoner
from cuelight.reasoners.openai_transport import OpenAiTransport
from cuelight.reasoners.transport import Message, TransportError
from support import projects
from support.functions import project_with_tools, tool
from support.knowledge import agent_with
from support.previews import http_server, reply

KEY = "sk-planted-0123456789"


def says(text, ending="stop", **fields):
    return 200, {}, {"choices": [{"finish_reason": ending, "message": {"content": text, **fields}}]}


def calls(*named):
    def wire(index, name, arguments):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        return {"id": f"c{index}", "type": "function", "function": {"name": name, "arguments": text}}

    return says(None, "tool_calls", tool_calls=[wire(index, *call) for index, call in enumerate(named)])


def troubles(turn):
    return {advice.code: advice.message for advice in turn.troubleshooting}


def last_result(model):
    return json.loads(model.requests[-1]["messages"][-1]["content"])


@pytest.fixture
def start(converse, model):
    return lambda project: converse(project, LanguageModelReasoner(OpenAiTransport(model.url, "tiny", KEY)))


@pytest.fixture
def ask(start, tmp_path):
    return start(load_project(projects.write_project(tmp_path)))


async def test_chains_calls_and_writes_the_reply(ask, model):
    model.script = [
        calls(("listPlants", {"species": "fern"})),
        calls(("waterPlant", {"plantId": 987654, "litres": None})),
        says("Watered the fern."),
    ]
    turn = await ask("Water the fern")
    assert [(s.function, s.arguments) for s in turn.selected] == [
        ("listPlants", {"species": "fern"}),
        ("waterPlant", {"plantId": 987654}),
    ]
    assert turn.selected[0].origins == {"species": "by the model, as in the prompt"}
    assert turn.selected[1].origins == {"plantId": "by the model, in its own words"}
    assert turn.reply.startswith("Watered the fern.") and "mocked" in turn.reply
    assert "tiny at 127.0.0.1" in turn.choice.reasoner
    first, second, _ = model.requests
    assert first["path"] == "/v1/chat/completions"
    assert "Help people to look after their plants." in first["messages"][0]["content"]
    assert [entry["function"]["name"] for entry in first["tools"]] == ["listPlants", "waterPlant"]
    assert json.loads(second["messages"][-1]["content"])["result"] == turn.executions[0].response.body


async def test_the_next_turn_sees_the_calls_of_the_last(ask, model):
    model.script = [calls(("listPlants", {})), says("Three plants."), says("The first.")]
    await ask("List the plants")
    await ask("Which is the driest?")
    messages = model.requests[-1]["messages"]
    assert [m["role"] for m in messages] == ["system", "user", "assistant", "tool", "assistant", "user"]
    assert messages[3]["tool_call_id"] == messages[2]["tool_calls"][0]["id"]
    assert messages[4]["content"] == "Three plants."


@pytest.mark.parametrize(("instructions", "count"), [("Use a table.", 1), (["Use a table."], 2)])
async def test_states_reach_the_model_and_one_string_replaces_the_default(
    start, model, tmp_path, instructions, count
):
    states = {
        "reasoning": {"instructions": ["Use Latin names."]},
        "responding": {"instructions": instructions},
    }
    plugin = projects.plugin()
    plugin["functions"][0]["states"] = states
    model.script = [calls(("listPlants", {})), says("Done.")]
    await start(load_project(projects.write_project(tmp_path, {projects.PLUGIN: plugin})))("List the plants")
    assert "Use Latin names." in model.requests[0]["tools"][0]["function"]["description"]
    guidance = last_result(model)["how_to_respond"]
    assert (guidance[-1], len(guidance)) == ("Use a table.", count)


async def test_capabilities_are_tools_with_numbered_passages(start, model, tmp_path):
    embedded = {"name": "EmbeddedKnowledge", "files": [{"file": "care.txt"}]}
    files = {"appPackage/care.txt": "Ferns need watering twice a week and dislike direct sun."}
    ask = start(agent_with(tmp_path, [embedded, "GraphicArt"], files=files))
    model.script = [calls(("EmbeddedKnowledge", {"query": "watering ferns"})), says("Twice a week [1].")]
    turn = await ask("How often do ferns need water?")
    assert last_result(model)["passages"][0]["cite_as"] == "[1]"
    assert turn.citations[0].file.endswith("care.txt")
    model.script = [calls(("GraphicArt", {"query": "a fern"})), says("I cannot draw here.")]
    await ask("Draw a fern")
    assert last_result(model)["status"] == "not_simulated"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ('{"plantId": ', "not valid JSON"),
        ('{"plantId": 1, "litres": NaN}', "not valid JSON"),
        ("[1]", "not a JSON object"),
        ({"plantId": "seven"}, "in plantId, 'seven' is not of type 'integer'"),
        ({"plant": 7}, 'no parameter "plant" (it has plantId, litres)'),
    ],
)
async def test_invalid_arguments_are_not_run_and_can_be_mended(ask, model, arguments, cause):
    model.script = [calls(("waterPlant", arguments)), calls(("waterPlant", {"plantId": 7})), says("Done.")]
    turn = await ask("Water plant 7")
    assert cause in troubles(turn)["model_invalid_arguments"]
    assert [selected.arguments for selected in turn.selected] == [{"plantId": 7}]


async def test_a_lacking_argument_is_on_the_card_and_the_model_is_told_to_ask(ask, model):
    model.script = [calls(("waterPlant", {})), says("Which plant?")]
    turn = await ask("Water a plant")
    assert turn.selected[0].missing == ("plantId",)
    assert "Ask the user" in last_result(model)["error"]


async def test_an_unknown_tool_ends_in_a_card(ask, model):
    model.script = [calls(("prunePlant", {})), says("I cannot prune.")]
    turn = await ask("Prune plant 7")
    assert "prunePlant" in troubles(turn)["model_unknown_tool"]
    assert turn.has_card and not turn.executions


async def test_a_repeated_write_runs_once_and_stops_the_loop(ask, model):
    model.script = [calls(("waterPlant", {"plantId": 7}))]
    turn = await ask("Water plant 7")
    assert "same call to waterPlant" in troubles(turn)["model_loop"]
    assert len(turn.executions) == 1
    assert "Before that, I called waterPlant." in turn.reply


async def test_a_read_runs_again_after_a_write(ask, model):
    reading = calls(("listPlants", {}))
    model.script = [reading, calls(("waterPlant", {"plantId": 7})), reading, says("Done.")]
    turn = await ask("Water plant 7 and check")
    assert [run.function for run in turn.executions] == ["listPlants", "waterPlant", "listPlants"]


async def test_endless_different_calls_are_stopped(ask, model):
    model.script = [calls(("waterPlant", {"plantId": number})) for number in range(50)]
    turn = await ask("Water every plant")
    assert "model_loop" in troubles(turn)
    assert len(model.requests) == MAX_ROUNDS


@pytest.mark.parametrize(
    ("answer", "code", "words"),
    [
        (says(None, refusal="I can't help with that"), "model_refused", "I can't help with that"),
        (says("", "content_filter"), "model_refused", "content filter"),
        (
            (400, {}, {"error": {"code": "content_filter", "message": "Filtered"}}),
            "model_refused",
            "Filtered",
        ),
        ((429, {"Retry-After": 20}, {"error": {"message": "Slow down"}}), "model_rate_limited", "20 s"),
        ((401, {}, {"error": {"message": f"Bad key {KEY}"}}), "model_unauthorized", "Bad key [key]"),
        ((404, {}, {"error": {"message": "No such model"}}), "model_not_found", "No such model"),
        ((500, {}, "Out of memory"), "model_failed", "Out of memory"),
        ((307, {"Location": "/elsewhere"}, ""), "model_failed", "307"),
        ((200, {}, "<html>Sign in</html>"), "model_failed", "not a chat completion"),
        ((200, {}, {"choices": []}), "model_failed", "not a chat completion"),
        (says(""), "model_silent", "empty answer"),
        (says("The plants ar", "length"), "model_cut_short", "output limit"),
    ],
)
async def test_each_failure_ends_in_a_clear_card(ask, model, answer, code, words):
    model.script = [answer]
    turn = await ask("List the plants")
    assert words in troubles(turn)[code]
    assert turn.has_card and KEY not in repr(turn)
    assert len(model.requests) == 1


async def test_private_values_do_not_reach_the_model(start, model, tmp_path):
    files = {
        projects.INSTRUCTIONS: "The code is ${{SECRET_CODE}}.",
        "env/.env.dev.user": "SECRET_CODE=planted-door-code\n",
    }
    model.script = [says("Noted.")]
    await start(load_project(projects.write_project(tmp_path, files)))("Is it planted-door-code?")
    assert "planted-door-code" not in json.dumps(model.requests[0]["messages"])


async def test_tools_are_made_acceptable_to_model_servers(start, model, tmp_path):
    properties = {"tags": {"type": "array", "nullable": True}, "id": {"type": "string", "readOnly": True}}
    ask = start(project_with_tools(tmp_path, [tool("plants.tag", "Tags plants.", properties)]))
    model.script = [calls(("plants_tag", {"tags": ["dry"]})), says("Done.")]
    turn = await ask("Tag them dry")
    assert model.requests[0]["tools"][0]["function"]["parameters"]["properties"] == {
        "tags": {"type": "array", "items": {}}
    }
    assert turn.selected[0].function == "plants.tag"


async def complete(transport):
    return await transport.complete([Message("user", "Hello")])


async def test_openai_credentials_in_the_environment_go_to_no_other_endpoint(model, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "planted")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: planted")
    model.script = [says("Hi")]
    assert (await complete(OpenAiTransport(model.url, "tiny"))).text == "Hi"
    request = model.requests[0]
    assert "planted" not in str(request["headers"])
    assert "Authorization" not in request["headers"] and "tools" not in request


@pytest.mark.parametrize("typed", ["", "/openai/deployments/tiny/chat/completions"])
async def test_an_azure_deployment_address_gets_its_version_and_key_header(model, typed):
    path = "/openai/deployments/tiny/chat/completions?api-version=2024-10-21"
    model.script = [says("Hi")]
    await complete(OpenAiTransport(f"{model.url}{typed}?api-version=2024-10-21", "tiny", KEY))
    assert (model.requests[0]["path"], model.requests[0]["headers"]["api-key"]) == (path, KEY)


def test_a_bare_azure_host_gets_azures_path():
    transport = OpenAiTransport("https://farm.openai.azure.com/", "tiny")
    assert transport.base_url == "https://farm.openai.azure.com/openai/v1"


async def test_a_silent_server_times_out(model):
    with pytest.raises(TransportError) as raised:
        await complete(OpenAiTransport(model.url, "tiny", seconds=0.3))
    assert raised.value.kind == "timed_out"


async def test_a_closed_port_is_unreachable():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    with pytest.raises(TransportError) as raised:
        await complete(OpenAiTransport(f"http://127.0.0.1:{port}", "tiny"))
    assert raised.value.kind == "unreachable"


@pytest.mark.parametrize(
    "endpoint", ["localhost:11434", "ftp://localhost", "http://me:pw@localhost", "http://localhost:x"]
)
def test_a_bad_endpoint_is_refused_at_once(endpoint):
    with pytest.raises(ValueError, match="endpoint"):
        OpenAiTransport(endpoint, "tiny")


async def test_a_model_on_this_machine_is_not_reached_through_a_proxy(ask, model, monkeypatch):
    model.script = [says("Hello.")]
    with http_server(reply({})) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        turn = await ask("Hello")
    assert (turn.reply, proxy.requests) == ("Hello.", [])


@pytest.mark.parametrize(
    "content",
    [[{"type": "thinking"}, {"type": "text", "text": "Hello."}], "<think>A\ngreeting.</think>\nHello."],
)
async def test_the_reply_is_only_the_answer_itself(ask, model, content):
    model.script = [says(content)]
    assert (await ask("Hello")).reply == "Hello."


async def test_odd_numbers_and_half_characters_reach_no_request(ask, model):
    model.script = [
        calls(("waterPlant", '{"plantId": 7, "litres": 1e999}'), ("listPlants", '{"species": "\ud800"}')),
        calls(("waterPlant", '{"plantId": 7.0}')),
        says("Done \ud800"),
    ]
    turn = await ask("Water the fern")
    assert [json.dumps(s.arguments) for s in turn.selected] == ['{"species": "?"}', '{"plantId": 7}']
    assert "model_invalid_arguments" in troubles(turn)
    assert turn.reply.startswith("Done ?")


async def test_a_secret_pasted_into_a_project_file_is_not_sent(start, model, tmp_path):
    secret = "planted-in-the-open"
    described = tool("find", f"Uses {secret}.", {"q": {"type": "string", "description": f"Not {secret}."}})
    files = {f"{projects.ENV}.user": f"SECRET_KEY={secret}\n", projects.INSTRUCTIONS: f"Use {secret}."}
    model.script = [says("Hello.")]
    await start(project_with_tools(tmp_path, [described], files))("Hello")
    assert (
        json.dumps([model.requests[0]["messages"], model.requests[0]["tools"]]).count("${{SECRET_KEY}}") == 3
    )


async def test_the_key_is_masked_in_a_call_too(ask, model):
    model.script = [calls(("listPlants", {"species": KEY})), says("Done.")]
    assert (await ask("List the plants")).selected[0].arguments == {"species": "[key]"}
