"""Token merging (Bolya et al. 2023) as ONNX nodes: tokens with like keys go on as their mean."""

import numpy as np
import onnx

from cgvqg.arrays import Array
from cgvqg.vision.graph import Graph


class Tokens:
    """Which patches each token of a transformer stands for. Counts are fixed, so every shape is."""

    def __init__(self, graph: Graph, count: int) -> None:
        self._graph, self._count = graph, count
        self._sizes: str | Array = np.ones(count, np.float32)
        self._of_patch: str | None = None

    def attention_bias(self) -> str | None:
        """A token draws the attention of all the patches in it."""
        if not self._of_patch:
            return None
        shape = np.array([1, 1, self._count, self._count])
        return self._graph.op("Expand", self._graph.op("Log", self._sizes), shape)

    def merge(self, x: str, keys: str, fewer: int) -> str:
        op = self._graph.op
        targets = self._targets(keys, fewer)
        self._count -= fewer
        members = op("Cast", op("Equal", np.arange(self._count)[:, None], targets), to=onnx.TensorProto.FLOAT)
        weights = op("Mul", members, self._sizes)
        sizes = self._sizes = op("MatMul", members, self._sizes)
        self._of_patch = op("Gather", targets, self._of_patch) if self._of_patch else targets
        return op("MatMul", op("Div", weights, self._graph.reshape(sizes, -1, 1)), x)

    def by_patch(self, x: str) -> str:
        """A row for each patch again: that of its token."""
        return self._graph.op("Gather", x, self._of_patch, axis=1) if self._of_patch else x

    def _targets(self, keys: str, fewer: int) -> str:
        """Each token's new number. The even ones that are most like an odd one join it."""
        op, count = self._graph.op, self._count
        even, odd = np.arange(0, count, 2), np.arange(1, count, 2)
        keys = op("LpNormalization", self._graph.reshape(keys, count, -1))
        likeness = op(
            "MatMul", op("Gather", keys, even), op("Transpose", op("Gather", keys, odd), perm=[1, 0])
        )
        best = op("ReduceMax", likeness, np.array([1]), keepdims=0)
        ranks = self._order(self._order(best, len(even), largest=1), len(even), largest=0)
        partners = op("ArgMax", likeness, axis=1, keepdims=0)
        own = op("Add", ranks, np.array(len(odd) - fewer))
        targets = op("Where", op("Less", ranks, np.array(fewer)), partners, own)
        return op("Gather", op("Concat", targets, np.arange(len(odd)), axis=0), np.argsort([*even, *odd]))

    def _order(self, x: str, count: int, largest: int) -> str:
        return self._graph.ops("TopK", 2, x, np.array([count]), largest=largest)[1]
