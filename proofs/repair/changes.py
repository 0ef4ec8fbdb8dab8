"""The small changes that a repair may combine: flags, freezes, and demands on arguments."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rewrites.edits import values
from rewrites.edits.draft import Draft
from rewrites.edits.flags import FlagList, flag_lists
from rewrites.text import InputError
from semantics.execution.registry import Registry
from semantics.ir.arguments import CONSTANT, NOUNDEF, UNIFORM

_DEMANDS = {NOUNDEF: "not poison", UNIFORM: "uniform (the same in every lane)"}


@dataclass(frozen=True)
class DropFlag:
    place: FlagList
    flag: str


@dataclass(frozen=True)
class RequireFlag:
    place: FlagList
    flag: str


@dataclass(frozen=True)
class Freeze:
    value: values.EntryValue


@dataclass(frozen=True)
class Demand:
    """An attribute that an argument must have."""

    position: int
    name: str
    attribute: str


Change = DropFlag | RequireFlag | Freeze | Demand


def changes_only_the_target(change: Change) -> bool:
    return isinstance(change, DropFlag | Freeze)


def groups_of(changes: Sequence[Change]) -> list[list[Change]]:
    """Those that do the same to different ops or values, such as requiring nsw."""
    groups: dict[object, list[Change]] = defaultdict(list)
    for change in changes:
        flag = change.flag if isinstance(change, DropFlag | RequireFlag) else ""
        groups[type(change), flag].append(change)
    return list(groups.values())


def flags_to_drop(draft: Draft, registry: Registry) -> list[Change]:
    places = flag_lists(draft, registry, of_source=False)
    return [DropFlag(place, flag) for place in places for flag in place.present]


def flags_to_require(draft: Draft, registry: Registry) -> list[RequireFlag]:
    places = flag_lists(draft, registry, of_source=True)
    return [RequireFlag(place, flag) for place in places for flag in place.absent]


def freezes(draft: Draft) -> list[Change]:
    source, target = draft.sides
    arguments = zip(
        target.function.body[0].arguments, source.function.argument_attributes, strict=False
    )
    defined = {each.name for each, stated in arguments if NOUNDEF in stated or CONSTANT in stated}
    found = (Freeze(value) for value in values.entry_values(target) if value.name not in defined)
    return [freeze for freeze in found if _is_valid(applied(draft, [freeze]))]


def _is_valid(draft: Draft) -> bool:
    """`llvm.freeze` takes only the types of LLVM."""
    try:
        return bool(draft.sides)
    except InputError:
        return False


def demands(draft: Draft, *, has_lanes: bool) -> Iterator[Change]:
    function = draft.sides[0].function
    arguments = zip(function.body[0].arguments, function.argument_attributes, strict=False)
    for position, (argument, stated) in enumerate(arguments):
        for attribute in (NOUNDEF, UNIFORM) if has_lanes else (NOUNDEF,):
            if attribute not in stated and CONSTANT not in stated:
                yield Demand(position, argument.name, attribute)


def applied(draft: Draft, changes: Sequence[Change]) -> Draft:
    flags: dict[FlagList, list[str]] = defaultdict(list)
    attributes: dict[int, list[str]] = defaultdict(list)
    splices = []
    for change in changes:
        match change:
            case DropFlag(place, flag) | RequireFlag(place, flag):
                flags[place].append(flag)
            case Demand(position, _, attribute):
                attributes[position].append(attribute)
            case Freeze(value):
                splices += values.frozen(draft.sides[1], value)
    splices += [place.toggled(changed) for place, changed in flags.items()]
    for position, added in attributes.items():
        splices += [values.with_attributes(side, position, added) for side in draft.sides]
    return draft.with_splices(splices) if splices else draft


def in_words(changes: Sequence[Change]) -> list[str]:
    """One clause for each op or value: "drop nsw and nuw from the target's arith.addi (%r)"."""
    clauses: dict[tuple[str, str], list[str]] = defaultdict(list)
    for change in changes:
        match change:
            case DropFlag(place, flag):
                clauses["drop ", f" from the target's {place.op}"].append(flag)
            case RequireFlag(place, flag):
                clauses["require ", f" on the source's {place.op}"].append(flag)
            case Demand(_, name, attribute):
                clauses[f"require that {name} is ", ""].append(_DEMANDS[attribute])
            case Freeze(value):
                clauses["freeze ", " in the target"].append(value.name)
    return [f"{before}{' and '.join(items)}{after}" for (before, after), items in clauses.items()]
