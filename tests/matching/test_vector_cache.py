import os
import sqlite3
import subprocess
import sys
from contextlib import closing

from cuelight.matching.worker.cache import VectorCache


def stored(file, texts, model="model"):
    with closing(VectorCache(file)) as cache:
        return cache.read(model, texts)


def store(file, values, **options):
    with closing(VectorCache(file, **options)) as cache:
        cache.write("model", values)


def test_vectors_last_by_model_and_the_texts_are_not_kept(tmp_path):
    store(tmp_path / "v", {"a private prompt": b"12"})
    assert stored(tmp_path / "v", ["a private prompt", "another"]) == {"a private prompt": b"12"}
    assert stored(tmp_path / "v", ["a private prompt"], "other model") == {}
    assert b"private" not in (tmp_path / "v").read_bytes()


def test_a_corrupt_file_is_rebuilt(tmp_path):
    (tmp_path / "v").write_bytes(b"not a database" * 500)
    store(tmp_path / "v", {"a": b"1"})
    assert stored(tmp_path / "v", ["a"]) == {"a": b"1"}


def test_an_altered_vector_is_a_miss(tmp_path):
    store(tmp_path / "v", {"a": b"1"})
    with closing(sqlite3.connect(tmp_path / "v")) as database, database:
        database.execute("UPDATE vectors SET value = x'32'")
    assert stored(tmp_path / "v", ["a"]) == {}


def test_the_oldest_go_when_it_is_full(tmp_path):
    for number in range(8):
        store(tmp_path / "v", {f"{number}-{n}": os.urandom(2000) for n in range(100)}, limit_bytes=600_000)
    assert list(stored(tmp_path / "v", ["0-0", "7-99"])) == ["7-99"]
    assert (tmp_path / "v").stat().st_size < 1_000_000


def test_a_folder_that_cannot_be_made_leaves_a_cache_in_memory(tmp_path):
    (tmp_path / "file").touch()
    with closing(VectorCache(tmp_path / "file" / "v")) as cache:
        cache.write("model", {"a": b"1"})
        assert cache.read("model", ["a"]) == {"a": b"1"}


def test_two_processes_write_at_once(tmp_path):
    script = (
        "import pathlib, sys; from cuelight.matching.worker.cache import VectorCache\n"
        "cache = VectorCache(pathlib.Path(sys.argv[1]))\n"
        "for n in range(100): cache.write('model', {sys.argv[2] + str(n): b'1'})"
    )
    store(tmp_path / "v", {})
    writers = [subprocess.Popen([sys.executable, "-c", script, tmp_path / "v", name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(stored(tmp_path / "v", [f"{name}{n}" for name in "ab" for n in range(100)])) == 200
