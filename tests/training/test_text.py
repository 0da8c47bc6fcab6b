import pytest

from cgvqg.datasets.examples import Example, HumanQuestion
from cgvqg.questions.config import OWN
from cgvqg.questions.slots import FORMS, SLOTS, Form
from cgvqg.training.text import TextPreparer, choose_vocabulary, silences, slotted


def lessons(categories, known=()):
    questions = [HumanQuestion("Is the cat healthy?", "yes", name) for name in categories]
    return TextPreparer(True, known).lessons(Example("cat", None, [], questions))


@pytest.mark.parametrize("spelling", ["vet_check", "VET-CHECK", "Vet check"])
def test_fine_tuning_keeps_the_models_spelling_of_a_category(spelling):
    base = choose_vocabulary(lessons(["Vet check"]), [], None, True)
    more = lessons([spelling, "Coat care"], base.categories)
    assert [lesson.category for lesson in more] == ["Vet check", "Coat care"]
    assert choose_vocabulary(more, [], base, True).categories == ["Vet check", "Coat care"]


def sorted_question(text, category, labels=(), only_aspects=False):
    (lesson,) = TextPreparer(False, ()).lessons(Example("x", None, [], [HumanQuestion(text, None, category)]))
    return slotted(lesson, labels, only_aspects)


@pytest.mark.parametrize(
    ("text", "category", "label", "aspect", "words", "plural"),
    [
        ("What colour is the bus?", "color", "bus", "color", "what color is the <thing>", False),
        ("What color are the umbrellas?", "color", "umbrella", "color", "what color are the <thing>", True),
        (
            "How many teddy bears are there?",
            "counting",
            "teddy bear",
            "count",
            "how many <thing> are there",
            True,
        ),
        (
            "What is the man holding?",
            "object_recognition",
            "person",
            "holding",
            "what is the <thing> holding",
            False,
        ),
    ],
)
def test_peoples_questions_are_sorted_into_aspects(text, category, label, aspect, words, plural):
    lesson = sorted_question(text, category, [label])
    assert (lesson.aspect.partition("/")[0], " ".join(lesson.words), lesson.subject) == (aspect, words, label)
    assert FORMS[lesson.form] == Form(True, plural)


@pytest.mark.parametrize(
    ("text", "category", "labels", "words"),
    [
        ("Has the dog been vaccinated?", "Vet check", ["dog"], "has the <thing> been vaccinated"),
        (
            "What color is the dog?",
            "Vet check",
            ["dog"],
            "what color is the <thing>",
        ),  # the user's category wins
        (
            "What is the bus holding?",
            "object_recognition",
            ["bus"],
            "what is the <thing> holding",
        ),  # unsuited
        ("What color is the bus?", "color", ["dog"], "what color is the bus"),  # no bus was found
    ],
)
def test_other_questions_are_the_models_own(text, category, labels, words):
    lesson = sorted_question(text, category, labels)
    assert (lesson.aspect, " ".join(lesson.words), lesson.category) == (OWN, words, category)


def test_with_only_aspects_an_own_question_teaches_its_category_and_thing_but_no_words():
    lesson = sorted_question("Has the dog been vaccinated?", "attribute", only_aspects=True)
    assert (lesson.words, lesson.category, lesson.named) == ((), "attribute", ("dog",))
    assert sorted_question("What color is the bus?", "color", only_aspects=True).aspect.startswith("color")


def test_the_vocabulary_holds_each_categorys_share_of_own_questions():
    texts = "What color is the dog?", "Is the dog brindled?", "Is it sepia?", "Is it faded?"
    vocabulary = choose_vocabulary([sorted_question(x, "color", ["dog"]) for x in texts], [], None, True)
    assert vocabulary.own_shares == {"color": (0.5, 0.25)}
    assert {"brindled", *SLOTS} <= set(vocabulary.words)
    assert "color" in vocabulary.aspects and "count" not in vocabulary.aspects


def test_a_photo_without_own_questions_teaches_silence():
    aspect, of_the_dog, of_the_photo = (
        sorted_question(text, "color", ["dog"])
        for text in ("What color is the dog?", "Is the dog brindled?", "Is it sepia?")
    )

    def silent_about(lessons, vocabulary):
        return [each.subject for each in silences(lessons, ["<photo>", "dog", "bus"], vocabulary)]

    vocabulary = choose_vocabulary([aspect, of_the_dog, of_the_photo], [], None, True)
    assert silent_about([aspect], vocabulary) == ["<unknown>", "dog"]
    assert silent_about([of_the_dog, of_the_photo], vocabulary) == ["bus"]
    assert silent_about([aspect], choose_vocabulary([aspect], [], None, True)) == []
