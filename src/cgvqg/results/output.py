"""Where a command's rows go: standard output or a file, as text or JSON Lines."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tqdm import tqdm

from cgvqg.errors import CgvqgError, UsageError
from cgvqg.results.earlier import EarlierRows
from cgvqg.results.rows import Meta, Result
from cgvqg.results.text import as_text
from cgvqg.results.writer import OutputFile, ResultsFile

_EXPORTS = {".csv": "csv", ".html": "html", ".htm": "html", ".xml": "moodle", ".apkg": "anki"}
_OTHER_FORMATS = {
    ".tsv",
    ".xlsx",
    ".xls",
    ".ods",
    ".parquet",
    ".pdf",
    ".docx",
    ".yaml",
    ".yml",
    ".zip",
    ".gz",
}


def check_name(file: Path) -> None:
    """Refuse to put JSON Lines under a name that promises another format."""
    suffix = file.suffix.lower()
    if suffix in _EXPORTS or suffix in _OTHER_FORMATS:
        rows = f"{file.name.partition('.')[0]}.jsonl"
        advice = f"give -o {rows}"
        if suffix in _EXPORTS:
            advice += f", then run `cgvqg export {rows} --to {_EXPORTS[suffix]} -o {file.name}`"
        raise UsageError(f"{file}: this command writes JSON Lines, not {suffix}; {advice}")


@dataclass(frozen=True, slots=True)
class Output:
    write: Callable[[Result], None]
    earlier: EarlierRows = field(default_factory=EarlierRows)


@contextmanager
def open_output(file: Path | None, meta: Meta, text: bool) -> Iterator[Output]:
    if file is None:
        yield Output(lambda row: _print(as_text(row) if text else row.to_json() + "\n"))
    elif text:
        with OutputFile(file) as text_file:
            yield Output(lambda row: text_file.append(as_text(row)))
    else:
        with ResultsFile(file, meta) as results:
            yield Output(results.write, results.earlier)
            results.finish()


def _print(lines: str) -> None:
    try:
        if sys.stdout.isatty():
            tqdm.write(lines, end="")  # above the progress bar
        else:
            sys.stdout.write(lines)
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CgvqgError(f"standard output: {error.strerror}") from None
