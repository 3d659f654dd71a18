"""An OpenAPI description as a whole."""

import re
from collections.abc import Iterator

from cuelight.project.model import Action, Runtime
from cuelight.project.openapi import ApiSpec, Operation
from cuelight.rules.finding import Finding, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import apis, plugin_actions, plugin_root, runtimes, used_operations
from cuelight.rules.wording import key_of, quoted


@rule("invalid-openapi", Severity.ERROR, runtimes)
def invalid_openapi(runtime: Runtime) -> Iterator[Finding]:
    """A runtime's description is not OpenAPI, or has no operation.

    It needs an `openapi` or `swagger` version and at least one operation under `paths`. This also covers
    syntax errors in an inline `api_description`.
    """
    if not runtime.api:
        return
    document = runtime.api.document
    root, spec = document.root, runtime.node["spec"]
    if document.problems:
        if document.source is runtime.node.source:
            yield Finding(
                spec["api_description"].span,
                f"This description cannot be read. {document.problems[0].message}",
            )
        return
    mention = spec["api_description"] or spec["url"] or runtime.node["apiSpecificationFile"]
    version = root["openapi"] or root["swagger"]
    if not version and not root["paths"]:
        message = 'This is not an OpenAPI description: it has neither "openapi" nor "paths".'
        yield Finding(mention.span, message, related=(Related(root.head, "The file."),))
    elif not version:
        yield Finding(
            root.head, 'This description states no version. Start it with "openapi", as in openapi: 3.0.3.'
        )
    elif not re.match(r"[23]\b", str(version.value)) and not version.unresolved:
        yield Finding(
            version.head, "This is not a version of OpenAPI that the toolkit reads: 2.0, 3.0 or 3.1."
        )
    elif not runtime.api.all_operations:
        related = (Related(mention.span, "The runtime."),)
        yield Finding(
            key_of(root["paths"] or version),
            "This description has no operation, so nothing can be called.",
            related=related,
        )


@rule("openapi-version", Severity.INFO, apis)
def openapi_version(api: ApiSpec) -> Iterator[Finding]:
    """A description is Swagger 2.0 or OpenAPI 3.1.

    The toolkit converts both to 3.0 when it imports them, with a warning, and packages them as they are.
    """
    root = api.document.root
    if root["swagger"] or str(root["openapi"].value).startswith("3.1"):
        message = "The toolkit converts this version to OpenAPI 3.0 on import, but packages a file as it is."
        yield Finding((root["swagger"] or root["openapi"]).head, message)


@rule("operation-id", Severity.WARNING, plugin_actions)
def operation_id(action: Action) -> Iterator[Finding]:
    """In a plugin with no `functions`, an operation's id is missing or cannot be a function's name.

    The operations then become the functions, by their ids. Those may have letters, digits and underscores,
    and from plugin v2.4 hyphens.
    """
    root = plugin_root(action)
    if root["functions"].items:
        return
    allowed = r"\w+" if root["schema_version"].text in ("v2.1", "v2.2", "v2.3") else r"[\w-]+"
    for runtime in action.runtimes:
        for operation in runtime.api.all_operations if runtime.api else ():
            if not operation.id and (runtime.claims("") or not runtime.node["run_for_functions"]):
                message = (
                    f"{operation.method} {operation.path} has no operationId, "
                    "so it has no name as a function."
                )
                yield Finding(key_of(operation.node), message)
            elif (
                operation.id
                and runtime.claims(operation.id)
                and not re.fullmatch(allowed, operation.id, re.ASCII)
            ):
                message = (
                    f"{quoted(operation.id)} cannot be a function's name. Use letters, "
                    "digits and underscores."
                )
                yield Finding(operation.node["operationId"].span, message)


@rule("undescribed-response", Severity.WARNING, used_operations)
def undescribed_response(operation: Operation) -> Iterator[Finding]:
    """An operation does not describe what it returns when it succeeds.

    Listing only failures under `responses` is a warning. A GET whose success has no schema or example is a
    hint: Microsoft advises both, and without them Cuelight can neither check cards nor mock the response.
    """
    responses, name = operation.node["responses"], quoted(operation.id)
    if responses.members and not any(code[:1] in "23" or code == "default" for code in responses.members):
        yield Finding(key_of(responses), f"{name} lists no response for success.")
    elif operation.method == "GET" and not operation.response and operation.success[1]:
        message = f"{name} has no schema or example for its response."
        yield Finding(key_of(responses), message, severity=Severity.HINT)
