"""When a tree of `minnumf` or `maxnumf` is taken for the reduction that it was lowered from."""

import pytest

from semantics.execution.settings import Goal
from semantics.readings import Switch
from tests.semantics.dialects.runs import ran

WAVE = {"subgroup_size": 32, "switches": frozenset([Switch.ALL_LANES_ACTIVE])}
REDUCTION = "%r = gpu.subgroup_reduce minnumf %x0 : (f16) -> f16"


def tree(op, leaves):
    steps = (f"%s{n} = {op} {f'%s{n - 1}' if n > 1 else '%x0'}, %x{n};" for n in range(1, leaves))
    return "".join(steps) + f"%r = rocdl.readlane %s{leaves - 1}, %c0_i32 : (f16, i32) -> f16"


def is_taken_for_a_reduction(source, target, **settings):
    signature = f"({', '.join(f'%x{n}: f16 {{refine.uniform}}' for n in range(8))}) -> f16"
    execution = ran(signature, source, other=target, **WAVE, **settings)
    reasons = execution.source.approximations | execution.target.approximations
    return any("a tree of" in reason for reason in reasons)


@pytest.mark.parametrize("op", ["minnumf", "maxnumf"])
def test_a_large_tree_in_the_target_of_a_proof(op):
    assert is_taken_for_a_reduction(REDUCTION, tree(op, 8))


@pytest.mark.parametrize(
    ("source", "target", "goal"),
    [
        pytest.param(REDUCTION, tree("minnumf", 4), Goal.PROOF, id="a small tree"),
        pytest.param("return %x0", tree("minnumf", 8), Goal.PROOF, id="no reduction"),
        pytest.param(REDUCTION, tree("minnumf", 8), Goal.REFUTATION, id="a refutation"),
        pytest.param(
            REDUCTION.replace("%r", "%t") + ";" + tree("minnumf", 8),
            "return %x0",
            Goal.PROOF,
            id="in the source",
        ),
    ],
)
def test_any_other_is_followed_step_by_step(source, target, goal):
    assert not is_taken_for_a_reduction(source, target, goal=goal)
