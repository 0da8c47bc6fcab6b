"""How to spread a job over this machine's cores."""

from dataclasses import dataclass
from math import ceil

from cgvqg.batch.job import Job

# Part of each photo's work holds Python's lock, so more workers than this in a process mostly wait for it.
CORES_PER_PROCESS = 4
MANY_PHOTOS = 64  # fewer do not pay for starting processes
GPU_PROCESSES = 4  # each has its own copy of the models in the GPU's memory
GPU_WORKERS_PER_CORE = 4  # a batch is made of the workers that wait


@dataclass(frozen=True, slots=True)
class Plan:
    workers: tuple[int, ...]  # in each process
    threads: int  # for each worker's models


def plan(job: Job, photos: int, cores: int, workers: int | None = None) -> Plan:
    """One photo a core is faster than all cores on each photo in turn. Count `photos` up to MANY_PHOTOS."""
    on_gpu = job.device != "cpu"
    if workers is None and job.answers_locally:
        workers = 1  # the local answerer takes all cores itself
    elif workers is None and on_gpu:
        most = CORES_PER_PROCESS * (1 if photos < MANY_PHOTOS else GPU_PROCESSES)
        workers = min(cores, most) * GPU_WORKERS_PER_CORE
    elif workers is None:
        workers = min(cores, CORES_PER_PROCESS) if photos < MANY_PHOTOS else cores
    if photos < MANY_PHOTOS:
        workers = min(workers, photos)
    processes = ceil(min(workers, cores) / CORES_PER_PROCESS)
    if on_gpu:
        processes = min(processes, ceil(workers / (CORES_PER_PROCESS * GPU_WORKERS_PER_CORE)), GPU_PROCESSES)
    if job.answers_locally:
        processes = 1  # there is no room for copies of its model
    shares = tuple(len(range(first, workers, processes)) for first in range(processes))
    return Plan(shares, max(1, cores // workers))
