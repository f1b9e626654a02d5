"""Where the DINOv2 network comes from: the weights, the cached graph and the loaded session."""

import os
from functools import cache
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np

from geovr_core.features.dinov2_graph import build_graph
from geovr_core.features.kind import WeightsUnavailable

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

REPOSITORY, WEIGHTS_FILE = "facebook/dinov2-small", "model.safetensors"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
WEIGHTS_SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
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

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Processors with AVX2 alone overflow on signed weights: this makes them unsigned there.
    options.add_session_config_entry("session.x64quantprecision", "1")
    # With the grid fixed, the position table is resized once, not for every picture.
    options.add_free_dimension_override_by_name("grid", grid)
    return onnxruntime.InferenceSession(cached_graph(), options, providers=["CPUExecutionProvider"])


def cached_graph() -> Path:
    """The graph's file in the user's cache folder, built by the first process that needs it."""
    from filelock import FileLock
    from platformdirs import user_cache_path

    graph = user_cache_path("geovr") / GRAPH_FILE
    if graph.exists():
        return graph
    try:
        graph.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(graph.with_suffix(".lock")):
            if not graph.exists():
                _write_whole(graph, build_graph(load_weights()))
    except OSError as error:
        raise WeightsUnavailable(
            f"The DINOv2 network cannot be saved in {graph.parent}: {error.strerror}. "
            "Make that folder writable, or use --features sift."
        ) from error
    return graph


def _write_whole(path: Path, content: bytes) -> None:
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def load_weights() -> dict[str, np.ndarray]:
    """The published tensors. Any others would give rows that do not compare with stored ones."""
    from safetensors.numpy import load

    folder = os.environ.get("GEOVR_WEIGHTS")
    file = Path(folder).expanduser() / WEIGHTS_FILE if folder else _download()
    try:
        content = file.read_bytes()
    except OSError as error:
        raise WeightsUnavailable(f"There are no DINOv2 weights at {file}. {WAY_OUT}") from error
    if sha256(content).hexdigest() != WEIGHTS_SHA256:
        raise WeightsUnavailable(f"{file} is damaged, or is another model's. {WAY_OUT}")
    return load(content)


def _download() -> Path:
    import huggingface_hub as hub

    if isinstance(
        kept := hub.try_to_load_from_cache(REPOSITORY, WEIGHTS_FILE, None, REVISION), str
    ):
        return Path(kept)
    try:
        # With no network a download retries for minutes, so ask once first.
        address = hub.hf_hub_url(REPOSITORY, WEIGHTS_FILE, revision=REVISION)
        hub.get_hf_file_metadata(address, timeout=10)
        return Path(hub.hf_hub_download(REPOSITORY, WEIGHTS_FILE, revision=REVISION))
    except Exception as error:  # The hub's client passes on the errors of whatever it is built on.
        raise WeightsUnavailable(
            f"The DINOv2 weights could not be downloaded from the model hub. {WAY_OUT}"
        ) from error
