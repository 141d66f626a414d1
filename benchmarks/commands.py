"""The command line as whole processes, beside `import torch`: python -m benchmarks.commands"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.app import GATELAB

REPEATS = 5


def seconds(command: list[str]) -> float:
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def main() -> None:
    print("| Command | Seconds | `import torch`, s | Times as fast |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        files = {"RUN": str(Path(folder) / "run"), "FILE": str(Path(folder) / "weights")}
        for line in (
            "presets",
            "train sum-threshold",
            "train durian --out RUN",
            "inspect RUN --input apples",
            "export RUN --format pytorch --out FILE",
            "train word2vec-toy",
        ):
            ours = [*GATELAB, *(files.get(word, word) for word in line.split())]
            theirs = [sys.executable, "-c", "import torch"]
            pairs = [(seconds(ours), seconds(theirs)) for _ in range(REPEATS)]
            own, other = map(median, zip(*pairs))
            print(f"| `gatelab {line}` | {own:.2f} | {other:.2f} | {other / own:.2f} |", flush=True)


if __name__ == "__main__":
    main()
