import pytest

from cuelight.evals.expectations import Expectation, Outcome, differences
from cuelight.orchestrator.card import SelectedFunction


def call(name, action="shop", **arguments):
    return SelectedFunction(name, action, arguments, (), {})


def found(expected, *calls, capabilities=()):
    return [(d.kind, d.name) for d in differences(expected, Outcome(calls, capabilities))]


def test_the_order_of_calls_does_not_count():
    assert found(Expectation(("b", "a")), call("a"), call("b")) == []


def test_a_missing_and_a_further_function_are_both_named():
    assert found(Expectation(("a",)), call("b")) == [("not_selected", "a"), ("unexpected", "b")]


def test_an_empty_list_expects_no_call_and_no_list_expects_nothing():
    assert found(Expectation(()), call("a")) == [("unexpected", "a")]
    assert found(Expectation(capabilities=("Email",)), call("a"), capabilities=("Email", "People")) == []
    assert found(Expectation(capabilities=()), capabilities=("Email",)) == [
        ("capability_unexpected", "Email")
    ]
    assert found(Expectation(capabilities=("Email",))) == [("capability_unused", "Email")]


def test_a_name_given_twice_needs_two_calls():
    assert found(Expectation(("a", "a")), call("a")) == [("not_selected", "a")]


def test_an_action_tells_namesakes_apart():
    assert found(Expectation(("shop/a",)), call("a")) == []
    assert found(Expectation(("shop/a",)), call("a", "depot")) != []


@pytest.mark.parametrize(
    ("wanted", "agrees"),
    [
        ({"days": 1}, True),
        ({"days": 1.0}, True),
        ({"days": True}, False),
        ({"days": "1"}, False),
        ({"days": None}, False),
        ({"note": None}, True),
        ({"note": "x"}, False),
        ({"owner": {"name": "Ana"}}, True),
        ({"owner": {"name": "ana"}}, False),
        ({"tags": ["a", "b"]}, True),
        ({"tags": ["a"]}, False),
    ],
)
def test_only_listed_arguments_are_compared_and_as_json(wanted, agrees):
    made = call("a", days=1, owner={"name": "Ana", "id": 4}, tags=["a", "b"])
    assert (found(Expectation(("a",), wanted), made) == []) is agrees


def test_arguments_with_no_call_at_all_fail():
    assert found(Expectation(arguments={"id": 1})) == [("argument", "id")]


def test_each_of_several_calls_has_its_own_arguments():
    calls = call("a", id=1, days=2), call("a", id=2, days=2)
    assert found(Expectation(("a", "a"), [{"days": 2}, {"id": 1}]), *calls) == []
    assert found(Expectation(("a", "a"), [{"id": 1}, {"id": 1}]), *calls) == [("argument", "id")]
