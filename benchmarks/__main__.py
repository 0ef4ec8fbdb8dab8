"""Prints the tables of docs/performance.md, and draws its plot."""

import argparse
from pathlib import Path

from benchmarks import comparison, exploring, scaling

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--alive-tv", type=Path, help="Alive2's alive-tv; needs mlir-22-tools")
parser.add_argument("--lit-tests", type=Path, help="a folder to sweep with mlir-opt-22")
parser.add_argument("--explore", type=Path, help="a test of --canonicalize to explore with it")
parser.add_argument("--plot", type=Path, default=Path("build/solved.png"))
arguments = parser.parse_args()

print("| Measure | Result |", "|---|---|", *scaling.start_and_growth(), sep="\n", flush=True)
if arguments.lit_tests:
    print(*scaling.sweep(arguments.lit_tests), sep="\n", flush=True)
if arguments.explore:
    print(*exploring.speed(arguments.explore), *exploring.memory(), sep="\n", flush=True)
sets = comparison.compare(arguments.alive_tv)
print("", *comparison.table(sets), sep="\n")
arguments.plot.parent.mkdir(parents=True, exist_ok=True)
comparison.plot(list(sets.values())[-1], arguments.plot)
