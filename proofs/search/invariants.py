"""Finding invariants for the kernel's rule of induction, in the manner of Houdini.

It starts from every candidate. Each model of a failed attempt is a visit to a loop's head at which
some candidates are false, and those are dropped. It gives up at a model that drops none.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import chain, combinations, islice

from proofs.kernel.answers import Sat, Undecided, Unsat
from proofs.kernel.quantifiers import Guess, instantiation
from proofs.kernel.rules.induction import Facts, Group, Induction, cut_loops
from proofs.search.effort import Effort
from proofs.search.facts import candidate_facts, has_arithmetic_facts
from proofs.search.guesses import guesses
from rewrites.claim import Pair
from semantics.errors import Unsupported
from semantics.execution.conjecture import Cuts, NoInduction, Slot
from semantics.execution.cuts import CutLoop, LoopForm, Visit, terms_of
from semantics.execution.settings import ExecutionSettings
from semantics.memory.carried import Contents
from semantics.terms import FALSE, Model, Term
from semantics.terms.traversal import under_model

FROM_TRIPS = (0, 2, 5)  # a pass may have unrolled or removed a loop that is shorter than one
MAX_PAIRINGS = 4
MAX_WAYS = 50
MAX_LOOPS = 32

InStep = list[tuple[int, int]]


def prove_by_induction(pair: Pair, settings: ExecutionSettings, effort: Effort) -> Induction | None:
    """An induction that the kernel has accepted, if one is found in time."""
    if settings.subgroup_size is not None:
        return None
    with suppress(Undecided, Unsupported):
        for cuts, in_step in _pairings(pair, settings, effort):
            with suppress(NoInduction):
                plain = _Houdini(pair, replace(settings, cuts=cuts), in_step, with_arithmetic=False)
                if found := plain.run(effort):
                    return found
                if plain.has_more_facts:
                    richer = _Houdini(pair, plain.settings, in_step, with_arithmetic=True)
                    if found := richer.run(effort):
                        return found
    return None


def _pairings(
    pair: Pair, settings: ExecutionSettings, effort: Effort
) -> Iterator[tuple[Cuts, InStep]]:
    """Ways to put the loops in step: first all of them, then all those of the side with fewer."""

    @cache
    def refined(from_trips: int) -> Cuts:
        return _with_unchanged_slots(pair, settings, Cuts(from_trips), found[from_trips], effort)

    found: dict[int, list[CutLoop]] = {}
    uneven: list[tuple[int, InStep]] = []
    counts = set()
    for from_trips in FROM_TRIPS:
        with suppress(NoInduction):
            old, new = _cut_loops(pair, settings, Cuts(from_trips), effort)
            if (len(old), len(new)) in counts or not 0 < len(old) + len(new) <= MAX_LOOPS:
                continue
            counts.add((len(old), len(new)))
            found[from_trips] = [*old, *new]
            ways = (w for w in islice(_ways(old, new), MAX_WAYS) if _may_keep_step(old, new, w))
            if len(old) == len(new):
                yield from ((refined(from_trips), each) for each in ways)
            else:
                uneven += [(from_trips, each) for each in ways]
            trips = (loop.form.trips for loop in found[from_trips])
            if all(count is None or count >= FROM_TRIPS[-1] for count in trips):
                break
    for from_trips, in_step in uneven[:MAX_PAIRINGS]:
        with suppress(NoInduction):
            yield refined(from_trips), in_step


def _cut_loops(
    pair: Pair, settings: ExecutionSettings, cuts: Cuts, effort: Effort
) -> tuple[list[CutLoop], list[CutLoop]]:
    effort.deadline.check()
    return cut_loops(pair, replace(settings, cuts=cuts))


def _may_keep_step(old: Sequence[CutLoop], new: Sequence[CutLoop], in_step: InStep) -> bool:
    return not any(_differ_in_trips(old[a].form, new[b].form) for a, b in in_step)


def _differ_in_trips(a: LoopForm, b: LoopForm) -> bool:
    """By their counts, or because they cross the same range in steps of different sizes."""
    if a.trips is not None and b.trips is not None:
        return a.trips != b.trips
    if not (a.bounds and b.bounds and a.bounds[:2] == b.bounds[:2]):
        return False
    steps = {terms_of(form.bounds[2])[0] for form in (a, b)}
    return len(steps) > 1 and all(step.is_constant for step in steps)


def _with_unchanged_slots(
    pair: Pair, settings: ExecutionSettings, cuts: Cuts, loops: list[CutLoop], effort: Effort
) -> Cuts:
    """Those that a trip plainly hands on as it got them. Each round sees through one more loop."""
    while not (found := {s for loop in loops for s in _unchanged_in(loop)}) <= cuts.unchanged:
        cuts = replace(cuts, unchanged=cuts.unchanged | found)
        loops = [*chain(*_cut_loops(pair, settings, cuts, effort))]
    return cuts


def _unchanged_in(loop: CutLoop) -> Iterator[Slot]:
    for slot, head in loop.head.items():
        after = (visit.state[slot] for visit in loop.repeats)
        if all(m.condition is FALSE for value in after for m in head.mismatches(value, False)):
            yield slot


def _ways(old: Sequence[CutLoop], new: Sequence[CutLoop]) -> Iterator[InStep]:
    more, fewer = (old, new) if len(old) > len(new) else (new, old)
    quiet = [
        number
        for number, loop in enumerate(more)
        if loop.is_counted and not loop.is_observed
        if not any(
            a.writes and a.where and not a.where.buffer.is_local for a in loop.shared_accesses
        )
    ]
    for alone in combinations(quiet, len(more) - len(fewer)):
        kept = [n for n in range(len(more)) if n not in alone]
        yield [(n, k) if more is old else (k, n) for k, n in enumerate(kept)]


class _Houdini:
    def __init__(
        self, pair: Pair, settings: ExecutionSettings, in_step: InStep, *, with_arithmetic: bool
    ) -> None:
        self._pair, self.settings, self._in_step = pair, settings, in_step
        self._with_arithmetic = with_arithmetic
        self.has_more_facts = False  # once it has failed: whether arithmetic would add some
        self._unequal: set[tuple[Slot, Slot]] = set()
        self._false: set[tuple[int, object]] = set()  # facts, by their group and their key

    def run(self, effort: Effort) -> Induction | None:
        induction = Induction(self._pair, self.settings, self._in_step)
        while True:
            effort.deadline.check()
            if (cuts := self._cuts(induction)) != induction.settings.cuts:
                induction = Induction(self._pair, replace(self.settings, cuts=cuts), self._in_step)
            stated = {n: self._facts(n, group) for n, group in enumerate(induction.groups)}
            facts = {number: list(each.values()) for number, each in stated.items()}
            query = induction.query
            guess = _causal_guess(induction, effort)
            answer = effort.on(query).glance(induction.obligation(facts).formula([guess]))
            if not isinstance(answer, Sat):
                answer = induction.attempt(facts, guess, effort.on(query).schedule)
            if isinstance(answer, Unsat):
                return induction
            if not isinstance(answer, Sat):
                raise Undecided(answer.cause, answer.reason)
            before = self._dropped
            self._learn(induction, facts, _truth_under(induction, guess, answer.model))
            if self._dropped == before:
                self.has_more_facts = any(map(has_arithmetic_facts, induction.groups))
                return None

    @property
    def _dropped(self) -> int:
        return len(self._unequal) + len(self._false)

    def _cuts(self, induction: Induction) -> Cuts:
        """Each slot that changes follows the first one that it may still equal."""
        leaders = {}
        for group in induction.groups:
            free: list[Slot] = []
            for slot in group.kinds:
                if leader := next((s for s in free if self._may_equal(group, slot, s)), None):
                    leaders[slot] = leader
                else:
                    free.append(slot)
        return replace(induction.settings.cuts or Cuts(), leaders=leaders)

    def _may_equal(self, group: Group, slot: Slot, leader: Slot) -> bool:
        kinds = group.kinds
        is_memory = isinstance(group.head[slot], Contents)
        if kinds[slot] != kinds[leader] or (is_memory and slot.in_source == leader.in_source):
            return False
        return (slot, leader) not in self._unequal

    def _facts(self, number: int, group: Group) -> dict[object, Term]:
        candidates = candidate_facts(group, with_arithmetic=self._with_arithmetic)
        return {key: fact for key, fact in candidates if (number, key) not in self._false}

    def _learn(self, induction: Induction, facts: Facts, holds: Callable[[Term], bool]) -> None:
        """After an entry that fails, nothing is assumed, so later visits teach nothing."""
        groups = list(enumerate(induction.groups))
        for number, group in groups:
            if holds(group.entry.guard & group.fails_on_entry(facts[number])):
                self._drop(number, group, group.entry, holds)
                return
        for number, group in groups:
            for visit in (visit for visit in group.repeats if holds(visit.guard)):
                self._drop(number, group, visit, holds)

    def _drop(self, number: int, group: Group, visit: Visit, holds: Callable[[Term], bool]) -> None:
        at, state = group.at(visit), visit.state
        facts = self._facts(number, group)
        self._false |= {(number, key) for key, fact in facts.items() if not holds(at(fact))}
        for leader, slot in combinations(group.kinds, 2):
            is_open = self._may_equal(group, slot, leader)
            if is_open and holds(group.differs(slot, state[slot], state[leader])):
                self._unequal.add((slot, leader))


def _causal_guess(induction: Induction, effort: Effort) -> Guess:
    """For each choice, the best guess that the rule allows."""
    query = induction.query
    count, found = len(query.execution.source.universal_choices), dict[Term, Term]()
    for guess in guesses(query, effort.normalise) if count else ():
        if len(found) < count:
            found = {**induction.causal(guess), **found}
    return found


def _truth_under(induction: Induction, guess: Guess, model: Model) -> Callable[[Term], bool]:
    chosen = instantiation(induction.query.execution.source.universal_choices, guess)
    known = under_model(model)
    return lambda term: known(chosen(term)) is not FALSE
