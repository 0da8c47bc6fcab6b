import json
import os
import shutil
from importlib.metadata import version

import pytest
import torch
from batch.command import ask, rows_of
from images.pictures import as_camera_stores, saved
from PIL import Image
from typer.testing import CliRunner

from cgvqg.cli import app
from cgvqg.errors import UsageError
from cgvqg.results.text import as_text


def in_process(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def jsonl(*arguments):
    return rows_of(in_process("ask", *arguments, "--format", "jsonl").stdout)


def test_version():
    assert in_process("--version").stdout == f"cgvqg {version('cgvqg')}\n"


def test_the_example_prints_what_the_python_api_returns(asker, examples):
    run, row = ask("--example"), asker.ask(examples / "coffee.jpg")
    assert row.questions
    assert (run.returncode, run.stdout, run.stderr) == (0, as_text(row), "")


def test_options_reach_the_model(asker, examples):
    photo = examples / "coffee.jpg"
    options = [
        "-n",
        2,
        "--category",
        "color",
        "--category",
        "attribute",
        "--threshold",
        0.1,
        "--about",
        "cup",
    ]
    wanted = asker.ask(photo, 2, ["color", "attribute"], threshold=0.1, about="cup")
    assert jsonl(photo, *options) == [wanted.to_dict()]
    assert jsonl(photo, "--about", 0) == [asker.ask(photo, about=0).to_dict()]


def test_an_index_that_one_photo_lacks_fails_only_that_photo(examples):
    run = in_process("ask", examples / "cat.jpg", examples / "coffee.jpg", "--about", 2, "--format", "jsonl")
    assert (run.exit_code, len(rows_of(run.stdout))) == (1, 1)
    assert run.stderr.startswith(f"cgvqg: {examples}/cat.jpg: there is no object 2")


def test_naming_an_answerer_gives_answers(examples):
    [row] = jsonl(examples / "cat.jpg", "--answerer", "boxes")
    assert any(question["answer"] for question in row["questions"])


def test_given_boxes_replace_the_detectors_and_count_as_a_setting(examples, tmp_path):
    def write_boxes(width):
        coco = {
            "images": [{"id": 1, "file_name": "cat.jpg", "width": 451, "height": 300}],
            "categories": [{"id": 1, "name": "dog"}],
            "annotations": [{"id": 1, "image_id": 1, "category_id": 1, "bbox": [10, 20, width, 200]}],
        }
        boxes.write_text(json.dumps(coco))

    boxes, out = tmp_path / "boxes.json", tmp_path / "out.jsonl"
    arguments = ["ask", examples / "cat.jpg", examples / "coffee.jpg", "--objects", boxes, "-o", out]
    write_boxes(300)
    assert "does not list this photo" in in_process(*arguments).stderr
    [row] = rows_of(out.read_text())
    assert [(each["label"], each["box"]) for each in row["objects"]] == [("dog", [10, 20, 310, 220])]
    write_boxes(301)
    run = ask(*arguments[1:])
    assert run.returncode == 1
    assert "other settings" in run.stderr


def test_boxes_are_in_the_upright_frame_of_the_full_photo(examples, tmp_path):
    coffee = Image.open(examples / "coffee.jpg")
    coffee.paste(coffee.reduce(3), (0, 267))  # with two cups, the detector boxes both sizes of the photo
    for orientation in range(1, 9):
        stored, exif = as_camera_stores(coffee, orientation)
        stored.save(tmp_path / f"{orientation}.png", exif=exif, compress_level=0)
    stored, exif = as_camera_stores(coffee.resize((4200, 2800)), 6)
    stored.save(tmp_path / "large.jpg", exif=exif)
    *turned, large = jsonl(tmp_path)
    assert [{**row, "image": None, "digest": None} for row in turned] == [
        {**turned[0], "image": None, "digest": None}
    ] * 8
    small_cup, large_cup = (
        next(each["box"] for each in row["objects"] if each["label"] == "cup") for row in (turned[0], large)
    )
    assert (large["width"], large["height"]) == (4200, 2800)
    assert [side / 7 for side in large_cup] == pytest.approx(small_cup, abs=15)


def test_bad_files_get_a_line_each_and_the_rest_go_on(examples, tmp_path, asker):
    odd = tmp_path / os.fsdecode(b"d \xc3\xa9\xff.PNG")
    shutil.copy(examples / "cat.jpg", odd)
    (tmp_path / "a\n.jpg").touch()
    (tmp_path / "b.jpg").write_text("<html>")
    (tmp_path / "c.jpg").write_bytes(odd.read_bytes()[:5000])
    Image.new("RGB", (1, 1)).save(tmp_path / "e.png")
    (tmp_path / "f.jpg").write_bytes(
        saved(Image.new("RGB", (4000, 20)), "JPEG", exif=b"Exif\0\0II*\0\xff\0\0\0")
    )
    run = ask(tmp_path, tmp_path / "gone.jpg", "--format", "jsonl")
    assert run.returncode == 1
    assert [(row["image"], row["width"]) for row in rows_of(run.stdout)] == [
        (str(odd), 451),
        (f"{tmp_path}/e.png", 1),
        (f"{tmp_path}/f.jpg", 4000),
    ]
    assert [line.split(" (")[0] for line in run.stderr.splitlines()] == [
        f"cgvqg: {tmp_path}/a\\n.jpg: the file is empty",
        f"cgvqg: {tmp_path}/b.jpg: not an image in a known format",
        f"cgvqg: {tmp_path}/c.jpg: the image is damaged or truncated",
        f"cgvqg: {tmp_path}/gone.jpg: No such file or directory",
        "cgvqg: 3 photos done, 4 failed",
    ]


def test_a_file_holds_text_only_on_request(examples, tmp_path):
    in_process("ask", examples / "cat.jpg", "-o", tmp_path / "out", "--format", "text")
    assert (tmp_path / "out").read_text().startswith(f"{examples}/cat.jpg\n  objects: cat (0)")


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["--example", "-n", -1],
        ["--example", "--cluster", "unused", "--workers", 2],
        ["--example", "--answerer", "boxes", "--no-answers"],
        ["--example", "--level", "tricky"],
    ],
)
def test_wrong_usage(arguments):
    with pytest.raises(UsageError):
        in_process("ask", *arguments)


def test_wrong_usage_exits_with_2_and_makes_no_file(tmp_path, asker):
    run = ask("--example", "--category", "smell", "-o", tmp_path / "out.jsonl")
    assert (run.returncode, run.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert "smell" in run.stderr
    assert "Traceback" not in run.stderr


def test_a_folder_without_photos(tmp_path):
    run = ask(tmp_path)
    assert (run.returncode, run.stderr) == (1, f"cgvqg: no photos in {tmp_path}\n")


@pytest.mark.skipif(torch.cuda.is_available(), reason="has a GPU")
def test_missing_cuda_is_said_plainly():
    run = ask("--example", "--device", "cuda")
    assert (run.returncode, run.stdout) == (1, "")
    [line] = run.stderr.splitlines()
    assert "finds no GPU" in line
