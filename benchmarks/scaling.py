"""Start-up, growth with the size of the input, and a sweep of lit tests."""

import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

import proofs
from benchmarks.kernels import EDITS, edited_pair
from benchmarks.processes import TOOL, Measured, measure, refine


def _pairs(count: int = 1, length: int = 1, type: str = "i32") -> str:
    """Chains that differ in operand order, so that the time is all outside the solver."""

    def function(name: str, operands: str) -> str:
        ops = ("arith.addi", "arith.xori", "arith.muli")
        body = "".join(
            f"  %v{n + 1} = {ops[n % 3]} {operands.format(n)} : {type}\n" for n in range(length)
        )
        head = f"func.func @{name}(%v0: {type}, %y: {type}) -> {type}"
        return f"{head} {{\n{body}  return %v{length} : {type}\n}}\n"

    return "".join(
        function(f"src{n}", "%v{}, %y") + function(f"tgt{n}", "%y, %v{}") for n in range(count)
    )


def _checked(text: str, repeats: int = 3) -> Measured:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pairs.mlir")
        path.write_text(text, encoding="utf-8")
        runs = [refine("check", path, "--timeout", "120") for _ in range(repeats)]
    assert all(result["verdict"] == "proved" for run in runs for result in run.results)
    return sorted(runs, key=lambda run: run.wall)[repeats // 2]


def start_and_growth() -> list[str]:
    usage = median(measure(TOOL, "--help").wall for _ in range(7))
    small = _checked(_pairs(), 7)
    lines = [f"| `--help` | {usage:.2f} s |", f"| One small pair from cold | {small.wall:.2f} s |"]
    for what, few, many in (
        ("10,000 pairs against 1,000", _pairs(count=1000), _pairs(count=10_000)),
        ("20,000 ops against 2,000", _pairs(length=2000), _pairs(length=20_000)),
    ):
        a, b = _checked(few), _checked(many)
        memory = f"{b.megabytes:.0f} MB against {a.megabytes:.0f} MB"
        lines.append(f"| {what} | {b.cpu / a.cpu:.1f} times the CPU; {memory} |")
    scalar, vector = (_checked(_pairs(300, 10, type)) for type in ("i32", "vector<1000000xi32>"))
    return [
        *lines,
        f"| A million elements against a scalar | {vector.cpu / scalar.cpu:.2f} times the CPU |",
    ]


def small_changes(length: int = 5000) -> list[str]:
    """Each edit is made early, in the middle and late, and the slowest of those is shown."""
    lines = []
    for floats, ops in (False, "integer"), (True, "float and integer"):
        sound = [
            e for e, (type, *_) in EDITS.items() if "nsw" not in e and (floats or type == "i32")
        ]
        runs = [
            _checked(edited_pair(edit, length, place, floats=floats), 1)
            for edit in sound
            for place in (1, length // 2, length - 1)
        ]
        slowest = max(run.wall for run in runs)
        lines.append(f"| A sound edit in {length:,} {ops} ops, from cold | {slowest:.1f} s |")
    result = proofs.check_text(edited_pair("a new nsw", 500, 250)).result
    return [*lines, f"| A new `nsw` amid 500 ops | {result.verdict} in {result.seconds:.1f} s |"]


def latency(calls: int = 30) -> list[str]:
    text, times = _pairs(), []
    for _ in range(1 + calls):
        started = time.monotonic()
        assert proofs.check_text(text).ok
        times.append(time.monotonic() - started)
    return [f"| A call of the Python API after the first | {1000 * median(times[1:]):.0f} ms |"]


def every_f32(op: str) -> list[str]:
    """MLIR's polynomial for the op, tried on all 2^32 inputs."""
    text = f"func.func @f(%x: f32) -> f32 {{\n%r = math.{op} %x : f32\nreturn %r : f32\n}}\n"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "approximated.mlir")
        path.write_text(f"// RUN: mlir-opt --test-math-polynomial-approximation %s\n{text}")
        flags = "--mlir-opt", "mlir-opt-22", "--tolerance", "8ulp", "--timeout", "300"
        run = refine("opt", *flags, path)
    (result,) = run.results
    found = f"{result['verdict']}, at most {result['largest_error']['size']:g} ULP"
    return [f"| `math.{op}` on every `f32` | {found}; {run.wall:.0f} s, {run.cpu:.0f} s of CPU |"]


def sweep(folder: Path) -> list[str]:
    run = refine("opt", "--mlir-opt", "mlir-opt-22", folder)
    changed = [result for result in run.results if result["verdict"] != "unchanged"]
    verdicts = Counter(result["verdict"] for result in changed)
    decided = (verdicts["proved"] + verdicts["refuted"]) / len(changed)
    timeouts = sum(result.get("cause") == "timeout" for result in changed)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    return [
        f"| Sweep of lit tests | {run.wall:.0f} s; largest process {run.megabytes:.0f} MB |",
        f"| Its {len(changed)} changed functions | {decided:.1%} decided: {counts} |",
        f"| Its timeouts | {timeouts}, or {timeouts / len(changed):.1%} |",
    ]
