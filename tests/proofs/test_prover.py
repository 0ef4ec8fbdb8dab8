"""A pair's result does not depend on what its worker did before."""

import subprocess
import sys
from pathlib import Path

from tests.semantics.tables import text_of

TWICE = """
import sys
from pathlib import Path
from tests.pairs import decision

for name in ("first", "second"):
    decision(sys.argv[1], dump_smt=Path(sys.argv[2], name))
"""


def test_the_first_pair_of_a_process_is_searched_as_later_ones_are(tmp_path):
    text = text_of("(%a: f16, %b: f16) -> f16", "addf %a, %b fastmath<nsz>", "subf %a, %b")
    root = Path(__file__).parents[2]
    subprocess.run([sys.executable, "-c", TWICE, text, tmp_path], cwd=root, check=True)
    first, second = (
        [path.read_text() for path in sorted(tmp_path.glob(f"{name}-*"))]
        for name in ("first", "second")
    )
    assert first == second != []
