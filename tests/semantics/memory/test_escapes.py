"""Allocations that code outside gets to see, and buffers that it hands over."""

import pytest

from proofs.kernel.refinement import query_for
from semantics.readings import Switch
from tests.pairs import decision, execution_settings, read_claim, verdict
from tests.semantics.memory.test_comparison import TICK, D, M, new, only_if, put, use
from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, UB, results, table, text_of

BOTH = new("%m") + new("%k")
PASS_TWO = f'%l = gpu.lane_id; "test.use"(%m, {{}}) : ({M}, {M}) -> ();'
test_each_operand_of_each_lane_is_a_buffer_of_its_own = table(
    "(%x: i8)",
    (BOTH + PASS_TWO.format("%k"), DIFFERS, BOTH + PASS_TWO.format("%m")),
    subgroup_sizes=(2,),
)

LOADED = f"%v = memref.load %a[] : {M};"
test_an_unknown_op_may_leave_poison_though_inputs_are_defined = table(
    f"(%x: i8, %a: {M}) -> i8",
    (f"{TICK} {LOADED} subi %v, %v", NARROWS_TO, f"{TICK} 0"),
    switches=["defined-inputs"],
)


def free(name):
    return f"memref.dealloc {name} : {M};"


SHOWN = BOTH + use("%m") + use("%k") + f"%r = select %p, %m, %k : {M};"
test_only_the_returned_allocation_must_be_alive = table(
    f"(%x: i8, %p: i1{D}) -> {M}",
    (f"{SHOWN} return %r", "proved", f"{SHOWN} {only_if(free('%k'))} return %r"),
    (f"{SHOWN} return %r", "refuted", f"{SHOWN} {only_if(free('%m'))} return %r"),
    (f"{SHOWN} return %r", "refuted", f"{SHOWN} %s = select %p, %k, %m : {M}; return %s"),
)


def test_a_verdict_names_its_readings_of_allocations_and_unknown_ops():
    side = new("%m") + use("%m")
    names = {each.name for each in decision(text_of("(%x: i8)", side, side)).assumptions}
    assert {"allocation", "unknown-effects"} <= names


def handed_back(allocation):
    return f'%m = memref.{allocation}() : {M}; %k = "test.pass"(%m) : ({M}) -> {M};'


def probed(name, other):
    """%same is whether the two are one buffer."""
    return (
        f"{put('%c1_i8', name)} {put('%c2_i8', other)} %v = memref.load {name}[] : {M};"
        "%same = cmpi eq, %v, 2 : i8;"
    )


GLOBALS = "".join(f"%{name} = memref.get_global @{name} : {M};" for name in "gh")


@pytest.mark.parametrize(
    ("start", "other", "expected"),
    [
        pytest.param(handed_back("alloca"), "%m", "proved", id="the stack"),
        pytest.param(handed_back("alloc"), "%m", "refuted", id="the heap"),
        pytest.param(GLOBALS + handed_back("alloc"), "%g", "proved", id="a global"),
        pytest.param(GLOBALS + handed_back("alloc"), "%h", "proved", id="another global"),
    ],
)
def test_a_buffer_from_outside_that_is_freed_was_on_the_heap(start, other, expected):
    lines = start + probed("%k", other) + free("%k")
    text = text_of("(%x: i8) -> i1", f"{lines} return %same", f"{lines} return %false")
    assert verdict(f"memref.global @g : {M}\nmemref.global @h : {M}\n{text}") == expected


def strided(layout, first, second):
    type = f"memref<2xi8, strided<{layout}>>"
    return (
        f"%m = memref.alloc() : {type}; memref.store %c7_i8, %m[%c{first}] : {type};"
        f"memref.load %m[%c{second}] : {type}"
    )


def in_buffer_of_strided(at):
    type, byte = "memref<2xi8, strided<[2], offset: 1>>", "memref<i8, strided<[], offset: ?>>"
    return (
        f"%m = memref.alloc() : {type}; memref.store %c7_i8, %m[%c1] : {type};"
        f"%v = memref.reinterpret_cast %m to offset: [%c{at}], sizes: [], strides: []"
        f" : {type} to {byte}; memref.load %v[] : {byte}"
    )


def loaded(name, alignment):
    return (
        f"%g = memref.get_global @{name} : {M}; memref.load %g[] {{alignment = {alignment}}} : {M}"
    )


SPACED = "memref<2xi8, strided<[2]>>"
test_layouts_of_allocations_and_globals = results(
    "i8",
    (strided("[2]", 0, 1), POISON),
    (strided("[0]", 0, 1), 7),
    (in_buffer_of_strided(3), 7),
    (in_buffer_of_strided(4), UB),
    (loaded("aligned", 4), 7),
    (
        f"%m = scf.if %true -> {M} {{; %s = memref.alloca() : {M}; scf.yield %s : {M}; }} else {{;"
        f"%s = memref.alloca() : {M}; scf.yield %s : {M}; }}; memref.load %m[] : {M}",
        POISON,
    ),
    preamble=f"memref.global constant @aligned : {M} = dense<7> {{alignment = 4}}\n",
)


@pytest.mark.parametrize(
    ("preamble", "body", "expected"),
    [
        pytest.param("", strided("[-1], offset: 1", 0, 0), "unsupported", id="a negative stride"),
        pytest.param(
            "",
            strided("[1], offset: ?", 0, 0).replace("alloc()", "alloc()[%c0]"),
            "unsupported",
            id="a dynamic offset",
        ),
        pytest.param(
            f"memref.global constant @g : {M} = dense<7>", loaded("g", 2), "unknown", id="a global"
        ),
        pytest.param(
            "",
            f"{new('%m')} %v = memref.load %m[] {{alignment = 2}} : {M}; 7",
            "unknown",
            id="an allocation",
        ),
        *(
            pytest.param(
                f"memref.global constant @g : {SPACED} = dense<{values}>",
                f"%g = memref.get_global @g : {SPACED}; memref.load %g[%c1] : {SPACED}",
                expected,
                id=f"a strided constant of {values}",
            )
            for values, expected in (("7", "proved"), ("[6, 7]", "unsupported"))
        ),
    ],
)
def test_layouts_and_alignments_that_are_not_known(preamble, body, expected):
    assert verdict(f"{preamble}\n{text_of('() -> i8', '7', body)}") == expected


def kernels(attributions, *bodies):
    functions = (
        f"gpu.func @{name}(%x: i8) {attributions} kernel {{;{body} gpu.return;}};"
        for name, body in zip(("src", "tgt"), bodies, strict=True)
    )
    return f"gpu.module @kernels {{;{''.join(functions)}}}".replace(";", "\n")


LANE = "%l = gpu.lane_id; %own = arith.index_cast %l : index to i8;"
STORED = f"{LANE} {put('%own', '%m')} %v = memref.load %m[] : {M};"
SHOW = "vector.print {} : i8;"


@pytest.mark.parametrize(("memory", "expected"), [("workgroup", "refuted"), ("private", "proved")])
def test_lanes_share_only_the_memory_of_the_workgroup(memory, expected):
    text = kernels(f"{memory}(%m: {M})", STORED + SHOW.format("%own"), STORED + SHOW.format("%v"))
    assert verdict(text, subgroup_sizes=(2,)) == expected


def test_the_memory_of_the_workgroup_is_no_other_allocation():
    text = kernels(f"workgroup(%m: {M}, %k: {M})", new("%n") + use("%n"), use("%k"))
    assert verdict(text) == "refuted"


def test_no_two_allocations_escape_under_one_number():
    body = LANE + "".join(new(name) + use(name) for name in ("%a", "%b"))
    (pair,) = read_claim(kernels(f"workgroup(%m: {M}, %k: {M})", body, body)).pairs
    settings = execution_settings(subgroup_size=2, switches=frozenset({Switch.ALL_LANES_ACTIVE}))
    escapes = query_for(pair, settings).execution.source.memory.escapes
    assert len({escape.number for escape in escapes.values()}) == 2 + 2 * 2


def test_an_attribution_is_aligned_only_to_its_elements():
    load = f"%v = memref.load %m[] {{alignment = 2}} : {M};"
    assert verdict(kernels(f"private(%m: {M})", TICK, load + TICK)) == "unknown"


def test_an_attribution_has_a_fixed_size():
    assert verdict(kernels("private(%m: memref<?xi8>)", TICK, TICK)) == "unsupported"


SHORT, ANY = "memref<2xi8>", "memref<?xi8>"
OF_TWO_SIZES = (
    f"%a = memref.alloc(%c2) : {ANY}; %b = memref.alloc(%c3) : {ANY};"
    f"%e = select %p, %a, %b : {ANY};"
)
test_a_choice_of_memrefs = table(
    f"(%x: index, %p: i1{D}) -> index",
    (f"{OF_TWO_SIZES} memref.dim %e, %c0 : {ANY}", SAME, "select %p, 2, 3"),
    (
        f"{OF_TWO_SIZES} %s = memref.cast %e : {ANY} to {SHORT};"
        f"%d = memref.cast %s : {SHORT} to {ANY}; memref.dim %d, %c0 : {ANY}",
        SAME,
        "%u = ub.poison; select %p, %c2, %u",
    ),
)


PROBED_LATER = (
    f'{new("%m")} %k = "test.give"() : () -> {M}; {TICK} {use("%m")} {probed("%k", "%m")}'
)
test_a_result_is_no_allocation_that_escapes_later = table(
    "(%x: i8) -> i1", (f"{PROBED_LATER} return %same", "proved", f"{PROBED_LATER} return %false")
)
