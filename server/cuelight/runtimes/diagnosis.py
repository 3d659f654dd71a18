"""What is wrong with a response, and where to change it. Simulated calls and real logs share it."""

import re
from collections.abc import Iterator, Mapping

from cuelight.orchestrator import limits
from cuelight.orchestrator.card import Request
from cuelight.orchestrator.headers import FORM, MULTIPART, header, media_type
from cuelight.orchestrator.json_values import member, text_of
from cuelight.orchestrator.records import Offer, Trouble
from cuelight.orchestrator.wording import as_text, counted, shortened, status_line
from cuelight.project.model import Function, Runtime, RuntimeKind
from cuelight.runtimes.results import Results, data_path, estimated_tokens, tool_text
from cuelight.runtimes.security import Scheme, auth_node, uses_vault
from cuelight.syntax.source import Span
from cuelight.syntax.tree import Json


def operation_place(function: Function | None) -> Span | None:
    if function is None:
        return None
    return function.operation.node.head if function.operation else function.name_node.head


def status_trouble(
    name: str, status: int, headers: Mapping[str, str] | None, body: Json, place: Span | None
) -> Trouble:
    """For any status but a success. `headers` is None when they were not recorded."""
    message = f"{name} got {status_line(status)}"
    if 300 <= status < 400:
        target = header(headers or {}, "location")
        code = "redirect"
        message += f", a redirect{f' to {shortened(target, 200)}' if target else ''}. "
        message += "Redirects are not followed, so no credential goes with one. Declare the final address."
    elif status == 429:
        wait = header(headers or {}, "retry-after")
        code = "throttled"
        message += ": the server is throttling. "
        if wait:
            message += (
                f"Its Retry-After says to try again {f'in {wait} s' if wait.isdecimal() else f'at {wait}'}."
            )
        elif headers is not None:
            message += "It gave no Retry-After header, so a caller cannot know how long to wait."
    else:
        code, cause = _cause(status)
        said = member(body, "error", "message") or member(body, "message") or member(body, "error") or body
        quoted = shortened(" ".join(as_text(said).split()), 200).rstrip(".") if said else ""
        message += f". {cause}" + (f' The server said: "{quoted}".' if quoted else "")
    return Trouble(code, message.strip(), place, "error")


def _cause(status: int) -> tuple[str, str]:
    if status == 401:
        return "unauthorized", "The server wants a valid key or token."
    if status == 403:
        return (
            "forbidden",
            "The server does not let this caller do that: check the token's scopes and audience.",
        )
    if status in (404, 405):
        return "not_found", "Check the path, the method and the server's base path, and that the item exists."
    if status >= 500:
        return "server_error", "The fault is in the API: its own log will say more."
    return (
        "rejected",
        "The server did not accept the request: compare its arguments with what the API expects.",
    )


def credential_trouble(
    trouble: Trouble, action_id: str, runtime: Runtime, scheme: Scheme | None, sent: bool
) -> Trouble:
    """Adds what was sent to the news of a live 401 or 403."""
    if runtime.kind is RuntimeKind.BOT and not sent:
        note = "Cuelight has no Bot Framework token, so run the bot locally without an app id and password."
    elif scheme is None:
        note = 'No credential was sent, because the operation has "security: []".'
    elif sent:
        note = f"Your credential was sent in {scheme.where}; it may be wrong or have expired."
    else:
        note = f"No credential was sent. Give one (on the command line, --credential {action_id}=VARIABLE)."
    if runtime.kind is not RuntimeKind.BOT and not uses_vault(runtime):
        note += " The runtime's auth type is None, so Copilot would send none."
    offer = Offer("credential", "Set a credential", action_id) if scheme else None
    return Trouble(trouble.code, f"{trouble.message} {note}", auth_node(runtime).head, "error", offer)


def request_troubles(function: Function, request: Request) -> Iterator[Trouble]:
    """Where the request cannot be what the operation describes."""
    if operation := function.operation:
        declared = {parameter.name for parameter in operation.parameters if parameter.location == "path"}
        for name in re.findall(r"(?<!\{)\{([^{}]+)\}", operation.path):
            if name not in declared:
                message = (
                    f"The path of {function.name} has {{{name}}}, but no path parameter has that name, "
                    "so it was not filled in. Declare the parameter."
                )
                yield Trouble("undeclared_parameter", message, operation.node.head)
    kind = media_type(request.headers)
    if isinstance(request.body, dict | list) and "json" not in kind and kind not in (FORM, MULTIPART):
        message = (
            f"{function.name} declares its body as {kind}, which Cuelight cannot write, so it goes as JSON "
            "under that Content-Type. Declare application/json, a form or multipart."
        )
        yield Trouble("unwritable_body", message, operation_place(function))


def refusal(function: Function, body: Json) -> Trouble | None:
    """A failure that comes inside a successful response."""
    kind, place = function.runtime.kind if function.runtime else None, function.name_node.head
    if kind is RuntimeKind.MCP and member(body, "isError") is True:
        said = shortened(tool_text(body), 300) or "no reason given"
        return Trouble("tool_error", f"The tool {function.name} reported an error: {said}", place, "error")
    if kind is RuntimeKind.BOT:
        answer = text_of(body, "composeExtension", "type")
        if answer in ("auth", "silentAuth", "config"):
            wanted = "configure it" if answer == "config" else "sign in"
            message = f"The bot asks the user to {wanted} before it will search, which the preview cannot do."
            return Trouble("bot_needs_user", message, place, "error")
        if answer not in ("result", "message"):
            message = 'The bot\'s reply has no "composeExtension" of type "result" or "message".'
            return Trouble("bad_bot_reply", message, place, "error")
    return None


def result_troubles(name: str, function: Function | None, results: Results) -> Iterator[Trouble]:
    if function and (path := data_path(function)).text:
        if results.problem:
            message = (
                f'data_path "{path.text}" is not valid JSONPath ({results.problem}), so there are no results.'
            )
            yield Trouble("data_path_empty", message, path.head)
        elif not results.found:
            message = (
                f'data_path "{path.text}" finds nothing in the response of {name}, '
                f"which {_shape(results.payload)}. Copilot then shows no citation and no card."
            )
            yield Trouble("data_path_empty", message, path.head)
        elif not results.items:
            message = f'data_path "{path.text}" leads to an empty list, so there is no citation and no card.'
            yield Trouble("no_results", message, path.head, "info")
    place = operation_place(function)
    if len(results.items) > limits.RESPONSE_ITEMS:
        message = (
            f"{name} returned {counted(len(results.items), 'item')}, and Copilot uses at most "
            f"{limits.RESPONSE_ITEMS}. Filter or page them on the server."
        )
        yield Trouble("too_many_items", message, place)


def size_troubles(name: str, function: Function | None, results: Results) -> Iterator[Trouble]:
    tokens = estimated_tokens(results.payload)
    if tokens > limits.PLANNED_TOKENS:
        over = tokens > limits.TOKENS
        message = (
            f"The response of {name} is about {tokens:,} tokens. Copilot's token budget is {limits.TOKENS:,} "
            f"for context and response together, so it {'will' if over else 'may'} be cut short. "
            "Return fewer results, or fewer fields."
        )
        yield Trouble("token_budget", message, operation_place(function), "warning" if over else "info")


def tool_drift(runtime: Runtime, announced: list[Json]) -> Iterator[Trouble]:
    """How the pinned tools differ from the server's."""
    pinned, served = runtime.tools or {}, {text_of(tool, "name"): tool for tool in announced}
    changed = [
        name
        for name, tool in pinned.items()
        if name in served and _signature(tool.node.plain()) != _signature(served[name])
    ]
    missing = [name for name in pinned if name not in served]
    differences = {
        "not on the server": missing,
        "with another description or other parameters there": changed,
        "on the server but not pinned": [name for name in served if name not in pinned],
    }
    if parts := [f"{how}: {shortened(', '.join(names), 200)}" for how, names in differences.items() if names]:
        message = "The pinned tools differ from the server's, and Copilot sees only the pinned ones. "
        message += f"Tools {'; '.join(parts)}."
        stale = [*missing, *changed]
        place = pinned[stale[0]].node["name"] if stale else runtime.node["spec"]
        yield Trouble("tools_differ", message, place.head, "warning" if stale else "info")


def _signature(tool: Json) -> object:
    properties, required = member(tool, "inputSchema", "properties"), member(tool, "inputSchema", "required")
    types = (
        {name: member(p, "type") for name, p in properties.items()} if isinstance(properties, dict) else {}
    )
    names = sorted(map(as_text, required)) if isinstance(required, list) else []
    return text_of(tool, "description").split(), types, names


def _shape(payload: Json) -> str:
    if isinstance(payload, dict) and payload:
        return f"has the keys {shortened(', '.join(payload), 160)}"
    return "is an array" if isinstance(payload, list) else "is not a JSON object" if payload else "is empty"
