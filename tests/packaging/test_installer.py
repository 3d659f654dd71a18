"""The extension's installer, run as the extension runs it, with real pip and the real wheels."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

import cuelight
from support.projects import write_project

ROOT = Path(__file__).parents[2]
BASE_PYTHON = sys._base_executable

pytestmark = [pytest.mark.packaging, pytest.mark.usefixtures("no_pip_settings")]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's process groups and namespaces")


def assemble(folder, source, build):
    """What the .vsix has in out/setup."""
    shutil.copytree(ROOT / "client/host/setup/installer", folder)
    shutil.copy(ROOT / "constraints.txt", folder)
    build(source, "wheel", folder)
    return folder


@pytest.fixture(scope="module")
def installer(tmp_path_factory, build):
    return assemble(tmp_path_factory.mktemp("extension") / "é setup", ROOT, build)


@pytest.fixture
def wheels(offline_folder):
    return f"--package-folder={offline_folder / 'wheels'}"


@pytest.fixture
def storage(tmp_path):
    return tmp_path / "Zoë's storage"


class Run:
    def __init__(self, *arguments, python=BASE_PYTHON, wrapper=()):
        command = [*wrapper, python, "-I", "-B", *arguments]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        self.events = []

    def until(self, progress):
        for line in self.process.stdout:
            self.events.append(json.loads(line))
            if self.events[-1].get("progress", "").startswith(progress):
                return self
        pytest.fail(f"The installer ended before {progress!r}: {self.events[-3:]}")

    def finish(self):
        with self.process:
            self.events += map(json.loads, self.process.stdout)
        return self.events[-1]

    def said(self, text):
        return any(text in str(event) for event in self.events)


def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return unused.getsockname()[1]


def assert_works(outcome, project):
    python = outcome["result"]["python"]
    command = [
        python,
        "-I",
        "-m",
        "cuelight",
        "ask",
        write_project(project),
        "List the plants",
        "--format=json",
    ]
    turn = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert turn["selected"][0]["function"] == "listPlants"
    subprocess.run([python, "-I", "-c", "import babel.dates, cuelight.lsp.server, mcp, openai"], check=True)
    return python


def test_a_python_that_has_this_version_is_used_as_it_is(installer, storage):
    outcome = Run(installer, "server", "--reuse", storage, python=sys.executable).finish()
    assert outcome == {"result": {"python": sys.executable, "private": False}}
    assert list(storage.iterdir()) == []


def test_two_windows_at_once_install_once_and_then_start_without_pip(installer, storage, wheels, tmp_path):
    first = Run(installer, "server", wheels, storage).until("Creating")
    second = Run(installer, "server", wheels, storage).until("Waiting for another window")
    outcome = first.finish()
    assert second.finish() == outcome
    assert not second.said("Installing")
    python = assert_works(outcome, tmp_path / "project")

    later = Run(installer, "server", storage)
    assert later.finish() == outcome
    assert later.events == [outcome]

    size = Run(installer, "model-size", storage, python=python).finish()["result"]
    assert size["needed"]
    assert size["diskMegabytes"] > size["downloadMegabytes"] >= 300


def test_no_network_is_named_without_the_password_and_a_retry_works(
    installer, storage, wheels, monkeypatch, tmp_path
):
    monkeypatch.setenv("PIP_INDEX_URL", f"http://user:hunter2@127.0.0.1:{closed_port()}/simple")
    monkeypatch.setenv("PIP_RETRIES", "1")
    run = Run(installer, "server", storage)
    assert run.finish() == {
        "failure": "network",
        "message": "There is no connection to the package index. Check your network or proxy.",
    }
    assert not run.said("hunter2")
    assert_works(Run(installer, "server", wheels, storage).finish(), tmp_path / "project")


def test_pip_settings_choose_the_source_but_not_the_destination(
    installer, storage, offline_folder, monkeypatch, tmp_path
):
    elsewhere = tmp_path / "elsewhere"
    source = f"no-index = true\nfind-links = {(offline_folder / 'wheels').as_uri()}"
    destination = f"user = true\ntarget = {elsewhere}\nprefix = {elsewhere}"
    (tmp_path / "pip.ini").write_text(f"[install]\n{source}\n{destination}\n")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.ini"))
    assert_works(Run(installer, "server", storage).finish(), tmp_path / "project")
    assert not elsewhere.exists()


def test_a_folder_that_lacks_a_wheel_is_named(installer, storage, tmp_path):
    outcome = Run(installer, "server", f"--package-folder={tmp_path}", storage).finish()
    assert outcome["failure"] == "package"
    assert outcome["message"].endswith(f"for this Python and machine in the folder {tmp_path}.")


@linux_only
@pytest.mark.parametrize("size", ["4k", "4m", "45m"])
def test_a_full_disk_is_named_and_a_retry_works_once_there_is_room(
    installer, storage, wheels, tmp_path, size
):
    disk = tmp_path / "disk"
    disk.mkdir()
    # The small disk exists only in a mount namespace of this test's own. What was on it is copied out.
    script = 'mount -t tmpfs -o "size=$0" tmpfs "$1" && from=$1 to=$2 && shift 2 && "$@"; cp -a "$from" "$to"'
    wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, size, disk, storage]
    outcome = Run(installer, "server", wheels, disk, wrapper=wrapper).finish()
    assert outcome == {"failure": "disk", "message": "The disk is full. Free some space, then retry."}
    assert_works(Run(installer, "server", wheels, storage).finish(), tmp_path / "project")


def wait_for_half_a_package(storage, name):
    deadline = time.monotonic() + 300
    while not any(storage.glob(f"env/lib/*/site-packages/{name}")):
        assert time.monotonic() < deadline
        time.sleep(0.01)


@linux_only
def test_an_install_that_was_killed_is_finished_next_time(installer, storage, wheels, tmp_path):
    for progress, package in (("Creating", "pip"), ("Installing collected", "babel")):
        run = Run(installer, "server", wheels, storage).until(progress)
        wait_for_half_a_package(storage, package)
        os.killpg(run.process.pid, signal.SIGKILL)
        assert "result" not in run.finish()
    assert_works(Run(installer, "server", wheels, storage).finish(), tmp_path / "project")


@linux_only
def test_closing_the_window_leaves_nothing_running(installer, storage, wheels):
    run = Run(installer, "server", wheels, storage).until("Processing")
    run.process.stdin.close()
    assert "result" not in run.finish()
    import fcntl

    with (storage / "install.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # pip holds it for as long as it lives.
    assert not any(storage.glob("env/lib/*/site-packages/openai"))


def test_an_update_needs_no_network_and_mends_the_environment(
    installer, storage, wheels, tmp_path, copy_source, build, monkeypatch
):
    Run(installer, "server", wheels, storage).finish()
    source = copy_source(tmp_path / "next")
    (source / "server/cuelight/__init__.py").write_text('__version__ = "99.0.0"\n')
    update = assemble(tmp_path / "update", source, build)
    monkeypatch.setenv("PIP_NO_INDEX", "1")

    run = Run(update, "server", storage)
    python = assert_works(run.finish(), tmp_path / "project")
    assert not run.said("Creating")
    assert "99.0.0" in subprocess.check_output([python, "-m", "cuelight", "--version"], text=True)

    # Going back works too, and finds a package that has lost a file.
    next(storage.glob("env/**/site-packages/yaml/__init__.py")).unlink()
    assert_works(Run(installer, "server", wheels, storage).finish(), tmp_path / "project")
    assert cuelight.__version__ in subprocess.check_output([python, "-m", "cuelight", "--version"], text=True)


def test_an_environment_whose_python_has_gone_is_made_again(installer, storage, wheels, tmp_path):
    Path(Run(installer, "server", wheels, storage).finish()["result"]["python"]).unlink()
    assert_works(Run(installer, "server", wheels, storage).finish(), tmp_path / "project")


def test_failures_of_the_model_stage_are_named(installer, storage, wheels, tmp_path, monkeypatch):
    python = Run(installer, "server", wheels, storage).finish()["result"]["python"]
    address = f"http://127.0.0.1:{closed_port()}"
    monkeypatch.setenv("PIP_INDEX_URL", address)
    monkeypatch.setenv("PIP_RETRIES", "1")
    outcome = Run(installer, "model", f"--torch-index={address}", storage, python=python).finish()
    assert outcome["failure"] == "network"
    assert ("PyTorch's index" in outcome["message"]) == (sys.platform == "linux")

    monkeypatch.setenv("CUELIGHT_MODEL", str(tmp_path))
    outcome = Run(installer, "model-size", storage, python=python).finish()
    assert outcome == {"failure": "model-folder", "message": f"There is no model in {tmp_path}."}


def test_an_unreachable_model_hub_is_named(installer, storage, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed_port()}")
    outcome = Run(installer, "model", storage, python=sys.executable).finish()
    assert outcome["message"] == "There is no connection to huggingface.co. Check your network or proxy."
