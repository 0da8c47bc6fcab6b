"""What an edit of the vocabulary or the aspects must keep true."""

from collections import Counter

from cgvqg.scene import embeddings
from cgvqg.scene.aspects import UNSUITED, bundled_aspects
from cgvqg.scene.calibration import fitted, probes
from cgvqg.scene.geometry import RELATIONS
from cgvqg.scene.survey import OF_ONE, OF_TWO
from cgvqg.scene.values import outcomes
from cgvqg.scene.vocabulary import NOTHING, PERSON, bundled_vocabulary
from cgvqg.text.categories import CATEGORIES
from cgvqg.text.sensitive import PERSON_NOUNS, UNSAFE_WORDS
from cgvqg.text.words import tokenize
from cgvqg.vision.labels import LABELS

VOCABULARY, ASPECTS = bundled_vocabulary(), bundled_aspects().values()
WORDS = {name.word for name in VOCABULARY.names}


def test_there_are_two_thousand_names_that_can_be_said():
    names = [name for name in VOCABULARY.names if name.role != "hidden" and not name.is_a(NOTHING)]
    assert len(names) >= 2000
    for name in names:
        assert name.role in ("", "narrow", "group") and name.article in ("", "a", "an"), name.word
        assert name.plural or not name.article, name.word
        assert name.everyday.role in ("", "group"), name.word


def test_a_word_has_one_sense():
    spellings = Counter(word.casefold() for name in VOCABULARY.names for word in {name.word, *name.also})
    assert [word for word, count in spellings.items() if count > 1] == []


def test_a_rows_label_leads_back_to_its_name():
    """The page and `cgvqg answer` give a row's objects back as boxes."""
    assert [name.word for name in VOCABULARY.names if VOCABULARY.find(name.label) is not name] == []


def test_each_of_cocos_labels_has_one_name():
    assert sorted(name.coco for name in VOCABULARY.names if name.coco) == sorted(LABELS)
    assert len(LABELS) == 80 and all(VOCABULARY.find(label).label == label for label in LABELS)


def test_no_word_sorts_people():
    assert VOCABULARY.below(VOCABULARY[PERSON]) == []
    said = {word.lower() for name in VOCABULARY.names for word in (name.word, name.plural)}
    said |= {value for aspect in ASPECTS if PERSON in aspect.kinds for value in aspect.values}
    assert said & (UNSAFE_WORDS | PERSON_NOUNS) <= {"person", "people", "pitcher", "pitchers"}
    assert UNSAFE_WORDS.isdisjoint(tokenize(" ".join(text for x in ASPECTS for text in x.wordings)))
    assert {aspect.name for aspect in ASPECTS if PERSON in aspect.kinds}.isdisjoint(
        {"age", "color", "kind", "name"}
    )


def test_whatever_is_no_photo_has_a_reason():
    assert all(name.knows["reason"] for name in VOCABULARY.below(VOCABULARY[NOTHING]))


def test_the_aspects_cover_every_category():
    assert {aspect.network_category for aspect in ASPECTS if aspect.wordings} == set(CATEGORIES)


def test_all_that_an_aspect_refers_to_exists():
    names, known = {x.name for x in ASPECTS}, {key for name in VOCABULARY.names for key in name.knows}
    for x in ASPECTS:
        assert {*x.kinds, *x.others, *x.needs, *x.without, *x.value_needs.values()} <= WORDS, x.id
        assert x.source in {*OF_ONE, *OF_TWO, "text"} and x.relation in ("", *RELATIONS), x.id
        assert (
            {x.only, x.among} <= {"", *known} and x.key in {"", *known, *names} and x.given.keys() <= names
        ), x.id
        assert x.region in ("scene", "box", "head", "torso", "legs", "behind", "sky", "middle", "ground"), (
            x.id
        )
        if x.source == "look":
            assert len(x.values.keys() - {UNSUITED}) >= 2, x.id


def test_the_vectors_are_those_of_the_tables():
    prompts = [prompt for name in VOCABULARY.names for prompt in name.prompts]
    prompts += [prompt for aspect in ASPECTS for _, prompt in aspect.senses]
    stale = set(map(embeddings._key, prompts)) ^ embeddings._bundled().keys()
    assert not stale, "run python -m cgvqg.scene.embeddings"


def test_the_calibration_is_that_of_the_tables():
    for name, rows in probes().items():
        assert len(rows) == len(outcomes(bundled_aspects()[name])), name
    for name in fitted().keys() & bundled_aspects().keys():
        weighed = {key.removeprefix("value ") for key in fitted()[name] if key.startswith("value ")}
        assert weighed <= set(outcomes(bundled_aspects()[name])), name
