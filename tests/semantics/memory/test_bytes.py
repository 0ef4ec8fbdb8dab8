"""Reads that cut across earlier writes, against a plain array of bytes."""

from itertools import product
from math import gcd

import pytest

from semantics.execution.inputs import Inputs
from semantics.execution.layout import Layout
from semantics.ir.types import IntType
from semantics.memory.buffers import Buffer, Place, Pool, Storage, buffer_number
from semantics.memory.contents import Snapshot
from semantics.memory.footprint import Footprint
from semantics.memory.writes import Log, Store
from semantics.readings import ReadingLog
from semantics.terms import TRUE, constant, variable
from semantics.terms.traversal import Evaluator
from semantics.values import Int
from tests.pairs import execution_settings
from tests.semantics.tables import POISON, SAME, UB, results, table

SIZES = (1, 2, 4)
# Each size, address and alignment that is known of it, within eight bytes.
SPANS = [
    (size, at, alignment)
    for size, alignment in product(SIZES, repeat=2)
    for at in range(0, 9 - size, alignment)
    if alignment <= size
]
TABLE = bytes(range(0xF1, 0xFD))


def memory(storage, cell_bytes=1):
    readings = ReadingLog()
    layout = Layout(readings, memory=Footprint(cell_bytes, None, (), 1, False))
    buffer = Buffer(buffer_number(Pool.OUTSIDE, 0), constant(12, 64), storage, 4)
    return Inputs(execution_settings(), layout, readings), buffer, Log()


def place(buffer, size, address, alignment):
    return Place(buffer, address, IntType(8 * size), size, alignment)


def reader(inputs, buffer, log, size, alignment):
    """From a model, in which `at` is the address, to the bytes that are read there."""
    contents = Snapshot(inputs, log, len(log.writes), {}, (), 0)
    read = contents.read(place(buffer, size, variable("at", 64), alignment))
    evaluate = Evaluator(read.bits)
    return lambda **model: evaluate({"memory seed": 4} | model).to_bytes(size, "little")


EVERY_READ = pytest.mark.parametrize(
    ("size", "alignment"), [(size, gcd(size, n)) for size in SIZES for n in SIZES if n <= size]
)


def with_table(element_bytes):
    inputs, buffer, log = memory(Storage.CONSTANT)
    starts = range(0, len(TABLE), element_bytes)
    elements = (int.from_bytes(TABLE[n : n + element_bytes], "little") for n in starts)
    log.constants[buffer] = element_bytes, tuple(elements)
    return inputs, buffer, log


@EVERY_READ
def test_a_constant_is_read_in_any_pieces(size, alignment):
    for element_bytes in SIZES:
        read = reader(*with_table(element_bytes), size, alignment)
        for at in range(0, 13 - size, alignment):
            assert read(at=at) == TABLE[at : at + size]


@EVERY_READ
def test_given_contents_are_the_same_bytes_in_any_pieces(size, alignment):
    for cell_bytes in SIZES:
        given = memory(Storage.OUTSIDE, cell_bytes)
        cells = reader(*given, cell_bytes, cell_bytes)
        expected = b"".join(cells(at=at) for at in range(0, 12, cell_bytes))
        read = reader(*given, size, alignment)
        for at in range(0, 13 - size, alignment):
            assert read(at=at) == expected[at : at + size]


@EVERY_READ
def test_a_store_changes_just_its_own_bytes(size, alignment):
    for stored, to, known in SPANS:
        inputs, buffer, log = with_table(1)
        value, expected = bytes(range(0x81, 0x81 + stored)), bytearray(TABLE)
        written = Int.of(int.from_bytes(value, "little"), 8 * stored)
        log.add(Store(TRUE, place(buffer, stored, variable("to", 64), known), written))
        expected[to : to + stored] = value
        read = reader(inputs, buffer, log, size, alignment)
        for at in range(0, 13 - size, alignment):
            assert read(at=at, to=to) == expected[at : at + size]


def test_places_overlap_if_they_share_a_byte():
    inputs, buffer, log = memory(Storage.OUTSIDE)
    contents = Snapshot(inputs, log, 0, {}, (), 0)
    places = {
        place(buffer, n, constant(at, 64), known): range(at, at + n) for n, at, known in SPANS
    }
    for (a, these), (b, those) in product(places.items(), repeat=2):
        assert (contents.overlap(a, b) is TRUE) == bool({*these} & {*those})


BYTES, WORDS = "memref<16xi8>", "memref<2xi16>"
FRESH = f"%m = memref.alloca() : {BYTES};"
GLOBALS = (
    f"memref.global constant @words : {WORDS} = dense<[0x0201, 0x0403]>\n"
    f"memref.global constant @others : {WORDS} = dense<[5, 6]>\n"
    "memref.global constant @splat : memref<3xi8> = dense<9>\n"
)


def viewed(type, shift=0):
    return f"{FRESH} %v = memref.view %m[%c{shift}][] : {BYTES} to {type};"


def byte(at):
    return f"memref.load %m[%c{at}] : {BYTES}"


def copied(name):
    copy = f"memref.copy %{name}, %v : {WORDS} to {WORDS};"
    return f"%{name} = memref.get_global @{name} : {WORDS}; {copy}"


def second_element(type, value):
    memref = f"memref<2x{type}>"
    return f"{viewed(memref)} %x = constant {value} : {type}; memref.store %x, %v[%c1] : {memref};"


test_where_elements_lie = results(
    "i8",
    (viewed(WORDS, 1) + copied("words") + byte(4), 4),
    (viewed(WORDS, 1) + copied("words") + byte(5), POISON),
    (viewed(WORDS, 1) + copied("words") + byte(0), POISON),
    (viewed(WORDS) + copied("words") + copied("others") + byte(2), 6),
    (viewed(WORDS, 13) + copied("words") + "0", UB),
    ("%s = memref.get_global @splat : memref<3xi8>; memref.load %s[%c2] : memref<3xi8>", 9),
    (second_element("i24", 7) + byte(4), 7),
    (second_element("i9", 7) + byte(2), 7),
    (second_element("i4", 7) + byte(2), POISON),
    (second_element("index", 7) + byte(8), 7),
    (second_element("vector<3xi8>", [5, 6, 7]) + byte(6), 7),
    (second_element("vector<3xi8>", [5, 6, 7]) + byte(7), POISON),
    (second_element("vector<2x3xi8>", [[1, 2, 3], [4, 5, 6]]) + byte(13), 5),
    (second_element("vector<i8>", 7) + byte(1), 7),
    preamble=GLOBALS,
)

ONE, HIGH = "memref<1xi8>", "memref<1xi8, strided<[1], offset: 1>>"
test_a_copy_may_cover_part_of_a_word = results(
    "i16",
    (
        f"{viewed(WORDS)} {copied('words')} %o = memref.alloca() : {ONE};"
        f"memref.store %c7_i8, %o[%c0] : {ONE};"
        f"%h = memref.subview %m[1][1][1] : {BYTES} to {HIGH};"
        f"memref.copy %o, %h : {ONE} to {HIGH}; memref.load %v[%c0] : {WORDS}",
        0x0701,
    ),
    preamble=GLOBALS,
)

TWO = "memref<2xi8>"
test_a_word_is_read_from_a_copy_of_bytes = table(
    f"(%x: i16, %a: {TWO} {{llvm.noundef}}) -> i16",
    (
        f"%m = memref.alloca() : {TWO}; memref.copy %a, %m : {TWO} to {TWO};"
        f"%v = memref.view %m[%c0][] : {TWO} to memref<i16>; memref.load %v[] : memref<i16>",
        SAME,
        f"%l = memref.load %a[%c0] : {TWO}; %h = memref.load %a[%c1] : {TWO};"
        "%lo = extui %l : i8 to i16; %hi = extui %h : i8 to i16; %s = shli %hi, 8; ori %s, %lo",
    ),
)


def test_misaligned_words_one_byte_apart_overlap():
    inputs, buffer, log = with_table(1)
    log.add(Store(TRUE, place(buffer, 2, variable("at", 64) + 1, 1), Int.of(0x0201, 16)))
    assert reader(inputs, buffer, log, 2, 1)(at=0) == bytes([TABLE[0], 1])


BYTE, BIT = "memref<1xi8>", "memref<1xi1>"
STORED_BIT = (
    f"%m = memref.alloca() : {BYTE}; %v = memref.view %m[%c0][] : {BYTE} to {BIT};"
    f"memref.store %p, %v[%c0] : {BIT}; %b = memref.load %m[%c0] : {BYTE};"
)
test_the_padding_of_a_stored_bit_is_not_known = table(
    "(%p: i1) -> i8",
    ("extui %p : i1 to i8", "unknown", f"{STORED_BIT} ori %b, 0 : i8"),
    ("extui %p : i1 to i8", "proved", f"{STORED_BIT} andi %b, 1 : i8"),
    ("extsi %p : i1 to i8", "refuted", f"{STORED_BIT} andi %b, 1 : i8"),
)
