"""Where the facts about two things come from. Each function is given the facts of one thing found so far."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cgvqg.scene.aspects import Aspect
from cgvqg.scene.facts import Fact
from cgvqg.scene.finding import LISTED
from cgvqg.scene.geometry import RELATIONS, is_closer, is_left_of
from cgvqg.scene.referents import LIKELY, Referent
from cgvqg.scene.sources import missing_beside, naming, numbers_near
from cgvqg.scene.things import Scene, Thing
from cgvqg.scene.vocabulary import PERSON

Known = Sequence[Fact]


def relation(scene: Scene, aspect: Aspect, subject: Referent) -> Iterator[Fact]:
    """The one sort of thing that stands so to the subject, and to nothing else like the subject."""
    holds, thing = RELATIONS[aspect.relation], subject.thing
    related = [x for x in scene.things if x not in subject.things and holds(thing.box, x.box)]
    # Anything beside or on the subject is a fair answer, but only some things are held or ridden.
    found = [x for x in related if x.name.is_a(*aspect.others) or not aspect.phrase]
    if not found or subject.several or any(x.name is not found[0].name for x in found):
        return
    other = max(found, key=lambda x: x.confidence)
    if not other.name.is_a(*aspect.others) or other.name.role or other.name.may_be(thing.name):
        return
    rivals = [x for x in scene.rivals(thing.name, [thing]) if x.confidence > LIKELY]
    if aspect.phrase and any(holds(x.box, other.box) and x.box.area > 0.3 * thing.box.area for x in rivals):
        return
    if other.sure_name:  # or even the question would be a guess
        yield naming(scene, aspect, subject, other.name, other.confidence * aspect.trust, found)


def order(scene: Scene, aspect: Aspect, a: Referent, b: Referent, known: Known) -> Iterator[Fact]:
    first, second = a.thing.box, b.thing.box
    if first.area < second.area and (is_left_of(first, second) or is_left_of(second, first)):
        value, wrong = ("left", "right") if first.x < second.x else ("right", "left")
        yield Fact(aspect, a, value, a.confidence * b.confidence, (wrong,), b)


def closer(scene: Scene, aspect: Aspect, a: Referent, b: Referent, known: Known) -> Iterator[Fact]:
    for near, far in (a, b), (b, a):
        if a.thing.box.x < b.thing.box.x and is_closer(near.thing.box, far.thing.box):
            steps = f"the {near.noun} stands in the front", f"the {far.noun} stands farther back"
            yield _comparison(aspect, a, b, near, steps)


def larger(scene: Scene, aspect: Aspect, a: Referent, b: Referent, known: Known) -> Iterator[Fact]:
    """Only where it takes a look: neither is much the larger, and neither holds the other."""
    for large, small in (a, b), (b, a):
        big, little = large.thing.box, small.thing.box
        is_clear = (
            2.5 < big.area / little.area < 8 and big.width > little.width and big.height > little.height
        )
        if a.thing.box.x < b.thing.box.x and is_clear and little.share_in(big) < 0.3:
            steps = tuple(f"the {x.noun}'s box covers {x.thing.box.area:.0%} of the photo" for x in (a, b))
            yield _comparison(aspect, a, b, large, steps)


def _comparison(aspect: Aspect, a: Referent, b: Referent, winner: Referent, steps: tuple[str, ...]) -> Fact:
    loser = a if winner is b else b
    return Fact(
        aspect, a, winner.noun, a.confidence * b.confidence * aspect.trust, (loser.noun,), b, steps=steps
    )


def same(scene: Scene, aspect: Aspect, a: Referent, b: Referent, known: Known) -> Iterator[Fact]:
    first, second = (_answered(known, aspect.key, each) for each in (a, b))
    if first and second and a.thing.box.x < b.thing.box.x:
        is_same = first.value == second.value
        if is_same or not first.aspect.may_also_be_true(str(first.value), str(second.value)):
            steps = f"the {a.phrase} is {first.value}", f"the {b.phrase} is {second.value}"
            yield _yes_or_no(aspect, a, b, is_same, first.confidence * second.confidence, steps)


def more(scene: Scene, aspect: Aspect, a: Referent, b: Referent, known: Known) -> Iterator[Fact]:
    """The fewer must be counted right. The others need only be enough."""
    for many, few in (a, b), (b, a):
        sure = sorted((thing.confidence for thing in many.things), reverse=True)
        counted = _answered(known, "count", few, 0.6)
        if counted and len(sure) > len(few.things) and many.name.article and many.thing.detected_as:
            # With one to spare, one more of the fewer may have been missed.
            spare = len(sure) > len(few.things) + 1
            confidence = sure[len(few.things)] * (counted.confidence ** (0.3 if spare else 1))
            steps = f"there are at least {len(sure)} {many.name.plural}", _there_are(few)
            if (a.thing.box.x < b.thing.box.x) == (len(scene.things) % 2 == 0):  # a yes as often as a no
                yield _yes_or_no(aspect, _all(a), _all(b), many is a, confidence, steps)


def total(scene: Scene, aspect: Aspect, a: Referent, b: Referent, known: Known) -> Iterator[Fact]:
    first, second = (_answered(known, "count", each) for each in (a, b))
    if first and second and a.thing.box.x < b.thing.box.x:
        number, steps = len(a.things) + len(b.things), (_there_are(a), _there_are(b))
        confidence = first.confidence * second.confidence
        yield Fact(aspect, _all(a), str(number), confidence, numbers_near(number), _all(b), steps=steps)


def beside(scene: Scene, aspect: Aspect, a: Referent, b: Referent, known: Known) -> Iterator[Fact]:
    """Whether there is one on a given side of the other thing. A no needs them all on the far side."""
    if (sides := _sides(scene, a, b)) and a.name.article and a.thing.box.area < b.thing.box.area * 4:
        side = "left" if len(a.name.word + b.name.word) % 2 else "right"  # so that a yes is as likely as a no
        is_there = any(thing in a.things for thing in sides[side])
        if is_there or not (sides[side] or sides["unclear"]):
            steps = (
                f"find the {b.noun}",
                f"there is {a.name.with_article if is_there else f'no {a.name.word}'} to its {side}",
            )
            fact = _yes_or_no(
                aspect,
                Referent(a.things, a.name),
                b,
                is_there,
                a.confidence * b.confidence * aspect.trust,
                steps,
            )
            yield replace(fact, cue=side)


def count_beside(scene: Scene, aspect: Aspect, a: Referent, b: Referent, known: Known) -> Iterator[Fact]:
    """Only where some are on each side, or the other thing would not be needed."""
    sides, counted = _sides(scene, a, b), _answered(known, "count", a, 0.75)
    if sides and counted and sides["left"] and sides["right"] and not sides["unclear"]:
        side = max(("left", "right"), key=lambda each: len(sides[each]))
        number, confidence = len(sides[side]), counted.confidence**0.5 * b.confidence
        steps = f"find the {b.noun}", _there_are(a), f"count those to its {side}"
        yield Fact(aspect, a, str(number), confidence, numbers_near(number), b, side, steps=steps)


def _sides(scene: Scene, a: Referent, b: Referent) -> dict[str, list[Thing]] | None:
    """All that may have the first one's name, by the side of the second that they are on."""
    if b.several or b.is_plural:
        return None
    sides: dict[str, list[Thing]] = {"left": [], "right": [], "unclear": []}
    for thing in (each for each in scene.rivals(a.name, ()) if each.confidence > LISTED):
        box, middle = thing.box, b.thing.box
        sides[
            "left" if is_left_of(box, middle) else "right" if is_left_of(middle, box) else "unclear"
        ].append(thing)
    return sides


def largest(scene: Scene, aspect: Aspect, subject: Referent) -> Iterator[Fact]:
    box, others = subject.thing.box, [thing.box for thing in subject.things[1:]]
    is_clear = others and all(box.area > 1.7 * x.area and box.height > x.height for x in others)
    if is_clear and subject.name.article and abs(box.x - 0.5) > max(0.1, box.width / 4):
        value, wrong = ("left", "right") if box.x < 0.5 else ("right", "left")
        steps = f"find all the {subject.noun}", "find the largest of them", f"it is on the {value}"
        yield Fact(
            aspect,
            Referent(subject.things, subject.name),
            value,
            subject.confidence * aspect.trust,
            (wrong,),
            steps=steps,
        )


def either(scene: Scene, aspect: Aspect, subject: Referent) -> Iterator[Fact]:
    """Which of two is there, where neither is what the photo is of."""
    present = subject.name
    if subject.which or subject.thing.box.area > 0.1 or present.is_a(PERSON) or not present.article:
        return
    if missing := missing_beside(scene, present):
        cue = " or ".join(sorted(name.with_article for name in (present, missing)))
        steps = f"there is {present.with_article}", f"there is no {missing.word}"
        confidence = subject.confidence * scene.absence_chance(missing)
        yield Fact(aspect, None, present.word, confidence, (missing.word,), None, cue, subject.things, steps)


def _answered(known: Known, aspect: str, of: Referent, least: float = 0.8) -> Fact | None:
    facts = (x for x in known if x.aspect.name == aspect and x.subject and x.subject.things == of.things)
    return next((fact for fact in facts if fact.confidence >= least), None)


def _yes_or_no(
    aspect: Aspect, a: Referent, b: Referent, yes: bool, sure: float, steps: tuple[str, ...]
) -> Fact:
    return Fact(aspect, a, "yes" if yes else "no", sure, ("no" if yes else "yes",), b, steps=steps)


def _all(referent: Referent) -> Referent:
    return replace(referent, several=True)


def _there_are(each: Referent) -> str:
    return f"there are {len(each.things)} {each.noun}" if each.several else f"there is one {each.noun}"
