import json
import re
from xml.etree import ElementTree

import pytest
from attrs import evolve

from cuelight.evals.errors import SuiteError
from cuelight.evals.reach import reach_of
from cuelight.evals.reports import FORMATS
from cuelight.evals.routing_map import routing_map
from cuelight.matching.result import ConfusablePair
from cuelight.orchestrator.presentation import Paths
from cuelight.project.workspace import load_project
from cuelight.reasoners.transport import Completion, ToolCall, TransportError
from support.projects import AGENT, EXAMPLES, PLUGIN, agent
from support.suites import ABOUT_TRAINS, ABOUT_WEATHER, EVALS, FORECAST, TRAINS, Scripted, item, suite, travel

WATER = "Water plant 7 with 2 litres"
LIST = "List the plants in the greenhouse"


def report(run, kind="text"):
    return (
        FORMATS[kind](run, Paths(run.project.root)).replace("\\", "/")
        if kind == "text"
        else FORMATS[kind](run, Paths())
    )


def statuses(run):
    return [result.status for result in run.results]


async def test_functions_arguments_and_nothing_can_be_expected(runner, project_with):
    tests = suite(
        item(WATER, functions=["waterPlant"], arguments={"plantId": 7}),
        item("Write a limerick about the moon", functions=[]),
        {"prompt": LIST, "expected_response": "Ferns.", "testId": "7", "notes": "For the other tool."},
        item(WATER, arguments={"plantId": 8}),
    )
    run = await runner.run(project_with({EVALS: tests}))
    assert statuses(run) == ["passed", "passed", "skipped", "failed"]
    assert "plantId was 7" in report(run)
    assert "where the test expects 8. (appPackage/api.yaml:" in report(run)
    assert "No test reaches 1 function: listPlants" in report(run)


async def test_the_turns_of_a_thread_share_a_conversation_and_tests_do_not(runner, project_with):
    again = item("Water it again", functions=["waterPlant"], arguments={"plantId": 7})
    tests = suite(
        {"name": "Twice", "turns": [item(WATER), again]}, item(WATER, functions=["waterPlant"]), again
    )
    run = await runner.run(project_with({EVALS: tests}))
    assert statuses(run) == ["passed", "passed", "failed"]


async def test_a_capability_can_be_expected(runner, project_with):
    draw = "Draw a picture of a dragon"
    tests = suite(
        item(draw, capabilities=["GraphicArt"]),
        item(WATER, capabilities=["GraphicArt"]),
        item(draw, capabilities=["GraphicsArt"]),
    )
    run = await runner.run(project_with({AGENT: agent(capabilities=[{"name": "GraphicArt"}]), EVALS: tests}))
    assert statuses(run) == ["passed", "failed", "failed"]
    assert 'no capability "GraphicsArt". Did you mean "GraphicArt"?' in report(run)


async def test_a_failure_shows_expected_against_actual_and_the_text_to_change(runner, project_with):
    run = await runner.run(project_with(travel(TRAINS, FORECAST)))
    text = report(run)
    assert f"FAIL  {ABOUT_WEATHER}" in text
    assert "expected: alpha\n      actual:   beta\n      alpha was not selected." in text
    assert f"({PLUGIN}:" in text
    first = json.loads(report(run, "json"))["tests"][0]["turns"][0]
    assert (first["expected"], first["actual"]["functions"]) == ({"functions": ["alpha"]}, ["beta"])
    assert [str(reach) for reach in reach_of(run).values()] == ["1 prompt reaches this, 1 lost"] * 2


@pytest.mark.parametrize(
    ("written", "message"),
    [
        (item(WATER, function=["waterPlant"]), 'Did you mean "functions"?'),
        (item(WATER, functions="waterPlant"), "must be an array"),
        (item(WATER, functions=["waterPlants"]), 'Did you mean "waterPlant"?'),
        (item(WATER, functions=["waterPlant"], arguments={"plantID": 7}), 'Did you mean "plantId"?'),
        (item(" ", functions=[]), "with some text"),
        (item("word " * 20_000, functions=[]), "characters"),
    ],
    ids=["key", "type", "function", "parameter", "blank", "long"],
)
async def test_a_slip_in_a_test_fails_it_and_no_other(runner, project_with, written, message):
    run = await runner.run(project_with({EVALS: suite(written, item(LIST, functions=["listPlants"]))}))
    assert statuses(run) == ["failed", "passed"]
    assert message in report(run)


async def test_a_bare_array_with_a_byte_order_mark_and_odd_items_is_read(runner, project_with):
    text = json.dumps([item(LIST, functions=["listPlants"]), 3, {"turns": []}], indent=2).replace(
        "\n", "\r\n"
    )
    run = await runner.run(project_with({EVALS: text.encode("utf-8-sig")}))
    assert statuses(run) == ["passed", "skipped", "skipped"]


async def test_an_unreadable_plugin_is_named_as_the_likely_cause(runner, project_with):
    run = await runner.run(project_with({PLUGIN: None, EVALS: suite(item(LIST, functions=["listPlants"]))}))
    assert statuses(run) == ["failed"]
    assert re.match(r'note  The .* "plugin.json" could not be read', report(run))


async def test_junit_counts_each_kind_and_stays_well_formed(runner, project_with):
    odd = item('Water <b>plant</b> 7 & "more" \x1b[2J', functions=["listPlants", "nothing"])
    tests = suite(item(LIST, functions=["listPlants"]), odd, item(WATER), item(WATER, functions=7))
    root = ElementTree.fromstring(report(await runner.run(project_with({EVALS: tests})), "junit"))
    assert [root[0].get(key) for key in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "1"]
    assert [[child.tag for child in case] for case in root.iter("testcase")] == [
        [],
        ["failure"],
        ["skipped"],
        ["error"],
    ]


async def test_a_language_model_can_make_the_choice(runner, project_with):
    model = Scripted(Completion(tool_calls=(ToolCall("1", "beta", "{}"),)), "Done.")
    project = project_with(travel(FORECAST, TRAINS, item(ABOUT_WEATHER, functions=["beta"])))
    run = await evolve(runner, transport=model).run(project)
    assert statuses(run) == ["passed"]
    assert "a scripted model" in report(run)


async def test_a_language_model_that_fails_does_not_pass_for_calling_nothing(runner, project_with):
    model = Scripted(TransportError("rate_limited", "It is over its quota."))
    with pytest.raises(SuiteError, match="over its quota"):
        await evolve(runner, transport=model).run(project_with({EVALS: suite(item(LIST, functions=[]))}))


async def test_private_values_reach_no_report(runner, project_with):
    secret = "hunter2-hunter2"
    tests = suite(
        item(
            f"List the plants of the species {secret}", functions=["waterPlant"], arguments={"litres": secret}
        )
    )
    project = project_with({EVALS: tests, "env/.env.dev.user": f"SECRET_KEY={secret}\n"})
    run = await runner.run(project, survey=True)
    for text in [*(report(run, kind) for kind in FORMATS), routing_map(run, [])]:
        assert "SECRET_KEY" in text
        assert secret not in text


async def test_the_map_has_every_prompt_and_pair_and_keeps_text_as_text(runner, project_with):
    markup = '<script>alert("x")</script>'
    tests = item(ABOUT_WEATHER, functions=["beta"]), item(f"{ABOUT_TRAINS} {markup}")
    run = await runner.run(project_with(travel(FORECAST, f"{TRAINS} {markup}", *tests)), survey=True)
    page = routing_map(run, [ConfusablePair(*run.agent.functions, 0.9, markup)])
    assert page.count('<th scope="row">') == 3  # The starter has a row too.
    assert page.count('class="heat lost"') == page.count('class="heat selected wrong"') == 1
    assert "likeness 0.90" in page
    assert 'href="#function-1"' in page
    assert 'id="function-1"' in page
    for outside in ("<script", "src=", "http://", "https://", str(run.project.root)):
        assert outside not in page


@pytest.mark.parametrize("example", ["toolshop", "handbook"])
async def test_the_examples_pass_their_own_tests(runner, example):
    run = await runner.run(load_project(EXAMPLES / example))
    assert set(statuses(run)) == {"passed"}, report(run)
    assert run.unreached == []
