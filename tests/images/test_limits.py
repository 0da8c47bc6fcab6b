import struct
import subprocess
import sys
import warnings
import zlib

import pytest
from images.pictures import quarters, saved
from PIL import Image

from cgvqg.errors import PhotoError
from cgvqg.images import read_photo

CAPPED = """
import resource, sys
from cgvqg.errors import PhotoError
from cgvqg.images import read_photo
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 100 * 2**20,) * 2)
for path in sys.argv[1:]:
    try:
        photo = read_photo(path)
        print(photo.width, photo.height, photo.pixels.size)
    except PhotoError as error:
        print(str(error).removeprefix(path + ": "))
"""


def claiming(kind, side):
    """A small file whose header claims side x side pixels."""
    data = bytearray(saved(quarters(), kind))
    if kind == "JPEG":
        struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, side, side)
    elif kind == "PNG":
        struct.pack_into(">II", data, 16, side, side)
        struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    else:
        layout, place = {"GIF": ("<HH", 6), "BMP": ("<II", 18)}[kind]
        struct.pack_into(layout, data, place, side, side)
    return data


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_with_100_mb_to_spare(tmp_path):
    Image.new("L", (16320, 12240), 128).save(phone := tmp_path / "phone.jpg")
    files = [("JPEG", 16000), ("PNG", 60000), ("GIF", 12000), ("BMP", 12000), ("PNG", 11000)]
    paths = [tmp_path / f"{kind}{side}" for kind, side in files]
    for path, (kind, side) in zip(paths, files, strict=True):
        path.write_bytes(claiming(kind, side))
    run = subprocess.run([sys.executable, "-c", CAPPED, *paths, phone], capture_output=True, text=True)
    assert run.stderr == ""
    assert run.stdout.splitlines() == [
        "16000 x 16000 pixels is over the limit of 250 megapixels for JPEG",
        "60000 x 60000 pixels is over the limit of 125 megapixels for PNG",
        "12000 x 12000 pixels is over the limit of 125 megapixels for GIF",
        "12000 x 12000 pixels is over the limit of 125 megapixels for BMP",
        "not enough memory to decode it",
        "16320 12240 (1020, 765)",
    ]


def test_file_size_limit(tmp_path):
    with (path := tmp_path / "film.webp").open("wb") as file:
        file.write(saved(quarters(), "WEBP"))
        file.truncate(2**30 + 1)
    with pytest.raises(PhotoError, match="over the limit of 1 GB"):
        read_photo(path)


@pytest.mark.parametrize(("kind", "size"), [("JPEG", (12_000, 9_000)), ("AVIF", (8_200, 6_200))])
def test_a_large_photo_needs_no_change_to_pillows_own_limit(tmp_path, kind, size):
    Image.new("L", size).save(tmp_path / "photo", kind, speed=10)
    limit = Image.MAX_IMAGE_PIXELS
    with warnings.catch_warnings(action="error"):
        photo = read_photo(tmp_path / "photo")
    assert (photo.width, photo.height, Image.MAX_IMAGE_PIXELS) == (*size, limit)
