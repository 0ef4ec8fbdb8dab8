"""References for float ops that several dialects have."""

import operator

import gmpy2


def is_unordered(a, b):
    return gmpy2.is_nan(a) or gmpy2.is_nan(b)


def extreme(pick, *, number_wins):
    """-0 is below +0."""

    def reference(*operands):
        numbers = [x for x in operands if not gmpy2.is_nan(x)]
        if len(numbers) < (1 if number_wins else len(operands)):
            return gmpy2.nan()
        return pick(numbers, key=lambda x: (x, not gmpy2.is_signed(x)))

    return reference


minimum, maximum = extreme(min, number_wins=False), extreme(max, number_wins=False)
minimum_number, maximum_number = extreme(min, number_wins=True), extreme(max, number_wins=True)


def float_predicate(name):
    """`olt`, `une` and the like."""
    if name in ("false", "true"):
        return lambda a, b: name == "true"
    if name in ("ord", "uno"):
        return lambda a, b: is_unordered(a, b) == (name == "uno")
    return lambda a, b: name[0] == "u" if is_unordered(a, b) else getattr(operator, name[1:])(a, b)


def to_integer(x):
    return int(gmpy2.mpq(x)) if gmpy2.is_finite(x) else None


def sign_of(bits):
    return bits & 1 << (bits.width - 1)


def rsqrt(x):
    """MPFR's gives +inf for -0, where IEEE 754 and C give -inf."""
    return 1 / x if x == 0 else gmpy2.rec_sqrt(x)


def scaled(x, exponent):
    bounded = max(-100_000, min(exponent.signed, 100_000))
    return gmpy2.mul_2exp(x, bounded) if bounded >= 0 else gmpy2.div_2exp(x, -bounded)


def fraction_and_exponent(x):
    return gmpy2.frexp(x)[::-1] if gmpy2.is_finite(x) else None


def integer_power(x, n):
    return x ** gmpy2.mpfr(n.signed, 128, gmpy2.context())


INTEGRAL = {
    "ceil": gmpy2.rint_ceil,
    "floor": gmpy2.rint_floor,
    "trunc": gmpy2.rint_trunc,
    "round": gmpy2.rint_round,
    "roundeven": gmpy2.rint,
}
_NAMES = "acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1"
_NAMES += " log log10 log1p log2 sin sinh tan tanh"
TRANSCENDENTAL = {name: getattr(gmpy2, name) for name in _NAMES.split()} | {"rsqrt": rsqrt}
