"""A float sum or product whose order is open.

There are too many orders to list. So a proof gives the target an unknown one and lets the source
take the target's, and a refutation needs inputs on which the source's order cannot matter.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import combinations, islice
from math import prod
from typing import TypeAlias

from semantics.execution.run import Run
from semantics.execution.world import World
from semantics.floats.fastmath import straying
from semantics.readings import Assumption
from semantics.terms import FALSE, Term, all_of, fp, ite
from semantics.values import Mask

ANY_ORDER = Assumption("reduction-order", "A subgroup reduces floats in any order.")
MAX_LISTED = 4

Combine: TypeAlias = Callable[[Term, Term], Term]


def in_any_order(run: Run, kind: str, numbers: Sequence[Term], mask: Mask) -> Term:
    run.assume(ANY_ORDER)
    world, format = run.world, numbers[0].format
    combine: Combine = fp.add if kind == "add" else fp.multiply
    neutral = format.sign_mask if kind == "add" else format.encode(1)
    lanes = list(zip(mask, numbers, strict=True))
    present = [ite(guard, number, neutral) for guard, number in lanes]
    if len(present) <= 2:
        return reduce(combine, present)
    run.doubt("the order of a float reduction is open")
    orders = world.orders.setdefault((kind, format, run.lane, len(present)), {})
    if not run.is_source:
        order = _adversary(run, combine)
        orders.setdefault(tuple(present), []).append(order)
        total = order(present)
        world.reduced[total] = (f"fp.{kind}", tuple(present))
        return total
    in_turn = reduce(combine, present)
    if not world.replaying:
        if same := orders.get(tuple(present)):
            same.append(same.pop(0))  # the n-th such reduction tries the target's n-th first
            return run.pick("order", [order(present) for order in (same[-1], *same)])
        options = [order(present) for alike in islice(orders.values(), 8) for order in alike]
        trees = _trees_over(numbers, f"fp.{kind}", world)
        options += [ite(all_of(mask), tree, in_turn) for tree in trees]
        return run.pick("order", [in_turn, *options])
    active = [number for guard, number in lanes if guard is not FALSE]
    if not active or _order_cannot_matter(kind, present):
        return in_turn
    if len(active) <= MAX_LISTED and all(guard.is_constant for guard in mask):
        return run.pick("order", list(_every_tree(combine, active)))
    return fp.from_bits(run.choose("reduced", format.width), format)


def _adversary(run: Run, combine: Combine) -> Callable[[Sequence[Term]], Term]:
    """The target's order: one of three that a replay can follow, or in a proof any other."""
    token, is_replay = run.choose("order", 2), run.world.replaying

    def order(numbers: Sequence[Term]) -> Term:
        level = list(numbers)
        while len(level) > 1:
            level = list(map(combine, level[::2], level[1::2]))
        in_line = ite(token.bit(0), reduce(combine, numbers[::-1]), reduce(combine, numbers))
        known = ite(token.bit(1), level[0], in_line)
        if is_replay:
            return known
        format = known.format
        strays, other = straying(f"order {token.payload}", format.width, numbers)
        return ite(strays, fp.from_bits(other, format), known)

    return order


def _trees_over(leaves: Sequence[Term], op: str, world: World) -> Iterator[Term]:
    """The target's terms that join each leaf exactly once, by the op and by reductions with it."""
    wanted = sorted(leaf.serial for leaf in leaves)
    covered = {leaf: [leaf.serial] for leaf in leaves}
    for term in world.target_terms():
        joins, parts = world.reduced.get(term, (term.op, term.args))
        rounds_alike = term in world.reduced or term.payload is fp.NEAREST
        if joins != op or not rounds_alike or term in covered:
            continue
        if all(part in covered for part in parts):
            joined = sorted(serial for part in parts for serial in covered[part])
            if len(joined) <= len(wanted):
                covered[term] = joined
            if joined == wanted:
                yield term


def _every_tree(combine: Combine, numbers: Sequence[Term]) -> Iterator[Term]:
    if len(numbers) == 1:
        yield numbers[0]
    for i, j in combinations(range(len(numbers)), 2):
        rest = [number for k, number in enumerate(numbers) if k not in (i, j)]
        yield from _every_tree(combine, [combine(numbers[i], numbers[j]), *rest])


def _order_cannot_matter(kind: str, numbers: Sequence[Term]) -> bool:
    """Whether some number is NaN, or all are constants of which no subset rounds or overflows."""
    format = numbers[0].format
    if not all(number.is_constant for number in numbers):
        return False
    if not all(format.is_finite(number.payload) for number in numbers):
        return any(format.is_nan(number.payload) for number in numbers)
    parts = []  # each nonzero magnitude as an odd number and an exponent
    for significand, exponent in (format.decode(number.payload) for number in numbers):
        if significand:
            zeros = (significand & -significand).bit_length() - 1
            parts.append((abs(significand) >> zeros, exponent + zeros))
    if kind == "add":
        low = min((exponent for _, exponent in parts), default=0)
        bits, high = sum(odd << (exponent - low) for odd, exponent in parts).bit_length(), low
    else:
        low, high = (sum(pick(exponent, 0) for _, exponent in parts) for pick in (min, max))
        bits = prod(odd for odd, _ in parts).bit_length()
    is_in_range = (
        format.min_exponent - format.mantissa_bits <= low and high + bits <= format.bias + 1
    )
    return bits <= format.precision and is_in_range
