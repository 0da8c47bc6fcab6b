import csv
import gzip
import hashlib
import io
import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgvqg.datasets import read_dataset, splits
from cgvqg.datasets.examples import AnnotatedObject, HumanQuestion
from cgvqg.errors import CgvqgError, UsageError
from cgvqg.results.rows import Answer, DetectedObject, Meta, Question, Result

CLEAN = """image,question,answer,category
a.jpg,"Is the café open, or shut?",open,Shop state
b.png,How many cups are there?,2,counting
a.jpg,What is on the sign?,,
"""
EXPECTED = {
    "a.jpg": [
        HumanQuestion("Is the café open, or shut?", "open", "Shop state"),
        HumanQuestion("What is on the sign?"),
    ],
    "b.png": [HumanQuestion("How many cups are there?", "2", "counting")],
}


@pytest.fixture
def folder(tmp_path):
    touch(tmp_path, "a.jpg", "b.png")
    return tmp_path


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def read(folder, content, name="data.csv", **options):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_dataset(folder / name, **options)


def by_photo(dataset):
    return {example.photo.name: example.questions for example in dataset}


def separated(separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(csv.reader(io.StringIO(CLEAN)))
    return out.getvalue()


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


SAVED_AS = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "pasted spaces": CLEAN.replace("on the", "on\u00a0 the"),
    "old mac": CLEAN.replace("\n", "\r"),
    "excel's unicode text": separated("\t").encode("utf-16"),
    "semicolons": "sep=;\n" + separated(";"),
    "title": "Our questions, spring\n,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "headings": CLEAN.replace("image,question,answer", "File Name, QUESTION ,Answer"),
    "header again": CLEAN.replace("b.png", "image,question,answer,category\nb.png"),
    "no extensions": CLEAN.replace("image", "image_id").replace("a.jpg", "a", 1).replace(".png", ""),
    "other case": CLEAN.replace("b.png", "B.PNG").replace("counting", "Counting "),
    "a huge note": CLEAN.replace("category", "category,note").replace("state", "state," + "x" * 200_000),
    "a note of many lines": CLEAN.replace("category", "category,note").replace(
        "state", 'state,"' + "a, b, c, d, e, f\n" * 20_000 + '"'
    ),
    "short row": CLEAN.replace("sign?,,", "sign?"),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(folder, way):
    assert by_photo(read(folder, SAVED_AS[way])) == EXPECTED


@given(
    st.lists(
        st.text(st.characters(categories=["L", "N", "P", "Zs"]), min_size=1).filter(str.strip), min_size=1
    )
)
def test_any_question_survives_a_csv_file(tmp_path_factory, questions):
    folder, out = tmp_path_factory.mktemp("any"), io.StringIO()
    csv.writer(out).writerows([("image", "question"), *(("a", question) for question in questions)])
    (example,) = read(folder, out.getvalue(), need_photos=False)
    assert [question.text for question in example.questions] == [" ".join(q.split()) for q in questions]


def test_json_lines_table(folder):
    rows = jsonl(
        {"Image": "a", "Question": "Is it red?", "Answer": True},
        {"Image": "b", "Question": "How many?", "Answer": 2.0, "category": None},
    )
    assert by_photo(read(folder, gzip.compress(rows.encode()), "data.jsonl.gz")) == {
        "a.jpg": [HumanQuestion("Is it red?", "yes")],
        "b.png": [HumanQuestion("How many?", "2")],
    }


def test_spellings_of_a_category_are_one(folder):
    table = "image,question,category\na,A?,Weld defect\na,B?,weld_defect\na,C?,Object Presence\n"
    (example,) = read(folder, table)
    assert [q.category for q in example.questions] == ["Weld defect", "Weld defect", "object_presence"]


def test_names_are_relative_to_images_and_keep_their_folders(tmp_path):
    touch(tmp_path, "far/cats/1.jpg", "far/dogs/1.jpg", "far/scan.v2.jpg")
    table = "image,question\ncats/1,A?\ndogs\\1.jpg,B?\nscan.v2,C?\nbirds/1.jpg,D?\n"
    dataset = read(tmp_path, table, images=tmp_path / "far")
    found = [example.photo.relative_to(tmp_path / "far").as_posix() for example in dataset]
    assert found == ["cats/1.jpg", "dogs/1.jpg", "scan.v2.jpg"]


def test_the_report_says_what_was_skipped_and_why(folder):
    touch(folder, "twin.jpg", "twin.png")
    dataset = read(folder, f"image,question\na,Kept?\ngone,A?\ngone,B?\ntwin,C?\nb,\n,D?\nb,{'x' * 1001}\n")
    report = str(dataset.report)
    assert len(dataset) == 1
    assert "read 1 question (0 with an answer) about 1 image " in report
    assert "skipped 2: the photo was not found" in report and "(first: gone)" in report
    for reason in (
        "several photos fit",
        "the question is empty",
        "the row names no image",
        "the question is longer",
    ):
        assert f"skipped 1: {reason}" in report


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("d.csv", "", "is empty"),
        ("d.csv", "photo,text\na,B?\n", "no header with a column 'question'"),
        ("d.csv", "image,question,Question\na,B?,C?\n", "two columns"),
        ("d.csv", "image,question\na,Red, or blue?\n", "line 2: more cells"),
        ("d.csv", 'image,question\na,"Is it red?\nb,Is it blue?\n', "line 2: a quotation mark"),
        ("d.csv", 'image,question,answer\na,Red?,"yes\nb,Blue?,no\n', "line 2: a quotation mark"),
        ("d.csv", 'image,question,note\na,Red?,"5 inch\nb,Blue?,no\n', "line 2: a quotation mark"),
        ("d.csv", "image,question\ngone,Why?\n", "nothing to use"),
        ("d.xlsx", "PK", "save a spreadsheet as CSV"),
        ("d.jsonl", '{"image": "a", "question": "A?"}\n{"image": ', "line 2: not JSON"),
        ("d.jsonl", "[" * 100_000, "line 1: not JSON"),
        ("d.jsonl", '{"question": "A?"}', "line 1: it has no 'image'"),
        ("d.jsonl", '{"image": "a", "questions": "A?"}', "must be a list"),
        (
            "d.jsonl",
            '{"image": "a", "questions": [], "objects": [{"label": "x", "box": [1, 2, 30, 40]}]}',
            "width",
        ),
        ("d.jsonl", jsonl(*({"image_id": 1, "file_name": n, "questions": []} for n in "ab")), "both a and b"),
        ("d.jsonl.gz", gzip.compress(b"{}" * 99)[:-9], "ended before"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_are_refused_by_name_and_cause(folder, name, content, message):
    with pytest.raises(CgvqgError, match=message) as error:
        read(folder, content, name)
    assert name in str(error.value)


def test_our_layout(folder):
    dog = {"label": "dog", "box": [0.1, 0.2, 0.3, 0.4]}
    asked = [{"question": "Why?", "answer": None, "source": "vqa1"}]
    (folder / "val.jsonl").write_text(jsonl({"image_id": 9, "file_name": "b.png", "questions": asked}))
    (folder / "train.jsonl").write_text(
        jsonl(
            {"image_id": 1, "file_name": "a.jpg", "objects": [], "questions": asked},
            {"image_id": 2, "file_name": None, "objects": [dog], "questions": asked},
            {"image_id": 3, "file_name": None, "objects": [], "questions": asked},
        )
    )
    assert splits(folder) == ["train", "val"] and splits(folder / "val.jsonl") == []
    assert [(e.key, e.photo, e.objects) for e in read_dataset(folder)] == [
        ("1", folder / "a.jpg", None),
        ("2", None, [AnnotatedObject("dog", (0.1, 0.2, 0.3, 0.4))]),
    ]
    assert [example.key for example in read_dataset(folder, split="val")] == ["9"]
    with pytest.raises(UsageError, match="only train, val"):
        read_dataset(folder, split="test")
    with pytest.raises(UsageError, match="no splits"):
        read_dataset(folder / "train.jsonl", split="val")


def test_no_file_of_a_folder_is_passed_over_for_another(folder):
    for name in ("set.train.csv", "set.val.csv"):
        (folder / name).write_text(CLEAN)
    assert splits(folder) == ["train", "val"]
    assert read_dataset(folder).report.source == folder / "set.train.csv"
    (folder / "train.tsv").write_text(CLEAN)
    with pytest.raises(UsageError, match=r"both set\.train\.csv and train\.tsv"):
        read_dataset(folder)
    assert read_dataset(folder, split="val").report.source == folder / "set.val.csv"


def result_row(image, content=None):
    question = Question("What is the dog doing?", "activity_recognition", 0.7, [0], Answer("running", 0.9))
    dog = DetectedObject("dog", 0.9, (20, 10, 100, 50))
    return (
        Result(
            image,
            200,
            100,
            Meta(1, "m", {}),
            {},
            [dog],
            [question],
            content and hashlib.sha256(content).hexdigest(),
        ).to_json()
        + "\n"
    )


def test_result_rows_whose_photos_have_moved(folder):
    (example,) = read(folder, result_row("/old/place/a.jpg"), "results.jsonl", images=folder)
    assert example.photo == folder / "a.jpg"
    assert example.objects == [AnnotatedObject("dog", (0.1, 0.1, 0.5, 0.5))]
    assert example.questions == [HumanQuestion("What is the dog doing?", "running", "activity_recognition")]
    assert "1 photo not found" in str(read_dataset(folder / "results.jsonl").report)


def test_two_moved_photos_are_not_taken_for_one(folder):
    with pytest.raises(CgvqgError, match=r"/cats/a\.jpg"):
        read(folder, result_row("/cats/a.jpg") + result_row("/dogs/a.jpg"), "results.jsonl", images=folder)


def test_a_result_row_is_never_paired_with_another_photo(folder):
    (folder / "a.jpg").write_bytes(b"new")
    old, new = (result_row(str(folder / "a.jpg"), content) for content in (b"old", b"new"))
    for rows in (old + new.replace("running", "sitting"), new.replace("running", "sitting") + old):
        dataset = read(folder, rows, "results.jsonl")
        assert [question.answer for example in dataset for question in example.questions] == ["sitting"]
        assert "skipped 1: the photo is not the one that was asked about" in str(dataset.report)
    touch(folder, "backup/a.jpg")
    (folder / "backup/a.jpg").write_bytes(b"old")
    (example,) = read(folder, old, "results.jsonl", images=folder / "backup")
    assert example.photo == folder / "backup/a.jpg"


@pytest.mark.parametrize(("name", "pack"), [("d.csv", bytes), ("d.csv.gz", gzip.compress)])
def test_a_small_table_takes_little_memory(folder, name, pack):
    tracemalloc.start()
    read(folder, pack(CLEAN.encode()), name)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20 * 2**20


def test_real_data(shared_data):
    dataset = read_dataset(shared_data / "coco-questions", split="test")
    assert (len(dataset), dataset.report.questions, dataset.report.with_photo) == (500, 1500, 500)
