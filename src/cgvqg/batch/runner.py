"""What running here and running on a cluster have in common."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from cgvqg.batch.job import Outcome
from cgvqg.results.rows import Meta


@dataclass(frozen=True, slots=True)
class Runner:
    meta: Meta  # of every row
    ask_all: Callable[[Iterable[Path]], Iterator[Outcome]]  # one outcome a photo, in the same order
