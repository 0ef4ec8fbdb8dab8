"""On generated pairs at small widths, the prover's verdict is that of brute force."""

import pytest
from hypothesis import event, reject

from tests.oracles.programs.brute_force import verdict_by_brute_force
from tests.oracles.programs.generation import (
    ACROSS_LANES,
    GRAPHS,
    STRAIGHT,
    STRUCTURED,
    Generator,
    mutated,
)
from tests.oracles.programs.language import BOOL, Type, spelled
from tests.oracles.programs.subgroups import Open
from tests.oracles.programs.sweeps import generated
from tests.pairs import verdict

UNROLL = 3
LONGEST = 40  # a loop over these narrow types that runs for longer is taken to run for ever
SCALARS = [[Type(2)] * 3, [Type(3), Type(3), BOOL], [Type(4)] * 2]
VECTORS = [[Type(2, 2)] * 2, [Type(2, 2), Type(2), BOOL], [Type(3, 2), BOOL], [Type(2, 3), BOOL]]
FAMILIES = {
    "scalars": (SCALARS, STRAIGHT, 1),
    "vectors": (VECTORS, STRAIGHT | {"conditional": 1, "observe": 1}, 1),
    "scf": (SCALARS, STRUCTURED, 1),
    "cf": (SCALARS, GRAPHS, 1),
    "scf lanes": ([[Type(2), BOOL]], STRAIGHT | ACROSS_LANES | {"conditional": 6}, 2),
    "cf lanes": ([[Type(2), BOOL]], STRAIGHT | ACROSS_LANES, 2),
}


@pytest.mark.parametrize("family", FAMILIES)
@generated(12)
def test_the_verdict_is_that_of_brute_force(family, rng):
    signatures, statements, lanes = FAMILIES[family]
    types = rng.choice(signatures)
    generator = Generator(rng, types[0], statements, lanes)
    original = generator.function(types, has_graph=family.startswith("cf"))
    source, target = rng.sample([original, mutated(rng, original)], 2)
    try:
        expected = verdict_by_brute_force(source, target, lanes, UNROLL)
    except Open:
        reject()
    event(expected)
    allowed = {expected}
    if expected == "bounded":  # induction or a long run may settle it
        in_full = verdict_by_brute_force(source, target, lanes, LONGEST)
        allowed |= {in_full} if in_full in ("proved", "refuted") else {in_full, "proved"}
    text = spelled("src", source) + spelled("tgt", target)
    for strategies in (True, False):
        found = verdict(text, strategies=strategies, unroll=UNROLL, subgroup_sizes=(lanes,))
        assert found in allowed, f"strategies={strategies}\n{text}"
