"""The folders show the data's path."""

import re
from pathlib import Path

import pytest

import cgvqg

LINE = ["images", "vision", "questions", "answers", "exports"]
ABOVE = ["pipeline", "batch", "web", "cli", "datasets", "training", "evaluation"]


@pytest.mark.parametrize("stage", LINE)
def test_a_stage_imports_nothing_that_comes_after_it(stage):
    files = Path(cgvqg.__file__).with_name(stage).rglob("*.py")
    imported = {name for file in files for name in re.findall(r"from cgvqg\.(\w+)", file.read_text("utf-8"))}
    assert imported and not imported & {*LINE[LINE.index(stage) + 1 :], *ABOVE}
