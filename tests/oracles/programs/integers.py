"""Integer ops on Python's integers, from the op descriptions. Poison is None."""

import operator
from fractions import Fraction
from math import ceil, floor, trunc


class Undefined(Exception):
    """The run has UB."""


def signed(bits, width):
    return bits - 2**width if bits >= 2 ** (width - 1) else bits


def _fits(number, width, is_signed):
    return 0 <= number + (2 ** (width - 1) if is_signed else 0) < 2**width


WRAPPING = {"addi": operator.add, "subi": operator.sub, "muli": operator.mul}
SHIFTS = ("shli", "shrui", "shrsi")
DIVISIONS = {
    **dict.fromkeys(("divui", "divsi", "remui", "remsi"), trunc),
    **{"ceildivui": ceil, "ceildivsi": ceil, "floordivsi": floor},
}
TOTAL = {
    **{"andi": operator.and_, "ori": operator.or_, "xori": operator.xor},
    **{"minui": min, "minsi": min, "maxui": max, "maxsi": max},
}
PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
FLAGS = {
    **dict.fromkeys((*WRAPPING, "shli", "trunci"), ("nsw", "nuw")),
    **dict.fromkeys(("divui", "divsi", "shrui", "shrsi"), ("exact",)),
    "extui": ("nneg",),
}


def _unless_wrapped(as_unsigned, as_signed, width, flags):
    if "nuw" in flags and not _fits(as_unsigned, width, False):
        return None
    return None if "nsw" in flags and not _fits(as_signed, width, True) else as_unsigned


def _divided(name, a, b, width, flags):
    if not b:
        raise Undefined
    is_signed = name.endswith("si")
    if is_signed and signed(b, width) == -1 and a in (None, 2 ** (width - 1)):
        raise Undefined
    if a is None:
        return None
    if is_signed:
        a, b = signed(a, width), signed(b, width)
    quotient = DIVISIONS[name](Fraction(a, b))
    if "exact" in flags and quotient * b != a:
        return None
    return a - quotient * b if name.startswith("rem") else quotient


def _shifted(name, a, by, width, flags):
    if by >= width:
        return None
    if name == "shli":
        return _unless_wrapped(a * 2**by, signed(a, width) * 2**by, width, flags)
    if "exact" in flags and a % 2**by:
        return None
    return (signed(a, width) if name == "shrsi" else a) // 2**by


def _unbounded(name, operands, width, result_width, kind, flags):
    if name in DIVISIONS:
        return _divided(name, *operands, width, flags)
    if None in operands:
        return None
    as_signed = [signed(bits, width) for bits in operands]
    if name in WRAPPING:
        return _unless_wrapped(WRAPPING[name](*operands), WRAPPING[name](*as_signed), width, flags)
    if name in SHIFTS:
        return _shifted(name, *operands, width, flags)
    if name in TOTAL:
        return TOTAL[name](*(as_signed if name.endswith("si") else operands))
    if name == "cmpi":
        return int(getattr(operator, kind[-2:])(*(as_signed if kind[0] == "s" else operands)))
    if name == "trunci":
        return _unless_wrapped(operands[0], as_signed[0], result_width, flags)
    if name == "extui":
        return None if "nneg" in flags and as_signed[0] < 0 else operands[0]
    assert name == "extsi"
    return as_signed[0]


def evaluate(name, operands, width, result_width, kind=None, flags=()):
    """One element of the result of the `arith` op, whose operands have that width."""
    number = _unbounded(name, operands, width, result_width, kind, flags)
    return None if number is None else number % 2**result_width
