"""Hold the rows of an export on disk, so that writers can go over them many times in flat memory."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, repeat
from pathlib import Path

import msgspec

from cgvqg.exports.formats import Style
from cgvqg.exports.splits import part_sizes
from cgvqg.images.photo import digest_of
from cgvqg.results.rows import Question, Result

SCHEMA = """
CREATE TABLE photos (
    id INTEGER PRIMARY KEY, path BLOB UNIQUE, digest TEXT, width REAL, height REAL,
    first_row INTEGER, part TEXT
);
CREATE TABLE rows (id INTEGER PRIMARY KEY, first_question INTEGER, photo INTEGER, packed);
"""
_DECODER = msgspec.msgpack.Decoder(Result, strict=False)


@dataclass(frozen=True, slots=True)
class Item:
    """A row, with the photo that it is about."""

    number: int  # from 1, in the order of the rows
    first_question: int  # from 1, counting the questions of all rows
    photo_id: int  # from 1; rows about one file share it
    file: bytes  # its path, which few writers need parsed
    digest: str  # of the photo's bytes, so it outlasts a move
    row: Result

    @property
    def path(self) -> Path:
        return Path(os.fsdecode(self.file))

    def answered(self) -> list[tuple[Question, str]]:
        return [(question, question.answer.text) for question in self.row.questions if question.answer]


class Spool:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        database.executescript(SCHEMA)
        self._rows = self.questions = 0

    def digest_of(self, path: Path) -> str:
        """Reads a file only once, however many rows are about it."""
        known = self.database.execute("SELECT digest FROM photos WHERE path = ?", (bytes(path),)).fetchone()
        return str(known[0]) if known else digest_of(path)

    def add(self, row: Result, path: Path, digest: str | None) -> None:
        """`digest` is None for a photo that was not read."""
        self._rows += 1
        name = bytes(path)
        known = self.database.execute("SELECT id FROM photos WHERE path = ?", (name,)).fetchone()
        photo = known and known[0]
        if photo is None:
            digest = digest or ascii(row.digest or hashlib.sha256(name).hexdigest())[1:-1]
            photo = self.database.execute(
                "INSERT INTO photos VALUES (NULL, ?, ?, ?, ?, ?, NULL)",
                (name, digest, float(row.width), float(row.height), self._rows),
            ).lastrowid
        values = (self._rows, self.questions + 1, photo, _packed(row))
        self.database.execute("INSERT INTO rows VALUES (?, ?, ?, ?)", values)
        self.questions += len(row.questions)

    def distinct_photos(self) -> Iterator[Path]:
        """Going by digest shuffles the photos the same way every time, and counts exact copies once."""
        self.database.execute("CREATE INDEX by_digest ON photos (digest)")
        for (path,) in self.database.execute("SELECT min(path) FROM photos GROUP BY digest ORDER BY digest"):
            yield Path(os.fsdecode(path))

    def divide(self, shares: list[float], firsts: Sequence[int]) -> list[str]:
        """`firsts` gives each of `distinct_photos` the first that it stays with. Returns the splits."""
        sizes = part_sizes(shares, sum(first == number for number, first in enumerate(firsts)))
        places = chain.from_iterable(repeat(name, size) for name, size in sizes.items())
        parts: list[str] = []
        for number, first in enumerate(firsts):
            parts.append(next(places) if first == number else parts[first])
        digests = self.database.execute("SELECT DISTINCT digest FROM photos ORDER BY digest")
        self.database.executemany(
            "UPDATE photos SET part = ? WHERE digest = ?",
            ((part, digest) for part, (digest,) in zip(parts, digests, strict=True)),
        )
        return list(sizes)

    def large_photos(self) -> Iterator[tuple[Path, int, int]]:
        """Those with a side of 8,000 pixels or more."""
        query = "SELECT path, width, height FROM photos WHERE max(width, height) >= 8000"
        for path, width, height in self.database.execute(query):
            yield Path(os.fsdecode(path)), int(width), int(height)


@dataclass(frozen=True, slots=True)
class Part:
    """What a writer gets: the items of one split or, without a name, all of them."""

    spool: Spool
    name: str | None = None
    style: Style = field(default_factory=Style)
    file_stem: str = ""

    @property
    def title(self) -> str:
        return (self.style.title or "").strip() or self.file_stem

    def __iter__(self) -> Iterator[Item]:
        return self._select("rows CROSS JOIN photos ON photo = photos.id", "rows.id")

    def photos(self) -> Iterator[Item]:
        """The first item of each photo."""
        return self._select("photos CROSS JOIN rows ON first_row = rows.id", "photos.id")

    def whole(self) -> "Part":
        return replace(self, name=None)

    def count_photos(self) -> int:
        query = "SELECT count(*) FROM photos WHERE :part IS NULL OR part = :part"
        return int(self.spool.database.execute(query, {"part": self.name}).fetchone()[0])

    def _select(self, tables: str, order: str) -> Iterator[Item]:
        found = self.spool.database.execute(
            f"SELECT rows.id, first_question, photo, path, digest, packed FROM {tables} "
            f"WHERE :part IS NULL OR part = :part ORDER BY {order}",
            {"part": self.name},
        )
        for number, first_question, photo, path, digest, packed in found:
            row = _DECODER.decode(packed) if isinstance(packed, bytes) else Result.from_json(packed)
            yield Item(number, first_question, photo, path, digest, row)


def _packed(row: Result) -> bytes | str:
    try:
        return msgspec.msgpack.encode(row)
    except (UnicodeError, OverflowError):  # JSON is far slower, but holds any name and any number
        return row.to_json()
