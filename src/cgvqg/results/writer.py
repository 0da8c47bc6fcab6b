"""Write rows as they finish, to a file that a later run can take up where this one stopped."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Self

from filelock import SoftFileLock, Timeout, lock_descriptor

from cgvqg.errors import CgvqgError
from cgvqg.files import written_whole
from cgvqg.results.earlier import EarlierRows
from cgvqg.results.reader import numbered_lines, parse_row
from cgvqg.results.rows import Meta, Result


class OutputFile:
    """A file that one run at a time adds to, in whole pieces. A pipe or a device is just written to."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_file = path.is_file() or not path.exists()

    def __enter__(self) -> Self:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self.path.open("a+b" if self._is_file else "ab", buffering=0)
        except OSError as error:
            raise CgvqgError(f"{self.path}: {error.strerror}") from None
        with ExitStack() as stack:
            stack.enter_context(self._file)
            if self._is_file:
                if not self._lock(stack):
                    raise self._refusal("another run is writing it")
                self._take_over(stack)
            self._held = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._held:
            if self._is_file and not self._file.closed:
                os.fsync(self._file.fileno())

    def append(self, text: str) -> None:
        rest = whole = text.encode()
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
        except BrokenPipeError:
            raise
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(self._size() - (len(whole) - len(rest)))
            raise CgvqgError(f"{self.path}: {error.strerror}. What was written so far is kept.") from None

    def _lock(self, stack: ExitStack) -> bool:
        try:
            # The system drops this lock when the process ends, however it ends.
            if not lock_descriptor(self._file.fileno(), blocking=False):
                return False
        except OSError:  # some network file systems have no such locks
            try:
                stack.enter_context(SoftFileLock(f"{self.path}.lock", timeout=0))
            except Timeout:
                raise self._refusal(f"another run is writing it (if not, delete {self.path}.lock)") from None
        # A run that has just ended may have put a new file in place of the one that we opened.
        return os.path.samestat(os.fstat(self._file.fileno()), self.path.stat())

    def _take_over(self, stack: ExitStack) -> None:
        if self._size():
            raise self._refusal("it already exists, and only JSON Lines can be resumed")

    def _size(self) -> int:
        return os.fstat(self._file.fileno()).st_size

    def _refusal(self, cause: str) -> CgvqgError:
        return CgvqgError(f"{self.path}: {cause}. It is left as it is: choose another -o.")


class HeldFile(OutputFile):
    """Keeps other runs from a file, whatever it holds."""

    def _take_over(self, stack: ExitStack) -> None:
        pass


class ResultsFile(OutputFile):
    """Rows that all have one `meta`.

    Entering checks every row that is there, and only then cuts off a last line that a crash tore.
    """

    def __init__(self, path: Path, meta: Meta) -> None:
        super().__init__(path)
        self._meta = meta
        self.earlier = EarlierRows()

    def write(self, row: Result) -> None:
        self.append(row.to_json() + "\n")
        self.earlier.replace(row.image or "")

    def finish(self) -> None:
        """Give moved photos' rows their new paths, and drop the rows of photos that others have replaced.

        Until this last step nothing is lost, and the next run would come to the same changes.
        """
        if not self.earlier.outdated:
            return
        try:
            with written_whole(self.path) as draft:
                with draft.open("wb") as file:
                    file.writelines(self._current_lines())
                    file.flush()
                    os.fsync(file.fileno())
                shutil.copymode(self.path, draft)
                if os.name == "nt":  # which replaces no file that is open
                    self._file.close()
        except OSError as error:
            raise CgvqgError(f"{self.path}: cannot update its rows: {error.strerror}") from None

    def _current_lines(self) -> Iterator[bytes]:
        for number, line in self._lines():
            if image := self.earlier.moved_to(number):
                yield json.dumps(json.loads(line) | {"image": image}).encode() + b"\n"
            elif not self.earlier.is_replaced(number):
                yield line

    def _lines(self) -> Iterator[tuple[int, bytes]]:
        # Through our own descriptor: on Windows, the lock keeps any other from reading.
        with open(self._file.fileno(), "rb", closefd=False) as file:
            file.seek(0)
            yield from numbered_lines(file)

    def _take_over(self, stack: ExitStack) -> None:
        stack.enter_context(closing(self.earlier))
        end, size, line = 0, self._size(), b"\n"
        for number, line in self._lines():
            if end + len(line) == size and _is_torn(line, after_rows=self.earlier.count > 0):
                self._file.truncate(end)
                return
            if line.strip():
                self.earlier.add(number, self._checked(line, number))
            end += len(line)
        if not line.endswith(b"\n"):
            self.append("\n")

    def _checked(self, line: bytes, number: int) -> Result:
        try:
            row = parse_row(line, self.path, number)
        except CgvqgError as error:
            raise CgvqgError(f"{error}. The file is left as it is: choose another -o.") from None
        if difference := _difference(row.meta, self._meta):
            raise self._refusal(f"line {number} was made with {difference}")
        return row


def _difference(found: Meta, wanted: Meta) -> str | None:
    if (found.format, found.model) != (wanted.format, wanted.model):
        return f"another model ({found.model!r}, where this run has {wanted.model!r})"
    if found.settings == wanted.settings:
        return None
    theirs, ours = (json.dumps(meta.settings, sort_keys=True) for meta in (found, wanted))
    return None if theirs == ours else f"other settings ({theirs}, where this run has {ours})"


def _is_torn(line: bytes, *, after_rows: bool) -> bool:
    """Whether a file's last line is the beginning of a row, rather than a whole row or someone's text."""
    if line.endswith(b"\n"):
        return False
    with suppress(ValueError, RecursionError):
        json.JSONDecoder().raw_decode(line.decode(errors="replace"))  # a whole value, whatever follows it
        return False
    if after_rows:
        return line.startswith((b"{", b"\0"))  # a power cut can leave zeros
    # With no row to show that the file is ours, the line itself must.
    outline = re.sub(rb"\d+", b"0", re.sub(rb'^(\{"image": ")(\\.?|[^"\\])*', rb"\1", line))
    start = b'{"image": "", "width": 0, "height": 0, "meta": {"format": 0, "model": "'
    return outline[: len(start)] == start[: len(outline)]
