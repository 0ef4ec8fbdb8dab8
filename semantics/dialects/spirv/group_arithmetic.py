"""Reductions and scans within a subgroup."""

from dataclasses import replace

from semantics.dialects.gpu.lanes import UNDEFINED_READ
from semantics.dialects.gpu.reduce import extreme, reduced
from semantics.dialects.spirv.group_rules import (
    PREFIX,
    Scope,
    cluster_size,
    require,
    require_all_lanes,
    require_subgroup,
)
from semantics.dialects.vector.reduction import neutral
from semantics.errors import Unsupported
from semantics.execution.registry import across_lanes
from semantics.execution.run import Run
from semantics.floats.formats import FloatFormat
from semantics.ir.flags import case_of
from semantics.readings import Assumption
from semantics.terms import FALSE, TRUE, any_of, constant
from semantics.values import Float, Lanes, Mask, Scalar, Shaped, Value, scalars_of, where

GROUP_EXTREMES = Assumption(
    "spirv-group-extremes",
    "Every SPIR-V group FMin and FMax skips NaNs, is undefined if all values are NaN, and gives "
    "either of two zeros.",
)

_KINDS = {
    **{"IAdd": "add", "FAdd": "add", "IMul": "mul", "FMul": "mul"},
    **{"SMin": "minsi", "UMin": "minui", "FMin": "minnumf"},
    **{"SMax": "maxsi", "UMax": "maxui", "FMax": "maxnumf"},
}
_BITWISE = {
    f"{prefix}{kind.title()}": kind
    for prefix in ("Bitwise", "Logical")
    for kind in ("and", "or", "xor")
}
_NON_UNIFORM = {PREFIX + name: kind for name, kind in (_KINDS | _BITWISE).items()}
_UNIFORM = {
    f"spirv.{'KHR.' if kind == 'mul' else ''}Group{name}": kind for name, kind in _KINDS.items()
}


@across_lanes(*_NON_UNIFORM)
def non_uniform(
    run: Run,
    values: Lanes,
    sizes: Lanes = (),
    *,
    execution_scope: Scope,
    group_operation: frozenset[str],
) -> list[Lanes]:
    require_subgroup(run, execution_scope)
    kind = _NON_UNIFORM[run.op.name]
    return [_arithmetic(run, kind, case_of(group_operation), values, run.peers, sizes)]


@across_lanes(*_UNIFORM)
def uniform(
    run: Run, values: Lanes, *, execution_scope: Scope, group_operation: frozenset[str]
) -> list[Lanes]:
    require_subgroup(run, execution_scope)
    require_all_lanes(run)
    mask = (TRUE,) * len(values)
    return [_arithmetic(run, _UNIFORM[run.op.name], case_of(group_operation), values, mask, ())]


def _arithmetic(
    run: Run, kind: str, operation: str, values: Lanes, mask: Mask, sizes: Lanes
) -> Lanes:
    if operation == "ClusteredReduce" and not sizes:
        require(run, FALSE, "ClusteredReduce has no cluster size")
    elif sizes and operation != "ClusteredReduce":
        raise Unsupported("attribute", f"{operation} of {run.op.name} with a cluster size")
    results: list[Value] = []
    if operation in ("Reduce", "ClusteredReduce"):
        size = cluster_size(run, sizes)
        for first in range(0, len(values), size):
            cluster = slice(first, first + size)
            with run.in_any_lane(range(len(values))[cluster]):
                results += [_combined(run, kind, values[cluster], mask[cluster])] * size
    elif operation == "InclusiveScan":
        results += [_combined(run, kind, values[: n + 1], mask[: n + 1]) for n in run.each_lane()]
    elif operation == "ExclusiveScan":
        identity = _like(values[0], [_identity(run, kind)] * len(scalars_of(values[0])))
        for lane in run.each_lane():
            total = _combined(run, kind, values[:lane], mask[:lane]) if lane else identity
            results.append(where(any_of(mask[:lane]), total, identity))
    else:
        raise Unsupported("attribute", f"{operation} of {run.op.name}")
    return tuple(results)


def _like(value: Value, elements: list[Scalar]) -> Value:
    return replace(value, elements=tuple(elements)) if isinstance(value, Shaped) else elements[0]


def _identity(run: Run, kind: str) -> Scalar:
    """Unlike MLIR's neutral elements, SPIR-V's are +0 for a sum, and infinite for an extreme."""
    if kind == "add" and isinstance(run.element_type, FloatFormat):
        return Float.of(run.element_type, 0)
    return neutral(run, kind.replace("numf", "imumf"))


def _combined(run: Run, kind: str, values: Lanes, mask: Mask) -> Value:
    if not kind.endswith("numf"):
        return reduced(run, kind, values, mask)
    run.assume(GROUP_EXTREMES)
    columns = zip(run.each_element(values[0]), *map(scalars_of, values), strict=True)
    return _like(values[0], [_extreme(run, kind, column, mask) for _, *column in columns])


def _extreme(run: Run, kind: str, column: list[Float], mask: Mask) -> Scalar:
    format, present = column[0].format, list(zip(mask, column, strict=True))
    number = extreme(run, kind, column, mask)
    result = Float(format, number, constant(0, format.width), is_raw=False)
    run.assume(UNDEFINED_READ, result.is_nan)
    anything = Float.from_bits(run.choose("unspecified", format.width), format)
    poison = any_of(guard & x.poison for guard, x in present)
    return where(result.is_nan, anything, result).poisoned(poison)
