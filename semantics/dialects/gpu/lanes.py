"""What the subgroup ops of every dialect are built from: reading other lanes, and counting them."""

from collections.abc import Callable, Sequence

from semantics.errors import Unsupported
from semantics.execution.outcome import LaneRead
from semantics.execution.run import Run
from semantics.ir.types import AggregateType
from semantics.readings import Assumption
from semantics.terms import TRUE, Term, all_of, any_of, concat, ite
from semantics.values import Int, Lanes, Mask, Value, where

UNDEFINED_READ = Assumption(
    "undefined-read",
    "Where a target's subgroup op has an undefined result, as when it reads an inactive lane, each "
    "lane gets one arbitrary value that is not poison.",
)


def require_size(run: Run, *sizes: int) -> None:
    """Refuse an op that means nothing in a subgroup of any other size."""
    if run.settings.lanes not in sizes:
        raise Unsupported("op", f"{run.op.name} in a subgroup of {run.settings.lanes} lanes")


def integers(values: Lanes) -> list[Int]:
    return [value for value in values if isinstance(value, Int)]


def first_active(mask: Mask, values: Sequence[Value]) -> Value:
    first = values[-1]
    for guard, value in zip(mask[-2::-1], values[-2::-1], strict=True):
        first = where(guard, value, first)
    return first


def agreed(mask: Mask, values: Lanes) -> tuple[Term, Term]:
    """The first active lane's integer, and when all active lanes hold it, free of poison."""
    (first,) = integers((first_active(mask, values),))
    pairs = zip(mask, integers(values), strict=True)
    return first.bits, all_of(~guard | (~x.poison & x.bits.eq(first.bits)) for guard, x in pairs)


def any_poison(mask: Mask, values: Lanes) -> Term:
    return any_of(guard & value.has_poison() for guard, value in zip(mask, values, strict=True))


def in_lane(index: Term, values: Sequence[Value]) -> Value:
    """The value of the lane that the low bits of the index name."""
    if index.is_constant:
        return values[int(index.payload) % len(values)]
    index = index.at_least_32_bits()
    for position in range(len(values).bit_length() - 1):
        is_odd = index.bit(position)
        values = [where(is_odd, b, a) for a, b in zip(values[::2], values[1::2], strict=True)]
    return values[0]


def is_active(index: Term, mask: Mask) -> Term:
    """Whether the lane that the low bits of the index name is in the mask."""
    if index.is_constant:
        return mask[int(index.payload) % len(mask)]
    (found,) = integers((in_lane(index, [Int.boolean(guard) for guard in mask]),))
    return found.is_true


def gather(
    run: Run,
    values: Lanes,
    reads: Sequence[LaneRead],
    otherwise: Callable[[int], Value],
    readable: Sequence[Mask] = (),
) -> Lanes:
    """What each lane reads, or `otherwise` of the lane if its source is out of range or inactive.

    `readable` gives each lane a mask of its own, in place of the active lanes.
    """
    run.show_reads(reads)
    results = []
    masks = readable or [run.peers] * len(reads)
    for lane, (index, is_in_range), mask in zip(run.each_lane(), reads, masks, strict=True):
        value = in_lane(index, values)
        if (succeeds := is_in_range & is_active(index, mask)) is not TRUE:
            with run.only_if(~succeeds):
                value = where(succeeds, value, otherwise(lane))
        results.append(value)
    return tuple(results)


def from_first_active(run: Run, values: Lanes) -> Lanes:
    mask = run.peers
    if run.inputs.are_concrete:
        (number,) = integers((first_active(mask, [Int.of(n, 32) for n in range(len(mask))]),))
        run.show_reads([LaneRead(number.bits)] * len(mask))
    return (first_active(mask, values),) * len(mask)


def undefined_value(run: Run) -> Value:
    """Any value of the result's type, or of its first field if it is a struct."""
    run.assume(UNDEFINED_READ)
    if isinstance(run.result_type, AggregateType):
        type = run.result_type.fields[0]
        return run.layout.scalar(type, run.choose("unspecified", run.layout.width_of(type)))
    return run.any_result("unspecified")


def each_poisoned(values: Lanes, *operands: Lanes) -> Lanes:
    """Each lane's value, but poison where one of that lane's operands is."""
    rows = zip(values, *operands, strict=True)
    return tuple(value.poisoned(any_of(x.has_poison() for x in row)) for value, *row in rows)


def votes(mask: Mask, predicates: Lanes, width: int, first: int = 0) -> Int:
    """One bit for each lane from `first` on: its predicate, or 0 if it is not in the mask."""
    cast = list(zip(mask, integers(predicates), strict=True))[first : first + width]
    if not cast:
        return Int.of(0, width)
    bits = concat(*(ite(guard, vote.bits, 0) for guard, vote in reversed(cast)))
    return Int(bits.resized(width), any_of(guard & vote.poison for guard, vote in cast))


def count_ones(bits: Term, count: int, width: int) -> Term:
    """How many of the lowest `count` bits are set."""
    ones = (bits.extract(position, 1).resized(width) for position in range(count))
    return sum(ones, Int.of(0, width).bits)
