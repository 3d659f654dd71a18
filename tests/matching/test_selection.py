import gc
import weakref

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cuelight.matching.result import Confidence
from support.catalogues import KENNEL_TOOLS, catalogue_agent, kennel_agent, tool


def selected(matcher, agent, prompt):
    function = matcher.match(agent, prompt, wait=True).selected
    return function and function.name


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("which spaniels do we have in?", "listDogs"),
        ("show dog 41", "getDog"),
        ("book Rex in from Friday", "createStay"),
        ("call off stay 230", "cancelStay"),
        ("who hasn't paid yet", "listInvoices"),
        ("unpaid invioces", "listInvoices"),
        ("what does https://vets.example/r/9 say", "fetchVetReport"),
        ("thanks, bye", None),
        ("what is the capital of Chile?", None),
        ("restart the database cluster in Frankfurt", None),
    ],
)
def test_everyday_prompts(matcher, kennel, prompt, expected):
    assert selected(matcher, kennel, prompt) == expected


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("¿qué facturas están sin pagar?", "listInvoices"),
        ("annule le séjour 230", "cancelStay"),
        ("Welche Hunde sind gerade bei uns?", "listDogs"),
        ("Guten Abend und vielen Dank", None),
    ],
)
def test_other_languages_use_the_multilingual_model(matcher, kennel, prompt, expected):
    assert selected(matcher, kennel, prompt) == expected
    assert "multilingual" in matcher.known(kennel, prompt).model


def test_small_talk_is_general_and_a_stray_task_is_not(matcher, kennel):
    assert matcher.match(kennel, "tell me a joke", wait=True).general
    assert not matcher.match(kennel, "restart the database cluster in Frankfurt", wait=True).general


def test_instructions_that_name_a_function_count_for_it(matcher, tmp_path):
    tools = [tool("getRowsA", "Gets rows."), tool("getRowsB", "Gets rows.")]
    instructions = "Call getRowsA for the feeding plan.\nCall getRowsB for the vaccination history."
    agent = kennel_agent(tmp_path, tools, instructions=instructions)
    assert selected(matcher, agent, "show the vaccination history") == "getRowsB"
    assert selected(matcher, agent, "show the feeding plan") == "getRowsA"


def test_a_starter_does_not_vouch_for_itself(matcher, tmp_path):
    agent = kennel_agent(tmp_path, conversation_starters=[{"text": "Write a limerick about the moon"}])
    assert selected(matcher, agent, "Write a limerick about the moon") is None


def test_twins_are_a_close_call_and_a_plain_request_is_confident(matcher, kennel, tmp_path):
    twins = kennel_agent(tmp_path, [*KENNEL_TOOLS, {**KENNEL_TOOLS[4], "name": "listInvoices2"}])
    assert matcher.match(twins, "list the unpaid invoices", wait=True).confidence is Confidence.CLOSE_CALL
    assert matcher.match(kennel, "list the unpaid invoices", wait=True).confidence is Confidence.CONFIDENT


def test_an_agent_without_functions_still_names_the_model(matcher, tmp_path):
    match = matcher.match(catalogue_agent(tmp_path, {}), "hello", wait=True)
    assert (match.ranking, match.selected, match.model, match.general) == (
        (),
        None,
        "all-mpnet-base-v2",
        True,
    )


def test_without_a_model_words_still_select_and_the_match_says_so(lexical, kennel):
    match = lexical.match(kennel, "cancel stay 230", wait=True)
    assert (match.selected.name, match.model) == ("cancelStay", None)
    assert "CUELIGHT_MODEL" in match.notice
    assert selected(lexical, kennel, "list the invioces") == "listInvoices"
    assert selected(lexical, kennel, "good morning") is None


def test_without_a_model_an_unshared_word_is_no_confident_refusal(lexical, kennel):
    match = lexical.match(kennel, "any puppies around?", wait=True)
    assert match.selected is None
    assert match.confidence is not Confidence.CONFIDENT


def test_known_is_for_one_snapshot_and_goes_with_it(matcher, tmp_path):
    agent = kennel_agent(tmp_path)
    assert matcher.known(agent, "show dog 41") is None
    assert matcher.match(agent, "show dog 41", wait=True) is matcher.known(agent, "show dog 41")
    assert matcher.known(kennel_agent(tmp_path), "show dog 41") is None
    function = weakref.ref(agent.functions[0])
    del agent
    gc.collect()
    assert function() is None


@pytest.mark.parametrize("prompt", ["", "  ", "?!", "🐕"])
def test_a_prompt_without_words_selects_nothing(matcher, kennel, prompt):
    assert selected(matcher, kennel, prompt) is None


@pytest.mark.parametrize("prompt", ["show dog \ud83d 41", "dog " * 20_000, "犬の一覧", "a\0b"], ids=range(4))
def test_odd_prompts_do_not_cost_the_model(matcher, kennel, prompt):
    assert matcher.match(kennel, prompt, wait=True).notice == ""


_PIECES = ["dog", "stay", "cancel", "my", "41", "$5", '"Rex"', "friday", "a@b.example", "Ana", "?", "list"]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(_PIECES) | st.text(max_size=6), max_size=6).map(" ".join))
def test_any_match_is_consistent_and_can_be_explained(matcher, kennel, prompt):
    match = matcher.match(kennel, prompt, wait=True)
    scores = [ranked.score for ranked in match.ranking]
    assert scores == sorted(scores, reverse=True)
    assert sum(scores) == pytest.approx(match.relevance)
    assert match.selected is None or match.selected in [ranked.function for ranked in match.matched]
    assert all(match.explain(function).reason.endswith(".") for function in kennel.functions)
