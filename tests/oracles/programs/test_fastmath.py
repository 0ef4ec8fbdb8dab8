"""Refinement between generated programs with fast-math flags and NaNs."""

from hypothesis import event

from tests.oracles.programs.float_behaviours import refines
from tests.oracles.programs.float_programs import (
    EXACT_FLAGS,
    FLAGS,
    FORMS,
    SWITCHES,
    Language,
    spelled,
)
from tests.oracles.programs.sweeps import generated
from tests.pairs import pair, verdict

EVERYTHING = Language(list(FORMS), FLAGS)
FULLY_SPECIFIED = Language([op for op in FORMS if op != "exp"], EXACT_FLAGS)
SPECIAL = (0x00, 0x80, 0x3C, 0x7C, 0x7E, 0x7F, 0xFD)  # zeros, 1, infinity and NaNs


def random_switches(rng):
    return [switch for switch in SWITCHES if rng.random() < 0.25]


def judge(rng):
    """Gives the verdict on two programs, in a random format and under random readings."""
    type = rng.choice(["f8E5M2", "f8E5M2", "f8E4M3FN"])
    constants, switches = [rng.choice(SPECIAL)], random_switches(rng)

    def judged(source, target, **settings):
        bodies = (spelled(program, type, constants) for program in (source, target))
        text = pair(f"(%v0: {type}, %v1: {type}) -> {type}", *bodies)
        return verdict(text, switches=switches, **settings), f"{switches}\n{text}"

    return judged


@generated(30)
def test_refinement_is_reflexive(rng):
    program = EVERYTHING.program(rng)
    found, text = judge(rng)(program, program)
    assert found == "proved", text


@generated(8)
def test_refinement_is_transitive(rng):
    judged, first = judge(rng), EVERYTHING.program(rng)
    second = EVERYTHING.changed(rng, first)
    third = EVERYTHING.changed(rng, second)
    # Relaxing flags leave some pairs open for good, and a timeout only loses an example.
    steps = [(first, second), (second, third), (first, third)]
    verdicts, texts = zip(*(judged(*step, timeout=0.5) for step in steps), strict=True)
    event(" ".join(verdicts))
    assert verdicts != ("proved", "proved", "refuted"), "\n".join(texts)


@generated(24)
def test_choices_are_on_the_right_side(rng):
    original, switches = FULLY_SPECIFIED.program(rng), random_switches(rng)
    source, target = rng.sample([original, FULLY_SPECIFIED.changed(rng, original)], 2)
    constants = [rng.choice(SPECIAL), rng.randrange(256)]
    expected = "proved" if refines(source, target, constants, switches) else "refuted"
    event(expected)
    bodies = (spelled(program, "f8E5M2", constants) for program in (source, target))
    text = pair("(%v0: f8E5M2) -> f8E5M2", *bodies)
    for strategies in (True, False):
        found = verdict(text, switches=switches, strategies=strategies)
        assert found == expected, f"strategies={strategies} {switches}\n{text}"
