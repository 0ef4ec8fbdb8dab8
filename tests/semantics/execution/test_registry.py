"""What the table of ops says about each, and how attributes and types reach it."""

import pytest

from semantics.errors import Unsupported
from semantics.execution.registry import builtin_registry
from semantics.floats.formats import Rounding
from semantics.ir import Location, Op
from semantics.ir.flags import flags_of
from tests.pairs import pair, read_claim


@pytest.mark.parametrize(
    ("name", "arity", "is_elementwise", "flags"),
    [
        ("arith.addi", 2, True, ("nsw", "nuw")),
        ("arith.addf", 2, True, ("rounding", "fastmath")),
        ("arith.select", 3, True, ("fastmath",)),
        ("spirv.Select", 3, True, ()),
        ("arith.constant", 0, False, ("value",)),
        ("gpu.subgroup_broadcast", None, True, ("broadcast_type",)),
        ("gpu.ballot", 1, False, ()),
        ("scf.if", 1, False, ()),
        ("vector.shuffle", 2, False, ("mask",)),
        ("func.return", None, False, ()),
    ],
)
def test_what_is_listed(name, arity, is_elementwise, flags):
    listed = builtin_registry().ops[name]
    assert (listed.arity, listed.elementwise, listed.flags) == (arity, is_elementwise, flags)


def decoded(name, **attributes):
    return flags_of(Op(name, (), (), attributes, Location("test.mlir", 1)))


def test_overflow_flags_as_a_number():
    nsw, nuw = {"nsw": True}, {"nuw": True}
    found = [decoded("llvm.add", overflowFlags=number) for number in range(5)]
    assert found == [{}, nsw, nuw, nsw | nuw, {"overflow_flags": 4}]


def test_each_dialect_numbers_the_rounding_modes_its_own_way():
    assert decoded("arith.truncf", roundingmode=0) == {"rounding": Rounding.NEAREST_EVEN}
    assert decoded("llvm.fptrunc", roundingmode=0) == {"rounding": Rounding.TOWARD_ZERO}


@pytest.mark.parametrize(
    "attributes",
    [
        {"roundingmode": 5},
        {"roundingmode": -1},
        {"roundingmode": "up"},
        {"fastmath": frozenset("x")},
    ],
)
def test_what_a_later_mlir_may_add_is_refused(attributes):
    with pytest.raises(Unsupported):
        decoded("arith.addf", **attributes)


@pytest.mark.parametrize(
    "type",
    ["si8", "index", "f80", "vector<f16>", "vector<2x[4]xi1>", "tensor<?x0xui4>", "tensor<*xbf16>"],
)
def test_a_type_prints_as_mlir_spells_it(type):
    (read,) = read_claim(pair(f"(%a: {type})", "", "")).pairs
    assert str(read.source.entry.argument_types[0]) == type
    assert str(read.source.entry.location) == "test.mlir:1"


def test_names_and_lines_are_no_part_of_a_function():
    plain = pair("(%a: i8) -> i8", "%r = arith.addi %a, %a : i8", "return %a")
    (first,), (moved,) = (
        read_claim(text).pairs for text in (plain, "\n" + plain.replace("%a", "%b"))
    )
    assert first.source == moved.source != first.target
