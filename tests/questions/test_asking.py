"""`cgvqg.load().ask`, with the real models."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw
from questions.soundness import assert_acceptable, run

import cgvqg
from cgvqg import DetectedObject
from cgvqg.datasets import read_dataset
from cgvqg.evaluation import Scorer
from cgvqg.questions.config import BUNDLED, FORMAT
from cgvqg.results.rows import LEVELS
from cgvqg.results.text import as_text


@pytest.mark.parametrize(("name", "label"), [("cat", "cat"), ("coffee", "cup"), ("astronaut", "person")])
def test_the_examples_get_varied_questions_about_what_they_show(asker, examples, name, label):
    row = asker.ask(examples / f"{name}.jpg", 5)
    assert_acceptable(row)
    assert 2 <= len(row.questions) <= 5
    assert len({question.category for question in row.questions}) >= len(row.questions) - 1
    assert any(label in f"{question.text} {question.answer}" for question in row.questions)
    assert sum(bool(question.objects) for question in row.questions) >= len(row.questions) / 2
    assert any(question.answer for question in row.questions)
    assert row.reason is None


@pytest.mark.parametrize("name", ["cat", "astronaut"])
def test_no_count_of_one_beside_a_question_that_says_so(asker, examples, name):
    questions = asker.ask(examples / f"{name}.jpg", 8).questions
    for count in (x for x in questions if x.aspect == "count" and x.answer and x.answer.text == "1"):
        assert [x.text for x in questions if x.objects[:1] == count.objects] == [count.text]


def test_the_selector_decides_without_n(asker, examples):
    photo = examples / "astronaut.jpg"
    row = asker.ask(photo)
    categories = [question.category for question in row.questions]
    assert len(set(categories)) == len(categories) >= 3
    selected = asker.ask(photo, threshold=0.5).questions
    assert all(question.score > 0.5 for question in selected)
    assert len(asker.ask(photo, threshold=0).questions) > len(asker.ask(photo, threshold=0.7).questions)
    assert asker.ask(photo, threshold=1).questions == []


def test_categories_and_about(asker, examples):
    photo = examples / "coffee.jpg"
    assert [question.category for question in asker.ask(photo, categories=["Color"]).questions] == ["color"]
    row = asker.ask(photo, about="cups")
    cup = [each.label for each in row.objects].index("cup")
    assert row.questions and all(cup in question.objects for question in row.questions)
    assert asker.ask(photo, about=cup).questions == row.questions
    assert asker.ask(photo, about="zebra").questions == []


@pytest.mark.parametrize(
    ("name", "about"),
    [("cat", "Kittens"), ("cat", "animal"), ("astronaut", "people"), ("astronaut", "woman")],
)
def test_about_takes_everyday_words(asker, examples, name, about):
    row = asker.ask(examples / f"{name}.jpg", about=about)
    assert row.questions and all(0 in question.objects for question in row.questions)
    assert_acceptable(row)


def test_about_says_what_it_does_not_see(asker, examples):
    row = asker.ask(examples / "cat.jpg", about="Rabbits")
    assert (row.questions, row.reason) == ([], "no rabbit was found in it")


def test_no_answers_leaves_the_questions_and_nothing_that_tells(asker, examples):
    photo = examples / "coffee.jpg"
    answered, bare = asker.ask(photo, 5), asker.ask(photo, 5, answers=False)
    assert any(question.answer and question.options for question in answered.questions)
    assert [x.text for x in bare.questions] == [x.text for x in answered.questions]
    assert not any(x.answer or x.options or x.steps for x in bare.questions)
    assert (answered.meta.settings, bare.meta.settings) == ({"n": 5}, {"n": 5, "answers": False})
    assert json.loads(run("ask", photo, "-n5", "--no-answers", "--format=jsonl").stdout) == bare.to_dict()
    refused = run("ask", photo, "--no-answers", "--answerer=boxes")
    assert (refused.returncode, "--no-answers cannot be used" in refused.stderr) == (2, True)


@pytest.mark.parametrize("level", LEVELS)
def test_a_level_gives_only_questions_of_it(asker, examples, level):
    boxes = {(10, 200, 200, 390): "dog", (220, 150, 380, 250): "bench", (400, 200, 590, 390): "dog"}
    objects = [DetectedObject(label, 1.0, box) for box, label in boxes.items()]
    row = asker.ask(examples / "coffee.jpg", 5, objects=objects, level=level.title())
    assert_acceptable(row)
    assert {question.level for question in row.questions} == {level} == {row.meta.settings["level"]}
    assert "hard" not in {x.level for x in asker.ask(examples / "coffee.jpg", 30, objects=objects).questions}


def test_every_kind_of_input_gives_the_same_questions(asker, examples):
    path = examples / "cat.jpg"
    with Image.open(path) as image:
        sources = [str(path), path.read_bytes(), image, np.asarray(image)]
        assert [asker.ask(source, 5).questions for source in sources] == [asker.ask(path, 5).questions] * 4


def test_any_process_gives_the_same_rows_without_torch_or_telemetry(asker, examples, tmp_path):
    program = (
        "import sys, cgvqg; print(cgvqg.load(threads=1).ask(sys.argv[1], 12).to_json());"
        "assert 'torch' not in sys.modules"
    )
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    cache = {"CGVQG_CACHE": str(cgvqg.machine.cache_folder()), "HOME": str(tmp_path), "XDG_CACHE_HOME": ""}
    for seed in "12":
        command = [sys.executable, "-c", program, examples / "coffee.jpg"]
        row = subprocess.check_output(command, env={**environment, **cache, "PYTHONHASHSEED": seed})
        assert json.loads(row) == asker.ask(examples / "coffee.jpg", 12).to_dict()
    assert list(tmp_path.iterdir()) == []  # where ONNX Runtime's telemetry keeps its queue


def screenshot():
    image = Image.new("RGB", (1280, 800), "white")
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, 1280, 60), fill="#234")
    for y in range(80, 780, 24):
        draw.text((40, y), f"{y} results for the quick brown fox", fill="black", font_size=18)
    return image


@pytest.mark.parametrize(
    ("image", "reason"),
    [
        (Image.new("RGB", (640, 480), "white"), "blank"),
        (Image.new("RGB", (640, 480), "skyblue"), "blank"),
        (Image.new("RGB", (1, 1)), "blank"),
        (np.random.default_rng(0).integers(0, 256, (400, 600, 3), np.uint8), "nothing in it was recognized"),
        (screenshot(), "document"),
    ],
    ids=["white", "blue", "pixel", "noise", "screenshot"],
)
def test_what_is_no_photo_gets_no_questions_and_says_why(asker, image, reason):
    row = asker.ask(image, 5)
    assert row.questions == []
    assert reason in row.to_dict()["reason"] and reason in as_text(row)


def test_black_and_white_gets_no_color_question(asker, examples):
    with Image.open(examples / "cat.jpg") as image:
        row = asker.ask(image.convert("L"), 20)
    assert row.questions
    assert "color" not in {question.category for question in row.questions}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"n": 0}, "whole number from 1"),
        ({"n": 2.5}, "whole number from 1"),
        ({"n": 101}, "the limit is 100"),
        ({"threshold": float("nan")}, "from 0 to 1"),
        ({"categories": ["smell"]}, "unknown category 'smell'"),
        ({"level": "tricky"}, "unknown level 'tricky'"),
        ({"about": 9}, "no object 9"),
    ],
)
def test_wrong_arguments_are_named(asker, examples, arguments, cause):
    with pytest.raises(cgvqg.UsageError, match=cause):
        asker.ask(examples / "cat.jpg", **arguments)


def test_a_damaged_or_newer_model_is_named(tmp_path):
    with pytest.raises(cgvqg.CgvqgError, match="not a model folder"):
        cgvqg.load(tmp_path)
    folder = shutil.copytree(BUNDLED, tmp_path / "model")
    (folder / "generator.onnx").write_bytes(b"cut short")
    with pytest.raises(cgvqg.CgvqgError, match=r"generator\.onnx: cannot be loaded"):
        cgvqg.load(folder)
    (folder / "config.json").write_text(json.dumps({"format": FORMAT + 1}))
    with pytest.raises(cgvqg.CgvqgError, match="needs a newer cgvqg"):
        cgvqg.load(folder)


def test_the_bundled_model_is_small():
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) <= 25e6


def test_quality_on_real_photos(asker, shared_data):
    examples = list(read_dataset(shared_data / "coco-questions", split="val"))[:120]
    rows = [asker.ask(example.photo, 5) for example in examples]
    for row in rows:
        assert_acceptable(row)
    scores = Scorer(examples).score(rows).values
    assert scores["per_image"] > 4.2 and scores["recall"] > 39
    assert scores["ghost"] < 2.5 and scores["mbleu3"] < 25 and scores["yes_no"] < 32
