import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cgvqg
from cgvqg.text.categories import CATEGORIES
from cgvqg.text.cleaning import clean
from cgvqg.text.words import sentence

EXAMPLES = {
    "object_presence": "Is there a dog? Is the person wearing a hat? Does the bike have a basket? ",
    "object_recognition": "What is she holding? Is this a cat? What fruit is on the table? ",
    "counting": "How many boats are there? Are there more than two cups? What number of cows are here?",
    "color": "What color is the bus? Is the kite red? What is the main color of the tie?",
    "attribute": "What is the table made of? Is the door open? What shape is the plate? How big is the wave?",
    "activity_recognition": "What is the player doing? Is the dog on the bed sleeping?",
    "sport_recognition": "Which sport is this? What are they playing? Is the person playing tennis?",
    "positional_reasoning": "What is behind the bench? Where is the cat? Is the cup next to the laptop?",
    "scene_recognition": "What room is this? Is it raining? Is this a zoo? Where was this photo taken?",
    "sentiment_understanding": "Does the dog look happy? How do they feel? Is the cat afraid of water?",
    "utility_affordance": "What can you sit on? What is the knife for? Which thing is used to cut bread?",
    None: "What time is it? What does the sign say? Why is he here? How old is she? Is this meal healthy?",
}


@pytest.mark.parametrize(
    ("question", "category"),
    [(f"{text.strip()}?", name) for name, texts in EXAMPLES.items() for text in texts.split("?")[:-1]],
)
def test_categories(question, category):
    assert cgvqg.categorize(question) == category
    assert cgvqg.categorize(f"  {question[:-1].upper()} ") == category


@pytest.mark.parametrize(
    ("question", "category"),
    [
        ("Do you think the dog is asleep?", "activity_recognition"),
        ("In this photo, what color is the bus?", "color"),
        ("The table is made of what?", "attribute"),
    ],
)
def test_framing_words_do_not_matter(question, category):
    assert cgvqg.categorize(question) == category


def test_the_answer_tells_a_scene_from_a_position():
    assert cgvqg.categorize("Where is the person?", "kitchen") == "scene_recognition"
    assert cgvqg.categorize("Where is the person?", "on the left") == "positional_reasoning"


WORDS = (
    "what which how many where is does has can the a this there you it dog of on to or be name made look have"
)


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=7).map(" ".join) | st.text())
def test_any_text_gets_a_category_or_none(text):
    assert cgvqg.categorize(text) in (*CATEGORIES, None)


def test_development_set(shared_data):
    rows = [json.loads(line) for line in (shared_data / "category-check.jsonl").read_text().splitlines()]
    typed = [(row["question"], row["category"]) for row in rows if row["clear"]]
    cleaned = [(sentence(tokens), category) for text, category in typed if (tokens := clean(text))]
    for pairs in (typed, cleaned):
        right = sum((cgvqg.categorize(text) or "other") == category for text, category in pairs)
        assert right / len(pairs) >= 0.95


@pytest.mark.parametrize(
    ("question", "category"),
    [
        ("Is the person wearing long or short sleeves?", "attribute"),
        ("Is the person holding a fork or a spoon?", "object_recognition"),
        ("Is anyone sitting on the bench?", "object_presence"),
        ("What can you see behind the bench?", "positional_reasoning"),
        ("What does the sky look like?", "scene_recognition"),
    ],
)
def test_what_is_asked_counts_for_more_than_the_verb(question, category):
    assert cgvqg.categorize(question) == category
