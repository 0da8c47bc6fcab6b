"""A run's working folder in the cache: the prepared data and the checkpoint, until the model is saved."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import broadcast
from filelock import FileLock, Timeout

from cgvqg.datasets.examples import Example
from cgvqg.errors import CgvqgError
from cgvqg.files import written_whole
from cgvqg.machine import cache_folder
from cgvqg.training.job import Plan


@contextmanager
def workspace(plan: Plan, fingerprint: str, accelerator: Accelerator) -> Iterator[Path]:
    """Keep a second run out of the folder, and remove it after success. Each machine has its own."""
    machine = accelerator.process_index - accelerator.local_process_index
    work = cache_folder() / "runs" / f"{fingerprint}-{machine}"
    if not accelerator.is_local_main_process:
        yield work
        return
    work.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(work / "lock").acquire(timeout=0)
    except Timeout:
        raise CgvqgError(f"{plan.job.out}: another run is training this model") from None
    with lock:
        yield work
    shutil.rmtree(work)


def fingerprint(plan: Plan, examples: Iterable[Example], processes: int) -> str:
    """The same command on the same data resumes, and no other does."""
    job = plan.job
    files = [(path.resolve(), _changed(path)) for path in (*job.features, job.visualbert) if path]
    starts_from = plan.base and plan.base.name
    settings = job.out.resolve(), job.seed, job.max_steps, plan.preset, starts_from, plan.source.cache_name
    digest = hashlib.sha256(ascii((settings, files, processes)).encode())
    for example in examples:
        digest.update(ascii((example, example.photo and _changed(example.photo))).encode())
    return digest.hexdigest()[:16]


def _changed(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def share_checkpoint(path: Path, accelerator: Accelerator) -> None:
    """Give every machine the first one's checkpoint, so that all resume at the same step."""
    if accelerator.num_processes == 1:
        return
    sending = accelerator.is_main_process and path.exists()
    size = int(broadcast(torch.tensor(path.stat().st_size if sending else 0, device=accelerator.device)))
    if size:
        content = np.fromfile(path, np.uint8) if sending else np.empty(size, np.uint8)
        received = broadcast(torch.from_numpy(content).to(accelerator.device))
    if accelerator.is_local_main_process and not accelerator.is_main_process:
        path.unlink(missing_ok=True)
        if size:
            with written_whole(path) as draft:
                received.cpu().numpy().tofile(draft)
    accelerator.wait_for_everyone()
