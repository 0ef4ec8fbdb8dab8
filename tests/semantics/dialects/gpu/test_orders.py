"""Which totals a proof may take for an order in which a subgroup sums floats."""

import pytest

from semantics.execution.executor import execute
from semantics.terms import fp
from tests.pairs import decision, execution_settings, read_claim, verdict
from tests.semantics.dialects.subgroups import full
from tests.semantics.tables import table, text_of

UNIFORM = ", ".join(f"%{name}: f16 {{refine.uniform}}" for name in "wxyz")


def reduced(*values, kind="add"):
    """Of one value from each lane."""
    type = f"vector<{len(values)}xf16>"
    return (
        f"%v = vector.from_elements {', '.join(values)} : {type}; %i = gpu.lane_id;"
        f"%e = vector.extract %v[%i] : f16 from {type};"
        f"gpu.subgroup_reduce {kind} %e uniform : (f16) -> f16"
    )


def is_taken_for_an_order(source, target):
    (pair,) = read_claim(text_of(f"({UNIFORM}) -> f16", source, target)).pairs
    run = execute(pair.source, pair.target, execution_settings(subgroup_size=4, summarises=False))
    (choice,) = (each for each in run.source.universal_choices if each.witnesses)
    total = fp.to_bits(run.target.results[0][0].number)
    return total in choice.witnesses(choice.subject, run.target.terms())


SUM, IN_PAIRS = reduced("%w", "%x", "%y", "%z"), "%s = addf %w, %y; %t = addf %x, %z; addf %s, %t"
SUBTOTAL = "%s = addf %w, %x;"
TOTALS = {
    "a tree": (SUM, IN_PAIRS, True),
    "a tree that rounds up": (SUM, f"{IN_PAIRS} upward", False),
    "a tree in which one leaf is the sum of two others": (
        SUBTOTAL + reduced("%s", "%w", "%x", "%y"),
        SUBTOTAL + "%t = addf %s, %y; %u = addf %t, %x; addf %u, %w",
        True,
    ),
    "the same reduction": (SUM, SUM, True),
    "a reduction of other numbers": (SUM, reduced("%w", "%x", "%y", "%y"), False),
}


@pytest.mark.parametrize(("source", "target", "expected"), TOTALS.values(), ids=TOTALS)
def test_an_order_joins_each_number_once_and_rounds_to_nearest(source, target, expected):
    assert is_taken_for_an_order(source, target) == expected


def constants(*numbers, kind="add"):
    lines = (f"%n{lane} = constant {number};" for lane, number in enumerate(numbers))
    return "".join(lines) + reduced(*(f"%n{lane}" for lane in range(len(numbers))), kind=kind)


def test_an_order_of_the_target_serves_for_numbers_that_only_a_solver_finds_equal():
    def summed(op):
        return f"{op}; %e = bitcast %n : i16 to f16; gpu.subgroup_reduce add %e : (f16) -> f16"

    by_parts = "%p = andi %a, %b; %q = xori %a, %b; %n = addi %p, %q"
    text = text_of("(%a: i16, %b: i16) -> f16", summed("%n = ori %a, %b"), summed(by_parts))
    assert verdict(text, **full(4, "nans-equal")) == "proved"


def test_no_order_of_the_target_loses_a_number():
    found = decision(text_of("() -> f16", "10.0", constants(1.0, 2.0, 3.0, 4.0)), **full(4))
    assert (found.verdict, found.reason) == ("unknown", "the order of a float reduction is open")


def by_lane_0(kind):
    op = f"gpu.subgroup_reduce {kind} %k : (f16) -> f16"
    return (
        "%i = gpu.lane_id; %p = cmpi eq, %i, %c0 : index; %k = constant 3.0;"
        f"%r = scf.if %p -> f16 {{; %x = {op}; scf.yield %x : f16; }} else {{ scf.yield %k : f16 }}"
    )


test_an_inactive_lane_changes_no_total = table(
    "() -> f16", *(("3.0", "proved", by_lane_0(kind)) for kind in ("add", "mul")), **full(2)
)
test_one_lane_is_its_own_total = table("() -> f16", ("3.0", "proved", constants(3.0)), **full(1))
