"""What a question may call the things of a scene, so that a reader knows which are meant."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from cgvqg.scene.aspects import bundled_aspects
from cgvqg.scene.geometry import RELATIONS, is_holding, is_left_of
from cgvqg.scene.things import SURE, SURE_OF_THE_SUBJECT, Scene, Thing
from cgvqg.scene.vocabulary import Name

NOTICED = 0.25  # of a thing's area: a smaller rival does not confuse a reader
PROMINENT = 0.04  # of the photo: unless the thing is itself smaller than this
LIKELY = 0.45  # nor does a less likely one
FOREGROUND = "in the foreground"
VAGUE = ("object", "structure")
MANY = 0.75  # how sure the look of several must be


@dataclass(frozen=True)
class Referent:
    things: tuple[Thing, ...]  # largest first
    name: Name  # the word that is used
    several: bool = False
    which: str = ""  # what tells it from its like: "on the left"
    anchor: "Referent | None" = None  # what `which` names, if it names a thing
    is_chained: bool = False  # whether it takes facts about other things to find this one

    @property
    def thing(self) -> Thing:
        return self.things[0]

    @property
    def is_plural(self) -> bool:
        return self.name.is_always_plural or (self.several and bool(self.name.plural))

    @property
    def noun(self) -> str:
        return self.name.plural if self.is_plural else self.name.word

    @property
    def phrase(self) -> str:
        return f"{self.noun} {self.which}".rstrip()

    @property
    def confidence(self) -> float:
        return self.thing.chances.get(self.name, self.thing.confidence)


def referents(scene: Scene) -> list[Referent]:
    """Each thing that can be singled out, and each name's things together."""
    found = []
    for name in dict.fromkeys(thing.sure_name for thing in scene.things):
        alike = sorted((x for x in scene.things if x.sure_name is name), key=lambda x: -x.box.area)
        if name is None:
            continue
        if name.word in VAGUE:  # so wide a word points only to what the photo is of, with nothing beside it
            is_alone = not any(
                x.sure_name and x.box.area > 0.03 for x in scene.things if x is not scene.subject
            )
            if is_alone and scene.subject in alike and scene.subject.box.area > 0.06:
                found.append(Referent((scene.subject,), name, _looks_like_many(scene, scene.subject)))
            continue
        ones = [one for thing in alike[:4] if (one := _singled_out(scene, thing, name))]
        found += ones
        company = [
            x for x in scene.named(name) if x not in alike and x.confidence > LIKELY and _is_apart(x, alike)
        ]
        if len(alike) + len(company) > 1 and not (ones and not ones[0].which and not name.plural):
            found.append(Referent((*alike, *company), name, several=True))
    return found


def in_general(scene: Scene, referent: Referent, completely: bool = False) -> Referent | None:
    """The same things without their name: "the animal". `completely` allows no other of that kind at all."""
    thing = referent.thing
    group = next((x for x in thing.name.groups if thing.chances[x] >= SURE_OF_THE_SUBJECT), None)
    if group is None or referent.is_chained:
        return None
    if group.word in VAGUE and (thing is not scene.subject or completely):
        return None  # so wide a word points only to what the photo is of
    if completely and any(x.confidence > LIKELY for x in scene.rivals(group, referent.things)):
        return None
    if not _rivals(scene, group, referent.things):
        return replace(referent, name=group, which="")
    return None if referent.several or group.word in VAGUE else _singled_out(scene, thing, group)


def chained(scene: Scene, known: Sequence[Referent]) -> list[Referent]:
    """Things that only a comparison with others singles out."""
    return [*_by_relation(scene, known), *_held(scene, known), *_by_rank(scene, known)]


def _held(scene: Scene, known: Sequence[Referent]) -> Iterator[Referent]:
    aspect = bundled_aspects()["holding"]
    for holder in (x for x in known if x.name.is_a(*aspect.kinds) and not x.several and not x.which):
        held = [x for x in scene.things if x is not holder.thing and is_holding(holder.thing.box, x.box)]
        if len(held) == 1 and held[0].sure_name and held[0].sure_name.is_a(*aspect.others):
            which = f"that the {holder.noun} is {aspect.phrase}"
            yield Referent((held[0],), held[0].name.lineage[-1], which=which, anchor=holder, is_chained=True)


def _by_rank(scene: Scene, known: Sequence[Referent]) -> Iterator[Referent]:
    """The first, the last or the second in a row of three or more."""
    for group in (each for each in known if len(each.things) > 1 and each.name.article):
        row = sorted(
            (x for x in scene.rivals(group.name, ()) if x.confidence > LIKELY), key=lambda x: x.box.x
        )
        for side, ordered in (("left", row), ("right", row[::-1])) if len(row) > 2 else ():
            for place, which in enumerate(
                [f"that is farthest to the {side}", f"that is second from the {side}"]
            ):
                thing, following = ordered[place : place + 2]
                if thing not in group.things or abs(thing.box.x - following.box.x) < 0.3 * (
                    thing.box.width + following.box.width
                ):
                    break
                if place == 0 or len(row) > 3:
                    yield Referent((thing,), group.name, which=which, is_chained=True)


def _by_relation(scene: Scene, known: Sequence[Referent]) -> Iterator[Referent]:
    """Things that only another one singles out, as "the animal to the left of the bench"."""
    anchors = [each for each in known if not each.several and not each.which]
    for thing in (x for x in scene.things if x.sure_name and x.box.area > 0.004):
        for name in [thing.sure_name, *(x for x in thing.name.groups if thing.chances[x] >= SURE)]:
            if name is None or not (rivals := _rivals(scene, name, [thing])):
                continue
            # Without a sure rival, the phrase would not be needed.
            if any(x.sure_name for x in rivals) and (found := _relating(thing, name, rivals, anchors)):
                yield from found
                break


def _relating(thing: Thing, name: Name, rivals: list[Thing], anchors: list[Referent]) -> list[Referent]:
    found = []
    for anchor in (each for each in anchors if not each.thing.name.may_be(thing.name)):
        box, others = anchor.thing.box, [x.box for x in rivals if x is not anchor.thing]
        phrases = {
            "to the left of": is_left_of(thing.box, box) and all(x.x > box.x for x in others),
            "to the right of": is_left_of(box, thing.box) and all(x.x < box.x for x in others),
        }
        for aspect in bundled_aspects().values():
            if aspect.phrase and thing.name.is_a(*aspect.kinds) and anchor.name.is_a(*aspect.others):
                holds = RELATIONS[aspect.relation]
                phrases[aspect.phrase] = holds(thing.box, box) and not any(holds(x, box) for x in others)
        if others and (phrase := next((each for each in reversed(phrases) if phrases[each]), None)):
            found.append(
                Referent((thing,), name, which=f"{phrase} the {anchor.noun}", anchor=anchor, is_chained=True)
            )
    return found[:2]


def _rivals(scene: Scene, name: Name, things: Sequence[Thing]) -> list[Thing]:
    box = things[0].box
    return [
        other
        for other in scene.rivals(name, things)
        if (other.box.area > NOTICED * box.area or box.area < PROMINENT)
        and other.confidence > LIKELY
        and _is_apart(other, things)
        and not (name.word in VAGUE and box.share_in(other.box) > 0.9)  # what it stands on
    ]


def _is_apart(other: Thing, things: Sequence[Thing]) -> bool:
    """An unsure box within one of theirs, or around it, is most likely a second box of the same thing."""
    shares = (max(other.box.share_in(x.box), x.box.share_in(other.box)) for x in things)
    return other.confidence >= SURE or max(shares) < 0.8


def _singled_out(scene: Scene, thing: Thing, name: Name) -> Referent | None:
    rivals = _rivals(scene, name, [thing])
    if not rivals:
        return Referent((thing,), name, several=not thing.detected_as and _looks_like_many(scene, thing))
    if not thing.detected_as or not name.article:
        return None
    if all(
        other.box.area < thing.box.area / 2
        and other.box.bottom < thing.box.bottom - 0.05
        and other.box.share_in(thing.box) < 0.6
        for other in rivals
    ):
        return Referent((thing,), name, which=FOREGROUND)
    if len(rivals) > 3:
        return None
    if len(rivals) == 2 and any(
        is_left_of(a.box, thing.box) and is_left_of(thing.box, b.box) for a, b in permutations(rivals)
    ):
        return Referent((thing,), name, which="in the middle")
    if thing.box.x < 0.5 and all(is_left_of(thing.box, other.box) for other in rivals):
        return Referent((thing,), name, which="on the left" if len(rivals) == 1 else "on the far left")
    if thing.box.x > 0.5 and all(is_left_of(other.box, thing.box) for other in rivals):
        return Referent((thing,), name, which="on the right" if len(rivals) == 1 else "on the far right")
    return None


def _looks_like_many(scene: Scene, thing: Thing) -> bool:
    return scene.values(bundled_aspects()["number"], scene.look_at(thing))["many"] > MANY
