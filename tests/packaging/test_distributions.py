"""What is built here works when it is installed somewhere else."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.editor import Editor
from support.projects import PLUGIN, plugin, write_project

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "server/cuelight"

pytestmark = pytest.mark.packaging


def run(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True, **options).stdout


def package_files(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name for name in archive.namelist() if name.startswith("cuelight/")}


def test_the_source_distribution_builds_the_whole_wheel_without_npm(
    tmp_path, copy_source, build, monkeypatch
):
    sdist = build(copy_source(tmp_path / "clone"), "sdist", tmp_path / "sdist")
    with tarfile.open(sdist) as archive:
        archive.extractall(tmp_path / "unpacked", filter="data")
    monkeypatch.setenv("PATH", "")
    wheel = build(next((tmp_path / "unpacked").iterdir()), "wheel", tmp_path / "wheel")

    files = [path for path in PACKAGE.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    assert package_files(wheel) == {path.relative_to(PACKAGE.parent).as_posix() for path in files}
    assert "cuelight/spec/schemas/copilot/plugin/v2.4/schema.json" in package_files(wheel)
    assert "Copyright (c) Microsoft" in zipfile.Path(wheel, "cuelight/spec/schemas/NOTICE").read_text("utf-8")


def test_two_packagings_at_once_give_a_whole_extension_with_its_credits():
    with ThreadPoolExecutor() as pool:
        (vsix,) = set(pool.map(lambda _: run("node", "scripts/package.mjs", cwd=ROOT).splitlines()[-1], "ab"))
    extension = zipfile.Path(vsix, "extension/")
    manifest = json.loads((extension / "package.json").read_text("utf-8"))
    steps = manifest["contributes"]["walkthroughs"][0]["steps"]
    for name in (manifest["main"], manifest["icon"], *(step["media"]["markdown"] for step in steps)):
        assert (extension / name.removeprefix("./")).is_file()
    # The installer compares this version with that of an interpreter named in the settings.
    assert (extension / f"out/setup/cuelight-{manifest['version']}-py3-none-any.whl").is_file()
    notices = (extension / "THIRD-PARTY-NOTICES.txt").read_text("utf-8")
    for name in ("@microsoft/app-manifest", "vscode-languageclient", "adaptivecards", "@vscode/codicons"):
        assert f"\n{name} " in notices


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """The commands of a new environment. The tests share it, so that PyTorch is installed once."""
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", folder)
    yield folder / ("Scripts" if os.name == "nt" else "bin")
    shutil.rmtree(folder)


@pytest.fixture
def wheel(tmp_path, build):
    return build(ROOT, "wheel", tmp_path / "wheel")


@pytest.fixture
def git_address(tmp_path, copy_source):
    clone = copy_source(tmp_path / "clone")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*identity, "commit", "--message", "Snapshot"]):
        run("git", *command, cwd=clone)
    return f"git+{clone.as_uri()}"


@pytest.mark.parametrize("origin", ["wheel", "git_address"])
def test_an_installed_copy_checks_asks_and_serves(
    origin, request, scripts, offline_folder, tmp_path, monkeypatch
):
    pip = [scripts / "python", "-m", "pip", "--quiet"]
    run(*pip, "uninstall", "--yes", "cuelight")
    sources = ["--find-links", offline_folder / "wheels", "--constraint", ROOT / "constraints.txt"]
    run(*pip, "install", "--no-compile", *sources, request.getfixturevalue(origin))
    monkeypatch.chdir(write_project(tmp_path / "project", {PLUGIN: plugin(namespace=7)}))
    monkeypatch.setenv("CUELIGHT_MODEL", str(offline_folder / "models"))
    cuelight = scripts / "cuelight"
    assert str(ROOT) not in run(scripts / "python", "-c", "import cuelight; print(cuelight.__file__)")

    checked = subprocess.run([cuelight, "check", ".", "--format=json"], stdout=subprocess.PIPE)
    (error,) = [finding for finding in json.loads(checked.stdout) if finding["severity"] == "error"]
    assert checked.returncode == 1
    assert "namespace" in error["message"]

    card = run(cuelight, "ask", ".", "List the plants in the greenhouse")
    assert "listPlants" in card
    assert any(model.name in card for model in (offline_folder / "models").iterdir())

    monkeypatch.setattr(sys, "executable", str(scripts / "python"))  # The one that Editor starts.
    with Editor(Path.cwd()) as editor:
        editor.open(PLUGIN)
        assert [found["message"] for found in editor.diagnostics(PLUGIN, severity=1)] == [error["message"]]
