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
