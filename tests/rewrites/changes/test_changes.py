"""Which later function stands for an earlier one, and whether it has changed."""

import pytest

from rewrites.changes.claims import claim_of_change, counterpart
from rewrites.claim import Claim, Verdict
from rewrites.mlir import bundled
from rewrites.passes.observers import observer_ids, with_observers
from rewrites.text import whole_text
from semantics.readings import Switch


def read(text):
    return bundled.read(whole_text(text, "f.mlir"))


def returning(number):
    return f"func.func @f() -> i8 {{\n%c = arith.constant {number} : i8\nreturn %c : i8\n}}\n"


def modules(*names):
    return "".join(f"module {name} {{\n{returning(n)}}}\n" for n, name in enumerate(names))


def change(before, after, flags=""):
    source = read(before).definitions[-1]
    claim = Claim(source.function.location, source.name)
    return claim_of_change(claim, source, counterpart(source, read(after)), flags)


@pytest.mark.parametrize(
    ("before", "after", "scopes"),
    [
        (modules("@a", "@b"), modules("@b", "@a"), [("a",), ("b",)]),
        (modules("@a", "@b"), modules("@a", "@b", "@new_b"), [("a",), ("new_b",)]),
        ("module @top {" + modules("@a") + "}", modules("@a", "@copy"), [("copy",)]),
        ("module @top {" + modules("@a") + "}", modules("@a", "@x", "@y"), [None]),
        (returning(1), returning(1) + modules("@a"), [("a",)]),
        (returning(0), returning(0) + modules("@a"), [()]),
        (returning(2), returning(1) + modules("@a"), [()]),
        (modules("", ""), modules("", ""), [("#1",), ("#2",)]),
        ("module {}\n" + modules("", ""), modules("", ""), [None, None]),
    ],
)
def test_counterparts(before, after, scopes):
    found = [counterpart(source, read(after)) for source in read(before).definitions]
    assert [each and each.scope for each in found] == scopes


GLOBAL = """llvm.mlir.global internal constant @g({0} : i32) : i32
llvm.mlir.global internal constant @other({1} : i32) : i32
llvm.func @f() -> !llvm.ptr {{
  %p = llvm.mlir.addressof @g : !llvm.ptr
  llvm.return %p : !llvm.ptr
}}"""


def test_a_function_changes_with_the_globals_that_it_names():
    assert change(GLOBAL.format(1, 1), GLOBAL.format(1, 2)).settled.verdict is Verdict.UNCHANGED
    assert change(GLOBAL.format(1, 1), GLOBAL.format(2, 1)).pairs


LAYOUT = "attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<index, 32>>}"
ROUND_TRIP = """func.func @f(%a: i64) -> i64 {
  %i = arith.index_cast %a : i64 to index
  %r = arith.index_cast %i : index to i64
  return %r : i64
}"""
FOLDED = "func.func @f(%a: i64) -> i64 { return %a : i64 }"
LLVM = "llvm.func @f(%a: i64) -> i64 { llvm.return %a : i64 }"
SPIRV = 'spirv.func @f(%a: i64) -> i64 "None" { spirv.ReturnValue %a : i64 }'


@pytest.mark.parametrize(
    ("before", "after", "flags", "is_narrow"),
    [
        (f"module {LAYOUT} {{ {ROUND_TRIP} }}", LLVM, "", True),
        (f"module {{ module @m {LAYOUT} {{ {ROUND_TRIP} }} }}", LLVM, "", True),
        (f"module {LAYOUT} {{ {ROUND_TRIP} }}", FOLDED, "--canonicalize", False),
        (ROUND_TRIP, SPIRV, "--convert-arith-to-spirv", True),
        (ROUND_TRIP, LLVM, "--convert-arith-to-spirv --convert-spirv-to-llvm", True),
        (ROUND_TRIP, SPIRV, "--canonicalize --convert-math-to-spirv", False),
        (ROUND_TRIP, FOLDED, "--canonicalize --convert-arith-to-spirv", False),
    ],
)
def test_the_width_of_an_index_that_no_signature_shows(before, after, flags, is_narrow):
    assert (Switch.INDEX_32 in change(before, after, flags).switches) == is_narrow


def test_a_lowering_that_ignores_the_width_asked_for():
    function = "func.func @f(%a: {0}) -> {0} {{ return %a : {0} }}"
    claim = change(function.format("index"), function.format("i32"), "--x=index-bitwidth=64")
    assert claim.settled.reason == "the flags and the code make index both i32 and i64"


def test_the_retry_leaves_a_call_free_to_be_dropped():
    module = read(
        "func.func private @g() -> i8\nfunc.func @f() {\n%r = call @g() : () -> i8\nreturn\n}"
    )
    observed = [with_observers(module, spare_results=spare) for spare in (True, False)]
    assert [len(observer_ids(each.definitions[0])) for each in observed] == [1, 0]
