"""Input past a stated limit gets a finding that names it, within a cap on memory and processor time."""

import json
import subprocess
import sys

import pytest

from support.projects import AGENT, API, API_TEXT, INSTRUCTIONS, PLUGIN, agent, write_project

# Windows has no such caps, so there only the time-out applies.
CAPPED_CHECK = """
import sys
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from cuelight.cli.main import main
sys.exit(main())
"""
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
CHAIN = "".join(f"    Link{n}:\n      $ref: '#/components/schemas/Link{n + 1}'\n" for n in range(5_000))


def findings(root, files):
    command = [sys.executable, "-c", CAPPED_CHECK, "check", write_project(root, files), "--format", "json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert done.stderr == ""
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("files", "limit"),
    [
        pytest.param(lambda: {API: b"#" * (21 << 20)}, "20 MB", id="file size"),
        pytest.param(lambda: {PLUGIN: '{"a":' * 1_000_000}, "100 deep", id="JSON nesting"),
        pytest.param(lambda: {API: "- " * 100_000}, "100 deep", id="YAML nesting"),
        pytest.param(lambda: {"cuelight.toml": "a = " + "[" * 100_000}, "100 deep", id="TOML nesting"),
        pytest.param(lambda: {API: ALIASES}, "200,000", id="aliases"),
        pytest.param(lambda: {PLUGIN: "[" + "0," * 3_000_000 + "0]"}, "2,000,000", id="values"),
        pytest.param(
            lambda: {
                AGENT: agent(instructions="$[file('instructions.txt')]" * 2_000),
                INSTRUCTIONS: "x" * 1_000_000,
            },
            "25,000,000",
            id="expansion",
        ),
        pytest.param(
            lambda: {API: API_TEXT.replace("schemas/Plant", "schemas/Link0") + CHAIN + "    Link5000: {}\n"},
            "32",
            id="$ref depth",
        ),
    ],
)
def test_past_a_limit_a_finding_names_it(tmp_path, files, limit):
    assert [found for found in findings(tmp_path, files()) if limit in found["message"]]


@pytest.mark.parametrize(
    "files",
    [
        pytest.param(lambda: {AGENT: agent(description="$[file(" + " " * 1_000_000)}, id="an open file call"),
        pytest.param(lambda: {AGENT: agent(description="$[a(" * 50_000)}, id="many open file calls"),
        pytest.param(lambda: {PLUGIN: "{" + '"a":1,' * 200_000 + '"a":1}'}, id="one key many times"),
        pytest.param(lambda: {PLUGIN: "[" + "x " * 200_000}, id="a long line of mistakes"),
        pytest.param(lambda: {API: "a: !%ed%a0%80 b"}, id="an escape that names no character"),
    ],
)
def test_odd_input_below_the_limits_is_answered(tmp_path, files):
    assert any(found["severity"] == "error" for found in findings(tmp_path, files()))
