"""The contents of memory that are an input: on entry, and after each unknown op."""

from functools import partial
from random import Random

from semantics.execution.inputs import Inputs
from semantics.execution.names import Name, Role
from semantics.floats.formats import FloatFormat
from semantics.readings import Switch
from semantics.terms import BOOL, FALSE, Symbol, Term

OUTSIDE = "memory"  # names the contents that code outside the function leaves
_PREFIX = "contents of "


def given_cell(
    inputs: Inputs, name: str, epoch: Term, number: Term, address: Term
) -> tuple[Term, Term]:
    """The bits of the cell at this address of the numbered buffer, and whether it is poison.

    To a solver they are uninterpreted. The seed only lets sampling try other contents.
    """
    footprint = inputs.layout.memory
    assert footprint
    size, format = footprint.cell_bytes, footprint.cell_format
    arguments = inputs.free(Name("memory seed"), 8, Role.NUMBER), epoch, number, address
    is_on_entry = name == OUTSIDE and epoch is epoch.like(0)
    name = f"{_PREFIX}{name} as {format or size} at {address.width} bits"
    bits = inputs.apply(Symbol(name, partial(_typical_bits, size, format)), 8 * size, *arguments)
    if is_on_entry and inputs.readings.is_set(Switch.DEFINED_INPUTS):
        return bits, FALSE
    # The flag lets a search ask for a counterexample without poison, as it does of arguments.
    has_poison = inputs.free(Name("memory.poison"), BOOL, Role.POISON)
    poison = inputs.apply(Symbol(f"{name} poison", _typical_poison), 1, *arguments)
    return bits, has_poison & poison.bit(0)


def is_about_contents(key: object) -> bool:
    """For a key of a model."""
    return isinstance(key, tuple) and key[0].startswith(_PREFIX)


def _typical_bits(
    size: int, format: FloatFormat | None, seed: int, epoch: int, number: int, address: int
) -> int:
    """Under the first seeds, small numbers that count up. Under the others, special or any."""
    if seed < 4:
        count = (address // size + 10 * (number % 9 + 1) + 37 * epoch) % 120 * (seed < 3)
        return format.encode(count, -seed) if format else count >> seed
    random = Random(hash((seed, epoch, number, address)))
    top = 1 << (8 * size - 1)
    special = (
        (format.nan, format.infinity, format.sign_mask, 1) if format else (top, 2 * top - 1, 1)
    )
    return random.choice((0, *special)) if seed % 2 else random.getrandbits(8 * size)


def _typical_poison(seed: int, *place: int) -> int:
    return int(seed % 2 == 0 or hash((seed, *place)) % 3 == 0)
