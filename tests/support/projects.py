"""A small valid project, written to disk with whatever a test changes in it."""

import json
import struct
import zlib
from pathlib import Path

SCHEMAS = "https://developer.microsoft.com/json-schemas"
EXAMPLES = Path(__file__).parents[2] / "examples"

MANIFEST = "appPackage/manifest.json"
AGENT = "appPackage/agent.json"
PLUGIN = "appPackage/plugin.json"
API = "appPackage/api.yaml"
INSTRUCTIONS = "appPackage/instructions.txt"
ENV = "env/.env.dev"

API_TEXT = """\
openapi: 3.0.3
info:
  title: Greenhouse
  description: The plants in a greenhouse.
  version: 1.0.0
servers:
  - url: ${{API_URL}}/v1
paths:
  /plants:
    get:
      operationId: listPlants
      description: Lists plants.
      parameters:
        - name: species
          in: query
          description: The species to look for.
          schema:
            type: string
      responses:
        "200":
          description: The plants.
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      $ref: "#/components/schemas/Plant"
  /plants/{plantId}/waterings:
    post:
      operationId: waterPlant
      description: Waters a plant.
      parameters:
        - name: plantId
          in: path
          required: true
          description: The number of the plant.
          schema:
            type: integer
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                litres:
                  type: number
                  description: How many litres of water to give.
      responses:
        "200":
          description: The plant.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Plant"
components:
  schemas:
    Plant:
      type: object
      properties:
        id:
          type: integer
        name:
          type: string
        species:
          type: string
"""


def manifest(**changes):
    return _changed(
        {
            "$schema": f"{SCHEMAS}/teams/v1.24/MicrosoftTeams.schema.json",
            "manifestVersion": "1.24",
            "version": "1.2.0",
            "id": "5b1f0c3e-6a2d-4c8b-9e47-1d2a3b4c5d6e",
            "developer": {
                "name": "Greenhouse",
                "websiteUrl": "https://greenhouse.example",
                "privacyUrl": "https://greenhouse.example/privacy",
                "termsOfUseUrl": "https://greenhouse.example/terms",
            },
            "icons": {"color": "color.png", "outline": "outline.png"},
            "name": {"short": "Greenhouse"},
            "description": {"short": "Looks after plants", "full": "Finds plants and waters them."},
            "accentColor": "#226633",
            "copilotAgents": {"declarativeAgents": [{"id": "greenhouse", "file": "agent.json"}]},
        },
        changes,
    )


def agent(**changes):
    return _changed(
        {
            "$schema": f"{SCHEMAS}/copilot/declarative-agent/v1.6/schema.json",
            "version": "v1.6",
            "name": "Greenhouse",
            "description": "Looks after the plants in a greenhouse.",
            "instructions": "$[file('instructions.txt')]",
            "conversation_starters": [{"title": "Plants", "text": "List the plants in the greenhouse"}],
            "actions": [{"id": "plants", "file": "plugin.json"}],
        },
        changes,
    )


def plugin(**changes):
    return _changed(
        {
            "$schema": f"{SCHEMAS}/copilot/plugin/v2.4/schema.json",
            "schema_version": "v2.4",
            "name_for_human": "Greenhouse",
            "namespace": "greenhouse",
            "description_for_human": "Finds plants and waters them.",
            "functions": [
                {"name": "listPlants", "description": "Lists the plants in the greenhouse, by species."},
                {"name": "waterPlant", "description": "Gives water to one plant."},
            ],
            "runtimes": [
                {
                    "type": "OpenApi",
                    "auth": {"type": "None"},
                    "spec": {"url": "api.yaml"},
                    "run_for_functions": ["listPlants", "waterPlant"],
                }
            ],
        },
        changes,
    )


def png(size):
    """A square, fully transparent image."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", size, size, 8, 6, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(bytes((size * 4 + 1) * size)))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


def write_project(root, files=None):
    """Write the project under `root`. `files` maps paths to JSON values, text, bytes, or None to omit."""
    standard = {
        MANIFEST: manifest(),
        AGENT: agent(),
        PLUGIN: plugin(),
        API: API_TEXT,
        INSTRUCTIONS: "Help people to look after their plants.\n",
        ENV: "API_URL=https://api.greenhouse.example\n",
        "appPackage/color.png": png(192),
        "appPackage/outline.png": png(32),
    }
    write_files(root, standard | (files or {}))
    return root


def write_files(root, files):
    for name, content in files.items():
        if content is not None:
            text = content if isinstance(content, str | bytes) else as_json(content)
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def as_json(value):
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def _changed(standard, changes):
    return {key: value for key, value in (standard | changes).items() if value is not None}
