"""What events and samples record, and how a target's sample finds its match."""

import pytest

from semantics.execution.samples import with_rivals
from semantics.execution.settings import Goal
from tests.semantics.execution.running import assumed, ran, value_of


def show(*numbers):
    op = '"refine.observe"(%c{}_i8) {{any_order, id = 0}} : (i8) -> ();'.format
    return "".join(map(op, numbers)) + "return"


@pytest.mark.parametrize(
    ("body", "names"),
    [(show(1), {"unused-in-loops"}), (show(1).replace("any_order, ", ""), set())],
    ids=["in any order", "in order"],
)
def test_our_own_observer_is_no_unknown_op(body, names):
    assert assumed(ran("(%a: i8)", body)) == names


@pytest.mark.parametrize(
    ("source", "target", "matches"),
    [
        pytest.param(
            (1, 2, 1), (1, 1, 1, 2), [(0, True), (2, True), (0, True), (1, True)], id="alike"
        ),
        pytest.param((1, 2), (3, 4, 5), [(0, False), (1, False), (0, False)], id="others"),
    ],
)
def test_the_samples_of_the_source_are_matched_in_turn(source, target, matches):
    found = ran("(%a: i8)", show(*source), show(*target))
    places = {id(sample): n for n, sample in enumerate(found.source.samples)}
    paired = with_rivals(found.source.samples, found.target.samples)
    assert [(places[id(match)], is_alike) for _, match, is_alike, _ in paired] == matches


@pytest.mark.parametrize(("lanes", "is_exact"), [(1, True), (2, False)])
def test_a_check_that_fails_in_a_branch_is_exact_only_in_one_lane(lanes, is_exact):
    body = 'scf.if %p {; cf.assert %q, "holds"; }; return'
    found = ran("(%p: i1, %q: i1)", body, subgroup_size=lanes, goal=Goal.REFUTATION)
    assert (not found.source.approximations) is is_exact


def test_an_event_gives_its_result_to_the_lanes_that_perform_it():
    body = (
        "%l = gpu.lane_id; %p = cmpi ne, %l, 1 : index; %r = scf.if %p -> i8 {;"
        '%x = "test.next"() : () -> i8; scf.yield %x : i8; } else {; scf.yield %c9_i8 : i8; };'
        "return %r"
    )
    found = ran("() -> i8", body, subgroup_size=3, switches=frozenset({"all-lanes-active"}))
    model = {f"event0.0.i8@{lane}": 10 + lane for lane in range(3)}
    assert [value_of(value.bits, model) for value in found.source.results[0]] == [10, 9, 12]
