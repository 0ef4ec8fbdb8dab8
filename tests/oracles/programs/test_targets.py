"""Each op of a GPU target, on constants and as terms, against the plain simulator."""

from itertools import cycle
from math import prod
from random import Random

import pytest

from semantics.execution.executor import execute
from semantics.execution.names import Name
from semantics.readings import Switch
from semantics.terms.traversal import Evaluator
from tests.oracles.programs.integers import Undefined
from tests.oracles.programs.subgroups import UNSPECIFIED, Open
from tests.oracles.programs.target_ops import Wave
from tests.oracles.programs.target_trials import TRIALS
from tests.pairs import execution_settings, pair, read_claim

SIGNATURE = "(%x: i32, %y: i32, %z: i32, %w: i32) -> (i32, i32)"
ACTIVITIES = (1, 1, 0.8, 0.4)
# The terms of these ops depend on whether an operand is a constant.
READ_ANY_LANE = ("shfl", "bpermute", "readlane", "permlanex16", "Shuffle", "Rotate", "thread_id")


def drawn(how, rng, size, lanes):
    """One operand in each active lane."""
    common, width = rng.getrandbits(32), rng.choice((4, 8, 32))
    odd_one = rng.choice([None, None, None, rng.choice(lanes)])
    draw = {
        None: lambda lane: rng.getrandbits(32),
        "tiny": lambda lane: rng.choice((1, 2, 3, -1, -2)) % 2**32,
        "float": lambda lane: rng.getrandbits(32) & 0x807FFFFF | rng.randrange(110, 146) << 23,
        "vote": lambda lane: common % 2 ^ (rng.random() < common % 3 / 4),
        "lane": lambda lane: rng.choice((rng.randrange(size + 2),) * 5 + (2**32 - 1,)),
        "clamp": lambda lane: rng.choice((0, 31, 0x181F, rng.getrandbits(32))),
        "uniform": lambda lane: common + (lane == odd_one),
        "uniform lane": lambda lane: common % (size + 1) + (lane == odd_one),
        "members": lambda lane: sum(1 << n for n in lanes if n // width == lane // width),
    }[how]
    return {lane: draw(lane) for lane in lanes}


def random_wave(rng, size, activity, draws):
    block = rng.choice((3, 5, size)), rng.choice((1, 2, 3)), size
    grid = tuple(rng.randrange(1, 9) for _ in "xyz")
    lanes = [lane for lane in range(size) if rng.random() < activity] or [0]
    operands = (drawn(draws.get(name), rng, size, lanes) for name in "xyzw")
    place = tuple(map(rng.randrange, grid)), rng.randrange(prod(block) // size)
    return Wave(size, *operands, block, grid, *place)


class Model(dict):
    """The wave, with whatever the ops may choose picked by the seed."""

    def __init__(self, wave, seed):
        self.seed = seed
        for lane in wave.active:
            self[str(Name("active", lane))] = 1
            for number, operand in enumerate((wave.x, wave.y, wave.z, wave.w)):
                self[str(Name(f"arg{number}", lane))] = operand[lane]
        places = {"thread_id": wave.thread_id(0)}
        places |= {name: getattr(wave, name) for name in ("block_size", "grid_size", "block_id")}
        for name, triple in places.items():
            self.update(zip((f"{name}.{axis}" for axis in "xyz"), triple, strict=True))

    def get(self, name, default=None):
        is_free = isinstance(name, str) and "unspecified" in name
        return self.seed if is_free else super().get(name, default)


def program_of(trial):
    body = f"%p = arith.trunci %x : i32 to i1; {trial.text.replace('OP', trial.op)}"
    body += "; return %r, %s" if "%s" in body else "; return %r, %r"
    text = pair(SIGNATURE, body, "return %x, %x")
    if trial.op.startswith("spirv.Load."):
        name, pointer = trial.op.rpartition(".")[2], body.split(" : ")[2].partition(";")[0]
        text = f'spirv.GlobalVariable @{name} built_in("{name}") : {pointer}\n{text}'
    (only,) = read_claim(text).pairs
    return only


def simulated(trial, wave, seed):
    def numbers(result):
        row = result if isinstance(result, tuple) else (result,)
        return [seed if n is UNSPECIFIED else n if n is Open else n % 2**32 for n in (*row, *row)]

    try:
        return {lane: numbers(trial.simulate(wave, lane))[:2] for lane in wave.active}
    except Undefined:
        return Undefined


def modelled(execution, model, expected):
    """What the model gives, with `Open` wherever the simulator has it."""
    side = execution.target
    results = [value for lanes in side.results for value in lanes]
    conditions = [side.undefined, *execution.inputs.axioms]
    terms = (term for value in results for term in (value.bits, value.poison))
    known = Evaluator(*conditions, *terms).all_values(model)
    assert all(known[axiom] for axiom in execution.inputs.axioms)
    if known[side.undefined] or expected is Undefined:
        return Undefined if known[side.undefined] else "no UB"
    return {
        lane: [
            Open if wanted is Open else None if known[x[lane].poison] else known[x[lane].bits]
            for wanted, x in zip(row, side.results, strict=True)
        ]
        for lane, row in expected.items()
    }


@pytest.mark.parametrize("trial", TRIALS, ids=lambda trial: trial.op)
def test_the_model_agrees_with_the_simulator(trial):
    rng, programs, symbolic = Random(trial.text), program_of(trial), None
    for size, activity in zip(cycle(trial.sizes), ACTIVITIES):
        wave, seed = random_wave(rng, size, activity, trial.draws), rng.getrandbits(32)
        switches = frozenset(map(Switch, trial.switches))
        settings = execution_settings(subgroup_size=size, summarises=False, switches=switches)
        model, expected = Model(wave, seed), simulated(trial, wave, seed)
        runs = [execute(programs.target, programs.source, settings, model)]
        if size == trial.sizes[0] and any(word in trial.op for word in READ_ANY_LANE):
            symbolic = symbolic or execute(programs.target, programs.source, settings)
            runs.append(symbolic)
        for execution in runs:
            assert modelled(execution, model, expected) == expected, f"{trial.text} on {wave}"
