"""Every result that an f8E5M2 program may give, by following each choice. Poison is None."""

import math
from functools import cache
from itertools import product
from typing import NamedTuple

import ml_dtypes
import numpy as np

NUMBERS = [float(x) for x in np.arange(256, dtype=np.uint8).view(ml_dtypes.float8_e5m2)]
NANS = [bits for bits, number in enumerate(NUMBERS) if math.isnan(number)]
SIGN, SIGNALLING = 0x80, (0x7D, 0xFD)


class Value(NamedTuple):
    bits: int
    product: str | None = None  # unrounded, if it may be fused; in hex, which tells zeros apart


@cache
def _rounded(text):
    number = float.fromhex(text)
    with np.errstate(over="ignore"):
        return NANS if math.isnan(number) else [int(ml_dtypes.float8_e5m2(number).view(np.uint8))]


def _quotient(x, y):
    return x / y if y else x * math.copysign(math.inf, y)


def _extremes(op, a, b):
    x, y = NUMBERS[a.bits], NUMBERS[b.bits]
    if math.isnan(x) or math.isnan(y):
        other = [] if op == "minimumf" else [y if math.isnan(x) else x]
        return other + [math.nan] * (not other or a.bits in SIGNALLING or b.bits in SIGNALLING)
    if x == y:
        return [x if a.bits & SIGN else y] if op == "minimumf" else [x, y]
    return [max(x, y) if op == "maxnumf" else min(x, y)]


def _unflagged(op, operands, contracts):
    a, b, _ = operands
    x, y, z = (NUMBERS[value.bits] for value in operands)
    if op == "negf":
        return [Value(a.bits ^ SIGN, a.product and (-float.fromhex(a.product)).hex())]
    if op in ("absf", "copysign"):
        return [Value(a.bits & ~SIGN | (b.bits & SIGN if op == "copysign" else 0))]
    if op in ("addf", "subf"):
        terms = [(x, y)]
        terms += [(float.fromhex(a.product), y)] if contracts and a.product else []
        terms += [(x, float.fromhex(b.product))] if contracts and b.product else []
        exact = [p + q if op == "addf" else p - q for p, q in terms]
    elif op in ("mulf", "divf", "fma"):
        exact = [{"mulf": x * y, "divf": _quotient(x, y), "fma": x * y + z}[op]]
    else:
        exact = _extremes(op, a, b)
    unrounded = (x * y).hex() if op == "mulf" and contracts else None
    may_signal = any(value.bits in SIGNALLING for value in operands[: 3 if op == "fma" else 2])
    results = (bits for number in exact for bits in _rounded(number.hex()))
    return [Value(bits, unrounded) for bits in results if may_signal or bits not in SIGNALLING]


def _either_zero(value):
    return [value, value._replace(bits=value.bits ^ SIGN)] if not value.bits & ~SIGN else [value]


def _is_ruled_out(values, flags):
    numbers = [NUMBERS[value.bits] for value in values]
    tests = [test for flag, test in (("nnan", math.isnan), ("ninf", math.isinf)) if flag in flags]
    return any(test(number) for test in tests for number in numbers)


def _outcomes(op, operands, flags, switches):
    used = operands[: {"negf": 1, "absf": 1, "twiddle": 1, "fma": 3}.get(op, 2)]
    if None in used or (op != "twiddle" and _is_ruled_out(used, flags)):
        return [None]
    if op == "twiddle":
        return [Value(used[0].bits * 2 % 256)]
    if op == "choose":
        return [operands[1 if NUMBERS[used[0].bits] >= NUMBERS[used[1].bits] else 2]]
    results = []
    for seen in product(*(_either_zero(v) if "nsz" in flags else [v] for v in used)):
        results += _unflagged(op, (seen * 3)[:3], "contract" in flags)
    if "nsz" in flags and "nsz-result" in switches:
        results = [either for result in results for either in _either_zero(result)]
    return [None if _is_ruled_out([result], flags) else result for result in results]


def results_of(program, inputs, switches):
    states = {tuple(None if bits is None else Value(bits) for bits in inputs)}
    for op, operands, flags in program:
        states = {
            (*state, outcome)
            for state in states
            for outcome in _outcomes(op, [state[n] for n in operands], flags, switches)
        }
    found = {state[-1] and state[-1].bits for state in states}
    return found | set(NANS) if "nans-equal" in switches and found & set(NANS) else found


def refines(source, target, constants, switches):
    """Whether it does for every value of the one argument."""
    for bits in [None, *range(256)]:
        allowed, given = (results_of(p, [bits, *constants], switches) for p in (source, target))
        if None not in allowed and not given <= allowed:
            return False
    return True
