"""Reading a log of writes, and comparing two, without a solver."""

from dataclasses import replace

import pytest

from semantics.execution.conjecture import Cuts
from semantics.floats.formats import F16, F32
from semantics.memory.buffers import Pool, Storage, buffer_number, same_number
from semantics.memory.comparison import comparisons
from semantics.memory.given import OUTSIDE
from semantics.memory.parts import Forget, Part
from semantics.memory.views import View
from semantics.memory.writes import EPOCH_BITS, Copy, Escape, Free, Havoc, Store
from semantics.terms import BOOL, FALSE, TRUE, constant, variable
from semantics.values import Float, Int
from tests.semantics.memory.logs import inputs_with, memory, outside, place, store
from tests.semantics.memory.test_views import buffer, layout, terms

P = variable("p", BOOL)
MINE, OTHER, ARGUMENT = buffer(), buffer(serial=1), outside()
ANYWHERE = replace(ARGUMENT, number=variable("buffer", ARGUMENT.number.width))
ESCAPED = {MINE: Escape(TRUE, buffer_number(Pool.ESCAPED, 0))}
HANDED_BACK = replace(ARGUMENT, number=ESCAPED[MINE].number)


def bytes_of(buffer, start, sizes, strides=(1,)):
    return View.whole(buffer, layout(sizes, strides, start, bytes=1))


def test_buffers_of_different_pools_are_never_the_same():
    numbers = [buffer_number(pool, 0) for pool in Pool.__members__.values()]
    assert [same_number(a, b) for a in numbers for b in numbers].count(TRUE) == len(numbers)


def test_a_buffer_is_the_same_under_another_name():
    assert memory(store(place(MINE), 7)).read(place(replace(MINE, name="%k"))) == Int.of(7, 8)


def test_a_constant_is_only_itself():
    table = replace(ARGUMENT, number=buffer_number(Pool.CONSTANT, 0), storage=Storage.CONSTANT)
    assert [memory().are_same(table, b) for b in (replace(table), ANYWHERE)] == [TRUE, FALSE]


def test_places_in_different_buffers_do_not_overlap():
    assert memory().overlap(place(MINE), place(OTHER)) is FALSE


def test_a_free_ends_one_buffer_under_all_its_names():
    after = memory(escapes=ESCAPED, frees=(Free(P, HANDED_BACK, None, 0),))
    found = [after.is_dead(each) for each in (MINE, HANDED_BACK, OTHER, ARGUMENT)]
    assert found == [P, P, FALSE, FALSE]


@pytest.mark.parametrize(
    ("written", "expected"),
    [([MINE], False), ([MINE, ARGUMENT], True)],
    ids=["an allocation", "an argument too"],
)
def test_only_a_write_to_outside_memory_is_an_effect(written, expected):
    assert memory(*(store(place(each), 1) for each in written)).has_effects is expected


def test_reading_what_was_stored_asks_nothing_of_the_inputs():
    first = store(place(ARGUMENT), 1)
    after = memory(first, store(place(ARGUMENT, 1), 2))
    assert after.read(first.place) is first.value
    assert not after.inputs.free_variables


def test_the_bytes_of_a_cell_on_entry_are_little_endian():
    entry = memory(inputs=inputs_with(4, model={"memory seed": 4}))
    parts = [entry.read(place(ARGUMENT, 4 + n)).bits.payload for n in range(4)]
    assert int.from_bytes(parts, "little") == entry.read(place(ARGUMENT, 4, 4)).bits.payload


def test_a_copy_holds_what_its_source_held_at_the_time():
    copy = Copy(TRUE, bytes_of(MINE, 0, (1,)), bytes_of(OTHER, 0, (1,)))
    after = memory(store(place(MINE), 1), copy, store(place(MINE), 2))
    assert [after.read(place(each)).bits.payload for each in (MINE, OTHER)] == [2, 1]


def test_a_word_shows_a_later_store_to_one_of_its_bytes():
    word = View.whole(MINE, layout((1,), (1,))).place(terms(0))
    byte = bytes_of(MINE, 0, (2,)).place(terms(1))
    assert memory(store(word, 0x0102), store(byte, 3)).read(word).bits.payload == 0x0302


HALF = replace(Float.from_bits(constant(0x3C01, 16), F16), factors=("a", "b"))


def half_at(buffer, address):
    return replace(place(buffer, address, 2, alignment=1), type=F16)


def copied(source, target):
    return Copy(TRUE, bytes_of(MINE, *source), bytes_of(OTHER, *target))


@pytest.mark.parametrize(
    ("later", "read"),
    [
        pytest.param([], half_at(MINE, 1), id="misaligned"),
        pytest.param([copied((0, (4,)), (2, (4,)))], half_at(OTHER, 3), id="copied as bytes"),
        pytest.param(
            [copied((1, (2,)), (1, (2,))), copied((0, (1,)), (3, (1,)))],
            half_at(OTHER, 1),
            id="beside another copy",
        ),
    ],
)
def test_a_float_that_is_moved_in_one_piece_is_the_one_that_was_stored(later, read):
    assert memory(Store(TRUE, half_at(MINE, 1), HALF), *later).read(read) is HALF


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        pytest.param(store(place(OTHER, 1), 7), 0x2207, id="a store to its first byte"),
        pytest.param(Store(TRUE, half_at(OTHER, 2), HALF), 0x0111, id="a store one byte on"),
        pytest.param(copied((0, (2,)), (0, (2,))), 0x2201, id="a copy to its first byte"),
        pytest.param(copied((1, (2,)), (2, (2,))), 0x0111, id="a copy to its last byte"),
        pytest.param(copied((2, (2,), (-1,)), (1, (2,))), 0x013C, id="a copy that reverses it"),
    ],
)
def test_any_other_float_is_put_together_from_its_bytes(last, expected):
    before = Store(TRUE, half_at(MINE, 1), HALF), store(place(OTHER, 1, 2, 1), 0x2211)
    assert memory(*before, last).read(half_at(OTHER, 1)).bits.payload == expected


def test_a_float_may_be_copied_as_words():
    single = replace(Float.of(F32, 3), factors=("a", "b"))
    old, new = (replace(place(each, 2, 4, alignment=2), type=F32) for each in (MINE, OTHER))
    copy = Copy(TRUE, *(View.whole(each, layout((3,), (1,))) for each in (MINE, OTHER)))
    assert memory(Store(TRUE, old, single), copy).read(new) is single


def compared(source, target=(), escapes=None, **settings):
    inputs = inputs_with(**settings)
    sides = (memory(*side, escapes=escapes, inputs=inputs) for side in (source, target))
    return list(comparisons(*sides))


def unknown_op(guard=TRUE, escapes=None):
    return Havoc(guard, OUTSIDE, constant(1, EPOCH_BITS), escapes or {})


@pytest.mark.parametrize("escapes", [{}, ESCAPED], ids=["none escaped", "one escaped"])
@pytest.mark.parametrize(("guard", "count"), [(TRUE, 0), (P, 1)], ids=["surely", "perhaps"])
def test_what_an_unknown_op_has_overwritten_is_not_compared_again(escapes, guard, count):
    writes = store(place(ARGUMENT), 1), unknown_op(guard, escapes)
    assert len(compared(writes, writes[1:], escapes)) == count


def test_a_part_that_a_loop_changed_is_compared_at_an_arbitrary_place():
    changed = Forget(P, "loop", Part(place(ARGUMENT)))
    (found,) = compared([changed, unknown_op()], [unknown_op()], cuts=Cuts())
    assert (found.when, found.place, found.at_witness) == (P, changed.part.probe, True)


def test_a_copy_is_compared_only_if_it_happens():
    (found,) = compared([Copy(P, bytes_of(MINE, 0, (1,)), bytes_of(ARGUMENT, 0, (1,)))])
    assert found.when is P


WORD = place(ARGUMENT, size=2)
POISON_WORD = Store(TRUE, WORD, Int.of(0, 16).poisoned(TRUE))
POISON_BYTE = Store(TRUE, place(ARGUMENT), Int.of(0, 8).poisoned(TRUE))


@pytest.mark.parametrize(
    ("source", "cell", "expected"),
    [
        pytest.param(POISON_WORD, 2, [(0, 2)], id="poison as a whole"),
        pytest.param(store(WORD, 1), 1, [(0, 2)], id="not poison"),
        pytest.param(POISON_BYTE, 2, [(0, 1), (0, 2), (0, 1), (1, 1)], id="poison in part"),
    ],
)
def test_a_word_is_also_compared_by_bytes_if_it_may_be_poison_in_part(source, cell, expected):
    found = compared([source], [store(WORD, 2)], cell=cell)
    assert [(each.place.address.payload, each.place.size) for each in found] == expected
