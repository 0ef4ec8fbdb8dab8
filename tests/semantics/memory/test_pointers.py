"""A function's own variables: where their parts lie, and which accesses are UB."""

import pytest

from semantics.concrete import Poison
from semantics.execution.layout import Layout
from semantics.memory.pointers import Address, Pointer, packing
from semantics.readings import ReadingLog
from semantics.terms import TRUE
from semantics.terms.traversal import Evaluator
from tests.pairs import decision, verdict
from tests.proofs.kernel.test_trust import pair_of
from tests.semantics.memory.logs import executed
from tests.semantics.memory.test_views import buffer, terms
from tests.semantics.tables import NARROWS_TO, POISON, SAME, UB, body, results, table, text_of

PTR = "!llvm.ptr"


@pytest.mark.parametrize(
    ("type", "size", "alignment", "scalars", "members"),
    [
        ("i1", 1, 1, [0], []),
        ("vector<3xi16>", 8, 8, [0, 2, 4], [0, 2, 4]),
        ("!llvm.array<3 x i8>", 3, 1, [0, 1, 2], [0, 1, 2]),
        ("!llvm.struct<(i8, i32, i8)>", 12, 4, [0, 4, 8], [0, 4, 8]),
        ("!llvm.struct<(i8, struct<(i16, i8)>, i8)>", 8, 2, [0, 2, 4, 6], [0, 2, 6]),
    ],
)
def test_each_part_is_aligned_to_its_size(type, size, alignment, scalars, members):
    (parsed,) = pair_of(f"(%a: {type})", "", "").source.entry.argument_types
    found = packing(Layout(ReadingLog(), summarises=False), parsed)
    starts = [[start for start, _ in parts] for parts in (found.scalars, found.members)]
    assert [found.size, found.alignment, *starts] == [size, alignment, scalars, members]


def new(name="%p", bytes=4):
    return f"{name} = llvm.alloca %c{bytes}_i32 x i8 {{alignment = 4}} : (i32) -> {PTR};"


def put(value, type="i8", to="%p", alignment=1):
    return f"llvm.store {value}, {to} {{alignment = {alignment}}} : {type}, {PTR};"


def get(type="i8", at="%p", alignment=1):
    return f"llvm.load {at} {{alignment = {alignment}}} : {PTR} -> {type}"


def moved(bytes, name="%q"):
    return f"{name} = llvm.getelementptr %p[{bytes}] : ({PTR}) -> {PTR}, i8;"


FILLED = new() + put(f"%c{0x04030201}_i32", "i32")
STRUCT = "!llvm.struct<(i8, i16)>"
FROZEN = f"%v = {get('i16')}; %f = llvm.freeze %v : i16;"

test_words = results(
    "i16",
    (FILLED + get("i16"), 0x0201),
    (FILLED + moved(1) + get("i16", "%q"), 0x0302),
    (FILLED + moved(2) + get("i16", "%q", alignment=2), 0x0403),
    (FILLED + moved(1) + get("i16", "%q", alignment=2), UB),
    (FILLED + moved(3) + get("i16", "%q"), UB),
    (FILLED + moved(-1) + get("i16", "%q"), UB),
    (new(bytes=1) + get("i16"), UB),
    (FILLED + f"%s = {get(STRUCT)}; llvm.extractvalue %s[1] : {STRUCT}", 0x0403),
    (FILLED + moved(1) + f"%s = {get(STRUCT, '%q')}; 0", UB),
    (FILLED + f"%u = ub.poison : i8; {put('%u')} {get('i16')}", POISON),
    (
        FILLED
        + f"%u = ub.poison : i32; {moved('%u').replace(') ->', ', i32) ->')} {get('i16', '%q')}",
        UB,
    ),
    (f"%p = func.call @dangling() : () -> {PTR}; {get('i16')}", UB),
    (f"scf.for %i = %c0 to %c2 step %c1 {{; {new()} {put('%c1_i8')} }}; 0", 0),
    preamble=f"func.func private @dangling() -> {PTR} {{\n%c4_i32 = arith.constant 4 : i32\n"
    f"{new()[:-1]}\nreturn %p : {PTR}\n}}\n",
)

HALF = new() + put("%c5_i8")
test_bits_that_were_never_written = table(
    "(%x: i16) -> i16",
    (HALF + FROZEN + "return %f", "proved", str(0x0705)),
    (HALF + f"%v = {get('i16')}; andi %v, 255", "proved", "5"),
    (new() + f"%v = {get('i16')}; return %v", "proved", "77"),
)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        pytest.param(HALF + get("i16"), "6", id="the written half is not free"),
        pytest.param("5", HALF + get("i16"), id="the other half is not zero"),
        pytest.param(
            f"{new()} {put('%c5_i8')} 0",
            f"{HALF} %s = {get(STRUCT)}; llvm.extractvalue %s[1] : {STRUCT}",
            id="nor is another member",
        ),
    ],
)
def test_a_variable_that_is_written_in_part(source, target):
    assert verdict(text_of("(%x: i16) -> i16", source, target)) in ("refuted", "unknown")


TWO = new() + new("%k", 1) + put("%c1_i8") + put("%c2_i8", to="%k")
EITHER = f"{TWO} %e = llvm.select %c, %p, %k : i1, {PTR};"
ASSUMED = "llvm.intr.assume %c : i1; 0"

test_a_choice_of_variables = table(
    "(%x: i8, %c: i1, %i: i32 {llvm.noundef}) -> i8",
    (EITHER + get(at="%e"), NARROWS_TO, "select %c, 1, 2"),
    (EITHER + put("%x", to="%e") + get(), NARROWS_TO, "select %c, %x, 1"),
    (EITHER + f"%w = {get('i16', '%e')}; 0", SAME, ASSUMED),
    (f"{TWO} scf.if %c {{; {put('%x')} }}; {get()}", NARROWS_TO, "select %c, %x, 1"),
    (
        f"{FILLED} {moved(1)} %e = llvm.select %c, %p, %q : i1, {PTR};"
        f"%w = {get('i16', '%e', alignment=2)}; 0",
        SAME,
        ASSUMED,
    ),
)


def at_once(first, second):
    body = f"%c = cmpi eq, %i, %c0 : index; scf.if %c {{; {first} }} else {{; {second} }};"
    return f"{FILLED} scf.forall (%i) in (2) {{; {body} }}; 0"


READ = f"%v = {get()};"
test_races = results(
    "i8",
    (at_once(READ, READ), 0),
    (at_once(READ, put("%c1_i8")), UB),
    (at_once(READ + put("%c1_i8"), ""), 0),
)


@pytest.mark.parametrize("type", ["vector<8xi1>", "!llvm.struct<packed (i8, i16)>"])
def test_a_packed_type_is_unsupported(type):
    assert verdict(text_of("() -> i8", f"{new()} %v = {get(type)}; 0", "0")) == "unsupported"


def test_a_pointer_may_not_leave_its_function():
    side = f"{new()} return %p"
    assert verdict(text_of(f"(%x: i8) -> {PTR}", side, side)) == "unsupported"


def test_a_counterexample_shows_where_a_pointer_points():
    source = f"{new()} {moved(-1)} 0"
    shown = repr(decision(text_of("() -> i8", source, "1")).counterexample)
    assert "%p at byte -1" in shown


BIT = new() + put("%true", "i1")
test_a_stored_bit_can_be_read = table("() -> i1", (BIT + get("i1"), SAME, "return %true"))


def test_a_stored_bit_does_not_fill_its_byte():
    assert verdict(text_of("() -> i8", "1", BIT + get())) in ("refuted", "unknown")


test_a_variable_made_in_a_loop_dies_with_its_function = table(
    "() -> i8",
    (f"%p = func.call @made_in_a_loop() : () -> {PTR}; {get()}", "vacuous", "0"),
    preamble=f"func.func private @made_in_a_loop() -> {PTR} {{"
    + body(
        f"{new('%a')} %e = scf.for %i = %c0 to %c1 step %c1 iter_args(%s = %a) -> {PTR} {{;"
        f"{new()} scf.yield %p : {PTR}; }}; return %e : {PTR}; }};",
        "i8",
    ).replace(";", "\n"),
)


def member(type):
    """The first of a struct whose other member was never written."""
    struct = f"!llvm.struct<({type}, i8)>"
    return f"%s = {get(struct)}; llvm.extractvalue %s[0] : {struct}"


test_a_member_that_was_written_is_defined = table("() -> i8", ("5", "proved", HALF + member("i8")))
test_even_if_it_is_one_bit = table("() -> i1", ("return %true", "proved", BIT + member("i1")))

FAR = f"%c{-(2**63)}_i64"
HALF_WAY = "{} = llvm.getelementptr {}[" + FAR + f"] : ({PTR}, i64) -> {PTR}, i8;"
test_edges_of_a_variable = table(
    "() -> i16",
    (new() + f"%u = ub.poison : i8; {put('%u')} {get('i16')}", "proved", POISON),
    ("0", "proved", new() + moved(4) + f"%e = {get('!llvm.struct<()>', '%q')}; 0"),
    (
        str(0x0201),
        "proved",
        FILLED + HALF_WAY.format("%h", "%p") + HALF_WAY.format("%q", "%h") + get("i16", "%q"),
    ),
)

PAIR = "vector<2xi8>"
test_a_vector_in_a_variable = table(
    f"(%a: {PAIR}) -> {PAIR}", (new() + put("%a", PAIR) + get(PAIR), SAME, "return %a")
)


def test_reading_what_was_written_leaves_nothing_to_choose():
    source = executed("() -> i8", HALF + get()).source
    assert not (source.universal_choices or source.approximations)


def test_an_access_can_race_only_where_it_happens():
    lines = f"{new()} scf.if %c {{; {put('%x')} {READ} }};"
    accesses = executed("(%x: i8, %c: i1 {llvm.noundef})", lines).source.accesses
    assert [[Evaluator(a.guard)({"arg1": c}) for c in (0, 1)] for a in accesses] == [[0, 1]] * 2


def test_a_pointer_that_is_poison_is_shown_so():
    pointer = Pointer(((TRUE, Address(buffer(), buffer(), *terms(0))),), TRUE)
    assert pointer.known(lambda term: term.payload) == (Poison(),)


REGROUPED = (
    f"%s = addf %a, %b fastmath<reassoc>; {new(bytes=5)} {moved(1)} {put('%s', 'f32', '%q')}"
)
test_a_sum_can_be_rearranged_through_a_misaligned_variable = table(
    "(%a: f32, %b: f32) -> f32",
    (
        f"{REGROUPED} %v = {get('f32', '%q')}; subf %v, %b fastmath<reassoc,nnan,nsz>",
        "proved",
        "return %a",
    ),
)
