"""Read a results file, one row at a time."""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from cgvqg.errors import CgvqgError
from cgvqg.files import unzipped
from cgvqg.results.rows import Result

MAX_ROW_BYTES = 16 * 2**20


def numbered_lines(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """A line over the limit comes in pieces, the first of which `parse_row` refuses."""
    return enumerate(iter(lambda: file.readline(MAX_ROW_BYTES + 1), b""), 1)


def parse_row(line: bytes | str, path: Path, number: int) -> Result:
    try:
        if len(line) > MAX_ROW_BYTES:
            raise ValueError(f"it is longer than {MAX_ROW_BYTES // 2**20} MB")
        return Result.from_json(line)
    except (ValueError, RecursionError) as error:
        cause = str(error)
        if isinstance(error, json.JSONDecodeError):
            cause = f"not JSON ({error.msg}), where JSON Lines has one whole row on each line"
        raise CgvqgError(f"{path}, line {number}: not a cgvqg row: {cause}") from None


def waiting_edits(results: Path) -> Path:
    """Where the page keeps edits until it can write them into the results file."""
    return results.with_name(f"{results.name}.edits")


def read_results(path: Path) -> Iterator[Result]:
    """Yield each row of a file in UTF-8 or UTF-16, gzipped or not. A damaged one raises CgvqgError."""
    return (parse_row(line, path, number) for number, line in _lines(path))


def read_whole_rows(path: Path) -> Iterator[tuple[Result, dict[str, Any]]]:
    """Each checked row, and the row as it stands, with any fields of the user's own."""
    return ((parse_row(line, path, number), json.loads(line)) for number, line in _lines(path))


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    if (edits := waiting_edits(path)).is_file() and edits.stat().st_size:
        raise CgvqgError(
            f"{path}: edits from the page still wait in {edits.name}; `cgvqg serve` on the file saves them"
        )
    with unzipped(path) as file, io.TextIOWrapper(file, json.detect_encoding(file.peek(4))) as text:
        try:
            for number, line in enumerate(iter(lambda: text.readline(MAX_ROW_BYTES + 1), ""), 1):
                if line := line.lstrip("\ufeff \t\n"):  # files that were joined keep their byte-order marks
                    yield number, line
        except UnicodeError:
            raise CgvqgError(f"{path}: not cgvqg rows: the text is neither UTF-8 nor UTF-16") from None
