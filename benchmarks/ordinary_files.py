"""How many ordinary files open with no option: python -m benchmarks.ordinary_files"""

import sys
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.downloads import outcomes


def main() -> None:
    counts = Counter(outcomes().values())
    print("| With no option | Files | Share |\n|---|---|---|")
    for outcome in ("right", "asked", "refused", "wrong"):
        print(f"| {outcome} | {counts[outcome]} | {counts[outcome] / counts.total():.0%} |")


if __name__ == "__main__":
    main()
