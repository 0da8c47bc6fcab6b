"""The path of `--device cuda`. PyTorch runs the same code on the CPU, and on a GPU too if there is one."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import cgvqg
from cgvqg.errors import CgvqgError
from cgvqg.images import read_photo
from cgvqg.runtime import DamagedGraphError, Session
from cgvqg.vision import detector, dino, siglip, torch_graph
from cgvqg.vision.batching import LARGEST_BATCH, Batcher
from cgvqg.vision.checkpoints import DETR, DINO, IMAGE_TOWER
from cgvqg.vision.graph import Graph
from cgvqg.vision.torch_graph import TorchGraph

CUDA = pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))
GRAPHS = {
    "detector": (DETR, detector._write_graph, lambda x: detector.detector_inputs(x, 30)),
    "tower": (IMAGE_TOWER, siglip._write_tower, lambda x: {"pixels": siglip.tower_pixels(x.pixels)}),
    "dino": (DINO, dino._write_graph, lambda x: {"pixels": np.asarray(x.pixels.resize((196, 196)))[None]}),
}


@pytest.mark.parametrize("device", ["cpu", CUDA])
@pytest.mark.parametrize("name", GRAPHS)
def test_a_batch_gives_what_onnx_runtime_gives_each_photo(name, device, examples, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", False)
    checkpoint, write, inputs_of = GRAPHS[name]
    (path := tmp_path / "graph.onnx").write_bytes(write(checkpoint.read(), False).SerializeToString())
    calls = [inputs_of(read_photo(examples / f"{each}.jpg")) for each in ("coffee", "cat")]
    batch = TorchGraph(path, device)({key: np.stack([call[key] for call in calls]) for key in calls[0]})
    session = Session(path)
    for row, call in enumerate(calls):
        for ours, expected in zip(batch, session(**call), strict=True):
            np.testing.assert_allclose(ours[row], expected, atol=0.02)
    path.unlink()


def test_rows_by_way_of_pytorch_agree_with_the_cpus(examples, monkeypatch):
    if not torch.cuda.is_available():
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch_graph, "TorchGraph", lambda path, _: TorchGraph(path, "cpu"))
    photos = [examples / f"{name}.jpg" for name in ("coffee", "cat", "astronaut")]
    on_gpu, on_cpu = cgvqg.load(device="cuda"), cgvqg.load()
    with ThreadPoolExecutor(3) as pool:
        rows = list(pool.map(on_gpu.ask, photos))
    for photo, row in zip(photos, rows, strict=True):
        expected = on_cpu.ask(photo)
        sure = {each.label for each in expected.objects if each.score > 0.9}
        assert sure and sure <= {each.label for each in row.objects}
        # The CPU's graphs are int8, and the GPU's are float.
        assert np.mean([abs(p - expected.categories[name]) for name, p in row.categories.items()]) < 0.07


@pytest.mark.parametrize("content", [None, b"", b"not a graph"])
def test_a_damaged_graph_is_known_as_one(tmp_path, content):
    if content is not None:
        (tmp_path / "graph.onnx").write_bytes(content)
    with pytest.raises(DamagedGraphError):
        TorchGraph(tmp_path / "graph.onnx", "cpu")


def test_a_failure_is_one_line_that_stops_the_run(tmp_path, monkeypatch):
    def fail(_):
        raise torch.OutOfMemoryError("CUDA out of memory.\nA page of advice")

    graph = Graph({}, int8=False)
    model = graph.finish(y=graph.op("Relu", graph.input("x", np.float32, [2])))
    (tmp_path / "graph.onnx").write_bytes(model.SerializeToString())
    monkeypatch.setitem(torch_graph.OPERATORS, "Relu", fail)
    with pytest.raises(CgvqgError, match=r"^the GPU failed \(CUDA out of memory.\): lower --workers$"):
        Batcher(TorchGraph(tmp_path / "graph.onnx", "cpu"))(x=np.zeros(2, np.float32))


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 3), min_size=1, max_size=60))
def test_each_call_gets_its_own_row(lengths):
    batcher = Batcher(lambda inputs: [inputs["x"] * 2])
    calls = [np.full(length, number) for number, length in enumerate(lengths)]
    with ThreadPoolExecutor(24) as pool:
        for call, (doubled,) in zip(calls, pool.map(lambda x: batcher(x=x), calls), strict=True):
            np.testing.assert_array_equal(doubled, call * 2)


def test_calls_that_come_during_a_batch_make_the_next_ones():
    sizes, began, go_on = [], threading.Event(), threading.Event()

    def run(inputs):
        sizes.append(len(inputs["x"]))
        began.set()
        go_on.wait()
        return [inputs["x"]]

    batcher, late = Batcher(run), LARGEST_BATCH + 3
    with ThreadPoolExecutor(late + 1) as pool:
        pool.submit(batcher, x=np.zeros(1))
        began.wait()
        for _ in range(late):
            pool.submit(batcher, x=np.zeros(1))
        while sum(map(len, batcher._waiting.values())) < late:
            go_on.wait(0.001)
        go_on.set()
    assert sizes == [1, LARGEST_BATCH, 3]
