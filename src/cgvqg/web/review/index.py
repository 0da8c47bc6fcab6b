"""Where each row lies in a results file, which another program may extend or replace at any time."""

import json
import os
from collections import Counter
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import IO, NamedTuple
from zlib import crc32

from cgvqg.errors import CgvqgError
from cgvqg.web.rows import Row, is_blank, lines, not_a_row


class Tally(NamedTuple):
    """What rows amount to. A removed photo counts for nothing."""

    photos: int = 0
    reviewed: int = 0
    failed: int = 0  # photos that got no questions
    asked: int = 0  # photos with a question
    answerable: int = 0  # photos with an answer
    questions: int = 0
    answers: int = 0


@dataclass(frozen=True, slots=True)
class Outline:
    """As much of a row as the filters need."""

    image: str | None
    tally: Tally
    confidence: float  # of its least sure answer

    @staticmethod
    def of(row: Row) -> "Outline":
        questions, review = row.result.questions, row.review
        sure = [question.answer.confidence for question in questions if question.answer]
        done, failed = bool(review.get("done")), not questions and not review.get("dropped")
        tally = Tally(1, done, failed, bool(questions), bool(sure), len(questions), len(sure))
        return Outline(row.result.image, Tally() if review.get("removed") else tally, min(sure, default=1.0))


@dataclass(slots=True)
class Entry:
    start: int
    size: int  # without the line's end
    checksum: int
    outline: Outline

    def line(self, file: IO[bytes]) -> bytes | None:
        """None if the file no longer has it there."""
        file.seek(self.start)
        line = file.read(self.size)
        return line if crc32(line) == self.checksum else None


class Index:
    """A row's id comes from its photo's digest, or else its name, so it outlasts a rewrite of the file."""

    def __init__(self, path: Path) -> None:
        self.entries: dict[str, Entry] = {}
        self.generation = 0  # rises whenever another program has changed the file
        self._path = path
        self._copies: Counter[str] = Counter()
        self._seen = (0, 0, 0)

    def refresh(self, file: IO[bytes]) -> None:
        now = signature(os.fstat(file.fileno()))
        if now == self._seen:
            return
        last = next(reversed(self.entries.values()), None)
        if last and now[0] == self._seen[0] and now[1] > self._seen[1] and last.line(file):
            self._scan(file, last.start + last.size)
        else:
            self.entries, self._copies = {}, Counter()
            self._scan(file, 0)
        self._seen = now
        self.generation += 1

    def read(self, file: IO[bytes], id: str) -> Row | None:
        if id not in self.entries:
            return None
        if line := self.entries[id].line(file):
            return Row.parse(line)
        self._seen = (0, 0, 0)
        raise CgvqgError(f"{self._path} changed while it was being read")

    def rewritten(self, rows: dict[str, Row], status: os.stat_result) -> None:
        """Follow our own replacement of these rows, without reading the others again."""
        shift = 0
        for id, entry in self.entries.items():
            entry.start += shift
            if id in rows:
                line = rows[id].to_line()
                shift += len(line) - entry.size
                entry.size, entry.checksum, entry.outline = len(line), crc32(line), Outline.of(rows[id])
        self._seen = signature(status)

    def _scan(self, file: IO[bytes], start: int) -> None:
        file.seek(start)
        for line in lines(file):
            if not is_blank(line):
                try:
                    self._add(start, line.rstrip(b"\r\n"))
                except ValueError as error:
                    if self._is_unfinished(line, error):
                        return
                    file.seek(0)
                    before = (file.read(min(2**20, start - at)) for at in range(0, start, 2**20))
                    number = 1 + sum(piece.count(b"\n") for piece in before)
                    raise not_a_row(self._path, number, error) from None
            start += len(line)

    def _add(self, start: int, line: bytes) -> None:
        row = Row.parse(line)
        photo = row.result.digest or row.result.image or ""
        key = blake2b(photo.encode(errors="surrogatepass"), digest_size=8).hexdigest()
        self._copies[key] += 1
        self.entries[f"{key}-{self._copies[key]}"] = Entry(start, len(line), crc32(line), Outline.of(row))

    def _is_unfinished(self, line: bytes, error: ValueError) -> bool:
        """Whether this is the row that `ask` is writing, or was when it was killed."""
        is_cut = isinstance(error, json.JSONDecodeError) and not line.endswith(b"\n")
        return is_cut and (bool(self.entries) or line.startswith(b'{"image"'))


def signature(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_ino, status.st_size, status.st_mtime_ns
