import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgvqg import Answer, DetectedObject, Question
from cgvqg.answers.choice import choose
from cgvqg.answers.evidence import weigh
from cgvqg.answers.kinds import kind_of
from cgvqg.answers.replies import Reply, normalize, short_answer
from cgvqg.answers.scene import Scene
from cgvqg.answers.witnessed import ModelAnswerer, _presences
from cgvqg.images import Photo
from cgvqg.results.rows import Meta, Result

DOGS = Scene([DetectedObject("dog", 0.999, (x, 20, x + 40, 90)) for x in (5, 55)], 100, 100)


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
def test_any_reply_gives_a_probability_or_nothing(question, text, probability):
    answer = weigh(question, Reply(text, probability), DOGS)
    assert answer is None or (answer.text and 0 <= answer.confidence <= 1)


def test_the_detector_is_a_second_witness():
    def confidence(question, text):
        return weigh(question, Reply(text, 0.7), DOGS).confidence

    assert confidence("How many dogs are there?", "2") > confidence("How many clouds are there?", "2")
    assert confidence("Is there a dog?", "yes") > confidence("Is there a cloud?", "yes")
    assert weigh("How many dogs are there?", Reply("3", 0.99), DOGS) is None
    assert weigh("Is there a dog?", Reply("no", 0.99), DOGS) is None
    assert weigh("Is there a refrigerator?", Reply("yes", 0.99), DOGS) is None


def test_an_echo_of_the_question_is_no_answer():
    assert weigh("What is on the table?", Reply("Table", 0.99), DOGS) is None


def question(answer, text="Why?", category="attribute"):
    return Question(text, category, 0.5, [], answer and Answer(answer, 0.9))


def answers(candidates, wanted, yes_first=True, fill=True):
    return [q.answer and q.answer.text for q in choose(candidates, wanted, yes_first=yes_first, fill=fill)]


def test_answered_questions_come_before_better_ones_without():
    assert answers([question(None), question("red"), question(None), question("2")], 3) == [None, "red", "2"]


def test_a_question_that_another_gives_away_is_passed_over():
    candidates = [
        question("dog"),
        question("red", "What color is the dog?"),
        question("dog"),
        question("park"),
    ]
    assert answers(candidates, 2) == ["dog", "park"]


def test_the_coin_decides_a_lone_yes_or_no():
    candidates = [question("yes"), question("no")]
    assert (answers(candidates, 1), answers(candidates, 1, yes_first=False)) == (["yes"], ["no"])


@given(st.lists(st.sampled_from(["yes", "no", "red", None])), st.integers(0, 12), st.booleans())
def test_yes_and_no_take_turns(texts, wanted, yes_first):
    candidates = [question(text) for text in texts]
    kept = answers(candidates, wanted, yes_first, fill=False)
    assert (0 if yes_first else -1) <= kept.count("yes") - kept.count("no") <= 1
    assert None not in kept
    assert len(answers(candidates, wanted, yes_first)) == min(wanted, len(texts))


def test_only_a_yes_may_go_out_of_turn():
    yeses, noes = [question("yes")] * 2, [question("no")] * 2
    assert answers(yeses, 2, yes_first=False, fill=False) == ["yes"]
    assert answers(noes, 2, yes_first=True, fill=False) == []
    assert answers([*noes, question(None)], 1, yes_first=True) == [None]
    assert answers(noes, 2, yes_first=True) == ["no", "no"]  # nothing else is left to fill up with


class Certain:
    def read(self, pixels, questions):
        return [Reply(str(len(text)), 0.999) for text in questions]


@pytest.mark.parametrize(("settings", "kept"), [({}, 5), ({"n": 2}, 2), ({"threshold": 0.9}, 2)])
def test_spare_answers_are_kept_unless_the_user_has_set_the_number(settings, kept):
    drafts = [question(None, f"How many {'o' * size}?") for size in range(1, 9)]
    draft = Result(None, 100, 100, Meta(1, "test", settings), {}, [], drafts)
    answerer = ModelAnswerer(Certain(), "test", None, None, None)
    assert len(answerer.complete(Photo(None, 100, 100), draft, 2, None, None)) == kept


@pytest.mark.parametrize(("wanted", "drafts"), [(0, 0), (1, 11), (5, 13), (8, 17), (20, 30)])
def test_how_many_questions_are_drafted(wanted, drafts):
    assert ModelAnswerer(Certain(), "test", None, None, None).candidates(wanted) == drafts


@pytest.mark.parametrize(("most", "labels"), [(1, ["bench", "car"]), (2, ["bench", "car", "bicycle"])])
def test_sure_yeses_are_added_about_things_that_no_draft_names(most, labels):
    names = ["dog", "dog", "bench", "car", "bicycle"]
    things = [DetectedObject(name, 0.999, (20 * at, 10, 20 * at + 18, 90)) for at, name in enumerate(names)]
    drafts = [Question("What color is the dog?", "color", 0.5, [1])]
    draft = Result(None, 100, 100, Meta(1, "test", {}), {}, things, drafts)
    added = _presences(Scene(things, 100, 100), draft, most)
    assert [q.text for q in added if q.answer.text == "yes"] == [f"Is there a {name}?" for name in labels]
    assert [q.answer.text for q in added].count("no") == most
