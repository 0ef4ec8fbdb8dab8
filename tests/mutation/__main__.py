"""The share of mutants of the trusted code that the tests kill."""

import argparse
import json
import math
import os
import random
import shutil
import sys
import tomllib
from collections import Counter
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.mutation.mutants import mutants_of
from tests.mutation.planting import PACKAGES
from tests.mutation.trials import Trials

MUTATED = ("semantics", "proofs/kernel", "proofs/strategies", "proofs/solvers")
# Those that run the product in their own process, where the mutant is.
TESTS = (
    "tests/semantics",
    "tests/oracles",
    "tests/proofs/kernel",
    "tests/proofs/search",
    "tests/proofs/reports",
    "tests/proofs/strategies",
    "tests/proofs/solvers",
    "tests/rewrites/mlir/test_reader.py",
    "tests/test_docs.py",
)
LIBRARIES = ("bitwuzla", "gmpy2", "hypothesis", "iree.compiler.ir", "ml_dtypes", "networkx", "z3")
TARGET = 0.95
SURVIVORS = {
    scope: reasons
    for file in Path(__file__).with_name("survivors").glob("*.toml")
    for scope, reasons in tomllib.loads(file.read_text(encoding="utf-8")).items()
}
STORE = Path(".mutation").resolve()
KILLERS = STORE / "killers.json"  # by mutant, the test that last killed it
SAVE_EVERY = 50  # mutants: a run takes hours, and may be cut short


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", default=MUTATED, help="the files or folders to mutate")
    parser.add_argument("--tests", nargs="+", default=TESTS)
    parser.add_argument("--sample", type=int, help="try only so many mutants, drawn at random")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--resume", action="store_true", help="skip those killed in earlier runs")
    parser.add_argument("--seconds", type=float, default=5, help="of tests for a listed survivor")
    parser.add_argument("--budget", type=float, default=math.inf, help="the same, for any other")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    return parser.parse_args()


def is_listed(mutant):
    return mutant.change in SURVIVORS.get(mutant.scope, ())


def remembered():
    return json.loads(KILLERS.read_text(encoding="utf-8")) if KILLERS.exists() else {}


def measure(options):
    paths = [
        file for path in map(Path, options.paths) for file in sorted(path.rglob("*.py")) or [path]
    ]
    mutants = [mutant for path in paths for mutant in mutants_of(path)]
    if options.sample:
        mutants = random.Random(options.seed).sample(mutants, options.sample)
    known, killers, fates = remembered(), {}, {}
    if options.resume:
        fates = {mutant: "killed earlier" for mutant in mutants if known.get(mutant.name)}
        mutants = [mutant for mutant in mutants if mutant not in fates]
    trials = Trials(paths, options.jobs, STORE)

    def budget_of(mutant):
        return min(options.seconds, options.budget) if is_listed(mutant) else options.budget

    def remember():
        KILLERS.write_text(json.dumps(remembered() | killers, indent=0), encoding="utf-8")

    def try_all():
        for mutant, fate, test in trials.fates(mutants, known, budget_of):
            fates[mutant], killers[mutant.name] = fate, None if fate == "survived" else test
            print(f"{fate} {mutant.path}:{mutant.line} {mutant.name}", flush=True)
            if len(killers) % SAVE_EVERY == 0:
                remember()

    try:
        trials.run(options.tests, try_all)
    finally:
        remember()
    return fates


def is_good(fates):
    remarks = [
        f"{'not examined' if fate == 'survived' else 'listed, but killed'}: {mutant.name}"
        for mutant, fate in fates.items()
        if (fate == "survived") != is_listed(mutant)
    ]
    counts = Counter(fates.values())
    score = 1 - counts["survived"] / max(counts.total(), 1)
    print(*remarks, f"{score:.1%} of {counts.total()} mutants: {dict(counts)}", sep="\n")
    return score >= TARGET and not remarks


def main():
    options = arguments()
    STORE.mkdir(exist_ok=True)
    for library in LIBRARIES:
        import_module(library)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    with TemporaryDirectory() as copy:  # so that editing the checkout does not disturb a run
        for folder in (*PACKAGES, "benchmarks", "examples"):
            shutil.copytree(folder, Path(copy, folder))
        for file in ("pyproject.toml", "README.md", "_mlir_refine.py"):
            shutil.copy(file, copy)
        sys.path[0], sys.dont_write_bytecode = copy, False
        del sys.modules["tests"]
        with chdir(copy):
            return not is_good(measure(options))


sys.exit(main())
