"""Faults in OpenAPI descriptions, citations and cards."""

from support.faults.building import (
    api,
    api_extension,
    app,
    card,
    env,
    runtime,
    secured,
    semantics,
    text_block,
)
from support.faults.harness import Fault
from support.projects import API

SERVER = "${{API_URL}}/v1"
PLANT = '"#/components/schemas/Plant"'
LITRES = "                  type: number\n"
OAUTH = {"type": "oauth2", "flows": {"authorizationCode": {}}}
KEY = {"type": "apiKey", "in": "header", "name": "key"}
EXECUTE = {"type": "Action.Execute", "verb": "waterPlant"}
REPEATED = {"type": "Container", "$data": "${results}"}
CHAIN = "".join(f"    S{n}: {{$ref: '#/components/schemas/S{n + 1}'}}\n" for n in range(40)) + "    S40: {}\n"

FAULTS = [
    Fault("invalid-openapi", {API: "title: Greenhouse\n"}, '"api.yaml"'),
    Fault("invalid-openapi", {API: "openapi: 3.0.3\npaths: {}\n"}, "paths", "no operation"),
    Fault("invalid-openapi", api("3.0.3", "4.0.0"), "4.0.0"),
    Fault("invalid-openapi", runtime(spec={"api_description": "a: ["}), '"a: ["', "cannot be read"),
    Fault("openapi-version", api("3.0.3", "3.1.0"), "3.1.0"),
    Fault("undescribed-response", api("          content:\n", "          x-content:\n"), "responses"),
    Fault(
        "broken-ref", api(PLANT, '"#/components/schemas/Plants"'), '"#/components/schemas/Plants"', "", PLANT
    ),
    Fault(
        "long-ref-chain",
        api(PLANT, '"#/components/schemas/S0"', tail=CHAIN),
        '"#/components/schemas/S0"',
        "32",
    ),
    Fault("card-domain", card({"type": "Image", "url": "${name}"}), '"${name}"', "wherever"),
    Fault("external-ref", api(PLANT, "plant.yaml"), "plant.yaml"),
    Fault("circular-ref", api(tail=f"        parent:\n          $ref: {PLANT}\n"), PLANT, '"Plant"'),
    Fault(
        "circular-ref",
        api(
            tail="        bed: {$ref: '#/components/schemas/Bed'}\n"
            f"    Bed:\n      items: {{$ref: {PLANT}}}\n"
        ),
        PLANT,
    ),
    Fault(
        "polymorphic-schema",
        api(tail="        age:\n          oneOf: [{type: string}, {type: number}]\n"),
        "oneOf",
    ),
    Fault("nested-object", api(LITRES, "                  type: object\n"), "litres"),
    Fault("nested-object", api(LITRES, "                  items: {type: object}\n"), "litres"),
    Fault("nested-object", api("            type: string\n", "            type: object\n"), "species"),
    Fault("path-parameter", api("name: plantId", "name: plant_id"), "plant_id", "", "name: plantId"),
    Fault("path-parameter", api("/plants:", "/beds/{bed}/plants:"), "/beds/{bed}/plants", '"bed"'),
    Fault("invalid-parameter", api("in: query", "in: querry"), "querry", "", "in: query"),
    Fault("invalid-server-url", api(SERVER, "/v1"), "/v1", "absolute"),
    Fault("invalid-server-url", env(url="api.greenhouse.example"), SERVER, "absolute"),
    Fault("invalid-server-url", api(f"servers:\n  - url: {SERVER}\n", ""), "openapi", "No server"),
    Fault(
        "server-variable",
        api(SERVER, "https://{region}.a.example"),
        "https://{region}.a.example",
        severity="error",
    ),
    Fault(
        "server-variable",
        api(SERVER, "https://{r}.a.example\n    variables: {r: {default: eu}}"),
        "https://{r}.a.example",
        severity="warning",
    ),
    Fault("insecure-server", env(url="http://api.greenhouse.example"), SERVER),
    Fault(
        "insecure-server",
        api("    post:\n", "    post:\n      servers: [{url: 'http://a.example'}]\n"),
        "'http://a.example'",
    ),
    Fault("unreachable-server", env(url="http://localhost:7071"), SERVER, '"dev"'),
    Fault("auth-mismatch", secured("None", login=OAUTH), '"None"', "OAuthPluginVault"),
    Fault("auth-mismatch", secured("OAuthPluginVault", login=KEY), '"OAuthPluginVault"', "ApiKeyPluginVault"),
    Fault(
        "auth-mismatch",
        runtime(auth={"type": "ApiKeyPluginVault", "reference_id": "a"}),
        '"ApiKeyPluginVault"',
    ),
    Fault(
        "unsupported-auth",
        secured("OAuthPluginVault", login={"type": "oauth2", "flows": {"implicit": {}}}),
        '"flows"',
    ),
    Fault("unsupported-auth", secured("ApiKeyPluginVault", login=KEY | {"in": "cookie"}), '"cookie"'),
    Fault(
        "unsupported-auth", secured("ApiKeyPluginVault", login={"type": "http", "scheme": "basic"}), '"basic"'
    ),
    Fault(
        "unsupported-auth",
        secured("OAuthPluginVault", "[{login: [], key: []}]", login=OAUTH, key=KEY),
        "login",
        "together",
    ),
    Fault("unknown-security-scheme", secured("OAuthPluginVault", logins=OAUTH), "login", "", "{logins: []}"),
    Fault(
        "auth-reference",
        secured("None", login=OAUTH) | runtime("v2.1", auth={"type": "OAuthPluginVault"}),
        '"auth"',
    ),
    Fault(
        "auth-reference",
        secured("None", login=OAUTH) | runtime(auth={"type": "OAuthPluginVault", "reference_id": ""}),
        '""',
    ),
    Fault("invalid-json-path", semantics("results"), '"results"', '"$"', '"$.results"'),
    Fault("invalid-json-path", semantics("$.results["), '"$.results["'),
    Fault(
        "data-path-not-in-response",
        semantics("$.result", properties={"title": "$.a"}),
        "result",
        "Did you mean",
        '"$.results"',
    ),
    Fault(
        "data-path-not-in-response",
        semantics("$.results[*].name.first"),
        "first",
        '"name" is described as a plain value',
    ),
    Fault(
        "data-path-not-in-response",
        semantics() | api("application/json", "text/csv"),
        '"$.results"',
        "text/csv",
    ),
    Fault(
        "citation-field-not-in-result",
        semantics(properties={"title": "$.title"}),
        "title",
        '"id", "name" and "species"',
    ),
    Fault(
        "citation-field-not-in-result",
        semantics("$", properties={"title": "$.results.name"}),
        "name",
        "as an array",
    ),
    Fault(
        "card-binding-not-in-result", card(text_block("${specie} and ${specie}")), "specie", "", "${species}"
    ),
    Fault("card-binding-not-in-result", card(text_block("\"${if(name, 'age', age)}\"")), "age"),
    Fault("card-binding-not-in-result", card(text_block("a", **{"$when": "${$root.ripe}"})), "ripe"),
    Fault(
        "card-binding-not-in-result",
        card(REPEATED | {"items": [text_block("${results}")]}, data_path="$"),
        "results",
    ),
    Fault(
        "card-binding-not-in-result",
        card(REPEATED | {"$data": "${rows}", "items": [text_block("${a}")]}, data_path="$"),
        "rows",
    ),
    Fault(
        "card-binding-not-in-result", api_extension({"previewCardTemplate": {"title": "${label}"}}), "label"
    ),
    Fault("card-expression", card(text_block("${name")), '"${name"'),
    Fault("card-expression", card(text_block("${if(name, 1, 2}")), '"${if(name, 1, 2}"'),
    Fault("invalid-card", card(type=None), '"static_template"'),
    Fault("invalid-card", card(version=None), '"AdaptiveCard"', "version"),
    Fault("invalid-card", card({"type": "Textblock"}), '"Textblock"', "", '"TextBlock"'),
    Fault("unsupported-card-action", card(actions=[{"type": "Action.Submit"}]), '"Action.Submit"'),
    Fault(
        "unsupported-card-action",
        card(actions=[{"type": "Action.ToggleVisibility"}]),
        '"Action.ToggleVisibility"',
    ),
    Fault("unsupported-card-action", card(actions=[EXECUTE], version="1.3"), '"Action.Execute"', "", '"1.5"'),
    Fault(
        "card-action-without-function",
        card(actions=[EXECUTE | {"verb": "waterPlants"}]),
        '"waterPlants"',
        "",
        '"verb": "waterPlant"',
    ),
    Fault(
        "card-action-without-function", card(actions=[{"type": "Action.Execute"}]), '"Action.Execute"', "verb"
    ),
    Fault(
        "card-domain",
        card({"type": "Image", "url": "https://a.example/${id}.png"}),
        '"https://a.example/${id}.png"',
        "not drawn",
        '"validDomains"',
    ),
    Fault(
        "card-domain",
        card(text_block("[More](https://a.example)")) | app(validDomains=["b.example"]),
        '"[More](https://a.example)"',
        "link",
        '"a.example"',
    ),
    Fault(
        "data-path-not-in-response",
        semantics("$", properties={"title": "$.name", "url": "$.id"}),
        '"$"',
        "but in",
        '"$.results"',
    ),
    Fault(
        "data-path-not-in-response",
        semantics("$.results[0].name", properties={"title": "$.name"}),
        '"$.results[0].name"',
        "plain",
    ),
    Fault("undescribed-response", api('"200":', '"404":'), "responses", "success", severity="warning"),
    Fault(
        "card-action-arguments",
        card({"type": "Input.Number", "id": "litres"}, actions=[EXECUTE]),
        '"waterPlant"',
        '"plantId"',
    ),
]
