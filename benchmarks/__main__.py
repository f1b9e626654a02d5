"""`python -m benchmarks [NAME...]`: by default, all that docs/performance.md reports."""

import subprocess
import sys

SPEED = ("sliders", "first_result", "repaint", "many_concepts", "scale", "large_map", "waits")

for name in sys.argv[1:] or SPEED:
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
