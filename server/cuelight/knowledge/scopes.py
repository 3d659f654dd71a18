"""What a capability's declaration lets it see, in words for the card and as a test for documents."""

import re
from collections.abc import Iterator
from typing import TypeAlias
from urllib.parse import unquote

from attrs import frozen

from cuelight.project.model import Capability
from cuelight.syntax.tree import Node

Address: TypeAlias = tuple[str, ...]

# The parts of a URL that do not change which content it names, SharePoint's sharing links included.
_DECORATION = re.compile(r"^https?://(?:www\.)?|/:\w:/r(?=/)|/forms/\w+\.aspx|[?#].*", re.IGNORECASE)
_SHAREPOINT_IDS = {
    "site_id": "Site",
    "web_id": "Web",
    "list_id": "List",
    "unique_id": "Item",
    "part_id": "Part",
}
_CONNECTOR_FILTERS = {
    "items_by_external_id": ("item_id", "items"),
    "items_by_path": ("path", "paths"),
    "items_by_container_name": ("container_name", "containers"),
    "items_by_external_url": ("url", "item URLs"),
    "items_by_container_url": ("container_url", "container URLs"),
}


@frozen
class ItemFilter:
    """Narrows a connection. An item is a file: its id is its name, and its containers are its folders."""

    ids: frozenset[Address]
    paths: frozenset[Address]
    containers: frozenset[Address]

    def passes(self, path: Address) -> bool:
        return (
            any((name,) in self.ids for file in path[-1:] for name in (file, file.rpartition(".")[0]))
            or any(path[: len(prefix)] == prefix for prefix in self.paths)
            or any((folder,) in self.containers for folder in path[:-1])
        )


@frozen
class Scope:
    """One site, folder, connection, mailbox, chat, meeting or table that a capability declares."""

    description: str
    name: str
    """What cuelight.toml calls it. It keeps the manifest's placeholders, so it is safe to write there."""
    addresses: frozenset[Address]
    """The name as written and as expanded, and its short form where it has one."""
    items: ItemFilter | None = None

    def contains(self, address: Address) -> bool:
        return any(address[: len(own)] == own for own in self.addresses)

    def overlaps(self, address: Address) -> bool:
        return self.contains(address) or any(own[: len(address)] == address for own in self.addresses)

    def admits(self, address: Address) -> bool:
        return self.contains(address) and (self.items is None or self.items.passes(address[1:]))


def address_of(name: str) -> Address:
    """A place as path segments, so that /sites/hr holds /sites/HR/Pay but not /sites/hr-archive."""
    return tuple(part.strip() for part in unquote(_DECORATION.sub("", name)).casefold().split("/") if part)


def describe_scope(capability: Capability) -> list[str]:
    """One line for each part of the declared scope. With no line, the whole source is open."""
    node = capability.node
    lines = [scope.description for scope in declared_scopes(capability)]
    lines += [f"File: {file['file'].text}" for file in node["files"] if file["file"].text]
    lines += [f"Model: {model['id'].text}" for model in node["models"] if model["id"].text]
    if snapshot := node["embedded_resource_snapshot_id"].text:
        lines.append(f"Snapshot: {snapshot}")
    if node["include_related_content"].value is True:
        lines.append("Related documents, e-mail and Teams messages are included")
    return lines


def declared_scopes(capability: Capability) -> list[Scope]:
    node = capability.node
    match capability.name:
        case "WebSearch":
            return _listed("Site", node["sites"], "url")
        case "OneDriveAndSharePoint":
            by_id = map(_sharepoint_item, node["items_by_sharepoint_ids"])
            return [*_listed("Url", node["items_by_url"], "url"), *filter(None, by_id)]
        case "GraphConnectors":
            return [_connection(entry) for entry in node["connections"] if entry["connection_id"].text]
        case "TeamsMessages":
            return _listed("Url", node["urls"], "url")
        case "Meetings":
            return [
                _scope(f"{'Series' if item['is_series'].value else 'Meeting'}: {item['id'].text}", item["id"])
                for item in node["items_by_id"]
                if item["id"].text
            ]
        case "Email":
            return list(_mailboxes(node))
        case "Dataverse":
            return [scope for source in node["knowledge_sources"] for scope in _tables(source)]
    return []


def unapplied_filters(capability: Capability) -> list[str]:
    """The parts of the scope that need facts which only the real service has."""
    return sorted(
        {
            key
            for entry in (*capability.node["connections"], *capability.node["items_by_sharepoint_ids"])
            for key in (
                "additional_search_terms",
                "items_by_external_url",
                "items_by_container_url",
                "search_associated_sites",
            )
            if entry[key].value
        }
    )


def _scope(description: str, *path: Node, items: ItemFilter | None = None) -> Scope:
    written = [node.expansion.written if node.expansion else node.text for node in path]
    forms = (written, [node.text for node in path], [node.revealed for node in path])
    names = [name for form in forms for name in ("/".join(form), form[-1])]
    return Scope(description, names[0], frozenset(filter(None, map(address_of, names))), items)


def _listed(label: str, entries: Node, key: str) -> list[Scope]:
    return [_scope(f"{label}: {entry[key].text}", entry[key]) for entry in entries if entry[key].text]


def _sharepoint_item(item: Node) -> Scope | None:
    given = {label: item[key] for key, label in _SHAREPOINT_IDS.items() if item[key].text}
    if not given:
        return None
    description = ", ".join(f"{label}Id: {node.text}" for label, node in given.items())
    if item["search_associated_sites"].value is True:
        description += ", with its associated sites"
    return _scope(description, list(given.values())[-1])


def _filter_values(connection: Node, key: str) -> list[Node]:
    member, _ = _CONNECTOR_FILTERS[key]
    return [entry[member] for entry in connection[key] if entry[member].text]


def _connection(entry: Node) -> Scope:
    parts = [f"ConnectionId: {entry['connection_id'].text}"]
    for key, (_, label) in _CONNECTOR_FILTERS.items():
        if values := _filter_values(entry, key):
            parts.append(f"{label}: {', '.join(value.text for value in values)}")
    if terms := entry["additional_search_terms"].text:
        parts.append(f"search terms: {terms}")
    filters = [
        frozenset(address_of(value.revealed) for value in _filter_values(entry, key))
        for key in ("items_by_external_id", "items_by_path", "items_by_container_name")
    ]
    items = ItemFilter(*filters) if any(filters) else None
    return _scope("; ".join(parts), entry["connection_id"], items=items)


def _mailboxes(node: Node) -> Iterator[Scope]:
    shared = node["shared_mailbox"]
    folders = [folder["folder_id"] for folder in node["folders"] if folder["folder_id"].text]
    for folder in folders:
        if shared.text:
            yield _scope(f"Folder: {folder.text}, in the shared mailbox {shared.text}", shared, folder)
        else:
            yield _scope(f"Folder: {folder.text}", folder)
    if shared.text and not folders:
        yield _scope(f"Shared mailbox: {shared.text}", shared)
    for group in node["group_mailboxes"]:
        if group.text:
            yield _scope(f"Group mailbox: {group.text}", group)


def _tables(source: Node) -> Iterator[Scope]:
    host = source["host_name"]
    where = host.text + (f", skill {source['skill'].text}" if source["skill"].text else "")
    tables = [table["table_name"] for table in source["tables"] if table["table_name"].text]
    for table in tables:
        yield _scope(f"Table: {table.text}, at {where}", host, table)
    if host.text and not tables:
        yield _scope(f"Host: {where}", host)
