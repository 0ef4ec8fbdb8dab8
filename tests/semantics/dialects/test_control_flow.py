"""Branches, loops and calls in one lane."""

import pytest

from tests.pairs import decision, verdict
from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, UB, results, table, text_of


def branch(condition, then, otherwise):
    arms = [f"{{; {op}; scf.yield %x : i8; }}" for op in (then, otherwise)]
    return f"%r = scf.if {condition} -> i8 {arms[0]} else {arms[1]}"


SPECULATED = "%q = divui %a, %b; select %c, %q, %a"
JUMPS = "cf.cond_br %c, ^end(%a : i8), ^end(%b : i8); ^end(%r: i8):"
SWITCH = (
    "cf.switch %a : i8, [default: ^end(%c0_i8 : i8), {}: ^end(%b : i8), {}: ^end(%a : i8)];"
    "^end(%r: i8):"
)
BY_SELECTS = "%i = cmpi eq, %a, 1; %j = cmpi eq, %a, -2; %x = select %j, %a, 0; select %i, %b, %x"
INDEX_SWITCH = (
    "%n = index_cast %a : i8 to index; %r = scf.index_switch %n -> i8 "
    "case {} {{ scf.yield %b : i8 }} case {} {{ scf.yield %a : i8 }} "
    "default {{ scf.yield %c0_i8 : i8 }}"
)
DEAD_END = "cf.cond_br %c, ^end, ^dead; ^dead: ub.unreachable; ^end: ; return %a"

test_branches = table(
    "(%a: i8, %b: i8, %c: i1) -> i8",
    (branch("%c", "%x = addi %a, 0", "%x = addi %b, 0"), NARROWS_TO, "select %c, %a, %b"),
    (branch("%c", "%x = addi %a, 0", "%x = addi %b, 0"), SAME, JUMPS),
    (branch("%c", "%x = divui %a, %b", "%x = addi %a, 0"), DIFFERS, SPECULATED),
    (branch("%false", "%x = divui %a, 0", "%x = addi %a, 0"), SAME, "return %a"),
    (SWITCH.format(1, -2), NARROWS_TO, BY_SELECTS),
    (SWITCH.format(1, -2), SAME, INDEX_SWITCH.format(1, -2)),
    (SWITCH.format(1, -2), DIFFERS, INDEX_SWITCH.format(-2, 1)),
    (SWITCH.format(1, 1), SAME, SWITCH.format(1, 0)),
    (
        "cf.switch %a : i8, [default: ^end, 1: ^end, 1: ^dead];"
        "^dead: ub.unreachable; ^end: ; return %a",
        SAME,
        "cf.switch %a : i8, [default: ^end]; ^end: ; return %a",
    ),
    (DEAD_END, NARROWS_TO, "select %c, %a, %b"),
    ("llvm.intr.assume %c : i1; select %c, %a, %b", SAME, DEAD_END),
    ("spirv.KHR.AssumeTrue %c; return %a", SAME, DEAD_END),
    ("ub.unreachable; ^dead: ; return %a", "vacuous", "return %b"),
    ("%r = scf.execute_region -> i8 { scf.yield %a : i8 }", SAME, "return %a"),
)


def total(start, end, step, kind=""):
    """The sum of the induction variable."""
    bounds = f"%i = {start} to {end} step {step} iter_args(%s = %c0_i8)"
    return f"%r = scf.for {kind} {bounds} -> i8 : i8 {{; %t = addi %s, %i; scf.yield %t : i8; }}"


def constant_total(*bounds, kind=""):
    names = ["%p" if bound is POISON else f"%c{bound}_i8" for bound in bounds]
    return f"%p = ub.poison; {total(*names, kind)}"


test_counted_loops = results(
    "i8",
    (constant_total(1, 9, 1), 36),
    (constant_total(-3, 2, 2), -3),
    (constant_total(5, 5, 1), 0),
    (constant_total(1, -1, 1), 0),
    (constant_total(1, -56, 100, kind="unsigned"), 102),
    (constant_total(1, 2, -128, kind="unsigned"), 1),
    (constant_total(125, 126, 2), 125),
    (constant_total(126, 127, 2), UB),
    (constant_total(-3, -2, 2, kind="unsigned"), -3),
    (constant_total(-2, -1, 2, kind="unsigned"), UB),
    (constant_total(POISON, 0, 1), UB),
    (constant_total(0, POISON, 1), UB),
    (constant_total(0, 0, POISON), UB),
)


def with_step(number, kind=""):
    return f"%d = addi {number}, 0; {total('%c0_i8', '%c0_i8', '%d', kind)}"


test_the_step_is_positive = results(
    "i8", (with_step(1), 0), (with_step(0), UB), (with_step(-1), UB), (with_step(0, "unsigned"), UB)
)

COUNT = "%n = minui %a, {};"
DOWN = "%z = cmpi eq, %i, 0; %j = subi %i, 1;"
LOOPS = {
    "for": "%r = scf.for %i = %c0_i8 to %n step %c1_i8 iter_args(%s = %n) -> i8 : i8 {;"
    "%t = shrui %s, 1; scf.yield %t : i8; }",
    "while": "%r = scf.while (%i = %n) : (i8) -> i8 {; %g = cmpi ne, %i, 0;"
    "scf.condition(%g) %i : i8; } do {; ^body(%i: i8): ; %j = subi %i, 1; scf.yield %j : i8; }",
    "graph": f"cf.br ^head(%n : i8); ^head(%i: i8): ; {DOWN}"
    "cf.cond_br %z, ^end, ^head(%j : i8); ^end: ; return %i",
    "graph with continue": f"cf.br ^head(%n : i8); ^head(%i: i8): ; {DOWN}"
    "%odd = trunci %i : i8 to i1; cf.cond_br %odd, ^head(%j : i8), ^test;"
    "^test: cf.cond_br %z, ^end, ^head(%j : i8); ^end: ; return %i",
    "recursion": "func.call @down(%n) : (i8) -> i8",
}
RECURSIVE = """
func.func @down(%i: i8) -> i8 {
  %one = arith.constant 1 : i8
  %last = arith.cmpi ule, %i, %one : i8
  %j = arith.subi %i, %one : i8
  %r = scf.if %last -> i8 {
    %zero = arith.constant 0 : i8
    scf.yield %zero : i8
  } else {
    %s = func.call @down(%j) : (i8) -> i8
    scf.yield %s : i8
  }
  return %r : i8
}
"""


@pytest.mark.parametrize("loop", LOOPS)
def test_a_loop_proves_only_within_the_bound(loop):
    def judged(trips, other, *, in_target=False):
        sides = [COUNT.format(trips) + LOOPS[loop], other]
        text = text_of("(%a: i8 {llvm.noundef}) -> i8", *sides[:: -1 if in_target else 1])
        return verdict(RECURSIVE + text, unroll=3)

    assert judged(3, "0") == judged(3, "0", in_target=True) == "proved"
    assert judged(100, "0") == judged(100, "0", in_target=True) == "bounded"
    assert judged(100, "%k = cmpi eq, %a, 3; extui %k : i1 to i8") == "refuted"
    if loop != "graph with continue":  # whose paths rejoin with different counts
        assert judged(4, "0") == "bounded"


FOREVER = "cf.br ^head; ^head: cf.br ^head; ^dead: ; return %a"

test_what_follows_an_endless_loop_is_unknown = table(
    "(%a: i8) -> i8",
    (FOREVER, ("bounded", "bounded"), "return %a"),
    ("return %a", "refuted", f"%q = divui 1, %a; {FOREVER}"),
    ("func.call @src(%a) : (i8) -> i8", "bounded", "return %a"),
)

test_calls = table(
    "(%a: i8, %b: i8) -> i8",
    ("func.call @ratio(%a, %b) : (i8, i8) -> i8", SAME, "divui %a, %b"),
    ("func.call @ratio(%b, %a) : (i8, i8) -> i8", DIFFERS, "divui %a, %b"),
    ("func.call @strict(%a) : (i8) -> i8", NARROWS_TO, "return %a"),
    ("func.call @checked(%a) : (i8) -> i8", SAME, "func.call @strict(%a) : (i8) -> i8"),
    preamble="""
    func.func @ratio(%a: i8, %b: i8) -> i8 {
      %r = arith.divui %a, %b : i8
      return %r : i8
    }
    func.func @strict(%a: i8 {llvm.noundef}) -> i8 { return %a : i8 }
    func.func @checked(%a: i8) -> (i8 {llvm.noundef}) { return %a : i8 }
    """,
)

test_a_noundef_argument_is_never_poison = table(
    "(%a: i8 {llvm.noundef}, %b: i8) -> i8",
    ("xori %a, %a", SAME, "0"),
    ("xori %b, %b", NARROWS_TO, "0"),
)


@pytest.mark.parametrize("place", ["(%a: i8 {}) -> (i8)", "(%a: i8) -> (i8 {})"])
def test_noundef_may_be_dropped_but_not_gained(place):
    def judged(source, target):
        sides = {"src": source, "tgt": target}.items()
        return verdict(
            "".join(f"func.func @{n}{place.format(a)} {{ return %a : i8 }}\n" for n, a in sides)
        )

    assert (judged("{llvm.noundef}", ""), judged("", "{llvm.noundef}")) == NARROWS_TO


def test_an_irreducible_loop_is_unsupported():
    loop = (
        "cf.cond_br %c, ^left, ^right; ^left: cf.cond_br %c, ^right, ^end;"
        "^right: cf.br ^left; ^end: ; return %c"
    )
    found = decision(text_of("(%c: i1) -> i1", loop, "return %c"))
    assert found.verdict == "unsupported"
    assert "irreducible" in found.reason
    assert found.location.line in (3, 4)


def early_return(condition, value):
    return (
        f"spirv.mlir.selection {{\nspirv.BranchConditional {condition}, ^then, ^merge\n"
        f"^then: spirv.ReturnValue {value} : i32\n^merge: spirv.mlir.merge\n}}\n"
    )


@pytest.mark.parametrize(
    ("returns_on", "expected"),
    [("%a, %zero", "proved"), ("%a, %one", "refuted"), ("%one, %one", "proved")],
)
def test_a_lane_that_has_returned_runs_nothing_more(returns_on, expected):
    def function(name, lines):
        return (
            f'spirv.func @{name}(%a: i32 {{llvm.noundef}}) -> i32 "None" {{\n'
            "%zero = spirv.Constant 0 : i32\n%one = spirv.Constant 1 : i32\n"
            f"%c = spirv.IEqual {returns_on} : i32\n{lines}spirv.ReturnValue %r : i32\n}}\n"
        )

    target = early_return("%c", "%one") + "%r = spirv.UDiv %a, %a : i32\n"
    source = "%r = spirv.Constant 1 : i32\n"
    assert verdict(function("src", source) + function("tgt", target)) == expected


@pytest.mark.parametrize(
    ("unroll", "trips", "expected"),
    [(0, 1, "proved"), (0, 2, "bounded"), (1, 1, "proved"), (1, 2, "bounded"), (2, 2, "proved")],
)
def test_a_call_that_does_not_recurse_is_within_any_bound(unroll, trips, expected):
    text = text_of("(%a: i8 {llvm.noundef}) -> i8", COUNT.format(trips) + LOOPS["recursion"], "0")
    assert verdict(RECURSIVE + text, unroll=unroll) == expected


test_a_loop_that_has_ended_is_not_unrolled_further = results(
    "i8", (constant_total(1, 3, 1), 3), unroll=10**9
)


CHECKED = '%ok = cmpi ult, %a, 4; cf.assert %ok, "small"; %n = addi %a, 0;'

test_a_loop_after_a_failed_assertion_does_not_run = table(
    "(%a: i8) -> i8", (CHECKED + LOOPS["for"], SAME, CHECKED + "0")
)

test_of_cases_that_are_equal_in_32_bits_the_first_wins = table(
    "(%n: index {llvm.noundef}) -> i8",
    (
        "scf.index_switch %n case 0 { scf.yield } case 4294967296 {; %q = divui 1, 0 : i8;"
        "scf.yield; } default { scf.yield }; constant 0 : i8",
        SAME,
        "constant 0 : i8",
    ),
    switches=["index-32"],
)


FOR = "scf.for %i = %a to %b step %b : i32 {{\n{}}}\n"
WHILE = "scf.while : () -> () {{\n{}scf.condition(%c)\n}} do {{\nscf.yield\n}}\n"
RETURN = early_return("%c", "%a")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (FOR.format(RETURN), "unsupported"),
        (WHILE.format(RETURN), "unsupported"),
        (RETURN + WHILE.format(""), "proved"),
    ],
)
def test_a_return_inside_or_before_a_structured_loop(lines, expected):
    function = (
        'spirv.func @{}(%a: i32, %b: i32) -> i32 "None" {{\n%c = spirv.Constant true\n'
        "{}spirv.ReturnValue %a : i32\n}}\n"
    )
    assert verdict(function.format("src", lines) + function.format("tgt", "")) == expected


GUARDED = 'cf.assert %a, "a"; cf.assert %b, "b";'
SWAPPED = 'cf.assert %b, "b"; cf.assert %a, "a";'


def test_an_assertion_guards_the_next_from_poison():
    assert verdict(text_of("(%a: i1, %b: i1)", GUARDED, SWAPPED)) == "refuted"
    assert verdict(text_of("(%a: i1, %b: i1 {llvm.noundef})", GUARDED, SWAPPED)) == "proved"
