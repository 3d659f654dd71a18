"""A small editor that talks to `cuelight serve` over real pipes."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

CAPABILITIES = {
    "workspace": {
        "didChangeWatchedFiles": {"dynamicRegistration": True},
        "codeLens": {"refreshSupport": True},
    },
    "window": {"workDoneProgress": True},
}


class Refused(Exception):
    """The server answered a request with an error."""


class Editor:
    """Paths are relative to `root`. `answers` maps the server's own requests to functions of their params."""

    def __init__(self, root, *, options=None, answers=None, env=None, capabilities=None, timeout=60):
        self.root = Path(root)
        self.answers = answers or {}
        self.timeout = timeout
        self.notifications = []
        self.texts = {}
        self._versions = {}
        self._published = {}
        self._responses = {}
        self._last_id = 0
        self._ended = False
        self._changed = threading.Condition()
        self._writing = threading.Lock()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "cuelight", "serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | (env or {}),
        )
        threading.Thread(target=self._read, daemon=True).start()
        self.request(
            "initialize",
            {
                "processId": os.getpid(),
                "rootUri": self.root.as_uri(),
                "workspaceFolders": [{"uri": self.root.as_uri(), "name": "root"}],
                "capabilities": CAPABILITIES | (capabilities or {}),
                "initializationOptions": {"trusted": True, **(options or {})},
            },
        )
        self.notify("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.process.stdin.close()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()

    def uri(self, name):
        return (self.root / name).as_uri()

    def notify(self, method, params):
        self._send({"method": method, "params": params})

    def begin(self, method, params):
        """Send a request without waiting. Pass the result to `finish`."""
        with self._changed:
            self._last_id += 1
            number = self._last_id
        self._send({"id": number, "method": method, "params": params})
        return number

    def finish(self, number):
        response = self.until(lambda: self._responses.pop(number, None))
        if "error" in response:
            raise Refused(response["error"]["message"])
        return response["result"]

    def request(self, method, params):
        return self.finish(self.begin(method, params))

    def until(self, condition):
        """The first true result of a condition that is tried after each message from the server."""
        with self._changed:
            found = self._changed.wait_for(lambda: condition() or self._ended, self.timeout)
        assert found, f"the server did not get there; it last published {self._published}"
        assert not (found is True and self._ended), "the server ended"
        return found

    def notified(self, method, condition=lambda params: True):
        """The params of the first such notification."""
        return self.until(
            lambda: next(([p] for m, p in self.notifications if m == method and condition(p)), None)
        )[0]

    def open(self, name):
        self.texts[name], self._versions[name] = (self.root / name).read_bytes().decode("utf-8-sig"), 1
        self._published.pop(self.uri(name), None)
        document = {"uri": self.uri(name), "languageId": "json", "version": 1, "text": self.texts[name]}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def close_file(self, name):
        del self.texts[name], self._versions[name]
        self.notify("textDocument/didClose", {"textDocument": {"uri": self.uri(name)}})

    def edit(self, name, start, end, text):
        """Type over a range of code points, without saving."""
        old = self.texts[name]
        self.texts[name] = old[:start] + text + old[end:]
        self._versions[name] += 1
        change = {"range": {"start": position(old, start), "end": position(old, end)}, "text": text}
        document = {"uri": self.uri(name), "version": self._versions[name]}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})

    def replace(self, name, old, new):
        if name not in self.texts:
            self.open(name)
        start = self.texts[name].index(old)
        self.edit(name, start, start + len(old), new)

    def changed_on_disk(self, *names):
        changes = [{"uri": self.uri(name), "type": 2 if (self.root / name).exists() else 3} for name in names]
        self.notify("workspace/didChangeWatchedFiles", {"changes": changes})

    def diagnostics(self, name, condition=lambda found: True, *, severity=2):
        """Those of the latest text, once they meet a condition. By default, errors and warnings."""

        def current():
            published = self._published.get(self.uri(name))
            if published is None or published.get("version") != self._versions.get(name):
                return None
            found = [
                diagnostic for diagnostic in published["diagnostics"] if diagnostic["severity"] <= severity
            ]
            return [found] if condition(found) else None

        return self.until(current)[0]

    def at(self, name, marked):
        """Params for the place of the | in some of a file's text."""
        text = self.texts.get(name) or (self.root / name).read_bytes().decode("utf-8-sig")
        offset = text.index(marked.replace("|", "")) + marked.index("|")
        return {"textDocument": {"uri": self.uri(name)}, "position": position(text, offset)}

    def hover(self, name, marked):
        found = self.request("textDocument/hover", self.at(name, marked))
        return found and found["contents"]["value"]

    def _send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        with self._writing:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self.process.stdin.flush()

    def _read(self):
        length = 0
        for line in self.process.stdout:
            if line.startswith(b"Content-Length"):
                length = int(line.split(b":")[1])
            elif not line.strip():
                self._take(json.loads(self.process.stdout.read(length)))
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    def _take(self, message):
        method, params = message.get("method"), message.get("params")
        if method and "id" in message:
            result = self.answers.get(method, lambda params: None)(params)
            if not self.process.stdin.closed:
                self._send({"id": message["id"], "result": result})
        with self._changed:
            if method == "textDocument/publishDiagnostics":
                self._published[params["uri"]] = params
            elif method:
                self.notifications.append((method, params))
            else:
                self._responses[message["id"]] = message
            self._changed.notify_all()


def position(text, offset):
    """In UTF-16 units, worked out apart from the server's own line index."""
    lines = text[:offset].replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def underlined(text, range_):
    start, end = (_offset(text, range_[side]) for side in ("start", "end"))
    return text[start:end]


def edited(text, edits):
    for edit in sorted(edits, key=lambda edit: -_offset(text, edit["range"]["start"])):
        start, end = (_offset(text, edit["range"][side]) for side in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text


def _offset(text, at):
    lines = text.split("\n")
    before = lines[at["line"]].encode("utf-16-le")[: at["character"] * 2].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[: at["line"]]) + len(before)
