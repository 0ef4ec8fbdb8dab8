"""MLIR's types by their spelling, described without the help of `semantics`."""

import re
from dataclasses import dataclass
from functools import cache
from math import prod

import ml_dtypes
import numpy

SMALL_FLOATS = {
    "f8E5M2": ml_dtypes.float8_e5m2,
    "f8E4M3": ml_dtypes.float8_e4m3,
    "f8E3M4": ml_dtypes.float8_e3m4,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E5M2FNUZ": ml_dtypes.float8_e5m2fnuz,
    "f8E4M3FNUZ": ml_dtypes.float8_e4m3fnuz,
    "f8E4M3B11FNUZ": ml_dtypes.float8_e4m3b11fnuz,
    "f8E8M0FNU": ml_dtypes.float8_e8m0fnu,
    "f6E2M3FN": ml_dtypes.float6_e2m3fn,
    "f6E3M2FN": ml_dtypes.float6_e3m2fn,
    "f4E2M1FN": ml_dtypes.float4_e2m1fn,
}
SCALE = "f8E8M0FNU"
# The bits of the exponent and of the fraction.
IEEE_FIELDS = {
    "f16": (5, 10),
    "bf16": (8, 7),
    "tf32": (8, 10),
    "f32": (8, 23),
    "f64": (11, 52),
    "f128": (15, 112),
}
DTYPES = SMALL_FLOATS | {"bf16": ml_dtypes.bfloat16, "f16": numpy.float16, "f32": numpy.float32}


@dataclass(frozen=True)
class Layout:
    kind: str  # "vector", "tensor", or nothing for a scalar
    shape: tuple[int, ...]
    element: str

    @property
    def count(self):
        return prod(self.shape)


@cache
def layout_of(type):
    shaped = re.fullmatch(r"(vector|tensor)<((?:\d+x)*)(\w+)>", type)
    if not shaped:
        return Layout("", (), type)
    return Layout(shaped[1], tuple(map(int, shaped[2].split("x")[:-1])), shaped[3])


def scalar_types(types):
    return [layout.element for layout in map(layout_of, types) for _ in range(layout.count)]


def is_float(type):
    return type in IEEE_FIELDS or type in SMALL_FLOATS


@cache
def width_of(type):
    if type in IEEE_FIELDS:
        return 1 + sum(IEEE_FIELDS[type])
    return 64 if type == "index" else int(re.match(r"[if](\d+)", type)[1])


def signed(bits, width):
    return bits - (bits >> (width - 1) << width)


def grouped(types, scalars):
    """A flat row of scalars, as one list for each type."""
    pending = iter(scalars)
    return [[next(pending) for _ in range(layout_of(type).count)] for type in types]
