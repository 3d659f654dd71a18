import http.server
import json
import os
import signal
import subprocess
import sys
import threading

import pytest

from cuelight.matching.download import local_folder
from cuelight.matching.encoder import Collection, Encoder
from cuelight.matching.matcher import Matcher
from cuelight.matching.messages import ModelUnavailable
from cuelight.matching.models import ENGLISH, MULTILINGUAL, PASSAGES, Source, source_of
from cuelight.matching.profile import Profile

PASSAGE_TEXTS = ["Staff get 25 days of holiday.", "The printer is on floor two.", "Lunch is at noon."]


@pytest.fixture
def small_model(encoder):
    """Its folder. Both English models are fetched here, before `hub` takes the real hub's place."""
    encoder.load(ENGLISH)
    encoder.load(PASSAGES)
    return local_folder(Source(PASSAGES.name))


@pytest.fixture
def hub(monkeypatch):
    """A model hub that has no models. The value lists what it was asked for."""
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield requests
        server.shutdown()


def test_passages_are_indexed_with_progress_and_searched(encoder):
    collection, progress = Collection(PASSAGES, PASSAGE_TEXTS), []
    assert not encoder.index(collection, cancelled=lambda: True)
    assert encoder.index(collection, lambda *step: progress.append(step))
    assert progress[-1] == (3, 3)
    assert [position for position, _ in encoder.search(collection, "how much vacation?", 1)] == [0]


def test_cached_vectors_give_the_same_answer_without_the_model(matcher, kennel):
    first = matcher.match(kennel, "show dog 41", wait=True)
    with Encoder() as fresh:
        again = Matcher(fresh)
        again.prepare([(kennel, "show dog 41")])
        assert again.match(kennel, "show dog 41", wait=False).ranking == first.ranking
        assert fresh.state == "idle"


def test_a_users_own_model_starts_offline_and_survives_being_killed(
    small_model, hub, kennel, monkeypatch, tmp_path
):
    """One story, because each start of the model takes seconds."""
    monkeypatch.setenv("CUELIGHT_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("CUELIGHT_MODEL", str(small_model))
    with Encoder() as encoder:
        matcher, states, killed = Matcher(encoder), [], []

        def kill_once_loaded(status):
            states.append(status.state)
            if status.state == "ready" and not killed:
                killed.append(encoder.worker_pid)
                os.kill(encoder.worker_pid, signal.SIGTERM)

        encoder.add_listener(kill_once_loaded)
        early = matcher.match(kennel, "cancel stay 230", wait=False)
        assert (early.selected.name, early.model, early.notice) == (
            "cancelStay",
            None,
            "The model is starting.",
        )
        match = matcher.match(kennel, "cancel stay 230", wait=True)
        assert (match.selected.name, match.model, match.notice) == ("cancelStay", "all-MiniLM-L6-v2", "")
        assert states == ["starting", "ready", "starting", "ready"]
        assert encoder.worker_pid != killed[0]
    assert hub == []


@pytest.mark.parametrize(("download", "state"), [(False, "absent"), (True, "failed")])
def test_a_missing_model_is_asked_for_only_if_allowed_and_only_once(
    hub, kennel, monkeypatch, tmp_path, download, state
):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "models"))
    monkeypatch.setenv("CUELIGHT_CACHE_DIR", str(tmp_path / "vectors"))
    with Encoder(download=download) as encoder:
        matcher = Matcher(encoder)
        assert "all-mpnet-base-v2" in matcher.match(kennel, "list dogs", wait=True).notice
        asked = len(hub)
        with pytest.raises(ModelUnavailable):
            matcher.prepare([(kennel, "list stays")])
        assert (encoder.state, bool(asked), len(hub)) == (state, download, asked)


def test_english_does_not_need_the_multilingual_model(
    small_model, matcher, kennel, monkeypatch, tmp_path, hub
):
    prompts = ["cancel stay 230", "annule le stay 230"]
    for model in (ENGLISH, PASSAGES):
        matcher.encoder.encode(model, [*Profile(kennel).texts, *prompts], by_word=True)
        snapshot = tmp_path / "models" / f"models--{model.name.replace('/', '--')}" / "snapshots" / "1"
        snapshot.mkdir(parents=True)
        for name in ("config.json", "model.safetensors"):
            (snapshot / name).touch()
        (snapshot.parents[1] / "refs").mkdir()
        (snapshot.parents[1] / "refs" / "main").write_text("1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "models"))
    assert subprocess.run([sys.executable, "-m", "cuelight.matching.download"], check=False).returncode == 0
    with Encoder() as encoder:
        french, english = (Matcher(encoder).match(kennel, prompt, wait=True) for prompt in prompts[::-1])
    assert (english.selected.name, english.notice) == ("cancelStay", "")
    assert french.model == "all-mpnet-base-v2"
    assert "The English model stood in" in french.notice


def test_the_worker_goes_when_its_parent_is_killed():
    script = (
        "import time; from cuelight.matching.encoder import Encoder\n"
        "encoder = Encoder(); encoder.start()\n"
        "while not encoder.worker_pid: time.sleep(0.01)\n"
        "print(flush=True); time.sleep(600)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as parent:
        parent.stdout.readline()
        parent.kill()
        # The worker shares this pipe, so it closes only when both are gone.
        assert parent.communicate(timeout=60)[1] == b""


def test_the_working_folder_cannot_supply_code_or_a_model(monkeypatch, tmp_path, encoder):
    (tmp_path / "numpy.py").write_text("raise SystemExit")
    (tmp_path / PASSAGES.name).mkdir(parents=True)
    expected = encoder.vectors(PASSAGES, ["a dog"])
    monkeypatch.chdir(tmp_path)
    with Encoder() as fresh:
        assert fresh.vectors(PASSAGES, ["a dog"]) == expected
        assert fresh.source(PASSAGES).folder is None


def test_a_folder_of_models_is_recognised_by_its_weights(small_model, monkeypatch, tmp_path):
    monkeypatch.setenv("CUELIGHT_MODEL", str(small_model))
    assert source_of(ENGLISH).name == PASSAGES.name
    for model in (ENGLISH, PASSAGES):
        (tmp_path / model.short_name).mkdir()
        (tmp_path / model.short_name / "model.safetensors").write_bytes(model.name.encode())
    monkeypatch.setenv("CUELIGHT_MODEL", str(tmp_path))
    assert source_of(PASSAGES).folder == str(tmp_path.resolve() / PASSAGES.short_name)
    assert source_of(PASSAGES).name != PASSAGES.name
    assert source_of(MULTILINGUAL) == source_of(ENGLISH)


def test_the_download_command_reports_sizes_offline_and_failures_plainly(hub, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "models"))
    command = [sys.executable, "-m", "cuelight.matching.download"]
    status = json.loads(subprocess.run([*command, "--status"], capture_output=True, check=True).stdout)
    assert status[0] == {"name": ENGLISH.name, "megabytes": 439, "present": False}
    assert hub == []
    failed = subprocess.run(command, capture_output=True, text=True, check=False)
    assert failed.returncode == 1
    assert failed.stderr.splitlines()[-1].startswith("Could not get all-mpnet-base-v2")
