"""Servers on loopback, and short ways to play a turn against them."""

import json
import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

from cuelight.orchestrator.exports import plain
from support.projects import API, PLUGIN, plugin


def reply(body=None, status=200, headers=None):
    """A way for a server to answer."""

    def respond(handler):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        handler.send_response(status)
        for name, value in {"Content-Type": "application/json", **(headers or {})}.items():
            handler.send_header(name, value)
        handler.send_header("Content-Length", str(len(content)))
        handler.end_headers()
        handler.wfile.write(content)

    return respond


def trickle(handler):
    """Never pauses for long, and never ends."""
    handler.send_response(200)
    handler.end_headers()
    while not handler.server.closing.wait(0.05):
        handler.wfile.write(b" ")


def echo(handler):
    seen = handler.server.requests[-1]
    body = {"path": seen.path, "headers": dict(seen.headers), seen.path: seen.body.decode()}
    reply(body, headers={"X-Echo": seen.path, "Set-Cookie": "session=a-session-cookie"})(handler)


@contextmanager
def http_server(respond, tls=None):
    """Has `url`, the `requests` that it got, and `hung_up`, which is set when a caller leaves early."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server.requests.append(
                SimpleNamespace(method=self.command, path=self.path, headers=self.headers, body=body)
            )
            server.reached.set()
            try:
                respond(self)
            except OSError:
                server.hung_up.set()

        do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.closing = [], threading.Event()
    server.reached, server.hung_up = threading.Event(), threading.Event()
    server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.closing.set()
        server.shutdown()
        server.server_close()


@contextmanager
def mcp_server(tools, *, token=None):
    """The official package's server, with functions as its tools. Yields its URL, without /mcp."""
    import uvicorn
    from mcp.server.mcpserver import MCPServer
    from starlette.responses import JSONResponse

    served = MCPServer("test", log_level="CRITICAL")
    for tool in tools:
        served.tool()(tool)
    app = served.streamable_http_app()

    async def guarded(scope, receive, send):
        headers = dict(scope.get("headers", ()))
        if token and scope["type"] == "http" and headers.get(b"authorization") != f"Bearer {token}".encode():
            return await JSONResponse({"message": "Sign in."}, 401)(scope, receive, send)
        return await app(scope, receive, send)

    server = uvicorn.Server(uvicorn.Config(guarded, log_level="critical", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join(10)


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"http://127.0.0.1:{listener.getsockname()[1]}"


def api(operation=None, *, method="get", path="/things", function=None, auth="None", **root):
    """The files of a plugin with one operation, named `run`."""
    operation = {"operationId": "run", "responses": {"200": {"description": "Done"}}, **(operation or {})}
    head = (
        {} if "swagger" in root else {"openapi": "3.0.3", "servers": [{"url": "https://things.example/v1"}]}
    )
    runtime = {"type": "OpenApi", "auth": {"type": auth}, "spec": {"url": "api.yaml"}}
    return {
        API: {
            **head,
            "info": {"title": "Things", "version": "1"},
            "paths": {path: {method: operation}},
            **root,
        },
        PLUGIN: plugin(
            functions=[{"name": "run", "description": "Runs.", **(function or {})}], runtimes=[runtime]
        ),
    }


def returning(schema=None, **media):
    content = {"application/json": {**({"schema": schema} if schema else {}), **media}}
    return {"responses": {"200": {"description": "Done", "content": content}}}


def semantics(data_path="$.results", **more):
    return {"capabilities": {"response_semantics": {"data_path": data_path, **more}}}


def mcp_plugin(tools=None, *, key="mcp_tool_description", url="https://tools.example/mcp", function=None):
    """Pinned tools, or with None, discovery at run time."""
    spec = {"url": url} | ({} if tools is None else {key: {"tools": tools}})
    functions = [
        {"name": t["name"], "description": t["description"], **(function or {})} for t in tools or ()
    ]
    names = [each["name"] for each in functions] or ["*"]
    runtime = {"type": "RemoteMCPServer", "auth": {"type": "None"}, "spec": spec, "run_for_functions": names}
    return {PLUGIN: plugin(functions=functions, runtimes=[runtime])}


def codes(turn):
    return [advice.code for advice in turn.troubleshooting]


def advice(turn, code):
    """The one entry with a code: its message, and the line that it links to."""
    [entry] = [entry for entry in turn.troubleshooting if entry.code == code]
    line = None
    with suppress(TypeError):
        line = Path(entry.file).read_text(encoding="utf-8").splitlines()[entry.line - 1].strip()
    return SimpleNamespace(message=entry.message, line=line, severity=entry.severity, offer=entry.offer)


def everything_in(turn):
    return json.dumps(plain(turn), ensure_ascii=False)
