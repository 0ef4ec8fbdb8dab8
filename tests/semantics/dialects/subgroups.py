"""What the tests of GPU ops share: launches, and running one function in each lane."""

from dataclasses import replace

from semantics.execution.executor import execute
from semantics.execution.names import Name
from semantics.execution.settings import Goal
from semantics.terms.traversal import Evaluator
from tests.pairs import decision, execution_settings, read_claim, verdict
from tests.semantics.tables import POISON, UB, text_of

ANY = "any value"
A, B = 100, 200  # lane i holds A + i in %a, and B + i in %b
LANE = "%id = gpu.lane_id; %lane = index_cast %id : index to i32;"

_CHOSEN = {1000, 1001, 1002, 1003}  # far from any operand, and with every pair of low bits
_UNVERIFIED = "unverified."


def launch(body, blocks="%c2", threads="%c8", rows="%c1", layers="%c1"):
    grid = f"blocks(%bx, %by, %bz) in (%gx = {blocks}, %gy = %c1, %gz = %c1)"
    sizes = f"threads(%tx, %ty, %tz) in (%nx = {threads}, %ny = {rows}, %nz = {layers})"
    return f"gpu.launch {grid} {sizes} {{; {body}; gpu.terminator; }}; return"


def use(value, type="index"):
    return f'"test.use"({value}) : ({type}) -> ()'


def with_attributes(source, target, old, new, type="index", **settings):
    text = text_of(f"() -> {type}", source, target)
    for name, attributes in ("src", old), ("tgt", new):
        head = f"@{name}() -> {type}"
        text = text.replace(head, f"{head} attributes {{{attributes}}}")
    return verdict(text, **settings)


def full(size, *switches):
    return {"subgroup_sizes": (size,), "switches": ["all-lanes-active", *switches]}


def unverified(name, operands, properties, types, result="%r"):
    """For `in_lanes`, an op that the bundled MLIR would reject or complete, and another may not."""
    return f'{result} = "{_UNVERIFIED}{name}"({operands}) <{{{properties}}}> : {types}'


def _under_own_names(program):
    def renamed(op):
        name = op.name.removeprefix(_UNVERIFIED)
        return op if name == op.name else replace(op, name=name, registered=True)

    (block,) = program.entry.body
    body = (replace(block, ops=tuple(map(renamed, block.ops))),)
    return replace(program, entry=replace(program.entry, body=body))


def in_lanes(body, size, inactive=()):
    """UB, or what each lane may get: a number, a set of them, POISON, ANY, or None if inactive."""
    (pair,) = read_claim(text_of("(%lane: i32, %a: i32, %b: i32) -> i32", body, "return %a")).pairs
    model = {str(Name("active", lane)): lane not in inactive for lane in range(size)}
    for number, first in enumerate((0, A, B)):
        model |= {str(Name(f"arg{number}", lane)): first + lane for lane in range(size)}
        model[f"arg{number}"] = first  # if there is just one lane
    settings = execution_settings(subgroup_size=size, summarises=False, goal=Goal.REFUTATION)
    outcome = execute(_under_own_names(pair.source), pair.target, settings, model).source
    (values,), choices = outcome.results, [each.variable for each in outcome.universal_choices]
    evaluator = Evaluator(outcome.undefined, *(t for x in values for t in (x.bits, x.poison)))
    runs = [evaluator.all_values({c.payload: n % 2**c.width for c in choices}) for n in _CHOSEN]
    if any(run[outcome.undefined] for run in runs):
        return UB

    def possible(value):
        found = {POISON if run[value.poison] else run[value.bits] for run in runs}
        return ANY if found == _CHOSEN else found.pop() if len(found) == 1 else found

    return [None if lane in inactive else possible(value) for lane, value in enumerate(values)]


def readings_of(signature, body, **settings):
    """The names of the assumptions on which it rests that the function refines itself."""
    found = decision(text_of(signature, body, body), as_written=True, **settings)
    assert found.verdict in ("proved", "vacuous"), found.reason
    return {assumption.name for assumption in found.assumptions}
