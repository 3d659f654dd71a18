"""A runtime's `auth` against the security that its operations declare."""

from collections.abc import Iterator, Mapping
from typing import Final

from cuelight.project.model import Action, Runtime, RuntimeKind
from cuelight.project.openapi import ApiSpec
from cuelight.rules.finding import Finding, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import is_known_text, plugin_actions, plugin_root
from cuelight.rules.wording import key_of, lacks, listed, opening_of, quoted, respell_key, unknown_name
from cuelight.syntax.tree import Node

_OAUTH: Final = "OAuthPluginVault"
_API_KEY: Final = "ApiKeyPluginVault"


@rule("auth-mismatch", Severity.WARNING, plugin_actions)
def auth_mismatch(action: Action) -> Iterator[Finding]:
    """A runtime's `auth` is not what its operations ask for, so their calls will be refused.

    OAuth schemes need `OAuthPluginVault` and API keys need `ApiKeyPluginVault`; a bearer token can be either.
    A key also needs a security scheme, which is what says whether it travels in a header or in the query.
    """
    for runtime, api, securities in _secured(action):
        node = runtime.node["auth"]["type"]
        if node.text not in ("None", _OAUTH, _API_KEY):
            continue
        schemes = api.security_schemes
        for security in securities:
            alternatives = [[schemes.get(name) for name in requirement.members] for requirement in security]
            if not all(alternatives) or not all(map(all, alternatives)):
                continue  # Anonymous calls are allowed, or a scheme is unknown.
            fitting = {
                kind for each in alternatives for scheme in each if scheme for kind in _auth_types(scheme)
            }
            if alternatives and node.text not in fitting and (fitting or node.text == "None"):
                names = listed(
                    dict.fromkeys(name for requirement in security for name in requirement.members), "or"
                )
                advice = f" Use {listed(sorted(fitting), 'or')}." if fitting else ""
                message = f'The API asks for {names}, but this runtime\'s auth is "{node.text}".{advice}'
                yield Finding(
                    node.span, message, related=(Related(key_of(security), "The API asks for it here."),)
                )
                break
        if node.text == _API_KEY and not schemes:
            yield Finding(
                node.span, "The API has no security scheme, so Copilot does not know how to send the key."
            )
        elif node.text == _OAUTH and not schemes:
            message = "This runtime signs users in, but the API declares no security scheme."
            yield Finding(node.span, message)


@rule("unsupported-auth", Severity.WARNING, plugin_actions)
def unsupported_auth(action: Action) -> Iterator[Finding]:
    """An operation of the agent can be called only with authentication that Copilot lacks.

    Copilot supports bearer tokens, API keys in a header or the query, and OAuth's authorization code flow.
    It does not support other flows, keys in cookies, basic authentication, or two schemes at once.
    """
    for _, api, securities in _secured(action):
        schemes = api.security_schemes
        for security in securities:
            obstacles = [_obstacle(requirement, schemes) for requirement in security]
            if obstacles and all(obstacles) and obstacles[0]:
                yield obstacles[0]


@rule("unknown-security-scheme", Severity.ERROR, plugin_actions)
def unknown_security_scheme(action: Action) -> Iterator[Finding]:
    """A `security` requirement names a scheme that the description does not define."""
    for _, api, securities in _secured(action):
        schemes = api.security_schemes
        for name, node in (
            item for security in securities for each in security for item in each.members.items()
        ):
            if name not in schemes:
                message = f"There is no security scheme {quoted(name)}."
                yield unknown_name(key_of(node), message, name, schemes, respell_key(node))


@rule("auth-reference", Severity.ERROR, plugin_actions)
def auth_reference(action: Action) -> Iterator[Finding]:
    """A runtime's `reference_id` is blank, or absent where the schema does not notice.

    It names the registration in Microsoft's token store, which provisioning writes to a variable. In v2.1,
    whose schema does not require it, its absence is a warning.
    """
    for runtime in action.runtimes:
        auth = runtime.node["auth"]
        reference = auth["reference_id"]
        if auth["type"].text not in (_OAUTH, _API_KEY):
            continue
        message = f'{auth["type"].text} needs the "reference_id" of a registration.'
        if is_known_text(reference) and not reference.revealed.strip():
            yield Finding(reference.span, message)
        elif lacks(auth, "reference_id") and plugin_root(action)["schema_version"].text == "v2.1":
            yield Finding(key_of(auth), message, severity=Severity.WARNING)


def _secured(action: Action) -> Iterator[tuple[Runtime, ApiSpec, list[Node]]]:
    """Each OpenAPI runtime in use, with the distinct `security` arrays of its functions."""
    for runtime in action.runtimes:
        operations = [f.operation for f in action.functions if f.runtime is runtime and f.operation]
        if (
            runtime.kind is RuntimeKind.OPENAPI
            and runtime.api
            and operations
            and runtime.described is not None
        ):
            yield runtime, runtime.api, list(dict.fromkeys(filter(None, (o.security for o in operations))))


def _auth_types(scheme: Node) -> tuple[str, ...]:
    if scheme["type"].text == "http":
        return (_OAUTH, _API_KEY) if scheme["scheme"].text.lower() == "bearer" else ()
    return {"oauth2": (_OAUTH,), "openIdConnect": (_OAUTH,), "apiKey": (_API_KEY,)}.get(
        scheme["type"].text, ()
    )


def _obstacle(requirement: Node, schemes: Mapping[str, Node]) -> Finding | None:
    """Why Copilot cannot meet one security requirement."""
    if len(requirement.members) > 1:
        message = (
            f"This asks for {listed(requirement.members)} together, "
            "and Copilot supports one scheme at a time."
        )
        return Finding(opening_of(requirement), message)
    scheme = next((schemes[name] for name in requirement.members if name in schemes), None)
    if not scheme:
        return None
    kind, flows = scheme["type"].text, scheme["flows"] or scheme["flow"]
    if kind == "oauth2" and not (flows["authorizationCode"] or flows.text == "accessCode"):
        return Finding(
            key_of(flows or scheme), "Of OAuth's flows, Copilot supports only the authorization code."
        )
    if kind == "apiKey" and scheme["in"].text == "cookie":
        return Finding(
            scheme["in"].span, "Copilot cannot send an API key in a cookie. Use a header or the query."
        )
    if scheme["type"] and not _auth_types(scheme):
        node = scheme["scheme"] or scheme["type"]
        return Finding(node.head, f"Copilot does not support {quoted(node.text)} authentication.")
    return None
