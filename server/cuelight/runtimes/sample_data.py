"""Makes a value that fits a schema. It prefers the author's examples, and echoes the call's arguments."""

from collections.abc import Mapping

from attrs import define, field

from cuelight.orchestrator.json_values import type_of
from cuelight.orchestrator.wording import singular
from cuelight.runtimes.sample_values import guessed_type, sample_number, sample_text, within_bounds, words_of
from cuelight.syntax.tree import Json, Schema

_LISTED = 3
_MAX_VALUES = 600
_WRAPPERS = {"result", "item", "data", "value", "record", "entry", "response", "body", "list"}
_SEARCH_WORDS = {"q", "query", "search", "keyword", "keywords", "term"}
_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
}


@define
class Sampler:
    arguments: Mapping[str, Json]
    subject: str
    """What the function deals in, such as "repair"."""
    many: bool = True
    """Whether its outermost list should have several entries."""
    _by_words: dict[tuple[str, ...], Json] = field(init=False)
    _budget: int = field(default=_MAX_VALUES, init=False)

    def __attrs_post_init__(self) -> None:
        self._by_words = {words_of(name): value for name, value in self.arguments.items()}

    def sample(self, schema: Schema) -> Json:
        return self._value(schema, "", self.subject, 0, 0)

    def echoed(self, example: Json) -> Json:
        """An example of one record, with the call's arguments in it. A list is left as it was written."""
        if not isinstance(example, dict):
            return example
        copy = {}
        for name, value in example.items():
            kind = next((kind for kind, types in _TYPES.items() if type(value) in types), "")
            echo = None if kind == "array" else self._echo({"type": kind}, name, self.subject)
            copy[name] = echo if echo is not None else self.echoed(value) if _is_wrapper(name) else value
        return copy

    def _value(self, schema: Schema, name: str, subject: str, index: int, lists_above: int) -> Json:
        self._budget -= 1
        if branches := schema.get("oneOf") or schema.get("anyOf"):
            branch = next((branch for branch in branches if branch.get("type") != "null"), branches[0])
            own = {key: value for key, value in schema.items() if key not in ("oneOf", "anyOf")}
            return self._value(branch | own, name, subject, index, lists_above)
        if "const" in schema:
            return schema["const"]
        if name and (echo := self._echo(schema, name, subject)) is not None:
            return echo
        kind = type_of(schema, guessed_type(name))
        examples = schema["examples"] if isinstance(schema.get("examples"), list) else []
        examples = [example for example in (schema.get("example"), *examples) if example is not None]
        if index < len(examples):
            return self.echoed(examples[index])
        if choices := [choice for choice in schema.get("enum", ()) if choice is not None]:
            return choices[index % len(choices)]
        if examples and kind == "integer" and type(examples[0]) is int and "maximum" not in schema:
            return examples[0] + index
        if examples and ("pattern" in schema or kind not in ("string", "object", "number")):
            return examples[0]
        if not index and schema.get("default") not in (None, "", [], {}):
            return schema["default"]
        if kind in ("object", "array"):
            inner = subject if _is_wrapper(name) else singular(words_of(name)[-1])
            make = self._object if kind == "object" else self._array
            return make(schema, name, inner, index, lists_above)
        if kind in ("integer", "number"):
            return sample_number(schema, name, index, whole=kind == "integer")
        if kind in ("boolean", "null"):
            return index % 2 == 0 if kind == "boolean" else None
        return self._searched(schema, name, subject, index) or sample_text(schema, name, subject, index)

    def _object(self, schema: Schema, name: str, subject: str, index: int, lists_above: int) -> Json:
        properties = schema.get("properties", {})
        made = {
            key: self._value(member, key, subject, index, lists_above)
            for key, member in properties.items()
            if (self._budget > 0 or key in schema.get("required", ()))
            and member.get("writeOnly") is not True
            # A success that carried an error would mislead whoever reads it.
            and (key not in ("error", "errors") or key in schema.get("required", ()))
        }
        listed = next((value for value in made.values() if isinstance(value, list)), None)
        if listed is not None and not lists_above:
            counts = (
                k for k, v in made.items() if type(v) is int and words_of(k)[-1:] in (("count",), ("total",))
            )
            made |= dict.fromkeys(counts, len(listed))
        return made

    def _array(self, schema: Schema, name: str, subject: str, index: int, lists_above: int) -> Json:
        items = schema.get("items", {})
        properties = items.get("properties", {})
        names_one = "id" in properties and self._echo(properties["id"], "id", subject) is not None
        usual = (_LISTED if self.many or subject != self.subject else 1, 2, 1)[min(lists_above, 2)]
        count = 1 if names_one or self._budget < 0 else usual
        limits = {key: schema[key] for key in ("minItems", "maxItems") if type(schema.get(key)) is int}
        count = min(
            max(count, min(limits.get("minItems", 0), 30 if self._budget > 0 else 1)),
            limits.get("maxItems", 30),
        )
        item_name = name if type_of(items) not in ("object", "array") else ""
        sampler = self if not item_name else Sampler({}, subject)
        return [sampler._value(items, item_name, subject, index + n, lists_above + 1) for n in range(count)]

    def _echo(self, schema: Schema, name: str, subject: str) -> Json:
        """The argument that a property stands for, such as `repairId` for a repair's `id`."""
        words = words_of(name)
        own = self._by_words.get(words)
        if own is None and subject == self.subject and words == (subject, "id"):
            own = self._by_words.get(("id",))
        if subject != self.subject and words in (("id",), ("name",), ("title",), ("description",)):
            own = None
        value = self._by_words.get((subject, *words), own)
        kind = type_of(schema, guessed_type(name))
        if kind == "string" and type(value) is int:
            value = str(value)
        elif (
            kind in ("integer", "number") and isinstance(value, str) and value.isdecimal() and len(value) < 16
        ):
            value = int(value)
        if type(value) not in _TYPES.get(kind, ()) or not within_bounds(schema, value):
            return None
        return value if kind != "array" or type_of(schema.get("items", {})) == "string" else None

    def _searched(self, schema: Schema, name: str, subject: str, index: int) -> str:
        """A search finds things that are named after what was searched for."""
        if (
            name in ("name", "title")
            and subject == self.subject
            and not schema.keys() & {"maxLength", "pattern"}
        ):
            for words, value in self._by_words.items():
                if isinstance(value, str) and value and _SEARCH_WORDS.intersection(words):
                    return f"{value[0].upper()}{value[1:60]} (sample {index + 1})"
        return ""


def _is_wrapper(name: str) -> bool:
    words = words_of(name)
    return not words or words[-1] in _WRAPPERS or singular(words[-1]) in _WRAPPERS
