import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cuelight.syntax.json_reader import read_json
from cuelight.syntax.source import Source, apply_edits
from cuelight.syntax.tree import MAX_DEPTH
from support.projects import as_json, plugin
from support.values import json_values, mangled

PLUGIN_TEXT = as_json(plugin())


def read(text):
    return read_json(Source(Path("file.json"), text))


@given(json_values, st.sampled_from([None, 2, "\t"]), st.booleans())
def test_valid_text_reads_as_the_standard_library_reads_it(value, indent, ascii_only):
    document = read(json.dumps(value, indent=indent, ensure_ascii=ascii_only))
    assert not document.problems
    assert document.root.plain() == value
    assert all(json.loads(node.span.text) == node.plain() for node in document.root.walk())


@settings(max_examples=500)
@given(mangled(PLUGIN_TEXT) | st.text('{}[]",:\\ \n1ae-.tru/*'))
def test_any_text_gives_a_tree_and_has_problems_exactly_when_it_is_not_json(text):
    document = read(text)
    assert all(0 <= node.start <= node.end <= len(text) for node in document.root.walk())
    if "${{" not in text:
        try:
            json.loads(text)
        except ValueError:
            assert document.problems
        else:
            assert not document.problems


@pytest.mark.parametrize(
    ("old", "new", "token", "message"),
    [
        ('"greenhouse",', '"greenhouse"', '"', "comma is missing"),
        ('"None"', '"None",', ",", "comma before"),
        ('"namespace":', '"namespace"', '"', "colon is missing"),
        ('"namespace"', "namespace", "namespace", "double quotes"),
        ('"greenhouse"', "'greenhouse'", "'greenhouse'", "double quotes"),
        ('"greenhouse"', "“greenhouse”", "“greenhouse”", "double quotes"),
        ('"greenhouse",', '"greenhouse", // why', "// why", "comments"),
        ('"greenhouse",', '"greenhouse",,', ",", "does not belong"),
        ('  "namespace"', '\u00a0 "namespace"', "\u00a0", "U+00A0"),
        ('"waterPlant"\n      ]', '"waterPlant"\n', '"', '"]" is missing'),
        ('"api.yaml"\n      },', '"api.yaml"\n      ,', '"', '"}" is missing'),
    ],
)
def test_a_slip_is_one_problem_whose_fix_restores_the_value(old, new, token, message):
    text = PLUGIN_TEXT.replace(old, new)
    document = read(text)
    [problem] = document.problems
    assert (problem.span.text, document.root.plain()) == (token, plugin())
    assert message in problem.message
    assert json.loads(apply_edits(text, [problem.fix])) == plugin()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"greenhouse",', '"greenhouse,'),
        ('"namespace":', '"namespace:'),
        ('"namespace":', 'namespace":'),
        ('"greenhouse"', 'greenhouse"'),
        ('"greenhouse"', '"green "big" house"'),
        ('"greenhouse"', r'"C:\Greenhouse"'),
        ('"greenhouse",', ""),
        ('"greenhouse",', ","),
        ('by species."\n    },', 'by species."'),
        ('"api.yaml"\n      },', '"api.yaml"'),
        ('"api.yaml"\n', '"api.yaml"\n        }\n'),
        ('"auth": {', '"auth":'),
    ],
)
def test_a_worse_mistake_is_still_one_problem_and_costs_little(old, new):
    document = read(PLUGIN_TEXT.replace(old, new))
    assert [problem.message for problem in document.problems[1:]] == []
    assert abs(document.problems[0].span.line - PLUGIN_TEXT[: PLUGIN_TEXT.index(old)].count("\n") - 1) <= 2
    assert document.root["functions"][1]["name"].text == "waterPlant"


def test_both_places_of_a_repeated_key_are_kept_and_the_last_value_wins():
    document = read('{"a": 1,\n"a": 2}')
    [repeat] = document.duplicates
    assert (repeat.first.line, repeat.again.line, document.root["a"].value) == (1, 2, 2)


def test_nesting_is_refused_only_past_the_limit():
    assert not read("[" * MAX_DEPTH + "]" * MAX_DEPTH).problems
    [problem] = read("[" * 1_000_000).problems
    assert problem.is_limit
    assert str(MAX_DEPTH) in problem.message
