"""MCP servers, message extensions, and what is not simulated."""

import asyncio
import json

import pytest
from mcp.server.mcpserver.exceptions import ToolError

from cuelight.orchestrator.limits import MAX_RESPONSE_BYTES
from support.previews import (
    advice,
    api,
    closed_port,
    codes,
    everything_in,
    http_server,
    mcp_plugin,
    mcp_server,
    reply,
    semantics,
    trickle,
)
from support.projects import AGENT, ENV, MANIFEST, PLUGIN, agent, manifest, plugin

SEEDS = {
    "name": "find_seeds",
    "description": "Finds packets of seeds for a plant.",
    "inputSchema": {"type": "object", "properties": {"plant": {"type": "string"}}, "required": ["plant"]},
}
BASIL = {"name": "find_seeds", "arguments": {"plant": "basil"}}
COMMAND = {
    "id": "search",
    "title": "Seeds",
    "description": "Finds seeds",
    "parameters": [{"name": "plant", "title": "Plant"}, {"name": "size", "title": "Size"}],
}


async def find_seeds(plant: str):
    """Finds packets of seeds for a plant."""
    if plant == "weed":
        raise ToolError("We do not sell those.")
    await asyncio.sleep(30 if plant == "oak" else 0)
    name = "x" * MAX_RESPONSE_BYTES if plant == "sequoia" else f"{plant} seeds"
    return json.dumps({"results": [{"name": name, "url": "https://seeds.example/1"}]})


@pytest.fixture(scope="module")
def seeds():
    with mcp_server([find_seeds]) as url:
        yield url


def extension(command=COMMAND, **more):
    return {
        MANIFEST: manifest(
            copilotAgents=None, composeExtensions=[{"botId": "bot", "commands": [command], **more}]
        ),
        AGENT: None,
        PLUGIN: None,
    }


@pytest.mark.parametrize("key", ["mcp_tool_description", "x-mcp_tool_description"])
async def test_a_pinned_tool_runs_live_and_is_cited(call, seeds, key):
    turn = await call(mcp_plugin([SEEDS], key=key, function=semantics()), **BASIL, server=seeds)
    [run] = turn.executions
    assert (run.status, run.mocked, run.request.url, codes(turn)) == ("ok", False, f"{seeds}/mcp", [])
    assert [(source.title, source.url) for source in turn.citations] == [
        ("basil seeds", "https://seeds.example/1")
    ]


async def test_a_mocked_tool_has_the_shape_that_its_citations_need(call):
    function = semantics("$.packets", properties={"title": "$.label", "url": "$.link"})
    turn = await call(mcp_plugin([SEEDS], function=function), **BASIL)
    assert (turn.executions[0].mocked, len(turn.citations), codes(turn)) == (True, 3, [])


async def test_a_tool_error(call, seeds):
    turn = await call(mcp_plugin([SEEDS]), "find_seeds", {"plant": "weed"}, server=seeds)
    assert turn.executions[0].status == "failed"
    assert "We do not sell those." in advice(turn, "tool_error").message


async def test_pinned_tools_that_differ_from_the_servers(call, seeds):
    tools = [SEEDS | {"description": "Older words."}, SEEDS | {"name": "retired"}]
    message = advice(await call(mcp_plugin(tools), **BASIL, server=seeds), "tools_differ").message
    assert (
        "not on the server: retired; with another description or other parameters there: find_seeds"
        in message
    )


async def test_a_slow_tool_and_a_huge_result(call, seeds):
    slow = await call(mcp_plugin([SEEDS]), "find_seeds", {"plant": "oak"}, server=seeds, timeout_seconds=1)
    assert slow.executions[0].status == "timed_out"
    huge = await call(mcp_plugin([SEEDS]), "find_seeds", {"plant": "sequoia"}, server=seeds)
    assert codes(huge) == ["response_too_large"]


async def test_an_mcp_server_that_wants_a_token(call):
    with mcp_server([find_seeds], token="open-sesame") as url:
        refused = await call(mcp_plugin([SEEDS]), **BASIL, server=url)
        let_in = await call(mcp_plugin([SEEDS]), **BASIL, server=url, credential="open-sesame")
    assert (codes(refused), let_in.executions[0].status) == (["unauthorized"], "ok")
    assert "sesame" not in everything_in(let_in)


@pytest.mark.parametrize(
    ("respond", "code"),
    [
        (reply({}, 429, {"Retry-After": "3"}), "throttled"),
        (reply({}, 307, {"Location": "/moved"}), "redirect"),
        (reply(b"<html>", headers={"Content-Type": "text/html"}), "mcp_error"),
        (trickle, "timed_out"),
    ],
)
async def test_failures_beneath_mcp(call, respond, code):
    def typed(handler):
        handler.end_headers = lambda end=handler.end_headers: (
            handler.send_header("Content-Type", "application/json"),
            end(),
        )
        respond(handler)

    with http_server(typed if respond is trickle else respond) as server:
        turn = await call(
            mcp_plugin([SEEDS]), **BASIL, server=server.url, timeout_seconds=2 if respond is trickle else 10
        )
    assert codes(turn) == [code]
    assert {request.path for request in server.requests} == {"/mcp"}


async def test_an_unreachable_mcp_server(call):
    assert codes(await call(mcp_plugin([SEEDS]), **BASIL, server=closed_port())) == ["unreachable_host"]


async def test_discovered_tools_are_unknown_until_the_user_connects(load, converse, seeds):
    project, conversation = load(mcp_plugin(url=f"{seeds}/mcp")), converse()
    before = await conversation.ask(project, 'Find seeds for the plant "basil"')
    assert (before.ranking, advice(before, "tools_unknown").offer.kind) == ((), "connect_mcp")
    assert await conversation.connect(project, "plants") == []
    after = await conversation.ask(project, 'Find seeds for the plant "basil"')
    assert [(run.function, run.mocked) for run in after.executions] == [("find_seeds", True)]


async def test_live_calls_discover_tools_by_themselves(load, converse, seeds):
    turn = await converse(server=seeds).ask(load(mcp_plugin()), 'Find seeds for the plant "basil"')
    assert "basil seeds" in turn.reply


async def test_connecting_sends_nothing_unless_it_is_confirmed(load, converse):
    with http_server(reply({})) as server:
        [failure] = await converse(confirm=None).connect(load(mcp_plugin(url=server.url)))
    assert (failure.code, server.requests) == ("declined", [])


async def test_a_bot_gets_a_query_and_its_attachments_are_shown(call):
    adaptive = {"type": "AdaptiveCard", "version": "1.5", "body": []}
    attachments = [
        {
            "contentType": "application/vnd.microsoft.card.adaptive",
            "content": adaptive,
            "preview": {"content": {"title": "Basil"}},
        },
        {"contentType": "application/vnd.microsoft.card.hero", "content": {"title": "Thai basil"}},
    ]
    with http_server(reply({"composeExtension": {"type": "result", "attachments": attachments}})) as bot:
        turn = await call(
            extension() | {ENV: f"BOT_ENDPOINT={bot.url}"}, "search", {"plant": "basil"}, live=True
        )
    activity = json.loads(bot.requests[0].body)
    assert (bot.requests[0].path, activity["type"], activity["name"]) == (
        "/api/messages",
        "invoke",
        "composeExtension/query",
    )
    assert activity["value"]["commandId"] == "search"
    assert activity["value"]["parameters"] == [
        {"name": "plant", "value": "basil"},
        {"name": "size", "value": ""},
    ]
    assert turn.adaptive_cards[0].template == adaptive
    assert turn.adaptive_cards[1].template["body"][0]["text"] == "Thai basil"
    assert "Thai basil" in turn.reply


@pytest.mark.parametrize(
    ("body", "code"), [({"composeExtension": {"type": "auth"}}, "bot_needs_user"), ([], "bad_bot_reply")]
)
async def test_a_bot_that_gives_no_results(call, body, code):
    with http_server(reply(body)) as bot:
        assert codes(await call(extension(), "search", server=bot.url)) == [code]


async def test_a_bot_that_takes_more_than_nine_seconds(call):
    def slowly(handler):
        handler.server.closing.wait(9.05)
        reply({"composeExtension": {"type": "result", "attachments": []}})(handler)

    with http_server(slowly) as bot:
        turn = await call(extension(), "search", server=bot.url, timeout_seconds=30)
    assert "within 9 s" in advice(turn, "slow_response").message


async def test_a_mocked_bot_echoes_the_search(call):
    turn = await call(extension(), "search", {"plant": "basil"})
    assert (len(turn.adaptive_cards), codes(turn)) == (3, [])
    assert "basil (sample 1)" in turn.reply


async def test_an_api_based_extension_runs_with_a_notice(call):
    command = {"id": "run", "title": "Run", "apiResponseRenderingTemplateFile": "template.json"}
    card = {"type": "AdaptiveCard", "body": [{"type": "TextBlock", "text": "${name}"}]}
    files = api() | extension(command, composeExtensionType="apiBased", apiSpecificationFile="api.yaml")
    files["appPackage/template.json"] = {"jsonPath": "found", "responseCardTemplate": card}
    with http_server(reply({"found": [{"name": "Basil"}]})) as server:
        turn = await call(files, server=server.url)
    assert [(shown.template, shown.data) for shown in turn.adaptive_cards] == [(card, {"name": "Basil"})]
    assert "Copilot does not run" in advice(turn, "api_based_extension").message


async def test_add_in_functions_and_workers_are_selected_but_not_simulated(call):
    runtime = {
        "type": "LocalPlugin",
        "spec": {"local_endpoint": "Microsoft.Office.Addin"},
        "run_for_functions": ["run"],
    }
    files = {
        PLUGIN: plugin(functions=[{"name": "run"}], runtimes=[runtime]),
        AGENT: agent(worker_agents=[{"file": "worker.json"}]),
        "appPackage/worker.json": agent(name="Botanist", actions=None),
    }
    for name in ("run", "Botanist"):
        turn = await call(files, name, live=True)
        assert (turn.selected[0].function, turn.executions[0].status) == (name, "not_simulated")


async def test_a_blank_address_takes_the_whole_of_the_server_given(call, seeds):
    turn = await call(mcp_plugin([SEEDS], url="${{UNSET}}"), **BASIL, server=f"{seeds}/mcp")
    assert turn.executions[0].status == "ok"


def with_sessions(on_call, on_delete):
    """An MCP server of the protocol versions that have sessions."""

    def respond(handler):
        if handler.command != "POST":
            return (on_delete if handler.command == "DELETE" else reply({}, 405))(handler)
        message = json.loads(handler.server.requests[-1].body)
        about = {"name": "test", "version": "1"}
        results = {
            "initialize": {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": about},
            "tools/list": {"tools": [SEEDS]},
            "tools/call": {"content": []},
        }
        method = message["method"]
        if "id" not in message:
            return reply(b"", 202)(handler)
        if method == "tools/call" and on_call:
            return on_call(handler)
        unknown = {"error": {"code": -32601, "message": "Unknown"}}
        answer = {"result": results[method]} if method in results else unknown
        headers = {"Mcp-Session-Id": "s1"} if method == "initialize" else {}
        return reply({"jsonrpc": "2.0", "id": message["id"], **answer}, headers=headers)(handler)

    return respond


def stall(handler):
    handler.server.closing.wait()


@pytest.mark.parametrize(
    ("on_call", "on_delete", "status"),
    [(None, reply({}), "ok"), (None, stall, "ok"), (stall, stall, "timed_out")],
)
async def test_a_session_is_ended_outside_the_deadline_of_its_call(call, on_call, on_delete, status):
    with http_server(with_sessions(on_call, on_delete)) as server:
        settings = {"server": server.url, "credential": "a-token", "timeout_seconds": 2 if on_call else 10}
        turn = await call(mcp_plugin([SEEDS]), **BASIL, **settings)
    [ending] = [request.headers for request in server.requests if request.method == "DELETE"]
    assert (ending["Mcp-Session-Id"], ending["Authorization"]) == ("s1", "Bearer a-token")
    assert turn.executions[0].status == status


async def test_the_reply_says_when_there_were_no_tools_to_choose_from(load, converse):
    turn = await converse().ask(load(mcp_plugin()), "Find seeds for basil")
    assert "I do not know the tools of Greenhouse" in turn.reply
