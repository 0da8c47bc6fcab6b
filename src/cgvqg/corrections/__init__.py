"""Read rows back from the files in which people correct them."""

from collections.abc import Iterator
from pathlib import Path

from cgvqg.errors import CgvqgError
from cgvqg.results.reader import read_results
from cgvqg.results.rows import Result

__all__ = ["read_rows"]


def read_rows(path: Path) -> Iterator[Result]:
    """The rows of a results file, of our CSV, or of Label Studio's JSON export."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in (".xlsx", ".xls", ".ods", ".numbers"):
        raise CgvqgError(f"{path}: a workbook; save it from the spreadsheet as CSV")
    opening = _first_character(path)
    if opening == b"[" and suffix != ".jsonl":
        from cgvqg.corrections.label_studio import read_tasks

        return read_tasks(path)
    if opening != b"{" and suffix in (".csv", ".tsv", ".txt"):  # rows of 0.1.0 may have any name
        from cgvqg.corrections.spreadsheet import read_table

        return read_table(path)
    return read_results(path)


def _first_character(path: Path) -> bytes:
    if not path.is_file():  # a pipe can be read only once
        return b""
    with path.open("rb") as file:
        return file.read(256).lstrip(b"\xef\xbb\xbf\xfe\xff\0 \t\r\n")[:1]
