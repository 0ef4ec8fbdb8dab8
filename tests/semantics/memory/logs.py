"""Memories that are written down as a log, or that a function leaves."""

from proofs.kernel.refinement import query_for
from semantics.execution.layout import Layout
from semantics.ir.types import IntType
from semantics.memory.buffers import Buffer, Place, Pool, Storage, buffer_number
from semantics.memory.contents import Snapshot
from semantics.memory.footprint import Footprint
from semantics.memory.writes import Log, Store
from semantics.terms import TRUE, constant
from semantics.values import Int
from tests.pairs import execution_settings, inputs_of, read_claim
from tests.semantics.memory.test_views import WIDTH, terms
from tests.semantics.tables import text_of


def outside(serial=0):
    return Buffer(buffer_number(Pool.OUTSIDE, serial), *terms(200), Storage.OUTSIDE, 2)


def place(buffer, address=0, size=1, alignment=None):
    at = constant(0, WIDTH).like(address)
    return Place(buffer, at, IntType(8 * size), size, alignment or size)


def store(where, number, guard=TRUE):
    return Store(guard, where, Int.of(number, 8 * where.size))


def inputs_with(cell=1, format=None, model=None, **settings):
    inputs = inputs_of(model, **settings)
    inputs.layout = Layout(inputs.readings, False, memory=Footprint(cell, format, (), 0, False))
    return inputs


def memory(*writes, escapes=None, frees=(), inputs=None):
    log = Log()
    for write in writes:
        log.add(write)
    return Snapshot(inputs or inputs_with(), log, len(writes), escapes or {}, frees, 0)


def executed(signature, body, **settings):
    (pair,) = read_claim(text_of(signature, body, body)).pairs
    return query_for(pair, execution_settings(**settings)).execution
