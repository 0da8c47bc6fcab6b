"""Turn an opened image into upright sRGB pixels, as few as the caller can do with."""

import threading
from contextlib import nullcontext

from PIL import ExifTags, Image

from cgvqg.images.colors import PLAIN_MODES, plain, to_srgb, white_of
from cgvqg.images.decoders import CROP

Size = tuple[int, int]

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_BAND_PIXELS = 2**20
_LARGE_PIXELS = 13 * 10**6  # a phone's usual 12 megapixels are still decoded side by side
_one_large_image = threading.Lock()  # so that peak memory does not grow with the number of workers

# glibc hands blocks this large back to the system. Of Pillow's usual 16 MB ones, each thread would keep
# as many as its largest image took.
Image.core.set_block_size(64 * 2**20)  # type: ignore[attr-defined]


def decode(image: Image.Image, at_least: Size | None, *, ours: bool) -> tuple[Image.Image, Size]:
    """The pixels, and the full upright size. An image that is `ours` may be changed, and is closed."""
    size, pixels_held = image.size, image.width * image.height
    if crop := ours and image.info.get(CROP):
        size = crop[2] - crop[0], crop[3] - crop[1]
    scale, factor = _reduction(size, at_least)
    # The draft of a HEIC is its thumbnail, which would hide damage to the photo itself.
    draftable = ours and scale > 1 and image.format == "JPEG"
    drafted = draftable and image.draft(None, (size[0] // scale, size[1] // scale))
    if drafted and not image.info.get("progressive"):  # a progressive JPEG is buffered whole even so
        pixels_held //= scale**2
    with _one_large_image if pixels_held > _LARGE_PIXELS else nullcontext():
        image.load()
        if crop:
            image = image.crop(crop)
        if not drafted:
            size, factor = image.size, scale * factor  # TIFF and HEIC turn themselves as they load
        pixels = to_srgb(_shrink(image, factor), image.info.get("icc_profile"))
        orientation = orientation_of(image)
        if ours:
            image.close()
    pixels.info = {}  # nobody turns it twice, or passes on where it was taken
    if orientation in _TURNS:
        return pixels.transpose(_TURNS[orientation]), size[::-1] if orientation > 4 else size
    return pixels, size


def fitted(pixels: Image.Image, side: int) -> Image.Image:
    """A copy with no side over `side`. Pillow's `thumbnail` would leave a thin strip no rows at all."""
    scale = min(side / max(pixels.size), 1)
    width, height = (max(round(each * scale), 1) for each in pixels.size)
    return pixels.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=2)


def _reduction(size: Size, at_least: Size | None) -> tuple[int, int]:
    """Two factors: the most that a JPEG decoder can skip, then what averaging can add."""
    if at_least is None:
        return 1, 1
    most = max(1, min(max(size) // max(at_least), min(size) // min(at_least)))
    scale = next(each for each in (8, 4, 2, 1) if each <= most)
    return scale, most // scale


def _shrink(image: Image.Image, factor: int) -> Image.Image:
    if image.mode in PLAIN_MODES and not image.has_transparency_data:
        return image.reduce(factor) if factor > 1 else image
    # Band by band: converting the whole would take several more copies at full size.
    white, (width, height) = white_of(image), image.size
    rows = factor * max(1, _BAND_PIXELS // (width * factor))
    small = Image.new("L" if white else "RGB", (-(-width // factor), -(-height // factor)))
    for top in range(0, height, rows):
        band = plain(image.crop((0, top, width, min(top + rows, height))), white)
        small.paste(band.reduce(factor), (0, top // factor))
    return small


def orientation_of(image: Image.Image) -> int:
    """The EXIF orientation, in which 1 is upright."""
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # damaged EXIF raises errors of many kinds, and the picture is still good
        return 1
