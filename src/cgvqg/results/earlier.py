"""The rows of an earlier run, and which of them still describe the file that they name."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from cgvqg.errors import PhotoError
from cgvqg.images.photo import digest_of
from cgvqg.results.photos import photo_among
from cgvqg.results.rows import Result
from cgvqg.tasks import ahead

READERS = 4  # photos checked at once

_SCHEMA = """
CREATE TABLE rows (line INTEGER PRIMARY KEY, image BLOB, name BLOB, digest TEXT);
CREATE INDEX by_image ON rows (image);
-- Rows whose photo is no longer at their path: it was moved, replaced or deleted.
CREATE TABLE vacated (line INTEGER PRIMARY KEY, name BLOB, digest TEXT, replaced DEFAULT 0);
CREATE INDEX by_digest ON vacated (digest, name);
CREATE TABLE moved (line INTEGER PRIMARY KEY, image BLOB);
"""


class EarlierRows:
    """Rows are known by their line. The tables spill to a temporary file, so memory does not grow."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.executescript(_SCHEMA)
        self.count = 0
        self.outdated = False  # whether any line is to be changed or dropped

    def add(self, line: int, row: Result) -> None:
        image = row.image or ""
        values = line, _bytes(image), _bytes(Path(image).name), row.digest
        self._database.execute("INSERT INTO rows VALUES (?, ?, ?, ?)", values)
        self.count += 1

    def check(self, paths: Sequence[Path]) -> Iterator[None]:
        """Find the rows whose photo has gone or, under `paths`, has changed. Yields once a row."""
        tops = set(paths)

        def is_there(image: Path, digest: str | None) -> bool:
            if not (digest and image.is_absolute()):  # nothing can tell
                return True
            with suppress(PhotoError):
                searched = image in tops or not tops.isdisjoint(image.parents)
                return photo_among([image], digest if searched else None) is not None
            return False

        with ThreadPoolExecutor(READERS) as pool:
            rows = self._database.execute("SELECT line, image, digest FROM rows")
            checks = (
                (line, pool.submit(is_there, Path(_text(image)), digest)) for line, image, digest in rows
            )
            for line, found in ahead(checks, lambda: 2 * READERS):
                if not found.result():
                    self._database.execute(
                        "INSERT INTO vacated SELECT line, name, digest, 0 FROM rows WHERE line = ?", [line]
                    )
                yield

    def has(self, image: str) -> bool:
        """Whether a row with this path describes the photo that is there."""
        query = "SELECT 1 FROM rows WHERE image = ? AND line NOT IN "
        query += "(SELECT line FROM vacated) AND line NOT IN (SELECT line FROM moved)"
        if not self._first(query, _bytes(image)):
            return False
        self.replace(image)  # an interrupted run leaves a replaced photo's row beside the new one's
        return True

    def follow(self, photo: Path) -> bool:
        """Give this photo the row that it had under another path, if there is one."""
        if not (self._first("SELECT 1 FROM vacated") and os.path.isfile(photo)):  # noqa: PTH113
            return False
        try:
            digest = digest_of(photo)
        except PhotoError:  # asking about it reports why
            return False
        query = "SELECT line FROM vacated WHERE digest = ?"
        # Among copies of one photo, each keeps the row of its own name.
        line = self._first(f"{query} AND name = ?", digest, _bytes(photo.name)) or self._first(query, digest)
        if line:
            self._database.execute("DELETE FROM vacated WHERE line = ?", [line])
            self._database.execute("INSERT INTO moved VALUES (?, ?)", [line, _bytes(str(photo))])
            self.replace(str(photo))
            self.outdated = True
        return bool(line)

    def replace(self, image: str) -> None:
        """The photo at this path has a row of its own now, so that of the one before it is to go."""
        query = "UPDATE vacated SET replaced = 1 WHERE line IN (SELECT line FROM rows WHERE image = ?)"
        self.outdated |= self._database.execute(query, [_bytes(image)]).rowcount > 0

    def is_replaced(self, line: int) -> bool:
        return bool(self._first("SELECT replaced FROM vacated WHERE line = ?", line))

    def moved_to(self, line: int) -> str | None:
        found = self._database.execute("SELECT image FROM moved WHERE line = ?", [line]).fetchone()
        return _text(found[0]) if found else None

    def close(self) -> None:
        self._database.close()

    def _first(self, query: str, *values: object) -> int:
        found = self._database.execute(f"{query} LIMIT 1", values).fetchone()
        return int(found[0]) if found else 0


def _bytes(name: str) -> bytes:
    """SQLite's text cannot hold a name that is not valid UTF-8."""
    return name.encode(errors="surrogatepass")


def _text(name: bytes) -> str:
    return name.decode(errors="surrogatepass")
