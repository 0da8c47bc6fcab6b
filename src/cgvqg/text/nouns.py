"""The words that name each kind of object, and where a question uses them."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from cgvqg.text.words import word_set

# COCO's 80 labels. The first name is the everyday one.
_NAMES = {
    "person": "person, man, woman, boy, girl, child, kid, guy, lady, toddler, gentleman, player, skier, "
    "surfer, skateboarder, snowboarder, skater, batter, catcher, umpire, pitcher, rider, cyclist, biker, "
    "motorcyclist, jockey, athlete, referee, goalie, spectator, pedestrian, chef",
    "bicycle": "bicycle, bike",
    "car": "car, taxi, automobile, suv",
    "motorcycle": "motorcycle, motorbike, motor bike, dirt bike, moped, scooter",
    "airplane": "airplane, plane, jet, aircraft, aeroplane, airliner",
    "bus": "bus",
    "train": "train, locomotive, tram",
    "truck": "truck, firetruck",
    "boat": "boat, ship, sailboat, canoe, kayak, yacht",
    "traffic light": "traffic light, stoplight, stop light, traffic signal",
    "fire hydrant": "fire hydrant, hydrant",
    "stop sign": "stop sign",
    "parking meter": "parking meter, meter",
    "bench": "bench",
    "bird": "bird, duck, seagull, pigeon, parrot, goose, swan, owl",
    "cat": "cat, kitten, kitty, kitty cat",
    "dog": "dog, puppy",
    "horse": "horse, pony, foal",
    "sheep": "sheep, lamb",
    "cow": "cow, cattle, bull",
    "elephant": "elephant",
    "bear": "bear",
    "zebra": "zebra",
    "giraffe": "giraffe",
    "backpack": "backpack",
    "umbrella": "umbrella, parasol",
    "handbag": "handbag, purse",
    "tie": "tie, necktie, bowtie",
    "suitcase": "suitcase, luggage",
    "frisbee": "frisbee",
    "skis": "pair of skis, skis, ski",
    "snowboard": "snowboard",
    "sports ball": "ball, sports ball",
    "kite": "kite",
    "baseball bat": "baseball bat, bat",
    "baseball glove": "baseball glove, glove, mitt",
    "skateboard": "skateboard, skate board",
    "surfboard": "surfboard, surf board",
    "tennis racket": "tennis racket, tennis racquet, racket, racquet",
    "bottle": "bottle",
    "wine glass": "wine glass, wineglass",
    "cup": "cup, mug",
    "fork": "fork",
    "knife": "knife",
    "spoon": "spoon",
    "bowl": "bowl",
    "banana": "banana",
    "apple": "apple",
    "sandwich": "sandwich, burger, hamburger",
    "orange": "orange",
    "broccoli": "piece of broccoli, broccoli",
    "carrot": "carrot",
    "hot dog": "hot dog, hotdog",
    "pizza": "pizza",
    "donut": "donut, doughnut",
    "cake": "cake, cupcake",
    "chair": "chair, armchair",
    "couch": "couch, sofa",
    "potted plant": "plant, potted plant, houseplant",
    "bed": "bed",
    "dining table": "table, dining table",
    "toilet": "toilet",
    "tv": "TV, television, monitor",
    "laptop": "laptop, laptop computer",
    "mouse": "mouse",
    "remote": "remote, remote control, controller",
    "keyboard": "keyboard",
    "cell phone": "phone, cell phone, cellphone, smartphone",
    "microwave": "microwave, microwave oven",
    "oven": "oven, stove",
    "toaster": "toaster",
    "sink": "sink",
    "refrigerator": "refrigerator, fridge",
    "book": "book",
    "clock": "clock",
    "vase": "vase",
    "scissors": "pair of scissors, scissors",
    "teddy bear": "teddy bear, teddy, stuffed bear",
    "hair drier": "hair dryer, hair drier, hairdryer, blow dryer",
    "toothbrush": "toothbrush, tooth brush",
}


def _labels(first: str, last: str) -> frozenset[str]:
    """A run of labels: COCO's order keeps related ones together."""
    labels = list(_NAMES)
    return frozenset(labels[labels.index(first) : labels.index(last) + 1])


_IRREGULAR = {
    **{"person": "people", "child": "children", "mouse": "mice", "goose": "geese", "foot": "feet"},
    **{"tooth": "teeth", "ox": "oxen", "cactus": "cacti", "nucleus": "nuclei", "vertebra": "vertebrae"},
    **{"tomato": "tomatoes", "potato": "potatoes", "mango": "mangoes", "human": "humans", "axis": "axes"},
}
# Nouns whose form does not tell one from many.
NUMBERLESS = word_set(
    """sheep cattle aircraft luggage broccoli skis scissors fish deer moose bison furniture silverware cutlery
    livestock wildlife produce equipment people"""
)
_NOT_PLURAL = word_set(
    """gas lens canvas atlas pancreas thermos rhinoceros christmas species series news its has was does yes
    always perhaps sometimes indoors outdoors upstairs downstairs sideways upwards downwards backwards
    forwards towards besides overseas"""
)
_UNUSUAL_PLURALS = frozenset(_IRREGULAR.values()) | word_set(
    "men women skis taxis menus kiwis pepperonis data bacteria"
)
_PLURAL_ENDINGS = (
    (re.compile(r"man$"), "men"),
    (re.compile(r"(?<=kni)fe$|(?:(?<=el|al|ol)|(?<=lea|loa|car))f$"), "ves"),
    (re.compile(r"(?<=[^aeiou])y$"), "ies"),
    (re.compile(r"(?<=[sxz])$|(?<=[cs]h)$"), "es"),
)


def looks_plural(word: str) -> bool:
    """Whether a lower-case noun has a plural's form."""
    if word in _UNUSUAL_PLURALS:
        return True
    return word.endswith("s") and not word.endswith(("ss", "us", "is", "'s")) and word not in _NOT_PLURAL


def pluralize(name: str) -> str:
    """The plural of a noun as it is given."""
    head, of, rest = name.partition(" of ")
    start, space, word = head.rpartition(" ")
    return f"{start}{space}{_plural_word(word)}{of}{rest}"


def _plural_word(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word in NUMBERLESS or looks_plural(word):
        return word
    for ending, replacement in _PLURAL_ENDINGS:
        if found := ending.search(word):
            return word[: found.start()] + replacement
    return word + "s"


@cache
def with_plurals(nouns: str) -> frozenset[str]:
    """A class of nouns in both numbers, from their singulars."""
    return frozenset(form for noun in nouns.split() for form in (noun, _plural_word(noun)))


_VOWEL_SOUND = re.compile(
    r"(?!(?:u|us|uk|usb|ups)\b|uni(?!d|n|m)|u[bcfklrstv][aeiou]|eu|ewe|one\b|once\b)[aeiou]|hour|honest|honor|heir|8|1[18]\b"
    r"|(?:[fhlmnrsx]|suv|mri|lcd|rv|nba|nfl|mlb|hp|fbi|mp3)\b|xbox|xray"
)


def article(word: str) -> str:
    """Which of "a" and "an" goes before the word."""
    return "an" if _VOWEL_SOUND.match(word.lower()) else "a"


_GROUPS = {
    "animal, creature": _labels("bird", "giraffe"),
    "mammal": _labels("cat", "giraffe"),
    "pet": _labels("bird", "dog"),
    "livestock": _labels("horse", "cow"),
    "vehicle": _labels("bicycle", "boat"),
    "fruit": frozenset({"banana", "apple", "orange"}),
    "vegetable, veggie": frozenset({"broccoli", "carrot"}),
    "dessert, pastry": frozenset({"donut", "cake"}),
    "food, meal, snack": _labels("banana", "cake"),
    "furniture": frozenset({"bench", "chair", "couch", "bed", "dining table"}),
    "appliance": _labels("microwave", "refrigerator") - {"sink"},
    "utensil, silverware, cutlery": _labels("fork", "spoon"),
    "device, electronics, gadget": _labels("tv", "cell phone"),
    "computer": frozenset({"laptop", "tv", "keyboard"}),
    "bag": frozenset({"backpack", "handbag", "suitcase"}),
    "toy": frozenset({"teddy bear", "kite", "frisbee", "sports ball"}),
}
GROUPS: dict[str, frozenset[str]] = {
    form: labels
    for nouns, labels in _GROUPS.items()
    for noun in nouns.split(", ")
    for form in (noun, pluralize(noun))
}
"""General nouns, singular and plural, with the labels that each covers."""


class Mention(NamedTuple):
    """tokens[start:end] name an object."""

    label: str
    start: int
    end: int
    plural: bool | None  # None where the word does not tell: "sheep", "scissors"
    modifier: bool = False  # it only describes the next noun: "train station"


def _phrases() -> dict[tuple[str, ...], tuple[str, bool | None]]:
    phrases: dict[tuple[str, ...], tuple[str, bool | None]] = {("persons",): ("person", True)}
    for label, names in _NAMES.items():
        for name in names.lower().split(", "):
            many = pluralize(name)
            phrases[tuple(many.split())] = (label, True)
            phrases[tuple(name.split())] = (label, None if many == name else False)
    phrases["skis",] = ("skis", None)
    phrases["busses",] = ("bus", True)
    return phrases


_PHRASES = _phrases()
_FIRST_WORDS = frozenset(phrase[0] for phrase in _PHRASES)

# Nouns that an object's name often stands before. Those that are also verbs are in _COMPOUNDS.
_HEADS = with_plurals(
    """station track car engine number platform door window driver route company line lane paper seat lid bowl
    tissue tank brush tower face hand pole lift resort slope race goggles lodge hill suit gear boot jacket
    outfit trail area screen channel model case booth carrier pad slice box topping crust sauce cutter oven
    handle sheet frame cover cloth lamp leg wheel mitt block blade feeder house cage rider helmet rack path
    tree peel flyer convention brand cushion shop store holder cap bag tag collar food bed toy trick ramp
    player game field team sign logo juice pie salad bun cub tusk trunk stripe plate type color shelf top
    product computer laptop phone monitor keyboard mouse ski breed carriage terminal schedule costume"""
)
_COMPOUNDS = frozenset(
    tuple(compound.split())
    for compound in (
        *("bus stop", "bus stops", "truck stop", "tv show", "television show", "tv stand", "tv remote"),
        *("skateboard park", "dog park", "ball park", "car park", "ski run", "ski jump", "phone call"),
        *("carrot cake", "toilet roll", "bird bath", "train ride", "dog show", "horse show", "car show"),
    )
)
_BEFORE_FRUIT = word_set("an the this that each one sliced peeled whole")
_AFTER_FRUIT = word_set(
    "is are in on at of to for from with been has have next near behind ripe cut sliced peeled made look 's"
)


def _is_fruit(tokens: Sequence[str], at: int) -> bool:
    """Whether "orange" is a noun here, and not the color."""
    last = at + 1 == len(tokens)
    if at == 0 or tokens[at - 1] not in _BEFORE_FRUIT or (last and tokens[at - 1] in ("this", "that", "one")):
        return False
    return last or tokens[at + 1] in _AFTER_FRUIT


def mentions(tokens: Sequence[str]) -> list[Mention]:
    """The objects that the tokens name, in order. The longest name wins, so a hot dog is no dog."""
    found = []
    end = 0
    for start, token in enumerate(tokens):
        if start < end or token not in _FIRST_WORDS or (token == "orange" and not _is_fruit(tokens, start)):
            continue
        for stop in range(min(start + 3, len(tokens)), start, -1):
            if named := _PHRASES.get(tuple(tokens[start:stop])):
                label, many = named
                end = stop
                following = tokens[end] if end < len(tokens) else ""
                heads = following in _HEADS or (tokens[end - 1], following) in _COMPOUNDS
                found.append(Mention(label, start, end, many, heads and not many and label != "person"))
                break
    return found
