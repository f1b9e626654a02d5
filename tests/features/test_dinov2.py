import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import numpy as np
import pytest

from geovr_core.features import dinov2_model
from geovr_core.features.dinov2 import KIND, tokens
from geovr_core.features.kind import WeightsUnavailable, unit_length
from tests.features.pictures import landscape, scene

# The first 24 numbers of two tokens that transformers 5.27.1 (Dinov2Model, float32) gave for
# landscape(154), scaled by ImageNet's mean and spread.
FROM_TRANSFORMERS = {
    0: "-4.04 -0.3 -0.06 -1.84 3.32 0.11 -0.4 -0.14 2.62 2.55 0.73 3.14 "
    "-1.83 2.03 3.42 -4.07 3.62 -2.68 -0.36 -0.34 3.56 1.19 0.77 -0.86",
    20: "-2.98 2.12 1.19 -3.64 0.31 2.77 -2.62 -3.28 2.57 -1.5 2.45 1.66 "
    "-0.1 2.94 2.57 -1.24 -2.06 -1.9 -0.53 2.82 1.0 1.34 0.89 -7.94",
}


@pytest.mark.parametrize("token", FROM_TRANSFORMERS)
def test_tokens_agree_with_transformers(token):
    expected = np.array(FROM_TRANSFORMERS[token].split(), float)
    error = tokens(landscape(154))[token, :24] - expected
    assert np.linalg.norm(error) < 0.25 * np.linalg.norm(expected)


@pytest.mark.parametrize("shape", [(1, 1), (256, 256), (1, 500), (500, 333)])
def test_any_picture_gives_two_unit_halves(shape):
    rows = KIND.describe(np.full((*shape, 3), 128, np.uint8))[None]
    assert rows.dtype == np.float32
    assert np.linalg.norm(rows.reshape(2, 384), axis=1) == pytest.approx([1, 1], abs=1e-5)
    assert np.array_equal(KIND.vectors(rows), rows[:, :384])
    assert KIND.histograms(rows).sum() == pytest.approx(1)


def test_other_threads_do_not_change_a_result():
    pictures = [scene(seed) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(KIND.describe, pictures))
    assert np.array_equal(together, [KIND.describe(picture) for picture in pictures])


def test_a_larger_side_sees_the_same_picture():
    large = tokens(scene(0), 224)
    assert large.shape == (1 + 16 * 16, 384)
    assert unit_length(large[0]) @ unit_length(tokens(scene(0))[0]) > 0.7


@pytest.mark.parametrize(("content", "cause"), [(None, "no DINOv2 weights"), (b"cut", "damaged")])
def test_a_folder_without_the_right_weights_offers_sift(content, cause, tmp_path, monkeypatch):
    if content:
        (tmp_path / "model.safetensors").write_bytes(content)
    monkeypatch.setenv("GEOVR_WEIGHTS", str(tmp_path))
    with pytest.raises(WeightsUnavailable, match=f"{cause}.*--features sift"):
        dinov2_model.load_weights()


@pytest.fixture
def broken_hub():
    class Unavailable(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.server.paths.append(self.path)
            self.send_error(503)

    with HTTPServer(("127.0.0.1", 0), Unavailable) as server:
        server.paths = []
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def prepare_elsewhere(home, hub, **variables):
    """Starts a process that has never seen the weights."""
    address = f"http://127.0.0.1:{hub.server_port}"
    folders = ("HOME", "XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA", "HF_HOME", "HF_HUB_CACHE")
    own = dict.fromkeys(folders, str(home)) | {"HF_ENDPOINT": address, "GEOVR_WEIGHTS": ""}
    return subprocess.Popen(
        [sys.executable, "-c", "from geovr_core.features.dinov2 import KIND; KIND.prepare()"],
        env=os.environ | own | {"NO_PROXY": "127.0.0.1"} | variables,
        stderr=subprocess.PIPE,
        text=True,
    )


def test_a_broken_hub_is_asked_once_and_sift_is_offered(tmp_path, broken_hub):
    _, errors = prepare_elsewhere(tmp_path, broken_hub).communicate()
    assert "WeightsUnavailable" in errors and "--features sift" in errors.splitlines()[-1]
    assert len(broken_hub.paths) == 1


def test_rival_processes_build_one_graph_that_then_needs_no_weights(tmp_path, broken_hub):
    folder = os.environ.get("GEOVR_WEIGHTS") or str(dinov2_model._download().parent)
    rivals = [prepare_elsewhere(tmp_path, broken_hub, GEOVR_WEIGHTS=folder) for _ in range(2)]
    for rival in rivals:
        _, errors = rival.communicate()
        assert rival.returncode == 0, errors
    later = prepare_elsewhere(tmp_path, broken_hub)
    later.communicate()
    assert later.returncode == 0
    assert len(list(tmp_path.rglob("*.onnx"))) == 1
    assert not broken_hub.paths
