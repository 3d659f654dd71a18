"""Whole turns, with the real model, and what their cards say."""

import gc
import tracemalloc

import pytest

from cuelight.knowledge.local import LocalKnowledge
from cuelight.matching.encoder import Encoder
from cuelight.matching.matcher import Matcher
from cuelight.orchestrator.exports import capability_log
from cuelight.orchestrator.interfaces import Reply
from cuelight.orchestrator.limits import MAX_PROMPT_LENGTH
from cuelight.orchestrator.records import Call
from cuelight.orchestrator.text import turn_text
from cuelight.preview.conversation import Conversation, PreviewError
from support.previews import advice, api, codes
from support.projects import AGENT, ENV, PLUGIN, agent, plugin

LISTING = "List the plants in the greenhouse"


class Calls:
    """A reasoner that calls the functions that it is told to, whatever the prompt."""

    label = "a script"

    def __init__(self, choose):
        self.choose = choose

    async def respond(self, turn):
        for function in self.choose(turn):
            await turn.call(Call(function, {}))
        return Reply("Done.")


async def test_a_card_has_what_developer_mode_has_and_says_what_chose(load, converse):
    turn = await converse().ask(load(), "Water plant 12 with 2 litres")
    assert (turn.has_card, turn.headline) == (True, "waterPlant: 200 OK (mocked)")
    assert (turn.metadata.agent_id, turn.metadata.is_local, turn.metadata.agent_version) == (
        "local.greenhouse",
        True,
        "1.2.0",
    )
    assert [(action.full_id, action.version) for action in turn.actions] == [("local.plants", "1.2.0")]
    assert [entry.function for entry in turn.ranking] == ["waterPlant", "listPlants"]
    assert turn.selected[0].arguments == {"plantId": 12, "litres": 2}
    assert turn.selected[0].origins.keys() == {"plantId", "litres"}
    assert turn.executions[0].request.url == "https://api.greenhouse.example/v1/plants/12/waterings"
    assert turn.choice.model and turn.choice.model in turn.choice.description
    assert turn.choice.confidence_text
    assert [step.kind for step in turn.timeline if step.kind != "reason"][-2:] == ["match", "execute"]


async def test_a_provisioned_agent_has_its_title_id(call):
    turn = await call(api() | {ENV: "M365_TITLE_ID=U_abc"})
    assert (turn.metadata.agent_id, turn.metadata.is_local, turn.actions[0].full_id) == (
        "U_abc.greenhouse",
        False,
        "U_abc.plants",
    )


async def test_small_talk_gets_no_card_but_a_reason_and_the_ranking(load, converse):
    turn = await converse().ask(load(), "Tell me a joke")
    assert (turn.has_card, turn.selected, len(turn.ranking)) == (False, (), 2)
    assert "No card: this turn needed no knowledge, capability or action. Nearest: " in turn_text(turn)


async def test_no_actions_enabled(load, converse):
    turn = await converse().ask(load({AGENT: agent(actions=None)}), LISTING)
    assert (turn.empty_state, codes(turn)) == ("No actions enabled", ["no_actions"])


async def test_an_action_whose_file_is_missing(load, converse):
    turn = await converse().ask(load({PLUGIN: None}), LISTING)
    assert advice(turn, "unreadable_file").line == '"file": "plugin.json"'


@pytest.fixture
def lexical(without_model, monkeypatch):
    """Matches by shared words alone, so that a test can say exactly what is near to what."""
    for name, value in without_model.items():
        monkeypatch.setenv(name, value)
    with Encoder() as encoder:
        matcher = Matcher(encoder)
        yield Conversation(matcher, LocalKnowledge(matcher))


async def test_a_close_call_is_shown_as_one(load, lexical):
    twins = [
        {"name": f"listPlants{letter}", "description": "Lists the plants in the greenhouse."}
        for letter in "XZ"
    ]
    turn = await lexical.ask(load({PLUGIN: plugin(functions=twins)}), LISTING)
    assert turn.choice.confidence_text == "Close call"
    assert "was only just selected" in advice(turn, "close_call").message


async def test_nothing_matched_links_to_the_nearest_description(load, lexical):
    turn = await lexical.ask(load(), "Refund invoice INV-2291")
    assert (turn.empty_state, turn.actions[0].empty_state) == ("No Matched functions",) * 2
    assert '"description"' in advice(turn, "no_match").line


async def test_matched_but_not_selected(load, converse):
    turn = await converse(reasoner=Calls(lambda turn: [])).ask(load(), LISTING)
    assert (turn.has_card, turn.empty_state) == (True, "No functions selected for execution")
    assert "Lists the plants" in advice(turn, "not_selected").line


async def test_a_missing_argument_is_named_and_taken_from_the_next_turn(load, converse):
    project, conversation = load(), converse()
    turn = await conversation.ask(project, "Give a plant some water")
    assert (turn.selected[0].missing, turn.executions[0].status) == (("plantId",), "missing_arguments")
    assert turn.empty_state == "No Function execution details"
    assert "The number of the plant." in advice(turn, "missing_arguments").message
    assert advice(turn, "missing_arguments").line == "- name: plantId"
    assert (await conversation.ask(project, "12")).selected[0].arguments == {"plantId": 12}
    conversation.restart()
    assert (await conversation.ask(project, "12")).metadata.conversation_id != turn.metadata.conversation_id


async def test_a_missing_argument_without_a_description(call):
    turn = await call(api({"parameters": [{"name": "v", "in": "query", "required": True, "schema": {}}]}))
    assert '"v", which run requires. It has no description' in advice(turn, "missing_arguments").message


async def test_capacity_throttling_gives_a_try_later_reply_and_no_card(load, converse):
    turn = await converse(throttle=True).ask(load(), LISTING)
    assert (turn.has_card, turn.executions, codes(turn)) == (False, (), ["throttled"])
    assert "try again later" in turn.reply


async def test_the_third_action_in_a_turn_earns_a_warning(load, converse):
    project = load({AGENT: agent(actions=[{"id": name, "file": "plugin.json"} for name in "abc"])})
    for count, expected in ((2, False), (3, True)):
        reasoner = Calls(
            lambda turn, count=count: [action.functions[0] for action in turn.agent.actions[:count]]
        )
        assert (
            "too_many_actions" in codes(await converse(reasoner=reasoner).ask(project, LISTING))
        ) is expected


async def test_a_selected_function_always_shows_in_the_five_slots(load, converse):
    functions = [{"name": f"listPlants{n}", "description": f"Lists the plants in bed {n}."} for n in range(8)]
    project = load(
        {PLUGIN: plugin(functions=[*functions, {"name": "refund", "description": "Refunds an invoice."}])}
    )
    conversation = converse(reasoner=Calls(lambda turn: turn.agent.functions[-1:]))
    turn = await conversation.ask(project, LISTING)
    assert len(turn.matched) == 5
    assert [(entry.function, entry.tier) for entry in turn.matched if entry.selected] == [
        ("refund", "reasoner")
    ]
    why = await conversation.why(project, turn.metadata.request_id, turn.prompt, "plants", "refund")
    assert why.reason.startswith("The reasoner called it")


async def test_why_not_this_one_for_a_remembered_turn_and_a_forgotten_one(load, converse):
    project, conversation = load(), converse()
    turn = await conversation.ask(project, LISTING)
    now, later = [
        await conversation.why(project, id_, LISTING, "plants", "waterPlant")
        for id_ in (turn.metadata.request_id, "")
    ]
    assert now == later
    assert (now.rival, now.score) == ("listPlants", turn.ranking[1].score)
    assert now.place.file.endswith("plugin.json")


async def test_a_capability_shows_its_scope_and_use_and_offers_a_stand_in(load, converse):
    capabilities = [
        {"name": "Email", "shared_mailbox": "beds@greenhouse.example"},
        {"name": "CodeInterpreter"},
    ]
    turn = await converse().ask(
        load({AGENT: agent(capabilities=capabilities)}), "What did Ana e-mail me about the budget?"
    )
    mail, code = turn.capabilities
    assert (mail.status, mail.offer.kind, code.status, code.offer) == (
        "not_simulated",
        "stand_in",
        "not_used",
        None,
    )
    assert "beds@greenhouse.example" in mail.scope[0]
    assert (
        turn.metadata.knowledge_summary
        == "2 knowledge sources configured, none used, 1 chosen but not simulated (Email)"
    )
    assert f"Search text: {mail.search_text}" in capability_log(turn, mail)


@pytest.mark.parametrize(
    ("prompt", "said"),
    [(" ", "empty"), ("a" * (MAX_PROMPT_LENGTH + 1), "limit of 16,000")],
    ids=["empty", "long"],
)
async def test_prompts_that_are_refused(load, converse, prompt, said):
    with pytest.raises(PreviewError, match=said):
        await converse().ask(load(), prompt)


async def test_memory_levels_off(load, converse):
    project, conversation = load(), converse()

    async def held_after(turns):
        for _ in range(turns):
            await conversation.ask(project, LISTING)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    await held_after(1)
    tracemalloc.start()
    try:
        settled, later = await held_after(60), await held_after(300)
    finally:
        tracemalloc.stop()
    assert later - settled < 100_000


async def test_a_path_parameter_that_the_function_leaves_out_is_missing(call):
    operation = {"parameters": [{"name": "id", "in": "path", "schema": {}}]}
    declared = {"parameters": {"type": "object", "properties": {"other": {"type": "string"}}}}
    turn = await call(api(operation, path="/things/{id}", function=declared))
    assert (turn.selected[0].missing, turn.executions[0].request) == (("id",), None)


async def test_the_calls_of_a_turn_share_45_seconds(load, converse):
    project = load(api() | {"cuelight.toml": "[mocks.run]\ndelay_ms = 9800"})
    conversation = converse(reasoner=Calls(lambda turn: turn.agent.functions * 5), mock_delays=False)
    turn = await conversation.ask(project, "Run")
    assert [run.status for run in turn.executions] == ["ok"] * 4 + ["timed_out"]
