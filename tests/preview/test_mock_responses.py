"""Mocks, pins, citations and Adaptive Cards."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft7Validator

from cuelight.runtimes.sample_data import Sampler
from support.previews import advice, api, codes, http_server, reply, returning, semantics
from support.projects import MANIFEST, manifest

CARD = {"type": "AdaptiveCard", "body": [{"type": "TextBlock", "text": "${name}"}]}


def body_of(turn):
    return turn.executions[0].response.body


def pinned(text, files=None):
    return (files or api()) | {"cuelight.toml": f"[mocks.run]\n{text}\n"}


@pytest.fixture
def read(call):
    async def read(body, function):
        with http_server(reply(body)) as server:
            return await call(api(function=function), server=server.url)

    return read


async def test_a_mock_is_marked_repeatable_and_echoes_the_arguments(call):
    first, second = [await call(None, "listPlants", {"species": "fern"}) for _ in range(2)]
    assert body_of(first) == body_of(second)
    assert [(plant["id"], plant["species"]) for plant in body_of(first)["results"]] == [
        (1, "fern"),
        (2, "fern"),
        (3, "fern"),
    ]
    assert (first.executions[0].mocked, first.executions[0].origin) == (
        True,
        "Mocked from the response schema",
    )
    assert body_of(await call(None, "waterPlant", {"plantId": 12}))["id"] == 12


async def test_the_authors_example_comes_first(call):
    operation = returning({"type": "object"}, examples={"one": {"value": {"id": 1, "name": "Fern"}}})
    operation["parameters"] = [{"name": "id", "in": "query", "schema": {"type": "integer"}}]
    assert body_of(await call(api(operation), arguments={"id": 7})) == {"id": 7, "name": "Fern"}


async def test_a_schema_that_contains_itself_gives_a_finite_mock(call):
    tree = {"$ref": "#/components/schemas/Tree"}
    schemas = {
        "Tree": {
            "type": "object",
            "properties": {"name": {"type": "string"}, "children": {"type": "array", "items": tree}},
        }
    }
    assert len(body_of(await call(api(returning(tree), components={"schemas": schemas})))["children"]) == 3


NAMES = st.sampled_from(["id", "name", "price", "createdAt", "status", "count", "items", "url", "é", "_"])
LEAVES = st.one_of(
    st.builds(
        lambda low, span: {"type": "integer", "minimum": low, "maximum": low + span},
        st.integers(-50, 500),
        st.integers(0, 9),
    ),
    st.builds(
        lambda low: {"type": "number", "exclusiveMinimum": low, "multipleOf": 5}, st.integers(-50, 500)
    ),
    st.builds(
        lambda low, span: {"type": "string", "minLength": low, "maxLength": low + span},
        st.integers(0, 40),
        st.integers(0, 9),
    ),
    st.sampled_from(
        [{"type": "boolean"}, {"type": ["null", "string"]}, {"enum": ["a", 2]}, {"const": 3}, {}]
    ),
)
SCHEMAS = st.recursive(
    LEAVES,
    lambda inner: st.one_of(
        st.dictionaries(NAMES, inner, max_size=4).map(
            lambda p: {"type": "object", "properties": p, "required": list(p)}
        ),
        st.builds(
            lambda items, n: {"type": "array", "items": items, "minItems": n, "maxItems": n + 1},
            inner,
            st.integers(0, 4),
        ),
        st.lists(inner, min_size=1, max_size=2).map(lambda branches: {"anyOf": branches}),
    ),
    max_leaves=8,
)


@given(SCHEMAS, st.dictionaries(NAMES, st.integers(0, 900) | st.text(max_size=5), max_size=2))
def test_a_mock_fits_its_schema(schema, arguments):
    Draft7Validator(schema).validate(Sampler(arguments, "thing").sample(schema))


async def test_a_pinned_body_status_and_headers(call):
    assert body_of(await call(pinned("body = { id = 5, on = 2026-01-02 }"))) == {"id": 5, "on": "2026-01-02"}
    assert body_of(await call(pinned('file = "mocks/a.json"') | {"mocks/a.json": '\ufeff{"id": 6}\r\n'})) == {
        "id": 6
    }
    turn = await call(pinned('status = 429\nheaders = { Retry-After = "7" }'))
    assert (turn.executions[0].status, turn.executions[0].mocked) == ("throttled", True)
    assert ("in 7 s" in advice(turn, "throttled").message, advice(turn, "throttled").line) == (
        True,
        "status = 429",
    )


async def test_a_pinned_delay_is_waited_for_up_to_the_limit(call):
    assert (await call(pinned("delay_ms = 60"))).executions[0].latency_ms >= 45
    assert (await call(pinned("delay_ms = 60000"), timeout_seconds=0.05)).executions[0].status == "timed_out"
    skipped = (await call(pinned("delay_ms = 11000"), mock_delays=False)).executions[0]
    assert (skipped.status, skipped.status_text) == ("timed_out", "Timed out after 10 s")


@pytest.mark.parametrize(
    "pin", ['file = "../outside.json"', 'file = "absent.json"', 'status = "ok"', "delay_ms = -1"]
)
async def test_a_pin_that_cannot_be_used_fails_the_call(call, tmp_path, pin):
    (tmp_path / "outside.json").write_text('"private"')
    turn = await call(pinned(pin))
    assert (codes(turn), turn.executions[0].response) == (["bad_mock"], None)


async def test_a_live_call_ignores_pins(call):
    with http_server(reply({})) as server:
        assert (await call(pinned("status = 500"), server=server.url)).executions[0].status == "ok"


async def test_citations_follow_response_semantics(read):
    body = {
        "rows": [
            {"on": True, "a": {"b": "Fern"}, "to": "javascript:alert(1)"},
            {"on": False, "a": {"b": "Ivy"}},
        ]
    }
    turn = await read(body, semantics("$.rows[?@.on == true]", properties={"title": "$.a.b", "url": "$.to"}))
    assert [(source.title, source.url) for source in turn.citations] == [("Fern", None)]


async def test_citations_are_inferred_from_the_usual_names(read):
    items = [
        {
            "displayName": "Fern",
            "snippet": "Green",
            "link": "https://b.example",
            "webUrl": "https://a.example/1",
        },
        {"title": "No link"},
        {"href": "https://c.example/2"},
    ]
    turn = await read({"value": items}, None)
    assert [(source.title, source.subtitle, source.url) for source in turn.citations] == [
        ("Fern", "Green", "https://a.example/1"),
        ("c.example", "", "https://c.example/2"),
    ]


async def test_a_data_path_that_is_not_jsonpath(read):
    assert "not valid JSONPath" in advice(await read({}, semantics("$.[[")), "data_path_empty").message


async def test_a_dynamic_card_is_found_in_two_hops_and_the_static_one_is_the_fallback(read):
    dynamic = {"type": "AdaptiveCard", "body": []}
    items = [{"name": "a", "look": "$.cards.big"}, {"name": "b"}, {"name": "c", "look": "$.cards.absent"}]
    function = semantics(properties={"title": "$.name", "template_selector": "$.look"}, static_template=CARD)
    turn = await read({"results": items, "cards": {"big": dynamic}}, function)
    assert [(card.template, card.data) for card in turn.adaptive_cards] == list(
        zip([dynamic, CARD, CARD], items, strict=True)
    )
    assert "$.cards.absent" in advice(turn, "template_not_found").message


async def test_a_card_that_reads_what_the_result_lacks(read):
    guarded = {"$when": "${exists(note)}", "type": "TextBlock", "text": "${note}"}
    repeated = {"$data": "${tags}", "type": "TextBlock", "text": "${label} ${$root.name} ${if(x, x, '')}"}
    card = CARD | {"body": [*CARD["body"], guarded, repeated]}
    turn = await read({"results": [{"name": "a", "tags": [{"title": "t"}]}]}, semantics(static_template=card))
    assert 'reads "tags.label", which' in advice(turn, "card_binding_missing").message


async def test_images_load_only_when_live_and_only_from_valid_domains(call):
    files = api(function=semantics("$", static_template=CARD)) | {
        MANIFEST: manifest(validDomains=["*.plants.example"])
    }
    assert (await call(files)).adaptive_cards[0].image_hosts == ()
    with http_server(reply({"name": "a"})) as server:
        assert (await call(files, server=server.url)).adaptive_cards[0].image_hosts == ("*.plants.example",)


async def test_action_execute_calls_its_function_with_typed_inputs(load, converse):
    turn = await converse().press(load(), "plants", "waterPlant", {"plantId": "12", "litres": ""})
    assert (turn.selected[0].arguments, turn.executions[0].status) == ({"plantId": 12}, "ok")
    unknown = await converse().press(load(), "plants", "waterPlants", {})
    assert 'Did you mean "waterPlant"?' in advice(unknown, "unknown_function").message


async def test_a_response_declared_as_a_string_is_mocked_as_its_card_reads_it(call):
    card = CARD | {
        "body": [{"type": "TextBlock", "text": "${join(tags, ', ')} ${formatNumber(owner.rank, 1)}"}]
    }
    turn = await call(api(returning({"type": "string"}), function=semantics(static_template=card)))
    data = turn.adaptive_cards[0].data
    assert (type(data["tags"]), type(data["owner"]["rank"]), codes(turn)) == (list, int, ["vague_schema"])


async def test_a_mock_shows_a_data_path_that_disagrees_with_the_schema(call):
    turn = await call(api(returning({"properties": {"rows": {"type": "array"}}}), function=semantics()))
    assert "The mock follows the declared response" in advice(turn, "data_path_empty").message


async def test_numbers_that_json_lacks_become_null(call):
    turn = await call(api() | {"cuelight.toml": "[mocks.run]\nbody = { low = nan, high = inf }\n"})
    assert turn.executions[0].response.body == {"low": None, "high": None}
