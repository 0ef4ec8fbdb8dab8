"""How fast `opt --explore` goes, beside mlir-opt alone, and whether its memory grows."""

import json
import tempfile
from pathlib import Path

from benchmarks.processes import TOOL, Measured, measure

PROGRAM = "mlir-opt-22"

_TEST = """func.func @f(%x: i32, %y: i32) -> i32 {
  %a = arith.constant 17 : i32
  %b = arith.constant 42 : i32
  %p = arith.xori %x, %a : i32
  %q = arith.ori %p, %b : i32
  %r = arith.andi %q, %y : i32
  return %r : i32
}
"""
_COPIES = 5_000


def _explored(test: Path, *options: str) -> tuple[Measured, int]:
    arguments = ("--mlir-opt", PROGRAM, "--explore", *options, "--format", "json")
    run = measure(TOOL, "opt", test, *arguments, "--", "--canonicalize")
    return run, json.loads(run.output)["exploration"]["variants"]


def speed(test: Path) -> list[str]:
    """The CPU time is that of every process, and includes checking the tests themselves."""
    run, variants = _explored(test)
    with tempfile.TemporaryDirectory() as folder:
        copies = Path(folder, "copies.mlir")
        copies.write_text("// -----\n".join([_TEST] * _COPIES), encoding="utf-8")
        alone = measure(PROGRAM, copies, "--split-input-file", "--canonicalize")
    ours, theirs = variants / run.cpu, _COPIES / alone.cpu
    return [
        f"| Exploring `{test.name}` | {variants:,} variants, {ours:.0f} per CPU second |",
        f"| mlir-opt alone, on a small function | {theirs:.0f} per CPU second, "
        f"or {theirs / ours:.1f} times as many |",
    ]


def memory(few: int = 10_000, many: int = 100_000) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        test = Path(folder, "test.mlir")
        test.write_text(_TEST, encoding="utf-8")
        (a, a_count), (b, b_count) = (_explored(test, "--variants", str(n)) for n in (few, many))
    sizes = f"{b.megabytes:.0f} MB against {a.megabytes:.0f} MB"
    return [f"| {b_count:,} variants of one function against {a_count:,} | {sizes} |"]
