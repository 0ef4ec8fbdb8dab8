"""The subgroup ops, divergence and reconvergence."""

import pytest

from tests.pairs import decision, verdict
from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, table, text_of

FOUR = {"subgroup_sizes": (4,)}
FULL = FOUR | {"switches": ["all-lanes-active"]}
LANE = "%id = gpu.lane_id; %lane = index_cast %id : index to i32;"
FIRST = "gpu.subgroup_broadcast {}, first_active_lane : i32"
FROM = "gpu.subgroup_broadcast {}, specific_lane {} : i32"


def reduce(kind, options="", value="%a", type="i32"):
    return f"gpu.subgroup_reduce {kind} {value} {options} : ({type}) -> {type}"


def shuffle(mode, offset, width, value="%a", names="%r, %valid", type="i32"):
    offset, width = (f"%c{n}_i32" if isinstance(n, int) else n for n in (offset, width))
    return f"{names} = gpu.shuffle {mode} {value}, {offset}, {width} : {type}"


def per_lane(*numbers):
    """Defines %r as the number for each lane, where None is poison."""
    lines = [f"{LANE} %v0 = ub.poison"]
    for lane, number in enumerate(numbers):
        chosen = f"%v{lane}" if number is None else number
        lines += [f"%is{lane} = cmpi eq, %lane, {lane}"]
        lines += [f"%v{lane + 1} = select %is{lane}, {chosen}, %v{lane}"]
    return ";".join([*lines, f"return %v{len(numbers)}"])


def where(condition, op):
    then = f"{{; %x = {op}; scf.yield %x : i32; }}"
    return f"%r = scf.if {condition} -> i32 {then} else {{ scf.yield %c9_i32 : i32 }}"


VALID = "; extui %valid : i1 to i32"
FLAG_ONLY = {"value": "%lane", "names": "%s, %valid"}

test_who_reads_whom = table(
    "() -> i32",
    *(
        (LANE + op, SAME, per_lane(*numbers))
        for op, numbers in [
            (shuffle("xor", 3, 4, "%lane"), (3, 2, 1, 0)),
            (shuffle("idx", 2, 4, "%lane"), (2, 2, 2, 2)),
            (shuffle("down", 1, 4, "%lane"), (1, 2, 3, None)),
            (shuffle("up", 2, 4, "%lane"), (None, None, 0, 1)),
            (shuffle("down", 1 << 30, 4, "%lane"), ()),
            (shuffle("up", (1 << 31) - 1, 4, "%lane"), ()),
            (shuffle("up", "%lane", 4, "%lane"), (0, 0, 0, 0)),
            (shuffle("down", 1, 3, **FLAG_ONLY) + VALID, (1, 1, 0, 0)),
            (shuffle("up", 1, 3, **FLAG_ONLY) + VALID, (0, 1, 1, 0)),
            (shuffle("xor", 1, 2, **FLAG_ONLY) + VALID, (1, 1, 0, 0)),
            ("%p = ub.poison;" + shuffle("xor", "%p", 4, "%lane"), ()),
            ("%p = ub.poison;" + shuffle("xor", "%p", 4, **FLAG_ONLY) + VALID, ()),
            ("%r, %valid = gpu.rotate %lane, 1, 4 : i32", (1, 2, 3, 0)),
            ("%r, %valid = gpu.rotate %lane, 1, 2 : i32", (1, 0, None, None)),
            ("%s, %valid = gpu.rotate %lane, 1, 2 : i32" + VALID, (1, 1, 0, 0)),
            (FROM.format("%lane", "%c3_i32"), (3, 3, 3, 3)),
            (FROM.format("%lane", "%c4_i32"), ()),
            (FROM.format("%lane", "%lane"), ()),
            ("%p = ub.poison;" + FROM.format("%lane", "%p"), ()),
            (reduce("add", "uniform", "%lane"), (6, 6, 6, 6)),
            (reduce("add", "cluster(size = 2)", "%lane"), (1, 1, 5, 5)),
            (reduce("add", "cluster(size = 2, stride = 2)", "%lane"), (2, 4, 2, 4)),
            ("%p = cmpi ne, %lane, 1; gpu.ballot %p : i32", (13, 13, 13, 13)),
            ("%p = trunci %lane overflow<nuw> : i32 to i1; gpu.ballot %p : i32", ()),
            ("%b = gpu.ballot %true : i3; extui %b : i3 to i32", (7, 7, 7, 7)),
            ("%n = gpu.subgroup_size : index; index_cast %n : index to i32", (4, 4, 4, 4)),
            *(
                ("%p = cmpi ugt, %lane, 1;" + where("%p", op), (9, 9, number, number))
                for op, number in [
                    (FIRST.format("%lane"), 2),
                    (FROM.format("%lane", "%c3_i32"), 3),
                    (FROM.format("%lane", "%c1_i32"), None),
                    (reduce("mul", value="%lane"), 6),
                    ("gpu.ballot %true : i32", 12),
                ]
            ),
        ]
    ),
    **FULL,
)


def in_first(count, op):
    return f"{LANE} %p = cmpi ult, %lane, {count}; scf.if %p {{; {op}; }}; 0"


UNUSED = "%s, %valid"
ROTATE = "%s, %valid = gpu.rotate %a, 0, {} : i32"

# Each op that has UB, after one that just avoids it.
RULES = [
    (
        in_first(3, shuffle("xor", 0, 3, names=UNUSED)),
        in_first(2, shuffle("xor", 0, 3, names=UNUSED)),
    ),
    (
        in_first(4, shuffle("xor", 0, 4, names=UNUSED)),
        in_first(4, shuffle("xor", 0, 5, names=UNUSED)),
    ),
    (
        in_first(0, shuffle("xor", 0, 5, names=UNUSED)),
        in_first(2, shuffle("xor", 0, "%lane", names=UNUSED)),
    ),
    (in_first(2, ROTATE.format(2)), in_first(1, ROTATE.format(2))),
    (in_first(4, ROTATE.format(4)), in_first(4, ROTATE.format(8))),
    (
        in_first(4, "%s = " + reduce("add", "uniform")),
        in_first(3, "%s = " + reduce("add", "uniform")),
    ),
    tuple(f"%s = {reduce('add', f'cluster(size = 2, stride = {n})')}; 0" for n in (2, 4)),
    tuple(f"%s = gpu.lane_id upper_bound {n}; 0" for n in (4, 3)),
    tuple(f"%s = gpu.subgroup_size upper_bound {n} : index; 0" for n in (4, 3)),
]

test_rules = table(
    "(%a: i32) -> i32",
    *(("0", "proved", allowed) for allowed, _ in RULES),
    *(("0", "refuted", broken) for _, broken in RULES),
    ("%p = ub.poison;" + shuffle("xor", 0, "%p"), "vacuous", "0"),
    **FULL,
)

STRAY = shuffle("idx", 4, 4, names="%s, %valid")

test_unspecified_values = table(
    "(%a: i32 {llvm.noundef}) -> i32",
    (shuffle("xor", 0, 2), NARROWS_TO, "return %a"),
    (shuffle("xor", 0, 2), "refuted", shuffle("up", 1, 2)),
    (shuffle("xor", 0, 0), "refuted", POISON),
    (f"{STRAY}; return %s", NARROWS_TO, "7"),
    (f"{STRAY}; return %s", "unknown", POISON),
    (per_lane(None, 0, 1, 2), "proved", LANE + shuffle("down", -1, 4, "%lane")),
    (STRAY + VALID, NARROWS_TO, "0"),
    (STRAY + VALID, NARROWS_TO, "1"),
    **FULL,
)

LEAVES_IN_TURN = (
    f"{LANE} cf.br ^loop(%c0_i32 : i32); ^loop(%i: i32): ; %inner = {FIRST.format('%a')};"
    "%done = cmpi eq, %i, %lane; %j = addi %i, 1; cf.cond_br %done, ^end, ^loop(%j : i32); ^end: ;"
)

test_any_lanes_may_be_active = table(
    "(%a: i32, %u: i32 {refine.uniform}, %c: i1) -> i32",
    (FIRST.format("%u"), SAME, "return %u"),
    (FIRST.format("%a"), DIFFERS, "return %a"),
    (FROM.format("%a", "%c0_i32"), NARROWS_TO, FIRST.format("%a")),
    (FROM.format("%u", "%u"), NARROWS_TO, "return %u"),
    (LANE + FROM.format("%lane", "%u"), NARROWS_TO, "return %u"),
    (LANE + "divui %lane, 0", "vacuous", "0"),  # some lane is active
    (reduce("add", "uniform"), NARROWS_TO, reduce("add")),
    (reduce("maxsi", value="%u"), SAME, "return %u"),
    (reduce("add", value="%u"), DIFFERS, "muli %u, 4"),
    (reduce("minui", "cluster(size = 1)"), SAME, "return %a"),
    (where("%c", reduce("add")), DIFFERS, f"%s = {reduce('add')};" + where("%c", "addi %s, 0")),
    (LEAVES_IN_TURN + "return %inner", SAME, "return %a"),
    (LEAVES_IN_TURN + FIRST.format("%inner"), SAME, FIRST.format("%a")),
    (LEAVES_IN_TURN + FIRST.format("%inner"), DIFFERS, LEAVES_IN_TURN + "return %inner"),
    **FOUR,
)

KINDS = {
    **{"add": "addi", "mul": "muli", "and": "andi", "or": "ori", "xor": "xori"},
    **{kind: kind for kind in ("minui", "minsi", "maxui", "maxsi")},
}
EXTREMES = ("minimumf", "maximumf", "minnumf", "maxnumf", "minimumnumf", "maximumnumf")


def butterfly(op, lanes, type):
    steps = (
        f"{shuffle('xor', 1 << n, lanes, f'%x{n}', f'%y{n}, %v{n}', type)};"
        f"%x{n + 1} = {op} %x{n}, %y{n};"
        for n in range(lanes.bit_length() - 1)
    )
    return f"{''.join(steps)} return %x{lanes.bit_length() - 1}".replace("%x0", "%a")


test_integer_reductions = table(
    "(%a: i8) -> i8",
    *((reduce(k, "uniform", type="i8"), SAME, butterfly(op, 4, "i8")) for k, op in KINDS.items()),
    (reduce("minsi", "uniform", type="i8"), DIFFERS, butterfly("minui", 4, "i8")),
    **FOUR,
)


def alone(kind, type):
    """A reduction that only lane 1 executes."""
    then = f"%x = {reduce(kind, type=type)}; scf.yield %x : {type};"
    return (
        f"{LANE} %p = cmpi eq, %lane, 1 : i32;"
        f"%r = scf.if %p -> {type} {{; {then} }} else {{ scf.yield %a : {type} }}"
    )


test_inactive_lanes_add_no_integer = table(
    "(%a: i8) -> i8", *((alone(kind, "i8"), SAME, "return %a") for kind in KINDS), **FULL
)
test_inactive_lanes_add_no_float = table(
    "(%a: f16) -> f16",
    *((alone(kind, "f16"), NARROWS_TO, "return %a") for kind in ("add", "mul", *EXTREMES[:2])),
    *((alone(kind, "f16"), NARROWS_TO, "return %a") for kind in EXTREMES[4:]),
    **FULL,
)


def reduce_f16(kind, *numbers):
    """A reduction of one number from each lane."""
    lines = [f"%w{n} = constant {number}" for n, number in enumerate(numbers)]
    for n in range(1, len(numbers)):
        lines += [f"%is{n} = cmpi eq, %lane, {n} : i32"]
        lines += [f"%u{n} = select %is{n}, %w{n}, {f'%u{n - 1}' if n > 1 else '%w0'}"]
    return ";".join([LANE, *lines, reduce(kind, value=f"%u{len(numbers) - 1}", type="f16")])


NAN, SIGNALLING = "0x7E00", "0x7D00"

test_float_reductions_of_constants = table(
    "() -> f16",
    (reduce_f16("add", 1.0, 2.0, 3.0, -0.5), "proved", "5.5"),
    (reduce_f16("mul", 1.0, 2.0, 3.0, -0.5), "proved", "-3.0"),
    (reduce_f16("add", 1.0, 2.0, 3.0, -0.5), DIFFERS, "6.0"),
    (reduce_f16("add", 2048.0, 1.0, 1.0, 0.0), NARROWS_TO, "2048.0"),
    (reduce_f16("add", 2048.0, 1.0, 1.0, 0.0), "unknown", "2050.0"),  # another order gives it
    (reduce_f16("add", 2048.0, 1.0, 1.0, 0.0), DIFFERS, "2052.0"),
    *((reduce_f16("add", 2048.0, 1.0, 1.0, 0.0), "refuted", part) for part in ("1.0", "2.0")),
    ("4096.0", "refuted", reduce_f16("add", 2.0, 2048.0, 2048.0, 2.0)),  # in pairs it is 4100
    (reduce_f16("minimumf", 1.0, 0.0, -0.0, 2.0), SAME, "-0.0"),
    (reduce_f16("maximumf", 1.0, NAN, 3.0, 2.0), NARROWS_TO, NAN),
    (reduce_f16("maximumnumf", 1.0, SIGNALLING, 3.0, 2.0), SAME, "3.0"),
    (reduce_f16("maxnumf", 1.0, NAN, 3.0, 2.0), SAME, "3.0"),
    (reduce_f16("minnumf", 1.0, 0.0, 3.0, 2.0), SAME, "0.0"),
    *((reduce_f16("minnumf", 1.0, 0.0, -0.0, 2.0), NARROWS_TO, z) for z in ("0.0", "-0.0")),
    (reduce_f16("minnumf", 1.0, SIGNALLING, 3.0, 2.0), NARROWS_TO, "3.0"),
    **FULL,
)

test_floats_reduce_in_any_order = table(
    "(%a: f16) -> f16",
    *((reduce(k, type="f16"), "proved", butterfly(f"{k}f", 4, "f16")) for k in ("add", "mul")),
    *((reduce(k, type="f16"), "proved", butterfly(k, 4, "f16")) for k in EXTREMES[:2]),
    (reduce("add", type="f16"), "proved", reduce("add", type="f16")),
    (
        f"%s = {reduce('add', type='f16')}; addf %s, 1.0",
        "proved",
        butterfly("addf", 4, "f16").replace("return %x2", "addf %x2, 1.0"),
    ),
    (butterfly("addf", 4, "f16"), "refuted", reduce("add", type="f16")),
    (reduce("add", type="f16"), "refuted", reduce("mul", type="f16")),
    switches=["all-lanes-active", "nans-equal"],
    **FOUR,
)

test_all_lanes_get_the_same_nan = table(
    "(%a: f16) -> f16",
    (butterfly("minimumf", 4, "f16"), NARROWS_TO, reduce("minimumf", type="f16")),
    **FULL,
)

VECTOR = "vector<2xi8>"
test_vectors_move_whole = table(
    f"(%a: {VECTOR}) -> {VECTOR}",
    (reduce("xor", "uniform", type=VECTOR), SAME, butterfly("xori", 4, VECTOR)),
    (reduce("xor", "uniform", type=VECTOR), DIFFERS, butterfly("ori", 4, VECTOR)),
    **FOUR,
)


@pytest.mark.parametrize("size", [2**n for n in range(8)])
def test_every_subgroup_size(size):
    def judged(target):
        text = text_of("(%a: i32) -> i32", reduce("add", "uniform"), target)
        return verdict(text, subgroup_sizes=(size,))

    assert judged(butterfly("addi", size, "i32")) == "proved"
    assert judged(butterfly("addi", size // 2 or 2, "i32")) == "refuted"


def test_a_proof_needs_both_default_sizes():
    text = text_of("(%a: i32) -> i32", reduce("add", "uniform"), butterfly("addi", 32, "i32"))
    assert decision(text).counterexample.subgroup_size == 64
    assert verdict(f"// SUBGROUP-SIZE: 32\n{text}") == "proved"


@pytest.mark.parametrize(("attribute", "expected"), [("kernel", "proved"), ("", "refuted")])
def test_the_arguments_of_a_kernel_are_uniform(attribute, expected):
    def function(name, value):
        lines = f'%s = {value}\n"test.use"(%s) : (i32) -> ()\ngpu.return'
        return f"gpu.func @{name}(%a: i32) {attribute} {{\n{lines}\n}}\n"

    functions = function("src", FIRST.format("%a")) + function("tgt", "arith.ori %a, %a : i32")
    assert verdict(f"gpu.module @m {{\n{functions}}}", **FOUR) == expected


def test_a_refutation_across_a_loop_exit_rests_on_reconvergence():
    sides = LEAVES_IN_TURN + FIRST.format("%inner"), LEAVES_IN_TURN + "return %inner"
    found = decision(text_of("(%a: i32) -> i32", *sides), **FOUR)
    assert {"reconvergence", "lanes"} <= {assumption.name for assumption in found.assumptions}
