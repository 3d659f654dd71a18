"""Which schemas Microsoft publishes, and the one that applies to a file."""

import json
import re
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any, Final

from cuelight.spec.amendments import AGENT_DEMANDS, APP_DEMANDS, amend
from cuelight.spec.repairs import repaired

_FOLDER: Final = Path(__file__).with_name("schemas")
_ADDRESS: Final = "https://developer.microsoft.com/json-schemas"
_NUMBERED: Final = re.compile(r"v?([0-9]{1,4})\.([0-9]{1,4})")

PREVIEW: Final = "devPreview"


class Kind(StrEnum):
    """A kind of file that has a schema. The values are those of a project's file roles."""

    MANIFEST = "app manifest"
    AGENT = "agent manifest"
    PLUGIN = "plugin manifest"
    LANGUAGE = "language file"
    RENDERING_TEMPLATE = "response rendering template"


VERSION_KEYS: Final = {Kind.MANIFEST: "manifestVersion", Kind.AGENT: "version", Kind.PLUGIN: "schema_version"}
"""The other kinds go by the version of their app manifest."""

_PLACES: Final = {
    Kind.MANIFEST: ("teams", "MicrosoftTeams.schema.json"),
    Kind.AGENT: ("copilot/declarative-agent", "schema.json"),
    Kind.PLUGIN: ("copilot/plugin", "schema.json"),
    Kind.LANGUAGE: ("teams", "MicrosoftTeams.Localization.schema.json"),
    Kind.RENDERING_TEMPLATE: ("teams", "MicrosoftTeams.ResponseRenderingTemplate.schema.json"),
}


def version_number(version: str) -> tuple[int, int] | None:
    """`v1.8` and `1.8` as (1, 8)."""
    found = _NUMBERED.fullmatch(version)
    return (int(found[1]), int(found[2])) if found else None


@cache
def versions(kind: Kind) -> tuple[str, ...]:
    """The numbered versions, oldest first, spelt as files spell them."""
    folder, name = _PLACES[kind]
    found = [path.parent.name for path in (_FOLDER / folder).glob(f"v[0-9]*/{name}")]
    if not found:
        raise FileNotFoundError(f"Microsoft's schemas are missing from {_FOLDER}. Install Cuelight again.")
    found.sort(key=lambda version: version_number(version) or (0, 0))
    return tuple(version.removeprefix("v") if folder == "teams" else version for version in found)


def is_published(kind: Kind, version: str) -> bool:
    return version in versions(kind) or (version == PREVIEW and _PLACES[kind][0] == "teams")


def is_newer_than_known(kind: Kind, version: str) -> bool:
    newest = versions(kind)[-1]
    spelt_alike = version.startswith("v") == newest.startswith("v")
    return spelt_alike and (version_number(version) or (0, 0)) > (version_number(newest) or (0, 0))


def nearest_version(kind: Kind, version: str) -> str:
    """The version itself if it is published, else the last one before it, else the oldest."""
    if is_published(kind, version):
        return version
    number = version_number(version) or (0, 0)
    earlier = [known for known in versions(kind) if (version_number(known) or (0, 0)) <= number]
    return earlier[-1] if earlier else versions(kind)[0]


def schema_url(kind: Kind, version: str) -> str:
    return f"{_ADDRESS}/{_relative_path(kind, version)}"


def version_in_url(kind: Kind, url: str) -> str:
    """The version that a `$schema` address names, spelt as files spell it. Empty when it names none."""
    found = re.search(r"/(?:v([0-9]+\.[0-9]+)|v?devpreview)/", url, re.IGNORECASE)
    if not found:
        return ""
    if not found[1]:
        return PREVIEW
    return found[1] if _PLACES[kind][0] == "teams" else f"v{found[1]}"


def schema_for(kind: Kind | str, version: str) -> dict[str, Any]:
    """The nearest schema, with no `$ref`s and its defects mended. It is shared: do not change it."""
    kind = Kind(kind)
    return _load(kind, nearest_version(kind, version))


@cache
def _load(kind: Kind, version: str) -> dict[str, Any]:
    schema = repaired(json.loads((_FOLDER / _relative_path(kind, version)).read_bytes()))
    amend(schema, {Kind.AGENT: AGENT_DEMANDS, Kind.MANIFEST: APP_DEMANDS}.get(kind, {}))
    return schema


def _relative_path(kind: Kind, version: str) -> str:
    folder, name = _PLACES[kind]
    label = "vDevPreview" if version == PREVIEW else "v" + version.removeprefix("v")
    return f"{folder}/{label}/{name}"
