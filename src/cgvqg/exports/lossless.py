"""Copy a JPEG without encoding it again, but only if the copy is shown to hold nothing but its picture."""

import io
import re
from contextlib import suppress
from pathlib import Path

from PIL.JpegImagePlugin import JpegImageFile

from cgvqg.images import jpeg
from cgvqg.images.decoding import orientation_of
from cgvqg.images.photo import MAX_FILE_BYTES

START, END = b"\xff\xd8", b"\xff\xd9"
# A frame, a table, a scan, or how to read the colors. The lengths leave no room for a thumbnail or a note.
SEGMENT = re.compile(
    rb"\xff(?:[\xc0-\xc2\xc4\xda\xdb\xdd]|\xe0\0\x10JFIF\0|\xe2..ICC_PROFILE\0|\xee\0\x0eAdobe)", re.S
)
SCAN, AFTER_SCAN = 0xDA, re.compile(rb"\xff[^\0\xd0-\xd7]|\Z")
SPARE_BYTES = 4  # the last few bytes of a progressive scan may change no pixel


def lossless_copy(path: Path) -> bytes | None:
    """Of an upright JPEG in plain colors."""
    # Whatever is wrong with the file, reading it in the usual way names the cause.
    with suppress(Exception), path.open("rb") as file:
        image = JpegImageFile(file)
        if (
            image.mode in ("RGB", "L")
            and orientation_of(image) == 1
            and path.stat().st_size <= MAX_FILE_BYTES
        ):
            file.seek(0)
            copy = jpeg.without_metadata(file.read())
            if _has_only_known_segments(copy) and _needs_its_last_bytes(copy):
                return copy
    return None


def _has_only_known_segments(copy: bytes) -> bool:
    position = len(START)
    while SEGMENT.match(copy, position):
        marker = copy[position + 1]
        position += 2 + int.from_bytes(copy[position + 2 : position + 4])
        if marker == SCAN and (after := AFTER_SCAN.search(copy, position)):
            position = after.start()
    return copy[position:] == END


def _needs_its_last_bytes(copy: bytes) -> bool:
    """Where the end marker is missing, a trailer looks like more of the scan. Only a decoder can tell."""
    image = JpegImageFile(io.BytesIO(copy[: -len(END) - 1]))
    if image.info.get("progressive"):  # decoded only once the end marker is read
        shorter = copy[: -len(END) - SPARE_BYTES] + END
        return JpegImageFile(io.BytesIO(shorter)).tobytes() != JpegImageFile(io.BytesIO(copy)).tobytes()
    image.draft(None, (1, 1))
    try:
        image.load()
    except OSError:
        return True
    return False
