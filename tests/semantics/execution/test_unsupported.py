"""What has no semantics is refused by name and line, and never ignored."""

import pytest

from tests.pairs import decision, pair, verdict

SIGNATURE = (
    "(%a: i32, %b: i8, %n: index, %e: f8E4M3FN, %f: f32, %q: f128, %v: vector<4xi8>, "
    "%s: vector<[4]xi8>, %u: tensor<*xi8>, %g: tensor<2xi8>, %t: tensor<?xindex>, "
    "%w: vector<2xf32>, %m: vector<2xi1>, %h: vector<2xf8E4M3FN>, %z: !shape.size, %c: i1, "
    "%y: !llvm.array<2 x f32>) -> i32"
)
FIRST_LINE = "%r = arith.addi %a, %a : i32;"


@pytest.mark.parametrize(
    ("op", "name"),
    [
        ("%x = llvm.intr.vector.extract %v[4] : vector<2xi8> from vector<4xi8>", "pos 4"),
        ("%x = llvm.intr.get.active.lane.mask %a, %b : i32, i8 to vector<2xi1>", "(i32, i8)"),
        ('%x = "shape.any"() : () -> !shape.shape', "without operands"),
        ("%x = vector.multi_reduction <and>, %w, %f [0] : vector<2xf32> to f32", "kind and"),
        (
            "%x = vector.mask %m { vector.reduction <minimumf>, %h : vector<2xf8E4M3FN>"
            " into f8E4M3FN } : vector<2xi1> -> f8E4M3FN",
            "f8E4M3FN",
        ),
        ("%x = tensor.from_elements %z : tensor<1x!shape.size>", "!shape.size"),
        (
            "%x = llvm.select %c, %y, %y {fastmathFlags = #llvm.fastmath<nnan>}"
            " : i1, !llvm.array<2 x f32>",
            "fastmathFlags",
        ),
        (
            "%x = spirv.CompositeConstruct %w, %w : (vector<2xf32>, vector<2xf32>)"
            " -> !spirv.matrix<2 x vector<2xf32>>",
            "matrix",
        ),
        ("%x = complex.constant [0.0, 0.0] : complex<f64>", "complex.constant"),
        ("%x = arith.addi %a, %a {nsw} : i32", "nsw of arith.addi"),
        ("%x = index.divu %n, %n {exact}", "exact of index.divu"),
        ("%x = arith.addf %f, %f {fastmathFlags = 3} : f32", "fastmathFlags"),
        ("%x = llvm.fptrunc %f {roundingmode = 0 : i32} : f32 to f16", "roundingmode"),
        ('%x = "refine.function"(%v) {name = "F"} : (vector<4xi8>) -> vector<2x2xi8>', "shapes"),
        ('%x = "refine.function"(%a) {name = "F"} : (i32) -> vector<2xi8>', "shapes"),
        ('%x = "test.reflect_bounds"(%a) : (i32) -> i8', "test.reflect_bounds"),
        ('%x = tensor.cast %g : tensor<2xi8> to tensor<2xi8, "sparse">', "sparse"),
        ('"test.with_bounds"() {umin = 0, umax = 1, smin = 0, smax = 1} : () -> ()', "with_bounds"),
        ('%x = "test.reflect_bounds"() : () -> i8', "reflect_bounds"),
        (
            '%x = "test.reflect_bounds"(%b) ({ "test.end"() : () -> () }) : (i8) -> i8',
            "reflect_bounds",
        ),
        ("%x = arith.addi %a, %a {saturate} : i32", "saturate"),
        ("%x = arith.index_cast %a {lossless = true} : i32 to index", "lossless"),
        ("%x = arith.andi %a, %a {overflowFlags = #arith.overflow<nsw>} : i32", "overflowFlags"),
        ("%x = arith.negf %f {roundingmode = 1 : i32} : f32", "rounding"),
        ("%x = arith.extf %f : f32 to f80", "f80"),
        ('"test.region"() ({ "test.end"() : () -> () }) : () -> ()', "test.region"),
        ("scf.execute_region { scf.yield } {pipelined}", "pipelined"),
        ('%x = llvm.mlir.constant("ab") : !llvm.array<2 x i8>', "value"),
        ("%x = gpu.subgroup_reduce add %e : (f8E4M3FN) -> f8E4M3FN", "f8E4M3FN"),
        ("%x = llvm.intr.bswap(%b) : (i8) -> i8", "i8"),
        ("%x = llvm.intr.ldexp(%q, %a) : (f128, i32) -> f128", "f128"),
        ("%x = llvm.intr.vector.extract %v[1] : vector<2xi8> from vector<4xi8>", "pos 1"),
        ("%x = shape.shape_of %s : vector<[4]xi8> -> tensor<?xindex>", "vector<[4]xi8>"),
        ("%x = spirv.GL.Cross %w, %w : vector<2xf32>", "vector<2xf32>"),
    ],
)
@pytest.mark.parametrize("in_target", [False, True])
def test_by_name_and_line(op, name, in_target):
    bodies = [FIRST_LINE + op, FIRST_LINE][:: -1 if in_target else 1]
    text = pair(SIGNATURE, *bodies)
    found = decision(text, subgroup_sizes=(2,))
    assert found.verdict == "unsupported"
    assert name in found.unsupported
    assert text.splitlines()[found.location.line - 1] == op


@pytest.mark.parametrize(
    "op", ["complex.constant [0.0, 0.0] : complex<f64>", "arith.ori %a, %a {my.hint} : i32"]
)
def test_dead_code_counts(op):
    source = f"{FIRST_LINE} return %r : i32; ^dead: ; %x = {op}; return %r"
    assert verdict(pair(SIGNATURE, source, FIRST_LINE)) == "unsupported"


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("(%a: i32 {llvm.signext}) -> (i32 {llvm.zeroext})", "proved"),
        ("(%a: i32) -> i32 attributes {llvm.emit_c_interface}", "proved"),
        ("(%a: i32 {refine.uniform = false}) -> i32", "unsupported"),
        ('(%a: i32) -> i32 attributes {kernel = "matmul"}', "unsupported"),
        ("(%a: i32 {my.range = 3}) -> i32", "unsupported"),
        ("(%a: i32) -> (i32 {my.range = 3})", "unsupported"),
        ("(%a: i32) -> i32 attributes {my.mode}", "unsupported"),
    ],
)
def test_attributes_of_a_function(header, expected):
    text = "".join(f"func.func @{name}{header} {{ return %a : i32 }}\n" for name in ("src", "tgt"))
    assert verdict(text) == expected


@pytest.mark.parametrize(
    "callee",
    [
        "func.func private @f(i32 {my.range}) -> i32",
        "func.func private @f(i32) -> (i32 {my.range})",
        "func.func @f(%a: i32 {refine.uniform}) -> i32 { return %a : i32 }",
    ],
)
def test_attributes_of_a_callee(callee):
    call = "%r = func.call @f(%a) : (i32) -> i32"
    assert verdict(f"{callee}\n{pair(SIGNATURE, call, call)}") == "unsupported"


def test_a_function_that_unrolls_too_far(monkeypatch):
    text = pair(SIGNATURE, FIRST_LINE, FIRST_LINE)
    for limit, expected in (2, "proved"), (1, "unsupported"):
        monkeypatch.setattr("semantics.execution.frame.MAX_EXECUTED_OPS", limit)
        assert verdict(text) == expected


def test_a_block_that_an_unknown_op_ends():
    function = 'func.func @{}() {{ "test.end"() : () -> () }}\n'
    assert verdict(function.format("src") + function.format("tgt")) == "unsupported"


@pytest.mark.parametrize(("attribute", "expected"), [("", "proved"), ("{my.range}", "unsupported")])
def test_an_attribute_on_one_of_several_arguments_or_results(attribute, expected):
    call = "%r, %other = func.call @f(%a, %a) : (i32, i32) -> (i32, i32)"
    for header in (
        f"(i32, i32 {attribute}) -> (i32, i32)",
        f"(i32, i32) -> (i32, i32 {attribute})",
    ):
        assert verdict(f"func.func private @f{header}\n{pair(SIGNATURE, call, call)}") == expected


def test_another_dialects_flags_are_not_taken_for_an_old_spelling():
    line = "%x = llvm.fadd %f, %f {{{}<nnan>}} : f32"
    flags = "fastmath = #arith.fastmath", "fastmathFlags = #llvm.fastmath"
    assert (
        verdict(pair(SIGNATURE, *(FIRST_LINE + line.format(each) for each in flags)))
        == "unsupported"
    )


@pytest.mark.parametrize(
    ("linkage", "convention", "expected"),
    [
        ("linkonce_odr", "", "proved"),
        ("fastcc", "fastcc", "proved"),
        ("", "fastcc", "unsupported"),
        ("weak", "", "unsupported"),
        ("linkonce", "", "unsupported"),
    ],
)
def test_how_a_callee_is_linked_and_called(linkage, convention, expected):
    callee = f"llvm.func {linkage} @f(%a: i32) -> i32 {{ llvm.return %a : i32 }}\n"
    call = f"%r = llvm.call {convention} @f(%a) : (i32) -> i32"
    assert verdict(callee + pair("(%a: i32) -> i32", call, "return %a")) == expected


@pytest.mark.parametrize("header", ["(%a: i8 {}) -> (i8)", "(%a: i8) -> (i8 {})"])
@pytest.mark.parametrize(
    ("new", "expected"),
    [("{llvm.zeroext}", "unsupported"), ("", "unsupported"), ("{llvm.signext}", "proved")],
)
def test_an_extension_may_not_change(header, new, expected):
    sides = {"src": "{llvm.signext}", "tgt": new}.items()
    text = "".join(f"func.func @{n}{header.format(a)} {{ return %a : i8 }}\n" for n, a in sides)
    assert verdict(text) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("llvm.func fastcc", "llvm.func fastcc", "proved"),
        ("llvm.func fastcc", "llvm.func", "unsupported"),
        ("func.func", "llvm.func fastcc", "unsupported"),
        ("func.func", "llvm.func", "proved"),
    ],
)
def test_a_calling_convention_may_not_change(old, new, expected):
    sides = {"src": old, "tgt": new}.items()
    text = "".join(f"{k} @{n}(%a: i8) -> i8 {{ {k[:4]}.return %a : i8 }}\n" for n, k in sides)
    assert verdict(text) == expected


@pytest.mark.parametrize(
    ("attribute", "expected"),
    [
        ('dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big">', "unsupported"),
        ('dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "little">', "proved"),
        ('llvm.data_layout = "E-i64:64"', "unsupported"),
        ('llvm.data_layout = "e-m:e-i64:64"', "proved"),
        ('llvm.target_triple = "powerpc64-linux-gnu"', "unsupported"),
        ('llvm.target_triple = "powerpc64le-linux-gnu"', "proved"),
        ('llvm.target_triple = "aarch64_be"', "unsupported"),
        ('llvm.target_triple = "armebv7-linux"', "unsupported"),
        ('llvm.target_triple = "mipsisa64r6-linux"', "unsupported"),
        ('llvm.target_triple = "mips64el-linux"', "proved"),
    ],
)
def test_a_big_endian_layout_is_refused(attribute, expected):
    functions = pair("(%a: i8) -> i8", "return %a", "return %a")
    assert verdict(f"module attributes {{{attribute}}} {{\n{functions}}}") == expected


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ('"DenormFlushToZero", 32', "unsupported"),
        ('"RoundingModeRTZ", 32', "unsupported"),
        ('"DenormPreserve", 32', "proved"),
        ('"LocalSize", 1, 1, 1', "proved"),
    ],
)
def test_a_float_execution_mode_is_refused(mode, expected):
    function = 'spirv.func @{}(%a: f32) -> f32 "None" {{ spirv.ReturnValue %a : f32 }}\n'
    inside = f"{function.format('src')}{function.format('tgt')}spirv.ExecutionMode @tgt {mode}"
    assert verdict(f"spirv.module Logical GLSL450 {{\n{inside}\n}}") == expected


def test_a_weak_function_is_checked_itself():
    function = "llvm.func weak @{}(%a: i8) -> i8 {{ llvm.return %a : i8 }}\n"
    assert verdict(function.format("src") + function.format("tgt")) == "proved"


def test_a_bitcast_does_not_make_an_integer_of_a_float_format_that_we_lack():
    found = decision(
        pair(
            "() -> f80",
            *(f"%c = arith.constant {n} : i80; %r = arith.bitcast %c : i80 to f80" for n in (1, 2)),
        )
    )
    assert (found.verdict, "f80" in found.reason) == ("unsupported", True)


def test_a_bitcast_of_a_pointer_is_refused():
    cast = "%n = arith.constant 1 : i32; %p = llvm.alloca %n x i8 : (i32) -> !llvm.ptr;"
    cast += "%q = llvm.bitcast %p : !llvm.ptr to !llvm.ptr"
    found = decision(pair("()", cast, ""))
    assert (found.verdict, "!llvm.ptr" in found.reason) == ("unsupported", True)
