"""`cgvqg.load().ask`, with the real models."""

import json
import os
import shutil
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

import cgvqg
from cgvqg import DetectedObject
from cgvqg.datasets import read_dataset
from cgvqg.evaluation import Scorer
from cgvqg.questions.config import BUNDLED
from cgvqg.text.nouns import mentions
from cgvqg.text.words import tokenize
from cgvqg.vision.labels import LABELS

GUESSES = {"man", "men", "woman", "women", "boy", "girl", "he", "she", "his", "her", "old", "young", "baby"}


def assert_acceptable(row):
    assert len({question.text for question in row.questions}) == len(row.questions)
    for question in row.questions:
        words = tokenize(question.text)
        assert question.text[0].isupper() and question.text.endswith("?")
        assert all(first != second for first, second in pairwise(words))
        assert GUESSES.isdisjoint(words)
        assert question.score == row.categories[question.category]
        if words[1] not in ("there", "you"):
            pointed_at = {row.objects[index].label for index in question.objects}
            assert {mention.label for mention in mentions(words)} <= pointed_at, question


@pytest.mark.parametrize(("name", "label"), [("cat", "cat"), ("coffee", "cup"), ("astronaut", "person")])
def test_the_examples_get_varied_questions_about_what_they_show(asker, examples, name, label):
    row = asker.ask(examples / f"{name}.jpg", 5)
    assert_acceptable(row)
    assert len(row.questions) == 5
    assert len({question.category for question in row.questions}) >= 4
    assert any(label in question.text for question in row.questions)
    assert sum(bool(question.objects) for question in row.questions) >= 3
    assert all(cgvqg.categorize(question.text) == question.category for question in row.questions)


def test_the_selector_decides_without_n(asker, examples):
    photo = examples / "astronaut.jpg"
    row = asker.ask(photo)
    categories = [question.category for question in row.questions]
    assert len(set(categories)) == len(categories) >= 3
    assert all(row.categories[category] > 0.5 for category in categories)
    assert len(asker.ask(photo, threshold=0).questions) > len(categories)
    assert asker.ask(photo, threshold=1).questions == []


def test_categories_and_about(asker, examples):
    photo = examples / "coffee.jpg"
    assert [question.category for question in asker.ask(photo, categories=["Color"]).questions] == ["color"]
    row = asker.ask(photo, about="cups")
    cup = [each.label for each in row.objects].index("cup")
    assert row.questions and all(cup in question.objects for question in row.questions)
    assert asker.ask(photo, about=cup).questions == row.questions
    assert asker.ask(photo, about="zebra").questions == []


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
    "image",
    [
        Image.new("RGB", (640, 480), "white"),
        Image.new("RGB", (640, 480), "skyblue"),
        Image.new("RGB", (1, 1)),
        np.random.default_rng(0).integers(0, 256, (400, 600, 3), np.uint8),
        screenshot(),
    ],
    ids=["white", "blue", "pixel", "noise", "screenshot"],
)
def test_what_is_no_photo_gets_no_questions(asker, image):
    assert asker.ask(image, 5).questions == []


def test_black_and_white_gets_no_color_question(asker, examples):
    with Image.open(examples / "cat.jpg") as image:
        row = asker.ask(image.convert("L"), 20)
    assert row.questions
    assert "color" not in {question.category for question in row.questions}


@pytest.mark.parametrize("label", ["saucer", "pitcher", "glove"])
def test_a_label_of_the_users_own(asker, examples, label):
    boxes = [DetectedObject(label.title(), 1.0, (80, 70, 480, 390))]
    row = asker.ask(examples / "coffee.jpg", about=label, objects=boxes)
    assert {f"What color is the {label}?", f"What color is this {label}?"} & {
        each.text for each in row.questions
    }


@st.composite
def things(draw):
    left, top = draw(st.integers(0, 440)), draw(st.integers(0, 290))
    box = left, top, draw(st.integers(left, 451)), draw(st.integers(top, 300))
    label = draw(st.sampled_from(["person", "person", "dog", "dining table", *LABELS]))
    return DetectedObject(label, draw(st.sampled_from([1.0, 0.95, 0.7])), box)


@given(objects=st.lists(things(), max_size=16), n=st.integers(1, 8), data=st.data())
def test_any_boxes_give_acceptable_questions(asker, examples, objects, n, data):
    about = data.draw(st.none() | st.integers(0, len(objects) - 1)) if objects else None
    row = asker.ask(examples / "cat.jpg", n, objects=objects, about=about)
    assert_acceptable(row)
    assert len(row.questions) <= n
    assert about is None or all(about in question.objects for question in row.questions)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"n": 0}, "whole number from 1"),
        ({"n": 2.5}, "whole number from 1"),
        ({"n": 101}, "the limit is 100"),
        ({"threshold": float("nan")}, "from 0 to 1"),
        ({"categories": ["smell"]}, "unknown category 'smell'"),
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
    (folder / "config.json").write_text('{"format": 2}')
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
    assert scores["per_image"] > 4.7 and scores["recall"] > 41 and scores["specific"] > 60
    assert scores["ghost"] < 2.5 and scores["mbleu3"] < 8 and scores["yes_no"] < 32
