"""`ask`, `chat` and `card`, as real processes. Most run without the model, which is slow to load."""

import argparse
import io
import json
import os
import subprocess
import sys

import pytest

from cuelight.cli import ask
from support.previews import api, http_server, reply
from support.projects import EXAMPLES, MANIFEST, manifest, write_project

TOOLSHOP = EXAMPLES / "toolshop"
LISTING = "List plants"


@pytest.fixture
def cuelight(tmp_path, without_model):
    write_project(tmp_path / "agent")

    def cuelight(*arguments, stdin="", status=0, **variables):
        command = [sys.executable, "-m", "cuelight", *map(str, arguments)]
        environment = os.environ | without_model | variables
        done = subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", cwd=tmp_path, env=environment
        )
        assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
        return done.stderr if status else done.stdout

    return cuelight


def test_the_example_calls_its_own_api_and_the_card_shows_it(cuelight):
    command = [sys.executable, TOOLSHOP / "api" / "server.py", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as shop:
        try:
            url = shop.stdout.readline().split()[-1]
            card = cuelight("ask", TOOLSHOP, "Track order 5001", "--server", url, "--yes")
        finally:
            shop.terminate()
    assert "trackOrder: 200 OK" in card
    assert f"> GET {url}/api/orders/5001" in card
    assert '"title": "1 × Dovetail saw"' in card
    assert "Live call" in card
    assert "TROUBLESHOOTING" not in card


def test_the_example_has_no_findings(cuelight):
    assert json.loads(cuelight("check", TOOLSHOP, "--format", "json")) == []


def test_json_has_the_fixed_fields_and_says_that_matching_was_lexical(cuelight, tmp_path):
    turn = json.loads(cuelight("ask", "agent", LISTING, "--format", "json", "--why", "waterPlant"))
    assert turn.keys() >= {
        "prompt",
        "reply",
        "has_card",
        "metadata",
        "ranking",
        "matched",
        "capabilities",
        "troubleshooting",
    }
    assert (
        turn["selected"][0].items() >= {"function": "listPlants", "action": "plants", "missing": []}.items()
    )
    assert turn["executions"][0].items() >= {"status": "ok", "mocked": True}.items()
    assert (turn["choice"]["model"], "lexical only" in turn["choice"]["description"]) == (None, True)
    assert (tmp_path / turn["why"][0]["place"]["file"]).is_file()


def test_a_live_call_needs_yes_and_takes_its_credential_from_a_variable(cuelight):
    with http_server(reply({"results": []})) as server:
        ask = (
            "ask",
            "agent",
            LISTING,
            "--format",
            "json",
            "--server",
            server.url,
            "--credential",
            "plants=KEY",
        )
        declined = json.loads(cuelight(*ask, stdin="y\n", KEY="planted"))
        assert (declined["executions"][0]["status"], server.requests) == ("declined", [])
        assert "planted" not in cuelight(*ask, "--yes", KEY="planted")
    assert server.requests[0].headers["Authorization"] == "Bearer planted"


def test_a_batch_keeps_its_order_survives_bad_rows_and_is_always_mocked(cuelight, tmp_path):
    rows = [
        {"agent": "agent", "prompt": "List plants \u2028 é"},
        {"agent": "absent", "prompt": "a"},
        [],
        {"agent": "agent", "prompt": ""},
        {"agent": "agent", "prompt": LISTING},
    ]
    text = "\r\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    (tmp_path / "rows.jsonl").write_bytes(f"\ufeff{text}\r\nnot json\r\n\r\n".encode())
    with http_server(reply({})) as server:
        printed = cuelight("ask", "--batch", "rows.jsonl", "--server", server.url, "--yes")
    turns = [json.loads(line) for line in printed.splitlines()]
    assert ["error" in turn for turn in turns] == [False, True, True, True, False, True]
    assert turns[0]["metadata"]["conversation_id"] != turns[4]["metadata"]["conversation_id"]
    assert server.requests == []


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["agent"], "PATH and PROMPT"),
        (["agent", "hi", "--server", "localhost:80"], "http or https URL"),
        (["agent", "hi", "--credential", "shop=KEY"], "The actions are: plants"),
        (["agent", "hi", "--credential", "plants=sk-pasted"], "Give its name, not its value"),
        (["agent", "hi", "--reasoner", "model"], "--endpoint and --model"),
        (["--batch", "absent.jsonl"], "cannot be read"),
    ],
)
def test_what_cannot_run_ends_with_a_sentence_and_status_2(cuelight, arguments, said):
    message = cuelight("ask", *arguments, status=2)
    assert said in message
    assert "sk-pasted" not in message


def test_an_app_with_a_missing_agent_is_not_connected(cuelight, tmp_path):
    write_project(
        tmp_path / "agent",
        {MANIFEST: manifest(copilotAgents={"declarativeAgents": [{"id": "a", "file": "gone.json"}]})},
    )
    (tmp_path / "agent/appPackage/agent.json").unlink()
    (tmp_path / "agent/appPackage/plugin.json").unlink()
    assert 'Not connected. The agent manifest "gone.json"' in cuelight("ask", "agent", "hi", status=2)


def test_a_language_model_is_chosen_by_variables(cuelight, tmp_path):
    write_project(tmp_path / "agent", api())
    completion = {
        "choices": [
            {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "Hello there."}}
        ]
    }
    with http_server(reply(completion)) as model:
        variables = {
            "CUELIGHT_REASONER": "model",
            "CUELIGHT_ENDPOINT": model.url,
            "CUELIGHT_ENDPOINT_MODEL": "tiny",
            "CUELIGHT_API_KEY": "planted",
        }
        turn = json.loads(cuelight("ask", "agent", "Hello", "--format", "json", **variables))
    assert (turn["reply"], "tiny" in turn["choice"]["reasoner"]) == ("Hello there.", True)
    assert model.requests[0].headers["Authorization"] == "Bearer planted"


def test_chat_toggles_the_cards_and_explains(cuelight):
    lines = [
        LISTING,
        "/why waterPlant",
        "/why nothing",
        "-developer off",
        LISTING,
        "-developer on",
        "/new",
        "/quit",
        LISTING,
    ]
    said = cuelight("chat", "agent", stdin="\n".join(lines))
    assert (said.count("listPlants returned"), said.count("DEBUG CARD")) == (2, 1)
    assert "Try: List the plants in the greenhouse" in said
    assert "\nwaterPlant (0." in said
    assert "Successfully enabled developer mode." in said


def test_card_shows_a_log_and_refuses_what_is_none(cuelight):
    log = json.dumps(
        [{"function": {"functionDisplayName": "listPlants"}, "executionStatus": {"responseStatus": 403}}]
    )
    card = cuelight("card", "-", "--project", "agent", stdin=log)
    assert "[forbidden]" in card
    assert "plugin.json:" in card
    assert "not JSON at line 1" in cuelight("card", "agent/env/.env.dev", status=2)


@pytest.mark.parametrize(("typed", "status"), [("y\n", "ok"), ("\n", "declined")])
def test_a_live_call_is_confirmed_at_the_terminal(
    tmp_path, without_model, monkeypatch, capsys, typed, status
):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    for name, value in without_model.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys, "stdin", Terminal(typed))
    parser = argparse.ArgumentParser()
    ask.add_arguments(parser)
    with http_server(reply({})) as server:
        ask.run(
            parser.parse_args(
                [str(write_project(tmp_path)), LISTING, "--server", server.url, "--format", "json"]
            )
        )
    printed = capsys.readouterr()
    assert f"To: GET {server.url}/v1/plants" in printed.err
    assert json.loads(printed.out)["executions"][0]["status"] == status


def test_an_option_may_stand_between_the_path_and_the_prompt(cuelight):
    assert json.loads(cuelight("ask", "agent", "--format", "json", LISTING))["prompt"] == LISTING


def test_a_batch_row_in_another_encoding_costs_only_itself(cuelight, tmp_path):
    row = '{"agent": "agent", "prompt": "café"}\r\n'
    (tmp_path / "rows.jsonl").write_bytes(row.encode("utf-8-sig") + row.encode("cp1252") + row.encode())
    turns = [json.loads(line) for line in cuelight("ask", "--batch", "rows.jsonl").splitlines()]
    assert [turn.get("prompt") for turn in turns] == ["café", None, "café"]
    assert "not UTF-8" in turns[1]["error"]
    (tmp_path / "rows.jsonl").write_text(row, encoding="utf-16")
    assert "is UTF-16" in cuelight("ask", "--batch", "rows.jsonl", status=2)


def test_chat_answers_a_mistyped_command_with_its_help(cuelight):
    assert cuelight("chat", "agent", stdin="/restart\n").count("/new starts again") == 2
