"""The answered rows of a run that has not finished, kept where a crash cannot lose them."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from cgvqg.errors import CgvqgError
from cgvqg.results.writer import HeldFile

Row = dict[str, Any]


class Journal:
    """From a row to what one answerer made of it."""

    def __init__(self, database: sqlite3.Connection, answerer: str) -> None:
        self._database, self._answerer = database, answerer
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
        database.executescript(
            "BEGIN EXCLUSIVE; CREATE TABLE IF NOT EXISTS answered (key BLOB PRIMARY KEY, row TEXT); COMMIT"
        )

    def get(self, row: Row) -> Row | None:
        found = self._database.execute("SELECT row FROM answered WHERE key = ?", [self._key(row)]).fetchone()
        return json.loads(found[0]) if found else None

    def put(self, row: Row, answered: Row) -> None:
        self._database.execute("REPLACE INTO answered VALUES (?, ?)", [self._key(row), json.dumps(answered)])

    def is_empty(self) -> bool:
        return self._database.execute("SELECT 1 FROM answered").fetchone() is None

    def _key(self, row: Row) -> bytes:
        return hashlib.sha256(json.dumps([self._answerer, row], sort_keys=True).encode()).digest()


@contextmanager
def open_journal(path: Path, answerer: str) -> Iterator[Journal]:
    """The file stays only if the block fails with rows in it."""
    spent = False
    # SQLite takes a network file system without locks for a rival run. On Windows our lock would shut it out.
    own_lock = os.name != "nt"
    address = f"{path.absolute().as_uri()}?nolock=1" if own_lock else path
    try:
        with (
            HeldFile(path) if own_lock else nullcontext(),
            closing(sqlite3.connect(address, timeout=0, isolation_level=None, uri=own_lock)) as database,
        ):
            journal = Journal(database, answerer)
            try:
                yield journal
            except BaseException:
                spent = journal.is_empty()
                raise
            spent = True
    except sqlite3.Error as error:
        busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        raise CgvqgError(f"{path}: {'another run is writing it' if busy else error}") from None
    finally:
        if spent:
            path.unlink(missing_ok=True)
