"""Shared, immutable SMT-LIB terms that fold on constants.

They stand in for a solver's own terms because they cost a quarter as much to build, and because a
function run on constants then yields constants: a counterexample replays without a solver.
"""

from semantics.terms import identities as identities  # registers itself with `make`
from semantics.terms.symbols import Model, Symbol, always_zero
from semantics.terms.term import (
    BOOL,
    FALSE,
    TRUE,
    Sort,
    Term,
    all_of,
    any_of,
    call,
    concat,
    constant,
    ite,
    make,
    truth,
    variable,
)

__all__ = [
    "BOOL",
    "FALSE",
    "TRUE",
    "Model",
    "Sort",
    "Symbol",
    "Term",
    "all_of",
    "always_zero",
    "any_of",
    "call",
    "concat",
    "constant",
    "ite",
    "make",
    "truth",
    "variable",
]
