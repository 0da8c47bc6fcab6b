"""About how likely a question is to be false or unclear because the detector erred.

The figures are rounded from the detections of `val`, `sharp` and training photos, against their annotations.
"""

import math
from collections.abc import Sequence

from cgvqg.questions.checks.layout import Layout, Thing
from cgvqg.questions.checks.needs import EDGE
from cgvqg.questions.checks.referring import Phrase
from cgvqg.questions.checks.suitability import COLOR

MOST = 0.27  # past this, no question is better than this one
HIDDEN_RIVAL = 0.5  # times a glimpse's score: that it is a second such object
MISCOUNT = 0.1  # for each sign that some are hard to make out
LOOSE_NAME = 0.1
# COCO's bowl is any food container, its cup any glass, and its bottle any jar.
_LOOSELY_NAMED = frozenset({"bowl", "cup", "bottle"})


def of_question(
    layout: Layout, subjects: Sequence[int], beside: Sequence[int], phrase: Phrase | None, counts: bool
) -> float:
    """`beside` are the other objects that it names or that answer it."""
    if subjects[1:] or (subjects and counts):
        own = _of_several(layout, subjects, counts)
    else:
        says_which = phrase is not None and phrase.other is None  # two may be "on the motorcycle"
        own = sum(_of_one(layout, index, says_which) for index in subjects)
    by_label = {layout.things[index].label: index for index in reversed(beside)}
    return own + sum(_of_one(layout, index, False) for index in by_label.values())


def _of_one(layout: Layout, index: int, says_which: bool) -> float:
    """That "the dog" is no dog, or not the only one."""
    thing = layout.things[index]
    rival = max((each.score for each in layout.glimpsed_rivals(index) if not says_which), default=0)
    is_one_of_several = len(layout.by_label[thing.label]) > 1
    return _of_name([thing]) + HIDDEN_RIVAL * min(rival, 0.5) + 0.6 * is_one_of_several * _is_spurious(thing)


def _of_several(layout: Layout, members: Sequence[int], counts: bool) -> float:
    """That "the dogs" are not two or more, or that nobody could tell how many."""
    things = [layout.things[index] for index in members]
    spurious = sorted(map(_is_spurious, things))
    if not counts:
        return _of_name(things) + spurious[1]
    if not layout.are_several(members):
        return 4 * _of_name(things) + MISCOUNT * len(things[1:])  # a count of one is not worth any risk
    is_glimpsed = any(each.score > 0.5 and each.label == things[0].label for each in layout.glimpses)
    has_specks = any(thing.size < COLOR and thing.chance < 1 for thing in things)
    has_scraps = any(
        thing.chance < 1 and thing.size < things[0].size / 2 and _is_cut_off(layout, thing)
        for thing in things
    )
    return _of_name(things) + MISCOUNT * (is_glimpsed + has_specks + has_scraps + 1.5 * min(sum(spurious), 1))


def _of_name(things: Sequence[Thing]) -> float:
    chance = max(thing.chance for thing in things)
    return 1 - chance + LOOSE_NAME * (chance < 1 and things[0].label in _LOOSELY_NAMED)


def _is_cut_off(layout: Layout, thing: Thing) -> bool:
    return min(thing.left, thing.top, layout.width - thing.right) < EDGE


def _is_spurious(thing: Thing) -> float:
    """The chance that one of several boxes of a kind is on no object of its own: half, at 0.85."""
    return 0 if thing.chance == 1 else 1 / (1 + math.exp(-2) * (thing.score / (1.0005 - thing.score)) ** 1.1)
