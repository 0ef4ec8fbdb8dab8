"""The functions of SSA values that an expression may use.

A few are MLIR ops, and the others are defined from those. None has UB or makes poison, so a
condition means the same under `not` and `or`, and agrees with APInt wherever APInt is defined.
"""

from typing import NamedTuple

from rewrites.expressions.syntax import Expression, parse

PARAMETERS = ("%a", "%b", "%c")

_ORDERS = ("slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
_FLOAT_ORDERS = {"==": "oeq", "!=": "une", "<": "olt", "<=": "ole", ">": "ogt", ">=": "oge"}


class Primitive(NamedTuple):
    op: str  # its text before the operands
    arity: int = 2
    is_comparison: bool = False
    results: int = 1  # the last is the one meant


# The names with an underscore are not total, and are only for the definitions below.
INTEGER_OPS = {
    **{"+": Primitive("arith.addi"), "-": Primitive("arith.subi"), "*": Primitive("arith.muli")},
    **{"&": Primitive("arith.andi"), "|": Primitive("arith.ori"), "^": Primitive("arith.xori")},
    **{name: Primitive(f"arith.{name}") for name in ("minsi", "maxsi", "minui", "maxui")},
    **{name: Primitive(f"math.{name}", 1) for name in ("ctpop", "ctlz", "cttz")},
    **{f"_{name}": Primitive(f"arith.{name}") for name in ("shli", "shrui", "shrsi")},
    **{f"_{name}": Primitive(f"arith.{name}") for name in ("divui", "divsi", "remui", "remsi")},
    "_high_signed": Primitive("arith.mulsi_extended", results=2),
    "_high_unsigned": Primitive("arith.mului_extended", results=2),
    "==": Primitive("arith.cmpi eq,", is_comparison=True),
    "!=": Primitive("arith.cmpi ne,", is_comparison=True),
    **{name: Primitive(f"arith.cmpi {name},", is_comparison=True) for name in _ORDERS},
}
FLOAT_OPS = {
    **{"+": Primitive("arith.addf"), "-": Primitive("arith.subf"), "*": Primitive("arith.mulf")},
    **{"/": Primitive("arith.divf"), "neg": Primitive("arith.negf", 1)},
    **{"abs": Primitive("math.absf", 1), "floor": Primitive("math.floor", 1)},
    **{
        name: Primitive(f"arith.cmpf {predicate},", is_comparison=True)
        for name, predicate in _FLOAT_ORDERS.items()
    },
}

_INTEGER_DEFINITIONS = {
    "neg": "0 - %a",
    "~": "%a ^ -1",
    "abs": "select(slt(%a, 0), -%a, %a)",
    "log2": "width(%a) - 1 - ctlz(%a)",
    "<<": "select(_is_shift(%b), _shli(%a, %b), 0)",
    "lshr": "select(_is_shift(%b), _shrui(%a, %b), 0)",
    "ashr": "_shrsi(%a, minui(%b, width(%a) - 1))",
    "_is_shift": "ule(%a, width(%a) - 1)",
    "udiv": "_divui(%a, maxui(%b, 1))",
    "urem": "select(%b == 0, %a, _remui(%a, maxui(%b, 1)))",
    "sdiv": "select(%b == -1, -%a, _divsi(%a, _divisor(%b)))",
    "srem": "select(%b == 0, %a, _remsi(%a, _divisor(%b)))",
    "_divisor": "select(%a == 0 or %a == -1, 1, %a)",
    "is_power_of_2": "%a != 0 and %a & (%a - 1) == 0",
    "is_negated_power_of_2": "slt(%a, 0) and is_power_of_2(-%a)",
    "is_mask": "%a != 0 and %a & (%a + 1) == 0",
    "is_shifted_mask": "%a != 0 and is_mask(%a | (%a - 1))",
    "is_subset": "%a & ~%b == 0",
    "intersects": "%a & %b != 0",
    "udivides": "%a != 0 and _remui(%b, maxui(%a, 1)) == 0",
    "sdivides": "%a != 0 and _remsi(%b, _divisor(%a)) == 0",
    "fits_unsigned": "lshr(%a, %b) == 0",
    "fits_signed": "ashr(%a, %b - 1) == ashr(%a, width(%a) - 1)",
    "sadd_overflows": "slt((%a + %b ^ %a) & (%a + %b ^ %b), 0)",
    "uadd_overflows": "ult(%a + %b, %a)",
    "ssub_overflows": "slt((%a ^ %b) & (%a - %b ^ %a), 0)",
    "smul_overflows": "_high_signed(%a, %b) != _shrsi(%a * %b, width(%a) - 1)",
    "umul_overflows": "_high_unsigned(%a, %b) != 0",
    "sshl_overflows": "not _is_shift(%b) or ashr(%a << %b, %b) != %a",
    "ushl_overflows": "not _is_shift(%b) or lshr(%a << %b, %b) != %a",
}
_FLOAT_DEFINITIONS = {
    "is_nan": "%a != %a",
    "is_infinite": "abs(%a) > largest(%a)",
    "is_finite": "abs(%a) <= largest(%a)",
    "is_normal": "is_finite(%a) and abs(%a) >= smallest_normal(%a)",
    "is_negative": "slt(bits(%a), 0)",
    "is_negative_zero": "bits(%a) == -1 << width(%a) - 1",
    "is_positive_zero": "bits(%a) == 0",
    "is_whole": "is_finite(%a) and floor(%a) == %a",
    # One subnormal power of two has a finite reciprocal: the largest.
    "has_exact_reciprocal": "is_normal(%a) and bits(%a) & (1 << precision(%a) - 1) - 1 == 0"
    " or abs(%a) == smallest_normal(%a) / 2",
}


def definition(name: str, *, on_floats: bool) -> Expression | None:
    text = (_FLOAT_DEFINITIONS if on_floats else _INTEGER_DEFINITIONS).get(name)
    return parse(text) if text else None
