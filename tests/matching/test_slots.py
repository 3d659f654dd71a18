from cuelight.matching.result import Tier
from support.catalogues import KENNEL_TOOLS, catalogue_agent, kennel_agent, tool


def slots(matcher, agent, prompt):
    return [(each.function.name, each.tier) for each in matcher.match(agent, prompt, wait=True).matched]


def test_a_name_fills_its_slot_before_any_description(matcher, kennel):
    first, *others = slots(matcher, kennel, "list dogs and what their owners have paid")
    assert first == ("listDogs", Tier.NAME)
    assert ("listInvoices", Tier.DESCRIPTION) in others


def test_one_word_of_a_name_is_not_the_name(matcher, kennel):
    assert slots(matcher, kennel, "which dogs are in?")[0] == ("listDogs", Tier.DESCRIPTION)


def test_an_actions_name_brings_its_functions_until_five_slots_are_full(lexical, kennel):
    assert [tier for _, tier in slots(lexical, kennel, "boarding")] == [Tier.ACTION_NAME] * 5


def test_an_actions_name_also_matches_by_meaning(matcher, tmp_path):
    agent = catalogue_agent(tmp_path, {("Poetry", "Stores records."): KENNEL_TOOLS[3:5]})
    assert {tier for _, tier in slots(matcher, agent, "write me a short poem")} == {Tier.ACTION_MEANING}


def test_small_talk_fills_no_slot(matcher, kennel):
    assert slots(matcher, kennel, "good morning, how are you?") == []


def test_a_selected_function_shows_even_when_names_took_every_slot(matcher, tmp_path):
    namesakes = [
        tool(name, "Unused.", ["url"], url="string") for name in ("which", "owners", "owe", "us", "money")
    ]
    namesakes += [tool(f"owners{n}", "Unused.", ["url"], url="string") for n in range(2)]
    agent = kennel_agent(tmp_path, [*namesakes, tool("listDebts", "Lists which owners owe us money.")])
    *named, last = slots(matcher, agent, "which owners owe us money?")
    assert [tier for _, tier in named] == [Tier.NAME] * 5
    assert last == ("listDebts", Tier.REASONER)


def many_actions(root, count, invoices):
    others = ["Weather forecasts.", "Train times.", "Recipes.", "Football scores.", "Song lyrics."]
    actions = {(f"A{n}", text): [tool(f"lookUp{n}", text)] for n, text in enumerate(others[: count - 1])}
    actions["Bills", invoices] = [KENNEL_TOOLS[4], KENNEL_TOOLS[3]]
    return catalogue_agent(root, actions)


def test_with_five_actions_their_descriptions_do_not_matter(matcher, tmp_path):
    match = matcher.match(many_actions(tmp_path, 5, "Zebra habitats."), "list the unpaid invoices", wait=True)
    assert all(ranked.available for ranked in match.ranking)
    assert match.selected.name == "listInvoices"


def test_with_six_a_matching_action_brings_every_function(matcher, tmp_path):
    match = matcher.match(
        many_actions(tmp_path, 6, "Invoices and payments."), "list the unpaid invoices", wait=True
    )
    assert {r.function.name for r in match.ranking if r.available} == {"listInvoices", "cancelStay"}
    assert match.selected.name == "listInvoices"


def test_with_six_a_poor_action_description_hides_a_good_function(lexical, tmp_path):
    agent = many_actions(tmp_path, 6, "Zebra habitats.")
    match = lexical.match(agent, "list the unpaid invoices", wait=True)
    assert (match.selected, match.matched) == (None, ())
    explanation = match.explain(agent.functions[-2])
    assert "more than five actions" in explanation.reason
    assert explanation.place.text == '"Zebra habitats."'
