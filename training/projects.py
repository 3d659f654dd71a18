"""Turns an invented agent into a real project, so that training sees what the product sees."""

import json
import tempfile
from pathlib import Path
from typing import Any

from corpus import AgentSpec, FunctionSpec

from cuelight.project.model import Agent
from cuelight.project.workspace import load_project


def load_agent(spec: AgentSpec) -> Agent:
    actions = list(dict.fromkeys(function.action for function in spec.functions))
    files: dict[str, Any] = {
        "manifest.json": {
            "manifestVersion": "1.24",
            "copilotAgents": {"declarativeAgents": [{"id": "agent", "file": "agent.json"}]},
        },
        "agent.json": {
            "version": "v1.6",
            "name": spec.name,
            "description": spec.description,
            "instructions": "\n".join(spec.instructions) or "Be helpful.",
            "conversation_starters": [{"text": text} for text in spec.starters],
            "actions": [{"id": f"action{n}", "file": f"plugin{n}.json"} for n in range(len(actions))],
        },
    }
    for number, action in enumerate(actions):
        functions = [function for function in spec.functions if function.action == action]
        files[f"plugin{number}.json"] = _plugin(action, functions)
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_text(json.dumps(content), encoding="utf-8")
        agent = load_project(Path(folder)).agent
    assert agent
    assert len(agent.functions) == len(spec.functions), spec.name
    return agent


def _plugin(action: tuple[str, str], functions: list[FunctionSpec]) -> dict[str, Any]:
    tools = [
        {"name": function.name, "description": function.description, "inputSchema": function.schema}
        for function in functions
        if function.method == "TOOL"
    ]
    paths = {f"/{f.name}": {f.method.lower(): _operation(f)} for f in functions if f.method != "TOOL"}
    api = json.dumps({"openapi": "3.0.3", "paths": paths})
    return {
        "schema_version": "v2.4",
        "name_for_human": action[0],
        "description_for_human": action[1],
        "functions": [{"name": function.name, "description": function.description} for function in functions],
        "runtimes": [
            {"type": "OpenApi", "spec": {"api_description": api}},
            {"type": "RemoteMCPServer", "spec": {"mcp_tool_description": {"tools": tools}}},
        ],
    }


def _operation(function: FunctionSpec) -> dict[str, Any]:
    response = {"type": "object", "properties": {name: {"type": "string"} for name in function.fields}}
    return {
        "operationId": function.name,
        "parameters": [
            {"name": name, "in": "query", "required": name in function.schema["required"], "schema": schema}
            for name, schema in function.schema["properties"].items()
        ],
        "responses": {"200": {"content": {"application/json": {"schema": response}}}},
    }
