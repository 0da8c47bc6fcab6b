"""The pupils' worksheet: one HTML page that needs no other file, and holds no answer, box or file name."""

from base64 import b64encode
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from cgvqg.exports.choices import choices
from cgvqg.exports.photos import for_screen, with_copies
from cgvqg.exports.spool import Item, Part
from cgvqg.exports.text import as_html
from cgvqg.results.rows import Question

OPENING = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
<body class="{kind}">
<header><h1>{title}</h1>{below}</header>
"""
MAX_UNBROKEN = 7  # questions that surely fit on a page below the title


def write(part: Part, target: Path) -> None:
    sections = (
        section(item, copy, [_question(part, item, question) for question in item.row.questions])
        for item, copy in with_copies(part, for_screen)
    )
    write_page(
        target, "sheet", part.title, '<p class="pupil"><span>Name</span><span>Date</span></p>', sections
    )


def write_page(target: Path, kind: str, title: str, below: str, sections: Iterable[str]) -> None:
    style = files("cgvqg.exports.writers").joinpath("worksheet.css").read_text(encoding="utf-8")
    with target.open("w", encoding="utf-8") as file:
        file.write(OPENING.format(kind=kind, title=as_html(title), below=below, style=style))
        file.writelines(sections)
        file.write("</body>\n</html>\n")


def section(item: Item, copy: bytes, entries: list[str], caption: str = "") -> str:
    image = f'<img alt="Photo {item.number}" src="data:image/jpeg;base64,{b64encode(copy).decode()}">'
    kind = "long" if len(entries) > MAX_UNBROKEN or item.number == 1 else "short"
    return (
        f'<section class="{kind}">\n<figure>{image}</figure>\n<div><h2>Photo {item.number}{caption}</h2>'
        f'<ol start="{item.first_question}">{"".join(f"<li>{entry}</li>" for entry in entries)}</ol></div>\n'
        "</section>\n"
    )


def _question(part: Part, item: Item, question: Question) -> str:
    offered = choices(item, question) if part.style.multiple_choice else None
    if offered is None:
        return f'{as_html(question.text)}<div class="line"></div>'
    options = "".join(f"<span><b>{letter}</b> {as_html(text)}</span>" for letter, text in offered.lettered())
    return f'{as_html(question.text)}<div class="options">{options}</div>'
