"""Every benchmark in turn, and then the worst gaps: python -m benchmarks FOLDER

FOLDER holds the outside test sets that docs/benchmarks.md lists. Run it on an idle machine.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator

SUITES = (
    "word2vec",
    "vectors",
    "steps",
    "presets",
    "real_data",
    "ordinary_files",
    "korean",
    "series",
    "verdicts",
    "commands",
    "large_inputs",
    "page",
    "start",
    "load",
    "votes",
    "bystander",
    "recipes",
    "memory",
    "course",
    "homework",
)
NEED_THE_FOLDER = ("word2vec", "vectors", "real_data", "korean", "series")
GOAL = 2  # times the speed of PyTorch or gensim
SHOWN = 20


def number(cell: str) -> float:
    return float(re.findall(r"\d[\d,]*\.?\d*", cell)[0].replace(",", ""))


def gaps(output: str) -> Iterator[tuple[float, str]]:
    """For each timed row, the factor by which it falls short. Below 1, it has room to spare."""
    for table in re.findall(r"(?:^\|.*\n)+", output, re.MULTILINE):
        header, _rule, *rows = ([c.strip() for c in r.split("|")[1:-1]] for r in table.splitlines())
        for row in rows:
            cells = dict(zip(header, row))
            if "Times as fast" in cells:
                ratio = number(cells["Times as fast"])
                yield GOAL / ratio, f"{', '.join(row[:2])}: {ratio} times as fast"
            elif "Measured" in cells and "Target" in cells:
                share = number(cells["Measured"]) / number(cells["Target"])
                yield 1 / share if "least" in cells["Target"] else share, ", ".join(row)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--only", nargs="+", choices=SUITES, default=SUITES)
    options, found, failed = parser.parse_args(), [], []
    for suite in options.only:
        folder = [options.folder] * (suite in NEED_THE_FOLDER)
        command = [sys.executable, "-X", "utf8", "-m", f"benchmarks.{suite}", *folder]
        done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8")
        print(f"## {suite}\n\n{done.stdout}", flush=True)
        found += [(gap, suite, what) for gap, what in gaps(done.stdout)]
        failed += [suite] * bool(done.returncode)
    print("## The worst gaps\n\n| Short by a factor of | Suite | Row |\n|--:|---|---|")
    for gap, suite, what in sorted(found, reverse=True)[:SHOWN]:
        print(f"| {gap:.2f} | {suite} | {what} |")
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
