"""Only some threads of a launch are followed, which limits what the host may do around it."""

import pytest

from tests.pairs import decision, verdict
from tests.semantics.dialects.subgroups import full, launch, use
from tests.semantics.tables import body, table, text_of

BUFFER = "memref<8xindex>"
SIGNATURE = f"(%m: {BUFFER}, %n: index)"
DECLARATION = "func.func private @peek()\n"
STORES = launch(f"%y = arith.addi %tx, %tx : index; memref.store %y, %m[%tx] : {BUFFER}")
STORES = STORES.removesuffix("return")
LOAD = f"%v = memref.load %m[%c0] : {BUFFER};"
IDLE = launch("%y = arith.addi %tx, %tx : index")


def refusal(source, rest=DECLARATION):
    return decision(text_of(SIGNATURE, source, source) + rest, as_written=True).reason


LATER_USES = {
    "a load": f"{STORES} {LOAD} return",
    "a call": f"{STORES} func.call @peek() : () -> (); return",
    "an unknown op": f'{STORES} "test.peek"() : () -> (); return',
    "the next trip of a loop": f"scf.for %i = %c0 to %n step %c1 {{; {LOAD} {STORES} }}; return",
    "a branch back": f"cf.br ^again; ^again: ; {LOAD} {STORES} cf.br ^again; // return",
}


@pytest.mark.parametrize("source", LATER_USES.values(), ids=LATER_USES)
def test_memory_may_not_be_used_after_a_launch(source):
    assert "gpu.launch whose memory may be used after it" in refusal(source)


def test_a_caller_may_use_memory_after_a_launch():
    callee = body(f"{STORES} return", "index").replace(";", "\n")
    source = f"func.call @fill(%m) : ({BUFFER}) -> (); {LOAD} return"
    found = refusal(source, f"func.func private @fill(%m: {BUFFER}) {{\n{callee}\n}}")
    assert "gpu.launch whose memory may be used after it" in found


def test_freeing_is_no_use_of_memory():
    source = f"{STORES} memref.dealloc %m : {BUFFER}; return"
    assert verdict(text_of(SIGNATURE, source, source), as_written=True) == "proved"


def test_launches_do_not_nest():
    inner = IDLE.removesuffix("; return").replace("%b", "%ib").replace("%t", "%it")
    inner = inner.replace("%g", "%ig").replace("%n", "%in")
    assert "gpu.launch in code that runs on the device" in refusal(launch(inner))


@pytest.mark.parametrize(
    "clause",
    [
        "dynamic_shared_memory_size %c64_i32",
        "workgroup(%w : memref<8xi32, #gpu.address_space<workgroup>>)",
    ],
    ids=["dynamic", "static"],
)
def test_a_launch_has_no_memory_of_its_own(clause):
    assert "or memory of its own" in refusal(IDLE.replace(" {;", f" {clause} {{;"))


def then(first, second):
    return first.removesuffix("return") + second


NO_EFFECT = launch("%p = cmpi eq, %tx, %c0 : index; scf.if %p {; }")
test_the_first_launch_waits_for_no_other = table(
    "(%a: index)", (f"{use('%a')}; {NO_EFFECT}", "proved", f"{use('%a')}; {IDLE}")
)


def test_work_that_moves_between_launches_is_the_reason_for_unknown():
    apart = then(launch(use("%c0")), launch(use("%c1")))
    together = then(launch(f"{use('%c0')}; {use('%c1')}"), IDLE)
    found = decision(text_of("(%a: index)", apart, together))
    assert found.verdict == "unknown"
    assert "divide their work among launches" in found.reason


def summed_by_first(count):
    total = "%s = gpu.subgroup_reduce add %c1_i32 uniform : (i32) -> i32"
    first = f"%p = cmpi ult, %tx, %c{count} : index; scf.if %p {{; {total}; }}"
    return launch(f"{first}; {use('%c0')}", threads="%c3")


test_a_uniform_reduction_needs_every_thread_that_the_launch_has = table(
    "(%a: index)",
    (launch(use("%c0"), threads="%c3"), "proved", summed_by_first(3)),
    (launch(use("%c0"), threads="%c3"), "refuted", summed_by_first(2)),
    **full(4),
)
