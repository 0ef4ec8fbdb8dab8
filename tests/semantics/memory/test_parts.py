"""Induction cuts memory into parts, and each writable buffer lies in just one."""

from dataclasses import replace

import pytest

from semantics.memory.buffers import Place, Pool, Storage, buffer_number, same_number
from semantics.memory.parts import Part
from semantics.terms import TRUE
from tests.semantics.memory.test_views import buffer, terms

APART = Pool.FIRST_DISTINCT


def in_pool(pool, storage=Storage.OUTSIDE):
    return replace(buffer(storage=storage), number=buffer_number(pool, 0))


def part(of, **pools):
    return Part(Place(of, *terms(0), None, 1, 1), **pools)


def parts():
    return {
        "the rest": part(in_pool(Pool.OUTSIDE), but_pools=(APART,)),
        "an argument": part(in_pool(APART), pool=APART),
        "an allocation": part(buffer()),
    }


@pytest.mark.parametrize(
    ("pool", "storage", "expected"),
    [
        (Pool.OUTSIDE, Storage.GLOBAL, ["the rest"]),
        (APART, Storage.OUTSIDE, ["an argument"]),
        (Pool.LOCAL, Storage.HEAP, ["an allocation"]),
        (Pool.CONSTANT, Storage.CONSTANT, []),
    ],
    ids=["a global", "an argument that aliases nothing", "an allocation", "a constant"],
)
def test_which_part_holds_a_buffer(pool, storage, expected):
    def holds(part):
        return part.holds(in_pool(pool, storage), lambda a, b: same_number(a.number, b.number))

    assert [name for name, part in parts().items() if holds(part) is TRUE] == expected


def test_parts_of_different_memory_are_never_taken_for_equal():
    assert len({part.kind for part in parts().values()}) == 3


def test_a_constant_is_no_argument():
    assert same_number(*(buffer_number(pool, 0) for pool in (Pool.CONSTANT, APART))) is not TRUE
