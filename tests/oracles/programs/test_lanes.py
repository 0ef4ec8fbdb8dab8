"""The symbolic model of a subgroup, and its replay, against a plain simulator."""

import pytest
from hypothesis import event

from semantics.execution.executor import execute
from semantics.execution.names import Name
from semantics.execution.settings import Goal
from semantics.execution.warps import needs_every_lane
from semantics.terms.traversal import Evaluator
from semantics.values import scalars_of
from tests.oracles.programs.brute_force import outcome
from tests.oracles.programs.generation import ACROSS_LANES, GRAPHS, STRUCTURED, Generator
from tests.oracles.programs.integers import Undefined
from tests.oracles.programs.language import BOOL, Type, spelled
from tests.oracles.programs.simulator import TooLong
from tests.oracles.programs.subgroups import UNSPECIFIED, Open
from tests.oracles.programs.sweeps import generated
from tests.pairs import execution_settings, read_claim

UNROLL, EVERY_TRIP = 3, 16
MAX_WORK = 3_000  # some programs loop for ever
INPUTS, REPLAYS = 20, 3


def random_input(rng, types, size):
    activity, poison = rng.choice([1, 1, 0.8, 0.4]), rng.choice([0, 0, 0, 0.05])
    lanes = [lane for lane in range(size) if rng.random() < activity] or [rng.randrange(size)]

    def element(type):
        return None if rng.random() < poison else rng.randrange(2**type.width)

    return {n: [tuple(element(t) for _ in range(t.length or 1)) for t in types] for n in lanes}


def as_model(arguments, types):
    model = {}
    for lane, values in arguments.items():
        model[str(Name("active", lane))] = 1
        for number, value in enumerate(values):
            for position, bits in enumerate(value):
                name = Name(f"arg{number}", lane, position if types[number].length else None)
                model |= {str(name): bits or 0, str(name.part("poison")): int(bits is None)}
    return model


def observer(side):
    """From a model and its active lanes to what the simulator would give."""
    results = [scalars_of(value) for value in side.results[0]]
    seen = [scalars_of(event.operands[0]) for event in side.events]
    terms = [term for value in results + seen for x in value for term in (x.bits, x.poison)]
    undefined = side.undefined
    evaluate = Evaluator(undefined, side.cut_off, *(event.guard for event in side.events), *terms)

    def observe(model, lanes):
        known = evaluate.all_values(model)
        if known[undefined] or known[side.cut_off]:
            return Undefined if known[undefined] else TooLong
        shown = {lane: [] for lane in lanes}
        happened = [(e.lane, v) for e, v in zip(side.events, seen, strict=True) if known[e.guard]]
        for lane, value in happened + [(lane, results[lane]) for lane in lanes]:
            shown[lane].append(tuple(None if known[x.poison] else known[x.bits] for x in value))
        return shown

    return observe


def agree(expected, found, loops_can_overrun):
    if expected in (Undefined, TooLong):  # which lane gets there first is not specified
        return found is expected or (loops_can_overrun and found in (Undefined, TooLong))
    is_open = any(UNSPECIFIED in value for values in expected.values() for value in values)
    return isinstance(found, dict) if is_open else found == expected


@pytest.mark.parametrize("size", [2, 4, 8])
@pytest.mark.parametrize("dialect", ["scf", "cf"])
@generated(10)
def test_the_model_agrees_with_the_simulator(dialect, size, rng):
    word = rng.choice([Type(3), Type(3), Type(4), Type(3, 2)])
    types = [word, Type(word.width), BOOL]
    statements = (STRUCTURED if dialect == "scf" else GRAPHS) | ACROSS_LANES
    function = Generator(rng, word, statements, size).function(types, has_graph=dialect == "cf")
    text = spelled("src", function)
    (pair,) = read_claim(text + spelled("tgt", function)).pairs

    def run(model):
        goal = Goal.PROOF if model is None else Goal.REFUTATION
        settings = execution_settings(
            subgroup_size=size, unroll=UNROLL, summarises=False, goal=goal, max_work=MAX_WORK
        )
        return observer(execute(pair.source, pair.target, settings, model).target)

    symbolic = run(None)
    for number in range(INPUTS):
        arguments = random_input(rng, types, size)
        try:
            expected = outcome(function, arguments, size, UNROLL)
        except Open:
            continue
        if len(arguments) < size and needs_every_lane(pair.source.entry):
            assert expected is Undefined, text  # or else the model is wrong to leave this input out
            continue
        if isinstance(expected, dict):
            event("some run has no UB")
        model = as_model(arguments, types)
        for observe in [symbolic, run(model)] if number < REPLAYS else [symbolic]:
            found = observe(model, arguments)
            simulated = expected
            if expected is TooLong and isinstance(found, dict):
                try:  # a loop that is certain to go on is followed past the bound
                    simulated = outcome(function, arguments, size, EVERY_TRIP)
                except Open:
                    continue
            assert agree(simulated, found, dialect == "scf"), f"{arguments}\n{text}"
