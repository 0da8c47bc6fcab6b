"""Choose a photo's facts: good ones, unlike each other, about different things. No weight here is fitted."""

import math
from collections.abc import Mapping, Sequence

from cgvqg.questions.giveaways import side_by_side
from cgvqg.scene.facts import YES_NO, Fact
from cgvqg.scene.things import Scene

# A fact's merit is its aspect's `worth`, plus these.
SELECTOR = 0.5  # times the log of its category's score, over the usual 0.5
FOCUS = 0.15  # times the log of the chance that a question of that category is about its thing
PROMINENCE = 0.8  # times the side of its thing's box, or in full for the photo's subject
ANSWERED = 1.25
YES_OR_NO = -0.3
DULL = -1.5  # a count of one, or the name of a thing that everyone knows
SPARE = -3.0  # in a category that the selector has passed over
FILLER = 0.25  # a fact under this merit is asked only to make up a few, or if the user narrows the choice
FEW = 3
# Each fact that is chosen takes these from the others.
SAME_CATEGORY = 0.5
SAME_ASPECT = 0.7
SAME_THING = 0.25
SAME_ANSWER = 1.0
NAME_LOST = 0.3  # where the chosen one would have to say "the animal" for "the dog"


def merit(scene: Scene, fact: Fact, selector: float, focus: float, is_spare: bool) -> float:
    things = fact.things
    prominence = 1 if scene.subject in things else things[0].box.area ** 0.5 if things else 0.3
    return (
        fact.aspect.worth
        + SELECTOR * math.log(2 * max(selector, 0.02))
        + FOCUS * max(focus, -5)
        + PROMINENCE * prominence
        + ANSWERED * fact.is_answered
        + YES_OR_NO * (fact.value in YES_NO)
        + SPARE * is_spare
        + DULL * fact.is_dull
    )


def choose(
    scene: Scene, merits: Mapping[Fact, float], wanted: int, one_each: bool, fill: bool
) -> dict[Fact, Fact]:
    """Up to `wanted`, best first, each with the form in which it is asked. `one_each` is of a category."""
    left, chosen = dict(merits), list[Fact]()
    asked: Sequence[Fact] = []
    while left and len(chosen) < wanted:
        best = max(left, key=left.__getitem__)
        del left[best]
        if merits[best] < FILLER and len(chosen) >= FEW and not fill:
            continue
        if one_each and any(fact.aspect.category == best.aspect.category for fact in chosen):
            continue
        if together := side_by_side(scene, [*chosen, best]):
            chosen, asked = [*chosen, best], together
            left = {fact: value - _likeness(fact, best) for fact, value in left.items()}
    return dict(zip(chosen, asked, strict=True))


def _likeness(fact: Fact, chosen: Fact) -> float:
    return (
        SAME_CATEGORY * (fact.aspect.category == chosen.aspect.category)
        + SAME_ASPECT * (fact.aspect.name == chosen.aspect.name != "")
        + SAME_THING * (fact.things[:1] == chosen.things[:1])
        + NAME_LOST * any(thing in fact.named for each in chosen.referents for thing in each.things)
        + SAME_ANSWER * (fact.value == chosen.value is not None)
    )
