"""Questions made from given boxes, without the model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgvqg import DetectedObject
from cgvqg.text.categories import CATEGORIES
from cgvqg.questions.checks import doubt
from cgvqg.questions.checks.layout import Layout
from cgvqg.questions.checks.referring import Referrer
from cgvqg.questions.choosing import choose
from cgvqg.questions.composing.composer import Composer
from cgvqg.questions.composing.filling import category_of
from cgvqg.questions.composing.recipes import ANY, NONE, OWN, headings
from cgvqg.text.words import sentence
from cgvqg.vision.labels import LABELS

PLAYER = [("person", (100, 50, 300, 450)), ("tennis racket", (280, 150, 400, 260))]
PLANE = [("airplane", (100, 150, 540, 300))]
TWO_COWS = [("cow", (20, 200, 220, 400)), ("cow", (400, 200, 590, 400))]
DOG_BY_BENCH = [("dog", (100, 280, 250, 400)), ("bench", (270, 220, 560, 410))]


def detections(boxes, score=1.0):
    return [DetectedObject(label, own[0] if own else score, box) for label, box, *own in boxes]


def composed(boxes, *, score=1.0, glimpses=(), words=(), in_color=True):
    witness = dict.fromkeys(range(len(boxes)), 3)
    layout = Layout(detections(boxes, score), 640, 480, witness, detections(glimpses))
    composer = Composer(layout, Referrer(layout), frozenset(words), in_color)
    interests = dict.fromkeys(CATEGORIES, -2)
    found = [each for index in range(len(boxes)) for each in composer.about(index, interests, False)]
    return {sentence(each.words): each for each in (*found, *composer.about_the_scene(interests))}


def test_every_recipe_has_a_category_and_known_labels():
    for heading in headings():
        assert heading.subjects | heading.others <= {*LABELS, ANY, OWN, NONE, ""}
        for recipe in heading.recipes:
            assert category_of(recipe) in CATEGORIES, recipe.wording


@pytest.mark.parametrize(
    ("text", "boxes", "category", "objects"),
    [
        ("How many hands does the player have on the racket?", PLAYER, "counting", (0, 1)),
        ("What sport is this?", PLAYER, "sport_recognition", (0, 1)),
        ("What color is the tail of the plane?", PLANE, "color", (0,)),
        ("What color is the head of the cow on the right?", TWO_COWS, "color", (1,)),
        ("How many cows are lying down?", TWO_COWS, "counting", (0, 1)),
        ("Where is the dog in relation to the bench?", DOG_BY_BENCH, "positional_reasoning", (0, 1)),
        ("Which animal is next to the bench?", DOG_BY_BENCH, "object_recognition", (1, 0)),
    ],
)
def test_what_the_boxes_allow(text, boxes, category, objects):
    candidate = composed(boxes)[text]
    assert (candidate.category, candidate.objects) == (category, objects)


@pytest.mark.parametrize(
    ("words", "boxes"),
    [
        ("tail", [("airplane", (0, 150, 440, 300))]),  # it may be outside the photo
        ("engines", [("airplane", (100, 150, 160, 170))]),
        ("the cow's", TWO_COWS),
        ("tallest", [("giraffe", box) for _, box in TWO_COWS]),
        ("facing", [("person", (100, 0, 300, 300))]),
        ("facing", [("person", (0, 200, 400, 480))]),  # a pair of hands
        ("bench in relation to the dog", DOG_BY_BENCH),
    ],
)
def test_what_they_do_not(words, boxes):
    assert [text for text in composed(boxes) if words in text] == []


def test_a_portrait_needs_the_appearance_to_show_a_face():
    portrait, text = [("person", (100, 0, 560, 480))], "What color is the person's hair?"
    assert text not in composed(portrait)
    assert text in composed(portrait, words={"face"})
    assert text not in composed(portrait, words={"face"}, in_color=False)


@pytest.mark.parametrize(
    ("first", "second", "boxes"),
    [
        ("Which animal is next to the bench?", "Are the dog's ears up or down?", DOG_BY_BENCH),
        ("Is there a dog near the bench?", "Are the dog's ears up or down?", DOG_BY_BENCH),
        (
            "Where is the dog in relation to the bench?",
            "Is the dog to the left or right of the bench?",
            DOG_BY_BENCH,
        ),
        ("What sport is this?", "How many hands does the player have on the racket?", PLAYER),
    ],
)
def test_none_gives_another_away(first, second, boxes):
    found = composed(boxes)
    assert len(choose([found[first], found[second]], 2)) == 1


def test_a_glimpse_of_another_puts_a_plain_name_in_doubt():
    cow, text = TWO_COWS[:1], "What color is the cow's head?"
    assert composed(cow, score=0.99)[text].doubt < 0.05
    found = composed(cow, score=0.99, glimpses=[(*TWO_COWS[1], 0.6)])
    assert found[text].doubt > 0.2
    assert found["What color is the head of the cow on the left?"].doubt < 0.05
    assert not any("leftmost" in text for text in found)


def test_a_weak_second_box_makes_no_plural():
    text = "What kind of ground are the cows on?"
    assert composed(TWO_COWS, score=0.995)[text].doubt < doubt.MOST
    assert text not in composed([(*TWO_COWS[0], 0.995), (*TWO_COWS[1], 0.8)])


def test_a_question_that_rules_out_the_rest_gives_way():
    found = composed(DOG_BY_BENCH)
    rest = ["Are the dog's ears up or down?", "What color is the dog's head?", "Which way is the dog facing?"]
    pool = [found["Which animal is next to the bench?"], *(found[text] for text in rest if text in found)]
    assert set(choose(pool, 5)) == set(pool[1:])


@st.composite
def boxes(draw):
    left, top = draw(st.integers(0, 600)), draw(st.integers(0, 440))
    box = left, top, draw(st.integers(left, 640)), draw(st.integers(top, 480))
    return draw(st.sampled_from(["person", "person", "dining table", "Hex nut", "???", *LABELS])), box


@given(st.lists(boxes(), max_size=6), st.integers(1, 12))
def test_any_boxes_give_whole_sentences_and_a_set_without_giveaways(boxes, wanted):
    found = composed(boxes, words={"sky", "weather", "wall"})
    assert not any(mark in text for text in found for mark in ("{", "(", "the the", "  "))
    chosen = choose(list(found.values()), wanted)
    assert 0 < len(chosen) <= wanted
    for first in chosen:
        assert all(
            first.hides.isdisjoint(second.tells | second.hides) for second in chosen if second is not first
        )
