"""The first use downloads and converts the vision models. Nothing that interrupts it may break the next."""

import os
import shutil
import subprocess
import sys
import time

import pytest
from huggingface_hub import hf_hub_download

from cgvqg.errors import CgvqgError
from cgvqg.vision.checkpoints import DETR, DINO, IMAGE_TOWER
from cgvqg.vision.dino import Dino

ASK = [sys.executable, "-m", "cgvqg", "ask", "--example", "--format", "jsonl"]


def start(cache, *options, **environment):
    environment = {**os.environ, "CGVQG_CACHE": str(cache), **environment}
    return subprocess.Popen([*ASK, *options], env=environment, stdout=-1, stderr=-1, text=True)


def finish(process):
    out, errors = process.communicate()
    return process.returncode, out, errors


def without_the_hub(folder):
    return {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(folder / "empty")}


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weights")
    for each in DETR, DINO:
        (folder / each.name).mkdir()
        download = hf_hub_download(each.repository, "model.safetensors", revision=each.revision)
        (folder / each.name / "model.safetensors").symlink_to(download)
    # The whole checkpoint, as `hf download` gives it, but with a hole where the text tower would be.
    (folder / IMAGE_TOWER.name).mkdir()
    with (
        IMAGE_TOWER._download().open("rb") as part,
        (folder / IMAGE_TOWER.name / IMAGE_TOWER.file).open("wb") as whole,
    ):
        whole.write(part.read(IMAGE_TOWER.header))
        whole.seek(IMAGE_TOWER.start)
        shutil.copyfileobj(part, whole)
    return folder


def test_killed_then_concurrent_then_offline(tmp_path, weights):
    """With a named folder, which needs no network. test_tower_download.py interrupts the download itself."""
    offline = without_the_hub(tmp_path)
    killed = start(tmp_path, "--vision", weights, **offline)
    assert any(IMAGE_TOWER.name in line and "first use" in line for line in killed.stderr)
    time.sleep(0.3)
    killed.kill()
    finish(killed)

    runs = [
        finish(process) for process in [start(tmp_path, "--vision", weights, **offline) for _ in range(3)]
    ]
    _, out, errors = finish(start(tmp_path, **offline))
    assert {run[:2] for run in runs} == {(0, out)}
    assert "cup" in out
    assert errors == ""


def test_no_network_is_one_line(tmp_path):
    status, _, errors = finish(start(tmp_path, **without_the_hub(tmp_path)))
    assert status == 1
    assert "cannot download facebook/detr-resnet-50" in errors
    assert "Traceback" not in errors


def test_a_damaged_cache_is_made_again(tmp_path, monkeypatch, weights):
    monkeypatch.setenv("CGVQG_CACHE", str(tmp_path))
    Dino(folder=weights)
    (graph,) = tmp_path.glob("vision/*.onnx")
    whole = graph.read_bytes()
    graph.write_bytes(whole[: len(whole) // 2])
    Dino(folder=weights)
    assert graph.read_bytes() == whole


def test_missing_or_wrong_weights_are_named(tmp_path, monkeypatch):
    monkeypatch.setenv("CGVQG_CACHE", str(tmp_path))
    with pytest.raises(CgvqgError, match=r"dinov2-small/model\.safetensors: no such file"):
        Dino(folder=tmp_path)
    (tmp_path / DINO.name).mkdir()
    (tmp_path / DINO.name / "model.safetensors").write_bytes(b"something else")
    with pytest.raises(CgvqgError, match="damaged, or not facebook/dinov2-small"):
        Dino(folder=tmp_path)
