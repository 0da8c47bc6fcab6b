"""Find the photo that a row describes, where it was or where it has moved to."""

import os
from pathlib import Path

from cgvqg.errors import PhotoError
from cgvqg.images import Photo, read_photo
from cgvqg.images.moved import MovedPhotos
from cgvqg.results.rows import Result


class PhotoFinder:
    """`images` is where the photos have moved to. A relative name (an upload's) starts at `beside`."""

    def __init__(self, images: Path | None = None, *, beside: Path = Path()) -> None:
        self._moved = None if images is None else MovedPhotos(images)
        self._beside = beside

    def find(self, recorded: str | None) -> Path:
        """The absolute path of the photo that a row's `image` names. Raises PhotoError."""
        if not recorded:
            raise PhotoError("a row names no photo: its `image` is null")
        if self._moved and (found := next(filter(os.path.isfile, self._moved.places(recorded)), None)):
            return self._moved.claim(found, recorded)
        # Unlike Path.is_file, this does not raise on a name that is too long or a folder that is closed.
        if os.path.isfile(original := self._beside / recorded):  # noqa: PTH113
            return original.absolute()
        if self._moved:
            raise PhotoError(f"{recorded}: no such photo, there or under {self._moved.folder}")
        raise PhotoError(
            f"{recorded}: no such photo; if the photos have moved, give their folder with --images"
        )


def read_row_photo(row: Result, path: Path, *, at_least: tuple[int, int] | None = (512, 512)) -> Photo:
    """Read a row's photo, and refuse one of another size: the questions and boxes would not be about it."""
    photo = read_photo(path, at_least=at_least)
    if (photo.width, photo.height) != (row.width, row.height):
        raise PhotoError(
            f"{path}: not the photo that was asked about: "
            f"it is {photo.width}x{photo.height}, and the row says {row.width}x{row.height}"
        )
    return photo
