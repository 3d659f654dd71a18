"""Faults in how functions are wired, and in what the schemas of agents and plugins miss."""

from support.faults.building import (
    GUID,
    TOOL,
    TOOLS,
    api,
    api_extension,
    capability,
    expecting,
    function,
    mcp,
    parameter,
    runtime,
    with_agent,
    with_plugin,
)
from support.faults.harness import Fault
from support.projects import API_TEXT, INSTRUCTIONS, plugin

RUNTIME = plugin()["runtimes"][0]
LIST, WATER = plugin()["functions"]
SECOND = "appPackage/second.json"
FORECAST = {"name": "forecast", "description": "Tells the weather."}
DISCOVERING = {"url": "https://mcp.greenhouse.example"}


def actions(*pairs):
    return with_agent(actions=[{"id": name, "file": file} for name, file in pairs]) | {
        SECOND: plugin(namespace="second")
    }


def site(url):
    return capability("WebSearch", sites=[{"url": url}])


def override(path):
    return with_agent(
        capabilities=[{"name": "Email"}], user_overrides=[{"path": path, "allowed_actions": ["remove"]}]
    )


def confirmation(**texts):
    return function(1, capabilities={"confirmation": texts})


def inferred(*pairs):
    return with_plugin(
        functions=None, runtimes=[{k: v for k, v in RUNTIME.items() if k != "run_for_functions"}]
    ) | api(*pairs)


FAULTS = [
    Fault(
        "unknown-operation",
        api("listPlants", "listAllPlants"),
        '"listPlants"',
        'in api.yaml. Did you mean "listAllPlants"',
        '"listAllPlants",',
    ),
    Fault(
        "unknown-operation",
        function(name="listPlant") | expecting(functions=["listPlants"]),
        '"listPlant"',
        "",
        '"name": "listPlants"',
    ),
    Fault("unknown-operation", api("      operationId: listPlants\n", ""), '"listPlants"'),
    Fault("unknown-operation", api_extension(id="listPlant"), '"listPlant"', "", '"listPlants"'),
    Fault("unknown-tool", mcp([TOOL | {"name": "forecasts"}]), '"forecast"', "tools.json", '"forecasts"'),
    Fault(
        "function-without-runtime",
        runtime(run_for_functions=["listPlants"]),
        '"waterPlant"',
        "",
        '"listPlants",',
    ),
    Fault("function-without-runtime", runtime(run_for_functions=["list*"]), '"waterPlant"'),
    Fault("function-without-runtime", with_plugin(runtimes=None), '"functions"', "no runtime"),
    Fault(
        "unknown-function",
        runtime(run_for_functions=["listPlants", "waterPlants"]),
        '"waterPlants"',
        "",
        '"waterPlant"',
    ),
    Fault(
        "unknown-function",
        with_plugin(functions=[LIST]),
        '"waterPlant"',
        "",
        '"description": "Waters a plant."',
    ),
    Fault("unknown-function", runtime(run_for_functions=["listPlants", "waterPlant", "prune"]), '"prune"'),
    Fault(
        "function-claimed-twice",
        with_plugin(runtimes=[RUNTIME, RUNTIME | {"run_for_functions": ["waterPlant"]}]),
        '"waterPlant"',
    ),
    Fault(
        "function-claimed-twice",
        with_plugin(runtimes=[RUNTIME, RUNTIME | {"run_for_functions": ["*"]}]),
        '"run_for_functions"',
    ),
    Fault("duplicate-action", actions(("a", "plugin.json"), ("a", "second.json")), '"a"', severity="error"),
    Fault(
        "duplicate-action",
        actions(("a", "plugin.json"), ("b", "plugin.json")),
        '"plugin.json"',
        severity="warning",
    ),
    Fault("duplicate-function", with_plugin(functions=[LIST, WATER, LIST]), '"listPlants"'),
    Fault(
        "duplicate-operation-id",
        api("components:", "  /other:\n    get:\n      operationId: listPlants\ncomponents:"),
        "listPlants",
    ),
    Fault(
        "duplicate-namespace",
        actions(("a", "plugin.json"), ("b", "second.json")) | {SECOND: plugin()},
        '"greenhouse"',
    ),
    Fault(
        "misspelt-function-in-instructions",
        {INSTRUCTIONS: "Call `listPlant`, then waterPlant with plantId."},
        "listPlant",
        "",
        "`listPlants`",
    ),
    Fault("blank-text", with_agent(name=" "), '" "'),
    Fault("blank-text", with_agent(name=""), '""'),
    Fault("blank-text", {INSTRUCTIONS: "\n\n"}, "\"$[file('instructions.txt')]\""),
    Fault("blank-text", with_agent(conversation_starters=[{"text": ""}]), '""'),
    Fault(
        "duplicate-starter",
        with_agent(conversation_starters=[{"title": "A", "text": text} for text in "bc"]),
        '"A"',
    ),
    Fault("long-agent-text", with_agent(conversation_starters=[{"text": "a" * 4001}]), f'"{"a" * 4001}"'),
    Fault("duplicate-capability", with_agent(capabilities=[{"name": "People"}] * 2), '"People"'),
    Fault(
        "duplicate-capability",
        with_agent(capabilities=[{"name": "Email"}, {"name": "Email", "folders": []}]),
        '"Email"',
    ),
    Fault("web-search-site", site("a.example"), '"a.example"', "absolute"),
    Fault("web-search-site", site("https://a.example/b/c/d"), '"https://a.example/b/c/d"', "3 path segments"),
    Fault("web-search-site", site("https://a.example?b=c"), '"https://a.example?b=c"', "query"),
    Fault(
        "unscoped-email-actions",
        with_agent(
            capabilities=[{"name": "Email", "folders": [{"folder_id": "inbox"}]}, {"name": "EmailActions"}]
        ),
        '"EmailActions"',
    ),
    Fault("unused-sensitivity-label", with_agent(sensitivity_label={"id": GUID}), '"sensitivity_label"'),
    Fault(
        "similarity-thresholds",
        with_agent(
            editorial_answers={
                "answers": [{"question": "a", "answer": "b", "similarity_thresholds": {"min": 9, "max": 2}}]
            }
        ),
        "9",
    ),
    Fault(
        "hidden-starter",
        with_agent(
            conversation_starters=[{"text": "a", "depends_on": [{"name": "capabilities", "id": "Email"}]}]
        ),
        '"Email"',
    ),
    Fault("user-override-path", override("$.capabilities[?(@.name == 'Emails')]"), "Emails", "", "'Email'"),
    Fault("user-override-path", override("$.actions[0]"), '"$.actions[0]"', "by name"),
    Fault(
        "function-without-description",
        function(description=None),
        '"listPlants"',
        "",
        '"description": "Lists plants."',
    ),
    Fault("function-without-description", function(description=" "), '" "', "", '"Lists plants."'),
    Fault("function-without-description", inferred("      description: Lists plants.\n", ""), "listPlants"),
    Fault(
        "parameter-without-description",
        api("          description: The species to look for.\n", ""),
        "species",
        severity="warning",
    ),
    Fault(
        "parameter-without-description",
        api("                  description: How many litres of water to give.\n", ""),
        "litres",
        severity="hint",
    ),
    Fault(
        "long-plugin-text",
        with_plugin(name_for_human="The greenhouse next door"),
        '"The greenhouse next door"',
        "20",
    ),
    Fault(
        "unknown-required-parameter",
        function(parameters={"properties": {"species": {"type": "string"}}, "required": ["specie"]}),
        '"specie"',
        "",
        '"species"',
    ),
    Fault("parameter-type-conflict", parameter(type="string", items={"type": "string"}), '"items"'),
    Fault("parameter-type-conflict", parameter(type="integer", enum=["1"]), '"enum"'),
    Fault("parameter-type-conflict", parameter(type="integer", default=True), "true"),
    Fault(
        "parameter-type-conflict",
        parameter(type="string", enum=["fern"], default="ivy"),
        '"ivy"',
        severity="warning",
    ),
    Fault(
        "parameter-mismatch",
        function(1, parameters={"properties": {"plant_id": {"type": "integer", "description": "a"}}}),
        '"plant_id"',
        "",
        '"plantId"',
    ),
    Fault(
        "parameter-mismatch",
        function(1, parameters={"properties": {"litres": {"type": "number"}}}),
        '"properties"',
        "plantId",
    ),
    Fault(
        "confirmation-placeholder",
        confirmation(body="Give {{function.parameters.liters}} l?"),
        "liters",
        "",
        "parameters.litres}}",
    ),
    Fault("confirmation-placeholder", confirmation(title="Give {{litres}} l?"), "litres", "form"),
    Fault(
        "consequential-flag",
        api("    post:\n", "    post:\n      x-oai-isConsequential: false\n"),
        "x-oai-isConsequential",
        "",
        "x-openai-isConsequential",
    ),
    Fault("consequential-flag", api("    post:\n", "    post:\n      x-openai-isConsequential: no\n"), "no"),
    Fault("ignored-always-allow", confirmation(isNonConsequential=True), '"isNonConsequential"'),
    Fault(
        "underscore-in-namespace",
        with_plugin(namespace="green_house"),
        '"green_house"',
        "",
        '"greenhouse"',
        "warning",
    ),
    Fault(
        "underscore-in-namespace",
        with_plugin("v2.3", namespace="green_house"),
        '"green_house"',
        severity="info",
    ),
    Fault(
        "card-file-before-v2-4",
        function(
            version="v2.2",
            capabilities={"response_semantics": {"data_path": "$", "static_template": {"file": "c.json"}}},
        )
        | {"appPackage/c.json": {"type": "AdaptiveCard", "version": "1.5"}},
        '"file"',
    ),
    Fault("ignored-spec-url", runtime(spec={"url": "api.yaml", "api_description": API_TEXT}), '"url"'),
    Fault("plugin-without-functions", with_plugin(functions=[], runtimes=None), '"Greenhouse"'),
    Fault(
        "many-functions",
        inferred(
            "components:",
            "".join(f"  /p{n}:\n    put: {{operationId: p{n}, summary: a}}\n" for n in range(9))
            + "components:",
        ),
        '"runtimes"',
        "11",
    ),
    Fault("no-security-info", capability("People"), '"listPlants"', "1 more"),
    Fault("operation-id", inferred("      operationId: listPlants\n", ""), "get", "GET /plants"),
    Fault("operation-id", inferred("listPlants", "plants.list"), "plants.list"),
    Fault("mcp-api-key", mcp(auth={"type": "ApiKeyPluginVault", "reference_id": "a"}), '"ApiKeyPluginVault"'),
    Fault(
        "mcp-without-functions", mcp(run_for_functions=None), '"RemoteMCPServer"', "", '"run_for_functions"'
    ),
    Fault(
        "mcp-without-functions",
        mcp(functions=[], spec=DISCOVERING, run_for_functions=[]),
        '"run_for_functions"',
        "",
        '["*"]',
    ),
    Fault("unpinned-tools", mcp(functions=[], spec=DISCOVERING), '"run_for_functions"'),
    Fault("unpinned-tools", mcp(spec=DISCOVERING), '"forecast"', "inputs"),
    Fault(
        "unpinned-tools",
        mcp(
            functions=[
                FORECAST
                | {
                    "capabilities": {
                        "response_semantics": {
                            "data_path": "$",
                            "static_template": {"type": "AdaptiveCard", "version": "1.5"},
                        }
                    }
                }
            ],
            spec=DISCOVERING,
        ),
        '"static_template"',
    ),
    Fault("invalid-mcp-tools", mcp([FORECAST]), '"forecast"', "inputSchema"),
    Fault("invalid-mcp-tools", mcp([TOOL, TOOL]), '"forecast"', "earlier"),
    Fault("invalid-mcp-tools", mcp() | {TOOLS: [TOOL]}, "[", '"tools"'),
    Fault("unused-tool", mcp([TOOL, TOOL | {"name": "frost"}]), '"frost"'),
    Fault(
        "invalid-server-url", mcp(spec={"url": "/mcp", "mcp_tool_description": {"tools": [TOOL]}}), '"/mcp"'
    ),
    Fault("function-without-runtime", runtime(run_for_functions=[]), '"run_for_functions"', "none"),
    Fault("parameter-mismatch", parameter(type="array"), '"array"', '"string"'),
]
