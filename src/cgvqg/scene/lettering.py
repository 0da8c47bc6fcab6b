"""Facts about text, each tied to what bears it. Only what is surely harmless is copied out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise, starmap

from cgvqg.scene.aspects import aspects_of
from cgvqg.scene.facts import YES_NO, Fact
from cgvqg.scene.geometry import Box, is_left_of
from cgvqg.scene.naming import Shares
from cgvqg.scene.referents import Referent, referents
from cgvqg.scene.regions import Region
from cgvqg.scene.things import SURE, SURE_OF_AN_OBJECT, Scene, Thing
from cgvqg.scene.vocabulary import PERSON, TABLES
from cgvqg.text.sensitive import UNSAFE_WORDS
from cgvqg.text.words import word_set
from cgvqg.vision.ocr import Line

TEXT_CATEGORY = "text_recognition"
WORDS, NUMBER = "lettering", "numbering"  # the aspects
SIGN = "sign"

LEAST_SCORE = 0.97
LEAST_SIZE = 12  # pixels
MOST_CONFIDENCE = 0.9  # the scores are not calibrated, and a text can be read well but in part
SMALL_PRINT = 0.5  # of the largest line's size: nobody takes it for what the thing says
HELD = 0.8  # the share of a line in the box of what bears it
MOST_WORDS = 6
LEAST_SIGN = 0.5  # the share of signs in what the image tower makes of the region around a text
# What may look like a sign and be someone's own.
PRIVATE = ("license plate", "badge", "plaque", "gravestone", "stationery", "text")
MOST_PRIVATE = 0.15

# What may be read: each kind, and the part of its box. No container: a round one shows part of a word.
ALL, ABOVE_THE_PLATE = Box(0, 0, 1, 1), Box(0, 0, 1, 0.62)
WORDS_ON = {
    **dict.fromkeys([SIGN, "rail vehicle", "aircraft", "boat", "storefront"], ALL),
    "bus": ABOVE_THE_PLATE,
}
NUMBERS_ON = {
    "bus": (ABOVE_THE_PLATE, r"[1-9]\d{1,3}|[A-Z][1-9]\d?|[1-9]\d{0,2}[A-Z]"),  # a lone digit is often half
    "rail vehicle": (ALL, r"[1-9]\d{1,4}"),
    PERSON: (Box(0.1, 0.12, 0.9, 0.65), r"[1-9]\d?"),
}
# The word list has no word as short as these.
SHORT_WORDS = "a am an as at be by do go if in is it no of on or so to up us we"
# Nor these, which are names too. One is taken for a word beside a common one: "west street", but not "west".
NAMES_TOO = """north south east west park lane hall church house hill beach green king queen royal union left
    best good little golden center centre"""


def with_sign(scene: Scene, lines: Sequence[Line]) -> Scene:
    """With the sign that bears the photo's main text, if that may be read: the detector boxes few signs."""
    main = _main([line for line in lines if _may_be_on_a_sign(scene, line)])
    if not _words(main) or _may_be_private(scene, main):
        return scene
    sign = scene.namer.vocabulary[SIGN]
    if _shares(scene, main)[sign] < LEAST_SIGN:
        return scene
    # The tower and the legible words together make it sure, though neither is calibrated.
    known = {x for line in main if (x := _bearer(scene, line)) and x.name.is_a(SIGN)}
    if not known:
        return replace(
            scene,
            things=[*scene.things, Thing(dict.fromkeys(sign.lineage, SURE_OF_AN_OBJECT), _around(main))],
        )
    old = min(known, key=lambda x: x.box.area)
    new = replace(
        old, chances={**old.chances, **{x: max(old.chances[x], SURE_OF_AN_OBJECT) for x in sign.lineage}}
    )
    things = [new if thing is old else thing for thing in scene.things]
    return replace(scene, things=things, subject=new if scene.subject is old else scene.subject)


def text_facts(scene: Scene, lines: Sequence[Line]) -> list[Fact]:
    borne: dict[Thing, list[Line]] = {}
    for line in lines:
        if thing := _bearer(scene, line):
            borne.setdefault(thing, []).append(line)
    facts = []
    for thing, own in borne.items():
        if subject := _referent(scene, thing, lines):
            aspects = {aspect.name: aspect for aspect in aspects_of(thing.name)}
            for name, value, read in _texts(thing, own):
                if name in aspects and not _may_be_private(scene, read):
                    confidence = min(MOST_CONFIDENCE, subject.confidence, *(line.score for line in read))
                    # "Stop" all but names a stop sign, so no other question may name it or ask its name.
                    named = (
                        () if set(value.split()).isdisjoint(re.split("[ -]", thing.name.word)) else (thing,)
                    )
                    facts.append(Fact(aspects[name], subject, value, confidence, named=named))
    return facts


def _texts(thing: Thing, lines: list[Line]) -> Iterator[tuple[str, str, list[Line]]]:
    """The aspect, its value and the lines behind it: the thing's one text, and its one number."""
    main, with_digits = _main(lines), [line for line in lines if re.search(r"\d", line.text)]
    # Beside a number in small print, a sign's words may be the rest of an address.
    if not thing.name.is_a(SIGN) or all(line in main for line in with_digits):
        for kind, part in WORDS_ON.items():
            if thing.name.is_a(kind) and _lie_in(main, thing.box.part(*part)) and (words := _words(main)):
                yield WORDS, words, main
    numbers = _main(with_digits)
    for kind, (part, pattern) in NUMBERS_ON.items():
        if (
            thing.name.is_a(kind)
            and len({line.text for line in numbers}) == 1
            and re.fullmatch(pattern, numbers[0].text, re.ASCII)
            and _lie_in(numbers, thing.box.part(*part))
            and all(map(_is_legible, numbers))
        ):
            yield NUMBER, numbers[0].text, numbers


def _words(lines: Sequence[Line]) -> str | None:
    """The lines as one text, if each follows the last and they hold a few common words and nothing else."""
    if not (lines and all(map(_is_legible, lines)) and all(starmap(_is_followed_by, pairwise(lines)))):
        return None
    text = " ".join(line.text for line in lines).lower().rstrip("!.")
    if re.fullmatch(r"speed limit [1-9]\d?", text):
        return text
    words = text.split()
    others = [word for word in words if word not in _common_words() and word not in word_set(SHORT_WORDS)]
    is_plain = (
        len(words) <= MOST_WORDS
        and not _common_words().isdisjoint(words)
        and len(others) <= 1
        and word_set(NAMES_TOO).issuperset(others)
    )
    return text if is_plain and text not in YES_NO else None


@cache
def _common_words() -> frozenset[str]:
    return frozenset((TABLES / "words.txt").read_text("utf-8").split()) - UNSAFE_WORDS


def _is_legible(line: Line) -> bool:
    is_cut = any(map(Box(*line.box).is_cut, Box._fields))
    return line.score >= LEAST_SCORE and line.size >= LEAST_SIZE and not is_cut


def _main(lines: Sequence[Line]) -> list[Line]:
    """Without small print, or shapes that were taken for a letter."""
    lines = [line for line in lines if len(line.text) > 1 or line.score > 0.8]
    largest = max((line.size for line in lines), default=0)
    return [line for line in lines if line.size >= SMALL_PRINT * largest]


def _holders(scene: Scene, line: Line) -> list[Thing]:
    """Smallest first."""
    holders = (thing for thing in scene.things if Box(*line.box).share_in(thing.box) > HELD)
    return sorted(holders, key=lambda thing: thing.box.area)


def _bearer(scene: Scene, line: Line) -> Thing | None:
    holders = _holders(scene, line)
    if len(holders) > 1 and any(x.name.is_a(PERSON) for x in holders):
        return None  # it may be their name, or on what they ride or hold
    return holders[0] if holders else None


def _may_be_on_a_sign(scene: Scene, line: Line) -> bool:
    return all(x.name.is_a(SIGN, "structure", "street fixture") for x in _holders(scene, line))


def _referent(scene: Scene, thing: Thing, lines: Sequence[Line]) -> Referent | None:
    if not thing.name.is_a(SIGN):
        return next((x for x in referents(scene) if x.things == (thing,) and not x.several), None)
    # "The stop sign" would tell the answer, and "the sign" is clear if no other has text as large.
    sign = scene.namer.vocabulary[SIGN]
    on_signs = _main([line for line in lines if _may_be_on_a_sign(scene, line)])
    is_clear = on_signs == _main([line for line in lines if _bearer(scene, line) is thing])
    return Referent((thing,), sign) if is_clear and thing.chances[sign] >= SURE else None


def _shares(scene: Scene, lines: Sequence[Line]) -> Shares:
    return scene.namer.shares(scene.looks[Region("box", _around(lines))].cosines)


def _may_be_private(scene: Scene, lines: Sequence[Line]) -> bool:
    if any(thing.name.is_a(*PRIVATE) for line in lines for thing in _holders(scene, line)):
        return True
    shares = _shares(scene, lines)
    return sum(shares[scene.namer.vocabulary[word]] for word in PRIVATE) > MOST_PRIVATE


def _lie_in(lines: Sequence[Line], box: Box) -> bool:
    return all(Box(*line.box).share_in(box) > HELD for line in lines)


def _is_followed_by(line: Line, following: Line) -> bool:
    """Just below it, or just to its right. On a tilted sign, the lines can come in another order."""
    first, second = Box(*line.box), Box(*following.box)
    return second.share_in(first.part(0, 0, 1.4, 1.7)) > 0 and not is_left_of(second, first)


def _around(lines: Sequence[Line]) -> Box:
    """The lines, with the margin that a sign has."""
    left, top, right, bottom = zip(*(line.box for line in lines), strict=True)
    box = Box(min(left), min(top), max(right), max(bottom)).part(-0.1, -0.2, 1.1, 1.2)
    return Box(*(min(max(side, 0), 1) for side in box))
