"""Make JPEG files that hold a photo's pixels and nothing else: no place, no time, no camera."""

import io
import re

from PIL import Image

from cgvqg.images.decoding import fitted

# In compressed data, FF is followed only by 00 or a restart marker (D0 to D7).
MARKER = re.compile(rb"\xff([\xc0-\xcf\xd9-\xfe])")
END, COMMENT, FIRST_APP, LAST_APP = 0xD9, 0xFE, 0xE0, 0xEF
SAYS_HOW_TO_READ_COLORS = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")


def encode(pixels: Image.Image, *, side: int | None = None, quality: int = 85) -> bytes:
    pixels = fitted(pixels, side or max(pixels.size))
    pixels.info = {}  # Pillow would carry the comment over
    buffer = io.BytesIO()
    pixels.save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()


def without_metadata(jpeg: bytes) -> bytes:
    """Lossless. What follows the image goes too: phones put videos and previews there."""
    kept, position = [], 0
    while (match := MARKER.search(jpeg, position)) and (marker := match[1][0]) != END:
        kept.append(jpeg[position : match.start()])
        position = match.end() + int.from_bytes(jpeg[match.end() : match.end() + 2])
        is_metadata = marker == COMMENT or FIRST_APP <= marker <= LAST_APP
        if not is_metadata or jpeg.startswith(SAYS_HOW_TO_READ_COLORS, match.end() + 2):
            kept.append(jpeg[match.start() : position])
    kept.append(jpeg[position : match.end() if match else None])
    return b"".join(kept)
