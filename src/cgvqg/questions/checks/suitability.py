"""Whether a question is worth asking of its subject, and whether the photo shows enough to answer it."""

from collections.abc import Sequence

from cgvqg.questions.checks import sight
from cgvqg.questions.checks.layout import Layout, Thing
from cgvqg.questions.english.form import Form
from cgvqg.questions.english.lexicon import CLOTHES, DEMONSTRATIVES, at
from cgvqg.questions.english.nouns import GROUPS
from cgvqg.questions.english.words import word_set

MAX_COUNT = 7  # past this, nobody counts, and the detector has missed some
# The least size, as the root of the share of the photo, at which each shows.
FACE, DETAIL, POSE, COLOR = 0.42, 0.22, 0.13, 0.08
SPECK = 0.05
FILLS_THE_PHOTO = 0.8
_ON_THE_LEGS = word_set("pants shorts jeans skirt shoes boots socks sneakers")
_ALIVE = GROUPS["animal"] | {"person"}
_KIND = word_set("kind type sort breed species")
# Words that ask about one aspect, and the topics that have it.
_ASPECTS = (
    (_KIND, sight.HAS_KINDS),
    (word_set("made material"), sight.HAS_A_MATERIAL),
    (word_set("shape"), sight.HAS_A_SHAPE),
    (word_set("full empty"), sight.CONTAINERS),
    (word_set("used use purpose"), sight.HAS_A_USE),
)


def is_suitable(form: Form, layout: Layout, subjects: Sequence[int], is_answered: bool) -> bool:
    """`is_answered` says that the boxes hold the answer."""
    things = [layout.things[index] for index in subjects]
    if not _suits_topic(form, things):
        return False
    if "plate" in form.premises and any(t.label == "bowl" and t.sure and t.size > 0.5 for t in layout.things):
        return False
    if "background" in form.words:
        has_one = all(thing.size < 0.6 for thing in layout.things) and bool(layout.sure_labels)
        return has_one and form.words == ("what", "is", "in", "the", "background")
    asks_place = form.category == "positional_reasoning" or form.words[0] == "where"
    if form.words[0] == "where" and len(form.given) > 1:
        return False
    if asks_place and not (form.yes_no or is_answered or _has_a_place(form, things)):
        return False
    if form.category == "counting":
        return (
            is_countable(things) and not form.yes_no and (not form.premises or _shows(form, layout, things))
        )
    if "shirt" in form.premises and "surfboard" in layout.by_label:
        return False
    return _shows(form, layout, things)


def is_countable(things: Sequence[Thing]) -> bool:
    """Where some of many are specks, there are others that nobody can make out."""
    return len(things) <= 3 or (len(things) <= MAX_COUNT and min(thing.size for thing in things) > SPECK)


def _suits_topic(form: Form, things: Sequence[Thing]) -> bool:
    words, topic = form.words, form.topic
    if any(topic not in topics for asking, topics in _ASPECTS if not asking.isdisjoint(words)):
        return False
    match form.category:
        case "counting":
            is_distinct = (
                topic in sight.COUNTABLE if topic in form.premises else topic not in sight.UNCOUNTABLE
            )
            return is_distinct and "sport" not in words
        case "activity_recognition":
            return bool(things) and ("doing" not in words or words[-1] == "doing" or form.yes_no)
        case "scene_recognition" if form.given and not form.yes_no:
            return False  # "What room is behind the toilet?"
        case _ if form.open_words in (("game",), ("sport",)):
            return False
        case "color":
            general = bool(form.groups) and any(thing.label in sight.ONE_COLOR for thing in things)
            has_one = topic in sight.HAS_A_COLOR if topic in form.premises else topic not in sight.ONE_COLOR
            return has_one and not general
        case "utility_affordance":
            return topic in sight.HAS_A_USE
        case "object_recognition" | "scene_recognition" if not form.yes_no and at(words, 1) in form.premises:
            return words[1] in sight.HAS_KINDS  # "What ocean is this?"
        case _ if words[:3] == ("what", "is", "the") and len(words) == 4:
            return False  # "What is the store?"
        case "object_recognition" if form.given and not form.yes_no:
            # "What is the train?" and "Which scissors are these?" ask nothing.
            return bool(form.premises or form.groups) or not _KIND.isdisjoint(words)
    return True


def _has_a_place(form: Form, things: Sequence[Thing]) -> bool:
    """Whether such a question has an answer that we need not see to count on."""
    if form.words[0] == "where":
        placed = bool(things) and things[0].label in sight.HAS_A_PLACE and things[0].size < FILLS_THE_PHOTO
        return placed and "'s" not in form.words
    preposition = next((word for word in form.words if word in ("on", "in", "inside", "behind")), None)
    if preposition == "behind":
        return (
            form.topic in _ALIVE | GROUPS["vehicle"] | {"bench"} and DETAIL < things[0].size < FILLS_THE_PHOTO
        )
    if form.words[-1] == "on":
        return False
    return form.topic in (sight.SURFACES if preposition == "on" else sight.CONTAINERS if preposition else ())


def _shows(form: Form, layout: Layout, things: Sequence[Thing]) -> bool:
    said = set(form.words)
    if not things:
        return CLOTHES.isdisjoint(form.premises)  # "the shirt" is somebody's
    main = things[0]
    is_sliver = main.width < 0.12 * layout.width and not 0.01 < main.left < layout.width - main.width - 0.01
    # Of several people, some are and some are not.
    if is_sliver or (
        main.label == "person" and form.yes_no and things[2:] and form.category != "scene_recognition"
    ):
        return False
    if main.label == "person" and not said.isdisjoint(_ON_THE_LEGS) and not _is_whole_figure(layout, main):
        return False
    is_headless = main.label == "person" and main.top < 0.005 and form.category != "counting"
    if is_headless and (main.size < 0.6 or form.category in ("color", "object_presence", "attribute")):
        return False  # it may be only a pair of hands or legs
    match form.category:
        case "sentiment_understanding":
            return main.label in ("person", "cat", "dog") and things[-1].size > FACE and main.top > 0.005
        case "activity_recognition" if not form.yes_no:
            # A crowd does no one thing.
            return main.label in _ALIVE and len(things) <= 5 and things[-1].size > max(POSE, main.size / 2.5)
    if not said.isdisjoint(CLOTHES) or "wearing" in said:
        return len(things) <= 3 and things[-1].size > DETAIL
    # "This dog" must be what the photo is of.
    points = any(at(form.words, mention.start - 1) in DEMONSTRATIVES for mention in form.given)
    if points or form.words[-1] in DEMONSTRATIVES or form.category in ("attribute", "object_presence"):
        return main.size > DETAIL
    return main.size > (COLOR if form.category == "color" else POSE)


def _is_whole_figure(layout: Layout, person: Thing) -> bool:
    return person.bottom < 0.98 * layout.height and person.height > 1.2 * person.width
