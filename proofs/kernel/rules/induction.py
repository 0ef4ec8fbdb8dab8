"""The rule of induction, which proves a pair with loops for every trip count.

Both sides run with their loops cut open (`semantics/execution/cuts.py`), so each loop makes one
trip from an arbitrary state. A search says which loops run in step, and conjectures an invariant
for each such group: which slots never change, which equal another, and any further facts. The
rewrite is sound if, with the invariant assumed at each head,

    loops in step are entered together and repeat together, after equally many events;
    the invariant holds on entry, and on every back edge;
    the usual query is false: the target has no UB, and the same events, results and memory.

Take any real run, and give each head the state of its latest trip. That is an instance of the
formula, so the run has no first step that breaks one of these conditions.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, product

from proofs.counterexample import Failure
from proofs.kernel.answers import Answer, Solver, Unsat
from proofs.kernel.obligation import Obligation
from proofs.kernel.quantifiers import Guess
from proofs.kernel.refinement import Violation, query_for
from rewrites.claim import Pair
from semantics.execution.conjecture import Cuts, NoInduction, Slot
from semantics.execution.cuts import Carried, CutLoop, Visit, terms_of
from semantics.execution.executor import Execution, execute
from semantics.execution.heads import (
    may_fuse_past_a_fence,
    may_fuse_through_memory,
    reads_a_head,
    tells_poison_apart,
)
from semantics.execution.settings import ExecutionSettings
from semantics.memory.races import unmatched
from semantics.terms import FALSE, TRUE, Term, all_of, any_of
from semantics.terms.traversal import Rewriter, subterms
from semantics.values import EVERY

DOES_A_TRIP_FAIL = "Can one trip of a loop break its invariant, or the refinement?"

Facts = Mapping[int, Sequence[Term]]  # by the number of a group


@dataclass(frozen=True)
class Group:
    """A source loop and a target loop that run in step, or one loop that runs alone."""

    loops: tuple[CutLoop, ...]
    leaders: Mapping[Slot, Slot]
    is_exact: tuple[bool, bool]  # in the target, the source: equal slots must agree on poison too

    @property
    def head(self) -> dict[Slot, Carried]:
        return {slot: value for loop in self.loops for slot, value in loop.head.items()}

    @property
    def kinds(self) -> dict[Slot, str]:
        """Of the slots that may change."""
        return {s: kind for x in self.loops for s, kind in x.kinds.items() if s not in x.unchanged}

    @property
    def free(self) -> list[Slot]:
        """The slots that have an arbitrary value of their own."""
        return [slot for slot in self.kinds if slot not in self.leaders]

    @property
    def entry(self) -> Visit:
        return Visit.of_all([loop.entry for loop in self.loops])

    @property
    def repeats(self) -> list[Visit]:
        return [Visit.of_all(visits) for visits in product(*(loop.repeats for loop in self.loops))]

    def differs(self, slot: Slot, actual: Carried, assumed: Carried) -> Term:
        """If ops are monotone, a source may be taken as more defined, and a target as less."""
        ways = [(actual, assumed), (assumed, actual)]
        ways = ways if self.is_exact[slot.in_source] else ways[:1] if slot.in_source else ways[1:]
        return any_of(m.condition for a, b in ways for m in a.mismatches(b, nans_equal=False))

    def at(self, visit: Visit) -> Rewriter:
        """From a fact about the head to the same fact about the visit."""
        head, state = self.head, visit.state
        pairs = (zip(terms_of(head[s]), terms_of(state[s]), strict=True) for s in self.free)
        return Rewriter({old: new for each in pairs for old, new in each})

    def fails_on_entry(self, facts: Sequence[Term]) -> Term:
        first, last = self.loops[0].entry, self.loops[-1].entry
        return first.guard.ne(last.guard) | self._breaks(self.entry, facts)

    def fails_on_repeat(self, facts: Sequence[Term]) -> Term:
        first, last = self.loops[0].goes_back, self.loops[-1].goes_back
        return first.ne(last) | any_of(self._breaks(visit, facts) for visit in self.repeats)

    def _breaks(self, visit: Visit, facts: Sequence[Term]) -> Term:
        broken = [self.at(visit)(~all_of(facts)), visit.events[0].ne(visit.events[-1])]
        head, changing = self.head, self.kinds
        for slot, actual in visit.state.items():
            if slot not in changing:
                broken.append(self.differs(slot, actual, head[slot]))
            elif slot in self.leaders:
                broken.append(self.differs(slot, actual, visit.state[self.leaders[slot]]))
        return visit.guard & any_of(broken)

    def is_about_this_loop(self, fact: Term) -> bool:
        """It may mention the head, and values that are the same in every trip."""
        values = [*self.head.values(), *(value for loop in self.loops for value in loop.context)]
        known = {term for value in values for term in terms_of(value)}
        return _depends_only_on(fact, known)


def cut_loops(pair: Pair, settings: ExecutionSettings) -> tuple[list[CutLoop], list[CutLoop]]:
    """Of the source and of the target, in the order by which a conjecture numbers them."""
    execution = execute(pair.source, pair.target, settings)
    return execution.source.cut_loops, execution.target.cut_loops


class Induction:
    """One conjecture. Raises NoInduction if the rule does not apply to it."""

    def __init__(
        self, pair: Pair, settings: ExecutionSettings, in_step: Sequence[tuple[int, int]]
    ) -> None:
        if settings.cuts is None or settings.subgroup_size is not None:
            raise NoInduction
        self.pair, self.settings = pair, settings
        self.query = query_for(pair, settings)
        execution = self.query.execution
        self._source, self._target = old, new = execution.source, execution.target
        _require(old.cut_off is FALSE and new.cut_off is FALSE)
        _require(not execution.inputs.layout.has_extent_tensors)
        _require(not may_fuse_through_memory(new))
        _require(not may_fuse_past_a_fence(pair.source, old))
        order = [(-1, -1), *in_step, (len(old.cut_loops), len(new.cut_loops))]
        _require(all(a < c and b < d for (a, b), (c, d) in pairwise(order)))
        self._paired = {old.cut_loops[a]: new.cut_loops[b] for a, b in in_step}
        paired = {*self._paired, *self._paired.values()}
        self._alone = [[x for x in side.cut_loops if x not in paired] for side in (old, new)]
        members = [(x, self._paired[x]) if x in paired else (x,) for x in old.cut_loops]
        members += [(loop,) for loop in self._alone[1]]
        tells = _tells_poison_apart(pair, execution, settings.cuts)
        # An axiom may leave out a run of the source on a value, though not the run on poison.
        is_exact = tells, tells or any(map(reads_a_head, execution.inputs.axioms))
        self.groups = [Group(loops, settings.cuts.leaders, is_exact) for loops in members]
        for group in self.groups:
            _check(group, paired)
        self._proof: Unsat | None = None

    @property
    def proof(self) -> Unsat | None:
        return self._proof

    def is_about(self, pair: Pair, settings: ExecutionSettings) -> bool:
        return self.pair is pair and replace(self.settings, cuts=None) == settings

    def obligation(self, facts: Facts) -> Obligation:
        _require(all(self.groups[n].is_about_this_loop(f) for n in facts for f in facts[n]))
        premise, failures = all_of(self._premises(facts)), list(self._failures(facts))
        query = replace(self.query, premise=premise, violations=failures)
        return Obligation(query, DOES_A_TRIP_FAIL)

    def attempt(self, facts: Facts, guess: Guess, solver: Solver) -> Answer:
        answer = self.obligation(facts).attempt([self.causal(guess)], solver)
        if isinstance(answer, Unsat):
            self._proof = answer
        return answer

    def _premises(self, facts: Facts) -> Iterator[Term]:
        """An invariant, and what is known of the run after it, count only if it held on entry."""
        fails = [group.fails_on_entry(facts.get(n, ())) for n, group in enumerate(self.groups)]
        is_unreal = any_of(fails)
        for axiom in self.query.execution.inputs.axioms:
            if not reads_a_head(axiom):
                yield axiom
            elif not self._may_rest_on_a_choice(axiom):
                yield is_unreal | axiom
        ub, done, held = [each.condition for each in self._source.ub_conditions], 0, TRUE
        for number, group in enumerate(self.groups):
            stated, loop = facts.get(number, ()), group.loops[0]
            holds = ~fails[number]
            if loop in self._source.cut_loops:
                yield ~(held & any_of(ub[done : loop.before.ub_conditions]))
                done, held = loop.before.ub_conditions, held & holds
                holds = held
            yield ~(holds & group.entry.guard) | all_of(stated)
        yield ~(held & any_of(ub[done:]))

    def _may_rest_on_a_choice(self, axiom: Term) -> bool:
        """The source could then fail the axiom, to match any target. A head hides its origins."""
        choices = {choice.variable for choice in self._source.universal_choices}
        if not choices:
            return False
        read, pending = set[Term](), [axiom]
        while more := subterms(pending, read):
            read.update(more)
            pending = [origin for term in more for origin in self._origins.get(term, ())]
        leaves = (term for term in read - self._origins.keys() if term.op in ("variable", "call"))
        return any(leaf in choices or reads_a_head(leaf) for leaf in leaves)

    @cached_property
    def _origins(self) -> Mapping[Term, list[Term]]:
        """For each scalar at a head, what the visits bring it and when they happen."""
        found: dict[Term, list[Term]] = defaultdict(list)
        for group in self.groups:
            for slot, visit in product(group.kinds, (group.entry, *group.repeats)):
                for term in terms_of(group.head[slot]):
                    found[term] += [visit.guard, *terms_of(visit.state[slot])]
        return found

    def _failures(self, facts: Facts) -> Iterator[Violation]:
        """While a lone loop goes round, the other side waits, and so is not compared with it."""
        source_loops, target_loops = (any_of(x.goes_back for x in side) for side in self._alone)
        in_step = ~source_loops & ~target_loops
        for violation in self.query.violations:
            when = ~source_loops if violation.ub else in_step
            yield replace(violation, condition=when & violation.condition)
        for number, group in enumerate(self.groups):
            stated, loop = facts.get(number, ()), group.loops[0]
            when = in_step if loop in self._paired else TRUE
            when &= ~source_loops if loop in self._alone[1] else TRUE
            failures = [when & group.fails_on_entry(stated), when & group.fails_on_repeat(stated)]
            if group.loops[-1].form.dimension and loop in self._paired:
                races = unmatched(*(each.shared_accesses for each in group.loops))
                failures.append(~source_loops & races)
            yield from (Violation(failure, Failure.NEW_UB, lane=0) for failure in failures)

    def causal(self, guess: Guess) -> Guess:
        """A source's choice may copy a target's, but not one made in a loop that is yet to come."""
        theirs, kept = self._target.existential_choices, {}
        for position, choice in enumerate(self._source.universal_choices):
            ahead = (b for a, b in self._paired.items() if a.before.choices > position)
            made = theirs[: min((loop.before.choices for loop in ahead), default=len(theirs))]
            is_single = choice.name.element != EVERY
            known = {c.variable for c in made if not (is_single and c.name.element == EVERY)}
            known.update(subterms(choice.subject) if choice.witnesses else ())
            value = guess.get(choice.variable)
            if value is not None and _depends_only_on(value, known):
                kept[choice.variable] = value
        return kept


def _tells_poison_apart(pair: Pair, execution: Execution, cuts: Cuts) -> bool:
    """A conjecture may hide such an op: two values that stand for one poison seem to be equal."""
    if (bare := Cuts(cuts.from_trips)) != cuts:
        execution = execute(pair.source, pair.target, replace(execution.settings, cuts=bare))
    sides = execution.source, execution.target
    return any(tells_poison_apart(side, execution.inputs.readings) for side in sides)


def _depends_only_on(root: Term, known: Set[Term]) -> bool:
    return all(term.op not in ("variable", "call") for term in subterms([root], known))


def _check(group: Group, paired: Set[CutLoop]) -> None:
    kinds, first, last = group.kinds, group.loops[0], group.loops[-1]
    for slot in kinds.keys() & group.leaders.keys():
        _require(group.leaders[slot] in group.free and kinds[group.leaders[slot]] == kinds[slot])
    if first is last:  # nothing on the other side answers it, so it must end and show nothing
        _require(first.is_counted and not first.is_observed and paired.isdisjoint(first.inner))
    if last.form.dimension and not next(iter(last.kinds)).in_source:
        # The target's iterations go in any order, so the source must be able to take the same.
        _require(first is not last and first.form.dimension == last.form.dimension)


def _require(condition: bool) -> None:
    if not condition:
        raise NoInduction
