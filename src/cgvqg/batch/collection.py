"""Take a collection from paths to written rows."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import chain, islice
from pathlib import Path

from cgvqg.batch.job import Job
from cgvqg.batch.local import on_this_machine
from cgvqg.batch.plan import MANY_PHOTOS, plan
from cgvqg.batch.progress import Skipped, Tally, progress_bar
from cgvqg.batch.runner import Runner
from cgvqg.errors import CgvqgError, PhotoError, UsageError
from cgvqg.exports.replacing import check_replaceable
from cgvqg.files import absolute, printable
from cgvqg.images import find_photos
from cgvqg.images.clutter import Clutter
from cgvqg.machine import cores
from cgvqg.results.earlier import EarlierRows
from cgvqg.results.output import open_output


def ask_collection(
    paths: Sequence[Path],
    job: Job,
    tally: Tally,
    *,
    file: Path | None,
    text: bool,
    workers: int | None,
    cluster: str | None,
    exclude: Sequence[str] = (),
) -> None:
    """Leave `file` with one row for each photo. The caller's `tally` holds however the run ends."""
    clutter, skipped = Clutter(exclude, _is_export), Skipped()
    photos = find_photos(paths, tally.fail, clutter, skipped.add)
    first = list(islice(photos, MANY_PHOTOS))
    if not first:
        skipped.tell()
        raise CgvqgError(f"no photos in {printable(', '.join(map(str, paths)))}")

    with _runner(job, len(first), workers, cluster) as runner, open_output(file, runner.meta, text) as output:
        earlier = output.earlier
        if earlier.count:
            with progress_bar(earlier.count) as bar:
                bar.set_description("checking the photos done")
                for _ in earlier.check([absolute(path) for path in paths]):
                    bar.update()

        def is_new(path: Path) -> bool:
            if not earlier.has(str(path)):
                if not earlier.follow(path):
                    return True
                tally.moved += 1
                bar.update()
            tally.done_before += 1
            return False

        with progress_bar(_count(paths, clutter, earlier)) as bar:
            for outcome in runner.ask_all(filter(is_new, chain(first, photos))):
                if isinstance(outcome, PhotoError):
                    tally.fail(outcome)
                else:
                    output.write(outcome)
                    tally.done += 1
                bar.update()
    skipped.tell()


def _is_export(folder: Path) -> bool:
    """Whether `cgvqg export` would take this folder for its own earlier output."""
    try:
        check_replaceable(folder, force=False)
        return any(folder.iterdir())
    except (UsageError, OSError):
        return False


def _runner(
    job: Job, photos: int, workers: int | None, cluster: str | None
) -> AbstractContextManager[Runner]:
    if cluster is None:
        return on_this_machine(job, plan(job, photos, cores(), workers))
    from cgvqg.batch.cluster import on_cluster

    return on_cluster(job, cluster)


def _count(paths: Sequence[Path], clutter: Clutter, earlier: EarlierRows) -> int | None:
    """The photos left to do, if a bar will show it. A second walk spares holding all their names."""
    if not sys.stderr.isatty():
        return None
    return sum(not earlier.has(str(path)) for path in find_photos(paths, lambda _: None, clutter))
