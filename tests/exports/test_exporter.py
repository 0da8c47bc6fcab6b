"""What holds for every format: errors, splits, moved photos, and what is never replaced."""

import errno
import hashlib
import io
import json
import shutil
import subprocess
import sys
import tracemalloc
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from cgvqg.database import temporary_database
from cgvqg.errors import CgvqgError, PhotoError, UsageError
from cgvqg.exports import FORMATS, export
from cgvqg.exports.splits import parse_split, part_sizes
from cgvqg.images.jpeg import without_metadata
from cgvqg.results.photos import PhotoFinder
from cgvqg.results.rows import Meta


def run(*arguments, cwd):
    command = [sys.executable, "-m", "cgvqg", "export", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


def test_command_finds_moved_photos_and_counts_what_it_skips(results, tmp_path):
    (tmp_path / "photos").rename(tmp_path / "elsewhere")
    lost = run(results, "--to", "vqa", "-o", "set", cwd=tmp_path)
    assert (lost.returncode, "--images" in lost.stderr, (tmp_path / "set").exists()) == (1, True, False)
    found = run(results, "--to", "vqa", "-o", "set", "--images", "elsewhere", cwd=tmp_path)
    assert (found.returncode, found.stdout) == (0, "")
    assert found.stderr.splitlines() == [
        "Wrote 5 questions about 3 photos to set.",
        'Left out 1 question: no answer ("Why?" of 1.jpg).',
        "set.left-out.csv lists all that was left out.",
    ]


def test_command_shows_a_names_controls_as_escapes(make_row, tmp_path):
    (tmp_path / "rows.jsonl").write_text(make_row("\x1b[2J.jpg").to_json())
    message = run("rows.jsonl", "--to", "html", "-o", "out.html", cwd=tmp_path).stderr
    assert "\\x1b[2J.jpg" in message and "\x1b" not in message


def test_command_names_a_damaged_line(results, tmp_path):
    results.write_text(results.read_text() + '{"image": "cut sh\n')
    done = run(results, "--to", "csv", "-o", "out.csv", cwd=tmp_path)
    assert (done.returncode, "line 4" in done.stderr, (tmp_path / "out.csv").exists()) == (1, True, False)


@pytest.mark.parametrize("to", [name for name, kind in FORMATS.items() if kind.needs_answers])
def test_no_answers_at_all_points_to_the_option(rows, make_row, tmp_path, to):
    with pytest.raises(CgvqgError, match="--answers"):
        export(lambda: [make_row(rows[0].image, ("Why?", None), ("How?", " "))], to, tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("to", [*FORMATS, "jsonl"])
def test_any_text_and_file_name_can_be_written(rows, make_row, tmp_path, to):
    photo = shutil.copy(rows[0].image, tmp_path / 'a\udcff "<b>.jpg')
    row = make_row(photo, ("\x00]]>\ud800\n?", "\x1f\\"), category="my own\x01")
    assert export(lambda: [row, row], to, tmp_path / "out").questions == 2


@pytest.mark.parametrize("to", ["messages", "html"])
def test_a_failure_leaves_the_last_export_whole(rows, tmp_path, to):
    def files():
        return {path: path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()}

    export(lambda: rows, to, tmp_path / "out/export")
    before = files()
    with pytest.raises(PhotoError, match="not the photo that was asked about"):
        export(lambda: [*rows[:2], replace(rows[2], width=99)], to, tmp_path / "out/export")
    assert files() == before


@pytest.mark.parametrize("to", ["messages", "html"])
def test_damaged_exif_does_not_stop_an_export(make_row, tmp_path, to):
    photo = tmp_path / "edited.jpg"
    Image.new("RGB", (451, 300)).save(photo, dpi=(72, 72), exif=b"Exif\0\0not a table of tags")
    assert export(lambda: [make_row(photo)], to, tmp_path / "out").photos == 1


def test_every_photo_of_many_is_copied_and_a_truncated_one_is_named(make_row, examples, tmp_path):
    photos = [tmp_path / f"{number}.jpg" for number in range(21)]
    for photo in photos:
        shutil.copy(examples / "cat.jpg", photo)
    export(lambda: map(make_row, photos), "messages", tmp_path / "out")
    copies = [path.read_bytes() for path in (tmp_path / "out").rglob("*.jpg")]
    assert copies == [without_metadata(photos[0].read_bytes())] * len(photos)
    photos[-1].write_bytes(photos[-1].read_bytes()[:5000])
    with pytest.raises(PhotoError, match=r"20\.jpg: the image is damaged or truncated"):
        export(lambda: map(make_row, photos), "messages", tmp_path / "out")


def test_missing_photos_can_be_skipped(rows, make_row, tmp_path):
    rows += [make_row(None), make_row(tmp_path / "gone.jpg")]
    summary = export(lambda: rows, "llava", tmp_path / "out", skip_missing=True)
    assert (summary.photos, summary.missing) == (3, 2)


@pytest.mark.parametrize("to", [name for name, kind in FORMATS.items() if kind.photos != "named"])
def test_a_replaced_photo_of_the_same_size_is_refused(rows, tmp_path, to):
    rows[:] = [replace(row, digest=hashlib.sha256(Path(row.image).read_bytes()).hexdigest()) for row in rows]
    Image.new("RGB", (512, 512)).save(rows[2].image)
    with pytest.raises(PhotoError, match=r"#2\.jpg: not the photo that was asked about"):
        export(lambda: rows, to, tmp_path / "out")
    summary = export(lambda: rows, to, tmp_path / "out", skip_missing=True)
    assert summary.photos == 2 and "1 photo: changed since it was asked about (café #2.jpg)" in str(summary)


def test_a_full_disk_names_the_output(rows, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(CgvqgError, match=r"out[/\\]set: cannot be written: No space left on device"):
        export(lambda: rows, "vqa", tmp_path / "out/set")
    assert not any((tmp_path / "out").iterdir())


def test_a_full_temporary_folder_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("SQLITE_TMPDIR", str(tmp_path))
    with (
        pytest.raises(CgvqgError, match=f"{tmp_path.name}: .* disk is full"),
        temporary_database() as database,
    ):
        database.executescript("PRAGMA max_page_count = 2; CREATE TABLE t AS SELECT zeroblob(100000)")


STALLED = """
import sys, time
from cgvqg.cli import main
from cgvqg.exports.writers import messages
messages.conversations = lambda *_: (print(flush=True), time.sleep(60))
main()
"""


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_a_killed_export_leaves_no_photos_for_good(rows, results, tmp_path, ending):
    folder = tmp_path / "out"
    command = [sys.executable, "-c", STALLED, "export", results, "--to", "messages", "-o", folder / "set"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        export(lambda: rows, "csv", folder / "meanwhile.csv")
        running = len(list(folder.rglob("*.jpg")))
        getattr(process, ending)()
    assert running == 3
    if ending == "kill":
        export(lambda: rows, "csv", folder / "meanwhile.csv")
    assert [path.name for path in folder.iterdir()] == ["meanwhile.csv"]


def test_only_an_untouched_export_is_replaced(rows, tmp_path):
    out = tmp_path / "set"
    export(lambda: rows, "messages", out, split=0.3)
    export(lambda: rows, "messages", out)
    assert [path.name for path in out.iterdir()] == ["train"]
    (out / "train/notes.txt").write_text("mine")
    (tmp_path / "mine.csv").write_text("mine")
    for to, target in (("messages", out), ("csv", tmp_path / "mine.csv")):
        with pytest.raises(UsageError, match="--force"):
            export(lambda: rows, to, target)
    assert (out / "train/notes.txt").read_text() == (tmp_path / "mine.csv").read_text() == "mine"
    assert export(lambda: rows, "csv", tmp_path / "mine.csv", force=True).questions == 6


@pytest.mark.parametrize(
    ("to", "name"), [("csv", "results.jsonl"), ("vqa", "."), ("vqa", "photos/b"), ("html", "photos/a/1.jpg")]
)
def test_force_spares_the_input_and_the_photos(rows, results, tmp_path, to, name):
    with pytest.raises(UsageError, match="would destroy"):
        export(lambda: rows, to, tmp_path / name, source=results, force=True)


def test_split_keeps_a_photo_and_its_copies_on_one_side(make_row, tmp_path):
    rows = []
    for number in range(20):
        for copy in "ab":
            Image.new("RGB", (8, 8), (number, 0, 0)).save(tmp_path / f"{number}-{copy}.png")
            rows += [make_row(tmp_path / f"{number}-{copy}.png", (f"{number}?", "yes"))] * 2
    summary = export(lambda: rows, "llava", tmp_path / "set.json", split="80/10/10")
    assert summary.parts == {"train": 32, "val": 4, "test": 4}
    sides = [
        {sample["conversations"][0]["value"] for sample in json.loads(path.read_text())}
        for path in summary.paths
    ]
    assert [path.name for path in summary.paths] == ["set.train.json", "set.val.json", "set.test.json"]
    assert sum(map(len, sides)) == len(set.union(*sides)) == 20


@pytest.mark.parametrize("split", ["0.2", "0.8", "20%", "20", "80/20", "0.8,0.2", "80:20", 0.2])
def test_ways_to_write_a_split(split):
    assert parse_split(split) == pytest.approx([0.8, 0.2])


@pytest.mark.parametrize("split", ["", "0", "1", "nan", "inf", "-0.1", "50/10", "1/1/1/97", "half", "0,2"])
def test_wrong_splits(split):
    with pytest.raises(UsageError):
        parse_split(split)


@given(st.lists(st.integers(1, 100), min_size=2, max_size=3), st.integers(1, 500))
def test_every_photo_lands_in_one_part(weights, photos):
    sizes = list(part_sizes([weight / sum(weights) for weight in weights], photos).values())
    assert sum(sizes) == photos and sizes[0] >= 1
    assert min(sizes) >= (1 if photos >= len(weights) else 0)


def test_flattened_photos_of_one_name_are_not_confused(tmp_path):
    (tmp_path / "1.jpg").touch()
    finder = PhotoFinder(tmp_path)
    assert finder.find("C:\\old\\a\\1.jpg") == finder.find("C:\\old\\a\\1.jpg") == tmp_path / "1.jpg"
    with pytest.raises(PhotoError, match="could be this photo or"):
        finder.find("C:\\old\\b\\1.jpg")
    assert PhotoFinder(beside=tmp_path).find("1.jpg") == tmp_path / "1.jpg"


@given(st.binary(max_size=200), st.booleans(), st.integers(0, 3))
def test_stripping_keeps_every_pixel(examples, private, progressive, restarts):
    private = b"private\xff\xd9" + private
    buffer = io.BytesIO()
    options = {
        "progressive": progressive,
        "restart_marker_rows": restarts,
        "xmp": private,
        "comment": private,
    }
    Image.open(examples / "cat.jpg").reduce(4).save(buffer, "JPEG", **options)
    stripped = without_metadata(buffer.getvalue() + private)
    assert b"private" not in stripped
    assert Image.open(io.BytesIO(stripped)).tobytes() == Image.open(buffer).tobytes()


@pytest.mark.parametrize("to", ["llava", "messages", "vqa", "label-studio", "csv"])
def test_memory_does_not_grow_with_the_rows(rows, tmp_path, to):
    def peak(count):
        tracemalloc.start()
        export(lambda: (rows[0] for _ in range(count)), to, tmp_path / f"out{count}")
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    few = peak(10)
    assert peak(400) < few + 100_000


@pytest.mark.parametrize("odd", [{}, {"image": "/caf\udce9.jpg"}, {"meta": Meta(1, "m", {"seed": 2**70})}])
def test_a_row_comes_through_unchanged_whatever_it_holds(tmp_path, rows, odd):
    row = replace(rows[0], **odd)
    export(lambda: [row], "jsonl", tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text() == row.to_json() + "\n"


def test_a_folder_is_replaced_though_the_photos_folder_starts_with_its_name(tmp_path, rows):
    (tmp_path / "photo").mkdir()
    assert export(lambda: rows, "messages", tmp_path / "photo").photos == 3
