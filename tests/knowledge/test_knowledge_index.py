import queue
import threading

import pytest

from cuelight.knowledge import corpus, progress, search
from cuelight.knowledge.local import LocalKnowledge
from cuelight.matching.models import PASSAGES, cache_folder
from support import projects
from support.editor import Editor
from support.knowledge import agent_with

CONFIG = "[knowledge.OneDriveAndSharePoint]\nfolder = 'docs'\n"


@pytest.fixture(autouse=True)
def every_step_is_reported(monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_REPORTS", 0)
    monkeypatch.setattr(corpus, "LARGER_MODEL_CHARACTERS", 0)


@pytest.fixture
def project(tmp_path):
    """Its texts are in no cache, since they hold the test's own name."""
    files = {f"docs/{n}.txt": f"Bed {n} of {tmp_path.name} is weeded weekly." for n in range(30)}
    return agent_with(
        tmp_path, ["OneDriveAndSharePoint"], CONFIG, files | {"docs/roses.txt": "Prune roses in March."}
    )


def find(knowledge, project, text):
    return knowledge.search(project, project.agent.capabilities[0], text)


def totals(reports, message):
    return {report.total for report in reports if report.message == message and report.done}


def test_a_search_sees_changes_and_only_they_are_read_and_encoded(project, matcher):
    reports = []
    knowledge = LocalKnowledge(matcher, on_progress=reports.append)
    knowledge.index(project)
    assert totals(reports, "Reading documents") == {31}
    assert reports[-1].finished

    reports.clear()
    projects.write_files(
        project.root, {"docs/3.txt": "Lift dahlias before frost.", "docs/new.txt": "Sow peas early."}
    )
    (project.root / "docs" / "roses.txt").unlink()
    assert find(knowledge, project, "when to lift dahlias").results[0].source.name == "3.txt"
    assert totals(reports, "Reading documents") == {2}
    assert totals(reports, "Indexing passages") == {4}  # Each passage, and its one sentence.
    assert "roses.txt" not in [
        passage.source.name for passage in find(knowledge, project, "prune roses").results
    ]


def test_a_new_process_takes_the_same_bytes_from_the_cache(project, matcher, monkeypatch):
    first = find(LocalKnowledge(matcher), project, "prune roses")
    (project.root / "docs" / "roses.txt").rename(project.root / "docs" / "roses care.txt")
    monkeypatch.setattr(corpus, "read_document", lambda *_: pytest.fail("It was read again."))
    assert find(LocalKnowledge(matcher), project, "prune roses").results[0].text == first.results[0].text


def test_a_corrupt_cache_rebuilds_itself(project, matcher):
    for file in cache_folder().glob("passages-1.sqlite*"):
        file.unlink()
    (cache_folder() / "passages-1.sqlite").write_bytes(b"not a database" * 100)
    assert find(LocalKnowledge(matcher), project, "prune roses").results[0].source.name == "roses.txt"


class Gate:
    """Holds the background pass at its first report of a stage."""

    def __init__(self, message):
        self.message, self.reached, self.opened = message, threading.Event(), threading.Event()
        self.ends = queue.SimpleQueue()

    def __call__(self, report):
        if report.finished:
            self.ends.put(report)
        elif report.message == self.message:
            self.reached.set()
            assert self.opened.wait(60)


def held_at(message, project, matcher):
    gate = Gate(message)
    knowledge = LocalKnowledge(matcher, wait=False, on_progress=gate)
    knowledge.start(project)
    assert gate.reached.wait(60)
    return gate, knowledge


def test_while_passages_are_encoded_a_search_goes_by_words(project, matcher, monkeypatch):
    monkeypatch.setattr(search, "PATIENCE_SECONDS", 0.05)
    gate, knowledge = held_at("Indexing passages", project, matcher)
    early = find(knowledge, project, "prune roses")
    gate.opened.set()
    assert early.results[0].source.name == "roses.txt"
    assert any("words alone" in line and "Indexing is not finished" in line for line in early.log)
    gate.ends.get(timeout=60)
    assert any("by meaning" in line for line in find(knowledge, project, "prune roses").log)


def test_choosing_does_not_wait_for_reading_and_a_search_says_what_it_lacks(project, matcher, monkeypatch):
    monkeypatch.setattr(search, "PATIENCE_SECONDS", 0.05)
    match = matcher.match(project.agent, "When are roses pruned?", wait=True)
    gate, knowledge = held_at("Reading documents", project, matcher)
    assert knowledge.choose(project, match).capabilities == project.agent.capabilities
    use = find(knowledge, project, "prune roses")
    knowledge.close()
    gate.opened.set()
    assert (use.status, use.log[-1]) == (
        "failed",
        "Not searched, because indexing has not reached them: 31 documents.",
    )
    gate.ends.get(timeout=60)


def test_cancelled_indexing_stays_so_until_a_search_needs_it(project, matcher, monkeypatch):
    monkeypatch.setattr(search, "PATIENCE_SECONDS", 60)
    gate, knowledge = held_at("Indexing passages", project, matcher)
    knowledge.cancel(project.root)
    gate.opened.set()
    assert gate.ends.get(timeout=60).message == "Indexing was cancelled"

    gate.reached.clear()
    knowledge.start(project)
    assert not gate.reached.wait(0.2)
    assert any("by meaning" in line for line in find(knowledge, project, "prune roses").log)


def test_the_editor_shows_progress_keeps_diagnosing_and_can_cancel(tmp_path, encoder):
    encoder.load()  # The editor's server downloads nothing itself.
    encoder.load(PASSAGES)
    rows = "".join(f"Rose {number} grows in {tmp_path.name},bed {number % 90}\n" for number in range(9000))
    agent_with(tmp_path, ["OneDriveAndSharePoint"], CONFIG, {"docs/beds.csv": f"Plant,Place\n{rows}"})
    with Editor(tmp_path, timeout=180) as editor:
        editor.request("cuelight/preview/start", {"uri": editor.uri(projects.AGENT)})
        report = editor.notified("$/progress", lambda p: p["value"].get("message") == "Indexing passages")

        def is_end(params):
            return params["token"] == report["token"] and params["value"]["kind"] == "end"

        editor.replace(projects.AGENT, '"instructions"', '"instrutions"')
        assert editor.diagnostics(projects.AGENT, bool)
        assert not any(is_end(params) for method, params in editor.notifications if method == "$/progress")

        editor.notify("window/workDoneProgress/cancel", {"token": report["token"]})
        editor.notified("$/progress", is_end)
        last = [params["value"] for method, params in editor.notifications if method == "$/progress"][-2]
        assert last["percentage"] < 50
