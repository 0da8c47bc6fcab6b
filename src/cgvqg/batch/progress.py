"""How far a long run has come: its counts and its progress bar."""

import sys
from dataclasses import dataclass
from typing import NoReturn

from tqdm import tqdm

from cgvqg.errors import PhotoError
from cgvqg.files import printable
from cgvqg.spelling import counted


@dataclass(slots=True)
class Tally:
    done: int = 0
    done_before: int = 0
    failed: int = 0

    def fail(self, error: PhotoError) -> None:
        self.failed += 1
        tqdm.write(f"cgvqg: {printable(error)}", file=sys.stderr)

    def __str__(self) -> str:
        before = f", {self.done_before:,} already in the file" if self.done_before else ""
        return f"{counted(self.done, 'photo')} done{before}, {self.failed:,} failed"


def progress_bar(total: int | None) -> "tqdm[NoReturn]":
    """A bar with the rate and the time left, on standard error and only if that is a terminal.

    Print through its `write(text, file=...)`, which keeps the bar below the text.
    """
    return tqdm(total=total, unit="photo", disable=None, leave=False, dynamic_ncols=True, smoothing=0.02)
