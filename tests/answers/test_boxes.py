"""`--answerer boxes`: only what the scene settles."""

import pytest

import cgvqg
from cgvqg import DetectedObject

PARK = [
    DetectedObject("dog", 0.999, (10, 100, 200, 380)),
    DetectedObject("bench", 0.999, (320, 100, 590, 380)),
    DetectedObject("zebra", 0.999, (100, 10, 300, 200)),
    DetectedObject("zebra", 0.999, (300, 10, 500, 200)),
    DetectedObject("kite", 0.72, (5, 5, 20, 20)),
]


@pytest.fixture
def coffee(examples):
    return examples / "coffee.jpg"


def texts(answers):
    return [answer and answer.text for answer in answers]


def test_typed_questions(boxes, coffee):
    expected = {
        "Is there a dog?": "yes",
        "Is there an animal?": "yes",
        "are there any ZEBRAS in this picture": "yes",
        "Do you see a giraffe?": "no",
        "How many zebras can you see?": "2",
        "How many animals are there?": None,  # the boxes are complete only for their own labels
        "How many pizzas are in the photo?": None,  # who asks this has probably seen one
        "Is the dog to the left or to the right of the bench?": "left",
        "Is the bench to the left of the dog?": "no",
        "Which side of the photo is the bench on?": "right",
        "Is there a puppy?": None,
        "Is there a beagle?": None,
        "Is there a brown dog?": None,
        "Is there a dog on the bench?": None,
        "Is there no dog?": None,
        "Is there a cloud?": None,
        "How many zebras are eating?": None,
        "Is the zebra to the left of the bench?": None,  # which zebra?
        "Is the dog to the left of the tree?": None,
        "What color is the dog?": None,
    }
    assert dict(zip(expected, texts(boxes.answer(coffee, list(expected), PARK)), strict=True)) == expected


def test_a_weak_box_settles_nothing(boxes, coffee):
    assert boxes.answer(coffee, ["Is there a kite?", "How many kites are there?"], PARK) == [None, None]


def test_it_runs_the_detector_itself(boxes, examples):
    assert texts(boxes.answer(examples / "cat.jpg", ["Is there a cat?", "Is there a giraffe?"])) == [
        "yes",
        "no",
    ]


def test_a_users_own_labels(asker, boxes, coffee):
    given = [
        DetectedObject(label, 1.0, x.box)
        for label, x in zip(["Jig_Plate", "jig plate"], PARK[2:4], strict=True)
    ]
    (question,) = asker.ask(coffee, 5, ["counting"], objects=given, answerer=boxes).questions
    assert ("jig plates" in question.text, question.answer.text, sorted(question.objects)) == (
        True,
        "2",
        [0, 1],
    )
    assert boxes.answer(coffee, ["How many jig plates are there?"], given) == [question.answer]


def test_what_a_users_boxes_hold_under_another_name_is_not_denied(boxes, coffee):
    given = [DetectedObject(label, 1.0, (0, 0, 300, 300)) for label in ("motorbike", "fridge", "man")]
    asked = ["Is there a motorbike?", "Is there a fridge?", "Is there a refrigerator?", "Is there a person?"]
    assert texts(boxes.answer(coffee, asked, given)) == ["yes"] * 4


def test_what_a_users_boxes_leave_out_is_not_denied(asker, boxes, examples):
    given = [DetectedObject("Toilet", 1.0, (0, 0, 200, 200)), DetectedObject("Sink", 1.0, (230, 0, 430, 200))]
    assert texts(boxes.answer(examples / "cat.jpg", ["Is there a cat?"], given)) == ["yes"]
    questions = asker.ask(examples / "cat.jpg", 50, objects=given, answerer=boxes).questions
    assert questions
    assert not any("cat" in question.text.rstrip("?").split() for question in questions)


def test_what_was_not_found_one_by_one_is_not_counted(coffee):
    answerer = cgvqg.load_answerer("boxes", min_confidence=0)
    assert texts(answerer.answer(coffee, ["Is there coffee?", "How many coffees are there?"])) == [
        "yes",
        None,
    ]


@pytest.mark.parametrize(("minimum", "least"), [(None, 0.9), (0.97, 0.97)])
def test_it_gives_only_questions_with_a_sure_answer(asker, coffee, minimum, least):
    row = asker.ask(coffee, 20, answerer=cgvqg.load_answerer("boxes", min_confidence=minimum))
    assert row.questions and all(question.answer.confidence >= least for question in row.questions)


def test_restrictions(asker, boxes, coffee):
    row = asker.ask(coffee, 9, ["counting"], objects=PARK, answerer=boxes)
    assert {question.category for question in row.questions} == {"counting"}
    row = asker.ask(coffee, 9, about=1, objects=PARK, answerer=boxes)
    assert {1 in question.objects for question in row.questions} == {True}
