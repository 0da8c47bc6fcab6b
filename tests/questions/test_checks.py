"""Given drafts and boxes, without the model."""

import pytest

from cgvqg import DetectedObject, categorize
from cgvqg.questions.checks.candidates import Checker
from cgvqg.questions.checks.layout import Layout
from cgvqg.questions.checks.needs import Terms
from cgvqg.questions.checks.referring import Referrer
from cgvqg.questions.choosing import choose
from cgvqg.questions.drafting import Draft
from cgvqg.text.form import form_of
from cgvqg.text.premises import presupposed_words
from cgvqg.text.words import sentence, tokenize

PLAYER = [("person", (100, 50, 300, 450)), ("tennis racket", (280, 150, 400, 260))]
TWO_DOGS = [("dog", (20, 200, 220, 400)), ("dog", (400, 200, 590, 400))]
CAT_ON_BED = [("cat", (200, 150, 420, 280)), ("bed", (20, 100, 620, 470))]
ZEBRA = [("zebra", (100, 100, 450, 400))]
WORDS = frozenset({"game", "holding", "shirt", "lying", "sitting", "riding", "wearing"})


def candidates(text, boxes, *, in_color=True, answers=(), certainty=0.3, terms=""):
    layout = Layout([DetectedObject(label, 1.0, box) for label, box in boxes], 640, 480, {})
    if (form := form_of(tuple(tokenize(text)))) is None:
        return []
    draft = Draft(form, categorize(text), 0, -1, -2, answers, certainty, Terms.parse(terms), False)
    return list(Checker(layout, Referrer(layout), WORDS, in_color).candidates(draft, range(len(boxes))))


def wordings(text, boxes, **options):
    return {sentence(each.words): each.objects for each in candidates(text, boxes, **options)}


def test_one_of_several_says_which():
    assert wordings("What color is the dog?", TWO_DOGS) == {
        "What color is the dog on the left?": (0,),
        "What color is the dog on the right?": (1,),
        "What color is the leftmost dog?": (0,),
        "What color is the rightmost dog?": (1,),
    }


def test_a_relation_singles_out_and_points_to_both():
    boxes = [*PLAYER, ("person", (450, 60, 630, 440))]
    assert wordings("What color is the person's shirt?", boxes)[
        "What color is the shirt of the person holding a tennis racket?"
    ] == (0, 1)


def test_the_boxes_answer():
    assert wordings("What is the person holding?", PLAYER)["What is the person holding?"] == (0, 1)
    assert wordings("What is the cat lying on?", CAT_ON_BED)["What is the cat lying on?"] == (0, 1)


@pytest.mark.parametrize(
    ("text", "boxes"),
    [
        ("What color is the horse?", ZEBRA),
        ("What are the zebras doing?", ZEBRA),
        ("Is this a zebra?", ZEBRA),
        ("Is there a zebra?", ZEBRA),
        ("What color is the zebra?", ZEBRA),
        ("What is the zebra made of?", ZEBRA),
        ("What color is the sky?", ZEBRA),
        ("What color is the game?", PLAYER),
        ("Is this a color photo?", ZEBRA),
        ("What is this?", ZEBRA),
        ("Are there any any trees?", ZEBRA),
        ("What is the person holding?", PLAYER[:1]),
        ("What is the person riding?", PLAYER),
        ("What color is the person?", PLAYER),
        ("What is the man doing?", PLAYER),
        ("What is the cat sitting on?", CAT_ON_BED),
        ("Is the kitten sleeping?", CAT_ON_BED),
        ("Where is the dog?", TWO_DOGS),
        ("Where are dogs?", TWO_DOGS),
        ("Is this dog happy?", TWO_DOGS),
    ],
)
def test_false_unclear_or_empty_drafts_are_dropped(text, boxes):
    assert wordings(text, boxes) == {}


def test_no_color_in_black_and_white_and_nothing_that_needs_no_photo():
    assert wordings("What color is the cat?", CAT_ON_BED)
    assert not wordings("What color is the cat?", CAT_ON_BED, in_color=False)
    assert not wordings("What color is the cat?", CAT_ON_BED, certainty=0.95)


@pytest.mark.parametrize(
    ("first", "second", "boxes", "answers"),
    [
        ("What animal is this?", "What is the zebra doing?", ZEBRA, ()),
        ("What is the person holding?", "What color is the racket?", PLAYER, ()),
        ("How many animals are there?", "What animal is this?", ZEBRA, ()),
        ("How many zebras are there?", "What is the zebra doing?", ZEBRA, ()),
        ("How many animals are there?", "What is the zebra doing?", ZEBRA, ()),
        ("How many people are there?", "What is the person doing?", PLAYER, ()),
        ("What color are the dogs?", "What color is the dog?", TWO_DOGS, ()),
        ("What color is the racket?", "What color is the person's racket?", PLAYER, ()),
        ("What is the person doing?", "What color is the racket?", PLAYER, ("playing tennis",)),
    ],
)
def test_no_question_gives_another_away(first, second, boxes, answers):
    pair = [candidates(first, boxes, answers=answers)[0], candidates(second, boxes)[0]]
    assert len(choose(pair, 2)) == 1


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("Is the rider wearing a helmet?", "rider"),
        ("Is the window open?", "window"),
        ("Is this a skate park?", ""),
        ("Are there clouds in the sky?", "sky"),
        ("What color is the person's hat?", "person hat"),
    ],
)
def test_what_is_taken_for_granted(text, given):
    assert presupposed_words(tokenize(text)) == given.split()


def test_a_choice_gets_its_comma():
    text = "Which is smaller, the square or the circle?"
    assert sentence(tokenize(text)) == text
