"""The bundled generator has learned the table's wordings, though it never reads them."""

from dataclasses import replace

import pytest

from cgvqg.images import read_photo
from cgvqg.questions.config import BUNDLED, OWN, read_config
from cgvqg.questions.model import QuestionModel
from cgvqg.questions.slots import CUE, FORMS, OTHER, filled
from cgvqg.questions.wording import Wording
from cgvqg.scene.aspects import aspects_of, bundled_aspects
from cgvqg.scene.facts import Fact
from cgvqg.scene.reader import SceneReader
from cgvqg.scene.referents import Referent
from cgvqg.scene.things import Thing
from cgvqg.scene.vocabulary import bundled_vocabulary
from cgvqg.training.wordings import wordings

CONFIG = read_config(BUNDLED)
CLAIMED = {aspect: forms for aspect, forms in CONFIG.vocabulary.aspects.items() if aspect != OWN}


@pytest.fixture(scope="module")
def word(examples):
    photo, model = read_photo(examples / "coffee.jpg"), QuestionModel(BUNDLED, CONFIG, None)
    scene, wording = SceneReader().read(photo), Wording(model)
    reading = model.read(scene, photo)
    return lambda facts: wording._drafts(scene, reading, facts)


def referent(name):
    return Referent((Thing({name: 1.0}),), name)


def fact_of(aspect, form, name):
    slots = {word for words in wordings(aspect, form) for word in words}
    subject = name and replace(referent(name), several=form.plural, which="on the left" * form.modified)
    other = referent(bundled_vocabulary()["bench"]) if OTHER in slots else None
    return Fact(aspect, subject, other=other, cue="red or blue" * (CUE in slots))


def test_it_claims_every_aspect_that_has_wordings():
    assert CLAIMED.keys() ^ {aspect.id for aspect in bundled_aspects().values() if aspect.wordings} == set()


@pytest.fixture(scope="module")
def drafted(word):
    """For two things of each aspect and form: the drafts with their log probabilities, and the table's."""
    names = [x for x in bundled_vocabulary().names if x.role in ("", "group") and x.article and x.plural]
    found = []
    for aspect in map(bundled_aspects().__getitem__, CLAIMED):
        suited = [name for name in names if aspect in aspects_of(name)]
        for form in (form for form in FORMS if form.number in CLAIMED[aspect.id]):
            facts = [fact_of(aspect, form, x) for x in (suited[:1] + suited[-1:] if form.present else [None])]
            for fact, drafts in zip(facts, word(facts) if facts else [], strict=True):
                listed = {filled(words, fact) for words in wordings(aspect, form)}
                found.append((f"{aspect.id}, form {form.number}", drafts or {"(none)": 0}, listed))
    assert len(found) > len(CLAIMED)
    return found


def test_its_likeliest_wording_is_one_of_the_tables(drafted):
    best = ((case, max(drafts, key=drafts.get), listed) for case, drafts, listed in drafted)
    strays = [f"{case}: {text}" for case, text, listed in best if text not in listed]
    assert not strays, "\n".join(strays)


def test_so_is_every_other_that_may_be_chosen_for_variety(drafted):
    strays = [
        f"{case}: {text} ({value - max(drafts.values()):.1f} from the best)"
        for case, drafts, listed in drafted
        for text, value in drafts.items()
        if text not in listed
    ]
    assert not strays, "\n".join(strays)
