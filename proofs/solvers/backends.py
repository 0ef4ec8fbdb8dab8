"""Z3 and Bitwuzla behind one signature. Each is imported when first used."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from proofs.decision import Cause
from proofs.kernel.answers import Undecided
from proofs.solvers.smtlib import Script
from semantics.terms import BOOL, Term

# The values of the wanted bit-vectors and Booleans, or None if the script is unsatisfiable.
Backend: TypeAlias = Callable[[Script, Sequence[Term], float], list[int] | None]


def run_bitwuzla(script: Script, wanted: Sequence[Term], seconds: float) -> list[int] | None:
    import bitwuzla

    options = bitwuzla.Options()
    options.set(bitwuzla.Option.PRODUCE_MODELS, True)
    options.set(bitwuzla.Option.TIME_LIMIT_PER, max(1, int(seconds * 1000)))
    parser = bitwuzla.Parser(bitwuzla.TermManager(), options)
    parser.parse(script.text, parse_only=True, parse_file=False)
    solver = parser.bitwuzla()
    result = solver.check_sat()
    if result == bitwuzla.Result.UNKNOWN:
        raise Undecided(Cause.TIMEOUT)
    if result == bitwuzla.Result.UNSAT:
        return None
    values = [solver.get_value(parser.parse_term(script.names[term])).value(2) for term in wanted]
    return [int(value) if isinstance(value, bool) else int(value, 2) for value in values]


def _z3_solver(text: str, seconds: float, *, is_plain: bool = False) -> Any:
    """A solver that holds a model of the script, or None if there is none."""
    import z3

    context = z3.Context()  # a fresh one, so that no earlier query sways this one
    solver = (z3.SimpleSolver if is_plain else z3.Solver)(ctx=context)
    solver.set(timeout=max(1, int(seconds * 1000)))
    try:
        solver.add(z3.parse_smt2_string(text, ctx=context))
        result = solver.check()
    except z3.Z3Exception as error:
        if "memory" in str(error):
            raise Undecided(Cause.MEMORY) from error
        raise
    if result == z3.unknown:
        raise Undecided(Cause.MEMORY if "memory" in solver.reason_unknown() else Cause.TIMEOUT)
    return solver if result == z3.sat else None


def z3_finds_no_model(text: str, seconds: float) -> bool:
    # The usual solver would turn bounded integers back into bits.
    return _z3_solver(text, seconds, is_plain=True) is None


def run_z3(script: Script, wanted: Sequence[Term], seconds: float) -> list[int] | None:
    import z3

    sorts = ["Bool" if term.sort == BOOL else f"(_ BitVec {term.sort})" for term in wanted]
    probes = "".join(
        f"(declare-const w{n} {sort})(assert (= w{n} {script.names[term]}))"
        for n, (term, sort) in enumerate(zip(wanted, sorts, strict=True))
    )
    solver = _z3_solver(script.text + probes, seconds)
    if solver is None:
        return None
    context = solver.ctx
    model = solver.model()
    values = []
    for n, term in enumerate(wanted):
        if term.sort == BOOL:
            values.append(int(z3.is_true(model.eval(z3.Bool(f"w{n}", context), True))))
        else:
            bits = model.eval(z3.BitVec(f"w{n}", term.sort, context), True)
            values.append(int(bits.as_binary_string(), 2))
    return values


BACKENDS: dict[str, Backend] = {"bitwuzla": run_bitwuzla, "z3": run_z3}
