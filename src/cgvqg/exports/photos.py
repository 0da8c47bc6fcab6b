"""The copies of photos that go into an export: upright JPEGs without metadata."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import TypeVar

from cgvqg.exports.lossless import lossless_copy
from cgvqg.exports.spool import Item, Part
from cgvqg.images import jpeg
from cgvqg.machine import cores
from cgvqg.results.photos import read_row_photo
from cgvqg.results.rows import Result
from cgvqg.tasks import ahead

SCREEN_SIDE = 1024
MAX_PIXELS = 89_000_000  # Pillow, which `datasets` loads with, warns above this and refuses twice as many
MAX_SIDE = 65_500  # of a JPEG
BATCH = 8  # photos saved by one task: handing each to a thread costs as much as copying a small one

Task = TypeVar("Task")
Done = TypeVar("Done")


def for_screen(row: Result, path: Path, side: int = SCREEN_SIDE) -> bytes:
    return jpeg.encode(read_row_photo(row, path, at_least=(side, 1)).pixels, side=side)


def at_full_size(row: Result, path: Path) -> bytes:
    """Or, of a photo that loaders would refuse, at a half, a third or less."""
    factor = reduction(row.width, row.height)
    if factor > 1:
        size = max(1, row.width // factor), max(1, row.height // factor)
        return jpeg.encode(read_row_photo(row, path, at_least=size).pixels, side=max(size), quality=95)
    if copy := lossless_copy(path):
        read_row_photo(row, path, at_least=(1, 1))  # enough to refuse another photo, or a damaged one
        return copy
    return jpeg.encode(read_row_photo(row, path, at_least=None).pixels, quality=95)


def reduction(width: int, height: int) -> int:
    return math.ceil(max(math.sqrt(abs(width * height) / MAX_PIXELS), max(width, height) / MAX_SIDE))


def with_copies(items: Iterable[Item], copy: Callable[[Result, Path], bytes]) -> Iterator[tuple[Item, bytes]]:
    return on_every_core(lambda item: (item, copy(item.row, item.path)), items)


def on_every_core(work: Callable[[Task], Done], tasks: Iterable[Task]) -> Iterator[Done]:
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
    list(on_every_core(save, iter(lambda: list(islice(photos, BATCH)), [])))
