"""The copies of photos in an export, and photos that are copies of each other."""

import io
import json
import struct

import numpy as np
import pytest
from PIL import Image, ImageEnhance, ImageOps

from cgvqg.exports import export, photos
from cgvqg.exports.lossless import lossless_copy
from cgvqg.exports.near_copies import near_copies

PLACE = b"GPS+48.8577+002.295/"
PADDED = b"Image_UTC_Data" + PLACE + bytes(5000)


def jpeg(examples, **options):
    buffer = io.BytesIO()
    Image.open(examples / "cat.jpg").save(buffer, "JPEG", **options)
    return buffer.getvalue()


def with_segment(whole, marker, content):
    return whole[:20] + b"\xff" + marker + struct.pack(">H", len(content) + 2) + content + whole[20:]


HIDING_PLACES = {
    "after the end": lambda whole: whole + PADDED,
    "no end marker": lambda whole: whole[:-2] + PADDED,
    "before the end marker": lambda whole: whole[:-2] + PADDED + whole[-2:],
    "just before the end marker": lambda whole: whole[:-2] + PLACE + whole[-2:],
    "before a preview": lambda whole: whole[:-2] + PADDED + whole,
    "between segments": lambda whole: whole[:20] + PLACE + whole[20:],
    "in Photoshop's segment": lambda whole: with_segment(whole, b"\xed", b"Adobe_Photoshop2.5:" + PLACE),
    "in a comment like a header": lambda whole: with_segment(whole, b"\xfe", b"Adobe " + PLACE),
    "in a thumbnail": lambda whole: with_segment(whole, b"\xe0", whole[6:20] + PLACE),
}


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("place", HIDING_PLACES)
def test_no_lossless_copy_holds_a_location(examples, tmp_path, place, progressive):
    (tmp_path / "photo.jpg").write_bytes(HIDING_PLACES[place](jpeg(examples, progressive=progressive)))
    assert PLACE not in (lossless_copy(tmp_path / "photo.jpg") or b"")


@pytest.mark.parametrize("to", ["messages", "vqa", "label-studio"])
def test_a_trailer_with_no_end_marker_before_it_stays_behind(examples, make_row, tmp_path, to):
    (tmp_path / "photo.jpg").write_bytes(jpeg(examples)[:-2] + PADDED + b"SEFT")
    export(lambda: [make_row(tmp_path / "photo.jpg")], to, tmp_path / "out")
    (copy,) = (tmp_path / "out").rglob("*.jpg")
    assert PLACE not in copy.read_bytes() and Image.open(copy).size == (451, 300)


@pytest.mark.parametrize(
    "options", [{}, {"progressive": True}, {"restart_marker_rows": 1}, {"keep_rgb": True}]
)
def test_an_ordinary_jpeg_keeps_its_pixels(examples, tmp_path, options):
    (tmp_path / "photo.jpg").write_bytes(jpeg(examples, comment=PLACE, **options) + PADDED)
    copy = lossless_copy(tmp_path / "photo.jpg")
    assert Image.open(io.BytesIO(copy)).tobytes() == Image.open(tmp_path / "photo.jpg").tobytes()


@pytest.mark.parametrize("to", ["messages", "html"])
def test_a_photo_wider_than_a_jpeg_can_be_is_reduced(make_row, tmp_path, to):
    Image.new("RGB", (70_000, 20)).save(tmp_path / "strip.png")
    summary = export(lambda: [make_row(tmp_path / "strip.png", size=(70_000, 20))], to, tmp_path / "out")
    assert summary.photos == 1
    if to == "messages":
        assert [Image.open(path).size for path in (tmp_path / "out").rglob("*.jpg")] == [(35_000, 10)]
        assert "Reduced 1 photo too large for loaders: strip.png." in str(summary)


def test_a_photo_of_220_megapixels_is_reduced_to_what_pillow_opens(make_row, tmp_path):
    size = (17_000, 13_000)
    Image.new("L", size).save(tmp_path / "huge.jpg")
    copy = Image.open(io.BytesIO(photos.at_full_size(make_row(None, size=size), tmp_path / "huge.jpg")))
    assert copy.size == (8_500, 6_500) and photos.MAX_PIXELS <= Image.MAX_IMAGE_PIXELS


def pattern(seed):
    cells = np.random.default_rng(seed).integers(0, 256, (6, 8, 3), np.uint8)
    return Image.fromarray(cells).resize((240, 180), Image.Resampling.BICUBIC)


def test_near_copies_stay_in_one_split(make_row, tmp_path):
    changes = [
        lambda image: image,
        lambda image: image.reduce(2),
        lambda image: ImageEnhance.Brightness(image).enhance(0.8),
        lambda image: image.crop((12, 9, 228, 171)),
        ImageOps.mirror,
    ]
    rows = []
    for seed in range(20):
        for number, change in enumerate(changes):
            change(pattern(seed)).save(tmp_path / f"{seed}-{number}.jpg", quality=70)
            rows.append(make_row(tmp_path / f"{seed}-{number}.jpg", (f"{seed}?", "yes")))
    summary = export(lambda: rows, "jsonl", tmp_path / "set.jsonl", split="50/25/25")
    assert summary.parts == {"train": 50, "val": 25, "test": 25}
    sides = [
        {json.loads(line)["questions"][0]["text"] for line in path.read_text().splitlines()}
        for path in summary.paths
    ]
    assert [len(side) for side in sides] == [10, 5, 5]
    assert "Kept 80 photos in the split of another" in str(summary)


def test_blank_and_missing_photos_are_copies_of_nothing(tmp_path):
    for name in "ab":
        Image.new("RGB", (99, 99), "white").save(tmp_path / f"{name}.png")
    assert near_copies(tmp_path / f"{name}.png" for name in "abcd") == [0, 1, 2, 3]
