"""Large projects, made from a seed so that no run is tuned to its input."""

import random
from pathlib import Path

import yaml

from support.projects import AGENT, API, PLUGIN, agent, plugin, write_project

_NOUN_TEXT = """
invoice ticket shipment patient course vehicle contract recipe booking employee supplier warehouse policy
claim payment survey campaign asset permit lease meter route sensor donor grant exam parcel harvest
vessel tenant audit batch refund license incident quote roster sample venue visitor
"""
_QUALIFIER_TEXT = "draft archived regional pending urgent annual shared external overdue trial seasonal bulk"
NOUNS, QUALIFIERS = _NOUN_TEXT.split(), _QUALIFIER_TEXT.split()
VERBS = {"list": "get", "create": "post", "update": "put", "cancel": "delete"}


def many_functions(root: Path, actions: int, functions: int, seed: int) -> Path:
    """An agent whose functions are spread evenly over its actions. The first action is in PLUGIN."""
    operations = _operations(functions, random.Random(seed))
    files: dict[str, object] = {}
    listed = []
    for index in range(actions):
        own = operations[index::actions]
        plugin_file, api_file = (
            (PLUGIN, API) if index == 0 else (f"appPackage/plugin{index}.json", f"appPackage/api{index}.yaml")
        )
        files |= {plugin_file: _plugin(own, Path(api_file).name, index), api_file: _api(own)}
        listed.append({"id": f"action{index}", "file": Path(plugin_file).name})
    return write_project(root, files | {AGENT: agent(actions=listed)})


def large_specification(root: Path, megabytes: float, seed: int) -> Path:
    """A plugin that uses five operations of a specification of about this size."""
    operations = _operations(5, random.Random(seed))
    count = int(megabytes * 1e6 / (len(_api(operations)) / 5)) + 1
    while len(api := _api(operations := _operations(count, random.Random(seed)))) < megabytes * 1e6:
        count += count // 10 + 1
    return write_project(root, {PLUGIN: _plugin(operations[:5], "api.yaml", 0), API: api})


def many_projects(root: Path, count: int, seed: int) -> Path:
    for index in range(count):
        many_functions(root / f"project{index}", 1, 5, seed + index)
    return root


def prompts(count: int, seed: int) -> list[str]:
    chance = random.Random(seed)
    forms = ("show me the {} {}s from week {}", "please cancel {} {} {}", "I need a new {} {} for {} people")
    return [
        chance.choice(forms).format(
            chance.choice(QUALIFIERS), chance.choice(NOUNS), chance.randrange(100_000)
        )
        for _ in range(count)
    ]


def _operations(count: int, chance: random.Random) -> list[tuple[str, str, str, str]]:
    """Each as its id, verb, qualifier and noun."""
    kinds = [(verb, qualifier, noun) for verb in VERBS for qualifier in QUALIFIERS for noun in NOUNS]
    chance.shuffle(kinds)
    chosen = ((index // len(kinds), *kinds[index % len(kinds)]) for index in range(count))
    return [
        (f"{verb}{kind.title()}{noun.title()}{lap or ''}", verb, kind, noun)
        for lap, verb, kind, noun in chosen
    ]


def _plugin(operations: list[tuple[str, str, str, str]], api_file: str, index: int) -> object:
    functions = [
        {"name": name, "description": f"{verb.title()}s {kind} {noun} records."}
        for name, verb, kind, noun in operations
    ]
    names = [function["name"] for function in functions]
    runtime = {
        "type": "OpenApi",
        "auth": {"type": "None"},
        "spec": {"url": api_file},
        "run_for_functions": names,
    }
    return plugin(namespace=f"records{index}", functions=functions, runtimes=[runtime])


def _api(operations: list[tuple[str, str, str, str]]) -> str:
    paths, schemas = {}, {}
    for name, verb, kind, noun in operations:
        fields = ("name", "status", "owner", "note")
        schemas[name] = {
            "type": "object",
            "properties": {f: {"type": "string", "description": f"The {f} of the {noun}."} for f in fields},
        }
        content = {"application/json": {"schema": {"$ref": f"#/components/schemas/{name}"}}}
        number = {
            "name": "number",
            "in": "query",
            "description": f"The number of the {noun}.",
            "schema": {"type": "integer"},
        }
        paths[f"/{name}"] = {
            VERBS[verb]: {
                "operationId": name,
                "description": f"{verb.title()}s {kind} {noun} records.",
                "parameters": [number],
                "responses": {"200": {"description": "Done.", "content": content}},
            }
        }
    document = {
        "openapi": "3.0.3",
        "info": {"title": "Records", "description": "Business records.", "version": "1.0.0"},
        "servers": [{"url": "https://records.example"}],
        "paths": paths,
        "components": {"schemas": schemas},
    }
    return yaml.dump(document, Dumper=yaml.CSafeDumper, sort_keys=False)
