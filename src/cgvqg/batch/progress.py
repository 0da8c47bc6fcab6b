"""How far a long run has come: its counts and its progress bar."""

import os
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

from tqdm import tqdm

from cgvqg.errors import PhotoError
from cgvqg.files import printable
from cgvqg.spelling import counted


@dataclass(slots=True)
class Tally:
    done: int = 0
    done_before: int = 0
    moved: int = 0  # of those done before
    failed: int = 0

    def fail(self, error: PhotoError) -> None:
        self.failed += 1
        tqdm.write(f"cgvqg: {printable(error)}", file=sys.stderr)

    def __str__(self) -> str:
        before = f", {self.done_before:,} already in the file" if self.done_before else ""
        before += f" ({self.moved:,} moved)" if self.moved else ""
        return f"{counted(self.done, 'photo')} done{before}, {self.failed:,} failed"


@dataclass(slots=True)
class Skipped:
    """What a search for photos has passed over."""

    counts: dict[str, Counter[str]] = field(default_factory=dict)  # by reason, the folders and the files
    first: dict[str, Path] = field(default_factory=dict)

    def add(self, path: Path, reason: str) -> None:
        self.counts.setdefault(reason, Counter())["folder" if os.path.isdir(path) else "file"] += 1  # noqa: PTH112
        self.first.setdefault(reason, path)

    def tell(self) -> None:
        for reason, kinds in self.counts.items():
            what = " and ".join(counted(number, kind) for kind, number in kinds.items())
            print(
                f"cgvqg: skipped {what}: {reason} (first: {printable(self.first[reason])})", file=sys.stderr
            )


def progress_bar(total: int | None) -> "tqdm[NoReturn]":
    """A bar with the rate and the time left, on standard error and only if that is a terminal.

    Print through its `write(text, file=...)`, which keeps the bar below the text.
    """
    return tqdm(total=total, unit="photo", disable=None, leave=False, dynamic_ncols=True, smoothing=0.02)
