"""The known verdicts, with the strategies on and off, and with Z3 alone."""

import re
from pathlib import Path

import pytest

from tests.pairs import verdict

CASES = [
    path
    for path in sorted((Path(__file__).parents[2] / "cases").rglob("*.mlir"))
    if "@tgt" in path.read_text() and not re.search("// (RUN|FORALL):", path.read_text())
]
WAYS = {"no-strategies": {"strategies": False}, "z3-alone": {"solvers": ("z3",)}}


def name_of(path):
    return f"{path.parent.name}/{path.stem}"


def right_verdicts(text):
    return " ".join(re.findall(r"// (?:EXPECT|FAIR): (.*)", text)).replace(",", " ").split()


@pytest.mark.parametrize("path", CASES, ids=name_of)
def test_the_verdict_is_the_expected_one(path):
    text = path.read_text()
    assert verdict(text, as_written=True) in right_verdicts(text)


@pytest.mark.parametrize("path", CASES, ids=name_of)
@pytest.mark.parametrize("way", WAYS)
def test_no_other_way_of_deciding_conflicts(path, way):
    text = path.read_text()
    assert verdict(text, timeout=0.5, **WAYS[way]) in (*right_verdicts(text), "unknown", "bounded")
