import pytest

from cuelight.project.references import Obstacle, Role
from cuelight.project.workspace import load_project
from support.projects import AGENT, ENV, INSTRUCTIONS, MANIFEST, agent, as_json, manifest, write_project


def loaded(root, files, environment=None):
    return load_project(write_project(root, files), environment)


def name_node(project):
    return project.agent.document.root["name"]


def test_the_process_wins_then_the_shared_file_then_the_users(tmp_path, monkeypatch):
    monkeypatch.setenv("FIRST", "process")
    project = loaded(
        tmp_path,
        {
            AGENT: agent(name="${{FIRST}} ${{ SECOND }} ${{THIRD}} ${{TEAMSFX_ENV}}"),
            ENV: "FIRST=shared\nSECOND=shared\nTHIRD=\nTEAMSFX_ENV=other",
            f"{ENV}.user": "SECOND=user\nTHIRD=user",
        },
    )
    assert name_node(project).revealed == "process shared user dev"
    assert project.agent.name == "${{FIRST}} shared ${{THIRD}} dev"


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("export NAME = a b # note", "a b"),
        ("NAME: 'a # b'", "a # b"),
        (r'NAME="a\nb"', "a\nb"),
        (r"NAME=`a\nb`", r"a\nb"),
        ("\ufeffNAME=é\r\nOTHER=x\r\n", "é"),
        ("NAME=${OTHER}", "${OTHER}"),
    ],
)
def test_env_files_are_read_as_the_toolkit_reads_them(tmp_path, line, value):
    assert loaded(tmp_path, {AGENT: agent(name="${{NAME}}"), ENV: line}).agent.name == value


def test_an_empty_variable_is_unresolved_but_the_suffix_may_be_empty(tmp_path):
    project = loaded(
        tmp_path, {AGENT: agent(name="A${{APP_NAME_SUFFIX}}${{ID}}${{A-B}}"), ENV: "ID=\nAPP_NAME_SUFFIX="}
    )
    assert (project.agent.name, name_node(project).unresolved) == ("A${{ID}}${{A-B}}", True)


def test_a_variable_outside_quotes_gives_a_typed_value(tmp_path):
    text = as_json(agent(flag="FLAG")).replace('"FLAG"', "${{FLAG}}")
    document = loaded(tmp_path, {AGENT: text, ENV: "FLAG=true"}).agent.document
    assert (document.root["flag"].value, document.problems) == (True, ())


def test_included_text_is_expanded_with_the_toolkits_quirks_and_keeps_its_origin(tmp_path):
    text = "\ufeffCall ${{NAME}}\r\nPay $$5 $[file('more.txt')]\r\n"
    project = loaded(tmp_path, {INSTRUCTIONS: text, ENV: "NAME=Ada"})
    assert project.agent.instructions == "Call Ada\nPay $5 $[file('more.txt')]\n"
    [variable] = [p for p in project.agent.document.placeholders if p.kind == "variable"]
    assert (variable.span.path.name, variable.span.text) == ("instructions.txt", "${{NAME}}")


@pytest.mark.parametrize("call", ["$[ file( ${{WHICH}} ) ]", "$[file(file('which.txt'))]"])
def test_the_included_files_name_may_come_from_a_variable_or_a_file(tmp_path, call):
    files = {
        AGENT: agent(instructions=call),
        ENV: "WHICH=instructions.txt",
        "appPackage/which.txt": "instructions.txt",
    }
    assert loaded(tmp_path, files).agent.instructions.startswith("Help people")


@pytest.mark.parametrize(
    ("name", "obstacle"),
    [("gone.txt", Obstacle.MISSING), ("../notes.txt", Obstacle.OUTSIDE), ("api.yaml", Obstacle.UNREADABLE)],
)
def test_an_include_that_packaging_would_refuse_is_recorded(tmp_path, name, obstacle):
    project = loaded(tmp_path, {AGENT: agent(instructions=f"$[file('{name}')]"), "notes.txt": "Notes"})
    [reference] = [r for r in project.references if r.role is Role.TEXT]
    assert (reference.span.text, reference.obstacle) == (name, obstacle)


def test_keys_take_the_default_languages_text(tmp_path):
    files = {
        MANIFEST: manifest(localizationInfo={"defaultLanguageTag": "de", "defaultLanguageFile": "de.json"}),
        "appPackage/de.json": {"localizationKeys": {"title": "Gewächshaus"}},
        AGENT: agent(name="[[title]]", description="[[absent]]"),
    }
    root = loaded(tmp_path, files).agent.document.root
    assert (root["name"].text, root["description"].unresolved) == ("Gewächshaus", True)


def test_private_values_are_masked_in_outside_text_in_every_spelling(tmp_path):
    project = loaded(tmp_path, {ENV: "SECRET_KEY=p@ss/word\nHOST=open.test", f"{ENV}.user": "HOST=mine.test"})
    masked = project.redact("p@ss/word p%40ss%2Fword mine.test open.test")
    assert masked == "${{SECRET_KEY}} ${{SECRET_KEY}} ${{HOST}} open.test"


def test_variables_that_provisioning_writes_are_known(tmp_path):
    steps = """\
provision:
  - uses: teamsApp/create
    writeToEnvironmentFile: {teamsAppId: APP_ID}
  - uses: script
    with: {run: 'echo "::set-teamsfx-env PORT=1"'}
"""
    tasks = (
        '// tunnel\n{"tasks": [{"args": {"ports": [{"writeToEnvironmentFile": {"endpoint": "TUNNEL"}}]}},]}'
    )
    project = loaded(tmp_path, {"teamsapp.yml": steps, ".vscode/tasks.json": tasks})
    assert set(project.environment.provisioned) == {"APP_ID", "PORT", "TUNNEL"}


def test_a_broken_toolkit_file_is_named_because_it_may_hide_variables(tmp_path):
    project = loaded(tmp_path, {"m365agents.yml": "version: v1.9\nprovision: a: b\n"})
    assert project.environment.unreadable[tmp_path / "m365agents.yml"].startswith(
        "Line 2: This is not valid YAML"
    )
