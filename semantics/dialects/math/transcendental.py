"""Functions that no spec makes bit-exact: unknown, but for their special values."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from typing import TypeAlias, TypeVar

from semantics.execution.run import Run
from semantics.execution.settings import Goal, Polarity
from semantics.floats.arithmetic import any_nan, convert, sort_of
from semantics.floats.fastmath import float_op
from semantics.floats.formats import F32, FloatFormat
from semantics.floats.reference import reference
from semantics.floats.relaxing import Leeway
from semantics.readings import Assumption
from semantics.terms import FALSE, Symbol, Term, call, constant, fp, ite
from semantics.values import Float, Int

TRANSCENDENTALS = Assumption(
    "transcendentals",
    "A transcendental is one unknown function per type, with the special values of C's Annex F. "
    "On constants it is within 1 ULP of the true value, and a refutation survives that distance. "
    "One on f16 or bf16 may be computed in f32.",
)

F = TypeVar("F", bound=Callable[..., Float])
CORRECTLY_ROUNDED = Assumption(
    "correctly-rounded",
    "Under a tolerance, a transcendental on either side gives the float nearest to the true value.",
)

Cases: TypeAlias = Sequence[tuple[Term, Term]]  # the first condition that holds gives the value
Reference: TypeAlias = Callable[..., tuple[int, bool]]  # like `reference`, for what MPFR lacks


def approximated(
    run: Run,
    name: str,
    format: FloatFormat,
    arguments: list[Term],
    cases: Cases,
    reference: Reference = reference,
) -> Float:
    is_measured = run.settings.tolerance is not None
    run.assume(CORRECTLY_ROUNDED if is_measured else TRANSCENDENTALS)
    run.approximates(f"no spec gives {name} bit for bit")
    label = f"{name} {format} {arguments[-1].sort}"

    def true_value(*operands: int) -> tuple[int, bool]:
        if name == "powi":
            top = 1 << (arguments[1].width - 1)
            operands = operands[0], (operands[1] ^ top) - top
        return reference(name, format, *operands)

    def apply(symbol: Symbol) -> Term:
        return call(symbol, format.width, *arguments)

    for_proof = run.goal is Goal.PROOF
    options = [apply(Symbol(label, lambda *x: true_value(*x)[0]))] if for_proof else []
    # A folder computes with the host's library, so on constants any close value is a real one.
    may_fold = run.polarity is Polarity.UNDER and not any(x.reads_input for x in arguments)
    true = Symbol(f"true {label}", lambda *x: true_value(*x)[0], folds=True)
    if is_measured:
        from semantics.floats.estimates import in_batches  # NumPy is slow to load

        true = replace(true, in_batches=in_batches(name, format))
        options = [apply(true)]
    elif may_fold or not for_proof:
        options += _within_one_ulp(apply(true), format)
    numbers = [Float.from_bits(bits, format).number for bits in options]
    number = run.pick(label, numbers, universal=True)
    if name == "powi" and not for_proof:  # its multiplications may come in any order
        is_exact = call(
            Symbol(f"exact {label}", lambda *x: true_value(*x)[1], folds=True), 1, *arguments
        )
        anything = Float.from_bits(run.choose("power", format.width, universal=True), format).number
        number = ite(is_exact.bit(0), number, anything)
    for condition, value in reversed(cases):
        number = ite(condition, value, number)
    return any_nan(run, format, number)


def _library_op(*names: str) -> Callable[[F], F]:
    """Like `float_op`, it gives the plain function back, for ops that name an instruction."""

    def decorate(function: F) -> F:
        float_op(*names, leeway=Leeway.FUNCTION)(_or_in_f32(function))
        return function

    return decorate


def _or_in_f32(function: Callable[..., Float]) -> Callable[..., Float]:
    """Few libraries have functions on narrow floats, so a lowering may go by way of f32."""

    @wraps(function)
    def either_way(run: Run, x: Float, *others: Float | Int) -> Float:
        direct = function(run, x, *others)
        is_source_of_proof = run.goal is Goal.PROOF and run.polarity is Polarity.UNDER
        is_measured = run.settings.tolerance is not None
        if not is_source_of_proof or is_measured or x.format.name not in ("f16", "bf16"):
            return direct
        wide = (convert(run, v, F32) if isinstance(v, Float) else v for v in (x, *others))
        narrowed = convert(run, function(run, *wide), x.format)
        return any_nan(run, x.format, run.pick("precision", [direct.number, narrowed.number]))

    return either_way


def _within_one_ulp(bits: Term, format: FloatFormat) -> list[Term]:
    size = bits & format.magnitude_mask
    largest = format.infinity if format.is_ieee else format.largest
    is_nan = Float.from_bits(bits, format).is_nan
    farther = ite(size.uge(largest), bits, bits + 1)
    nearer = ite(size.eq(0), (bits ^ format.sign_mask) + (not format.is_scale), bits - 1)
    nearer = ite(~Float.from_bits(nearer, format).is_nan, nearer, 0)  # NaN may lie in -0's place
    return [bits, ite(is_nan, bits, farther), ite(is_nan, bits, nearer)]


def _below(bound: int) -> Callable[[Term], Term]:
    return lambda x: fp.less(x, fp.number(x.format, bound))


def _beyond_one(x: Term) -> Term:
    return fp.less(fp.number(x.format, 1), fp.absolute(x))


def unary(
    name: str,
    *aliases: str,
    outside: Callable[[Term], Term] = lambda x: FALSE,
    at: Sequence[int] = (),
    reference: Reference = reference,
) -> Callable[[Run, Float], Float]:
    """`outside` its domain it is NaN. It is exact where it can be at 0, infinity and `at`."""

    def function(run: Run, a: Float) -> Float:
        x, sort = a.number, sort_of(a.format)
        cases = [(a.is_nan | outside(x), constant(sort.nan, sort))]
        edges = [size | sign for size in (0, sort.infinity) for sign in (0, sort.sign_mask)]
        for point in (*edges, *map(sort.encode, at)):
            bits, is_exact = reference(name, sort, point)
            if is_exact:
                cases.append((x.eq(point), constant(bits, sort)))
        return approximated(run, name, a.format, [x], cases, reference)

    function.__qualname__ = name
    return _library_op(*aliases)(function)


acos = unary("acos", "math.acos", "llvm.intr.acos", outside=_beyond_one, at=[1])
acosh = unary("acosh", "math.acosh", outside=_below(1), at=[1])
asin = unary("asin", "math.asin", "llvm.intr.asin", outside=_beyond_one)
asinh = unary("asinh", "math.asinh")
atan = unary("atan", "math.atan", "llvm.intr.atan")
atanh = unary("atanh", "math.atanh", outside=_beyond_one, at=[1, -1])
cbrt = unary("cbrt", "math.cbrt")
cos = unary("cos", "math.cos", "llvm.intr.cos")
cosh = unary("cosh", "math.cosh", "llvm.intr.cosh")
erf = unary("erf", "math.erf")
erfc = unary("erfc", "math.erfc")
exp = unary("exp", "math.exp", "llvm.intr.exp")
exp2 = unary("exp2", "math.exp2", "llvm.intr.exp2")
exp10 = unary("exp10", "llvm.intr.exp10")
expm1 = unary("expm1", "math.expm1")
log = unary("log", "math.log", "llvm.intr.log", outside=_below(0), at=[1])
log10 = unary("log10", "math.log10", "llvm.intr.log10", outside=_below(0), at=[1])
log1p = unary("log1p", "math.log1p", outside=_below(-1), at=[-1])
log2 = unary("log2", "math.log2", "llvm.intr.log2", outside=_below(0), at=[1])
sin = unary("sin", "math.sin", "llvm.intr.sin")
sinh = unary("sinh", "math.sinh", "llvm.intr.sinh")
tan = unary("tan", "math.tan", "llvm.intr.tan")
tanh = unary("tanh", "math.tanh", "llvm.intr.tanh")


@_library_op("math.rsqrt")
def rsqrt(run: Run, a: Float) -> Float:
    x = a.number
    is_special = a.is_nan | a.is_zero | a.is_infinite | fp.is_negative(x)
    special = fp.divide(fp.number(x.format, 1), fp.sqrt(x))
    return approximated(run, "rsqrt", a.format, [x], [(is_special, special)])


@float_op("math.sincos", leeway=Leeway.FUNCTION)
def sincos(run: Run, a: Float) -> tuple[Float, Float]:
    return sin(run, a), cos(run, a)


@_library_op("math.atan2", "llvm.intr.atan2")
def atan2(run: Run, y: Float, x: Float) -> Float:
    sort = x.number.format
    is_flat = ~fp.is_negative(x.number) & (y.is_zero | (x.is_infinite & ~y.is_infinite))
    zero = ite(fp.is_negative(y.number), constant(sort.sign_mask, sort), 0)
    cases = [(x.is_nan | y.is_nan, constant(sort.nan, sort)), (is_flat, zero)]
    return approximated(run, "atan2", x.format, [y.number, x.number], cases)


def _power_of_an_edge(x: Float, is_negative: Term, is_odd: Term) -> tuple[Term, Term]:
    """A power of zero or infinity."""
    sort = x.number.format
    size = ite(x.is_zero.eq(is_negative), constant(sort.infinity, sort), 0)
    return x.is_zero | x.is_infinite, ite(fp.is_negative(x.number) & is_odd, fp.negate(size), size)


@_library_op("math.powf", "llvm.intr.pow")
def power(run: Run, x: Float, y: Float) -> Float:
    sort = x.number.format
    one, nan, size = fp.number(sort, 1), constant(sort.nan, sort), fp.absolute(x.number)
    is_whole, is_negative = fp.is_integer(y.number), fp.is_negative(y.number)
    is_odd = is_whole & ~fp.is_integer(fp.multiply(y.number, fp.number(sort, 1, -1)))
    # C's 1 for pow(NaN, 0) and pow(1, NaN) is only for a quiet NaN; LLVM allows either result.
    signals = (y.is_zero & x.is_signalling) | (x.number.eq(one) & y.is_signalling)
    if signals is not FALSE:
        signals &= run.either("signalling NaN", x.number, y.number)
    cases = [
        (signals, nan),
        (y.is_zero | x.number.eq(one) | (y.is_infinite & size.eq(one)), one),
        (x.is_nan | y.is_nan, nan),
        (y.is_infinite, ite(fp.less(size, one).eq(is_negative), constant(sort.infinity, sort), 0)),
        _power_of_an_edge(x, is_negative, is_odd),
        (fp.is_negative(x.number) & ~is_whole, nan),
    ]
    return approximated(run, "pow", x.format, [x.number, y.number], cases)


@_library_op("math.fpowi", "llvm.intr.powi")
def integer_power(run: Run, x: Float, n: Int) -> Float:
    cases = [
        (n.bits.eq(0), fp.number(x.number.format, 1)),
        (x.is_nan | (n.bits.eq(1) & ~n.is_negative), x.number),
        _power_of_an_edge(x, n.is_negative, n.bits.bit(0)),
    ]
    return approximated(run, "powi", x.format, [x.number, n.bits], cases)
