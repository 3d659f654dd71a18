"""Cards from what the real Copilot reported: the Agents Toolkit's log files, and raw payloads."""

import re
from collections.abc import Iterator

from cuelight.orchestrator import card, wording
from cuelight.orchestrator.credentials import mask_credentials, mask_named_credentials
from cuelight.orchestrator.curl import curl_command
from cuelight.orchestrator.json_values import map_text, member, objects, parse_body, text_of
from cuelight.orchestrator.limits import CALL_SECONDS
from cuelight.orchestrator.presentation import Paths
from cuelight.orchestrator.records import CapabilityStatus, ExecutionStatus, Trouble
from cuelight.preview.direct_calls import find_function
from cuelight.preview.log_payloads import payloads_in
from cuelight.project.model import Function, Project
from cuelight.runtimes import conformance, diagnosis
from cuelight.runtimes.outcomes import shown_body
from cuelight.runtimes.results import read_results
from cuelight.runtimes.security import auth_node
from cuelight.syntax.source import Span
from cuelight.syntax.tree import Json

_COPILOT = card.Choice(
    "Microsoft 365 Copilot",
    description="From a log of Copilot's, which has no prompt, scores, headers or timings.",
)
_TIMEOUT = re.compile(r"time[d ]*out", re.IGNORECASE)
_TLS = re.compile(r"\b(ssl|tls|certificate)\b", re.IGNORECASE)
_UNREACHABLE = re.compile(
    r"no such host|name or service|refused|could not be resolved|unreachable", re.IGNORECASE
)
_EMPTY_STATES = {
    wording.NO_ACTIONS: ("no_actions", 'Check that the deployed agent lists its plugin under "actions".'),
    wording.NO_MATCH: (
        "no_match",
        "The prompt is like no function's name or description, and names no action.",
    ),
    wording.NO_SELECTION: (
        "not_selected",
        "The description did not fit what the prompt asked for, or Copilot was throttled.",
    ),
    wording.NO_EXECUTION: (
        "missing_arguments",
        "Copilot could not assign the arguments, or use the server's address or the OpenAPI description.",
    ),
}


def read_log(text: str, project: Project | None, paths: Paths) -> list[card.Turn]:
    """A card for each payload. With a project, responses are checked against it and linked to it."""
    return [_Reader(payload, project).turn(paths) for payload in payloads_in(text)]


def _key(descriptor: Json) -> tuple[str, str]:
    """The function's name and its action's id."""
    return text_of(descriptor, "functionDisplayName") or "(unnamed)", _plugin_id(member(descriptor, "plugin"))


def _plugin_id(plugin: Json) -> str:
    return text_of(plugin, "id") or text_of(plugin, "name")


class _Reader:
    def __init__(self, payload: Json, project: Project | None) -> None:
        self.project = project
        self.payload = self._masked(payload)
        self.plugins = member(self.payload, "pluginDeveloperInfo") or self.payload
        self.troubles: list[Trouble] = []

    def turn(self, paths: Paths) -> card.Turn:
        runs = self._listed("functionExecutions")
        executions = tuple(map(self._execution, runs))
        called = [run.get("function") for run in runs]
        executed = set(map(_key, called))
        unexecuted = [
            each for each in self._listed("functionsSelectedForInvocation") if _key(each) not in executed
        ]
        selected = [self._selected(run.get("function"), run.get("parameters"), paths) for run in runs]
        selected += [self._selected(descriptor, {}, paths) for descriptor in unexecuted]
        chosen = executed | set(map(_key, unexecuted))
        candidates = [*self._listed("matchedFunctionCandidates"), *unexecuted, *called]
        matched = tuple(
            card.MatchedFunction(*key, "", selected=key in chosen, place=self._place(key, paths))
            for key in dict.fromkeys(map(_key, candidates))
        )
        plugins = [*self._listed("enabledPlugins"), *objects([member(each, "plugin") for each in candidates])]
        by_id: dict[str, Json] = {}
        for plugin in plugins:
            by_id.setdefault(_plugin_id(plugin), plugin)
        actions = tuple(_action(plugin, matched, executions) for plugin in by_id.values())
        capabilities = tuple(self._capabilities())
        counts = {"actions": len(actions), "matched": len(matched), "selected": len(selected)}
        state = wording.empty_state(**counts, executed=len(executions))
        headline, tone = wording.what_ran(executions, capabilities)
        if state and (not headline or selected):
            self._explain(state, next(map(_key, [*unexecuted, *candidates]), None))
        return card.Turn(
            prompt="",
            reply="",
            has_card=True,
            metadata=_metadata(member(self.payload, "agentMetaData"), capabilities),
            choice=_COPILOT,
            headline=headline or state,
            tone=tone if headline else "warning",
            summary=wording.summary_counts(capabilities=len(capabilities), executions=executions, **counts),
            matched=matched,
            selected=tuple(selected),
            executions=executions,
            actions=actions,
            empty_state=state,
            capabilities=capabilities,
            troubleshooting=paths.advice(self.troubles),
            simulated=False,
        )

    def _explain(self, state: str, nearest: tuple[str, str] | None) -> None:
        code, cause = _EMPTY_STATES[state]
        function = self._function(nearest) if nearest else None
        self.troubles.append(
            Trouble(code, f"{state}. {cause}", function.description_node.head if function else None)
        )

    def _masked(self, value: Json) -> Json:
        return mask_named_credentials(map_text(value, self._redact))

    def _redact(self, text: str) -> str:
        return mask_credentials(self.project.redact(text) if self.project else text)

    def _listed(self, key: str) -> list[dict[str, Json]]:
        return objects(member(self.plugins, key))

    def _function(self, key: tuple[str, str]) -> Function | None:
        """An action's id in a log is `<title id>.<action id>`."""
        agent = self.project.agent if self.project else None
        return find_function(agent, key[1].rpartition(".")[2], key[0]) if agent else None

    def _place(self, key: tuple[str, str], paths: Paths) -> card.Place | None:
        function = self._function(key)
        return paths.place(function.description_node.head) if function else None

    def _selected(self, descriptor: Json, parameters: Json, paths: Paths) -> card.SelectedFunction:
        key, arguments = _key(descriptor), parameters if isinstance(parameters, dict) else {}
        return card.SelectedFunction(*key, arguments, (), {}, self._place(key, paths))

    def _execution(self, run: Json) -> card.Execution:
        key, error = _key(run.get("function")), text_of(run, "errorMessage")
        name, function = key[0], self._function(key)
        number, url = text_of(run, "executionStatus", "responseStatus"), text_of(run, "requestUri")
        request = card.Request(text_of(run, "requestMethod").upper() or "GET", url, {}) if url else None
        response, place = None, diagnosis.operation_place(function)
        status: ExecutionStatus = "timed_out" if _TIMEOUT.search(error) else "failed"
        status_text = "Timed out" if status == "timed_out" else "No response"
        if re.fullmatch(r"[1-5][0-9][0-9](\.0)?", number):
            code, body = int(number[:3]), self._masked(parse_body(text_of(run, "responseContent")))
            kind = text_of(run, "responseContentType")
            response = card.Response(code, {"Content-Type": kind} if kind else {}, shown_body(body))
            status, status_text = wording.execution_status(code), wording.status_line(code)
            if status == "ok":
                self.troubles += _body_troubles(name, function, code, body)
            else:
                refused = code in (401, 403) and function and function.runtime
                place = auth_node(refused).head if refused else place
                self.troubles.append(diagnosis.status_trouble(name, code, None, body, place))
            if status == "ok" and error:
                status, status_text = "failed", f"{status_text}, with an error"
        if error or not response:
            self.troubles.append(_reported_error(name, error, place))
        tone, curl = wording.TONES[status], curl_command(request) if request else ""
        return card.Execution(
            *key,
            status,
            status_text,
            tone,
            False,
            "Run by Copilot",
            request=request,
            response=response,
            error=error,
            curl=curl,
        )

    def _capabilities(self) -> Iterator[card.CapabilityEntry]:
        info = member(self.payload, "capabilitiesDeveloperInfo")
        scopes = {
            text_of(each, "capabilityName"): _scopes(each)
            for each in objects(member(info, "enabledCapabilities"))
        }
        runs = objects(member(info, "capabilityExecutions"))
        for run in runs:
            name, error = text_of(run, "name"), text_of(run, "errorMessage")
            status: CapabilityStatus = "ok" if text_of(run, "status") in ("1", "1.0") else "failed"
            details = member(run, "additionalDebugInfo")
            log = (
                [f"{key}: {wording.as_text(value)}" for key, value in details.items()]
                if isinstance(details, dict)
                else []
            )
            if status == "failed":
                self.troubles.append(
                    Trouble(
                        "capability_failed", f"{name} failed: {error or 'no reason given'}", None, "error"
                    )
                )
            text = "Success" if status == "ok" else "Failed"
            yield card.CapabilityEntry(
                name,
                status,
                text,
                wording.TONES[status],
                scopes.get(name, ()),
                log=(*log, *filter(None, [error])),
            )
        used = {text_of(run, "name") for run in runs}
        yield from (
            card.CapabilityEntry(name, "not_used", "Not used", "neutral", scope)
            for name, scope in scopes.items()
            if name not in used
        )


def _metadata(about: Json, capabilities: tuple[card.CapabilityEntry, ...]) -> card.Metadata:
    return card.Metadata(
        agent_name=text_of(about, "agentName"),
        agent_id=text_of(about, "agentId"),
        agent_version=text_of(about, "agentVersion"),
        conversation_id=text_of(about, "conversationId"),
        request_id=text_of(about, "requestId"),
        knowledge_summary=wording.knowledge_summary(capabilities) if capabilities or about else "",
    )


def _action(
    plugin: Json,
    matched: tuple[card.MatchedFunction, ...],
    executions: tuple[card.Execution, ...],
) -> card.ActionEntry:
    action_id = _plugin_id(plugin)
    own = tuple(entry for entry in matched if entry.action == action_id)
    executed = sum(run.action == action_id for run in executions)
    state = wording.empty_state(
        actions=1, matched=len(own), selected=sum(entry.selected for entry in own), executed=executed
    )
    return card.ActionEntry(
        action_id, text_of(plugin, "name") or action_id, action_id, text_of(plugin, "version"), own, state
    )


def _scopes(capability: Json) -> tuple[str, ...]:
    scopes = member(capability, "scopes")
    entries = objects(list(scopes.values()) if isinstance(scopes, dict) else scopes)
    return tuple(
        ", ".join(f"{key}: {wording.as_text(value)}" for key, value in entry.items()) for entry in entries
    )


def _body_troubles(name: str, function: Function | None, status: int, body: Json) -> Iterator[Trouble]:
    if body is None:
        return  # Copilot often leaves the body out of its log.
    results = read_results(function, body)
    yield from diagnosis.result_troubles(name, function, results)
    yield from diagnosis.size_troubles(name, function, results)
    if function and function.operation:
        yield from conformance.schema_troubles(function, status, body)


def _reported_error(name: str, error: str, place: Span | None) -> Trouble:
    causes = (
        (_TIMEOUT, "timed_out", f"Copilot gives a call {CALL_SECONDS} s in all."),
        (_TLS, "tls_failure", "Copilot needs TLS 1.2 or later and a certificate from a public authority."),
        (
            _UNREACHABLE,
            "unreachable_host",
            "The server must be reachable from the internet: is the tunnel up?",
        ),
    )
    code, cause = next(
        ((code, cause) for pattern, code, cause in causes if pattern.search(error)), ("call_failed", "")
    )
    said = f'Copilot reported "{wording.shortened(error, 300)}"' if error else "Copilot recorded no response"
    return Trouble(code, f"{said} for {name}. {cause}".strip(), place, "error")
