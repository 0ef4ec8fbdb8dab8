"""Which memrefs an argument may be."""

import pytest

from semantics.memory.buffers import Pool, pool_of
from semantics.readings import Switch
from semantics.terms import FALSE
from semantics.terms.traversal import Evaluator
from tests.semantics.dialects.runs import DEFINED, assumed, outcome_of, possible, ran

M = "memref<2xi8>"
LARGEST = 2**63 - 1


def test_only_an_argument_without_noundef_may_be_poison():
    (plain,), (defined,) = ran(f"(%a: {M}, %b: {M} {DEFINED})", "").arguments
    assert (plain.poison is FALSE, defined.poison is FALSE) == (False, True)


def test_what_an_argument_may_be_is_a_reading():
    assert "memref-inputs" in assumed(f"(%a: {M})", "")


def test_the_alignment_of_an_argument_is_known_exactly():
    load = f"%v = memref.load %a[%c0] {{alignment = 64}} : {M};"
    assert not outcome_of(f"(%a: {M})", load).approximations


def test_sizes_and_addresses_reach_the_largest_index_and_no_further():
    execution = ran("(%a: memref<?xi32>)", "")
    ((_, view),) = execution.arguments[0][0].views
    ones = {term.payload: 2**term.width - 1 for term in execution.inputs.free_variables}
    numbers = Evaluator(view.sizes[0], view.strided.base, view.buffer.size)
    assert numbers.of_roots(ones) == [LARGEST, LARGEST - 3, LARGEST - 1]
    assert numbers.of_roots({}) == [0, 0, LARGEST]


@pytest.mark.parametrize(
    ("type", "written", "read", "sizes"),
    [
        ("memref<?xi8, strided<[0]>>", "%c0", "%c1", ["size0"]),
        ("memref<?x?xi8, strided<[0, 2]>>", "%c0, %c1", "%c1, %c1", ["size0", "size1"]),
        ("memref<2x2xi8, strided<[1, 1]>>", "%c0, %c1", "%c1, %c0", []),
    ],
    ids=["a splat", "a broadcast", "a sliding window"],
)
def test_a_type_may_say_that_elements_coincide(type, written, read, sizes):
    body = f"memref.store %c5_i8, %a[{written}] : {type}; memref.load %a[{read}] : {type}"
    assert possible(f"(%a: {type}) -> i8", body, {f"arg0.{size}": 2 for size in sizes}) == {5}


def test_an_unranked_argument_is_one_view_at_each_rank():
    ((memref,), _) = ran(f"(%u: memref<*xi8>, %a: {M})", "").arguments
    conditions = Evaluator(*(when for when, _ in memref.views))
    assert [sum(conditions.of_roots({"arg0.rank": rank})) for rank in range(6)] == [1] * 6


SHARING = {"arg0.shares": 1, "arg1.shares": 1}


@pytest.mark.parametrize(
    ("model", "switches", "expected"),
    [({}, [], 1), (SHARING, [], 2), (SHARING, [Switch.NO_ALIAS], 1)],
    ids=["apart by default", "in one buffer", "never under noalias"],
)
def test_two_arguments_may_share_a_buffer(model, switches, expected):
    stores = f"memref.store %c1_i8, %a[%c0] : {M}; memref.store %c2_i8, %b[%c0] : {M};"
    signature, body = f"(%a: {M}, %b: {M}) -> i8", f"{stores} memref.load %a[%c0] : {M}"
    assert possible(signature, body, model, switches=frozenset(switches)) == {expected}


def test_under_noalias_an_argument_is_no_allocation_or_global():
    signature = f"({', '.join(f'%a{n}: {M}' for n in range(5))})"
    arguments = ran(signature, "", switches=frozenset([Switch.NO_ALIAS])).arguments
    pools = {Evaluator(pool_of(memref.views[0][1].buffer.number))({}) for (memref,) in arguments}
    assert len(pools - {Pool.OUTSIDE, Pool.ESCAPED, Pool.LOCAL, Pool.CONSTANT}) == 5
