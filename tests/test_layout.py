"""The folders show the data's path."""

import re
from pathlib import Path

import pytest

import cgvqg

PACKAGE = Path(cgvqg.__file__).parent
LINE = ["images", "vision", "scene", "questions", "answers", "exports"]
ABOVE = ["pipeline", "batch", "web", "cli", "datasets", "training", "evaluation"]


def imported_by(*files):
    pattern = r"^\s*(?:from cgvqg\.|import cgvqg\.|from cgvqg import )(\w+)"
    return {name for file in files for name in re.findall(pattern, file.read_text("utf-8"), re.MULTILINE)}


@pytest.mark.parametrize("stage", LINE)
def test_a_stage_imports_nothing_that_comes_after_it(stage):
    imported = imported_by(*(PACKAGE / stage).rglob("*.py"))
    assert imported and not imported & {*LINE[LINE.index(stage) + 1 :], *ABOVE}


def test_the_pipeline_imports_nothing_above_the_path():
    imported = imported_by(PACKAGE / "pipeline.py", PACKAGE / "request.py")
    assert "scene" in imported and not imported & set(ABOVE)
