"""Each format, opened by what it is made for."""

import base64
import csv
import io
import json
import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from cgvqg.datasets import read_dataset
from cgvqg.exports import Style, export

SIZES = [(451, 300), (600, 400), (512, 512)]


def test_llava_has_the_documented_layout(rows, tmp_path):
    summary = export(lambda: rows, "llava", tmp_path / "llava.json")
    samples = json.loads((tmp_path / "llava.json").read_text())
    assert (summary.questions, summary.unanswered) == (5, 1)
    assert len({sample["id"] for sample in samples}) == 3
    assert all(Path(sample["image"]).is_file() for sample in samples)
    assert samples[0]["conversations"] == [
        {"from": "human", "value": "<image>\nWhat color is the cat?"},
        {"from": "gpt", "value": "brown"},
        {"from": "human", "value": "Is it <b>big</b> & fat?"},
        {"from": "gpt", "value": "no"},
    ]


def test_llava_has_one_image_token_and_can_give_relative_paths(rows, make_row, tmp_path):
    row = make_row(rows[0].image, ("What is <image>?", "<image>"))
    export(lambda: [row], "llava", tmp_path / "llava.json", relative_to=tmp_path / "photos")
    text = (tmp_path / "llava.json").read_text()
    assert text.count("<image>") == 1
    assert json.loads(text)[0]["image"] == "a/1.jpg"


def test_messages_load_in_datasets_and_feed_smolvlm(rows, tmp_path):
    from datasets import load_dataset
    from transformers import AutoProcessor

    export(lambda: rows, "messages", tmp_path / "chat", split="0.3")
    splits = load_dataset(str(tmp_path / "chat"), cache_dir=str(tmp_path / "hf"))
    assert splits.num_rows == {"train": 2, "validation": 1}
    loaded = {row["images"][0].size: row for split in splits.values() for row in split}
    assert sorted(loaded) == sorted(SIZES)
    row = loaded[600, 400]
    assert sorted(row) == ["images", "messages"]

    processor = AutoProcessor.from_pretrained("HuggingFaceTB/SmolVLM-256M-Instruct", do_image_splitting=False)
    batch = processor(text=processor.apply_chat_template(row["messages"]), images=row["images"])
    text = processor.decode(batch["input_ids"][0])
    assert "<image>" in text
    assert "What is in the café's cup?<end_of_utterance>\nAssistant: café crème" in text


@pytest.mark.parametrize("split", [None, "0.3"])
def test_training_reads_vqa_back(rows, tmp_path, split):
    export(lambda: rows, "vqa", tmp_path / "vqa", split=split)
    examples = list(read_dataset(tmp_path / "vqa"))
    if split:
        assert len(examples) == 2
        examples += read_dataset(tmp_path / "vqa", split="val")
    read = {Image.open(e.photo).size: [(q.text, q.answer, q.category) for q in e.questions] for e in examples}
    assert read == {
        (row.width, row.height): [(q.text, q.answer.text, q.category) for q in row.questions if q.answer]
        for row in rows
    }


def test_vqa_ids_are_unique_across_splits_and_match_annotations(rows, tmp_path):
    export(lambda: rows, "vqa", tmp_path / "vqa", split="34/33/33")
    questions, annotations = (
        [
            entry
            for path in sorted(tmp_path.glob(f"vqa/*_{key}.json"))
            for entry in json.loads(path.read_text())[key]
        ]
        for key in ("questions", "annotations")
    )
    assert sorted(question["question_id"] for question in questions) == [1, 2, 3, 4, 5]
    assert [q["question_id"] for q in questions] == [a["question_id"] for a in annotations]
    assert {a["answer_type"] for a in annotations} == {"yes/no", "number", "other"}


def test_label_studio_accepts_config_tasks_and_predictions(rows, tmp_path):
    from label_studio_sdk.label_interface import LabelInterface

    export(lambda: rows, "label-studio", tmp_path / "review")
    interface = LabelInterface((tmp_path / "review/config.xml").read_text())
    interface.validate()
    tasks = json.loads((tmp_path / "review/tasks.json").read_text())
    for task, size in zip(tasks, SIZES, strict=True):
        assert interface.validate_task({"data": task["data"]})  # the SDK's call breaks on `predictions`
        assert interface.validate_prediction(task["predictions"][0])
        assert Image.open(tmp_path / "review" / task["data"]["image"].partition("?d=")[2]).size == size
    box, answer, _ = tasks[0]["predictions"][0]["result"]
    assert [round(box["value"][key]) for key in ("x", "y", "width", "height")] == [10, 10, 40, 40]
    assert answer["value"] == {"text": ["brown"]}
    assert tasks[0]["data"]["question3"] == "Why?"

    box["value"]["rectanglelabels"] = ["not in the config"]
    assert not interface.validate_prediction(tasks[0]["predictions"][0])


def test_anki_imports_twice_without_duplicates(rows, make_row, tmp_path):
    from anki.collection import Collection, ImportAnkiPackageRequest

    rows.append(make_row(rows[0].image, ("[sound:x.mp3] \x1f {{Answer}}?", "[latex]x[/latex]")))
    collection = Collection(str(tmp_path / "collection.anki2"))
    try:
        for images in (None, tmp_path / "moved"):
            if images:
                (tmp_path / "photos").rename(images)
            export(lambda: rows, "anki", tmp_path / "Holiday.apkg", images=images)
            collection.import_anki_package(
                ImportAnkiPackageRequest(package_path=str(tmp_path / "Holiday.apkg"))
            )
            assert (collection.note_count(), len(collection.find_cards("deck:Holiday"))) == (6, 6)
        media = sorted(Image.open(path).size for path in Path(collection.media.dir()).iterdir())
        assert media == sorted(SIZES)
        assert not collection.media.check().missing
        cards = [collection.get_card(card) for card in collection.find_cards("")]
        assert any("Is it &lt;b&gt;big" in card.question() for card in cards)
        assert any("café crème" in card.answer() and "crème" not in card.question() for card in cards)
        assert not any(card.question_av_tags() for card in cards)
    finally:
        collection.close()


def test_two_decks_on_the_same_photos_stay_apart(rows, tmp_path):
    from anki.collection import Collection, ImportAnkiPackageRequest

    collection = Collection(str(tmp_path / "collection.anki2"))
    try:
        for title in ("Monday", "Friday"):
            export(lambda: rows, "anki", tmp_path / "deck.apkg", style=Style(title))
            collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(tmp_path / "deck.apkg")))
        assert [len(collection.find_cards(f"deck:{title}")) for title in ("Monday", "Friday")] == [5, 5]
    finally:
        collection.close()


def test_moodle_has_the_documented_layout(rows, tmp_path):
    export(lambda: rows, "moodle", tmp_path / "quiz.xml")
    assert (tmp_path / "quiz.xml").read_bytes().startswith(b"<?xml")
    quiz = ElementTree.parse(tmp_path / "quiz.xml").getroot()
    assert quiz.tag == "quiz"
    right = []
    for question in quiz:
        assert question.findtext("name/text")
        file = question.find("questiontext/file")
        assert f'src="@@PLUGINFILE@@/{file.get("name")}"' in question.findtext("questiontext/text")
        assert Image.open(io.BytesIO(base64.b64decode(file.text))).size in SIZES
        options = [answer.findtext("text") for answer in question.findall("answer")]
        assert len(set(options)) == len(options) >= 2
        right.append(question.findtext("answer[@fraction='100']/text"))
    assert right == ["brown", "no", "café crème", "1", "orange"]
    assert "&lt;b&gt;big" in quiz[1].findtext("questiontext/text")


def test_csv_keeps_accents_runs_nothing_and_needs_no_photos(make_row, tmp_path):
    formulas = ["=1+1", "+1", "-1+2", "@SUM(A1)", "\uff1d1"]
    row = make_row(
        "=gone.jpg", ("Où est le café?", None), ("a;=1", " =2"), *((text, text) for text in formulas)
    )
    export(lambda: [row], "csv", tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        accents, semicolon, *others = csv.DictReader(file)
    assert (accents["image"], accents["question"], accents["answer"]) == ("'=gone.jpg", "Où est le café?", "")
    assert (semicolon["question"], semicolon["answer"]) == ("a;'=1", "'=2")
    assert [(line["question"], line["answer"]) for line in others] == [(f"'{f}", f"'{f}") for f in formulas]


@pytest.mark.parametrize("to", ["messages", "vqa", "label-studio", "anki", "moodle", "html"])
def test_embedded_photos_are_upright_and_lose_their_place(rows, tmp_path, to):
    assert Path(rows[0].image).read_bytes().count(b"Secret Harbour") == 4
    out = tmp_path / "out"
    export(lambda: rows, to, out)
    if out.is_dir():
        photos = [path.read_bytes() for path in out.rglob("*.jpg")]
    elif to == "anki":
        with zipfile.ZipFile(out) as package:
            photos = [package.read(name) for name in "012"]
    else:
        photos = [
            base64.b64decode(text) for text in re.findall(r'base64(?:,|">)([^"<]+)', out.read_text("utf-8"))
        ]
    assert {Image.open(io.BytesIO(photo)).size for photo in photos} == set(SIZES)
    assert not any(b"Secret" in photo or b"Exif" in photo for photo in photos)
