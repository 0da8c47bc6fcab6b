import json
import resource
from dataclasses import replace
from pathlib import Path

import pytest

from cgvqg.errors import CgvqgError
from cgvqg.results.reader import read_results
from cgvqg.results.rows import Answer, DetectedObject, Meta, Question, Result
from cgvqg.results.text import as_text
from cgvqg.results.writer import OutputFile, ResultsFile

META = Meta(1, "default-3f9a1c", {"n": 5, "categories": ("color",)})
DOG = DetectedObject("dog", 0.99, (1, 2, 3, 4))
QUESTIONS = [
    Question("What color is the dog?", "color", 0.7, [0], Answer("brown", 0.93)),
    Question("Is it raining?", "scene_recognition", 0.6),
]
ROWS = [Result(name, 640, 480, META, {}, [DOG], QUESTIONS[:1]) for name in ('/a "1"\\é\udcff.jpg', "/b.jpg")]
WHOLE = "".join(row.to_json() + "\n" for row in ROWS).encode()


def run(path, meta=META):
    with ResultsFile(path, meta) as file:
        for row in ROWS:
            if not file.earlier.has(row.image):
                file.write(row)


def test_resumes_from_a_cut_at_every_byte(tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    path = tmp_path / "out.jsonl"
    for cut in range(len(WHOLE) + 1):
        path.write_bytes(WHOLE[:cut])
        run(path)
        assert path.read_bytes() == WHOLE, cut
    assert list(tmp_path.iterdir()) == [path]


def test_resumes_after_a_power_cut_left_zeros(tmp_path):
    (path := tmp_path / "out.jsonl").write_bytes(WHOLE.splitlines(keepends=True)[0] + bytes(4096))
    run(path)
    assert path.read_bytes() == WHOLE


def test_resumes_a_file_that_an_editor_saved(tmp_path):
    compact = json.dumps(ROWS[0].to_dict() | {"width": 640.0}, separators=(",", ":"), sort_keys=True)
    (path := tmp_path / "out.jsonl").write_bytes(f"\ufeff{compact}\r\n\r\n".encode())
    run(path)
    assert [row.image for row in read_results(path)] == [row.image for row in ROWS]


@pytest.mark.parametrize(
    "content",
    [
        b"my notes",
        b"my notes\n",
        b'{"image": "/a.jpg", "caption": "a dog"}',
        b'{"image": "/a.jpg", "caption": "a d',
        b"{\n",
        b"\xff\xd8\xff\xe0",
        bytes(100),
        WHOLE + b"my notes",
        WHOLE[:50] + b"\n" + WHOLE,
        WHOLE.replace(b"\n", b"\r"),
        b"[" * 100_000,
    ],
    ids=range(11),
)
def test_a_file_that_is_not_ours_is_left_as_it_is(tmp_path, content):
    (path := tmp_path / "out.jsonl").write_bytes(content)
    with pytest.raises(CgvqgError, match=r"out.jsonl, line \d: not a cgvqg row.*left as it is"):
        run(path)
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("meta", "cause"),
    [(replace(META, model="mine"), "another model"), (replace(META, settings={"n": 3}), "other settings")],
)
def test_another_runs_file_is_left_as_it_is_torn_line_and_all(tmp_path, meta, cause):
    (path := tmp_path / "out.jsonl").write_bytes(WHOLE[:-9])
    with pytest.raises(CgvqgError, match=cause):
        run(path, meta)
    assert path.read_bytes() == WHOLE[:-9]


def test_one_writer_at_a_time_under_any_name(tmp_path):
    path, link = tmp_path / "new" / "out.jsonl", tmp_path / "link.jsonl"
    with ResultsFile(path, META) as first:
        first.write(ROWS[0])
        link.hardlink_to(path)
        with pytest.raises(CgvqgError, match="another run is writing it"):
            run(link)
        assert [row.image for row in read_results(path)] == [ROWS[0].image]
    run(link)
    assert path.read_bytes() == WHOLE


def test_a_write_that_runs_out_of_room_leaves_whole_rows(tmp_path):
    path, limits = tmp_path / "out.jsonl", resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(WHOLE) - 20, limits[1]))
    try:
        with pytest.raises(CgvqgError, match=r"out\.jsonl: File too large"):
            run(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert len(list(read_results(path))) == 1
    run(path)
    assert path.read_bytes() == WHOLE


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_device():
    with pytest.raises(CgvqgError, match="No space left on device"):
        run(Path("/dev/full"))


def test_text_never_goes_into_a_file_with_content(tmp_path):
    (path := tmp_path / "out.txt").write_text("mine")
    with pytest.raises(CgvqgError, match="already exists"), OutputFile(path) as file:
        file.append("more")
    assert path.read_text() == "mine"


def test_text_form():
    row = replace(ROWS[0], image="/é\x1b[2J\n\udcff.jpg", questions=QUESTIONS)
    assert as_text(row).splitlines() == [
        r"/é\x1b[2J\n\xff.jpg",
        "  objects: dog (0)",
        "  What color is the dog? brown (93%)  [color]",
        "  Is it raining?                      [scene_recognition]",
    ]
    assert as_text(replace(row, objects=[], questions=[])).endswith("  objects: none\n  (no questions)\n")
