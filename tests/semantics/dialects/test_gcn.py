"""The AMDGPU ops: single values, the modes and readings, and what is refused."""

import json
import re
from fractions import Fraction

import pytest

from semantics.dialects.gcn.environment import GAPS
from semantics.floats.formats import BF16
from tests.pairs import decision, verdict

FLUSH = 'gcn.denormals = "preserve-sign"'
PACKED = "vector<2xbf16>"
MIXLO, MIX = "v_fma_mixlo_bf16", "v_fma_mix_f32_bf16"


def assume(*names):
    return f"gcn.assume = {json.dumps(names)}"


def functions(source, target, modes="", arguments="", result="bf16"):
    text = "".join(
        f"func.func @{name}({arguments}) -> {result} attributes {{{modes}}} {{\n"
        f"{body}\nreturn %r : {result}\n}}\n"
        for name, body in (("src", source), ("tgt", target))
    )
    return text.replace(";", "\n")


def type_of(literal):
    """Hex patterns of four digits are bf16, and those of eight are f32."""
    return "bf16" if len(literal) == 6 else "f32"


def applied(op, literals, attributes="", result="bf16", name="%r"):
    lines = [f"%c{n} = arith.constant {x} : {type_of(x)}" for n, x in enumerate(literals)]
    operands = ", ".join(f"%c{n}" for n in range(len(literals)))
    types = ", ".join(map(type_of, literals))
    call = f'{name} = "gcn.{op}"({operands}) {{{attributes}}} : ({types}) -> {result}'
    return ";".join([*lines, call])


def gives(body, expected, modes=""):
    type = type_of(expected)
    return verdict(functions(f"%r = arith.constant {expected} : {type}", body, modes, result=type))


ONE, HALF, ZERO = "0x3F800000", "0x3F000000", "0x00000000"
MUL2, MUL4, DIV2 = (f'omod = "{omod}"' for omod in ("mul:2", "mul:4", "div:2"))
GATED = assume("omod-gated")


@pytest.mark.parametrize(
    ("delivered", "attributes", "modes", "expected"),
    [
        ("0x3FC0", MUL2, "", "0x4040"),
        ("0x3FC0", MUL4, "", "0x40C0"),
        ("0xBFC0", DIV2, "", "0xBF40"),
        ("0x8000", MUL2, "", "0x0000"),
        ("0x807F", MUL4, "", "0x0000"),
        ("0x8080", MUL2, "", "0x8100"),
        ("0xFE7F", MUL4, "", "0xFF7F"),
        ("0xFE80", MUL4, "", "0xFF80"),
        ("0x8100", DIV2, "", "0x8080"),
        ("0x80FF", DIV2, "", "0x8000"),
        ("0x80FF", DIV2, assume("positive-underflow"), "0x0000"),
        ("0x807F", "", "", "0x807F"),
        ("0x807F", "", FLUSH, "0x8000"),
        ("0x8080", "", FLUSH, "0x8080"),
        ("0x807F", "", 'gcn.denormals = "ieee,preserve-sign"', "0x807F"),
        ("0x807F", "", f"{FLUSH}, {assume('trans-keep')}", "0x807F"),
        ("0x807F", "", f"{FLUSH}, {assume('trans-f16')}", "0x807F"),
        ("0x807F", "", f'gcn.denormals_f16 = "preserve-sign", {assume("trans-f16")}', "0x8000"),
        ("0x3F80", MUL2, f"{GATED}, {FLUSH}, gcn.ieee = false", "0x4000"),
        ("0x3F80", MUL2, f"{GATED}, {FLUSH}", "0x3F80"),
        ("0x3F80", MUL2, f"{GATED}, gcn.ieee = false", "0x3F80"),
        ("0x7F7FFFFF", DIV2, "", "0x7F80"),
        ("0x7F7FFFFF", DIV2, assume("scale-first"), "0x7F00"),
        ("0x00400000", MUL2, "", "0x0000"),
        ("0x00400000", MUL2, assume("scale-first"), "0x0080"),
        ("0x007FFFFF", "", FLUSH, "0x0080"),
        ("0x007FFFFF", "", f"{FLUSH}, {assume('flush-early')}", "0x0000"),
        ("0x3F40", f"{MUL2}, clamp", "", "0x3F80"),
        ("0x3FC0", f"{DIV2}, clamp", "", "0x3F40"),
        ("0x8000", "clamp", "", "0x0000"),
    ],
)
def test_output_stage(delivered, attributes, modes, expected):
    assert gives(applied("trans_result", [delivered], attributes), expected, modes) == "proved"


def test_halving_is_one_step_down_in_the_exponent_field():
    by_bits = """
        %bits = arith.bitcast %x : bf16 to i16
        %step = arith.constant 0x0080 : i16
        %exponent_mask = arith.constant 0x7F80 : i16
        %sign_mask = arith.constant 0x8000 : i16
        %zero = arith.constant 0 : i16
        %exponent = arith.andi %bits, %exponent_mask : i16
        %sign = arith.andi %bits, %sign_mask : i16
        %lower = arith.subi %bits, %step : i16
        %is_least = arith.cmpi eq, %exponent, %step : i16
        %is_tiny = arith.cmpi eq, %exponent, %zero : i16
        %is_special = arith.cmpi eq, %exponent, %exponent_mask : i16
        %a = arith.select %is_least, %sign, %lower : i16
        %b = arith.select %is_tiny, %zero, %a : i16
        %c = arith.select %is_special, %bits, %b : i16
        %r = arith.bitcast %c : i16 to bf16"""
    halved = f'%r = "gcn.trans_result"(%x) {{{DIV2}}} : (bf16) -> bf16'
    assert verdict(functions(halved, by_bits, arguments="%x: bf16")) == "proved"


@pytest.mark.parametrize(
    ("op", "operands", "modes", "expected"),
    [
        (MIXLO, ["0x4040", "0x40A00000", "0x3F80"], "", "0x4180"),
        (MIXLO, ["0x3F808000", ONE, ZERO], "", "0x3F80"),
        (MIXLO, ["0x3F808000", ONE, "0x00800000"], "", "0x3F81"),  # rounding twice gives 0x3F80
        (MIXLO, ["0x8000", ONE, ZERO], "", "0x0000"),
        (MIXLO, ["0x8080", HALF, ZERO], "", "0x8040"),
        (MIXLO, ["0x8080", HALF, ZERO], FLUSH, "0x8000"),
        (MIXLO, ["0x8080", HALF, ZERO], f"{FLUSH}, {assume('mix-keep')}", "0x8040"),
        (MIXLO, ["0x00FF", HALF, ZERO], FLUSH, "0x0080"),
        (MIXLO, ["0x00FF", HALF, ZERO], f"{FLUSH}, {assume('flush-early')}", "0x0000"),
        (MIX, ["0x0040", "0x4080", ZERO], f"{FLUSH}, {assume('mix-keep')}", "0x01000000"),
        (MIX, ["0x3F81", "0x3F81", ZERO], "", "0x3F820200"),
        (MIX, ["0x0040", ONE, "0x0040"], FLUSH, ZERO),
        (MIX, ["0x0040", ONE, "0x0040"], 'gcn.denormals = "preserve-sign,ieee"', "0x00800000"),
        (MIX, ["0x0080", HALF, ZERO], f"{FLUSH}, {assume('mix-keep')}", ZERO),
    ],
)
def test_mixed_fma(op, operands, modes, expected):
    assert gives(applied(op, operands, result=type_of(expected)), expected, modes) == "proved"


@pytest.mark.parametrize(
    ("operands", "attributes", "half", "value", "expected"),
    [
        ([ONE, HALF], "", 0, "0x3F80", "proved"),
        ([ONE, HALF], "", 1, "0x3F00", "proved"),
        ([ONE, HALF], "", 1, "0x3F80", "refuted"),
        (["0x3F800001", HALF], "", 0, "0x3F80", "unknown"),
        (["0x3F800001", HALF], "", 0, "0x3F82", "refuted"),
        ([ONE, HALF], MUL2, 0, "0x4000", "proved"),
        ([ONE, HALF], MUL2, 1, "0x3F00", "unknown"),
        ([ONE, HALF], MUL2, 1, "0x4000", "refuted"),
    ],
)
def test_packed_conversion(operands, attributes, half, value, expected):
    body = applied("v_cvt_pk_bf16_f32", operands, attributes, PACKED, "%p")
    assert gives(f"{body};%r = vector.extract %p[{half}] : bf16 from {PACKED}", value) == expected


@pytest.mark.parametrize(("half", "expected"), [(1, "proved"), (0, "refuted")])
def test_mixlo_keeps_the_high_half(half, expected):
    old = f"%r = vector.extract %old[{half}] : bf16 from {PACKED}"
    write = f'%new = "gcn.{MIXLO}"(%x, %x, %x, %old) : (bf16, bf16, bf16, {PACKED}) -> {PACKED}'
    new = f"{write};{old.replace('%old', '%new')}"
    assert verdict(functions(old, new, arguments=f"%x: bf16, %old: {PACKED}")) == expected


@pytest.mark.parametrize(
    ("function", "x", "y"),
    [
        ("cos", "1/2", "-1"),
        ("cos", "5/8", "-181/256"),
        ("cos", "1/4", "0"),
        ("sin", "5/4", "1"),
        ("sin", "-1/8", "-181/256"),
        ("exp", "3", "8"),
        ("log", "8", "3"),
        ("rcp", "-4", "-1/4"),
        ("rsq", "4", "1/2"),
        ("sqrt", "9", "3"),
        ("tanh", "1", "195/256"),
    ],
)
def test_transcendental_is_near_its_true_value(function, x, y):
    argument, value = (BF16.encode_ratio(*Fraction(n).as_integer_ratio()) for n in (x, y))
    body = applied(f"v_{function}_bf16", [f"0x{argument:04X}"])
    verdicts = [
        verdict(functions(body, f"%r = arith.constant 0x{bits:04X} : bf16"))
        for bits in (value, value + 2)
    ]
    assert verdicts == ["proved", "refuted"]


@pytest.mark.parametrize("function", ["cos", "sin", "exp", "log", "rcp", "rsq", "sqrt", "tanh"])
@pytest.mark.parametrize(("omod", "expected"), [(MUL2, "proved"), (MUL4, "refuted")])
def test_omod_scales_every_transcendental(function, omod, expected):
    def call(name, attributes):
        return f'{name} = "gcn.v_{function}_bf16"(%x) {{{attributes}}} : (bf16) -> bf16'

    source = f"{call('%v', '')};%r = arith.addf %v, %v fastmath<nsz> : bf16"
    assert verdict(functions(source, call("%r", omod), FLUSH, "%x: bf16")) == expected


@pytest.mark.parametrize(("modes", "expected"), [(FLUSH, "0xFF80"), ("", "0xFF00")])
def test_transcendental_flushes_its_input(modes, expected):
    body = applied("v_rcp_bf16", ["0x8040"])
    assert verdict(functions(body, f"%r = arith.constant {expected} : bf16", modes)) == "proved"


def test_scaling_first_leaves_an_overflowed_transcendental_open():
    body = applied("v_exp_bf16", ["0x4300"], DIV2)
    infinity = "%r = arith.constant 0x7F80 : bf16"
    assert verdict(functions(body, infinity)) == "proved"
    decided = decision(functions(body, infinity, assume("scale-first")))
    assert decided.verdict.value == "unknown"


@pytest.mark.parametrize("op", ["trans_result", "v_exp_bf16"])
def test_poison_passes_through(op):
    body = f'%p = ub.poison : bf16;%r = "gcn.{op}"(%p) : (bf16) -> bf16'
    assert gives(body, "0x3F80") == "refuted"


def test_verdict_names_the_readings_that_it_used():
    body = f'%r = "gcn.trans_result"(%x) {{{DIV2}}} : (bf16) -> bf16'
    decided = decision(functions(body, body, assume("positive-underflow"), "%x: bf16"))
    readings = {reading.name for gap in GAPS for reading in gap}
    used = {assumption.name for assumption in decided.assumptions} & readings
    assert used == {"omod-always", "round-first", "positive-underflow", "trans-f32"}


@pytest.mark.parametrize(
    ("call", "modes", "message"),
    [
        ('"gcn.v_cos_bf16"(%w) : (f32) -> bf16', "", r"other than \(bf16\) -> bf16"),
        ('"gcn.v_cos_bf16"(%x, %x) : (bf16, bf16) -> bf16', "", r"other than \(bf16\)"),
        (f'"gcn.{MIXLO}"(%x) : (bf16) -> bf16', "", r"other than \(bf16 or f32, "),
        ('"gcn.v_cos_bf16"(%x) {omod = "mul:3"} : (bf16) -> bf16', "", "mul:2, mul:4 or div:2"),
        ('"gcn.v_cos_bf16"(%x) {clamp = 2} : (bf16) -> bf16', "", "clamp"),
        ('"gcn.v_cos_bf16"(%x) {neg} : (bf16) -> bf16', "", "neg of gcn.v_cos_bf16"),
        ('"gcn.v_cos_bf6"(%x) : (bf16) -> bf16', "", "gcn.v_cos_bf6"),
        (
            f'"gcn.{MIXLO}"(%x, %x, %x) {{fastmath = #arith.fastmath<afn>}} '
            ": (bf16, bf16, bf16) -> bf16",
            "",
            "other than nsz",
        ),
        ('"gcn.v_cos_bf16"(%x) : (bf16) -> bf16', 'gcn.denormals = "flush"', "preserve-sign"),
        ('"gcn.v_cos_bf16"(%x) : (bf16) -> bf16', 'gcn.ieee = "off"', "neither true nor false"),
        (f'"gcn.{MIX}"(%x, %x, %x) : (bf16, bf16, bf16) -> bf16', "", "-> f32"),
        (
            f'"gcn.{MIXLO}"(%x, %x, %x, %x) : (bf16, bf16, bf16, bf16) -> bf16',
            "",
            "-> vector<2xbf16>",
        ),
        ('"gcn.trans_result"(%x, %x) : (bf16, bf16) -> bf16', "", r"other than \(bf16 or f32\)"),
        (f'"gcn.{MIXLO}"(%x, %x, %h) : (bf16, bf16, f16) -> bf16', "", "other than"),
        ('"gcn.v_cos_bf16"(%x) : (bf16) -> bf16', 'gcn.denormals = "ieee,ieee,ieee"', "a pair"),
        ('"gcn.v_cos_bf16"(%x) : (bf16) -> bf16', 'gcn.denormals_f16 = "flush"', "denormals_f16"),
        ('"gcn.v_cos_bf16"(%x) : (bf16) -> bf16', assume("gated"), "omod-gated"),
        (
            '"gcn.v_cos_bf16"(%x) : (bf16) -> bf16',
            assume("mix-f32", "mix-keep"),
            "mix-f32 and mix-keep",
        ),
        ('"gcn.v_cos_bf16"(%x) : (bf16) -> bf16', "gcn.ieee_mode = true", "gcn.ieee_mode"),
    ],
)
def test_mistakes_are_refused_by_name(call, modes, message):
    decided = decision(
        functions(f"%r = {call}", f"%r = {call}", modes, "%x: bf16, %w: f32, %h: f16")
    )
    assert decided.verdict.value == "unsupported"
    assert re.search(message, decided.reason)


@pytest.mark.parametrize(
    ("function", "x", "y"),
    [
        ("rcp", "0x8000", "0xFF80"),
        ("rcp", "0x7F80", "0x0000"),
        ("sin", "0x8000", "0x8000"),
        ("cos", "0x8000", "0x3F80"),
    ],
)
def test_transcendental_is_exact_at_zero_and_infinity(function, x, y):
    assert gives(applied(f"v_{function}_bf16", [x]), y) == "proved"


@pytest.mark.parametrize("function", ["sin", "cos"])
def test_no_angle_is_infinite(function):
    body = f'%y = "gcn.v_{function}_bf16"(%x) : (bf16) -> bf16; %r = math.isfinite %y : bf16'
    given = "%i = math.isinf %x : bf16; llvm.intr.assume %i : i1; %r = arith.constant false"
    assert verdict(functions(given, body, arguments="%x: bf16", result="i1")) == "proved"


@pytest.mark.parametrize(("x", "expected"), [("0xC2F8", "proved"), ("0xC2FA", "unknown")])
def test_scaling_first_leaves_a_tiny_transcendental_open(x, expected):
    """2**-124 is far enough above the subnormals to be rounded as it would be once scaled."""
    body = applied("v_exp_bf16", [x], MUL2)
    doubled = f"%r = arith.constant {'0x0200' if expected == 'proved' else '0x0180'} : bf16"
    assert verdict(functions(body, doubled, assume("scale-first"))) == expected


def test_a_packed_conversion_has_two_elements_where_nothing_reads_them():
    body = f'%r = "gcn.v_cvt_pk_bf16_f32"(%x, %x) : (f32, f32) -> {PACKED}'
    other = f"%r = arith.constant dense<0.0> : {PACKED}"
    assert verdict(functions(body, other, arguments="%x: f32", result=PACKED)) == "refuted"
