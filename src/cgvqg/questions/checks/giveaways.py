"""Tell when one question's words hold another's answer."""

import re
from collections.abc import Iterable
from functools import lru_cache

from cgvqg.questions.checks.layout import Layout
from cgvqg.questions.english.lexicon import COLORS
from cgvqg.questions.english.nouns import mentions
from cgvqg.questions.english.premises import NEUTRAL

_ENDING = re.compile(r"(?<=\w{3})(ing|ers?|s)$")
# A sport is given away by its equipment, a room by its fixtures.
_IMPLIED = {
    "surfboard": "surf beach",
    "wetsuit": "surf",
    "racket": "tenni",
    "bat": "baseball",
    "batt": "baseball",
    "toilet": "bathroom place indoor",
    "restroom": "bathroom",
    "sink": "bathroom kitchen place indoor",
    "towel": "bathroom",
    "oven": "kitchen place indoor",
    "microwave": "kitchen",
    "fridge": "kitchen",
    "refrigerator": "kitchen",
    "stove": "kitchen",
    "bed": "bedroom",
    "dirty": "clean",
    "messy": "clean",
    "awake": "sleep",
    "asleep": "sleep",
    "bathroom": "place indoor",
    "kitchen": "place indoor",
    **dict.fromkeys(
        ("tree", "fence", "sky", "street", "beach", "bus", "train", "plane", "airplane"), "outdoor"
    ),
    **dict.fromkeys(("elephant", "giraffe", "zebra", "truck", "boat", "kite", "mountain"), "outdoor"),
    "snow": "wint",
    "ski": "wint",
    "snowboard": "wint",
    **dict.fromkeys(
        [
            "sunny",
            "cloudy",
            "cloud",
            "rain",
            "rainy",
            "overcast",
            "sun",
            "daytime",
            "nighttime",
            "day",
            "night",
        ],
        "weath",
    ),
}
_EMPTY = (
    NEUTRAL - {"background"}
    | COLORS
    | {"yes", "no", "person", "people", "wearing", "playing", "riding", "holding"}
)


@lru_cache(maxsize=16384)
def concepts(words: tuple[str, ...]) -> frozenset[str]:
    """The things that the words speak of, in a form that is the same for "skis", "skier" and "skiing"."""
    stems = {_ENDING.sub("", word) for word in words if word not in _EMPTY and not word.isdecimal()}
    labels = {mention.label for mention in mentions(words)} - {"person"}
    return frozenset(stems | labels | {each for stem in stems for each in _IMPLIED.get(stem, "").split()})


def number_of(label: str) -> str:
    """The concept of how many such objects there are."""
    return f"number of {label}"


def aspect_of(category: str, label: str) -> str:
    """The concept of, say, all the dogs' colors, of which a question about one dog tells a part."""
    return f"{category} of {label}"


def color_of(layout: Layout, index: int) -> str:
    """The concept of one object's color. That of a person is that of their shirt."""
    return "shirt" if layout.things[index].label == "person" else f"color of {index}"


def place_of(layout: Layout, first: int, second: int) -> str:
    """The concept of how objects of two kinds stand to each other."""
    return "place of " + " and ".join(sorted(layout.things[index].label for index in (first, second)))


def told_by(layout: Layout, words: tuple[str, ...], named: Iterable[int]) -> frozenset[str]:
    """What a question tells. A plain "the dog" also tells that there is just one."""
    labels = {layout.things[index].label for index in named}
    return concepts(words) | {
        number_of(label) for label in labels if not layout.are_several(layout.by_label[label])
    }
