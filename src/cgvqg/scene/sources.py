"""Where the facts about one thing, or about the photo, come from. An aspect's `source` names a function."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from cgvqg.scene.aspects import UNSUITED, Aspect
from cgvqg.scene.calibration import chance, log_odds
from cgvqg.scene.facts import Fact
from cgvqg.scene.naming import NAMED
from cgvqg.scene.referents import FOREGROUND, VAGUE, Referent, in_general
from cgvqg.scene.regions import SCENE, Region
from cgvqg.scene.things import Scene, Thing
from cgvqg.scene.vocabulary import BOXLESS, OBJECT, PERSON, Name, Vocabulary

RULED_OUT = 0.03  # the share under which a value may be offered as a wrong one
SUITED = 0.7  # the chance that an aspect suits a thing
MOST_COUNTED = 8


def look(scene: Scene, aspect: Aspect, subject: Referent | None) -> Iterator[Fact]:
    """The value whose text is most like the region. Several things must agree on it."""
    among = subject.name.knows.get(aspect.among, "").split(",") if subject else []
    if aspect.among and not any(among):
        return
    things = [x for x in subject.things[:4] if x.box.area > aspect.area / 2] if subject else []
    regions = [region_of(aspect, thing) for thing in things] or [Region(aspect.region)]
    scene.looks.prepare(regions)
    each = [scene.values(aspect, region, among if len(among) > 1 else ()) for region in regions]
    shares = {value: min(values[value] for values in each) for value in each[0]}
    value, *others = sorted(shares.keys() - {UNSUITED}, key=lambda value: (-shares[value], value))
    # Even without an answer, the question must have one: for them all, and among any choices that it offers.
    offered = shares[value] + shares[others[0]] if aspect.choice else 1 - max(x[UNSUITED] for x in each)
    if offered < SUITED or (len(each) > 1 and shares[value] < 0.3):
        return
    if value in aspect.value_needs and not scene.has(aspect.value_needs[value]):
        shares[value] = 0
    wrong = [x for x in others if shares[x] < RULED_OUT and not aspect.may_also_be_true(value, x)]
    if aspect.choice:
        yield _choice(aspect, subject, value, shares[value], others[0])
    else:
        yield Fact(aspect, subject, value, shares[value], tuple(wrong))


def region_of(aspect: Aspect, thing: Thing) -> Region:
    return SCENE if aspect.region == "scene" else Region(aspect.region, thing.box)


def _choice(aspect: Aspect, subject: Referent | None, value: str, confidence: float, wrong: str) -> Fact:
    order = [*aspect.values, *sorted((value, wrong))]
    return Fact(
        aspect, subject, value, confidence, (wrong,), cue=" or ".join(sorted((value, wrong), key=order.index))
    )


def unanswered(scene: Scene, aspect: Aspect, subject: Referent | None) -> Iterator[Fact]:
    yield Fact(aspect, subject)


def main_subject(scene: Scene, aspect: Aspect, _: Referent | None) -> Iterator[Fact]:
    """For a photo that is of something which no word but its name, if we know that, points to."""
    thing = scene.subject
    if thing and thing.box.area > 0.015 and not thing.name.role and not scene.has(PERSON):
        yield naming(scene, aspect, None, thing.name, thing.confidence, [thing])
    elif not any(thing.sure_name and thing.box.area > 0.05 for thing in scene.things):
        yield Fact(aspect)


def place(scene: Scene, aspect: Aspect, _: Referent | None) -> Iterator[Fact]:
    for thing in scene.surroundings:
        if thing.name.is_a(*aspect.others) and not thing.name.role:
            yield naming(scene, aspect, None, thing.name, thing.confidence, region=SCENE)


def name(scene: Scene, aspect: Aspect, subject: Referent) -> Iterator[Fact]:
    thing = subject.thing
    if thing.name is subject.name or subject.name in thing.name.groups:
        general = subject if thing.name is not subject.name else in_general(scene, subject)
        # "What kind of object is this?" is not answered by "decoration".
        if (
            general
            and not (general.name.word in VAGUE and thing.name.role)
            and all(each.name is thing.name for each in subject.things)
        ):
            fact = naming(scene, aspect, general, thing.name, thing.confidence, subject.things)
            # The detector's things are those that everyone knows.
            yield replace(fact, is_dull=bool(thing.name.coco) and fact.is_answered)
            return
    if subject.name.role == "group":
        yield Fact(aspect, subject)


def kind(scene: Scene, aspect: Aspect, subject: Referent) -> Iterator[Fact]:
    """The narrower word: which breed of dog."""
    vocabulary, region = scene.namer.vocabulary, scene.look_at(subject.thing)
    if subject.name.role or subject.name not in vocabulary.index or not vocabulary.below(subject.name):
        return
    shares = scene.namer.shares(scene.looks[region].cosines, (subject.name.word,))
    if narrow := shares.narrowest(0.6, subject.name):
        evidence = {"bias": 1.0, "odds": log_odds(shares[narrow])}
        wrong = decoys(scene, narrow, region, subject.name)
        yield Fact(aspect, subject, narrow.word, chance("kind", evidence), wrong, evidence=evidence)


def content(scene: Scene, aspect: Aspect, subject: Referent) -> Iterator[Fact]:
    region = Region("box", subject.thing.box)
    yield from _seen_with(scene, aspect, subject, region, (subject.name.word, PERSON, *BOXLESS))


def seen_with(scene: Scene, aspect: Aspect, subject: Referent) -> Iterator[Fact]:
    """What else a photo of a person is of."""
    if subject.which in ("", FOREGROUND) and subject.thing.box.area == max(
        x.box.area for x in scene.named(subject.name)
    ):
        box = subject.thing.box  # a large one shows enough, and leaves out what stands around
        yield from _seen_with(
            scene, aspect, subject, Region("box", box) if box.area > 0.4 else SCENE, (PERSON,)
        )


def _seen_with(
    scene: Scene, aspect: Aspect, subject: Referent, region: Region, without: tuple[str, ...]
) -> Iterator[Fact]:
    shares = scene.namer.shares(scene.looks[region].cosines, without=without)
    if (found := shares.narrowest(NAMED)) and found.is_a(*aspect.others) and not found.everyday.role:
        found = found.everyday
        evidence = {"bias": 1.0, "odds": log_odds(shares[found])}
        yield naming(
            scene, aspect, subject, found, chance("with", evidence), scene.named(found), region, evidence
        )


def known(scene: Scene, aspect: Aspect, subject: Referent) -> Iterator[Fact]:
    """What the vocabulary knows of every such thing."""
    key, thing = aspect.key or aspect.name, subject.thing
    if (value := thing.name.knows.get(key)) and all(x.name.knows.get(key) == value for x in subject.things):
        confidence = max(p for name, p in thing.chances.items() if name.knows.get(key) == value)
        values = _known_values(scene.namer.vocabulary, key, thing.name)
        wrong = tuple(other for other in values if not aspect.may_also_be_true(value, other))
        if aspect.choice:
            yield _choice(aspect, subject, value, confidence, wrong[len(thing.name.word) % len(wrong)])
        else:
            yield Fact(aspect, subject, value, confidence, wrong)


@cache
def _known_values(vocabulary: Vocabulary, key: str, unlike: Name) -> list[str]:
    """Where values are many, as purposes are, only those of quite other things are surely wrong."""
    names = [name for name in vocabulary.names if key in name.knows]
    values = list(dict.fromkeys(name.knows[key] for name in names))
    if len(values) < 30:
        return values
    family = unlike.lineage[-2 if unlike.kind else -1].word
    near = {word for name in names if name.is_a(family) for word in name.knows[key].split()}
    values = list(
        dict.fromkeys(name.knows[key] for name in names if name.is_a(unlike.lineage[-1].word, OBJECT))
    )
    far = [value for value in values if " " in value and near.isdisjoint(value.split())]
    return far[len(unlike.word) % 7 :: 7]


def purpose(scene: Scene, aspect: Aspect, subject: Referent) -> Iterator[Fact]:
    """Which thing serves a purpose, where there are others to choose from and none of them does."""
    others = [x for x in scene.things if x not in subject.things and not x.name.is_a(PERSON)]
    if (use := subject.name.knows.get("use")) and others and not subject.which and subject.name.role == "":
        verb = use.split()[0]
        if not any(x.name.knows.get("use", "").startswith(verb) for x in others):
            wrong = tuple(
                dict.fromkeys(x.name.word for x in others if x.sure_name is x.name and not x.name.role)
            )
            yield Fact(
                aspect, None, subject.name.word, subject.confidence, wrong, cue=use, named=subject.things
            )


def count(scene: Scene, aspect: Aspect, subject: Referent) -> Iterator[Fact]:
    number = len(scene.named(subject.name))
    if subject.name.article and number == len(subject.things) <= MOST_COUNTED and not subject.which:
        counted = Referent(subject.things, subject.name, several=True)
        if number > 1 or subject.thing.detected_as:
            sure = scene.count_chance(subject.name)
            yield Fact(aspect, counted, str(number), sure, numbers_near(number), is_dull=number == 1)


def side(scene: Scene, aspect: Aspect, subject: Referent) -> Iterator[Fact]:
    box = subject.thing.box
    if subject.thing.detected_as and not subject.which and (box.right < 0.48 or box.left > 0.52):
        value, wrong = ("left", "right") if box.x < 0.5 else ("right", "left")
        yield Fact(aspect, subject, value, subject.confidence, (wrong,))


def presence(scene: Scene, aspect: Aspect, subject: Referent) -> Iterator[Fact]:
    """A yes for what one must look for, and a no for what would fit beside it."""
    if subject.which or subject.name.role:
        return
    if subject.thing.box.area < 0.1 and (subject.name.article or subject.is_plural):
        yield Fact(aspect, Referent(subject.things, subject.name), "yes", subject.confidence, ("no",))
    if missing := missing_beside(scene, subject.name):
        yield Fact(aspect, Referent((), missing), "no", scene.absence_chance(missing), ("yes",))


def missing_beside(scene: Scene, present: Name) -> Name | None:
    """Of the things of its kind that are surely not in the photo, the one that would fit it best."""
    if not present.coco or not present.kind or not present.kind.kind:
        return None
    family = present.kind if present.kind.role == "hidden" else present.groups[0]
    kin = [
        name for name in scene.namer.vocabulary.by_coco.values() if name.is_a(family.word) and name.article
    ]
    kin.sort(key=lambda name: -scene.namer.best(scene.looks[SCENE].cosines, (name.word,)))
    return next((name for name in kin[:4] if scene.absence_chance(name) > 0.97), None)


def naming(
    scene: Scene,
    aspect: Aspect,
    subject: Referent | None,
    answer: Name,
    confidence: float,
    things: Sequence[Thing] = (),
    region: Region | None = None,
    evidence: dict[str, float] | None = None,
) -> Fact:
    """A fact whose value is a name."""
    wrong = decoys(scene, answer, region or scene.look_at(things[0]), next(iter(answer.groups), None))
    return Fact(aspect, subject, answer.word, confidence, wrong, named=tuple(things), evidence=evidence or {})


def decoys(scene: Scene, answer: Name, region: Region, kind: Name | None) -> tuple[str, ...]:
    """Names of the same kind that are near enough to tempt, but that the photo does not show."""
    if kind is None:
        return ()
    seen = [thing.name for thing in (*scene.things, *scene.surroundings)]
    found = []
    for other in scene.namer.ranked(scene.looks[region].cosines, kind, under=answer):
        if (
            other.role == answer.role
            and not other.may_be(answer)
            and not any(x.is_a(other.word) for x in seen)
        ):
            if set(other.word.split()[-1:]).isdisjoint(answer.word.split()) or answer.role == "narrow":
                found.append(other.word)
            if len(found) == 3:
                break
    return tuple(found)


def numbers_near(number: int) -> tuple[str, ...]:
    return tuple(str(number + step) for step in (1, -1, 2, -2, 3) if number + step > 0)
