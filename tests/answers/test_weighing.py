import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgvqg import Answer, DetectedObject, Question
from cgvqg.answers.evidence import weigh
from cgvqg.answers.kinds import kind_of
from cgvqg.answers.language_model import ModelAnswerer
from cgvqg.answers.replies import Reply, normalize, short_answer
from cgvqg.images import read_photo
from cgvqg.scene.reader import SceneReader


@pytest.fixture(scope="module")
def cat(examples):
    return read_photo(examples / "cat.jpg")


@pytest.fixture(scope="module")
def dogs(cat):
    """A user's two dogs, then the photo's own scene."""
    reader = SceneReader()
    given = [DetectedObject("dog", 0.999, (x, 20, x + 40, 90)) for x in (5, 55)]
    return [reader.read(cat, given), reader.read(cat)]


@pytest.mark.parametrize(
    ("question", "reply", "answer"),
    [
        ("What is it?", " The Teddy Bear.", "teddy bear"),
        ("What color is it?", "**Grey**", "gray"),
        ("What time is it?", "3:22.", "3:22"),
        ("What is the price?", "1,000.50", "1000.50"),
        ("What letter is it?", "A.", "a"),
        ("Is it a cat or a dog?", "Dog", "dog"),
        ("Is it a cat or a dog?", "Yes", None),
        ("Is it raining or not?", "No.", "no"),
        ("Is it raining?", "Yes, it is raining hard in this photo.", "yes"),
        ("Is it raining?", "Maybe", None),
        ("Can you tell me what this is?", "Answer: a fork", "fork"),
        ("How many dogs?", "There are two dogs.", "2"),
        ("How many dogs?", "None", "0"),
        ("How many dogs?", "2 or 3", None),
        ("Who is it?", "I don\u2019t know", None),
        ("Who is it?", "Unanswerable.", None),
        ("What is it?", "It seems to be some sort of machine", None),
    ],
)
def test_short_answers(question, reply, answer):
    assert short_answer(reply, kind_of(question)) == answer


@given(st.text())
def test_normalizing_twice_changes_nothing(text):
    assert normalize(normalize(text)) == normalize(text)


@given(st.text(), st.text(), st.floats(0, 1) | st.none())
def test_any_reply_gives_a_probability_or_nothing(dogs, question, text, probability):
    answer = weigh(question, Reply(text, probability), dogs)
    assert answer is None or (answer.text and 0 <= answer.confidence <= 1)


def test_the_scene_is_a_second_witness(dogs):
    def confidence(question, text):
        return weigh(question, Reply(text, 0.7), dogs).confidence

    assert confidence("How many dogs are there?", "2") > confidence("How many clouds are there?", "2")
    assert confidence("Is there a dog?", "yes") > confidence("Is there a cloud?", "yes")
    assert weigh("How many dogs are there?", Reply("3", 0.99), dogs) is None
    assert weigh("Is there a dog?", Reply("no", 0.99), dogs) is None
    assert weigh("Is there a refrigerator?", Reply("yes", 0.99), dogs) is None


def test_an_echo_of_the_question_is_no_answer(dogs):
    assert weigh("What is on the table?", Reply("Table", 0.99), dogs) is None


class Model:
    def __init__(self, probability):
        self.probability, self.asked = probability, []

    def read(self, pixels, questions):
        self.asked += questions
        return [Reply("blue", self.probability)] * len(questions)


OPEN = Question("What color is the collar?", "color", 0.5)
KNOWN = Question(
    "What color is the bed?", "color", 0.5, [], Answer("red", 0.82), options=["tan", "red"], steps=["red"]
)


def test_the_model_is_asked_only_what_the_facts_leave_open(cat, dogs):
    model = Model(0.999)
    known, filled = ModelAnswerer(model, "test", None, None, None).complete(cat, dogs[1], [KNOWN, OPEN])
    assert (known, filled.answer.text, model.asked) == (KNOWN, "blue", [OPEN.text])


@pytest.mark.parametrize(("probability", "answer"), [(0.999, "blue"), (0.2, None)])
def test_a_fact_under_the_users_minimum_leaves_no_trace(cat, dogs, probability, answer):
    (question,) = ModelAnswerer(Model(probability), "test", 0.9, None, None).complete(cat, dogs[1], [KNOWN])
    assert (question.answer and question.answer.text, question.options, question.steps) == (answer, [], [])


def test_our_own_questions_need_a_surer_answer_than_typed_ones(cat, dogs):
    probability = next(
        p / 100 for p in range(1, 100) if weigh(OPEN.text, Reply("blue", p / 100), dogs).confidence > 0.65
    )
    answerer = ModelAnswerer(Model(probability), "test", None, None, None)
    assert answerer.answer(cat, [OPEN.text])[0].text == "blue"
    assert answerer.complete(cat, dogs[1], [OPEN]) == [OPEN]
