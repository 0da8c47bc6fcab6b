"""Our ONNX graphs against the models as transformers runs them."""

import numpy as np
import onnxruntime
import pytest
import torch
from transformers import DetrForObjectDetection, Dinov2Model

from cgvqg.images import read_photo
from cgvqg.vision.checkpoints import DETR, DINO
from cgvqg.vision.detector import Detector, detector_inputs
from cgvqg.vision.detr_graph import DECODER_LAYERS, detr
from cgvqg.vision.dino import GRID, PATCH, Dino
from cgvqg.vision.dino_graph import dino
from cgvqg.vision.tones import tones


def run(graph, inputs):
    return onnxruntime.InferenceSession(graph.SerializeToString()).run(None, inputs)


def reference(kind, checkpoint, pixels, **config):
    model = kind.from_pretrained(checkpoint.repository, revision=checkpoint.revision, **config).eval()
    values = (pixels / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    with torch.no_grad():
        return model(pixel_values=torch.tensor(values, dtype=torch.float32).permute(0, 3, 1, 2))


@pytest.fixture(scope="module")
def coffee(examples):
    return read_photo(examples / "coffee.jpg")


def test_the_float_detector_is_detr(coffee):
    inputs = detector_inputs(coffee)
    probabilities, boxes = run(detr(DETR.read(), None), inputs)
    expected = reference(DetrForObjectDetection, DETR, inputs["pixels"], decoder_layers=DECODER_LAYERS)
    np.testing.assert_allclose(probabilities, expected.logits.softmax(-1), atol=2e-3)
    np.testing.assert_allclose(boxes, expected.pred_boxes, atol=2e-3)


@pytest.mark.parametrize(("int8", "least_cosine"), [(False, 0.995), (True, 0.97)])
def test_the_appearance_model_is_dinov2(coffee, int8, least_cosine):
    pixels = np.asarray(coffee.pixels.resize((GRID * PATCH, GRID * PATCH)))[None]
    (tokens,) = run(dino(DINO.read(), GRID, int8), {"pixels": pixels})
    expected = reference(Dinov2Model, DINO, pixels).last_hidden_state
    assert torch.cosine_similarity(torch.tensor(tokens), expected, dim=-1).mean() > least_cosine


def test_the_int8_detector_finds_the_cup_where_it_is(coffee):
    found = {each.label: each.box for each in Detector().detect(coffee)}
    assert {"cup", "spoon"} <= found.keys()
    np.testing.assert_allclose(found["cup"], (170, 20, 412, 300), atol=25)


def test_a_box_describes_its_own_part_of_the_photo(coffee):
    cup, nearly, table = [0.3, 0.05, 0.68, 0.7], [0.31, 0.07, 0.68, 0.72], [0.85, 0.6, 1, 1]
    _, *vectors = Dino().describe(coffee, np.array([[0, 0, 1, 1], cup, nearly, table]))
    assert vectors[0] @ vectors[1] > 0.95 * 384 > 0.6 * 384 > vectors[0] @ vectors[2]


def test_tones(coffee):
    gray = np.asarray(coffee.pixels.convert("L"))
    sepia = (gray[..., None] * [1.0, 0.88, 0.72]).astype(np.uint8)
    assert tones(coffee) == (False, True)
    assert tones(read_photo(gray)) == tones(read_photo(sepia)) == (False, False)
    assert tones(read_photo(np.full((40, 60, 3), (200, 30, 30), np.uint8))).blank
