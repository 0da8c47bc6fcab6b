"""Run a job on this machine."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Protocol

from cgvqg.batch.job import Job, Outcome, Worker
from cgvqg.batch.plan import Plan
from cgvqg.batch.runner import Runner
from cgvqg.errors import CgvqgError
from cgvqg.results.rows import Meta
from cgvqg.tasks import ahead

# Rows leave in order, so the others need work to go on with while one slow photo holds up the line.
PHOTOS_AHEAD_PER_THREAD = 8


class _AnyWorker(Protocol):
    def meta(self) -> Meta: ...
    def ask(self, path: Path) -> Outcome: ...


@contextmanager
def on_this_machine(job: Job, plan: Plan) -> Iterator[Runner]:
    with ExitStack() as stack:
        workers: Sequence[_AnyWorker]
        if len(plan.workers) == 1:
            workers = [Worker(job, plan.workers[0], plan.threads)]
        else:
            from cgvqg.batch.processes import worker_processes

            workers = stack.enter_context(worker_processes(job, plan))
        # Each thread keeps to one worker. The spare one decodes the next photo while the others infer.
        seats = [
            worker for worker, slots in zip(workers, plan.workers, strict=True) for _ in range(slots + 1)
        ]
        limit = len(seats) * PHOTOS_AHEAD_PER_THREAD
        thread = threading.local()
        pool = ThreadPoolExecutor(len(seats), initializer=lambda: setattr(thread, "worker", seats.pop()))
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)

        def ask(path: Path) -> Outcome:
            worker: _AnyWorker = thread.worker
            try:
                return worker.ask(path)
            except (EOFError, ConnectionError):
                raise CgvqgError("a worker process died; if memory ran out, lower --workers") from None

        def ask_all(photos: Iterable[Path]) -> Iterator[Outcome]:
            for future in ahead((pool.submit(ask, path) for path in photos), lambda: limit):
                yield future.result()

        yield Runner(workers[0].meta(), ask_all)
