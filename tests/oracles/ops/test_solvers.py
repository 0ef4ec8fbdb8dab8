"""Each solver reads each term operator as our evaluator does."""

import re
from functools import partial
from itertools import product
from pathlib import Path
from random import Random

import pytest

from proofs.kernel.answers import Deadline, model_of
from proofs.settings import Settings
from proofs.solvers import is_installed
from proofs.solvers.smt import SmtSolvers
from semantics import terms
from semantics.dialects.arith.casts import fits_integer
from semantics.floats.formats import FORMATS, Rounding
from semantics.terms import Symbol, Term, all_of, any_of, call, concat, fp, ite, variable
from semantics.terms.traversal import Evaluator, subterms
from semantics.values import Float
from tests.oracles.ops.inputs import random_row
from tests.oracles.ops.size import SOLVED_PER_TERM

SORTS = [format for format in FORMATS.values() if format.is_ieee]
WIDTHS = (1, 2, 3, 8, 13, 64, 128)


def integer_terms(width):
    """How to build each term, and the types of its arguments."""
    binary = "__add__ __sub__ __mul__ __and__ __or__ __xor__ __lshift__ lshr ashr"
    binary += " udiv urem sdiv srem eq ult slt"
    builders = [getattr(Term, name) for name in binary.split()]
    builders += [
        concat,
        lambda a, b: ite(~a.ult(b) & a.bit(0) | b.bit(0), a, b),
        lambda a, b: a.extract(width // 2, width - width // 2),
        lambda a, b: a.resized(width + 3),
        lambda a, b: a.resized(width + 3, signed=True),
        lambda a, b: ~a.eq(b) | call(Symbol("f"), 8, a).eq(call(Symbol("f"), 8, b)),
    ]
    return [(build, [f"i{width}"] * 2) for build in builders]


def to_integer(a, width, signed):
    """Out of range, SMT-LIB allows any result."""
    fits = fits_integer(Float(a.format, a, fp.to_bits(a), True), width, signed=signed)
    return ite(fits, fp.to_integer(a, width, signed=signed), 0)


def float_terms(format):
    unary = [fp.negate, fp.absolute, fp.is_nan, fp.is_infinite, fp.is_zero, fp.is_negative]
    binary = [fp.less, fp.equal, Term.eq, lambda a, b: ite(fp.less(a, b), a, b)]
    ternary, from_integers = [], []
    unary.append(fp.to_bits)
    binary.append(fp.ieee_remainder)
    for largest, number_wins in product((False, True), repeat=2):
        binary.append(partial(fp.extreme, largest=largest, number_wins=number_wins))
    for width, signed in product((4, 32, 64), (False, True)):
        unary.append(partial(to_integer, width=width, signed=signed))
    for mode in Rounding:
        unary += [partial(build, rounding=mode) for build in (fp.sqrt, fp.round_to_integral)]
        unary += [partial(fp.convert, format=other, rounding=mode) for other in SORTS]
        binary += [partial(build, rounding=mode) for build in (fp.add, fp.multiply, fp.divide)]
        ternary.append(partial(fp.fma, rounding=mode))
        from_integers += [
            (partial(fp.from_integer, format=format, rounding=mode, signed=signed), [type])
            for type, signed in product(("i4", "i64"), (False, True))
        ]
    by_arity = enumerate((unary, binary, ternary), 1)
    return from_integers + [(b, [format.name] * n) for n, builders in by_arity for b in builders]


GROUPS = {f"i{width}": integer_terms(width) for width in WIDTHS}
GROUPS |= {format.name: float_terms(format) for format in SORTS}


def instance(build, types, name):
    """The term on fresh variables, and those variables."""
    formats = [FORMATS.get(type) for type in types]
    widths = [f.width if f else int(type[1:]) for f, type in zip(formats, types, strict=True)]
    free = [variable(f"{name}.{n}", width) for n, width in enumerate(widths)]
    return build(
        *(fp.from_bits(v, f) if f else v for v, f in zip(free, formats, strict=True))
    ), free


def pinned(build, types, name):
    """That a copy of the term has seeded inputs, and that it differs from the evaluator there."""
    term, free = instance(build, types, name)
    row = dict(zip(free, random_row(Random(name), types), strict=True))
    value = Evaluator(term)({v.payload: bits for v, bits in row.items()})
    return all_of(v.eq(bits) for v, bits in row.items()), term.ne(value)


@pytest.mark.parametrize("group", GROUPS)
@pytest.mark.parametrize("solver", ["z3", "bitwuzla"])
def test_a_solver_gives_the_evaluators_value_and_no_other(solver, group, record_property):
    if not is_installed(solver):
        pytest.skip(f"{solver} is not installed")
    solvers = SmtSolvers(Settings(solvers=(solver,)))

    def is_possible(conditions):
        return model_of(solvers.solve(all_of(conditions), Deadline.after(600))) is not None

    for repeat in range(SOLVED_PER_TERM):
        copies = {
            (build, *types): pinned(build, types, f"{group}.{repeat}.{number}")
            for number, (build, types) in enumerate(GROUPS[group])
        }
        inputs, differences = zip(*copies.values(), strict=True)
        if is_possible([*inputs, any_of(differences)]):
            pytest.fail(f"{[term for term, copy in copies.items() if is_possible(copy)]} differ")
        assert is_possible([*inputs, ~any_of(differences)])
    record_property("counts", [(solver, "terms", "agrees", len(copies) * SOLVED_PER_TERM)])


def test_every_operator_is_tried():
    sources = Path(terms.__file__).parent.glob("*meaning.py")
    text = "".join(source.read_text(encoding="utf-8") for source in sources)
    operators = set(re.findall(r'"([\w.=]+)"(?=: |\] = )', text)) | {"call"}
    roots = [instance(build, types, "x")[0] for group in GROUPS.values() for build, types in group]
    assert len(operators) > 40
    assert operators <= {term.op for term in subterms(roots)}
