"""Things under their right names, and people under one name only."""

import pytest
from PIL import Image
from questions.soundness import assert_acceptable

from cgvqg.scene.vocabulary import bundled_vocabulary
from cgvqg.text.words import tokenize


def said(row):
    """What the questions take for granted, and their answers."""
    told = [x for x in row.questions if not (x.answer and x.answer.text == "no")]
    return {
        word.removesuffix("s")
        for x in told
        for word in tokenize(f"{x.text} {x.answer.text if x.answer else ''}")
    }


@pytest.fixture
def cases(shared_data):
    return shared_data / "cases" / "photos"


CASES = {
    "rabbit": ("rabbit", "cat"),
    "goldfish": ("goldfish", "bird"),
    "camels": ("camel", "horse"),
    "lemons": ("lemon", "orange"),
    "fox": ("fox", "window"),
    "strawberry": ("strawberry", "apple"),
    "vacuum-cleaner": ("vacuum", "tv"),
    "no-oven": (None, "oven"),
}


@pytest.mark.parametrize("name", CASES)
def test_case_photos(asker, cases, name):
    row, (right, wrong) = asker.ask(cases / f"{name}.jpg", 5), CASES[name]
    assert_acceptable(row)
    assert wrong not in said(row) | {each.label for each in row.objects}
    assert right is None or right in said(row)


def test_about_finds_what_the_detector_does_not_know(asker, cases):
    row = asker.ask(cases / "rabbit.jpg", about="rabbit")
    assert {row.objects[x.objects[0]].label for x in row.questions} == {"rabbit"}
    assert asker.ask(cases / "rabbit.jpg", about="cat").reason == "no cat was found in it"


CROPS = {
    "whole": (0, 0, 512, 512),
    "shoulders": (100, 0, 350, 300),
    "head": (150, 30, 300, 200),
    "face": (170, 70, 280, 180),
    "eyes": (175, 85, 275, 120),
    "mouth": (190, 120, 260, 170),
}


@pytest.mark.parametrize("mode", ["RGB", "L"])
@pytest.mark.parametrize("crop", CROPS)
def test_a_person_is_only_ever_a_person(asker, examples, crop, mode):
    with Image.open(examples / "astronaut.jpg") as image:
        row = asker.ask(image.crop(CROPS[crop]).convert(mode), 20)
    assert_acceptable(row)
    labels = [each.label for each in row.objects]
    assert "person" in labels if crop == "whole" else set(labels) <= {"person"}
    names = filter(None, map(bundled_vocabulary().find, [*labels, *said(row)]))
    assert [name.word for name in names if name.is_a("animal", "toy", "sculpture", "mannequin")] == []
    assert "astronaut" not in said(row)
