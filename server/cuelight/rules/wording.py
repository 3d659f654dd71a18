"""The pieces that messages and spelling fixes share."""

import re
from collections.abc import Callable, Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Final

from cuelight.rules.finding import Finding, Fix, Related, Severity
from cuelight.syntax.edits import rename_key
from cuelight.syntax.source import Edit, Span
from cuelight.syntax.spelling import closest
from cuelight.syntax.tree import Node

_LONGEST_QUOTE: Final = 70
_MOST_LISTED: Final = 15
_PLAIN_NAME: Final = re.compile(r"[\w$@.][\w ./@$-]*")

Respell = Callable[[str], Iterable[Edit]]
"""The edits that put a name in the place of a wrong one; none where that cannot be done."""


def quoted(text: object) -> str:
    line = re.sub(r"[\r\n]+", " ", str(text))
    return f'"{line}"' if len(line) <= _LONGEST_QUOTE else f'"{line[: _LONGEST_QUOTE - 1]}…"'


def listed(names: Iterable[object], conjunction: str = "and") -> str:
    every = list(names)
    shown = [quoted(name) for name in every[:_MOST_LISTED]]
    if len(every) > _MOST_LISTED:
        shown.append(f"{len(every) - _MOST_LISTED} more")
    return f"{', '.join(shown[:-1])} {conjunction} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def is_slip(word: str, meant: str) -> bool:
    """Whether one name is evidently the other mistyped, rather than a name of its own."""
    (first, first_digits), (second, second_digits) = _letters_and_digits(word), _letters_and_digits(meant)
    if first == second:
        return True
    if first[:1] != second[:1] or first_digits != second_digits:
        return False
    if abs(len(first) - len(second)) > 2 or not 4 <= len(second) <= 200:
        return False
    changes = (op for op in SequenceMatcher(None, first, second).get_opcodes() if op[0] != "equal")
    changed = sum(
        max(end - start, other_end - other_start) for _, start, end, other_start, other_end in changes
    )
    return changed <= 1 or (changed == 2 and sorted(first) == sorted(second))


@lru_cache(maxsize=4096)
def _letters_and_digits(name: str) -> tuple[str, str]:
    return re.sub(r"[-_ ]", "", name.casefold()), re.sub(r"\D", "", name)


def unknown_name(
    span: Span,
    message: str,
    word: str,
    choices: Iterable[str],
    respell: Respell,
    *,
    related: Iterable[Related] = (),
    severity: Severity = Severity.ERROR,
    sure: bool = True,
) -> Finding:
    """Adds to the message what was probably meant, with its fix, or else the valid choices.

    Without `sure`, the mistake may as well be in the choices, so no fix is safe.
    """
    choices = list(choices)
    near = closest(word, choices)
    slips = [name for name in near if is_slip(word, name)]
    if near:
        message += f" Did you mean {quoted((slips or near)[0])}?"
    elif choices:
        message += f" The {'choices are' if len(choices) > 1 else 'only choice is'} {listed(choices)}."
    offered = slips or near or (choices if len(choices) <= 3 else [])
    fixes = (
        Fix(f"Change to {quoted(name)}", tuple(respell(name)), sure and slips == [name]) for name in offered
    )
    return Finding(span, message, "", severity, tuple(related), tuple(fix for fix in fixes if fix.edits))


def place_of(node: Node, word: str, start: int = 0) -> Span | None:
    """Where a word that starts at `start` in a string's value is written. None if a placeholder gave it."""
    if not word or node.text[start : start + len(word)] != word:
        return None
    if len(node.span.text) > 2 * len(node.text) + 40 and not node.expansion:
        return None  # A value in an inline OpenAPI description, whose place is the whole description.
    if node.expansion and node.expansion.written[: start + len(word)] != node.text[: start + len(word)]:
        return None
    # Quotes and escapes shift the offsets, so count occurrences.
    written, offset = node.span.text, -1
    for _ in range(len(re.findall(f"(?={re.escape(word)})", node.text[: start + len(word)]))):
        offset = written.find(word, offset + 1)
    return Span(node.source, node.start + offset, node.start + offset + len(word)) if offset >= 0 else None


def respell_at(*spans: Span | None) -> Respell:
    """For bare words. A name that would need quoting or escaping there gets no fix."""
    places = [span for span in spans if span]
    return lambda name: [Edit(span, name) for span in places] if _PLAIN_NAME.fullmatch(name) else []


def respell_value(*nodes: Node) -> Respell:
    return respell_at(*(place_of(node, node.text) for node in nodes))


def respell_key(member: Node) -> Respell:
    return lambda name: [rename_key(member, name)] if member.key_span else []


def key_of(member: Node) -> Span:
    return member.key_span or member.head


def opening_of(node: Node) -> Span:
    """The token that stands for a whole object: its key, or for an array's item its first key."""
    first = next(iter(node.members.values()), None)
    is_root = not node.source.text[: min(node.start, 200)].strip()
    return node.key_span or (key_of(first) if first and not is_root else node.head)


def repeats(names: Iterable[Node], *, fold_case: bool = False) -> Iterator[tuple[Node, Node]]:
    """Each string that an earlier one equals, with that earlier one."""
    firsts: dict[str, Node] = {}
    for node in names:
        if node.text.strip():
            first = firsts.setdefault(node.text.casefold() if fold_case else node.text, node)
            if first is not node:
                yield node, first


def repeated(names: Iterable[Node], message: str, *, fold_case: bool = False) -> Iterator[Finding]:
    """A finding on each repeat. In `message`, `{}` stands for the name."""
    for node, first in repeats(names, fold_case=fold_case):
        yield Finding(
            node.span, message.format(quoted(node.text)), related=(Related(first.span, "The first one."),)
        )


def lacks(holder: Node, key: str) -> bool:
    """Whether an object has no such key, not even misspelt, which has its own finding."""
    return holder.is_object and key not in holder.members and not closest(key, holder.members, cutoff=0.85)


def written_text(node: Node) -> str:
    """A string with its placeholders unfilled, to be copied elsewhere."""
    return node.expansion.written if node.expansion else node.text
