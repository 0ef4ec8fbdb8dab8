"""What is, and what is never, rebuilt from CHECK lines."""

import pytest

from rewrites.claim import Combination, Verdict
from rewrites.files.claims import claims_in_text
from rewrites.passes.observers import OBSERVER
from rewrites.review import claims_from_patch
from rewrites.text import Text
from semantics.readings import Switch

SUBTRACT = """func.func @f(%a: i8, %b: i8) -> i8 {
  %n = arith.subi %b, %a : i8
  %z = arith.constant 0 : i8
  %r = arith.subi %z, %n : i8
  return %r : i8
}"""
WITH_FLAG = SUBTRACT.replace("%b, %a", "%b, %a overflow<nsw>")
FLOAT = """func.func @f(%x: f32) -> f32 {
  %r = arith.addf %x, %x : f32
  return %r : f32
}"""
NO_RESULT = """spirv.func @f(%x: f32, %h: f16) "None" {
  %0 = spirv.FNegate %x : f32
  %1 = spirv.FNegate %h : f16
  spirv.Return
}"""


def review(function, *checks):
    lines = [check if check.startswith("CHECK") else f"CHECK: {check}" for check in checks]
    text = "".join(f"// {line}\n" for line in ["CHECK-LABEL: @f", *lines]) + function
    (claim,) = claims_from_patch(Text(text, "t.mlir"), None)
    return claim


def body(pair):
    lines = pair.target_listing.text.split("\n")[1:-1]
    return [" ".join(line.split()) for line in lines if line.strip()]


def target(claim):
    assert claim.combination is Combination.SINGLE, claim.notes
    assert not claim.settled, claim.settled
    return body(claim.pairs[0])


@pytest.mark.parametrize(
    "checks",
    [
        ["%[[R:.*]] = arith.subi %arg0, %arg1 : i8", "return %[[R]] : i8"],
        ["%[[R:.*]] = arith.subi %arg0, %arg1", "CHECK-NEXT: return %[[R]]", "}"],
        ["[[R:%.+]]   = arith.subi %arg0,", "CHECK-SAME: %arg1 : i", "func.return [[R]]"],
        ["%[[#R:]] = arith.subi %arg0, %arg1 : {{.*}}", "CHECK-NOT: addi", "return %[[#R]]"],
        ["%R = arith.subi %arg0, %arg1{{.*}}", "CHECK{LITERAL}: return %R"],
        [
            "CHECK-SAME: (%[[A:.*]]: i8, %[[B:.*]]: i8) -> i8 {",
            "CHECK-DAG: %[[R:.*]] = arith.subi %[[A]], %[[B]]",
            "return %[[R]]{{$}}",
        ],
        [
            "CHECK-SAME: %[[A:[[:alnum:]]+]]",
            "CHECK-SAME: %[[B:[a-z0-9]+]]",
            "%[[R:.*]] = arith.subi %[[A]], %[[B]]",
            "return %[[R]]",
        ],
        [
            "CHECK-SAME: ({{.*}}, %[[B:.*]]: i8)",
            "%[[R:.*]] = arith.subi %arg0, %[[B]]",
            "return %[[R]]",
        ],
    ],
)
def test_each_spelling_gives_the_same_target(checks):
    assert target(review(SUBTRACT, *checks)) == ["%R = arith.subi %a, %b : i8", "return %R : i8"]


def test_a_claim_says_where_its_target_came_from_and_what_was_taken():
    claim = review(SUBTRACT, "%[[R:.*]] = arith.subi %arg0, %arg1", "return %[[R]]")
    assert "line 2 left out" in claim.notes[0]
    assert "CHECK lines" in claim.notes[1] and "not the whole pattern" in claim.notes[1]
    assert claim.switches[Switch.NANS_EQUAL] is claim.switches[Switch.SPIRV_POISON] is True
    assert claim.pairs[0].target.entry.body[0].ops[0].location.line == 2


def test_the_types_of_constants_and_casts_follow_from_their_uses():
    claim = review(
        "func.func @f(%a: i4) -> i64 {\n  %r = arith.extui %a : i4 to i64\n  return %r : i64\n}",
        "CHECK-DAG: %[[C:.*]] = arith.constant 7",
        "%[[M:.*]] = arith.andi %arg0, %[[C]]",
        "%[[R:.*]] = arith.extsi %[[M]]",
        "return %[[R]]",
    )
    assert target(claim)[0] == "%C = arith.constant 7 : i4"
    assert target(claim)[2] == "%R = arith.extsi %M : i4 to i64"


def test_regions_and_several_results_are_rebuilt():
    claim = review(
        SUBTRACT,
        "%[[C:.*]] = arith.cmpi eq, %arg0, %arg1",
        "%[[P:.*]]:2 = scf.if %[[C]] -> (i8, i8) {",
        "scf.yield %arg0, %arg1",
        "} else {",
        "%[[D:.*]], %{{.*}} = arith.mului_extended %arg0, %arg1",
        "scf.yield %arg1, %[[D]] : i8, i8",
        "}",
        "return %[[P]]#1",
    )
    assert target(claim)[2:4] == ["scf.yield %a, %b : i8, i8", "} else {"]
    assert target(claim)[-1] == "return %P#1 : i8"


def test_lines_that_repeat_the_function_are_unchanged():
    claim = review(FLOAT, "%[[R:.*]] = arith.addf %arg0, %arg0", "return %[[R]]")
    assert claim.settled.verdict is Verdict.UNCHANGED


@pytest.mark.parametrize(
    ("function", "checks", "count", "why"),
    [
        (SUBTRACT, ["return %{{.*}}"], 2, "leaves an operand open"),
        (SUBTRACT, ["%[[R:.*]] = arith.subi %arg0, %arg1", "return %[[R:.*]]"], 3, "binds R anew"),
        (SUBTRACT, ["%[[R:.*]] = arith.subi %[[X:.*]], %[[X]]", "return %[[R]]"], 2, "binds X"),
        (SUBTRACT, ["%[[R:.*]] = arith.subi", "return %[[R]]"], 4, "room for an operand"),
        (SUBTRACT, ["%[[R:.*]] = arith.subi {{.*}} : i8", "return %[[R]]"], 4, "room for"),
        (SUBTRACT, ["arith.subi %arg0, %arg1 : i8"], 3, "what the function returns"),
        (SUBTRACT, ["return"], 2, "every result"),
        (WITH_FLAG, ["%[[R:.*]] = arith.subi %arg0, %arg1", "return %[[R]]"], 2, "a flag"),
        (FLOAT, ["%[[C:.*]] = arith.constant 2.5", "return %[[C]]"], 1, "first digits of 2.5"),
        (FLOAT, ["%[[C:.*]] = arith.constant 2.5{{.*}} : f32", "return %[[C]]"], 1, "digits"),
        (
            FLOAT,
            ["%[[N:.*]] = arith.truncf %arg0", "%[[R:.*]] = arith.extf %[[N]]", "return %[[R]]"],
            2,
            "leaves a type open",
        ),
    ],
)
def test_what_is_open_gives_every_completion(function, checks, count, why):
    claim = review(function, *checks)
    assert claim.combination is Combination.COMPLETIONS
    assert len({pair.label for pair in claim.pairs}) == len(claim.pairs) == count
    assert why in claim.notes[0]


@pytest.mark.parametrize(
    "closing",
    [
        ["%[[R:.*]] = arith.subi %arg0, %arg1 : i8"],
        ["%[[R:.*]] = arith.subi %arg0, %arg1", "CHECK-NOT: overflow"],
    ],
)
def test_a_flag_is_ruled_out_by_the_types_or_by_check_not(closing):
    assert target(review(WITH_FLAG, *closing, "return %[[R]]"))[0] == "%R = arith.subi %a, %b : i8"


SINK = SUBTRACT.replace("  return", '  "test.use"(%n) : (i8) -> ()\n  return')
GUARDED = """func.func @f(%a: i8, %c: i1) -> i8 {
  scf.if %c {
    %q = arith.divui %a, %a : i8
  }
  return %a : i8
}"""
BRANCHING = """func.func @f(%a: i8, %b: i8, %c: i1) -> i8 {
  cf.cond_br %c, ^yes, ^no
^yes:
  return %a : i8
^no:
  return %b : i8
}"""


@pytest.mark.parametrize(
    ("function", "checks", "why"),
    [
        (SUBTRACT, ["return %[[ELSEWHERE]]"], "no CHECK line of this test defines"),
        (SUBTRACT, ["return %0"], "no CHECK line of this test defines"),
        (SUBTRACT, ["CHECK-NOT: arith.subi"], "list no op"),
        (SUBTRACT, ["subi"], "does not name an op in full"),
        (SUBTRACT, ["%[[C:.*]] = arith.constant", "return %[[C]]"], "says too little"),
        (SUBTRACT, ["%[[C:.*]] = arith.constant 1{{.*}} : i8", "return %[[C]]"], "wildcard"),
        (SUBTRACT, ["%[[C:.*]] = arith.constant {{.*}}1 : i8", "return %[[C]]"], "wildcard"),
        (SUBTRACT, ["CHECK-COUNT-4: arith.addi %{{.*}}, %{{.*}} : i8"], "more than the 256"),
        (SUBTRACT, ["CHECK-COUNT-9999: arith.constant 0 : i8"], "past the limit"),
        (BRANCHING, ["CHECK-SAME: {{.*}}%[[X:.*]]: i8", "return %[[X]]"], "uses [[X]]"),
        (SINK, ["return %arg0"], "what becomes of each test.use"),
        (GUARDED, ["arith.divui %arg0, %arg0 : i8", "return %arg0"], "inside a region"),
        (BRANCHING, ["return %arg0"], "fewer blocks"),
        (NO_RESULT, ["llvm.fneg %arg0 : f32"], "each of its unused values"),
        (NO_RESULT, ["llvm.fneg %arg1 : f16", "llvm.fneg %arg0 : f32"], "each of its unused"),
    ],
)
def test_what_would_be_a_guess_is_unknown(function, checks, why):
    claim = review(function, *checks)
    assert claim.settled.verdict is Verdict.UNKNOWN
    assert why in claim.settled.reason


@pytest.mark.parametrize("function", [SINK, BRANCHING])
def test_check_next_shows_that_nothing_was_skipped(function):
    assert target(review(function, "CHECK-NEXT: return %arg0")) == ["return %a : i8"]


def test_a_test_that_returns_nothing_gets_matching_observers():
    claim = review(NO_RESULT, "llvm.fneg %arg0 : f32", "llvm.fneg %arg1 : f16")
    (pair,) = claim.pairs
    source, rebuilt = (
        [(op.attributes, op.operands[0].type) for op in side.ops() if op.name == OBSERVER]
        for side in (pair.source, pair.target)
    )
    assert source == rebuilt
    assert len(source) == 2


@pytest.mark.parametrize(
    ("function", "checks"),
    [
        (SUBTRACT, ["return %arg0"]),
        (NO_RESULT, ["llvm.fneg %arg0 : f32", "llvm.fneg %arg1 : f16"]),
        (SUBTRACT, ["CHECK-SAME: (%[[A:.*]]: si8, %{{.*}}: si8) -> si8", "return %[[A]]"]),
        ("!t = i8\n" + SUBTRACT.replace("i8", "!t"), ["return %arg1"]),
        (
            SUBTRACT.replace("arith.constant 0 : i8", "call @g() : () -> i8")
            + "\nfunc.func private @g() -> i8",
            ["%[[R:.*]] = call @g() : () -> i8", "return %[[R]]"],
        ),
    ],
)
def test_check_reads_the_standalone_pair(function, checks):
    (pair,) = review(function, *checks).pairs
    (again,) = claims_in_text(pair.standalone, "emitted.mlir")
    assert [op.name for op in again.pairs[0].source.ops()] == [op.name for op in pair.source.ops()]


def test_each_run_line_has_its_own_prefixes():
    text = f"""\
// RUN: mlir-opt %s --one | FileCheck %s --check-prefixes=ALL,ONE
// RUN: mlir-opt %s --two \\
// RUN:   | FileCheck %s -check-prefix ALL -check-prefix=TWO
// ALL-LABEL: @f
// ONE: return %arg0
// COM: ONE: return %arg1
// TWO: return %arg1
// CHECK: is not a prefix here
{SUBTRACT}"""
    claims = claims_from_patch(Text(text, "t.mlir"), None)
    assert {claim.pass_flags: target(claim) for claim in claims} == {
        ("--check-prefixes=ALL,ONE",): ["return %a : i8"],
        ("--check-prefixes=ALL,TWO",): ["return %b : i8"],
    }


def test_lines_find_their_function_wherever_they_stand():
    before, within, after = (SUBTRACT.replace("@f", f"@{name}") for name in ("f", "f2", "f3"))
    text = f"""\
// CHECK-LABEL: func @f(
// CHECK: return %arg0
{before}
{within.replace("  return", "  // CHECK: return %arg1" + chr(10) + "  return")}
{after}
// CHECK-LABEL: f3
// CHECK: return %arg0
"""
    claims = claims_from_patch(Text(text, "t.mlir"), None)
    assert [target(claim) for claim in claims] == [[f"return %{name} : i8"] for name in "aba"]


def test_a_function_that_mlir_cannot_read_costs_no_other():
    text = f"// CHECK-LABEL: @f\n// CHECK: return %arg0\n{SUBTRACT}\n"
    first, second = claims_from_patch(Text(text.replace("subi", "newi") + text, "t.mlir"), None)
    assert first.settled.verdict is Verdict.UNSUPPORTED
    assert "line 4" in first.settled.reason
    assert second.pairs


def test_callees_and_tests_of_the_verifier_need_no_check_lines():
    callee = SUBTRACT.replace("@f", "@callee")
    caller = SUBTRACT.replace("arith.constant 0 : i8", "call @callee(%a, %b) : (i8, i8) -> i8")
    invalid = SUBTRACT.replace("@f", "@invalid").replace("  return", "// expected-error\nreturn")
    (claim,) = claims_from_patch(Text("\n".join([callee, caller, invalid]), "t.mlir"), None)
    assert claim.name == "f"
    assert "no CHECK lines" in claim.settled.reason


SELECTS = """func.func @f(%c: i1, %a: i8, %b: i8) -> i8 {
  %r = arith.select %c, %a, %b : i8
  return %r : i8
}
"""


@pytest.mark.parametrize("between", [[], ["else"], ["} else {"]])
def test_the_braces_after_a_yield_may_be_left_out(between):
    checks = ["scf.yield %arg1", *between, "scf.yield %arg2", "return %[[R]]"]
    assert target(review(SELECTS, "%[[R:.*]] = scf.if %arg0 -> (i8)", *checks)) == [
        "%R = scf.if %c -> (i8) {",
        "scf.yield %a : i8 } else {" if not between else "scf.yield %a : i8",
        *["} else {"] * bool(between),
        "scf.yield %b : i8 }",
        "return %R : i8",
    ]


def test_a_test_op_may_be_named_alone():
    function = """func.func @f() {
      %w = "test.source"() : () -> !shape.witness
      %all = shape.assuming_all %w, %w
      "consume.witness"(%all) : (!shape.witness) -> ()
      return
    }"""
    claim = review(function, '%[[W:.*]] = "test.source"', "consume.witness", "return")
    assert claim.combination is Combination.COMPLETIONS
    assert [body(pair)[1] for pair in claim.pairs] == [
        '"consume.witness"(%W) : (!shape.witness) -> ()'
    ]


def test_flags_in_the_older_spelling():
    function = "func.func @f(%x: f32) -> f32 {\n  return %x : f32\n}"
    line = "%[[R:.*]] = llvm.fneg %arg0 {fastmathFlags = #llvm.fastmath<nnan>} : f32"
    assert "nnan" in target(review(function, line, "return %[[R]]"))[0]


def test_directives_speak_of_the_test_below_them():
    test = f"// CHECK-LABEL: @f\n// CHECK: return %arg1\n{SELECTS}"
    text = f"{test}\n// WAIVE: known\n// READING: no-nans-equal\n{test.replace('@f', '@g')}"
    plain, waived = claims_from_patch(Text(text, "t.mlir"), None)
    assert (plain.waiver, plain.switches["nans-equal"]) == ("", True)
    assert (waived.waiver, waived.switches["nans-equal"]) == ("known", False)
