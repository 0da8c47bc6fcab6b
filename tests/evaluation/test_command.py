import json
import shutil
import subprocess
import sys

import pytest

from cgvqg.evaluation.systems import BLIND_QUESTIONS
from cgvqg.text.labelling.categorize import categorize

HUMAN = {
    "cat": "What color is the cat?",
    "coffee": "What is in the cup?",
    "astronaut": "Is the woman smiling?",
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "data.csv").write_text("image,question\n" + "".join(f"{n},{q}\n" for n, q in HUMAN.items()))
    return tmp_path


def evaluate(folder, *arguments):
    command = [sys.executable, "-X", "importtime", "-m", "cgvqg", "eval", "data.csv", *map(str, arguments)]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert "torch" not in result.stderr.split() and "pycocoevalcap" not in result.stderr.split()
    assert "Traceback" not in result.stderr
    return result


def write_rows(path, names):
    rows = [
        {"image": f"/elsewhere/{name}.jpg", "questions": [HUMAN.get(name, "A?"), "Why?"]} for name in names
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def test_predictions_are_compared_on_the_photos_that_all_have(folder):
    write_rows(folder / "ours.jsonl", [*HUMAN, "stranger"])
    (folder / "theirs.csv").write_text("image;question\ncat;Who?\ncoffee;Who?\ncat;When?\n")
    files = ["--predictions", "ours.jsonl", "--predictions", "theirs.csv"]
    result = evaluate(folder, *files, "-n", 1, "--json", "report.json")
    assert result.returncode == 0
    assert "left out 1 photo not in" in result.stderr and "2 of the 3 images" in result.stderr

    report = json.loads((folder / "report.json").read_text())
    equal, own = report["equal"]["systems"], report["selector"]["systems"]
    assert list(equal) == ["ours.jsonl", "theirs.csv", "blind"]
    assert [system["scores"]["per_image"] for system in (*equal.values(), *own.values())] == [1, 1, 1, 2, 1.5]
    assert (equal["ours.jsonl"]["scores"]["bleu4"], equal["theirs.csv"]["scores"]["bleu4"]) == (100, 0)
    assert equal["ours.jsonl"]["intervals"]["bleu4"] == [100, 100]
    assert equal["ours.jsonl"]["by_category"]["color"]["scores"]["per_image"] == 0.5
    assert "photos:2|references:1.0|" in report["equal"]["signature"]
    assert report["equal"]["signature"] in result.stdout and "100.0 [100.0, 100.0]" in result.stdout
    assert "ghost" not in result.stdout
    assert evaluate(folder, *files, "--json", "report.json").returncode == 0


@pytest.mark.parametrize(
    ("names", "options", "status", "message"),
    [
        (["stranger"], [], 1, "(1 row read)"),
        (["cat", "cat"], [], 1, "line 2: a second row"),
        (["cat"], ["--json", "ours.jsonl"], 2, "not a report"),
    ],
)
def test_mistakes_are_named(folder, names, options, status, message):
    write_rows(folder / "ours.jsonl", names)
    result = evaluate(folder, "--predictions", "ours.jsonl", *options)
    assert (result.returncode, result.stdout) == (status, "") and message in result.stderr


def test_the_bundled_model_is_run_in_both_modes_past_a_broken_photo(folder, examples):
    for name in ("cat.jpg", "coffee.jpg"):
        shutil.copy(examples / name, folder)
    (folder / "astronaut.jpg").write_text("not a photo")
    result = evaluate(folder, "-n", 3, "--json", "report.json")
    assert result.returncode == 1 and "astronaut.jpg" in result.stderr
    report = json.loads((folder / "report.json").read_text())
    ours, blind = (report["equal"]["systems"][name]["scores"] for name in ("default", "blind"))
    assert report["photos"] == 2 and ours["per_image"] == 3
    assert ours["distinct"] > blind["distinct"]
    assert "selector_recall" in report["selector"]["systems"]["default"]["scores"]


def test_blind_questions_are_of_their_stated_categories():
    assert [(text, categorize(text)) for text, _ in BLIND_QUESTIONS] == BLIND_QUESTIONS
