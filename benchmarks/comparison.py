"""The same pairs through us and through Alive2, each on one core."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.processes import measure, refine

TIMEOUT = 10
DECIDED = ("proved", "refuted", "vacuous")
_ALIVE_SAYS = {
    "ERROR: (Timeout|SMT)": "timeout",
    "Couldn't prove": "unknown",
    "seems to be correct": "proved",
    "doesn't verify": "refuted",
}


@dataclass(frozen=True)
class Attempt:
    verdict: str
    seconds: float


Attempts = dict[str, Attempt]


def _ours(folder: Path) -> Attempts:
    """One process for all the pairs. Each is charged an equal share of start-up and reading."""
    run = refine("check", folder, "--jobs", "1", "--timeout", str(TIMEOUT))
    proving = sum(result["seconds"] for result in run.results)
    share, scale = max(run.cpu - proving, 0) / len(run.results), min(run.cpu / proving, 1)
    return {
        Path(r["file"]).stem: Attempt(
            "timeout" if r.get("cause") == "timeout" else r["verdict"], r["seconds"] * scale + share
        )
        for r in run.results
    }


def _alive(alive_tv: Path, pair: Path) -> Attempt:
    """Its limit is on CPU time, so that a busy machine does not shorten its timeouts."""
    limited = "prlimit", f"--cpu={TIMEOUT}", "--core=0", alive_tv
    run = measure(*limited, "--disable-undef-input", "--smt-to=1000000", pair, with_errors=True)
    said = (verdict for words, verdict in _ALIVE_SAYS.items() if re.search(words, run.output))
    return Attempt(next(said, "timeout" if run.cpu > TIMEOUT - 0.5 else "unsupported"), run.cpu)


def compare(alive_tv: Path, folder: Path) -> dict[str, Attempts]:
    pairs = sorted(folder.glob("*.ll"))
    with ThreadPoolExecutor(os.cpu_count()) as cores:
        attempts = cores.map(partial(_alive, alive_tv), pairs)
        theirs = {pair.stem: attempt for pair, attempt in zip(pairs, attempts, strict=True)}
    return {"mlir-refine": _ours(folder), "Alive2": theirs}


def table(tools: dict[str, Attempts]) -> list[str]:
    ours, theirs = tools.values()
    both = [name for name in ours if {ours[name].verdict, theirs[name].verdict} <= set(DECIDED)]
    lines = ["| Pairs | Tool | Decided | Timeouts | CPU, s | In timeouts, s | Ratio | Median, ms |"]
    lines.append("|---|---|" + "--:|" * 6)
    for title, names in {"all": list(ours), "that both decide": both}.items():
        our_total = sum(ours[name].seconds for name in names)
        for tool, attempts in tools.items():
            seconds = [attempts[name].seconds for name in names]
            timeouts = [attempts[n].seconds for n in names if attempts[n].verdict == "timeout"]
            decided = sum(attempts[name].verdict in DECIDED for name in names)
            cells = [f"{len(names)}, {title}", tool, decided, len(timeouts), f"{sum(seconds):.1f}"]
            cells += [f"{sum(timeouts):.0f}", f"{sum(seconds) / our_total:.1f}"]
            lines.append(f"| {' | '.join(map(str, cells))} | {1000 * median(seconds):.0f} |")
    clashes = [n for n in both if {ours[n].verdict, theirs[n].verdict} == {"proved", "refuted"}]
    return [*lines, "", f"Contradictions: {', '.join(clashes) or 'none'}"]


def plot(tools: dict[str, Attempts], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for tool, attempts in tools.items():
        seconds = sorted(one.seconds for one in attempts.values() if one.verdict in DECIDED)
        counts = range(1, len(seconds) + 1)
        axes.step([*seconds, TIMEOUT], [*counts, len(seconds)], where="post", label=tool)
    total = len(tools["mlir-refine"])
    axes.set(xscale="log", xlabel="CPU seconds for the pair", ylabel=f"Pairs decided, of {total}")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=110)
