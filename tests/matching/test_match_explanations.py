import pytest

from support.catalogues import KENNEL_TOOLS, kennel_agent, tool


def explain(matcher, agent, prompt, name):
    function = next(function for function in agent.functions if function.name == name)
    return matcher.match(agent, prompt, wait=True).explain(function)


def test_the_winner_has_its_words_rival_and_margin(matcher, kennel):
    prompt = "please list the unpaid invoices"
    explanation = explain(matcher, kennel, prompt, "listInvoices")
    first, second, *_ = matcher.known(kennel, prompt).ranking
    assert explanation.words[0] == "invoices"
    assert "please" not in explanation.words
    assert explanation.rival is second.function
    assert explanation.margin == pytest.approx(first.score - second.score)


def test_a_loser_on_meaning_is_pointed_to_its_description(matcher, kennel):
    explanation = explain(matcher, kennel, "list the unpaid invoices", "listDogs")
    assert explanation.reason.startswith("listInvoices fits better. Its description is further")
    assert '"invoices"' in explanation.reason
    assert explanation.place.text == '"Lists the dogs that are staying at the kennel."'
    assert explanation.margin < 0


def test_changing_the_text_that_is_pointed_to_mends_the_miss(matcher, tmp_path):
    prompt, other = "show the grooming appointments", tool("listStays", "Lists stays and appointments.")
    before = kennel_agent(tmp_path, [other, tool("listExtras", "Lists extras.")])
    assert explain(matcher, before, prompt, "listExtras").place.text == '"Lists extras."'
    after = kennel_agent(tmp_path, [other, tool("listExtras", "Lists grooming appointments.")])
    assert matcher.match(before, prompt, wait=True).selected.name == "listStays"
    assert matcher.match(after, prompt, wait=True).selected.name == "listExtras"


def test_a_loser_on_effect_says_so(matcher, tmp_path):
    agent = kennel_agent(tmp_path, [tool("deleteStays", "Kennel stays."), tool("listStays", "Kennel stays.")])
    reason = explain(matcher, agent, "what stays are there?", "deleteStays").reason
    assert "This function deletes, but the prompt reads as a request to look something up." in reason


def test_a_loser_on_a_missing_value_is_pointed_to_the_parameter(matcher, tmp_path):
    tools = [
        tool("getDog", "Gets a dog.", ["dogId"], dogId="integer"),
        tool("getDog2", "Gets a dog.", dogId="integer"),
    ]
    explanation = explain(matcher, kennel_agent(tmp_path, tools), "get the dog", "getDog")
    assert 'It requires "dogId"' in explanation.reason
    assert explanation.place.text == '"dogId"'


def test_when_nothing_is_selected_the_uncovered_words_are_named(matcher, kennel):
    reason = explain(matcher, kennel, "restart the database cluster in Frankfurt", "listDogs").reason
    assert 'No function mentions "restart", "database" or "cluster".' in reason


def test_a_missing_description_is_named(matcher, tmp_path):
    agent = kennel_agent(tmp_path, [*KENNEL_TOOLS, tool("listThings", "")])
    assert "has no description" in explain(matcher, agent, "list the unpaid invoices", "listThings").reason


def test_only_functions_that_nothing_tells_apart_are_confusable(matcher, kennel, tmp_path):
    assert matcher.confusable(kennel) == []
    twin = tool("getDogs", "Gets the dogs staying at the kennel.")
    [pair] = matcher.confusable(kennel_agent(tmp_path, [*KENNEL_TOOLS, twin]))
    assert (pair.first.name, pair.second.name) == ("listDogs", "getDogs")


def test_a_copied_description_is_confusable_without_a_model(lexical, tmp_path):
    [pair] = lexical.confusable(
        kennel_agent(tmp_path, [*KENNEL_TOOLS, {**KENNEL_TOOLS[0], "name": "feedDog"}])
    )
    assert (pair.second.name, pair.reason) == ("feedDog", "They have the same description.")
