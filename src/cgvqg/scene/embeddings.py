"""The text vectors of the two tables. After editing either, run: python -m cgvqg.scene.embeddings"""

import hashlib
from collections.abc import Iterable
from functools import cache

import numpy as np
from safetensors.numpy import load_file, save_file

from cgvqg.arrays import Array
from cgvqg.errors import CgvqgError
from cgvqg.scene.aspects import bundled_aspects
from cgvqg.scene.vocabulary import TABLES, Vocabulary, bundled_vocabulary
from cgvqg.vision.checkpoints import Folder

VECTORS = TABLES / "vectors.safetensors"
Prompt = tuple[str, ...]  # texts whose vectors are averaged


class Embeddings:
    """One matrix, with a row for each sense of each name, then of each aspect's values."""

    def __init__(self, vocabulary: Vocabulary, vision: Folder = None) -> None:
        prompts = [prompt for name in vocabulary.names for prompt in name.prompts]
        self.name_of_row = np.array([n for n, name in enumerate(vocabulary.names) for _ in name.prompts])
        self.rows: dict[str, slice] = {}
        for aspect in bundled_aspects().values():
            self.rows[aspect.id] = slice(len(prompts), len(prompts) + len(aspect.senses))
            prompts += [prompt for _, prompt in aspect.senses]
        known, keys = _bundled(), list(map(_key, prompts))
        if new := [prompt for prompt, key in zip(prompts, keys, strict=True) if key not in known]:
            if vocabulary is bundled_vocabulary():
                raise CgvqgError(f"{new[0][-1]!r} is new in the tables: run python -m {__name__}")
            known = known | dict(zip(map(_key, new), _embedded(new, vision), strict=True))
        self.matrix = _normalized(np.array([known[key] for key in keys], np.float32))


def _key(prompt: Prompt) -> bytes:
    return hashlib.blake2b("\n".join(prompt).encode(), digest_size=8).digest()


@cache
def _bundled() -> dict[bytes, Array]:
    stored = load_file(VECTORS)
    return dict(zip(map(bytes, stored["keys"]), stored["vectors"], strict=True))


def _normalized(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def _embedded(prompts: Iterable[Prompt], vision: Folder) -> Array:
    from cgvqg.vision.text_tower import embed

    prompts = list(prompts)
    vectors = embed([text for prompt in prompts for text in prompt], vision)
    return np.add.reduceat(vectors, np.cumsum([0, *map(len, prompts[:-1])]))


def write_bundled() -> None:
    """Embed what is new in the tables, and drop what they no longer use."""
    prompts = [prompt for name in bundled_vocabulary().names for prompt in name.prompts]
    prompts += [prompt for aspect in bundled_aspects().values() for _, prompt in aspect.senses]
    by_key = {_key(prompt): prompt for prompt in prompts}
    known = _bundled() if VECTORS.exists() else {}
    if new := [key for key in by_key if key not in known]:
        vectors = _normalized(_embedded(map(by_key.__getitem__, new), None)).astype(np.float16)
        known = known | dict(zip(new, vectors, strict=True))
    keys = np.array([list(key) for key in by_key], np.uint8)
    save_file({"keys": keys, "vectors": np.array([known[key] for key in by_key])}, VECTORS)


if __name__ == "__main__":
    write_bundled()
