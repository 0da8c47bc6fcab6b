"""The pretrained parts. VisualBERT and Faster R-CNN are the real architectures, with random weights."""

import os
from pathlib import PurePosixPath

import numpy as np
import pytest
import torch
import torchvision
from torchvision.transforms.functional import to_tensor
from transformers import VisualBertConfig, VisualBertForPreTraining

import cgvqg
from cgvqg.errors import CgvqgError
from cgvqg.images import read_photo
from cgvqg.questions.config import Architecture, Vocabulary, read_config
from cgvqg.training.paper.faster_rcnn import WEIGHTS, FasterRcnnFeatures
from cgvqg.training.paper.vgg import VGG, VggFeatures
from cgvqg.training.paper.visualbert import VisualBert
from cgvqg.vision.labels import LABELS

SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 48}
CHECKPOINT_WIDTH = 64
VOCABULARY = Vocabulary(["a", "b", "c"], ["color", "utility_affordance"], ["x"])
IMAGENET_CATS = range(281, 286)


class Trap:
    """Unpickling it makes a folder."""

    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.fixture(scope="module")
def visualbert(tmp_path_factory):
    """Saved as the hub's is: the pretraining model, as pytorch_model.bin."""
    torch.manual_seed(0)
    model = VisualBertForPreTraining(VisualBertConfig(visual_embedding_dim=CHECKPOINT_WIDTH, **SIZES)).eval()
    for parameter in model.parameters():  # so that no two of the biases and norms are alike
        torch.nn.init.normal_(parameter, std=0.3)
    folder = tmp_path_factory.mktemp("visualbert")
    model.config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    return folder, model.visual_bert


def checkpoint_in(home):
    path = home / "hub" / "checkpoints" / PurePosixPath(WEIGHTS.url).name
    path.parent.mkdir(parents=True)
    return path


@pytest.fixture(scope="module")
def torch_home(tmp_path_factory):
    """Random weights, where torchvision would have put its download."""
    home = tmp_path_factory.mktemp("torch")
    torch.manual_seed(0)
    network = torchvision.models.detection.fasterrcnn_resnet50_fpn(weights=None, weights_backbone=None)
    # Small residual branches keep an untrained ResNet's outputs in range.
    weights = {name: x / 10 if "bn3.weight" in name else x for name, x in network.state_dict().items()}
    torch.save(weights, checkpoint_in(home))
    return home


@pytest.fixture
def small_faster_rcnn(torch_home, monkeypatch):
    monkeypatch.setenv("TORCH_HOME", str(torch_home))
    monkeypatch.setattr(FasterRcnnFeatures, "photo_size", (96, 64))


@torch.no_grad()
def test_the_encoder_gives_visualberts_output(visualbert):
    folder, reference = visualbert
    pretrained = VisualBert(folder)
    shape = Architecture(appearance_width=CHECKPOINT_WIDTH, labelled_regions=False, guided=False)
    network = pretrained.network(shape, VOCABULARY).eval()
    features, present = torch.randn(2, 36, CHECKPOINT_WIDTH), torch.arange(36) < torch.tensor([[36], [20]])

    category, regions = network.encoder(network.category_words, network.appearance(features), present)
    text = pretrained.tokenizer(["color", "utility affordance"], padding=True, return_tensors="pt")
    expected = reference(**text, visual_embeds=features, visual_attention_mask=present.long())[0]
    torch.testing.assert_close(category, expected[:, 0], atol=1e-5, rtol=1e-4)
    torch.testing.assert_close(regions[present], expected[:, -36:][present], atol=1e-5, rtol=1e-4)


def test_an_incomplete_visualbert_is_refused(visualbert, tmp_path):
    model = visualbert[1]
    model.config.save_pretrained(tmp_path)
    torch.save(dict(list(model.state_dict().items())[1:]), tmp_path / "pytorch_model.bin")
    with pytest.raises(CgvqgError, match="not a whole"):
        VisualBert(tmp_path)


def test_no_checkpoint_can_run_code(visualbert, tmp_path, monkeypatch):
    trap = {"weight": Trap(tmp_path / "sprung")}
    visualbert[1].config.save_pretrained(tmp_path)
    torch.save(trap, tmp_path / "pytorch_model.bin")
    torch.save(trap, checkpoint_in(tmp_path))
    monkeypatch.setenv("TORCH_HOME", str(tmp_path))
    for load in (lambda: VisualBert(tmp_path), lambda: FasterRcnnFeatures().network):
        with pytest.raises(CgvqgError, match="UnpicklingError"):
            load()
    assert not (tmp_path / "sprung").exists()


@torch.no_grad()
def test_faster_rcnn_gives_36_of_torchvisions_own_region_features(small_faster_rcnn, examples):
    photo = read_photo(examples / "coffee.jpg", at_least=(96, 64))
    objects, regions = FasterRcnnFeatures().look(photo)
    assert len(objects) == 36
    assert regions.appearance.shape == (37, 1024)
    for each in objects:
        left, top, right, bottom = each.box
        assert each.label in LABELS
        assert 0 <= left <= right <= photo.width and 0 <= top <= bottom <= photo.height

    reference = torchvision.models.detection.fasterrcnn_resnet50_fpn(
        weights=WEIGHTS, min_size=64, max_size=96
    )
    seen = []
    reference.roi_heads.box_head.register_forward_hook(lambda _, inputs, output: seen.append(output))
    reference.eval()([to_tensor(photo.pixels)])
    distances = (torch.from_numpy(regions.appearance[1:, None]) - seen[0]).abs().amax(dim=-1)
    assert distances.amin(dim=1).max() < 1e-4 * seen[0].std()
    assert len(distances.argmin(dim=1).unique()) == 36


def test_the_paper_preset_trains_and_asks(cli, small_faster_rcnn, visualbert, table, tmp_path):
    (tmp_path / "data.csv").write_text(
        "image,question\ncat0,What color is the cat?\ncat0,How many cats are there?"
    )
    options = "--images", table.parent, "--preset", "paper", "--visualbert", visualbert[0], "--epochs", 2
    assert cli("train", tmp_path / "data.csv", "--out", tmp_path / "paper", *options) == 0
    shape = read_config(tmp_path / "paper").architecture
    assert (shape.appearance_width, shape.width, shape.layers, shape.tfidf) == (1024, 32, 2, True)
    assert not (shape.guided or shape.labelled_regions or shape.appearance_noise)
    row = cgvqg.load(tmp_path / "paper").ask(table.parent / "cat1.jpg", 2)
    assert len(row.objects) == 36
    assert set(row.categories) == {"color", "counting"}
    assert len(row.questions) == 2


def test_vggs_own_classifier_sees_a_cat_in_our_features(examples):
    vector = VggFeatures().look(read_photo(examples / "cat.jpg"))[1].appearance[0]
    weights = VGG.read()
    assert np.argmax(weights["head.fc.weight"] @ vector + weights["head.fc.bias"]) in IMAGENET_CATS


def test_visualbert_is_one_pinned_download(visualbert, monkeypatch):
    asked = []

    def download(repository, revision, allow_patterns):
        asked.append(revision)
        return str(visualbert[0])

    monkeypatch.setattr("cgvqg.training.paper.visualbert.snapshot_download", download)
    VisualBert()
    assert [len(revision) for revision in asked] == [40]
