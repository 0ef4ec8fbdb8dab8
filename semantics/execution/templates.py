"""Running an op once, at a symbolic index, to get every element of a tensor.

What the op yields there is a template. Reading an element puts a real index in its place: in the
value, in the conditions of UB, and in the choices that the op made.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from semantics.errors import Unsupported
from semantics.execution.element_choices import ElementChoices
from semantics.execution.outcome import UBCondition
from semantics.execution.run import Run
from semantics.execution.settings import Polarity
from semantics.execution.tensors import Tensors, element_among
from semantics.terms import FALSE, Term
from semantics.terms.traversal import Rewriter
from semantics.values import Float, Int, Scalar
from semantics.values.floating import Drift
from semantics.values.tensor import MAX_VISITED, Point, Tensor, every_point, is_inside

FEW_ELEMENTS = 64


def at_every_index(
    run: Run, sizes: Point, shapeless: Term, compute: Callable[[Point], Sequence[Scalar]]
) -> list[Tensor]:
    """A tensor for each scalar that `compute` gives. It must have no effect but UB."""
    outcome, axioms, make = run.outcome, run.inputs.axioms, Tensors.of(run.inputs).make
    if not sizes:  # there is just one index
        return [make((), partial(element_among, [x], ()), shapeless) for x in compute(())]
    index = run.state(ElementChoices).new_index(len(sizes))
    ub_before, axioms_before = len(outcome.ub_conditions), len(axioms)
    steps_before, effects = len(outcome.steps), _effects(run)
    with run.at_index(index), run.only_if(~shapeless & is_inside(index, sizes)):
        scalars = compute(index)
    if _effects(run) != effects:
        raise Unsupported("op", f"{run.op.name} with an effect or a long loop in its body")
    ub = [replace(found, steps_before=steps_before) for found in outcome.ub_conditions[ub_before:]]
    template = _Template(run, index, ub, axioms[axioms_before:])
    del outcome.ub_conditions[ub_before:], axioms[axioms_before:], outcome.steps[steps_before:]
    # A size that is poison leaves no element at which to have that UB.
    outcome.spares_poison |= bool(ub) and not all(size.is_constant for size in sizes)
    if ub or template.axioms:
        _visit_for_ub(run, template, sizes)
    return [make(sizes, partial(template.element, scalar), shapeless) for scalar in scalars]


def _effects(run: Run) -> tuple[object, ...]:
    return len(run.outcome.events), run.outcome.stopped, run.outcome.cut_off


def _visit_for_ub(run: Run, template: "_Template", sizes: Point) -> None:
    """The target has UB if it does at a free index. The source's is found where it is read."""
    is_replay = run.inputs.are_concrete
    indices = every_point(sizes, MAX_VISITED if is_replay else FEW_ELEMENTS)
    if indices is None:
        indices = [Tensors.of(run.inputs).witness(sizes, depth=len(run.indices))]
        if template.ub:
            run.approximates("the source may have UB at an element that is not read")
        if template.ub and is_replay and run.polarity is Polarity.OVER:
            run.inputs.axioms.append(FALSE)  # too many elements to tell that none has UB
    for index in indices:
        template.at(index)


class _Template:
    def __init__(self, run: Run, index: Point, ub: list[UBCondition], axioms: list[Term]) -> None:
        self.ub = ub
        self.axioms = axioms
        self._run = run
        self._index = index
        self._instances: dict[Point, Rewriter] = {}

    def at(self, index: Point) -> Rewriter:
        """Moves terms to an index, and records what holds there."""
        if index not in self._instances:
            moved = Rewriter(dict(zip(self._index, index, strict=True)), self._resolved)
            self._instances[index] = moved
            for found in self.ub:
                if (condition := moved(found.condition)) is not FALSE:
                    self._run.outcome.ub_conditions.append(replace(found, condition=condition))
            self._run.inputs.axioms += map(moved, self.axioms)
        return self._instances[index]

    def element(self, scalar: Scalar, index: Point) -> Scalar:
        moved = self.at(index)
        if isinstance(scalar, Int):
            return Int(moved(scalar.bits), moved(scalar.poison))
        return _moved_float(scalar, moved)

    def _resolved(self, term: Term) -> Term:
        if term.op != "call":
            return term
        inputs = self._run.inputs
        if term.payload in Tensors.of(inputs).input_symbols:  # a replay knows its value
            return inputs.apply(term.payload, term.width, *term.args)
        return self._run.state(ElementChoices).resolved(term, inputs, self._run.outcome)


def _moved_float(x: Float, moved: Rewriter) -> Float:
    return Float(
        x.format,
        moved(x.number),
        moved(x.pattern),
        x.is_raw,
        moved(x.poison),
        x.factors and (moved(x.factors[0]), moved(x.factors[1])),
        x.unrounded and _moved_float(x.unrounded, moved),
        x.drift and _moved_drift(x.drift, moved),
    )


def _moved_drift(drift: Drift, moved: Rewriter) -> Drift:
    number, error, size = map(moved, (drift.number, drift.error, drift.size))
    return replace(drift, number=number, error=error, size=size)
