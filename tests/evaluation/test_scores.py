import hashlib
import time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.rouge.rouge import Rouge

from cgvqg.datasets import read_dataset
from cgvqg.datasets.examples import AnnotatedObject, Example, HumanQuestion
from cgvqg.errors import CgvqgError
from cgvqg.evaluation import Scorer
from cgvqg.evaluation.matching import by_example
from cgvqg.evaluation.predictions import Asked, Prediction
from cgvqg.evaluation.wording import scored_words
from cgvqg.results.rows import DetectedObject, Meta, Question, Result


def example(key, questions=("Why?",), labels=(), photo=None):
    objects = [AnnotatedObject(label, (0, 0, 1, 1)) for label in labels] or None
    return Example(
        str(key), photo, objects, [HumanQuestion(q) if isinstance(q, str) else q for q in questions]
    )


def predicted(image, questions):
    return Prediction(str(image), [Asked(q) if isinstance(q, str) else q for q in questions])


def reference_scores(asked, human):
    """pycocoevalcap's scores, where every photo has the same number of questions."""
    ours = {(p, i): [text] for p, texts in enumerate(asked) for i, text in enumerate(texts)}
    people = {(p, i): human[p] for p, i in ours}
    others = {(p, i): asked[p][:i] + asked[p][i + 1 :] for p, i in ours}
    scores = {"rouge_l": Rouge().compute_score(people, ours)[0]}
    for name, references in (("bleu", people), ("mbleu", others)):
        for n, score in enumerate(Bleu(4).compute_score(references, ours, verbose=0)[0], 1):
            scores[f"{name}{n}"] = score
    # It takes one candidate an image, so it is run on the first questions, then on the second.
    turns = [{p: [text] for p, text in enumerate(texts)} for texts in zip(*asked, strict=True)]
    scores["cider"] = np.mean([Cider().compute_score(dict(enumerate(human)), turn)[0] for turn in turns])
    best = [max(Rouge().calc_score([q], [h]) for q in asked[p]) for p in range(len(human)) for h in human[p]]
    return {name: 100 * score for name, score in {**scores, "recall": np.mean(best)}.items()}


def assert_agrees(asked, human):
    scorer = Scorer(example(p, texts) for p, texts in enumerate(human))
    values = scorer.score(predicted(p, texts) for p, texts in enumerate(asked)).values
    expected = reference_scores(asked, human)
    assert {name: values[name] for name in expected} == pytest.approx(expected, abs=1e-6)


sentences = st.lists(st.sampled_from(["what", "is", "the", "dog", "on"]), min_size=1, max_size=8).map(
    " ".join
)
photos = st.tuples(st.lists(sentences, min_size=3, max_size=3), st.lists(sentences, min_size=1, max_size=4))


@given(st.lists(photos, min_size=1, max_size=5))
def test_scores_equal_pycocoevalcaps(photos):
    assert_agrees([asked for asked, _ in photos], [human for _, human in photos])


def test_scores_equal_pycocoevalcaps_on_peoples_questions(shared_data):
    examples = read_dataset(shared_data / "coco-questions", split="val").examples[:150]
    human = [[" ".join(scored_words(q.text)) for q in example.questions] for example in examples]
    assert_agrees(human[1:] + human[:1], human)


@pytest.mark.parametrize(
    ("question", "ghost", "specific", "yes_no"),
    [
        ("What is the woman's dog chasing?", 100, 100, 0),
        ("Are the hot dogs cooked?", 0, 100, 100),
        ("Is there a zebra?", 0, 0, 100),
        ("Is the sofa red or orange?", 100, 0, 0),
        ("How many oranges are there?", 100, 0, 0),
        ("What is the weather like?", 0, 0, 0),
    ],
)
def test_objects_that_a_question_names(question, ghost, specific, yes_no):
    values = Scorer([example(1, labels=["person", "hot dog"])]).score([predicted(1, [question])]).values
    assert (values["ghost"], values["specific"], values["yes_no"]) == (ghost, specific, yes_no)


def test_ghosts_are_counted_only_where_objects_are_annotated():
    rows = [predicted(key, ["What is the man doing to the valves?"]) for key in (1, 2)]
    assert "ghost" not in Scorer([example(1), example(2)]).score(rows).values
    partly = Scorer([example(1, labels=["valve"]), example(2)]).score(rows).values
    assert (partly["ghost"], partly["specific"]) == (0, 100)
    assert (
        Scorer([example(1, labels=["valve"]), example(2, labels=["pipe"])]).score(rows).values["ghost"] == 50
    )


def test_the_selector_and_the_categories():
    human = [HumanQuestion("How many dogs are there?"), HumanQuestion("Is it sound?", category="defect")]
    questions = [
        Question("How many dogs are there?", "counting", 1),
        Question("How many cats are there?", "color", 1),
        Question("What color is the dog?", "color", 1),
        Question("What sport is this?", "sport_recognition", 1),
    ]
    row = Result("/x/1.jpg", 9, 9, Meta(1, "m", {}), {}, [DetectedObject("dog", 1, (0, 0, 9, 9))], questions)
    scores = Scorer([example(1, human, ["dog", "cat"])]).score([row])
    assert scores.values["selector_precision"] == pytest.approx(100 / 3)
    assert [scores.values[name] for name in ("selector_recall", "in_category", "found")] == [50, 75, 50]
    color, counting, defect = (scores.by_category[name].values for name in ("color", "counting", "defect"))
    assert (color["per_image"], color["in_category"], color["selector_precision"]) == (2, 50, 0)
    assert counting["bleu4"] == pytest.approx(100) and counting["recall"] == pytest.approx(100)
    assert defect["selector_recall"] == 0 and "bleu4" not in defect


def test_a_system_without_categories_has_no_selector_scores():
    scores = Scorer([example(1)]).score([predicted(1, ["What color is it?", "what color is it"])])
    assert not {"selector_precision", "in_category", "found"} & scores.values.keys()
    assert scores.by_category["color"].values["distinct"] == 50


def test_a_photo_without_questions_counts_against_recall():
    scores = Scorer([example(1), example(2)]).score([predicted(1, ["Why?"]), predicted(2, [])])
    assert (scores.values["per_image"], scores.values["recall"]) == (0.5, 50)


def test_intervals_resample_photos_and_repeat():
    scorer = Scorer(example(p) for p in range(400))
    rows = [predicted(p, ["Is it?" if p % 2 else "Why?"] * 3) for p in range(400)]
    scores = scorer.score(rows, resamples=1000)
    # A share of one half among 400 photos has a standard error of 2.5, whatever the questions a photo.
    assert scores.intervals["yes_no"] == pytest.approx((45.1, 54.9), abs=0.7)
    assert scorer.score(rows[::-1], resamples=1000) == scores


def test_rows_find_their_photos():
    photos = {"c": "/here/cats/1.jpg", "d": "/here/dogs/1.jpg", "42": "/here/COCO_val2014_000000000042.jpg"}
    examples = [example(key, photo=Path(photo)) for key, photo in photos.items()]
    rows = [predicted(name, []) for name in ("C:\\there\\dogs\\1.jpg", "/there/cats/1.jpg", "42", "43.jpg")]
    assert by_example(rows, examples) == {"d": rows[0], "c": rows[1], "42": rows[2]}
    with pytest.raises(CgvqgError, match="cannot tell"):
        by_example([predicted("1.jpg", [])], examples)


@pytest.mark.parametrize(
    ("key", "photo", "asked", "matches"),
    [
        ("a/1.jpg", None, "b/1.jpg", False),
        ("a/1.jpg", "/here/a/1.jpg", "/there/b/1.jpg", False),
        ("/here/a/1.jpg", "/here/a/1.jpg", "/there/b/1.jpg", False),
        ("val/cat/1.jpg", None, "/there/train/cat/1.jpg", False),
        ("a/1.jpg", "/here/a/1.jpg", "C:\\there\\A\\1.png", True),
        ("a/1.jpg", None, "1.jpg", True),
        ("1", "/here/photos/1.jpg", "/there/images/1.jpg", True),
        ("val2014/COCO_val2014_000000000001.jpg", None, "/flat/000000000001.jpg", True),
    ],
)
def test_folders_must_agree_where_the_data_has_them(key, photo, asked, matches):
    assert bool(by_example([predicted(asked, [])], [example(key, photo=photo and Path(photo))])) == matches


def test_bytes_decide_where_they_are_at_hand(tmp_path):
    for name, content in {"a": b"ours", "b": b"other", "copy": b"ours"}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "1.jpg").write_bytes(content)
    examples = [example("1.jpg", photo=tmp_path / "a/1.jpg")]
    assert not by_example([Prediction(str(tmp_path / "b/1.jpg"))], examples)
    assert by_example([Prediction(str(tmp_path / "copy/1.jpg"))], examples)
    assert not by_example([Prediction(str(tmp_path / "a/1.jpg"), digest="0" * 64)], examples)
    assert by_example([Prediction("/gone/1.jpg", digest=hashlib.sha256(b"ours").hexdigest())], examples)


def test_repeated_file_names_are_matched_in_linear_time():
    examples = [example(f"case{n}/image.jpg", photo=Path(f"/here/case{n}/image.jpg")) for n in range(3000)]
    rows = [Prediction(f"/there/case{n}/image.jpg") for n in range(6000)]
    start = time.process_time()
    assert by_example(rows, examples) == {each.key: row for each, row in zip(examples, rows, strict=False)}
    assert time.process_time() - start < 5  # comparing every pair takes minutes
