"""Whatever a search suggests or claims, the kernel proves nothing false."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pytest

import proofs
from proofs.decision import Cause
from proofs.kernel.answers import Deadline, Sat, Undecided, Unknown, Unsat, first_answer, model_of
from proofs.kernel.obligation import Obligation
from proofs.kernel.quantifiers import independent_groups, instantiation
from proofs.kernel.refinement import query_for
from proofs.kernel.verdict import judge
from proofs.search.sampling import Sampling
from proofs.settings import Settings
from proofs.solvers.smt import SmtSolvers
from proofs.strategies.schedule import Schedule
from semantics.execution.names import Name
from semantics.execution.outcome import Choice
from semantics.terms import BOOL, TRUE, constant, variable
from semantics.terms.traversal import subterms
from tests.pairs import decision, execution_settings, read_claim, verdict
from tests.semantics.tables import text_of

FREEZE = "%p = ub.poison; %f = llvm.freeze %p : i8;"
X, Y, Z = (variable(name, BOOL) for name in "xyz")


def solver():
    return Schedule(SmtSolvers(Settings()), Deadline.after(60), partial(Sampling, {}))


def pair_of(*sides):
    (only,) = read_claim(text_of(*sides)).pairs
    return only


@dataclass
class Careless:
    """A search that tries its guesses, and then claims success whatever came of them."""

    guesses: object = lambda obligation: [{}]
    defined: object = lambda: True

    def quick_refutation(self, settings):
        return None

    def settle(self, obligation, seconds):
        obligation.attempt(self.guesses(obligation), solver())

    def induction(self, query, seconds):
        return None

    def first_bound(self, at_most):
        return min(at_most, 2)

    def deepest_bound(self, query, at_most):
        return at_most

    def long_run_refutation(self, query, seconds):
        return None

    def is_ever_defined(self, query, seconds):
        return self.defined()


def judged(pair, search, **settings):
    return judge(pair, execution_settings(**settings), (4,), solver(), search)


def every_term_of_the_target(obligation):
    execution = obligation.query.execution
    (result, *_), *_ = execution.target.results
    terms = subterms([*execution.target.terms(), getattr(result, "bits", TRUE)])
    choices = [choice.variable for choice in execution.source.universal_choices]
    return [dict.fromkeys(choices, term) for term in terms]


@pytest.mark.parametrize(
    ("target", "expected"), [("addi %a, %a", "proved"), ("muli %a, 3", "unknown")]
)
def test_a_search_that_only_says_so_proves_nothing(target, expected):
    assert judged(pair_of("(%a: i8) -> i8", "shli %a, 1", target), Careless()).verdict == expected


def test_one_choice_cannot_be_guessed_two_ways_at_once():
    two = FREEZE + "%g = llvm.freeze %p : i8; return %f, %g"
    sides = "(%a: i8) -> (i8, i8)", FREEZE + "return %f, %f", two
    search = Careless(every_term_of_the_target)
    assert judged(pair_of(*sides), search).verdict == "unknown"
    assert (
        judged(pair_of(sides[0], two, two.replace("%f, %g", "%g, %g")), search).verdict == "proved"
    )


def test_a_total_that_is_no_order_of_the_reduction_is_not_taken():
    sides = "(%a: f16) -> f16", "gpu.subgroup_reduce add %a : (f16) -> f16", "return %a"
    search = Careless(every_term_of_the_target)
    assert judged(pair_of(*sides), search, switches=frozenset({"nans-equal"})).verdict == "unknown"


def test_no_guess_at_all_proves_nothing():
    query = query_for(pair_of("(%a: i8) -> i8", "return %a", "1"), execution_settings())
    obligation = Obligation(query)
    assert isinstance(obligation.attempt([], solver()), Sat)
    assert obligation.proof is None


def test_a_guess_of_the_wrong_sort_or_none_is_zero():
    choices = [Choice(variable(name, 8), "any", Name(name), ()) for name in "ab"]
    under = instantiation(choices, {choices[0].variable: constant(1, 4)})
    assert [under(choice.variable) for choice in choices] == [constant(0, 8)] * 2


def test_a_constrained_choice_takes_only_what_its_op_lists():
    a, b = variable("a", 8), variable("b", 8)
    choices = [
        Choice(a, "any", Name("a"), ()),
        Choice(b, "next", Name("b"), (a,), witnesses=lambda about, _: [about[0] + 1, about[0] + 2]),
    ]
    found = [instantiation(choices, {a: a.like(5), b: a.like(n)})(b).payload for n in (7, 8)]
    assert found == [7, 6]


def test_conditions_that_share_a_choice_are_one_group():
    assert independent_groups([X, ~X & Y, Z], {X, Z}) == [X | (~X & Y), Z]
    assert independent_groups([X, ~X & Y], set()) == [X, ~X & Y]


def test_a_choice_is_grouped_with_those_that_constrain_it():
    first, second = variable("first", BOOL), variable("second", BOOL)
    conditions = [first & X, second & Y]
    assert len(independent_groups(conditions, {first, second})) == 2
    assert len(independent_groups(conditions, {first, second}, {second: (first,)})) == 1


def test_a_choice_may_be_older_than_the_term_that_constrains_it():
    first, second = variable("made first", BOOL), variable("made second", BOOL)
    groups = independent_groups([first & X, second & Y], {first, second}, {first: (~second,)})
    assert len(groups) == 1


def answering(answer, seen=None):
    return lambda formula, deadline: (seen is None or seen.append(formula), answer)[1]


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        pytest.param([], Unknown(), id="no strategy"),
        pytest.param([Unknown(), Unknown(Cause.MEMORY)], Unknown(Cause.MEMORY), id="all give up"),
        pytest.param([Unknown(), Unsat("b"), Sat("c", {})], Unsat("b"), id="the first decides"),
        pytest.param(
            [Unknown(Cause.DISAGREEMENT), Unsat("b")],
            Unknown(Cause.DISAGREEMENT),
            id="disagreement",
        ),
    ],
)
def test_a_list_of_strategies(answers, expected):
    assert first_answer(map(answering, answers), X, Deadline.after(60)) == expected


def test_a_strategy_works_on_what_the_last_one_left():
    seen = []
    strategies = [answering(Unknown(simplified=Y), seen), answering(Unknown(), seen)] * 2
    assert first_answer(strategies[:3], X, Deadline.after(60)) == Unknown()
    assert seen == [X, Y, Y]


def test_no_time_is_no_answer(monkeypatch):
    monkeypatch.setattr(Deadline, "left", 0)
    assert first_answer([answering(Unsat("a"))], X, Deadline.after(0)) == Unknown(Cause.TIMEOUT)
    with pytest.raises(Undecided):
        Deadline.after(0).check()
    with pytest.raises(Undecided):
        model_of(Unknown())


def gives_up():
    raise Undecided(Cause.TIMEOUT)


@pytest.mark.parametrize(("target", "expected"), [("divui %a, %a", "proved"), ("1", "unknown")])
def test_only_identical_functions_are_proved_when_vacuity_is_open(target, expected):
    pair = pair_of("(%a: i8) -> i8", "divui %a, %a", target)
    assert judged(pair, Careless(defined=gives_up)).verdict == expected


UNDEF = "%u = llvm.mlir.undef : i8;"
LOOP = "%r = scf.for %i = %c0_i8 to %a step %c1_i8 iter_args(%s = %a) -> i8 : i8 {{; {}; }};"


@pytest.mark.parametrize(
    "body",
    [
        pytest.param(UNDEF + "addi %u, %a", id="undef"),
        pytest.param(UNDEF + "%m = muli %u, %a; llvm.freeze %m : i8", id="frozen undef"),
        pytest.param(LOOP.format("%n = muli %s, %i; scf.yield %n : i8"), id="loop"),
    ],
)
def test_identical_functions_are_proved_at_once(body):
    found = decision(text_of("(%a: i8) -> i8", body, body), as_written=True)
    assert (found.verdict, found.strategy) == ("proved", "identical functions")


def test_identical_functions_that_are_always_ub_are_vacuous():
    assert verdict(text_of("(%a: i8) -> i8", *["divui %a, 0"] * 2), as_written=True) == "vacuous"


def test_only_the_kernel_says_proved():
    """Other code may compare a verdict with it, and no search may answer `Unsat`."""
    root = Path(proofs.__file__).parent
    parts = ("search", "strategies", "solvers", "explore")
    files = [root / "prover.py", *(file for part in parts for file in (root / part).glob("*.py"))]
    uses = r"(?<!is )(?<!is not )Verdict\.PROVED"
    assert [file.name for file in files if re.search(uses, file.read_text())] == []
    assert [f.name for f in (root / "search").glob("*.py") if "Unsat(" in f.read_text()] == []
