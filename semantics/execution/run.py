"""What the semantics of an op can see and do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from semantics.execution.outcome import Choice, Hazard, Outcome
from semantics.execution.world import Role, Site, World
from semantics.floats.formats import FloatFormat
from semantics.ir import Function, Op
from semantics.ir.types import ShapedType, Type
from semantics.readings import Assumption, Switch
from semantics.terms import FALSE, TRUE, Symbol, Term, call, ite, variable
from semantics.values import EVERY, Mask, Scalar, Shaped, Value


def possible_lanes(mask: Mask) -> list[int]:
    """Those that may be active. If none may, lane 0 runs in vain so that there are values."""
    return [lane for lane, guard in enumerate(mask) if guard is not FALSE] or [0]


class Run:
    """One side's execution, positioned at an op, a lane and an element."""

    function: Function
    op: Op
    lane: int
    element: int | None
    guard: Term  # when this lane and element really execute

    def __init__(self, world: World, entry_mask: Mask, *, is_source: bool) -> None:
        self.world = world
        self.is_source = is_source
        self.outcome = Outcome()
        self.entry_mask = entry_mask
        self.mask = entry_mask  # the lanes that execute the op
        self.iteration: tuple[int, ...] = ()
        self.op_numbers: dict[int, int] = {}
        self.executed = 0
        self.poison_may_be_undef = FALSE  # a proof takes the target's undef for poison
        self._made: Counter[Site] = Counter()

    def enter_lane(self, lane: int) -> None:
        self.lane, self.element, self.guard = lane, None, self.mask[lane]

    def enter_first_lane(self) -> None:
        """The first that may be active, which speaks for an op that runs in all lanes at once."""
        self.enter_lane(possible_lanes(self.mask)[0])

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
        return self.world.width_of(self.element_type)

    @property
    def result_format(self) -> FloatFormat:
        type = self.element_type
        self.world.width_of(type)
        assert isinstance(type, FloatFormat)
        return type

    def reading(self, switch: Switch) -> bool:
        return self.world.reading(switch)

    def assume(self, assumption: Assumption, when: Term = TRUE) -> None:
        """Note that the verdict rests on a reading, unless the case plainly cannot arise."""
        if (when & self.guard) is not FALSE:
            self.world.assumptions[assumption] = None

    def doubt(self, reason: str) -> None:
        """Note an approximation, to be given as the reason if the verdict is `unknown`."""
        self.outcome.doubts[reason] = None

    def undefined_if(self, condition: Term, why: str) -> None:
        outcome = self.outcome
        condition = condition & self.guard & ~outcome.cut_off & ~outcome.stopped
        if condition is not FALSE:
            outcome.hazards.append(Hazard(condition, why, self.op, self.lane, len(outcome.steps)))

    def cut_off(self, condition: Term) -> None:
        """The run would go past the bound, unless it has stopped."""
        self.outcome.cut_off |= condition & ~self.outcome.stopped

    def undefined_unless_poison(self, condition: Term, poison: Term, why: str) -> None:
        """UB of a value, which poison is spared. An undef is not, whatever it is taken for."""
        self.undefined_if(ite(poison, self.poison_may_be_undef, condition), why)

    def choose(
        self,
        kind: str,
        width: int,
        *subject: Term,
        ours: bool = False,
        options: Sequence[Term] = (),
    ) -> Term:
        """Any bits: ours to pick in the source or if `ours`, else the adversary's."""
        side = "src" if self.is_source else "tgt"
        place = ".".join(map(str, (side, self.op_numbers[id(self.op)], *self.iteration, kind)))
        site = self.world.site(place, self.lane, self.element)
        self._made[site] += 1
        site = site.part(self._made[site])
        if ours or self.is_source:
            chosen, record = variable(str(site), width, is_input=False), self.outcome.own_choices
        else:
            chosen, record = self.world.free(site, width, Role.CHOICE), self.outcome.choices
        record.append(Choice(chosen, kind, site, subject, tuple(options)))
        return chosen

    def either(self, kind: str, *subject: Term) -> Term:
        return self.choose(kind, 1, *subject).bit(0)

    def any_result(self, kind: str, poison: Term = FALSE) -> Value:
        """A value of the result's type, each scalar of which is a choice."""

        def element(type: Type, site: Site) -> Scalar:
            self.element = site.element
            return self.world.scalar(type, self.choose(kind, self.world.width_of(type)), poison)

        value = self.world.build(self.result_type, element, Site(""))
        self.element = None
        return value

    def pick(self, kind: str, options: Sequence[Term], *, ours: bool = False) -> Term:
        """One of the options. The first is the plain one, which counterexamples prefer."""
        if ours or self.is_source:  # the target's keep their numbers, to mean the same in a replay
            options = list(dict.fromkeys(options))
        if len(options) == 1:
            return options[0]
        width = (len(options) - 1).bit_length()
        index = self.choose(kind, width, *options, ours=ours, options=options)
        picked = options[0]
        for number, option in enumerate(options[1:], 1):
            picked = ite(index.eq(number), option, picked)
        return picked

    def unsettled(self, name: str, width: int, *arguments: Term, why: str) -> Term:
        """A value that no spec gives. Proofs hold for any function, refutations for any value."""
        self.doubt(why)
        if self.world.replaying:
            return self.choose(name, width, *arguments, ours=True)
        return call(Symbol(f"{name} {[str(a.sort) for a in arguments]} {width}"), width, *arguments)

    def unsettled_whether(self, name: str, *arguments: Term, why: str) -> Term:
        return self.unsettled(name, 1, *arguments, why=why).bit(0)
