"""Read one photo, from a path, bytes, a PIL image or an array."""

import hashlib
import io
import os
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from cgvqg.errors import PhotoError
from cgvqg.files import absolute, printable, read_at_most
from cgvqg.images.colors import from_array
from cgvqg.images.decoders import MAX_PNG_METADATA_MB
from cgvqg.images.decoding import Size, decode
from cgvqg.images.formats import open_image

MAX_FILE_BYTES = 2**30


@dataclass(frozen=True, slots=True)
class Photo:
    pixels: Image.Image  # upright RGB, perhaps smaller than the photo
    width: int  # of the full, upright photo
    height: int
    name: str | None = None
    digest: str | None = None  # SHA-256 of the file, if there was one


ImageSource: TypeAlias = str | os.PathLike[str] | bytes | Image.Image | NDArray[Any] | Photo


def read_photo(source: ImageSource, *, name: str | None = None, at_least: Size | None = (512, 512)) -> Photo:
    """Read a photo as a person sees it. Raises PhotoError, with its name and the cause.

    The pixels are reduced as far as leaves the long and the short side at those of `at_least` or more.
    None keeps them all.
    """
    if isinstance(source, Photo):
        return source
    if isinstance(source, str | os.PathLike):
        name = name or str(absolute(source))
    try:
        pixels, size, digest = _read(source, at_least)
    except Exception as error:  # decoders raise errors of every kind on damaged files
        raise PhotoError(f"{printable(name or 'the image')}: {_cause(error)}") from None
    return Photo(pixels, *size, name, digest)


def digest_of(path: Path) -> str:
    """`Photo.digest`, without decoding. Raises PhotoError."""
    try:
        with path.open("rb") as file:
            return _digest(file)
    except OSError as error:
        raise PhotoError(f"{printable(path)}: {error.strerror}") from None


def _digest(file: IO[bytes]) -> str:
    return hashlib.file_digest(cast(io.BufferedReader, file), "sha256").hexdigest()


def _read(source: object, at_least: Size | None) -> tuple[Image.Image, Size, str | None]:
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            return _read_file(
                file if file.seekable() else io.BytesIO(read_at_most(file, MAX_FILE_BYTES + 1)), at_least
            )
    if isinstance(source, bytes | bytearray | memoryview):
        return _read_file(io.BytesIO(source), at_least)
    if not isinstance(source, Image.Image):
        if not hasattr(source, "__array__"):
            raise PhotoError(f"expected a path, bytes, a PIL image or an array, not {type(source).__name__}")
        source = from_array(np.asarray(source))
    if 0 in source.size:
        raise PhotoError("it has no pixels")
    return *decode(source, at_least, ours=False), None


def _read_file(file: IO[bytes], at_least: Size | None) -> tuple[Image.Image, Size, str | None]:
    if file.seek(0, os.SEEK_END) > MAX_FILE_BYTES:
        raise PhotoError(f"the file is over the limit of {MAX_FILE_BYTES // 2**30} GB")
    file.seek(0)
    digest = _digest(file)
    file.seek(0)
    return *decode(open_image(file), at_least, ours=True), digest


def _cause(error: Exception) -> str:
    if isinstance(error, PhotoError):
        return str(error)
    if isinstance(error, MemoryError):
        return "not enough memory to decode it"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    if "MAX_TEXT" in str(error):
        return f"its text or color profile is over the limit of {MAX_PNG_METADATA_MB} MB for PNG"
    return f"the image is damaged or truncated ({printable(' '.join(str(error).split()))})"
