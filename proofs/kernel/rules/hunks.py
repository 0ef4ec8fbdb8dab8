"""Proving a large pair by the few ops in which its sides differ.

A hunk is a run of pure ops in each side. Outside the hunks the sides must be the same, op for op.
Each hunk becomes a small pair, a lemma, whose arguments are the values that it takes in and whose
results are those that later ops use. Every op that is admitted here keeps refinement: given
operands that refine, it gives results that refine. So if all lemmas hold, the target refines.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from proofs.kernel.rules.lines import Lines, are_alike, is_exact_integer_op, keeps_refinement
from proofs.kernel.verdict import Judgement
from rewrites.claim import Pair, Verdict
from semantics.execution.registry import Registry
from semantics.execution.settings import ExecutionSettings
from semantics.execution.support import check_interface, check_support
from semantics.floats.formats import FloatFormat
from semantics.ir import Block, Function, Op, Program, Variable
from semantics.ir.types import IntType
from semantics.readings import Switch

BY_HUNKS = "the ops that differ"
_PLACEHOLDER = Variable(1 << 62, IntType(1), "%placeholder")  # so that a lemma has a result


class Hunk(NamedTuple):
    source: range  # positions in `Lines.ops`
    target: range


class Difference:
    """Two sides that are fit to be compared by hunks, if `is_admitted`."""

    def __init__(self, pair: Pair, registry: Registry) -> None:
        check_support(pair.source, registry)
        check_support(pair.target, registry)
        check_interface(pair.source, pair.target)
        old, new = pair.source.entry, pair.target.entry
        self._entry = old
        self.source, self.target = Lines(old, registry), Lines(new, registry)
        self.is_admitted = (
            replace(pair.target, entry=replace(new, name=old.name, body=old.body)) == pair.source
            and not any(callee.body for callee in pair.source.callees.values())
            and all(keeps_refinement(op, registry) for op in self.source.ops)
        )

    def judge(
        self,
        hunks: Sequence[Hunk],
        depth: int,
        settings: ExecutionSettings,
        judge: Callable[[Pair, ExecutionSettings], Judgement],
    ) -> Judgement | None:
        """`proved` if every lemma is. Whether the source is vacuous is a question apart."""
        lemmas = self.lemmas(hunks, depth)
        # Under this switch poison / 0 is defined and 1 / 0 is not, so refinement is not kept.
        if lemmas is None or Switch.POISON_DIVISION in settings.switches:
            return None
        # Later ops may read the bits of a NaN, and may magnify a small error. Earlier ones may
        # make poison, even if no argument is.
        switches = settings.switches - {Switch.NANS_EQUAL, Switch.DEFINED_INPUTS}
        exact = replace(settings, switches=switches, tolerance=None)
        judgements = []
        for lemma in lemmas:
            judgements.append(judged := judge(lemma, exact))
            if judged.verdict is not Verdict.PROVED:
                return Judgement(Verdict.UNKNOWN, cause=judged.cause)
        strategies = ", ".join(dict.fromkeys(judged.strategy for judged in judgements))
        assumptions = dict.fromkeys(each for judged in judgements for each in judged.assumptions)
        strategy = f"{strategies} on {BY_HUNKS}" if strategies else BY_HUNKS
        return Judgement(Verdict.PROVED, strategy, assumptions=tuple(assumptions))

    def lemmas(self, hunks: Sequence[Hunk], depth: int) -> list[Pair] | None:
        """None if the hunks do not account for the difference."""
        if (linked := self._links(hunks)) is None:
            return None
        lemmas = [
            self._lemma(h, outputs, linked[0], depth)
            for h, outputs in zip(hunks, linked[1], strict=True)
        ]
        return [lemma for lemma in lemmas if lemma] if all(lemmas) else None

    def _links(
        self, hunks: Sequence[Hunk]
    ) -> tuple[dict[int, Variable], list[list[tuple[Variable, Variable]]]] | None:
        """The source's value that each of the target's refines, and what each hunk must show."""
        source, target = self.source, self.target
        owners = [
            source.owners([h.source for h in hunks]),
            target.owners([h.target for h in hunks]),
        ]
        if owners[0] is None or owners[1] is None or not self.is_admitted:
            return None
        refined: dict[int, Variable] = {}
        outputs: list[list[tuple[Variable, Variable]]] = [[] for _ in hunks]
        ends = Hunk(range(len(source.ops), 0), range(len(target.ops), 0))
        at = Hunk(range(0), range(0))
        for hunk in (*hunks, ends):
            mine = source.ops[at.source.stop : hunk.source.start]
            theirs = target.ops[at.target.stop : hunk.target.start]
            if len(mine) != len(theirs) or not all(map(are_alike, mine, theirs)):
                return None
            for old, new in zip(mine, theirs, strict=True):
                for s, t in zip(old.operands, new.operands, strict=True):
                    if refined.get(t.id) == s or source.has_same_constant(s, target, t):
                        continue
                    owner = max(owners[0].get(s.id, -1), owners[1].get(t.id, -1))
                    if owner < 0:
                        return None
                    outputs[owner].append((s, t))
                    if owners[1].get(t.id) == owner:
                        refined.setdefault(t.id, s)
                refined |= {t.id: s for s, t in zip(old.results, new.results, strict=True)}
            at = hunk
        return refined, [list(dict.fromkeys(each)) for each in outputs]

    def _lemma(
        self,
        hunk: Hunk,
        outputs: Sequence[tuple[Variable, Variable]],
        refined: dict[int, Variable],
        depth: int,
    ) -> Pair | None:
        source, target = self.source, self.target
        mine, theirs = [source.ops[n] for n in hunk.source], [target.ops[n] for n in hunk.target]
        mine.append(self._return([s for s, _ in outputs]))
        theirs.append(self._return([t for _, t in outputs]))
        taken = _taken_in(theirs)
        theirs = [target.constants[t.id] for t in taken if t.id in target.constants] + theirs
        taken = [t for t in taken if t.id not in target.constants]
        if any(t.id not in refined or target.positions[t.id] >= hunk.target.start for t in taken):
            return None
        given = {t.id: refined[t.id] for t in taken}
        inputs = list(dict.fromkeys([*_taken_in(mine), *given.values()]))
        if any(source.positions.get(s.id, -1) >= hunk.source.start for s in inputs):
            return None
        # Under these flags ops merge with their neighbours, so no float may cross a hunk's edge.
        crossing = (*inputs, *(s for s, _ in outputs))
        if (source.merges_ops or target.merges_ops) and any(map(_is_float, crossing)):
            return None

        def renamed(values: Sequence[Variable]) -> tuple[Variable, ...]:
            return tuple(given.get(t.id) or replace(t, id=-1 - t.id) for t in values)

        theirs = [
            replace(op, operands=renamed(op.operands), results=renamed(op.results)) for op in theirs
        ]
        context = self._context(inputs, depth)
        arguments = (*_taken_in([*context, self._return(inputs)]), _PLACEHOLDER)
        old, new = (self._program(arguments, [*context, *ops]) for ops in (mine, theirs))
        return Pair(old, new)

    def _context(self, values: Sequence[Variable], depth: int) -> list[Op]:
        """Ops that compute these values. They make no choice, so a lemma may run them again."""
        source = self.source
        ops: dict[tuple[int, int], Op] = {}  # the keys sort constants first, then as written
        for level in range(depth + 1):
            ops |= {(-1, v.id): source.constants[v.id] for v in values if v.id in source.constants}
            places = {source.positions[v.id] for v in values if v.id in source.positions}
            found = {
                (n, 0): source.ops[n]
                for n in places
                if level < depth and is_exact_integer_op(source.ops[n])
            }
            ops |= found
            values = [value for op in found.values() for value in op.operands]
        return [ops[key] for key in sorted(ops)]

    def _return(self, values: Sequence[Variable]) -> Op:
        return Op("func.return", tuple(values), (), {}, self._entry.location)

    def _program(self, arguments: tuple[Variable, ...], ops: Sequence[Op]) -> Program:
        end = self._return([*ops[-1].operands, _PLACEHOLDER])
        return Program(with_body(self._entry, Block(arguments, (*ops[:-1], end))))


def with_body(function: Function, block: Block) -> Function:
    """The function with the signature that this block implies, and no attributes on its values."""
    results = block.ops[-1].operands
    return replace(
        function,
        argument_types=tuple(value.type for value in block.arguments),
        result_types=tuple(value.type for value in results),
        argument_attributes=({},) * len(block.arguments),
        result_attributes=({},) * len(results),
        body=(block,),
    )


def _taken_in(ops: Sequence[Op]) -> list[Variable]:
    defined = {value.id for op in ops for value in op.results}
    return list(dict.fromkeys(v for op in ops for v in op.operands if v.id not in defined))


def _is_float(value: Variable) -> bool:
    return isinstance(getattr(value.type, "element", value.type), FloatFormat)
