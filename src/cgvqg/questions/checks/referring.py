"""Phrases that say which object is meant: "the dog on the left", "the person holding the umbrella"."""

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from cgvqg.questions.checks.layout import FURNITURE, ON_THE_GROUND, PETS, TOUCHING, Layout, Thing
from cgvqg.questions.checks.verbs import ROLE_NAMES
from cgvqg.questions.english.form import Form, Words
from cgvqg.questions.english.lexicon import CLOTHES, PREPOSITIONS, at, is_gerund
from cgvqg.questions.english.nouns import Mention, has_a_singular, plural, singular, with_article

APART = 0.6  # of two objects' mean width, between their centres, for "left" and "right" to be plain
LARGER = 1.7  # times as large, a side, to be "in the foreground"
NEARER = 1.3  # and to be "closest to the camera"
PLAIN_RIVAL = 0.97  # the score from which a second box is seldom spurious

# Each relation's wording, and how much it adds to a question.
_WORDING = {
    "holding": ("holding", 1.0),
    "wearing": ("wearing", 0.8),
    "riding": ("on", 1.0),
    "on": ("on", 0.8),
    "with": ("with", 0.7),
    "under": ("under", 0.6),
    "used by": ("person 's", 0.9),
    "next to": ("next to", 0.5),
    "above": ("above", 0.2),
    "to the left of": ("to the left of", 0.1),
    "to the right of": ("to the right of", 0.1),
}
_NEW_TO_THE_READER = ("holding", "wearing", "with")  # "holding a racket", but "on the bed"
_ADJECTIVES = {
    **{f"on the {how}{side}": f"{side}most" for side in ("left", "right") for how in ("", "far ")},
    "closest to the camera": "nearest",
}
_DIRECTIONS = ("above", "to the left of", "to the right of")


class Phrase(NamedTuple):
    words: Words
    other: int | None  # the object that it names
    worth: float
    adjective: Words = ()  # in place of `words`, before the noun: "the leftmost dog"


class Referrer:
    """Finds one photo's phrases, each once."""

    def __init__(self, layout: Layout) -> None:
        self._phrases = cache(partial(_phrases, layout))

    def phrases(self, subject: int, alike: Sequence[int]) -> list[Phrase]:
        """The best that are true of `subject` and of no other of `alike`: by relation, and by place."""
        return self._phrases(subject, tuple(index for index in alike if index != subject))


def _phrases(layout: Layout, subject: int, rivals: Sequence[int]) -> list[Phrase]:
    by_relation = sorted(_by_relation(layout, subject, rivals), key=lambda phrase: -phrase.worth)[:2]
    if rivals and not by_relation:
        by_relation = _by_landmark(layout, subject, rivals)[:1]
    others = [layout.things[rival] for rival in rivals] or layout.glimpsed_rivals(subject)
    places = _places(layout, layout.things[subject], others) if others else []
    by_place = [Phrase(tuple(place.split()), None, 0) for place in places]
    # "Leftmost" is false if there is only one, or if the detector has missed one, however small.
    is_glimpsed = any(
        each.label == layout.things[subject].label and each.score > 0.4 for each in layout.glimpses
    )
    if any(layout.things[rival].score > PLAIN_RIVAL for rival in rivals) and not is_glimpsed:
        by_place += (Phrase((), None, 0, (_ADJECTIVES[each],)) for each in places if each in _ADJECTIVES)
    return by_relation + by_place


def placed(form: Form, mention: Mention, phrase: Phrase) -> Words | None:
    """The question with the phrase at its noun, if it reads well there."""
    words = form.words
    before, noun, after = words[: mention.start], words[mention.start : mention.end], words[mention.end :]
    if (
        before[-1:] != ("the",)
        or mention.modifier
        or any(word in words for word in phrase.words if word not in ("the", "a"))
    ):
        return None
    # There is one batter at most, and every surfer has a surfboard.
    if noun == ("batter",) or (noun[0] in ROLE_NAMES and noun != ("player",) and phrase.other is not None):
        return None
    if form.category == "utility_affordance" or "behind" in words:
        return None  # every such object has the same use, and most have the same background
    if phrase.adjective:
        is_answered = words[0] == "where" or "next" in words
        return None if is_answered else (*before, *phrase.adjective, *noun, *after)
    is_on_something = mention.label == "person" and phrase.other is not None and phrase.words[0] == "on"
    if is_on_something and (noun != ("person",) or form.category == "activity_recognition"):
        return None  # the rider is on a horse, and the person on a horse is riding
    if phrase.words[-1] == "'s":
        is_clumsy = "'s" in words or words[0] == "where" or form.category == "activity_recognition"
        return None if is_clumsy else (*before, *phrase.words, *noun, *after)
    if at(after, 0) == "'s":
        # "What color is the person's shirt?" becomes "What color is the shirt of the person on the left?"
        is_garment = len(after) == 2 and after[1] in CLOTHES - {"tie", "ties"} and not form.yes_no
        return (*before, after[1], "of", "the", *noun, *phrase.words) if is_garment else None
    # "Where is the dog on the left?" answers itself, and "Is the TV on the left on?" stumbles.
    if at(after, 0) in PREPOSITIONS or (words[0] == "where" and not after):
        return None
    if phrase.other is not None:
        if form.category == "positional_reasoning" and (after or phrase.words[0] != "on"):
            return None
        # In "Is the person holding a racket serving?" the reader takes "holding" for the question.
        if is_gerund(phrase.words[0]) and after and (form.yes_no or after[0] == "wearing"):
            return None
        if after and not (
            is_gerund(after[0]) or after[0] in ("made", "used", "have", "look") or after[1:] == ()
        ):
            return None
    return (*before, *noun, *phrase.words, *after)


def _by_relation(layout: Layout, subject: int, rivals: Sequence[int]) -> list[Phrase]:
    found = []
    for other, kind in layout.relations(subject).items():
        thing = layout.things[other]
        # A direction only serves to tell one from another.
        if kind not in _WORDING or not thing.sure or (kind.startswith("to the") and not rivals):
            continue
        alike = layout.by_label[thing.label]
        if kind == "next to" and thing.label in FURNITURE and layout.things[subject].label in PETS:
            continue  # it may well be on it
        if any(_also(layout, rival, kind, each) for rival in rivals for each in alike):
            continue
        words, worth = _WORDING[kind]
        if kind == "used by":
            if len(alike) == 1:
                found.append(Phrase(tuple(words.split()), other, worth))
            continue
        if kind == "under" and (thing.label not in PETS or layout.things[subject].label == "dining table"):
            continue
        name = singular(thing.label).lower()
        if len(alike) > 1 and (kind in (*_DIRECTIONS, "under") or thing.label == "person"):
            continue
        if kind not in TOUCHING and thing.size < 0.6 * layout.things[subject].size:
            continue  # a landmark should not be much smaller than what it points out
        if name.startswith(("pair of", "piece of")):
            named = name.split()[-1] if kind in (*_NEW_TO_THE_READER, "riding") else f"the {name.split()[-1]}"
        else:
            name = plural(thing.label).lower() if len(alike) > 1 and kind == "next to" else name
            is_new = kind in _NEW_TO_THE_READER or (kind == "riding" and len(alike) > 1)
            named = with_article(name) if is_new else f"the {name}"
        # A speck is a poor landmark.
        found.append(Phrase((*words.split(), *named.split()), other, worth - 8 * max(0.15 - thing.size, 0)))
    return found


def _by_landmark(layout: Layout, subject: int, rivals: Sequence[int]) -> list[Phrase]:
    """ "Closest to the bus", where no rival comes near."""
    this, found = layout.things[subject], []
    for label, (other, *more) in layout.by_label.items():
        thing = layout.things[other]
        is_landmark = thing.sure and not more and 0.7 * this.size < thing.size < 0.6 and has_a_singular(label)
        if is_landmark and label != this.label and this.share_in(thing) < 0.5:
            gaps = [layout.things[index].gap(thing) for index in (subject, *rivals)]
            if 2 * gaps[0] + 0.05 < min(gaps[1:]):
                found.append(Phrase(("closest", "to", "the", *singular(label).lower().split()), other, 0.4))
    return found


def _also(layout: Layout, rival: int, kind: str, other: int) -> bool:
    """Whether a reader could think that the relation holds for the rival too."""
    this, thing = layout.things[rival], layout.things[other]
    if kind.startswith("to the"):
        return (this.x < thing.x) == (kind == "to the left of")
    if kind == "above":
        return this.y < thing.y
    if kind == "next to":
        return this.gap(thing) < thing.size
    return layout.relations(rival).get(other) in TOUCHING or (kind == "on" and this.share_in(thing) > 0.3)


def _places(layout: Layout, this: Thing, others: Sequence[Thing]) -> list[str]:
    """Several, where they are true, so that a set of questions need not repeat one."""
    is_low = this.size > 0.2 and this.bottom > 0.7 * layout.height
    is_in_front = all(
        this.size > LARGER * other.size and this.bottom > other.bottom - 0.02 for other in others
    )
    is_nearest = all(
        this.size > NEARER * other.size and this.bottom > other.bottom + 0.02 for other in others
    )
    found = (
        "in the foreground" if is_in_front and is_low else None,
        "closest to the camera"
        if (is_nearest or (is_in_front and is_low)) and this.label in ON_THE_GROUND
        else None,
        _across(layout, this, others) or _in_a_corner(layout, this, others),
    )
    return [place for place in found if place]


def _across(layout: Layout, this: Thing, others: Sequence[Thing]) -> str | None:
    if any(abs(this.x - other.x) < APART * (this.width + other.width) / 2 for other in others):
        return None
    to_the_left = sum(other.x < this.x for other in others)
    if 0 < to_the_left < len(others):
        return "in the middle" if len(others) == 2 else None
    side = "right" if to_the_left else "left"

    def inward(thing: Thing) -> float:
        """How far it is from that side of the photo."""
        return thing.x / layout.width if side == "left" else 1 - thing.x / layout.width

    if inward(this) >= 0.55:
        return None
    # With a third one on the same side of the photo, "on the left" no longer tells.
    is_alone = len(others) == 1 or all(inward(other) > 0.42 for other in others)
    return f"on the {side}" if is_alone else f"on the far {side}"


def _in_a_corner(layout: Layout, this: Thing, others: Sequence[Thing]) -> str | None:
    def from_centre(thing: Thing) -> tuple[float, float]:
        return thing.x / layout.width - 0.5, thing.y / layout.height - 0.5

    x, y = from_centre(this)
    is_shared = any(
        across * x > -0.05 * abs(x) and down * y > -0.05 * abs(y) for across, down in map(from_centre, others)
    )
    if is_shared or min(abs(x), abs(y)) < 0.12 or this.height > 0.6 * layout.height:
        return None
    return f"at the {'top' if y < 0 else 'bottom'} {'left' if x < 0 else 'right'}"
