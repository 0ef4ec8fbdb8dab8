"""Under `opt`, every function and RUN line is either checked or named."""

import pytest

from rewrites.claim import BadInput, Claim, Unchecked
from rewrites.limits import MAX_CALL_DEPTH
from rewrites.mlir.tool import Tool, find_tool
from rewrites.text import TimedOut
from tests.rewrites.passes.verdicts import result_of, verdicts

SPLIT = "// -----\n"


def folding(name, type="i8"):
    return f"""func.func @{name}(%x: {type}) -> {type} {{
      %zero = arith.constant 0 : {type}
      %r = arith.addi %x, %zero : {type}
      return %r : {type}
    }}\n"""


def kinds(found):
    return [type(each) for each in found]


def test_each_run_line_is_run_or_named(opt_22):
    lines = [
        "cat %s | sed s/a/b/ | mlir-opt -cse",
        "%if asserts %{ mlir-opt %s -sccp %}",
        "env -u NAME mlir-opt %s -cse -o - | FileCheck %s",
        "not mlir-opt %s -inline",
        "mlir-translate %s",
    ]
    found = opt_22("".join(f"// RUN: {line}\n" for line in lines) + folding("f"))
    assert kinds(found) == [Claim, BadInput, Claim, Claim, Unchecked, Unchecked]
    assert [each.location.line for each in found if not isinstance(each, Claim)] == [2, 5, 6]


def test_a_waiver_on_a_declaration_excuses_no_function(opt_22):
    declaration = "// WAIVE: this one\nfunc.func private @declared()\n"
    claims = opt_22(folding("a") + declaration + folding("b") + "// WAIVE: c\n" + folding("c"))
    assert [claim.waiver for claim in claims] == ["", "", "c"]


def test_a_function_that_a_pass_makes_private_is_checked_in_its_caller(opt_22):
    text = """func.func @id(%x: i32) -> i32 { return %x : i32 }
    func.func @main() -> i32 {
      %c = arith.constant 7 : i32
      %r = call @id(%c) : (i32) -> i32
      return %r : i32
    }"""
    found = opt_22(text, "-symbol-privatize=exclude=main -sccp")
    assert verdicts(found) == {"id": "unknown", "main": "proved"}


def test_a_chunk_that_expects_an_error_is_left_out(opt_22):
    invalid = "// expected-error @+2 {{type}}\n" + folding("bad").replace("addi", "addf")
    text = invalid + SPLIT + folding("good")
    assert kinds(opt_22(text, "-cse -split-input-file -verify-diagnostics")) == [Unchecked, Claim]
    assert verdicts(opt_22(text, "-cse -split-input-file"))["bad"] == "unknown"


def test_a_crash_is_not_the_error_that_a_test_expects(opt_22):
    text = "// expected-error {{x}}\n" + folding("f")
    [claim] = opt_22(text, "-canonicalize -verify-diagnostics", fault="kill -SEGV $$")
    assert "crashed (Segmentation fault)" in claim.settled.reason


@pytest.mark.parametrize("chunks", [1, 2], ids=["alone", "in-a-batch"])
def test_a_pass_may_print_beside_its_output(opt_22, chunks):
    talks = "mlir-opt-22 \"$@\" | sed -e 's/^\"builtin.module/visiting\\n&/' -e '$a done'"
    text = SPLIT.join([folding("f")] * chunks)
    claims = opt_22(text, "-canonicalize -split-input-file", fault=talks)
    assert [result_of(claim).verdict for claim in claims] == ["proved"] * chunks


def test_no_launch_gets_more_chunks_than_it_can_finish(opt_22):
    slow_on_many = (
        't=$(cat); [ "$(echo "$t" | grep -c func.func)" -gt 100 ] && exec sleep 60; '
        'echo "$t" | mlir-opt-22 "$@"'
    )
    text = SPLIT.join(f"func.func @f{n}() {{ return }}\n" for n in range(250))
    claims = opt_22(text, "-canonicalize -split-input-file", fault=slow_on_many)
    assert [claim.settled.verdict for claim in claims] == ["unchanged"] * 250


def test_a_pass_that_always_hangs_is_given_up_on(opt_22, monkeypatch):
    launches = []

    def hang(self, flags, text):
        launches.append(text)
        raise TimedOut("did not finish")

    monkeypatch.setattr(Tool, "launch", hang)
    outputs = find_tool("mlir-opt-22", 1).run(["module {}"] * 1000, ["-cse"])
    assert kinds(outputs) == [TimedOut] * 1000
    assert len(launches) < 10


@pytest.mark.parametrize(
    "value",
    [
        "0x3FFD5555555555555555555555555555 : f128",
        "dense<0x3FFD5555555555555555555555555555> : vector<2xf128>",
    ],
    ids=["scalar", "vector"],
)
def test_an_f128_constant_survives_printing(opt_22, value):
    type = value.partition(" : ")[2]
    text = f"""func.func @f() -> {type} {{
      %third = arith.constant {value}
      %r = arith.negf %third : {type}
      return %r : {type}
    }}"""
    assert verdicts(opt_22(text, "-cse | mlir-opt -canonicalize")) == {"f": "proved"}


def test_a_function_whose_return_alone_is_lowered(opt_22):
    lowers_return = 'mlir-opt-22 "$@" | sed \'s/func.return"(.*/llvm.return"() : () -> ()/\''
    [claim] = opt_22(folding("f"), fault=lowers_return)
    assert result_of(claim).verdict == "unsupported"


def test_calls_past_the_depth_limit_are_unknown(opt_22, monkeypatch):
    assert MAX_CALL_DEPTH == 128
    monkeypatch.setattr("rewrites.mlir.module.MAX_CALL_DEPTH", 2)
    calling = (
        "func.func @f{}(%x: i8) -> i8 {{\n%r = call @f{}(%x) : (i8) -> i8\nreturn %r : i8\n}}\n"
    )
    claims = opt_22("".join(calling.format(n, n + 1) for n in range(3)) + folding("f3"))
    assert list(verdicts(claims).values()) == ["unknown", "proved", "proved", "proved"]
    assert claims[0].settled.reason == "calls nest deeper than the limit of 2"


FAMILY = "// FORALL: !T in {}\n!T = i8\n" + folding("f", "!T").replace("{", "{{").replace("}", "}}")


def test_forall_runs_the_passes_on_each_instance(opt_22):
    wrong_at_i16 = (
        'mlir-opt-22 "$@" | sed \'s/"func.return"(%arg0) : (i16)/'
        '%9 = "arith.addi"(%arg0, %arg0) : (i16, i16) -> i16\\n"func.return"(%9) : (i16)/\''
    )
    [claim] = opt_22(FAMILY.format("i8, i16, f32"), fault=wrong_at_i16)
    result = result_of(claim)
    assert [(each.label, each.verdict) for each in result.instances] == [
        ("i8", "proved"),
        ("i16", "refuted"),
    ]
    assert result.skipped == 1


def test_a_family_is_not_proved_if_the_pass_crashes_on_an_instance(opt_22):
    crash_at_i16 = (
        't=$(cat); case "$t" in *i16*) kill -SEGV $$ ;; esac; echo "$t" | mlir-opt-22 "$@"'
    )
    [claim] = opt_22(FAMILY.format("i8, i16"), fault=crash_at_i16)
    result = result_of(claim)
    assert (result.verdict, result.reason[:26]) == ("unknown", "at i16: faulty-opt crashed")


def test_a_family_that_the_passes_leave_alone_is_unchanged(opt_22):
    assert verdicts(opt_22(FAMILY.format("i8, i16"), "-cse")) == {"f": "unchanged"}


@pytest.mark.parametrize(
    "text",
    [FAMILY.format("i8, j16"), FAMILY.format("i8").replace("FORALL:", "FORALL")],
    ids=["type", "directive"],
)
def test_a_misspelling_in_a_family_is_an_error(opt_22, text):
    assert isinstance(opt_22(text)[0], BadInput)


def test_code_outside_any_function_is_named(opt_22):
    outside, _ = opt_22("%c = arith.constant 1 : i8\n" + folding("f"))
    assert (outside.location.line, outside.what) == (2, "arith.constant, which is in no function")


def crashing_on(condition):
    return f'text=$(cat); {condition} && kill -SEGV $$; echo "$text" | mlir-opt-22 "$@"'


def test_a_crash_that_needs_two_functions_is_not_lost(opt_22):
    fault = crashing_on('[ "$(echo "$text" | grep -c func.func)" = 2 ]')
    results = [result_of(claim) for claim in opt_22(folding("a") + folding("b"), fault=fault)]
    assert [(each.verdict, each.cause) for each in results] == [("unknown", "crash")] * 2


def test_a_refuted_instance_hides_no_crash_on_another(opt_22):
    fault = crashing_on('echo "$text" | grep -q i16') + " | sed s/arith.muli/arith.addi/"
    body = folding("f", "!T").replace("addi %x, %zero", "muli %x, %x")
    [claim] = opt_22(f"// FORALL: !T in i8, i16\n!T = i8\n{body}", fault=fault)
    instances = [(each.label, each.verdict, each.cause) for each in result_of(claim).instances]
    assert instances == [("i8", "refuted", None), ("i16", "unknown", "crash")]


def test_what_the_passes_do_outside_the_functions_is_listed(opt_22):
    added = '"func.func"() <{function_type = () -> (), sym_name = "new"}> ({\\n'
    added += '"func.return"() : () -> ()\\n  }) : () -> ()'
    fault = f"mlir-opt-22 \"$@\" | sed -e 's/dense<1>/dense<2>/' -e '1a {added}'"
    counter = "memref.global @g : memref<i8> = dense<1>\n"
    found = opt_22(
        counter + folding("f") + SPLIT + counter, "-canonicalize -split-input-file", fault
    )
    assert [each.what for each in found if isinstance(each, Unchecked)] == [
        "a change to @g, which no function uses",
        "a function @new that the passes made",
        "@g, which no function uses",
    ]


def test_an_op_with_an_effect_is_not_dead_code(opt_22):
    text = "func.func @f() {\n%unused = mpi.init : !mpi.retval\nreturn\n}"
    fault = 'text=$(mlir-opt-22 "$@"); case "$text" in *observe*) echo "$text";; '
    fault += '*) echo "$text" | grep -v mpi.init;; esac'
    assert verdicts(opt_22(text, fault=fault)) == {"f": "unsupported"}
