import pickle
import shutil
import subprocess
import sys

import pytest

from rewrites.mlir import bundled
from rewrites.mlir.attributes import read_attribute
from rewrites.mlir.tool import find_tool
from rewrites.text import Chunk
from semantics.floats.formats import F32, F64, FORMATS
from semantics.ir import FloatBits, OpaqueAttribute
from semantics.ir.types import AggregateType, IndexType, IntType, NamedType, ShapedType


def program(text):
    return bundled.read(Chunk(text, "f.mlir")).definitions[0].program


def only_op(line, arguments=""):
    return next(program(f"func.func @f({arguments}) {{\n{line}\nreturn\n}}").ops())


def attribute(text):
    return only_op(f'"any.op"() {{a = {text}}} : () -> ()').attributes["a"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("255 : i8", -1),
        ("255 : ui8", 255),
        ("true", True),
        ("unit", True),
        (f"{2**127 - 1} : i128", 2**127 - 1),
        ('"é\\"\\n"', 'é"\n'),
        ('@"a b"::@c', "a b::c"),
        ("array<i64: 1, -2>", (1, -2)),
        ("array<i32>", ()),
        ("[1, [2.0], {b = index}]", (1, (FloatBits(F64, 0x4000 << 48),), {"b": IndexType()})),
        ("-0.0 : f32", FloatBits(F32, 0x80000000)),
        ("0.1 : f32", FloatBits(F32, 0x3DCCCCCD)),
        ("0x7FA00001 : f32", FloatBits(F32, 0x7FA00001)),
        ("#arith.overflow<nsw, nuw>", {"nsw", "nuw"}),
        ("#arith.fastmath<none>", set()),
        ("#gpu<shuffle_mode xor>", {"xor"}),
        ("#other.kind<a>", OpaqueAttribute("#other.kind<a>")),
        ("1.0 : f80", OpaqueAttribute("1.000000e+00 : f80")),
        ("strided<[1]>", OpaqueAttribute("strided<[1]>")),
    ],
)
def test_attribute_normal_form(text, value):
    assert attribute(text) == value


@pytest.mark.parametrize("format", FORMATS.values(), ids=str)
def test_float_constants_are_bit_exact(format):
    patterns = [bits * 0x9E3779B97F4A7C15F39CC0605CEDC835 % 2**format.width for bits in range(256)]
    for size in 64, 256:  # MLIR prints the short ones as numbers and the long one as a blob
        for start in range(0, 256, size):
            bits = tuple(patterns[start : start + size])
            text = f"dense<[{', '.join(map(hex, bits))}]> : vector<{size}x{format}>"
            assert attribute(text).bits == bits


@pytest.mark.parametrize(("type", "width"), [("i1", 1), ("i3", 3), ("i17", 17), ("index", 64)])
@pytest.mark.parametrize("size", [5, 200])
def test_integer_elements_are_unsigned_patterns(type, width, size):
    values = [-(index % 3) if width > 1 else index % 3 % 2 for index in range(size)]
    dense = attribute(f"dense<{values}> : tensor<{size}x{type}>")
    assert dense.bits == tuple(value % 2**width for value in values)


def test_packed_booleans_of_older_versions():
    assert read_attribute('dense<"0x0501"> : vector<9xi1>').bits == (1, 0, 1, 0, 0, 0, 0, 0, 1)


def test_a_huge_splat_is_one_element():
    assert attribute("dense<1.0> : vector<100000000xf32>").bits == (0x3F800000,)


@pytest.mark.parametrize(
    ("text", "type"),
    [
        ("si7", IntType(7, "s")),
        ("vector<2x[4]xf32>", ShapedType("vector", (2, 4), F32, frozenset({1}))),
        ("tensor<?x3xindex>", ShapedType("tensor", (None, 3), IndexType())),
        ("tensor<*xf32>", ShapedType("tensor", None, F32)),
        ("vector<f32>", ShapedType("vector", (), F32)),
        *((name, NamedType(name)) for name in ("i0", "f80", "complex<f32>", 'tensor<2xf32, "e">')),
        ("!spirv.struct<(f32 [0], f64 [8])>", None),
        ("!llvm.struct<packed (f32, f64)>", None),
    ],
)
def test_types(text, type):
    expected = type or AggregateType(text, (F32, F64))
    assert only_op(f'%r = "any.op"() : () -> {text}').results[0].type == expected


def test_llvm_signature_with_nested_aggregates():
    result = "!llvm.struct<(array<2 x f32>, f64)>"
    entry = program(f"llvm.func @f(%a: {result}) -> {result} {{ llvm.return %a : {result} }}").entry
    expected = AggregateType(result, (AggregateType("!llvm.array<2 x f32>", (F32, F32)), F64))
    assert entry.argument_types == entry.result_types == (expected,)


def test_no_property_or_attribute_is_lost():
    op = only_op("%r = llvm.add %x, %x overflow<nuw> {extra} : i8", "%x: i8")
    assert op.attributes == {"overflowFlags": {"nuw"}, "discardable.extra": True}
    clash = only_op('"any.op"() <{a = 1}> {a = 2} : () -> ()')
    assert sorted(clash.attributes.values()) == [1, 2]


def test_names_and_lines_are_the_users():
    ops = program("""// é
        func.func @f(%n: index,
                     %x: i8) -> i8 {
          %lo, // the low half
            %hi = arith.mului_extended %x, %x : i8 loc("elsewhere.py":90:1)
          %r:2 = arith.mulsi_extended %lo, %hi : i8
          "any.op"() {s = "é // x"} : () -> () %after = arith.addi %r#0, %r#1 : i8
          %sum = scf.for %i = %n to %n step %n iter_args(%acc = %after) -> i8 {
            scf.yield %acc : i8
          }
          return %sum : i8
        }""").ops()
    assert [(op.location.line, [value.name for value in op.operands]) for op in ops] == [
        (5, ["%x", "%x"]),
        (6, ["%lo", "%hi"]),
        (7, []),
        (7, ["%r#0", "%r#1"]),
        (8, ["%n", "%n", "%n", "%after"]),
        (9, ["%acc"]),
        (11, ["%sum"]),
    ]


def test_a_use_may_be_written_before_its_definition():
    blocks = program("""func.func @f() -> i8 {
        cf.br ^define
      ^use:
        return %c : i8
      ^define:
        %c = arith.constant 1 : i8
        cf.br ^use
      }""").entry.body
    assert blocks[1].ops[0].operands == blocks[2].ops[0].results
    assert [block.ops[-1].successors for block in blocks] == [(2,), (), (1,)]


@pytest.mark.parametrize(
    ("name", "registered"),
    [("test.op", False), ("consume.witness", False), ("omp.barrier", True), ("gpu.barrier", True)],
)
def test_only_test_and_unknown_dialects_are_unregistered(name, registered):
    assert only_op(f'"{name}"() : () -> ()').registered is registered


def test_callees_are_what_calls_reach_in_the_same_module():
    found = program("""module @inner {
        func.func @f() { call @g() : () -> ()  return }
        func.func @g() { call @h() : () -> ()  return }
        func.func private @h()
        func.func private @unused()
      }
      func.func private @g(i8)""")
    assert {name: bool(callee.body) for name, callee in found.callees.items()} == {
        "g": True,
        "h": False,
    }


def test_a_long_chain_reads_and_pickles():
    body = "".join(f"%v{n + 1} = llvm.freeze %v{n} : i8\n" for n in range(20_000))
    chain = program(f"func.func @f(%v0: i8) {{\n{body}return\n}}")
    assert len(pickle.loads(pickle.dumps(chain)).entry.body[0].ops) == 20_001


OLDER_SPELLINGS = """func.func @f(%a: f32, %v: vector<4xf32>, %i: i32) {
  %s, %ok = gpu.shuffle xor %a, %i, %i : f32
  %0 = llvm.fadd %a, %a {fastmathFlags = #llvm.fastmath<nnan>} : f32
  %1 = llvm.add %i, %i overflow<nsw> : i32
  %2 = llvm.mlir.constant(1 : index) : i64
  %3 = vector.extract_strided_slice %v {offsets = [0], sizes = [2], strides = [1]}
    : vector<4xf32> to vector<2xf32>
  %4 = test.with_bounds {umin = 0 : index, umax = 1 : index, smin = 0 : index, smax = 1 : index}
    : index
  %5 = test.reflect_bounds %4 : index
  return
}"""


@pytest.mark.parametrize("name", ["mlir-opt-19", "mlir-opt-22"])
def test_every_version_gives_the_same_ir(name):
    if not shutil.which(name):
        pytest.skip(f"needs {name}")
    first, second = Chunk(OLDER_SPELLINGS, "f.mlir"), Chunk(OLDER_SPELLINGS, "f.mlir", 101)
    one, two = (m.definitions[0].program for m in find_tool(name, 30).read([first, second]))
    expected = program(OLDER_SPELLINGS)
    assert one == two
    assert [(op.name, op.operands, op.results, op.attributes) for op in one.ops()] == [
        (op.name, op.operands, op.results, op.attributes) for op in expected.ops()
    ]
    assert [(op.location.line - 100, [r.name for r in op.results]) for op in two.ops()] == [
        (op.location.line, [r.name for r in op.results]) for op in expected.ops()
    ]


def test_importing_does_not_load_mlir():
    code = "import sys, rewrites.files.claims, rewrites.passes; sys.exit('iree' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
