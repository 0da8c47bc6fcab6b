"""The checks on a draft that need no particular object: is it true to the photo, and does it ask anything?"""

from cgvqg.questions.categories import CATEGORIES
from cgvqg.questions.checks.layout import Layout
from cgvqg.questions.checks.sight import OUTDOORS
from cgvqg.questions.checks.suitability import DETAIL
from cgvqg.questions.drafting import Draft
from cgvqg.questions.english.form import Form
from cgvqg.questions.english.lexicon import COLORS
from cgvqg.questions.english.nouns import GROUPS
from cgvqg.questions.english.words import word_set

# A question that can be answered this surely without the photo is empty.
BLIND_CERTAINTY, BLIND_CERTAINTY_YES_NO = 0.72, 0.85
OBVIOUS_SIZE = 0.15
_NEED_COLOR = COLORS | OUTDOORS
_PLACES = word_set("station stop park farm resort slope store shop tower show")


def makes_sense(draft: Draft, layout: Layout, given_words: frozenset[str], in_color: bool) -> bool:
    form = draft.form
    if not given_words.issuperset(form.premises):
        return False
    if not in_color and (form.category == "color" or not _NEED_COLOR.isdisjoint(form.words)):
        return False
    # Only "Is there ..." may name what is absent. "Is the cat on a bed?" needs a bed.
    if not form.asks_whether and any(mention.label not in layout.sure_labels for mention in form.asked):
        return False
    if draft.trusted:
        return True
    if draft.category in CATEGORIES and form.category != draft.category:
        return False
    is_empty = draft.blind_certainty > (BLIND_CERTAINTY_YES_NO if form.yes_no else BLIND_CERTAINTY)
    return not is_empty and _asks_something(form, layout)


def _asks_something(form: Form, layout: Layout) -> bool:
    if form.category == "object_presence":
        on_a_person = form.asks_whether and any(mention.label == "person" for mention in form.given)
        return bool(form.open_words) and not on_a_person and not _is_obvious(form, layout)
    if form.asked and not form.given:
        return _asks_kind(form, layout)
    if form.yes_no and form.words[-1] in ("picture", "photo") and form.words[2] in ("a", "an"):
        return False  # "Is this a color photo?" fits every photo
    # "What is this?" has nothing to point at.
    about_the_scene = form.category in ("scene_recognition", "sport_recognition") and form.open_words
    return bool(form.given or form.groups or form.premises or about_the_scene or "background" in form.words)


def _asks_kind(form: Form, layout: Layout) -> bool:
    """As "Is this a passenger train?" and "Is this a train station?" do, unlike "Is this a train?"."""
    mention, *more = form.asked
    if more or "stuffed" in form.words or form.words[:2] != ("is", "this") or mention.label == "person":
        return False
    if mention.modifier:
        return form.words[-1] in _PLACES
    main, *rivals = (layout.things[index] for index in layout.by_label[mention.label])
    is_plain = main.size > DETAIL and all(rival.size < main.size / 3 for rival in rivals)
    return is_plain and len(form.open_words) > mention.end - mention.start


def _is_obvious(form: Form, layout: Layout) -> bool:
    """As "Is there a dog?" is, of a dog's portrait."""
    general = (GROUPS[word] for word in form.open_words if word in GROUPS)
    labels = {mention.label for mention in form.asked}.union(*general)
    things = (thing for thing in layout.things if thing.label in labels and thing.sure)
    return any(thing.size > OBVIOUS_SIZE or thing.label == "person" for thing in things)
