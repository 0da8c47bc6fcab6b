import hashlib
import json

import pytest
from typer.testing import CliRunner

import cgvqg
from cgvqg.cli import app
from cgvqg.datasets.examples import Example
from cgvqg.errors import CgvqgError
from cgvqg.evaluation import leaks
from cgvqg.evaluation.predictions import Prediction
from cgvqg.evaluation.systems import System
from cgvqg.results.rows import Meta, Question, Result

TEXTS = [f"What color is the {noun}?" for noun in ("cat", "cup", "sky", "bus", "hat")]


def write_results(path, texts):
    questions = [Question(text, "color", 1.0) for text in texts]
    path.write_text(Result("a.jpg", 9, 9, Meta(1, "mine", {}), {}, [], questions).to_json())


def evaluate(*arguments):
    return CliRunner().invoke(app, ["eval", *map(str, arguments)], catch_exceptions=False).stdout


def test_a_system_is_not_scored_against_its_own_output(tmp_path):
    write_results(results := tmp_path / "q.jsonl", TEXTS)
    write_results(curated := tmp_path / "curated.jsonl", [TEXTS[0], "Why?"])
    (table := tmp_path / "q.csv").write_text(
        "image,question\n" + "".join(f"a.jpg,{text}\n" for text in TEXTS)
    )
    for references in (results, curated, table):
        with pytest.raises(CgvqgError, match=r"references are the output of .*q\.jsonl itself"):
            evaluate(references, "--predictions", results)


def test_another_models_output_as_references_is_called_that(tmp_path):
    write_results(tmp_path / "q.jsonl", TEXTS)
    write_results(tmp_path / "other.jsonl", ["Why?"])
    assert leaks.MADE_BY_A_MODEL in evaluate(tmp_path / "other.jsonl", "--predictions", tmp_path / "q.jsonl")


@pytest.mark.parametrize(("recorded", "notes"), [(True, 1), (False, 0)])
def test_any_models_training_photos_are_recognized_under_any_name(tmp_path, recorded, notes):
    examples = [Example(name, tmp_path / f"{name}.jpg", None, []) for name in ("seen", "unseen")]
    for example in examples:
        example.photo.write_text(example.key)
    training = {"photos": [hashlib.sha256(b"seen").hexdigest()[:12]]} if recorded else {}
    (tmp_path / "config.json").write_text(json.dumps({"name": "mine", "training": training}))
    systems = [
        System(name, {"seen": Prediction("seen", model=f"{name}-0a1b2c")}) for name in ("mine", "miner")
    ]
    found = list(leaks.training_notes(systems, [tmp_path], examples))
    assert [note.partition(",")[0] for note in found] == ["mine was trained on 1 of these 2 photos"] * notes


def test_results_of_the_bundled_model_about_coco_get_a_note(tmp_path):
    name = cgvqg.load().name
    examples = [Example("42", tmp_path / "000000000042.jpg", None, [])]
    systems = [System("q.jsonl", {"42": Prediction("42", model=name)})]
    assert list(leaks.training_notes(systems, [], examples)) == [leaks.COCO_IN_TRAINING]
