"""Facts that may hold at the head of a loop. The kernel checks those that are used."""

from collections.abc import Iterator
from itertools import permutations

from proofs.kernel.rules.induction import Group
from semantics.execution.conjecture import Slot
from semantics.execution.cuts import CutLoop
from semantics.terms import Term
from semantics.values import Float, Int

MAX_BOUNDS = 12

# A fact, after a key that stays the same when the pair runs again under another conjecture.
Keyed = tuple[object, Term]


def candidate_facts(group: Group, *, with_arithmetic: bool) -> Iterator[Keyed]:
    """Without arithmetic, just enough for loops that compute alike."""
    scalars = _scalars(group)
    facts: list[Keyed] = [((slot, "defined"), ~head.poison) for slot, head in scalars.items()]
    for counter, loop in _counters(group).items():
        facts += _about_counter(counter, _bits(group.head[counter]), *map(_bits, loop.form.bounds))
    facts += _arithmetic_facts(group) if with_arithmetic else ()
    return ((key, fact) for key, fact in facts if group.is_about_this_loop(fact))


def has_arithmetic_facts(group: Group) -> bool:
    return any(_arithmetic_facts(group))


def _scalars(group: Group) -> dict[Slot, Int | Float]:
    heads = {slot: group.head[slot] for slot in group.free}
    return {slot: head for slot, head in heads.items() if isinstance(head, Int | Float)}


def _counters(group: Group) -> dict[Slot, CutLoop]:
    return {next(iter(loop.kinds)): loop for loop in group.loops if loop.is_counted}


def _arithmetic_facts(group: Group) -> Iterator[Keyed]:
    scalars, counters = _scalars(group), _counters(group)
    for slot, head in scalars.items():
        if slot not in counters:  # a counter's bounds say more
            yield from _about_one(group, slot, head)
    for (a, first), (b, second) in permutations(scalars.items(), 2):
        yield (a, b, "defined"), first.poison | ~second.poison
        if isinstance(first, Int) and isinstance(second, Int):
            yield from _about_two(group, a, b)


def _bits(value: object) -> Term:
    assert isinstance(value, Int | Float)
    return value.bits


def _about_counter(slot: Slot, counter: Term, lower: Term, upper: Term, step: Term) -> list[Keyed]:
    facts = {"from": counter.sge(lower), "from, unsigned": counter.uge(lower)}
    if step is step.like(1):
        facts["to"] = counter.sle(upper) | counter.eq(lower)
    elif step.is_constant:
        facts["in steps"] = (counter - lower).urem(step).eq(0) | counter.sge(upper)
    return [((slot, name), fact) for name, fact in facts.items()]


def _about_one(group: Group, slot: Slot, head: Int | Float) -> Iterator[Keyed]:
    bits, start = head.bits, _bits(group.entry.state[slot])
    yield (slot, "constant"), bits.eq(start)
    if isinstance(head, Float):
        return
    yield (slot, "grows"), bits.sge(start)
    yield (slot, "shrinks"), bits.sle(start)
    context = [value for loop in group.loops for value in loop.context]
    bounds = {
        v.bits: n for n, v in enumerate(context) if isinstance(v, Int) and v.width == bits.width
    }
    for bound, number in list(bounds.items())[:MAX_BOUNDS]:
        yield (slot, "at most", number), bits.sle(bound) | bits.eq(start)
        yield (slot, "at least", number), bits.sge(bound) | bits.eq(start)


def _about_two(group: Group, a: Slot, b: Slot) -> Iterator[Keyed]:
    x, y = _bits(group.head[a]), _bits(group.head[b])
    if x.width < y.width:
        yield (a, b, "extended"), x.resized(y.width, signed=True).eq(y)
        yield (a, b, "truncated"), x.eq(y.resized(x.width))
    elif x.width == y.width and a < b:
        steps = _increment(group, a), _increment(group, b)
        moved = x - _bits(group.entry.state[a]), y - _bits(group.entry.state[b])
        if steps[0] is not None and steps[1] is not None and steps[0] is not steps[1]:
            yield (a, b, "in proportion"), (moved[0] * steps[1]).eq(moved[1] * steps[0])
        else:
            yield (a, b, "in parallel"), moved[0].eq(moved[1])


def _increment(group: Group, slot: Slot) -> Term | None:
    """What a trip plainly adds to the slot."""
    head = _bits(group.head[slot])
    for visit in group.repeats:
        after = _bits(visit.state[slot])
        after = after.args[2] if after.op == "ite" else after  # a counter that cannot overflow
        if after.op == "bvadd" and head in after.args:
            return after.args[after.args[0] is head]
        if after.op == "bvsub" and after.args[0] is head:
            return -after.args[1]
    return None
