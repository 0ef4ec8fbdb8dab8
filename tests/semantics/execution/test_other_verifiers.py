"""IR that the bundled verifier rejects, but that another mlir-opt could hand over."""

from dataclasses import replace

import pytest

from proofs.prover import decide
from proofs.settings import Settings
from semantics.floats.formats import F16, F32
from semantics.ir import FloatBits, Variable
from tests.pairs import pair, read_claim

SIGNATURE = "(%a: f16, %v: vector<2xf16>, %m: vector<2xi1>) -> f16"
CALLEE = "func.func private @f(f16) -> f16\n"


def altered(region, op_name, changes):
    def op_in(op):
        op = replace(op, regions=tuple(altered(inner, op_name, changes) for inner in op.regions))
        return replace(op, **changes) if op.name == op_name else op

    return tuple(replace(block, ops=tuple(map(op_in, block.ops))) for block in region)


def refusal(body, change):
    (read,) = read_claim(CALLEE + pair(SIGNATURE, *[f"%r = {body}"] * 2)).pairs
    entry = replace(read.target.entry, body=change(read.target.entry.body))
    found = decide(replace(read, target=replace(read.target, entry=entry)), Settings(timeout=60))
    assert found.verdict == "unsupported"
    return found.reason.removesuffix(" is not supported")


@pytest.mark.parametrize(
    ("body", "op", "changes", "reason"),
    [
        (
            "gpu.subgroup_broadcast %a, first_active_lane : f16",
            "gpu.subgroup_broadcast",
            {"attributes": {"broadcast_type": frozenset({"any_lane"})}},
            "attribute any_lane of gpu.subgroup_broadcast",
        ),
        (
            "arith.constant 1.0 : f16",
            "arith.constant",
            {"attributes": {"value": FloatBits(F32, 0)}},
            "attribute value of arith.constant, of another type",
        ),
        (
            "arith.negf %a : f16",
            "arith.negf",
            {"operands": (Variable(99, F16, "%outside"),)},
            "op arith.negf on a value from outside the function",
        ),
        (
            "func.call @f(%a) : (f16) -> f16",
            "func.call",
            {"attributes": {"callee": "g"}},
            "call to @g, which is not a function of this file",
        ),
        (
            "vector.mask %m { vector.reduction <add>, %v : vector<2xf16> into f16 }"
            " : vector<2xi1> -> f16",
            "vector.reduction",
            {"name": "arith.negf", "attributes": {}},
            "op vector.mask around arith.negf",
        ),
    ],
)
def test_an_op_is_refused(body, op, changes, reason):
    assert refusal(body, lambda region: altered(region, op, changes)) == reason


def test_a_function_without_a_body_is_refused():
    assert refusal("arith.negf %a : f16", lambda region: ()) == "function @tgt without a body"
