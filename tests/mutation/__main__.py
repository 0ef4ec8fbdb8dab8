"""The share of mutants of the semantics and the refinement query that the tests kill."""

import argparse
import os
import random
import shutil
import sys
from collections import Counter
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.mutation.mutants import mutants_of
from tests.mutation.trials import Trials

TREE = ("semantics", "rewrites", "proofs", "tests", "docs")
MUTATED = ("semantics/**/*.py", "proofs/prover/query.py")
TESTS = (
    "tests/semantics",
    "tests/oracles/ops/test_ops.py",
    "tests/oracles/programs",
    "tests/proofs/prover",
)
LIBRARIES = ("gmpy2", "hypothesis", "iree.compiler.ir", "ml_dtypes", "networkx", "z3")
TARGET = 0.95


def measure(sample, seed):
    paths = sorted(path for pattern in MUTATED for path in Path().glob(pattern))
    mutants = [mutant for path in paths for mutant in mutants_of(path)]
    random.Random(seed).shuffle(mutants)
    trials, fates = Trials(paths, TESTS), Counter()
    for number, mutant in enumerate(mutants[:sample], 1):
        fate, test = trials.fate(mutant)
        fates[fate] += 1
        print(number, fate, mutant, "" if fate == "survived" else f"({test:.100})", flush=True)
    score = 1 - fates["survived"] / fates.total()
    print(f"{score:.1%} of {fates.total()} mutants, out of {len(mutants)}: {dict(fates)}")
    return score


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=300, help="how many mutants to try")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for library in LIBRARIES:
        import_module(library)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    with TemporaryDirectory() as copy:  # so that editing the checkout does not disturb a run
        for folder in TREE:
            shutil.copytree(folder, Path(copy, folder))
        shutil.copy("pyproject.toml", copy)
        sys.path[0], sys.dont_write_bytecode = copy, False
        del sys.modules["tests"]
        with chdir(copy):
            return measure(options.sample, options.seed) < TARGET


sys.exit(main())
