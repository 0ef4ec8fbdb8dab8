"""Where a tolerance applies, and which differences count towards the largest error."""

import pytest

from proofs.kernel.refinement import query_for
from semantics.terms import any_of
from semantics.terms.traversal import Evaluator
from tests.pairs import execution_settings, read_claim, verdict
from tests.semantics.tables import text_of

GENERATED = "%r = tensor.generate %n {; ^bb0(%i: index):; tensor.yield %v : f32; } : tensor<?xf32>"


def under(tolerance, signature, use, values):
    sides = (f"%v = constant {value} : f32; {use}" for value in values)
    return f"// TOLERANCE: {tolerance}\n{text_of(signature, *sides)}"


@pytest.mark.parametrize(
    ("signature", "use", "expected"),
    [
        pytest.param("(%n: i8)", '"refine.observe"(%v) : (f32) -> ();', "proved", id="observed"),
        pytest.param("(%n: i8)", '"test.sink"(%v) : (f32) -> ();', "refuted", id="an event"),
        pytest.param(
            "(%m: memref<f32>)", "memref.store %v, %m[] : memref<f32>;", "refuted", id="stored"
        ),
        pytest.param("(%n: index) -> tensor<?xf32>", GENERATED, "proved", id="in a tensor"),
    ],
)
def test_only_what_nothing_reads_later_may_be_approximate(signature, use, expected):
    assert verdict(under("0.25", signature, use, ("1.0", "1.25"))) == expected


@pytest.mark.parametrize(("value", "expected"), [("0.099999994", "proved"), ("0.1", "refuted")])
def test_the_limit_is_not_rounded_to_the_type(value, expected):
    """The f32 that is nearest to a tenth is larger than a tenth."""
    assert verdict(under("0.1", "() -> f32", "return %v", ("0.0", value))) == expected


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        pytest.param({"arg0": 1, "arg1": 2}, True, id="two numbers"),
        pytest.param({"arg0": 1, "arg1": 1}, False, id="one number"),
        pytest.param({"arg0": 1, "arg1": 2, "arg0.poison": 1}, False, id="poison in the source"),
        pytest.param({"arg0": 1, "arg1": 2, "arg1.poison": 1}, False, id="poison in the target"),
    ],
)
def test_an_error_lies_between_two_different_numbers(model, expected):
    text = text_of("(%x: f16, %y: f16) -> f16", "return %x", "return %y")
    claim = read_claim(f"// TOLERANCE: 1 ulp\n{text}")
    query = query_for(claim.pairs[0], execution_settings(tolerance=claim.tolerance))
    counts = any_of(violation.error.counts for violation in query.violations)
    assert bool(Evaluator(counts)(model)) is expected
