"""Nothing goes out unasked, and nothing private comes back."""

import pytest

from cuelight.orchestrator.exports import execution_log, feedback_report
from cuelight.orchestrator.interfaces import Reply
from cuelight.orchestrator.records import Call
from cuelight.orchestrator.text import turn_text
from cuelight.preview.conversation import reasoner_for
from cuelight.reasoners.transport import Completion, ToolCall
from support.previews import api, closed_port, echo, everything_in, http_server, mcp_plugin, reply
from support.projects import ENV, INSTRUCTIONS

USER_ENV = f"{ENV}.user"
QUERY = {"parameters": [{"name": "v", "in": "query", "schema": {"type": "string"}}]}


def answering(answer):
    async def confirm(question):
        confirm.asked.append(question)
        return answer

    confirm.asked = []
    return confirm


def every_form_of(turn):
    return (
        everything_in(turn)
        + turn_text(turn)
        + execution_log(turn, turn.executions[0])
        + feedback_report(turn, "")
    )


@pytest.mark.parametrize(
    ("method", "consequential", "answer", "times"),
    [
        ("get", None, "always", 1),
        ("get", None, "allow", 1),
        ("get", True, "always", 2),
        ("post", None, "always", 2),
        ("post", False, "always", 1),
    ],
)
async def test_how_often_two_calls_ask(load, converse, method, consequential, answer, times):
    operation = {} if consequential is None else {"x-openai-isConsequential": consequential}
    project, confirm = load(api(operation, method=method)), answering(answer)
    with http_server(reply({})) as server:
        conversation = converse(server=server.url, confirm=confirm)
        for _ in range(2):
            await conversation.rerun(project, "", "run", {})
    assert (len(confirm.asked), len(server.requests)) == (times, 2)


@pytest.mark.parametrize("confirm", [None, answering("cancel")])
async def test_a_call_that_is_not_confirmed_is_not_sent(call, confirm):
    with http_server(reply({})) as server:
        turn = await call(api(), server=server.url, confirm=confirm)
    assert (turn.executions[0].status, server.requests) == ("declined", [])


async def test_always_allow_does_not_carry_from_a_mock_or_to_another_host(load, converse):
    confirm = answering("always")
    conversation = converse(confirm=confirm)
    conversation.approvals.ask_for_mocks = True
    first, second = (load(api(servers=[{"url": url}])) for url in (closed_port(), closed_port() + "/other"))
    await conversation.rerun(first, "", "run", {})
    conversation.configure(converse(live=True).settings)
    for project in (first, first, second):
        await conversation.rerun(project, "", "run", {})
    assert [question.mocked for question in confirm.asked] == [True, False, False]


async def test_the_question_has_the_manifests_text_the_destination_the_data_and_the_variables(call):
    text = {"title": "Sure?", "body": "Send {{function.parameters.v}}"}
    files = api(QUERY, function={"capabilities": {"confirmation": text}}, servers=[{"url": "${{HOST}}/v1"}])
    confirm = answering("cancel")
    await call(
        files | {USER_ENV: f"HOST={closed_port()}"}, arguments={"v": "ivy"}, live=True, confirm=confirm
    )
    [question] = confirm.asked
    assert (question.title, question.body, question.data) == ("Sure?", "Send ivy", {"v": "ivy"})
    assert question.destination == "GET ${{HOST}}/v1/things?v=ivy"
    assert "the value of ${{HOST}}" in question.notes[-1]


async def test_private_values_are_sent_but_never_shown_even_when_echoed(call, monkeypatch):
    monkeypatch.setenv("FROM_PROCESS", "planted-in-process")
    with http_server(echo) as server:
        files = api(
            servers=[{"url": "${{HOST}}/${{SECRET_PATH}}/${{FROM_PROCESS}}"}], auth="ApiKeyPluginVault"
        )
        files |= {ENV: "SECRET_PATH=planted-secret", USER_ENV: f"HOST={server.url}"}
        turn = await call(files, live=True, credential='planted "token"/+')
    assert server.requests[0].path == "/planted-secret/planted-in-process/things"
    assert server.requests[0].headers["Authorization"] == 'Bearer planted "token"/+'
    for private in ("planted", "127.0.0.1", "a-session-cookie"):
        assert private not in every_form_of(turn)


async def test_a_failure_does_not_name_a_private_host(call):
    turn = await call(api(servers=[{"url": "${{HOST}}"}]) | {USER_ENV: f"HOST={closed_port()}"}, live=True)
    assert "Nothing accepts connections at ${{HOST}}" in turn.reply
    assert "127.0.0.1" not in every_form_of(turn)


async def test_a_secret_is_masked_as_a_number_and_behind_json_escapes(call):
    with http_server(reply(rb'{"pin": 918273, "text": "\u0039\u0031\u0038273"}')) as server:
        turn = await call(api() | {USER_ENV: "PIN=918273"}, server=server.url)
    assert turn.executions[0].response.body == {"pin": "${{PIN}}", "text": "${{PIN}}"}


async def test_a_credential_that_cannot_be_a_header_is_not_quoted(call):
    with http_server(reply({})) as server:
        turn = await call(api(), server=server.url, credential="planted\nline")
    assert (turn.executions[0].status, "planted" in every_form_of(turn)) == ("failed", False)


async def test_a_private_value_that_the_user_types_is_sent_as_typed_and_shown_masked(call):
    with http_server(reply({})) as server:
        turn = await call(
            api(QUERY) | {USER_ENV: "TEAM=planted"}, arguments={"v": "planted"}, server=server.url
        )
    assert server.requests[0].path == "/v1/things?v=planted"
    assert turn.selected[0].arguments == {"v": "${{TEAM}}"}


@pytest.mark.parametrize(("default", "sent"), [("${{SECRET_KEY}}", "planted"), ("other", "SECRET_KEY")])
async def test_a_reasoner_can_send_a_secret_only_where_the_author_put_it(load, converse, default, sent):
    class NamesASecret:
        label = "scripted"

        async def respond(self, turn):
            await turn.call(Call(turn.agent.functions[0], {"v": "${{SECRET_KEY}}"}))
            return Reply(turn.prompt)

    operation = {"parameters": [{"name": "v", "in": "query", "schema": {"default": default}}]}
    project = load(api(operation) | {USER_ENV: "SECRET_KEY=planted"})
    with http_server(reply({})) as server:
        await converse(reasoner=NamesASecret(), server=server.url).ask(project, "Run")
    assert sent in server.requests[0].path


async def test_text_from_a_response_cannot_drive_the_terminal(call):
    with http_server(reply({"name": "\x1b]0;title\x07\x9b2J\u202e\ud800"})) as server:
        turn = await call(api(), server=server.url)
    shown = turn_text(turn) + execution_log(turn, turn.executions[0])
    assert not set(shown) & set("\x1b\x07\x9b\u202e\ud800")


async def test_the_report_is_tagged_and_leaves_the_data_out(call, tmp_path):
    with http_server(reply({"message": "Ada owes 40"}, 500)) as server:
        turn = await call(api(QUERY), arguments={"v": "confidential"}, server=server.url)
    report = feedback_report(turn, "Ask ada@example.com, who used Bearer abcdef123456")
    assert report.startswith("#extensibility")
    assert turn.metadata.request_id in report
    assert "run: 500 Internal Server Error" in report
    for private in ("Ada owes", "confidential", "ada@", "abcdef", "127.0.0.1", str(tmp_path)):
        assert private not in report


async def test_a_secret_is_masked_inside_json_inside_a_string(call):
    with http_server(reply({"text": r'{"key": "planted\u002Bkey"}'})) as server:
        turn = await call(api(), server=server.url, credential="planted+key")
    assert "planted" not in every_form_of(turn)


async def test_no_secret_reaches_a_language_model(load, converse):
    class Model:
        label = "a model"

        def __init__(self):
            self.heard = ""

        async def complete(self, messages, tools=()):
            self.heard += repr([messages, tools])
            return (
                Completion("Done.")
                if messages[-1].role == "tool"
                else Completion("", (ToolCall("1", "run", "{}"),))
            )

    model, files = Model(), {USER_ENV: "SECRET_KEY=planted-key", INSTRUCTIONS: "The key is ${{SECRET_KEY}}."}
    project = load(api(servers=[{"url": "/${{SECRET_KEY}}"}]) | files)
    with http_server(echo) as server:
        conversation = converse(reasoner=reasoner_for(model), server=server.url, credential="planted-token")
        await conversation.ask(project, "Run it with planted-key and planted-token")
    assert ("Bearer <credential>" in model.heard, "planted" in model.heard) == (True, False)


async def test_a_projects_files_cannot_turn_live_calls_on(call):
    with http_server(reply({})) as server:
        config = f'live = true\nserver = "{server.url}"\n[mocks.run]\nlive = true'
        turn = await call(
            api(servers=[{"url": server.url}]) | {"cuelight.toml": config, ENV: "CUELIGHT_LIVE=1"}
        )
    assert (turn.executions[0].mocked, server.requests) == (True, [])


@pytest.mark.parametrize(
    ("read_only", "harmless", "answer", "times"),
    [
        (True, None, "allow", 1),
        (None, None, "always", 2),
        (None, True, "allow", 2),
        (None, True, "always", 1),
    ],
)
async def test_how_often_two_calls_to_a_tool_ask(load, converse, read_only, harmless, answer, times):
    tool = {"name": "run", "description": "Runs.", "annotations": {"readOnlyHint": read_only}}
    project = load(
        mcp_plugin([tool], function={"capabilities": {"confirmation": {"isNonConsequential": harmless}}})
    )
    conversation = converse(confirm=(confirm := answering(answer)))
    conversation.approvals.ask_for_mocks = True
    for _ in range(2):
        await conversation.rerun(project, "", "run", {})
    assert len(confirm.asked) == times


@pytest.mark.parametrize(
    "written",
    [
        "k3y%2fwith%2bmarks%26more",
        "k3y%252Fwith%252Bmarks%2526more",
        "k3y\\/with\\u002Bmarks\\u0026more",
        "k3y&#x2F;with&#43;marks&amp;more",
        "azN5L3dpdGgrbWFya3MmbW9yZQ==",
    ],
)
async def test_a_credential_is_masked_however_an_error_page_escapes_it(call, written):
    with http_server(reply(f"<p>Bad key {written}</p>".encode(), 401)) as server:
        turn = await call(api(), server=server.url, credential="k3y/with+marks&more")
    assert turn.executions[0].response.body == "<p>Bad key <credential></p>"


async def test_the_path_and_query_of_a_private_address_are_masked_in_an_echo(call):
    with http_server(echo) as server:
        private = {USER_ENV: f"HOOK={server.url}/api/planted-hook-path?sig=planted-signature\n"}
        turn = await call(api(servers=[{"url": "${{HOOK}}"}]) | private, live=True)
    assert server.requests[0].path == "/api/planted-hook-path/things?sig=planted-signature"
    assert "planted" not in every_form_of(turn)
