"""Which memrefs may come from outside. A proof may admit more of them than a replay does."""

import pytest

from proofs.kernel.refinement import query_for
from semantics.execution.settings import Goal
from semantics.memory.outside import OutsideViews
from semantics.terms import all_of
from semantics.terms.traversal import Evaluator
from tests.pairs import execution_settings, read_claim
from tests.semantics.tables import text_of

WORDS, GRID = "memref<?xi16>", "memref<?x?xi8, strided<[?, ?]>>"
GLOBAL = "memref.global @g : memref<2xi16>\n"
REAL, ONLY_IN_A_PROOF, NEVER = (True, True), (True, False), (False, False)


def inputs_of(types, body, goal):
    signature = f"({', '.join(f'%a{n}: {type}' for n, type in enumerate(types))})"
    (pair,) = read_claim(GLOBAL + text_of(signature, body, "")).pairs
    return query_for(pair, execution_settings(goal=goal)).execution.inputs


def admitted(types, body, model):
    axioms = (all_of(inputs_of(types, body, goal).axioms) for goal in Goal)
    return tuple(bool(Evaluator(each)(model)) for each in axioms)


def memref(name, bytes=None, buffer=None, **parts):
    """The part of a model that describes it."""
    parts |= {} if bytes is None else {"end": bytes + 1}
    parts |= {} if buffer is None else {"shares": 1, "buffer": buffer}
    return {f"{name}.{part}": value for part, value in parts.items()}


def square(size, stride0, stride1):
    return memref("arg0", size0=size, size1=size, stride0=stride0, stride1=stride1)


OVERRUNS = (
    f"%v = memref.reinterpret_cast %a0 to offset: [0], sizes: [%c9], strides: [1]"
    f" : {WORDS} to {WORDS}; %l = memref.load %v[%c0] : {WORDS};"
)


@pytest.mark.parametrize(
    ("type", "body", "model", "expected"),
    [
        pytest.param(WORDS, "", memref("arg0", 4, size0=2), REAL, id="it fills its buffer"),
        pytest.param(WORDS, "", memref("arg0", 3, size0=2), ONLY_IN_A_PROOF, id="it overruns"),
        pytest.param(WORDS, OVERRUNS, memref("arg0", 3, size0=2), NEVER, id="and an op can tell"),
        pytest.param(WORDS, "", memref("arg0", size0=2**62), NEVER, id="too long"),
        pytest.param(GRID, "", square(2, 2, 1), REAL, id="distinct elements"),
        pytest.param(GRID, "", square(2, 1, 1), ONLY_IN_A_PROOF, id="coinciding elements"),
        pytest.param(
            "memref<?x?x?xi8>",
            "",
            memref("arg0", size1=2**32, size2=2**32),
            ONLY_IN_A_PROOF,
            id="empty, with rows too long",
        ),
        pytest.param(
            "memref<*xi8>", "", memref("arg0", 1, size0=5, stride0=1), REAL, id="of another rank"
        ),
    ],
)
def test_one_argument(type, body, model, expected):
    assert admitted([type], body, model) == expected


@pytest.mark.parametrize(
    ("bytes", "buffer", "body", "expected"),
    [
        pytest.param(4, 1, OVERRUNS, REAL, id="one buffer of one size"),
        pytest.param(6, 2, OVERRUNS, REAL, id="two buffers"),
        pytest.param(6, 1, OVERRUNS, NEVER, id="one buffer of two sizes"),
        pytest.param(6, 1, "", REAL, id="which no op can tell"),
    ],
)
def test_two_arguments(bytes, buffer, body, expected):
    model = memref("arg0", 4, buffer=1) | memref("arg1", bytes, buffer)
    assert admitted([WORDS] * 2, body, model) == expected


def test_where_another_argument_ends_matters_only_if_an_op_can_tell():
    model = memref("arg0", 4, buffer=1) | memref("arg1", 6, buffer=1, size0=3)
    assert admitted([WORDS] * 2, "", model) == REAL


def test_a_rank_that_an_argument_does_not_have_says_nothing_of_its_buffer():
    model = memref("arg0", 4, buffer=1) | memref("arg1", 4, buffer=1, size0=9, stride0=1)
    assert admitted([WORDS, "memref<*xi16>"], OVERRUNS, model) == REAL


THE_GLOBAL = 1 << 12
GET = "%g = memref.get_global @g : memref<2xi16>;"


@pytest.mark.parametrize(
    ("size", "buffer", "expected"),
    [(2, THE_GLOBAL, REAL), (3, THE_GLOBAL, NEVER), (3, 1, REAL)],
    ids=["inside it", "past its end", "elsewhere"],
)
def test_an_argument_that_lies_in_a_global(size, buffer, expected):
    assert admitted([WORDS], GET, memref("arg0", buffer=buffer, size0=size)) == expected


def test_a_rank_that_an_argument_does_not_have_need_not_fit_in_a_global():
    model = memref("arg0", 4, buffer=THE_GLOBAL, size0=9, stride0=1)
    assert admitted(["memref<*xi16>"], GET, model) == REAL


HANDED_BACK = (
    '%m = memref.alloc() : memref<2xi16>; %k = "test.pass"(%m) : (memref<2xi16>) -> memref<?xi16>;'
)


@pytest.mark.parametrize(
    ("bytes", "size", "pool", "expected"),
    [(4, 2, 1, REAL), (6, 2, 1, ONLY_IN_A_PROOF), (6, 3, 0, REAL)],
    ids=["the allocation", "the allocation, grown", "another buffer"],
)
def test_a_result_that_lies_in_an_allocation(bytes, size, pool, expected):
    free = inputs_of(["i8"], HANDED_BACK, Goal.PROOF).free_variables.values()
    (name,) = (str(each.name)[:-5] for each in free if str(each.name).endswith(".pool"))
    model = memref(name, bytes, buffer=0, size0=size, pool=pool)
    assert admitted(["i8"], HANDED_BACK, model) == expected


def test_a_later_result_lies_within_its_buffer_once_an_op_can_tell():
    body = f'{OVERRUNS} %k = "test.give"() : () -> {WORDS};'
    free = inputs_of([WORDS], body, Goal.PROOF).free_variables.values()
    (name,) = (str(each.name)[:-5] for each in free if str(each.name).endswith(".pool"))
    found = [admitted([WORDS], body, memref(name, bytes, size0=2)) for bytes in (4, 3)]
    assert found == [REAL, NEVER]


ALLOCATES = "scf.if %a0 {; %m = memref.alloc(%a1, %a1) : memref<?x?xi8>; };"


@pytest.mark.parametrize(
    ("happens", "size", "expected"), [(1, 2**31, REAL), (1, 2**32, NEVER), (0, 2**32, REAL)]
)
def test_an_allocation_that_happens_can_be_counted(happens, size, expected):
    assert admitted(["i1", "index"], ALLOCATES, {"arg0": happens, "arg1": size}) == expected


@pytest.mark.parametrize(
    ("types", "body", "model", "expected"),
    [
        pytest.param([GRID], "", square(2, 32, 1), (True, True), id="small rows"),
        pytest.param([GRID], "", square(2, 1, 2), (True, False), id="columns"),
        pytest.param([GRID], "", square(2, 2, 1), (True, False), id="other rows"),
        pytest.param([GRID], "", square(2, 1, 1), (False, False), id="coinciding elements"),
        pytest.param([WORDS], "", memref("arg0", size0=2**24 - 1), (True, True), id="long"),
        pytest.param([WORDS], "", memref("arg0", size0=2**24), (False, True), id="too long"),
        pytest.param([WORDS], "", memref("arg0", base=2**24), (False, True), id="too far in"),
        pytest.param(
            ["i1", "index"], ALLOCATES, {"arg0": 1, "arg1": 2**31}, (False, True), id="allocated"
        ),
        pytest.param(["i1", "index"], ALLOCATES, {"arg1": 2**31}, (True, True), id="not allocated"),
    ],
)
def test_what_a_search_takes_for_realisable_and_for_plain(types, body, model, expected):
    inputs = inputs_of(types, body, Goal.PROOF)
    conditions = inputs.realisable, inputs.description(OutsideViews).plain
    found = (Evaluator(all_of(each))(model) for each in conditions)
    assert tuple(map(bool, found)) == expected
