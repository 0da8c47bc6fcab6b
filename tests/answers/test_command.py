"""`cgvqg answer`."""

import gzip
import hashlib
import json
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from cgvqg import cli
from cgvqg.answers.base import Answerer
from cgvqg.batch.journal import open_journal


@pytest.fixture
def results(tmp_path, examples, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "photos").mkdir()
    rows = []
    for name in ("1.jpg", "2.jpg"):
        photo = shutil.copy(examples / "cat.jpg", tmp_path / "photos" / name)
        with Image.open(photo) as image:
            size = {"width": image.width, "height": image.height}
        questions = [
            {"text": text, "category": "other", "score": 1, "objects": [], "answer": answer, "note": "é"}
            for text, answer in [
                ("Is there a cat?", None),
                ("Why?", None),
                ("Is there a bus?", {"text": "behind it", "confidence": 1}),
            ]
        ]
        meta = {"format": 1, "model": "test", "settings": {"n": 3}}
        rows.append(
            {
                "image": str(photo),
                **size,
                "meta": meta,
                "categories": {},
                "objects": [],
                "questions": questions,
            }
            | {"album": [1, 2]}
        )
    path = tmp_path / "results.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def run(results, monkeypatch, capsys):
    def run(*options, out="out.jsonl"):
        monkeypatch.setattr(
            sys, "argv", ["cgvqg", "answer", str(results), "-o", out, "--answerer=boxes", *options]
        )
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, capsys.readouterr().err

    return run


def read(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def first_answers(path):
    return [(row["questions"][0]["answer"] or {}).get("text") for row in read(path)]


@pytest.mark.parametrize("out", ["out.jsonl", "results.jsonl"])
def test_rows_gain_answers_and_keep_the_rest(run, results, tmp_path, out):
    before = read(results)
    status, message = run(out=out)
    assert (status, "4 of 6 questions" in message) == (0, True)
    after = read(tmp_path / out)
    for row in after:
        assert row["questions"][0]["answer"]["text"] == "yes"
        assert row["meta"]["settings"].pop("answered_by") == ["boxes"]
        row["questions"][0]["answer"] = None
    assert after == before
    assert "0 photos done, 2 already" in run(out=out)[1]
    assert {path.name for path in tmp_path.iterdir()} == {"photos", "results.jsonl", out}


def test_a_missing_photo_keeps_its_row_until_it_is_found(run, results, tmp_path):
    (tmp_path / "moved").mkdir()
    (tmp_path / "photos/1.jpg").rename(tmp_path / "moved/1.jpg")
    status, message = run()
    assert (status, "--images" in message) == (1, True)
    assert read(tmp_path / "out.jsonl")[0] == read(results)[0]
    status, message = run("--images", "moved")
    assert (status, "1 photo done, 1 already" in message) == (0, True)
    assert first_answers(tmp_path / "out.jsonl") == ["yes", "yes"]


def test_a_name_in_a_row_cannot_control_the_terminal(run, results):
    results.write_text(results.read_text().replace("1.jpg", "\\u001b[2J.jpg"))
    _, message = run()
    assert "\\x1b[2J.jpg" in message and "\x1b" not in message


def test_a_killed_run_loses_nothing(run, results, tmp_path):
    die_at_the_second_photo = """
import os, cgvqg.cli
from cgvqg.answers.base import Answerer
answer = Answerer.answer
Answerer.answer = lambda self, photo, *a: os._exit(9) if "2.jpg" in photo.name else answer(self, photo, *a)
cgvqg.cli.main()
"""
    before = results.read_bytes()
    arguments = ["answer", results, "-o", results, "--answerer=boxes"]
    assert subprocess.run([sys.executable, "-c", die_at_the_second_photo, *arguments]).returncode == 9
    assert results.read_bytes() == before
    assert "1 photo done, 1 already" in run(out="results.jsonl")[1]
    assert first_answers(results) == ["yes", "yes"]


def test_an_interrupt_says_how_to_go_on(run, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Answerer, "answer", interrupt)
    status, message = run()
    assert (status, "resumes" in message) == (130, True)
    assert {path.name for path in tmp_path.iterdir()} == {"photos", "results.jsonl"}


def test_another_file_is_never_replaced(run, results, tmp_path):
    out = tmp_path / "out.jsonl"
    run("--min-confidence", "0.5")
    for content in (out.read_text(), "my notes\n", results.read_text().replace("Why?", "How?")):
        out.write_text(content)
        status, message = run()
        assert (status, "left as it is" in message, out.read_text()) == (1, True, content)


def test_a_damaged_row_is_reported_before_any_work(run, results, tmp_path):
    results.write_text(results.read_text() + '{"image": 3}\n')
    status, message = run()
    assert (status, "line 3" in message) == (1, True)
    assert not (tmp_path / "out.jsonl").exists()


def test_a_replaced_photo_gets_no_answers(run, results, tmp_path, examples):
    digest = hashlib.sha256((examples / "cat.jpg").read_bytes()).hexdigest()
    results.write_text("".join(json.dumps(row | {"digest": digest}) + "\n" for row in read(results)))
    Image.open(examples / "cat.jpg").rotate(180).save(tmp_path / "photos/1.jpg")
    status, message = run()
    assert (status, "1.jpg: not the photo that was asked about" in message) == (1, True)
    assert read(tmp_path / "out.jsonl")[0] == read(results)[0]


@pytest.mark.parametrize(("out", "unpack"), [("results.jsonl", bytes), ("out.jsonl.gz", gzip.decompress)])
def test_utf_16_in_and_gzip_out(run, results, tmp_path, out, unpack):
    results.write_bytes(results.read_text().encode("utf-16"))
    assert run(out=out)[0] == 0
    assert unpack((tmp_path / out).read_bytes()).count(b'"answered_by"') == 2
    assert "0 photos done, 2 already" in run(out=out)[1]


def test_one_run_at_a_time(run, tmp_path):
    with open_journal(tmp_path / "out.jsonl.unfinished", "boxes"):
        status, message = run()
    assert (status, "another run is writing it" in message) == (1, True)
