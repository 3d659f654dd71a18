import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cuelight.knowledge.local import LocalKnowledge
from cuelight.preview.conversation import Conversation


@pytest.fixture
def converse(matcher):
    """Starts a conversation with a project, and gives the function that takes its prompts."""

    def start(project, reasoner=None):
        conversation = Conversation(matcher, LocalKnowledge(matcher), reasoner)
        return lambda prompt, edited=None: conversation.ask(edited or project, prompt)

    return start


class ScriptedModel(ThreadingHTTPServer):
    """Answers each request with the next `(status, headers, body)` of its script, and repeats the last."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = []
        self.requests = []
        self.released = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "headers": self.headers, **body})
        script = self.server.script
        if not script:
            self.server.released.wait()
            return
        status, headers, answer = script.pop(0) if len(script) > 1 else script[0]
        data = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(data),
            **headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def model():
    with ScriptedModel() as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()
