"""How much the oracles try. `ORACLES=long` chooses the long size."""

import os

IS_LONG = os.environ.get("ORACLES") == "long"

INPUTS_PER_CASE = 96 if IS_LONG else 32
EXHAUSTIVE_BITS = 12 if IS_LONG else 8  # inputs of so few bits in all are all tried
FOLDED_PER_CASE = 256 if IS_LONG else 12
SOLVED_PER_TERM = 4 if IS_LONG else 1
