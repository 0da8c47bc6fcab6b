import csv
import sys

import pytest
from PIL import Image, ImageOps

from cgvqg.cli import main
from cgvqg.machine import cache_folder

QUESTIONS = {
    "cat": [("What color is the cat?", ""), ("Is the cat's fur healthy?", "Vet check")],
    "coffee": [("How many cups are there?", ""), ("What color is the cup?", "")],
    "astronaut": [("What is the person holding?", ""), ("What color is the flightsuit?", "")],
}


@pytest.fixture(scope="package", autouse=True)
def cache(tmp_path_factory):
    """A cache of the tests' own, but for the vision graphs, which are slow to make."""
    folder, graphs = tmp_path_factory.mktemp("cache"), cache_folder() / "vision"
    graphs.mkdir(parents=True, exist_ok=True)
    (folder / "vision").symlink_to(graphs)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CGVQG_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="package")
def table(tmp_path_factory, examples):
    """A CSV with two questions about each of twelve photos: four crops of each bundled one."""
    folder = tmp_path_factory.mktemp("data")
    with (folder / "questions.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["image", "question", "category"])
        for name, questions in QUESTIONS.items():
            with Image.open(examples / f"{name}.jpg") as photo:
                photo.thumbnail((256, 256))
                for number in range(4):
                    ImageOps.crop(photo, 3 * number).save(folder / f"{name}{number}.jpg")
                    writer.writerows([f"{name}{number}", *question] for question in questions)
    return folder / "questions.csv"


@pytest.fixture
def no_graphs(monkeypatch):
    """They are slow to export, and made from the weights alone."""
    monkeypatch.setattr("cgvqg.training.export.export_graphs", lambda *_: None)


@pytest.fixture(scope="package")
def cli():
    """Run the command in this process, and return its exit status."""

    def run(*arguments):
        with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as stopped:
            patch.setattr(sys, "argv", ["cgvqg", *map(str, arguments)])
            main()
        return stopped.value.code or 0

    return run
