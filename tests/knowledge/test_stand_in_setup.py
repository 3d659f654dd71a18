import pytest

from cuelight.knowledge.stand_ins import CannotSetUp, set_up_stand_in, stand_ins
from cuelight.project.workspace import load_project
from cuelight.rules.engine import check_project
from support import projects
from support.knowledge import agent_with


def set_up(project):
    return set_up_stand_in(project, project.agent.capabilities[0])


def test_a_new_configuration_maps_a_new_folder(tmp_path):
    folder, file, line = set_up(agent_with(tmp_path, ["Email"]))
    assert (folder, line) == (tmp_path / "knowledge" / "mail", 1)
    assert folder.is_dir()
    assert file.read_text() == '[knowledge.Email]\nfolder = "knowledge/mail"\n'
    project = load_project(tmp_path)
    assert stand_ins(project, project.agent.capabilities[0])
    assert [finding for finding in check_project(project) if finding.span.path == file] == []


def test_what_the_file_held_is_kept_byte_for_byte(tmp_path):
    before = '\ufeff# Café\r\n[knowledge.People]\r\nfolder = "staff"'.encode()
    _, file, line = set_up(agent_with(tmp_path, ["Email"], before))
    assert file.read_bytes() == before + b'\r\n\r\n[knowledge.Email]\r\nfolder = "knowledge/mail"\r\n'
    assert line == 5


def test_each_declared_scope_gets_a_folder_and_no_private_value_is_written(tmp_path):
    urls = ["https://a.example/sites/HR", "https://b.example/sites/hr", "${{SECRET_SITE}}"]
    capability = {"name": "OneDriveAndSharePoint", "items_by_url": [{"url": url} for url in urls]}
    private = {f"{projects.ENV}.user": "SECRET_SITE=https://hidden.example/heron\n"}
    _, file, _ = set_up(agent_with(tmp_path, [capability], files=private))
    assert file.read_text().splitlines()[1:] == [
        '"https://a.example/sites/HR" = "knowledge/sharepoint/hr"',
        '"https://b.example/sites/hr" = "knowledge/sharepoint/hr-2"',
        '"${{SECRET_SITE}}" = "knowledge/sharepoint/secret-site"',
    ]


def test_setting_up_twice_adds_nothing(tmp_path):
    project = agent_with(tmp_path, ["Email"])
    first = set_up(project)
    written = first[1].read_bytes()
    assert set_up(project) == first
    assert first[1].read_bytes() == written


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("[rules\n", "Mend line 1"),
        ("knowledge = { People = {} }\n", r"as \[knowledge.NAME\] tables"),
        ('[knowledge.Email]\nfolder = "../mail"\n', "must name a folder in the project"),
    ],
)
def test_a_file_that_cannot_take_the_entry_is_left_alone(tmp_path, config, message):
    with pytest.raises(CannotSetUp, match=message):
        set_up(agent_with(tmp_path / "agent", ["Email"], config))
    assert (tmp_path / "agent" / "cuelight.toml").read_text() == config
    assert not (tmp_path / "mail").exists()
