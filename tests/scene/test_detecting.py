"""When the box head stands in for the detector, and when it may not."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from cgvqg.images import read_photo
from cgvqg.scene.detecting import FEWER_CELLS, LEAST_CELLS, cells_needed, detections
from cgvqg.scene.geometry import Box
from cgvqg.scene.vocabulary import bundled_vocabulary
from cgvqg.vision.boxes import overlaps, unsuppressed
from cgvqg.vision.detector import CELLS, Detector
from cgvqg.vision.labels import LABELS
from cgvqg.vision.proposals import Proposal, proposals
from cgvqg.vision.siglip import ImageTower

LEFT, RIGHT = (0, 0, 0.4, 1), (0.6, 0, 1, 1)
CLUTTER = [Proposal(label, 0.3, LEFT) for label in LABELS[:6]]


@pytest.fixture(scope="module")
def tower():
    return ImageTower()


@pytest.mark.parametrize(
    ("found", "size", "cells"),
    [
        ([], (640, 480), 0),
        ([Proposal("dog", 0.98, LEFT), Proposal("cat", 0.97, RIGHT)], (640, 480), 0),
        ([Proposal("dog", 0.98, LEFT), Proposal("dog", 0.97, RIGHT)], (640, 480), FEWER_CELLS),
        ([Proposal("dog", 0.98, LEFT), Proposal("cat", 0.97, LEFT)], (640, 480), FEWER_CELLS),
        ([Proposal("chair", 0.7, LEFT)], (640, 480), 0),
        ([Proposal("dog", 0.7, LEFT)], (640, 480), FEWER_CELLS),
        (CLUTTER[:3], (640, 480), FEWER_CELLS),
        (CLUTTER, (640, 480), CELLS),
        (CLUTTER, (256, 256), 144),
        (CLUTTER, (1, 1), LEAST_CELLS),
    ],
)
def test_the_detector_is_as_large_as_the_doubt(found, size, cells):
    assert cells_needed(found, size, bundled_vocabulary()) == cells


@pytest.mark.parametrize(("name", "label"), [("astronaut", "person"), ("cat", "cat"), ("coffee", "cup")])
def test_the_box_head_boxes_what_the_detector_does(tower, examples, name, label):
    photo = read_photo(examples / f"{name}.jpg")
    ours = next(each for each in proposals(tower.encode(photo.pixels)) if each.label == label)
    theirs = next(each for each in Detector().detect(photo) if each.label == label)
    assert ours.chance > 0.8
    assert Box(*ours.box).overlap(Box(*np.divide(theirs.box, (photo.width, photo.height) * 2))) > 0.7


def test_a_plain_photo_needs_no_detector(tower, examples):
    photo = read_photo(examples / "cat.jpg")
    found = detections(photo, proposals(tower.encode(photo.pixels)), None, bundled_vocabulary())
    assert [each.name.word for each in found if each.score > 0.9] == ["cat"]


def test_two_cats_are_counted(asker, examples):
    with Image.open(examples / "cat.jpg") as cat:
        pair = Image.new("RGB", (2 * cat.width + 120, 2 * cat.height), "white")
        for left in 20, cat.width + 100:
            pair.paste(cat, (left, cat.height // 2))
    assert [each.label for each in asker.ask(pair).objects if each.score > 0.8] == ["cat", "cat"]


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.integers(0, 30), st.integers(0, 2**32 - 1))
def test_suppression_keeps_one_box_of_each_thing(count, seed):
    chance = np.random.default_rng(seed)
    boxes, kinds = (
        np.sort(chance.random((count, 2, 2)), axis=1).reshape(-1, 4),
        chance.integers(2, size=count),
    )
    kept = unsuppressed(boxes, kinds, alike=0.2, unlike=0.5)
    same_thing = overlaps(boxes) > np.where(kinds[:, None] == kinds, 0.2, 0.5)
    for index in range(count):
        assert (index in kept) != any(same_thing[index, earlier] for earlier in kept if earlier < index)
