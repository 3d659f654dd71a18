"""Each way that a live call can fail, provoked on loopback."""

import asyncio
import gzip
import socket
import ssl

import pytest
import trustme

from cuelight.orchestrator.limits import MAX_RESPONSE_BYTES
from support.previews import (
    advice,
    api,
    closed_port,
    codes,
    http_server,
    reply,
    returning,
    semantics,
    trickle,
)
from support.projects import PLUGIN, plugin

BEARER = {
    "security": [{"s": []}],
    "components": {"securitySchemes": {"s": {"type": "http", "scheme": "bearer"}}},
}


@pytest.fixture
def answered(call):
    async def answered(respond, files=None, **settings):
        with http_server(respond) as server:
            return await call(files or api(), server=server.url, **settings)

    return answered


async def test_a_sound_call_has_nothing_to_troubleshoot(answered):
    schema = {
        "type": "object",
        "properties": {"results": {"type": "array"}, "next": {"type": "string", "nullable": True}},
    }
    turn = await answered(reply({"results": [1], "next": None}), api(returning(schema), function=semantics()))
    [run] = turn.executions
    assert (run.status, run.mocked, run.status_text, codes(turn)) == ("ok", False, "200 OK", [])
    assert run.started <= run.ended


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("${{UNSET}}/v1", "${{UNSET}}, which has no value"),
        ("/v1", "not an absolute http or https URL"),
        ("file:///v1", "not an absolute http or https URL"),
        ("http://127.0.0.1:port", "not an absolute http or https URL"),
        ("https://{region}/v1", "server variable with no default"),
    ],
)
async def test_invalid_host(call, url, cause):
    turn = await call(api(servers=[{"url": url}]), live=True, confirm=None)
    assert turn.executions[0].status == "failed"
    assert cause in advice(turn, "invalid_host").message
    assert url in advice(turn, "invalid_host").line


async def test_a_mock_answers_for_a_bad_address_and_says_that_copilot_could_not(call):
    assert codes(await call(api(servers=[{"url": "/v1"}]))) == ["invalid_host"]
    assert codes(await call(api(servers=[{"url": "${{SET_BY_PROVISIONING}}/v1"}]))) == []


async def test_unreachable_host(call):
    url = closed_port()
    turn = await call(api(servers=[{"url": url}]), live=True)
    assert f"Nothing accepts connections at {url}" in advice(turn, "unreachable_host").message
    assert url in advice(turn, "unreachable_host").line


async def test_a_name_that_does_not_resolve(call, monkeypatch):
    def unknown(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    url = closed_port().replace("127.0.0.1", "localhost")
    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    assert "could not be resolved" in advice(await call(api(), server=url), "unreachable_host").message


async def test_a_certificate_that_nobody_vouches_for(call):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    with http_server(reply({}), context) as server:
        turn = await call(api(), server=server.url)
    assert "certificate" in advice(turn, "tls_failure").message.partition("Copilot")[0]
    assert server.requests == []


async def test_a_connection_that_closes_without_an_answer(answered):
    assert codes(await answered(lambda handler: None)) == ["broken_response"]


async def test_a_redirect_is_not_followed_so_no_credential_goes_with_it(answered):
    with http_server(reply({})) as elsewhere:
        turn = await answered(reply({}, 307, {"Location": elsewhere.url}), api(**BEARER), credential="token")
    assert elsewhere.url in advice(turn, "redirect").message
    assert (turn.executions[0].status, elsewhere.requests) == ("failed", [])


async def test_401_without_a_credential_offers_to_set_one(answered):
    found = advice(await answered(reply({}, 401), api(**BEARER)), "unauthorized")
    assert "No credential was sent" in found.message
    assert "auth type is None" in found.message
    assert (found.line, found.offer.kind, found.offer.target) == ('"type": "None"', "credential", "plants")


async def test_403_says_that_the_credential_was_sent(answered):
    files = api(auth="OAuthPluginVault", **BEARER)
    turn = await answered(reply({"error": {"message": "No scope"}}, 403), files, credential="token")
    assert (
        '"No scope". Your credential was sent in the Authorization header'
        in advice(turn, "forbidden").message
    )


@pytest.mark.parametrize(
    ("headers", "said"), [({"Retry-After": "30"}, "again in 30 s"), ({}, "no Retry-After")]
)
async def test_429(answered, headers, said):
    turn = await answered(reply({}, 429, headers))
    assert turn.executions[0].status == "throttled"
    assert said in advice(turn, "throttled").message


@pytest.mark.parametrize(("status", "code"), [(400, "rejected"), (404, "not_found"), (503, "server_error")])
async def test_other_statuses(answered, status, code):
    turn = await answered(reply(b"Out of order", status))
    assert 'The server said: "Out of order"' in advice(turn, code).message
    assert {count.label: count.value for count in turn.summary}["Failed executions"] == 1


async def test_the_ten_second_limit_holds_against_a_silent_server_and_one_that_trickles(load, converse):
    project = load(api())
    with http_server(lambda handler: handler.server.closing.wait()) as silent, http_server(trickle) as slow:
        turns = await asyncio.gather(
            *(converse(server=s.url).rerun(project, "", "run", {}) for s in (silent, slow))
        )
        assert await asyncio.to_thread(slow.hung_up.wait, 10)
    for turn in turns:
        [run] = turn.executions
        assert (run.status, run.status_text, codes(turn)) == (
            "timed_out",
            "Timed out after 10 s",
            ["timed_out"],
        )
        assert run.latency_ms >= 9_900


async def test_a_response_that_departs_from_its_schema(answered):
    schema = {"type": "object", "required": ["name"], "properties": {"id": {"type": "integer"}}}
    turn = await answered(reply({"id": "twelve"}), api(returning(schema)))
    found = advice(turn, "schema_mismatch")
    assert "$.id should be integer but is twelve" in found.message
    assert "'name' is a required property" in found.message
    assert (turn.executions[0].status, found.line) == ("ok", '"schema": {')


async def test_more_than_25_items(answered):
    files = api(function=semantics(properties={"title": "$.n"}))
    assert codes(await answered(reply({"results": [{"n": n} for n in range(25)]}), files)) == []
    turn = await answered(reply({"results": [{"n": n} for n in range(26)]}), files)
    assert "returned 26 items" in advice(turn, "too_many_items").message
    assert "25 results" in turn.reply


async def test_the_token_budget(answered):
    found = advice(await answered(reply({"text": "word " * 5000})), "token_budget")
    assert (found.severity, "4,096" in found.message) == ("warning", True)


async def test_a_data_path_that_finds_nothing(answered):
    found = advice(await answered(reply({"items": [1]}), api(function=semantics())), "data_path_empty")
    assert "which has the keys items" in found.message
    assert found.line == '"data_path": "$.results"'


@pytest.mark.parametrize("compressed", [False, True])
async def test_the_size_of_a_response_is_capped(answered, compressed):
    body = b" " * (MAX_RESPONSE_BYTES + 1)
    turn = await answered(
        reply(gzip.compress(body), headers={"Content-Encoding": "gzip"}) if compressed else reply(body)
    )
    assert (codes(turn), turn.executions[0].response) == (["response_too_large"], None)


async def test_a_compressed_response_is_read(answered):
    turn = await answered(reply(gzip.compress(b'{"a": 1}'), headers={"Content-Encoding": "gzip"}))
    assert turn.executions[0].response.body == {"a": 1}


@pytest.mark.parametrize(
    "body", [b"[" * 5000, b"[" * 300 + b"]" * 300, b"[NaN]", b"[1e999]", b"\xff\xfe<html>"], ids=range(5)
)
async def test_a_body_that_is_not_usable_json_is_kept_as_text(answered, body):
    assert isinstance((await answered(reply(body))).executions[0].response.body, str)


async def test_a_function_with_no_operation(call):
    turn = await call(
        {
            PLUGIN: plugin(
                functions=[{"name": "run"}],
                runtimes=[{"type": "OpenApi", "spec": {"url": "api.yaml"}, "run_for_functions": ["run"]}],
            )
        }
    )
    assert "no operation in api.yaml" in advice(turn, "no_operation").message


@pytest.mark.parametrize(
    ("content", "charset", "body"),
    [
        ('{"name": "café"}'.encode("latin-1"), "iso-8859-1", {"name": "café"}),
        ('{"name": "café"}'.encode("utf-16"), "utf-16", {"name": "café"}),
        ("key".encode("utf-16-le"), "utf-8", "<6 bytes, not text in the declared charset>"),
        (b"{}", "hex", "<2 bytes, not text in the declared charset>"),
        (b"{}", "no-such-charset", {}),
    ],
)
async def test_a_body_is_read_in_its_charset_or_not_shown(call, content, charset, body):
    with http_server(reply(content, headers={"Content-Type": f"text/plain; charset={charset}"})) as server:
        turn = await call(api(), server=server.url)
    assert turn.executions[0].response.body == body


@pytest.mark.parametrize("content", [b"<html>\n<title>Tunnel</title>", b'{"results": [{"na'])
async def test_text_in_place_of_json_is_one_trouble(call, content):
    files = api(returning({"type": "object"}), function=semantics())
    with http_server(reply(content)) as server:
        turn = await call(files, server=server.url)
    assert codes(turn) == ["schema_mismatch"]
    assert "is not the JSON that its schema declares" in advice(turn, "schema_mismatch").message


async def test_a_false_content_encoding_is_named(call):
    with http_server(reply(b"plain", headers={"Content-Encoding": "gzip"})) as server:
        turn = await call(api(), server=server.url)
    assert "Content-Encoding" in advice(turn, "broken_response").message


async def test_a_valid_response_is_not_blamed_for_rounding_or_for_what_is_only_sent(call):
    fields = {"price": {"type": "number", "multipleOf": 0.01}, "pin": {"type": "string", "writeOnly": True}}
    files = api(returning({"type": "object", "properties": fields, "required": list(fields)}))
    with http_server(reply({"price": 19.99})) as server:
        assert codes(await call(files, server=server.url)) == []
