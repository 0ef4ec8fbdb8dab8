"""Generated shape programs, against a model in which a shape is a plain tuple."""

import json
from itertools import zip_longest
from random import Random

import pytest

from tests.pairs import decision, pair, verdict

SHAPE = "!shape.shape"
ARGUMENTS = 3
SIGNATURE = f"({', '.join(f'%s{n}: {SHAPE} {{llvm.noundef}}' for n in range(ARGUMENTS))})"
ERROR = None


def broadcast(*shapes):
    columns = [set(column) - {1} for column in zip_longest(*map(reversed, shapes), fillvalue=1)]
    is_valid = all(len(column) < 2 for column in columns)
    return tuple(max(column, default=1) for column in reversed(columns)) if is_valid else ERROR


def extentwise(pick):
    return lambda a, b: tuple(map(pick, a, b)) if len(a) == len(b) else ERROR


MODEL = {
    "broadcast": broadcast,
    "concat": lambda a, b: a + b,
    "meet": lambda a, b: a if a == b else ERROR,
    "max": extentwise(max),
    "min": extentwise(min),
    "head": lambda a, axis: a[:axis] if abs(axis) <= len(a) else ERROR,
    "tail": lambda a, axis: a[axis:] if abs(axis) <= len(a) else ERROR,
    "extent": lambda a, axis: (a[axis],) if 0 <= axis < len(a) else ERROR,
}
TESTS = {
    "is_broadcastable": lambda *shapes: ERROR not in shapes and broadcast(*shapes) is not ERROR,
    "shape_eq": lambda *shapes: len(set(shapes)) == 1,
}


def any_shape(random):
    return tuple(random.choices((0, 1, 1, 1, 2, 2, 3), k=random.choice((0, 1, 2, 2, 4, 5, 6))))


def any_step(random, defined, names):
    """An op, the numbers of the shapes that it reads, and its constant if it has one."""
    name = random.choice(names)
    if name == "constant":
        return name, [], [any_shape(random)]
    if name in ("head", "tail", "extent"):
        return name, [random.randrange(defined)], [random.randint(-3, 4)]
    count = random.choice((2, 3)) if name in ("broadcast", *TESTS) else 2
    return name, [defined - 1, *random.choices(range(defined), k=count - 1)], []


def any_program(random):
    names = ["constant", "broadcast", "broadcast", "broadcast", *MODEL]
    steps = [any_step(random, ARGUMENTS + n, names) for n in range(random.randint(1, 3))]
    return steps + [any_step(random, ARGUMENTS + len(steps), list(TESTS))] * random.randrange(2)


def evaluate(program, arguments):
    values = list(arguments)
    for name, operands, constants in program:
        shapes = [values[number] for number in operands]
        if name in TESTS:
            return TESTS[name](*shapes)
        values.append(ERROR if ERROR in shapes else MODEL.get(name, tuple)(*shapes, *constants))
    return values[-1]


def constant(name, value):
    if isinstance(value, bool):
        return f"%{name} = arith.constant {json.dumps(value)}"
    if value is not ERROR:
        return f"%{name} = shape.const_shape {list(value)} : {SHAPE}"
    clash = f"shape.meet %{name}a, %{name}b : {SHAPE}, {SHAPE} -> {SHAPE}"
    return f"{constant(f'{name}a', ())}; {constant(f'{name}b', (1,))}; %{name} = {clash}"


def spelled(result, name, operands, constants):
    if name == "constant":
        return constant(result, *constants)
    listed, types = ", ".join(f"%s{n}" for n in operands), ", ".join([SHAPE] * len(operands))
    if not constants:
        return f"%{result} = shape.{name} {listed} : {types}" + f" -> {SHAPE}" * (name in MODEL)
    axis = f"%{result}i = arith.constant {constants[0]} : index;"
    operands = f"({listed}, %{result}i) : ({SHAPE}, index)"
    if name == "extent":
        size = f'%{result}z = "shape.get_extent"{operands} -> !shape.size;'
        return f"{axis} {size} %{result} = shape.from_extents %{result}z : !shape.size"
    both = f"%{result}, %{result}x" if name == "head" else f"%{result}x, %{result}"
    return f'{axis} {both} = "shape.split_at"{operands} -> ({SHAPE}, {SHAPE})'


def body(program):
    names = [*(f"s{ARGUMENTS + n}" for n in range(len(program) - 1)), "r"]
    return ";".join(spelled(name, *step) for name, step in zip(names, program, strict=True))


def signature(program):
    return f"{SIGNATURE} -> {'i1' if program[-1][0] in TESTS else SHAPE}"


def any_arguments(random):
    pool = [any_shape(random), any_shape(random), any_shape(random)]
    return random.choices([*pool * 6, ERROR], k=ARGUMENTS)


@pytest.mark.parametrize("seed", range(25))
def test_symbolic_shapes_give_the_value_of_the_model(seed):
    random = Random(seed)
    program, arguments = any_program(random), any_arguments(random)
    given = "".join(
        f"{constant(f'c{n}', shape)}; %same{n} = shape.shape_eq %s{n}, %c{n} : {SHAPE}, {SHAPE};"
        f"llvm.intr.assume %same{n} : i1;"
        for n, shape in enumerate(arguments)
    )
    expected = constant("r", evaluate(program, arguments))
    assert verdict(pair(signature(program), given + expected, body(program))) == "proved"


@pytest.mark.parametrize("seed", range(40))
def test_verdicts_on_altered_programs_agree_with_the_model(seed):
    random = Random(seed)
    source = any_program(random)
    changed = random.randrange(len(source))
    target = source.copy()
    target[changed] = any_step(random, ARGUMENTS + changed, [source[changed][0]])
    found = decision(pair(signature(source), body(source), body(target)))
    if found.verdict == "refuted":
        texts = [shown.lanes[0][0].text for shown in found.counterexample.inputs]
        arguments = [ERROR if text == "error" else tuple(json.loads(text)) for text in texts]
        assert evaluate(source, arguments) != evaluate(target, arguments)
    else:
        assert found.verdict == "proved"
        for arguments in (any_arguments(random) for _ in range(500)):
            assert evaluate(source, arguments) == evaluate(target, arguments)
