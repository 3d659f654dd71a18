import asyncio

import pytest

from cuelight.knowledge.local import LocalKnowledge
from cuelight.preview.conversation import Conversation
from cuelight.project.workspace import load_project
from cuelight.rules.engine import check_project
from support import projects
from support.knowledge import agent_with

EVERYTHING = [
    *("WebSearch", "OneDriveAndSharePoint", "GraphicArt", "CodeInterpreter", "Dataverse", "TeamsMessages"),
    *("Email", "People", "ScenarioModels", "Meetings", "EmailActions", "MeetingActions"),
]
ACTIONS = projects.agent()["actions"]
SITE = "[knowledge.OneDriveAndSharePoint]\nfolder = 'site'\n"


def choose(matcher, project, prompt):
    """The names of what runs, the function's included, and the reason."""
    match = matcher.match(project.agent, prompt, wait=True)
    choice = LocalKnowledge(matcher).choose(project, match)
    function = [match.selected.name] if match.selected and choice.keeps_function else []
    return [*function, *(capability.name for capability in choice.capabilities)], choice.reason


@pytest.mark.parametrize(
    ("prompt", "due"),
    [
        ("What did Ana mail me about the budget?", ["Email"]),
        ("plot this", ["CodeInterpreter"]),
        ("what did Jo say in the growers channel?", ["TeamsMessages"]),
        ("what did we agree in Friday's meeting?", ["Meetings"]),
        ("who does Ana report to?", ["People"]),
        ("any news on fertiliser prices?", ["WebSearch"]),
        ("find the irrigation manual", ["OneDriveAndSharePoint"]),
        ("which leads in the CRM are still open?", ["Dataverse"]),
        ("a picture of a tulip field, please", ["GraphicArt"]),
        ("email Ana that the seeds have come", ["EmailActions"]),
        ("set up a meeting with Jo for Monday", ["MeetingActions"]),
        ("draft the clause with our fine-tuned model", ["ScenarioModels"]),
        ("¿Qué dice el último correo de Ana?", ["Email"]),
        ("Zeichne eine Tulpe für mich", ["GraphicArt"]),
        ("thanks!", []),
        ("write a sonnet about spring", []),
    ],
)
def test_each_capability_is_chosen_for_its_own_work(tmp_path, matcher, prompt, due):
    assert choose(matcher, agent_with(tmp_path, EVERYTHING), prompt)[0] == due


@pytest.mark.parametrize(
    ("prompt", "due"),
    [
        ("water plant 12", ["waterPlant"]),
        ("list the plants in the greenhouse", ["listPlants"]),
        ("list the plants and make a bar chart by species", ["listPlants", "CodeInterpreter"]),
        ("What did Ana mail me about the plants?", ["Email"]),
        ("draw a picture of a plant", ["GraphicArt"]),
        ("good morning", []),
    ],
)
def test_a_function_a_capability_both_or_neither(tmp_path, matcher, prompt, due):
    assert choose(matcher, agent_with(tmp_path, EVERYTHING, actions=ACTIONS), prompt)[0] == due


def test_the_reason_names_a_capability_that_the_agent_lacks(tmp_path, matcher):
    chosen, reason = choose(matcher, agent_with(tmp_path, ["WebSearch"]), "draw a tulip")
    assert chosen == []
    assert "does not declare GraphicArt" in reason


def test_what_the_sources_hold_decides_between_them(tmp_path, matcher):
    config = SITE + "[knowledge.GraphConnectors]\nfolder = 'kb'\n"
    files = {"site/a.txt": "Prune roses in March.", "kb/b.txt": "Aphids are controlled with ladybirds."}
    project = agent_with(tmp_path, ["OneDriveAndSharePoint", "GraphConnectors"], config, files)
    assert choose(matcher, project, "how are aphids controlled?")[0] == ["GraphConnectors"]
    assert choose(matcher, project, "when do I prune roses?")[0] == ["OneDriveAndSharePoint"]


def test_a_document_answers_a_question_that_only_shares_words_with_a_function(tmp_path, matcher):
    files = {"site/a.txt": "Greenhouse plants are insured against hail, for up to 5,000 euros."}
    project = agent_with(tmp_path, ["OneDriveAndSharePoint"], SITE, files, actions=ACTIONS)
    assert (
        "OneDriveAndSharePoint"
        in choose(matcher, project, "Are the greenhouse plants insured against hail?")[0]
    )
    assert choose(matcher, project, "list the greenhouse plants")[0] == ["listPlants"]


def test_the_instructions_decide_between_sources_that_hold_nothing_local(tmp_path, matcher):
    instructions = (
        "Use the connector for pests and plant diseases. Use SharePoint for staff rotas and shifts."
    )
    project = agent_with(tmp_path, ["OneDriveAndSharePoint", "GraphConnectors"], instructions=instructions)
    assert choose(matcher, project, "which pests spread plant diseases here?")[0] == ["GraphConnectors"]


def test_a_scoped_site_is_searched_only_for_its_subject(tmp_path, matcher):
    project = agent_with(tmp_path, [{"name": "WebSearch", "sites": [{"url": "https://plants.example"}]}])
    assert choose(matcher, project, "why do the leaves of my plants turn yellow?")[0] == ["WebSearch"]
    assert choose(matcher, project, "what is the capital of Peru?")[0] == []


def test_without_the_model_the_choice_goes_by_words_and_says_so(tmp_path, matcher_without_model):
    project = agent_with(tmp_path, EVERYTHING)
    chosen, reason = choose(matcher_without_model, project, "What did Ana mail me about the budget?")
    assert chosen == ["Email"]
    assert "by words alone" in reason
    assert choose(matcher_without_model, project, "hello")[0] == []


def test_the_handbook_example_has_no_finding():
    assert check_project(load_project(projects.EXAMPLES / "handbook")) == []


@pytest.mark.parametrize(
    ("prompt", "answer", "file"),
    [
        ("How many days of annual leave do I get?", "27 days", "leave.md"),
        ("How often may I work from home?", "three days a week", "staff-handbook.txt"),
        ("What did Ana mail me about the budget?", "3,500 euros", "budget.eml"),
        ("I need new spectacles", "sight test", "benefits.csv"),
    ],
)
def test_the_handbook_example_answers_with_citations(matcher, knowledge, prompt, answer, file):
    project = load_project(projects.EXAMPLES / "handbook")
    turn = asyncio.run(Conversation(matcher, knowledge).ask(project, prompt))
    assert answer in turn.reply
    assert turn.citations[0].file.endswith(file)
