"""Where the DINOv2 network comes from: the weights, the cached graph and the loaded session."""

import os
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from geovr_core.features.dinov2_graph import build_graph
from geovr_core.features.kind import WeightsUnavailable

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

REPOSITORY, WEIGHTS_FILE = "facebook/dinov2-small", "model.safetensors"
GRAPH_FILE = "dinov2-small-0.onnx"  # Raise the number when the graph changes.
WAY_OUT = (
    f"Set GEOVR_WEIGHTS to a folder that holds {WEIGHTS_FILE} of {REPOSITORY}, "
    "or use --features sift."
)
_loading = Lock()


def session(grid: int) -> "InferenceSession":
    """The network for `grid` × `grid` patches. A call to it runs on the caller's thread alone."""
    with _loading:
        return _load(grid)


@cache
def _load(grid: int) -> "InferenceSession":
    import onnxruntime
    from platformdirs import user_cache_path

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Processors with AVX2 alone overflow on signed weights: this makes them unsigned there.
    options.add_session_config_entry("session.x64quantprecision", "1")
    # With the grid fixed, the position table is resized once, not for every picture.
    options.add_free_dimension_override_by_name("grid", grid)
    graph = cached_graph(user_cache_path("geovr", ensure_exists=True))
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def cached_graph(folder: Path) -> Path:
    """The graph's file in `folder`, built by the first process that needs it."""
    from filelock import FileLock

    graph = folder / GRAPH_FILE
    with FileLock(graph.with_suffix(".lock")):
        if not graph.exists():
            partial = graph.with_suffix(".partial")
            partial.write_bytes(_graph_of(_weights_file()))
            partial.replace(graph)
    return graph


def _graph_of(weights: Path) -> bytes:
    from safetensors.numpy import load_file

    return build_graph(load_file(weights))


def _weights_file() -> Path:
    if folder := os.environ.get("GEOVR_WEIGHTS"):
        return Path(folder).expanduser() / WEIGHTS_FILE
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(REPOSITORY, WEIGHTS_FILE))
    except Exception as error:
        raise WeightsUnavailable(
            f"The DINOv2 weights could not be downloaded from the model hub. {WAY_OUT}"
        ) from error
