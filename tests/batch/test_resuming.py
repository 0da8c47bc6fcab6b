"""A results file follows its photos. The model here only copies a photo's bytes into its row."""

import errno
import hashlib
import json
import shutil
from contextlib import nullcontext

import pytest
from hypothesis import given
from hypothesis import strategies as st
from images.pictures import quarters, saved
from typer.testing import CliRunner

from cgvqg.batch.job import failure
from cgvqg.batch.runner import Runner
from cgvqg.cli import app
from cgvqg.errors import CgvqgError, UsageError
from cgvqg.exports import export
from cgvqg.results.rows import Answer, Meta, Question, Result
from cgvqg.results.writer import ResultsFile

META = Meta(1, "test", {})


def row_of(path):
    content = path.read_bytes()
    if content == b"interrupt":
        raise CgvqgError("stopped")
    if not content:
        return failure(path, "the file is empty")
    question = Question("What is this?", "other", 1.0, [], Answer(content.decode("latin-1")[:9], 1.0))
    return Result(str(path), 96, 64, META, {}, [], [question], hashlib.sha256(content).hexdigest())


@pytest.fixture(scope="module", autouse=True)
def model():
    with pytest.MonkeyPatch.context() as patch:
        runner = Runner(META, lambda paths: map(row_of, paths))
        patch.setattr("cgvqg.batch.collection._runner", lambda *_: nullcontext(runner))
        patch.setattr("cgvqg.cli.ask._leave", lambda status: None)
        patch.setattr("os.fsync", lambda _: None)
        yield


def fill(folder, **photos):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, content in photos.items():
        (folder / f"{name}.jpg").write_text(content)


def ask(folder, *options, out="out.jsonl"):
    arguments = ["ask", str(folder), "-o", str(folder.parent / out), *options]
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stderr


def rows(folder):
    return [json.loads(line) for line in (folder.parent / "out.jsonl").read_text().splitlines()]


def answers(folder):
    return sorted(
        (row["image"].removeprefix(f"{folder}/")[:-4], row["questions"][0]["answer"]["text"])
        for row in rows(folder)
    )


def test_a_replaced_photo_ends_with_one_row(tmp_path):
    fill(roll := tmp_path / "roll", a="cat", b="dog")
    ask(roll)
    (tmp_path / "out.jsonl").chmod(0o600)
    fill(roll, a="cow", b="dog")
    assert "1 photo done, 1 already in the file," in ask(roll)
    assert answers(roll) == [("a", "cow"), ("b", "dog")]
    assert (tmp_path / "out.jsonl").stat().st_mode & 0o777 == 0o600
    assert {path.name for path in tmp_path.iterdir()} == {"roll", "out.jsonl"}


def test_a_moved_folder_keeps_its_rows_with_what_the_user_added(tmp_path):
    fill(roll := tmp_path / "roll", a="cat", b="cat", c="dog")
    ask(roll)
    noted = [row | {"note": row["image"][-5]} for row in rows(roll)]
    (tmp_path / "out.jsonl").write_text("".join(json.dumps(row) + "\n" for row in reversed(noted)))
    moved = roll.rename(tmp_path / "moved")
    assert "0 photos done, 3 already in the file (3 moved)" in ask(moved)
    assert rows(moved)[::-1] == [row | {"image": f"{moved}/{row['note']}.jpg"} for row in noted]


def test_a_copy_does_not_take_the_originals_row(tmp_path):
    fill(roll := tmp_path / "roll", a="cat")
    fill(other := tmp_path / "other", a="cat")
    ask(roll)
    ask(other)
    assert [row["image"] for row in rows(roll)] == [f"{roll}/a.jpg", f"{other}/a.jpg"]


def test_no_row_is_lost_to_a_photo_that_cannot_be_read_for_now(tmp_path):
    fill(roll := tmp_path / "roll", a="cat")
    ask(roll)
    fill(roll, a="")
    assert "1 failed" in ask(roll)
    assert answers(roll) == [("a", "cat")]


def test_rows_without_a_digest_are_taken_at_their_word(tmp_path):
    fill(roll := tmp_path / "roll", a="cat")
    ask(roll)
    (row,) = rows(roll)
    del row["digest"]
    (tmp_path / "out.jsonl").write_text(json.dumps(row) + "\n")
    assert "0 photos done, 1 already" in ask(roll)
    assert rows(roll) == [row]


FOLDERS = st.dictionaries(st.sampled_from("abcd"), st.sampled_from(["cat", "dog", "cow"]), min_size=1)


@given(st.lists(st.tuples(FOLDERS, st.booleans()), min_size=1, max_size=4), FOLDERS)
def test_after_any_changes_and_interruptions_each_photo_has_just_its_own_row(tmp_path_factory, earlier, last):
    roll = tmp_path_factory.mktemp("any") / "roll"
    for photos, interrupted in earlier:
        fill(roll, **photos, **({"z": "interrupt"} if interrupted else {}))
        try:
            ask(roll)
        except CgvqgError:
            assert interrupted
    fill(roll, **last)
    ask(roll)
    assert [(name, text) for name, text in answers(roll) if name in last] == sorted(last.items())
    assert "0 photos done" in ask(roll)


def test_a_search_says_what_it_skipped(tmp_path, monkeypatch):
    monkeypatch.setenv("CGVQG_CACHE", str(tmp_path / "cache"))
    fill(roll := tmp_path / "roll", a_small="cat")
    for name in ("@eaDir", "#recycle"):
        fill(roll / name, b="dog")
    (roll / "a.jpg").write_bytes(saved(quarters(), "JPEG"))
    export(lambda: [row_of(roll / "a.jpg")], "messages", roll / "set")
    assert ask(roll, "--exclude", "*_small.jpg").splitlines() == [
        f"cgvqg: skipped 1 file: matching --exclude (first: {roll}/a_small.jpg)",
        f"cgvqg: skipped 2 folders: kept by a system or a photo manager (first: {roll}/#recycle)",
        f"cgvqg: skipped 1 folder: written by `cgvqg export` (first: {roll}/set)",
        "cgvqg: 1 photo done, 0 failed",
    ]
    fill(roll / "set", mine="cow")  # the user's own photos, where the export was
    assert "1 photo done, 1 already" in ask(roll, "--exclude", "*_small.jpg")


@pytest.mark.parametrize(
    ("name", "advice"), [("q.CSV", "export q.jsonl --to csv"), ("q.jsonl.gz", "-o q.jsonl")]
)
def test_a_name_that_promises_another_format_is_refused(tmp_path, name, advice):
    fill(roll := tmp_path / "roll", a="cat")
    with pytest.raises(UsageError, match=advice):
        ask(roll, out=name)
    assert not (tmp_path / name).exists()
    assert "1 photo done" in ask(roll, "--format", "jsonl", out=name)


def test_a_file_system_without_locks(tmp_path, monkeypatch):
    def no_locks(*_, **__):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr("cgvqg.results.writer.lock_descriptor", no_locks)
    fill(roll := tmp_path / "roll", a="cat")
    with ResultsFile(tmp_path / "out.jsonl", META), pytest.raises(CgvqgError, match="another run is writing"):
        ask(roll)
    assert "1 photo done" in ask(roll)
    assert {path.name for path in tmp_path.iterdir()} == {"roll", "out.jsonl"}
