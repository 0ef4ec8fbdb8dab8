"""The known verdicts, with the strategies on and off, and with Z3 alone."""

from pathlib import Path

import pytest

from tests.pairs import read_claim, verdict

CASES = [
    path
    for path in sorted((Path(__file__).parents[2] / "cases").rglob("*.mlir"))
    if path.parent.name not in ("families", "passes")
]
each_case = pytest.mark.parametrize("path", CASES, ids=lambda p: f"{p.parent.name}/{p.stem}")


@each_case
def test_the_verdict_is_the_expected_one(path):
    text = path.read_text()
    assert verdict(text) == read_claim(text).expect


@each_case
@pytest.mark.parametrize(
    "settings",
    [{"strategies": False}, {"solvers": ("z3",)}],
    ids=["no strategies", "z3 alone"],
)
def test_no_other_way_of_deciding_conflicts(path, settings):
    text = path.read_text()
    assert verdict(text, timeout=0.5, **settings) in (read_claim(text).expect, "unknown")
