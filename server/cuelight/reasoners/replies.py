"""Writes the built-in reasoner's reply from what ran. It reports; it composes nothing of its own."""

from collections.abc import Iterator, Sequence

from cuelight.matching import lexical
from cuelight.orchestrator.interfaces import Reply
from cuelight.orchestrator.records import Call, CallResult, CapabilityUse, Citation, Passage
from cuelight.orchestrator.wording import as_text, counted, shortened
from cuelight.project.model import Agent
from cuelight.reasoners.arguments.holds import Holds
from cuelight.reasoners.arguments.slots import Slot, form_of
from cuelight.syntax.tree import Json

MOCK_NOTE = "The data is mocked: nothing was sent, and nothing has changed."

_LISTED_ITEMS = 5
_FIELDS_IN_A_LIST = 4
_FIELDS_ALONE = 10
_QUOTED_PASSAGES = 3
_PASSAGE_MARGIN = 0.1
_WEAK_PASSAGE = 0.4
_TITLE_KEYS = ("title", "name", "display name", "subject", "short description", "summary", "heading", "label")


def compose(results: Sequence[CallResult], uses: Sequence[CapabilityUse]) -> Reply:
    citations: list[Citation] = []
    paragraphs = [
        "\n".join(_result_lines(result, citations)) for result in results if not result.call.missing
    ]
    if any(result.mocked and result.status == "ok" for result in results):
        paragraphs.append(MOCK_NOTE)
    paragraphs += _knowledge_paragraphs(uses, citations)
    paragraphs += [_question(result.call) for result in results if result.call.missing][:1]
    return Reply("\n\n".join(paragraphs), tuple(citations))


def nothing_chosen(agent: Agent) -> Reply:
    unlisted = [
        action.name or action.id
        for action in agent.actions
        if not action.functions and any(runtime.discovers_tools for runtime in action.runtimes)
    ]
    if unlisted:
        return Reply(f"I chose no function for this, but I do not know the tools of {' or '.join(unlisted)}.")
    text = (
        "I chose no function or knowledge source for this. A language model would answer it unaided; "
        "the built-in reasoner only reports results."
    )
    starter = next((starter.text for starter in agent.offered_starters), None)
    return Reply(f"{text}\nTry: {starter}" if starter else text)


def cite(citation: Citation, citations: list[Citation]) -> int:
    """The citation's number in the reply, adding it if it is new."""
    if citation not in citations:
        citations.append(citation)
    return citations.index(citation) + 1


def passage_citation(passage: Passage) -> Citation:
    return Citation(passage.title or passage.source.name, passage.location, file=passage.source)


def _result_lines(result: CallResult, citations: list[Citation]) -> Iterator[str]:
    call = result.call
    given = [
        f"{_label(name)}: {_value(value)}"
        for name, value in call.arguments.items()
        if call.origins.get(name, "from").startswith("from")
    ]
    called = f"{call.function.name} ({', '.join(given)})" if given else call.function.name
    if result.status != "ok":
        mocked = " This outcome is mocked." if result.mocked and result.status != "not_simulated" else ""
        yield f"I have no result from {called}. {result.failure}{mocked}"
        return
    items = _listed(result.items or [result.body])
    if not items:
        yield f"{called} found nothing." if call.function.read_only else f"{called} succeeded."
    elif len(items) == 1:
        yield f"{called} returned{_marker(result, items, 0, citations)}:"
        fields = _fields(items[0])
        yield from (f"• {label}: {text}" for label, text in list(fields.items())[:_FIELDS_ALONE])
        if not fields:
            yield shortened(as_text(items[0]), 600)
        elif len(fields) > _FIELDS_ALONE:
            yield f"…and {counted(len(fields) - _FIELDS_ALONE, 'more field')}."
    else:
        yield f"{called} returned {counted(len(items), 'result')}:"
        for index, item in enumerate(items[:_LISTED_ITEMS]):
            yield f"{index + 1}. {_summary(item)}{_marker(result, items, index, citations)}"
        if len(items) > _LISTED_ITEMS:
            yield f"…and {len(items) - _LISTED_ITEMS} more."


def _listed(items: Sequence[Json]) -> Sequence[Json]:
    """The results, also where they stand in a list that no `data_path` or usual name picks out."""
    only = items[0]
    if len(items) > 1 or isinstance(only, list):
        return items if len(items) > 1 else only
    if only in (None, "", {}):
        return []
    lists = [value for value in only.values() if isinstance(value, list)] if isinstance(only, dict) else []
    wraps = (
        len(lists) == 1
        and len(only) <= 3
        and "id" not in only
        and all(isinstance(entry, dict) for entry in lists[0])
    )
    return lists[0] if wraps else items


def _marker(result: CallResult, items: Sequence[Json], index: int, citations: list[Citation]) -> str:
    """An item without a link may have no citation, and then the two lists do not line up."""
    if len(result.citations) == len(items):
        return f" [{cite(result.citations[index], citations)}]"
    item = as_text(items[index])
    own = next(
        (citation for citation in result.citations if citation.url and as_text([citation.url])[1:-1] in item),
        None,
    )
    return f" [{cite(own, citations)}]" if own else ""


def _summary(item: Json) -> str:
    fields = _fields(item)
    title = next((fields.pop(key) for key in _TITLE_KEYS if key in fields), "")
    details = "; ".join(f"{label}: {text}" for label, text in list(fields.items())[:_FIELDS_IN_A_LIST])
    return f"{title} ({details})" if title and details else title or details or _value(item)


def _fields(item: Json, depth: int = 0) -> dict[str, str]:
    """What a person would read of an object: no links, no annotations, and its own fields first."""
    if not isinstance(item, dict) or depth > 2:
        return {}
    own = {
        _label(key): _value(value)
        for key, value in item.items()
        if not isinstance(value, dict)
        and value not in (None, "", [])
        and not key.startswith(("@", "$", "_"))
        and not as_text(value).startswith(("http://", "https://", "data:"))
    }
    for key, value in item.items():
        for label, text in _fields(value, depth + 1).items():
            # A wrapper such as `fields` or `data` adds nothing to a label.
            own.setdefault(f"{_label(key)} {label}" if len(item) > 3 or label in own else label, text)
    return own


def _label(key: str) -> str:
    return " ".join(lexical.words(key)) or key


def _value(value: Json) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return shortened(", ".join(map(_value, value[:10])), 160)
    text = _summary(value) if _fields(value) else as_text(value)
    return shortened(" ".join(text.split()), 120)


def _knowledge_paragraphs(uses: Sequence[CapabilityUse], citations: list[Citation]) -> Iterator[str]:
    for search_text in dict.fromkeys(use.search_text for use in uses):
        found = [passage for use in uses if use.search_text == search_text for passage in use.results]
        found.sort(key=lambda passage: -passage.score)
        for passage in found[:_QUOTED_PASSAGES]:
            if passage.score >= found[0].score - _PASSAGE_MARGIN:
                citation = passage_citation(passage)
                source = ", ".join(dict.fromkeys(filter(None, (citation.title, passage.location))))
                weak = passage is found[0] and passage.score < _WEAK_PASSAGE
                lead = "The nearest that I found, which may not answer it, is from" if weak else "From"
                yield f"{lead} {source} [{cite(citation, citations)}]:\n{passage.text}"
    for use in uses:
        name, cause = use.capability.name, use.log[-1] if use.log else ""
        if use.status == "not_simulated":
            yield f"I chose {name}. {cause or 'It is not simulated here, so I have no result.'}"
        elif use.status == "failed":
            yield f"The search of {name} failed. {cause}".strip()
        elif not citations:
            yield f"I searched {name} and found nothing relevant."


def _question(call: Call) -> str:
    slots = {".".join(slot.path): slot for slot in form_of(call.function).slots}
    wanted = [(_label(name), _hint(slots[name]) if name in slots else "") for name in call.missing]
    if len(wanted) == 1:
        label, hint = wanted[0]
        return f'To call {call.function.name} I need a value for "{label}"{f": {hint}" if hint else "."}'
    lines = [f"• {label}: {hint}" if hint else f"• {label}" for label, hint in wanted]
    return "\n".join([f"To call {call.function.name} I need these, together or one at a time:", *lines])


def _hint(slot: Slot) -> str:
    first_sentence = " ".join(slot.description.split()).split(". ")[0].rstrip(".")
    hints = [f"{shortened(first_sentence, 160)}."] if first_sentence else []
    if choices := slot.schema.get("enum"):
        hints.append(f"One of: {shortened(', '.join(map(as_text, choices)), 200)}.")
    if slot.holds is Holds.EXPRESSION:
        hints.append("Type it as the API expects it: only a language model can write this from a prompt.")
    return " ".join(hints)
