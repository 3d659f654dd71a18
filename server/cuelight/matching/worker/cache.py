"""Vectors on disk. Losing them costs only time, so no fault here ever reaches the user."""

import contextlib
import hashlib
import sqlite3
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path

LIMIT_BYTES = 512 * 2**20
_SECONDS_PER_DAY = 86_400
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, day INTEGER, checksum INTEGER, value BLOB);
CREATE INDEX IF NOT EXISTS by_day ON vectors (day);
"""


class VectorCache:
    """Texts are filed by their hash and never stored. SQLite's locks let several processes share it."""

    def __init__(self, file: Path, limit_bytes: int = LIMIT_BYTES) -> None:
        self._file = file
        self._limit_bytes = limit_bytes
        self._connection: sqlite3.Connection | None = None

    def read(self, model: str, texts: Sequence[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        by_key = {_key(model, text): text for text in texts}

        def select(database: sqlite3.Connection) -> None:
            keys, today, stale = iter(by_key), _today(), []
            while some := list(islice(keys, 500)):
                marks = ",".join("?" * len(some))
                query = f"SELECT key, day, checksum, value FROM vectors WHERE key IN ({marks})"
                for key, day, checksum, value in database.execute(query, some).fetchall():
                    if isinstance(value, bytes) and zlib.crc32(key + value) == checksum:
                        found[by_key[key]] = value
                        stale += [(today, key)] * (day != today)
            if stale:
                database.executemany("UPDATE vectors SET day = ? WHERE key = ?", stale)

        self._run(select)
        return found

    def write(self, model: str, values: Mapping[str, bytes]) -> None:
        keyed = [(_key(model, text), value) for text, value in values.items()]
        rows = [(key, _today(), zlib.crc32(key + value), value) for key, value in keyed]

        def insert(database: sqlite3.Connection) -> None:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", rows)
            while _used_bytes(database) > self._limit_bytes:
                oldest = "SELECT rowid FROM vectors ORDER BY day, rowid LIMIT 50"
                if not database.execute(f"DELETE FROM vectors WHERE rowid IN ({oldest})").rowcount:
                    break

        self._run(insert)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _run(self, job: Callable[[sqlite3.Connection], None]) -> None:
        """Tries the file as it is, then a new file, then memory."""
        for place in (self._file, self._file, None):
            try:
                with self._open(place) as database:
                    return job(database)
            except (sqlite3.Error, OSError) as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF in (
                    sqlite3.SQLITE_BUSY,
                    sqlite3.SQLITE_LOCKED,
                ):
                    return None
                self._discard()
        return None

    def _open(self, file: Path | None) -> sqlite3.Connection:
        if self._connection is None:
            if file:
                file.parent.mkdir(parents=True, exist_ok=True)
            with contextlib.ExitStack() as on_failure:
                connection = sqlite3.connect(file or ":memory:", timeout=1)
                on_failure.callback(connection.close)
                connection.executescript(_SCHEMA)
                on_failure.pop_all()
            self._connection = connection
        return self._connection

    def _discard(self) -> None:
        self.close()
        for suffix in ("", "-wal", "-shm"):
            with contextlib.suppress(OSError):
                self._file.with_name(self._file.name + suffix).unlink()


def _key(model: str, text: str) -> bytes:
    return hashlib.sha256(f"{model}\0{text}".encode(errors="surrogatepass")).digest()[:20]


def _today() -> int:
    return int(time.time() // _SECONDS_PER_DAY)


def _used_bytes(database: sqlite3.Connection) -> int:
    pages, free, size = (
        int(database.execute(f"PRAGMA {name}").fetchone()[0])
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size
