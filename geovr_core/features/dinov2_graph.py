"""DINOv2-small as a quantised ONNX graph, written straight from the published weights.

The graph takes one picture: `patches` (grid, grid, 14 * 14 * 3) of raw RGB values. It gives the
tokens (1 + grid², 384), the class token first.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

WIDTH, HEADS, BLOCKS, TRAINED_GRID = 384, 6, 12, 37
PIXEL_MEAN = 255 * np.array([0.485, 0.456, 0.406], np.float32)
PIXEL_SPREAD = 255 * np.array([0.229, 0.224, 0.225], np.float32)
RUNTIME_OPS = "com.microsoft"

Affine = tuple[np.ndarray, np.ndarray]
"""A matrix (inputs, outputs) and a bias (outputs,)."""


class _Graph:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.weights = weights
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def op(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        """Add an operation, and return the name of its result."""
        from onnx.helper import make_node

        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        self.nodes.append(make_node(kind, names, [f"{kind}{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def constant(self, value: np.ndarray) -> str:
        from onnx.numpy_helper import from_array

        self.constants.append(from_array(value, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def affine(self, layer: str) -> Affine:
        return self.weights[f"{layer}.weight"].T, self.weights[f"{layer}.bias"]

    def norm(self, tokens: str, layer: str) -> str:
        return self.op("LayerNormalization", tokens, *self.affine(layer), epsilon=1e-6)

    def linear(self, tokens: str, affine: Affine) -> str:
        """A product in 8 bits, with a step for each output and one for each picture's tokens."""
        matrix, bias = affine
        step = np.abs(matrix).max(axis=0) / 127 + np.float32(1e-12)
        levels = np.rint(matrix / step).astype(np.int8)
        zero = np.array(0, np.int8)
        return self.op(
            "DynamicQuantizeMatMul", tokens, levels, step, zero, bias, domain=RUNTIME_OPS
        )

    def residual(self, tokens: str, branch: str, layer: str, scale: str) -> str:
        (matrix, bias), gain = self.affine(layer), self.weights[f"{scale}.lambda1"]
        return self.op("Add", tokens, self.linear(branch, (matrix * gain, bias * gain)))

    def embed(self) -> str:
        kernel, bias = self.affine("embeddings.patch_embeddings.projection")
        kernel = kernel.transpose(1, 0, 2, 3) / PIXEL_SPREAD[:, None]
        bias = bias - (kernel * PIXEL_MEAN[:, None]).sum(axis=(0, 1, 2))
        patches = self.op(
            "Gemm", self.op("Flatten", "patches", axis=2), kernel.reshape(-1, WIDTH), bias
        )

        trained = self.weights["embeddings.position_embeddings"][0]
        table = trained[1:].T.reshape(1, WIDTH, TRAINED_GRID, TRAINED_GRID)
        grid = self.op("Shape", "patches", end=2)
        size = self.op("Concat", np.array([1, WIDTH], np.int64), grid, axis=0)
        positions = self.op("Resize", table, "", "", size, mode="cubic")
        positions = self.op("Transpose", self.op("Flatten", positions, axis=2))

        first = self.weights["embeddings.cls_token"][0] + trained[0]
        tokens = self.op("Concat", first, self.op("Add", patches, positions), axis=0)
        return self.op("Unsqueeze", tokens, np.array([0], np.int64))

    def block(self, tokens: str, name: str) -> str:
        normed = self.norm(tokens, f"{name}.norm1")
        roles = (f"{name}.attention.attention.{role}" for role in ("query", "key", "value"))
        projections = [self.linear(normed, self.affine(role)) for role in roles]
        mixed = self.op("MultiHeadAttention", *projections, num_heads=HEADS, domain=RUNTIME_OPS)
        tokens = self.residual(
            tokens, mixed, f"{name}.attention.output.dense", f"{name}.layer_scale1"
        )
        hidden = self.linear(self.norm(tokens, f"{name}.norm2"), self.affine(f"{name}.mlp.fc1"))
        hidden = self.op("Gelu", hidden, domain=RUNTIME_OPS)
        return self.residual(tokens, hidden, f"{name}.mlp.fc2", f"{name}.layer_scale2")


def build_graph(weights: Mapping[str, np.ndarray]) -> bytes:
    """The ONNX file for the tensors of `facebook/dinov2-small`."""
    from onnx import TensorProto, helper

    graph = _Graph(weights)
    tokens = graph.embed()
    for index in range(BLOCKS):
        tokens = graph.block(tokens, f"encoder.layer.{index}")
    tokens = graph.op("Squeeze", graph.norm(tokens, "layernorm"), np.array([0], np.int64))

    inputs = [helper.make_tensor_value_info("patches", TensorProto.FLOAT, ["grid", "grid", 588])]
    outputs = [helper.make_tensor_value_info(tokens, TensorProto.FLOAT, [None, WIDTH])]
    return helper.make_model(
        helper.make_graph(graph.nodes, "dinov2", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME_OPS, 1)],
        ir_version=8,
    ).SerializeToString()
