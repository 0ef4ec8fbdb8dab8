"""What a tolerance lets pass, and what it does not."""

import pytest

from tests.pairs import decision, pair, verdict

UNARY = "(%x: f16) -> f16"
SAME = "return %x"


def under(tolerance, signature, source, target):
    return f"// TOLERANCE: {tolerance}\n{pair(signature, source, target)}"


def constant(value, type):
    return f"%r = arith.constant {value} : {type}"


def wrong_at(bits, width=16, precondition=""):
    """x * x, and the same but three steps larger at one input."""
    f, i = f"f{width}", f"i{width}"
    square = f"%s = arith.mulf %x, %x : {f}"
    target = f"""{square}; %at = arith.constant {bits * 77 % 2**width} : {i}
        %k = arith.constant 77 : {i}; %three = arith.constant 3 : {i}
        %b = arith.bitcast %x : {f} to {i}; %h = arith.muli %b, %k : {i}
        %is = arith.cmpi eq, %h, %at : {i}; %t = arith.bitcast %s : {f} to {i}
        %u = arith.addi %t, %three : {i}; %w = arith.bitcast %u : {i} to {f}
        %r = arith.select %is, %w, %s : {f}"""
    return f"(%x: {f}) -> {f}", f"{precondition}; {square}; return %s", target


def between(low, high, type="f32"):
    return f"""%lo = arith.constant {low} : {type}; %hi = arith.constant {high} : {type}
        %a = arith.cmpf oge, %x, %lo : {type}; %z = arith.cmpf ole, %x, %hi : {type}
        %in = arith.andi %a, %z : i1; llvm.intr.assume %in : i1"""


def third(type, shaped=False, flags=""):
    """x / 3, and x times the float nearest to a third."""
    three, inverse = ("dense<3.0>", "dense<0.33333333333333333>") if shaped else (3.0, 1 / 3)
    return (
        f"(%x: {type}) -> {type}",
        f"%c = arith.constant {three} : {type}; %r = arith.divf %x, %c : {type}",
        f"%c = arith.constant {inverse} : {type}; %r = arith.mulf %x, %c {flags} : {type}",
    )


@pytest.mark.parametrize(
    ("tolerance", "type", "source", "target", "expected"),
    [
        ("2 ulp", "f16", "0x3C00", "0x3C02", "proved"),
        ("2 ulp", "f16", "0x3C00", "0x3C03", "refuted"),
        ("2.9 ulp", "f16", "0x3C03", "0x3C00", "refuted"),
        ("2 ulp", "f16", "0xBC02", "0xBC00", "proved"),
        ("2 ulp", "f16", "0x8001", "0x0001", "proved"),
        ("1 ulp", "f16", "0x8001", "0x0001", "refuted"),
        ("0 ulp", "f16", "0x8000", "0x0000", "proved"),
        ("0 ulp", "f16", "0x7E00", "0xFE01", "proved"),
        ("65536 ulp", "f16", "0x7BFF", "0xFBFF", "proved"),
        ("1e9 ulp", "f16", "0x7BFF", "0x7C00", "refuted"),
        ("1e9 ulp", "f16", "0x7C00", "0x7BFF", "refuted"),
        ("1e9 ulp", "f16", "0x7E00", "0x3C00", "refuted"),
        ("1e9 absolute", "f16", "0x3C00", "0x7E00", "refuted"),
        ("1 ulp", "f8E4M3FN", "1.0", "1.125", "proved"),
        ("1 ulp", "f8E4M3FN", "1.0", "1.25", "refuted"),
        ("1 ulp", "f64", "1.0", "1.0000000000000002", "proved"),
        ("0.25", "f32", "1.0", "1.25", "proved"),
        ("0.25", "f32", "1.25", "1.0", "proved"),
        ("0.24", "f32", "1.0", "1.25", "refuted"),
        ("0.24", "f32", "1.25", "1.0", "refuted"),
        ("1 absolute", "f32", "1.0", "-1.0e-30", "refuted"),
        ("1e-300", "f64", "0.0", "2.0e-300", "refuted"),
        ("0.25", "f128", "1.0", "1.25", "proved"),
        ("9 ulp", "i32", "1", "2", "refuted"),
    ],
)
def test_the_distance_between_two_constants(tolerance, type, source, target, expected):
    text = under(tolerance, f"() -> {type}", constant(source, type), constant(target, type))
    assert verdict(text) == expected


@pytest.mark.parametrize("type", ["f16", "vector<4xf16>", "tensor<9xf16>"])
def test_every_input_is_tried(type):
    sides = third(type, shaped=type != "f16")
    found = decision(under("1 ulp", *sides))
    assert (found.verdict, found.strategy) == ("proved", "trying every input")
    assert (found.largest_error.size, found.largest_error.exhaustive) == (1, True)
    assert verdict(under("0 ulp", *sides)) == "refuted"


@pytest.mark.parametrize("bits", [0x0000, 0x3C01, 0xD7FF], ids=hex)
def test_one_wrong_input_is_found_and_named(bits):
    found = decision(under("3 ulp", *wrong_at(bits)))
    assert (found.verdict, found.largest_error.size) == ("proved", 3)
    assert found.largest_error.inputs[0].lanes[0][0].bits == bits
    assert verdict(under("2 ulp", *wrong_at(bits))) == "refuted"


@pytest.mark.parametrize(
    ("bits", "expected"),
    [
        (0x3F80_0000, "refuted"),
        (0x3F85_4321, "refuted"),
        (0x3F90_0000, "refuted"),
        (0x3F7F_FFFF, "proved"),
        (0x3F90_0001, "proved"),
    ],
)
def test_only_what_the_precondition_admits_counts(bits, expected):
    assert verdict(under("2 ulp", *wrong_at(bits, 32, between(1.0, 1.125)))) == expected


def test_a_precondition_that_admits_nothing_is_vacuous():
    signature, source, target = third("f16")
    text = under("1 ulp", signature, f"{between(2.0, 1.0, 'f16')}; {source}", target)
    assert verdict(text) == "vacuous"


def test_new_poison_is_not_tolerated():
    assert verdict(under("1e9 ulp", *third("f16", flags="fastmath<ninf>"))) == "refuted"


def test_a_poison_argument_counts_though_it_is_not_swept():
    _, source, target = third("f16")
    target += "; %f = arith.constant false; %n = arith.andi %y, %f : i1"
    target += "; %s = arith.select %n, %x, %r : f16; return %s"
    assert verdict(under("1 ulp", "(%x: f16, %y: i1) -> f16", source, target)) == "refuted"


def test_a_relaxed_target_is_not_held_to_its_exact_value():
    text = under("1 ulp", UNARY, "%r = math.exp %x : f16", "%r = math.exp %x fastmath<afn> : f16")
    assert verdict(text) == "unknown"


def test_what_an_event_sees_must_be_exact():
    _, source, target = third("f16")
    sink = '; "test.sink"(%r) : (f16) -> ()'
    assert verdict(under("1 ulp", "(%x: f16)", source + sink, target + sink)) == "refuted"


def test_a_transcendental_is_its_true_value():
    source = f"{between(-0.25, 0.25, 'f16')}; %r = math.sin %x : f16"
    found = decision(under("0.003", UNARY, source, SAME))
    assert found.verdict == "proved"
    assert found.largest_error.size == 0.25 - 0.2474365234375
    assert "correctly-rounded" in [each.name for each in found.assumptions]
    assert verdict(under("0.0025", UNARY, source, SAME)) == "refuted"


def test_more_than_32_bits_are_bounded_or_refuted():
    source = f"{between(-0.25, 0.25, 'f64')}; %r = math.sin %x : f64"
    found = decision(under("0.003", "(%x: f64) -> f64", source, SAME))
    assert (found.verdict, found.largest_error.exhaustive) == ("bounded", False)
    assert verdict(under("0.0025", "(%x: f64) -> f64", source, SAME)) == "refuted"


def test_a_sweep_that_runs_out_of_time_proves_nothing():
    sides = f"{between(-9.0, 9.0)}; %r = math.tanh %x : f32", "%r = math.sin %x : f32"
    found = decision(under("2.5", "(%x: f32) -> f32", *sides), timeout=1)
    assert (found.verdict, found.cause) == ("bounded", "timeout")


def test_an_exact_rewrite_needs_no_sweep():
    sides = "%r = arith.addf %x, %y : f64", "%r = arith.addf %y, %x : f64"
    assert verdict(under("1 ulp", "(%x: f64, %y: f64) -> f64", *sides)) == "proved"
