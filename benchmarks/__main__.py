"""Prints the tables of docs/performance.md, and draws its plot."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import comparison, exploring, instcombine, scaling

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--alive-tv", type=Path, help="Alive2's alive-tv")
parser.add_argument("--instcombine", type=Path, help="a folder of its .ll tests; needs llvm-22")
parser.add_argument("--pairs", type=int, default=500, help="how many to draw from those")
parser.add_argument("--lit-tests", type=Path, help="a folder to sweep with mlir-opt-22")
parser.add_argument("--explore", type=Path, help="a test of --canonicalize to explore with it")
parser.add_argument("--every-f32", metavar="OP", help="a math op that mlir-opt-22 approximates")
parser.add_argument("--plot", type=Path, default=Path("build/solved.png"))
arguments = parser.parse_args()
if bool(arguments.alive_tv) != bool(arguments.instcombine):
    parser.error("--alive-tv and --instcombine go together")

print("| Measure | Result |", "|---|---|", *scaling.start_and_growth(), sep="\n", flush=True)
print(*scaling.latency(), *scaling.small_changes(), sep="\n", flush=True)
if arguments.lit_tests:
    print(*scaling.sweep(arguments.lit_tests), sep="\n", flush=True)
if arguments.every_f32:
    print(*scaling.every_f32(arguments.every_f32), flush=True)
if arguments.explore:
    print(*exploring.speed(arguments.explore), *exploring.memory(), sep="\n", flush=True)
if arguments.instcombine:
    with TemporaryDirectory() as folder:
        instcombine.write_sample(arguments.instcombine, arguments.pairs, Path(folder))
        tools = comparison.compare(arguments.alive_tv, Path(folder))
    print("", *comparison.table(tools), sep="\n")
    arguments.plot.parent.mkdir(parents=True, exist_ok=True)
    comparison.plot(tools, arguments.plot)
