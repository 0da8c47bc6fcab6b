"""Pillow's decoders, put right where they refuse a whole file, accept a damaged one or miss a crop."""

import io
import re
import struct
from collections.abc import Iterator
from types import SimpleNamespace
from typing import IO

from PIL import AvifImagePlugin, JpegImagePlugin, PngImagePlugin

MAX_PNG_METADATA_MB = 64
CROP = "clean_aperture"  # in `info`: the box of the stored pixels that is meant to be seen

# Pillow's own 1 MB is less than an editor's history or a printer's profile, and it has no limit per file.
PngImagePlugin.MAX_TEXT_CHUNK = max(PngImagePlugin.MAX_TEXT_CHUNK, MAX_PNG_METADATA_MB * 2**20)

# In compressed data, FF is followed only by 00 or a restart marker (D0 to D7). More FFs are padding.
_MARKER = re.compile(rb"\xff([^\x00\xd0-\xd8\xff])")
_SEQUENTIAL_HUFFMAN, _START_OF_SCAN = (b"\xc0", b"\xc1"), b"\xda"
_FRAMES = {bytes([n]) for n in (*range(0xC0, 0xD0), 0xDE) if n not in (0xC4, 0xC8, 0xCC)}
_LOOKAHEAD = bytes(8)  # libjpeg reads this far past the last pixel's bits


class Jpeg(JpegImagePlugin.JpegImageFile):
    """A JPEG of one scan is whole if its compressed data holds every pixel, whatever follows it.

    Left to itself, libjpeg needs an end marker, chokes on a trailer in its place, fills the rest with gray
    at an early marker, and decodes a tail of zeros as pixels. So it is given the compressed data alone.
    """

    def _open(self) -> None:
        """Pillow's pixel limit is too low for phones, so it is shown one pixel. `open_image` has ours."""
        assert self.fp is not None
        file, jpeg, size = self.fp, bytearray(self.fp.read()), (0, 0)
        for marker, start, _ in _header_segments(jpeg):
            if marker in _FRAMES and start + 7 <= len(jpeg):
                size = struct.unpack_from(">HH", jpeg, start + 3)[::-1]
                struct.pack_into(">HH", jpeg, start + 3, 1, 1)
        self.fp = io.BytesIO(jpeg)
        super()._open()
        self.fp, self._size = file, size
        self.tile = [tile._replace(extents=tile.extents and (0, 0, *size)) for tile in self.tile]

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


def _header_segments(jpeg: bytes | bytearray) -> Iterator[tuple[bytes, int, int]]:
    """Each one's marker, start and end, through the first scan's."""
    marker, end = b"", 0
    while marker != _START_OF_SCAN and (match := _MARKER.search(jpeg, end)):
        marker, start = bytes(match[1]), match.end()
        end = start + int.from_bytes(jpeg[start : start + 2])
        yield marker, start, end


def _end_of_only_scan(jpeg: bytes, channels: int) -> int | None:
    """None if there are several scans, as in a progressive JPEG: only an end marker says that all came."""
    sequential = False
    for marker, start, end in _header_segments(jpeg):
        sequential |= marker in _SEQUENTIAL_HUFFMAN
        if marker == _START_OF_SCAN and sequential and jpeg[start + 2] == channels:
            after = _MARKER.search(jpeg, end)
            return after.start() if after else len(jpeg.rstrip(b"\0"))
    return None


def avif(file: IO[bytes]) -> AvifImagePlugin.AvifImageFile:
    """Pillow does not read the crop. libheif does, from the header, though it has no decoder for AVIF."""
    image = AvifImagePlugin.AvifImageFile(file)
    # Pillow allows a frame 45 megapixels. Allow it what the header says, which `open_image` checks.
    get_frame, stated = image._decoder.get_frame, image.width * image.height
    image._decoder = SimpleNamespace(
        get_frame=lambda frame, *limit: get_frame(frame, *(each and max(each, stated) for each in limit))
    )
    file.seek(0)
    if b"clap" in (content := file.read()).partition(b"mdat")[0]:
        from pillow_heif import open_heif

        heif = open_heif(content)
        for change in heif[heif.primary_index]._c_image.transformations:
            match change:
                case "clap", left, top, right, bottom, *_:
                    image.info[CROP] = left, top, image.width - right, image.height - bottom
    return image
