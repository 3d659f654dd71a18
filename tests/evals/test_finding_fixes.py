import json

import pytest

from cuelight.evals.errors import SuiteError
from cuelight.evals.expectations import Expectation
from cuelight.evals.fixes.phrasing import additions, reads_as_description
from cuelight.evals.fixes.search import FixSearch
from cuelight.evals.results import Step
from cuelight.evals.runner import steps_of
from cuelight.project.workspace import load_project
from cuelight.rules.routing.suite import routing_tests
from support.projects import API, ENV, MANIFEST, PLUGIN, manifest, plugin
from support.suites import ABOUT_WEATHER, EVALS, FORECAST, TRAINS, VAGUE, Scripted, item, suite, travel


async def search(runner, project, writer=None):
    return await FixSearch(runner, project, writer).find(steps_of(project, routing_tests(project)[0]))


async def passes_after(runner, project, fix):
    fix.edit.span.path.write_bytes(fix.after.encode())
    return (await runner.run(load_project(project.root))).count("failed") == 0


def proposing(*descriptions, function="alpha"):
    return Scripted(
        f"```json\n{json.dumps([{'function': function, 'description': d} for d in descriptions])}\n```"
    )


async def test_a_vague_description_gains_a_sentence_that_mends_the_suite(runner, project_with):
    project = project_with(travel(VAGUE))
    before = (project.root / PLUGIN).read_text()
    fix = (await search(runner, project)).fixes[0]
    assert fix.description.startswith(f"{VAGUE} Use it for questions about the weather forecast")
    assert fix.after == before.replace(VAGUE, fix.description)
    assert (project.root / PLUGIN).read_text() == before
    assert await passes_after(runner, project, fix)


LANGUAGES = {"defaultLanguageTag": "en", "defaultLanguageFile": "en.json"}


@pytest.mark.parametrize(
    ("files", "holder", "kept"),
    [
        (travel("$[file('alpha.txt')]") | {"appPackage/alpha.txt": f"{VAGUE}\r\n"}, "alpha.txt", "\r\n"),
        (travel("${{KIND}} endpoint.") | {ENV: "KIND=Internal\n"}, "plugin.json", "${{KIND}} endpoint."),
        (
            travel("[[alpha]]")
            | {
                MANIFEST: manifest(localizationInfo=LANGUAGES),
                "appPackage/en.json": {"localizationKeys": {"alpha": VAGUE}},
            },
            "en.json",
            VAGUE,
        ),
        (travel(None), "plugin.json", '"description"'),
        (
            travel()
            | {
                PLUGIN: plugin(functions=None, runtimes=travel()[PLUGIN]["runtimes"]),
                API: travel()[API]
                .replace("Id: alpha\n", f"Id: alpha\n      description: >-\n        {VAGUE}\n")
                .replace("Id: beta\n", f"Id: beta\n      summary: {TRAINS}\n"),
            },
            "api.yaml",
            VAGUE,
        ),
    ],
    ids=["file", "variable", "language key", "absent", "operation"],
)
async def test_the_edit_goes_where_the_description_is_written(runner, project_with, files, holder, kept):
    project = project_with(files)
    fix = (await search(runner, project)).fixes[0]
    assert fix.edit.span.path.name == holder
    assert kept in fix.after
    assert await passes_after(runner, project, fix)


async def test_an_edit_that_breaks_another_test_is_not_offered(runner, project_with):
    other, invoices = "Show my unpaid invoices", "Lists unpaid invoices."
    tests = item(ABOUT_WEATHER, functions=["alpha"]), item(other, functions=["alpha"])
    project = project_with(travel(invoices, "Lists payments and the weather at each office.", *tests))
    verdict = await search(runner, project, proposing(FORECAST, f"{invoices} It is updated hourly."))
    assert verdict.fixes == ()
    assert (
        verdict.message == f'No edit works. Of 2 tried, 1 mended it but broke "{other}"; 1 did not mend it.'
    )


async def test_a_model_writes_the_edits_but_may_not_paste_the_prompt(runner, project_with):
    writer = proposing(f"Answers: {ABOUT_WEATHER[:-1]}.", f"{FORECAST} ${{{{SECRET_KEY}}}}", FORECAST)
    [fix] = (await search(runner, project_with(travel(VAGUE)), writer)).fixes
    assert fix.description == FORECAST
    assert "written by a scripted model" in fix.detail
    assert ABOUT_WEATHER in writer.asked[0][-1].text


async def test_a_model_that_rambles_is_reported(runner, project_with):
    with pytest.raises(SuiteError, match="did not answer with a list"):
        await search(runner, project_with(travel(VAGUE)), Scripted("I would rather not."))


async def test_a_wrong_argument_is_not_blamed_on_the_description(runner, project_with):
    tests = suite(item("Water plant 7", functions=["waterPlant"], arguments={"plantId": 8}))
    verdict = await search(runner, project_with({EVALS: tests}))
    assert verdict.fixes == ()
    assert verdict.message.startswith("No edit to a function's description would mend this. plantId was 7")


@pytest.mark.parametrize(
    ("prompt", "sentence"),
    [
        ("Could you please soak number 12 for Ana?", "Use it when someone wants to soak a plant."),
        ("Top the ferns up by Friday", "Use it when someone wants to top up ferns."),
        ("Show me the irrigation schedule for Kew", "Use it for questions about the irrigation schedule."),
    ],
)
def test_a_sentence_keeps_the_intent_and_drops_the_details(project_with, prompt, sentence):
    lists, waters = project_with().agent.functions
    assert additions(waters if "wants" in sentence else lists, prompt)[0] == sentence


@pytest.mark.parametrize(
    "text",
    ["Use for: put the drill aside until.", "Holds tool 12.", "Can a tool be held?", "Holds my tools."],
)
def test_what_repeats_the_prompt_is_no_description(text):
    assert not reads_as_description(
        text, "Holds a tool.", "Please put the drill aside until Friday, it is number 12"
    )
    assert reads_as_description(
        "Puts a tool aside.", "Holds a tool.", "Please put the drill aside until Friday"
    )


def test_half_of_a_surrogate_pair_does_not_stop_the_search(project_with):
    function = project_with().agent.functions[0]
    assert additions(function, "Count the ferns \ud800") == additions(function, "Count the ferns")


async def test_no_edit_is_tried_for_a_function_that_does_not_exist(runner, project_with):
    goal = [Step("Water plant 7", expected=Expectation(("waterPlnat",)))]
    verdict = await FixSearch(runner, project_with()).find(goal)
    assert verdict.message.startswith("No edit to a function's description would mend this.")
    assert 'Did you mean "waterPlant"?' in verdict.message
