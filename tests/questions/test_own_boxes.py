"""Questions about a user's own boxes, whatever their labels and wherever they are."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from questions.soundness import assert_acceptable

from cgvqg import DetectedObject
from cgvqg.images import read_photo
from cgvqg.scene.vocabulary import bundled_vocabulary
from cgvqg.vision.labels import LABELS

LARGE = (80, 70, 480, 390)
LEFT, RIGHT = (20, 100, 220, 300), (380, 100, 580, 300)


@pytest.fixture(scope="module")
def ask(asker, examples):
    """The tower's pass is the same for any boxes, so it is made once."""
    photo, tower = read_photo(examples / "coffee.jpg"), asker._reader._tower
    patches = tower.encode(photo.pixels)

    def ask(objects, n=None, **options):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(tower, "encode", lambda _: patches)
            return asker.ask(photo, n, objects=objects, **options)

    return ask


@pytest.mark.parametrize("label", ["Saucer", "Pitcher", "glove", "fish", "Flux_Capacitor", "grass"])
def test_any_label_is_asked_about(ask, label):
    boxes = [DetectedObject(label, 1.0, LARGE)]
    row = ask(boxes, about=label)
    assert_acceptable(row)
    assert row.objects == boxes and {tuple(question.objects) for question in row.questions} == {(0,)}
    assert label.lower().replace("_", " ") in " ".join(f"{x.text} {x.answer}" for x in row.questions)


@pytest.mark.parametrize("label", ["man", "Nurse", "soccer_player", "old woman"])
def test_a_person_under_any_label_is_asked_about_as_a_person(ask, label):
    labelled, person = (ask([DetectedObject(each, 1.0, LARGE)], 20) for each in (label, "person"))
    assert labelled.questions == person.questions


def test_two_spellings_of_a_label_are_counted_together(ask):
    boxes = [DetectedObject("Flux_Capacitor", 1.0, LEFT), DetectedObject("flux capacitor", 1.0, RIGHT)]
    (question,) = ask(boxes, categories=["counting"]).questions
    assert ("flux capacitors" in question.text, question.answer.text) == (True, "2")


def test_one_of_two_is_told_from_the_other(ask):
    row = ask([DetectedObject("dog", 1.0, box) for box in (LEFT, RIGHT)], 30)
    sides = [(x.objects[0], x.text) for x in row.questions if len(x.objects) == 1]
    assert sides and all(("left", "right")[index] in text for index, text in sides)


def test_a_weak_box_gives_no_sure_answer(ask):
    row = ask([DetectedObject("dog", 0.3, LARGE)], 10)
    assert [x for x in row.questions if x.objects and x.answer and x.answer.confidence > 0.9] == []


@st.composite
def things(draw):
    left, top = draw(st.integers(0, 590)), draw(st.integers(0, 390))
    box = left, top, min(left + draw(SIDES), 600), min(top + draw(SIDES), 400)
    return DetectedObject(draw(NAMES), draw(st.sampled_from([1.0, 0.95, 0.7])), box)


SIDES = st.sampled_from([120, 60, 200, 400, 10, 0])
NAMES = (
    st.sampled_from(["person", "dog", "dining table", "Hex_nut", "man", "???", ""])
    | st.sampled_from(LABELS)
    | st.sampled_from([name.word for name in bundled_vocabulary().names])
)


@given(
    st.lists(things(), max_size=12), st.integers(1, 12), st.sampled_from([None, "easy", "hard"]), st.data()
)
def test_any_boxes_give_acceptable_questions(ask, objects, n, level, data):
    about = data.draw(st.none() | st.integers(0, len(objects) - 1)) if objects else None
    row = ask(objects, n, about=about, level=level)
    assert_acceptable(row)
    assert len(row.questions) <= n
    assert about is None or all(about in question.objects for question in row.questions)
    assert level is None or all(question.level == level for question in row.questions)


@given(
    st.lists(st.tuples(st.sampled_from(["dog", "bus", "cup"]), st.integers(0, 480)), min_size=1, max_size=6)
)
def test_counts_and_sides_follow_from_the_boxes(ask, placed):
    objects = [DetectedObject(label, 1.0, (x, 100, x + 120, 300)) for label, x in placed]
    for question in ask(objects, 20, categories=["counting", "positional_reasoning"]).questions:
        label, x = placed[question.objects[0]] if question.objects else (None, None)
        if question.aspect == "count":
            assert question.answer.text == str([each for each, _ in placed].count(label))
        if question.aspect == "side":
            assert question.answer.text == ("left" if x + 60 < 300 else "right")
