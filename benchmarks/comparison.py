"""The same pairs through us, plain Z3 on our encoding, and Alive2."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks import alive
from benchmarks.processes import refine

CASES = Path(__file__).parents[1] / "tests" / "cases"
TIMEOUT = 10


@dataclass(frozen=True)
class Attempt:
    verdict: str
    seconds: float


Attempts = dict[Path, Attempt]


def expected(path: Path) -> str:
    return re.findall(r"EXPECT: (\w+)", path.read_text(encoding="utf-8"))[0]


def _batch(paths: list[Path], *flags: str) -> Attempts:
    """One process for all the pairs. Each is charged an equal share of start-up and reading."""
    run = refine("check", *paths, "--jobs", "1", "--timeout", str(TIMEOUT), *flags)
    proving = sum(result["seconds"] for result in run.results)
    share, scale = max(run.cpu - proving, 0) / len(paths), min(run.cpu / proving, 1)
    return {
        Path(r["file"]): Attempt(r["verdict"], r["seconds"] * scale + share) for r in run.results
    }


def _alive(alive_tv: Path, lowered: dict[Path, str]) -> Attempts:
    answers = {path: alive.verdict(alive_tv, llvm, TIMEOUT) for path, llvm in lowered.items()}
    return {path: Attempt(*answer) for path, answer in answers.items() if answer}


def compare(alive_tv: Path | None) -> dict[str, dict[str, Attempts]]:
    """By set of pairs, and then by tool."""
    paths = sorted(p for p in CASES.rglob("*.mlir") if p.parent.name not in ("families", "passes"))
    ours = _batch(paths)
    with ThreadPoolExecutor(1) as other_core:
        slow = other_core.submit(_batch, paths, "--no-strategies", "--solver", "z3")
        lowered = {path: llvm for path in paths if alive_tv and (llvm := alive.to_llvm(path))}
        theirs = _alive(alive_tv, lowered) if alive_tv else {}
        plain = slow.result()
    sets = {"all": {"mlir-refine": ours, "plain Z3": plain}}
    if theirs:
        sets["those Alive2 accepts"] = {
            "mlir-refine": _batch(list(theirs)),
            "plain Z3": {path: plain[path] for path in theirs},
            "alive-tv": theirs,
        }
    return sets


def table(sets: dict[str, dict[str, Attempts]]) -> list[str]:
    lines = ["| Pairs | Tool | Right | Wrong | Undecided | CPU, s | Ratio | Median, ms |"]
    lines.append("|---|---|" + "--:|" * 6)
    for name, tools in sets.items():
        ours = sum(attempt.seconds for attempt in tools["mlir-refine"].values())
        for tool, attempts in tools.items():
            right = sum(attempt.verdict == expected(path) for path, attempt in attempts.items())
            undecided = sum(a.verdict in ("unknown", "unsupported") for a in attempts.values())
            seconds = [attempt.seconds for attempt in attempts.values()]
            cells = [f"{len(attempts)}, {name}", tool, right, len(attempts) - right - undecided]
            cells += [undecided, f"{sum(seconds):.1f}", f"{sum(seconds) / ours:.0f}"]
            lines.append(f"| {' | '.join(map(str, cells))} | {1000 * median(seconds):.0f} |")
    return lines


def plot(tools: dict[str, Attempts], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for tool, attempts in tools.items():
        seconds = sorted(a.seconds for case, a in attempts.items() if a.verdict == expected(case))
        counts = range(1, len(seconds) + 1)
        axes.step([*seconds, 3 * TIMEOUT], [*counts, len(seconds)], where="post", label=tool)
    total = len(tools["mlir-refine"])
    axes.set(xscale="log", xlabel="CPU seconds for the pair", ylabel=f"Pairs solved, of {total}")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=110)
