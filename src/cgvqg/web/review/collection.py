"""A results file with its photos, and the edits to it.

An edit goes to the journal first, and from there into the file: at once if the file is small, within
seconds if it is large, and afterwards if `ask` is writing it.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path
from typing import IO, Any, Literal

from cgvqg.errors import CgvqgError, PhotoError, UsageError
from cgvqg.files import printable
from cgvqg.images import Photo
from cgvqg.results.photos import PhotoFinder, read_row_photo
from cgvqg.web.limits import MB
from cgvqg.web.review import rewriting
from cgvqg.web.review.index import Index, Outline, Tally
from cgvqg.web.review.journal import Edit, Journal, append, edited, version
from cgvqg.web.rows import Row

SMALL_BYTES = 8 * MB
BEING_WRITTEN = "another program is writing the file"

Filter = Literal["all", "unreviewed", "unanswered", "unsure", "failed", "removed"]


class Collection:
    """Safe to call from several threads."""

    def __init__(self, path: Path, images: Path | None = None) -> None:
        self.path = path
        self._real = Path(os.path.realpath(path))
        self.key = blake2b(bytes(self._real), digest_size=8).hexdigest()
        self.delay: str | None = None  # why edits wait in the journal
        if not self._real.is_file():
            raise UsageError(f"{path}: no such file; give a file from `cgvqg ask -o`")
        if not all(os.access(each, os.W_OK) for each in (self._real, self._real.parent)):
            raise CgvqgError(f"{path}: it or its folder is read-only, so edits could not be saved")
        self._finder = PhotoFinder(images, beside=path.parent)
        self._unreadable: set[str | None] = set()
        self._mutex, self._finding, self._closing = threading.RLock(), threading.Lock(), threading.Event()
        self._index = Index(path)
        self._sum: tuple[int, Tally] | None = None  # of the file's rows, at a generation
        with self._open():
            self._journal = Journal(self._real)
        self.flush()
        self._flusher = threading.Thread(target=self._keep_flushing, daemon=True)
        self._flusher.start()

    def close(self) -> None:
        if self._closing.is_set():
            return
        self._closing.set()
        self._flusher.join()
        self.flush()
        if not self.is_written:
            again = f"run `cgvqg serve {self.path}` again to put them in"
            _say(f"Edits wait in {self._journal.path}, as {self.delay}. Before you export, {again}.")
        self._journal.close()

    @property
    def is_written(self) -> bool:
        """Whether every edit is in the file itself."""
        return not self._journal.edits

    def status(self) -> tuple[int, Tally]:
        """The index's generation, and the sum over all rows."""
        with self._open() as file:
            entries, generation = self._index.entries, self._index.generation
            if not self._sum or self._sum[0] != generation:
                self._sum = generation, _total(entry.outline.tally for entry in entries.values())
            return generation, self._sum_with(self._waiting(file))

    def ids(self, show: Filter) -> list[str]:
        outlines = self._outlines()
        wanted: Callable[[Outline], object] = {
            "all": lambda each: True,
            "unreviewed": lambda each: not each.tally.reviewed,
            "unanswered": lambda each: each.tally.answers < each.tally.questions,
            "unsure": lambda each: each.confidence < 1,
            "failed": lambda each: each.tally.failed or not self._has_photo(each.image),
            "removed": lambda each: True,
        }[show]
        present = show != "removed"
        ids = [id for id, each in outlines.items() if each.tally.photos == present and wanted(each)]
        return sorted(ids, key=lambda id: outlines[id].confidence) if show == "unsure" else ids

    def place(self) -> str | None:
        """Where to go on: after the last reviewed photo, or else at the first that was skipped."""
        tallies = [(id, each.tally) for id, each in self._outlines().items() if each.tally.photos]
        start = max((number for number, (_, tally) in enumerate(tallies) if tally.reviewed), default=0)
        return next((id for id, tally in tallies[start:] + tallies[:start] if not tally.reviewed), None)

    def rows(self, ids: Iterable[str]) -> dict[str, Row]:
        """Those of them that the file still has."""
        with self._open() as file:
            return {id: self._current(id, row) for id in ids if (row := self._index.read(file, id))}

    def row(self, id: str) -> Row:
        if row := self.rows([id]).get(id):
            return row
        raise UsageError(f"{self.path} no longer has this row")

    def save(self, id: str, base: str, fields: dict[str, Any]) -> tuple[bool, Row | None]:
        """Whether it was saved, which it is only if the row still has the version `base`, and the row now."""
        with self._mutex:
            with self._open() as file:
                stored, is_small = self._index.read(file, id), file.seek(0, os.SEEK_END) <= SMALL_BYTES
                current = stored and self._current(id, stored)
                if not stored or not current or version(current) != base:
                    return False, current
                try:
                    row = edited(stored, fields)
                except ValueError as error:
                    raise UsageError(f"not a cgvqg row: {error}") from None
                if version(row) == base:
                    return True, row
                if current is stored and id in self._journal.edits:
                    self._set_aside(self._journal.edits[id], stored)
                self._journal.add(id, Edit(version(stored), row))
            if is_small:
                self.flush()
        return True, row

    def find(self, image: str | None, digest: str | None = None) -> Path:
        with self._finding:
            return self._finder.find(image, digest)

    def photo(self, id: str, at_least: tuple[int, int]) -> Photo:
        row = self.row(id).result
        try:
            photo = read_row_photo(row, self.find(row.image, row.digest), at_least=at_least)
        except PhotoError:
            self._unreadable.add(row.image)
            raise
        self._unreadable.discard(row.image)
        return photo

    def flush(self) -> None:
        """Move the journal's edits into the file, or note in `delay` why they cannot go yet."""
        with self._mutex:
            try:
                self.delay = None if self.is_written or self._flush() else BEING_WRITTEN
            except CgvqgError as error:
                self.delay = str(error)

    def _flush(self) -> bool:
        with self._open() as file:
            if not rewriting.take(file):
                return False
            before = os.fstat(file.fileno())
            self._index.refresh(file)
            rows = self._waiting(file)
            others = [
                (e, self._index.read(file, id)) for id, e in self._journal.edits.items() if id not in rows
            ]
            lines = [(self._index.entries[id], row.to_line()) for id, row in rows.items()]
            if not (after := rewriting.rewrite(self._real, file, before, lines)):
                return False
            if self._sum and self._sum[0] == self._index.generation:
                self._sum = self._sum[0], self._sum_with(rows)
            self._index.rewritten(rows, after)
            for edit, stored in others:
                self._set_aside(edit, stored)
            self._journal.clear()
        return True

    def _keep_flushing(self) -> None:
        pause = 1.0
        while not self._closing.wait(pause):
            start = time.monotonic()
            self.flush()
            pause = max(1.0, 10 * (time.monotonic() - start))  # requests wait while a large file is copied

    @contextmanager
    def _open(self) -> Iterator[IO[bytes]]:
        try:
            with self._mutex, self._real.open("rb") as file:
                self._index.refresh(file)
                yield file
        except OSError as error:
            raise CgvqgError(f"{self.path}: {error.strerror}") from None

    def _current(self, id: str, stored: Row) -> Row:
        edit = self._journal.edits.get(id)
        return edited(stored, edit.row.fields) if edit and edit.base == version(stored) else stored

    def _waiting(self, file: IO[bytes]) -> dict[str, Row]:
        """The rows that the journal changes."""
        stored = {id: row for id in self._journal.edits if (row := self._index.read(file, id))}
        return {id: now for id, row in stored.items() if (now := self._current(id, row)) is not row}

    def _outlines(self) -> dict[str, Outline]:
        with self._open() as file:
            outlines = {id: entry.outline for id, entry in self._index.entries.items()}
            return outlines | {id: Outline.of(row) for id, row in self._waiting(file).items()}

    def _sum_with(self, rows: dict[str, Row]) -> Tally:
        assert self._sum
        old = _total(self._index.entries[id].outline.tally for id in rows)
        new = _total(Outline.of(row).tally for row in rows.values())
        return Tally(*(whole - less + more for whole, less, more in zip(self._sum[1], old, new, strict=True)))

    def _has_photo(self, image: str | None) -> bool:
        try:
            self.find(image)
        except PhotoError:
            return False
        return image not in self._unreadable

    def _set_aside(self, edit: Edit, stored: Row | None) -> None:
        """Keep an edit whose row another program has replaced, unless the file has it already."""
        if stored and version(stored) == version(edit.row):
            return
        path = self._real.with_suffix(".unplaced.jsonl")
        with path.open("ab", buffering=0) as file:
            append(file, edit.row.to_line())
        _say(f"The row of {edit.row.result.image} has changed in {self.path}. Your edit of it is in {path}.")


def _total(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*tallies, strict=True)))


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)
