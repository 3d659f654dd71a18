"""Faults in files, schemas, versions and placeholders."""

from support.faults.building import (
    GUID,
    TOOL,
    api,
    app,
    capability,
    env,
    function,
    mcp,
    parameter,
    runtime,
    secured,
    semantics,
    with_agent,
    with_plugin,
)
from support.faults.harness import Fault
from support.projects import AGENT, API_TEXT, ENV, INSTRUCTIONS, PLUGIN, SCHEMAS, agent, as_json, plugin

AGENT_TEXT = as_json(agent())
ACTION = {"id": "plants", "file": "plugin.json"}
RETIRED = {"declarativeCopilots": [{"id": "greenhouse", "file": "agent.json"}]}
OLD_APP = {
    "$schema": f"{SCHEMAS}/teams/v1.17/MicrosoftTeams.schema.json",
    "manifestVersion": "1.17",
    "name": {"short": "Greenhouse", "full": "Greenhouse"},
}
SEVEN_STARTERS = [{"text": f"Water plant {number}"} for number in range(7)]


def action(file):
    return with_agent(actions=[ACTION | {"file": file}])


def sharepoint(**item):
    return capability("OneDriveAndSharePoint", items_by_sharepoint_ids=[item])


FAULTS = [
    Fault(
        "syntax-error",
        {AGENT: AGENT_TEXT.replace('"plugin.json"', '"plugin.json",')},
        ",",
        "comma",
        '"plugin.json"',
    ),
    Fault("syntax-error", {AGENT: AGENT_TEXT.replace('"v1.6",', '"v1.6"')}, '"', "comma", '"v1.6",'),
    Fault(
        "syntax-error", {AGENT: AGENT_TEXT.replace('"name": "Greenhouse"', '"name": Green house')}, "Green"
    ),
    Fault("limit-exceeded", {PLUGIN: "[" * 500}, "[", "nested"),
    Fault(
        "duplicate-key", {AGENT: AGENT_TEXT.replace('"name"', '"name": "Old",\n  "name"')}, '"name"', "line 4"
    ),
    Fault("unreadable-file", {INSTRUCTIONS: "Arrosez à midi".encode("latin-1")}, "instructions.txt", "UTF-8"),
    Fault("unreadable-file", {ENV: "API_URL=https://a.example".encode("utf-16")}, "", "UTF-8"),
    Fault("unreadable-file", with_agent(instructions="$[file('api.yaml')]"), "api.yaml", ".md"),
    Fault("missing-file", action("plugins.json"), '"plugins.json"', "Did you mean", '"plugin.json"'),
    Fault("missing-file", runtime(spec={"url": "specs/api.yaml"}), '"specs/api.yaml"', "", '"api.yaml"'),
    Fault(
        "missing-file",
        with_agent(instructions="$[file('instruction.md')]"),
        "instruction.md",
        "",
        "'instructions.txt'",
    ),
    Fault(
        "missing-file", semantics(static_template={"file": "card.json"}), '"card.json"', severity="warning"
    ),
    Fault("missing-file", {"appPackage/color.png": None}, '"color.png"'),
    Fault("missing-file", capability("EmbeddedKnowledge", files=[{"file": "care.pdf"}]), '"care.pdf"'),
    Fault("missing-file", with_agent(worker_agents=[{"file": "helper.json"}]), '"helper.json"'),
    Fault("file-name-case", action("Plugin.json"), '"Plugin.json"', "Linux", '"plugin.json"'),
    Fault(
        "file-outside-package",
        with_agent(instructions="$[file('../a.txt')]") | {"a.txt": "Help."},
        "../a.txt",
    ),
    Fault(
        "file-outside-package", runtime(spec={"url": "../api.yaml"}) | {"api.yaml": API_TEXT}, '"../api.yaml"'
    ),
    Fault(
        "remote-file",
        runtime(spec={"url": "https://a.example/a.yaml"}),
        '"https://a.example/a.yaml"',
        severity="warning",
    ),
    Fault(
        "wrong-kind-of-file",
        action("other.json") | {"appPackage/other.json": {"openapi": "3.0.0", "info": {}, "paths": {}}},
        '"other.json"',
    ),
    Fault(
        "unknown-property",
        with_agent(instructions=None, instruction="Help."),
        '"instruction"',
        "Did you mean",
        '"instructions"',
    ),
    Fault(
        "unknown-property",
        capability("WebSearch", site=[{"url": "https://a.example"}]),
        '"site"',
        "",
        '"sites"',
    ),
    Fault(
        "unknown-property", function(confirmation={"type": "None"}), '"confirmation"', 'inside "capabilities"'
    ),
    Fault(
        "unknown-property",
        function(states={"disengaging": {}}),
        '"disengaging"',
        "reference",
        severity="warning",
    ),
    Fault(
        "unknown-property", with_plugin("v2.2", capabilities={"localization": {}}), '"localization"', "v2.2"
    ),
    Fault(
        "unknown-property",
        semantics(staticTemplate={"type": "AdaptiveCard", "version": "1.5"}),
        '"staticTemplate"',
    ),
    Fault("unknown-property", runtime(spec={"uri": "api.yaml"}), '"uri"', "", '"url"'),
    Fault(
        "unknown-property",
        with_agent("v1.9", instructions=None, instructons="Help."),
        '"instructons"',
        severity="warning",
    ),
    Fault("missing-property", with_agent(instructions=None), "{", '"instructions"'),
    Fault(
        "missing-property",
        with_plugin(namespace=None, name_for_human=None),
        "{",
        '"name_for_human" and "namespace"',
    ),
    Fault(
        "missing-property",
        secured("None", "[]", login={"type": "http"}) | runtime(auth={"type": "OAuthPluginVault"}),
        '"auth"',
        "reference_id",
    ),
    Fault("missing-property", runtime(spec={}), '"spec"', '"url" or "api_description"'),
    Fault("missing-property", capability("ScenarioModels"), '"name"', '"models"'),
    Fault(
        "missing-property",
        capability("Dataverse", knowledge_sources=[{"skill": "a"}]),
        '"skill"',
        "host_name",
    ),
    Fault("missing-property", capability("Meetings", items_by_id=[{"id": "a"}]), '"id"', "is_series"),
    Fault("missing-property", sharepoint(site_id=GUID, part_type="OneNotePart"), '"part_type"', "part_id"),
    Fault(
        "conflicting-properties",
        with_agent(editorial_answers={"url": "https://a.example", "answers": []}),
        '"answers"',
    ),
    Fault(
        "conflicting-properties",
        semantics(static_template={"file": "c.json", "version": "1.5"})
        | {"appPackage/c.json": {"type": "AdaptiveCard", "version": "1.5"}},
        '"file"',
    ),
    Fault("wrong-type", capability("People", include_related_content="true"), '"true"', "boolean", ": true"),
    Fault("wrong-type", runtime(run_for_functions="listPlants"), '"listPlants"', "an array, not a string"),
    Fault(
        "wrong-type",
        with_agent(
            editorial_answers={
                "answers": [{"question": "a", "answer": "b", "similarity_thresholds": {"min": 0.5, "max": 9}}]
            }
        ),
        "0.5",
        "whole",
    ),
    Fault("invalid-value", capability("Websearch"), '"Websearch"', 'Did you mean "WebSearch"', '"WebSearch"'),
    Fault("invalid-value", capability("Telepathy"), '"Telepathy"', '"GraphicArt"'),
    Fault("invalid-value", runtime(type="OpenAPI"), '"OpenAPI"', "", '"OpenApi"'),
    Fault("invalid-value", parameter(type="object"), '"object"', '"string"'),
    Fault("invalid-value", function(returns={"type": "object"}), '"object"'),
    Fault(
        "invalid-value",
        function(capabilities={"security_info": {"data_handling": ["DataExport"]}}),
        '"DataExport"',
        severity="warning",
    ),
    Fault("invalid-value", sharepoint(site_id="plants"), '"plants"', "GUID"),
    Fault(
        "invalid-value",
        capability("OneDriveAndSharePoint", items_by_url=[{"url": "/sites/a"}]),
        '"/sites/a"',
        "absolute",
    ),
    Fault("invalid-value", capability("Email", shared_mailbox="gardeners"), '"gardeners"', "e-mail"),
    Fault("invalid-value", with_agent(worker_agents=[{"id": GUID}]), f'"{GUID}"', "title id"),
    Fault("invalid-value", app(accentColor="green"), '"green"', "colour"),
    Fault(
        "invalid-value", capability("ScenarioModels", models=[{"id": "a"}, {"id": "a"}]), "{", "twice", '"a"'
    ),
    Fault(
        "text-too-long",
        {INSTRUCTIONS: "a" * 8001},
        "\"$[file('instructions.txt')]\"",
        "8,001 characters with instructions.txt",
    ),
    Fault(
        "text-too-long",
        app(name={"short": "Greenhouse ${{SITE}}"}) | env("SITE=" + "a" * 20),
        '"Greenhouse ${{SITE}}"',
        "31",
    ),
    Fault("text-too-long", with_agent("v1.4", disclaimer={"text": "a" * 501}), f'"{"a" * 501}"', "500"),
    Fault(
        "wrong-item-count",
        with_agent(capabilities=[{"name": "WebSearch", "sites": []}]),
        '"sites"',
        "at least 1",
    ),
    Fault(
        "wrong-item-count",
        capability("Meetings", items_by_id=[{"id": str(n), "is_series": False} for n in range(6)]),
        '"items_by_id"',
        "at most 5",
    ),
    Fault("needs-newer-version", capability("Email", "v1.2"), '"Email"', "v1.3", "/v1.3/schema.json"),
    Fault(
        "needs-newer-version",
        capability("WebSearch", "v1.0", sites=[{"url": "https://a.example"}]),
        '"sites"',
        "v1.2",
        '"v1.2"',
    ),
    Fault(
        "needs-newer-version",
        with_agent("v1.5", conversation_starters=SEVEN_STARTERS),
        '"conversation_starters"',
        "v1.6",
        '"v1.6"',
    ),
    Fault(
        "needs-newer-version",
        function(version="v2.1", capabilities={"security_info": {}}),
        '"security_info"',
        "v2.2",
        '"v2.2"',
    ),
    Fault("needs-newer-version", app(**OLD_APP), '"copilotAgents"', "1.19", '"1.19"'),
    Fault(
        "needs-newer-version",
        with_agent("v1.6", worker_agents=[{"file": "helper.json"}])
        | {"appPackage/helper.json": agent(actions=None)},
        '"file"',
        "v1.7",
    ),
    Fault("unknown-version", with_agent("v1.1"), '"v1.1"', '"v1.2"', '"v1.0"', "error"),
    Fault("unknown-version", {AGENT: agent(version="1.6")}, '"1.6"', "", '"v1.6"'),
    Fault(
        "unknown-version",
        with_agent("v1.9", novelty=True, capabilities=[{"name": "Telepathy"}]),
        '"v1.9"',
        "v1.8",
        severity="info",
    ),
    Fault(
        "schema-url", {AGENT: agent(version="v1.7")}, f'"{agent()["$schema"]}"', "v1.6", "/v1.7/schema.json"
    ),
    Fault("schema-url", {PLUGIN: plugin(**{"$schema": None})}, '"v2.4"', "no", "/plugin/v2.4/schema.json"),
    Fault(
        "retired-key",
        app(copilotAgents=None, copilotExtensions=RETIRED),
        '"copilotExtensions"',
        "",
        '"declarativeAgents"',
    ),
    Fault(
        "retired-key",
        app(copilotAgents=None, copilotExtensions=RETIRED, **OLD_APP),
        '"copilotExtensions"',
        "",
        '"1.19"',
    ),
    Fault("inline-plugin", with_agent(actions=[plugin()]), '"$schema"'),
    Fault("misspelt-variable", api("API_URL", "API_URLS"), "${{API_URLS}}", "API_URL?", "${{API_URL}}"),
    Fault(
        "undefined-variable",
        with_agent(name="${{SITE}}", description="${{SITE}}"),
        "${{SITE}}",
        ".env.dev",
        "SITE=",
    ),
    Fault("undefined-variable", env(url=""), "${{API_URL}}", "empty", severity="warning"),
    Fault(
        "undefined-variable",
        with_agent(name="${{SITE}}") | {ENV: None},
        "${{SITE}}",
        "no .env.dev",
        "API_URL=",
    ),
    Fault(
        "undefined-variable",
        {ENV: "", "m365agents.yml": "provision:\n  - uses: arm/deploy\n"},
        "${{API_URL}}",
        severity="info",
    ),
    Fault(
        "variable-breaks-json", with_agent(name="${{SITE}}") | env('SITE=The "big" one'), "${{SITE}}", "quote"
    ),
    Fault(
        "shadowed-variable",
        {f"{ENV}.user": "API_URL=https://mine.example\n"},
        "API_URL",
        "line 1 of .env.dev",
    ),
    Fault(
        "secret-in-package",
        with_agent(name="${{SECRET_KEY}}") | env("SECRET_KEY=hunter22"),
        "${{SECRET_KEY}}",
    ),
    Fault("malformed-placeholder", api("API_URL", "API-URL"), "${{API-URL}}"),
    Fault("malformed-placeholder", {INSTRUCTIONS: "Call ${{API_URL} now."}, "${{API_URL}"),
    Fault("malformed-placeholder", with_agent(instructions="$[file 'a.txt']"), "$[file 'a.txt']"),
    Fault("placeholder-syntax", with_agent(description="See ${API_URL}"), "${API_URL}", "", "${{API_URL}}"),
    Fault(
        "placeholder-syntax",
        with_agent(instructions="${file('instructions.txt')}"),
        "${file('instructions.txt')}",
        "",
        "$[file(",
    ),
    Fault("unexpanded-placeholder", mcp([TOOL | {"description": "At ${{API_URL}}"}]), "${{API_URL}}"),
    Fault("unexpanded-placeholder", api("Lists plants.", "$[file('a.txt')]"), "$[file('a.txt')]"),
    Fault("unexpanded-placeholder", {INSTRUCTIONS: "Also $[file('a.txt')]"}, "$[file('a.txt')]"),
    Fault(
        "invalid-file-call",
        with_agent(instructions="$[File('instructions.txt')]"),
        "$[File('instructions.txt')]",
        "",
        "$[file(",
    ),
    Fault(
        "invalid-file-call",
        with_agent(instructions='$[file("instructions.txt")]'),
        '$[file(\\"instructions.txt\\")]',
        "",
        "('instructions.txt')",
    ),
    Fault("empty-included-file", {INSTRUCTIONS: ""}, "instructions.txt"),
    Fault("dollar-in-included-file", {INSTRUCTIONS: "Mark dear plants with $$."}, "$$"),
    Fault("backslash-in-path", action(".\\plugin.json"), '".\\\\plugin.json"', "", '"./plugin.json"'),
    Fault("empty-path", action(""), '""'),
    Fault("invalid-value", app(version="1.0"), '"1.0"', "1.0.0"),
    Fault("invalid-value", app(validDomains=["https://a.example"]), '"https://a.example"', "domain"),
    Fault(
        "unexpanded-placeholder", env("HOST=a.example", url="https://${{HOST}}"), "${{API_URL}}", "its value"
    ),
]
