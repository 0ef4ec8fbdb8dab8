"""The reproducers of docs/upstream.md against mlir-opt 22."""

import re
import shutil
from pathlib import Path

import pytest

from proofs.prover import decide
from proofs.run.options import Options
from rewrites.passes import claims_from_passes

DOCS = Path(__file__).parents[1] / "docs"
FILES = sorted((DOCS / "miscompiles").glob("*.mlir"))


def test_the_page_lists_each_reproducer_once():
    listed = re.findall(r"(?m)^\|[^|]*\| `(\w+)`(?: †)? \|", (DOCS / "upstream.md").read_text())
    written = [name for file in FILES for name in re.findall(r"\.func @(\w+)", file.read_text())]
    assert sorted(set(written)) == sorted(written)
    assert sorted(name for name in listed if name in written) == sorted(written)


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")
@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_each_reproducer_is_refuted(file):
    verdicts = {
        claim.name: decide(claim.pairs[0], Options(timeout=60).settings_for(claim)).verdict
        for claim in claims_from_passes(file, "mlir-opt-22", None, 120)
    }
    assert verdicts == dict.fromkeys(re.findall(r"\.func @(\w+)", file.read_text()), "refuted")
