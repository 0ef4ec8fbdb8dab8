"""What an EXPECT line cannot say about the catalogue. `mlir-refine suite` checks the verdicts."""

import pytest

import proofs
from proofs.run.inputs import CATALOG
from rewrites.claim import Verdict
from rewrites.files.claims import claims_in_text
from rewrites.mlir.dialects import has_elementwise_trait
from semantics.execution.registry import builtin_registry

DIVISIONS = {
    f"arith.{name}"
    for name in ("divui", "divsi", "ceildivui", "ceildivsi", "floordivsi", "remui", "remsi")
}
# The select pattern passes over an op with two results.
TWO_RESULTS = {"math.sincos"} | {
    name for name in builtin_registry().ops if name.endswith("_extended")
}


def test_every_claim_is_explained_and_expected_to_be_decided():
    files = sorted(CATALOG.glob("*/*.mlir"))
    assert len({file.parent for file in files}) == 5
    for file in files:
        lines = file.read_text().splitlines()
        assert lines[0] in ("// EXPECT: proved", "// EXPECT: refuted"), file
        assert lines[1].startswith("// WHY: "), file


def test_select_families_cover_every_elementwise_op():
    tried = {
        op.name
        for file in CATALOG.glob("*-select-hoisting/ops-*.mlir")
        for claim in claims_in_text(file.read_text(), file.name)
        for pair in claim.pairs
        for op in pair.source.entry.body[0].ops[-4:-2]
    }
    assert tried == set(filter(has_elementwise_trait, builtin_registry().ops)) - TWO_RESULTS


@pytest.mark.parametrize(
    ("name", "failing"),
    [
        ("ops-binary-constant-operand", {*DIVISIONS, "gpu.subgroup_broadcast specific_lane"}),
        ("hole-division.mlir", DIVISIONS),
        ("hole-remainder-by-minus-one", {"arith.remsi"}),
        ("end-0-fma.mlir", {"f16", "f32", "f64"}),
        ("end-1-fma.mlir", {"f16", "f32", "f64"}),
        ("gl-first-revision-unit-range", {"f16", "f32", "f64"}),
    ],
)
def test_refuted_family_fails_at_exactly_these(name, failing):
    (result,) = proofs.suite(name, jobs=1, timeout=60).results
    unproved = {one.label: one.verdict for one in result.instances if one.verdict != Verdict.PROVED}
    assert unproved == dict.fromkeys(failing, Verdict.REFUTED)


def test_loop_exit_refutation_names_reconvergence():
    (result,) = proofs.suite("loop-exit-divergent", jobs=1, timeout=60).results
    assert result.verdict is Verdict.REFUTED
    assert "reconvergence" in {assumption.name for assumption in result.assumptions}
