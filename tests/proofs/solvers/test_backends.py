"""What each solver is told, and what is made of its answers and failures."""

import pytest
import z3

from proofs.decision import Cause
from proofs.kernel.answers import Undecided
from proofs.solvers import is_installed
from proofs.solvers.backends import BACKENDS, run_bitwuzla, run_z3, z3_finds_no_model
from proofs.solvers.smtlib import Script
from semantics.floats.formats import F32
from semantics.terms import BOOL, TRUE, Symbol, call, fp, variable
from semantics.terms.traversal import Evaluator, variables


@pytest.fixture(params=BACKENDS)
def backend(request):
    pytest.importorskip(request.param)
    return BACKENDS[request.param]


def test_a_solver_is_installed_if_it_can_be_imported():
    assert is_installed("z3")
    assert not is_installed("no_such_solver")


def test_every_wanted_term_gets_a_value_even_if_any_would_do(backend):
    x, y, p, q = variable("x", 8), variable("y", 8), variable("p", BOOL), variable("q", BOOL)
    formula = x.eq(0b1011_0010) & (y & 0).eq(0) & (p ^ q)
    free = variables(formula)
    values = backend(Script(formula), free, 60)
    assert Evaluator(formula)({v.payload: value for v, value in zip(free, values, strict=True)})


def test_a_solver_without_time_gives_up(backend):
    x, y = (variable(name, 31).resized(62) for name in "xy")
    with pytest.raises(Undecided) as raised:
        backend(Script((x * y).eq(2**61 - 1)), [], 0)
    assert raised.value.cause is Cause.TIMEOUT


# Both count in milliseconds, and take 0 for no limit.
limits = pytest.mark.parametrize(("seconds", "milliseconds"), [(60, 60_000), (0.0001, 1)])


class Told(Exception):
    """Ends a run once the solver has its limit."""


@limits
def test_bitwuzla_is_told_its_time(seconds, milliseconds, monkeypatch):
    bitwuzla = pytest.importorskip("bitwuzla")

    def parser(manager, options):
        raise Told(options.get(bitwuzla.Option.TIME_LIMIT_PER))

    monkeypatch.setattr(bitwuzla, "Parser", parser)
    with pytest.raises(Told) as told:
        run_bitwuzla(Script(TRUE), [], seconds)
    assert told.value.args == (milliseconds,)


@limits
def test_z3_is_told_its_time(seconds, milliseconds, monkeypatch):
    def set_limit(solver, timeout):
        raise Told(timeout)

    monkeypatch.setattr(z3.Solver, "set", set_limit)
    with pytest.raises(Told) as told:
        run_z3(Script(TRUE), [], seconds)
    assert told.value.args == (milliseconds,)


def test_only_integers_go_to_the_z3_that_does_not_preprocess(monkeypatch):
    def plain(ctx):
        raise Told

    monkeypatch.setattr(z3, "SimpleSolver", plain)
    assert run_z3(Script(TRUE), [], 60) == []
    with pytest.raises(Told):
        z3_finds_no_model("(assert true)", 60)


def test_z3_may_run_out_of_memory_by_giving_up(monkeypatch):
    monkeypatch.setattr(z3.Solver, "check", lambda solver: z3.unknown)
    monkeypatch.setattr(z3.Solver, "reason_unknown", lambda solver: "max. memory exceeded")
    with pytest.raises(Undecided) as raised:
        run_z3(Script(TRUE), [], 60)
    assert raised.value.cause is Cause.MEMORY


def test_z3_may_run_out_of_memory_by_raising(monkeypatch):
    def check(solver):
        raise z3.Z3Exception("out of memory")

    monkeypatch.setattr(z3.Solver, "check", check)
    with pytest.raises(Undecided) as raised:
        run_z3(Script(TRUE), [], 60)
    assert raised.value.cause is Cause.MEMORY


def test_a_script_that_z3_cannot_read_is_no_answer():
    with pytest.raises(z3.Z3Exception):
        z3_finds_no_model("(assert undeclared)", 60)


def test_a_script_names_the_narrowest_logic_that_solvers_know():
    x = variable("x", 32)
    called = call(Symbol("f"), 32, x)
    formulas = [x.eq(1), called.eq(1), *(fp.is_nan(fp.from_bits(v, F32)) for v in (x, called))]
    headers = [Script(formula).text.splitlines()[0] for formula in formulas]
    assert headers == [f"(set-logic {name})" for name in ("QF_BV", "QF_UFBV", "QF_BVFP", "ALL")]
