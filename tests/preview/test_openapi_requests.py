"""What reaches a real server for an OpenAPI function."""

import base64
import json
import shlex
from email.parser import BytesParser
from urllib.parse import parse_qs

import pytest

from support.previews import api, everything_in, http_server, reply

COLOURS, POINT = ["blue", "dark red"], {"x": 1, "y": 2}
FIELDS = {
    "type": "object",
    "properties": {
        "note": {"type": "string"},
        "tags": {"type": "array"},
        "photo": {"type": "string", "format": "binary"},
    },
}


@pytest.fixture
def server():
    with http_server(reply({})) as server:
        yield server


def parameter(location, **more):
    return {"parameters": [{"name": "v", "in": location, "schema": {}, **more}]}


def body(media_type, schema=FIELDS):
    return api({"requestBody": {"content": {media_type: {"schema": schema}}}}, method="post")


@pytest.mark.parametrize(
    ("style", "value", "expected"),
    [
        ({}, "a/b?c#d é", "a%2Fb%3Fc%23d%20%C3%A9"),
        ({}, "..", "%2E%2E"),
        ({}, COLOURS, "blue,dark%20red"),
        ({"explode": True}, POINT, "x=1,y=2"),
        ({"style": "label", "explode": True}, COLOURS, ".blue.dark%20red"),
        ({"style": "matrix"}, POINT, ";v=x,1,y,2"),
        ({"style": "matrix", "explode": True}, COLOURS, ";v=blue;v=dark%20red"),
    ],
)
async def test_path_styles(call, server, style, value, expected):
    await call(api(parameter("path", **style), path="/things/{v}"), arguments={"v": value}, server=server.url)
    assert server.requests[0].path == f"/v1/things/{expected}"


@pytest.mark.parametrize(
    ("style", "value", "expected"),
    [
        ({}, True, "v=true"),
        ({}, "a&admin=1", "v=a%26admin%3D1"),
        ({}, COLOURS, "v=blue&v=dark%20red"),
        ({}, POINT, "x=1&y=2"),
        ({"explode": False}, COLOURS, "v=blue,dark%20red"),
        ({"style": "pipeDelimited"}, COLOURS, "v=blue%7Cdark%20red"),
        ({"style": "deepObject"}, POINT, "v%5Bx%5D=1&v%5By%5D=2"),
        ({"allowReserved": True}, "a/b&c", "v=a/b%26c"),
        ({"content": {"application/json": {}}}, [1], "v=%5B1%5D"),
    ],
)
async def test_query_styles(call, server, style, value, expected):
    turn = await call(api(parameter("query", **style)), arguments={"v": value}, server=server.url)
    assert server.requests[0].path == f"/v1/things?{expected}"
    assert turn.executions[0].request.url == f"{server.url}/v1/things?{expected}"


async def test_a_value_cannot_start_a_header(call, server):
    await call(api(parameter("header")), arguments={"v": "a b\r\nX-Admin: é"}, server=server.url)
    assert server.requests[0].headers["v"] == "a b%0D%0AX-Admin: %C3%A9"
    assert "X-Admin" not in server.requests[0].headers


async def test_copilots_headers_are_sent_as_the_card_shows_them(call, server):
    turn = await call(api(parameter("cookie")), arguments={"v": "1; admin=1"}, server=server.url)
    received, shown = server.requests[0].headers, turn.executions[0].request.headers
    assert {name: received[name] for name in shown} == shown
    assert shown["X-Microsoft-AI-ConversationId"] == turn.metadata.conversation_id
    assert shown["X-RequestId"] == turn.metadata.request_id
    assert shown["Cookie"] == "v=1%3B%20admin%3D1"


async def test_json_form_and_multipart_bodies(call, server):
    values = {"note": "größe & co", "tags": ["a", "b"], "photo": "pixels"}
    for media_type in ("application/json", "application/x-www-form-urlencoded", "multipart/form-data"):
        await call(body(media_type), arguments=values, server=server.url)
    as_json, as_form, as_parts = server.requests
    assert json.loads(as_json.body) == values
    assert parse_qs(as_form.body.decode()) == {
        "note": ["größe & co"],
        "tags": ["a", "b"],
        "photo": ["pixels"],
    }
    message = BytesParser().parsebytes(
        f"Content-Type: {as_parts.headers['Content-Type']}\r\n\r\n".encode() + as_parts.body
    )
    parts = [(part.get_filename(), part.get_payload(decode=True).decode()) for part in message.get_payload()]
    assert parts == [(None, "größe & co"), (None, "a"), (None, "b"), ("photo", "pixels")]


async def test_a_body_that_is_an_array(call, server):
    await call(body("application/json", {"type": "array"}), arguments={"body": [1, 2]}, server=server.url)
    assert server.requests[0].body == b"[1, 2]"


async def test_server_variables_take_their_defaults(call, server):
    variables = {"port": {"default": str(server.server_port)}, "base": {"default": "v7"}}
    await call(api(servers=[{"url": "http://127.0.0.1:{port}/{base}/", "variables": variables}]), live=True)
    assert server.requests[0].path == "/v7/things"


@pytest.mark.parametrize("url", ["${{UNSET}}/api", "https://${{UNSET}}:8443/api", "/api"])
async def test_another_server_keeps_the_base_path(call, server, url):
    await call(api(servers=[{"url": url}]), server=server.url + "/ignored")
    assert server.requests[0].path == "/api/things"


async def test_swagger_2(call, server):
    listed = {"name": "v", "in": "query", "type": "array", "collectionFormat": "ssv"}
    operation = {"parameters": [listed, {"name": "note", "in": "formData", "type": "string"}]}
    files = api(
        operation,
        method="post",
        swagger="2.0",
        host=f"127.0.0.1:{server.server_port}",
        basePath="/b",
        schemes=["http"],
    )
    await call(files, arguments={"v": [1, 2], "note": "hi"}, live=True)
    assert (server.requests[0].path, server.requests[0].body) == ("/b/things?v=1%202", b"note=hi")


@pytest.mark.parametrize(
    ("scheme", "header", "expected"),
    [
        ({"type": "http", "scheme": "bearer"}, "Authorization", "Bearer ada:lovelace"),
        ({"type": "oauth2", "flows": {}}, "Authorization", "Bearer ada:lovelace"),
        (
            {"type": "http", "scheme": "basic"},
            "Authorization",
            f"Basic {base64.b64encode(b'ada:lovelace').decode()}",
        ),
        ({"type": "apiKey", "in": "header", "name": "X-Key"}, "X-Key", "ada:lovelace"),
        ({"type": "apiKey", "in": "cookie", "name": "key"}, "Cookie", "key=ada:lovelace"),
        ({"type": "apiKey", "in": "query", "name": "code"}, None, "/v1/things?code=ada%3Alovelace"),
    ],
)
async def test_a_credential_travels_as_its_scheme_says(call, server, scheme, header, expected):
    files = api(security=[{"s": []}], components={"securitySchemes": {"s": scheme}})
    turn = await call(files, credential="ada:lovelace", server=server.url)
    [request] = server.requests
    assert (request.headers[header] if header else request.path) == expected
    assert "<credential>" in turn.executions[0].curl
    assert "lovelace" not in everything_in(turn)


async def test_an_operation_that_opts_out_gets_no_credential(call, server):
    schemes = {"securitySchemes": {"s": {"type": "http", "scheme": "bearer"}}}
    await call(
        api({"security": []}, security=[{"s": []}], components=schemes), credential="token", server=server.url
    )
    assert "Authorization" not in server.requests[0].headers


async def test_nothing_is_sent_until_live_calls_are_on(call, server):
    turn = await call(api(servers=[{"url": server.url}]))
    assert (turn.executions[0].mocked, server.requests) == (True, [])


async def test_curl_keeps_hostile_text_as_one_word(call):
    note = "it's $(touch x) `y`\n@/etc/passwd"
    turn = await call(body("application/json"), arguments={"note": note})
    words = shlex.split(turn.executions[0].curl.replace(" \\\n", " "))
    assert words[words.index("--url") + 1] == "https://things.example/v1/things"
    assert (words[-2], json.loads(words[-1])) == ("--data-raw", {"note": note})


@pytest.mark.parametrize(
    ("declared", "path"),
    [
        ("${{UNSET_URL}}api", "/api/things?v=1"),
        ("${{UNSET_NAME}}api.example.com/v1", "/v1/things?v=1"),
        ("https://things.example/v1?version=2", "/v1/things?version=2&v=1"),
    ],
)
async def test_another_server_keeps_all_that_follows_the_host(call, declared, path):
    parameters = {"parameters": [{"name": "v", "in": "query", "schema": {"type": "integer"}}]}
    with http_server(reply({})) as server:
        await call(api(parameters, servers=[{"url": declared}]), arguments={"v": 1}, server=server.url)
    assert server.requests[0].path == path


async def test_an_unset_variable_in_the_base_path_is_not_blamed_on_the_server(call):
    with http_server(reply({})) as server:
        turn = await call(api(servers=[{"url": "https://things.example/${{UNSET}}"}]), server=server.url)
    assert turn.troubleshooting[0].message.endswith("has no value in this environment. Correct it.")


async def test_a_body_that_cannot_be_written_as_declared_is_reported(call):
    schema = {"type": "object", "properties": {"v": {"type": "integer"}}}
    files = api({"requestBody": {"content": {"application/xml": {"schema": schema}}}}, method="post")
    with http_server(reply({})) as server:
        turn = await call(files, arguments={"v": 1}, server=server.url)
    assert [advice.code for advice in turn.troubleshooting] == ["unwritable_body"]


async def test_a_fragment_in_a_path_does_not_swallow_the_query(call):
    parameters = [{"name": "v", "in": "query"}, {"name": "user-agent", "in": "header"}]
    files = api({"parameters": parameters}, path="/things#by-size")
    with http_server(reply({})) as server:
        await call(files, arguments={"v": "1", "user-agent": "mine"}, server=server.url)
    [request] = server.requests
    assert (request.path, request.headers.get_all("User-Agent")) == ("/v1/things?v=1", ["mine"])


async def test_a_path_parameter_that_nothing_declares_is_reported(call):
    turn = await call(api(path="/things/{id}"))
    assert [advice.code for advice in turn.troubleshooting] == ["undeclared_parameter"]


@pytest.mark.parametrize(
    ("joining", "sent"), [("csv", b"v=a%2Cb"), ("pipes", b"v=a%7Cb"), ("multi", b"v=a&v=b")]
)
async def test_a_swagger_form_joins_arrays_as_declared(call, joining, sent):
    field = {"name": "v", "in": "formData", "type": "array", "items": {}, "collectionFormat": joining}
    operation = {"consumes": ["application/x-www-form-urlencoded"], "parameters": [field]}
    with http_server(reply({})) as server:
        files = api(operation, method="post", swagger="2.0", host="things.example")
        await call(files, arguments={"v": ["a", "b"]}, server=server.url)
    assert server.requests[0].body == sent
