"""MLIR parses a decimal float through a double, so it misreads the f80 and f128 that it prints."""

import re

from rewrites.mlir.attributes import float_bits
from rewrites.mlir.lexing import ANY_STRING
from rewrites.mlir.types import read_type
from semantics.floats.formats import FloatFormat

_DECIMAL = re.compile(r"(?<![\w.])-?\d++\.\d*+(?:[eE][-+]?\d+)?")
_CONSTANT = re.compile(
    rf'{ANY_STRING}|(?P<value>{_DECIMAL.pattern}|dense<[^<>"]*+>)'
    r"(?P<type> : (?:\w+<[\dx\[\]]*+(?:complex<)?)?(?P<element>f80|f128))\b"
)


def with_exact_floats(printed: str) -> str:
    """MLIR's own output, with such constants as bit patterns, so that it can be parsed again."""

    def exact(constant: re.Match[str]) -> str:
        if not constant["value"] or not isinstance(
            format := read_type(constant["element"]), FloatFormat
        ):
            return constant[0]
        bits = _DECIMAL.sub(
            lambda number: f"0x{float_bits(number[0], format):X}", constant["value"]
        )
        return bits + constant["type"]

    return _CONSTANT.sub(exact, printed) if "f80" in printed or "f128" in printed else printed
