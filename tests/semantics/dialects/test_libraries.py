"""Calls into libm, libdevice, OCML and the runner utilities mean their functions."""

import pytest

from tests.pairs import decision, pair, verdict
from tests.semantics.tables import DIFFERS, NARROWS_TO, SAME, table


def lowering(op, function, type, operands=("%a",), result=None, flags=""):
    types = ", ".join("i32" if name == "%n" else type for name in operands)
    values, result = ", ".join(operands), result or type
    source = f'%r = "{op}"({values}) {flags} : ({types}) -> {result}'
    target = f"%r = func.call @{function}({values}) : ({types}) -> {result}"
    signature = f"(%a: {type}, %b: {type}, %n: i32) -> {result}"
    return f"func.func private @{function}({types}) -> {result}\n{pair(signature, source, target)}"


TWO = ("%a", "%b")
AFN = "<{fastmath = #arith.fastmath<afn>}>"


@pytest.mark.parametrize(
    "call",
    [
        ("math.round", "roundf", "f32"),
        ("math.roundeven", "roundeven", "f64"),
        ("math.roundeven", "__nv_rintf", "f32"),
        ("math.roundeven", "nearbyintf", "f32"),
        ("math.absf", "__ocml_fabs_f16", "f16"),
        ("math.sin", "__ocml_sin_f64", "f64"),
        ("math.tanh", "__nv_tanh", "f64"),
        ("math.absi", "__nv_abs", "i32"),
        ("math.atan2", "atan2f", "f32", TWO),
        ("math.powf", "__nv_powf", "f32", TWO),
        ("arith.remf", "__ocml_fmod_f32", "f32", TWO),
        ("arith.maxnumf", "fmax", "f64", TWO),
        ("arith.minnumf", "__nv_fminf", "f32", TWO),
        ("math.fma", "fmaf", "f32", ("%a", "%b", "%a")),
        ("math.fpowi", "__nv_powif", "f32", ("%a", "%n")),
        ("math.fpowi", "__ocml_pown_f64", "f64", ("%a", "%n")),
        ("llvm.intr.ldexp", "ldexpf", "f32", ("%a", "%n")),
        ("math.exp", "__nv_fast_expf", "f32", ("%a",), None, AFN),
        ("math.log", "__ocml_native_log_f32", "f32", ("%a",), None, AFN),
        ("arith.divf", "__nv_fast_fdividef", "f32", TWO, None, AFN),
    ],
    ids=lambda call: call[1],
)
def test_a_right_lowering_is_proved(call):
    found = decision(lowering(*call))
    assert found.verdict == "proved"
    assert "math-libraries" in [each.name for each in found.assumptions]


@pytest.mark.parametrize(
    "call",
    [
        ("math.roundeven", "roundf", "f32"),
        ("math.sin", "__nv_cosf", "f32"),
        ("math.floor", "__ocml_trunc_f16", "f16"),
        ("arith.maximumf", "fmaxf", "f32", TWO),
        ("math.floor", "floor", "f32"),  # not the standard signature, so some other function
    ],
    ids=lambda call: call[1],
)
def test_a_wrong_function_is_refuted(call):
    assert verdict(lowering(*call)) == "refuted"


def test_a_fast_variant_needs_afn():
    found = decision(lowering("math.exp", "__nv_fast_expf", "f32"))
    assert (found.verdict, "afn" in found.reason) == ("unknown", True)


@pytest.mark.parametrize(
    ("function", "expected"),
    [("__nv_j0f", "unsupported"), ("_Z12get_local_idj", "unsupported"), ("mgpuFloor", "unknown")],
)
def test_a_runtime_function_that_we_lack_refutes_nothing(function, expected):
    assert verdict(lowering("math.floor", function, "f32")) == expected


def in_f32(function):
    applied = f"%y = func.call @{function}(%x) : (f32) -> f32"
    return f"%x = extf %a : f16 to f32; {applied}; truncf %y : f32 to f16"


test_a_narrow_float_may_go_by_way_of_f32 = table(
    "(%a: f16) -> f16",
    ("math.tanh %a", ("proved", "unknown"), in_f32("tanhf")),
    ("math.sin %a", "refuted", in_f32("tanhf")),
    preamble="func.func private @tanhf(f32) -> f32\n",
)

IS_NAN = "%n = func.call @__nv_isnanf(%a) : (f32) -> i32;"

test_a_predicate_gives_any_nonzero_number = table(
    "(%a: f32) -> i1",
    ("math.isnan %a", SAME, IS_NAN + "cmpi ne, %n, 0 : i32"),
    ("math.isinf %a", "refuted", IS_NAN + "cmpi ne, %n, 0 : i32"),
    ("math.isnan %a", "refuted", IS_NAN + "cmpi eq, %n, 1 : i32"),
    preamble="func.func private @__nv_isnanf(f32) -> i32\n",
)


def call(name, value="", type=""):
    return f"func.call @print{name}({value}) : ({type}) -> ();"


END = call("Newline")
PRINTERS = {"I64": "i64", "U64": "i64", "F32": "f32", "F16": "i16"}
PRINTERS |= dict.fromkeys(("Newline", "Open", "Close", "Comma"), "")
ELEMENTS = "".join(f"%e{n} = vector.extract %v[{n}] : f32 from vector<2xf32>;" for n in (0, 1))


def row(first, second):
    numbers = call("F32", first, "f32") + call("Comma") + call("F32", second, "f32")
    return ELEMENTS + call("Open") + numbers + call("Close") + END


test_printing = table(
    "(%a: i8, %c: i1, %i: index, %h: f16, %v: vector<2xf32>)",
    ("vector.print %a : i8;", SAME, "%w = extsi %a : i8 to i64;" + call("I64", "%w", "i64") + END),
    (
        "vector.print %a : i8;",
        DIFFERS,
        "%w = extui %a : i8 to i64;" + call("I64", "%w", "i64") + END,
    ),
    (
        "vector.print %a : i8;",
        DIFFERS,
        "%w = extsi %a : i8 to i64;" + call("U64", "%w", "i64") + END,
    ),
    ("vector.print %a : i8;", DIFFERS, "%w = extsi %a : i8 to i64;" + call("I64", "%w", "i64")),
    ("vector.print %c : i1;", SAME, "%w = extui %c : i1 to i64;" + call("I64", "%w", "i64") + END),
    (
        "vector.print %i : index punctuation <no_punctuation>;",
        SAME,
        "%w = index_cast %i : index to i64;" + call("U64", "%w", "i64"),
    ),
    (
        "vector.print %h : f16;",
        SAME,
        "%w = bitcast %h : f16 to i16;" + call("F16", "%w", "i16") + END,
    ),
    ("vector.print %v : vector<2xf32>;", SAME, row("%e0", "%e1")),
    ("vector.print %v : vector<2xf32>;", DIFFERS, row("%e1", "%e0")),
    ('vector.print str "a";', DIFFERS, 'vector.print str "b";'),
    ('vector.print str "ab";', SAME, 'vector.print str "a"; vector.print str "b";'),
    ('vector.print str "a\\n";', SAME, 'vector.print str "a"; vector.print punctuation <newline>;'),
    preamble="".join(f"func.func private @print{n}({t})\n" for n, t in PRINTERS.items()),
)


ONE_BY_ONE = (
    "%n = vector.vscale; vector.print punctuation <open>; scf.for %i = %c0 to %n step %c1 {;"
    "%later = cmpi ne, %i, 0 : index; scf.if %later {; vector.print punctuation <comma>;};"
    "%e = vector.extract %v[AT] : i8 from vector<[1]xi8>;"
    "vector.print %e : i8 punctuation <no_punctuation>;};"
    "vector.print punctuation <close>; vector.print;"
)

test_printing_a_scalable_vector = table(
    "(%v: vector<[1]xi8>)",
    ("vector.print %v : vector<[1]xi8>;", "bounded", ONE_BY_ONE.replace("AT", "%i")),
    ("vector.print %v : vector<[1]xi8>;", "refuted", ONE_BY_ONE.replace("AT", "0")),
)


def apply(function, result, operand="%a"):
    return f"{result} = func.call @{function}({operand}) : (i8) -> i8;"


def twice(function):
    return apply(function, "%x") + apply(function, "%y") + "addi %x, %y"


def once(function):
    return apply(function, "%x") + "addi %x, %x"


test_what_a_declaration_promises = table(
    "(%a: i8 {llvm.noundef}, %b: i8) -> i8",
    (twice("pure"), "proved", once("pure")),
    (twice("plain"), "refuted", once("plain")),
    (once("pure"), "refuted", apply("pure", "%x", "%b") + "addi %x, %x"),
    (apply("pure", "%x") + "return %a", ("proved", "unknown"), "return %a"),
    (apply("strict", "%r", "%b") + "return %r", SAME, apply("strict", "%x", "%b") + "ori %x, 0"),
    (
        apply("strict", "%x", "%b") + "return %b",
        SAME,
        apply("strict", "%x", "%b") + "%f = llvm.freeze %b : i8; return %f",
    ),
    (
        apply("plain", "%x", "%b") + "return %b",
        NARROWS_TO,
        apply("plain", "%x", "%b") + "%f = llvm.freeze %b : i8; return %f",
    ),
    ("%p = ub.poison : i8;" + apply("pure", "%r", "%p") + "return %r", "unknown", once("pure")),
    (once("shuffle"), "unsupported", once("shuffle")),
    preamble="func.func private @pure(i8) -> i8 attributes {llvm.readnone}\n"
    "func.func private @plain(i8) -> i8 attributes {no_unwind}\n"
    "func.func private @shuffle(i8) -> i8 attributes {llvm.readnone, convergent}\n"
    "func.func private @strict(i8 {llvm.noundef}) -> i8\n",
)
