"""What collecting adds to the time that the downloads alone take, against a local server.

python -m benchmarks.collect [PHOTOS]
"""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import requests

from benchmarks.flickr3k import FOLDER
from benchmarks.timing import seconds
from geovr_core import Library
from geovr_core.sources.services.commons import Commons
from geovr_core.workflows.indexing import index
from tests.services.mock_service import MockService, Shot

SECONDS_PER_DOWNLOAD = 0.05


def main(count: int) -> None:
    files = sorted((FOLDER / "images").iterdir())[:count]
    with MockService() as server, tempfile.TemporaryDirectory() as folder:
        os.environ.update(server.environment)
        server.shots = [
            Shot(number, owner=str(number), content=file.read_bytes())
            for number, file in enumerate(files, 1)
        ]
        server.delay = SECONDS_PER_DOWNLOAD
        urls = [f"{server.url}/img/{shot.id}/medium.jpg" for shot in server.shots]
        with ThreadPoolExecutor(Commons.image_rules.at_once) as pool:
            bare = seconds(lambda: list(pool.map(requests.get, urls)))
        apart, together = Library(f"{folder}/apart"), Library(f"{folder}/together")
        stored = seconds(lambda: apart.collect("house", limit=count, index=False))
        indexed = stored + seconds(lambda: index(apart.store))
        overlapped = seconds(lambda: together.collect("house", limit=count))
    print(f"{len(files)} photos, {SECONDS_PER_DOWNLOAD * 1000:.0f} ms a download\n")
    print("| Work | Time | Against bare downloads |\n|---|---|---|")
    for label, took in (
        ("bare downloads", bare),
        ("collect, no features", stored),
        ("collect, then features", indexed),
        ("collect with features", overlapped),
    ):
        print(f"| {label} | {took:.1f} s | {took / bare:.2f}× |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 300)
