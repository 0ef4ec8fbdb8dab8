"""Shapes of any rank: what needs a bound and what does not, and how a shape is shown."""

import pytest

from semantics.dialects.shape.inputs import shape_of_unranked
from semantics.dialects.shape.positions import POSITION, Positions, position
from semantics.errors import Unsupported
from semantics.execution.names import Name
from semantics.ir.types import NamedType
from semantics.terms import all_of, constant
from semantics.terms.traversal import Evaluator
from semantics.values import Shaped
from tests.pairs import decision, inputs_of, pair, verdict
from tests.semantics.shapes import BAD_SIZE, ERROR, SHAPE, SIZE, TYPES, UNKNOWN, claim


def compared(name, predicate, number, result="b"):
    return f"i9 = {number}; %{result} = arith.cmpi {predicate}, %{name}, %i9 : index; {result}"


def given(text):
    """The text ends in the name of a condition, which is then assumed."""
    lines, _, name = text.rpartition(";")
    return f"{lines}; llvm.intr.assume %{name.strip()} : i1;"


def of_rank(predicate, number, shape="e0"):
    return given(f"i8 = rank {shape};" + compared("i8", predicate, number, "b8"))


ALIKE = given("b9 = shape_eq e0 e1; b9")
EXTENT = f"p = [{UNKNOWN}, 1]; i0 = 0; i = get_extent p i0;"
SAME_TAIL = (
    "i0 = -3; e2 e3 = split_at e0 i0; e4 e5 = split_at e1 i0; i1 = rank e0; i2 = rank e1;"
    + given("b1 = shape_eq e3 e5; b1")
    + given("%b2 = arith.cmpi eq, %i1, %i2 : index; b2")
)
EITHER_DIFFERS = (
    of_rank("uge", 3)
    + "p0 = [7, 1]; p1 = [1, 7]; p2 = [1, 1]; e1 = concat p0 e0; e2 = concat p1 e0;"
    "e3 = concat p2 e0; %b0 = ub.poison : i1; b1 = llvm.freeze b0;"
    "e4 = arith.select b1 e1 e2; b = shape_eq e4 e3"
)

ALWAYS = [
    ("e0!", "b = is_broadcastable e0 e0"),
    ("u0!", "e = shape_of u0; i = rank e;" + compared("i", "ult", 2**48)),
    ("", EXTENT + compared("i", "sge", 0)),
]


@pytest.mark.parametrize(("arguments", "condition"), ALWAYS)
def test_what_always_holds(arguments, condition):
    assert verdict(claim(arguments, "b = true", condition)) == "proved"


SHORT = "i = rank e0;" + compared("i", "ult", 2**48)
TWICE = "e1 = concat e0 e0; i = rank e1;"


@pytest.mark.parametrize(
    ("arguments", "source", "target", "expected"),
    [
        ("e0", "b = true", "b = is_broadcastable e0 e0", "refuted"),
        # Only the source can make a list a shape, and so keep it short.
        ("e0!", "i = rank e0; b = true", SHORT, "proved"),
        ("e0!", "b = true", SHORT, "unknown"),
        ("e0!", "b = true", "i = rank e0;" + compared("i", "sge", 0), "proved"),
        ("e0!", "i = rank e0; b = true", TWICE + compared("i", "sge", 0), "proved"),
        ("e0!", "b = true", TWICE + "e2 = concat e1 e1; b = is_broadcastable e2 e2", "unknown"),
        ("w0", "w0", "w = assuming_all w0", "proved"),
        ("", "b = true", EXTENT + compared("i", "ult", 2**62), "unknown"),
        ("e0 e1", SAME_TAIL + "b = shape_eq e0 e1", "b = true", "refuted"),
        ("e0!", EITHER_DIFFERS, "b = true", "refuted"),
        ("e0!", EITHER_DIFFERS, "b = false", "proved"),
        ("e0 e1 i0", ALIKE + "i = get_extent e0 i0", "i = get_extent e1 i0", "proved"),
        (
            "e0 e1 i0",
            ALIKE + "e2 e3 = split_at e0 i0; e2",
            "e2 e3 = split_at e1 i0; e2",
            "proved",
        ),
    ],
)
def test_any_rank(arguments, source, target, expected):
    assert verdict(claim(arguments, source, target)) == expected


def test_a_negative_axis_of_32_bits():
    text = claim("", "s0 = [4, 5]; i0 = -1; s1 s2 = split_at s0 i0; s2", "s = [5]")
    assert verdict(text, switches=["index-32"]) == "proved"


def reduced(name, extent="i2", start="i0 = 1", step="i4 = mul i3 i2"):
    total, types = step[0], [TYPES[each[0]] for each in (name, extent, step)]
    return (
        f"{start}; %{total} = shape.reduce(%{name}, %{total}0) : {types[0]} -> {types[2]} {{;"
        f"^bb0(%i1: index, %{extent}: {types[1]}, %{total}3: {types[2]}):; {step};"
        f"shape.yield %{total}4 : {types[2]}; }}; {total}"
    )


COUNT = "i = num_elements e0"
NEVER = "b0 = false; scf.if %b0 {; i1 = num_elements e0; }; i = 0"


@pytest.mark.parametrize(
    ("arguments", "body", "expected"),
    [
        *(("e0", of_rank("ule", 3) + each, "proved") for each in (COUNT, reduced("e0"))),
        *(("e0", of_rank("ule", 4) + each, "bounded") for each in (COUNT, reduced("e0"))),
        ("e0", NEVER, "proved"),
        ("e0", "%b = ub.poison : i1; e1 = arith.select b e0 e0; i = num_elements e1", "proved"),
        ("s0", f"{ERROR}; s = concat s0 s9; z = num_elements s", "proved"),
        ("", f"{ERROR};" + reduced("s9", "z2", step="i4 = add i3 i1"), "bounded"),
        ("", f"%e = ub.poison : {TYPES['e']};" + reduced("e"), "vacuous"),
    ],
)
def test_visiting_every_extent_needs_a_bound(arguments, body, expected):
    assert verdict(claim(arguments, body, body), unroll=3) == expected


def test_a_reduction_of_a_shape_sees_sizes():
    step = "i5 = 0; z5 = max z2 z2; i4 = size_to_index z5"
    text = claim("", "s = [4, 5];" + reduced("s", "z2", step=step), "i = 5")
    assert verdict(text, unroll=10**9) == "proved"


def test_lanes_whose_ranks_differ_diverge():
    body = "%id = gpu.lane_id;" + of_rank("ule", 1) + reduced("e0")
    found = decision(claim("e0", body, body), subgroup_sizes=(2,), unroll=1)
    assert "reconvergence" in {assumption.name for assumption in found.assumptions}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("z = max s0 z0", "on something other than a shape"),
        (f"%x = shape.to_extent_tensor %s0 : {SHAPE} -> tensor<*xindex>; z0", "tensor<*xindex>"),
        (f"%x = shape.to_extent_tensor %s0 : {SHAPE} -> tensor<2x2xindex>; z0", "2x2xindex"),
        ("u1 = tensor.reshape u0 e0; u2 = math.absf u1; z0", "tensor<*xf32> in tensor.reshape"),
    ],
)
def test_what_is_refused(body, message):
    assert message in decision(claim("s0 z0 u0 e0", body, "z0")).reason


@pytest.mark.parametrize(("extents", "expected"), [([0, 7], "proved"), ([0, -1], "refuted")])
def test_reshaping_by_narrow_extents(extents, expected):
    target = (
        f"%t = arith.constant dense<> : tensor<0xf32>;"
        f"%by = arith.constant dense<{extents}> : tensor<2xi8>;"
        "%u = tensor.reshape %t(%by) : (tensor<0xf32>, tensor<2xi8>) -> tensor<?x?xf32>;"
        f"i0 = 1; %i = shape.dim %u, %i0 : tensor<?x?xf32>, index -> index;"
        f"%s = shape.shape_of %u : tensor<?x?xf32> -> {SHAPE}; b = true"
    )
    assert verdict(claim("", "b = true", target)) == expected


@pytest.mark.parametrize(("rows", "expected"), [(0, "proved"), (2**32, "refuted")])
def test_the_count_of_an_unused_reshape_does_not_wrap(rows, expected):
    target = (
        f"%t = arith.constant dense<> : tensor<0xf32>; p = [{rows}, {2**32}];"
        f"%u = tensor.reshape %t(%p) : (tensor<0xf32>, {TYPES['p']}) -> {TYPES['u']}; b = true"
    )
    assert verdict(claim("", "b = true", target)) == expected


@pytest.mark.parametrize(("stated", "expected"), [([2, 3], "proved"), ([3, 2], "refuted")])
def test_a_reshape_by_poison_has_the_sizes_of_its_type(stated, expected):
    source = (
        f"%t = arith.constant dense<0.0> : tensor<6xf32>; %p = ub.poison : {TYPES['p']};"
        f"%u = tensor.reshape %t(%p) : (tensor<6xf32>, {TYPES['p']}) -> tensor<2x3xf32>;"
        f"%s = shape.shape_of %u : tensor<2x3xf32> -> {SHAPE}; s"
    )
    assert verdict(claim("", source, f"s = {stated}")) == expected


def test_reshaping_reads_each_extent():
    reshaped = (
        "%t = arith.constant dense<0.0> : tensor<4xf32>;"
        "%by = arith.constant dense<2> : tensor<2xi8>;"
        "%u = tensor.reshape %t(%by) : (tensor<4xf32>, tensor<2xi8>) -> tensor<?x?xf32>;"
        f"%s = shape.shape_of %u : tensor<?x?xf32> -> {SHAPE}; s"
    )
    assert verdict(claim("", "s = [2, 2]", reshaped)) == "proved"


def test_a_poison_extent_spoils_a_broadcast():
    source = "%i = ub.poison : index; s0 = from_extents i; s = broadcast s0 s0"
    assert verdict(claim("", source, "s = [1, 2]")) == "proved"


def shown(arguments, source, target):
    found = decision(claim(arguments, source, target)).counterexample
    return found, {each.name: each.lanes[0][0] for each in found.source}


def test_how_sizes_are_shown():
    source = f"{BAD_SIZE}; z0 = 3; %z1 = ub.poison : {SIZE}; z2 = add z9 z1; z0"
    _, values = shown("", source, "z = 4")
    assert (values["%z9"].text, values["%z0"].bits) == ("error", 3)
    assert values["%z2"] == values["%z1"]


def test_how_a_reshaped_tensor_is_shown():
    source = "%t = arith.constant dense<0.0> : tensor<6xf32>; p = [2, 3];"
    source += f"%u = tensor.reshape %t(%p) : (tensor<6xf32>, {TYPES['p']}) -> {TYPES['u']};"
    _, values = shown("", source + "s = shape_of u", "s = []")
    assert values["%u"].text == "of shape [2, 3]"


def test_an_unranked_tensor_has_the_shape_that_is_shown():
    found, values = shown("u0!", "u1 = math.absf u0; s = shape_of u0; u1", "u0")
    assert values["%s"].text == str(list(found.inputs[0].shape))


@pytest.mark.parametrize(
    ("rank", "extent", "is_tidy"), [(8, 256, True), (9, 256, False), (8, 257, False)]
)
def test_a_tidy_shape_is_short_and_small(rank, extent, is_tidy):
    inputs = inputs_of()
    inputs.arbitrary(NamedType(SHAPE), Name("s")).extent_at(position(1))
    assert Evaluator(all_of(inputs.preferences))({"s.rank": rank, "s.1": extent}) == is_tidy


def test_a_replay_cuts_a_long_shape_short_and_fills_it_with_ones():
    shape = inputs_of({"s.rank": 10**6}).arbitrary(NamedType(SHAPE), Name("s"))
    assert (shape.rank.payload, shape.extent_at(position(200)).bits.payload) == (256, 1)


@pytest.mark.parametrize(
    ("size", "expected"), [("2", "refuted"), ("?", "unsupported")], ids=["static", "dynamic"]
)
def test_elementwise_ops_between_extents_and_other_tensors(size, expected):
    extents, flags = f"tensor<{size}xindex>", f"tensor<{size}xi1>"
    start = f"%n = shape.rank %a : {extents} -> index;"
    chosen = f"%r = arith.select %c, %a, %b : {flags}, {extents}"
    narrowed = f"%x = arith.index_cast %a : {extents} to {flags};"
    narrowed += f"%r = arith.index_cast %x : {flags} to {extents}"
    widened = f"%r = arith.index_cast %c : {flags} to {extents}"
    for body in (chosen, narrowed, widened):
        signature = f"(%a: {extents}, %b: {extents}, %c: {flags}) -> {extents}"
        assert verdict(pair(signature, start + body, "return %a")) == expected


def test_a_replay_pads_an_unranked_tensor_with_ones():
    tensor = Shaped((), True, (constant(4, 64), constant(5, 64)))
    shape = shape_of_unranked(inputs_of({("rank of a tensor", (4, 5)): 3}), tensor)
    assert shape.known(lambda term: term.payload)[0].text == "[1, 4, 5]"


def test_a_replay_never_guesses_a_position():
    with pytest.raises(Unsupported):
        Positions(inputs_of({})).somewhere(POSITION.eq(9), None)


def test_a_reshaped_tensor_keeps_its_shape_past_a_loop():
    source = (
        "%t = arith.constant dense<0.0> : tensor<6xf32>; p = [2, 3]; b1 = true;"
        "cf.br ^loop(%b0 : i1);"
        f"^loop(%b2: i1):;"
        f"%u = tensor.reshape %t(%p) : (tensor<6xf32>, {TYPES['p']}) -> {TYPES['u']};"
        "cf.cond_br %b2, ^end, ^loop(%b1 : i1); ^end:; s = shape_of u"
    )
    assert verdict(claim("b0", source, "s = [2, 3]")) == "proved"
