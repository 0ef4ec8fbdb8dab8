"""From a confirmed replay to the counterexample that a report shows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

from proofs.counterexample import Counterexample, Difference, Failure, Shown
from proofs.kernel.quantifiers import Guess
from proofs.kernel.refinement import Observation, Query, Violation
from proofs.kernel.replay import Replay
from proofs.search.buffers import MemoryPicture
from proofs.search.guesses import guesses
from rewrites.claim import Pair
from semantics.concrete import Element, KnownFloat, KnownText, Poison
from semantics.execution.outcome import LaneRead, Outcome
from semantics.ir import Location, Op, Variable
from semantics.ir.types import ShapedType
from semantics.terms import Model, Term
from semantics.terms.traversal import Evaluator, subterms, under_model
from semantics.values import Lanes, Mask, Shaped, Tensor, Value


class _Explainer:
    def __init__(self, pair: Pair, query: Query, model: Model, violations: list[Violation]) -> None:
        self._pair = pair
        self._violations = violations
        self._query = query
        self._execution = query.execution
        self._plain = under_model(model)

    def _evaluate(self, term: Term) -> int:
        return int(self._plain(term).payload)

    def counterexample(self) -> Counterexample:
        execution, violation = self._execution, self._violations[0]
        entry, target = self._pair.source.entry, execution.target
        failure, difference, end = violation.failure, None, None
        wrong = violation.observation.memory if violation.observation else None
        memory = MemoryPicture(self._query, entry.body[0].arguments, self._evaluate, wrong)
        if violation.ub:
            op, detail = violation.ub.op, violation.ub.why
            end = violation.ub.steps_before
        elif violation.observation:
            difference, detail = self._difference(violation, violation.observation), ""
            op, variable = self._observer(violation.observation, violation.lane)
            if isinstance(difference.target, Poison):
                failure = Failure.NEW_POISON
            if variable:
                op = self._culprit(op, variable, violation.lane, failure is Failure.NEW_POISON)
            else:
                moment = f"at {op.name}" if violation.observation.event else "on return"
                difference = replace(difference, what=f"{moment}, {memory.difference_name()}")
                op = memory.last_writer() or op
        else:
            op, detail = self._differing_events(violation.lane)
        size = execution.settings.subgroup_size
        lanes = {v.lane for v in self._violations if v.failure is violation.failure}
        return Counterexample(
            failure,
            op.name,
            op.location,
            self.inputs(),
            self._trace(execution.source, len(entry.argument_types)),
            self._trace(target, len(self._pair.target.entry.argument_types), end),
            difference,
            detail,
            size,
            tuple(sorted(lanes)) if size else (),
            memory.buffers(),
        )

    def inputs(self) -> tuple[Shown, ...]:
        entry, execution = self._pair.source.entry, self._execution
        arguments = zip(entry.body[0].arguments, execution.arguments, strict=False)
        return tuple(
            self._shown(v, "", entry.location, lanes, execution.mask) for v, lanes in arguments
        )

    def _trace(self, outcome: Outcome, start: int, end: int | None = None) -> tuple[Shown, ...]:
        return tuple(
            replace(
                self._shown(s.variable, s.op.name, s.op.location, s.values, s.mask, s.iteration),
                read_from=self._read_from(outcome.reads.get(position, ()), s.mask),
            )
            for position, s in enumerate(outcome.steps[start:end], start)
            if any(map(self._evaluate, s.mask))
        )

    def _read_from(self, reads: Sequence[LaneRead], mask: Mask) -> tuple[int | None, ...]:
        return tuple(
            self._evaluate(lane) % len(mask) if self._evaluate(guard & is_in_range) else None
            for (lane, is_in_range), guard in zip(reads, mask, strict=False)
        )

    def _shown(
        self,
        variable: Variable,
        op: str,
        location: Location,
        values: Lanes,
        mask: Mask,
        iteration: tuple[int, ...] = (),
    ) -> Shown:
        active = [
            v if self._evaluate(guard) else None for v, guard in zip(values, mask, strict=True)
        ]
        lanes = tuple(None if value is None else value.known(self._evaluate) for value in active)
        first = next(value for value in active if value is not None)
        shape = None
        if isinstance(first, Shaped) and isinstance(variable.type, ShapedType):
            sizes = self._execution.inputs.layout.sizes_of(first, variable.type)
            shape = tuple(map(self._evaluate, sizes))
        elif isinstance(first, Tensor):
            shape = tuple(map(self._evaluate, first.sizes))
        return Shown(variable.name, str(variable.type), op, location, lanes, shape, iteration)

    def _difference(self, violation: Violation, seen: Observation) -> Difference:
        position = violation.mismatch.element if violation.mismatch else None
        values = [seen.source, seen.target]
        if violation.mismatch and (index := violation.mismatch.index) is not None:
            position, values = 0, [value[index] for value in values if isinstance(value, Tensor)]
        source, target = map(partial(self._element, position), values)
        if isinstance(seen.source, Tensor) and position is not None:
            for at, size in zip(index or (), seen.source.sizes, strict=True):
                position = position * self._evaluate(size) + self._evaluate(at)
        ulps = None
        if isinstance(source, KnownFloat) and isinstance(target, KnownFloat):
            ulps = source.format.ulp_distance(source.bits, target.bits)
        return Difference(seen.what, position, source, target, ulps)

    def _element(self, position: int | None, value: Value) -> Element:
        if isinstance(value, Shaped | Tensor) and position is None:
            sizes = "x".join(str(self._evaluate(size)) for size in value.sizes)
            return Poison() if self._evaluate(value.shapeless) else KnownText(f"shape {sizes}")
        elements = value.known(self._evaluate)
        return elements[position or 0] if elements else KnownText("no element")

    def _observer(self, seen: Observation, lane: int) -> tuple[Op, Variable | None]:
        """The target's op that shows the value, and its operand."""
        returns = self._execution.target.returns
        if seen.memory:
            ran = (op for op, mask in returns if any(map(self._evaluate, mask)))
            return seen.event.op if seen.event else next(ran), None
        op = seen.event.op if seen.event else next(o for o, m in returns if self._evaluate(m[lane]))
        return op, op.operands[min(seen.number, len(op.operands) - 1)]

    def _culprit(self, user: Op, variable: Variable, lane: int, follows_poison: bool) -> Op:
        """The op that computes the variable or, following poison back, that first makes it."""
        steps = self._execution.target.steps
        ran = [n for n, step in enumerate(steps) if self._evaluate(step.mask[lane])]
        # An op that passes a value on, as select does, gives the very object that it was given.
        born = {id(steps[n].values[lane]): n for n in reversed(ran)}
        wanted, before = {variable}, len(steps)
        for number in reversed(ran):
            step = steps[number]
            if number >= before or step.variable not in wanted:
                continue
            if not follows_poison and step.op.name == "builtin.unrealized_conversion_cast":
                user, wanted = step.op, set(step.op.operands)
            elif not follows_poison:
                return step.op if number >= len(self._pair.target.entry.argument_types) else user
            elif self._evaluate(step.values[lane].has_poison()):
                before = born[id(step.values[lane])]
                if before < len(self._pair.target.entry.argument_types):
                    return step.op if before != number else user
                user, wanted = steps[before].op, set(steps[before].op.operands)
        return user

    def _differing_events(self, lane: int) -> tuple[Op, str]:
        def happened(outcome: Outcome) -> list[tuple[Op, str]]:
            events = [e for e in outcome.events if e.lane == lane and self._evaluate(e.guard)]
            return [(event.op, event.kind.removesuffix(" []")) for event in events]

        source, target = happened(self._execution.source), happened(self._execution.target)
        for number, ((mine, expected), (op, got)) in enumerate(zip(source, target, strict=False)):
            if expected != got or len(mine.operands) != len(op.operands):
                return op, f"event {number + 1} is {expected} in the source and {got} in the target"
        op, _ = (target[len(source) :] or source[len(target) :] or target)[0]
        return op, f"the source performs {len(source)} events and the target {len(target)}"


def explain(pair: Pair, replay: Replay, normalise: Callable[[Term], Term]) -> Counterexample:
    """Of the source's choices it shows those that match the target best."""
    query = replay.query
    candidates: list[Guess] = [{}, *(guesses(query, normalise) if replay.rests_on_choices else ())]
    constant = (
        {v: value for v, value in guess.items() if value.is_constant} for guess in candidates
    )
    choices, holding = min(((c, _holding(query, c)) for c in constant), key=lambda c: len(c[1]))
    certain = set(subterms([replay.violated]))
    holding.sort(key=lambda violation: (violation.ub is None, violation.condition not in certain))
    return _Explainer(pair, query, _as_model(choices), holding).counterexample()


def inputs_at(pair: Pair, query: Query, model: Model) -> tuple[Shown, ...]:
    return _Explainer(pair, query, model, []).inputs()


def _as_model(choices: Guess) -> Model:
    return {variable.payload: value.payload for variable, value in choices.items()}


def _holding(query: Query, choices: Guess) -> list[Violation]:
    conditions = Evaluator(*(violation.condition for violation in query.violations))
    return list(compress(query.violations, conditions.of_roots(_as_model(choices))))
