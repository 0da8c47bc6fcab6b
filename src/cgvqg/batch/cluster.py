"""Run a job on a Dask cluster whose workers see the photos at the same paths."""

import logging
import socket
import sys
import threading
import time
import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

from cgvqg.batch.job import Job, Outcome, Worker, failure
from cgvqg.batch.runner import Runner
from cgvqg.errors import CgvqgError, PhotoError, UsageError, missing_extra
from cgvqg.files import printable
from cgvqg.results.rows import Meta
from cgvqg.tasks import ahead

try:
    import distributed
except ImportError:
    raise missing_extra("--cluster", "cluster") from None

PHOTOS_PER_TASK = 4  # the scheduler, which handles every task alone, would otherwise limit a large cluster
TASKS_AHEAD_PER_THREAD = 4
RECOUNT_SECONDS = 5


@contextmanager
def on_cluster(job: Job, address: str) -> Iterator[Runner]:
    # The client logs a traceback for each thing that we go on to report in a line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        distributed.comm.get_address_host_port(address)  # a client with a malformed address hangs at exit
    except (ValueError, NotImplementedError):
        raise UsageError(f"--cluster {address!r}: expected tcp://HOST:PORT or tls://HOST:PORT") from None
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, RuntimeError, TypeError) as error:
        raise CgvqgError(f"--cluster {address}: cannot reach the scheduler ({error})") from None
    with client:
        try:
            cluster = _Cluster(client, job)
            yield Runner(cluster.meta, cluster.ask_all)
        except (CancelledError, distributed.comm.CommClosedError, distributed.client.ClosedClientError):
            raise CgvqgError(f"--cluster {address}: lost the connection to the scheduler") from None


class _Cluster:
    def __init__(self, client: Any, job: Job) -> None:
        self._client, self._job = client, job
        self._run = uuid.uuid4().hex  # workers outlive a run, and a model's folder may change before the next
        self._threads, self._counted_at = 0, float("-inf")
        try:
            self.meta: Meta = self._result(client.submit(_meta, job, self._run))
        except distributed.KilledWorker:
            raise CgvqgError("workers died while loading the models: give each more memory") from None
        except (ImportError, AttributeError, RuntimeError) as error:
            cause = printable(error)
            raise CgvqgError(
                f"the scheduler and the workers all need this version of cgvqg: {cause}"
            ) from None

    def ask_all(self, photos: Iterable[Path]) -> Iterator[Outcome]:
        remaining = iter(photos)
        groups = iter(lambda: tuple(islice(remaining, PHOTOS_PER_TASK)), ())
        for group, future in ahead(((group, self._submit(group)) for group in groups), self._limit):
            yield from self._outcomes(group, future)

    def _submit(self, group: tuple[Path, ...]) -> Any:
        return self._client.submit(_ask, self._job, self._run, self.meta, group, pure=False)

    def _outcomes(self, group: tuple[Path, ...], future: Any) -> Iterator[Outcome]:
        """Dask reruns a dead worker's tasks by itself, and gives up on one that keeps killing workers."""
        try:
            yield from self._result(future)
        except distributed.KilledWorker:
            if len(group) == 1:
                yield failure(group[0], "every worker that tried it died")
            else:
                for path in group:
                    yield from self._outcomes((path,), self._submit((path,)))

    def _result(self, future: Any) -> Any:
        """Waits as long as it takes, since a queue may grant workers hours later, but says why."""
        while True:
            try:
                return future.result(timeout=RECOUNT_SECONDS)
            except TimeoutError:
                if future.done() or not self._client.nthreads():
                    break
        if not future.done():
            tqdm.write("cgvqg: the cluster has no workers: waiting for one", file=sys.stderr)
        return future.result()

    def _limit(self) -> int:
        """Follows the cluster as workers come and go."""
        if time.monotonic() - self._counted_at > RECOUNT_SECONDS:
            self._threads, self._counted_at = sum(self._client.nthreads().values()), time.monotonic()
        return TASKS_AHEAD_PER_THREAD * max(self._threads, 2)


# The rest runs on the workers.

_loading = threading.Lock()


@lru_cache(maxsize=2)  # two runs can share a cluster without loading their models in turn
def _load(job: Job, run: str) -> Worker:
    return Worker(job, slots=distributed.get_worker().state.nthreads, threads=1)


def _worker(job: Job, run: str) -> Worker:
    with _loading:
        return _load(job, run)


def _meta(job: Job, run: str) -> Meta:
    return _worker(job, run).meta()


def _ask(job: Job, run: str, meta: Meta, group: tuple[Path, ...]) -> list[Outcome]:
    worker, host = _worker(job, run), socket.gethostname()
    if worker.meta() != meta:
        raise CgvqgError(
            f"the worker on {host} has another model than the others: install one version on all"
        )
    outcomes = map(worker.ask, group)
    return [PhotoError(f"{each} (on {host})") if isinstance(each, PhotoError) else each for each in outcomes]
