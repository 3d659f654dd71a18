from cuelight.project.workspace import load_project
from support.projects import AGENT, API, MANIFEST, PLUGIN, agent, manifest, plugin, write_project

OPEN_RUNTIME = [{"type": "OpenApi", "auth": {"type": "None"}, "spec": {"url": "api.yaml"}}]


def functions(root, files):
    return {function.name: function for function in load_project(write_project(root, files)).agent.functions}


def only_function(root, api):
    [function] = functions(root, {API: api, PLUGIN: plugin(functions=None, runtimes=OPEN_RUNTIME)}).values()
    return function


def test_body_properties_stand_beside_the_other_parameters(tmp_path):
    function = functions(tmp_path, {})["waterPlant"]
    assert (list(function.input_schema["properties"]), function.input_schema["required"]) == (
        ["plantId", "litres"],
        ["plantId"],
    )
    assert function.operation.server_url() == "https://api.greenhouse.example/v1"
    assert list(function.output_schema["properties"]) == ["id", "name", "species"]


def test_swagger_2_gives_the_same_view(tmp_path):
    parameters = [
        {
            "name": "tags",
            "in": "query",
            "type": "array",
            "items": {"type": "string"},
            "collectionFormat": "pipes",
        },
        {"name": "plant", "in": "body", "schema": {"$ref": "#/definitions/Plant"}},
    ]
    operation = {
        "operationId": "add",
        "summary": "Adds.",
        "parameters": parameters,
        "responses": {"201": {"schema": {"type": "integer"}}},
    }
    api = {
        "swagger": "2.0",
        "host": "plants.example",
        "basePath": "/v2",
        "paths": {"/plants": {"post": operation}},
        "definitions": {"Plant": {"required": ["name"], "properties": {"name": {"type": "string"}}}},
    }
    function = only_function(tmp_path, api)
    assert [(p.name, p.location, p.style, p.required) for p in function.operation.parameters] == [
        ("tags", "query", "pipeDelimited", False),
        ("name", "body", "form", True),
    ]
    assert (function.description, function.operation.server_url()) == ("Adds.", "https://plants.example/v2")
    assert (function.operation.success[0], function.output_schema) == (201, {"type": "integer"})


def test_references_are_inlined_and_cycles_left_open(tmp_path):
    plant = {"$ref": "#/components/schemas/a~1plant"}
    response = {"content": {"application/json": {"schema": {**plant, "description": "Mine."}}}}
    api = {
        "openapi": "3.1.0",
        "paths": {"/": {"get": {"operationId": "read", "responses": {"200": response}}}},
        "components": {
            "schemas": {
                "a/plant": {
                    "allOf": [
                        {"properties": {"parent": plant}},
                        {"properties": {"loop": {"$ref": "#/components/schemas/loop"}}},
                    ]
                },
                "loop": {"$ref": "#/components/schemas/loop"},
            }
        },
    }
    assert only_function(tmp_path, api).output_schema == {
        "description": "Mine.",
        "properties": {"parent": {}, "loop": {}},
    }


def test_pinned_tools_are_read_under_either_key(tmp_path):
    tool = {
        "name": "mist",
        "description": "Mists.",
        "inputSchema": {"properties": {"bed": {"type": "string"}}},
    }
    spec = {"url": "https://plants.example/mcp", "x-mcp_tool_description": {"file": "tools.json"}}
    runtime = {"type": "RemoteMCPServer", "auth": {"type": "None"}, "spec": spec}
    files = {
        PLUGIN: plugin(functions=[{"name": "mist"}], runtimes=[runtime]),
        "appPackage/tools.json": {"tools": [tool]},
    }
    function = functions(tmp_path, files)["mist"]
    assert (function.description, list(function.input_schema["properties"])) == ("Mists.", ["bed"])


def test_search_commands_are_a_message_extensions_functions(tmp_path):
    parameter = {"name": "height", "title": "Height", "inputType": "number"}
    commands = [
        {
            "id": "find",
            "title": "Find",
            "description": "Short",
            "semanticDescription": "Long",
            "parameters": [parameter],
        },
        {"id": "share", "title": "Share", "type": "action"},
    ]
    found = functions(
        tmp_path,
        {
            MANIFEST: manifest(copilotAgents=None, composeExtensions=[{"commands": commands}]),
            "appPackage/agent.json": None,
            PLUGIN: None,
        },
    )
    assert (list(found), found["find"].description) == (["find"], "Long")
    assert found["find"].input_schema["properties"]["height"]["type"] == "number"


def test_a_starter_is_offered_once_and_only_when_its_capabilities_are_declared(tmp_path):
    needs_mail = {"text": "Mail", "depends_on": [{"name": "capabilities", "id": "Email"}]}
    files = {
        AGENT: agent(conversation_starters=[{"text": "List"}, needs_mail]),
        PLUGIN: plugin(capabilities={"conversation_starters": [{"text": "List"}, {"text": "Water"}]}),
    }
    offered = load_project(write_project(tmp_path, files)).agent.offered_starters
    assert [starter.text for starter in offered] == ["List", "Water"]
