"""All the facts of a scene: every aspect, of everything that it suits."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

from cgvqg.scene import pairs, sources
from cgvqg.scene.aspects import Aspect, aspects_of
from cgvqg.scene.facts import Fact
from cgvqg.scene.referents import FOREGROUND, LIKELY, Referent, chained, referents
from cgvqg.scene.regions import Region
from cgvqg.scene.things import Scene
from cgvqg.scene.vocabulary import NOTHING

MOST_REFERENTS = 16
OF_ONE: dict[str, Callable[[Scene, Aspect, Any], Iterator[Fact]]] = {
    "look": sources.look,
    "open": sources.unanswered,
    "subject": sources.main_subject,
    "place": sources.place,
    "name": sources.name,
    "kind": sources.kind,
    "content": sources.content,
    "with": sources.seen_with,
    "known": sources.known,
    "purpose": sources.purpose,
    "count": sources.count,
    "side": sources.side,
    "presence": sources.presence,
    "relation": pairs.relation,
    "largest": pairs.largest,
    "either": pairs.either,
}
OF_TWO = {
    each.__name__: each
    for each in (
        pairs.order,
        pairs.beside,
        pairs.count_beside,
        pairs.closer,
        pairs.larger,
        pairs.same,
        pairs.more,
        pairs.total,
    )
}


def survey(scene: Scene, first: Collection[object] = (), hard: bool = False) -> list[Fact]:
    """Those with an answer, and those worth asking without one. The things in `first` are never left out."""
    if scene.tones.blank or scene.is_document:
        return []
    found = sorted(referents(scene), key=lambda x: (x.thing not in first, -x.thing.box.area))[:MOST_REFERENTS]
    offered = [
        (aspect, each)
        for each in (None, *found)
        for aspect in suited(scene, each)
        if hard or aspect.level != "hard"
    ]
    if hard:
        related = chained(scene, found)[:MOST_REFERENTS]
        offered += [(x, each) for each in related for x in suited(scene, each) if x.chained]
    looked = [(x.region, each.thing.box) for x, each in offered if each and x.source == "look"]
    scene.looks.prepare(Region(*region) for region in looked if region[0] != "scene")

    facts: list[Fact] = []
    for aspect, subject in offered:
        if aspect.source in OF_ONE and (cue := _given(aspect, subject, facts)) is not None:
            made = OF_ONE[aspect.source](scene, aspect, subject)
            facts += [_with_steps(replace(fact, cue=fact.cue or cue)) for fact in made]
    of_two = [
        (aspect, each) for aspect, each in offered if each and not each.which and aspect.source in OF_TWO
    ]
    for (aspect, a), (same, b) in permutations(of_two, 2):
        if aspect is same and not a.name.may_be(b.name):
            facts += OF_TWO[aspect.source](scene, aspect, a, b, facts)
    return [fact for fact in facts if _is_worth_asking(fact)]


def why_no_facts(scene: Scene) -> str | None:
    if scene.tones.blank:
        return "the image is blank"
    vocabulary = scene.namer.vocabulary
    if scene.is_document and (name := scene.shares.narrowest(0, vocabulary[NOTHING])):
        return name.knows["reason"]
    return None if any(thing.sure_name for thing in scene.things) else "nothing in it was recognized"


def suited(scene: Scene, subject: Referent | None) -> Iterator[Aspect]:
    for aspect in aspects_of(subject and subject.thing.name):
        if (
            all(map(scene.has, aspect.needs))
            and not any(thing.name.is_a(*aspect.without) for thing in scene.things)
            and aspect.in_color in (None, scene.tones.in_color)
            and aspect.outdoors in (None, scene.is_outdoors)
            and (subject is None or _shows(scene, subject, aspect))
        ):
            yield aspect


def _shows(scene: Scene, subject: Referent, aspect: Aspect) -> bool:
    """Whether the thing is surely of a kind that the aspect suits, and its box shows enough of it."""
    box = subject.thing.box
    return (
        any(name.is_a(*aspect.kinds) and p > 0.8 for name, p in subject.thing.chances.items())
        and aspect.area <= box.area <= aspect.most_area
        and not any(map(box.is_cut, aspect.uncut))
        and not (aspect.number == "one" and (subject.several or subject.is_plural))
        and (aspect.region != "scene" or _is_main(scene, subject))
    )


def _is_main(scene: Scene, subject: Referent) -> bool:
    """The whole photo's look speaks only for the largest thing of its sort."""
    rivals = scene.rivals(subject.name.lineage[-1], subject.things)
    return subject.which in ("", FOREGROUND) and all(
        x.box.area <= subject.thing.box.area for x in rivals if x.confidence > LIKELY
    )


def _given(aspect: Aspect, subject: Referent | None, facts: Sequence[Fact]) -> str | None:
    """The value that the aspect takes for granted: empty if it takes none, and None if that is not sure."""
    if not aspect.given:
        return ""
    granted = (x for x in facts if x.subject == subject and x.value in aspect.given.get(x.aspect.name, ()))
    return next((fact.value for fact in granted if fact.confidence >= 0.7), None)


def _with_steps(fact: Fact) -> Fact:
    subject = fact.subject
    if not (subject and subject.is_chained):
        return fact
    first = f"find the {subject.anchor.noun}" if subject.anchor else f"find all the {subject.name.plural}"
    last = f"its {fact.aspect.name.replace('_', ' ')} is {fact.value}"
    sure = subject.anchor.confidence if subject.anchor else subject.confidence
    return replace(fact, steps=(first, f"find the {subject.phrase}", last), confidence=fact.confidence * sure)


def _is_worth_asking(fact: Fact) -> bool:
    is_open = fact.aspect.open or fact.aspect.source == "open"
    return bool(fact.aspect.wordings) and (fact.is_answered or (is_open and not fact.steps))
