import json

import pytest

from cgvqg.text.nouns import GROUPS, Mention, article, mentions, pluralize
from cgvqg.text.words import tokenize
from cgvqg.vision.labels import LABELS


def named(text):
    return [(m.label, m.plural, m.modifier) for m in mentions(tokenize(text))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Is the dog eating hot dogs?", [("dog", False, False), ("hot dog", True, False)]),
        ("Are the teddy bears on the sheep?", [("teddy bear", True, False), ("sheep", None, False)]),
        ("Is this a train station?", [("train", False, True)]),
        ("Where is the toilet paper?", [("toilet", False, True)]),
        ("Are the ski poles by the skis?", [("skis", False, True), ("skis", None, False)]),
        ("Is the orange cat orange?", [("cat", False, False)]),
        ("Is this orange?", []),
        ("Is the orange in a bowl?", [("orange", False, False), ("bowl", False, False)]),
        ("How many knives do the people have?", [("knife", True, False), ("person", True, False)]),
    ],
)
def test_mentions(text, expected):
    assert named(text) == expected


def test_a_mention_spans_its_words():
    assert mentions(tokenize("Is the fire hydrant red?")) == [Mention("fire hydrant", 2, 4, False, False)]


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("a person", "people"),
        ("a TV", "TVs"),
        ("a pair of scissors", "pairs of scissors"),
        ("an umbrella", "umbrellas"),
        ("a bus", "buses"),
        ("a bookshelf", "bookshelves"),
        ("a utility box", "utility boxes"),
        ("an SUV", "SUVs"),
        ("a strawberry", "strawberries"),
    ],
)
def test_articles_and_plurals(one, many):
    noun = one.partition(" ")[2]
    assert (f"{article(noun)} {noun}", pluralize(noun)) == (one, many)


def test_each_label_is_found_by_its_own_name():
    for label in LABELS:
        for noun in label, pluralize(label):
            assert [found for found, _, _ in named(f"Where is the {noun}?")] == [label]


def test_groups_hold_labels():
    assert set().union(*GROUPS.values()) <= set(LABELS)
    assert "zebra" in GROUPS["animals"]
    assert "teddy bear" not in GROUPS["animal"]


def test_every_word_that_the_scorer_counts_is_known(shared_data):
    for label, words in json.loads((shared_data / "object-words.json").read_text()).items():
        for word in words:
            assert [found for found, _, _ in named(f"Where is the {word}?")] == [label], word
