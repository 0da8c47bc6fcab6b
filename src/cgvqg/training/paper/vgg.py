"""The whole photo as VGG-16's last hidden layer, fc7."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import onnx
from PIL import Image

from cgvqg.arrays import Array
from cgvqg.images import Photo
from cgvqg.results.rows import DetectedObject
from cgvqg.training.features import FeatureSource
from cgvqg.vision.checkpoints import Checkpoint, Folder
from cgvqg.vision.graph import Graph
from cgvqg.vision.graph_cache import Model, open_graph
from cgvqg.vision.regions import WHOLE_PHOTO, Regions

# torchvision's ImageNet weights, as safetensors.
VGG = Checkpoint(
    "timm/vgg16.tv_in1k",
    "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f",
    "57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8",
)
# Each block's convolutions by number, with the largest output of each on a typical photo: the int8 range.
BLOCKS = (
    {0: 14, 2: 28},
    {5: 31, 7: 46},
    {10: 58, 12: 66, 14: 89},
    {17: 80, 19: 60, 21: 44},
    {24: 39, 26: 26, 28: 17},
)
PIXEL_RANGE = -2.12, 2.64


class VggFeatures(FeatureSource):
    name = "vgg16-1"
    width = 4096
    photo_size = (224, 224)

    def __init__(self, device: str = "cpu", threads: int | None = 1, folder: Folder = None) -> None:
        self._options = device, threads, folder

    @cached_property
    def _session(self) -> Model:
        return open_graph(VGG, write_graph, *self._options)

    def look(self, photo: Photo) -> tuple[list[DetectedObject], Regions]:
        square = photo.pixels.resize(self.photo_size, Image.Resampling.BILINEAR)
        vector = self._session(pixels=np.asarray(square)[None])[0]
        return [], Regions([WHOLE_PHOTO], np.array([[0.0, 0, 1, 1]]), vector)


def write_graph(weights: Mapping[str, Array], int8: bool) -> onnx.ModelProto:
    graph = Graph(weights, int8)
    x, (low, high) = graph.normalized_pixels(*VggFeatures.photo_size), PIXEL_RANGE

    def rounded(x: str) -> str:
        return graph.rounded(x, low, high) if int8 else x

    for block in BLOCKS:
        for number, largest in block.items():
            weight, bias = weights[f"features.{number}.weight"], weights[f"features.{number}.bias"]
            x = graph.op(
                "Relu", graph.conv(rounded(x), weight, bias, 1, (high - low) / 255 if int8 else None)
            )
            low, high = 0, largest
        x = graph.op("MaxPool", rounded(x), kernel_shape=[2, 2], strides=[2, 2])
    x = graph.reshape(rounded(x), 1, -1)
    for name in ("pre_logits.fc1", "pre_logits.fc2"):
        weight = weights[f"{name}.weight"].reshape(VggFeatures.width, -1)
        x = graph.op("Relu", graph.affine(x, weight, weights[f"{name}.bias"]))
    return graph.finish(fc7=x)
