"""Which later function stands for an earlier one, and whether it has changed."""

import pytest

from rewrites.changes.claims import claim_of_change, counterpart
from rewrites.changes.compare import claims_from_comparison
from rewrites.claim import Claim, Verdict
from rewrites.files.claims import claims_in_text
from rewrites.mlir import bundled
from rewrites.passes.observers import observer_ids, with_observers
from rewrites.text import Text, whole_text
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


def compared(before, old, new):
    assert old in before
    return list(claims_from_comparison(Text(before, "a"), Text(before.replace(old, new), "b")))


COUNTER = "memref.global @g : memref<i8> = dense<1>\n"
PRIVATE = COUNTER.replace("@g", '"private" @g')
PRINTING = 'vector.print str "a"\n'
KERNELS = "gpu.module @m {\ngpu.func @k() {\ngpu.return\n}\n}\n"


@pytest.mark.parametrize(
    ("text", "old", "new", "listed"),
    [
        (COUNTER, "<1>", "<2>", "a change to @g, which no function uses"),
        (COUNTER, COUNTER, "", "a change to @g"),
        (PRIVATE, "<1>", "<2>", "a change to @g"),
        (PRIVATE, PRIVATE, "", None),
        (COUNTER + PRINTING + KERNELS, "\n", "\n\n", None),
        (PRINTING, '"a"', '"b"', "a change to ops outside any function, such as vector.print"),
        (COUNTER, COUNTER, COUNTER + PRINTING, "a change to ops outside any function"),
        (KERNELS, "@m", "@m [#nvvm.target]", "a change to the attributes of gpu.module"),
        ("module {}\nmodule {}\n", "}\nmodule", "}\nmodule " + LAYOUT, "a change to the attrib"),
        ("func.func private @e()\n", "@e()", "@e() { return }", "@e, which only the second"),
        (COUNTER, COUNTER, COUNTER + "// -----\n", "globals and modules"),
    ],
)
def test_a_change_that_no_function_shows_is_listed(text, old, new, listed):
    found = compared(text + returning(1), old, new)
    assert {each.settled.verdict for each in found if isinstance(each, Claim)} == {"unchanged"}
    told = [each.what for each in found if not isinstance(each, Claim)]
    assert [what.startswith(listed) for what in told] == [True] * bool(listed)


def test_a_function_that_changes_beside_its_converted_copy_is_listed():
    copy = f"spirv.module Logical GLSL450 {{ {SPIRV} }}"
    _, listed = compared(ROUND_TRIP, ROUND_TRIP, f"{FOLDED}\n{copy}")
    assert listed.what.startswith("a second version of @f")


def test_a_function_changes_with_the_modes_of_its_module():
    little = f'module attributes {{llvm.data_layout = "e"}} {{ {FOLDED} }}'
    assert change(little, little.replace('"e"', '"E"')).pairs
    assert change(little, little.replace('"e"', '"e-S128"')).settled.verdict is Verdict.UNCHANGED


RESOURCE = """func.func @f() -> tensor<1xi8> {
  %c = arith.constant dense_resource<blob> : tensor<1xi8>
  return %c : tensor<1xi8>
}
{-# dialect_resources: { builtin: { blob: "0x010000000A" } } #-}"""


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [("0A", "0a", "unchanged"), ("0A", "0B", "unknown"), ("{-#", "// ", "unknown")],
)
def test_a_function_changes_with_the_contents_of_its_resources(old, new, verdict):
    [claim] = compared(RESOURCE, old, new)
    assert (claim.settled.verdict, claim.source_hash) == (
        verdict,
        read(RESOURCE).definitions[0].hash,
    )


def test_a_reproducer_holds_the_globals_that_it_needs():
    text = """memref.global constant @g : memref<i8> = dense<1>
    func.func @f() -> memref<i8> {
      %g = memref.get_global @g : memref<i8>
      return %g : memref<i8>
    }"""
    [claim] = compared(text, "<1>", "<2>")
    for _ in "of compare", "of check":
        [claim] = claims_in_text(claim.pairs[0].standalone, "again.mlir")
        assert claim.pairs[0].source.globals != claim.pairs[0].target.globals
