"""Write an export whole or not at all, and clear away what a killed one left."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from cgvqg.errors import CgvqgError
from cgvqg.files import written_whole

LOCK = ".cgvqg-lock"
UNDER_WAY = ".cgvqg-under-way"  # exists only while the lock is held, unless the holder was killed


@contextmanager
def drafted(target: Path) -> Iterator[Path]:
    try:
        _clear_abandoned(target.resolve().parent)
        with written_whole(target) as draft, ExitStack() as stack:
            with suppress(NotImplementedError, OSError):  # a file system with no locks
                stack.enter_context(FileLock(draft.with_name(LOCK), timeout=0))
                draft.with_name(UNDER_WAY).touch()
                stack.callback(draft.with_name(UNDER_WAY).unlink)
            yield draft
    except OSError as error:  # that of a full disk names no file, and others name only the draft
        raise CgvqgError(f"{target}: cannot be written: {error.strerror or error}") from None


def _clear_abandoned(folder: Path) -> None:
    for mark in list(folder.glob(f".cgvqg-*/*/{UNDER_WAY}")):
        with suppress(NotImplementedError, OSError):  # as when a running export holds the lock
            with FileLock(mark.with_name(LOCK), timeout=0):
                abandoned = mark.exists()
            if abandoned:
                shutil.rmtree(mark.parents[1])
