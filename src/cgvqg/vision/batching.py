"""Gather the calls that several threads make at once into batches."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future

import numpy as np

from cgvqg.arrays import Array

LARGEST_BATCH = 16

Inputs = dict[str, Array]


class Batcher:
    """`run` takes and gives arrays with a row for each call.

    No call waits for company: a batch is whatever of one shape came while the last batch ran.
    """

    def __init__(self, run: Callable[[Inputs], list[Array]]) -> None:
        self._run, self._turn = run, threading.Lock()
        self._waiting: dict[Hashable, deque[tuple[Inputs, Future[list[Array]]]]] = defaultdict(deque)
        self._joining = threading.Lock()

    def __call__(self, **inputs: Array) -> list[Array]:
        outputs: Future[list[Array]] = Future()
        with self._joining:
            line = self._waiting[tuple((name, each.shape) for name, each in inputs.items())]
            line.append((inputs, outputs))
        while not outputs.done():
            with self._turn:
                if not outputs.done():
                    self._answer([line.popleft() for _ in range(min(len(line), LARGEST_BATCH))])
        return outputs.result()

    def _answer(self, calls: list[tuple[Inputs, Future[list[Array]]]]) -> None:
        try:
            stacked = self._run({name: np.stack([x[name] for x, _ in calls]) for name in calls[0][0]})
        except BaseException as error:  # Ctrl-C too, or the batch's other threads would wait for ever
            for _, outputs in calls:
                outputs.set_exception(error)
        else:
            for row, (_, outputs) in enumerate(calls):
                outputs.set_result([each[row] for each in stacked])
