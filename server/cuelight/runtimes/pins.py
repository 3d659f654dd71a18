"""Mock responses that a project pins under `[mocks.FUNCTION]` in cuelight.toml."""

from attrs import evolve

from cuelight.orchestrator.headers import with_header
from cuelight.orchestrator.json_values import member, parse_body
from cuelight.orchestrator.records import Call
from cuelight.orchestrator.wording import status_line
from cuelight.project.files import Files, Unreadable, is_within
from cuelight.project.model import Function, Project
from cuelight.rules.configuration.mock_limits import LARGEST_MOCK_BYTES, LONGEST_DELAY_MS
from cuelight.runtimes.answers import JSON_HEADERS, Answered, NoAnswer
from cuelight.runtimes.mocks import mock_answer, wrapped
from cuelight.syntax.tree import Json, Node

ORIGIN = "Mocked as pinned in cuelight.toml"


def pin_of(project: Project, function: Function) -> Node | None:
    pin = project.config.root["mocks"][function.name] if project.config else None
    return pin if pin and pin.is_object else None


def delay_seconds(pin: Node) -> float:
    delay = pin["delay_ms"].value
    if delay is None:
        return 0
    if type(delay) not in (int, float) or not 0 <= delay <= LONGEST_DELAY_MS:
        raise _unusable(f"delay_ms must be a number from 0 to {LONGEST_DELAY_MS}.")
    return float(delay) / 1000


def pinned_answer(project: Project, pin: Node, call: Call) -> Answered:
    answer = mock_answer(call)
    status = pin["status"].value if pin["status"] else answer.status
    if type(status) is not int or not 100 <= status <= 599:
        raise _unusable("status must be a whole number from 100 to 599.")
    succeeds = 200 <= status < 300
    if pin["file"] or pin["body"]:
        body = _file_body(project, pin["file"].text) if pin["file"] else pin["body"].plain()
        body = parse_body(body) if isinstance(body, str) else body
        headers = {"Content-Type": "text/plain"} if isinstance(body, str) else JSON_HEADERS
        is_tool_result = isinstance(member(body, "content"), list)
        answer = Answered(
            status, headers, wrapped(call.function, body) if succeeds and not is_tool_result else body
        )
    elif not succeeds:
        answer = Answered(status, JSON_HEADERS, {"error": status_line(status)}, generated=True)
    elif status == 204:
        answer = Answered(status, {}, None, generated=True)
    headers = answer.headers
    for name, value in pin["headers"].members.items():
        headers = with_header(headers, name, str(value.plain()))
    return evolve(answer, status=status, headers=headers, origin=ORIGIN)


def _file_body(project: Project, name: str) -> Json:
    path = project.root / name
    if "\0" in name or not is_within(path, project.root):
        raise _unusable(f'"{name}" is outside the project, so it is not read.')
    try:
        text = Files().text(path)
    except Unreadable as error:
        raise _unusable(str(error)) from None
    if len(text) > LARGEST_MOCK_BYTES:
        raise _unusable(f'"{name}" is larger than {LARGEST_MOCK_BYTES // 1_000_000} MB.')
    return text


def _unusable(reason: str) -> NoAnswer:
    return NoAnswer("bad_mock", "Unusable mock", f"The mock pinned in cuelight.toml cannot be used: {reason}")
