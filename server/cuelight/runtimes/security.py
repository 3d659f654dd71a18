"""Where a key or token travels."""

import base64
from typing import Literal
from urllib.parse import quote

from attrs import evolve, frozen

from cuelight.orchestrator.card import Request
from cuelight.orchestrator.credentials import MASK
from cuelight.orchestrator.headers import header, with_header
from cuelight.project.model import Runtime, RuntimeKind
from cuelight.project.openapi import Operation
from cuelight.syntax.tree import Node


@frozen
class Scheme:
    location: Literal["header", "query", "cookie"] = "header"
    name: str = "Authorization"
    prefix: str = "Bearer "
    noun: str = "bearer token"
    declared: bool = True
    """False when the project asks for none. One that the user gave all the same is still sent."""

    @property
    def where(self) -> str:
        return f"the {self.name} {'query parameter' if self.location == 'query' else self.location}"

    def encoded(self, credential: str) -> str:
        if self.prefix == "Basic " and ":" in credential:
            return base64.b64encode(credential.encode()).decode()
        return credential.removeprefix(self.prefix)

    def apply(self, request: Request, credential: str) -> Request:
        """The request with the credential, or with MASK in its place."""
        value = self.prefix + self.encoded(credential)
        if self.location == "query":
            pair = f"{quote(self.name)}={MASK if credential == MASK else quote(value, safe='')}"
            return evolve(request, url=f"{request.url}{'&' if '?' in request.url else '?'}{pair}")
        name = self.name
        if self.location == "cookie":
            cookies = [header(request.headers, "Cookie"), f"{name}={value}"]
            name, value = "Cookie", "; ".join(filter(None, cookies))
        return evolve(request, headers=with_header(request.headers, name, value))


def auth_node(runtime: Runtime) -> Node:
    """Where the plugin or message extension says how it authenticates."""
    return runtime.node["authorization"]["authType"] or runtime.node["auth"]["type"]


def uses_vault(runtime: Runtime) -> bool:
    """Whether Copilot itself would send a credential."""
    return auth_node(runtime).text.lower() not in ("", "none")


def scheme_of(runtime: Runtime, operation: Operation | None) -> Scheme | None:
    """None for an operation that opts out with an empty `security`."""
    if operation and runtime.api:
        if operation.security.is_array and not operation.security.items:
            return None
        schemes = runtime.api.security_schemes
        required = [
            schemes[name] for entry in operation.security for name in entry.members if name in schemes
        ]
        if required or schemes:
            scheme = _scheme(required[0] if required else next(iter(schemes.values())))
            return evolve(scheme, declared=bool(required) or uses_vault(runtime))
    return Scheme(declared=uses_vault(runtime) and runtime.kind is not RuntimeKind.BOT)


def _scheme(node: Node) -> Scheme:
    kind = node["type"].text
    if kind == "apiKey" and node["name"].text:
        location = node["in"].text
        where: Literal["header", "query", "cookie"] = (
            "query" if location == "query" else "cookie" if location == "cookie" else "header"
        )
        return Scheme(where, node["name"].text, "", "API key")
    if "basic" in (kind, node["scheme"].text.lower()):
        return Scheme(prefix="Basic ", noun="user name and password, as name:password,")
    return Scheme(noun="OAuth access token" if kind in ("oauth2", "openIdConnect") else "bearer token")
