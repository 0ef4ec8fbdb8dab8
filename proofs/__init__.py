"""Is it true, and how do we say so?

    report = proofs.check("rewrites/")
    assert report.ok, proofs.render(report)

The names below are imported on first use, so that workers and `--help` do not pay for them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from proofs.api import (
        check,
        check_definitions,
        check_text,
        compare,
        generalize,
        merge,
        opt,
        review,
        suite,
    )
    from proofs.counterexample import Counterexample, Failure
    from proofs.repair.advice import Generalization, Repair
    from proofs.reports import render
    from proofs.result import Report, Result, Standing
    from rewrites.claim import Verdict

__version__ = "0.1.0"
__all__ = [
    "Counterexample",
    "Failure",
    "Generalization",
    "Repair",
    "Report",
    "Result",
    "Standing",
    "Verdict",
    "check",
    "check_definitions",
    "check_text",
    "compare",
    "generalize",
    "merge",
    "opt",
    "render",
    "review",
    "suite",
]

if not TYPE_CHECKING:  # so that type checkers still reject a misspelt name

    def __getattr__(name: str) -> object:
        if name in __all__:
            import_module("_mlir_refine").require_own_packages()
            for home in "proofs.api", "proofs.counterexample", "proofs.reports", "proofs.result":
                if hasattr(module := import_module(home), name):
                    return getattr(module, name)
        raise AttributeError(f"module 'proofs' has no attribute '{name}'")
