import os
from pathlib import Path

import pytest
from images.pictures import quarters, saved

from cgvqg.errors import PhotoError
from cgvqg.images import find_photos
from cgvqg.images.clutter import SYSTEM, Clutter


def make(root, *names, content=b"text"):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)


def found(root, *given, **options):
    return [str(path.relative_to(root)) for path in find_photos([root / name for name in given], **options)]


def test_photos_in_order_and_nothing_else(tmp_path):
    make(tmp_path, "z.jpg", "b/2.HEIC", "b/1.Png", "a.jpg/deep/é x.webp", os.fsdecode(b"\xff.jpg"))
    make(tmp_path, ".hidden.jpg", "._z.jpg", ".thumbnails/1.jpg", "notes.txt", "film.mov", "README")
    os.mkfifo(tmp_path / "pipe.jpg")
    os.mkfifo(tmp_path / "pipe")
    assert found(tmp_path, ".") == ["z.jpg", "\udcff.jpg", "a.jpg/deep/é x.webp", "b/1.Png", "b/2.HEIC"]


def test_photos_without_a_photos_extension_but_not_raw_files(tmp_path):
    make(tmp_path, "1234", "view.php", content=saved(quarters(), "JPEG"))
    make(tmp_path, "shot.NEF", content=saved(quarters(), "TIFF"))
    assert found(tmp_path, ".") == ["1234", "view.php"]


def test_named_files_are_taken_as_given_and_each_photo_comes_once(tmp_path):
    make(tmp_path, "a/1.jpg", "a/2.jpg", "a/3.jpg", "a/.4.dat")
    given = ["a/2.jpg", "a", "a/3.jpg", "a", "a/.4.dat", "gone.jpg", "a/../a/2.jpg"]
    assert found(tmp_path, *given) == ["a/2.jpg", "a/1.jpg", "a/3.jpg", "a/.4.dat", "gone.jpg"]


def test_links_are_followed_but_not_round_a_loop_or_upwards(tmp_path):
    make(tmp_path, "roll/a/1.jpg", "disk/2.jpg", "private.jpg")
    links = {"a/up": "..", "a/self": ".", "out": "..", "more": "../disk", "loop.jpg": "loop.jpg", "x": "a"}
    for name, target in {**links, "broken.jpg": "gone.jpg", "more/back": "../roll"}.items():
        (tmp_path / "roll" / name).symlink_to(target)
    assert found(tmp_path, "roll") == ["roll/broken.jpg", "roll/a/1.jpg", "roll/more/2.jpg"]


def test_two_dots_after_a_link_mean_what_they_do_to_the_system(tmp_path):
    make(tmp_path, "far/1.jpg", "far/away/x", "1.jpg")
    (tmp_path / "link").symlink_to("far/away")
    assert found(tmp_path, "link/../1.jpg") == ["far/1.jpg"]


def test_a_folder_that_cannot_be_listed_is_reported_and_the_walk_goes_on(tmp_path, monkeypatch):
    make(tmp_path, "a/1.jpg", "b/2.jpg")
    scandir = os.scandir

    def denying(path):  # permissions would not stop root, who runs most CI
        if Path(path).name == "a":
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", denying)
    errors = []
    assert found(tmp_path, ".", on_error=errors.append) == ["b/2.jpg"]
    assert [str(error) for error in errors] == [f"{tmp_path}/a: Permission denied"]
    with pytest.raises(PhotoError):
        found(tmp_path, ".")


@pytest.mark.parametrize(
    "name",
    [
        "@eaDir/1.jpg/SYNOPHOTO_THUMB_XL.jpg",
        "a/#recycle/2.jpg",
        "$Recycle.Bin/S-1-5/$R1.jpg",
        "__MACOSX/2.jpg",
        "Catalog Previews.lrdata/2.jpg",
        "Photos Library.photoslibrary/originals/2.jpg",
        "CaptureOne/Cache/2.jpg",
        "MVI_2.THM",
        "cache/2.jpg",
    ],
)
def test_what_systems_keep_for_themselves_is_skipped_and_counted(tmp_path, name):
    make(tmp_path, "1.jpg", name, content=saved(quarters(), "JPEG"))
    if name.startswith("cache"):
        make(tmp_path, "cache/CACHEDIR.TAG")
    reasons = []
    assert found(tmp_path, ".", on_skip=lambda _, reason: reasons.append(reason)) == ["1.jpg"]
    assert reasons == [SYSTEM]


def test_such_a_folder_is_searched_if_it_is_named(tmp_path):
    make(tmp_path, "#recycle/1.jpg", "my.photoslibrary/originals/2.jpg", "my.photoslibrary/resources/2.jpg")
    assert found(tmp_path, "#recycle", "my.photoslibrary") == [
        "#recycle/1.jpg",
        "my.photoslibrary/originals/2.jpg",
    ]


@pytest.mark.parametrize(
    ("glob", "gone"),
    [
        ("*.PNG", {"raw/deep/3.png", "raw/4.png"}),
        *(
            (glob, {"raw/deep/3.png", "raw/4.png"})
            for glob in ("raw", "./raw/", "raw/*", "**/raw/**", "*/raw/*")
        ),
        ("raw/**/*.png", {"raw/deep/3.png", "raw/4.png"}),
        ("roll/raw/deep", {"raw/deep/3.png"}),
        ("[old]", {"[old]/2.jpg"}),
        ("r*l", set()),
    ],
)
def test_exclude(tmp_path, glob, gone):
    names = {"1.jpg", "[old]/2.jpg", "raw/deep/3.png", "raw/4.png", "drawn/5.jpg"}
    make(tmp_path / "roll", *names)
    assert set(found(tmp_path / "roll", ".", clutter=Clutter([glob]))) == names - gone


def test_exclude_applies_to_what_a_shell_expands(tmp_path):
    assert found(tmp_path, "1.jpg", "1_small.jpg", clutter=Clutter(["*_small.*"])) == ["1.jpg"]
