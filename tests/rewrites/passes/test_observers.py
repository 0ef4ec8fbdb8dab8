"""Observers neither hide a pattern nor block a lowering."""

import pytest

from tests.rewrites.passes.verdicts import result_of, verdicts


def sed(script):
    return f"mlir-opt-22 \"$@\" | sed '{script}'"


def op_names(program):
    return [op.name for op in program.ops()]


def test_a_pattern_that_drops_a_spare_result_is_checked_beside_another_fold(opt_22):
    text = """func.func @returned(%a: i8, %b: i8) -> i8 {
      %z = arith.constant 0 : i8
      %c = arith.addi %a, %z : i8
      %lo, %hi = arith.mului_extended %c, %b : i8
      return %lo : i8
    }
    func.func @unused(%a: i8, %b: i8) {
      %lo, %hi = arith.mului_extended %a, %b : i8
      %r = arith.subi %lo, %b : i8
      return
    }"""
    assert verdicts(opt_22(text)) == {"returned": "proved", "unused": "proved"}
    faulty = opt_22(text, fault=sed("s/arith.muli/arith.addi/"))
    assert verdicts(faulty) == {"returned": "refuted", "unused": "refuted"}


def test_a_pattern_that_any_unknown_op_turns_off_is_checked(opt_22):
    text = """func.func @f(%c: i1, %a: i8, %b: i8) -> i8 {
      %r = scf.if %c -> i8 {
        %unused = arith.muli %a, %b : i8
        scf.yield %a : i8
      } else {
        scf.yield %b : i8
      }
      return %r : i8
    }"""
    [claim] = opt_22(text)
    assert ["scf.if" in op_names(pair.target) for pair in claim.pairs] == [True, False]
    assert result_of(claim).verdict == "proved"


@pytest.mark.parametrize(
    ("op", "is_checked"),
    [
        pytest.param("%v = arith.muli %x, %x : i8\n%u = arith.muli %v, %v : i8", False, id="pure"),
        pytest.param("%u = memref.load %m[] : memref<i8>", True, id="memory"),
        pytest.param(
            "%u = scf.if %c -> i8 { %v = arith.muli %x, %x : i8\nscf.yield %v : i8 }"
            " else { %v = arith.subi %x, %y : i8\nscf.yield %v : i8 }",
            False,
            id="pure-regions",
        ),
    ],
)
def test_removing_dead_code_needs_a_proof_only_if_it_may_have_an_effect(opt_22, op, is_checked):
    [claim] = opt_22(f"func.func @f(%c: i1, %x: i8, %y: i8, %m: memref<i8>) {{\n{op}\nreturn\n}}")
    assert (claim.settled.verdict, bool(claim.pairs)) == ("unchanged", is_checked)


def test_a_pass_that_drops_a_call_with_an_unused_result_is_refuted(opt_22):
    text = """func.func private @effect() -> i8
    func.func @f() {
      %unused = call @effect() : () -> i8
      return
    }"""
    drops_unused_calls = (
        't=$(cat); case "$t" in *observe*) ;; *) t=$(echo "$t" | grep -v func.call) ;; esac; '
        'echo "$t" | mlir-opt-22 "$@"'
    )
    assert verdicts(opt_22(text, fault=drops_unused_calls)) == {"f": "refuted"}


KERNEL = """module attributes {{gpu.container_module, spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [{capabilities}], []>, #spirv.resource_limits<>>}} {{
  gpu.module @kernels {{
    gpu.func @f(%x: {type}) kernel
        attributes {{spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>}} {{
      %unused = arith.muli %x, %x : {type}
      gpu.return
    }}
  }}
}}"""


@pytest.mark.parametrize(
    ("capabilities", "type"),
    [("Shader", "i32"), ("Shader", "index"), ("Kernel, Addresses", "vector<1xi32>")],
)
def test_observers_survive_a_full_conversion_to_spirv(opt_22, capabilities, type):
    [claim] = opt_22(KERNEL.format(capabilities=capabilities, type=type), "-convert-gpu-to-spirv")
    pair = claim.pairs[0]
    assert pair.target.entry.kind == "spirv.func"
    for side in pair.source, pair.target:
        assert op_names(side)[-2] == "refine.observe"
        assert not side.callees


def test_observers_go_into_a_spirv_module(opt_22):
    text = """spirv.module Logical GLSL450 {
      spirv.func @f(%x: i32, %y: i32) "None" {
        %zero = spirv.Constant 0 : i32
        %sum = spirv.IAdd %x, %zero : i32
        %unused = spirv.IMul %sum, %y : i32
        spirv.Return
      }
    }"""
    assert verdicts(opt_22(text)) == {"f": "proved"}
    assert verdicts(opt_22(text, "-convert-spirv-to-llvm")) == {"f": "proved"}
    assert verdicts(opt_22(text, fault=sed("s/spirv.IMul/spirv.ISub/"))) == {"f": "refuted"}


def test_a_function_with_a_result_is_checked_though_its_observer_is_lost(opt_22):
    [claim] = opt_22("""func.func @f(%x: i8) -> i8 {
      %no = arith.constant false
      scf.if %no { %unused = arith.muli %x, %x : i8 }
      return %x : i8
    }""")
    result = result_of(claim)
    assert result.verdict == "proved"
    assert "Not every unused value is compared" in result.notes[0]


def test_an_observer_that_is_outlined_into_a_kernel_is_not_lost(opt_22):
    text = """func.func @f(%n: index) {
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
                 threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
        %unused = arith.addi %tx, %n : index
        gpu.terminator
      }
      return
    }"""
    [claim] = opt_22(text, "-gpu-kernel-outlining")
    assert result_of(claim).verdict == "unsupported"
