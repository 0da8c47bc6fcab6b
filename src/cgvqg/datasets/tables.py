"""The rows of a CSV or TSV file, as a spreadsheet or a person saved it."""

import csv
from _csv import Reader
from collections import deque
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from cgvqg.datasets.rows import IMAGE_COLUMNS
from cgvqg.datasets.text import MAX_FILE_BYTES, lines, read_text
from cgvqg.errors import CgvqgError
from cgvqg.spelling import plain_name

SEPARATORS = ",;\t|"
MAX_TITLE_LINES = 50
MAX_HEADER_CHARACTERS = 2**17
_COLUMNS = (*IMAGE_COLUMNS, "question", "answer", "category")


def table_rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row below the header, with its line number."""
    text = read_text(path)
    start, separator, header = _find_header(path, text)
    csv.field_size_limit(MAX_FILE_BYTES - 1)  # other columns may hold anything, even a whole photo

    def rows(*, strict: bool) -> Reader:
        body = islice(lines(text), start, None)
        return csv.reader(body, delimiter=separator, skipinitialspace=True, strict=strict)

    @cache
    def quotes_pair_up() -> bool:
        try:
            deque(rows(strict=True), maxlen=0)
        except csv.Error:
            return False
        return True

    reader, number = rows(strict=False), start + 1
    try:
        for cells in reader:
            if any(extra.strip() for extra in cells[len(header) :]):
                raise csv.Error(
                    f"more cells than the header has; put text that holds {separator!r} in quotes"
                )
            row = dict(zip(header, cells + [""] * len(header), strict=False))
            # Long notes in a column that we do not read may well have lines that look like rows.
            if any(
                _swallows_rows(cell, separator, header) and (column in _COLUMNS or not quotes_pair_up())
                for column, cell in zip(header, cells, strict=False)
            ):
                raise csv.Error("a quotation mark opens here and runs on over the next rows")
            if any(cell.strip() for cell in cells) and not _repeats(cells, header):
                yield number, row
            number = start + reader.line_num + 1
    except csv.Error as error:
        raise CgvqgError(f"{path}, line {number}: {error}") from None


def _find_header(path: Path, text: str) -> tuple[int, str, list[str]]:
    """The first line that names our columns. It also shows which separator the file uses."""
    for number, line in enumerate(islice(lines(text), MAX_TITLE_LINES), 1):
        for separator in SEPARATORS:
            cells = next(
                csv.reader([line[:MAX_HEADER_CHARACTERS]], delimiter=separator, skipinitialspace=True)
            )
            header = [plain_name(cell) for cell in cells]
            if "question" in header and any(column in header for column in IMAGE_COLUMNS):
                if twice := [column for column in _COLUMNS if header.count(column) > 1]:
                    raise CgvqgError(f"{path}, line {number}: two columns are named {twice[0]!r}")
                return number, separator, header
    raise CgvqgError(
        f"{path}: found no header with a column 'question' and a column 'image', 'image_id' or 'file_name'"
    )


def _repeats(cells: list[str], header: list[str]) -> bool:
    """Whether this is the header again, as in two files joined together."""
    return cells[0].strip().lower()[:2] == header[0][:2] and [plain_name(cell) for cell in cells] == header


def _swallows_rows(cell: str, separator: str, header: list[str]) -> bool:
    later_lines = cell.splitlines()[1:]
    return any(line.count(separator) >= len(header) - 1 for line in later_lines)
