"""Find the photos under the paths that a user gave."""

import errno
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from cgvqg.errors import PhotoError
from cgvqg.files import absolute, printable
from cgvqg.images.clutter import EXCLUDED, Clutter
from cgvqg.images.formats import HEAD_BYTES, format_of

PHOTO_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".apng", ".gif", ".webp", ".avif"}
    | {".heic", ".heif", ".hif", ".bmp", ".tif", ".tiff"}
)

OnError = Callable[[PhotoError], None]
OnSkip = Callable[[Path, str], None]  # a photo or a folder, and the reason


def _raise(error: PhotoError) -> None:
    raise error


def find_photos(
    paths: Iterable[str | os.PathLike[str]],
    on_error: OnError = _raise,
    clutter: Clutter | None = None,
    on_skip: OnSkip = lambda *_: None,
) -> Iterator[Path]:
    """Yield absolute paths, each once: files as they are given, and folders' photos in order of name.

    A folder that cannot be listed goes to `on_error`, and the walk goes on if that returns.
    """
    given, clutter = [absolute(path) for path in paths], clutter or Clutter()
    # Only a path that was given can come up twice, so the others need not be remembered.
    is_new = dict.fromkeys(given, True)
    walked: set[str] = set()
    for path in given:
        if len(given) > 1 and clutter.excludes(path, path.parent):  # one of many, as a shell's * gives
            on_skip(path, EXCLUDED)
            continue
        is_folder = os.path.isdir(path)  # noqa: PTH112
        for photo in _walk(path, walked, on_error, clutter, on_skip) if is_folder else [path]:
            if is_new.get(photo, True):
                yield photo
            if photo in is_new:
                is_new[photo] = False


def _walk(
    top: Path, walked: set[str], on_error: OnError, clutter: Clutter, on_skip: OnSkip
) -> Iterator[Path]:
    def wanted(folder: Path, names: list[str], *, is_folder: bool) -> Iterator[Path]:
        for path in map(folder.joinpath, sorted(names)):
            if reason := clutter.reason(path, top, is_folder=is_folder):
                on_skip(path, reason)
            else:
                yield path

    waiting = [top]
    while waiting:
        folder = waiting.pop()
        real = os.path.realpath(folder)
        # A link to a folder above would lead through everything beside the folder that the user chose.
        leads_up = folder != top and any(
            Path(os.path.realpath(below)).is_relative_to(real) for below in (top, folder.parent)
        )
        if real in walked or leads_up:
            continue
        walked.add(real)
        try:
            photos, folders = _list(folder)
        except OSError as error:
            on_error(PhotoError(f"{printable(folder)}: {error.strerror}"))
            continue
        yield from wanted(folder, photos, is_folder=False)
        waiting += reversed(list(wanted(folder, folders, is_folder=True)))


def _list(folder: Path) -> tuple[list[str], list[str]]:
    photos, folders = [], []
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith("._"):  # macOS's attributes of another file, under that file's extension
                continue
            try:
                if entry.is_dir():
                    folders.append(entry.name)
                elif _is_photo(entry):
                    photos.append(entry.name)
            except OSError as error:
                # Kept, so that reading it reports why. A loop of links leads to no photo.
                if error.errno != errno.ELOOP and _has_photo_suffix(entry):
                    photos.append(entry.name)
    return photos, folders


def _has_photo_suffix(entry: os.DirEntry[str]) -> bool:
    return Path(entry.name).suffix.lower() in PHOTO_SUFFIXES


def _is_photo(entry: os.DirEntry[str]) -> bool:
    if _has_photo_suffix(entry):
        return entry.is_file() or not Path(entry).exists()  # a broken link is a photo to report as missing
    if not entry.is_file():
        return False
    # Crawled images often have a wrong extension or none. Cameras' raw files begin as TIFF does.
    with Path(entry).open("rb", buffering=0) as file:
        found = format_of(file.read(HEAD_BYTES))
    return found is not None and found.name != "TIFF"
