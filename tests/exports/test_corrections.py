"""Our CSV and Label Studio's export, read back as rows."""

import csv
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgvqg.corrections import read_rows
from cgvqg.errors import CgvqgError
from cgvqg.exports import export
from cgvqg.results.rows import Answer, DetectedObject


@pytest.fixture
def table(rows, tmp_path):
    rows[0].questions[0] = replace(
        rows[0].questions[0], options=["red", "brown"], level="easy", steps=["So."]
    )
    export(lambda: rows, "csv", tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def saved(lines, path, delimiter=",", encoding="utf-8"):
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(max(lines, key=len)), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(lines)
    return list(read_rows(path))


@pytest.mark.parametrize(("delimiter", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")])
def test_a_table_that_was_only_saved_gives_the_same_rows(rows, table, tmp_path, delimiter, encoding):
    for line in table:
        line["confidence"] = line["confidence"].replace(".", ",")
    table.append({"image": "Total", "score": "4,2"})
    assert saved(table, tmp_path / "t.csv", delimiter, encoding) == [replace(r, categories={}) for r in rows]


def test_edits_come_back(rows, table, tmp_path):
    color, _, why, drink, cups, suit = table
    color["answer"], why["answer"], suit["options"] = "ginger", "for fun", "orange|green"
    drink["question"], drink["answer"] = "How many spoons are there?", "1"
    added = {"image": suit["image"], "question": "Is there a flag?", "answer": "yes"}
    suit_row, cat, cup = saved([added, color, drink, suit, why, {**cups, "question": ""}], tmp_path / "t.csv")
    assert [(q.answer, q.steps) for q in cat.questions] == [
        (Answer("ginger", 1), []),
        (Answer("for fun", 1), []),
    ]
    assert [(q.category, q.aspect, q.objects) for q in cup.questions] == [("counting", None, [0])]
    assert [(q.category, q.options) for q in suit_row.questions] == [
        ("object_presence", []),
        ("color", ["orange", "green"]),
    ]
    assert export(lambda: [suit_row, cat, cup], "vqa", tmp_path / "vqa").questions == 5


def test_a_table_from_before_records_gets_its_sizes_from_the_photos(table, tmp_path):
    old = saved([dict(list(line.items())[:7]) for line in table], tmp_path / "t.csv")
    assert old[0].questions[0].answer == Answer("brown", 0.9)
    export(lambda: old, "jsonl", tmp_path / "rows.jsonl")
    assert [row.width for row in read_rows(tmp_path / "rows.jsonl")] == [451, 600, 512]


@given(st.text("=+-@;,'\"\t aé", min_size=1).map(str.strip).filter(bool))
def test_any_text_survives(make_row, tmp_path_factory, text):
    path = tmp_path_factory.mktemp("text") / "t.csv"
    export(lambda: [make_row("a.jpg", (text, text))], "csv", path)
    ((question,),) = (row.questions for row in read_rows(path))
    assert (question.text, question.answer) == (text, Answer(text, 0.9))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"level": "tough"}, "the level is 'tough'"),
        ({"cgvqg": "{"}, "its 'cgvqg' has been changed"),
        ({"cgvqg": "", "image": ""}, "it names no photo"),
        ({"cgvqg": "", "confidence": "high"}, "the confidence is 'high'"),
    ],
)
def test_a_bad_line_is_named(table, tmp_path, change, message):
    table[1] |= change
    with pytest.raises(CgvqgError, match=rf"t\.csv, line 3: {message}"):
        saved(table, tmp_path / "t.csv")


def test_rows_under_any_name_are_rows_and_a_workbook_is_explained(rows, results, tmp_path):
    assert list(read_rows(results.rename(tmp_path / "rows.csv"))) == rows
    with pytest.raises(CgvqgError, match="save it from the spreadsheet as CSV"):
        read_rows(tmp_path / "rows.xlsx")


@pytest.fixture
def tasks(rows, tmp_path):
    """As Label Studio exports them once each prediction has been submitted as it stood."""
    export(lambda: rows, "label-studio", tmp_path / "review")
    tasks = json.loads((tmp_path / "review/tasks.json").read_text())
    return [{"id": 7, "data": t["data"], "annotations": t["predictions"], "predictions": [1]} for t in tasks]


def read(tasks, path):
    path.write_text(json.dumps(tasks))
    return list(read_rows(path))


def test_a_review_comes_back(rows, tasks, tmp_path):
    box, color, _ = regions = tasks[0]["annotations"][0]["result"]
    box["value"]["rectanglelabels"], color["value"]["text"] = ["kitten"], ["ginger"]
    regions += [
        {"from_name": "drop2", "value": {"choices": ["Leave out the question above"]}},
        {"from_name": "wording3", "value": {"text": ["How many ears?"]}},
    ]
    del tasks[1]["annotations"][0]["result"][:2]
    tasks[2]["annotations"] = [{"result": [], "was_cancelled": True}]
    cat, cup, suit = read(tasks, tmp_path / "project-1.json")
    assert cat.objects == [DetectedObject("kitten", 1, rows[0].objects[0].box)]
    assert [(q.text, q.answer) for q in cat.questions] == [
        ("What color is the cat?", Answer("ginger", 1)),
        ("How many ears?", None),
    ]
    assert [(q.objects, q.answer) for q in cup.questions] == [([], None), ([], Answer("1", 1))]
    assert suit == rows[2]


def test_a_task_that_opened_empty_keeps_what_the_reviewer_never_saw(rows, tasks, tmp_path):
    tasks[0]["annotations"] = [{"result": [{"id": "x9", "from_name": "answer3", "value": {"text": ["fun"]}}]}]
    tasks[1]["annotations"] = [{"result": [], "parent_prediction": 1}]
    cat, cup, _ = read(tasks, tmp_path / "project-1.json")
    assert (cat.objects, cat.questions[:2]) == (rows[0].objects, rows[0].questions[:2])
    assert cat.questions[2].answer == Answer("fun", 1)
    assert (cup.objects, [question.answer for question in cup.questions]) == ([], [None, None])


def test_tasks_from_before_records_use_the_exports_copies(tasks, tmp_path):
    for task in tasks:
        del task["data"]["cgvqg"]
    old = read(tasks, tmp_path / "project-1.json")
    assert export(lambda: old, "vqa", tmp_path / "vqa", images=tmp_path / "review").questions == 5


@pytest.mark.parametrize(
    ("tasks", "message"), [([{"image": "a"}], "JSON-MIN"), ([{"data": {}}], "task 1: it does")]
)
def test_other_exports_are_explained(tmp_path, tasks, message):
    with pytest.raises(CgvqgError, match=rf"other\.json.*{message}"):
        read(tasks, tmp_path / "other.json")
