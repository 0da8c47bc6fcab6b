"""Moodle XML: multiple-choice and short-answer questions, each with its photo inside."""

from base64 import b64encode
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from cgvqg.exports.choices import choices, spellings
from cgvqg.exports.photos import for_screen, with_copies
from cgvqg.exports.spool import Item, Part
from cgvqg.exports.text import as_html, writable
from cgvqg.results.rows import Question


def write(part: Part, target: Path) -> None:
    with target.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n')
        if part.style.title:
            category = Element("question", type="category")
            # A slash parts a category from its parent, unless it is doubled.
            _with_text(category, "category", f"$course$/top/{writable(part.title).replace('/', '//')}")
            file.write(tostring(category, encoding="unicode") + "\n")
        for item, copy in with_copies(part, for_screen):
            for question, answer in item.answered():
                element = _question(item, question, answer, b64encode(copy).decode())
                indent(element)
                file.write(tostring(element, encoding="unicode") + "\n")
        file.write("</quiz>\n")


def _question(item: Item, question: Question, answer: str, photo: str) -> Element:
    # Students can see this name, and the photo's own (dog.jpg) might give the answer away.
    photo_name = f"photo-{item.photo_id}.jpg"
    offered = choices(item, question)
    element = Element("question", type="multichoice" if offered else "shortanswer")
    _with_text(element, "name", f"{writable(item.path.name)}: {question.text}"[:250])
    image = f'<img src="@@PLUGINFILE@@/{photo_name}" alt="The photo in question" style="max-width: 100%">'
    body = _with_text(
        element, "questiontext", f"<p>{image}</p><p>{as_html(question.text)}</p>", format="html"
    )
    SubElement(body, "file", name=photo_name, path="/", encoding="base64").text = photo
    settings = (
        {"single": "true", "shuffleanswers": "1", "answernumbering": "abc"} if offered else {"usecase": "0"}
    )
    for tag, value in {"defaultgrade": "1", **settings}.items():
        SubElement(element, tag).text = value
    if offered:
        for index, option in enumerate(offered.options):
            fraction = "100" if index == offered.right else "0"
            _with_text(element, "answer", as_html(option), fraction=fraction, format="html")
    else:
        for spelling in spellings(answer):  # in which a bare * would match anything
            _with_text(element, "answer", spelling.replace("*", r"\*"), fraction="100", format="plain_text")
    _with_text(SubElement(element, "tags"), "tag", question.category)
    return element


def _with_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    child = SubElement(parent, tag, attributes)
    SubElement(child, "text").text = text
    return child
