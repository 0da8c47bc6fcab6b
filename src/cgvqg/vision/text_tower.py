"""SigLIP 2's text tower. The bundled tables come embedded, so only a user's own names need it."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from cgvqg.arrays import Array
from cgvqg.errors import CgvqgError
from cgvqg.machine import cache_folder
from cgvqg.runtime import Session
from cgvqg.vision.checkpoints import TEXT_TOWER, TOKENIZER, Folder
from cgvqg.vision.siglip import WIDTH

LENGTH = 64  # tokens. It was trained on padded texts with no mask, so the padding cannot be cut.
BATCH = 8


def embed(texts: Sequence[str], folder: Folder = None) -> Array:
    """A vector of length 1 for each text. They are cached, and the tower loads only if one is new."""
    path = cache_folder() / "vision" / f"texts-{TEXT_TOWER.sha256[:8]}.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        return _through_cache(path, texts, folder)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise CgvqgError(f"{path}: {error}") from None
    path.unlink(missing_ok=True)
    return _through_cache(path, texts, folder)


def _through_cache(path: Path, texts: Sequence[str], folder: Folder) -> Array:
    with closing(sqlite3.connect(path, timeout=600)) as cache:
        cache.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")
        query = "SELECT vector FROM vectors WHERE text = ?"
        if new := [text for text in dict.fromkeys(texts) if not cache.execute(query, [text]).fetchone()]:
            for batch in _embedded(new, folder):
                with cache:
                    cache.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", batch)
        stored = b"".join(cache.execute(query, [text]).fetchone()[0] for text in texts)
    return np.frombuffer(stored, np.float32).reshape(-1, WIDTH)


def _embedded(texts: Sequence[str], folder: Folder) -> Iterator[list[tuple[str, bytes]]]:
    from sentencepiece import SentencePieceProcessor
    from tqdm import tqdm

    from cgvqg.vision.siglip_graph import text_tower

    tokenizer = SentencePieceProcessor(model_proto=TOKENIZER.checked(TOKENIZER.copy_in(folder)).read_bytes())
    weights = TEXT_TOWER.read(TEXT_TOWER.copy_in(folder))
    tower = Session(text_tower(weights).SerializeToString())
    for start in tqdm(range(0, len(texts), BATCH), "embedding names", unit_scale=BATCH, disable=None):
        batch = texts[start : start + BATCH]
        numbers = np.full((len(batch), LENGTH), tokenizer.pad_id())
        for row, text in zip(numbers, batch, strict=True):
            pieces = [*tokenizer.encode(text.lower())[: LENGTH - 1], tokenizer.eos_id()]
            row[: len(pieces)] = pieces
        (vectors,) = tower(tokens=weights["embeddings.token_embedding.weight"][numbers])
        yield [(text, vector.tobytes()) for text, vector in zip(batch, vectors, strict=True)]
