"""Pillow's decoders, put right where they refuse a whole file, accept a damaged one or miss a crop."""

import re
from typing import IO

from PIL import AvifImagePlugin, JpegImagePlugin, PngImagePlugin

MAX_PNG_METADATA_MB = 64
CROP = "clean_aperture"  # in `info`: the box of the stored pixels that is meant to be seen

# Pillow's own 1 MB is less than an editor's history or a printer's profile, and it has no limit per file.
PngImagePlugin.MAX_TEXT_CHUNK = max(PngImagePlugin.MAX_TEXT_CHUNK, MAX_PNG_METADATA_MB * 2**20)

# In compressed data, FF is followed only by 00 or a restart marker (D0 to D7). More FFs are padding.
_MARKER = re.compile(rb"\xff([^\x00\xd0-\xd8\xff])")
_SEQUENTIAL_HUFFMAN, _START_OF_SCAN = (b"\xc0", b"\xc1"), b"\xda"
_LOOKAHEAD = bytes(8)  # libjpeg reads this far past the last pixel's bits


class Jpeg(JpegImagePlugin.JpegImageFile):
    """A JPEG of one scan is whole if its compressed data holds every pixel, whatever follows it.

    Left to itself, libjpeg needs an end marker, chokes on a trailer in its place, fills the rest with gray
    at an early marker, and decodes a tail of zeros as pixels. So it is given the compressed data alone.
    """

    def load_prepare(self) -> None:
        super().load_prepare()
        assert self.fp is not None
        self.fp.seek(0)
        self._end = _end_of_only_scan(self.fp.read(), self.layers)
        self._lookahead = _LOOKAHEAD

    def load_read(self, read_bytes: int) -> bytes:
        assert self.fp is not None
        if self._end is None:
            return super().load_read(read_bytes)
        if block := self.fp.read(max(0, min(read_bytes, self._end - self.fp.tell()))):
            return block
        block, self._lookahead = self._lookahead, b""
        return block


def _end_of_only_scan(jpeg: bytes, channels: int) -> int | None:
    """None if there are several scans, as in a progressive JPEG: only an end marker says that all came."""
    position, sequential = 0, False
    while match := _MARKER.search(jpeg, position):
        position = match.end() + int.from_bytes(jpeg[match.end() : match.end() + 2])
        sequential |= match[1] in _SEQUENTIAL_HUFFMAN
        if match[1] == _START_OF_SCAN:
            if not sequential or jpeg[match.end() + 2] != channels:
                return None
            after = _MARKER.search(jpeg, position)
            return after.start() if after else len(jpeg.rstrip(b"\0"))
    return None


def avif(file: IO[bytes]) -> AvifImagePlugin.AvifImageFile:
    """Pillow does not read the crop. libheif does, from the header, though it has no decoder for AVIF."""
    image = AvifImagePlugin.AvifImageFile(file)
    file.seek(0)
    if b"clap" in (content := file.read()).partition(b"mdat")[0]:
        from pillow_heif import open_heif

        heif = open_heif(content)
        for change in heif[heif.primary_index]._c_image.transformations:
            match change:
                case "clap", left, top, right, bottom, *_:
                    image.info[CROP] = left, top, image.width - right, image.height - bottom
    return image
