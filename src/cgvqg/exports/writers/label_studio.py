"""Label Studio tasks, one a photo, with boxes and answers as predictions, and the labeling config."""

from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import SubElement

from cgvqg.exports.photos import file_name, save_photos
from cgvqg.exports.records import FIELD, record
from cgvqg.exports.spool import Item, Part
from cgvqg.exports.text import writable, write_json_list
from cgvqg.results.rows import DetectedObject, Result


def write(part: Part, target: Path) -> None:
    # One config serves every split, and Label Studio wants each of its variables in every task.
    labels: set[str] = set()
    slots = 0
    for item in part.whole():
        labels.update(writable(found.label) for found in item.row.objects)
        slots = max(slots, len(item.row.questions))
    save_photos(part, target / "photos")
    (target / "config.xml").write_text(_config(sorted(labels) or ["object"], slots), encoding="utf-8")
    name = f"tasks.{part.name}.json" if part.name else "tasks.json"
    write_json_list(target / name, (_task(item, slots) for item in part))


def _config(labels: list[str], slots: int) -> str:
    view = ElementTree.Element("View")
    SubElement(view, "Image", name="image", value="$image", zoomControl="true")
    boxes = SubElement(view, "RectangleLabels", name="objects", toName="image")
    for label in labels:
        SubElement(boxes, "Label", value=label)
    for slot in range(1, slots + 1):
        question = f"question{slot}"
        SubElement(view, "Text", name=question, value=f"${question}")
        for name, hint in (("answer", "The answer"), ("wording", "A better wording, if it needs one")):
            field = {"name": f"{name}{slot}", "toName": question, "placeholder": hint}
            SubElement(view, "TextArea", field, editable="true", maxSubmissions="1")
        verdict = SubElement(view, "Choices", name=f"drop{slot}", toName=question, choice="multiple")
        SubElement(verdict, "Choice", value="Leave out the question above")
    ElementTree.indent(view)
    return ElementTree.tostring(view, encoding="unicode") + "\n"


def _task(item: Item, slots: int) -> dict[str, object]:
    row = item.row
    data = {"image": f"/data/local-files/?d=photos/{file_name(item)}", "name": writable(item.path.name)}
    data |= {f"question{slot}": "" for slot in range(1, slots + 1)} | {FIELD: record(row)}
    regions = [_box(row, index, found) for index, found in enumerate(row.objects)]
    for slot, question in enumerate(row.questions, 1):
        data[f"question{slot}"] = question.text
        if question.answer:
            regions.append(
                {
                    "id": f"answer{slot}",
                    "from_name": f"answer{slot}",
                    "to_name": f"question{slot}",
                    "type": "textarea",
                    "score": question.answer.confidence,
                    "value": {"text": [question.answer.text]},
                }
            )
    # A project fills in the predictions of only one version, and rows may come from several models.
    return {"data": data, "predictions": [{"model_version": "cgvqg", "result": regions}]}


def _box(row: Result, index: int, found: DetectedObject) -> dict[str, object]:
    sides = (row.width, row.height) * 2
    left, top, right, bottom = (
        min(max(100 * at / side, 0), 100) for at, side in zip(found.box, sides, strict=True)
    )
    place = {"x": left, "y": top, "width": right - left, "height": bottom - top, "rotation": 0}
    return {
        "id": f"object{index}",
        "from_name": "objects",
        "to_name": "image",
        "type": "rectanglelabels",
        "score": found.score,
        "original_width": row.width,
        "original_height": row.height,
        "image_rotation": 0,
        "value": {**place, "rectanglelabels": [writable(found.label)]},
    }
