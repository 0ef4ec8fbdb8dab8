"""An attribute that only guides a pass is ignored. One that changes the meaning is refused."""

import pytest

from tests.pairs import pair, verdict

LOOP = "%r = scf.for %i = %a to %a step %a iter_args(%x = %a) -> i8 : i8 {{ scf.yield %x : i8 }} {}"
ANNOTATED = "{{llvm.loop_annotation = #llvm.loop_annotation<{}>}}".format


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "{test.marker}", "proved"),
        ('{__internal_transform__ = "tile"}', '{tag = "outer"}', "proved"),
        ("", ANNOTATED("disableNonforced = true"), "proved"),
        (ANNOTATED("mustProgress = true"), "", "proved"),
        ("", ANNOTATED("mustProgress = true"), "unsupported"),
        ("", ANNOTATED("parallelAccesses = #llvm.access_group<id = distinct[0]<>>"), "unsupported"),
        ("", "{spirv.loop_control = #spirv.loop_control<Unroll>}", "proved"),
        ("", "{spirv.loop_control = #spirv.loop_control<DependencyInfinite>}", "unsupported"),
        ("", "{tagged}", "unsupported"),
    ],
)
def test_on_an_op(old, new, expected):
    loops = (LOOP.format(attributes) for attributes in (old, new))
    assert verdict(pair("(%a: i8) -> i8", *loops)) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "no_inline, test.case = 1", "proved"),
        ("llvm.readnone, will_return", "will_return", "proved"),
        ("", "llvm.readnone", "unsupported"),
        ("no_unwind", "will_return", "unsupported"),
        ("", 'passthrough = ["noinline", ["target-cpu", "x"]]', "proved"),
        ("", 'passthrough = ["noinline", ["denormal-fp-math", "x"]]', "unsupported"),
        ("no_nans_fp_math = true", "no_nans_fp_math = true", "unsupported"),
    ],
)
def test_on_a_function(old, new, expected):
    function = "func.func @{}(%a: i8) -> i8 attributes {{{}}} {{ return %a : i8 }}\n"
    assert verdict(function.format("src", old) + function.format("tgt", new)) == expected


PROGRESS = "attributes " + ANNOTATED("mustProgress = true")


def until_zero(step, attributes):
    """With `addi` it never ends on an odd number."""
    return (
        f"%{step} = scf.while (%i = %a) : (i8) -> i8 {{ %c = arith.cmpi ne, %i, %zero : i8;"
        f"scf.condition(%c) %i : i8 }} do {{ ^body(%j: i8): %k = arith.{step} %j, %two : i8;"
        f"scf.yield %k : i8 }} {attributes};"
    )


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ((PROGRESS, ""), (PROGRESS, ""), "proved"),
        ((PROGRESS, PROGRESS), ("", PROGRESS), "proved"),
        ((PROGRESS, ""), ("", PROGRESS), "unsupported"),
        ((PROGRESS, ""), (PROGRESS, PROGRESS), "unsupported"),
    ],
    ids=["kept", "dropped", "moved", "spread"],
)
def test_a_promise_of_progress_belongs_to_its_loop(old, new, expected):
    start = "%zero = arith.constant 0 : i8; %two = arith.constant 2 : i8;"
    bodies = (
        start + until_zero("shrui", first) + until_zero("addi", second) + "return %addi"
        for first, second in (old, new)
    )
    assert verdict(pair("(%a: i8 {llvm.noundef}) -> i8", *bodies)) == expected


@pytest.mark.parametrize(
    ("promises", "expected"),
    [
        (("", "no_unwind", ""), "proved"),
        (("no_unwind", "", ""), "unsupported"),
        (("", "", "no_unwind"), "unsupported"),
    ],
    ids=["kept", "moved to the function", "moved to another call"],
)
def test_a_promise_about_a_call_belongs_to_its_callee(promises, expected):
    function = (
        "llvm.func @{}() attributes {{{}}} {{ llvm.call @f() {{{}}} : () -> ()\n"
        "llvm.call @g() {{{}}} : () -> ()\nllvm.return }}\n"
    ).format
    sides = function("src", "", "no_unwind", "") + function("tgt", *promises)
    assert verdict(f"llvm.func @f()\nllvm.func @g()\n{sides}") == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("None", "Inline", "proved"),
        ("Const", "None", "proved"),
        ("None", "Const", "unsupported"),
        ("None", "Pure", "unsupported"),
    ],
)
def test_the_controls_of_a_spirv_function(old, new, expected):
    function = 'spirv.func @{}(%a: i32) -> i32 "{}" {{ spirv.ReturnValue %a : i32 }}\n'
    assert verdict(function.format("src", old) + function.format("tgt", new)) == expected
