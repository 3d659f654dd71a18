import json
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from cuelight.syntax.edits import add_member, append_item, remove_child, replace_value
from cuelight.syntax.json_reader import read_json
from cuelight.syntax.source import Source, apply_edits
from support.values import json_values

indents = st.sampled_from([None, 2, "\t"])


def root_of(text):
    return read_json(Source(Path("file.json"), text)).root


def test_new_text_takes_the_files_indentation_and_line_ends():
    text = '{\r\n\t"a": [],\r\n\t"b": 1\r\n}\r\n'
    root = root_of(text)
    changed = apply_edits(text, [append_item(root["a"], {"x": 1}), add_member(root, "c", [2])])
    assert (
        changed == json.dumps({"a": [{"x": 1}], "b": 1, "c": [2]}, indent="\t").replace("\n", "\r\n") + "\r\n"
    )


def test_a_replaced_value_keeps_the_old_ones_layout():
    text = '{\n  "a": [1],\n  "b": [\n    1\n  ]\n}'
    root = root_of(text)
    changed = apply_edits(text, [replace_value(root[key], [2, 3]) for key in "ab"])
    assert changed == '{\n  "a": [2, 3],\n  "b": [\n    2,\n    3\n  ]\n}'


@given(st.dictionaries(st.text(max_size=2), json_values, max_size=3), json_values, indents, st.booleans())
def test_adding_then_removing_a_member_gives_the_text_back(members, value, indent, first):
    text = json.dumps(members, indent=indent)
    added = apply_edits(text, [add_member(root_of(text), "added", value, first=first)])
    assert json.loads(added) == {**members, "added": value}
    root = root_of(added)
    assert apply_edits(added, [remove_child(root, root["added"])]) == text


@given(st.text("a🌱é\r\n\u2028"), st.sampled_from(["utf-8", "utf-16", "utf-32"]), st.data())
def test_positions_and_offsets_convert_both_ways(text, encoding, data):
    source, offset = Source(Path(), text), data.draw(st.integers(0, len(text)))
    within_line_end = text[offset - 1 : offset + 1] == "\r\n"
    assert source.offset(*source.position(offset, encoding), encoding) == offset - within_line_end
