"""Demands that Microsoft's reference makes of a manifest and its schema leaves out."""

from typing import Any, Final

from cuelight.spec import limits

_GUID: Final = {"format": "uuid"}
_URL: Final = {"format": "uri"}
_ADDRESS: Final = {"format": "email"}
_SHAREPOINT_ITEM: Final = "capabilities/*/OneDriveAndSharePoint/items_by_sharepoint_ids/*"

# From declarative-agent-manifest-1.x. A step is a property, a capability's name, or `*` for the items.
AGENT_DEMANDS: Final[dict[str, dict[str, Any]]] = {
    "": {"required": ["instructions"]},
    "disclaimer": {"additionalProperties": False},
    "disclaimer/text": {"maxLength": limits.DISCLAIMER_LENGTH},
    "conversation_starters/*/depends_on/*/name": {"enum": ["capabilities"]},
    "sensitivity_label/id": _GUID,
    "worker_agents/*/id": {"format": "title-id"},
    "editorial_answers/url": _URL,
    "editorial_answers/answers/*/similarity_thresholds/min": {"type": "integer"},
    "editorial_answers/answers/*/similarity_thresholds/max": {"type": "integer"},
    _SHAREPOINT_ITEM: {"dependencies": {"part_type": ["part_id"]}},
    **{f"{_SHAREPOINT_ITEM}/{key}": _GUID for key in ("site_id", "web_id", "list_id", "unique_id")},
    "capabilities/*/OneDriveAndSharePoint/items_by_url/*/url": _URL,
    "capabilities/*/TeamsMessages/urls/*/url": _URL,
    "capabilities/*/Email/shared_mailbox": _ADDRESS,
    "capabilities/*/Email/group_mailboxes/*": _ADDRESS,
    "capabilities/*/Meetings/items_by_id": {"maxItems": limits.MEETINGS},
    "capabilities/*/ScenarioModels": {"required": ["models"]},
    "capabilities/*/Dataverse/knowledge_sources/*": {"required": ["host_name"]},
    "capabilities/*/Dataverse/knowledge_sources/*/tables/*": {"required": ["table_name"]},
    "capabilities/*/EmbeddedKnowledge/files": {"maxItems": limits.EMBEDDED_FILES},
}

# The app manifest's schema says these in its descriptions only.
APP_DEMANDS: Final[dict[str, dict[str, Any]]] = {
    "version": {"format": "semver"},
    "validDomains/*": {"format": "domain"},
}


def amend(root: dict[str, Any], demands_by_path: dict[str, dict[str, Any]]) -> None:
    for path, demands in demands_by_path.items():
        schema = root
        for step in filter(None, path.split("/")):
            children = schema.get("properties", {}) | schema.get("variants", {}).get("cases", {})
            # What this version lacks leads to a throwaway.
            schema = schema.get("items", {}) if step == "*" else children.get(step, {})
        required = [*schema.get("required", ()), *demands.get("required", ())]
        schema |= demands | ({"required": required} if required else {})
