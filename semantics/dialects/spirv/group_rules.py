"""What every group op requires of its scope, its lanes and its cluster size."""

from semantics.dialects.gpu.lanes import (
    integers,
)
from semantics.errors import Unsupported
from semantics.execution.run import Run
from semantics.ir.flags import case_of
from semantics.readings import Assumption
from semantics.terms import Term, all_of, truth
from semantics.values import Lanes

GROUP_RULES = Assumption(
    "spirv-groups",
    "It is UB to give a SPIR-V group op a lane or delta that must be uniform and is not, or to ask "
    "for ClusteredReduce without a cluster size.",
)

Scope = frozenset[str]
PREFIX = "spirv.GroupNonUniform"


def require_subgroup(run: Run, scope: Scope) -> None:
    if scope != {"Subgroup"}:
        raise Unsupported("attribute", f"{case_of(scope)} scope of {run.op.name}")


def require(run: Run, condition: Term, why: str) -> None:
    with run.in_any_lane():
        run.assume(GROUP_RULES, ~condition)
        run.undefined_if(~condition, why)


def require_all_lanes(run: Run) -> None:
    with run.in_any_lane():
        run.undefined_if(~all_of(run.peers), "some lanes are inactive")


def cluster_size(run: Run, sizes: Lanes) -> int:
    """The whole subgroup if no size is given, or if the size is UB."""
    lanes = run.settings.lanes
    if not sizes:
        return lanes
    size, *others = {size.bits for size in integers(sizes)}
    if others or not size.is_constant:
        raise Unsupported("op", f"{run.op.name} with a cluster size that is not a constant")
    fits = size.payload.bit_count() == 1 and size.payload <= lanes
    with run.in_any_lane():
        run.undefined_if(truth(not fits), "the cluster size is no power of two within the subgroup")
    return int(size.payload) if fits else lanes
