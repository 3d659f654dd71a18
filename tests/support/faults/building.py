"""Variants of the small project. Each function gives the files that differ."""

import json
import struct
import zlib

from support.projects import (
    AGENT,
    API,
    API_TEXT,
    ENV,
    MANIFEST,
    PLUGIN,
    SCHEMAS,
    agent,
    as_json,
    manifest,
    plugin,
)

GUID = "0d6a3c1e-2b4f-4a57-8c9d-3e5f7a9b1c2d"
TOOLS = "appPackage/tools.json"
CONFIG = "cuelight.toml"
EVALS = "evals/evals.json"
TOOL = {"name": "forecast", "description": "Tells the weather.", "inputSchema": {"type": "object"}}


def as_windows_saves(files):
    """The whole project with byte order marks and CRLF."""
    whole = {MANIFEST: manifest(), AGENT: agent(), PLUGIN: plugin(), API: API_TEXT} | files
    texts = {
        name: as_json(value) if isinstance(value, dict | list) else value for name, value in whole.items()
    }
    return {
        name: "\ufeff" + text.replace("\n", "\r\n") if isinstance(text, str) else text
        for name, text in texts.items()
    }


def app(**changes):
    return {MANIFEST: manifest(**changes)}


def with_agent(version="v1.8", **changes):
    url = f"{SCHEMAS}/copilot/declarative-agent/{version}/schema.json"
    return {AGENT: agent(**{"$schema": url, "version": version} | changes)}


def capability(name, version="v1.8", **scope):
    return with_agent(version, capabilities=[{"name": name, **scope}])


def with_plugin(version="v2.4", **changes):
    url = f"{SCHEMAS}/copilot/plugin/{version}/schema.json"
    return {PLUGIN: plugin(**{"$schema": url, "schema_version": version} | changes)}


def function(index=0, version="v2.4", **changes):
    functions = plugin()["functions"]
    functions[index] = _without_none(functions[index] | changes)
    return with_plugin(version, functions=functions)


def runtime(version="v2.4", **changes):
    return with_plugin(version, runtimes=[_without_none(plugin()["runtimes"][0] | changes)])


def parameter(**schema):
    return function(parameters={"properties": {"species": {"description": "The species.", **schema}}})


def semantics(data_path="$.results", **changes):
    return function(capabilities={"response_semantics": {"data_path": data_path, **changes}})


def card(*body, data_path="$.results", **changes):
    template = {"type": "AdaptiveCard", "version": "1.5", "body": list(body)} | changes
    return semantics(data_path, static_template=_without_none(template))


def text_block(text, **more):
    return {"type": "TextBlock", "text": text, **more}


def api(*pairs, tail=""):
    """The OpenAPI file with each old text, new text in turn replaced once."""
    text = API_TEXT
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return {API: text + tail}


def secured(auth, security="[{login: []}]", **schemes):
    vault = {"type": auth} | ({} if auth == "None" else {"reference_id": "registration"})
    return runtime(auth=vault) | api(tail=f"  securitySchemes: {json.dumps(schemes)}\nsecurity: {security}\n")


def env(*lines, url="https://api.greenhouse.example"):
    return {ENV: "".join(f"{line}\n" for line in (f"API_URL={url}", *lines))}


def mcp(tools=(TOOL,), functions=({"name": "forecast", "description": "Tells the weather."},), **changes):
    spec = {"url": "https://mcp.greenhouse.example", "mcp_tool_description": {"file": "tools.json"}}
    entry = {
        "type": "RemoteMCPServer",
        "auth": {"type": "None"},
        "spec": spec,
        "run_for_functions": ["forecast"],
    }
    runtimes = [_without_none(entry | changes)]
    return with_plugin(functions=list(functions), runtimes=runtimes) | {TOOLS: {"tools": list(tools)}}


def language(keys):
    texts = {"name.short": "Serre", "description.short": "Plantes", "description.full": "Les plantes."}
    return _without_none(texts | {"name.full": "La serre", "localizationKeys": keys})


def localized(english, french, name="[[title]]", **info):
    languages = {"defaultLanguageTag": "en", "defaultLanguageFile": "en.json"}
    languages["additionalLanguages"] = [{"languageTag": "fr", "file": "fr.json"}]
    files = {"appPackage/en.json": language(english), "appPackage/fr.json": language(french)}
    return app(localizationInfo=_without_none(languages | info)) | with_agent(name=name) | files


def command(**changes):
    species = {"name": "species", "title": "Species", "description": "The species."}
    standard = {
        "id": "listPlants",
        "title": "Plants",
        "description": "Lists plants.",
        "parameters": [species],
    }
    return _without_none(standard | changes)


def extension(*commands, **changes):
    entry = _without_none({"botId": GUID, "commands": list(commands or [command()])} | changes)
    return app(copilotAgents=None, composeExtensions=[entry]) | {AGENT: None, PLUGIN: None}


def api_extension(template=None, **changes):
    standard = {
        "version": "1.0",
        "jsonPath": "$.results",
        "responseLayout": "list",
        "responseCardTemplate": {"type": "AdaptiveCard", "version": "1.5", "body": [text_block("${name}")]},
        "previewCardTemplate": {"title": "${name}"},
    }
    only = command(**{"apiResponseRenderingTemplateFile": "template.json"} | changes)
    files = extension(only, botId=None, composeExtensionType="apiBased", apiSpecificationFile="api.yaml")
    return files | {"appPackage/template.json": standard | (template or {})}


def expecting(**expectation):
    return suite({"prompt": "List the plants", "extensions": {"cuelight": expectation}})


def suite(*items):
    return {EVALS: {"schemaVersion": "1.2.0", "items": list(items)}}


def image(rows, colour_type=6, size=32, extra=()):
    """A PNG from its filtered rows."""
    header = struct.pack(">IIBBBBB", size, size, 8, colour_type, 0, 0, 0)
    chunks = [(b"IHDR", header), *extra, (b"IDAT", zlib.compress(b"".join(rows))), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks
    )


def _without_none(members):
    return {key: value for key, value in members.items() if value is not None}
