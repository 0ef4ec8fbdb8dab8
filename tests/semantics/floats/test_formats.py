"""Float formats on bit patterns, and the terms that hold a small format in a wide one."""

import random

import ml_dtypes
import numpy as np
import pytest

from semantics.concrete import KnownInt
from semantics.floats.formats import F16, F32, F64, F128, FORMATS, Rounding
from semantics.floats.packing import carrier_of, pack, unpack
from semantics.terms import constant
from tests.semantics.constants import value_of

SMALL = [format for format in FORMATS.values() if "E" in format.name]  # f8, f6 and f4


@pytest.mark.parametrize(
    ("format", "bits", "text"),
    [
        (F16, 0x8000, "-0.0"),
        (F16, 0xFC00, "-inf"),
        (F16, 0xFC01, "NaN"),
        (F16, 0x7BFF, "65504.0"),
        (F16, 0xBC01, "-1.001"),
        (F16, 0x2E66, "0.1"),
        (F16, 0x3555, "0.3333"),
        (F16, 0x3C04, "1.00390625"),
        (F16, 0x3C02, "1.002"),
        (F16, 0x0001, "5.96e-8"),
        (F32, 0x3DCCCCCD, "0.1"),
        (F32, 0x3727C5AC, "0.00001"),
        (F32, 0x358637BD, "1e-6"),
        (F64, 0x42374876E8000000, "100000000000.0"),
        (F64, 0x426D1A94A2000000, "1e+12"),
        (F64, 0x3FF0000000000001, "1.0000000000000002"),
        (F128, F128.encode(1) + 1, "1.0000000000000000000000000000000002"),
    ],
)
def test_decimal(format, bits, text):
    assert format.decimal(bits) == text


@pytest.mark.parametrize(
    ("a", "b", "distance"),
    [(0x3C00, 0x3C03, 3), (0x8000, 0, 0), (0x8001, 1, 2), (0x7E00, 0, None), (0, 0x7E00, None)],
)
def test_ulp_distance(a, b, distance):
    assert F16.ulp_distance(a, b) == distance


def test_a_known_integer_has_a_signed_form():
    assert [KnownInt(8, bits).signed for bits in (0, 127, 128, 255)] == [0, 127, -128, -1]


@pytest.mark.parametrize("format", SMALL, ids=str)
def test_unpacking_is_exact(format):
    wide = carrier_of(format)
    for bits in range(1 << format.width):
        number = unpack(constant(bits, format.width), format).payload
        assert wide.is_nan(number) == format.is_nan(bits)
        assert wide.is_infinite(number) == format.is_infinite(bits)
        if format.is_finite(bits):
            assert value_of(wide, number) == value_of(format, bits)
            assert wide.is_negative(number) == format.is_negative(bits)


@pytest.mark.parametrize("rounding", Rounding)
@pytest.mark.parametrize("format", [f for f in SMALL if not f.is_scale], ids=str)
def test_packing_rounds_as_encoding_does(format, rounding):
    rng, top = random.Random(0), format.largest
    for bits in (0, 1, (1 << format.mantissa_bits) - 1, top - 1, top, rng.randrange(top)):
        significand, exponent = format.decode(bits)
        for nudge in (1, 511, 512, 513, 1024):  # around the midpoint, and the next number
            exact = rng.choice([1, -1]) * (1024 * significand + nudge), exponent - 10
            packed = pack(constant(F32.encode(*exact), F32), format, rounding)
            assert packed.payload == format.encode(*exact, rounding)


@pytest.mark.parametrize("format", SMALL, ids=str)
def test_every_pattern_means_what_ml_dtypes_says(format):
    type = getattr(ml_dtypes, f"float{format.name[1]}_{format.name[2:].lower()}")
    assert format.width == ml_dtypes.finfo(type).bits
    for bits in range(1 << format.width):
        number = float(np.uint8(bits).view(type))
        assert (format.is_nan(bits), format.is_infinite(bits)) == (
            np.isnan(number),
            np.isinf(number),
        )
        assert not format.is_finite(bits) or value_of(format, bits) == number


@pytest.mark.parametrize(
    ("name", "width", "one_and_a_half"),
    [
        ("f16", 16, 0x3E00),
        ("bf16", 16, 0x3FC0),
        ("tf32", 19, 0x1FE00),
        ("f32", 32, 0x3FC0 << 16),
        ("f64", 64, 0x3FF8 << 48),
        ("f128", 128, 0x3FFF8 << 108),
    ],
)
def test_the_layout_of_the_wider_formats(name, width, one_and_a_half):
    assert (FORMATS[name].width, FORMATS[name].encode(3, -1)) == (width, one_and_a_half)


def test_the_default_nan_is_quiet_and_has_no_payload():
    assert (F16.nan, F32.nan) == (0x7E00, 0x7FC00000)


@pytest.mark.parametrize(
    ("top", "bottom", "bits"), [(3, 3, 0x3C00), (-1, 3, 0xB555), (1, -3, 0xB555), (-1, -3, 0x3555)]
)
def test_the_sign_of_a_ratio(top, bottom, bits):
    assert F16.encode_ratio(top, bottom) == bits
