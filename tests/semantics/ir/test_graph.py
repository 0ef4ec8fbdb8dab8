"""Loops, joins and outer values of a region."""

import pytest

from semantics.ir.graph import FlowGraph, may_loop, used_from_outside
from tests.semantics.execution.running import program_of

SIGNATURE = "(%c: i1, %n: index)"
DIAMOND = "cf.cond_br %c, ^a, ^b; ^a: cf.br ^end; ^b: cf.br ^end; ^end: ; return"


def test_the_arms_of_a_branch_rejoin():
    assert FlowGraph(program_of(SIGNATURE, DIAMOND).entry.body).joins == {0: 3, 1: 3, 2: 3}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        pytest.param("return", False, id="no branch"),
        pytest.param(DIAMOND, False, id="branches that go down"),
        pytest.param("cf.br ^a; ^a: cf.cond_br %c, ^a, ^end; ^end: ; return", True, id="one block"),
        pytest.param("affine.for %i = 0 to %n {}; return", True, id="a counted loop"),
        pytest.param(
            "scf.while : () -> () {; scf.condition(%c); } do {; scf.yield; }; return",
            True,
            id="a while loop",
        ),
    ],
)
def test_whether_a_program_may_loop(body, expected):
    assert may_loop(program_of(SIGNATURE, body)) is expected


def test_what_a_region_uses_and_does_not_define():
    body = "affine.for %i = 0 to 4 {; %x = addi %i, %n : index; %y = select %c, %x, %n : index; }"
    loop = next(program_of(SIGNATURE, f"{body}; return").ops())
    assert [value.name for value in used_from_outside(loop.regions[0])] == ["%n", "%c"]
