import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings

from cuelight.syntax.source import Source
from cuelight.syntax.toml_reader import read_toml
from cuelight.syntax.yaml_reader import read_yaml
from support.projects import API_TEXT
from support.values import mangled

TOML_TEXT = '''\
title = "a = [b]" # note
[rules]
"no rule".here = 1979-05-27 07:32:00
sizes = [1.5, [2], { deep = 'x' }] # more
[[knowledge]]
text = """
two "lines"
"""
[[knowledge]]
folder = "docs"
[knowledge.scope]
url = "https://example.test/#top"
'''


def read(text):
    return read_yaml(Source(Path("api.yaml"), text))


def test_scalars_are_typed_by_yaml_1_2_and_keys_stay_strings():
    root = read("200: [on, NO, 12:30, 0777, 1e3, 2024-13-45, ~, true, '5', =]").root
    assert root.plain() == {"200": ["on", "NO", "12:30", 777, 1000.0, "2024-13-45", None, True, "5", "="]}


def test_places_hold_after_emoji_crlf_and_line_separators():
    root = read("a: 🌱 é\u2028x\r\nb: |\r\n  text\r\n\r\nc: [${{NAME}}, last]\r\n").root
    assert [node.span.text for node in root["c"]] == ["${{NAME}}", "last"]
    assert (root["a"].text, root["c"][0].text, root["c"].key_span.line) == ("🌱 é\u2028x", "${{NAME}}", 5)


def test_merges_and_aliases_are_followed():
    root = read("base: &base {a: 1, b: 2}\nown:\n  <<: *base\n  b: 3\ncopy: *base").root
    assert (root["own"].plain(), root["copy"].plain()) == ({"a": 1, "b": 3}, {"a": 1, "b": 2})


def test_a_broken_line_costs_only_itself():
    document = read(API_TEXT.replace("Lists plants.", "Lists plants: all of them."))
    [problem] = document.problems
    assert (problem.span.line, "quotes" in problem.message) == (12, True)
    assert list(document.root["paths"].members) == ["/plants", "/plants/{plantId}/waterings"]


@pytest.mark.parametrize(
    "text",
    [
        "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60)),
        "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 300)),
        "[" * 100_000,
    ],
    ids=["wide aliases", "deep aliases", "nesting"],
)
def test_growth_past_a_limit_is_refused(text):
    [problem] = read(text).problems
    assert problem.is_limit


def test_a_no_break_space_pasted_from_a_page_is_named():
    [problem] = read(API_TEXT.replace("openapi: ", "openapi:\u00a0")).problems
    assert (problem.span.text, "U+00A0" in problem.message) == ("\u00a0", True)


def test_an_alias_to_its_own_parent_is_a_problem():
    assert "alias" in read("a: &a\n  b: *a").problems[0].message


@settings(max_examples=300)
@given(mangled(API_TEXT))
def test_any_yaml_gives_a_tree(text):
    document = read(text)
    assert document.root or document.problems
    assert all(0 <= node.start <= node.end <= len(text) for node in document.root.walk())


def test_toml_values_and_keys_have_places():
    root = read_toml(Source(Path("cuelight.toml"), TOML_TEXT)).root
    assert root["rules"]["no rule"]["here"].span.text == "1979-05-27 07:32:00"
    assert root["rules"]["sizes"][2]["deep"].span.text == "'x'"
    assert root["knowledge"][1]["scope"]["url"].span.text == '"https://example.test/#top"'
    assert root["knowledge"][1]["folder"].key_span.line == 10


@settings(max_examples=300)
@given(mangled(TOML_TEXT))
def test_any_toml_gives_its_values_in_place_or_one_problem(text):
    document = read_toml(Source(Path("cuelight.toml"), text))
    assert bool(document.root) != bool(document.problems)
    for node in document.root.walk():
        if isinstance(node.value, int | float):
            assert tomllib.loads(f"v = {node.span.text}")["v"] == node.value
