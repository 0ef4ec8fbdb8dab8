"""Shape ops at the ends of a shape, constraints among other stops, and what they assume."""

import pytest

from semantics.execution.names import Name
from semantics.ir.types import NamedType
from semantics.terms import all_of
from semantics.terms.traversal import Evaluator
from tests.pairs import inputs_of, verdict
from tests.semantics.dialects.causes import readings
from tests.semantics.shapes import EXTENTS, SHAPE, TYPES, WITNESS, claim
from tests.semantics.tables import SAME, table

ALIKE = "b9 = shape_eq e0 e1; llvm.intr.assume %b9 : i1;"
RESHAPED = f"%u = tensor.reshape %u0(%e0) : ({TYPES['u']}, {EXTENTS}) -> {TYPES['u']};"


@pytest.mark.parametrize(
    ("arguments", "source", "target"),
    [
        ("", "s = [4, 5]", "s0 = [4, 5]; i0 = 0; s1 s2 = split_at s0 i0; s2"),
        ("e0! e1!", ALIKE + "p = [7, 8]; e = concat e0 p", "p = [7, 8]; e = concat e1 p"),
        (
            "e0! e1!",
            ALIKE + "i0 = -1; e2 e3 = split_at e0 i0; e2",
            "i0 = -1; e2 e3 = split_at e1 i0; e2",
        ),
        ("u0! e0!", RESHAPED + "i0 = 0; z = dim u i0; e = shape_of u", "e0"),
        ("", f"%w0 = ub.poison : {WITNESS}; w1 = true; w = assuming_all w0 w1", "w = false"),
        ("", f"%w0 = ub.poison : {WITNESS}; w1 = true; w = assuming_all w0 w1", "w = true"),
    ],
    ids=[
        "a split at 0",
        "equal heads",
        "equal remainders",
        "a reshape that is asked twice",
        "a poison witness may fail",
        "a poison witness may pass",
    ],
)
def test_what_is_proved(arguments, source, target):
    assert verdict(claim(arguments, source, target)) == "proved"


@pytest.mark.parametrize(("argument", "expected"), [("z0", "refuted"), ("z0!", "proved")])
def test_a_size_may_be_poison_unless_it_is_noundef(argument, expected):
    used = "i0 = size_to_index z0;"
    text = claim(argument, used + "b = true", used + "%b = arith.cmpi eq, %i0, %i0 : index; b")
    assert verdict(text) == expected


@pytest.mark.parametrize(("rank", "is_realisable"), [(256, True), (257, False)])
def test_a_counterexample_is_sought_among_shapes_that_replay_whole(rank, is_realisable):
    inputs, model = inputs_of(), {"s.rank": rank}
    inputs.arbitrary(NamedType(SHAPE), Name("s"))
    replayed = inputs_of(model).arbitrary(NamedType(SHAPE), Name("s"))
    assert Evaluator(all_of(inputs.realisable))(model) == is_realisable
    assert (replayed.rank.payload == rank) == is_realisable


def require(condition, name="%w"):
    return f'{name} = shape.cstr_require {condition}, "";'


ON_POISON = f"%p = ub.poison : i1; {require('%p', '%late')} 0"
STOP = 'cf.assert %false, "";'
PASSING = "%k = shape.const_witness true; shape.assuming %k {; shape.assuming_yield; };"

test_a_constraint_on_poison = table(
    "() -> i8",
    # An assertion comes first, but a failed constraint need not.
    (require("%true") + STOP + ON_POISON, SAME, STOP + "0"),
    (require("%false") + PASSING + ON_POISON, "vacuous", "0"),
)

TO_EXTENTS = f"%e = shape.to_extent_tensor %s : {SHAPE} -> {EXTENTS}"

test_readings = readings(
    f"(%s: {SHAPE} {{llvm.noundef}}, %b: i1, %v: {WITNESS})",
    a_shape_argument=(TO_EXTENTS, "shapes", True),
    a_possible_error=(TO_EXTENTS, "shape-errors", True),
    no_error=("%e = shape.const_shape [2] : tensor<1xindex>", "shape-errors", False),
    a_long_concat=(
        f"%t = shape.concat %s, %s : {SHAPE}, {SHAPE} -> {SHAPE}",
        "invalid-tensor",
        True,
    ),
    a_constraint=(require("%b"), "witnesses", True),
    it_asserts=(require("%b"), "assertions", True),
    its_condition_may_be_poison=(require("%b"), "branch-on-poison", True),
    joined_witnesses=("%w = shape.assuming_all %v, %v", "witnesses", True),
)
