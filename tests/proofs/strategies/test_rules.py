"""Each rule and lemma is trusted code: Z3 proves it here, with no strategy on."""

from functools import partial

import pytest

from proofs.kernel.answers import Deadline, model_of
from proofs.settings import Settings
from proofs.solvers.smt import SmtSolvers
from proofs.strategies.abstraction import lemmas, symmetries
from proofs.strategies.float_rules import float_rule
from proofs.strategies.integer_rules import integer_rule
from proofs.strategies.normalising import Normaliser
from proofs.strategies.polynomials import by_polynomials
from semantics.floats.formats import BF16, F16, F32, FORMATS, FloatFormat, Rounding
from semantics.floats.packing import rounds_twice_harmlessly
from semantics.terms import BOOL, FALSE, all_of, concat, constant, fp, ite, make, variable
from semantics.terms.traversal import Evaluator

TINY = FloatFormat("tiny", 3, 2, 3)
SMALL = [TINY, FORMATS["f8E4M3"]]
SYMMETRIC = [Rounding.NEAREST_EVEN, Rounding.NEAREST_AWAY, Rounding.TOWARD_ZERO]


def always(claim):
    z3 = SmtSolvers(Settings(solvers=("z3",)))
    return model_of(z3.solve(~claim, Deadline.after(120))) is None


def floats(format, names="xyz"):
    return [fp.from_bits(variable(name, format.width), format) for name in names]


def neutral_zero(format, mode):
    return constant(0 if mode is Rounding.DOWNWARD else format.sign_mask, format)


def wide(term):
    format = term.format
    bits = format.exponent_bits + 1
    return fp.convert(
        term, FloatFormat(f"wide {format}", bits, 3 * format.precision, 2 ** (bits - 1) - 1)
    )


IN_EVERY_MODE = {
    "x + 0": lambda x, y, n, mode: fp.add(x, neutral_zero(x.format, mode), mode),
    "x + the other 0": lambda x, y, n, mode: fp.add(
        x, fp.negate(neutral_zero(x.format, mode)), mode
    ),
    "x * 1": lambda x, y, n, mode: fp.multiply(x, n(1), mode),
    "x * -1": lambda x, y, n, mode: fp.multiply(x, n(-1), mode),
    "x * 2": lambda x, y, n, mode: fp.multiply(x, n(2), mode),
    "x / 4": lambda x, y, n, mode: fp.divide(x, n(4), mode),
    "x / -0.5": lambda x, y, n, mode: fp.divide(x, n(-1, -1), mode),
    "fma by 1": lambda x, y, n, mode: fp.fma(x, n(1), y, mode),
    "fma by -1": lambda x, y, n, mode: fp.fma(x, n(-1), y, mode),
    "fma plus 0": lambda x, y, n, mode: fp.fma(x, y, neutral_zero(x.format, mode), mode),
    "fma of two minuses": lambda x, y, n, mode: fp.fma(fp.negate(x), fp.negate(y), x, mode),
    "fma with a late minus": lambda x, y, n, mode: fp.fma(x, fp.negate(y), x, mode),
    "there and back": lambda x, y, n, mode: fp.convert(wide(x), x.format, mode),
}
WHEN_SYMMETRIC = {
    "-x * y": lambda x, y, n, mode: fp.multiply(fp.negate(x), y, mode),
    "x * -3": lambda x, y, n, mode: fp.multiply(x, n(-3), mode),
    "x / -y": lambda x, y, n, mode: fp.divide(x, fp.negate(y), mode),
    "|y - x|": lambda x, y, n, mode: fp.absolute(fp.add(y, fp.negate(x), mode)),
    "narrow -x": lambda x, y, n, mode: fp.convert(fp.negate(x), FloatFormat("f5", 2, 2, 1), mode),
}
WITHOUT_MODE = {
    "widening is exact": lambda x, y, n: fp.convert(x, F32, Rounding.UPWARD),
    "x or -x": lambda x, y, n: ite(fp.is_nan(y), x, fp.negate(x)),
    "size of -x or x": lambda x, y, n: fp.absolute(ite(fp.is_nan(y), fp.negate(x), x)),
    "zero of -x or x": lambda x, y, n: fp.is_zero(ite(fp.is_nan(y), fp.negate(x), x)),
    "|-x|": lambda x, y, n: fp.absolute(fp.negate(x)),
    "NaN of -x": lambda x, y, n: fp.is_nan(fp.negate(x)),
    "NaN of narrowed": lambda x, y, n: fp.is_nan(fp.convert(x, FloatFormat("f5", 2, 2, 1))),
    "NaN of rounded": lambda x, y, n: fp.is_nan(fp.round_to_integral(x, Rounding.UPWARD)),
    "zero of abs": lambda x, y, n: fp.is_zero(fp.absolute(x)),
    "infinity of widened": lambda x, y, n: fp.is_infinite(wide(x)),
    "order of widened": lambda x, y, n: fp.less(wide(x), fp.negate(wide(y))),
    "equality of widened": lambda x, y, n: fp.equal(wide(x), wide(n(3))),
}


def check_float_rule(build, format, *mode):
    x, y, _ = floats(format)
    term = build(x, y, partial(fp.number, format), *mode)
    simpler = float_rule(term)
    assert simpler is not None
    assert always(simpler.eq(term))


@pytest.mark.parametrize("mode", Rounding)
@pytest.mark.parametrize("name", IN_EVERY_MODE)
def test_float_rule_in_every_mode(name, mode):
    check_float_rule(IN_EVERY_MODE[name], TINY, mode)


@pytest.mark.parametrize("name", WHEN_SYMMETRIC)
def test_a_sign_moves_out_only_where_rounding_is_symmetric(name):
    for mode in SYMMETRIC:
        check_float_rule(WHEN_SYMMETRIC[name], TINY, mode)
    x, y, _ = floats(TINY)
    upward = WHEN_SYMMETRIC[name](x, y, partial(fp.number, TINY), Rounding.UPWARD)
    assert float_rule(upward) is None


@pytest.mark.parametrize("format", SMALL, ids=str)
@pytest.mark.parametrize("name", WITHOUT_MODE)
def test_float_rule(name, format):
    check_float_rule(WITHOUT_MODE[name], format)


@pytest.mark.parametrize("mode", Rounding)
def test_an_exact_product_needs_no_fma(mode):
    narrow, roomy = FloatFormat("e2p3", 2, 2, 1), FloatFormat("e3p6", 3, 5, 3)
    x, y, _ = (fp.convert(value, roomy) for value in floats(narrow))
    term = fp.fma(x, y, floats(roomy, "w")[0], mode)
    assert always(float_rule(term).eq(term))


def test_near_misses_of_float_rules_are_left_alone():
    x, y, _ = floats(F16)
    near_misses = [
        fp.add(x, constant(1, F16)),
        ite(fp.is_nan(y), y, fp.negate(x)),
        fp.absolute(ite(fp.is_nan(y), fp.negate(y), x)),
        fp.is_zero(ite(fp.is_nan(y), fp.negate(y), x)),
        fp.fma(x, y, constant(0, F16)),
        fp.divide(x, fp.number(F16, 3)),
        fp.divide(x, constant(1, F16)),
        fp.ieee_remainder(x, fp.number(F16, 3)),
        fp.fma(*(fp.convert(v, F32) for v in floats(BF16))),
        fp.is_zero(fp.convert(x, TINY)),
        fp.convert(fp.convert(x, BF16), F16),
        fp.convert(fp.fma(*(fp.convert(v, F32) for v in (x, y, x))), F16),
    ]
    assert [float_rule(term) for term in near_misses] == [None] * len(near_misses)


@pytest.mark.parametrize("op", ["fp.add", "fp.mul", "fp.div", "fp.sqrt"])
def test_rounding_twice_is_harmless_wherever_it_is_said_to_be(op):
    x, y, _ = floats(TINY)
    operands = (x,) if op == "fp.sqrt" else (x, y)
    allowed = 0
    for exponent_bits, precision in [(3, 3), (3, 7), (3, 8), (3, 9), (4, 7), (4, 8)]:
        carrier = FloatFormat(
            f"e{exponent_bits}p{precision}",
            exponent_bits,
            precision - 1,
            2 ** (exponent_bits - 1) - 1,
        )
        for mode in Rounding:
            twice = make(op, carrier, tuple(fp.convert(v, carrier) for v in operands), mode)
            term = fp.convert(twice, TINY, mode)
            if rounds_twice_harmlessly(op, mode, carrier, TINY) and carrier.width > TINY.width:
                allowed += 1
                same = Evaluator(term.eq(float_rule(term)))
                assert all(same({"x": a, "y": b}) for a in range(64) for b in range(0, 64))
    assert allowed == 17


INTEGER_RULES = {
    "x ^ 1 = 3": lambda x, y, c: (x ^ 1).eq(3),
    "x + 0": lambda x, y, c: x + 0,
    "x - 0": lambda x, y, c: x - 0,
    "x | 0": lambda x, y, c: x | 0,
    "x ^ 0": lambda x, y, c: x ^ 0,
    "x << 0": lambda x, y, c: x << 0,
    "x lshr 0": lambda x, y, c: x.lshr(0),
    "x ashr 0": lambda x, y, c: x.ashr(0),
    "x * 1": lambda x, y, c: x * 1,
    "x / 1": lambda x, y, c: x.udiv(1),
    "x & -1": lambda x, y, c: x & -1,
    "x * 0": lambda x, y, c: x * 0,
    "x & 0": lambda x, y, c: x & 0,
    "x | -1": lambda x, y, c: x | -1,
    "x < x": lambda x, y, c: x.ult(x),
    "x <s x": lambda x, y, c: x.slt(x),
    "sign of and": lambda x, y, c: (x & y).slt(0),
    "sign of or": lambda x, y, c: (x | y).slt(0),
    "sign of xor": lambda x, y, c: (x ^ y).slt(0),
    "slice of a slice": lambda x, y, c: (x.resized(9) * y.resized(9)).extract(1, 5).extract(2, 2),
    "bit of xor": lambda x, y, c: (x.resized(6) ^ y.resized(6)).extract(x.width - 1, 1),
    "slice of an extension": lambda x, y, c: x.resized(9, signed=True).extract(0, x.width),
    "select in then": lambda x, y, c: ite(c, ite(c, x, y), y + 1),
    "select in else": lambda x, y, c: ite(c, y + 1, ite(c, x, y)),
}


def integers(width):
    return variable("x", width), variable("y", width), variable("c", BOOL)


@pytest.mark.parametrize("width", [1, 2, 5])
@pytest.mark.parametrize("name", INTEGER_RULES)
def test_integer_rule(name, width):
    term = INTEGER_RULES[name](*integers(width))
    simpler = integer_rule(term)
    assert simpler is not None
    assert always(simpler.eq(term))


@pytest.mark.parametrize("width", [1, 2, 5])
@pytest.mark.parametrize("op", ["bvmul", "bvudiv", "bvurem", "bvsrem"])
def test_integer_lemmas(op, width):
    term = make(op, width, integers(width)[:2])
    assert lemmas(term, term)
    assert all(always(lemma) for lemma in lemmas(term, term))


@pytest.mark.parametrize("mode", Rounding)
@pytest.mark.parametrize(
    ("op", "arity"),
    [("fp.add", 2), ("fp.mul", 2), ("fp.div", 2), ("fp.fma", 3), ("fp.sqrt", 1), ("fp.rem", 2)],
)
def test_float_lemmas_and_commutation(op, arity, mode):
    args = floats(TINY)[:arity]
    term = make(op, TINY, tuple(args), None if op == "fp.rem" else mode)
    assert all(always(lemma) for lemma in lemmas(term, term))
    assert always(all_of(symmetries(term, term, lambda *others: term.rebuilt(others))))
    if op in ("fp.add", "fp.mul", "fp.fma"):
        swapped = term.rebuilt((args[1], args[0], *args[2:]))
        assert always(swapped.eq(term))
        assert Normaliser()(swapped.ne(term)) is FALSE


JOINS = {
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "umin": lambda a, b: ite(a.ult(b), a, b),
    "smax": lambda a, b: ite(a.slt(b), b, a),
    **{
        f"extreme {largest} {wins}": partial(fp.extreme, largest=largest, number_wins=wins)
        for largest in (False, True)
        for wins in (False, True)
    },
}


@pytest.mark.parametrize("name", JOINS)
def test_flattened_ops_are_associative_and_commutative(name):
    join = JOINS[name]
    x, y, z = floats(TINY) if "extreme" in name else (variable(n, 4) for n in "xyz")
    same = join(join(x, y), join(z, x)).eq(join(y, z) if name == "xor" else join(z, join(y, x)))
    assert Normaliser()(~same) is FALSE
    assert always(same)


def product_from_halves(x, y):
    half = x.width // 2
    (xl, xh), (yl, yh) = ((v.resized(half), v.lshr(half).resized(half)) for v in (x, y))
    carry = (xl.resized(x.width) * yl.resized(x.width)).extract(half, half)
    return concat(carry + xl * yh + xh * yl, xl * yl)


POLYNOMIAL_IDENTITIES = {
    "halves": lambda x, y, c: (product_from_halves(x, y), x * y),
    "unsigned remainder": lambda x, y, c: (x.urem(y), x - x.udiv(y) * y),
    "signed remainder": lambda x, y, c: (x.srem(y), x - y * x.sdiv(y)),
    "square": lambda x, y, c: ((x + y) * (x - y), x * x - y * y),
    "complement": lambda x, y, c: (~x + 1, -x),
    "disjoint or": lambda x, y, c: ((x << 2) | (y & 3), x * 4 + (y & 3)),
    "sign mask": lambda x, y, c: (x.ashr(x.width - 1) & y, x.lshr(x.width - 1) * y),
    "masked sum": lambda x, y, c: (ite(c, x + y, 0), ite(c, x, 0) + ite(c, y, 0)),
}


@pytest.mark.parametrize("name", POLYNOMIAL_IDENTITIES)
def test_polynomials_settle_at_64_bits_what_z3_proves_at_4(name):
    for width in (4, 64):
        a, b = POLYNOMIAL_IDENTITIES[name](*integers(width))
        assert by_polynomials(a.ne(b)) is FALSE
        assert width > 4 or always(a.eq(b))
