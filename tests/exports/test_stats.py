import json
import subprocess
import sys
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from cgvqg.results.rows import Answer
from cgvqg.stats import describe
from cgvqg.stats.views import as_page, as_text


def run(*arguments, cwd):
    command = [sys.executable, "-m", "cgvqg", "stats", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


def test_a_worked_example(make_row):
    rows = [
        make_row("a.jpg", ("Is this a dog?", "no"), ("Is that a dog?", "No."), ("Why?", None)),
        make_row("b.jpg", ("Is this a dog?", "no"), ("How many cups?", "1"), category="counting"),
        make_row("c.jpg", ("Is this a dog?", "yes"), ("What is it?", "cat")),
        replace(make_row("d.jpg"), questions=[], objects=[], reason="blank"),
    ]
    rows[1:3] = [replace(row, digest="same") for row in rows[1:3]]
    rows[2].questions[1] = replace(rows[2].questions[1], answer=Answer("cat", 0.25), level="hard")
    report = describe(rows)
    assert (report.photos, report.photos_with_questions, report.reasons) == (4, 3, {"blank": 1})
    assert (report.questions, report.answered, report.distinct_questions) == (7, 6, 4)
    assert (report.categories, report.levels) == ({"color": 5, "counting": 2}, {"hard": 1, "none": 6})
    assert (report.things, report.answers) == ({"cat": 3}, {"no": 3, "1": 1, "cat": 1, "yes": 1})
    assert {name: n for name, n in report.confidences.items() if n} == {"0.2-0.3": 1, "0.9-1.0": 5}
    assert (report.repeated_questions, report.repeats_within_a_photo) == ({"is the a dog": 4}, 1)
    assert (report.repeated_rows, report.repeated_photos[0].image) == (1, "b.jpg")
    assert (report.yes_no, report.guessable, report.guessable_at_best) == (66.7, 50.0, 83.3)


def test_the_command_gives_text_json_and_a_page(results, tmp_path):
    assert "6  questions, in 6 wordings" in run(results, cwd=tmp_path).stdout
    done = run(results, "--format", "json", "--html", "report.html", cwd=tmp_path)
    assert json.loads(done.stdout)["answered"] == 5
    assert "Categories" in (tmp_path / "report.html").read_text("utf-8")
    refused = run(results, "--html", results, "--force", cwd=tmp_path)
    assert (refused.returncode, "would destroy the input" in refused.stderr) == (2, True)


def test_a_damaged_line_is_named(results, tmp_path):
    results.write_text(results.read_text() + "{}\n")
    done = run(results, cwd=tmp_path)
    assert (done.returncode, "results.jsonl, line 4" in done.stderr, done.stdout) == (1, True, "")


def test_text_stays_text(make_row):
    odd = "<script>\x1b\ud800"
    report = describe([make_row(odd, (odd, odd), category=odd)] * 2)
    page = BeautifulSoup(as_page(report, odd).encode(), "html.parser")
    assert not page("script") and page.h1.text == "<script>\\x1b\\ud800"
    assert b"\x1b" not in as_text(report).encode()


@pytest.mark.parametrize("confidence", [float("nan"), float("inf"), -1])
def test_any_confidence_is_counted(make_row, confidence):
    row = make_row("a.jpg")
    row.questions[0] = replace(row.questions[0], answer=Answer("tan", confidence))
    assert sum(describe([row]).confidences.values()) == 1


def test_no_rows():
    assert describe([]).guessable is None and "0  photos" in as_text(describe([]))
