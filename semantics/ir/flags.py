"""From an op's attributes to the keyword arguments of its semantics."""

import re
from functools import cache

from semantics.errors import Unsupported
from semantics.floats.formats import Rounding
from semantics.ir import DISCARDABLE, Op

FAST_MATH_FLAGS = frozenset({"nnan", "ninf", "nsz", "contract", "reassoc", "arcp", "afn"})
DEVICE = "refine.device"  # on a function: the text of the targets of the module around it

_RENAMED = {
    "isExact": "exact",
    "nonNeg": "nneg",
    "isDisjoint": "disjoint",
    "fastmathFlags": "fastmath",
    "roundingmode": "rounding",
}
_ROUNDINGS = {
    "llvm": ("RTZ", "RNE", "RTP", "RTN", "RNA"),
    "arith": ("RNE", "RTN", "RTP", "RTZ", "RNA"),
}


@cache
def flag_name(name: str) -> str:
    """The keyword under which an op's semantics gets this attribute."""
    if name.startswith(DISCARDABLE):
        return name
    return _RENAMED.get(name) or re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def spellings(flag: str) -> list[str]:
    """The names that dialects give to the attribute behind a keyword."""
    camel_case = re.sub(r"_(.)", lambda letter: letter[1].upper(), flag)
    renamed = (name for name, keyword in _RENAMED.items() if keyword == flag)
    return list(dict.fromkeys((flag, camel_case, *renamed)))


def rounding_modes(op_name: str) -> tuple[str, ...]:
    """In the order in which the op's dialect numbers them."""
    return _ROUNDINGS["llvm" if op_name.startswith("llvm.") else "arith"]


def case_of(enum: frozenset[str]) -> str:
    """The keyword of an enum attribute that has just one."""
    (keyword,) = enum
    return keyword


def flags_of(op: Op) -> dict[str, object]:
    """The attributes in snake case, with overflow flags taken apart and enums decoded."""
    flags: dict[str, object] = {}
    for attribute, value in op.attributes.items():
        name = flag_name(attribute)
        if name == "overflow_flags" and isinstance(value, frozenset):
            flags |= dict.fromkeys(value, True)
        elif name == "overflow_flags" and isinstance(value, int) and 0 <= value < 4:
            flags |= {flag: True for bit, flag in ((1, "nsw"), (2, "nuw")) if value & bit}
        elif name == "fastmath" and isinstance(value, frozenset):
            if unknown := value - FAST_MATH_FLAGS - {"fast"}:
                raise Unsupported("flag", f"{', '.join(sorted(unknown))} of {op.name}")
            flags[name] = FAST_MATH_FLAGS if "fast" in value else value
        elif name == "rounding":
            modes = rounding_modes(op.name)
            if not isinstance(value, int) or not 0 <= value < len(modes):
                raise Unsupported("rounding mode", f"{value} of {op.name}")
            flags[name] = Rounding(modes[value])
        else:
            flags[name] = value
    return flags
