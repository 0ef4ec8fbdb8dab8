"""Unregistered ops and calls to declarations: both sides must perform the same ones."""

from tests.pairs import decision, verdict
from tests.semantics.tables import DIFFERS, NARROWS_TO, SAME, table, text_of


def use(value, name="use", attributes=""):
    return f'"test.{name}"({value}) {attributes} : (i8) -> ();'


def get(name):
    return f'{name} = "test.get"() : () -> i8;'


def when(condition, then, otherwise=""):
    return f"scf.if {condition} {{; {then} }} else {{; {otherwise} }};"


CALL = "func.call @{}(%a) : (i8) -> ();"
EITHER_WAY = when("%c", use("%a"), use("%a"))
USE_C = '"test.use"(%c) : (i1) -> ();'
NOT_C = "%n = xori %c, %true : i1;"

test_the_same_events = table(
    "(%a: i8, %b: i8, %c: i1 {llvm.noundef})",
    (use("%a"), SAME, "%x = addi %a, 0;" + use("%x")),
    ("%x = subi %a, %a;" + use("%x"), NARROWS_TO, use("%c0_i8")),
    (use("%a"), DIFFERS, use("%b")),
    (use("%a"), DIFFERS, ""),
    (use("%a"), DIFFERS, use("%a") * 2),
    (use("%a"), DIFFERS, use("%a", "other")),
    (use("%a"), DIFFERS, '"test.use"(%a, %a) : (i8, i8) -> ();'),
    (use("%a", attributes="{n = 1}"), SAME, use("%a", attributes="{n = 1}")),
    (use("%a", attributes="{n = 1}"), DIFFERS, use("%a", attributes="{n = 2}")),
    (use("%a", attributes='{n = 1, s = "x"}'), SAME, use("%a", attributes='{s = "x", n = 1}')),
    *(
        (use("%a", attributes=f"{{n = {x}}}"), DIFFERS, use("%a", attributes=f"{{n = {y}}}"))
        for x, y in [
            ("1 : i32", "1 : i64"),
            ('"f"', "@f"),
            ("[1]", "array<i8: 1>"),
            ("true", "unit"),
            (f"0x{'F' * 3700} : i16000", "1"),
        ]
    ),
    (use("%a") + use("%b"), DIFFERS, use("%b") + use("%a")),
    (CALL.format("f"), SAME, CALL.format("f")),
    (CALL.format("f"), DIFFERS, CALL.format("g")),
    (when("%c", use("%a"), use("%b")), SAME, "%x = select %c, %a, %b;" + use("%x")),
    (when("%c", use("%a"), use("%b")), SAME, NOT_C + when("%n", use("%b"), use("%a"))),
    (when("%c", use("%a"), use("%b")), DIFFERS, when("%c", use("%b"), use("%a"))),
    (when("%c", use("%a")) + use("%b"), SAME, when("%c", use("%a") + use("%b"), use("%b"))),
    (when("%c", use("%a")), DIFFERS, use("%a")),
    (when("%c", use("%a")), DIFFERS, when("%c", use("%a", "other"))),
    (when("%c", use("%a")), DIFFERS, when("%c", use("%a") + use("%b"))),
    (
        when("%c", use("%a")) + use("%a"),
        "refuted",
        when("%c", use("%a")) + USE_C,
    ),
    (use("%a") * 2, SAME, EITHER_WAY + use("%a")),
    (use("%a") * 2, DIFFERS, EITHER_WAY + use("%b")),
    (use("%a") + USE_C, SAME, EITHER_WAY + USE_C),
    ("%k = cmpi ult, %a, 0;" + when("%k", use("%a")), "proved", ""),
    (use("%a") + "%q = divui %a, %b;", NARROWS_TO, use("%a")),
    ("%x = addi %a, %b;", "vacuous", ""),
    preamble="func.func private @f(i8)\nfunc.func private @g(i8)\n",
)

TWO = get("%x") + get("%y")

test_results_are_arbitrary_and_shared = table(
    "(%a: i8, %c: i1 {llvm.noundef}) -> i8",
    (TWO + "addi %x, %y", SAME, TWO + "addi %y, %x"),
    (TWO + "return %x", DIFFERS, TWO + "return %y"),
    (get("%x") + "xori %x, %x", NARROWS_TO, get("%x") + "0"),
    (
        when("%c", get("%x")) + get("%y") + "return %y",
        SAME,
        f"{get('%x')} %r = scf.if %c -> i8 {{; {get('%y')} scf.yield %y : i8; }} "
        "else { scf.yield %x : i8 }",
    ),
    (
        when("%c", get("%x")) + get("%y") + "return %y",
        DIFFERS,
        get("%x") + when("%c", get("%y")) + "return %x",
    ),
)

FIRST = "%x = gpu.subgroup_broadcast {}, first_active_lane : i8;" + use("%x")

test_each_active_lane_has_its_events = table(
    "(%a: i8, %u: i8 {refine.uniform})",
    (FIRST.format("%u"), SAME, use("%u")),
    (FIRST.format("%a"), DIFFERS, use("%a")),
    (get("%g") + FIRST.format("%g"), DIFFERS, get("%g") + use("%g")),
    subgroup_sizes=(2,),
)


LANES = "%id = gpu.lane_id;"
CHECK = 'cf.assert {}, "holds";'
ARMS = CHECK.format("%b"), use("%x")
SWAPPED = LANES + when("%a", *ARMS), LANES + "%n = xori %a, %true;" + when("%n", *ARMS[::-1])
CHECKED_SIGNATURE = "(%a: i1 {llvm.noundef}, %b: i1 {llvm.noundef}, %x: i8)"

test_a_failed_check_stops_every_lane = table(
    CHECKED_SIGNATURE,
    (
        LANES + "%c = andi %a, %b;" + CHECK.format("%c"),
        SAME,
        LANES + CHECK.format("%a") + CHECK.format("%b"),
    ),
    (LANES + CHECK.format("%a"), DIFFERS, LANES + CHECK.format("%b")),
    (LANES + when("%a", *ARMS), SAME, LANES + when("%a", *ARMS)),
    (LANES + when("%a", *ARMS), DIFFERS, LANES + when("%a", "", use("%x"))),
    subgroup_sizes=(2,),
)


def test_a_check_that_fails_in_a_branch_is_in_doubt_only_among_lanes():
    def judged(lanes):
        return decision(text_of(CHECKED_SIGNATURE, *SWAPPED), subgroup_sizes=(lanes,))

    assert "the other lanes" in judged(2).reason
    dropped = text_of(CHECKED_SIGNATURE, when("%a", CHECK.format("%b")), when("%a", ""))
    assert (judged(1).verdict, verdict(dropped)) == ("proved", "refuted")
