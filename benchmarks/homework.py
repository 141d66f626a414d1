"""Marking a class's homework, as one command: python -m benchmarks.homework"""

import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.app import GATELAB

FILES = 80
SOLVED = """
import numpy as np

def rnn_forward(x, h, W, U, b):
    return [h := np.tanh(W @ x_t + U @ h + b) for x_t in x]
"""
HARMS = ["while True: pass", "import os; os.abort()", "x = [bytearray(10**8) for k in range(50)]"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for number in range(FILES):  # one in nine is harmful
            harm = HARMS[number // 9 % 3] if number % 9 == 0 else ""
            Path(folder, f"student{number}.py").write_text(SOLVED + harm, encoding="utf-8")
        began = time.perf_counter()
        done = subprocess.run([*GATELAB, "check", folder], capture_output=True, text=True)
        seconds, result = time.perf_counter() - began, done.stdout.splitlines()[-1]
    print("| Homework | Measured | Target |\n|---|--:|--:|")
    print(f"| {FILES} files: {result} | {seconds:.0f} s | at most 60 s |")


if __name__ == "__main__":
    main()
