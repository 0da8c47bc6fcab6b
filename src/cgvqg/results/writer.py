"""Write rows as they finish, to a file that a later run can take up where this one stopped."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Self

from filelock import lock_descriptor

from cgvqg.errors import CgvqgError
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
        try:
            if self._is_file:
                # The system drops this lock when the process ends, however it ends.
                if not lock_descriptor(self._file.fileno(), blocking=False):
                    raise self._refusal("another run is writing it")
                self._take_over()
        except BaseException:
            self._file.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with self._file:
            if self._is_file:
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

    def _take_over(self) -> None:
        if self._size():
            raise self._refusal("it already exists, and only JSON Lines can be resumed")

    def _size(self) -> int:
        return os.fstat(self._file.fileno()).st_size

    def _refusal(self, cause: str) -> CgvqgError:
        return CgvqgError(f"{self.path}: {cause}. It is left as it is: choose another -o.")


class ResultsFile(OutputFile):
    """Rows that all have one `meta`, or any if that is None.

    Entering checks every row that is there, and only then cuts off a last line that a crash tore.
    """

    def __init__(self, path: Path, meta: Meta | None) -> None:
        super().__init__(path)
        self._meta = meta
        self._images: set[bytes] = set()

    def has(self, image: str) -> bool:
        """Whether an earlier run wrote a row for this image."""
        return _digest(image) in self._images

    def write(self, row: Result) -> None:
        self.append(row.to_json() + "\n")

    def _lines(self) -> Iterator[tuple[int, bytes]]:
        # Through our own descriptor: on Windows, the lock keeps any other from reading.
        with open(self._file.fileno(), "rb", closefd=False) as file:
            file.seek(0)
            yield from numbered_lines(file)

    def _take_over(self) -> None:
        end, size, line = 0, self._size(), b"\n"
        for number, line in self._lines():
            if end + len(line) == size and _is_torn(line, after_rows=bool(self._images)):
                self._file.truncate(end)
                return
            if line.strip():
                self._images.add(_digest(self._checked(line, number).image or ""))
            end += len(line)
        if not line.endswith(b"\n"):
            self.append("\n")

    def _checked(self, line: bytes, number: int) -> Result:
        try:
            row = parse_row(line, self.path, number)
        except CgvqgError as error:
            raise CgvqgError(f"{error}. The file is left as it is: choose another -o.") from None
        if self._meta is not None and (difference := _difference(row.meta, self._meta)):
            raise self._refusal(f"line {number} was made with {difference}")
        return row


def _digest(image: str) -> bytes:
    """Small and of one size, so that a million of them fit in little memory."""
    return blake2b(image.encode(errors="surrogatepass"), digest_size=12).digest()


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
