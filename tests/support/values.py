"""Strategies for property-based tests."""

from hypothesis import strategies as st

_scalars = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
)
json_values = st.recursive(
    _scalars,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
    max_leaves=12,
)

_TYPED = [
    '"',
    "'",
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    "\n",
    "\r\n",
    "\t",
    " ",
    "\\",
    "#",
    "- ",
    "&a ",
    "*a",
    "null",
    "7",
]
_TYPED += ["${{", "${{API_URL}}", "$[file('", "[[key]]", "${", "$.", "🌱", "\u2028", "é", "x", "=", "."]


def edits(length):
    """A start, a number of characters to remove, and what is typed in their place."""
    return st.tuples(
        st.integers(0, length), st.sampled_from([0, 0, 1, 2, 15, 400]), st.sampled_from(["", *_TYPED])
    )


@st.composite
def mangled(draw, text):
    for start, removed, typed in draw(st.lists(edits(len(text)), min_size=1, max_size=4)):
        text = text[:start] + typed + text[start + removed :]
    return text
