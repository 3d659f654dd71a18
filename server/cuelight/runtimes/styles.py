"""OpenAPI's parameter styles."""

import string
from collections.abc import Callable
from urllib.parse import quote, unquote

from cuelight.orchestrator.wording import as_text
from cuelight.project.openapi import Parameter
from cuelight.runtimes.addresses import VARIABLE
from cuelight.syntax.tree import Json

_DELIMITERS = {"spaceDelimited": "%20", "pipeDelimited": "%7C", "tabDelimited": "%09"}
# What allowReserved lets through, less the three that would end the value or the query.
_RESERVED = ":/?[]@!$'()*,;="


def escape(value: Json, safe: str = "") -> str:
    """Percent-encoded. A masked variable stays readable: it is only ever shown."""
    text = as_text(value)
    return text if VARIABLE.fullmatch(text) else quote(text, safe=safe, errors="replace")


def path_text(parameter: Parameter, value: Json) -> str:
    name, pieces = escape(parameter.name), _pieces(parameter, value, escape)
    if parameter.style == "matrix":
        if not parameter.explode:
            return f";{name}={','.join(pieces)}"
        return "".join(f";{piece}" if isinstance(value, dict) else f";{name}={piece}" for piece in pieces)
    if parameter.style == "label":
        text = "." + ("." if parameter.explode else ",").join(pieces)
    else:
        text = _DELIMITERS.get(parameter.style, ",").join(pieces)
    # Left as they are, these two would be resolved, and the call would go to another path.
    return text.replace(".", "%2E") if text in (".", "..") else text


def query_pairs(parameter: Parameter, value: Json) -> list[str]:
    safe = _RESERVED if parameter.node["allowReserved"].value is True else ""
    name = escape(parameter.name, "$")
    if parameter.style == "deepObject" and isinstance(value, dict):
        return [f"{name}%5B{escape(key)}%5D={escape(member, safe)}" for key, member in value.items()]
    pieces = _pieces(parameter, value, lambda piece: escape(piece, safe))
    if not parameter.explode:
        return [f"{name}={_DELIMITERS.get(parameter.style, ',').join(pieces)}"]
    return pieces if isinstance(value, dict) else [f"{name}={piece}" for piece in pieces]


def field_value(parameter: Parameter, value: Json) -> Json:
    """OpenAPI 2.0 joins an array in a form as it does in a query."""
    if parameter.node["in"].text != "formData" or parameter.explode or not isinstance(value, list):
        return value
    return unquote(_DELIMITERS.get(parameter.style, ",")).join(map(as_text, value))


def header_text(parameter: Parameter, value: Json) -> str:
    """Line breaks and anything outside ASCII are percent-encoded, so a value cannot start a header."""
    return ",".join(_pieces(parameter, value, lambda piece: escape(piece, string.punctuation + " "))).strip()


def _pieces(parameter: Parameter, value: Json, encode: Callable[[Json], str]) -> list[str]:
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, dict):
        joint = "=" if parameter.explode else ","
        return [f"{encode(key)}{joint}{encode(member)}" for key, member in value.items()]
    return [encode(value)]
