"""Check what a question takes its subject to be or to do against the boxes."""

from collections.abc import Sequence

from cgvqg.questions.checks.layout import BOARDS, MOUNTS, PETS, TOUCHING, Layout
from cgvqg.questions.english.form import Form
from cgvqg.questions.english.lexicon import at
from cgvqg.questions.english.nouns import GROUPS, NARROWER_NAMES, with_plurals
from cgvqg.questions.english.words import word_set

_USING = ("holding", "riding", "with")
# The equipment that makes a person a skier, and so on.
_GEAR = {
    "skier": {"skis"},
    "surfer": {"surfboard"},
    "skateboarder": {"skateboard"},
    "snowboarder": {"snowboard"},
    "batter": {"baseball bat"},
    "rider": {"horse", "motorcycle", "bicycle"},
}
_ROLES = {form: labels for role, labels in _GEAR.items() for form in with_plurals(role)}
ROLE_NAMES = (*_GEAR, "player")
_PLAYERS = with_plurals("player")
_GAME_GEAR = {"tennis racket", "baseball bat", "baseball glove"}
_HOLDING = word_set("holding hand hands carrying swinging")
_RESTING = word_set("sitting laying lying resting sleeping standing")
# The boxes decide these words, so they need no support from the appearance.
CHECKED_WORDS = frozenset({*_ROLES, *_PLAYERS, *_HOLDING, *_RESTING, "riding", "eating", "wearing"})


def deniable_words(layout: Layout, subjects: Sequence[int]) -> frozenset[str]:
    """The checked words that no question about these subjects could use, so that no beam is spent on them."""
    kinds = {kind for subject in subjects for kind in layout.relations(subject).values()}
    is_animal = any(layout.things[subject].label in GROUPS["animal"] for subject in subjects)
    return frozenset().union(
        () if "holding" in kinds else {*_HOLDING, "eating"},
        () if "riding" in kinds else {"riding"},
        () if is_animal or kinds & {"on", "riding"} else _RESTING,
    )


def role_players(layout: Layout, name: str, label: str) -> list[int]:
    """The objects that a noun could mean: for "skier", only the people on skis."""
    members = layout.by_label[label]
    if name in _PLAYERS:
        return members if _GAME_GEAR & layout.sure_labels else []
    if name not in _ROLES:
        return [] if name in NARROWER_NAMES else members  # not every bird is a duck
    equipped = [
        index
        for index in members
        if any(layout.things[other].label in _ROLES[name] for other in layout.related(index, *_USING))
    ]
    # The detector often misses a board, so among several people only a bat singles one out.
    return equipped if len(members) == 1 or name == "batter" else members if equipped else []


def role_of(layout: Layout, person: int) -> str | None:
    """What the person's equipment makes them."""
    gear = {
        layout.things[index].label for index in layout.related(person, *_USING) if layout.things[index].sure
    }
    riding = {layout.things[index].label for index in layout.related(person, "riding")}
    if gear & _GAME_GEAR:
        return "player"
    return next((role for role, labels in _GEAR.items() if labels & gear & riding), None)


def answering_objects(
    layout: Layout, form: Form, subjects: Sequence[int], beside: Sequence[int]
) -> list[int] | None:
    """The objects that answer the question, if any do. None if it takes for granted what the boxes deny."""
    said = set(form.premises)
    if "riding" in form.words and any(mention.label not in BOARDS | MOUNTS for mention in form.asked):
        return None
    if form.yes_no:
        return None if said & (CHECKED_WORDS - {"wearing"}) else []
    if form.words[:2] == ("how", "many"):
        return None if said & CHECKED_WORDS or not _touch(layout, subjects, beside) else []
    if not subjects:
        return None if said & CHECKED_WORDS else []
    if not _touch(layout, subjects, beside):
        return None
    each = [_object_of(layout, form, said, subject) for subject in subjects[:2]]
    if any(found is None for found in each):
        return None
    return [index for found in each for index in found or []]


def _touch(layout: Layout, subjects: Sequence[int], beside: Sequence[int]) -> bool:
    """Two things named in one breath must be together."""
    return not beside or any(
        other in beside for subject in subjects for other in layout.related(subject, *TOUCHING)
    )


def _object_of(layout: Layout, form: Form, said: set[str], subject: int) -> list[int] | None:
    thing, words = layout.things[subject], form.words

    def sure(*kinds: str) -> list[int]:
        return [index for index in layout.related(subject, *kinds) if layout.things[index].sure]

    if ("doing" in words or said & {"riding", "standing", *_HOLDING}) and not _ROLES.keys().isdisjoint(words):
        return None  # the skier is skiing
    if "wearing" in said and thing.label != "person":
        return None
    if said & _HOLDING:
        return sure("holding") or None
    if "riding" in said:
        return sure("riding") or None
    if "eating" in said:
        return [index for index in sure("holding") if layout.things[index].label in GROUPS["food"]] or None
    if posture := said & _RESTING:
        return _rest(layout, subject, min(posture), at(words, len(words) - 1))
    if words[-1] == "on" or words[0] == "where":
        return sure("on", "riding")
    if words[:3] == ("what", "is", "on"):
        return sure("under")
    if words[:4] == ("what", "is", "next", "to"):
        return sure("next to") or None
    if form.groups and form.category == "object_recognition":
        return [subject]
    return []


def _rest(layout: Layout, subject: int, posture: str, last_word: str) -> list[int] | None:
    thing, below = layout.things[subject], layout.related(subject, "on")
    if last_word != "on":
        return None
    if thing.label == "person":
        if posture == "standing":
            boards = [i for i in layout.related(subject, "riding") if layout.things[i].label in BOARDS]
            return boards if boards and thing.height > 1.3 * thing.width else None
        seated = posture == "sitting" and thing.height > thing.width and below
        return below if seated else None
    if thing.label in PETS:
        lying = thing.width > 1.2 * thing.height and bool(below)
        fits = posture in ("laying", "lying", "resting") if lying else posture == "sitting"
        return below if fits and (lying or thing.height > 1.2 * thing.width) else None
    if thing.label in GROUPS["animal"]:
        return [] if posture == "standing" and thing.label != "bird" and thing.height > thing.width else None
    return below if posture == "sitting" and thing.label not in GROUPS["vehicle"] else None
