"""Model folders of format 1. format1/make.py says how they were made."""

import shutil
from pathlib import Path

import pytest
import torch

import cgvqg
from cgvqg.questions.config import read_config
from cgvqg.training.saving import read_weights

FOLDERS = Path(__file__).with_name("format1")
OLD = FOLDERS / "default"


def asked(asker, photo, *options):
    return [(each.text, each.category) for each in asker.ask(photo, *options).questions]


def test_it_asks_in_its_own_words_and_categories(table):
    assert read_config(OLD).format == 1
    asker = cgvqg.load(OLD)
    assert asker.categories == ("object_recognition", "counting", "color", "Vet check")
    assert set(asked(asker, table.parent / "cat0.jpg")) == {
        ("Is the cat's fur healthy?", "Vet check"),
        ("What color is the cat?", "color"),
    }
    assert "What color is the flightsuit?" in dict(asked(asker, table.parent / "astronaut0.jpg", 2))


@pytest.mark.parametrize("name", ["plain", "grnn-rcnn", "qt"])
def test_the_papers_systems_still_ask(table, name):
    assert read_config(FOLDERS / name).format == 1
    asker = cgvqg.load(FOLDERS / name)
    for photo, expected in {"cat0": "What color is the cat?", "coffee0": "How many cups are there?"}.items():
        assert expected in dict(asked(asker, table.parent / f"{photo}.jpg", 2))


def test_it_can_be_fine_tuned_in_its_own_place(cli, table, tmp_path):
    folder = shutil.copytree(OLD, tmp_path / "model")
    assert cli("train", table, "--init", folder, "--out", folder, "--overwrite", "--epochs", 30) == 0
    old, new = read_config(OLD), read_config(folder)
    assert (new.format, new.training["init"], new.features) == (2, old.name, old.features)
    assert new.vocabulary.words[: len(old.vocabulary.words)] == old.vocabulary.words
    assert not (folder / "answers.onnx").exists()
    before, after = (read_weights(each)["generator.lstm.weight_hh_l0"].ravel() for each in (OLD, folder))
    assert torch.cosine_similarity(before.float(), after.float(), dim=0) > 0.9
    assert asked(cgvqg.load(folder), table.parent / "astronaut0.jpg", 1, ["color"]) == [
        ("What color is the flightsuit?", "color")
    ]


@pytest.mark.parametrize("name", ["default", "qt"])
def test_it_can_be_overwritten(cli, table, tmp_path, name):
    folder = shutil.copytree(FOLDERS / name, tmp_path / "model")
    assert cli("train", table, "--out", folder, "--overwrite", "--preset", "plain", "--max-steps", 1) == 0
    assert read_config(folder).format == 2
    assert {path.name for path in folder.iterdir()} == {"config.json", "weights.safetensors"}
