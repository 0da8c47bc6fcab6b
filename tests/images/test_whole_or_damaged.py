"""A photo is read if all its pixels are there, and only then."""

import io
import struct

import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from images.pictures import QUARTERS, looks_like, quarters, saved
from PIL import Image, PngImagePlugin

from cgvqg.errors import PhotoError
from cgvqg.images import read_photo

NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (160, 240, 3), np.uint8))
JPEG_OPTIONS = st.fixed_dictionaries(
    {
        "quality": st.integers(20, 80),
        "subsampling": st.integers(0, 2),
        "optimize": st.booleans(),
        "restart_marker_rows": st.integers(0, 2),
    }
)


def test_libheif_has_its_security_fixes():
    assert tuple(map(int, pillow_heif.libheif_version().split("."))) >= (1, 23, 7)


@given(
    JPEG_OPTIONS,
    st.sampled_from(
        [b"", bytes(5000), b"\xff\xd9" + bytes(5000), b"\0\0\1\nImage_UTC_Data\xff\xcd\xff\x33SEFT"]
    )
    | st.binary(),
)
def test_a_whole_jpeg_is_read_whatever_stands_for_its_end_marker(options, trailer):
    whole = saved(NOISE, "JPEG", **options)
    assert read_photo(whole[:-2] + trailer).pixels.tobytes() == Image.open(io.BytesIO(whole)).tobytes()


@given(JPEG_OPTIONS, st.floats(0.3, 0.98), st.sampled_from(["zeros", "nothing", "end marker"]))
def test_a_jpeg_that_lacks_pixels_is_refused(options, kept, tail):
    whole = saved(NOISE, "JPEG", **options)
    tail = {"zeros": bytes(len(whole)), "nothing": b"", "end marker": b"\xff\xd9"}[tail]
    with pytest.raises(PhotoError, match="damaged or truncated"):
        read_photo(whole[: int(len(whole) * kept)] + tail)


def test_a_flat_jpeg_may_end_in_zeros_of_its_own():
    flat = saved(Image.new("L", (2048, 2048), 128), "JPEG", optimize=True)
    assert flat[-5000:-2] == bytes(4998)
    assert read_photo(flat).pixels.getcolors() == [(512 * 512, (128, 128, 128))]


@pytest.mark.parametrize("kind", ["progressive", "PNG", "WEBP", "AVIF", "HEIC", "GIF"])
def test_zeros_in_place_of_pixels_are_damage_and_zeros_after_them_are_not(kind):
    if kind == "HEIC":
        pillow_heif.from_pillow(NOISE).save(file := io.BytesIO())
        whole = file.getvalue()
    else:
        whole = saved(NOISE, "JPEG", progressive=True) if kind == "progressive" else saved(NOISE, kind)
    assert read_photo(whole + bytes(5000)).pixels == read_photo(whole).pixels
    with pytest.raises(PhotoError, match="damaged or truncated"):
        read_photo(whole[:-5000] + bytes(5000))


def png_with_xmp(size):
    info = PngImagePlugin.PngInfo()
    info.add_itxt("XML:com.adobe.xmp", "x" * size, zip=True)
    return saved(quarters(), "PNG", pnginfo=info)


def test_a_png_with_megabytes_of_metadata():
    assert looks_like(read_photo(png_with_xmp(3 * 2**20)))
    assert looks_like(read_photo(saved(quarters(), "PNG", icc_profile=bytes(3 * 2**20))))
    with pytest.raises(PhotoError, match="over the limit of 64 MB for PNG"):
        read_photo(png_with_xmp(65 * 2**20))


def cropped_avif(orientation):
    """Of 96x64, the 48x64 on the right. The crop takes the place of a color profile of the same length."""
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = saved(quarters(), "AVIF", icc_profile=b"?" * 28, exif=exif, quality=100)
    return data.replace(b"colrprof" + b"?" * 28, b"clap" + struct.pack(">8i", 48, 1, 64, 1, 24, 1, 0, 1))


@pytest.mark.parametrize(
    ("orientation", "size", "corners"), [(1, (48, 64), (1, 1, 3, 3)), (6, (64, 48), (3, 1, 3, 1))]
)
def test_an_avif_is_cropped_and_then_turned(orientation, size, corners):
    data = bytearray(cropped_avif(orientation))
    # In the list of the image's properties, a crop must be marked essential.
    boxes = data[data.index(b"ipco") + 4 :]
    number = 1
    while boxes[4:8] != b"clap":
        boxes, number = boxes[int.from_bytes(boxes[:4]) :], number + 1
    data[data.index(number, data.index(b"ipma") + 15)] |= 0x80
    photo = read_photo(data)
    assert (photo.width, photo.height) == photo.pixels.size == size
    assert looks_like(photo, [QUARTERS[corner] for corner in corners])


def test_real_files(shared_data):
    files = shared_data / "cases" / "files"
    sizes = dict.fromkeys(["no-end-marker.jpg", "phone-panorama.jpg", "large-xmp.png"], (600, 400))
    for name, size in (sizes | {"cropped.avif": (385, 330)}).items():
        assert read_photo(files / name).pixels.size == size
    with pytest.raises(PhotoError, match="damaged"):
        read_photo(files / "zero-filled.jpg")
