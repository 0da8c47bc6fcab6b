"""SigLIP 2's image tower against transformers, which is given the same tensors."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load_file
from transformers import SiglipVisionConfig, SiglipVisionModel

from cgvqg.images import read_photo
from cgvqg.runtime import Session
from cgvqg.vision.boxes import patch_shares
from cgvqg.vision.checkpoints import IMAGE_TOWER
from cgvqg.vision.graph import Graph
from cgvqg.vision.merging import Tokens
from cgvqg.vision.siglip import BOX_HEAD, GRID, RANGES, WIDTH, ImageTower, tower_pixels
from cgvqg.vision.siglip_graph import image_tower, pooling_head

TEXTS = np.random.default_rng(0).normal(size=(3, WIDTH)).astype(np.float32)


@pytest.fixture(scope="module")
def weights():
    return IMAGE_TOWER.read()


@pytest.fixture(scope="module")
def reference(weights):
    model = SiglipVisionModel(SiglipVisionConfig()).eval()
    tower = getattr(model, "vision_model", model)
    tower.load_state_dict({name: torch.tensor(each) for name, each in weights.items()}, assign=True)
    return tower.requires_grad_(False)


@pytest.fixture(scope="module")
def tower():
    return ImageTower()


@pytest.fixture(scope="module")
def float_head(weights):
    return Session(pooling_head(weights, int8=False).SerializeToString())


def seen_by(reference, photo):
    return reference(pixel_values=torch.tensor(tower_pixels(photo)).permute(0, 3, 1, 2) / 127.5 - 1)


def unit(tensor):
    return torch.nn.functional.normalize(tensor, dim=-1).numpy()


def test_the_float_tower_and_the_head_are_siglips(weights, reference, tower, float_head, examples):
    photo = read_photo(examples / "coffee.jpg").pixels
    expected = seen_by(reference, photo)
    graph = Session(
        image_tower(
            weights, load_file(RANGES), load_file(BOX_HEAD), int8=False, merges={}
        ).SerializeToString()
    )
    features, attention, *_ = graph(pixels=tower_pixels(photo))
    np.testing.assert_allclose(features, expected.last_hidden_state[0], atol=0.02)

    patches = replace(tower.encode(photo), features=features, attention=attention, head=float_head)
    vectors, cosines = patches.whole(TEXTS)
    np.testing.assert_allclose(vectors, unit(expected.pooler_output), atol=2e-4)
    np.testing.assert_allclose(cosines, vectors @ TEXTS.T, atol=1e-4)


@pytest.mark.parametrize("name", ["astronaut", "cat", "coffee"])
def test_the_int8_tower_is_close(reference, tower, examples, name):
    photo = read_photo(examples / f"{name}.jpg").pixels
    (vector,), _ = tower.encode(photo).whole(TEXTS)
    assert vector @ unit(seen_by(reference, photo).pooler_output)[0] > 0.97


def test_a_region_of_one_patch_is_the_head_on_that_patch(reference, tower, float_head, examples):
    patches, chosen = tower.encode(read_photo(examples / "coffee.jpg").pixels), [0, 90, 195]
    vectors, _ = replace(patches, head=float_head).pool(np.eye(GRID * GRID)[chosen], TEXTS)
    expected = reference.head(torch.tensor(patches.features[chosen])[:, None])
    np.testing.assert_allclose(vectors, unit(expected), atol=2e-4)


def test_a_box_describes_its_own_part_of_the_photo(tower, examples):
    boxes = np.array([[0.3, 0.05, 0.68, 0.7], [0.31, 0.07, 0.68, 0.72], [0.85, 0.6, 1, 1]])
    patches = tower.encode(read_photo(examples / "coffee.jpg").pixels)
    (cup, nearly, table), _ = patches.pool(patch_shares(boxes, GRID), TEXTS)
    assert cup @ nearly > 0.99 > 0.9 > cup @ table


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 2**32 - 1), st.integers(1, 8), st.integers(1, 6))
def test_a_merged_token_is_the_mean_of_its_patches(seed, first, second):
    graph, x = Graph({}, int8=False), np.random.default_rng(seed).normal(size=(1, 20, 4)).astype(np.float32)
    tokens, merged = Tokens(graph, 20), graph.input("x", np.float32, x.shape)
    for fewer in first, second:
        merged = tokens.merge(merged, merged, fewer)
    (rows,), bias = Session(
        graph.finish(y=tokens.by_patch(merged), bias=tokens.attention_bias()).SerializeToString()
    )(x=x)
    means, groups, sizes = np.unique(rows, axis=0, return_inverse=True, return_counts=True)
    assert len(means) == 20 - first - second
    np.testing.assert_allclose(means, [x[0, groups == n].mean(axis=0) for n in range(len(means))], atol=1e-5)
    np.testing.assert_allclose(np.sort(np.exp(bias[0, 0, 0])), np.sort(sizes), rtol=1e-5)
