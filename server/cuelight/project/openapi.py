"""OpenAPI 2.0, 3.0 and 3.1 behind one view. Operations are worked out only when something asks."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal, cast

from attrs import field, frozen

from cuelight.project.schemas import inline_schema, resolve
from cuelight.syntax.tree import Document, Json, Node, Schema

METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace")

Location = Literal["path", "query", "header", "cookie", "body"]

# Swagger 2.0's collectionFormat as the style that OpenAPI 3 would name.
_STYLES = {"ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": "tabDelimited"}
_PARAMETER_ONLY_KEYS = ("name", "in", "required", "collectionFormat", "allowEmptyValue")


@frozen(eq=False)
class Parameter:
    """One argument of an operation: a parameter, or a top-level property of its body."""

    name: str
    location: Location
    required: bool
    schema: Schema
    """With the parameter's description and example in it."""
    node: Node = field(repr=False)
    style: str = "form"
    explode: bool = True
    is_whole_body: bool = False
    """The body has no named properties, so this one argument is all of it."""


@frozen(eq=False)
class Operation:
    id: str
    """Empty when the operation has no operationId."""
    method: str
    path: str
    node: Node = field(repr=False)
    path_item: Node = field(repr=False)
    root: Node = field(repr=False)

    @property
    def description_node(self) -> Node:
        description, summary = self.node["description"], self.node["summary"]
        return summary if summary.text.strip() and not description.text.strip() else description

    @property
    def server(self) -> Node:
        """The Server Object in force. Absent in Swagger 2.0, which has `host`, `basePath` and `schemes`."""
        nearest = next((n for n in (self.node, self.path_item) if n["servers"].items), self.root)
        return nearest["servers"][0]

    def server_url(self, *, revealed: bool = False) -> str:
        """The base URL with the defaults of its server variables. Empty when none is declared."""

        def text(node: Node) -> str:
            return node.revealed if revealed else node.text

        if self.root["swagger"]:
            schemes = [scheme.text for scheme in self.node["schemes"] or self.root["schemes"]]
            scheme = "https" if "https" in schemes or not schemes else schemes[0]
            host = text(self.root["host"])
            return (f"{scheme}://{host}" if host else "") + text(self.root["basePath"])
        url = text(self.server["url"])
        for name, variable in self.server["variables"].members.items():
            default = variable["default"]
            if default.value is not None:
                url = url.replace(f"{{{name}}}", text(default) or str(default.value))
        return url

    @property
    def security(self) -> Node:
        """The array of alternative security requirements in force."""
        return self.node["security"] or self.root["security"]

    @cached_property
    def parameter_nodes(self) -> list[Node]:
        """Parameter Objects; an operation's own replace its path's."""
        listed = (resolve(self.root, n) for n in (*self.path_item["parameters"], *self.node["parameters"]))
        return list({(n["name"].text, n["in"].text): n for n in listed if n["name"].text}.values())

    @cached_property
    def body(self) -> tuple[str, Node] | None:
        """The request's media type, and the node whose `schema` describes it (absent for a 2.0 form)."""
        if not self.root["swagger"]:
            return _preferred(resolve(self.root, self.node["requestBody"])["content"].members)
        consumes = [entry.text for entry in self.node["consumes"] or self.root["consumes"]]
        for node in self.parameter_nodes:
            if node["in"].text == "body":
                return _preferred(dict.fromkeys(consumes or ["application/json"], node))
        fields = [node for node in self.parameter_nodes if node["in"].text == "formData"]
        if not fields:
            return None
        multipart = "multipart/form-data" in consumes or any(n["type"].text == "file" for n in fields)
        return "multipart/form-data" if multipart else "application/x-www-form-urlencoded", self.node["body"]

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        declared = [self._parameter(node) for node in self.parameter_nodes if node["in"].text != "body"]
        return (*filter(None, declared), *self._body_parameters())

    @cached_property
    def input_schema(self) -> Schema:
        # A name shared by the path and the body is one argument, which fills both.
        properties: dict[str, Schema] = {}
        for parameter in self.parameters:
            properties.setdefault(parameter.name, parameter.schema)
        required = dict.fromkeys(parameter.name for parameter in self.parameters if parameter.required)
        return {"type": "object", "properties": properties, "required": list(required)}

    @cached_property
    def success(self) -> tuple[int, Node]:
        """The status and Response Object of the first success, or else of `default`."""
        responses = self.node["responses"]
        code = min((code for code in responses.members if code.startswith("2")), default="default")
        return int(code) if code.isdecimal() and len(code) == 3 else 200, resolve(self.root, responses[code])

    @cached_property
    def response(self) -> tuple[str, Node] | None:
        """The success response's media type, and the node that holds its `schema` and examples."""
        response = self.success[1]
        if not self.root["swagger"]:
            return _preferred(response["content"].members)
        produces = [entry.text for entry in self.node["produces"] or self.root["produces"]]
        described = response["schema"] or response["examples"]
        return _preferred(dict.fromkeys(produces or ["application/json"], response)) if described else None

    @cached_property
    def response_schema(self) -> Schema | None:
        declared = self.response[1]["schema"] if self.response else None
        return inline_schema(self.root, declared) if declared else None

    def _parameter(self, node: Node) -> Parameter | None:
        location = "body" if node["in"].text == "formData" else node["in"].text
        if location not in ("path", "query", "header", "cookie", "body"):
            return None
        style = "simple" if location in ("path", "header") else "form"
        if self.root["swagger"]:
            schema = inline_schema(self.root, node)
            schema = {key: value for key, value in schema.items() if key not in _PARAMETER_ONLY_KEYS}
            style = _STYLES.get(node["collectionFormat"].text, style)
            explode = node["collectionFormat"].text == "multi"
        else:
            media = _preferred(node["content"].members)
            schema = inline_schema(self.root, (media[1] if media else node)["schema"])
            style = node["style"].text or style
            explode = node["explode"].value is True if node["explode"] else style == "form"
        notes: dict[str, Json] = {key: node[key].plain() for key in ("description", "example") if node[key]}
        if not node["description"].text:
            notes.pop("description", None)
        required = location == "path" or node["required"].value is True
        where = cast(Location, location)
        return Parameter(node["name"].text, where, required, schema | notes, node, style, explode)

    def _body_parameters(self) -> Iterator[Parameter]:
        if not self.body or not (declared := self.body[1]["schema"]):
            return
        schema = inline_schema(self.root, declared)
        if not schema.get("properties"):
            holder = self.body[1] if self.root["swagger"] else resolve(self.root, self.node["requestBody"])
            if holder["description"].text:
                schema = {"description": holder["description"].text} | schema
            required = holder["required"].value is True
            yield Parameter("body", "body", required, schema, declared, is_whole_body=True)
            return
        places = resolve(self.root, declared)["properties"]
        for name, member in schema["properties"].items():
            if member.get("readOnly") is not True:
                required = name in schema.get("required", ())
                yield Parameter(name, "body", required, member, places[name] or declared)


@frozen(eq=False)
class ApiSpec:
    document: Document

    @cached_property
    def all_operations(self) -> tuple[Operation, ...]:
        """Including those with no operationId, or with one that is taken."""
        root = self.document.root
        items = ((path, resolve(root, item)) for path, item in root["paths"].members.items())
        return tuple(
            Operation(node["operationId"].text, method.upper(), path, node, item, root)
            for path, item in items
            for method, node in item.members.items()
            if method in METHODS and node.is_object
        )

    @cached_property
    def operations(self) -> Mapping[str, Operation]:
        by_id: dict[str, Operation] = {}
        for operation in self.all_operations:
            if operation.id:
                by_id.setdefault(operation.id, operation)
        return by_id

    @property
    def security_schemes(self) -> Mapping[str, Node]:
        root = self.document.root
        declared = root["components"]["securitySchemes"] or root["securityDefinitions"]
        return {name: resolve(root, scheme) for name, scheme in declared.members.items()}


def _preferred(by_media_type: Mapping[str, Node]) -> tuple[str, Node] | None:
    """JSON where it is offered, or else the first media type."""
    return min(by_media_type.items(), key=lambda entry: "json" not in entry[0], default=None)
