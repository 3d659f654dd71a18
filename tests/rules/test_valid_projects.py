"""Projects that work must give no error and no warning."""

import pytest

from cuelight.project.workspace import Workspace
from cuelight.spec.catalog import Kind, versions
from support.faults.building import (
    CONFIG,
    GUID,
    TOOL,
    api,
    api_extension,
    app,
    as_windows_saves,
    capability,
    card,
    command,
    env,
    expecting,
    extension,
    localized,
    mcp,
    runtime,
    secured,
    semantics,
    text_block,
    with_agent,
    with_plugin,
)
from support.faults.harness import check, findings_in, serious
from support.projects import AGENT, API, API_TEXT, ENV, EXAMPLES, INSTRUCTIONS, MANIFEST

SERVER = "https://mcp.greenhouse.example"
OAUTH = {"type": "oauth2", "flows": {"authorizationCode": {}, "implicit": {}}}
CREATES_APP = "provision:\n  - uses: teamsApp/create\n    writeToEnvironmentFile:\n      teamsAppId: APP_ID\n"
SWAGGER = """\
swagger: "2.0"
host: api.greenhouse.example
paths:
  /plants:
    get: {operationId: listPlants, responses: {"200": {schema: {type: array}}}}
    post:
      operationId: waterPlant
      parameters: [{name: body, in: body, schema: {properties: {litres: {description: Litres}}}}]
"""
UNUSED_OPERATION = """\
  /beds:
    post:
      servers: [{url: /relative}]
      security: [{a: [], b: []}]
      requestBody:
        content:
          application/json:
            schema: {properties: {soil: {type: object, oneOf: [{$ref: other.yaml}]}}}
components:"""
EVERY_CAPABILITY = [
    {"name": "WebSearch", "sites": [{"url": "https://a.example/b/c/"}]},
    {
        "name": "OneDriveAndSharePoint",
        "items_by_url": [{"url": "https://a.sharepoint.example/sites/b/Shared Documents"}],
        "items_by_sharepoint_ids": [{"site_id": GUID, "part_id": "a", "part_type": "OneNotePart"}],
    },
    {"name": "GraphConnectors", "connections": [{"connection_id": "beds", "items_by_path": [{"path": "a"}]}]},
    {"name": "Dataverse", "knowledge_sources": [{"host_name": "a.example", "tables": [{"table_name": "b"}]}]},
    {"name": "Email", "shared_mailbox": "a@b.example", "group_mailboxes": ["c.d@b.example"]},
    {"name": "Meetings", "items_by_id": [{"id": "a", "is_series": True}]},
    {"name": "ScenarioModels", "models": [{"id": "a"}]},
    {"name": "EmbeddedKnowledge", "files": [{"file": "instructions.txt"}]},
    *(
        {"name": name}
        for name in ("GraphicArt", "CodeInterpreter", "People", "EmailActions", "MeetingActions")
    ),
]

VALID = {
    **{f"agent {version}": with_agent(version) for version in versions(Kind.AGENT)},
    **{f"plugin {version}": with_plugin(version) for version in versions(Kind.PLUGIN)},
    "newer plugin": with_plugin("v2.5", novelty=True),
    "every agent feature": with_agent(
        capabilities=EVERY_CAPABILITY,
        sensitivity_label={"id": GUID},
        worker_agents=[{"id": f"T_{GUID}"}],
        user_overrides=[{"path": "$.capabilities[?(@.name == 'Email')]", "allowed_actions": ["remove"]}],
        conversation_starters=[{"text": "Mail", "depends_on": [{"name": "capabilities", "id": "Email"}]}],
    ),
    "line breaks in a description": with_agent("v1.0", description="One.\nTwo.", instructions="One.\r\nTwo."),
    "instructions at the limit": {INSTRUCTIONS: "é🌱\n." * 2000},
    "brackets and dollars in instructions": {
        INSTRUCTIONS: "Link as [[page]], cost $5, format {a} or ${b}.\n"
    },
    "fresh clone": app(id="${{APP_ID}}") | env("APP_ID=") | {"m365agents.yml": CREATES_APP},
    "app id left to the toolkit": app(id="${{APP_ID}}") | env("APP_ID="),
    "empty suffix": app(name={"short": "Greenhouse${{APP_NAME_SUFFIX}}"}) | env("APP_NAME_SUFFIX="),
    "value in the user file": env(url="") | {f"{ENV}.user": "API_URL=https://mine.example\n"},
    "quote in included text": {INSTRUCTIONS: "Say ${{HELLO}}"} | env('HELLO=a "b" c'),
    "localhost while local": {ENV: None, "env/.env.local": "API_URL=http://localhost:7071\n"},
    "wildcards": runtime(run_for_functions=["list*", "*Plant"]),
    "no run_for_functions": runtime(run_for_functions=None),
    "no functions": with_plugin(functions=None),
    "inline description": runtime(spec={"api_description": API_TEXT}),
    "swagger": {API: SWAGGER},
    "unsupported only where unused": api("components:", UNUSED_OPERATION),
    "keywords as property names": api(
        tail="        oneOf: {type: string, example: {$ref: '#/none', allOf: [1]}}\n"
    ),
    "oauth": secured("OAuthPluginVault", login=OAUTH),
    "bearer key": secured("ApiKeyPluginVault", login={"type": "http", "scheme": "Bearer"}),
    "optional sign-in": secured("None", "[{}, {login: []}]", login=OAUTH),
    "one usable alternative": secured(
        "OAuthPluginVault", "[{a: []}, {login: []}]", login=OAUTH, a={"type": "http"}
    ),
    "filter in data_path": semantics("$.results[?@.id > 1]", properties={"title": "$.anything"}),
    "bracketed data_path": semantics("$['results'][*]", properties={"title": "$.name"}),
    "open response": semantics("$.rows")
    | api(
        "                properties:",
        "                additionalProperties: true\n                properties:",
    ),
    "card expressions": card(
        text_block("${if(name == null, 'no } name', concat(toUpper(name), \" x.y\"))} ${$index} \\${cost}"),
        text_block("${join(select($root.results, each, each.name), ', ')} ${formatNumber(id, 2)} ${1e3}"),
        text_block("${label}", **{"$data": [{"label": "a", "type": "Textblock"}]}),
    ),
    "card scopes": card(
        text_block(
            "${name} of ${count($root.results)}", **{"$data": "${results}", "$when": "${$data.id > 0}"}
        ),
        text_block("${results[0].species}"),
        data_path="$",
    ),
    "listed domains": card(
        {"type": "Image", "url": "https://img.a.example/${id}"},
        {"type": "Image", "url": "https://${name}.example/"},
    )
    | app(validDomains=["*.a.example"]),
    "card that calls a function": card(
        actions=[{"type": "Action.Execute", "verb": "waterPlant", "data": {"plantId": "${id}"}}]
    ),
    "pinned tools": mcp(),
    "tools under the other key": mcp(spec={"url": SERVER, "x-mcp_tool_description": {"tools": [TOOL]}}),
    "discovered tools": mcp(functions=[], spec={"url": SERVER}, run_for_functions=["*"])
    | expecting(functions=["any"]),
    "office add-in": runtime(type="LocalPlugin", spec={"local_endpoint": "Microsoft.Office.Addin"}),
    "local mcp endpoint": runtime(type="LocalPlugin", spec={"local_endpoint": "mcp://plants"}),
    "localized": localized({"title": "Greenhouse"}, {"title": "Serre"}),
    "bot extension": extension(
        command(semanticDescription="Lists plants.", samplePrompts=[{"text": "Ferns"}])
    ),
    "api extension": api_extension(),
    "lone plugin": {MANIFEST: None, AGENT: None},
    "configured": capability("Email")
    | {CONFIG: "[mocks.listPlants]\nstatus = 429\n[knowledge.Email]\nfolder = 'env'\n"},
    "tests": expecting(functions=["waterPlant"], arguments={"plantId": 1}),
}


@pytest.mark.parametrize("files", VALID.values(), ids=VALID)
@pytest.mark.parametrize("save", [dict, as_windows_saves], ids=["plain", "bom-crlf"])
def test_a_valid_project_is_quiet(tmp_path, files, save):
    assert serious(check(tmp_path, save(files))) == []


def test_the_examples_are_quiet():
    workspace = Workspace([EXAMPLES])
    assert workspace.projects()
    assert serious(findings_in(workspace)) == []
