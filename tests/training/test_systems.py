import base64
import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import cgvqg
from cgvqg.errors import PhotoError, UsageError
from cgvqg.questions.config import Architecture, Vocabulary, read_config
from cgvqg.training.batches import Scenes
from cgvqg.training.corpus import Corpus, write_corpus
from cgvqg.training.job import ALL_PRESETS
from cgvqg.training.network import Cgvqg
from cgvqg.training.paper.decoding import Draft, in_turns
from cgvqg.training.paper.presets import PAPER_PRESETS
from cgvqg.training.text import Lesson
from cgvqg.vision.regions import Regions

SMALL = ["plain", "no-tfidf", "grnn-vgg", "grnn-rcnn", "qt"]
NARROW = {"width": 32, "layers": 1, "feed_forward": 32, "word_width": 32, "lstm_width": 48}


@pytest.fixture(scope="module")
def train(cli, table, tmp_path_factory):
    """Each preset with narrower layers, for speed."""

    def train(name, *options, data=table):
        out, preset = tmp_path_factory.mktemp(name), ALL_PRESETS[name]
        narrow = replace(preset, architecture=replace(preset.architecture, **NARROW), learning_rate=0.04)
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(ALL_PRESETS, name, narrow)
            assert cli("train", data, "--out", out, "--preset", name, "--epochs", 40, *options) == 0
        return out

    return train


@pytest.fixture(scope="module")
def models(train):
    return {name: train(name) for name in SMALL}


@pytest.fixture(scope="module")
def askers(models):
    return {name: cgvqg.load(folder) for name, folder in models.items()}


@pytest.mark.parametrize("name", SMALL)
def test_each_system_learns_to_ask_about_the_photo(askers, table, name):
    for photo, expected in {"cat0": "What color is the cat?", "coffee0": "How many cups are there?"}.items():
        row = askers[name].ask(table.parent / f"{photo}.jpg", 4)
        texts = [question.text for question in row.questions]
        assert len(set(texts)) == 4
        assert expected in texts[:2]
    assert row == askers[name].ask(table.parent / "coffee0.jpg", 4)


def test_the_selector_chooses_the_categories_above_the_threshold(askers, table):
    asker, photo = askers["plain"], table.parent / "coffee0.jpg"
    row = asker.ask(photo)
    chosen = {name for name, score in row.categories.items() if score > 0.5}
    assert {question.category for question in row.questions} == chosen == {"color", "counting"}
    assert asker.ask(photo, threshold=1).questions == []
    assert [each.category for each in asker.ask(photo, 6, ["Vet check"]).questions] == ["Vet check"] * 6


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("plain", {"about": "cat"}),
        ("plain", {"objects": []}),
        ("plain", {"categories": ["smell"]}),
        ("plain", {"n": 0}),
        ("qt", {"categories": ["color"]}),
        ("grnn-rcnn", {"threshold": 0.4}),
    ],
)
def test_an_option_that_a_system_lacks_is_refused(askers, table, name, options):
    with pytest.raises(UsageError):
        askers[name].ask(table.parent / "cat0.jpg", **options)


def test_eval_compares_the_systems(cli, models, table, tmp_path):
    options = "--model", models["plain"], "--model", models["qt"], "--limit", 2, "-n", 2
    assert cli("eval", table, *options, "--json", tmp_path / "report.json") == 0
    report = json.loads((tmp_path / "report.json").read_text())
    assert set(report["equal"]["systems"]) == {str(models["plain"]), str(models["qt"]), "blind"}
    assert set(report["selector"]["systems"]) == {str(models["plain"])}


@pytest.mark.parametrize("prefix", ["", "paper-"])
def test_the_presets_of_one_size_share_their_terms(prefix):
    def terms(preset):
        shape = replace(preset.architecture, system="", tfidf=True)
        return replace(preset, architecture=shape, features="", pretrained=False, epochs=0)

    for name in SMALL[1:]:
        assert terms(PAPER_PRESETS[prefix + name]) == terms(PAPER_PRESETS["paper" if prefix else "plain"])


@pytest.mark.parametrize("tfidf", [True, False])
@torch.no_grad()
def test_pooling_is_the_papers_sum_or_a_mean(tfidf):
    shape = Architecture(appearance_width=4, labelled_regions=False, guided=False, tfidf=tfidf, **NARROW)
    network = Cgvqg(shape, Vocabulary(list("abc"), ["color"], list("wxyz"))).eval()
    network.tfidf[0] = torch.tensor([9.0, 9.0, 0.5, 2.0])
    scene = Scenes(torch.tensor([[1, 2, 3]]), None, torch.randn(1, 3, 4), torch.ones(1, 3, dtype=torch.bool))
    encoded = network.encode(scene, torch.tensor([0]), torch.tensor([0]))
    _, first, second = encoded.regions[0]
    torch.testing.assert_close(encoded.pooled[0], 0.5 * first + 2 * second if tfidf else (first + second) / 2)


def test_tfidf_is_the_papers_formula(tmp_path):
    """Worked by hand. Counts have 0.5 added, and the images 1, so that an unseen label has a weight."""
    vocabulary = Vocabulary(["<pad>", "<start>", "<end>"], ["color", "counting"], ["?", "dog", "ball", "sky"])
    images = [
        (["dog", "dog", "ball", "sky"], ["color", "color"]),  # an image counts once
        (["dog", "sky"], ["color", "counting"]),
        (["dog", "sky"], ["color"]),
        (["ball", "sky"], ["counting"]),
    ]
    lessons = (
        (Regions(labels, np.zeros((len(labels), 4)), None), [Lesson((), name) for name in asked])
        for labels, asked in images
    )
    write_corpus(tmp_path, lessons, vocabulary)
    network = Cgvqg(Architecture(appearance_width=4, guided=False, **NARROW), vocabulary)
    network.count(Corpus(tmp_path, 4))
    unseen, dog, ball, sky = network.tfidf.T.numpy()
    assert dog == pytest.approx(np.array([3.5, 1.5]) / 5 * np.log(5 / 4))
    assert ball == pytest.approx(np.array([1.5, 1.5]) / 3 * np.log(5 / 3))
    assert sky == pytest.approx([0, 0])
    assert unseen == pytest.approx(np.array([0.5, 0.5]) * np.log(5))


def write_features(path, names, labelled=True):
    rows = []
    for name in names:
        random = np.random.default_rng(len(name))  # crops of one photo are alike
        labels, sure = random.integers(1600, size=36), np.ones(36, np.float32)
        boxes, features = np.tile(np.float32([10, 20, 50, 80]), (36, 1)), random.random((36, 40), np.float32)
        cells = [base64.b64encode(each.tobytes()).decode() for each in (labels, sure, boxes, features)]
        rows.append("\t".join([name, "100", "100", *cells[:2] * 2 * labelled, "36", *cells[2:]]))
    path.write_text("\n".join(rows))


def test_bottom_up_features_stand_in_for_the_photos(train, table, tmp_path, monkeypatch, capsys):
    data = tmp_path / "no-photos.csv"
    data.write_text(table.read_text())
    write_features(tmp_path / "a.tsv", ["cat0", "cat1", "cat2", "cat3"])
    write_features(tmp_path / "b.tsv", ["coffee0", "coffee1", "coffee2"])
    files = "--features", tmp_path / "a.tsv", "--features", tmp_path / "b.tsv"
    model = train("plain", *files, "--epochs", 120, data=data)
    assert "skipped 10: about an image that is not in the files of features" in capsys.readouterr().err
    assert read_config(model).architecture.appearance_width == 40

    asker = cgvqg.load(model)
    row = asker.ask(table.parent / "coffee0.jpg")
    assert "How many cups are there?" in [question.text for question in row.questions]
    assert len(row.objects) == 36
    with pytest.raises(PhotoError, match=r"coffee3\.jpg: not in the files"):
        asker.ask(table.parent / "coffee3.jpg")

    write_features(tmp_path / "c.tsv", ["coffee3"])
    monkeypatch.setenv("CGVQG_FEATURES", str(tmp_path / "c.tsv"))
    assert cgvqg.load(model).ask(table.parent / "coffee3.jpg").questions == row.questions


def test_features_without_labels_still_tell_photos_apart(train, table, tmp_path):
    """In the six columns every object has one label, whose IDF is zero."""
    names = [photo.stem for photo in table.parent.glob("*.jpg")]
    write_features(tmp_path / "six.tsv", names, labelled=False)
    assert (tmp_path / "six.tsv").read_text().count("\t") == 5 * len(names)
    asker = cgvqg.load(train("plain", "--features", tmp_path / "six.tsv", "--epochs", 120))
    for photo, thing in {"cat0": "cat", "coffee0": "cup", "astronaut0": "flightsuit"}.items():
        (question,) = asker.ask(table.parent / f"{photo}.jpg", 1, ["color"]).questions
        assert question.text == f"What color is the {thing}?"


@given(st.lists(st.lists(st.integers(0, 6), unique=True, max_size=4), max_size=5), st.integers(1, 8))
def test_prompts_take_turns_and_repeat_nothing(beams, n):
    ranked = [[Draft(prompt, (word,), 1.0) for word in words] for prompt, words in enumerate(beams)]
    chosen = in_turns(ranked, n)
    assert len({draft.words for draft in chosen}) == len(chosen) == min(n, len(set().union(*beams)))
    turns = [ranked[draft.prompt].index(draft) for draft in chosen]
    assert turns == sorted(turns)
