"""The copies of photos that go into an export: upright JPEGs without metadata."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TypeVar

from cgvqg.exports.spool import Item, Part
from cgvqg.images import jpeg
from cgvqg.images.decoding import decode, orientation_of
from cgvqg.images.formats import open_image
from cgvqg.images.photo import MAX_FILE_BYTES
from cgvqg.machine import cores
from cgvqg.results.photos import read_row_photo
from cgvqg.results.rows import Result
from cgvqg.tasks import ahead

SCREEN_SIDE = 1024
BATCH = 8  # photos saved by one task: handing each to a thread costs as much as copying a small one

Task = TypeVar("Task")
Done = TypeVar("Done")


def for_screen(row: Result, path: Path) -> bytes:
    photo = read_row_photo(row, path, at_least=(SCREEN_SIDE, 1))
    return jpeg.encode(photo.pixels, side=SCREEN_SIDE)


def at_full_size(row: Result, path: Path) -> bytes:
    with suppress(Exception):  # reading it again below names the cause
        if copy := _lossless_copy(row, path):
            return copy
    return jpeg.encode(read_row_photo(row, path, at_least=None).pixels, quality=95)


def _lossless_copy(row: Result, path: Path) -> bytes | None:
    """Of an upright JPEG in plain colors that has the row's size."""
    with path.open("rb") as file:
        image = open_image(file)
        found = image.format, image.size, image.mode in ("RGB", "L")
        if found != ("JPEG", (row.width, row.height), True) or orientation_of(image) != 1:
            return None
        if file.seek(0, os.SEEK_END) > MAX_FILE_BYTES:
            return None
        file.seek(0)
        whole = file.read()
        decode(image, (1, 1), ours=True)  # the smallest size is enough to refuse a damaged photo
    return jpeg.without_metadata(whole)


def with_copies(items: Iterable[Item], copy: Callable[[Result, Path], bytes]) -> Iterator[tuple[Item, bytes]]:
    return _on_every_core(lambda item: (item, copy(item.row, item.path)), items)


def _on_every_core(work: Callable[[Task], Done], tasks: Iterable[Task]) -> Iterator[Done]:
    """In order, and only a few tasks ahead."""
    workers = min(cores(), 8)
    pool = ThreadPoolExecutor(workers)
    try:
        for future in ahead((pool.submit(work, task) for task in tasks), lambda: 3 * workers):
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)  # a failure or Ctrl-C waits only for the tasks under way


def file_name(item: Item) -> str:
    """The number keeps two photos of one name apart. The rest is safe in a URL and on any file system."""
    return f"{item.photo_id:06d}-{re.sub(r'[^A-Za-z0-9_-]+', '_', item.path.stem)[:60]}.jpg"


def save_photos(part: Part, folder: Path, name: Callable[[Item], str] = file_name) -> None:
    def save(items: list[Item]) -> None:
        for item in items:
            (folder / name(item)).write_bytes(at_full_size(item.row, item.path))

    folder.mkdir(parents=True, exist_ok=True)
    photos = part.photos()
    list(_on_every_core(save, iter(lambda: list(islice(photos, BATCH)), [])))
