import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgvqg.exports.answer_families import FAMILIES
from cgvqg.exports.distractors import wrong_options
from cgvqg.text.categories import CATEGORIES
from cgvqg.results.rows import Question

WORDS = [word for family in FAMILIES.values() for member in family for word in member]


def options(text, answer, category="object_recognition", seen=()):
    return wrong_options(Question(text, category, 1.0), answer, list(seen))


@pytest.mark.parametrize(
    ("text", "answer", "wrong"),
    [
        ("Is there a dog?", "yes", ["no"]),
        ("Is there a dog?", "No.", ["Yes."]),
        ("Where is the dog?", "on the left", ["on the right"]),
        ("Is it a cat or a dog?", "dog", ["cat"]),
    ],
)
def test_questions_with_two_answers(text, answer, wrong):
    assert options(text, answer) == wrong


@pytest.mark.parametrize(
    ("answer", "category", "family"),
    [
        ("orange", "color", "color"),
        ("oranges", "object_recognition", "produce"),
        ("hot dog", "object_recognition", "dish"),
        ("curling", "sport_recognition", "sport"),
    ],
)
def test_options_are_of_the_answers_kind(answer, category, family):
    wrong = options("What is it?", answer, category)
    assert len(wrong) == 3
    assert set(wrong) <= {member[0] for member in FAMILIES[family]}


def test_the_question_names_the_kind_of_an_unknown_answer():
    assert set(options("What kind of cat is this?", "ragdoll")) <= {member[0] for member in FAMILIES["cat"]}
    assert set(options("What food is this?", "paella")) <= {member[0] for member in FAMILIES["dish"]}


def test_no_option_is_also_true():
    for number in range(30):
        assert not {"cat", "horse"} & set(options(f"Animal {number}?", "dog", seen=["cat", "horse"]))
        assert not {"gray", "white", "red"} & set(options(f"Color {number}?", "silver and red", "color"))


def test_a_counts_place_among_its_options_varies():
    places = {sum(int(n) < 5 for n in options(f"How many {thing}?", "5")) for thing in WORDS[:40]}
    assert places == {0, 1, 2, 3}


@given(
    st.sampled_from([*WORDS, "0", "twelve", "007"]) | st.text(min_size=1),
    st.sampled_from([*CATEGORIES, "other"]),
    st.lists(st.sampled_from(WORDS)),
)
def test_options_are_distinct(answer, category, seen):
    wrong = options("What is it?", answer, category, seen)
    assert 1 <= len(wrong) <= 3
    assert len({option.lower() for option in [answer, *wrong]}) == len(wrong) + 1
