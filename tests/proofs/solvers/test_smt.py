"""Which solvers are asked, what their models say, and which queries are dumped."""

import pytest

from proofs.decision import Cause
from proofs.kernel.answers import Deadline, Sat, Undecided, Unknown, Unsat
from proofs.settings import Settings
from proofs.solvers.backends import BACKENDS
from proofs.solvers.smt import SmtSolvers
from semantics.floats.formats import BF16
from semantics.terms import FALSE, TRUE, Symbol, call, fp, variable
from semantics.terms.traversal import Evaluator

NO_INTEGER = "(declare-const n Int)(assert (< 0 n 1))\n"


def solve(formula, **settings):
    return SmtSolvers(Settings(**settings)).solve(formula, Deadline.after(60))


@pytest.fixture(params=BACKENDS)
def solver(request):
    pytest.importorskip(request.param)
    return request.param


def test_only_the_first_installed_solver_is_asked(solver):
    assert solve(FALSE, solvers=("no_such_solver", solver, *BACKENDS)) == Unsat(solver)


def test_z3_stands_in_if_none_is_installed():
    assert solve(FALSE, solvers=("no_such_solver",)) == Unsat("z3")


def test_a_cross_check_asks_both():
    pytest.importorskip("bitwuzla")
    assert solve(FALSE, cross_check=True) == Unsat("bitwuzla and z3")


def test_one_solver_cannot_check_itself():
    expected = Unknown(Cause.DISAGREEMENT, "a cross-check needs a solver besides z3")
    assert solve(FALSE, solvers=("z3",), cross_check=True) == expected


def test_no_solver_is_started_after_the_deadline(monkeypatch):
    monkeypatch.setitem(BACKENDS, "z3", lambda script, wanted, seconds: None)
    solvers = SmtSolvers(Settings(solvers=("z3",)))
    assert solvers.solve(FALSE, Deadline.after(-1)) == Unknown(Cause.TIMEOUT)


def test_giving_up_over_the_integers_is_no_proof(monkeypatch):
    def give_up(script, seconds):
        raise Undecided(Cause.TIMEOUT)

    monkeypatch.setattr("proofs.solvers.smt.z3_finds_no_model", give_up)
    assert not SmtSolvers(Settings()).has_no_integer_model(NO_INTEGER, Deadline.after(60))


@pytest.mark.parametrize("commutes", [False, True])
def test_a_function_commutes_only_if_it_says_so(commutes, solver):
    x, y, f = variable("x", 8), variable("y", 8), Symbol("f", commutes=commutes)
    answer = solve(call(f, 8, x, y).ne(call(f, 8, y, x)), solvers=(solver,))
    assert isinstance(answer, Unsat if commutes else Sat)


def test_a_model_gives_a_commuting_function_its_value_in_both_orders(solver):
    x, y, f = variable("x", 8), variable("y", 8), Symbol("f", commutes=True)
    answer = solve(x.eq(1) & y.eq(2) & call(f, 8, x, y).eq(77), solvers=(solver,))
    assert answer.model == {"x": 1, "y": 2, ("f", (1, 2)): 77, ("f", (2, 1)): 77}


def test_each_solver_can_be_asked_about_a_small_format(solver):
    formula = fp.negate(fp.from_bits(variable("x", 16), BF16)).eq(fp.number(BF16, 3))
    assert Evaluator(formula)(solve(formula, solvers=(solver,)).model)


def test_each_query_is_dumped_once_under_its_question(tmp_path):
    solvers = SmtSolvers(Settings(dump_smt=tmp_path / "q"), "Is it so?")
    for _ in range(2):
        solvers.solve(TRUE, Deadline.after(60))
        assert solvers.has_no_integer_model(NO_INTEGER, Deadline.after(60))
    bits, integers = (path.read_text() for path in sorted(tmp_path.iterdir()))
    assert "(assert true)" in bits
    assert integers == f"; Is it so?\n{NO_INTEGER}(check-sat)\n"


def test_nothing_is_dumped_unasked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert SmtSolvers(Settings()).has_no_integer_model(NO_INTEGER, Deadline.after(60))
    assert not any(tmp_path.iterdir())
