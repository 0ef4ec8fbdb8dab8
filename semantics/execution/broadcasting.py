"""From semantics for one element or one lane to whole values in all lanes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from semantics.errors import NeedsEveryElement, Unsupported
from semantics.execution.registry import Level, OpSemantics
from semantics.execution.run import Run, possible_lanes
from semantics.execution.templates import at_every_index
from semantics.ir.types import ShapedType, element_of
from semantics.terms import FALSE, TRUE, Term, any_of, ite
from semantics.values import Float, Int, Lanes, Shaped, Tensor, Value
from semantics.values.tensor import Point

S = TypeVar("S", Shaped, Tensor)


def _results_of(returned: Any) -> tuple[Any, ...]:
    """An op's function returns None, its one result, or a tuple of them."""
    return returned if isinstance(returned, tuple) else () if returned is None else (returned,)


def in_each_lane(
    run: Run, semantics: OpSemantics, operands: Sequence[Lanes], apply: Callable[..., Any]
) -> list[Lanes]:
    rows: list[tuple[Value, ...]] = []
    # An inactive lane's value is never read, so it borrows an active one's.
    active = possible_lanes(run.mask)
    for lane in run.each_lane(active):
        run.operands = values = [operand[lane] for operand in operands]
        if semantics.level is Level.ELEMENT:
            rows.append(on_each_element(run, apply, values, sees_poison=semantics.sees_poison))
        else:
            rows.append(_results_of(apply(run, *values)))
    if len(rows) < len(run.mask):
        by_lane = dict(zip(active, rows, strict=True))
        rows = [by_lane.get(lane, rows[0]) for lane in range(len(run.mask))]
    return list(zip(*rows, strict=True))


def _on_scalars(
    run: Run, apply: Callable[..., Any], scalars: Sequence[Value], sees_poison: bool
) -> tuple[Any, ...]:
    for scalar, operand in zip(scalars, run.op.operands, strict=False):
        if not isinstance(scalar, Int | Float):
            raise Unsupported("type", f"{operand.type} in {run.op.name}")
    run.operands = scalars
    results = _results_of(apply(run, *scalars))
    if sees_poison:
        return results
    poison = any_of([scalar.has_poison() for scalar in scalars])
    return tuple([result.poisoned(poison) for result in results])


def _with_common_sizes(run: Run, values: Sequence[S]) -> S:
    """The first operand, with the sizes that all must share. One that is all poison has none."""
    sized = values[0]
    for value in values[1:]:
        differ, lost = any_of(map(Term.ne, sized.sizes, value.sizes)), sized.shapeless
        run.undefined_unless_poison(differ, lost | value.shapeless, "the operands differ in shape")
        sizes = tuple(map(partial(ite, lost), value.sizes, sized.sizes))
        sized = replace(sized, sizes=sizes, shapeless=lost & value.shapeless)
    return sized


def _on_tensors(
    run: Run, apply: Callable[..., Any], values: Sequence[Value], sees_poison: bool
) -> tuple[Value, ...]:
    first, *others = [value for value in values if isinstance(value, Tensor)]
    shapes = {
        getattr(variable.type, "shape", ()) for variable in (*run.op.operands, *run.op.results)
    }
    are_alike = len(shapes - {()}) <= 1 and all(len(t.sizes) == len(first.sizes) for t in others)
    if any(run.layout.is_extent_tensor(result.type) for result in run.op.results):
        raise Unsupported("op", f"{run.op.name} that makes a shape")
    if not are_alike or not all(isinstance(value, Int | Float | Tensor) for value in values):
        raise Unsupported("op", f"{run.op.name} on differing shapes")
    sized = _with_common_sizes(run, [first, *others])

    def compute(index: Point) -> tuple[Any, ...]:
        scalars = [v[index] if isinstance(v, Tensor) else v for v in values]
        return _on_scalars(run, apply, scalars, sees_poison)

    results = at_every_index(run, sized.sizes, sized.shapeless, compute)
    if sized.shapeless is not FALSE:  # it has no size then, but the op still meets poison
        with run.only_if(sized.shapeless):
            scalars = [run.inputs.zero(element_of(o.type)).poisoned(TRUE) for o in run.op.operands]
            kept = [
                a if isinstance(b, Tensor) else b for a, b in zip(scalars, values, strict=False)
            ]
            _on_scalars(run, apply, kept, sees_poison)
    return tuple(replace(result, is_dynamic=first.is_dynamic) for result in results)


def _on_lists(
    run: Run, apply: Callable[..., Any], values: Sequence[Value], sees_poison: bool
) -> tuple[Value, ...]:
    shaped = [value for value in values if isinstance(value, Shaped)]
    first = shaped[0]
    types = (variable.type for variable in (*run.op.operands, *run.op.results))
    if len({t.shape for t in types if isinstance(t, ShapedType) and t.kind == "tensor"}) > 1:
        raise Unsupported("op", f"{run.op.name} on differing shapes")  # it would be a cast too
    layouts = {(value.is_summary, len(value.sizes), len(value.elements)) for value in shaped}
    result_types = [result.type for result in run.op.results]
    if len(layouts) > 1 or not all(
        isinstance(type, ShapedType) and run.layout.is_summarised(type) == first.is_summary
        for type in result_types
    ):
        if run.layout.summarises:  # an extent tensor has every element even so
            raise NeedsEveryElement
        raise Unsupported("op", f"{run.op.name} on differing shapes")
    sized, rows = _with_common_sizes(run, shaped), []
    with run.only_if(sized.shapeless | sized.is_inhabited):
        for position in run.each_element(first):
            scalars = [v.elements[position] if isinstance(v, Shaped) else v for v in values]
            rows.append(_on_scalars(run, apply, scalars, sees_poison))
    return tuple(
        replace(sized, elements=tuple(row[n] for row in rows)) for n in range(len(result_types))
    )


def on_each_element(
    run: Run, apply: Callable[..., Any], values: Sequence[Value], *, sees_poison: bool = False
) -> tuple[Value, ...]:
    """Apply an elementwise op. A scalar among vectors goes with every element."""
    wholes = [value for value in values if isinstance(value, Shaped | Tensor)]
    if not wholes:
        return _on_scalars(run, apply, values, sees_poison)
    on_wholes = _on_tensors if any(isinstance(v, Tensor) for v in wholes) else _on_lists
    return on_wholes(run, apply, values, sees_poison)
