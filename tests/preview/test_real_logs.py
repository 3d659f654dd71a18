"""Cards from the Agents Toolkit's logs and from raw payloads."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuelight.orchestrator.presentation import Paths
from cuelight.orchestrator.text import turn_text
from cuelight.preview.log_payloads import UnreadableLog
from cuelight.preview.real_logs import read_log
from support.previews import advice, api, codes, everything_in, returning, semantics

PLUGIN = {"name": "Greenhouse", "id": "U_1.plants", "version": "1.2.0"}
RUN = {"plugin": PLUGIN, "functionDisplayName": "run"}


def execution(status=200, content="", error="", uri="https://things.example/v1/things"):
    return {
        "function": RUN,
        "executionStatus": {"requestStatus": 0, "responseStatus": status, "responseType": 0},
        "parameters": {"species": "fern"},
        "requestUri": uri,
        "requestMethod": "Get",
        "responseContent": content,
        "responseContentType": "application/json",
        "errorMessage": error,
    }


def payload(plugins=(PLUGIN,), matched=(RUN,), selected=(RUN,), executions=()):
    return {
        "agentMetaData": {
            "agentId": "U_1.greenhouse",
            "agentVersion": "1.2.0",
            "conversationId": "c",
            "requestId": "r",
        },
        "capabilitiesDeveloperInfo": {
            "enabledCapabilities": [
                {"capabilityName": "WebSearch", "scopes": {"0": {"Url": "https://a.example"}}}
            ]
        },
        "pluginDeveloperInfo": {
            "enabledPlugins": plugins,
            "matchedFunctionCandidates": matched,
            "functionsSelectedForInvocation": selected,
            "functionExecutions": executions,
        },
    }


def card_of(value, project=None):
    [turn] = read_log(value if isinstance(value, str) else json.dumps(value), project, Paths())
    return turn


def test_a_raw_payload():
    turn = card_of(payload(executions=[execution(content='{"id": 1}')]))
    assert (turn.simulated, turn.metadata.agent_id, turn.headline, codes(turn)) == (
        False,
        "U_1.greenhouse",
        "run: 200 OK",
        [],
    )
    assert [count.value for count in turn.summary] == [1, 1, 1, 1, 1, 0]
    assert (turn.selected[0].arguments, turn.executions[0].response.body) == ({"species": "fern"}, {"id": 1})
    assert turn.capabilities[0].scope == ("Url: https://a.example",)


def test_an_older_payload_and_a_websocket_frame():
    whole = payload(executions=[execution()])
    frame = {
        "type": 2,
        "item": {
            "messages": [{"text": "Hello"}, {"messageType": "DeveloperLogs", "text": json.dumps(whole)}]
        },
    }
    assert card_of(json.dumps(frame) + '\x1e{"type": 3}\x1e') == card_of(whole)
    assert card_of(whole["pluginDeveloperInfo"]).executions == card_of(whole).executions


def test_a_payload_pasted_from_markdown_with_its_numbers_respelt():
    assert card_of(f"```json\n{json.dumps([execution(200.0)])}\n```\n") == card_of([execution()])


def test_a_log_file_of_appended_values():
    runs, search = (
        [execution(), execution(500)],
        {"name": "WebSearch", "status": "0", "errorMessage": "Blocked"},
    )
    text = "\ufeff" + "".join(json.dumps(value, indent=2) for value in (runs, runs, search)).replace(
        "\n", "\r\n"
    )
    calls, searched = read_log(text, None, Paths())
    assert [run.status for run in calls.executions] == ["ok", "failed"]
    assert advice(searched, "capability_failed").message == "WebSearch failed: Blocked"


@pytest.mark.parametrize(
    ("value", "state", "code"),
    [
        (payload((), (), ()), "No actions enabled", "no_actions"),
        (payload(matched=(), selected=()), "No Matched functions", "no_match"),
        (payload(selected=()), "No functions selected for execution", "not_selected"),
        (payload(), "No Function execution details", "missing_arguments"),
    ],
)
def test_the_four_empty_states(value, state, code):
    assert (card_of(value).empty_state, codes(card_of(value))) == (state, [code])


@pytest.mark.parametrize(
    ("run", "status", "code"),
    [
        (execution(401), "failed", "unauthorized"),
        (execution(429), "throttled", "throttled"),
        (execution(302), "failed", "redirect"),
        (execution(0, error="The operation has timed out."), "timed_out", "timed_out"),
        (execution(0, error="The SSL connection could not be established"), "failed", "tls_failure"),
        (execution(200, error="Could not parse"), "failed", "call_failed"),
        (execution(content=json.dumps({"items": [0] * 30})), "ok", "too_many_items"),
    ],
)
def test_the_same_troubleshooting(run, status, code):
    assert (card_of([run]).executions[0].status, codes(card_of([run]))) == (status, [code])


def test_with_the_project_a_response_is_checked_against_it(load):
    project = load(api(returning({"type": "object", "required": ["results"]}), function=semantics()))
    turn = card_of([execution(content='{"rows": []}')], project)
    assert codes(turn) == ["data_path_empty", "schema_mismatch"]
    assert advice(turn, "data_path_empty").line == '"data_path": "$.results"'


def test_what_looks_like_a_credential_is_masked():
    content = json.dumps({"seen": "Bearer planted.token", "access_token": "planted-too"})
    turn = card_of([execution(content=content, uri="https://a.example/?api_key=planted-key&page=2")])
    assert "planted" not in everything_in(turn)
    assert turn.executions[0].request.url.endswith("&page=2")


@pytest.mark.parametrize(
    ("text", "said"),
    [("", "no developer-mode data"), ('{"a": 1}\n{"b"', "line 2"), ("[" * 5000, "nested")],
    ids=range(3),
)
def test_what_is_not_a_log(text, said):
    with pytest.raises(UnreadableLog, match=said):
        card_of(text)


KEYS = st.sampled_from(
    sorted(
        {
            *payload(),
            *payload()["pluginDeveloperInfo"],
            *execution(),
            *RUN,
            *PLUGIN,
            "status",
            "scopes",
            "item",
            "responseStatus",
            "enabledCapabilities",
            "capabilityExecutions",
        }
    )
)


@given(
    st.recursive(
        st.none() | st.integers() | st.text(max_size=3),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    )
)
def test_any_shape_gives_a_card_or_a_plain_refusal(value):
    with suppress(UnreadableLog):
        assert all("DEBUG CARD" in turn_text(turn) for turn in read_log(json.dumps(value), None, Paths()))


def test_secrets_that_only_their_names_give_away_are_masked():
    run = {
        "function": {"functionDisplayName": "signIn"},
        "executionStatus": {"responseStatus": 200},
        "parameters": {"user": "ana", "api_key": "planted-1", "password": "planted 2"},
        "requestUri": "https://ana:planted-3@api.example/in?subscription-key=planted-4&user=ana",
        "responseContent": json.dumps({"session": {"clientSecret": "the planted one"}}),
    }
    [turn] = read_log(json.dumps([run]), None, Paths())
    assert "planted" not in everything_in(turn)
    assert turn.selected[0].arguments["user"] == "ana"
