"""With this folder on PYTHONPATH, workers get a prover that does what a pair's name says.

Real solvers cannot be made to hang, crash or swell on demand. Opening fatal.mlir crashes too.
"""

import os
import sys
import types


def decide(pair, settings):
    import subprocess
    from pathlib import Path

    from proofs.counterexample import Counterexample, Failure, Shown
    from proofs.decision import Decision
    from rewrites.claim import Verdict
    from semantics.concrete import KnownInt

    source = pair.source.entry
    order = source.name.split("_")[1]
    if order == "hang":
        child = subprocess.Popen(["sleep", "600"])
        Path("pids.tmp").write_text(f"{os.getpid()} {child.pid}")
        Path("pids.tmp").replace("pids")
        sum(range(10**15))  # never lets go of the interpreter lock, like a stuck solver
    if order == "crash":
        os.abort()
    if order == "swell":
        hoard = [b"x" * 2**20 for _ in range(400)]
        sum(range(10**15), len(hoard))
    if order == "refuted" or (order == "narrow" and pair.label == "i1"):
        shown = Shown("%x", "i8", "", source.location, ((KnownInt(8, 255),),))
        found = Counterexample(Failure.NEW_UB, "arith.divui", source.location, (shown,), (), ())
        return Decision(Verdict.REFUTED, counterexample=found)
    if order == "settings":
        return Decision(Verdict.PROVED, notes=(repr(settings),))
    return Decision(Verdict.PROVED if order == "narrow" else Verdict(order))


def crash_on_fatal_file(event, arguments):
    if event == "open" and str(arguments[0]).endswith("fatal.mlir"):
        os.abort()


sys.addaudithook(crash_on_fatal_file)
sys.modules["proofs.prover"] = types.SimpleNamespace(decide=decide, __spec__=None)
