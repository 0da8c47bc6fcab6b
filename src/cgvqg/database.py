"""A database in a temporary file, for work on more rows than memory should hold."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager

from cgvqg.errors import CgvqgError


@contextmanager
def temporary_database() -> Iterator[sqlite3.Connection]:
    """The file has no name, so not even a killed process leaves it behind."""
    try:
        with closing(sqlite3.connect("")) as database:
            yield database
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise
        usual = "/var/tmp" if os.name == "posix" else tempfile.gettempdir()  # where SQLite looks
        folder = os.environ.get("SQLITE_TMPDIR") or os.environ.get("TMPDIR") or usual
        raise CgvqgError(
            f"{folder}: cannot hold the rows in a temporary file ({error}); "
            "free some space there, or set TMPDIR to another folder"
        ) from None
