"""SPIR-V's group ops at the edges of their rules."""

import pytest

from semantics.errors import Unsupported
from tests.pairs import decision
from tests.semantics.dialects.subgroups import ANY, A, full, in_lanes, unverified
from tests.semantics.tables import POISON, UB, table, text_of

GROUP, WORDS = "spirv.GroupNonUniform", "vector<4xi32>"
OPERANDS = f"%p = trunci %a : i32 to i1; %v = constant 1 : {WORDS};"
REDUCE = ", group_operation = #spirv.group_operation<{}>".format


def group(name, operands, types, properties="", scope="Subgroup"):
    properties = f"execution_scope = #spirv.scope<{scope}>{properties}"
    return unverified(GROUP + name, operands, properties, types, "%x")


BINARY = "%a, %c1_i32", "(i32, i32) -> i32"
USES = {
    "IAdd": ("%a", "(i32) -> i32", REDUCE("Reduce")),
    **dict.fromkeys(("Shuffle", "RotateKHR", "QuadSwap", "Broadcast"), BINARY),
    "BroadcastFirst": ("%a", "(i32) -> i32"),
    "Elect": ("", "() -> i1"),
    "Any": ("%p", "(i1) -> i1"),
    "AllEqual": ("%a", "(i32) -> i1"),
    "Ballot": ("%p", f"(i1) -> {WORDS}"),
    "BallotBitCount": ("%v", f"({WORDS}) -> i32", REDUCE("Reduce")),
    "BallotFindLSB": ("%v", f"({WORDS}) -> i32"),
}


@pytest.mark.parametrize("name", USES)
def test_only_the_subgroup_scope_is_supported(name):
    with pytest.raises(Unsupported, match="Workgroup scope"):
        in_lanes(f"{OPERANDS} {group(name, *USES[name], scope='Workgroup')}; 0", 2)


def sum_in_clusters(operation, size):
    return group("IAdd", f"%a, {size}", "(i32, i32) -> i32", REDUCE(operation))


REFUSED = {
    "Reduce of .* with a cluster size": sum_in_clusters("Reduce", "%c2_i32"),
    "cluster size that is not a constant": sum_in_clusters("ClusteredReduce", "%a"),
    "PartitionedReduceNV of": group("IAdd", "%a", "(i32) -> i32", REDUCE("PartitionedReduceNV")),
    "ClusteredReduce of": group(
        "BallotBitCount", "%v", f"({WORDS}) -> i32", REDUCE("ClusteredReduce")
    ),
    "from a vector of ids": "%i = constant 0 : vector<2xi32>;"
    "%x = spirv.GroupBroadcast <Subgroup> %a, %i : i32, vector<2xi32>",
    "vector<4xi64> in .*Ballot$": f"%x = {GROUP}Ballot <Subgroup> %p : vector<4xi64>",
    "vector<4xi64> in .*LSB": "%w = constant 1 : vector<4xi64>;"
    f"%x = {GROUP}BallotFindLSB <Subgroup> %w : vector<4xi64>, i32",
}


@pytest.mark.parametrize(("refused", "op"), REFUSED.items(), ids=list(REFUSED))
def test_what_is_refused(refused, op):
    with pytest.raises(Unsupported, match=refused):
        in_lanes(f"{OPERANDS} {op}; 0", 2)


@pytest.mark.parametrize(
    ("direction", "expected"), [(2, [A + 3, A + 2, A + 1, A]), (3, UB)], ids=["diagonal", "none"]
)
def test_the_direction_of_a_quad_swap_may_be_an_operand(direction, expected):
    op = group("QuadSwap", f"%a, %c{direction}_i32", "(i32, i32) -> i32")
    assert in_lanes(f"{op}; return %x", 4) == expected


def test_a_wide_lane_id_does_not_wrap():
    assert in_lanes(f"{GROUP}Shuffle <Subgroup> %a, %c{2**40}_i64 : i32, i64", 2) == [ANY, ANY]


def test_an_exclusive_scan_of_one_lane_is_the_identity():
    assert in_lanes(f"{GROUP}IMul <Subgroup> <ExclusiveScan> %a : i32 -> i32", 1) == [1]


@pytest.mark.parametrize(("size", "expected"), [(2, 0), (64, POISON)])
def test_a_ballot_is_read_in_just_the_words_that_have_lanes(size, expected):
    words = "%bad = ub.poison; %v = vector.from_elements %c1_i32, %bad, %bad, %bad"
    found = in_lanes(f"{words} : {WORDS}; {GROUP}BallotFindLSB <Subgroup> %v : {WORDS}, i32", size)
    assert found == [expected] * size


test_a_splat_fills_every_word_of_a_ballot = table(
    "() -> i32",
    (
        "32",
        "proved",
        f"%v = constant 1 : {WORDS}; {GROUP}BallotFindMSB <Subgroup> %v : {WORDS}, i32",
    ),
    **full(64),
)

PAIR, FLAGS = "vector<2xi8>", "vector<2xi1>"
test_vectors_that_are_not_all_equal_may_agree_in_an_element = table(
    f"(%v: {PAIR}) -> {FLAGS}",
    (
        f"%p = {GROUP}AllEqual <Subgroup> %v : {PAIR}, i1;"
        f"%f = gpu.subgroup_broadcast %v, specific_lane %c0_i32 : {PAIR};"
        f"%g = gpu.subgroup_broadcast %v, specific_lane %c1_i32 : {PAIR};"
        f"%d = cmpi ne, %f, %g; %t = constant true : {FLAGS}; select %p, %t, %d : {FLAGS}",
        "refuted",
        f"constant true : {FLAGS}",
    ),
    **full(2),
)


@pytest.mark.parametrize(
    ("name", "type"),
    [
        ("LocalInvocationId", "i32"),
        ("LocalInvocationId", "vector<2xi32>"),
        ("SubgroupSize", "vector<3xi32>"),
        ("SubgroupSize", "f32"),
    ],
)
def test_a_built_in_of_another_type_is_refused(name, type):
    pointer = f"!spirv.ptr<{type}, Input>"
    load = f'%p = spirv.mlir.addressof @id : {pointer}; %r = spirv.Load "Input" %p : {type}'
    variable = f'spirv.GlobalVariable @id built_in("{name}") : {pointer}\n'
    found = decision(variable + text_of(f"() -> {type}", load, POISON), **full(2))
    assert f"{type} of spirv.Load.{name}" in found.reason
