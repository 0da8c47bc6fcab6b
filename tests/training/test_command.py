import hashlib
import json
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch

import cgvqg
from cgvqg.images import read_photo
from cgvqg.questions.config import BUNDLED, END, START, read_config
from cgvqg.questions.slots import THING, Form
from cgvqg.results.rows import DetectedObject
from cgvqg.runtime import Session
from cgvqg.training import loop
from cgvqg.training.batches import Scenes
from cgvqg.training.features import SceneFeatures
from cgvqg.training.guided import GuidedCgvqg
from cgvqg.training.job import ALL_PRESETS
from cgvqg.training.saving import load_weights
from cgvqg.vision.regions import geometry

QUICK = "--preset", "grnn-rcnn", "--max-steps", 1


@pytest.fixture(scope="module")
def model(cli, table, tmp_path_factory):
    out = tmp_path_factory.mktemp("trained") / "model"
    with pytest.MonkeyPatch.context() as patch:  # a higher rate needs fewer steps
        patch.setitem(ALL_PRESETS, "default", replace(ALL_PRESETS["default"], learning_rate=0.025))
        assert cli("train", table, "--out", out, "--epochs", 100) == 0
    return out


@pytest.fixture(scope="module")
def tuned(cli, table, tmp_path_factory):
    out = tmp_path_factory.mktemp("tuned") / "model"
    assert cli("train", table, "--out", out, "--init", "default") == 0
    return out


def texts(row):
    return [question.text for question in row.questions]


def test_a_model_trained_on_a_table_asks_its_questions(model, table):
    asker = cgvqg.load(model)
    cup = [DetectedObject("cup", 1, (70, 5, 180, 130))]
    for photo, thing in {"coffee0": "cup", "cat0": "cat", "astronaut0": "flightsuit"}.items():
        objects = cup if thing == "cup" else None
        (text,) = texts(asker.ask(table.parent / f"{photo}.jpg", 1, ["color"], objects=objects))
        assert re.fullmatch(f"(What|Which) (color is|is the (main )?color of) (the|this) {thing}\\?", text)
    assert asker.name.startswith("default-")


def test_a_category_of_the_users_own_can_be_asked_for(model, table):
    row = cgvqg.load(model).ask(table.parent / "cat0.jpg", 1, ["Vet check"])
    assert [(each.text, each.category) for each in row.questions] == [
        ("Is the cat's fur healthy?", "Vet check")
    ]


def test_a_question_of_the_users_own_carries_over_to_a_new_name(model, table):
    fox = DetectedObject("fox", 1, (0, 0, 250, 165))
    row = cgvqg.load(model).ask(table.parent / "cat0.jpg", 1, ["Vet check"], objects=[fox])
    assert [(each.text, each.objects) for each in row.questions] == [("Is the fox's fur healthy?", [0])]
    assert "fox" not in read_config(model).vocabulary.words


def test_a_model_folder_holds_no_pickle_and_no_path(model, table):
    assert {path.suffix for path in model.iterdir()} == {".json", ".safetensors", ".onnx"}
    for path in model.iterdir():
        assert str(table.parent).encode() not in path.read_bytes()
        assert b"site-packages" not in path.read_bytes()


@torch.no_grad()
def test_the_graphs_agree_with_the_network(model, table):
    config = read_config(model)
    vocabulary = config.vocabulary
    network = GuidedCgvqg(config.architecture, vocabulary).eval()
    load_weights(network, model)
    regions = SceneFeatures().look(read_photo(table.parent / "coffee1.jpg"))[1]
    labels = np.array([vocabulary.labels.index(label) for label in regions.labels])
    present, meanings = np.ones(len(labels), bool), network.label_meanings[labels]
    places, appearance = geometry(labels, regions.boxes, present), regions.appearance.astype(np.float32)
    selector, focus, start, gates, _ = Session(model / "encoder.onnx")(
        labels=labels, geometry=places, appearance=appearance, meanings=meanings.numpy()
    )

    scene = Scenes(*(torch.from_numpy(each)[None] for each in (labels, places, appearance, present)))
    every = torch.arange(len(vocabulary.categories))
    encoded = network.encode(scene, torch.zeros_like(every), every)
    np.testing.assert_allclose(selector, (encoded.selector - network.prior).sigmoid(), atol=0.05)
    np.testing.assert_allclose(np.exp(focus), network.focus_scores(encoded).exp(), atol=0.05)

    fact = {
        "aspect": torch.tensor([list(vocabulary.aspects).index("count")]),
        "form": torch.tensor([Form(True, True).number]),
        "subject": meanings[1:2],
        "other": torch.zeros_like(meanings[:1]),
    }
    (fact_gates,) = Session(model / "facts.onnx")(**{name: each.numpy() for name, each in fact.items()})
    contexts = network.photo_context(encoded.pooled, encoded.regions[:, 1]) + network.fact_context(**fact)

    # A word at a time through the graph, against the whole question at once as in training.
    words = [*map(vocabulary.words.index, ["how", "many", THING, "are", "there"]), END]
    generator = Session(model / "generator.onnx")
    for category in every:
        state, cell, loss = start[category, None], np.zeros_like(start[:1]), 0
        for last, word in zip([START, *words], words, strict=False):
            following, state, cell = generator(
                word=np.array([last]), state=state, cell=cell, gates=gates[category, 1, None] + fact_gates
            )
            loss -= following[0, word]
        first = network.start(encoded.category[category, None]).tanh()
        expected = network.generator(first, contexts[category, None], torch.tensor([words]))
        assert loss == pytest.approx(float(expected), rel=0.05, abs=0.1)


def test_fine_tuning_learns_a_new_word_and_keeps_the_old_ones(tuned, table):
    bundled, config = read_config(BUNDLED), read_config(tuned)
    assert "flightsuit" not in bundled.vocabulary.words
    assert config.vocabulary.words[: len(bundled.vocabulary.words)] == bundled.vocabulary.words
    assert config.training["init"] == bundled.name
    asker = cgvqg.load(tuned)
    assert "What color is the flightsuit?" in texts(asker.ask(table.parent / "astronaut0.jpg", 3))

    about_the_cat = asker.ask(table.parent / "cat0.jpg", 5)
    assert {"Is the cat's fur healthy?", "Is the animal's fur healthy?"} & set(texts(about_the_cat))
    assert not any("flightsuit" in text for text in texts(about_the_cat))
    assert any(each.answer and each.objects == [0] for each in about_the_cat.questions)


def test_a_model_records_the_photos_that_it_has_seen(model, tuned, table):
    ours = {hashlib.sha256(photo.read_bytes()).hexdigest()[:12] for photo in table.parent.glob("*.jpg")}
    assert read_config(model).training["photos"] == sorted(ours) and len(ours) == 12
    assert set(read_config(tuned).training["photos"]) == ours | set(read_config(BUNDLED).training["photos"])


def test_an_aspect_that_was_not_learned_is_not_asked(cli, table, tmp_path, capsys, no_graphs):
    assert cli("train", table, "--out", tmp_path / "model", "--max-steps", 2) == 0
    assert "were not learned" in capsys.readouterr().err
    aspects = read_config(tmp_path / "model").vocabulary.aspects
    assert "color" in aspects and not any(aspects.values())


def test_a_small_data_set_gets_further_epochs_unless_they_are_given(cli, table, tmp_path, monkeypatch):
    monkeypatch.setitem(ALL_PRESETS, "qt", replace(ALL_PRESETS["qt"], epochs=1, least_steps=7))
    for options, epochs in {(): 3, ("--epochs", 2): 2}.items():  # three steps each
        assert cli("train", table, "--out", tmp_path / "m", "--preset", "qt", "--overwrite", *options) == 0
        assert read_config(tmp_path / "m").training["epochs"] == epochs


@pytest.mark.parametrize("preset", ["default", "qt"])
def test_an_interrupted_run_resumes_to_the_same_weights(
    cli, table, tmp_path, monkeypatch, capsys, cache, no_graphs, preset
):
    command = "train", table, "--preset", preset, "--epochs", 2, "--out"
    assert cli(*command, tmp_path / "whole") == 0

    def interrupted_at_step_4(step, steps):
        if step == 4:
            raise KeyboardInterrupt
        return schedule(step, steps)

    schedule = loop._schedule
    with monkeypatch.context() as patch:
        patch.setattr(loop, "CHECKPOINT_SECONDS", -1)
        patch.setattr(loop, "_schedule", interrupted_at_step_4)
        assert cli(*command, tmp_path / "resumed") == 130
    assert not (tmp_path / "resumed").exists()
    (work,) = (path.parent for path in cache.glob("runs/*/checkpoint.safetensors"))
    assert cli(*command, tmp_path / "resumed") == 0
    assert "resuming at step 4" in capsys.readouterr().err
    assert read_config(tmp_path / "resumed").name == read_config(tmp_path / "whole").name
    assert not work.exists()


def test_a_model_is_replaced_only_when_asked(cli, table, model, tmp_path, capsys):
    out = shutil.copytree(model, tmp_path / "model")
    assert cli("train", table, "--out", out, *QUICK) == 2
    assert "--overwrite" in capsys.readouterr().err
    (out / "mine.safetensors").write_text("precious")
    assert cli("train", table, "--out", out, "--overwrite", *QUICK) == 2
    assert "mine.safetensors" in capsys.readouterr().err
    assert read_config(out) == read_config(model)

    (out / "mine.safetensors").unlink()
    assert cli("train", table, "--out", out, "--overwrite", *QUICK) == 0
    assert read_config(out).name.startswith("grnn-rcnn-")
    assert not (out / "encoder.onnx").exists()


@pytest.mark.parametrize("out", ["project", "project/config.json", "project/config.json/model"])
def test_what_is_not_a_model_is_never_replaced(cli, table, tmp_path, out):
    (tmp_path / "project").mkdir()
    (tmp_path / "project/config.json").write_text('{"mine": 1}')
    assert cli("train", table, "--out", tmp_path / out, "--overwrite", *QUICK) != 0
    assert (tmp_path / "project/config.json").read_text() == '{"mine": 1}'


def test_what_is_skipped_is_reported_before_training(cli, table, tmp_path, capsys):
    (tmp_path / "torn.jpg").write_bytes((table.parent / "cat0.jpg").read_bytes()[:200])
    rows = ["torn,What color is the cat?", "lost,What color is the cat?", "cat0,Why was this taken?"]
    (tmp_path / "data.csv").write_text(table.read_text() + "\n".join(rows))
    assert cli("train", tmp_path / "data.csv", "--images", table.parent, "--out", tmp_path / "m", *QUICK) == 0
    printed = capsys.readouterr()
    report = printed.err.partition("epoch 1")[0]
    for part in (
        "train: 24 questions",
        "Vet check: 4",
        "torn.jpg",
        "first: lost",
        "in none of the categories",
    ):
        assert part in report
    assert printed.out == ""


def test_data_with_no_usable_question_is_refused(cli, table, tmp_path, capsys):
    (tmp_path / "data.jsonl").write_text(json.dumps({"image": "cat0", "question": "Why was this taken?"}))
    assert cli("train", tmp_path / "data.jsonl", "--images", table.parent, "--out", tmp_path / "m") == 1
    assert "no question is left" in capsys.readouterr().err
    assert not (tmp_path / "m").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--preset", "best"], "choose from default, plain"),
        (["--preset", "qt", "--init", "default"], "cannot be used with --preset"),
        (["--features", "a.tsv"], "--features is for"),
        (["--preset", "grnn-vgg", "--features", "a.tsv"], "--features is for"),
        (["--preset", "plain", "--visualbert", "."], "--visualbert is for"),
    ],
)
def test_options_that_do_not_fit_are_refused(cli, table, tmp_path, capsys, options, cause):
    assert cli("train", table, "--out", tmp_path / "m", *options) == 2
    assert cause in capsys.readouterr().err
