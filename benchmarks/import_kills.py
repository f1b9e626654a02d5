"""Kill `geovr import` at random moments, run it again, and compare with an unbroken import.

python -m benchmarks.import_kills [KILLS]
"""

import random
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from geovr_core import Library
from geovr_core.workflows.ingest import PHOTOS_PER_COMMIT
from tests.library_state import state_of
from tests.photo_files import write_album

PHOTOS = PHOTOS_PER_COMMIT + 16


def start(album: Path, library: Path) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "geovr_ui", "import", str(album), "--library", str(library)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def stage(library: Path) -> str:
    if not (library / "catalogue.sqlite").exists():
        return "before the library existed"
    state = state_of(Library(library))
    return "while storing photos" if len(state["photos"]) < PHOTOS else "while computing features"


def main(kills: int = 50) -> None:
    moments, stages, same = random.Random(0), Counter[str](), Counter[str]()
    with TemporaryDirectory() as scratch:
        album = write_album(Path(scratch) / "album", PHOTOS, size=(1200, 900))
        for unbroken in ("warm-up", "unbroken"):
            began = time.monotonic()
            assert start(album, Path(scratch) / unbroken).wait() == 0
        seconds = time.monotonic() - began
        expected = state_of(Library(Path(scratch) / "unbroken"))
        while stages.total() < kills:
            with TemporaryDirectory() as library:
                process = start(album, Path(library))
                time.sleep(moments.uniform(0, seconds))
                process.kill()
                if process.wait() == 0:
                    continue
                killed = stage(Path(library))
                stages[killed] += 1
                assert start(album, Path(library)).wait() == 0
                same[killed] += state_of(Library(library)) == expected
    print("| Killed | Imports | Ended the same |\n|---|---|---|")
    for killed, count in stages.items():
        print(f"| {killed} | {count} | {same[killed]} |")
    sys.exit(kills - same.total())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
