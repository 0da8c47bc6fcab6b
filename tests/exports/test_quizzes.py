"""Options, Moodle's two kinds of question, and the worksheet with its key."""

import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from cgvqg.exports import Style, export

COLORS = ["red", "Brown", "blue"]


def with_options(row, options):
    return replace(row, questions=[replace(question, options=options) for question in row.questions])


def moodle(row, folder, **style):
    export(lambda: [row], "moodle", folder / "quiz.xml", style=Style(**style))
    return ElementTree.parse(folder / "quiz.xml").getroot()


@pytest.mark.parametrize(
    ("answer", "options", "kind", "right", "wrong"),
    [
        ("brown.", COLORS, "multichoice", ["Brown"], ["red", "blue"]),
        ("ginger", COLORS, "shortanswer", ["ginger", "a ginger", "the ginger"], []),
        ("Yes, they are", [], "shortanswer", ["Yes, they are", "yes"], []),
        ("No", [], "multichoice", ["no"], ["yes"]),
        ("7", [], "shortanswer", ["7", "seven"], []),  # not a count
        ("a *", ["a *", "A *"], "shortanswer", ["a \\*", "\\*", "the \\*"], []),
    ],
)
def test_options_come_from_the_row_or_there_are_none(
    rows, make_row, tmp_path, answer, options, kind, right, wrong
):
    (question,) = moodle(with_options(make_row(rows[0].image, ("What?", answer)), options), tmp_path)
    assert question.get("type") == kind
    assert [text.text for text in question.findall("answer[@fraction='100']/text")] == right
    assert [text.text for text in question.findall("answer[@fraction='0']/text")] == wrong


def test_a_count_takes_any_place_among_its_neighbors(rows, make_row, tmp_path):
    quiz = moodle(make_row(rows[0].image, *((f"How many of kind {n}?", "5") for n in range(40))), tmp_path)
    runs = {"".join(text.text for text in question.findall("answer/text")) for question in quiz}
    assert runs == {"2345", "3456", "4567", "5678"}


def test_a_title_names_moodles_category(rows, tmp_path):
    assert (
        moodle(rows[2], tmp_path, title="Class 3/4").findtext("*/category/text") == "$course$/top/Class 3//4"
    )


def test_the_pupils_file_gives_nothing_away_and_the_key_has_no_holes(rows, tmp_path):
    rows[2] = with_options(rows[2], ["green", "orange"])
    summary = export(
        lambda: rows, "html", tmp_path / "quiz.html", style=Style("Week <1>", multiple_choice=True)
    )
    assert [path.name for path in summary.paths] == ["quiz.html", "quiz.key.html"]
    sheet, key = (BeautifulSoup(path.read_text("utf-8"), "html.parser") for path in summary.paths)
    assert (sheet.h1.text, key.h1.text) == ("Week <1>", "Week <1>: answer key")
    assert [tag["src"][:16] for tag in sheet.select("[src], [href]")] == ["data:image/jpeg;"] * 3
    assert not re.search(r"crème|\bbrown\b|\.jpg|Why\?", str(sheet))
    assert [ol["start"] for ol in sheet("ol")] == [ol["start"] for ol in key("ol")] == ["1", "3", "5"]
    assert sheet("li")[1].text.startswith("Is it <b>big</b> & fat?")
    answers = [entry.b.text for entry in key("li")]
    assert answers[:3] + answers[4:] == ["brown", "B. no", "café crème", "B. orange"]
    assert answers[3].replace(".", "") in [option.text for option in sheet("li")[3]("span")]


def test_a_worksheet_with_no_answers_has_no_key(rows, make_row, tmp_path):
    export(lambda: rows, "html", tmp_path / "quiz.html")
    summary = export(lambda: [make_row(rows[0].image, ("Why?", None))], "html", tmp_path / "quiz.html")
    assert "Why?" in (tmp_path / "quiz.html").read_text("utf-8") and "There is no key" in str(summary)
    assert not (tmp_path / "quiz.key.html").exists()


def test_no_printed_page_holds_only_the_title(rows, make_row, tmp_path):
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not (chromium and shutil.which("pdftotext")):
        pytest.skip("needs Chromium and Poppler's pdftotext on PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"]).new_page()
        for count in (5, 16, 50):
            row = make_row(rows[0].image, *((f"What is thing {n}?", "a cat") for n in range(count)))
            for path in export(lambda row=row: [row, row], "html", tmp_path / "quiz.html").paths:
                page.goto(path.as_uri())
                text = subprocess.check_output(["pdftotext", "-", "-"], input=page.pdf(format="A4")).decode()
                assert all("What is thing" in sheet for sheet in text.split("\f")[:-1])
                assert text.count("What is thing") == 2 * count
