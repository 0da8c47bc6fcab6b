"""All that needs the text tower, which is a download of 1.1 GB: its vectors, and a user's own names."""

import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from sentencepiece import SentencePieceProcessor
from transformers import SiglipTextConfig, SiglipTextModel

import cgvqg
from cgvqg.scene.embeddings import Embeddings
from cgvqg.scene.vocabulary import bundled_vocabulary
from cgvqg.vision import text_tower
from cgvqg.vision.checkpoints import TEXT_TOWER, TOKENIZER

NAMES = ["name,kind", "espresso with crema, drink", "dunlin, bird"]


def reference(texts):
    """The table of embeddings is most of the tower, so transformers is given only the rows that are used."""
    tokenizer = SentencePieceProcessor(model_file=str(TOKENIZER.checked()))
    numbers = [[*tokenizer.encode(text.lower())[:63], 1, *[0] * 63][:64] for text in texts]
    used, renumbered = np.unique(numbers, return_inverse=True)
    weights, table = TEXT_TOWER.read(), "embeddings.token_embedding.weight"
    weights[table] = weights[table][used]
    model = SiglipTextModel(SiglipTextConfig(vocab_size=len(used))).eval()
    tower = getattr(model, "text_model", model)
    tower.load_state_dict({name: torch.tensor(each) for name, each in weights.items()}, assign=True)
    with torch.no_grad():
        pooled = tower(input_ids=torch.tensor(renumbered.reshape(-1, 64))).pooler_output
    return torch.nn.functional.normalize(pooled).numpy()


def test_the_tower_is_siglips_and_made_the_bundled_vectors():
    vocabulary = bundled_vocabulary()
    (prompt,) = vocabulary["beagle"].prompts
    texts = [*prompt, "Crème Brûlée", "very " * 70]
    vectors = np.array([np.frombuffer(x, np.float32) for _, x in next(text_tower._embedded(texts, None))])
    np.testing.assert_allclose(vectors, reference(texts), atol=2e-4)

    embeddings, mean = Embeddings(vocabulary), vectors[:2].sum(axis=0)
    (stored,) = embeddings.matrix[
        np.flatnonzero(embeddings.name_of_row == vocabulary.index[vocabulary["beagle"]])
    ]
    assert stored @ mean / np.linalg.norm(mean) > 0.999


def test_own_names_are_found_and_change_the_models_name(asker, examples, tmp_path):
    named = cgvqg.load(names=NAMES)
    row = named.ask(examples / "coffee.jpg", 5)
    assert "espresso with crema" in [each.label for each in row.objects]
    assert "espresso with crema" in " ".join(f"{x.text} {x.answer and x.answer.text}" for x in row.questions)
    assert named.ask(examples / "coffee.jpg", about="dunlin").reason == "no dunlin was found in it"
    assert {each.label for each in named.ask(examples / "astronaut.jpg").objects} == {"person"}
    assert row.meta.model != asker.name

    (tmp_path / "names.csv").write_bytes("\r\n".join(NAMES).replace(",", ";").encode("utf-16"))
    command = ["ask", examples / "coffee.jpg", "-n5", "--names", tmp_path / "names.csv", "--format", "jsonl"]
    printed = json.loads(subprocess.check_output([sys.executable, "-m", "cgvqg", *command]))
    assert (printed["questions"], printed["meta"]["model"]) == (row.to_dict()["questions"], row.meta.model)


@pytest.fixture
def embedded(tmp_path, monkeypatch):
    """An empty cache, and the texts that reach a stand-in for the tower."""
    monkeypatch.setenv("CGVQG_CACHE", str(tmp_path))
    embedded = []

    def tower(texts, folder):
        embedded.extend(texts)
        yield [(text, np.full(768, len(text), np.float32).tobytes()) for text in texts]

    monkeypatch.setattr(text_tower, "_embedded", tower)
    return embedded


def test_a_text_is_embedded_once(embedded):
    assert text_tower.embed(["a", "bb", "a"])[:, 0].tolist() == [1, 2, 1]
    assert text_tower.embed(["ccc", "bb"])[:, 0].tolist() == [3, 2]
    assert embedded == ["a", "bb", "ccc"]


def test_a_damaged_cache_is_made_again(embedded, tmp_path):
    text_tower.embed(["a"])
    (cache,) = tmp_path.glob("vision/*.sqlite")
    cache.write_bytes(b"damaged" * 999)
    assert text_tower.embed(["a"])[:, 0].tolist() == [1]
    assert embedded == ["a", "a"]
