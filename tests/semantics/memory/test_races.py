"""Which accesses of the source answer for the target's, in a parallel loop proved by induction."""

from types import SimpleNamespace

import pytest

from semantics.memory import races
from semantics.memory.access import may_race
from semantics.memory.buffers import Place
from semantics.memory.state import Access, Memory
from semantics.terms import FALSE, TRUE
from tests.pairs import verdict
from tests.semantics.memory.logs import executed, inputs_with
from tests.semantics.memory.test_access import NEW, WRITE, at_once, put
from tests.semantics.memory.test_views import buffer, grid, terms
from tests.semantics.tables import UB, results, text_of


def access(kind, at=0, size=1, serial=0, guard=TRUE):
    place = Place(buffer(serial=serial), *terms(at), None, size, size)
    where = grid() if kind == "copy" else place
    return Access(guard, where, kind != "load", None, is_atomic=kind == "atomic")


STORE = ("store",)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        pytest.param([STORE], [STORE], False, id="the same store"),
        pytest.param([], [("load",)], False, id="loads alone do not race"),
        pytest.param([STORE], [STORE, ("load",)], False, id="a store answers for a load"),
        pytest.param([STORE], [("atomic",)], False, id="a store answers for an atomic"),
        pytest.param([("store", 1), STORE], [STORE], False, id="one of several"),
        pytest.param([], [("store", 0, 1, 0, FALSE)], False, id="the target's does not happen"),
        pytest.param([("store", 0, 1, 0, FALSE)], [STORE], True, id="the source's does not"),
        pytest.param([STORE], [STORE, ("load", 1)], True, id="a new load beside a store"),
        pytest.param([("load",)], [STORE], True, id="a load for a store"),
        pytest.param([("atomic",)], [STORE], True, id="an atomic for a store"),
        pytest.param([STORE], [("store", 1)], True, id="another address"),
        pytest.param([STORE], [("store", 0, 2)], True, id="another size"),
        pytest.param([STORE], [("store", 0, 1, 1)], True, id="another buffer"),
        pytest.param([STORE], [("copy",)], True, id="a copy"),
    ],
)
def test_an_access_of_the_target_needs_one_of_the_source(source, target, expected):
    found = races.unmatched(*([access(*each) for each in side] for side in (source, target)))
    assert found is (TRUE if expected else FALSE)


def word_at(shift):
    view = "%w = memref.view %m[%at][] : memref<4xi8> to memref<i16>;"
    return f"%at = addi %j, {shift} : index; {view} memref.store %c1_i16, %w[] : memref<i16>;"


ZERO = f"{NEW} %j = index_castui %c0_i8 : i8 to index;"
test_what_else_races = results(
    "i8",
    (at_once(word_at(1), put("%c1_i8", "%c2"), ZERO), UB),
    (at_once(word_at(0), word_at(2), ZERO), 0),
)


def test_words_at_unknown_addresses_race_if_they_are_one_byte_apart():
    text = text_of("(%x: i8, %j: index) -> i8", at_once(word_at(0), word_at(1)), "0")
    assert verdict(text) == "vacuous"


@pytest.mark.parametrize(("limit", "is_found"), [(0, False), (1, True)])
def test_too_many_pairs_are_not_searched_for_a_race(limit, is_found, monkeypatch):
    monkeypatch.setattr(races, "MAX_PAIRS", limit)
    body = f"{NEW} scf.forall (%i) in (2) {{; {WRITE} }}; 0"
    found = verdict(text_of("() -> i8", "0", body))
    assert found != "proved"
    assert (found == "refuted") is is_found


def test_accesses_to_different_buffers_do_not_race_however_many_they_are(monkeypatch):
    monkeypatch.setattr(races, "MAX_PAIRS", 0)
    run = SimpleNamespace(inputs=inputs_with(), state=lambda kind: Memory())
    copy, elsewhere = access("copy"), access("store", serial=1)
    assert may_race(run, copy, elsewhere) is FALSE
    assert races.race_among(run, [[copy], [elsewhere]]) is FALSE


def test_an_unknown_op_counts_as_a_write():
    execution = executed("(%x: i8, %m: memref<i8>)", '"test.tick"() : () -> ();')
    assert races.unmatched([access(*STORE)], execution.target.accesses) is TRUE
