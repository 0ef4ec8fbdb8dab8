"""On generated pairs with memory that may alias, the prover's verdict is that of brute force."""

from hypothesis import event

from tests.oracles.programs.buffers import mutated, program, spelled, verdict_by_brute_force
from tests.oracles.programs.sweeps import generated
from tests.pairs import verdict


@generated(20)
def test_the_verdict_is_that_of_brute_force(rng):
    original = program(rng)
    source, target = rng.sample([original, mutated(rng, original)], 2)
    expected = verdict_by_brute_force(source, target)
    event(expected)
    text = spelled("src", source) + spelled("tgt", target)
    assert verdict(text) == expected, text
