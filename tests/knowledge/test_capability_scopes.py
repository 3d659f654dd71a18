import json

import pytest

from cuelight.knowledge.scopes import describe_scope
from support import projects
from support.knowledge import agent_with

HR = "https://farm.sharepoint.com/sites/hr"


@pytest.mark.parametrize(
    ("name", "declared", "lines"),
    [
        ("WebSearch", {}, []),
        ("WebSearch", {"sites": [{"url": "https://farm.example"}]}, ["Site: https://farm.example"]),
        (
            "OneDriveAndSharePoint",
            {
                "items_by_url": [{"url": HR}],
                "items_by_sharepoint_ids": [
                    {"site_id": "s", "list_id": "l", "search_associated_sites": True}
                ],
            },
            [f"Url: {HR}", "SiteId: s, ListId: l, with its associated sites"],
        ),
        (
            "GraphConnectors",
            {
                "connections": [
                    {
                        "connection_id": "kb",
                        "additional_search_terms": "a:b",
                        "items_by_path": [{"path": "/x"}],
                    }
                ]
            },
            ["ConnectionId: kb; paths: /x; search terms: a:b"],
        ),
        (
            "Dataverse",
            {"knowledge_sources": [{"host_name": "org", "skill": "s", "tables": [{"table_name": "lead"}]}]},
            ["Table: lead, at org, skill s"],
        ),
        ("TeamsMessages", {"urls": [{"url": "https://teams.example/c"}]}, ["Url: https://teams.example/c"]),
        (
            "Email",
            {"shared_mailbox": "a@b.c", "folders": [{"folder_id": "Inbox"}], "group_mailboxes": ["g@b.c"]},
            ["Folder: Inbox, in the shared mailbox a@b.c", "Group mailbox: g@b.c"],
        ),
        (
            "People",
            {"include_related_content": True},
            ["Related documents, e-mail and Teams messages are included"],
        ),
        ("ScenarioModels", {"models": [{"id": "m"}]}, ["Model: m"]),
        ("Meetings", {"items_by_id": [{"id": "1", "is_series": True}]}, ["Series: 1"]),
        ("EmbeddedKnowledge", {"files": [{"file": "a.txt"}]}, ["File: a.txt"]),
        ("EmbeddedKnowledge", {"embedded_resource_snapshot_id": "7"}, ["Snapshot: 7"]),
        ("Email", {"folders": "Inbox", "group_mailboxes": [3, None]}, []),
    ],
)
def test_the_card_describes_the_scope(tmp_path, name, declared, lines):
    [capability] = agent_with(tmp_path, [{"name": name, **declared}]).agent.capabilities
    assert describe_scope(capability) == lines


@pytest.fixture
def found(tmp_path, knowledge):
    """The files that a search returns when each of `files` holds the answer, and the search's log."""

    def search(capability, places, files, **more_files):
        config = f"[knowledge.{capability['name']}.scopes]\n"
        config += "".join(f"{json.dumps(place)} = {json.dumps(folder)}\n" for place, folder in places.items())
        project = agent_with(
            tmp_path, [capability], config, dict.fromkeys(files, "Prune roses in March.") | more_files
        )
        use = knowledge.search(project, project.agent.capabilities[0], "when to prune roses")
        return {passage.source.relative_to(tmp_path).as_posix() for passage in use.results}, "\n".join(
            use.log
        )

    return search


def sharepoint(*urls):
    return {"name": "OneDriveAndSharePoint", "items_by_url": [{"url": url} for url in urls]}


def test_a_site_outside_the_scope_is_left_out_and_the_log_says_why(found):
    files, log = found(sharepoint(HR), {HR: "hr", f"{HR}-archive": "old"}, ["hr/a.txt", "old/b.txt"])
    assert files == {"hr/a.txt"}
    assert f"Left out old/b.txt: {HR}-archive is outside the declared scope." in log


def test_a_declared_folder_narrows_a_mapped_site(found):
    declared = sharepoint("https://FARM.sharepoint.com/:f:/r/sites/hr/Shared%20Documents/Pay/?web=1")
    files, log = found(declared, {HR: "hr"}, ["hr/Shared Documents/Pay/a.txt", "hr/Shared Documents/b.txt"])
    assert files == {"hr/Shared Documents/Pay/a.txt"}
    assert "b.txt: the declared scope covers only another part" in log


def test_a_folder_inside_another_stand_in_belongs_to_its_own_site(found):
    files, _ = found(
        sharepoint(HR), {HR: "all", "https://other.example": "all/other"}, ["all/a.txt", "all/other/b.txt"]
    )
    assert files == {"all/a.txt"}


def test_with_no_declared_scope_every_site_is_open(found):
    files, _ = found(sharepoint(), {HR: "hr", "https://other.example": "other"}, ["hr/a.txt", "other/b.txt"])
    assert files == {"hr/a.txt", "other/b.txt"}


@pytest.mark.parametrize(("value", "key"), [("", "${{SITE}}"), (HR, "${{SITE}}"), (HR, HR)])
def test_a_scope_in_a_variable_is_mapped_by_its_name_or_its_value(found, value, key):
    files, _ = found(sharepoint("${{SITE}}"), {key: "hr"}, ["hr/a.txt"], **{projects.ENV: f"SITE={value}\n"})
    assert files == {"hr/a.txt"}


def test_the_log_names_a_scope_that_has_no_folder(found):
    _, log = found(sharepoint(HR, "https://other.example"), {HR: "hr"}, ["hr/a.txt"])
    assert "Nothing stands in for this part of the scope: Url: https://other.example" in log


def test_a_connection_is_narrowed_by_its_item_filters(found):
    connection = {
        "connection_id": "kb",
        "items_by_external_id": [{"item_id": "KB1"}],
        "items_by_container_name": [{"container_name": "Garden"}],
        "additional_search_terms": "author:Zoe",
    }
    files, log = found(
        {"name": "GraphConnectors", "connections": [connection]},
        {"kb": "kb", "crm": "crm"},
        ["kb/KB1.txt", "kb/KB2.txt", "kb/2026/Garden/KB3.txt", "crm/KB1.txt"],
    )
    assert files == {"kb/KB1.txt", "kb/2026/Garden/KB3.txt"}
    assert "Left out kb/KB2.txt: the connection's item filters" in log
    assert "additional_search_terms is not applied" in log


@pytest.mark.parametrize(
    ("capability", "inside", "outside"),
    [
        ({"name": "Email", "folders": [{"folder_id": "Inbox"}]}, "inbox", "Archive"),
        (
            {"name": "Email", "shared_mailbox": "a@b.c", "folders": [{"folder_id": "Inbox"}]},
            "a@b.c/Inbox",
            "x@b.c/Inbox",
        ),
        (
            {"name": "WebSearch", "sites": [{"url": "https://www.farm.example"}]},
            "farm.example/blog",
            "farm.example.org",
        ),
        ({"name": "Meetings", "items_by_id": [{"id": "m1", "is_series": False}]}, "m1", "m10"),
        (
            {"name": "TeamsMessages", "urls": [{"url": "https://t.example/c/1?x=1"}]},
            "https://t.example/c/1",
            "https://t.example/c/2",
        ),
        (
            {
                "name": "Dataverse",
                "knowledge_sources": [{"host_name": "org", "tables": [{"table_name": "lead"}]}],
            },
            "lead",
            "org/account",
        ),
        (
            {"name": "OneDriveAndSharePoint", "items_by_sharepoint_ids": [{"site_id": "s", "list_id": "l"}]},
            "l",
            "s",
        ),
    ],
)
def test_each_kind_of_scope_is_honoured(found, capability, inside, outside):
    files, log = found(capability, {inside: "in", outside: "out"}, ["in/a.txt", "out/b.txt"])
    assert files == {"in/a.txt"}
    assert "Left out out/b.txt" in log
