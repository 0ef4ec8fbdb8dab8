"""A float sum or product whose order is open.

There are too many orders to list, so each polarity has its own stand-in for them:

| Polarity | For a proof | For a refutation |
|---|---|---|
| over | An uninterpreted function of the operands | Any value, unless the orders can be listed |
| under | Any term that is recognisably one order | One of three known orders |
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial, reduce
from itertools import combinations
from math import prod
from typing import TypeAlias

from semantics.execution.run import Run
from semantics.execution.settings import Goal, Polarity
from semantics.floats.relaxing import deviation
from semantics.readings import Assumption
from semantics.terms import FALSE, Term, all_of, fp, ite
from semantics.values import Mask

ANY_ORDER = Assumption("reduction-order", "A subgroup reduces floats in any order.")
MAX_LISTED = 4
MAX_BORROWED = 32

Combine: TypeAlias = Callable[[Term, Term], Term]
_COMBINE: dict[str, Combine] = {"add": fp.add, "mul": fp.multiply}


def in_any_order(run: Run, kind: str, numbers: Sequence[Term], mask: Mask) -> Term:
    run.assume(ANY_ORDER)
    format, combine = numbers[0].format, _COMBINE[kind]
    present = _present(kind, numbers, mask)
    if len(present) <= 2:
        return reduce(combine, present)
    run.approximates("the order of a float reduction is open")
    match run.goal, run.polarity:
        case Goal.PROOF, Polarity.OVER:
            token = run.choose("order", 2)
            return _Order(kind, f"order of {kind} {token.payload}", token).of(present)
        case Goal.PROOF, Polarity.UNDER:
            witnesses = partial(_orders_among, kind)
            total = run.choose("total", format.width, *numbers, *mask, witnesses=witnesses)
            return fp.from_bits(total, format)
        case Goal.REFUTATION, Polarity.UNDER:
            return _in_known_order(combine, run.choose("order", 2), present)
    active = [number for guard, number in zip(mask, numbers, strict=True) if guard is not FALSE]
    if not active or _order_cannot_matter(kind, present):
        return reduce(combine, present)
    if len(active) <= MAX_LISTED and all(guard.is_constant for guard in mask):
        return run.pick("order", list(_every_tree(combine, active)))
    return fp.from_bits(run.choose("reduced", format.width), format)


def _present(kind: str, numbers: Sequence[Term], mask: Sequence[Term]) -> list[Term]:
    """The numbers, with the neutral one in each inactive lane."""
    format = numbers[0].format
    neutral = format.sign_mask if kind == "add" else format.encode(1)
    return [ite(guard, number, neutral) for guard, number in zip(mask, numbers, strict=True)]


def _in_known_order(combine: Combine, token: Term, numbers: Sequence[Term]) -> Term:
    """Left to right, right to left, or as a balanced tree."""
    level = list(numbers)
    while len(level) > 1:
        level = [reduce(combine, level[n : n + 2]) for n in range(0, len(level), 2)]
    in_line = ite(token.bit(0), reduce(combine, numbers[::-1]), reduce(combine, numbers))
    return ite(token.bit(1), level[0], in_line)


@dataclass(frozen=True)
class _Order:
    """Some one order: a known one, which a replay can follow, or an uninterpreted function."""

    kind: str
    label: str
    token: Term

    def of(self, numbers: Sequence[Term]) -> Term:
        known = _in_known_order(_COMBINE[self.kind], self.token, numbers)
        deviates, other = deviation(self.label, known.format.width, [self.token, *numbers])
        return ite(deviates, fp.from_bits(other, known.format), known)


@lru_cache(maxsize=1024)
def _as_order(kind: str, term: Term) -> tuple[_Order, tuple[Term, ...]] | None:
    """The order and its operands, if the term is what `_Order.of` builds."""
    (function,) = term.args[1].args
    if not function.payload.name.startswith(f"order of {kind} "):
        return None
    order, operands = _Order(kind, function.payload.name, function.args[0]), function.args[1:]
    return (order, operands) if order.of(operands) is term else None


def _is_call(number: Term) -> bool:
    return number.op == "from_bits" and number.args[0].op == "call"


def _orders_among(kind: str, subject: Sequence[Term], terms: Sequence[Term]) -> list[Term]:
    """The bits of the total in each order that can be read off the terms, then left to right."""
    numbers, mask = subject[: len(subject) // 2], subject[len(subject) // 2 :]
    present = tuple(_present(kind, numbers, mask))
    in_turn = reduce(_COMBINE[kind], present)
    op = f"fp.{kind}"
    terms = [t for t in terms if t.op == op or (t.op == "ite" and _is_call(t.args[1]))]
    found = {t: order for t in terms if t.op == "ite" and (order := _as_order(kind, t))}
    totals = [term for term, (_, operands) in found.items() if operands == present]
    if not totals:
        signature = len(present), in_turn.sort
        alike = [order for t, (order, xs) in found.items() if (len(xs), t.sort) == signature]
        totals = [order.of(present) for order in alike[:MAX_BORROWED]]
    nested = {term: operands for term, (_, operands) in found.items()}
    totals += _trees_over(present, op, terms, nested)
    totals += (ite(all_of(mask), t, in_turn) for t in _trees_over(numbers, op, terms, nested))
    return [fp.to_bits(total) for total in dict.fromkeys([*totals, in_turn])]


def _trees_over(
    leaves: Sequence[Term], op: str, terms: Sequence[Term], nested: dict[Term, tuple[Term, ...]]
) -> Iterator[Term]:
    """The terms that join each leaf exactly once, by the op and by nested reductions with it."""
    wanted = sorted(leaf.serial for leaf in leaves)
    covered = {leaf: [leaf.serial] for leaf in leaves}
    for term in terms:
        parts = nested.get(term, term.args)
        if parts[0] not in covered or term in covered:
            continue
        joins = term in nested or (term.op == op and term.payload is fp.NEAREST)
        if joins and all(part in covered for part in parts):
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
