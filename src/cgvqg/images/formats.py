"""Recognize an image file by its first bytes, and refuse from its header one that is too large."""

import io
import os
import re
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import IO

from PIL import Image, ImageFile

from cgvqg.errors import PhotoError

HEAD_BYTES = 48
MAX_PHONE_MEGAPIXELS = 250  # JPEG and HEIC, in which phones save 200
MAX_MEGAPIXELS = 125
# An unfinished download or copy can end in zeros, which these formats' decoders would turn into pixels.
# In TIFF and BMP, zeros may well be black.
_ZEROS_ARE_NO_PIXELS = ("PNG", "WebP", "AVIF", "HEIC")
_ZERO_TAIL = bytes(4096)


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    signature: bytes  # a regular expression
    decoder: str
    megapixels: int = MAX_MEGAPIXELS


# Decoders are named one by one because `Image.open` would also try dozens of exotic ones on users' files,
# and because its pixel limit, too low for phones, could be raised only for the whole of the host program.
FORMATS = (
    Format("JPEG", rb"\xff\xd8\xff", "cgvqg.images.decoders:Jpeg", MAX_PHONE_MEGAPIXELS),
    Format("PNG", rb"\x89PNG\r\n\x1a\n", "PIL.PngImagePlugin:PngImageFile"),
    Format("WebP", rb"RIFF....WEBP", "PIL.WebPImagePlugin:WebPImageFile"),
    Format("AVIF", rb"....ftyp(....)*?avi[fs]", "cgvqg.images.decoders:avif"),
    Format("HEIC", rb"....ftyp(he[iv][cxms]|mif1|msf1)", "pillow_heif:HeifImageFile", MAX_PHONE_MEGAPIXELS),
    Format("GIF", rb"GIF8[79]a", "PIL.GifImagePlugin:GifImageFile"),
    Format("TIFF", rb"II[*+]\x00|MM\x00[*+]", "PIL.TiffImagePlugin:TiffImageFile"),
    Format("BMP", rb"BM.{13}\x00\x00\x00", "PIL.BmpImagePlugin:BmpImageFile"),
)


def format_of(head: bytes) -> Format | None:
    return next((each for each in FORMATS if re.match(each.signature, head, re.DOTALL)), None)


def open_image(file: IO[bytes]) -> ImageFile.ImageFile:
    """Read the header, and no pixels yet."""
    head = file.read(HEAD_BYTES)
    if not head:
        raise PhotoError("the file is empty")
    found = format_of(head)
    if found is None:
        raise PhotoError(f"not an image in a known format ({', '.join(each.name for each in FORMATS)})")
    if found.name in _ZEROS_ARE_NO_PIXELS:
        file = _without_zero_tail(file)
    file.seek(0)
    limit = f"over the limit of {found.megapixels} megapixels for {found.name}"
    try:
        image: ImageFile.ImageFile = resolve_name(found.decoder)(file)
    except Image.DecompressionBombError:
        raise PhotoError(f"the image is {limit}") from None
    if image.width * image.height > found.megapixels * 10**6:
        raise PhotoError(f"{image.width} x {image.height} pixels is {limit}")
    # Each block read waits for the interpreter's lock, which busy workers hold: take few, large blocks.
    image.decodermaxblock = 8 * 2**20
    return image


def _without_zero_tail(file: IO[bytes]) -> IO[bytes]:
    """The decoder then finds the file truncated, unless the zeros were only padding after its end."""
    file.seek(max(0, file.seek(0, os.SEEK_END) - len(_ZERO_TAIL)))
    if file.read() != _ZERO_TAIL:
        return file
    file.seek(0)
    return io.BytesIO(file.read().rstrip(b"\0") + bytes(64))  # a whole file may end in a few
