"""Edits that are safe on disk, but not yet in the results file."""

import json
import os
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import IO, Any

from filelock import lock_descriptor

from cgvqg.errors import CgvqgError
from cgvqg.results.reader import waiting_edits
from cgvqg.web.rows import REVIEW, Row

EDITABLE = ("objects", "questions", REVIEW)


def version(row: Row) -> str:
    """Changes when anything that the page can edit does."""
    editable = json.dumps([row.fields.get(name) for name in EDITABLE], sort_keys=True)
    return blake2b(editable.encode(), digest_size=8).hexdigest()


def edited(row: Row, fields: dict[str, Any]) -> Row:
    """`row` with the editable ones of `fields`. The rest stays, so no edit can name another photo."""
    merged = row.fields | {name: fields.get(name) for name in EDITABLE}
    if merged[REVIEW] is None:
        del merged[REVIEW]
    return Row.of(merged)


@dataclass(frozen=True, slots=True)
class Edit:
    base: str  # the version that it replaces in the file
    row: Row


class Journal:
    """Its lock also keeps a second server off the results file."""

    def __init__(self, results: Path) -> None:
        self.path = waiting_edits(results)
        self.edits: dict[str, Edit] = {}
        self._file = self.path.open("a+b", buffering=0)
        try:
            if not lock_descriptor(self._file.fileno(), blocking=False):
                raise CgvqgError(f"{results}: another `cgvqg serve` has it open")
            self._replay()
        except BaseException:
            self._file.close()
            raise

    def add(self, id: str, edit: Edit) -> None:
        append(self._file, json.dumps({"id": id, "base": edit.base, "row": edit.row.fields}).encode())
        self.edits[id] = edit

    def clear(self) -> None:
        self._file.truncate(0)
        os.fsync(self._file.fileno())
        self.edits.clear()

    def close(self) -> None:
        self._file.close()
        if not self.edits:
            self.path.unlink(missing_ok=True)

    def _replay(self) -> None:
        self._file.seek(0)
        *whole, torn = self._file.read().split(b"\n")
        for number, line in enumerate(whole, 1):
            try:
                saved = json.loads(line)
                self.edits[saved["id"]] = Edit(saved["base"], Row.of(saved["row"]))
            except (ValueError, KeyError, TypeError):
                raise CgvqgError(f"{self.path}, line {number}: not an edit; move the file away") from None
        self._file.truncate(self._file.tell() - len(torn))  # the page was never told that it was saved


def append(file: IO[bytes], line: bytes) -> None:
    """To an unbuffered file: the whole line, durably, or nothing."""
    size, rest = file.seek(0, os.SEEK_END), line + b"\n"
    try:
        while rest:
            rest = rest[file.write(rest) :]
        os.fsync(file.fileno())
    except OSError:
        file.truncate(size)
        raise
