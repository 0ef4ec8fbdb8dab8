"""Seeded chains of tensor ops, on dynamic types, against NumPy."""

from math import prod
from random import Random

import numpy
import pytest

from tests.oracles.ops.size import IS_LONG
from tests.pairs import verdict
from tests.semantics.tables import text_of


def type_of(array):
    return f"tensor<{'?x' * array.ndim}i16>"


def indices(numbers):
    return ", ".join(f"%c{number}" for number in numbers)


def constant(name, array):
    static = f"tensor<{''.join(f'{size}x' for size in array.shape)}i16>"
    return (
        f"{name}_ = constant {array.tolist()} : {static};"
        f"{name} = tensor.cast {name}_ : {static} to {type_of(array)}"
    )


def some_slice(random, array):
    """Its operands, and NumPy's index for it."""
    axes = []
    for size in array.shape:
        start, step = random.randrange(size), random.choice((1, 1, 2, -1))
        reach = range(start, size if step > 0 else -1, step)
        axes.append(reach[: random.randint((len(reach) + 1) // 2, len(reach))])
    parts = ([a.start for a in axes], map(len, axes), [a.step for a in axes])
    return " ".join(f"[{indices(part)}]" for part in parts), numpy.ix_(*axes)


# Each gives an op on `%t`, and what it makes of the array.


def extract_slice(random, old):
    operands, index = some_slice(random, old)
    return f"tensor.extract_slice %t{operands} : {type_of(old)} to {type_of(old)}", old[index]


def insert_slice(random, old):
    (operands, index), new, type = some_slice(random, old), old.copy(), type_of(old)
    new[index] = -old[index]
    op = f"tensor.insert_slice %t_part into %t{operands} : {type} into {type}"
    return f"{constant('%t_part', new[index])}; {op}", new


def pad(random, old):
    low, high = ([random.randrange(2) for _ in old.shape] for _ in range(2))
    arguments = ", ".join(f"%i{axis}: index" for axis in range(old.ndim))
    op = (
        f"tensor.pad %t low[{indices(low)}] high[{indices(high)}] "
        f"{{ ^bb0({arguments}): tensor.yield %c99_i16 : i16 }} : {type_of(old)} to {type_of(old)}"
    )
    return op, numpy.pad(old, list(zip(low, high, strict=True)), constant_values=99)


def concat(random, old):
    axis, type = random.randrange(old.ndim), type_of(old)
    op = f"tensor.concat dim({axis}) %t, %t_twice : ({type}, {type}) -> {type}"
    return f"%t_twice = addi %t, %t : {type}; {op}", numpy.concatenate([old, old + old], axis)


def _groups(rank, axis):
    """Those that join an axis with the next."""
    return [[n] for n in range(axis)] + [[axis, axis + 1]] + [[n] for n in range(axis + 2, rank)]


def collapse(random, old):
    if old.ndim == 1:
        return expand(random, old)
    axis, shape = random.randrange(old.ndim - 1), old.shape
    new = old.reshape(*shape[:axis], prod(shape[axis : axis + 2]), *shape[axis + 2 :])
    groups = _groups(old.ndim, axis)
    return f"tensor.collapse_shape %t {groups} : {type_of(old)} into {type_of(new)}", new


def expand(random, old):
    axis, shape = random.randrange(old.ndim), old.shape
    rows = random.choice([n for n in range(1, shape[axis] + 1) if shape[axis] % n == 0])
    new = old.reshape(*shape[:axis], rows, -1, *shape[axis + 1 :])
    op = f"tensor.expand_shape %t {_groups(new.ndim, axis)} output_shape [{indices(new.shape)}]"
    return f"{op} : {type_of(old)} into {type_of(new)}", new


STEPS = extract_slice, insert_slice, pad, concat, collapse, collapse, expand, expand


@pytest.mark.parametrize("seed", range(300 if IS_LONG else 6))
def test_a_chain_gives_what_numpy_does_and_nothing_else(seed):
    random = Random(seed)
    array = numpy.arange(1, 13).reshape(random.choice([(2, 6), (4, 3), (2, 3, 2)]))
    lines = [constant("%t0", array)]
    for number in range(4):
        text, array = random.choice(STEPS)(random, array)
        *before, op = text.replace("%t", f"%t{number}").split("; ")
        lines += [*before, f"%t{number + 1} = {op}"]
    source, signature = "; ".join([*lines, "return %t4"]), f"() -> {type_of(array)}"
    wrong = array.copy()
    wrong.flat[random.randrange(array.size)] += 1
    targets = (f"{constant('%e', each)}; return %e" for each in (array, wrong))
    assert [verdict(text_of(signature, source, t)) for t in targets] == ["proved", "refuted"]
