"""Keep one question from giving another's answer away."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from cgvqg.questions.slots import fillers
from cgvqg.scene.facts import YES_NO, Fact
from cgvqg.scene.referents import Referent, in_general
from cgvqg.scene.things import Scene, Thing

STEM = 4  # letters by which "surfing" is known in "surfboard"


def side_by_side(scene: Scene, facts: Sequence[Fact]) -> list[Fact] | None:
    """The facts as they can be asked together, with "the animal" for one whose name is an answer; or None."""
    asked = []
    for fact in facts:
        others = [other for other in facts if other is not fact]
        hidden = {thing for other in others for thing in other.named}
        subject, other = (_without_name(scene, fact, each, hidden) for each in (fact.subject, fact.other))
        if (fact.subject and not subject) or (fact.other and not other):
            return None
        changed = subject is not fact.subject or other is not fact.other
        fact = replace(fact, subject=subject, other=other) if changed else fact
        said = " ".join(
            [*fillers(fact).values(), fact.value or ""]
        )  # "skiing" is told by the answer "ski slope" too
        if any(_overlaps(fact, other) or tells(said, other) for other in others):
            return None
        asked.append(fact)
    return asked


def tells(text: str, fact: Fact) -> bool:
    """Whether the text holds the fact's answer. A color, or one of two compared things, tells nothing."""
    if (
        fact.value is None
        or fact.value in YES_NO
        or fact.aspect.category == "color"
        or (fact.other and not fact.named)
    ):
        return False
    return not (_stems(fact.value) - _stems(fact.subject.phrase if fact.subject else "")).isdisjoint(
        _stems(text)
    )


def _without_name(scene: Scene, fact: Fact, referent: Referent | None, hidden: set[Thing]) -> Referent | None:
    if referent is None or hidden.isdisjoint(referent.things) or referent.name is not referent.thing.name:
        return referent
    if fact.aspect.needs_name:
        return None
    return in_general(scene, referent, completely=fact.aspect.category == "counting")


def _overlaps(fact: Fact, other: Fact) -> bool:
    """Whether both ask much the same, or one takes for granted what the other asks."""
    if "own" in (fact.aspect.source, other.aspect.source):
        return False
    things, others = ({x for each in f.referents for x in each.things} or set(f.named) for f in (fact, other))
    # To speak of "the dog" is to say that there is a dog, and that there is one.
    if fact.aspect.source in ("presence", "either") or (fact.aspect.source == "count" and fact.value == "1"):
        return not things.isdisjoint(other.things) or fillers(fact) == fillers(other)
    is_one_topic = (fact.aspect.topic or fact.aspect.name) == (other.aspect.topic or other.aspect.name)
    is_same_thing = not things or not others or things <= others
    is_a_step = other.aspect.name in (fact.aspect.key, *fact.aspect.given) and not things.isdisjoint(others)
    return (is_one_topic and is_same_thing) or is_a_step or not set(fact.named).isdisjoint(other.named)


@lru_cache(maxsize=4096)
def _stems(text: str) -> frozenset[str]:
    words = (word.removesuffix("s").removesuffix("ing") for word in re.findall(r"\w{3,}", text.lower()))
    return frozenset(word[:STEM] for word in words if word not in ("the", "and", "play"))
