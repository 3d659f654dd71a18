"""What an operation reaches through its `$ref`s. Each target is looked at once, however many share it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Final
from weakref import WeakKeyDictionary

from attrs import frozen

from cuelight.project.model import Project
from cuelight.project.openapi import ApiSpec, Operation
from cuelight.project.schemas import ref_target
from cuelight.rules.subjects import apis, used_operations
from cuelight.syntax.tree import Node

# These hold data, in which a key such as `oneOf` or `$ref` means nothing.
_DATA_KEYS: Final = frozenset({"example", "default", "enum", "const", "value"})
# The keys inside these are names that the author chose, so they may be anything.
_NAME_HOLDERS: Final = frozenset(
    {"properties", "responses", "headers", "schemas", "definitions", "parameters", "examples"}
)


@frozen(eq=False)
class UsedPart:
    """The part of one description that the agent's functions reach."""

    root: Node
    operations: tuple[Operation, ...]

    @cached_property
    def one_for_each_server(self) -> list[Operation]:
        return list({operation.server or self.root: operation for operation in self.operations}.values())

    @cached_property
    def walk(self) -> tuple[list[Node], list[Node]]:
        """Every object reached, and the `$ref`s among them that lead back to something that holds them."""
        objects: list[Node] = []
        circular: list[Node] = []
        is_open: dict[Node, bool] = {}

        def enter(top: Node) -> tuple[Node, Iterator[Node]]:
            is_open[top] = True
            inside = list(objects_under(top))
            objects.extend(inside)
            return top, (node["$ref"] for node in inside if "$ref" in node.value)

        for top in (
            n for operation in self.operations for n in (operation.node, operation.path_item["parameters"])
        ):
            # Chains of references can be longer than Python's stack is deep.
            trail = [enter(top)]
            while trail:
                holder, refs = trail[-1]
                if (ref := next(refs, None)) is None:
                    is_open[holder] = False
                    trail.pop()
                elif target := ref_target(self.root, ref.text):
                    if target not in is_open:
                        trail.append(enter(target))
                    elif is_open[target]:
                        circular.append(ref)
        return objects, circular


_parts: WeakKeyDictionary[ApiSpec, UsedPart] = WeakKeyDictionary()


def used_parts(project: Project) -> Iterator[UsedPart]:
    used = used_operations(project)
    for api in apis(project):
        root = api.document.root
        operations = tuple(operation for operation in used if operation.root is root)
        part = _parts.get(api)
        if part is None or part.operations != operations:
            part = _parts[api] = UsedPart(root, operations)
        yield part


def objects_under(top: Node) -> Iterator[Node]:
    """The OpenAPI objects at and below a node, without following references or entering data."""
    pending = [top]
    while pending:
        node = pending.pop()
        if type(node.value) is list:
            pending += reversed(node.value)
        elif type(node.value) is dict:
            yield node
            for key, child in reversed(node.value.items()):
                if type(child.value) is dict and key in _NAME_HOLDERS:
                    pending += reversed(child.value.values())
                elif type(child.value) in (dict, list) and key not in _DATA_KEYS and not key.startswith("x-"):
                    pending.append(child)
