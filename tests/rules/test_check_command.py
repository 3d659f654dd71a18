import json
import subprocess
import sys

from support.faults.building import api, as_windows_saves, capability, env, with_agent
from support.projects import AGENT, ENV, PLUGIN, agent, as_json, write_project

MISSPELT = with_agent(actions=None, capabilities=[{"name": "Websearch"}])
LINE = as_json(MISSPELT[AGENT]).splitlines().index('      "name": "Websearch"') + 1
MESSAGE = '"Websearch" is not a valid value of "name". Did you mean "WebSearch"?'
RUN = "import sys; from cuelight.cli.main import main; status = main(); {}; sys.exit(status)"


def cuelight_check(folder, *arguments, then="pass"):
    command = [sys.executable, "-c", RUN.format(then), "check", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def test_a_sound_project_passes_without_a_heavy_import(tmp_path):
    heavy = "print({'jsonpath', 'regex', 'pygls', 'numpy', 'httpx2'} & sys.modules.keys())"
    done = cuelight_check(write_project(tmp_path), then=heavy)
    assert (done.returncode, done.stdout) == (0, "No findings in 1 project.\nset()\n")


def test_text_marks_the_token(tmp_path):
    done = cuelight_check(write_project(tmp_path, MISSPELT), ".")
    assert done.returncode == 1
    assert done.stdout.splitlines()[:3] == [
        f"appPackage/agent.json:{LINE}:15: error: {MESSAGE} [invalid-value]",
        f'{LINE:>5} |       "name": "Websearch"',
        "      |               ^^^^^^^^^^^",
    ]


def test_json_sarif_and_github_give_the_same_place(tmp_path):
    write_project(tmp_path / "a, b", MISSPELT)
    [row] = json.loads(cuelight_check(tmp_path, "a, b", "a, b", "--format", "json").stdout)
    assert row == {
        "file": f"a, b/{AGENT}",
        "line": LINE,
        "column": 15,
        "end_line": LINE,
        "end_column": 26,
        "severity": "error",
        "rule": "invalid-value",
        "message": MESSAGE,
        "related": [],
        "fixes": [{"title": 'Change to "WebSearch"', "safe": True}],
    }
    [run] = json.loads(cuelight_check(tmp_path, "--format", "sarif").stdout)["runs"]
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == [run["results"][0]["ruleId"]]
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": f"a%2C%20b/{AGENT}"},
        "region": {"startLine": LINE, "startColumn": 15, "endLine": LINE, "endColumn": 26},
    }
    place = f"file=a%2C b/{AGENT},line={LINE},endLine={LINE},col=15,endColumn=26"
    assert (
        cuelight_check(tmp_path, "--format", "github").stdout
        == f"::error {place},title=invalid-value::{MESSAGE}\n"
    )


def test_env_and_store_change_what_is_found(tmp_path):
    write_project(tmp_path, {"env/.env.prod": "API_URL=/api\n"})
    assert "[invalid-server-url]" in cuelight_check(tmp_path, "--env", "prod").stdout
    store = cuelight_check(tmp_path, "--store")
    assert (store.returncode, "[store-starters]" in store.stdout) == (0, True)


def test_fix_mends_over_several_rounds_and_keeps_the_mark_and_line_ends(tmp_path):
    sound = capability("Email", "v1.3")
    faulty = as_json(capability("Email", "v1.2")[AGENT]).replace('"capabilities"', '"Capabilities"')
    faulty = faulty.replace('"plugin.json"', '"Plugin.json",')
    write_project(tmp_path, as_windows_saves({AGENT: faulty}))
    untouched = (tmp_path / PLUGIN).stat().st_mtime_ns
    done = cuelight_check(tmp_path, "--fix")
    assert (done.returncode, done.stderr) == (0, f"Applied 4 fixes to {AGENT}.\n")
    assert (tmp_path / AGENT).read_bytes() == as_windows_saves(sound)[AGENT].encode()
    assert (tmp_path / PLUGIN).stat().st_mtime_ns == untouched


def test_fix_leaves_a_guess_alone(tmp_path):
    write_project(tmp_path, api("listPlants", "listAllPlants"))
    before = (tmp_path / PLUGIN).read_bytes()
    assert cuelight_check(tmp_path, "--fix").returncode == 1
    assert (tmp_path / PLUGIN).read_bytes() == before


def test_source_lines_show_no_private_value_and_no_control_character(tmp_path):
    text = json.dumps(agent(name="${{PIN}}", zone="s3cr3t", id="a\u202eb"), ensure_ascii=False)
    user = "SECRET_KEY=s3cr3t\nPIN=913\n"
    write_project(tmp_path, {AGENT: text, f"{ENV}.user": user} | env("PIN=Greenhouse"))
    shown = cuelight_check(tmp_path).stdout
    assert "[shadowed-variable]" in shown
    assert '"zone": "${{SECRET_KEY}}"' in shown
    assert not any(hidden in shown for hidden in ("s3cr3t", "913", "\u202e"))


def test_explain_prints_a_page(tmp_path):
    assert cuelight_check(tmp_path, "--explain", "missing-file").stdout.startswith("# missing-file\n")
    wrong = cuelight_check(tmp_path, "--explain", "missing-files")
    assert (wrong.returncode, 'Did you mean "missing-file"?' in wrong.stderr) == (2, True)


def test_a_folder_with_no_project_cannot_be_checked(tmp_path):
    done = cuelight_check(tmp_path)
    assert (done.returncode, done.stdout, "Found no declarative agent" in done.stderr) == (2, "", True)
