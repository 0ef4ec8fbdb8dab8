"""The code around a launch acts once, though each lane runs a copy of it."""

from tests.semantics.dialects.subgroups import launch, use
from tests.semantics.tables import DIFFERS, table

QUAD = {"subgroup_sizes": (4,)}
BY_LANES, BY_THREADS = launch(f"%l = gpu.lane_id; {use('%l')}"), launch(use("%tx"))
FROZEN = "%f = llvm.freeze %x : i8;"
PUT = "memref.store {}, {}[] : memref<i8>;".format
ADD_64 = "%v = memref.atomic_rmw addi %c64_i8, %m[] : (i8, memref<i8>) -> i8;"
OWN = (
    f"%s = memref.alloc() : memref<i8>; {FROZEN} {PUT('%f', '%s')} memref.dealloc %s : memref<i8>;"
)
SHOW = '"test.store"(%m) : (memref<i8>) -> ();'
test_the_host_changes_memory_once_and_not_in_each_lane = table(
    "(%x: i8, %m: memref<i8>)",
    (ADD_64 + BY_LANES, ("unsupported", "unsupported"), BY_LANES),
    (SHOW + BY_LANES, "proved", SHOW + BY_LANES),
    (ADD_64 + BY_THREADS, DIFFERS, BY_THREADS),
    (FROZEN + PUT("%f", "%m") + BY_LANES, "unsupported", PUT("%x", "%m") + BY_LANES),
    ("%k = gpu.lane_id;" + BY_THREADS, ("unsupported", "unsupported"), BY_THREADS),
    ("memref.dealloc %m : memref<i8>;" + BY_LANES, "unsupported", BY_LANES),
    (PUT("%x", "%m") + BY_LANES, DIFFERS, PUT("%c1_i8", "%m") + BY_LANES),
    (OWN + "%v = memref.load %m[] : memref<i8>;" + BY_LANES, "proved", BY_LANES),
    **QUAD,
)

M = "memref<2xi8>"
SET = f"memref.store {{}}, {{}}[{{}}] : {M};".format
LOOP = "scf.for %i = %c0 to %c2 step %c1"
CHOSEN = f"{FROZEN} %b = trunci %f : i8 to i1;"


def reading(buffer):
    return launch(f"%l = gpu.lane_id; %v = memref.load {buffer}[%c1] : {M}; {use('%v', 'i8')}")


def refused(host):
    return host + BY_LANES, "unsupported", BY_LANES


def means(host, value, buffer="%m"):
    """Rows that say that the host leaves this value, and no other, for its launch to read."""
    stated = f"%l = gpu.lane_id; %v = memref.load {buffer}[%c1] : {M};"
    source = host + reading(buffer)
    return [
        (source, "proved", host + launch(stated + use(value, "i8"))),
        (source, "refuted", host + launch(stated + use("%c7_i8", "i8"))),
    ]


test_the_host_may_store_what_is_the_same_in_all_lanes = table(
    f"(%x: i8, %m: {M}, %h: f16, %n: memref<f16>)",
    *means("%y = addi %x, 1;" + SET("%y", "%m", "%c1"), "%y"),
    *means(f"%y = memref.load %m[%c0] : {M};" + SET("%y", "%m", "%c1"), "%y"),
    *means(f"{LOOP} {{; {SET('%x', '%m', '%i')} }};", "%x"),
    refused(f"{CHOSEN} scf.if %b {{; {SET('%x', '%m', '%c1')} }};"),
    refused(f"{FROZEN} %y = addi %f, 1;" + SET("%y", "%m", "%c1")),
    refused(
        f"%b = cmpf olt, %h, %h fastmath<nsz> : f16; scf.if %b {{; {SET('%x', '%m', '%c1')} }};"
    ),
    refused("%s = addf %h, %h : f16; memref.store %s, %n[] : memref<f16>;"),
    refused(
        f"%y = {LOOP} iter_args(%a = %x) -> i8 {{; {SET('%a', '%m', '%i')}"
        f"{FROZEN} scf.yield %f : i8; }};"
    ),
    **QUAD,
)

NEW = f"%o = memref.alloc() : {M};"
VIEW = f"%w = memref.cast {{}} : {M} to {M};".format
test_the_host_may_store_anything_in_what_it_allocated = table(
    f"(%x: i8, %m: {M})",
    *means(NEW + FROZEN + VIEW("%o") + SET("%f", "%w", "%c1"), "%f", "%o"),
    *means(f"{NEW} %y = memref.load %m[%c1] : {M}; memref.copy %m, %o : {M} to {M};", "%y", "%o"),
    refused(FROZEN + VIEW("%m") + SET("%f", "%w", "%c1")),
    refused(f"{NEW} memref.copy %o, %m : {M} to {M};"),
    **QUAD,
)
