"""A tolerance from the file or the flag to the reports and the baseline."""

import json

import pytest

import proofs
from proofs.reports import FORMATS
from rewrites.files.claims import claims_in_text
from semantics.tolerance import Tolerance, Unit
from tests.pairs import pair


def scaled(steps, header=""):
    """x, and x times a float so many steps above one."""
    source = "%one = arith.constant 1.0 : f16; %r = arith.minimumf %x, %one : f16"
    source = f"%a = math.absf %x : f16; {source.replace('%x', '%a')}"
    target = f"{source}; %c = arith.constant {0x3C00 + steps:#x} : f16"
    return header + pair(
        "(%x: f16) -> f16", source, f"{target}; %s = arith.mulf %r, %c : f16; return %s"
    )


@pytest.mark.parametrize(
    ("text", "limit", "unit"),
    [
        ("4 ulp", 4, "ulp"),
        ("2.5ULPs", 2.5, "ulp"),
        ("1e-6", 1e-6, "absolute"),
        ("3 abs", 3, "absolute"),
    ],
)
def test_spellings(text, limit, unit):
    tolerance = Tolerance.parse(text)
    assert tolerance == Tolerance(limit, Unit(unit)) == Tolerance.parse(str(tolerance))


@pytest.mark.parametrize("line", [": 4", ": -1 ulp", ": nan", ": 1e999", ": 1%", ":", " 4 ulp"])
def test_a_bad_directive_is_bad_input(line):
    bad = next(claims_in_text(scaled(1, f"// TOLERANCE{line}\n"), "f.mlir"))
    assert str(bad).startswith("f.mlir:1: ")


def test_a_bad_option_is_refused():
    with pytest.raises(ValueError, match="needs a unit"):
        proofs.check_text("", tolerance=4)


@pytest.mark.parametrize(("tolerance", "verdict"), [("50 ulp", "proved"), ("1 ulp", "refuted")])
def test_an_error_that_grows_fails_against_the_baseline(tmp_path, tolerance, verdict):
    def run(steps, **options):
        text = scaled(steps, "// TOLERANCE: 0 ulp\n")
        return proofs.check_text(text, tolerance=tolerance, timeout=60, jobs=1, **options)

    baseline = tmp_path / "baseline.json"
    first = run(2)
    baseline.write_text(proofs.render(first, "json"))
    (entry,) = json.loads(baseline.read_text())["results"]
    assert (entry["verdict"], entry["largest_error"]["size"]) == (verdict, 4)
    assert "the largest error is 4 ULP, on %x = " in proofs.render(first)
    assert (
        proofs.merge(baseline).result.largest_error.inputs[0].lanes
        == first.result.largest_error.inputs[0].lanes
    )
    assert proofs.merge(baseline, baseline=baseline).ok

    worse = run(9, baseline=baseline)
    assert (worse.result.verdict, worse.exit_status) == (verdict, 1)
    for format in FORMATS:
        assert "grew from 4 ULP to 18 ULP" in proofs.render(worse, format), format
    baseline.write_text(proofs.render(worse, "json"))
    assert proofs.merge(first, baseline=baseline).ok
