"""How scoring reads a question.

It shares no word list with the generator, which could otherwise be tuned to its own judge.
"""

import re
from collections.abc import Set

from cgvqg.vision.labels import LABELS

Words = tuple[str, ...]

TOKENIZER = "lower-words-neutral"

_ONE, _MANY = "man woman boy girl guy lady child kid", "men women boys girls guys ladies children kids"
_NEUTRAL = dict.fromkeys(_ONE.split(), "person") | dict.fromkeys(_MANY.split(), "people")

# Beside its label, these name a COCO object. A final "s" is allowed on any name.
_OTHER_NAMES = {
    "person": f"{_ONE} {_MANY} people player skier surfer skateboarder snowboarder batter catcher umpire "
    "pitcher rider toddler",
    "motorcycle": "motorbike",
    "airplane": "plane jet aircraft",
    "bus": "buses",
    "boat": "ship sailboat",
    "traffic light": "stoplight",
    "fire hydrant": "hydrant",
    "bench": "benches",
    "bird": "duck seagull pigeon parrot",
    "cat": "kitten kitty",
    "dog": "puppy",
    "horse": "pony",
    "sheep": "lamb",
    "cow": "cattle",
    "handbag": "purse",
    "suitcase": "luggage",
    "skis": "ski",
    "sports ball": "ball",
    "baseball bat": "bat",
    "tennis racket": "racket racquet",
    "wine glass": "wine_glasses",
    "cup": "mug",
    "knife": "knives",
    "sandwich": "sandwiches",
    "orange": "oranges",
    "hot dog": "hotdog",
    "donut": "doughnut",
    "cake": "cupcake",
    "couch": "couches sofa",
    "tv": "television",
    "mouse": "mice",
    "cell phone": "phone cellphone",
    "oven": "stove",
    "refrigerator": "fridge",
    "teddy bear": "teddy",
    "hair drier": "hair_dryer",
    "toothbrush": "toothbrushes",
}
_VERBS = frozenset({"is", "are", "was", "were", "do", "does", "did", "has", "have"})
_MODALS = frozenset({"can", "could", "would", "will", "should"})
_WHETHER = frozenset(
    {(verb, word) for verb in ("is", "are") for word in ("there", "these", "those", "they")}
    | {(verb, it, a) for verb in ("is", "are") for it in ("this", "that", "it") for a in ("a", "an")}
    | {("do", "you", "see"), ("can", "you", "see")}
)


def scored_words(text: str) -> Words:
    """Lower-case words. "Man", "girl" and the like are "person", so that neutral wording costs nothing."""
    words = re.findall(r"[^\W_]+|'s\b", text.lower().replace("\u2019", "'"))
    return tuple(map(_NEUTRAL.get, words, words))


def is_yes_no(words: Words) -> bool:
    return bool(words) and words[0] in _VERBS | _MODALS and "or" not in words[1:-1]


def asks_whether(words: Words) -> bool:
    """ "Is there a dog?" names a dog without taking it for granted."""
    return words[:2] in _WHETHER or words[:3] in _WHETHER


class ObjectNames:
    """Finds the annotated kinds of object that a question names."""

    def __init__(self, annotated: Set[str]) -> None:
        # Data with labels of its own does not mark COCO's other objects, so those cannot be ghosts.
        labels = LABELS if annotated <= set(LABELS) else sorted(annotated)
        self._labels = {
            scored_words(name + ending): label
            for ending in ("s", "")
            for label in labels
            for name in [label, *_OTHER_NAMES.get(label, "").split()]
        }
        self._labels.pop(("orange",), None)  # more often the color
        self._longest = max(map(len, self._labels), default=0)
        self._openings = {name[0] for name in self._labels if name}

    def named_in(self, words: Words) -> set[str]:
        """The longest name wins, so a hot dog is no dog."""
        found, start = set(), 0
        while start < len(words):
            length = self._longest if words[start] in self._openings else 0
            while length and words[start : start + length] not in self._labels:
                length -= 1
            if length:
                found.add(self._labels[words[start : start + length]])
            start += length or 1
        return found
