"""What the semantics of an op can see and do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeVar

from semantics.execution.element_choices import ElementChoices
from semantics.execution.inputs import Inputs
from semantics.execution.names import Name, Role
from semantics.execution.outcome import Choice, LaneRead, Outcome, UBCondition, Witnesses
from semantics.execution.settings import Goal, Polarity
from semantics.floats.formats import FloatFormat
from semantics.ir import Function, Op, Program, Variable
from semantics.ir.types import ShapedType, Type
from semantics.readings import Assumption, Switch
from semantics.terms import FALSE, TRUE, Symbol, Term, any_of, call, constant, ite, variable
from semantics.terms.traversal import variables
from semantics.values import EVERY, Mask, Scalar, Shaped, Value

T = TypeVar("T")


def possible_lanes(mask: Mask) -> list[int]:
    """Those that may be active. If none may, lane 0 runs in vain so that there are values."""
    return [lane for lane, guard in enumerate(mask) if guard is not FALSE] or [0]


class Run:
    """The state of one side, positioned at an op, a lane and an element.

    An op reads the position and never assigns it: it moves it for the length of a `with` or `for`.
    """

    def __init__(
        self, inputs: Inputs, program: Program, entry_mask: Mask, *, is_source: bool
    ) -> None:
        self.inputs = inputs
        self.settings = inputs.settings
        self.layout = inputs.layout
        self.goal = inputs.settings.goal
        self.polarity = Polarity.UNDER if is_source == (self.goal is Goal.PROOF) else Polarity.OVER
        self.outcome = Outcome()
        self.entry_mask = entry_mask

        self.function: Function = program.entry
        self.op = Op(program.entry.kind, (), (), {}, program.entry.location)
        self.iteration: tuple[int, ...] = ()
        self.mask = entry_mask  # the lanes that execute the op
        self.lane = 0
        self.element: int | None = None
        self.indices: tuple[tuple[Term, ...], ...] = ()  # symbolic, in tensors being computed
        self.guard = entry_mask[0]  # when this lane and element really execute
        self.operands: Sequence[Value] = ()  # those of this lane and element

        self.executed = 0
        self.poison_may_be_undef = FALSE  # an over-approximation takes undef for poison
        self._entry = program.entry
        self._is_source = is_source  # it picks the quantifier of a choice, and is hidden from ops
        self._op_numbers = {id(op): number for number, op in enumerate(program.ops())}
        self._choices_made: Counter[Name] = Counter()
        self._states: dict[type, Any] = {}

    def state(self, kind: type[T]) -> T:
        """This side's one instance of a class in which a dialect keeps state."""
        if kind not in self._states:
            self._states[kind] = kind()
        found: T = self._states[kind]
        return found

    # The position

    @property
    def input_variables(self) -> tuple[Variable, ...]:
        """Those of the running function that hold the pair's inputs. A callee has none."""
        return self.function.body[0].arguments if self.function is self._entry else ()

    def move_to(self, op: Op, mask: Mask) -> None:
        """For the executor. The first lane that may be active speaks for an op on all lanes."""
        self.op, self.mask, self.element, self.operands = op, mask, None, ()
        self.lane = possible_lanes(mask)[0] if mask[0] is FALSE else 0
        self.guard = mask[self.lane]

    @contextmanager
    def _moved(self, **position: object) -> Iterator[None]:
        before = {name: getattr(self, name) for name in position}
        vars(self).update(position)
        yield
        vars(self).update(before)

    def only_if(self, condition: Term) -> AbstractContextManager[None]:
        """Inside, UB and assumptions count only where the condition holds."""
        return self._moved(guard=self.guard & condition)

    def in_any_lane(self, lanes: Sequence[int] = ()) -> AbstractContextManager[None]:
        """Inside, the op acts once for these lanes (by default all), if any of them is active."""
        guards = [self.mask[lane] for lane in lanes] or self.mask
        return self._moved(lane=lanes[0] if lanes else self.lane, guard=any_of(guards))

    def as_op(self, op: Op) -> AbstractContextManager[None]:
        return self._moved(op=op)

    def at_index(self, index: tuple[Term, ...]) -> AbstractContextManager[None]:
        """Inside, choices are made anew for each value of a symbolic index."""
        return self._moved(indices=(*self.indices, index))

    def computing_on(self, operands: Sequence[Value]) -> AbstractContextManager[None]:
        """For one step of an op that takes several, such as a reduction."""
        return self._moved(operands=operands)

    def each_lane(self, lanes: Iterable[int] = (), mask: Mask = ()) -> Iterator[int]:
        """Enters each lane in turn: by default all, each under its guard in the op's mask."""
        mask = mask or self.mask
        before = self.lane, self.element, self.guard
        for lane in lanes or range(len(mask)):
            self.lane, self.element, self.guard = lane, None, mask[lane]
            yield lane
        self.lane, self.element, self.guard = before

    def each_element(self, value: Value) -> Iterator[int]:
        """Enters each position in turn, so that choices are made anew for it. A scalar has one."""
        if not isinstance(value, Shaped):
            yield 0
            return
        for position in range(len(value.elements)):
            self.element = EVERY if value.is_summary else position
            yield position
        self.element = None

    @property
    def peers(self) -> Mask:
        """Which lanes execute the op, given that any does: the mask without what all share."""
        mask = self.mask
        while all(g.op == "and" and g.args[1:] == mask[0].args[-1:] for g in mask):
            mask = tuple(guard.args[0] for guard in mask)
        return (TRUE,) * len(mask) if len(set(mask)) == 1 else mask

    def show_reads(self, reads: Sequence[LaneRead]) -> None:
        """For a counterexample's trace: where each lane gets the op's first result from."""
        if self.inputs.are_concrete:
            self.outcome.reads[len(self.outcome.steps)] = reads

    # The op's types

    @property
    def result_type(self) -> Type:
        return self.op.results[0].type

    @property
    def element_type(self) -> Type:
        """The type of the first result, or of its elements."""
        type = self.result_type
        return type.element if isinstance(type, ShapedType) else type

    @property
    def result_width(self) -> int:
        return self.layout.width_of(self.element_type)

    @property
    def result_format(self) -> FloatFormat:
        type = self.element_type
        self.layout.width_of(type)
        assert isinstance(type, FloatFormat)
        return type

    # Readings and approximations

    def reading(self, switch: Switch) -> bool:
        return self.inputs.readings.is_set(switch)

    def assume(self, assumption: Assumption, when: Term = TRUE) -> None:
        """Note that the verdict rests on a reading, unless the case plainly cannot arise."""
        if (when & self.guard) is not FALSE:
            self.inputs.readings.note(assumption)

    def take_for_granted(self, fact: Term) -> None:
        """Leave out the inputs on which the op is really reached and the fact fails.

        Past a stop or a cut-off, values mean nothing. And an input stays in a proof if the fact
        rests on a choice of the source, which could otherwise fail it to match any target.
        """
        outcome = self.outcome
        axiom = ~self.guard | outcome.stopped | outcome.cut_off | fact
        if self.goal is Goal.PROOF and outcome.universal_choices:
            chosen = (choice.variable for choice in outcome.universal_choices)
            if not set(variables(axiom)).isdisjoint(chosen):
                return
        self.inputs.axioms.append(axiom)

    def approximates(self, reason: str) -> None:
        """Note an approximation, to be given as the reason if the verdict is `unknown`."""
        self.outcome.approximations[reason] = None

    # Undefined behaviour

    def undefined_if(self, condition: Term, why: str, *, despite_stop: Term = FALSE) -> None:
        """There is no UB after a failed assertion, except where `despite_stop` holds."""
        if condition is FALSE:
            return
        outcome = self.outcome
        condition = condition & self.guard & ~outcome.cut_off & (~outcome.stopped | despite_stop)
        if condition is not FALSE:
            found = UBCondition(condition, why, self.op, self.lane, len(outcome.steps))
            outcome.ub_conditions.append(found)
            outcome.is_always_undefined |= condition is TRUE

    def undefined_unless_poison(self, condition: Term, poison: Term, why: str) -> None:
        """UB that depends on an operand's value. Poison is spared it, but an undef is not."""
        self.outcome.spares_poison |= condition is not FALSE
        if (poison & self.poison_may_be_undef) is not FALSE:
            self.approximates("an undefined value may be one on which an op has UB")
        self.undefined_if(ite(poison, self.poison_may_be_undef, condition), why)

    def cut_off(self, condition: Term) -> None:
        """The run would go past the bound on loops, unless it has stopped."""
        self.outcome.cut_off |= condition & ~self.outcome.stopped

    # Nondeterminism

    def choose(
        self,
        kind: str,
        width: int,
        *subject: Term,
        universal: bool = False,
        options: Sequence[Term] = (),
        witnesses: Witnesses | None = None,
        hint: int = 0,
    ) -> Term:
        """Any bits. With `universal`, a counterexample must hold for all, on either side."""
        side = "src" if self._is_source else "tgt"
        place = ".".join(map(str, (side, self._op_numbers[id(self.op)], *self.iteration, kind)))
        name = self.inputs.name(place, self.lane, self.element)
        self._choices_made[name] += 1
        name = name.part(self._choices_made[name])
        outcome, is_universal = self.outcome, universal or self._is_source
        if self.indices:
            choice = Choice(
                constant(0, width), kind, name, subject, tuple(options), witnesses, hint
            )
            index = sum(self.indices, ())
            return self.state(ElementChoices).deferred(choice, index, is_universal=is_universal)
        if is_universal:
            chosen, record = variable(str(name), width, is_input=False), outcome.universal_choices
        else:
            chosen, record = self.inputs.free(name, width, Role.CHOICE), outcome.existential_choices
        record.append(Choice(chosen, kind, name, subject, tuple(options), witnesses, hint))
        return chosen

    def either(self, kind: str, *subject: Term) -> Term:
        return self.choose(kind, 1, *subject).bit(0)

    def any_result(self, kind: str, poison: Term = FALSE) -> Value:
        """A value of the result's type, each scalar of which is a choice."""

        def element(type: Type, name: Name) -> Scalar:
            with self._moved(element=name.element):
                bits = self.choose(kind, self.layout.width_of(type))
            return self.layout.scalar(type, bits, poison)

        return self.layout.build(self.result_type, element)

    def pick(self, kind: str, options: Sequence[Term], *, universal: bool = False) -> Term:
        """One of the options. The first is the plain one, which counterexamples prefer."""
        # A model picks an existential option by its number, so those lists keep their repeats.
        if universal or self._is_source:
            options = list(dict.fromkeys(options))
        if len(options) == 1:
            return options[0]
        width = (len(options) - 1).bit_length()
        index = self.choose(kind, width, *options, universal=universal, options=options)
        picked = options[0]
        for number, option in enumerate(options[1:], 1):
            picked = ite(index.eq(number), option, picked)
        return picked

    def unspecified(self, name: str, width: int, *arguments: Term, why: str) -> Term:
        """A fixed function of the arguments that no spec gives.

        A proof holds for every such function, and a refutation for every value that it could give.
        """
        self.approximates(why)
        if self.goal is Goal.REFUTATION:
            return self.choose(name, width, *arguments, universal=True)
        return call(Symbol(f"{name} {[str(a.sort) for a in arguments]} {width}"), width, *arguments)

    def unspecified_whether(self, name: str, *arguments: Term, why: str) -> Term:
        return self.unspecified(name, 1, *arguments, why=why).bit(0)
