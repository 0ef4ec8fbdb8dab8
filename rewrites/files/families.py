"""Families: one rewrite, instantiated for every value of its FORALL lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from rewrites.claim import Claim, Combination, Pair
from rewrites.files.axes import Axis, Flags, Instance, Value, instances, label_of
from rewrites.files.conditions import BadCondition
from rewrites.files.templates import Template
from rewrites.text import Crashed, InputError, OverLimit, TimedOut

_PART_CHARACTERS = 2**18  # of instances' text; reading that much takes a few seconds
_MOST_NAMED = 64

_Item = tuple[Axis, Value]


@dataclass
class Tally:
    """What became of the instances, and of the items on the FORALL lines that they are made of."""

    template: Template
    axes: Sequence[Axis]
    admitted: set[_Item] = field(default_factory=set)
    impure: set[_Item] = field(default_factory=set)
    errors: dict[_Item, str] = field(default_factory=dict)  # the first of each item
    skipped: int = 0

    def admit(self, instance: Instance) -> bool:
        """Count a well-typed instance, and say whether it is to be checked."""
        is_pure = self.template.is_pure_enough(instance)
        (self.admitted if is_pure else self.impure).update(instance.items())
        return is_pure

    def reject(self, instance: Instance, error: InputError) -> None:
        """Skip an ill-typed instance. Any other error is one of the whole family."""
        if isinstance(error, OverLimit | BadCondition | Crashed | TimedOut):
            raise InputError(f"at {label_of(instance)}: {error.message}", error.line)
        self.skipped += 1
        for item in instance.items():
            self.errors.setdefault(item, f"at {label_of(instance)}: {error.message}")

    @property
    def first_error(self) -> str:
        return next(iter(self.errors.values()), "")

    def always_ill_typed(self, axis: Axis) -> list[Value]:
        failed = self.errors.keys() - self.admitted - self.impure
        return [value for value in dict.fromkeys(axis.values) if (axis, value) in failed]

    def concluded(self, claim: Claim) -> Claim:
        """The claim as a family, with what was skipped, once every instance has been tried."""
        for axis in self.axes:
            _refuse_misspellings(axis, self)
        if not self.admitted:
            cause = "no op is pure here" if self.impure else self.first_error or "none meets WHERE"
            raise InputError(f"the family has no valid instance; {cause}", self.axes[0].line)
        notes = tuple(note for axis in self.axes for note in _notes(axis, self))
        if self.skipped and not notes:
            notes = (f"the first ill-typed instance is {self.first_error}",)
        return replace(claim, combination=Combination.FAMILY, skipped=self.skipped, notes=notes)


def expand(claim: Claim, template: Template, axes: Sequence[Axis]) -> Iterator[Claim]:
    """The claim with one pair for each well-typed instance, in parts if there are many."""
    claim, tally = replace(claim, combination=Combination.FAMILY), Tally(template, axes)
    part_size = _PART_CHARACTERS // template.size + 1
    pairs: list[Pair] = []
    for tried, instance in enumerate(instances(axes)):
        if tried and not tried % part_size:
            yield replace(claim, pairs=tuple(pairs), continues=True)
            pairs = []
        if pair := _pair_at(instance, template, tally):
            pairs.append(pair)
    yield replace(tally.concluded(claim), pairs=tuple(pairs))


def _pair_at(instance: Instance, template: Template, tally: Tally) -> Pair | None:
    try:
        if not template.admits(instance):
            return None
        pair = template.pair(instance, label_of(instance))
        return pair if tally.admit(instance) else None
    except InputError as error:
        tally.reject(instance, error)
        return None


def _refuse_misspellings(axis: Axis, tally: Tally) -> None:
    for value in axis.values:
        if (axis, value) in tally.admitted:
            continue
        if isinstance(value, str) and not axis.is_keyword:
            tally.template.require_meaning(axis, value)
        elif isinstance(value, str | Flags) and (error := tally.errors.get((axis, value))):
            raise InputError(f"no instance with {value} is valid; {error}", axis.line)


def _notes(axis: Axis, tally: Tally) -> list[str]:
    """What the reader cannot see in the file: items that count for nothing, and a range's ops."""
    ill_typed = tally.always_ill_typed(axis)
    if axis.op_range:
        groups = {
            "admitted": [value for value in axis.values if (axis, value) in tally.admitted],
            "not pure here": [value for value in axis.values if (axis, value) in tally.impure],
            "ill-typed here": ill_typed,
        }
        return [f"{axis.token}, {title}: {_names(ops)}" for title, ops in groups.items() if ops]
    if not ill_typed:
        return []
    named = ", ".join(map(str, ill_typed[:_MOST_NAMED]))
    named += f" and {len(ill_typed) - _MOST_NAMED:,} more" * (len(ill_typed) > _MOST_NAMED)
    why = tally.errors[axis, ill_typed[0]]
    return [f"not checked, as every instance is ill-typed: {axis.token} = {named} ({why})"]


def _names(values: list[Value]) -> str:
    """`arith.addi, arith.cmpi (eq, ne)`."""
    keywords: dict[str, list[str]] = {}
    for value in values:
        name, _, keyword = str(value).partition(" ")
        keywords.setdefault(name, []).extend(keyword.split())
    return ", ".join(f"{name} ({', '.join(k)})" if k else name for name, k in keywords.items())
