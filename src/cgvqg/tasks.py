"""Keep workers busy without submitting every task at once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def ahead(submitted: Iterable[T], limit: Callable[[], int]) -> Iterator[T]:
    """Yield lazily submitted tasks in order, with at most `limit()` submitted and not yet dealt with."""
    waiting: deque[T] = deque()
    for task in submitted:
        waiting.append(task)
        while len(waiting) >= limit():
            yield waiting.popleft()
    while waiting:
        yield waiting.popleft()
