"""The shared model fills the cache first, so that no command here has to load one."""

import json
import os
import subprocess
import sys

import pytest

from cuelight.evals.fixes.search import FixSearch
from cuelight.evals.runner import steps_of
from cuelight.rules.routing.suite import routing_tests
from support.projects import ENV, INSTRUCTIONS
from support.suites import EVALS, FORECAST, TRAINS, VAGUE, item, suite, travel


def cuelight_test(project, *flags, env=None):
    command = [sys.executable, "-m", "cuelight", "test", ".", *flags]
    return subprocess.run(
        command,
        cwd=project.root,
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


async def test_an_unchanged_suite_runs_where_the_model_is_not_even_present(runner, project_with, tmp_path):
    project = project_with(travel())
    await runner.run(project)
    empty = str(tmp_path / "no models")
    done = cuelight_test(
        project, "--format", "json", env={"HF_HOME": empty, "HF_HUB_CACHE": empty, "HF_HUB_OFFLINE": "1"}
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["summary"] == {"passed": 2, "failed": 0, "skipped": 0}


async def test_a_failure_gives_status_1_a_map_and_a_diff(runner, project_with):
    project = project_with(travel(VAGUE))
    await runner.run(project, survey=True)
    runner.matcher.confusable(project.agent)
    await FixSearch(runner, project).find(steps_of(project, routing_tests(project)[0]))
    done = cuelight_test(project, "--report", "out/map.html", "--suggest")
    assert done.returncode == 1, done.stderr
    assert "1 passed, 1 failed, 0 skipped" in done.stdout
    assert f'-      "description": "{VAGUE}"\n+      "description": "{VAGUE} Use it' in done.stdout
    assert '<table id="map"' in (project.root / "out/map.html").read_text(encoding="utf-8")
    assert cuelight_test(project, "--report", "out/map.html").returncode == 1


def test_without_the_model_nothing_is_judged(project_with, without_model):
    done = cuelight_test(project_with(travel(FORECAST, TRAINS)), env=without_model)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Routing tests need the model" in done.stderr


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (None, [], "Draft one with --init"),
        (suite(), [], "has no tests"),
        ('{"items": [\n{"prompt" "Hi"}]}', [], "evals.json, line 2"),
        ('{"items": [{"prompt": "Hi"}], "items": []}', [], '"items" is given twice'),
        (suite(item("Hi")), ["--init"], "exists already"),
    ],
)
def test_what_cannot_run_gives_status_2_and_one_sentence(project_with, text, flags, message):
    done = cuelight_test(project_with({EVALS: text}), *flags)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


@pytest.mark.parametrize("name", [EVALS, INSTRUCTIONS, ENV, "appPackage"])
def test_a_report_is_written_over_nothing_but_a_report(project_with, name):
    project = project_with(travel())
    before = {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file()}
    done = cuelight_test(project, "--report", name)
    assert (done.returncode, done.stdout) == (2, "")
    assert "is not a routing map" in done.stderr
    assert {path: path.read_bytes() for path in before} == before
