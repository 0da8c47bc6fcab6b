"""Take a collection from paths to written rows."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import chain, islice
from pathlib import Path

from cgvqg.batch.job import Job
from cgvqg.batch.local import on_this_machine
from cgvqg.batch.plan import MANY_PHOTOS, plan
from cgvqg.batch.progress import Tally, progress_bar
from cgvqg.batch.runner import Runner
from cgvqg.errors import CgvqgError, PhotoError
from cgvqg.files import printable
from cgvqg.images import find_photos
from cgvqg.machine import cores
from cgvqg.results.output import Output, open_output


def ask_collection(
    paths: Sequence[Path],
    job: Job,
    tally: Tally,
    *,
    file: Path | None,
    text: bool,
    workers: int | None,
    cluster: str | None,
) -> None:
    """Write a row for each photo that `file` lacks. The caller's `tally` holds however the run ends."""
    photos = find_photos(paths, tally.fail)
    first = list(islice(photos, MANY_PHOTOS))
    if not first:
        raise CgvqgError(f"no photos in {printable(', '.join(map(str, paths)))}")

    with _runner(job, len(first), workers, cluster) as runner, open_output(file, runner.meta, text) as output:

        def is_new(path: Path) -> bool:
            found = output.has(str(path))
            tally.done_before += found
            return not found

        with progress_bar(_count(paths, output)) as bar:
            for outcome in runner.ask_all(filter(is_new, chain(first, photos))):
                if isinstance(outcome, PhotoError):
                    tally.fail(outcome)
                else:
                    output.write(outcome)
                    tally.done += 1
                bar.update()


def _runner(
    job: Job, photos: int, workers: int | None, cluster: str | None
) -> AbstractContextManager[Runner]:
    if cluster is None:
        return on_this_machine(job, plan(job, photos, cores(), workers))
    from cgvqg.batch.cluster import on_cluster

    return on_cluster(job, cluster)


def _count(paths: Sequence[Path], output: Output) -> int | None:
    """The photos left to do, if a bar will show it. A second walk spares holding all their names."""
    if not sys.stderr.isatty():
        return None
    return sum(not output.has(str(path)) for path in find_photos(paths, on_error=lambda _: None))
