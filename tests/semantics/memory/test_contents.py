"""What memory holds, who shares it, and when the two sides' memories differ."""

from tests.semantics.tables import DIFFERS, NARROWS_TO, SAME, results, table

D = " {llvm.noundef}"
LIST = "memref<?xi8>"


def at(name, index, type=LIST):
    return f"%{name}[{index}] : {type}"


def put(value, name, index, type=LIST):
    return f"memref.store %{value}, {at(name, index, type)}"


def get(name, index, type=LIST):
    return f"memref.load {at(name, index, type)}"


TWO_LISTS = f"(%x: i8, %y: i8, %a: {LIST}{D}, %b: {LIST}{D}, %i: index{D}, %j: index{D}) -> i8"
BOTH = f"{put('x', 'a', '%i')}; {put('y', 'b', '%j')}"
SWAPPED = f"{put('y', 'b', '%j')}; {put('x', 'a', '%i')}"
NEXT = "%k = addi %i, %c1 : index"

test_arguments_may_alias = table(
    TWO_LISTS,
    (f"{BOTH}; return %x", DIFFERS, f"{SWAPPED}; return %x"),
    (f"{BOTH}; {get('a', '%i')}", DIFFERS, f"{BOTH}; return %x"),
    (f"{BOTH}; {get('b', '%j')}", SAME, f"{BOTH}; return %y"),
    (f"{put('x', 'a', '%i')}; {put('y', 'a', '%i')}; 0", SAME, f"{put('y', 'a', '%i')}; 0"),
    (
        f"{NEXT}; {put('x', 'a', '%i')}; {put('y', 'a', '%k')}; 0",
        SAME,
        f"{NEXT}; {put('y', 'a', '%k')}; {put('x', 'a', '%i')}; 0",
    ),
    (f"%v = {get('a', '%i')}; {put('v', 'a', '%i')}; 0", NARROWS_TO, "0"),
    (f"%p = ub.poison; {put('p', 'a', '%i')}; 0", NARROWS_TO, f"{put('x', 'a', '%i')}; 0"),
    (f"%v = {get('a', '%i')}; subi %v, %v", NARROWS_TO, f"%v = {get('a', '%i')}; 0"),
)

test_the_switch_keeps_arguments_apart = table(
    TWO_LISTS,
    (f"{BOTH}; return %x", SAME, f"{SWAPPED}; return %x"),
    (
        f"{BOTH}; {put('y', 'a', '%j')}; {get('a', '%i')}",
        "refuted",
        f"{BOTH}; {put('y', 'a', '%j')}; return %x",
    ),
    switches=["noalias"],
)

test_memory_is_defined_if_inputs_are = table(
    TWO_LISTS,
    (f"%v = {get('a', '%i')}; subi %v, %v", SAME, f"%v = {get('a', '%i')}; 0"),
    switches=["defined-inputs"],
)

WORDS = "memref<2xi16>"
test_types_share_bytes = table(
    f"(%x: i8{D}, %w: i16{D}, %a: {LIST}{D}, %m: {WORDS}{D}) -> i16",
    (
        f"{put('w', 'm', '%c0', WORDS)}; {put('x', 'a', '%c0')}; {get('m', '%c0', WORDS)}",
        "refuted",
        f"{put('w', 'm', '%c0', WORDS)}; {put('x', 'a', '%c0')}; return %w",
    ),
    (
        f"{put('x', 'a', '%c0')}; {put('w', 'm', '%c0', WORDS)}; {get('m', '%c0', WORDS)}",
        SAME,
        f"{put('x', 'a', '%c0')}; {put('w', 'm', '%c0', WORDS)}; return %w",
    ),
    (
        f"%v = memref.view %a[%c1][] : {LIST} to {WORDS}; {put('w', 'v', '%c1', WORDS)}; "
        f"%l = {get('a', '%c4')}; extui %l : i8 to i16",
        SAME,
        f"%v = memref.view %a[%c1][] : {LIST} to {WORDS}; {put('w', 'v', '%c1', WORDS)}; "
        f"%l = {get('a', '%c4')}; shrui %w, 8 : i16",
    ),
    (  # the byte beside a poison one can still be read
        f"%p = ub.poison; %v = memref.view %a[%c0][] : {LIST} to {WORDS}; "
        f"%l = {get('v', '%c0', WORDS)}; %h = {get('a', '%c1')}; {put('p', 'a', '%c0')}; return %w",
        "refuted",
        f"%p = ub.poison : i16; %v = memref.view %a[%c0][] : {LIST} to {WORDS}; "
        f"{put('p', 'v', '%c0', WORDS)}; return %w",
    ),
)

GRID = "memref<?x?xi8, strided<[?, ?], offset: ?>>"
test_distinct_indices_reach_distinct_elements = table(
    f"(%x: i8, %y: i8, %m: {GRID}{D}, %z: memref<2xi8, strided<[0]>>{D}) -> i8",
    (
        f"{put('x', 'm', '%c0, %c1', GRID)}; {put('y', 'm', '%c1, %c0', GRID)}; 0",
        SAME,
        f"{put('y', 'm', '%c1, %c0', GRID)}; {put('x', 'm', '%c0, %c1', GRID)}; 0",
    ),
    (get("m", "%c0, %c1", GRID), "refuted", get("m", "%c1, %c0", GRID)),
    (
        get("z", "%c0", "memref<2xi8, strided<[0]>>"),
        SAME,
        get("z", "%c1", "memref<2xi8, strided<[0]>>"),
    ),
)

ROWS = "memref<?x?xi8>"
test_a_counterexample_may_need_a_large_buffer = table(
    f"(%x: i8, %m: {ROWS}{D}) -> i8",
    (f"{put('x', 'm', '%c5000, %c3', ROWS)}; 0", "refuted", "0"),
)

COPY = f"memref.copy %a, %b : {LIST} to {LIST}"
test_copies = table(
    TWO_LISTS,
    (f"{COPY}; {get('b', '%i')}", SAME, f"{COPY}; {get('a', '%i')}"),
    (f"{COPY}; {COPY}; 0", SAME, f"{COPY}; 0"),
    (f"{COPY}; 0", DIFFERS, "0"),
    (f"memref.copy %a, %a : {LIST} to {LIST}; 0", SAME, "0"),
    (f"{put('x', 'a', '%i')}; {COPY}; 0", "refuted", f"{COPY}; {put('x', 'a', '%i')}; 0"),
)

LONG = "memref<100xi8>"
test_a_choice_cannot_follow_the_compared_element = table(
    f"(%x: i8, %a: {LONG}{D}) -> i8",
    (
        f"%p = ub.poison; %f = llvm.freeze %p : i8; %s = memref.alloca() : memref<i8>; "
        f"memref.store %f, %s[] : memref<i8>; %v = memref.reinterpret_cast %s to offset: [0], "
        "sizes: [100], strides: [0] : memref<i8> to memref<100xi8, strided<[0]>>; "
        f"memref.copy %v, %a : memref<100xi8, strided<[0]>> to {LONG}; 0",
        "refuted",
        f"%g = memref.get_global @steps : {LONG}; memref.copy %g, %a : {LONG} to {LONG}; 0",
    ),
    preamble=f"memref.global constant @steps : {LONG} = dense<{[1, 2] * 50}>\n",
)

PAIRS = "memref<2xvector<3xi8>>"
test_vectors_as_elements = table(
    f"(%v: vector<3xi8>, %w: vector<3xi8>, %m: {PAIRS}{D}) -> vector<3xi8>",
    (
        f"{put('v', 'm', '%c0', PAIRS)}; {put('w', 'm', '%c1', PAIRS)}; {get('m', '%c0', PAIRS)}",
        SAME,
        f"{put('w', 'm', '%c1', PAIRS)}; {put('v', 'm', '%c0', PAIRS)}; return %v",
    ),
    (
        f"{put('v', 'm', '%c0', PAIRS)}; return %v",
        DIFFERS,
        f"{put('w', 'm', '%c0', PAIRS)}; return %v",
    ),
)

LANE = "%l = gpu.lane_id"
test_lanes_share_memory = table(
    f"(%x: i8{D}, %u: i8 {{refine.uniform}}, %a: "
    f"memref<2xi8> {{refine.uniform, llvm.noundef}}) -> i8",
    (
        f"{LANE}; memref.store %x, %a[%l] : memref<2xi8>; %o = xori %l, %c1 : index; "
        "memref.load %a[%o] : memref<2xi8>",
        SAME,
        f"{LANE}; memref.store %x, %a[%l] : memref<2xi8>; "
        "%r, %ok = gpu.shuffle xor %x, %c1_i32, %c2_i32 : i8; return %r",
    ),
    (
        f"{LANE}; memref.store %u, %a[%c0] : memref<2xi8>; memref.load %a[%c0] : memref<2xi8>",
        SAME,
        f"{LANE}; memref.store %u, %a[%c0] : memref<2xi8>; return %u",
    ),
    (
        f"{LANE}; memref.store %x, %a[%c0] : memref<2xi8>; memref.load %a[%c0] : memref<2xi8>",
        NARROWS_TO,
        f"{LANE}; memref.store %x, %a[%c0] : memref<2xi8>; return %x",
    ),
    subgroup_sizes=(2,),
    switches=["all-lanes-active"],
)


def copied_to_one_element(view):
    return (
        "%g = memref.get_global @three : memref<3xi8>; %m = memref.alloc() : memref<3xi8>;"
        f"%v = {view} memref<3xi8> to memref<3xi8, strided<[?]>>;"
        "memref.copy %g, %v : memref<3xi8> to memref<3xi8, strided<[?]>>;"
        "memref.load %m[%c0] : memref<3xi8>"
    )


test_a_copy_to_one_element_leaves_the_last = results(
    "i8",
    (copied_to_one_element("memref.subview %m[0][3][%c0] :"), 7),
    (
        copied_to_one_element(
            "memref.reinterpret_cast %m to offset: [0], sizes: [3], strides: [%c0] :"
        ),
        7,
    ),
    preamble="memref.global constant @three : memref<3xi8> = dense<[5, 6, 7]>\n",
)
