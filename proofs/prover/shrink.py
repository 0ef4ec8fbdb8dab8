"""Making a counterexample's inputs small, round and free of poison, with few lanes active."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from proofs.solvers.answers import Deadline
from semantics.formats import FloatFormat
from semantics.terms import Model, Term
from semantics.world import Leaf, Role

_ORDER = (Role.POISON, Role.ACTIVE, Role.SIZE, Role.CHOICE, Role.NUMBER)
_ROUND = ((0, 0), (1, 0), (2, 0), (-1, 0), (3, 0), (1, -1), (4, 0), (-2, 0), (5, 0), (10, 0))


def shrink(
    model: Model, leaves: Mapping[Term, Leaf], fails: Callable[[Model], bool], deadline: Deadline
) -> Model:
    best = dict(model)

    def attempt(changes: Model) -> bool:
        if deadline.left > 0 and fails(best | changes):
            best.update(changes)
            return True
        return False

    def clear(names: Sequence[str]) -> None:
        """Zero as many as possible, by halves, the later ones first."""
        if names and not attempt(dict.fromkeys(names, 0)) and len(names) > 1:
            clear(names[len(names) // 2 :])
            clear(names[: len(names) // 2])

    before: Model = {}
    while before != best and deadline.left > 0:
        before = dict(best)
        for role in _ORDER:
            terms = [term for term, leaf in leaves.items() if leaf.role is role]
            clear([term.payload for term in terms if best.get(term.payload)])
            alike: dict[tuple[int, int], list[Term]] = {}
            for term in terms:
                if best.get(term.payload) and term.width > 1:
                    alike.setdefault((best[term.payload], term.width), []).append(term)
            together = [group for group in alike.values() if len(group) > 1]
            alone = [[term] for group in alike.values() for term in group]
            for group in (*together, *alone):
                first = group[0]
                for value in _simpler(best[first.payload], first.width, leaves[first].format):
                    grows = role is Role.SIZE and value > best[first.payload]
                    if not grows and attempt({term.payload: value for term in group}):
                        break
    return best


def _simpler(bits: int, width: int, format: FloatFormat | None) -> Iterator[int]:
    """Patterns that read more easily than this one, the easiest first."""
    mask = (1 << width) - 1
    if format:
        plain = [format.encode(*number) for number in _ROUND]
        plain += [format.encode_ratio(10**n, 10) for n in (3, 4, 5, 9, 17, 0)]
        plain = list(dict.fromkeys(filter(format.is_finite, plain)))
        plain += [format.sign_mask, format.infinity, format.nan]
    else:
        plain = [n & mask for n in (0, 1, 2, -1, 3, 4, -2, 5, 8, 1 << (width - 1), mask >> 1)]
    if bits in plain:
        yield from plain[: plain.index(bits)]
        return
    yield from plain
    if format:
        yield from _rounder(bits, format)
        return
    sign = -1 if bits >> (width - 1) else 1
    size = sign * bits & mask
    length = size.bit_length()
    steps = range(0, length, 1 + length // 64)
    smaller = [*(1 << n for n in steps), *(size >> n << n for n in reversed(steps))]
    smaller += [*(size & ((1 << n) - 1) for n in steps), size // 2]
    yield from [size] * (sign < 0)
    yield from dict.fromkeys(sign * n & mask for n in smaller if n < size)


def _rounder(bits: int, format: FloatFormat) -> Iterator[int]:
    point = format.mantissa_bits
    if format.is_negative(bits):
        yield bits & format.magnitude_mask
    exponent = ((bits & format.magnitude_mask) >> point) - format.bias
    for nearer in dict.fromkeys((0, int(exponent / 2), exponent - (exponent > 0) + (exponent < 0))):
        if nearer != exponent:
            yield bits + ((nearer - exponent) << point)
    shorter = (bits >> n << n for n in range(point, 0, -1))
    yield from (value for value in dict.fromkeys(shorter) if value != bits)
