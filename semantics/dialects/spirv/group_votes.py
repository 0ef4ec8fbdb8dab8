"""Votes and ballots within a subgroup."""

from semantics.dialects.gpu.lanes import (
    any_poison,
    count_ones,
    first_active,
    integers,
    undefined_value,
    votes,
)
from semantics.dialects.spirv.group_rules import PREFIX, Scope, require_subgroup
from semantics.errors import Unsupported
from semantics.execution.registry import across_lanes
from semantics.execution.run import Run
from semantics.ir.flags import case_of
from semantics.terms import FALSE, Term, all_of, any_of, concat, constant, fp, ite
from semantics.values import Float, Int, Lanes, Scalar, Shaped, Value, scalars_of, where


@across_lanes(f"{PREFIX}Elect")
def elect(run: Run, *, execution_scope: Scope) -> list[Lanes]:
    require_subgroup(run, execution_scope)
    peers = run.peers
    return [tuple(Int.boolean(~any_of(peers[:lane])) for lane in range(len(peers)))]


@across_lanes(f"{PREFIX}Any", f"{PREFIX}All")
def vote(run: Run, predicates: Lanes, *, execution_scope: Scope) -> list[Lanes]:
    require_subgroup(run, execution_scope)
    cast = list(zip(run.peers, integers(predicates), strict=True))
    if run.op.name.endswith("Any"):
        outcome = any_of(guard & vote.is_true for guard, vote in cast)
    else:
        outcome = all_of(~guard | vote.is_true for guard, vote in cast)
    return [(Int.boolean(outcome).poisoned(any_poison(run.peers, predicates)),) * len(cast)]


@across_lanes(f"{PREFIX}AllEqual")
def all_equal(run: Run, values: Lanes, *, execution_scope: Scope) -> list[Lanes]:
    require_subgroup(run, execution_scope)
    run.layout.shape_of(run.op.operands[0].type)
    peers, first = run.peers, scalars_of(first_active(run.peers, values))

    def equal(a: Scalar, b: Scalar) -> Term:
        if isinstance(a, Float) and isinstance(b, Float):
            return fp.equal(a.number, b.number)
        return a.bits.eq(b.bits)

    pairs = zip(peers, values, strict=True)
    outcome = all_of(~guard | all_of(map(equal, first, scalars_of(x))) for guard, x in pairs)
    return [(Int.boolean(outcome).poisoned(any_poison(peers, values)),) * len(peers)]


@across_lanes(f"{PREFIX}Ballot")
def ballot(run: Run, predicates: Lanes, *, execution_scope: Scope) -> list[Lanes]:
    require_subgroup(run, execution_scope)
    return [(_ballot(run, predicates),) * len(predicates)]


@across_lanes("spirv.KHR.SubgroupBallot")
def subgroup_ballot(run: Run, predicates: Lanes) -> list[Lanes]:
    return [(_ballot(run, predicates),) * len(predicates)]


def _ballot(run: Run, predicates: Lanes) -> Value:
    (count,), width = run.layout.shape_of(run.result_type), run.result_width
    if width != 32:
        raise Unsupported("type", f"{run.result_type} in {run.op.name}")
    return Shaped(tuple(votes(run.peers, predicates, width, n * width) for n in range(count)))


def _lane_bits(run: Run, words: Value) -> Int:
    """Of a ballot, the words that have a bit for some lane."""
    run.layout.shape_of(run.op.operands[0].type)
    used = scalars_of(words)[: max(run.settings.lanes // 32, 1)]
    if used[0].bits.width != 32:
        raise Unsupported("type", f"{run.op.operands[0].type} in {run.op.name}")
    return Int(concat(*(word.bits for word in used[::-1])), any_of(word.poison for word in used))


@across_lanes(f"{PREFIX}BallotBitCount")
def count_votes(
    run: Run, ballots: Lanes, *, execution_scope: Scope, group_operation: frozenset[str]
) -> list[Lanes]:
    require_subgroup(run, execution_scope)
    results = []
    for lane, words in enumerate(ballots):
        ends = {"Reduce": len(ballots), "InclusiveScan": lane + 1, "ExclusiveScan": lane}
        if (end := ends.get(case_of(group_operation))) is None:
            raise Unsupported("attribute", f"{case_of(group_operation)} of {run.op.name}")
        cast = _lane_bits(run, words)
        results.append(Int(count_ones(cast.bits, end, run.result_width), cast.poison))
    return [tuple(results)]


@across_lanes(f"{PREFIX}BallotFindLSB", f"{PREFIX}BallotFindMSB")
def find_vote(run: Run, ballots: Lanes, *, execution_scope: Scope) -> list[Lanes]:
    require_subgroup(run, execution_scope)
    lanes, results = range(len(ballots)), []
    for _, words in zip(run.each_lane(), ballots, strict=True):
        cast, found = _lane_bits(run, words), constant(0, run.result_width)
        for lane in lanes if run.op.name.endswith("MSB") else reversed(lanes):
            found = ite(cast.bits.bit(lane), found.like(lane), found)
        result: Value = Int(found)
        if (is_empty := cast.bits.extract(0, len(lanes)).eq(0)) is not FALSE:
            result = where(is_empty, undefined_value(run), result)
        results.append(result.poisoned(cast.poison))
    return [tuple(results)]
