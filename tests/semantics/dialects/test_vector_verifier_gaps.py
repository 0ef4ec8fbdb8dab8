"""MLIR 22 accepts these ops, though their types do not fit together."""

import shutil

import pytest

from rewrites.mlir.tool import find_tool
from rewrites.text import Chunk
from semantics.errors import Unsupported
from semantics.execution.executor import execute
from semantics.readings import Switch
from tests.pairs import execution_settings

pytestmark = pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")

ADD, FIRST = "kind = #vector.kind<add>", "static_position = array<i64: 0>"
SCAN = f"{ADD}, reduction_dim = 0, inclusive = false"
DOT = (
    "indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], "
    "iterator_types = [#vector.iterator_type<reduction>]"
)
PAIR, BASE = "<2xi8> <2xi8>", "memref<4xi8> index"

# An op, its properties, and the types of its operands and results. `<...>` is a vector.
OPS = [
    ("vector.transpose", "permutation = array<i64: 1, 0>", "<[2]x3xi8>", "<3x2xi8>"),
    ("vector.extract", FIRST, "<2x1xi8>", "i8"),
    ("vector.insert", FIRST, "<4xi8> <2x3xi8>", "<2x3xi8>"),
    ("vector.insert", FIRST, "tensor<i8> <2xi8>", "<2xi8>"),
    ("vector.insert", FIRST, "i8 <2xi8> index", "<2xi8>"),
    ("vector.to_elements", "", "<1x[2]xi8>", "i8 i8"),
    ("vector.scan", SCAN, "<2x[2]xi8> <2xi8>", "<2x[2]xi8> <2xi8>"),
    ("vector.scan", SCAN, "<2x2xi8> <2xi16>", "<2x2xi8> <2xi16>"),
    ("vector.multi_reduction", f"{ADD}, reduction_dims = array<i64: 1>", PAIR, "<2xi8>"),
    ("vector.outerproduct", ADD, "<2xi8> <[2]xi8>", "<2x2xi8>"),
    ("vector.contract", DOT, "<[2]xi8> <2xi8> i8", "i8"),
    ("vector.bitcast", "", "<[2]x2xi8>", "<2x[2]xi8>"),
    ("vector.bitcast", "", "<1xindex>", "<2xi32>"),
    ("vector.bitcast", "", "<2xindex>", "<2xi64>"),
    ("vector.scalable.extract", "pos = -1", "<[2]xi8>", "<1xi8>"),
    ("vector.maskedload", "", f"{BASE} <[2]xi1> <2xi8>", "<2xi8>"),
    ("vector.gather", "", f"{BASE} <[2]xi32> <2xi1> <2xi8>", "<2xi8>"),
    ("vector.scatter", "", "tensor<4xi8> index <2xi32> <2xi1> <2xi8>", "tensor<4xi16>"),
    ("vector.scatter", "", f"{BASE} <2xi32> <2xi1> <2xi8>", "tensor<4xi8>"),
    ("vector.mask", "", "<2xi1> <2xi8> <2xi16>", "<2xi16>"),
    ("vector.mask", "", "<3x2xi1> <2x3xi8> <2x3xi8>", "<2x3xi8>"),
    ("llvm.shufflevector", "mask = array<i32: 0, 4>", PAIR, "<2xi8>"),
    ("llvm.shufflevector", "mask = array<i32: 0, -2>", PAIR, "<2xi8>"),
    ("llvm.shufflevector", "mask = array<i32: 0, 1>", PAIR, "<4xi8>"),
    ("llvm.shufflevector", "mask = array<i32: 0, 1>", PAIR, "<2xi16>"),
]


def function(op, properties, *types):
    given, made = ([f"vector{t}" if t[0] == "<" else t for t in each.split()] for each in types)
    arguments = ", ".join(f"%a{n}: {type}" for n, type in enumerate(given))
    rest = f"<{{{properties}}}>" if properties else ""
    if op == "vector.mask":  # it yields the last argument
        rest = f"({{ vector.yield %a2 : {given.pop()} }})"
    operands = ", ".join(f"%a{n}" for n in range(len(given)))
    return (
        f'func.func @f({arguments}) {{ %r:{len(made)} = "{op}"({operands}) {rest} : '
        f"({', '.join(given)}) -> ({', '.join(made)})\n return }}"
    )


@pytest.fixture(scope="module")
def modules():
    chunks = [Chunk(function(*row), "test.mlir") for row in OPS]
    return dict(zip(OPS, find_tool("mlir-opt-22", 60).read(chunks), strict=True))


@pytest.mark.parametrize("row", OPS, ids=[f"{op} {given} to {made}" for op, _, given, made in OPS])
def test_it_is_unsupported(modules, row):
    program = modules[row].definitions[0].program
    settings = execution_settings(summarises=False, vscale=1, switches=frozenset({Switch.INDEX_32}))
    with pytest.raises(Unsupported):
        execute(program, program, settings, None)
