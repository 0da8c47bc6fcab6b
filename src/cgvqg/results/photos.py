"""Find the photo that a row describes, where it was or where it has moved to, and no other in its place."""

import os
from collections.abc import Iterable
from pathlib import Path

from cgvqg.errors import PhotoError
from cgvqg.images import Photo, read_photo
from cgvqg.images.moved import MovedPhotos
from cgvqg.images.photo import digest_of
from cgvqg.results.rows import Result


class ChangedPhotoError(PhotoError):
    """There is a file of the row's name, and it is not the row's photo."""

    def __init__(self, path: Path, cause: str = "its content has changed") -> None:
        super().__init__(
            f"{path}: not the photo that was asked about: {cause}; run the same `cgvqg ask` again"
        )


class PhotoFinder:
    """`images` is where the photos have moved to. A relative name (an upload's) starts at `beside`."""

    def __init__(self, images: Path | None = None, *, beside: Path = Path()) -> None:
        self._moved = None if images is None else MovedPhotos(images)
        self._beside = beside

    def find(self, recorded: str | None, digest: str | None = None) -> Path:
        """The absolute path of the photo that a row's `image` and `digest` name. Raises PhotoError."""
        if not recorded:
            raise PhotoError("a row names no photo: its `image` is null")
        places = self._moved.places(recorded) if self._moved else []
        original = (self._beside / recorded).absolute()
        if self._moved and not digest and (found := photo_among(places, None)):
            return self._moved.claim(found, recorded)
        if found := photo_among([*places, original], digest):
            return found
        if self._moved:
            raise PhotoError(f"{recorded}: no such photo, there or under {self._moved.folder}")
        raise PhotoError(
            f"{recorded}: no such photo; if the photos have moved, give their folder with --images"
        )


def photo_among(places: Iterable[Path], digest: str | None) -> Path | None:
    """The first file with this digest, or just the first if that is None. None if there is no file.

    Raises ChangedPhotoError if there are only other photos.
    """
    other = None
    # Unlike Path.is_file, this does not raise on a name that is too long or a folder that is closed.
    for place in filter(os.path.isfile, places):
        if not digest or digest_of(place) == digest:
            return place
        other = other or place
    if other:
        raise ChangedPhotoError(other)
    return None


def read_row_photo(row: Result, path: Path, *, at_least: tuple[int, int] | None = (512, 512)) -> Photo:
    """Read a row's photo, and refuse any other. A row without a digest has only its size to go by."""
    photo = read_photo(path, at_least=at_least)
    if (photo.width, photo.height) != (row.width, row.height):
        sizes = f"it is {photo.width}x{photo.height}, and the row says {row.width}x{row.height}"
        raise ChangedPhotoError(path, sizes)
    if row.digest and photo.digest != row.digest:
        raise ChangedPhotoError(path)
    return photo
